package sim

import "time"

// calls is the one-off events. Each borrows a slot until it has run.
type calls struct {
	tournament
	scopes []*Scope // by slot
	free   []int
	count  uint64
}

func (c *calls) push(at time.Duration, f func(), s *Scope) {
	if len(c.free) == 0 {
		c.free = append(c.free, c.add(nil))
		c.scopes = append(c.scopes, nil)
	}
	slot := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	c.handlers[slot], c.scopes[slot] = f, s
	c.count++
	c.set(entry{at, c.count<<slotBits | uint64(slot)})
}

func (c *calls) run(slot int) {
	f := c.handlers[slot]
	c.release(slot)
	c.fire(slot, f)
}

func (c *calls) release(slot int) {
	c.handlers[slot], c.scopes[slot] = nil, nil
	c.free = append(c.free, slot)
}

// dropClosed removes the calls of closed scopes, and with them all that they keep in memory.
func (c *calls) dropClosed() {
	for slot, scope := range c.scopes {
		if scope != nil && scope.closed {
			c.release(slot)
			c.empty(slot)
		}
	}
}
