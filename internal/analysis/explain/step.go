package explain

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// finding is why a wait took its time.
type finding struct {
	cause      Cause
	why        string
	bottleneck int
}

func found(cause Cause, bottleneck int, format string, args ...any) finding {
	return finding{cause, fmt.Sprintf(format, args...), bottleneck}
}

// step describes the wait that m ends. Both its ends are rounded as a result's
// times are, so that the steps add up to the checkpoint's duration.
func (r *reading) step(m *moment) Step {
	offset := func(at time.Duration) time.Duration { return (at - r.trigger.at).Round(time.Microsecond) }
	start := offset(m.before.at)
	s := Step{
		Start: millis(start), Duration: millis(offset(m.at) - start),
		Subtask: r.name(m.subtask), SubtaskAt: m.subtask, ChannelAt: m.channel,
	}
	if s.Duration == 0 {
		return s
	}
	if m.channel != trace.None {
		s.From = r.name(r.Channels[m.channel].From)
	}
	f := r.find(m)
	s.Phase, s.Cause, s.Why = r.phase(m), f.cause, f.why
	s.bottleneck, s.bottleneckAt = r.name(f.bottleneck), f.bottleneck
	return s
}

func millis(d time.Duration) model.Millis { return model.Millis(d.Microseconds()) / 1000 }

func (r *reading) phase(m *moment) Phase {
	switch m.wait {
	case forTrigger:
		return PhaseStartDelay
	case forSync:
		return PhaseSync
	case forAsyncThread, forUpload, forFile:
		return PhaseAsync
	case forAck, forMetadata:
		return PhaseAck
	default:
	}
	s, middle := &r.subtasks[m.subtask], m.before.at+m.took()/2
	switch {
	case s.firstBarrier != 0 && s.firstBarrier <= middle && (m.channel != trace.None || s.snapshot == 0 || middle < s.snapshot):
		return PhaseAlignment
	case s.snapshot != 0 && s.snapshot <= middle:
		return PhaseAsync
	default:
		return PhaseStartDelay
	}
}

func (r *reading) find(m *moment) finding {
	name, took := r.name(m.subtask), units.Duration(m.took())
	switch m.wait {
	case forTrigger:
		return found(Overhead, trace.None, "the trigger goes to the sources")
	case forMail:
		return r.findMail(m)
	case forQueue:
		return r.findQueue(m)
	case forWire:
		return r.findWire(m)
	case forTimer:
		return r.findTimer(m)
	case forSync:
		return r.findSync(m)
	case forAsyncThread:
		return found(EarlierCheckpoint, trace.None, "%s waited %s for its async thread, which was still uploading an earlier checkpoint", name, took)
	case forUpload:
		return r.findUpload(m)
	case forFile:
		return r.findFile(m)
	case forAck:
		return found(Overhead, trace.None, "the acknowledgement goes to the coordinator")
	case forMetadata:
		return found(Upload, trace.None, "every subtask had acknowledged, and the coordinator had spent %s writing the metadata", took)
	default:
		return found(Policy, trace.None, "policy %s let %s pass at %s without acting", r.result.Policy, took, name)
	}
}

// subject names what waited for a thread.
func (r *reading) subject(m *moment) string {
	switch {
	case m.channel != trace.None:
		return "the barrier from " + r.name(r.Channels[m.channel].From)
	case m.before.wait == forTrigger:
		return "the trigger"
	case r.job.Checkpointing.AlignedTimeout > 0:
		return "the switch to unaligned"
	default:
		return "the policy's timer"
	}
}

// findMail explains the wait of something that no data is ahead of.
func (r *reading) findMail(m *moment) finding {
	if f, ok := r.findHeld(m); ok {
		return f
	}
	if f, ok := r.findThread(m, 0); ok {
		return f
	}
	v := r.vertex(m.subtask)
	cost := units.Duration(own(v.Cost, r.Subtasks[m.subtask].Index))
	if v.CostDistribution == model.Exponential {
		cost += " on average"
	}
	return found(LongRecord, m.subtask, "%s waited %s for %s to finish a record, which costs %s", r.subject(m),
		units.Duration(m.took()), r.name(m.subtask), cost)
}

// findHeld is for a channel that an earlier checkpoint blocked for most of the wait.
func (r *reading) findHeld(m *moment) (finding, bool) {
	if m.held <= m.took()/2 {
		return finding{}, false
	}
	return found(EarlierCheckpoint, trace.None, "%s waited %s on a channel that %s kept blocked for %s, to align an earlier checkpoint",
		r.subject(m), units.Duration(m.took()), r.name(m.subtask), units.Duration(m.held)), true
}

