package replay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
)

// waitCaption says what the checkpoint waits for in a frame.
func (c *camera) waitCaption(s sight) string {
	switch {
	case s.kind == forTrigger:
		return "The trigger is on its way to the sources, for " + s.length() + "."
	case s.kind == forMetadata:
		return "All have acknowledged. The coordinator writes the metadata, for " + s.length() + "."
	case s.channel != none:
		return c.barrierCaption(s) + c.blockage(s)
	}
	name := c.who(s.subtask).name
	switch {
	case s.kind == forMailbox:
		return fmt.Sprintf("The trigger waits %s in the mailbox of %s, whose thread is %s.", s.length(), name, c.occupied(s))
	case s.kind == forSwitch:
		return fmt.Sprintf("The switch to unaligned is due, but waits %s for the thread of %s, which is %s.", s.length(), name, c.occupied(s))
	case s.kind == forFlush:
		return fmt.Sprintf("%s cannot take its snapshot until its flush is done, which takes %s. Its thread is %s.", name, s.length(), c.occupied(s))
	case s.doing == trace.Frozen:
		return name + " cannot acknowledge: its TaskManager does not answer."
	case s.kind == forPolicy:
		return c.policyCaption(s, name)
	case s.kind == forSync && s.spent(trace.Stalled) > 0:
		return fmt.Sprintf("%s is in its sync phase for %s, and is stalled for %s of that.", name, s.length(), units.Duration(s.spent(trace.Stalled)))
	case s.kind == forSync:
		return fmt.Sprintf("%s is in its sync phase for %s, and processes nothing.", name, s.length())
	case s.kind == forAsyncThread:
		return fmt.Sprintf("%s waits %s for its async thread, which still uploads an earlier checkpoint.", name, s.length())
	case s.kind == forUpload && s.upload > 0:
		return fmt.Sprintf("%s uploads %s of state, which takes %s. Its thread is free for records again.", name, size(s.upload), s.length())
	case s.kind == forUpload:
		return fmt.Sprintf("%s has no state to upload, and ends its snapshot in %s.", name, s.length())
	case s.kind == forFileUpload:
		return fmt.Sprintf("%s waits %s for the upload of its channel-state file, which holds the in-flight data.", name, s.length())
	case s.kind == forFile:
		return name + " cannot acknowledge until all who share its channel-state file have written their part."
	case s.cut:
		return fmt.Sprintf("The acknowledgement of %s does not reach the coordinator in the %s that are left.", name, units.Duration(s.took()))
	default:
		return fmt.Sprintf("The acknowledgement of %s is on its way to the coordinator, for %s.", name, s.length())
	}
}

func (w *wait) length() string { return pick(w.cut, "over ", "") + units.Duration(w.took()) }

// occupied is what a thread does during a wait, as in "stalled (for 2 s of that)".
func (c *camera) occupied(s sight) string {
	const nearlyAll = 0.95
	switch hold := c.holdOf(s); {
	case s.locked && s.doing != trace.Frozen:
		return activityOf(trace.Thread{Locked: true})
	case hold == trace.Processing || s.spent(hold).Seconds() >= nearlyAll*s.took().Seconds():
		return s.nameOf(hold)
	default:
		return fmt.Sprintf("%s (for %s of that)", s.nameOf(hold), units.Duration(s.spent(hold)))
	}
}

// nameOf says more of an activity than a subtask's box has room for.
func (s sight) nameOf(a trace.Activity) string {
	switch {
	case a == trace.HardBlocked && s.emitting == trace.Timers:
		return "firing timers, and blocked for lack of a buffer"
	case a == trace.HardBlocked && s.emitting == trace.Bundle:
		return "flushing its bundle, and blocked for lack of a buffer"
	case a == trace.HardBlocked:
		return "blocked mid-record for lack of a buffer"
	case a == trace.Committing:
		return "committing an earlier checkpoint"
	case a == trace.AwaitingCalls:
		return "waiting on its full queue of calls"
	case a == trace.Syncing:
		return "in the sync phase of a snapshot"
	default:
		return activities[a]
	}
}

