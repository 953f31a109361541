package task

import (
	"slices"
	"sort"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// Calls is asynchronous I/O.
type Calls struct {
	Capacity   int
	Ordered    bool
	Latency    time.Duration
	Spread     float64
	RecordSize int64 // of an input record, which is what a snapshot keeps
}

// SecondsPerCall is about the time between two results while the queue is full. An ordered
// call also waits for the slowest of those ahead of it. The power is a fit to such queues
// of 10 to 200 places, with a spread up to 1.5.
func (c *Calls) SecondsPerCall() float64 {
	seconds := c.Latency.Seconds() / float64(c.Capacity)
	if c.Ordered {
		seconds *= sim.Exp(float64(0.4 * c.Spread * sim.Log(float64(c.Capacity))))
	}
	return seconds
}

// calls is Flink's AsyncWaitOperator. Each result comes back as mail. While the
// queue is full, the thread runs only that mail, and so handles no barrier.
type calls struct {
	link
	Calls
	latencies varied

	queue   []call // in the order of leaving
	records int64  // in the queue, which holds watermarks too
	// No new call may leave before fence. That keeps the order, or at least keeps
	// results from crossing a watermark.
	fence time.Duration

	next     call // it waits for a place
	entering bool

	timer  sim.Timer
	posted bool   // the mail for the head is in the mailbox
	ready  bool   // that mail has run
	onMail func() // made once, since most records need it
}

// call is a record or a watermark in the queue.
type call struct {
	leaves    time.Duration
	watermark network.Watermark // the zero value for a record
	carried   *carried
}

func (c call) isRecord() bool { return c.watermark == network.Watermark{} }

func newCalls(l link, cfg Calls, draws sim.Stream) *calls {
	c := &calls{link: l, Calls: cfg, latencies: varied{draws: draws}}
	c.timer = l.t.env.Clock.NewTimer(c.headReady)
	c.onMail = func() {
		c.posted, c.ready = false, true
		c.schedule()
	}
	return c
}

func (c *calls) held() int64 { return c.records }

func (c *calls) holder() trace.Holder {
	return trace.Holder{Kind: trace.Calls, Capacity: int64(c.Capacity), Records: c.records}
}

// open makes the calls of the restored checkpoint again.
func (c *calls) open() { c.t.hand(c.at, c.t.state.Calls) }

func (c *calls) snapshot(p *part) time.Duration {
	p.State.Calls = c.records
	p.StateBytes += c.records * c.RecordSize
	p.UploadedBytes += c.records * c.RecordSize
	return 0
}

func (c *calls) quiet(int64) int64 { return 0 }

func (c *calls) take() int64 {
	c.enter(call{carried: c.t.emitter.takeParked()})
	return 0
}

func (c *calls) watermark(w network.Watermark) { c.enter(call{watermark: w}) }

func (c *calls) enter(next call) {
	c.next, c.entering = next, true
	c.schedule()
}

func (c *calls) work() progress {
	full := c.entering && len(c.queue) >= c.Capacity
	mayEmit := c.ready || full
	c.ready = false
	switch {
	case mayEmit && len(c.queue) > 0 && c.queue[0].leaves <= c.t.clock.Now():
		c.emitHead()
		return advanced
	case full:
		c.t.become(trace.AwaitingCalls)
		c.watchHead()
		return waiting
	case c.entering:
		c.entering = false
		c.push(c.next)
	}
	c.watchHead()
	return finished
}

func (c *calls) push(next call) {
	now := c.t.clock.Now()
	switch {
	case next.isRecord():
		c.records++
		next.leaves = max(now+c.t.hurried(c.latencies.next(c.Latency, c.Spread)), c.fence)
	case len(c.queue) > 0:
		next.leaves = max(now, c.queue[len(c.queue)-1].leaves)
	default:
		next.leaves = now
	}
	if c.Ordered || !next.isRecord() {
		c.fence = next.leaves
	}
	at := sort.Search(len(c.queue), func(i int) bool { return c.queue[i].leaves > next.leaves })
	c.t.env.Work += work.Record * work.Units(len(c.queue)-at) / 16
	c.queue = slices.Insert(c.queue, at, next)
}

func (c *calls) emitHead() {
	head := c.queue[0]
	c.queue = c.queue[1:]
	if !head.isRecord() {
		c.link.watermark(head.watermark)
		return
	}
	c.records--
	if head.carried != nil {
		c.t.emitter.carried = head.carried
		c.t.emitter.countWait()
	}
	c.t.hand(c.at+1, 1)
}

// watchHead arranges for the thread to hear when the head may leave.
func (c *calls) watchHead() {
	if len(c.queue) == 0 {
		c.timer.Set(sim.Never)
	} else if leaves := c.queue[0].leaves; leaves > c.t.clock.Now() {
		c.timer.Set(leaves)
	} else {
		c.headReady()
	}
}

func (c *calls) headReady() {
	if c.t.doing == trace.AwaitingCalls && !c.t.stepping {
		c.t.wake()
	} else if !c.posted {
		c.posted = true
		c.t.postAction(c.onMail)
	}
}

// varied draws the times that another system takes to answer.
type varied struct {
	draws sim.Stream
	drawn int64
}

func (v *varied) next(mean time.Duration, spread float64) time.Duration {
	v.drawn++
	return v.peek(0, mean, spread)
}

// peek is the time that is so many after the last one, or before it.
func (v varied) peek(after int64, mean time.Duration, spread float64) time.Duration {
	if spread == 0 {
		return mean
	}
	return 1 + stretched(mean, v.draws.Draw(v.drawn+after).LogNormal(spread))
}
