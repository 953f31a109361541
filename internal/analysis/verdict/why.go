package verdict

import (
	"context"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Why explains the slow checkpoint of the scenario's own run, which the tables and the replay have
// too. Only if another seed or a longer run shows more does it take that one's, and then it says so.
// It is nil if none was triggered.
func (v *Verdict) Why(ctx context.Context, options runs.Options) (_ *explain.Explanation, err error) {
	job, result := v.Run.Job, v.Run.Result
	like := options.Model(job, 0, 1).Like(result)
	if found := v.OfRuns(); len(found) > 0 && found[0].Evidence.Seed != job.Seed {
		job.Seed, job.Duration = found[0].Evidence.Seed, found[0].Evidence.Simulated.Duration()
		why, err := v.goals.Explain(ctx, job, nil, like)
		return why.Simulated(v.imported).Of(fmt.Sprint("On seed ", job.Seed)), err
	}
	own := v.own
	if own == nil { // the verdict's runs leave random failures out
		if own, err = model.Run(ctx, v.job, like); err != nil {
			return nil, err
		}
	}
	theirs, _ := v.goals.choose(job, result)
	ours, ok := v.goals.choose(v.job, own)
	expiresLater := theirs.FailureReason == model.ReasonExpired && ours.FailureReason != model.ReasonExpired
	if job.Duration > v.job.Duration && (!ok || expiresLater || explain.ClearlySlower(theirs.Duration, ours.Duration)) {
		why, err := v.goals.Explain(ctx, job, result, like)
		return why.Simulated(v.imported).Of("In a longer run, of " + units.Duration(job.Duration)), err
	}
	why, err := v.goals.Explain(ctx, v.job, own, options.Model(v.job, 0, 1))
	return why.Simulated(v.imported), err
}

// choose is [explain.Choose], unless the usual checkpoint already misses the goal for the duration.
func (g Goals) choose(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	if usual, _ := explain.Usual(job, result); g.Duration > 0 && usual.Duration > g.Duration {
		return usual, true
	}
	return explain.Choose(job, result)
}

// Explain explains the checkpoint that keeps a run from its goals. With a nil result, it
// runs the job first. It is nil if no checkpoint was triggered.
func (g Goals) Explain(ctx context.Context, job model.Job, result *model.Result, options model.Options) (_ *explain.Explanation, err error) {
	if result == nil {
		if result, err = model.Run(ctx, job, options); err != nil {
			return nil, err
		}
	}
	c, ok := g.choose(job, result)
	if !ok {
		return nil, nil
	}
	return explain.Checkpoint(ctx, job, result, c, options)
}
