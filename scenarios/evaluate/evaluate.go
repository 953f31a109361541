// Package evaluate compares barrier policies over many scenarios and seeds.
//
//	e, err := evaluate.Load(files, []string{"timeout", "mine depth=64kb"}, scenarios.Options{Policies: mine})
//	result, err := e.Run(ctx, evaluate.Options{Seeds: 10})
//	err = result.WriteCSV(os.Stdout)
//
// Every policy runs each scenario under the same seeds, and is compared with the first
// policy seed by seed. Chance that both runs share then drops out of the difference.
//
// The structs here gain fields in later releases: set them by name.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const defaultSeeds = 5

// Evaluation is a valid job for each scenario and policy.
type Evaluation struct {
	// Warnings are lines for the user, each once.
	Warnings []string
	// Notes are those of the warnings that only inform.
	Notes []string

	scenarios, policies []string
	jobs                [][]model.Job // by scenario, then by policy
	fits                map[string]string
}

// Options bound and watch an evaluation.
type Options struct {
	// Seeds counts up from each scenario's own seed. An interval needs two; 0 means five.
	Seeds     int
	Detail    model.Detail // the zero value simulates in full
	Jobs      int          // runs at a time; 0 is one for each core. It changes no result
	MaxEvents int64        // of each run; 0 is the model's default
	// Progress, if set, hears what share of run i of n is done. It is called from several goroutines.
	Progress func(i, n int, share float64)
}

// Run simulates every job under every seed.
func (e *Evaluation) Run(ctx context.Context, options Options) (*Result, error) {
	seeds, pairs := cmp.Or(options.Seeds, defaultSeeds), len(e.scenarios)*len(e.policies)
	if seeds < 2 || seeds > runs.MaxRuns/pairs {
		return nil, fmt.Errorf("%w: an evaluation takes at least 2 seeds and at most %s runs, and this is %d scenarios × %d policies × %d seeds",
			model.ErrLimit, units.Count(runs.MaxRuns), len(e.scenarios), len(e.policies), seeds)
	}
	each := runs.Options{Detail: options.Detail, Jobs: options.Jobs, MaxEvents: options.MaxEvents, Progress: options.Progress}
	n := pairs * seeds
	samples := make([]sample, 0, n)
	err := batch.Each(ctx, n, each.Workers(),
		func(ctx context.Context, i int) (sample, error) {
			scenario, policy := i/seeds/len(e.policies), i/seeds%len(e.policies)
			job := e.jobs[scenario][policy]
			job.Seed += uint64(i % seeds)
			result, figures, err := each.Measure(ctx, job, i, n, false)
			if err != nil {
				return sample{}, fmt.Errorf("scenario %s, policy %s, seed %d: %w", units.Quote(e.scenarios[scenario]), units.Quote(e.policies[policy]), job.Seed, err)
			}
			return sampleOf(job, result, figures), nil
		},
		func(_ int, s sample) error {
			samples = append(samples, s)
			return nil
		})
	if err != nil {
		return nil, err
	}
	result := e.result(samples, seeds)
	result.Fits = maps.Clone(e.fits)
	return result, nil
}
