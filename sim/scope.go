package sim

import (
	"slices"
	"time"
)

// Scope is a clock whose events can all be dropped at once. Any number may be open.
type Scope struct {
	clock  *Clock
	timers *[]int // slots; the pointer keeps a Scope comparable
	closed bool
}

// NewScope opens a scope.
func (c *Clock) NewScope() *Scope { return &Scope{clock: c, timers: new([]int)} }

// Clock is the clock that the scope is on.
func (s *Scope) Clock() *Clock { return s.clock }

// Now is [Clock.Now].
func (s *Scope) Now() time.Duration { return s.clock.now }

// At is [Clock.At]. In a closed scope it does nothing.
func (s *Scope) At(t time.Duration, f func()) {
	if !s.closed {
		s.clock.calls.push(s.clock.future(t), f, s)
	}
}

// After is [Clock.After].
func (s *Scope) After(d time.Duration, f func()) { s.At(s.clock.now+d, f) }

// NewTimer is [Clock.NewTimer]. The timer may take the place of a closed scope's, the
// first such place first, and it then breaks ties as that one did.
func (s *Scope) NewTimer(f func()) Timer {
	c := s.clock
	var t Timer
	if last := len(c.freeTimers) - 1; last >= 0 {
		t, c.freeTimers = Timer{c, c.freeTimers[last]}, c.freeTimers[:last]
		c.timers.handlers[t.slot] = f
	} else {
		t = c.NewTimer(f)
	}
	*s.timers = append(*s.timers, t.slot)
	return t
}

// Closed reports whether the scope is.
func (s *Scope) Closed() bool { return s.closed }

// Close drops the scope's calls and timers. No timer of its may be used again.
func (s *Scope) Close() { s.clock.Close(s) }

// Close is [Scope.Close] for many scopes, in about the time that it takes for one.
func (c *Clock) Close(scopes ...*Scope) {
	for _, s := range scopes {
		for _, slot := range *s.timers {
			c.timers.empty(slot)
			c.timers.handlers[slot] = nil
		}
		c.freeTimers = append(c.freeTimers, *s.timers...)
		*s.timers, s.closed = nil, true
	}
	slices.SortFunc(c.freeTimers, func(a, b int) int { return b - a })
	c.woken = slices.DeleteFunc(c.woken[c.nextWoken:], func(slot int) bool { return c.timers.handlers[slot] == nil })
	c.nextWoken = 0
	c.calls.dropClosed()
}
