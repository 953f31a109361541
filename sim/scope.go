package sim

import (
	"slices"
	"time"
)

// Scope is a clock whose events can all be dropped at once.
type Scope struct {
	clock     *Clock
	firstRank int
}

// NewScope opens a scope. All timers made from now until it closes are its own,
// so only one scope may be open at a time.
func (c *Clock) NewScope() *Scope {
	return &Scope{clock: c, firstRank: len(c.handlers)}
}

// Clock is the clock that the scope is on.
func (s *Scope) Clock() *Clock { return s.clock }

// Now is [Clock.Now].
func (s *Scope) Now() time.Duration { return s.clock.now }

// At is [Clock.At].
func (s *Scope) At(t time.Duration, f func()) { s.clock.schedule(t, f, s) }

// After is [Clock.After].
func (s *Scope) After(d time.Duration, f func()) { s.At(s.clock.now+d, f) }

// NewTimer is [Clock.NewTimer].
func (s *Scope) NewTimer(f func()) Timer { return s.clock.NewTimer(f) }

// Close drops the scope's calls and timers. None of them may be used again.
func (s *Scope) Close() {
	c := s.clock
	for rank := s.firstRank; rank < len(c.handlers); rank++ {
		c.set(rank, Never)
		c.handlers[rank] = nil
	}
	c.handlers = c.handlers[:s.firstRank]
	c.woken = slices.DeleteFunc(c.woken[c.nextWoken:], func(rank int) bool { return rank >= s.firstRank })
	c.nextWoken = 0
	c.calls.drop(s)
	c.set(callsRank, c.calls.first())
}
