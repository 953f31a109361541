package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// notes are what else an engineer would want to know: what follows from the
// cause, what lies behind it, and which figures in the web UI only echo it.
func (r *reading) notes(e *Explanation, worst Step) []string {
	all := []string{
		r.deadlockNote(), r.outlierNote(), r.restartNote(worst), r.recoveryNote(worst), r.backlogNote(worst), r.catchUpNote(worst),
		r.operatorNote(worst), r.coresNote(worst), r.skewNote(worst), e.NoCure, r.alignmentNote(worst), r.fileNote(),
		r.filesNote(), r.savepointNote(),
	}
	return slices.DeleteFunc(all, func(note string) bool { return note == "" })
}

func (r *reading) restartNote(worst Step) string {
	if r.checkpoint.FailureReason != model.ReasonExpired {
		return ""
	}
	s := summary.Of(r.scenario, r.result)
	var restarts, redone int64
	for _, restart := range r.result.Restarts {
		if restart.Cause == model.CauseCheckpointExpired {
			restarts, redone = restarts+1, redone+restart.RedoneRecords
		}
	}
	note := fmt.Sprintf("In this run %s expired at the timeout of %s, and %d completed.",
		units.Plural(int64(s.Expired), "checkpoint"), units.Duration(r.job.Checkpointing.Timeout), s.Completed)
	if restarts > 0 {
		note += fmt.Sprintf(" That cost %s, and %s done again.", units.Plural(restarts, "restart"), units.Plural(redone, "record"))
	}
	if restarts > 1 && s.Completed == 0 {
		obstacle := "wait"
		if worst.Cause.Queued() {
			obstacle = "backpressure"
		}
		note += " It is a restart loop: each attempt starts from the same place, and meets the same " + obstacle + "."
	}
	if s.Outcome == model.JobFailed {
		note += " The job then failed for good."
	}
	return note
}

// backlogNote tells of sources that were catching up, which is when a job that
// keeps up with its input is backpressured all the same.
func (r *reading) backlogNote(worst Step) string {
	if !worst.Cause.Queued() && worst.Cause != AlignedTimeout {
		return ""
	}
	var behind []string
	for i, v := range r.job.Vertices {
		series := r.result.Lag[v.Name].Series
		at, _ := slices.BinarySearchFunc(series, r.checkpoint.Trigger, func(p model.LagPoint, t model.Millis) int { return cmp.Compare(p.At, t) })
		first := slices.IndexFunc(r.Subtasks, func(s trace.Subtask) bool { return s.Vertex == i })
		if at > 0 && series[at-1].Records > 0 && r.during(first).backpressured() > 0.5 {
			behind = append(behind, fmt.Sprintf("%s was about %s records behind", v.Name, units.Number(units.Round(float64(series[at-1].Records), 2))))
		}
	}
	if len(behind) == 0 {
		return ""
	}
	return strings.Join(behind, ", and ") + ". A source that is behind reads as fast as the job lets it, which keeps the buffers full."
}

// underWay is the piece of work that records bring about and that no barrier interrupts, if the cause is one.
func underWay(cause Cause) string {
	if cause == Timers {
		return "a burst of timers"
	}
	o, _ := operatorOf(cause)
	return o.underWay
}

