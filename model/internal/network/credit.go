package network

// This is credit-based flow control, Flink's BufferManager. Each empty buffer
// that a remote channel holds is one credit, at the sender or on its way there.

// takeBuffer takes an empty buffer for a slice, and reports whether it floats.
func (c *Channel) takeBuffer() (floating bool) {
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
	c.required = backlog + g.exclusive
	if !c.short() || c.waiting {
		return
	}
	n := min(c.required-c.exclusive-c.floating, g.floating)
	g.floating -= n
	c.floating += n
	if c.short() {
		c.waiting = true
		g.waiters.Push(c)
	}
	if n > 0 {
		c.grant(n)
	}
}

// recycle takes back a buffer whose slice has been read, and persisted if need be.
func (c *Channel) recycle(floating bool) {
	if floating {
		c.gate.recycleFloating()
		return
	}
	c.exclusive++
	if c.floating > 0 && c.exclusive+c.floating > c.required {
		c.floating-- // the exclusive buffer takes over its credit
		c.gate.recycleFloating()
		return
	}
	c.grant(1)
}

func (g *Gate) recycleFloating() {
	for g.waiters.Len() > 0 {
		c := g.waiters.Pop()
		if c.waiting = false; !c.short() {
			continue
		}
		c.floating++
		if c.waiting = c.short(); c.waiting {
			g.waiters.Push(c)
		}
		c.grant(1)
		return
	}
	g.floating++
}

// grant sends credit. Mostly the sender has nothing to send just then, so that
// its coming needs no event: it is noted, and counts when the sender next looks.
func (c *Channel) grant(n int32) {
	now := c.net.clock.Now()
	if c.lateAt <= now {
		c.credit, c.lateCredit = c.credit+c.lateCredit, 0
	}
	if c.lateCredit > 0 || c.readable() {
		c.sendUpstream(creditMessage, n)
		return
	}
	c.lateCredit, c.lateAt, c.lateAwaited = n, now+c.net.cfg.Latency, false
}

// hasCredit is the sender's look. If it must wait for noted credit, that gets
// its event after all.
func (c *Channel) hasCredit() bool {
	if c.credit == 0 && c.lateCredit > 0 {
		if c.lateAt <= c.net.clock.Now() {
			c.credit, c.lateCredit = c.lateCredit, 0
		} else if !c.lateAwaited {
			c.lateAwaited = true
			c.net.clock.At(c.lateAt, c.send)
		}
	}
	return c.credit > 0
}
