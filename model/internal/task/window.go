package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Window is a subtask's share of a window operator.
type Window struct {
	Every, Phase time.Duration
	Timers       int64
	Cost         time.Duration // at least 1
	// Interruptible lets mail run between timers. They never stop for backpressure.
	Interruptible bool
}

// endWindow makes the timers due, as a watermark does, and opens the next window.
func (t *Task) endWindow() {
	t.state.Timers += t.cfg.Window.Timers
	t.openWindow()
}

func (t *Task) openWindow() {
	w, now := t.cfg.Window, t.clock.Now()
	t.state.WindowEnd = now + w.Every - (now+w.Phase)%w.Every
	t.env.Clock.At(t.state.WindowEnd, t.windowEnded)
}

// windowEnded makes the next record to end a run's last, so that it can fire the timers.
func (t *Task) windowEnded() {
	if !t.run.timers {
		t.cutRun()
	}
}

func (t *Task) fireTimers() {
	t.run.timers = true
	t.plan(trace.FiringTimers, min(t.state.Timers, 1+t.quietOutput()))
}
