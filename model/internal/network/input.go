package network

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// This is a channel's receiving end. A remote one has a queue, c.in, which the
// network fills. A local one has none: the task polls the sender's subpartition.

// receive is a message's arrival on a remote channel.
func (c *Channel) receive(s slice, backlog int32) {
	if g := c.gate; g.offered {
		if s.kind == dataSlice && backlog == 0 && g.absorb(c, s.end) {
			return
		}
		g.owner.Recall()
	}
	switch s.kind {
	case dataSlice:
		s.floating = c.takeBuffer()
		c.dataArrived(&s)
		c.in.push(s)
		c.gate.enqueue(c)
	case eventSlice:
		c.receiveEvent(s)
	default:
	}
	c.expect(backlog)
}

func (c *Channel) receiveEvent(s slice) {
	e := c.net.event(s)
	c.eventArrived(&s)
	if e.Kind == Barrier {
		c.report(trace.BarrierReceived, e, c.arrived-c.taken)
	}
	if e.blocks() && c.noExclusive {
		c.required = 0 // a blocked channel must not keep buffers from the others
		for ; c.floating > 0; c.floating-- {
			c.recycleFloating()
		}
	}
	if s.priority {
		c.prioritize(s)
		return
	}
	c.in.push(s)
	c.gate.enqueue(c)
	if e.timeoutable() {
		announcement := *e
		announcement.Kind = Announcement
		c.prioritize(c.net.newEvent(&announcement, s.end))
	}
}

func (c *Channel) prioritize(s slice) {
	c.in.pushPriority(s)
	c.gate.owner.PriorityEvent(c)
}

func (c *Channel) dataArrived(s *slice) {
	pos := c.arrived
	if c.arrived = s.end; c.capturing {
		c.persistInput(pos, s)
	}
}

func (c *Channel) eventArrived(s *slice) {
	s.end = c.arrived
	if e := c.net.event(*s); e.Kind == Barrier && e.Checkpoint.ID > c.lastBarrier {
		c.lastBarrier, c.barrierPos = e.Checkpoint.ID, c.arrived
		c.capturing = c.capturing && e.Checkpoint.ID < c.gate.capture
	}
}

// take gives the gate the channel's next slice, if there is one.
func (c *Channel) take() slice {
	if c.in.len > 0 {
		return c.in.pop()
	}
	if c.remote {
		return slice{}
	}
	return c.takeLocal()
}

func (c *Channel) takeLocal() slice {
	s := c.poll(true)
	switch s.kind {
	case dataSlice:
		c.dataArrived(&s)
	case eventSlice:
		c.eventArrived(&s)
	default:
	}
	return s
}

func (c *Channel) hasMore() bool { return c.in.len > 0 || !c.remote && c.readable() }

// PollPriority takes the priority event that the channel has. The channel then
// loses its place in the gate's queue, as after any other poll.
func (c *Channel) PollPriority() *Event {
	var s slice
	if c.remote {
		s = c.in.pop()
	} else {
		s = c.takeLocal() // past any recovered input
	}
	c.gate.countPoll(c, s)
	c.inTurn = false
	c.ticket++
	if c.hasMore() {
		c.gate.enqueue(c)
	}
	return c.read(s)
}

// HasPriority reports whether PollPriority has an event to give.
func (c *Channel) HasPriority() bool {
	if c.remote {
		return c.in.startsWithPriority()
	}
	return !c.blocked && c.out.startsWithPriority()
}

// read notes that the task has read an event, and returns it.
func (c *Channel) read(s slice) *Event {
	e := c.net.event(s)
	c.net.release(s.shared)
	c.gate.meter.count(eventSize*int64(c.streams), c.net)
	switch e.Kind {
	case Barrier:
		c.held = c.held || e.Style.Blocks
		if !e.Style.Blocks && !e.Style.Overtakes {
			c.passedAt = c.taken
		}
		c.report(trace.BarrierProcessed, e, 0)
	case Announcement:
		c.report(trace.BarrierAnnounced, e, 0)
	case CancelMarker:
		c.report(trace.CancelProcessed, e, 0)
	default:
	}
	return e
}

// Promote moves a timeoutable barrier to the head of a remote channel's queue.
func (c *Channel) Promote(id barrier.ID) {
	if i := c.net.findTimeoutable(&c.in, id); i >= 0 {
		s := c.in.remove(i)
		c.prioritize(s)
		c.report(trace.BarrierPromoted, c.net.event(s), s.end-c.taken)
	}
}

// Resume releases the channel, if its blocking barrier has been read.
func (c *Channel) Resume() {
	if c.held {
		c.held = false
		c.resume()
		c.report(trace.ChannelResumed, &Event{}, 0)
	}
}

func (c *Channel) resume() {
	if c.remote {
		c.sendUpstream(resumeMessage, 0)
	} else {
		c.unblock()
	}
}
