// Package sweep runs a scenario over a grid of values, variants and seeds.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// mostWarnings keeps a warning that quotes its point's value from filling the screen.
const mostWarnings = 10

// Sweep is a grid whose every point is known to be a valid scenario.
type Sweep struct {
	Scenario string
	Axes     []Axis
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
	if err := s.checkKeys(); err != nil {
		return nil, err
	}
	first, err := s.load(make([]int, len(axes)), source.Options.Variant)
	if err != nil {
		return nil, err
	}
	if err := s.checkKnown(first); err != nil {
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
	return s, batch.Each(ctx, s.points(), runtime.GOMAXPROCS(0),
		func(_ context.Context, i int) ([]string, error) {
			scenario, err := s.load(s.point(i), source.Options.Variant)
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

func (s *Sweep) checkKeys() error {
	var keys []string
	for _, axis := range s.Axes {
		key := axis.Key
		if option, ok := flinkconf.Lookup(key); ok {
			key = option.Key
		}
		if slices.Contains(keys, key) {
			return fmt.Errorf("--vary names %s twice; give all its values in one list", units.Quote(key))
		}
		if key == "seed" && s.source.Options.Seed != nil {
			return errors.New("--seed would override --vary seed; leave one out")
		}
		keys = append(keys, key)
	}
	return nil
}

// checkKnown refuses a key that the simulation cannot know, as all its rows would
// be the same. The loader only warns of such a key, since a real config has many.
func (s *Sweep) checkKnown(first *loader.Scenario) error {
	for _, axis := range s.Axes {
		if runs.Knows(axis.Key) {
			continue
		}
		mend := "a policy's own parameter is policy-options.NAME, and a scenario's path is such as vertices.NAME.cost"
		if near, ok := flinkconf.Nearest(axis.Key); ok {
			mend = "did you mean `" + near.Key + "`?"
		}
		return fmt.Errorf("--vary: %s is no option that the simulation knows and no path in %s, so every row would be the same; %s",
			units.Quote(axis.Key), first.Name, mend)
	}
	return nil
}

func (s *Sweep) checkSize(seeds int64) error {
	points := big.NewInt(1)
	for _, axis := range s.Axes {
		points.Mul(points, big.NewInt(int64(len(axis.Values))))
	}
	total := new(big.Int).Mul(points, big.NewInt(int64(len(s.Variants))))
	if total.Mul(total, big.NewInt(seeds)).Cmp(big.NewInt(runs.MaxRuns)) <= 0 {
		return nil
	}
	return fmt.Errorf("%d runs (points × variants × seeds = %d × %d × %d) are over the limit of %s; "+
		"take fewer values or seeds, pick a --variant, or split the sweep",
		total, points, len(s.Variants), seeds, units.Count(runs.MaxRuns))
}

func (s *Sweep) points() int {
	n := 1
	for _, axis := range s.Axes {
		n *= len(axis.Values)
	}
	return n
}

// Runs counts the rows of the whole sweep.
func (s *Sweep) Runs() int { return s.points() * len(s.Variants) * s.Seeds }

// point numbers the grid with the last axis changing fastest.
func (s *Sweep) point(i int) []int {
	point := make([]int, len(s.Axes))
	for n, axis := range slices.Backward(s.Axes) {
		point[n], i = i%len(axis.Values), i/len(axis.Values)
	}
	return point
}

func (s *Sweep) overrides(point []int) (set []string) {
	for n, axis := range s.Axes {
		set = append(set, axis.Key+"="+axis.Values[point[n]])
	}
	return set
}

func (s *Sweep) load(point []int, variant string) (*loader.Scenario, error) {
	source := s.source
	source.Options.Variant, source.Options.Set = variant, slices.Concat(source.Options.Set, s.overrides(point))
	load := func() (*loader.Scenario, error) { return source.Load() }
	if s.source.Options.Variant != "" { // it may name one of the policies that compare shows
		load = source.Compared
	}
	scenario, err := load()
	// The loader takes each value for a --set. Without it, a warning is one for all points.
	var flags []string
	for n, set := range s.overrides(point) {
		flags = append(flags, "--set "+set+":", "--vary "+s.Axes[n].Key+":")
	}
	asTyped := strings.NewReplacer(flags...)
	if err != nil {
		return nil, fmt.Errorf("at the point %s:\n%s", strings.Join(s.overrides(point), ", "), asTyped.Replace(err.Error()))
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
			row := Row{Point: s.point(i / s.Seeds / len(s.Variants)), Variant: i / s.Seeds % len(s.Variants)}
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
					strings.Join(s.overrides(row.Point), ", "), units.Quote(s.Variants[row.Variant]), job.Seed, err)
			}
			return row, nil
		},
		func(_ int, row Row) error { return keep(row) })
}
