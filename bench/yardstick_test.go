package bench

import (
	"container/heap"
	"math/rand/v2"
	"time"
)

type events []*int64

func (e events) Len() int           { return len(e) }
func (e events) Less(i, j int) bool { return *e[i] < *e[j] }
func (e events) Swap(i, j int)      { e[i], e[j] = e[j], e[i] }
func (e *events) Push(x any)        { *e = append(*e, x.(*int64)) }

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}

// yardstick is the nanoseconds that container/heap takes to replace the earliest
// of 300 events: the least that a plain simulator of these jobs would pay each
// time that a subtask handles a record.
func yardstick() float64 {
	const pending, steps = 300, 20_000_000
	gaps := rand.NewPCG(1, 2)
	var queue events
	for range pending {
		heap.Push(&queue, new(int64))
	}
	start := time.Now()
	for range steps {
		at := heap.Pop(&queue).(*int64)
		*at += int64(gaps.Uint64() >> 44)
		heap.Push(&queue, at)
	}
	return float64(time.Since(start).Nanoseconds()) / steps
}
