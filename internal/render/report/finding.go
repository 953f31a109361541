package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Finding is how a run's checkpoints fare.
type Finding struct {
	Headline string
	// Trouble says that checkpoints fail, or that none completes.
	Trouble bool
	// Why explains the checkpoint that most needs it. It is nil if none was triggered.
	Why *explain.Explanation
}

// Find sums a run up, and runs it again to explain it.
func Find(ctx context.Context, run runs.Run, options runs.Options) (f Finding, err error) {
	f.Headline, f.Trouble = headline(run)
	c, ok := Outlier(run)
	if !ok {
		c, ok = explain.Choose(run.Job, run.Result)
	}
	if ok {
		f.Why, err = explain.Checkpoint(ctx, run.Job, run.Result, c, options.Model(run.Job, 0, 1).Like(run.Result))
	}
	return f, err
}

// outlierRatio is how many times the median a checkpoint takes to be worth a mention.
const outlierRatio = 1.25

// Outlier is the slowest checkpoint of a run that is otherwise well, if it took
// clearly longer than the usual one, as after a stall.
func Outlier(run runs.Run) (model.Checkpoint, bool) {
	measured, took := summary.Measured(run.Job, run.Result), summary.Of(run.Job, run.Result).Duration
	if _, trouble := headline(run); trouble || took.Max <= outlierRatio*took.P50 {
		return model.Checkpoint{}, false
	}
	return measured[slices.IndexFunc(measured, func(c model.Checkpoint) bool { return c.Duration == took.Max })], true
}

// failedOnItsOwn leaves out a checkpoint that was merely under way when the job failed.
func failedOnItsOwn(c model.Checkpoint) bool {
	return c.Status == model.Failed && c.FailureReason != model.ReasonJobFailed
}

func headline(run runs.Run) (text string, trouble bool) {
	s, interval := summary.Of(run.Job, run.Result), run.Job.Checkpointing.Interval
	failed := slices.DeleteFunc(slices.Clone(run.Checkpoints), func(c model.Checkpoint) bool { return !failedOnItsOwn(c) })
	switch {
	case len(run.Checkpoints) == 0 && interval > run.Job.Duration:
		return fmt.Sprintf("No checkpoint is triggered in %s, since the interval is %s", units.Duration(run.Job.Duration), units.Duration(interval)), false
	case len(run.Checkpoints) == 0:
		return "No checkpoint is triggered", false
	case len(failed) > 0:
		return failures(run, failed, s.Completed) + consequence(run), true
	case s.Completed == 0:
		return "No checkpoint completes before the run ends" + consequence(run), true
	case s.Duration.N == 0:
		return "No checkpoint completes after the warm-up" + consequence(run), true
	case s.Unfinished > 2*s.Duration.Max:
		return fmt.Sprintf("Checkpoints take about %s, but one is still not done after %s%s",
			units.Millis(s.Duration.P50), units.Millis(s.Unfinished), consequence(run)), true
	case s.Duration.Max > 2*s.Duration.P50:
		text = fmt.Sprintf("Checkpoints take about %s, the slowest %s", units.Millis(s.Duration.P50), units.Millis(s.Duration.Max))
	default:
		text = "Checkpoints take about " + units.Millis(s.Duration.P50)
	}
	if lost := s.Failed; lost > 0 {
		return fmt.Sprintf("%s; %s lost when the job fails", text, plural(lost, "is", "are")), run.Outcome == model.JobFailed
	}
	if run.Outcome == model.JobFailed {
		return text + consequence(run), true
	}
	return text + ", and none fails", false
}

func failures(run runs.Run, failed []model.Checkpoint, completed int) string {
	verb, noun := "expire", model.TypeSavepoint
	for _, c := range failed {
		if c.FailureReason != model.ReasonExpired {
			verb = "fail"
		}
		if c.Type != model.TypeSavepoint {
			noun = model.TypeCheckpoint
		}
	}
	text := plural(len(failed), fmt.Sprintf("%s %ss", noun, verb), fmt.Sprintf("%ss %s", noun, verb))
	if completed == 0 && run.Job.Checkpointing.Interval > 0 {
		text += ", none completes"
	}
	return text
}

// consequence ends a headline with what failed checkpoints do to the job.
func consequence(run runs.Run) string {
	restarts := 0
	for _, r := range run.Restarts {
		if r.Cause != model.CauseFailure {
			restarts++
		}
	}
	switch {
	case run.Outcome == model.JobFailed:
		return ", and the job fails for good"
	case restarts == 1:
		return ", and the job restarts"
	case restarts > 1:
		return fmt.Sprintf(", and the job restarts %s times", count(restarts))
	}
	return ""
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return count(n) + " " + many
}
