package task

import "time"

// Stall stops the thread At a time, For a time, and again after Every, if set.
type Stall struct{ At, For, Every time.Duration }

// scheduleStall arranges for the first of a stall's turns that is not over.
func (t *Task) scheduleStall(s Stall) {
	now := t.clock.Now()
	if s.Every > 0 && s.At+s.For <= now {
		s.At += ((now-s.At-s.For)/s.Every + 1) * s.Every
	}
	if s.For == 0 || s.At+s.For <= now {
		return
	}
	t.env.Clock.At(max(now, s.At), func() {
		t.stall(s.At + s.For)
		if s.Every > 0 {
			t.scheduleStall(Stall{s.At + s.Every, s.For, s.Every})
		}
	})
}

// Freeze stops the thread until end, with the rest of its TaskManager.
func (t *Task) Freeze(end time.Duration) {
	t.stall(end)
	t.account()
	t.frozenUntil = max(t.frozenUntil, end)
	t.env.Clock.At(end, t.account) // a stall may outlast it
}

// stall holds up whatever the thread is doing until end. The flusher and the
// network, which have threads of their own, go on.
func (t *Task) stall(end time.Duration) {
	more := end - max(t.clock.Now(), t.stalledUntil)
	if more <= 0 {
		return
	}
	t.cutRun()
	t.account()
	t.stalled, t.stalledUntil = true, end
	if t.run.n > 0 || t.paused() {
		t.setUntil(t.until + more)
	}
	t.env.Clock.At(end, func() {
		if t.stalledUntil == end {
			t.account()
			t.stalled = false
			t.wake()
		}
	})
}
