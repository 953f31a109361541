package sim

import (
	"slices"
	"time"
)

// Scope is a clock whose events can all be dropped at once.
type Scope struct {
	clock      *Clock
	firstTimer int
}

// NewScope opens a scope. All timers made from now until it closes are its own,
// so only one scope may be open at a time.
func (c *Clock) NewScope() *Scope {
	return &Scope{clock: c, firstTimer: len(c.timers.handlers)}
}

// Clock is the clock that the scope is on.
func (s *Scope) Clock() *Clock { return s.clock }

// Now is [Clock.Now].
func (s *Scope) Now() time.Duration { return s.clock.now }

// At is [Clock.At].
func (s *Scope) At(t time.Duration, f func()) { s.clock.calls.push(s.clock.future(t), f, s) }

// After is [Clock.After].
func (s *Scope) After(d time.Duration, f func()) { s.At(s.clock.now+d, f) }

// NewTimer is [Clock.NewTimer].
func (s *Scope) NewTimer(f func()) Timer { return s.clock.NewTimer(f) }

// Close drops the scope's calls and timers. None of them may be used again.
func (s *Scope) Close() {
	c := s.clock
	for slot := s.firstTimer; slot < len(c.timers.handlers); slot++ {
		c.timers.empty(slot)
	}
	c.timers.handlers = slices.Delete(c.timers.handlers, s.firstTimer, len(c.timers.handlers))
	c.woken = slices.DeleteFunc(c.woken[c.nextWoken:], func(slot int) bool { return slot >= s.firstTimer })
	c.nextWoken = 0
	c.calls.drop(s)
}
