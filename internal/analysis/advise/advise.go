// Package advise searches, by simulation, for the fewest changes to a job that
// meet goals for its checkpoints.
//
// A change is a set of overrides that goes through the scenario loader, so what
// is advised is exactly what was simulated. The search tries one lever at a time,
// then adds levers to the nearest misses. What meets the goals is pared down,
// and then checked on other seeds and with the uncertain inputs halved and doubled.
package advise

import (
	"context"
	"errors"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Request is a job, and what is asked of it.
type Request struct {
	Source runs.Source
	// Scenario is Source, loaded. The search starts from its first variant.
	Scenario *scenarios.Scenario
	Goals    Goals
	Forbid   Forbidden
	Effort   int64 // multiplies the bound on the search; 0 is 1
	Options  runs.Options
}

// Report is the outcome of a search, and the command's JSON.
type Report struct {
	runs.Header
	Variant string `json:"variant"`
	Goals   Goals  `json:"goals"`
	// Now is the job as it is, and Why explains its slow checkpoint.
	Now Figures `json:"now"`
	Why string  `json:"why"`
	// Advice is best first. It changes nothing if the job meets the goals as it
	// is, and it is empty if nothing does.
	Advice      []Advice `json:"advice"`
	NearestMiss *Advice  `json:"nearest_miss"` // only when there is no advice
	Notes       []string `json:"notes"`
	Runs        int      `json:"runs"`
	// Exhausted is false if the bound on the search left something untried.
	Exhausted bool `json:"exhausted"`
}

// Advice is one answer, with its price.
type Advice struct {
	Set     map[string]string `json:"set"` // as --set takes them
	Title   string            `json:"title"`
	Figures Figures           `json:"figures"`
	Misses  []string          `json:"misses"` // the goals that a nearest miss does not meet
	// Holds says that it meets the goals on every seed, and Robust that it also
	// does under every variation of the uncertain inputs.
	Holds      bool     `json:"holds"`
	Robust     bool     `json:"robust"`
	Seeds      []Check  `json:"seeds"`
	Variations []Check  `json:"variations"`
	Caveats    []string `json:"caveats"`

	changes []change
	thin    bool
}

// Check is one more run of an answer.
type Check struct {
	Name   string   `json:"name"`
	Misses []string `json:"misses"`
}

// ErrNoCheckpoints is the error of a job that takes none.
var ErrNoCheckpoints = errors.New("no checkpoint is triggered after the warm-up, so there is nothing to measure")

// Search looks for advice. The same request gives the same report on any machine.
func Search(ctx context.Context, request Request) (*Report, error) {
	variant := request.Scenario.Variants[0]
	if request.Scenario.HasVariants {
		request.Source.Options.Variant = variant.Name
	}
	if variant.Job.Checkpointing.Interval == 0 {
		return nil, fmt.Errorf("%w; set execution.checkpointing.interval", ErrNoCheckpoints)
	}
	s := &search{Request: request, job: variant.Job, tried: map[string]*trial{}}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	if err := s.explore(ctx); err != nil {
		return nil, err
	}
	return s.report(ctx)
}

// start runs the job as it is, and finds from that which levers it has and how
// many runs can be afforded.
func (s *search) start(ctx context.Context) error {
	var work meter
	result, err := model.Run(ctx, s.job, work.watch(s.Options.Model(s.job, 0, 1), 0, nil))
	if err != nil {
		return err
	}
	s.budget = newBudget(work, s.Effort)
	figures, err := s.measure(ctx, s.job, result, s.Options.Model(s.job, 0, 1))
	if err != nil {
		return err
	}
	if figures.Measured == 0 && figures.Failed == 0 && !stuck(s.job, result) {
		return fmt.Errorf("%w; lengthen the duration, or shorten the warm-up or the interval", ErrNoCheckpoints)
	}
	s.now = &trial{job: s.job, figures: figures}
	s.tried[s.now.key()] = s.now
	s.why, err = s.explainRun(ctx, s.job, result)
	if err != nil {
		return err
	}
	s.levers = leversOf(s.job, result, s.why, s.Goals, s.Source)
	s.doubts = doubtsOf(s.Source, s.job, s.budget.large)
	return nil
}

// stuck reports whether a checkpoint outlasted the interval, and so kept others from starting.
func stuck(job model.Job, result *model.Result) bool {
	for _, c := range result.Checkpoints {
		if c.Duration.Duration() > job.Checkpointing.Interval {
			return true
		}
	}
	return false
}

// explainRun needs a result with a checkpoint.
func (s *search) explainRun(ctx context.Context, job model.Job, result *model.Result) (*explain.Explanation, error) {
	c, _ := explain.Choose(job, result)
	return explain.Checkpoint(ctx, job, result, c, s.Options.Model(job, 0, 1))
}
