package network

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// This is a channel's sending end, Flink's PipelinedSubpartition. Its entries
// are those in c.out, and then the open buffer.

func (c *Channel) addBuffer(from *segment, pos int64, size int32) {
	s := c.net.newSlice(dataSlice)
	s.segment, s.pos, s.size = from, pos, size
	from.holders++
	c.out.push(s)
	c.finished++
}

// several reports whether the subpartition has two entries or more.
func (c *Channel) several() bool {
	return c.out.head != nil && (c.open || c.out.head.next != nil)
}

func (c *Channel) eventFirst() bool {
	return c.out.head != nil && c.out.head.kind == eventSlice
}

// readable is false for a lone data buffer, even a full one, until a flush.
func (c *Channel) readable() bool {
	return !c.blocked && (c.flushRequested || c.several() || c.eventFirst())
}

// notify wakes the reader, if there is something to read.
func (c *Channel) notify() {
	if c.remote {
		c.send()
	} else if c.readable() {
		c.gate.enqueue(c)
	}
}

// flush needs a look at the writer first.
func (c *Channel) flush() {
	switch {
	case c.flushRequested:
	case c.several():
		c.flushRequested = true
		if c.noExclusive {
			c.send() // the backlog has grown
		}
	case c.out.head == nil && c.remote && !c.blocked && c.net.links == nil && c.credit > 0:
		c.sendOpen()
	case c.eventFirst() || c.writer.position(c.lane) > c.sent:
		c.flushRequested = true
		c.notify()
	}
}

// poll cuts the next slice, or returns nil. With hold, a data slice keeps its
// segment from being recycled.
func (c *Channel) poll(hold bool) *slice {
	if c.blocked {
		return nil
	}
	for c.out.head != nil {
		if !c.several() {
			c.flushRequested = false
		}
		s := c.out.pop()
		if s.kind == eventSlice {
			c.eventLeft(s.event)
			return s
		}
		c.finished--
		s.pos, s.size, c.sent = c.sent, int32(s.end()-c.sent), s.end()
		// Without exclusive buffers even an empty one is sent, to use up its credit.
		sends := s.size > 0 || c.noExclusive
		if !sends || !hold {
			s.segment.release()
			s.segment = nil
		}
		if sends {
			return s
		}
		c.net.free(s)
	}
	return c.pollOpen(hold)
}

// pollOpen cuts what has been written to the open buffer since its last slice.
func (c *Channel) pollOpen(hold bool) *slice {
	c.flushRequested = false
	if !c.open {
		return nil
	}
	return c.cutOpen(c.Written(), hold)
}

func (c *Channel) cutOpen(written int64, hold bool) *slice {
	if written == c.sent {
		return nil
	}
	s := c.net.newSlice(dataSlice)
	s.pos, s.size, c.sent = c.sent, int32(written-c.sent), written
	if hold {
		s.segment = c.writer.lanes[c.lane].open
		s.segment.holders++
	}
	return s
}

func (c *Channel) eventLeft(e *Event) {
	c.blocked = e.blocks()
	if e.Kind == Barrier {
		c.report(trace.BarrierLeft, e, 0)
	}
	if e.timeoutable() {
		c.writer.owner.BarrierLeft(e.Checkpoint.ID)
	}
}

// backlog is how many buffers the sender tells the receiver to expect.
func (c *Channel) backlog() int32 {
	switch {
	case c.blocked:
		return 0
	case c.open && c.flushRequested:
		return c.finished + 1
	case c.open || c.finished == 0 || c.flushRequested || c.out.tail.kind == eventSlice:
		return c.finished
	default:
		return c.finished - 1
	}
}

// Emit adds an event. The writer's buffers must be finished. An overtaking
// barrier persists all the data in the subpartition.
func (c *Channel) Emit(e *Event) {
	s := c.net.newSlice(eventSlice)
	s.event, s.pos = e, c.Written()
	if e.Kind == Barrier {
		c.report(trace.BarrierQueued, e, s.pos-c.sent)
	}
	if e.Style.Overtakes {
		c.overtake(s, nil)
		return
	}
	c.out.push(s)
	c.notify()
}

// Overtake turns a timeoutable barrier that has not left into an overtaking
// one, and reports whether there was one.
func (c *Channel) Overtake(id barrier.ID) bool {
	s := c.out.takeTimeoutable(id)
	if s == nil {
		return false
	}
	s.event = &Event{Checkpoint: s.event.Checkpoint, Style: barrier.Style{Overtakes: true}, Switched: true}
	c.report(trace.BarrierOvertook, s.event, s.pos-c.sent)
	c.overtake(s, s.next)
	return true
}

// overtake puts barrier b first, and persists the data up to the entry behind.
func (c *Channel) overtake(b, behind *slice) {
	for s := c.out.head; s != behind; s = s.next {
		if s.kind == dataSlice {
			pos := max(s.pos, c.sent)
			c.writer.owner.Persist(b.event.Checkpoint.ID, c.chunk(pos, s.end()-pos, s.segment, true))
		}
	}
	c.out.pushPriority(b)
	if c.remote {
		c.send()
	} else if !c.blocked {
		c.gate.owner.PriorityEvent(c)
	}
}

// unblock is the sender's side of a resume.
func (c *Channel) unblock() {
	c.blocked = false
	if c.noExclusive {
		c.credit, c.lateCredit = 0, 0 // the receiver gave those buffers up at the barrier
	}
	c.notify()
}
