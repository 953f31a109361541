package task

import (
	"cmp"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// catchUp keeps a wait for the [slowest] peer from lowering the throughput. Only one real subtask
// waited, but the task replaces many. So the task then works at twice its speed, for as long as it
// has waited. A thread that is always busy gets all the time back.
type catchUp struct {
	hurrying          bool
	waited            time.Duration // since it began to hurry
	waitEnd, hurryEnd time.Duration
}

// startCatchUp is called at the end of such a wait.
func (t *Task) startCatchUp(waited time.Duration) {
	now := t.clock.Now()
	t.meter.Lent += waited
	t.waitEnd, t.hurryEnd = now, max(now, t.hurryEnd)+waited
	if t.waited += waited; t.hurrying {
		return
	}
	t.hurrying = true
	before := busy(t.Thread().Spent)
	var end func()
	end = func() {
		if t.clock.Now() < t.hurryEnd {
			t.env.Clock.At(t.hurryEnd, end)
			return
		}
		t.cutRun()
		// At its usual speed, this work would have taken twice as long.
		t.meter.Lent -= min(t.waited, busy(t.Thread().Spent)-before)
		t.catchUp = catchUp{}
	}
	end()
}

func busy(spent [trace.Activities]time.Duration) (sum time.Duration) {
	for a, d := range spent {
		if trace.Activity(a).Busy() {
			sum += d
		}
	}
	return sum
}

// costFactor is what the costs of records and timers are multiplied by, or 0 if they are not.
func (t *Task) costFactor() float64 {
	if t.hurrying {
		return cmp.Or(t.stretch, 1) / 2
	}
	return t.stretch
}

// hurried is the time of a call to another system: d, or half of it while the task catches up.
func (t *Task) hurried(d time.Duration) time.Duration {
	if t.hurrying {
		return (d + 1) / 2
	}
	return d
}

// heldUp is the part of a record's latency that is due to the wait.
func (t *Task) heldUp(born time.Duration) time.Duration {
	if !t.hurrying {
		return 0
	}
	return max(0, min(t.waitEnd-born, t.hurryEnd-t.clock.Now(), t.waited))
}
