package runs

import (
	"context"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

func runOf(v loader.Variant, result *model.Result) Run {
	return Run{Variant: v.Name, Job: v.Job, Origin: v.Origin, Result: result}
}

// Expect gives the runs of an imported scenario's variants their ranges, which takes several more runs of each.
func Expect(ctx context.Context, variants []loader.Variant, all []Run, options Options) error {
	return batch.Each(ctx, len(all), options.WorkersFor(len(all)),
		func(ctx context.Context, i int) (*expected.Expected, error) {
			return expected.Of(ctx, variants[i], all[i].Result, options.Model(all[i].Job, i, len(all)))
		},
		func(i int, e *expected.Expected) error {
			all[i].Expected = e
			return nil
		})
}

// Expect is [Expect] for a comparison that has all its variants.
func (c *Comparison) Expect(ctx context.Context, options Options) error {
	return Expect(ctx, c.Scenario.Variants, c.Runs, options)
}
