package explain

import (
	"fmt"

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
			then = "let it overtake the last " + units.Size(model.Bytes(m.bytes))
		}
		return found(AlignedTimeout, bottleneck, "%s in the queue to %s, until the aligned timeout of %s %s",
			waited, r.name(m.subtask), units.Duration(r.job.Checkpointing.AlignedTimeout), then)
	}
	if f, ok := r.findHeld(m); ok {
		return f
	}
	// A thread that blocks on each of many records is slow, but the queue is the cause.
	f, blocked := r.findThread(m, 0.5)
	if blocked && (f.cause != BlockedThread || w.records <= 1) {
		return f
	}
	if w.share(trace.Idle) > 0.5 && r.Channels[m.channel].Remote {
		return r.findSlowLink(m, w)
	}
	if w.records == 0 && w.backpressured() <= 0.5 {
		return r.findMail(m)
	}

	behind, bottleneck := r.drained(m, w)
	if blocked {
		behind += fmt.Sprintf("; each record blocks its thread until %s of output is written", units.Size(outputOfOne(r.vertex(m.subtask))))
	}
	s := &r.subtasks[m.subtask]
	switch {
	case m.forced:
		return found(ForcedAligned, bottleneck, "%s cannot overtake on %s, so it waited %s %s",
			r.subject(m), r.forcedEdge(m.channel), units.Duration(m.took()), behind)
	case blocked && w.records <= fewRecords:
		return found(BlockedThread, bottleneck, "%s %s", waited, behind)
	case r.phase(m) == PhaseAlignment && (s.snapshot == 0 || s.snapshot >= m.at):
		return found(Alignment, bottleneck, "%s had its first barrier, from %s, after %s, but %s %s", r.name(m.subtask),
			r.name(r.Channels[s.firstChannel].From), units.Duration(s.firstBarrier-r.trigger.at), waited, behind)
	default:
		return found(QueuedBarrier, bottleneck, "%s %s", waited, behind)
	}
}

// drained is the arithmetic of a queue: what the receiver read, from all its
// channels, before it got to the barrier.
func (r *reading) drained(m *moment, w work) (text string, bottleneck int) {
	name := r.name(m.subtask)
	pace, bottleneck := r.pace(m.subtask, w)
	if w.records == 0 {
		return fmt.Sprintf("for %s, which read nothing in that time%s", name, pace), bottleneck
	}
	records := plural(w.records, "record")
	rate := units.Number(w.perSecond(w.records)) + " records/s"
	if size, same := r.inputSize(m.subtask); same {
		bytes := size * model.Bytes(w.records)
		records = fmt.Sprintf("%s (%s)", units.Size(bytes), records)
		rate = units.Bandwidth(model.BytesPerSecond(w.perSecond(int64(bytes))))
	}
	if bottleneck == m.subtask {
		pace = fmt.Sprintf(" (%s a record)", units.Duration(own(r.vertex(m.subtask).Cost, r.Subtasks[m.subtask].Index)))
	}
	return fmt.Sprintf("behind %s that %s drains at %s%s", records, name, rate, pace), bottleneck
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
		units.Duration(m.took()), plural(w.records, "record"), r.name(m.subtask), units.Percent(w.share(trace.Idle)), limit)
}

// forcedEdge names an edge that Flink keeps aligned.
func (r *reading) forcedEdge(ch int) string {
	switch edge := r.edge(ch); {
	case edge.ForceAligned:
		return "an edge that Flink keeps aligned"
	case KeptAligned(edge.Partition):
		return fmt.Sprintf("a %s edge, which Flink keeps aligned", edge.Partition)
	default:
		return "an edge that Flink keeps aligned because another input of that vertex must be"
	}
}

// KeptAligned reports whether Flink keeps the barriers of such an edge aligned.
func KeptAligned(p model.Partition) bool {
	return p == model.Forward || p == model.Rescale || p == model.Broadcast
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Count(n) + " " + noun
}
