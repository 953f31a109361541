package network

import "github.com/ckptsim/ckptsim/internal/trace"

// Queues is what the channel holds. The receiver has deserialised unseen more
// records of the slice that it reads than it has told its gate.
func (c *Channel) Queues(unseen int64) trace.Queues {
	q := trace.Queues{Blocked: c.blocked, Credit: int(c.credit)}
	if c.lateAt <= c.net.clock.Now() {
		q.Credit += int(c.lateCredit)
	}

	next := c.sent
	for s := c.out.head; s != nil; s = s.next {
		item := s.item()
		if s.kind == dataSlice {
			item.Pos, item.Bytes, next = next, s.end()-next, s.end()
		}
		q.Output = append(q.Output, item)
	}
	if c.open {
		q.Output = append(q.Output, trace.Item{Pos: next, Bytes: c.Written() - next, Open: true})
	}

	if c.remote {
		q.Wire = c.onWire()
	}
	for s := c.in.head; s != nil; s = s.next {
		if s.kind != eventSlice || s.event.Kind != Announcement {
			q.Input = append(q.Input, s.item())
		}
	}
	consumed := c.consumed
	if c.gate.current == c {
		consumed += unseen * c.gate.recordSize
	}
	taken := c.taken
	if !c.remote && c.in.head == nil {
		taken = c.arrived // a poll persists its slice before the gate has booked it
	}
	q.Reading = trace.Item{Pos: consumed, Bytes: taken - consumed}
	return q
}

// Gate is the gate that the channel leads to.
func (c *Channel) Gate() *Gate { return c.gate }

func (c *Channel) onWire() (items []trace.Item) {
	add := func(s *slice) {
		if s != nil && s.channel == c && s.kind < backlogMessage {
			items = append(items, s.item())
		}
	}
	n, carrier := c.net, &c.net.wire
	if n.links != nil {
		carrier = &n.links[c.gate.taskManager].inbound
	}
	for s := carrier.messages.head; s != nil; s = s.next {
		add(s)
	}
	if n.links != nil {
		add(n.links[c.writer.taskManager].sending)
	}
	return items
}

func (s *slice) item() trace.Item {
	if s.kind != eventSlice {
		return trace.Item{Pos: s.pos, Bytes: int64(s.size)}
	}
	kinds := [...]trace.ItemKind{
		Barrier:        trace.Barrier,
		CancelMarker:   trace.CancelMarker,
		recoveryMarker: trace.RecoveryMarker,
	}
	return trace.Item{Kind: kinds[s.event.Kind], Checkpoint: int64(s.event.Checkpoint.ID), Style: s.event.traceStyle()}
}
