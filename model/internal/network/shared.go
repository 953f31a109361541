package network

// shared is what a [slice] has no room for: an event, or a buffer that several
// hold. Those may be the writer, subpartitions, a local reader and the
// channel-state writer. The last to let go recycles it.
type shared struct {
	event   *Event
	channel *Channel // any of those that the buffer serves
	holders int32
	home    home
}

// home is where a buffer goes back to.
type home uint8

const (
	nowhere home = iota
	toLane
	toPool // recovered output is charged to no lane
	toExclusive
	toFloating
)

// handle is a position in the network's table of [shared]. 0 is none.
type handle int32

func (n *Network) newShared(s shared) handle {
	s.holders = 1
	if last := len(n.freeShared) - 1; last >= 0 {
		h := n.freeShared[last]
		n.freeShared, n.shared[h] = n.freeShared[:last], s
		return h
	}
	n.shared = append(n.shared, s)
	n.overfull = n.overfull || len(n.shared) >= MaxBuffers
	return handle(len(n.shared) - 1)
}

func (n *Network) hold(h handle) handle {
	n.shared[h].holders++
	return h
}

func (n *Network) release(h handle) {
	s := &n.shared[h]
	if s.holders--; s.holders > 0 {
		return
	}
	n.freeShared = append(n.freeShared, h)
	switch c := s.channel; s.home {
	case toLane:
		c.writer.pool.recycle(c.lane, c.lump)
	case toPool:
		c.writer.pool.recycle(uncharged, c.lump)
	case toExclusive, toFloating:
		c.recycle(s.home == toFloating)
	case nowhere:
	}
}

func (n *Network) newEvent(e *Event, pos int64) slice {
	return slice{kind: eventSlice, end: pos, shared: n.newShared(shared{event: e})}
}

func (n *Network) event(s slice) *Event { return n.shared[s.shared].event }

// share adds a holder to the buffer of a data slice.
func (c *Channel) share(s *slice) handle {
	switch {
	case s.shared != 0:
	case s.pooled:
		s.shared, s.pooled = c.net.newShared(shared{channel: c, home: toLane}), false
	case s.floating:
		s.shared = c.net.newShared(shared{channel: c, home: toFloating})
	default:
		s.shared = c.net.newShared(shared{channel: c, home: toExclusive})
	}
	return c.net.hold(s.shared)
}

// releaseOutput lets go of the sender's buffer, if the slice holds it.
func (c *Channel) releaseOutput(s *slice) {
	if s.pooled {
		c.writer.pool.recycle(c.lane, c.lump)
	} else if s.shared != 0 {
		c.net.release(s.shared)
	}
	s.pooled, s.shared = false, 0
}

// release frees the buffer of a slice that the deserialiser is done with.
func (c *Channel) release(s slice) {
	if s.pooled || s.shared != 0 {
		c.releaseOutput(&s)
	} else if s.kind == dataSlice {
		c.recycle(s.floating)
	}
}
