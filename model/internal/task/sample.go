package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// sampler times some records from source to sink. A source picks them by count
// and not by time, which would miss the bursts in which backpressure lets go.
type sampler struct {
	draws sim.Stream
	drawn int64

	next, stride int64 // a source samples its record next, which stands for stride
}

// carried is a sample that waits for an output record to ride on.
type carried struct {
	mark network.Mark
	skip int64 // output records before that one
	// A sample whose record made no output rides on that of a later one, and the
	// time since parked does not count.
	parked   time.Duration
	isParked bool
}

func (s *sampler) draw() sim.Draw {
	s.drawn++
	return s.draws.Draw(s.drawn)
}

// untilSample is how many records a source reads up to its next sample.
func (t *Task) untilSample() int64 { return max(1, t.sampler.next-t.state.Processed) }

// sample follows the element that has just ended, before its output is written.
func (t *Task) sample() {
	r, now := &t.run, t.clock.Now()
	if t.IsSource() && !r.timers && t.state.Processed >= t.sampler.next {
		r.mark, r.marked = network.Mark{Born: now, Weight: max(1, t.sampler.stride)}, len(t.writers) > 0
		period := t.env.SamplePeriod
		t.sampler.stride = 1 + fixed.MulDiv(t.meter.Processed, int64(period), int64(max(now, period)))
		t.sampler.next = t.state.Processed + 1 + t.sampler.draw().Below(2*t.sampler.stride-1)
		for _, w := range t.writers {
			w.ExpectLook(t.untilSample())
		}
	}
	switch {
	case !r.marked:
	case r.mark.LastRecovered || len(t.writers) == 0:
		t.env.Job.RecordDone(r.mark)
	default:
		t.carried = &carried{mark: r.mark, parked: now, isParked: true}
	}
	r.marked = false

	outputs := t.emitter.owed
	if r.timers {
		outputs += t.state.Timers
	}
	if c := t.carried; c != nil && c.isParked && outputs > 0 {
		c.mark.Born += now - c.parked
		c.skip, c.isParked = t.sampler.draw().Below(outputs), false
	}
}

// markNext puts the carried sample on the next output record, if that is its turn.
func (t *Task) markNext() {
	c := t.carried
	if c == nil {
		return
	}
	if c.skip--; c.skip < 0 {
		for _, w := range t.writers {
			w.Mark(c.mark, t.sampler.draw())
		}
		t.carried = nil
	}
}
