// Package verdict decides whether a job is well. Every command and page shows this
// one decision, and makes none of its own.
//
// [Case.Judge] goes through these steps:
//
//  1. It runs the job until its queues and durations have stopped rising (settle.go, trend.go).
//  2. Where the figures call for it, it tries a failure, or a run with no checkpoints, and it looks
//     ahead at state that grows (probes.go, recovery.go).
//  3. It holds the figures against the goals, and the job against Flink's limits (findings.go).
//  4. If the run shows nothing wrong, it tries other seeds (seeds.go).
//  5. For an imported job, it tries the bad end of the ranges, and the other candidates (ranges.go). It puts what
//     the real job did first, unless the simulation shows that a change mends it (observed.go, mended.go).
//  6. With a config file, it checks the step from the job without that file (deploy.go).
//
// What it could not find out is a finding too, so "ok" is never a guess. Its work is
// counted in events and not in time, so the verdict is the same on every machine.
package verdict

import (
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// Status is a verdict in one word.
type Status string

// The statuses.
const (
	OK       Status = "ok"
	Problems Status = "problems"
	Unknown  Status = "unknown"
)

// Case is a job, and what is asked of it.
type Case struct {
	loader.Variant
	Goals Goals
	// Before is the variant without the source's config file: the job whose state this one restores. It may be nil.
	Before *loader.Variant
	// Overrides are those that the Job and the Config have beyond the source's own, as KEY=VALUE.
	Overrides []string
	// Gaps are settings that may not be simulated, beyond those that the Config knows of.
	Gaps []flinkconf.Gap
	// LeastSeeds asks for more seeds than the verdict itself would try.
	LeastSeeds int
	// Suspects are seeds on which the caller has seen a checkpoint expire.
	Suspects []uint64
	// Hurried allows little work for longer runs. A verdict that is not [Verdict.Settled] may
	// then change without it.
	Hurried bool
	// Searching spares an imported job the ranges and candidates that cannot make it well any more.
	Searching bool

	source   runs.Source
	baseline *baseline
	known    *expected.Expected // the ranges of the job as it is written, if the caller has them
}

// NewCase returns the case of one of a source's variants.
func NewCase(source runs.Source, variant loader.Variant, goals Goals) Case {
	return Case{Variant: variant, Goals: goals, Before: withoutConf(source, variant.Name), source: source, baseline: &baseline{}}
}

// Verdict is the decision on one job.
type Verdict struct {
	Status Status `json:"verdict"`
	// Findings has what was observed first, and then the problems. It is empty if the Status is OK.
	Findings []Finding `json:"findings"`
	// Simulated is the length of the run that it rests on: the scenario's, or more.
	Simulated model.Millis `json:"simulated_ms"`

	Run   Run     `json:"-"`
	Seeds []Check `json:"-"`
	// Candidates are the runs of an imported job's other candidates, if its own show nothing wrong.
	Candidates []Check `json:"-"`

	goals    Goals
	imported bool
	// job is the scenario's own, and own its run. That is nil if the verdict had no need of it.
	job model.Job
	own *model.Result
}

// Judge gives the verdict. If the caller has run the job as it is written, first
// is that run's result, and otherwise nil.
func (c Case) Judge(ctx context.Context, first *model.Result, options runs.Options) (_ *Verdict, err error) {
	if first == nil && c.Job.MeanTimeBetweenFailures == 0 {
		if first, err = model.Run(ctx, c.Job, options.Model(c.Job, 0, 1)); err != nil {
			return nil, err
		}
	}
	run, err := c.Measure(ctx, first, options.Model(c.Job, 0, 1), ToTheEnd)
	if err != nil {
		return nil, err
	}
	v, err := c.Confirm(ctx, run, options)
	if err != nil {
		return nil, err
	}
	v.own = first
	return v, nil
}

// Confirm is the rest of [Case.Judge], for a run that [Case.Measure] has given.
func (c Case) Confirm(ctx context.Context, run Run, options runs.Options) (*Verdict, error) {
	v := &Verdict{Run: run, Seeds: []Check{}, Simulated: millis(run.Job.Duration), goals: c.Goals, job: c.Job, imported: c.Imported}
	ofRuns := c.Goals.Findings(run.Figures)
	seen := []Figures{run.Figures}
	if len(ofRuns) == 0 {
		seeds, needed := c.seedsFor(run)
		var err error
		if v.Seeds, err = c.trySeeds(ctx, run, seeds, options); err != nil {
			return nil, err
		}
		for _, check := range v.Seeds {
			seen = append(seen, check.Figures)
		}
		// Seeds beyond those that it needs must not make the verdict any kinder.
		for _, found := range [][]Finding{c.Goals.acrossSeeds(seen), c.Goals.acrossSeeds(seen[:1+needed]), rareWaits(run)} {
			if len(ofRuns) == 0 {
				ofRuns = found
			}
		}
	}
	if c.Goals.Recovery > 0 && run.Figures.RecoveryCause != model.CauseTaskManagerLost {
		if _, err := v.Run.Figures.MeasureLoss(ctx, options.Model(run.Job, 0, 1)); err != nil {
			return nil, err
		}
	}
	ofRange, err := c.acrossRange(ctx, v, ofRuns, options)
	if err != nil {
		return nil, err
	}
	ofRuns = slices.Concat(ofRange, c.asSimulated(ofRuns))
	v.Findings = []Finding{}
	if v.Add(slices.Concat(run.Figures.Past.Left, c.Refusals(), c.hazards(seen), ofRuns, c.doubts())...); v.Status != OK {
		return v, nil
	}
	silent, err := c.silence(ctx, options)
	v.Add(silent...)
	return v, err
}

// Add takes in more findings, and sets the status by them.
func (v *Verdict) Add(findings ...Finding) {
	rank := func(f Finding) (rank int) {
		if !f.Kind.IsObserved() {
			rank = 2
		}
		if f.Status != Problems {
			rank++
		}
		return rank
	}
	v.Findings, v.Status = append(v.Findings, findings...), OK
	slices.SortStableFunc(v.Findings, func(a, b Finding) int { return rank(a) - rank(b) })
	for _, f := range v.Findings {
		if v.Status != Problems {
			v.Status = f.Status
		}
	}
}

// Written is the job as its scenario has it. That of the Run may be longer, and has no random failures.
func (v *Verdict) Written() model.Job { return v.job }

// OfRuns are the findings of its runs. They leave out what the job's settings show.
func (v *Verdict) OfRuns() []Finding {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool { return f.Evidence == nil })
}

// Settled reports whether no finding says that a run was too short.
func (v *Verdict) Settled() bool {
	return !slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Kind == Unsettled || f.Kind == AtCapacity })
}
