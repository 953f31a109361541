package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// run is records, or timers, that the thread works through in one event. All but
// the last are quiet: nothing comes of them that cannot be made up for later,
// when somebody looks. Whatever needs the thread sooner cuts the run short.
type run struct {
	n      int64         // not yet settled, the last included; 0 when there is no run
	free   time.Duration // when the last settled one ended, or the run began
	quiet  time.Duration // no quiet one ends before this
	taken  int64         // input records beyond the first, of which the gates know nothing yet
	timers bool
	marked bool // the one input record carries mark
	mark   network.Mark
	active []int // of several gates, those that take turns in the run
}

// Bounds on a run. One of random costs is short because planning it draws them.
const (
	maxRun       = 1 << 20
	maxRandomRun = 1 << 7
)

// maxLateRelease is the model's one shortcut. Flink releases a slice before it
// processes the last record, which takes an event of its own. A task with one
// input whose records cost less than this releases it after that record.
const maxLateRelease = 200 * time.Microsecond

// readInput starts a run or handles an event. It reports false if there is neither.
func (t *Task) readInput() bool {
	if t.IsSource() {
		return t.readLog()
	}
	for range t.gates {
		g := t.gates[t.turn]
		if t.turn++; t.turn == len(t.gates) {
			t.turn = 0
		}
		if g.Dry() {
			continue
		}
		c, e := g.Fetch()
		if t.initializing {
			t.checkRunning()
		}
		switch {
		case c == nil:
			continue
		case e != nil:
			t.onEvent(c, e)
		default:
			t.run.marked = g.Take(&t.run.mark)
			if !t.lateRelease {
				g.ReleaseIfRead()
			}
			t.startRun(1 + t.quietInput())
		}
		return true
	}
	return false
}

// quietInput is how many more records the gates can give in turn, with no poll.
func (t *Task) quietInput() int64 {
	if len(t.gates) == 1 {
		return t.gates[0].Quiet(t.lateRelease)
	}
	r := &t.run
	r.active = r.active[:0]
	rounds, before := int64(maxRun), 0
	for i := range t.gates {
		at := (t.turn + i) % len(t.gates)
		if t.gates[at].Dry() {
			continue
		}
		if quiet := t.gates[at].Quiet(false); quiet < rounds {
			rounds, before = quiet, len(r.active)
		}
		r.active = append(r.active, at)
	}
	return rounds*int64(len(r.active)) + int64(before)
}

// takeInput tells the gates of the records that the run has read in turn.
func (t *Task) takeInput() {
	r := &t.run
	switch {
	case r.taken == 0:
	case len(t.gates) == 1:
		t.gates[0].Skip(r.taken)
	default:
		for i, at := range r.active[:min(r.taken, int64(len(r.active)))] {
			t.gates[at].Skip(fixed.Share(r.taken, i, len(r.active)))
		}
		t.turn = (r.active[(r.taken-1)%int64(len(r.active))] + 1) % len(t.gates)
	}
	r.taken = 0
}

func (t *Task) readLog() bool {
	n := t.untilSample()
	if log := t.cfg.Log; log != nil {
		if n = min(n, log.sameRate(t.state.Processed)); n == 0 {
			return false
		}
	}
	t.startRun(n)
	return true
}

// startRun starts on up to n input records.
func (t *Task) startRun(n int64) {
	now := t.clock.Now()
	t.run.timers = false
	if t.run.marked || t.cfg.Window != nil && now >= t.state.WindowEnd {
		n = 1
	}
	if n > 1 {
		n = min(n, 1+t.cfg.Selectivity.inputsFor(t.quietOutput(), t.state.Carry))
	}
	t.plan(trace.Processing, n)
}

func (t *Task) plan(doing trace.Activity, n int64) {
	switch {
	case t.singly:
		n = 1
	case t.cfg.Exponential && !t.run.timers:
		n = min(n, maxRandomRun)
	default:
		n = min(n, maxRun)
	}
	r := &t.run
	r.free = t.clock.Now()
	r.quiet = r.free + 1
	var end time.Duration
	r.n, end = t.span(n)
	t.occupy(doing, end)
}

// Settle brings a run's quiet records up to this instant.
func (t *Task) Settle() {
	if r := &t.run; r.n > 1 && t.clock.Now() >= r.quiet {
		t.advance(t.endedBy(t.timer.Passed(), r.n-1))
	}
}

// advance applies the quiet records of a stretch.
func (t *Task) advance(s stretch) {
	r := &t.run
	r.quiet = s.next
	if s.n == 0 {
		return
	}
	if t.cfg.Log != nil {
		t.meter.wasIdle(s.end - r.free - s.work)
	}
	r.n, r.free = r.n-s.n, s.end
	if !r.timers && !t.IsSource() {
		r.taken += s.n // as each one ends, the next is read
	}
	t.skipOutput(t.count(s.n))
}

// count books n records or timers as done, and returns how many outputs they make.
func (t *Task) count(n int64) (outputs int64) {
	if t.run.timers {
		t.state.Timers -= n
		return n
	}
	t.state.Processed += n
	t.meter.Processed += n
	outputs, t.state.Carry = t.cfg.Selectivity.outputs(n, t.state.Carry)
	return outputs
}

// finishRun ends the last record, whose output may do anything.
func (t *Task) finishRun() {
	r, now := &t.run, t.clock.Now()
	switch {
	case t.cfg.Log != nil:
		t.advance(t.endedBy(now, r.n-1))
		t.skipWait()
	case r.n > 1: // with no waits to account for, the times do not matter any more
		t.advance(stretch{n: r.n - 1, end: r.free})
	}
	t.takeInput()
	r.n = 0
	if t.lateRelease {
		t.gates[0].ReleaseIfRead()
	}
	t.emitter.owed = t.count(1)
	if r.marked || t.carried != nil || t.IsSource() {
		t.sample()
	}
	if !r.timers && t.cfg.Window != nil && now >= t.state.WindowEnd {
		t.endWindow()
	}
}

// cutRun ends the run with the record in hand. A source that waits for its next
// record has none, and is free at once.
func (t *Task) cutRun() {
	r := &t.run
	if r.n == 0 || t.stepping {
		return
	}
	t.Settle()
	waiting := t.waitsForLog()
	t.skipWait()
	switch {
	case waiting:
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
