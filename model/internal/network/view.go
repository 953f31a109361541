package network

import "github.com/ckptsim/ckptsim/internal/trace"

// Queues is what one real channel holds.
func (c *Channel) Queues() trace.Queues {
	consumed := c.Consumed()
	c.collectCredit()
	q := trace.Queues{Blocked: c.blocked, Credit: int(c.credit)}

	pos := c.taken
	if !c.remote && c.in.len == 0 {
		pos = c.arrived // a poll persists its slice before the gate has booked it
	}
	q.Reading = c.data(consumed, pos)
	add := func(items *[]trace.Item, s slice) {
		if s.kind != eventSlice {
			*items, pos = append(*items, c.data(pos, s.end)), s.end
		} else if e := c.net.event(s); e.Kind != Announcement {
			*items = append(*items, e.item())
		}
	}
	for i := range c.in.len {
		add(&q.Input, *c.in.at(i))
	}
	pos = c.arrived
	for _, s := range c.onWire() {
		add(&q.Wire, s)
	}
	pos = c.sent
	for i := range c.out.len {
		add(&q.Output, *c.out.at(i))
	}
	if c.open {
		open := c.data(pos, c.Written())
		open.Open = true
		q.Output = append(q.Output, open)
	}
	return q
}

func (c *Channel) data(pos, end int64) trace.Item {
	return trace.Item{Pos: c.PerChannel(pos), Bytes: c.PerChannel(end) - c.PerChannel(pos)}
}

func (c *Channel) onWire() (slices []slice) {
	if !c.remote {
		return nil
	}
	add := func(m *message) {
		if m.channel == c && m.kind != noSlice && m.kind < backlogMessage {
			slices = append(slices, m.slice)
		}
	}
	n, carrier := c.net, &c.net.wire
	if n.links != nil {
		carrier = &n.links[c.gate.link].inbound
	}
	for i := range carrier.messages.Len() {
		add(carrier.messages.At(i))
	}
	if n.links != nil {
		add(&n.links[c.writer.link].sending)
	}
	return slices
}

func (e *Event) item() trace.Item {
	kinds := [...]trace.ItemKind{
		Barrier:        trace.Barrier,
		CancelMarker:   trace.CancelMarker,
		recoveryMarker: trace.RecoveryMarker,
	}
	return trace.Item{Kind: kinds[e.Kind], Checkpoint: int64(e.Checkpoint.ID), Style: e.traceStyle()}
}