// unalignedNote says when unaligned checkpoints are no cure.
func (r *reading) unalignedNote(e *Explanation, worst Step) string {
	switch cause := worst.Cause; {
	case r.deadlock != nil:
		return ""
	case cause == LostTaskManager:
		return "Unaligned checkpoints do not help here: no checkpoint completes until the TaskManager answers, or its tasks have restarted."
	case cause.Queued() && e.Type == model.TypeSavepoint:
		return "A savepoint is always aligned, whatever the checkpoints are."
	case cause.Queued() && r.Channels[worst.ChannelAt].Forced:
		return fmt.Sprintf("Unaligned checkpoints do not help here: from %s to %s is %s.",
			r.edge(worst.ChannelAt).From, r.vertex(worst.SubtaskAt).Name, r.forcedEdge(worst.ChannelAt))
	case cause.Queued() && r.job.Checkpointing.InputsOnlySwitch && r.job.Checkpointing.Unaligned && r.job.Checkpointing.AlignedTimeout > 0:
		return "In Flink 1.15 the aligned timeout does not reach a barrier in its sender's output queue. With a timeout of 0, or from 1.16 on, it overtakes."
	case worst.behindData && underWay(cause) != "" && !r.Channels[worst.ChannelAt].Forced && e.Type != model.TypeSavepoint:
		// The records ahead of the barrier may have brought that work about.
		return "Unaligned checkpoints may help only in part: they skip the queue, but not " + underWay(cause) + " that is under way." + r.timersHint(worst)
	case cause == Timers && r.vertex(worst.SubtaskAt).Window.Interruptible && r.job.Checkpointing.InterruptibleTimers && r.job.Checkpointing.Unaligned:
		return "Interruptible timers let a barrier in between two timers, but not while one of them waits for a buffer."
	case cause == Timers && r.vertex(worst.SubtaskAt).Window.Interruptible:
		return "Unaligned checkpoints alone do not help here: a barrier gets in between two timers only with interruptible timers on as well."
	case cause == Timers:
		return "Unaligned checkpoints do not help here: this operator's timers cannot be interrupted."
	case cause == BlockedThread && r.job.Debloat.Enabled && r.job.Debloat.Rigid:
		return "Debloating can cause this before Flink 1.19: a record's output needs more of the small buffers than there are, " +
			"and not even an unaligned barrier is read in mid-record. Try without it."
	case cause == BlockedThread:
		return "Unaligned checkpoints skip the queue, but not the record in hand: a thread reads a barrier only between two records."
	case underWay(cause) != "" || slices.Contains([]Cause{Sync, Stall, Commit, CheckpointLock}, cause):
		return "Unaligned checkpoints do not shorten this wait: it is for the thread itself, not for a queue."
	default:
		return ""
	}
}

func (r *reading) timersHint(worst Step) string {
	if worst.Cause != Timers || !r.vertex(worst.SubtaskAt).Window.Interruptible {
		return ""
	}
	return " With interruptible timers on as well, a barrier gets in between two timers."
}

// alignmentNote points out a long alignment that only echoes the cause.
func (r *reading) alignmentNote(worst Step) string {
	var echo model.Subtask
	for _, s := range r.checkpoint.Subtasks {
		if s.Alignment > echo.Alignment && worst.SubtaskAt != trace.None && s.Vertex != r.vertex(worst.SubtaskAt).Name {
			echo = s
		}
	}
	if echo.Alignment < r.checkpoint.Duration/4 || echo.Alignment.Duration() < 10*fixedCost {
		return ""
	}
	return fmt.Sprintf("The web UI shows %s of alignment at %s[%d]. That is a symptom: it waited for a barrier that was held up elsewhere.",
		units.Millis(echo.Alignment), echo.Vertex, echo.Index)
}

// fileNote points out a long async phase that is only a wait for another subtask.
func (r *reading) fileNote() string {
	waiter, longest := trace.None, max(r.checkpoint.Duration.Duration()/4, 10*fixedCost)
	for i, s := range r.subtasks {
		f := r.fileOf(i)
		if s.released == 0 || s.uploaded == 0 {
			continue
		}
		until := r.end.at
		if f.allReleased() {
			until = f.last.at
		}
		if waited := until - max(s.released, s.uploaded); waited > longest {
			waiter, longest = i, waited
		}
	}
	if waiter == trace.None {
		return ""
	}
	release := func(i int) time.Duration { return cmp.Or(r.subtasks[i].released, r.end.at+1) }
	holder := slices.MaxFunc(r.fileOf(waiter).Writers, func(a, b int) int { return cmp.Compare(release(a), release(b)) })
	with := r.name(holder)
	if r.fileOf(holder) != r.fileOf(waiter) { // it stands in for the real member
		with = "a subtask of " + r.vertexName(holder)
	}
	return fmt.Sprintf("%s spent %s of its async phase with nothing to upload, waiting for the channel-state file that it shares with %s.",
		r.name(waiter), units.Duration(longest), with)
}

// filesNote is for storage that charges for each request, or limits their rate.
func (r *reading) filesNote() string {
	if c := r.checkpoint; c.Status != model.Completed || c.Files <= 1 || r.job.Checkpointing.StreamLimit > 0 {
		return ""
	}
	return fmt.Sprintf("It wrote %s to storage, counting its metadata.", units.Plural(r.checkpoint.Files, "file"))
}
