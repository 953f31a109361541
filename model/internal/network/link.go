package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/ring"
	"github.com/ckptsim/ckptsim/sim"
)

// link is one TaskManager's network interface, when its bandwidth is limited.
// It sends one slice at a time, and its channels take turns.
type link struct {
	net     *Network
	ready   ring.Queue[*Channel]
	sending message       // of no kind when it is free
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
	for l.sending.kind == noSlice && l.ready.Len() > 0 {
		c := l.ready.Pop()
		var s slice
		from := c.sent
		if c.sendable() {
			s = c.nextMessage(true)
		}
		l.sending = message{slice: s, channel: c, figure: c.backlog()}
		if c.onLink = s.kind != noSlice && s.kind != backlogMessage && c.sendable(); c.onLink {
			l.ready.Push(c)
		}
		if size := c.sent - from; s.kind != noSlice {
			l.takes = fixed.Transfer(c.InAll(size)+nettyHeader*c.realSlices(size, 1), l.net.cfg.Bandwidth)
			l.timer.Set(l.net.clock.Now() + l.takes)
		}
	}
}

func (l *link) sent() {
	n, m := l.net, l.sending
	if m.channel.net.clock.Closed() {
		l.sending.kind = noSlice
		l.sendNext()
		return
	}
	if l.sending.kind = noSlice; m.kind == dataSlice {
		m.channel.releaseOutput(&m.slice)
	}
	to := &n.links[m.channel.gate.link]
	to.freeAt = max(n.clock.Now()+n.cfg.Latency, min(to.freeAt+l.takes, fixed.Huge))
	to.inbound.carry(m.channel, m.slice, m.figure, to.freeAt)
	l.sendNext()
}

// forgetEnded drops what waits on the link for a network that has ended.
func (l *link) forgetEnded() {
	l.ready.DeleteFunc(func(c *Channel) bool { return c.net.clock.Closed() })
	l.inbound.messages.DeleteFunc(func(m message) bool { return m.channel.net.clock.Closed() })
}
