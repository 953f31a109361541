package explain

import (
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// fewRecords is the longest queue that is blamed on the thread that blocks on each
// of them: even with no queue, a good part of the wait would be left.
const fewRecords = 10

// findQueue explains the wait of a barrier that keeps its place behind the data.
func (r *reading) findQueue(m *moment) finding {
	w := between(m.from, m.to)
	waited := fmt.Sprintf("%s waited %s", r.subject(m), units.Duration(m.took()))
	if m.switched && r.timedOut(m) {
		_, bottleneck := r.pace(m.subtask, w)
		then := "switched it to unaligned"
		if m.bytes > 0 {
			then = "let it overtake the last " + units.Size(model.Bytes(m.bytes)) + " in its channel"
		}
		return found(AlignedTimeout, bottleneck, "%s in the queue to %s, until the aligned timeout of %s %s",
			waited, r.name(m.subtask), units.Duration(r.job.Checkpointing.AlignedTimeout), then)
	}
	if m.to.at != m.at { // a sender's timer ended the wait, and the receiver was not sampled then
		cause := Policy
		if r.job.Checkpointing.AlignedTimeout > 0 {
			cause = AlignedTimeout
		}
		return found(cause, trace.None, "%s in the queue to %s, until its sender's timer let it overtake", waited, r.name(m.subtask))
	}
	if f, ok := r.findHeld(m); ok {
		return f
	}
	// A thread that blocks on each of many records is slow, but the queue is the cause.
	f, blocked := r.findThread(m, 0.5)
	if blocked && (f.cause != BlockedThread || w.records <= 1) && !r.recurs(f.cause, m.subtask, w) {
		return f
	}
	blocked = blocked && f.cause == BlockedThread
	if w.share(trace.Idle) > 0.5 && r.Channels[m.channel].Remote {
		return r.findSlowLink(m, w)
	}
	if w.records == 0 && w.backpressured() <= 0.5 {
		return r.findMail(m)
	}

	behind, bottleneck := r.drained(m, w)
	if blocked {
		behind += fmt.Sprintf("; each record blocks its thread until %s of output is written", units.Size(r.outputOfOne(m.subtask)))
	}
	s := &r.subtasks[m.subtask]
	switch {
	case m.forced:
		return found(ForcedAligned, bottleneck, "%s cannot overtake on %s, so it waited %s %s",
			r.subject(m), r.forcedEdge(m.channel), units.Duration(m.took()), behind)
	case blocked && w.records <= fewRecords:
		return found(BlockedThread, bottleneck, "%s %s", waited, behind)
	case r.phase(m) == PhaseAlignment && (s.snapshot == 0 || s.snapshot >= m.at):
		return found(Alignment, bottleneck, "%s had its first barrier, from %s, but %s %s", r.name(m.subtask), r.name(r.Channels[s.firstChannel].From), waited, behind)
	default:
		return found(QueuedBarrier, bottleneck, "%s %s", waited, behind)
	}
}

// drained is the arithmetic of a queue: what the receiver read, from all its
// channels, before it got to the barrier.
func (r *reading) drained(m *moment, w work) (text string, bottleneck int) {
	name := r.name(m.subtask)
	pace, bottleneck := r.pace(m.subtask, w)
	rest := w.rest(trace.SoftBlocked, trace.HardBlocked)
	switch {
	case w.records == 0 && bottleneck == m.subtask:
		return fmt.Sprintf("for %s, which finished no record in that time: it spent %s", name, w.account()), bottleneck
	case w.records == 0:
		return fmt.Sprintf("for %s, which read nothing in that time%s%s", name, pace, rest), bottleneck
	case bottleneck == m.subtask:
		pace, rest = " ("+r.perRecord(m.subtask, w)+")", w.rest(trace.Processing)
	}
	records := units.Plural(w.records, "record")
	rate := units.Number(w.perSecond(w.records)) + " records/s"
	if size := model.Bytes(r.InputRecordSize(m.subtask)); size > 0 {
		bytes := size * model.Bytes(w.records)
		records = fmt.Sprintf("%s (%s)", units.Size(bytes), records)
		rate = units.Bandwidth(model.BytesPerSecond(w.perSecond(int64(bytes))))
	}
	if n := r.inputChannels(m.subtask); n > 1 { // the barrier's own channel held only a part of them
		records += fmt.Sprintf(" in all, across the %s input channels", units.Count(int64(n)))
	}
	return fmt.Sprintf("behind %s that %s drains at %s%s%s", records, name, rate, pace, rest), bottleneck
}

// inputChannels counts those of one real subtask.
func (r *reading) inputChannels(subtask int) (n int) {
	for _, ch := range r.Channels {
		if ch.To == subtask {
			n += ch.Count
		}
	}
	return n / r.Subtasks[subtask].Weight
}

// findSlowLink is for a receiver that had little to read while the barrier was on its way.
func (r *reading) findSlowLink(m *moment, w work) finding {
	if w.records == 0 {
		return r.findWire(m)
	}
	network := r.job.Cluster.Network
	limit := "each round of credit takes twice the latency of " + units.Duration(network.Latency)
	if network.Bandwidth > 0 {
		limit = fmt.Sprintf("the network gives %s a TaskManager, with a latency of %s",
			units.Bandwidth(network.Bandwidth), units.Duration(network.Latency))
	}
	return found(Network, trace.None, "%s waited %s while %s crossed the network to %s, which was %s idle: %s", r.subject(m),
		units.Duration(m.took()), units.Plural(w.records, "record"), r.name(m.subtask), units.Percent(w.share(trace.Idle)), limit)
}

// forcedEdge names an edge that the run's topology keeps aligned, with the likeliest reason.
func (r *reading) forcedEdge(ch int) string {
	switch edge, sinkEdges := r.edge(ch), r.job.Checkpointing.SinkEdges; {
	case edge.Partition == model.Forward || edge.Partition == model.Rescale || edge.Partition == model.Broadcast:
		return fmt.Sprintf("a %s edge, which Flink keeps aligned", edge.Partition)
	case edge.ForceAligned:
		return "an edge that Flink keeps aligned"
	case edge.InSink && sinkEdges != model.SinkEdgesNone:
		return "an edge inside a sink, which Flink keeps aligned"
	case sinkEdges == model.SinkEdgesUpstream && slices.ContainsFunc(r.job.Vertices, func(v model.Vertex) bool { return v.Committer }):
		return "an edge upstream of a sink's committer, which a bug in this release of Flink keeps aligned (FLINK-37870)"
	default:
		return "an edge that Flink keeps aligned because another input of that vertex must be"
	}
}
