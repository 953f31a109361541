package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Comparison is a scenario's variants, measured alike.
type Comparison struct {
	Scenario *scenarios.Scenario
	Runs     []Run           // by variant, under its first seed
	Seeds    []summary.Seeds // by variant, recovery included
}

// Any reports whether some variant's summary, under some seed, passes test.
func (c *Comparison) Any(test func(summary.Summary) bool) bool {
	return slices.ContainsFunc(c.Seeds, func(seeds summary.Seeds) bool { return seeds.Any(test) })
}

// Compare runs each variant under so many seeds, counting up from its own.
func Compare(ctx context.Context, scenario *scenarios.Scenario, seeds int64, options Options) (*Comparison, error) {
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
	each := int(max(1, seeds))
	n := len(variants) * each
	c := &Comparison{Scenario: scenario, Seeds: make([]summary.Seeds, len(variants))}
	var rows rowCount
	err := batch.Each(ctx, n, options.Workers(),
		func(ctx context.Context, i int) (m measured, err error) {
			v := variants[i/each]
			v.Job.Seed += uint64(i % each)
			if m.result, m.figures, err = options.Measure(ctx, v.Job, i, n, true); err != nil {
				return m, fmt.Errorf("variant %s, seed %d: %w", units.Quote(v.Name), v.Job.Seed, err)
			}
			if i%each > 0 {
				m.result = nil
			}
			return m, nil
		},
		func(i int, m measured) error {
			v := variants[i/each]
			c.Seeds[i/each] = append(c.Seeds[i/each], m.figures)
			if m.result == nil {
				return nil
			}
			c.Runs = append(c.Runs, Run{Variant: v.Name, Job: v.Job, Result: m.result})
			return rows.add(m.result)
		})
	return c, err
}
