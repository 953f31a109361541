package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/ring"
	"github.com/ckptsim/ckptsim/sim"
)

// message is a slice on its way.
type message struct {
	slice
	channel *Channel
	due     time.Duration
	number  uint32 // orders those that are due together
	figure  int32  // the sender's backlog; upstream, the credit or the buffer size
}

// pipe carries messages that fall due in the order of sending, so that a
// queue and one timer serve for any number of them.
type pipe struct {
	net      *Network
	messages ring.Queue[message]
	timer    sim.Timer
	numbered uint32 // counts the messages, and may wrap around
	// While deliver runs, current is the number of the message that it delivers.
	delivering bool
	current    uint32
}

func (p *pipe) init(n *Network) {
	p.net, p.timer = n, n.clock.NewTimer(p.deliver)
}

func (p *pipe) carry(c *Channel, s slice, figure int32, due time.Duration) {
	if p.messages.Len() == 0 {
		p.timer.Set(due)
	}
	m := p.messages.Extend()
	m.slice, m.channel, m.due, m.number, m.figure = s, c, due, p.nextNumber(), figure
}

func (p *pipe) nextNumber() uint32 {
	p.numbered++
	return p.numbered
}

// sentBefore compares the numbers of two messages that are due together.
func sentBefore(a, b uint32) bool { return int32(a-b) < 0 }

// hasPassed reports whether a message would have been delivered by now.
func (p *pipe) hasPassed(due time.Duration, number uint32) bool {
	if p.delivering && due == p.net.clock.Now() {
		return sentBefore(number, p.current)
	}
	return due <= p.timer.Passed()
}

// insert puts a message that is already on its way into its place in the queue.
func (p *pipe) insert(m message) {
	p.messages.Push(m)
	i := p.messages.Len() - 1
	for ; i > 0; i-- {
		before := p.messages.At(i - 1)
		if before.due < m.due || before.due == m.due && sentBefore(before.number, m.number) {
			break
		}
		*p.messages.At(i) = *before
	}
	if *p.messages.At(i) = m; i == 0 {
		p.timer.Set(m.due)
	}
}

func (p *pipe) deliver() {
	now := p.net.clock.Now()
	p.delivering = true
	for p.messages.Len() > 0 && p.messages.At(0).due <= now {
		m := p.messages.At(0)
		p.messages.Drop()
		if p.current = m.number; m.kind <= backlogMessage {
			m.channel.receive(m.slice, m.figure)
		} else {
			m.channel.receiveUpstream(m.kind, m.figure)
		}
	}
	p.delivering = false
	if p.messages.Len() > 0 {
		p.timer.Set(p.messages.At(0).due)
	}
}

// sendUpstream carries a small message from a channel's receiver to its sender.
func (c *Channel) sendUpstream(kind sliceKind, figure int32) { c.put(slice{kind: kind}, figure) }

// put sends a message that no bandwidth holds up.
func (c *Channel) put(s slice, figure int32) {
	n := c.net
	n.wire.carry(c, s, figure, n.clock.Now()+n.cfg.Latency)
}

func (c *Channel) receiveUpstream(kind sliceKind, figure int32) {
	switch kind {
	case creditMessage:
		c.credit += figure
		c.send()
	case resumeMessage:
		c.unblock()
	default:
		c.desired = figure
	}
}

// send passes on what a remote channel may send now.
func (c *Channel) send() {
	n := c.net
	if n.links != nil {
		n.links[c.writer.link].offer(c)
		return
	}
	for c.sendable() {
		s := c.nextMessage(false)
		if s.kind == noSlice {
			return
		}
		if c.put(s, c.backlog()); s.kind == backlogMessage {
			return
		}
	}
}

// sendOpen is a quicker send for the usual flush in a wide job: the channel has credit, and only
// its open buffer to send.
func (c *Channel) sendOpen(written int64) {
	if written > c.sent {
		c.sent = written
		c.credit--
		c.put(slice{kind: dataSlice, end: written}, 0)
	}
}

// sendable reports whether nextMessage may have something to give.
func (c *Channel) sendable() bool {
	return c.readable() && (c.eventFirst() || c.hasCredit() || c.noExclusive)
}

// nextMessage polls the subpartition. A channel with no exclusive buffers and
// no credit can only tell of its backlog.
func (c *Channel) nextMessage(hold bool) slice {
	if !c.eventFirst() && c.credit == 0 {
		return slice{kind: backlogMessage}
	}
	s := c.poll(hold)
	if s.kind == dataSlice {
		c.credit--
	}
	return s
}
