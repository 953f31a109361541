// Package hold times event queues under the hold model: a fixed number of events
// are pending, and each schedules one more. It is a module of its own because
// akita needs a newer Go than ckptsim does.
package hold

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sarchlab/akita/v5/sim/timing"

	"github.com/ckptsim/ckptsim/sim"
)

type gaps struct{ *rand.PCG }

func (g gaps) next() time.Duration { return time.Duration(g.Uint64() >> 44) }

func BenchmarkHold(b *testing.B) {
	engines := []struct {
		name string
		run  func(b *testing.B, pending int, g gaps)
	}{{"sim-timers", simTimers}, {"sim-calls", simCalls}, {"container-heap", containerHeap}, {"akita", akita}}
	for _, pending := range []int{16, 1024} {
		for _, e := range engines {
			b.Run(fmt.Sprintf("%d/%s", pending, e.name), func(b *testing.B) {
				b.ReportAllocs()
				e.run(b, pending, gaps{rand.NewPCG(1, 2)})
			})
		}
	}
}

func simTimers(b *testing.B, pending int, g gaps) {
	clock := sim.NewClock()
	for range pending {
		var timer sim.Timer
		timer = clock.NewTimer(func() { timer.Set(clock.Now() + g.next()) })
		timer.Set(g.next())
	}
	for b.Loop() {
		clock.Step(sim.Never)
	}
}

func simCalls(b *testing.B, pending int, g gaps) {
	clock := sim.NewClock()
	var again func()
	again = func() { clock.After(g.next(), again) }
	for range pending {
		again()
	}
	for b.Loop() {
		clock.Step(sim.Never)
	}
}

// queue holds bare times: it runs no handler, and breaks no tie.
type queue []*time.Duration

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return *q[i] < *q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(*time.Duration)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func containerHeap(b *testing.B, pending int, g gaps) {
	var q queue
	for range pending {
		heap.Push(&q, new(g.next()))
	}
	for b.Loop() {
		at := heap.Pop(&q).(*time.Duration)
		*at += g.next()
		heap.Push(&q, at)
	}
}

// holder reuses its events, so that akita allocates nothing either.
type holder struct {
	engine *timing.SerialEngine
	gaps   gaps
	left   int
}

func (h *holder) Handle(e timing.Event) {
	if h.left--; h.left > 0 {
		event := e.(*timing.EventBase)
		*event = timing.MakeEventBase(0, event.Time()+timing.VTimeInPicoSec(h.gaps.next()), "hold")
		h.engine.Schedule(event)
	}
}

func akita(b *testing.B, pending int, g gaps) {
	engine := timing.NewSerialEngine()
	engine.RegisterHandler("hold", &holder{engine, g, b.N})
	for range pending {
		engine.Schedule(new(timing.MakeEventBase(0, timing.VTimeInPicoSec(g.next()), "hold")))
	}
	b.ResetTimer()
	if err := engine.Run(); err != nil {
		b.Fatal(err)
	}
}
