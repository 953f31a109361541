package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// This is when a run's records end. Each starts when the one before has ended
// and, at a source with a rate, when it has arrived. With a constant cost that
// has a closed form, because records arrive evenly within a run.

// stretch is the first records of what is left of a run.
type stretch struct {
	n         int64
	end, work time.Duration // of the last one; of all of them, without waits
	next      time.Duration // the one after them ends no sooner
}

// log is what the run waits for, if anything.
func (t *Task) log() *Partition {
	if t.run.timers {
		return nil
	}
	return t.cfg.Log
}

// constantCost is 0 when costs are drawn.
func (t *Task) constantCost() time.Duration {
	switch {
	case t.run.timers:
		return t.cfg.Window.Cost
	case t.cfg.Exponential:
		return 0
	default:
		return t.cfg.Cost
	}
}

// span is when the next n records end. It takes fewer if that is past any run.
func (t *Task) span(n int64) (int64, time.Duration) {
	cost := t.constantCost()
	if cost == 0 {
		s := t.drawCosts(fixed.Huge, n)
		if s.n == 0 {
			return 1, s.next
		}
		return s.n, s.end
	}
	if cost > fixed.Huge/maxRun {
		n = 1
	}
	return n, t.endOf(n, cost)
}

func (t *Task) endOf(n int64, cost time.Duration) time.Duration {
	log, first := t.log(), t.state.Processed
	if log == nil {
		return t.run.free + time.Duration(n)*cost
	}
	return max(max(t.run.free, log.arrival(first))+time.Duration(n)*cost, log.arrival(first+n-1)+cost)
}

// endedBy is those of the next n records that end by limit.
func (t *Task) endedBy(limit time.Duration, n int64) stretch {
	cost := t.constantCost()
	if cost == 0 {
		return t.drawCosts(limit, n)
	}
	start := t.run.free
	if log := t.log(); log != nil {
		start = max(start, log.arrival(t.state.Processed))
		n = min(n, log.Arrived(limit-cost)-t.state.Processed)
	}
	if start+time.Duration(n)*cost > limit {
		n = int64((limit - start) / cost)
	}
	if n <= 0 {
		return stretch{next: start + cost}
	}
	end := t.endOf(n, cost)
	return stretch{n: n, end: end, work: time.Duration(n) * cost, next: end + cost}
}

func (t *Task) drawCosts(limit time.Duration, n int64) stretch {
	s := stretch{end: t.run.free}
	for ; s.n < n; s.n++ {
		record := t.state.Processed + s.n
		cost := 1 + time.Duration(float64(t.cfg.Cost)*t.costs.Draw(record).Exponential())
		s.next = s.end + cost
		if log := t.cfg.Log; log != nil {
			s.next = max(s.end, log.arrival(record)) + cost
		}
		if s.next > limit {
			break
		}
		s.end, s.work = s.next, s.work+cost
	}
	t.env.Work += 4 * s.n
	return s
}

// waitsForLog reports whether a settled run's next record has yet to arrive.
func (t *Task) waitsForLog() bool {
	log := t.log()
	return log != nil && log.arrival(t.state.Processed) > t.timer.Passed()
}

// skipWait books as idle the time that a settled run has waited for its next record.
func (t *Task) skipWait() {
	if log := t.log(); log != nil {
		start := max(t.run.free, min(log.arrival(t.state.Processed), t.clock.Now()))
		t.meter.wasIdle(start - t.run.free)
		t.run.free = start
	}
}
