package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// recoveryNote says so if a failure or a rescaling before the checkpoint is why it was slow.
func (r *reading) recoveryNote(worst Step) string {
	if worst.SubtaskAt == trace.None {
		return ""
	}
	if worst.Cause == Upload && !worst.inFlight && r.firstSinceRescaling() {
		return "No checkpoint has completed since the rescaling, so this one has no files to build on, and uploads all the state."
	}
	rec, ok := r.recoveryOf(worst.SubtaskAt)
	if !ok {
		return ""
	}
	restore := fmt.Sprintf("The restore at %s needed %s to process the persisted in-flight data.", units.Millis(rec.At), atLeast(rec.Drain, rec.Finished))
	switch trigger := r.checkpoint.Trigger; {
	case worst.Cause == Recovery:
		return restore + " Less in-flight data, as with debloating, shortens that."
	case !worst.dueToLoad() || trigger >= recoveredAt(rec) || !r.slowerThanWhenCalm():
		return ""
	case trigger < rec.At+rec.Drain:
		return "It came during a recovery, while restored data still filled the buffers. " + restore
	default:
		what := "failure"
		if rec.Cause == model.CauseRescale {
			what = "rescaling"
		}
		return fmt.Sprintf("It came while the job was catching up after the %s at %s. That recovery took %s in all.",
			what, units.Millis(rec.Failed), atLeast(rec.Total, rec.Recovered))
	}
}

func atLeast(took model.Millis, finished bool) string {
	if finished {
		return units.Millis(took)
	}
	return "over " + units.Millis(took)
}

// dueToLoad reports whether more records, or fuller buffers, make the step longer.
func (s Step) dueToLoad() bool {
	return s.Cause.Queued() || s.inFlight || underWay(s.Cause) != "" || slices.Contains([]Cause{AlignedTimeout, BlockedThread, Network}, s.Cause)
}

// recoveryOf finds the recovery in which a subtask's task started. Other regions have their own.
func (r *reading) recoveryOf(subtask int) (own model.Recovery, ok bool) {
	deployed := r.subtasks[subtask].deployed.Round(time.Microsecond)
	for _, rec := range r.result.Recoveries {
		if rec.Failed.Duration() < deployed && deployed <= rec.At.Duration() && (!ok || rec.At <= own.At) {
			own, ok = rec, true
		}
	}
	return own, ok
}

func recoveredAt(rec model.Recovery) model.Millis {
	if rec.CaughtUp != nil {
		return rec.Failed + *rec.CaughtUp
	}
	return rec.Failed + rec.Total
}

// slowerThanWhenCalm compares the checkpoint with those outside any recovery. A job that is
// always backpressured has no recovery to blame.
func (r *reading) slowerThanWhenCalm() bool {
	calm := slices.DeleteFunc(slices.Clone(r.result.Checkpoints), func(c model.Checkpoint) bool {
		return !summary.Restorable(c) ||
			slices.ContainsFunc(r.result.Recoveries, func(rec model.Recovery) bool { return rec.Failed <= c.Trigger && c.Trigger < recoveredAt(rec) })
	})
	return len(calm) > 0 && r.checkpoint.Duration > 2*summary.SpreadOf(calm, func(c model.Checkpoint) model.Millis { return c.Duration }).P50
}

// firstSinceRescaling reports whether an incremental checkpoint had none of its own parallelism before it.
func (r *reading) firstSinceRescaling() bool {
	if !r.job.Checkpointing.Incremental || r.checkpoint.Type == model.TypeSavepoint {
		return false
	}
	for _, restart := range slices.Backward(r.result.Restarts) {
		if restart.Cause == model.CauseRescale && restart.At < r.checkpoint.Trigger {
			return !slices.ContainsFunc(r.result.Checkpoints, func(c model.Checkpoint) bool {
				return summary.Restorable(c) && c.Trigger > restart.At && c.ID < r.checkpoint.ID
			})
		}
	}
	return false
}
