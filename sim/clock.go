// Package sim is a discrete-event kernel: a virtual clock with its event queue,
// and seeded random streams. It knows nothing of Flink.
//
// An event is either a call, which happens once, or the firing of a [Timer],
// which its owner sets again and again. At one instant calls come first, in the
// order of scheduling, and then timers, in the order of their making; but a
// timer that is woken goes before both. None of this allocates.
package sim

import (
	"math"
	"time"
)

// Never is later than any event.
const Never time.Duration = math.MaxInt64 - 1

// Clock is virtual time, from 0. Make one with [NewClock].
type Clock struct {
	now time.Duration
	// reached is the highest rank that has fired at now.
	reached int
	// firing is the timer whose handler runs, until that sets it again.
	firing    int
	handlers  []func() // by rank
	timers    tournament
	calls     calls
	woken     []int // ranks, of which those from nextWoken on have yet to fire
	nextWoken int
}

// The calls take their turn as the timer of rank 0.
const (
	callsRank = 0
	noRank    = -1
)

// NewClock returns a clock with no events.
func NewClock() *Clock {
	c := &Clock{firing: noRank}
	c.NewTimer(c.runCall)
	return c
}

// Now is the time of the current event.
func (c *Clock) Now() time.Duration { return c.now }

// At calls f at time t, which must not be in the past.
func (c *Clock) At(t time.Duration, f func()) { c.schedule(t, f, nil) }

// After calls f when d has passed.
func (c *Clock) After(d time.Duration, f func()) { c.schedule(c.now+d, f, nil) }

// Step runs the next event if it is due by limit, and reports whether it was.
// If not, it moves the clock on to limit.
func (c *Clock) Step(limit time.Duration) bool {
	if len(c.woken) > 0 {
		c.fireWoken()
		return true
	}
	at, rank := c.timers.first()
	if at > limit || at == Never {
		if limit >= c.now {
			c.now, c.reached = limit, len(c.handlers)
		}
		return false
	}
	if at != c.now || rank > c.reached {
		c.now, c.reached = at, rank
	}
	// Most handlers set their timer again, so stopping it first would be wasted.
	c.firing = rank
	c.handlers[rank]()
	if c.firing != noRank {
		c.set(rank, Never)
	}
	return true
}

func (c *Clock) fireWoken() {
	rank := c.woken[c.nextWoken]
	if c.nextWoken++; c.nextWoken == len(c.woken) {
		c.woken, c.nextWoken = c.woken[:0], 0
	}
	c.handlers[rank]()
}

func (c *Clock) set(rank int, t time.Duration) {
	if t < c.now {
		panic("sim: an event in the past")
	}
	if rank == c.firing {
		c.firing = noRank
	}
	c.timers.set(rank, min(t, Never))
}

func (c *Clock) schedule(t time.Duration, f func(), s *Scope) {
	if c.calls.push(t, f, s) {
		c.set(callsRank, t)
	}
}

func (c *Clock) runCall() {
	next := c.calls.pop()
	c.set(callsRank, c.calls.first())
	next.f()
}

// Timer is an event that is pending at most once. Moving it is cheap.
type Timer struct {
	clock *Clock
	rank  int
}

// NewTimer returns a stopped timer that calls f each time that it fires.
func (c *Clock) NewTimer(f func()) Timer {
	c.handlers = append(c.handlers, f)
	c.timers.grow(len(c.handlers))
	return Timer{c, len(c.handlers) - 1}
}

// Set makes the timer fire at t, and not when it was due. [Never] stops it.
func (t Timer) Set(at time.Duration) { t.clock.set(t.rank, at) }

// Wake fires a stopped timer right after the current event, and after the timers
// that were woken before it. That is cheaper than to set it for now.
func (t Timer) Wake() { t.clock.woken = append(t.clock.woken, t.rank) }

// Passed is the latest time at which the timer would have fired by now, had it
// been set for then. An owner that skips over events uses it to tell which of
// them are behind it, ties included.
func (t Timer) Passed() time.Duration {
	if t.rank <= t.clock.reached {
		return t.clock.now
	}
	return t.clock.now - 1
}
