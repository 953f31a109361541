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
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const defaultSeeds = 5

// Evaluation is a valid job for each scenario, point and policy.
type Evaluation struct {
	// Warnings are lines for the user, each once.
	Warnings []string
	// Notes are those of the warnings that only inform.
	Notes []string

	scenarios, policies []string
	grid                sweep.Grid
	jobs                []model.Job // by scenario, then point, then policy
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

// point spells a point of the grid as "KEY=VALUE, KEY=VALUE".
func (e *Evaluation) point(i int) string {
	return strings.Join(e.grid.Overrides(e.grid.Point(i)), ", ")
}

// where begins a message about a scenario at a point.
func (e *Evaluation) where(scenario string, point int) string {
	if len(e.grid) == 0 {
		return "scenario " + units.Quote(scenario)
	}
	return "scenario " + units.Quote(scenario) + " at " + e.point(point)
}

// Run simulates every job under every seed.
func (e *Evaluation) Run(ctx context.Context, options Options) (*Result, error) {
	seeds, pairs := cmp.Or(options.Seeds, defaultSeeds), len(e.jobs)
	if seeds < 2 || seeds > runs.MaxRuns/pairs {
		points := ""
		if len(e.grid) > 0 {
			points = fmt.Sprintf(" × %d points", e.grid.Points())
		}
		return nil, fmt.Errorf("%w: an evaluation takes at least 2 seeds and at most %s runs, and this is %d scenarios%s × %d policies × %d seeds",
			model.ErrLimit, units.Count(runs.MaxRuns), len(e.scenarios), points, len(e.policies), seeds)
	}
	each := runs.Options{Detail: options.Detail, Jobs: options.Jobs, MaxEvents: options.MaxEvents, Progress: options.Progress}
	n := pairs * seeds
	samples := make([]sample, 0, n)
	err := batch.Each(ctx, n, each.Workers(),
		func(ctx context.Context, i int) (sample, error) {
			job := e.jobs[i/seeds]
			job.Seed += uint64(i % seeds)
			result, figures, err := each.Measure(ctx, job, i, n, false)
			if err != nil {
				n, policy := i/seeds/len(e.policies), i/seeds%len(e.policies)
				where := e.where(e.scenarios[n/e.grid.Points()], n%e.grid.Points())
				return sample{}, fmt.Errorf("%s, policy %s, seed %d: %w", where, units.Quote(e.policies[policy]), job.Seed, err)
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
