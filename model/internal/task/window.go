package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// Window is a subtask's share of a window operator.
type Window struct {
	Every, Phase time.Duration
	Timers       int64
	Cost         time.Duration // at least 1
	// Interruptible lets mail run between timers. They never stop for backpressure.
	Interruptible bool
	EventTime     bool
	Silent        bool // its timers emit nothing
}

// window fires a burst of timers at the end of each period: when a watermark says
// so, or else with the first record after the clock does. For its input records
// it is a plain operator.
type window struct {
	plain
	Window
	timers burst
	// passed is a watermark that must follow the results of the timers that it fired.
	passed *network.Watermark
}

func newWindow(records plain, cfg Window) *window {
	return &window{plain: records, Window: cfg, timers: burst{
		link: records.link, left: &records.t.state.Timers,
		cost: cfg.Cost, activity: trace.FiringTimers, interruptible: cfg.Interruptible, silent: cfg.Silent,
	}}
}

func (w *window) holder() trace.Holder {
	return trace.Holder{Kind: trace.Timers, Leaving: w.t.state.Timers}
}

func (w *window) open() {
	switch t := w.t; {
	case w.EventTime:
	case t.state.WindowEnd == 0: // none was restored
		w.openNext()
	default:
		t.env.Clock.At(max(t.clock.Now(), t.state.WindowEnd), t.cutInput)
	}
	w.schedule() // a checkpoint may have come between two timers
}

// openNext starts the next window by the clock. When that ends, the record in
// hand must end its run, so that it can fire the timers.
func (w *window) openNext() {
	t, now := w.t, w.t.clock.Now()
	t.state.WindowEnd = now + w.Every - (now+w.Phase)%w.Every
	t.env.Clock.At(t.state.WindowEnd, t.cutInput)
}

func (w *window) ended() bool { return !w.EventTime && w.t.clock.Now() >= w.t.state.WindowEnd }

func (w *window) quiet(room int64) int64 {
	if w.ended() {
		return 0
	}
	return w.plain.quiet(room)
}

func (w *window) take() int64 {
	if w.ended() {
		w.t.state.Timers += w.Timers
		w.openNext()
		w.schedule()
	}
	return w.plain.take()
}

// watermark fires every window that has ended. The first one only opens a window.
func (w *window) watermark(m network.Watermark) {
	if state := &w.t.state; w.EventTime && m.Event > 0 && m.Event >= state.WindowEnd {
		next := m.Event.Truncate(w.Every) + w.Every
		if state.WindowEnd > 0 {
			state.Timers = min(state.Timers+fixed.MulDiv(w.Timers, int64((next-state.WindowEnd)/w.Every), 1), fixed.Huge)
		}
		state.WindowEnd = next
	}
	w.passed = &m
	w.schedule()
}

func (w *window) work() progress {
	switch t := w.t; {
	case t.state.Timers > 0 && w.Interruptible && (t.mailCanRun() || t.flushing != nil):
		return deferred
	case t.state.Timers > 0:
		w.timers.start()
	case w.passed != nil:
		w.link.watermark(*w.passed)
		w.passed = nil
	default:
		return finished
	}
	return advanced
}
