package verdict

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

// Why explains the checkpoint that most needs it, in the run that the verdict rests on, or
// in the one of another seed that a finding names. It is nil if none was triggered.
func (v *Verdict) Why(ctx context.Context, options runs.Options) (*explain.Explanation, error) {
	job, result := v.Run.Job, v.Run.Result
	like := options.Model(job, 0, 1).Like(result)
	if found := v.OfRuns(); len(found) > 0 && found[0].Evidence.Seed != job.Seed {
		job.Seed, job.Duration = found[0].Evidence.Seed, found[0].Evidence.Simulated.Duration()
		why, err := v.goals.Explain(ctx, job, nil, like)
		if why.Simulated(v.imported) != nil {
			why.Summary = fmt.Sprintf("On seed %d: %s", job.Seed, why.Summary)
		}
		return why, err
	}
	if c, ok := Outlier(job, result); ok && v.Status == OK {
		why, err := explain.Checkpoint(ctx, job, result, c, like)
		return why.Simulated(v.imported), err
	}
	why, err := v.goals.Explain(ctx, job, result, like)
	return why.Simulated(v.imported), err
}

// Explain explains the checkpoint that keeps a run from its goals. With a nil result, it
// runs the job first. It is nil if no checkpoint was triggered.
func (g Goals) Explain(ctx context.Context, job model.Job, result *model.Result, options model.Options) (_ *explain.Explanation, err error) {
	if result == nil {
		if result, err = model.Run(ctx, job, options); err != nil {
			return nil, err
		}
	}
	c, ok := explain.Usual(job, result)
	if !ok {
		return nil, nil
	}
	if special, _ := explain.Choose(job, result); g.Duration > 0 && c.Duration <= g.Duration && special.Type == model.TypeCheckpoint {
		c = special
	}
	// One checkpoint that outlasts the interval many times is enough to miss the goal for the gap.
	const many = 4
	if worst := slowest(result.Checkpoints); c.FailureReason != model.ReasonExpired && worst.Duration > many*max(c.Duration, millis(Period(job))) {
		c = worst
	}
	return explain.Checkpoint(ctx, job, result, c, options)
}

// Outlier is the slowest checkpoint that a verdict counts, if it took clearly longer than
// the usual one, as after a stall.
func Outlier(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	counted := since(result.Checkpoints, millis(min(job.Warmup, scheduleOf(job).first)))
	if len(counted) == 0 {
		return model.Checkpoint{}, false
	}
	worst := slowest(counted)
	return worst, worst.Duration > unusual*summary.SpreadOf(counted, durationOf).P50
}

func slowest(checkpoints []model.Checkpoint) model.Checkpoint {
	return slices.MaxFunc(checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) })
}
