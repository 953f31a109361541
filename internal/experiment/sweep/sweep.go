// Package sweep runs a scenario over a grid of values, variants and seeds.
package sweep

import (
	"context"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// mostWarnings keeps a warning that quotes its point's value from filling the screen.
const mostWarnings = 10

// Sweep is a grid whose every point is known to be a valid scenario.
type Sweep struct {
	Scenario string
	Axes     Grid
	Variants []string
	Seeds    int
	Warnings []string // those of all points, each once
	Notes    []string // those of the warnings that only inform at the first point
	Imported bool

	source runs.Source
}

// Row is one run of a sweep.
type Row struct {
	Point   []int // a position in each axis
	Variant int
	summary.Summary
	mishaps
}

// ReductionNote is [runs.ReductionNote] for a sweep's rows.
func ReductionNote(rows []Row) string {
	var all []*model.Reduction
	for _, row := range rows {
		all = append(all, row.Reduction)
	}
	return runs.ReductionNote(all...)
}

// New checks the size of the grid, and then each of its points. All its errors,
// but the context's, are the input's fault.
func New(ctx context.Context, source runs.Source, axes []Axis, seeds int64) (*Sweep, error) {
	s := &Sweep{Axes: axes, source: source}
	if err := s.Axes.CheckDistinct(source.Options); err != nil {
		return nil, err
	}
	first, err := s.load(make([]int, len(axes)), source.Options.Variant)
	if err != nil {
		return nil, err
	}
	if err := s.Axes.CheckKnown(first.Name); err != nil {
		return nil, err
	}
	s.Scenario, s.Notes, s.Imported = first.Name, first.Notes, first.Variants[0].Imported
	for _, v := range first.Variants {
		s.Variants = append(s.Variants, v.Name)
	}
	if err := s.checkSize(max(1, seeds)); err != nil {
		return nil, err
	}
	s.Seeds = int(max(1, seeds))
	if base, err := source.Load(); err == nil && len(base.Variants) > 1 {
		for _, i := range source.Belied(base) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the overrides make variant %s run policy %s, whatever its name says; pick one with --variant",
				units.Quote(base.Variants[i].Name), runs.PolicyOf(base.Variants[i].Job)))
		}
	}

	// The jobs are loaded again when their turn comes: 10,000 large ones would fill the memory.
	return s, batch.Each(ctx, s.Axes.Points(), runtime.GOMAXPROCS(0),
		func(_ context.Context, i int) ([]string, error) {
			scenario, err := s.load(s.Axes.Point(i), source.Options.Variant)
			if err != nil {
				return nil, err
			}
			return scenario.Warnings, nil
		},
		func(_ int, warnings []string) error {
			for _, w := range warnings {
				if len(s.Warnings) < max(mostWarnings, len(first.Warnings)) && !slices.Contains(s.Warnings, w) {
					s.Warnings = append(s.Warnings, w)
				}
			}
			return nil
		})
}

func (s *Sweep) checkSize(seeds int64) error {
	points := s.Axes.Count()
	total := new(big.Int).Mul(points, big.NewInt(int64(len(s.Variants))))
	if total.Mul(total, big.NewInt(seeds)).Cmp(big.NewInt(runs.MaxRuns)) <= 0 {
		return nil
	}
	return fmt.Errorf("%d runs (points × variants × seeds = %d × %d × %d) are over the limit of %s; "+
		"take fewer values or seeds, pick a --variant, or split the sweep",
		total, points, len(s.Variants), seeds, units.Count(runs.MaxRuns))
}

// Runs counts the rows of the whole sweep.
func (s *Sweep) Runs() int { return s.Axes.Points() * len(s.Variants) * s.Seeds }

func (s *Sweep) load(point []int, variant string) (*loader.Scenario, error) {
	source := s.source
	source.Options.Variant, source.Options.Set = variant, slices.Concat(source.Options.Set, s.Axes.Overrides(point))
	load := func() (*loader.Scenario, error) { return source.Load() }
	if s.source.Options.Variant != "" { // it may name one of the policies that compare shows
		load = source.Compared
	}
	scenario, err := load()
	asTyped := s.Axes.AsTyped(point)
	if err != nil {
		return nil, fmt.Errorf("at the point %s:\n%s", strings.Join(s.Axes.Overrides(point), ", "), asTyped.Replace(err.Error()))
	}
	for i, w := range scenario.Warnings {
		scenario.Warnings[i] = asTyped.Replace(w)
	}
	return scenario, nil
}

// Run hands keep each row, by point, then variant, then seed, however many runs go
// on at a time. If it is interrupted, keep still gets those that have finished.
// With recovery, a run with no restart also measures an added failure.
func (s *Sweep) Run(ctx context.Context, options runs.Options, recovery bool, keep func(Row) error) error {
	// With a small job's heap, garbage would be collected every other run, which holds
	// up all cores. A ballast makes that rare; GOGC would swell a large heap too.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	n := s.Runs()
	return batch.Each(ctx, n, options.Workers(),
		func(ctx context.Context, i int) (Row, error) {
			row := Row{Point: s.Axes.Point(i / s.Seeds / len(s.Variants)), Variant: i / s.Seeds % len(s.Variants)}
			scenario, err := s.load(row.Point, s.Variants[row.Variant])
			if err != nil {
				return row, err
			}
			job := scenario.Variants[0].Job
			job.Seed += uint64(i % s.Seeds)
			var result *model.Result
			if result, row.Summary, err = options.Measure(ctx, job, i, n, recovery); err == nil {
				row.mishaps, err = mishapsOf(ctx, job, result, row.Summary, model.Options{Detail: options.Detail, MaxEvents: options.MaxEvents})
			}
			if err != nil {
				return row, fmt.Errorf("at the point %s, variant %s, seed %d: %w",
					strings.Join(s.Axes.Overrides(row.Point), ", "), units.Quote(s.Variants[row.Variant]), job.Seed, err)
			}
			return row, nil
		},
		func(_ int, row Row) error { return keep(row) })
}
