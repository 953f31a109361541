// Package advise searches, by simulation, for the fewest changes to a job that
// meet goals for its checkpoints and leave the job working.
//
// A change is a set of overrides that goes through the scenario loader, so what
// is advised is exactly what was simulated. The search tries one lever at a time,
// then adds levers to the nearest misses. A trial that meets the goals loses the
// levers that it does not need. It is an answer if package verdict finds it well, and
// is then also run with the uncertain inputs halved and doubled, and through a restore.
// An imported job has its candidates in place of those inputs (ranges.go).
package advise

import (
	"context"
	"errors"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// Request is a job, and what is asked of it.
type Request struct {
	Source runs.Source
	// Scenario is Source, variant. The search starts from its first variant.
	Scenario *loader.Scenario
	Goals    verdict.Goals
	// Verdict is that of the job as it is, under Goals, if the caller has it already.
	Verdict *verdict.Verdict
	Forbid  Forbidden
	// AllowHazards lets in changes that are known to be unsafe for such a job.
	AllowHazards bool
	Effort       int64 // multiplies the bound on the search; 0 is 1
	Options      runs.Options
}

// Report is the outcome of a search, and the command's JSON.
type Report struct {
	runs.Header
	// Verdict is that of the job as it is.
	*verdict.Verdict
	Variant      string `json:"variant"`
	FlinkVersion string `json:"flink_version"`
	// Detail and Reduction are those of the search's runs.
	Detail    model.Detail     `json:"detail"`
	Reduction *model.Reduction `json:"reduction,omitempty"`
	Goals     verdict.Goals    `json:"goals"`
	// Now is the job as it is, and Why explains its slow checkpoint.
	Now verdict.Figures `json:"now"`
	Why string          `json:"why"`
	// Advice is best first. It changes nothing if the job is well as it is, and
	// it is empty if no change was found that makes it so.
	Advice      []Advice   `json:"advice"`
	NearestMiss *Advice    `json:"nearest_miss"` // only when there is no advice
	Withheld    []Withheld `json:"withheld"`
	Remedies    []Remedy   `json:"remedies"`
	// Notes also say in words what Withheld and Remedies hold.
	Notes []string `json:"notes"`
	Runs  int      `json:"runs"`
	// Exhausted is false if the search left something untried.
	Exhausted   bool `json:"exhausted"`
	Interrupted bool `json:"interrupted"`
}

// Advice is one answer, with its price.
type Advice struct {
	Set   map[string]string `json:"set"` // as --set and the job's version of Flink take them
	Title string            `json:"title"`
	// Status is the verdict on the job with this change.
	Status verdict.Status `json:"verdict"`
	// Paste is the text for a config file. Comments in it say where each option
	// must be set, and what to change in the job's code.
	Paste   string          `json:"lines"`
	Figures verdict.Figures `json:"figures"`
	// Expected has the ranges of an imported job with this change, as its Figures do.
	Expected *expected.Expected `json:"expected,omitempty"`
	Misses   []string           `json:"misses"` // the goals that a nearest miss does not meet
	// Holds says that it meets the goals on every seed, and Robust that it also
	// does under every variation of the uncertain inputs.
	Holds      bool            `json:"holds"`
	Robust     bool            `json:"robust"`
	Seeds      []verdict.Check `json:"seeds"`
	Variations []verdict.Check `json:"variations"`
	// Warnings say how it harms the job or risks its data. Caveats starts with them.
	Warnings []string `json:"warnings"`
	Caveats  []string `json:"caveats"`

	overrides  []string
	outOfRange bool // it misses nothing but across its ranges
}

// ErrNoCheckpoints is the error of a job that takes none.
var ErrNoCheckpoints = errors.New("no checkpoint is triggered, so there is nothing to measure")

// Search looks for advice. The same request gives the same report on any machine.
// If ctx ends after the job as it is has been measured, Search returns both a
// report of what it has so far and the context's error.
func Search(ctx context.Context, request Request) (*Report, error) {
	s, err := newSearch(request)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	if err = s.explore(ctx); err == nil {
		err = s.conclude(ctx)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	s.interrupted = err != nil
	return s.report(), err
}

func newSearch(request Request) (*search, error) {
	variant := request.Scenario.Variants[0]
	if request.Scenario.HasVariants {
		request.Source.Options.Variant = variant.Name
	}
	if variant.Job.Checkpointing.Interval == 0 {
		return nil, fmt.Errorf("%w; set execution.checkpointing.interval", ErrNoCheckpoints)
	}
	asItIs := verdict.NewCase(request.Source, variant, request.Goals)
	request.Goals = asItIs.FullGoals()
	return &search{
		Request: request, asItIs: asItIs, job: variant.Job, tried: map[string]*trial{},
		config: variant.Config, version: variant.Version, versionAssumed: variant.VersionAssumed,
	}, nil
}

// start judges the job as it is, and finds from that which levers it has and how
// many runs can be afforded.
func (s *search) start(ctx context.Context) (err error) {
	if s.Verdict == nil {
		if s.Verdict, err = s.asItIs.Judge(ctx, nil, s.Options); err != nil {
			return err
		}
	}
	run := s.Verdict.Run
	s.now = &trial{job: s.job, config: s.config, figures: run.Figures, verdict: s.Verdict}
	s.tried[s.now.key()] = s.now
	oneRun, err := s.chooseDetail(ctx, run)
	if err != nil {
		return err
	}
	s.budget = newBudget(oneRun, s.Effort)
	s.budget.runs += s.Verdict.FurtherRuns()
	if s.now.why, err = s.Verdict.Why(ctx, s.Options); err != nil {
		return err
	}
	if s.now.why == nil {
		return fmt.Errorf("%w; lengthen the duration, or shorten the interval", ErrNoCheckpoints)
	}
	s.levers = s.leversOf(run.Result)
	if s.asItIs.Fit == nil { // else the verdict tries its candidates
		s.doubts = doubtsOf(s.Source, s.job, s.budget.large)
	}
	return nil
}

// chooseDetail sets the detail of all trials, and returns about the work of one. A search
// takes dozens of runs, so with the detail left to it, it reduces a job that a single run
// would still do in full.
func (s *search) chooseDetail(ctx context.Context, run verdict.Run) (events, error) {
	result, work := run.Result, events(run.Result.Events)
	if run.Figures.Behind > 0 { // a trial shows that without the longer run
		work = events(float64(work) * float64(s.job.Duration) / float64(run.Job.Duration))
	}
	if s.Options.Detail == model.Auto && result.Reduction == nil && work > quickRun && verdict.Wide(s.job) {
		options := s.Options.Model(s.job, 0, 1)
		options.Detail = model.Reduced
		reduced, err := model.Run(ctx, s.job, options)
		if err != nil {
			return 0, err
		}
		if less := events(reduced.Events); reduced.Reduction != nil && len(reduced.Reduction.Doubts) == 0 && leastSaving*less < work {
			result, work = reduced, less
		}
	}
	s.like = &model.Result{Detail: result.Detail, Reduction: result.Reduction}
	if s.Goals.Recovery > 0 {
		work *= 2 // each trial is then run through a restore too
	}
	return work, nil
}

// modelOptions runs all trials in one detail, so that they compare alike.
func (s *search) modelOptions(job model.Job, i, n int) model.Options {
	return s.Options.Model(job, i, n).Like(s.like)
}
