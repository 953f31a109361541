package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// Meter counts what a subtask does, across restarts.
type Meter struct {
	since              time.Duration
	Processed, Emitted int64
	Spent              [trace.Activities]time.Duration
}

// wasIdle corrects for a source's waits within a run.
func (m *Meter) wasIdle(d time.Duration) {
	m.Spent[trace.Processing] -= d
	m.Spent[trace.Idle] += d
}

func (t *Task) activity() trace.Activity {
	if t.stalled {
		return trace.Stalled
	}
	return t.doing
}

func (t *Task) account() {
	m, now := t.meter, t.clock.Now()
	m.Spent[t.activity()] += now - m.since
	m.since = now
}

func (t *Task) become(doing trace.Activity) {
	if doing != t.doing {
		t.account()
		t.doing = doing
	}
}

// Thread brings the task's meter up to now, and tells what it is doing.
func (t *Task) Thread() trace.Thread {
	doing := t.activity()
	if t.run.n > 0 {
		t.Settle()
		if t.waitsForLog() {
			doing = trace.Idle
		}
		t.skipWait()
	}
	t.account()
	return trace.Thread{Doing: doing, Spent: t.meter.Spent, Records: t.meter.Processed, Initializing: t.initializing}
}

// State is the task's as of now.
func (t *Task) State() State {
	t.Settle()
	return t.state
}

// Queues is what one of the task's input channels holds.
func (t *Task) Queues(c *network.Channel) trace.Queues {
	t.Settle()
	r := &t.run
	if len(t.gates) == 1 {
		return c.Queues(r.taken)
	}
	for i, at := range r.active {
		if t.gates[at] == c.Gate() {
			return c.Queues(fixed.Share(r.taken, i, len(r.active)))
		}
	}
	return c.Queues(0)
}
