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
		Start: units.ToMillis[model.Millis](start), Duration: units.ToMillis[model.Millis](offset(m.at) - start),
		Subtask: r.name(m.subtask), SubtaskAt: m.subtask, ChannelAt: m.channel,
	}
	if s.Duration == 0 {
		return s
	}
	if m.channel != trace.None {
		s.From = r.name(r.Channels[m.channel].From)
	}
	s.behindData = m.wait == forQueue && m.to.Records > m.from.Records
	s.inFlight = m.wait == forFile
	f := r.find(m)
	s.Phase, s.Cause, s.Why = r.phase(m), f.cause, f.why
	s.bottleneck, s.bottleneckAt = r.name(f.bottleneck), f.bottleneck
	return s
}

func (r *reading) phase(m *moment) Phase {
	switch m.wait {
	case forTrigger:
		return PhaseStartDelay
	case forFlush: // the web UI shows it in the start delay of the next vertex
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
	if m == r.end && r.deadlock != nil {
		return r.describeDeadlock()
	}
	if m == r.end && r.tooLarge != nil {
		return found(Overhead, trace.None, "the decline goes to the coordinator")
	}
	if f, ok := r.findLoss(m); ok {
		return f
	}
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
	case forFlush:
		return r.findFlush(m)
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
	if f, ok := r.findLock(m); ok {
		return f
	}
	if f, ok := r.findThread(m, 0); ok {
		return f
	}
	w := between(m.from, m.to)
	least, cost := r.costs(m.subtask)
	lead := fmt.Sprintf("%s waited %s for %s", r.subject(m), units.Duration(m.took()), r.name(m.subtask))
	processing := w.spent[trace.Processing]
	switch rest := w.rest(trace.Processing); {
	case w.share(trace.Processing) < 0.5:
		_, bottleneck := r.pace(m.subtask, w)
		return found(LongRecord, bottleneck, "%s, which spent %s", lead, w.account())
	case w.records > 1:
		return found(LongRecord, m.subtask, "%s to finish %s (%s)%s", lead, units.Plural(w.records, "record"), r.perRecord(m.subtask, w), rest)
	case about(cost, processing):
		return found(LongRecord, m.subtask, "%s to finish a record, which costs %s%s", lead, units.Duration(cost), rest)
	case processing < cost && least == cost && w.slowdown == 1 && r.vertex(m.subtask).CostDistribution != model.Exponential:
		return found(LongRecord, m.subtask, "%s to do %s of a record that takes %s in all%s", lead, units.Duration(processing), units.Duration(cost), rest)
	default:
		return found(LongRecord, m.subtask, "%s to do %s of a record, where the cost is %s%s", lead, units.Duration(processing), r.costText(m.subtask, w), rest)
	}
}

// findHeld is for a channel that an earlier checkpoint, or a recovery, held up for most of the wait.
func (r *reading) findHeld(m *moment) (finding, bool) {
	if m.held <= m.took()/2 {
		return r.findRecovery(m)
	}
	return found(EarlierCheckpoint, trace.None, "%s waited %s on a channel that %s kept blocked for %s, to align an earlier checkpoint",
		r.subject(m), units.Duration(m.took()), r.name(m.subtask), units.Duration(m.held)), true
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