// findThread is for a thread that could read nothing for over a share of the
// wait, and for longer than it processed records.
func (r *reading) findThread(m *moment, least float64) (finding, bool) {
	w, v := between(m.from, m.to), r.vertex(m.subtask)
	timers, hard := w.share(trace.FiringTimers), w.share(trace.HardBlocked)
	if v.Window != nil && (timers > 0 || v.Selectivity == 0) {
		timers, hard = timers+hard, 0
	}
	sync, stalled := w.share(trace.Syncing), w.share(trace.Stalled)
	most := max(timers, hard, sync, stalled)
	if most <= max(least, w.share(trace.Processing)) {
		return finding{}, false
	}
	lead := fmt.Sprintf("%s waited %s for the thread of %s", r.subject(m), units.Duration(m.took()), r.name(m.subtask))
	pace, bottleneck := r.pace(m.subtask, w)
	switch most {
	case stalled:
		return found(Stall, m.subtask, "%s, which was stalled for %s", lead, units.Duration(w.spent[trace.Stalled])), true
	case sync:
		return found(Sync, m.subtask, "%s, which a snapshot's sync phase blocked for %s", lead, units.Duration(w.spent[trace.Syncing])), true
	case timers:
		burst := v.Window.Records / int64(v.Parallelism)
		if bottleneck == m.subtask {
			pace = " at " + units.Duration(v.Window.Cost) + " each"
		}
		return found(Timers, bottleneck, "%s, blocked while its window fires a burst of %s timers (%s of output)%s", lead,
			units.Count(burst), units.Size(model.Bytes(burst)*v.RecordSize), pace), true
	default:
		return found(BlockedThread, bottleneck, "%s, blocked in the middle of a record with no free buffer for its %s of output%s",
			lead, units.Size(outputOfOne(v)), pace), true
	}
}

// outputOfOne is the bytes that a vertex writes in one uninterruptible call.
func outputOfOne(v model.Vertex) model.Bytes {
	return model.Bytes(max(1, v.Selectivity) * float64(v.RecordSize))
}

// pace names the subtask that sets the pace of one that did w: itself, or one
// downstream, of which it then gives a clause.
func (r *reading) pace(subtask int, w work) (clause string, bottleneck int) {
	if w.backpressured() <= w.busy() {
		return "", subtask
	}
	b := r.bottleneck(subtask)
	if b == trace.None {
		if limit := r.job.Cluster.Network.Bandwidth; limit > 0 {
			return fmt.Sprintf(", backpressured by the network (%s a TaskManager)", units.Bandwidth(limit)), b
		}
		return ", backpressured from downstream", b
	}
	return fmt.Sprintf(", backpressured by %s (%s)", r.name(b), r.load(b)), b
}

// load says what keeps a subtask busy.
func (r *reading) load(subtask int) string {
	w := r.during(subtask)
	switch processing := w.share(trace.Processing); {
	case w.share(trace.Stalled) > processing:
		return "stalled for " + units.Duration(w.spent[trace.Stalled])
	case w.share(trace.Syncing) > processing:
		return "in a sync phase for " + units.Duration(w.spent[trace.Syncing])
	case w.share(trace.FiringTimers) > processing:
		return "firing timers for " + units.Duration(w.spent[trace.FiringTimers])
	}
	cost := own(r.vertex(subtask).Cost, r.Subtasks[subtask].Index)
	return fmt.Sprintf("%s busy at %s a record", units.Percent(w.busy()), units.Duration(cost))
}

func (r *reading) findWire(m *moment) finding {
	if f, ok := r.findHeld(m); ok {
		return f
	}
	network := r.job.Cluster.Network
	why := fmt.Sprintf("%s took %s to cross the network to %s, with a latency of %s", r.subject(m),
		units.Duration(m.took()), r.name(m.subtask), units.Duration(network.Latency))
	if network.Bandwidth > 0 {
		why += " and " + units.Bandwidth(network.Bandwidth) + " a TaskManager"
	}
	return finding{Network, why, trace.None}
}

// findTimer explains a policy's wait for its own timer.
func (r *reading) findTimer(m *moment) finding {
	name, took := r.name(m.subtask), units.Duration(m.took())
	if r.timedOut(m) {
		return found(AlignedTimeout, trace.None, "%s waited %s for its other barriers, until the aligned timeout of %s switched it to unaligned",
			name, took, units.Duration(r.job.Checkpointing.AlignedTimeout))
	}
	return found(Policy, trace.None, "policy %s waited %s at %s for a timer of its own", r.result.Policy, took, name)
}

// timedOut reports whether m comes just as the aligned timeout has passed.
func (r *reading) timedOut(m *moment) bool {
	timeout := r.job.Checkpointing.AlignedTimeout
	late := m.at - r.trigger.at - timeout
	return timeout > 0 && late >= 0 && late <= timeout/4
}
