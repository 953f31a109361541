package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Meter counts what a subtask does, across restarts.
type Meter struct {
	since              time.Duration
	Processed, Emitted int64
	Spent              [trace.Activities]time.Duration
	// Lent is busy time that was only the slowest peer's: see [catchUp].
	Lent time.Duration
}

// wasIdle corrects for a source's waits within a run.
func (m *Meter) wasIdle(d time.Duration) {
	m.Spent[trace.Processing] -= d
	m.Spent[trace.Idle] += d
}

func (t *Task) activity() trace.Activity {
	switch {
	case !t.stalled:
		return t.doing
	case t.meter.since < t.frozenUntil:
		return trace.Frozen
	default:
		return trace.Stalled
	}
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
	t.Settle()
	doing := t.activity()
	if t.run.n > 0 {
		if t.waitsForLog() {
			doing = trace.Idle
		}
		t.skipWait()
	}
	t.account()
	thread := trace.Thread{
		Doing: doing, Spent: t.meter.Spent, Records: t.meter.Processed, Emitted: t.meter.Emitted,
		Initializing: t.initializing, Held: t.held(), Slowdown: 1, Locked: t.legacy && t.state.Processed < t.cfg.Source.FirstRead,
	}
	if t.cores != nil {
		thread.Slowdown = t.cores.slowdown
	}
	return thread
}

// Holders is for [trace.View.Holders].
func (t *Task) Holders() (all []trace.Holder) {
	t.Settle()
	for _, s := range t.chain {
		if op, ok := s.operator.(interface{ holder() trace.Holder }); ok {
			all = append(all, op.holder())
		}
	}
	return all
}

// State is the task's as of now.
func (t *Task) State() State {
	t.Settle()
	return t.state
}
