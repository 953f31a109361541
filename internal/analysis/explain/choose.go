package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Choose picks a run's slow checkpoint: the one that every output explains. That is the [Usual]
// one, unless it completed and another stands out. It is false if none was triggered.
func Choose(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	usual, ok := Usual(job, result)
	if !ok || usual.Status != model.Completed {
		return usual, ok
	}
	warm := job.Warmup // nothing from the first event on is warm-up
	if events := Schedule(job); len(events) > 0 {
		warm = min(warm, events[0].At)
	}
	standsOut := func(c model.Checkpoint) bool {
		const manyIntervals = 4
		switch period := max(job.Checkpointing.Interval, job.Checkpointing.MinPause); {
		case c.Type == model.TypeCheckpoint && endOf(c) < warm: // a first upload is often slow, and does no harm
			return c.Duration.Duration() > manyIntervals*max(period, usual.Duration.Duration())
		case !summary.Restorable(c):
			return farSlower(c, usual)
		}
		return ClearlySlower(c.Duration, usual.Duration)
	}
	chosen := usual
	for _, c := range result.Checkpoints {
		if c.Duration > chosen.Duration && standsOut(c) {
			chosen = c
		}
	}
	return chosen, true
}

// ClearlySlower leaves out the differences between one ordinary checkpoint and the next.
func ClearlySlower(duration, than model.Millis) bool { return duration > 1.25*than }

// Usual picks a checkpoint that expired, or a savepoint that did, or else the p90
// after the warm-up. It is false if none was triggered.
func Usual(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	for _, kind := range []model.CheckpointType{model.TypeCheckpoint, model.TypeSavepoint} {
		expired := slices.DeleteFunc(slices.Clone(result.Checkpoints), func(c model.Checkpoint) bool {
			return c.FailureReason != model.ReasonExpired || c.Type != kind
		})
		if len(expired) > 0 {
			warm := slices.IndexFunc(expired, func(c model.Checkpoint) bool { return c.Trigger.Duration() >= job.Warmup })
			return expired[max(0, warm)], true
		}
	}
	measured := summary.Measured(job, result)
	if len(measured) == 0 {
		return summary.Typical(job, result)
	}
	spread := summary.SpreadOf(measured, func(c model.Checkpoint) model.Millis { return c.Duration })
	for _, c := range result.Checkpoints {
		// One that is stuck at the end of the run says more than those before it.
		if c.Status == model.InProgress && c.Type != model.TypeSavepoint && c.Duration > 2*spread.Max {
			return c, true
		}
	}
	p90 := measured[slices.IndexFunc(measured, func(c model.Checkpoint) bool { return c.Duration == spread.P90 })]
	return summary.StandIn(job, result, p90), true
}

// farSlower leaves out the differences that a few records in a queue make.
func farSlower(c, usual model.Checkpoint) bool {
	const times, byAtLeast = 3, 200 * time.Millisecond
	return c.Duration > times*usual.Duration && (c.Duration-usual.Duration).Duration() > byAtLeast
}

func endOf(c model.Checkpoint) time.Duration { return (c.Trigger + c.Duration).Duration() }

// outlierNote says so if the checkpoint is far from the usual one, and what came before it.
func (r *reading) outlierNote() string {
	usual, _ := Usual(r.scenario, r.result)
	if usual.Status != model.Completed || !farSlower(r.checkpoint, usual) {
		return ""
	}
	note := fmt.Sprintf("It is far slower than the p90 after the warm-up, which is checkpoint %d, of %s.", usual.ID, units.Millis(usual.Duration))
	if r.checkpoint.Type == model.TypeSavepoint {
		if r.job.Checkpointing.Incremental {
			note += " A savepoint writes all the state, where an incremental checkpoint writes what has changed."
		}
		return note
	}
	const mostNamed = 2
	var before []string
	for _, e := range slices.Backward(Schedule(r.scenario)) {
		if e.At <= endOf(r.checkpoint) && len(before) < mostNamed {
			before = append(before, e.what)
		}
	}
	if len(before) > 0 {
		note += " It follows " + strings.Join(before, ", and ") + "."
	}
	return note
}

// savepointNote names a slow savepoint, when another checkpoint is explained.
func (r *reading) savepointNote() string {
	slowest := r.checkpoint
	usual, _ := summary.Typical(r.scenario, r.result)
	for _, c := range r.result.Checkpoints {
		if c.Type == model.TypeSavepoint && farSlower(c, usual) && (slowest.Type != model.TypeSavepoint || c.Duration > slowest.Duration) {
			slowest = c
		}
	}
	if slowest.ID == r.checkpoint.ID {
		return ""
	}
	return fmt.Sprintf("%s, which is far longer than a usual checkpoint.", r.outcome(slowest))
}
