package network

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// This is a channel's sending end, Flink's PipelinedSubpartition. Its entries
// are those in c.out, and then the open buffer.

// addBuffer adds a finished buffer, which takes the place of the open one.
func (c *Channel) addBuffer(s slice) {
	s.kind = dataSlice
	c.out.push(s)
	c.finished++
	c.open = false
}

// several reports whether the subpartition has two entries or more.
func (c *Channel) several() bool { return c.out.len > 1 || c.out.len == 1 && c.open }

// eventFirst looks into the queue only if that holds an event at all.
func (c *Channel) eventFirst() bool { return c.out.len > c.finished && c.out.startsWithEvent() }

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

func (c *Channel) flush(written positions) {
	switch {
	case c.flushRequested:
	case c.several():
		c.flushRequested = true
		if c.noExclusive {
			c.send() // the backlog has grown
		}
	case c.out.len == 0 && c.open && c.remote && !c.blocked && c.credit > 0 && c.net.quickFlush: // with none open, the bytes are yet to be restored
		c.sendOpen(written.of(c.lane))
	case c.eventFirst() || written.of(c.lane) > c.sent:
		c.flushRequested = true
		c.notify()
	}
}

// poll cuts the next slice, if there is one. With hold, a data slice keeps its
// buffer from being recycled.
func (c *Channel) poll(hold bool) slice {
	if c.blocked {
		return slice{}
	}
	for c.out.len > 0 {
		if !c.several() {
			c.flushRequested = false
		}
		s := c.out.pop()
		if s.kind == eventSlice {
			c.eventLeft(c.net.event(s))
			return s
		}
		c.finished--
		// Without exclusive buffers even an empty one is sent, to use up its credit.
		sends := s.end > c.sent || c.noExclusive
		if c.sent = s.end; !sends || !hold {
			c.releaseOutput(&s)
		}
		if sends {
			return s
		}
	}
	return c.pollOpen(hold)
}

// pollOpen cuts what has been written to the open buffer since its last slice.
func (c *Channel) pollOpen(hold bool) slice {
	if c.flushRequested = false; !c.open {
		return slice{}
	}
	s := slice{kind: dataSlice, end: c.Written()}
	if s.end == c.sent {
		return slice{}
	}
	if c.sent = s.end; hold {
		s.shared = c.writer.shareOpen(c.lane)
	}
	return s
}

func (c *Channel) eventLeft(e *Event) {
	if c.blocked = e.blocks(); c.blocked {
		c.evenOut()
	}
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
	case c.open || c.finished == 0 || c.flushRequested || c.out.at(c.out.len-1).kind == eventSlice:
		return c.finished
	default:
		return c.finished - 1
	}
}

// Emit adds an event. The writer's buffers must be finished. An overtaking
// barrier persists all the data in the subpartition.
func (c *Channel) Emit(e *Event) {
	s := c.net.newEvent(e, c.Written())
	if e.Kind == Barrier {
		c.report(trace.BarrierQueued, e, s.end-c.sent)
	}
	if e.Style.Overtakes {
		c.overtake(s, c.out.len)
		return
	}
	c.out.push(s)
	c.notify()
}

// Overtake turns a timeoutable barrier that has not left into an overtaking
// one, and reports whether there was one.
func (c *Channel) Overtake(id barrier.ID) bool {
	i := c.net.findTimeoutable(&c.out, id)
	if i < 0 {
		return false
	}
	s := c.out.remove(i)
	e := &Event{Checkpoint: c.net.event(s).Checkpoint, Style: barrier.Style{Overtakes: true}, Switched: true}
	c.net.shared[s.shared].event = e
	c.report(trace.BarrierOvertook, e, s.end-c.sent)
	c.overtake(s, i)
	return true
}

// overtake puts barrier b first, and persists the data of the entries that were ahead of it.
func (c *Channel) overtake(b slice, ahead int32) {
	pos := c.sent
	for i := range ahead {
		if s := c.out.at(i); s.kind == dataSlice {
			chunk := c.chunk(pos, s.end, c.share(s), true)
			pos = s.end
			c.writer.owner.Persist(c.net.event(b).Checkpoint.ID, chunk)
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
		c.collectCredit()
		c.credit = 0 // the receiver gave those buffers up at the barrier
	}
	c.notify()
}
