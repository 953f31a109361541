package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/sim"
)

// maxDraws is how often the numbers are drawn before `where` is given up.
const maxDraws = 1000

// Options bound an exercise's simulations, and add policies that it may name.
type Options struct {
	MaxEvents int64
	Policies  []barrier.Spec
	Detail    model.Detail
	// Reduced, if set, hears of each run that was reduced. Several goroutines may call it.
	Reduced func(*model.Reduction)
}

// Exercise is a lab with one seed's numbers. It remembers its simulations, and
// is for one goroutine at a time.
type Exercise struct {
	Lab  *Lab
	Seed uint64
	// Scenario is a scenario file that gives the very runs that mark the answers.
	Scenario string
	Warnings []string

	options Options
	numbers map[string]formula.Value
	world   *world
}

var ownSeed = regexp.MustCompile(`(?m)^seed\s*:`)

// Exercise draws the numbers and loads the scenario. It simulates nothing.
func (l *Lab) Exercise(seed uint64, options Options) (*Exercise, error) {
	e := &Exercise{Lab: l, Seed: seed, options: options}
	f := &frame{exercise: e}
	e.numbers = f.draw()
	e.Scenario = strings.TrimRight(f.fill(l.scenario, formula.Value.Exact), "\n") + "\n"
	if f.err != nil {
		return nil, f.err
	}
	if !ownSeed.MatchString(e.Scenario) {
		e.Scenario += fmt.Sprintf("seed: %d\n", seed)
	}
	var err error
	if e.world, err = e.load(nil); err != nil {
		return nil, err
	}
	e.Warnings = e.world.Warnings

	var problems problem.List
	for _, x := range l.expressions {
		for _, call := range x.Calls {
			if err := e.world.vet(call); err != nil {
				problems.Errorf(x.at, "%s: %v", x.field, err)
			}
		}
	}
	for _, variant := range slices.Sorted(maps.Keys(l.panels)) {
		if _, err := e.world.job(variant); err != nil {
			problems.Errorf(l.panels[variant].at, "panels: %v", err)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return e, nil
}

// load reads the scenario under empty lines, so that its errors name the lab's own.
func (e *Exercise) load(set []string) (*world, error) {
	at := e.Lab.scenario.at
	padded := strings.Repeat("\n", at.Line-1) + e.Scenario
	scenario, err := loader.Load(loader.File{Name: at.File, Data: []byte(padded)}, loader.Options{Set: set, Policies: e.options.Policies})
	return &world{scenario, e.options, map[string]runs.Run{}}, err
}

// frame works formulas out, with some values and in one world. It keeps its
// first error, after which it gives only zero values.
type frame struct {
	exercise *Exercise
	values   map[string]formula.Value
	figure   func(formula.Call) (float64, error)
	err      error
}

func (e *Exercise) frame(ctx context.Context) *frame {
	f := &frame{exercise: e, values: maps.Clone(e.numbers)}
	f.enter(ctx, e.world)
	return f
}

func (f *frame) enter(ctx context.Context, w *world) {
	f.figure = func(call formula.Call) (float64, error) { return w.figure(ctx, call) }
}

func (f *frame) env() formula.Env { return formula.Env{Values: f.values, Figure: f.figure} }

func (f *frame) fail(p place, err error) {
	if f.err == nil && err != nil {
		f.err = fmt.Errorf("%s: %s, with seed %d: %w", p.at, p.field, f.exercise.Seed, err)
	}
}

func (f *frame) eval(x *expression) formula.Value {
	if f.err != nil {
		return formula.Value{}
	}
	v, err := x.Eval(f.env())
	f.fail(x.place, err)
	return v
}

// try is eval for a formula whose figures a run may lack; then it is false.
func (f *frame) try(x *expression) (formula.Value, bool) {
	before := f.err
	v := f.eval(x)
	if before == nil && errors.Is(f.err, errNoFigure) {
		f.err = nil
		return v, false
	}
	return v, f.err == nil
}

func (f *frame) fill(t *text, spell func(formula.Value) string) string {
	if t == nil {
		return ""
	}
	return t.Fill(func(h formula.Hole) string {
		if v, ok := f.try(&expression{h.Formula, t.below(h.Line)}); ok {
			return spell(v)
		}
		return "(none)"
	})
}

// say fills a text for people.
func (f *frame) say(t *text) string { return strings.Trim(f.fill(t, formula.Value.String), "\n") }

// draw gives each number a stream of its own, by its name, so that an edit to
// one leaves the others as they were. Stored labs rely on these very draws.
func (f *frame) draw() map[string]formula.Value {
	l, root := f.exercise.Lab, sim.NewStream(f.exercise.Seed).Named("lab")
	var unmet *expression
	for attempt := range int64(maxDraws) {
		f.values = map[string]formula.Value{}
		for _, n := range l.numbers {
			switch d := root.Named(n.name).Draw(attempt); {
			case n.derived != nil:
				f.values[n.name] = f.eval(n.derived).Rounded(12)
			case n.pick != nil:
				f.values[n.name] = n.pick[d.Below(int64(len(n.pick)))]
			default:
				f.values[n.name] = n.span.at(d.Below(int64(n.span.count())))
			}
		}
		if unmet = f.firstFalse(l.where); unmet == nil || f.err != nil {
			return f.values
		}
	}
	f.fail(unmet.place, fmt.Errorf("%d draws of the numbers never met every condition; loosen this one, or widen the numbers", maxDraws))
	return nil
}

func (f *frame) firstFalse(conditions []*expression) *expression {
	for _, c := range conditions {
		if !f.eval(c).Truth {
			return c
		}
	}
	return nil
}
