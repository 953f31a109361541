package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Comparison is a scenario's variants, measured alike.
type Comparison struct {
	Scenario *loader.Scenario
	Runs     []Run           // by variant, under its first seed
	Seeds    []summary.Seeds // by variant, recovery included
}

// Any reports whether some variant's summary, under some seed, passes test.
func (c *Comparison) Any(test func(summary.Summary) bool) bool {
	return slices.ContainsFunc(c.Seeds, func(seeds summary.Seeds) bool { return seeds.Any(test) })
}

// ReductionNote is [ReductionNote] for all the comparison's runs.
func (c *Comparison) ReductionNote() string {
	var all []*model.Reduction
	for _, s := range slices.Concat(c.Seeds...) {
		all = append(all, s.Reduction)
	}
	return ReductionNote(all...)
}

// Compare runs each variant under so many seeds, counting up from its own. If
// it is interrupted, it returns with the error what it has finished, or nil.
func Compare(ctx context.Context, scenario *loader.Scenario, seeds int64, options Options) (*Comparison, error) {
	variants := scenario.Variants
	if max(1, seeds) > int64(MaxRuns/len(variants)) {
		return nil, fmt.Errorf("%w: %d variants with %d seeds each are over the %s runs that a comparison takes; "+
			"use fewer --seeds, or pick a --variant", model.ErrLimit, len(variants), max(1, seeds), units.Count(MaxRuns))
	}
	if err := checkRows(ctx, variants, options); err != nil {
		return nil, err
	}
	type measured struct {
		result  *model.Result
		figures summary.Summary
	}
	// All variants get a seed before any gets the next, so that a part is a comparison too.
	n := len(variants) * int(max(1, seeds))
	c := &Comparison{Scenario: scenario, Runs: make([]Run, len(variants)), Seeds: make([]summary.Seeds, len(variants))}
	var rows rowCount
	err := batch.Each(ctx, n, options.WorkersFor(n),
		func(ctx context.Context, i int) (m measured, err error) {
			v, seed := variants[i%len(variants)], i/len(variants)
			v.Job.Seed += uint64(seed)
			if m.result, m.figures, err = options.Measure(ctx, v.Job, i, n, true); err != nil {
				return m, fmt.Errorf("variant %s, seed %d: %w", units.Quote(v.Name), v.Job.Seed, err)
			}
			if seed > 0 {
				m.result = nil
			}
			return m, nil
		},
		func(i int, m measured) error {
			v, seed := i%len(variants), i/len(variants)
			if seed == len(c.Seeds[v]) { // it is not, after a seed that was interrupted
				c.Seeds[v] = append(c.Seeds[v], m.figures)
			}
			if m.result == nil {
				return nil
			}
			c.Runs[v] = runOf(variants[v], m.result)
			return rows.add(m.result)
		})
	switch {
	case err == nil:
		return c, nil
	case ctx.Err() != nil:
		return c.finished(), err
	}
	return nil, err
}

// finished keeps the variants that have a run, and the seeds that all of those have.
func (c *Comparison) finished() *Comparison {
	c.Runs = slices.DeleteFunc(c.Runs, func(run Run) bool { return run.Result == nil })
	c.Seeds = slices.DeleteFunc(c.Seeds, func(seeds summary.Seeds) bool { return len(seeds) == 0 })
	if len(c.Runs) == 0 {
		return nil
	}
	fewest := slices.MinFunc(c.Seeds, func(a, b summary.Seeds) int { return len(a) - len(b) })
	for i := range c.Seeds {
		c.Seeds[i] = c.Seeds[i][:len(fewest)]
	}
	return c
}
