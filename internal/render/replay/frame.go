package replay

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// mostItems bounds the items of one queue in a frame.
const mostItems = 40

var activities = [trace.Activities]string{
	trace.Down: "down", trace.Idle: "idle", trace.Processing: "busy", trace.FiringTimers: "firing timers",
	trace.SoftBlocked: "backpressured", trace.HardBlocked: "blocked mid-record",
	trace.Syncing: "taking its snapshot", trace.Stalled: "stalled", trace.Frozen: "frozen with its TaskManager",
	trace.Flushing: "flushing its bundle", trace.Sending: "sending its batch", trace.Committing: "committing",
	trace.AwaitingCalls: "waiting for calls", trace.HandlingBuffers: "handling buffers",
}

// startedBy has the events that come just before the thread takes up their activity.
var startedBy = map[trace.Kind]string{trace.SyncStarted: activities[trace.Syncing], trace.FlushStarted: "flushing"}

// activityOf names what a thread is doing.
func activityOf(t trace.Thread) string {
	if t.Locked {
		return "holding the checkpoint lock"
	}
	return activities[t.Doing]
}

// isHeldUp reports whether a thread is kept from its mail and its input for more than a record's time.
func isHeldUp(t trace.Thread) bool {
	brief := []trace.Activity{trace.Down, trace.Idle, trace.Processing, trace.SoftBlocked, trace.HandlingBuffers}
	return t.Locked || !slices.Contains(brief, t.Doing)
}

var markers = map[trace.ItemKind]string{trace.Barrier: "barrier", trace.CancelMarker: "cancel", trace.RecoveryMarker: "recovery"}

// frame is the state once e has taken effect.
func (c *camera) frame(e trace.Event) Frame {
	f := Frame{
		At:    units.ToMillis[model.Millis](c.view.Now() - c.start),
		Nodes: make([]NodeState, len(c.nodes)), Lanes: make([]LaneState, len(c.lanes)),
		Acked: c.acked, Ended: c.ended,
		Chunks: len(c.ledger.chunks), UndrawnChunks: c.ledger.undrawnChunks, UndrawnBytes: c.ledger.undrawnBytes,
	}
	for node, s := range c.subtaskOf {
		if s == none {
			f.Nodes[node] = c.summedState(node)
			continue
		}
		p, thread := c.progress[s], c.view.Subtask(s)
		f.Nodes[node] = NodeState{Doing: activityOf(thread), Phase: p.phase, Barriers: shareOf(p.barriers, c.topology.Subtasks[s]), Backlog: c.backlogOf(s)}
		for _, h := range c.view.Holders(s) {
			if thread.Doing == trace.Down {
				h.Records, h.Leaving = 0, 0
			}
			f.Nodes[node].Holders = append(f.Nodes[node].Holders, Holder(h))
		}
		if doing, ok := startedBy[e.Kind]; ok && e.Subtask == s {
			f.Nodes[node].Doing = doing
		}
		if thread.Slowdown > 1 {
			f.Nodes[node].Slowdown = units.Round(thread.Slowdown, 3)
		}
	}
	for lane, channel := range c.channelOf {
		if channel == none {
			f.Lanes[lane].Tally = c.tracks[lane].tally
			continue
		}
		q := c.view.Channel(channel)
		if channel == e.Channel {
			c.placeBarrier(&q, e, c.tracks[lane].style)
			placeBuffer(&q, e)
		}
		f.Lanes[lane] = LaneState{
			Output: c.items(lane, q.Output), Wire: c.items(lane, q.Wire), Input: c.items(lane, q.Input),
			Reading: c.items(lane, []trace.Item{q.Reading}), Blocked: q.Blocked, Credit: q.Credit,
		}
	}
	return f
}

// placeBarrier puts the barrier where it is going, for the events that come
// while it is on its way into a queue.
func (c *camera) placeBarrier(q *trace.Queues, e trace.Event, style trace.Style) {
	queue := &q.Output
	switch e.Kind {
	case trace.BarrierQueued, trace.BarrierOvertook, trace.OutputPersisted:
	case trace.BarrierReceived:
		queue = &q.Input
	default:
		return
	}
	at := len(*queue)
	if style.Overtakes {
		at = 0
	}
	*queue = slices.Insert(*queue, at, trace.Item{Kind: trace.Barrier, Checkpoint: c.id, Style: style})
}

// placeBuffer does so for a buffer that is persisted as it comes off the wire.
func placeBuffer(q *trace.Queues, e trace.Event) {
	if e.Kind == trace.InputPersisted && e.Pos >= written(trace.Queues{Input: q.Input, Reading: q.Reading}) {
		q.Input = append(q.Input, trace.Item{Pos: e.Pos, Bytes: e.Bytes})
	}
}

func (c *camera) items(lane int, queue []trace.Item) (items []Item) {
	// After a restart, positions mean other data.
	t, rewound := c.tracks[lane], c.restarted(c.topology.Channels[c.channelOf[lane]].From)
	for i, it := range queue {
		if it.Kind != trace.Data {
			items = append(items, Item{Marker: markers[it.Kind], Checkpoint: it.Checkpoint, Style: it.Style.String()})
			continue
		}
		if it.Bytes <= 0 {
			continue
		}
		item := Item{Pos: it.Pos, Bytes: it.Bytes, Open: it.Open}
		if !rewound {
			item.Later = t.sent && it.Pos >= t.cut
			item.Persisted = !item.Later && c.ledger.covers(lane, it)
		}
		if n := len(items); n >= mostItems/2 && len(queue)-i > mostItems/2 && items[n-1].absorb(item) {
			continue
		}
		items = append(items, item)
	}
	return items
}

// absorb adds the next buffer to it, unless the two are drawn differently.
func (it *Item) absorb(next Item) bool {
	if it.Marker != "" || it.Later != next.Later || it.Persisted != next.Persisted {
		return false
	}
	it.Bytes, it.Buffers = it.Bytes+next.Bytes, max(1, it.Buffers)+1
	return true
}

// ahead is the data between a checkpoint's barrier and the receiver, if the barrier is in the lane.
func (l LaneState) ahead(id int64) (bytes int64, ok bool) {
	for _, it := range slices.Concat(l.Reading, l.Input, l.Wire, l.Output) {
		if it.Marker == markers[trace.Barrier] && it.Checkpoint == id {
			return bytes, true
		}
		bytes += it.Bytes
	}
	return 0, false
}

// written is the position that the sender has reached.
func written(q trace.Queues) (pos int64) {
	for _, it := range slices.Concat(q.Output, q.Wire, q.Input, []trace.Item{q.Reading}) {
		pos = max(pos, it.Pos+it.Bytes)
	}
	return pos
}
