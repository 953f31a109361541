package network

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// This is a channel's receiving end. A remote one has a queue, c.in, which the
// network fills. A local one has none: the task polls the sender's subpartition.

// receive is a message's arrival on a remote channel.
func (c *Channel) receive(s *slice) {
	backlog := s.backlog
	switch s.kind {
	case dataSlice:
		s.floating = c.takeBuffer()
		c.dataArrived(s)
		c.in.push(s)
		c.gate.enqueue(c)
	case eventSlice:
		c.receiveEvent(s)
	default:
		c.net.free(s)
	}
	c.expect(backlog)
}

func (c *Channel) receiveEvent(s *slice) {
	e := s.event
	c.eventArrived(s)
	if e.Kind == Barrier {
		c.report(trace.BarrierReceived, e, c.arrived-c.taken)
	}
	if e.blocks() && c.noExclusive {
		c.required = 0 // a blocked channel must not keep buffers from the others
		for ; c.floating > 0; c.floating-- {
			c.gate.recycleFloating()
		}
	}
	if s.priority {
		c.prioritize(s)
		return
	}
	c.in.push(s)
	c.gate.enqueue(c)
	if e.timeoutable() {
		announcement, notice := *e, c.net.newSlice(eventSlice)
		announcement.Kind, notice.event = Announcement, &announcement
		c.prioritize(notice)
	}
}

func (c *Channel) prioritize(s *slice) {
	c.in.pushPriority(s)
	c.gate.owner.PriorityEvent(c)
}

func (c *Channel) dataArrived(s *slice) {
	c.arrived = s.end()
	if c.capturing {
		c.persistInput(s)
	}
}

func (c *Channel) eventArrived(s *slice) {
	s.pos = c.arrived
	if id := s.event.Checkpoint.ID; s.event.Kind == Barrier && id > c.lastBarrier {
		c.lastBarrier, c.barrierPos = id, c.arrived
		c.capturing = c.capturing && id < c.gate.capture
	}
}

// take gives the gate the channel's next slice, or nil.
func (c *Channel) take() *slice {
	if c.in.head != nil {
		return c.in.pop()
	}
	if c.remote {
		return nil
	}
	s := c.poll(true)
	switch {
	case s == nil:
	case s.kind == dataSlice:
		c.dataArrived(s)
	default:
		c.eventArrived(s)
	}
	return s
}

func (c *Channel) hasMore() bool {
	return c.in.head != nil || !c.remote && c.readable()
}

// release frees a slice that the deserialiser is done with.
func (c *Channel) release(s *slice) {
	if s.segment != nil {
		s.segment.release()
	} else if s.kind == dataSlice {
		c.recycle(s.floating)
	}
	c.net.free(s)
}

// PollPriority takes the priority event that the channel has. The channel then
// loses its place in the gate's queue, as after any other poll.
func (c *Channel) PollPriority() *Event {
	s := c.take()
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
		return c.in.head != nil && c.in.head.priority
	}
	return !c.blocked && c.out.head != nil && c.out.head.priority
}

// read notes that the task has read an event, and returns it.
func (c *Channel) read(s *slice) *Event {
	e := s.event
	c.net.free(s)
	c.gate.meter.count(eventSize, c.net)
	switch e.Kind {
	case Barrier:
		c.held = c.held || e.Style.Blocks
		c.report(trace.BarrierProcessed, e, 0)
	case Announcement:
		c.report(trace.BarrierAnnounced, e, 0)
	case CancelMarker:
		c.report(trace.CancelProcessed, e, 0)
	case recoveryMarker:
	}
	return e
}

// Promote moves a timeoutable barrier to the head of a remote channel's queue.
func (c *Channel) Promote(id barrier.ID) {
	if s := c.in.takeTimeoutable(id); s != nil {
		c.prioritize(s)
		c.report(trace.BarrierPromoted, s.event, s.pos-c.taken)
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
