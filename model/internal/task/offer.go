package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// An idle task lets its gate absorb slices of quiet records: see [network.Gate.Offer].
// It stays Idle meanwhile. Like a run, an offer ends when anybody settles or cuts it.

// offer makes such an offer to the gate, if the task's records all take the same time.
func (t *Task) offer() {
	inputs := t.reader.inputs
	if len(inputs) != 1 || !inputs[0].CanAbsorb() || inputs[0].silent || t.cfg.Exponential || t.initializing || t.bufferCost > 0 {
		return
	}
	if cost := max(1, stretched(inputs[0].cost, t.costFactor())); cost < fixed.Huge/maxRun {
		if t.offeredTo = inputs[0].Gate; !t.offeredTo.Offer(min(t.quietFrom(1), maxRun), cost, t.timer) {
			t.offeredTo = nil
		}
	}
}

// Recall ends the offer, if there is one. The thread is then where it would have been
// without it.
func (t *Task) Recall() {
	if t.offeredTo == nil {
		return
	}
	r, now := t.offeredTo.Recall(), t.clock.Now()
	t.offeredTo = nil
	t.countProcessed(r.Records)
	t.skipFrom(1, r.Records)
	t.meter.wasIdle(-time.Duration(r.Records) * r.Cost)
	if r.Waking {
		t.until = now
	} else if r.Working {
		t.meter.wasIdle(r.Since - now)
		t.become(trace.Processing)
		t.reader.startRun(0, r.Since)
	}
}
