package replay

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// backlogs adds up the channels into each drawn subtask. A wide job has many, and many
// frames share an instant, so it looks into them only once for each instant.
type backlogs struct {
	inlets map[int][]inlet // by subtask
	seenAt map[int]time.Duration
	// passed has the channels whose barrier has been read, or has no data to wait for.
	passed map[int]bool
}

// inlet is a channel, with what it held when it was last seen.
type inlet struct {
	channel int
	Backlog
	hasBarrier bool
}

func newBacklogs(c *cast, topology trace.Topology) backlogs {
	b := backlogs{inlets: map[int][]inlet{}, seenAt: map[int]time.Duration{}, passed: map[int]bool{}}
	for channel, ch := range topology.Channels {
		if c.drawn(ch.To) {
			b.inlets[ch.To], b.seenAt[ch.To] = append(b.inlets[ch.To], inlet{channel: channel}), -1
		}
	}
	return b
}

func (c *camera) followBarriers(e trace.Event) {
	switch {
	case e.Channel == none || !c.drawn(c.topology.Channels[e.Channel].To):
	case e.Kind == trace.BarrierQueued && e.Style.Overtakes,
		e.Kind == trace.BarrierOvertook, e.Kind == trace.BarrierPromoted, e.Kind == trace.BarrierProcessed:
		c.passed[e.Channel] = true
	}
}

// backlogOf is that of one real subtask.
func (c *camera) backlogOf(subtask int) (sum Backlog) {
	inlets := c.inlets[subtask]
	if now := c.view.Now(); c.seenAt[subtask] != now || c.restarted(subtask) {
		c.seenAt[subtask] = now
		for i, in := range inlets {
			q := c.view.Channel(in.channel)
			inlets[i].Bytes = q.Bytes()
			inlets[i].Ahead, inlets[i].hasBarrier = c.aheadIn(q)
		}
	}
	for _, in := range inlets {
		count := int64(c.topology.Channels[in.channel].Count)
		if sum.Bytes += in.Bytes * count; !c.passed[in.channel] && (in.hasBarrier || !c.ended) {
			sum.Ahead += in.Ahead * count
		}
	}
	weight := int64(c.topology.Subtasks[subtask].Weight)
	return Backlog{Bytes: sum.Bytes / weight, Ahead: sum.Ahead / weight}
}

// aheadIn is a channel's data ahead of the checkpoint's barrier: all of it, if the barrier is still to come.
func (c *camera) aheadIn(q trace.Queues) (bytes int64, hasBarrier bool) {
	bytes = q.Reading.Bytes
	for _, it := range slices.Concat(q.Input, q.Wire, q.Output) {
		if it.Kind == trace.Barrier && it.Checkpoint == c.id {
			return bytes, true
		}
		bytes += it.Bytes
	}
	return bytes, false
}
