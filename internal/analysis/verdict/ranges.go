package verdict

import (
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

// An imported scenario is one of several candidates that fit the real job, and its predictions
// are ranges. It is known to be well only if it is so at their bad end, and in each candidate.

const (
	// candidateEvents bounds the work for the other candidates, unless fewSeeds of them take more.
	candidateEvents = 40_000_000
	// rangeRuns is about how many runs the ranges and the candidates take together.
	rangeRuns = 16
)

// Ranged adds the ranges to the figures of a run of the case, unless it has them or was not imported.
func (c Case) Ranged(ctx context.Context, run *Run, options runs.Options) (err error) {
	if c.Fit == nil || run.Figures.Expected != nil {
		return nil
	}
	job, result, like := run.Job, run.Result, options.Model(run.Job, 0, 1).Like(run.Result)
	if result.Checkpoints == nil && !c.knowsRanges(job) { // it is slim
		if result, err = model.Run(ctx, job, like); err != nil {
			return err
		}
	}
	if job.Duration != c.Job.Duration {
		// A longer run may have worked off a backlog, and so look better than the job does now.
		written := c.Job
		written.MeanTimeBetweenFailures = 0
		now, err := model.Run(ctx, written, like)
		if err != nil {
			return err
		}
		if expected.MeansOf(written, now).Duration > expected.MeansOf(job, result).Duration {
			job, result = written, now
		}
	}
	if c.knowsRanges(job) {
		run.Figures.Expected = c.known
		return nil
	}
	run.Figures.Expected, err = expected.Of(ctx, c.Changed(asLongAs(job)), result, like)
	return err
}

// knowsRanges reports whether the ranges that came with the case are those of a run of this job.
func (c Case) knowsRanges(job model.Job) bool {
	return c.known != nil && job.Duration == c.Job.Duration && c.Job.MeanTimeBetweenFailures == 0
}

// asLongAs makes a job's run like that of another which has settled. See [Case.Measure] for the random failures.
func asLongAs(settled model.Job) func(*model.Job) {
	return func(job *model.Job) {
		job.Duration, job.Warmup, job.MeanTimeBetweenFailures = settled.Duration, settled.Warmup, 0
	}
}

// acrossRange gives a verdict its ranges, and returns what they show beyond the findings of its runs.
func (c Case) acrossRange(ctx context.Context, v *Verdict, ofRuns []Finding, options runs.Options) (found []Finding, err error) {
	decided := slices.ContainsFunc(ofRuns, func(f Finding) bool { return f.Kind != Narrow })
	switch {
	case c.Fit == nil || c.Searching && len(ofRuns) > 0:
		return nil, nil
	case c.Hurried && rangeRuns*v.Run.Result.Events > 2*hurriedEvents:
		return []Finding{newFinding(Unsettled, Unknown, "the ranges are still being worked out")}, nil
	}
	if err := c.Ranged(ctx, &v.Run, options); err != nil || decided {
		return nil, err
	}
	f := v.Run.Figures
	found = c.Goals.AtWorst(f, f.Expected)
	if len(found) == 0 || !c.Searching {
		if v.Candidates, err = c.tryCandidates(ctx, v.Run, options); err != nil {
			return nil, err
		}
	}
	if len(found) == 0 {
		found = c.Goals.InCandidates(f, v.Candidates)
	}
	if n := len(found); n > 0 {
		text := expected.Duration.Text(f.Expected)
		if slices.ContainsFunc(v.Candidates, func(c Check) bool { return c.Figures.Behind > 0 }) {
			text += ", and " + expected.SinkRate.Text(f.Expected) + " into the sinks"
		}
		found[n-1].Text += " Expect a mean duration of " + text + ". " + f.Expected.Advice()
	}
	return found, nil
}

// FurtherRuns counts those that followed the job's own.
func (v *Verdict) FurtherRuns() int {
	n := len(v.Seeds) + len(v.Candidates)
	if e := v.Run.Figures.Expected; e != nil {
		n += len(e.Others)
	}
	return n
}

// Worst gives a run's figures at the bad end of some ranges, which may be those of a similar run.
func (f Figures) Worst(e *expected.Expected) Figures {
	if e == nil || e.Own.Duration <= 0 {
		return f
	}
	by := max(1, e.Duration.High/e.Own.Duration)
	// Checkpoints that are quick change a gap only by how much they differ. Slow ones fill it.
	f.Gap = max(f.Gap+model.Millis((by-1)*max(0, f.Gap-f.period)), by*min(f.Gap, f.Longest))
	f.AtLeast, f.Spell, f.Longest = by*f.AtLeast, by*f.Spell, by*f.Longest
	f.Size += model.Bytes(max(0, e.Persisted.High-e.Own.Persisted))
	if f.Recovery != nil { // a failure undoes the work since the last completed checkpoint was triggered
		f.Recovery = new(*f.Recovery + model.Millis((by-1)*f.Median))
	}
	return f
}

// AtWorst has a finding for each bound that a run passes at the bad end of some ranges.
func (g Goals) AtWorst(f Figures, e *expected.Expected) (all []Finding) {
	own := g.bounds(f)
	for i, b := range g.bounds(f.Worst(e)) {
		if b.value <= b.most {
			continue
		}
		all = append(all, f.finding(OutOfRange, Unknown, "%s may pass the %s of %s: it is %s in the simulation, but up to %s across the range",
			b.figure, b.limit, b.format(b.most), b.format(own[i].value), b.format(b.value)))
	}
	return all
}

// InCandidates has a finding if some other candidates miss what the run with figures f meets.
func (g Goals) InCandidates(f Figures, candidates []Check) []Finding {
	failing := slices.DeleteFunc(slices.Clone(candidates), func(c Check) bool { return len(c.Misses) == 0 })
	if len(failing) == 0 {
		return nil
	}
	gravest := max(0, slices.IndexFunc(failing, func(c Check) bool {
		return slices.ContainsFunc(g.Findings(c.Figures), func(f Finding) bool { return f.Status == Problems })
	}))
	return []Finding{f.finding(OutOfRange, Unknown, "in another candidate that fits the real job, %s: it is not well in %d of the %d that were tried",
		Claim(failing[gravest].Misses[0]), len(failing), len(candidates))}
}

// tryCandidates runs as many of the other candidates as can be afforded.
func (c Case) tryCandidates(ctx context.Context, run Run, options runs.Options) (checks []Check, err error) {
	n := min(c.Fit.Candidates()-1, max(fewSeeds, int(candidateEvents/max(1, run.Result.Events))))
	err = batch.Each(ctx, n, options.Workers(),
		func(ctx context.Context, i int) (*Check, error) {
			return c.TryCandidate(ctx, run, i+1, options.Model(run.Job, i, n))
		},
		func(_ int, check *Check) error {
			if check != nil {
				checks = append(checks, *check)
			}
			return nil
		})
	return checks, err
}

// TryCandidate runs candidate k as the case's own job was run. It is nil for one that cannot have
// the case's changes, such as to an operator that it lacks.
func (c Case) TryCandidate(ctx context.Context, run Run, k int, options model.Options) (*Check, error) {
	job, invalid := c.Changed(asLongAs(run.Job)).Candidate(k, c.Fit.Unknowns...)
	if invalid != nil {
		return nil, ctx.Err()
	}
	f, err := c.tryOther(ctx, run, job, options)
	// The file's first column is the scenario itself.
	return &Check{Name: fmt.Sprint("candidate ", k+1), Misses: Clauses(c.Goals.Findings(f)), Figures: f, Candidate: k}, err
}
