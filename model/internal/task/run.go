package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// run is several records, or timers, that the thread works through in one event.
// All but the last are quiet: they only change counters, so they can be counted
// later. The writer draws their targets ahead, up to the first record that opens or
// fills a buffer, and books their bytes.
//
// For example, a record takes 1 ms, and the 60th will fill an output buffer:
//
//	Time     What happens                           Counted  Booked  Next event
//	0 ms     The run starts.                              0      59  60 ms
//	20.5 ms  The flusher needs the write positions.      20      59  60 ms
//	         It settles the run, and subtracts the
//	         39 booked records that have not ended.
//	33.2 ms  An overtaking barrier comes as mail.        33      59  34 ms
//	         It cuts the run: the record in hand
//	         is now the last.
//	34 ms    That record ends. The snapshot closes       34      34  after sync
//	         the buffers, and the writer forgets
//	         the 25 records that it booked early.
//
// Three rules keep that safe:
//
//   - Whoever reads such a counter gets it through a method that calls Settle first.
//   - Whoever needs the thread, or changes what the run has planned with, calls cutRun.
//   - The thread itself does nothing else until finishRun.
type run struct {
	n       int64         // records that are not counted yet, the last included; 0 when there is no run
	free    time.Duration // when the last counted record ended, or the run began
	nextEnd time.Duration // the next record ends no sooner, so Settle has nothing to do before then
	pace
	burst *burst // nil for input records

	marked bool // the one input record carries mark
	mark   network.Mark
}

// burst is a number of results that an operator emits in one go, each at a cost.
type burst struct {
	link
	left          *int64
	cost          time.Duration
	activity      trace.Activity
	interruptible bool
	silent        bool // the results go nowhere
}

// Bounds on a run. One whose costs vary is short, because planning it goes
// through its records one by one.
const (
	maxRun        = 1 << 20
	maxVaryingRun = 1 << 7
)

// startRun starts on up to n input records, now or a moment ago.
func (t *Task) startRun(n int64, p pace, at time.Duration) {
	if t.run.marked {
		n = 1
	}
	if n > 1 {
		n = min(n, 1+t.quietFrom(1))
	}
	t.run.burst = nil
	t.plan(trace.Processing, n, p, at)
}

func (b *burst) start() {
	b.t.run.burst = b
	n := *b.left
	if !b.silent {
		n = min(n, 1+b.t.quietFrom(b.at+1))
	}
	b.t.plan(b.activity, n, pace{cost: b.cost}, b.t.clock.Now())
}

// outputs counts n results as done, and returns how many of them are passed on.
func (b *burst) outputs(n int64) int64 {
	if *b.left -= n; b.silent {
		return 0
	}
	return n
}

// remaining is the outputs to come, which is 0 for no burst.
func (b *burst) remaining() int64 {
	if b == nil || b.silent {
		return 0
	}
	return *b.left
}

func (t *Task) plan(doing trace.Activity, n int64, p pace, at time.Duration) {
	switch {
	case t.reference:
		n = 1
	case p.varies():
		n = min(n, maxVaryingRun)
	default:
		n = min(n, maxRun)
	}
	r := &t.run
	p.stretch = t.costFactor()
	p.cost = max(1, stretched(p.cost, p.stretch))
	r.pace, r.free = p, at
	r.nextEnd = r.free + 1
	var end time.Duration
	r.n, end = t.span(n)
	t.occupy(doing, end)
}

// Settle counts the quiet records of a run that have ended by now.
func (t *Task) Settle() {
	t.Recall()
	if r := &t.run; r.n > 1 && t.clock.Now() >= r.nextEnd {
		t.advance(t.endedBy(t.timer.Passed(), r.n-1))
	}
}

// advance counts the quiet records of a stretch.
func (t *Task) advance(s stretch) {
	r := &t.run
	r.nextEnd = s.next
	if s.n == 0 {
		return
	}
	if r.log != nil {
		t.meter.wasIdle(s.end - r.free - s.work)
	}
	r.n, r.free = r.n-s.n, s.end
	if b := r.burst; b != nil {
		t.skipFrom(b.at+1, b.outputs(s.n))
	} else {
		t.skipFrom(0, s.n)
	}
}

func (t *Task) countProcessed(n int64) {
	t.state.Processed += n
	t.meter.Processed += n
}

// finishRun ends the last record, which need not be quiet.
func (t *Task) finishRun() {
	r := &t.run
	switch {
	case r.log != nil:
		t.advance(t.endedBy(t.clock.Now(), r.n-1))
		t.skipWait()
	case r.n > 1: // with no waits to account for, the times do not matter any more
		t.advance(stretch{n: r.n - 1, end: r.free})
	}
	r.n = 0
	if b := r.burst; b != nil {
		t.hand(b.at+1, b.outputs(1))
	} else {
		t.hand(1, t.head.take())
	}
}

// cutRun ends the run with the record in hand. A source that waits for its next
// record has none, and is free at once.
func (t *Task) cutRun() {
	t.Recall()
	r := &t.run
	if r.n == 0 || t.stepping {
		return
	}
	t.Settle()
	waits := t.waitsForLog()
	t.skipWait()
	switch {
	case waits:
		r.n = 0
		t.become(trace.Idle)
		t.setUntil(sim.Never)
		t.wake()
	case r.n > 1:
		var end time.Duration
		r.n, end = t.span(1)
		t.setUntil(end)
	}
}

// cutInput cuts a run of input records, and leaves a burst alone.
func (t *Task) cutInput() {
	t.Recall()
	if t.run.burst == nil {
		t.cutRun()
	}
}
