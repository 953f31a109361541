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
	// reached is the latest-made timer that has fired at now.
	reached int
	timers  tournament
	calls   calls
	// freeTimers are the slots of closed scopes, falling.
	freeTimers []int

	woken     []int // timers, of which those from nextWoken on have yet to fire
	nextWoken int
}

// NewClock returns a clock with no events.
func NewClock() *Clock {
	return &Clock{reached: noSlot, timers: newTournament(), calls: calls{tournament: newTournament()}}
}

// Now is the time of the current event.
func (c *Clock) Now() time.Duration { return c.now }

// At calls f at time t, which must not be in the past.
func (c *Clock) At(t time.Duration, f func()) { c.calls.push(c.future(t), f, nil) }

// After calls f when d has passed.
func (c *Clock) After(d time.Duration, f func()) { c.At(c.now+d, f) }

func (c *Clock) future(t time.Duration) time.Duration {
	if t < c.now {
		panic("sim: an event in the past")
	}
	return min(t, Never)
}

// Step runs the next event if it is due by limit, and reports whether it was.
// If not, it moves the clock on to limit.
func (c *Clock) Step(limit time.Duration) bool {
	if len(c.woken) > 0 {
		c.fireWoken()
		return true
	}
	call, timer := c.calls.first(), c.timers.first()
	at := min(call.at, timer.at)
	if at > limit || at == Never {
		if limit >= c.now {
			c.now, c.reached = limit, len(c.timers.handlers)
		}
		return false
	}
	if at != c.now {
		c.now, c.reached = at, noSlot
	}
	if call.at == at {
		c.calls.run(call.slot())
	} else {
		c.reached = max(c.reached, timer.slot())
		c.timers.fire(timer.slot(), c.timers.handlers[timer.slot()])
	}
	return true
}

func (c *Clock) fireWoken() {
	slot := c.woken[c.nextWoken]
	if c.nextWoken++; c.nextWoken == len(c.woken) {
		c.woken, c.nextWoken = c.woken[:0], 0
	}
	c.timers.handlers[slot]()
}

// Timer is an event that is pending at most once. Moving it is cheap.
type Timer struct {
	clock *Clock
	slot  int
}

// NewTimer returns a stopped timer that calls f each time that it fires.
func (c *Clock) NewTimer(f func()) Timer { return Timer{c, c.timers.add(f)} }

// Set makes the timer fire at t, and not when it was due. [Never] stops it.
func (t Timer) Set(at time.Duration) { t.clock.timers.set(entry{t.clock.future(at), uint64(t.slot)}) }

// Wake fires a stopped timer right after the current event, and after the timers
// that were woken before it. That is cheaper than to set it for now.
func (t Timer) Wake() { t.clock.woken = append(t.clock.woken, t.slot) }

// Passed is the latest time at which the timer would have fired by now, had it
// been set for then. An owner that skips over events uses it to tell which of
// them are behind it, ties included.
func (t Timer) Passed() time.Duration {
	if t.slot <= t.clock.reached {
		return t.clock.now
	}
	return t.clock.now - 1
}
