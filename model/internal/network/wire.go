package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/ring"
	"github.com/ckptsim/ckptsim/sim"
)

// pipe carries messages that fall due in the order of sending, so that a
// queue and one timer serve for any number of them.
type pipe struct {
	net      *Network
	messages list
	timer    sim.Timer
}

func (p *pipe) init(n *Network) {
	p.net, p.timer = n, n.clock.NewTimer(p.deliver)
}

func (p *pipe) carry(c *Channel, s *slice, due time.Duration) {
	s.channel, s.due = c, due
	if p.messages.head == nil {
		p.timer.Set(due)
	}
	p.messages.push(s)
}

func (p *pipe) deliver() {
	now := p.net.clock.Now()
	for p.messages.head != nil && p.messages.head.due <= now {
		s := p.messages.pop()
		if s.kind <= backlogMessage {
			s.channel.receive(s)
		} else {
			s.channel.receiveUpstream(s)
		}
	}
	if next := p.messages.head; next != nil {
		p.timer.Set(next.due)
	}
}

// sendUpstream carries a small message from a channel's receiver to its sender.
func (c *Channel) sendUpstream(kind sliceKind, number int32) {
	n := c.net
	s := n.newSlice(kind)
	s.backlog = number
	n.wire.carry(c, s, n.clock.Now()+n.cfg.Latency)
}

func (c *Channel) receiveUpstream(s *slice) {
	kind, number := s.kind, s.backlog
	c.net.free(s)
	switch kind {
	case creditMessage:
		c.credit += number
		c.send()
	case resumeMessage:
		c.unblock()
	default:
		c.desired = number
	}
}

// send passes on what a remote channel may send now.
func (c *Channel) send() {
	n := c.net
	if n.links != nil {
		n.links[c.writer.taskManager].offer(c)
		return
	}
	for c.sendable() {
		s := c.nextMessage(false)
		if s == nil {
			return
		}
		n.wire.carry(c, s, n.clock.Now()+n.cfg.Latency)
		if s.kind == backlogMessage {
			return
		}
	}
}

// sendOpen is what send comes to for most flushes of a wide job, where a channel
// has credit and nothing but its open buffer.
func (c *Channel) sendOpen() {
	if s := c.cutOpen(c.writer.position(c.lane), false); s != nil {
		c.credit--
		c.net.wire.carry(c, s, c.net.clock.Now()+c.net.cfg.Latency)
	}
}

// sendable reports whether nextMessage may have something to give.
func (c *Channel) sendable() bool {
	return c.readable() && (c.eventFirst() || c.hasCredit() || c.noExclusive)
}

// nextMessage polls the subpartition. A channel with no exclusive buffers and
// no credit can only tell of its backlog.
func (c *Channel) nextMessage(hold bool) *slice {
	var s *slice
	if !c.eventFirst() && c.credit == 0 {
		s = c.net.newSlice(backlogMessage)
	} else if s = c.poll(hold); s == nil {
		return nil
	}
	if s.kind == dataSlice {
		c.credit--
	}
	s.backlog = c.backlog()
	return s
}

// link is one TaskManager's network interface, when its bandwidth is limited.
// It sends one slice at a time, and its channels take turns.
type link struct {
	net     *Network
	ready   ring.Queue[*Channel]
	sending *slice
	takes   time.Duration // sending does
	timer   sim.Timer

	inbound pipe
	freeAt  time.Duration // when inbound has passed all that it was given
}

// nettyHeader is what each message adds on the wire.
const nettyHeader = 47

func (l *link) init(n *Network) {
	l.net, l.timer = n, n.clock.NewTimer(l.sent)
	l.inbound.init(n)
}

func (l *link) offer(c *Channel) {
	if !c.onLink && c.sendable() {
		c.onLink = true
		l.ready.Push(c)
		l.sendNext()
	}
}

func (l *link) sendNext() {
	for l.sending == nil && l.ready.Len() > 0 {
		c := l.ready.Pop()
		if c.sendable() {
			l.sending = c.nextMessage(true)
		}
		s := l.sending
		if c.onLink = s != nil && s.kind != backlogMessage && c.sendable(); c.onLink {
			l.ready.Push(c)
		}
		if s != nil {
			s.channel, l.takes = c, fixed.Transfer(int64(s.size)+nettyHeader, l.net.cfg.Bandwidth)
			l.timer.Set(l.net.clock.Now() + l.takes)
		}
	}
}

func (l *link) sent() {
	n, s := l.net, l.sending
	l.sending = nil
	if s.segment != nil {
		s.segment.release()
		s.segment = nil
	}
	to := &n.links[s.channel.gate.taskManager]
	to.freeAt = max(n.clock.Now()+n.cfg.Latency, min(to.freeAt+l.takes, fixed.Huge))
	to.inbound.carry(s.channel, s, to.freeAt)
	l.sendNext()
}
