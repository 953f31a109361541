package network

import "github.com/ckptsim/ckptsim/model/internal/prefetch"

// This is credit-based flow control, Flink's BufferManager. Each empty buffer
// that a remote channel holds is one credit, at the sender or on its way there.

// takeBuffer takes an empty buffer for a slice, and reports whether it floats.
func (c *Channel) takeBuffer() (floating bool) {
	c.net.hasBuffers(1)
	if c.floating > 0 {
		c.floating--
		return true
	}
	if c.exclusive == 0 {
		panic("network: a slice came without credit")
	}
	c.exclusive--
	return false
}

// short reports whether the channel has fewer empty buffers than it wants.
func (c *Channel) short() bool { return c.exclusive+c.floating < c.required }

// expect takes floating buffers for the sender's backlog, or queues for them.
func (c *Channel) expect(backlog int32) {
	g := c.gate
	c.required = backlog + c.own
	if !c.short() || c.waiting {
		return
	}
	var n int32
	for ; c.short() && c.canFloat(); n++ {
		c.takeFloating()
	}
	if c.short() && (c.noExclusive || 2*g.allFloating >= int64(c.lump)) {
		c.waiting = true
		g.waiters.Push(c)
	}
	if n > 0 {
		c.grant(n)
	}
}

// recycle takes back a buffer whose slice has been read, and persisted if need be.
func (c *Channel) recycle(floating bool) {
	if c.gate.offered { // a buffer that was being persisted
		c.gate.owner.Recall()
	}
	c.net.hasBuffers(-1)
	if floating {
		c.recycleFloating()
		return
	}
	c.exclusive++
	if c.floating > 0 && c.exclusive+c.floating > c.required {
		c.floating-- // the exclusive buffer takes over its credit
		c.recycleFloating()
		return
	}
	c.grant(1)
}

// canFloat reports whether the gate has a floating buffer for the channel. The
// pool counts real buffers, and rounds to whole lumps.
func (c *Channel) canFloat() bool { return 2*c.gate.floating >= int64(c.lump) }

func (c *Channel) takeFloating() {
	c.gate.floating -= int64(c.lump)
	c.floating++
}

// recycleFloating gives a floating buffer back to the gate, for the channels that wait.
func (c *Channel) recycleFloating() {
	g := c.gate
	g.floating += int64(c.lump)
	for g.waiters.Len() > 0 && g.waiters.Peek().canFloat() {
		next := g.waiters.Pop()
		if next.waiting = false; !next.short() {
			continue
		}
		next.takeFloating()
		if next.waiting = next.short(); next.waiting {
			g.waiters.Push(next)
		}
		next.grant(1)
	}
}

// grant sends credit. Most credit comes when the sender has nothing to send, so
// its arrival starts nothing. Such credit is only noted, with the place that its
// message would have on the wire, and is collected when the sender next needs it.
func (c *Channel) grant(n int32) {
	c.collectCredit()
	net := c.net
	if c.notedCredit > 0 || c.readable() || net.cfg.Latency == 0 || net.cfg.Reference {
		prefetch.Of(&c.writer.lanes[c.lane]) // the credit will free a buffer there
		if c.out.len > 0 {
			prefetch.Of(&net.shared[c.out.at(0).shared])
		}
		c.sendUpstream(creditMessage, n)
		return
	}
	c.notedCredit, c.notedDue, c.notedNumber = n, net.clock.Now()+net.cfg.Latency, net.wire.nextNumber()
}

// collectCredit gives the sender the noted credit, if that has arrived by now.
func (c *Channel) collectCredit() {
	if c.notedCredit > 0 && c.net.wire.hasPassed(c.notedDue, c.notedNumber) {
		c.credit, c.notedCredit = c.credit+c.notedCredit, 0
	}
}

// hasCredit is asked by a sender that has something to send. If it must wait
// for noted credit, that becomes a message after all, so that it wakes the sender.
func (c *Channel) hasCredit() bool {
	if c.credit > 0 {
		return true
	}
	if c.collectCredit(); c.notedCredit > 0 {
		c.net.wire.insert(message{slice{kind: creditMessage}, c, c.notedDue, c.notedNumber, c.notedCredit})
		c.notedCredit = 0
	}
	return c.credit > 0
}