func (c *camera) policyCaption(s sight, name string) string {
	inputs := shareOf(c.inputs[s.subtask], c.topology.Subtasks[s.subtask])
	if s.barriers < inputs {
		return fmt.Sprintf("%s has read %s of %s, and waits for the rest. From its first barrier to its snapshot takes %s.",
			name, units.Count(int64(s.barriers)), units.Plural(inputs, "barrier"), s.length())
	}
	return fmt.Sprintf("%s could take its snapshot, but its policy lets %s pass.", name, s.length())
}

func (c *camera) barrierCaption(s sight) string {
	ch, hold := c.topology.Channels[s.channel], c.holdOf(s)
	barrier, to := "The barrier from "+c.who(ch.From).name, c.who(ch.To).name
	switch {
	case s.kind == forQueue && s.records() > 0:
		place := pick(s.ahead > 0, "waits behind "+size(s.ahead), "is next")
		during := pick(s.switched, "In the "+s.length()+" until it overtakes", "In its wait of "+s.length())
		text := fmt.Sprintf("%s %s in its channel. %s, %s works off %s", barrier, place, during, to, c.readIn(s.wait))
		switch {
		case hold == trace.Idle && ch.Remote && !s.blocked:
			return fmt.Sprintf("%s, and for %s is idle: the network is slower.", text, units.Duration(s.spent(hold)))
		case hold != trace.Processing:
			return fmt.Sprintf("%s, and for %s is %s.", text, units.Duration(s.spent(hold)), s.nameOf(hold))
		}
		return text + "."
	case s.kind == forWire && s.doing != trace.Frozen, ch.Remote && hold == trace.Idle && !s.blocked:
		return fmt.Sprintf("%s takes %s to cross the network to %s.", barrier, s.length(), to)
	default:
		return fmt.Sprintf("%s waits %s for the thread of %s, which is %s.", barrier, s.length(), to, c.occupied(s))
	}
}

// blockage names what else than this checkpoint can block a channel. The trace does not tell the two apart.
func (c *camera) blockage(s sight) string {
	if !s.blocked {
		return ""
	}
	return " Just now the channel is blocked, to align an earlier checkpoint" + pick(len(c.run.Restarts) > 0, " or until restored data is read.", ".")
}

// readIn is what a barrier's receiver reads while the barrier is in the queue.
func (c *camera) readIn(w *wait) string {
	read, inputs := c.queueWait(w.channel), shareOf(c.inputs[w.subtask], c.topology.Subtasks[w.subtask])
	amount := pick(read.Bytes > 0, size(read.Bytes), units.Plural(read.Records, "record"))
	return amount + pick(inputs > 1, " from all its "+units.Plural(inputs, "input"), " from its one input")
}

// totalAhead is what a step's caption adds about the barrier that waits longest in a queue on the critical
// path, if the step sends it and it keeps its place to the end, or if the step gives it up.
// The picture shows only what is ahead in each channel.
func (c *camera) totalAhead(s *step) string {
	var longest *wait
	for _, channel := range slices.Sorted(maps.Keys(c.queued)) {
		w := c.queued[channel]
		sends := !w.switched && !w.cut && slices.ContainsFunc(s.events, func(e trace.Event) bool { return e.Kind == trace.BarrierQueued && e.Channel == channel })
		givesUp := w.cut && (s.kind == StepEnd || s.kind == StepRunEnded)
		if (sends || givesUp) && c.isCritical(w) && c.isLong(w.took()) && w.records() > 0 && (longest == nil || w.took() > longest.took()) {
			longest = w
		}
	}
	if longest == nil {
		return ""
	}
	from, to := c.who(c.topology.Channels[longest.channel].From).name, c.who(longest.subtask).name
	if s.kind == StepSend {
		return fmt.Sprintf(" While the one from %s waits, %s works off %s.", from, to, c.readIn(longest))
	}
	text := fmt.Sprintf(" %s has worked off %s", to, c.readIn(longest))
	if node := c.subtasks[longest.subtask].own; node != none && c.frames[s.frame].Nodes[node].Backlog.Ahead > 0 {
		text += ", with " + size(c.frames[s.frame].Nodes[node].Backlog.Ahead) + " still to go"
	}
	return text + "."
}
