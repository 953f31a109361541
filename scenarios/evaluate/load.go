package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/barrier/deadline"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Load makes a job of each scenario under each policy. Any error is a fault of the input.
//
// A policy is written "[LABEL:] NAME [KEY=VALUE ...]", where a key is one of the policy's
// own options, or anything that [scenarios.Options.Set] takes. The first is the baseline.
// Of a scenario with variants, the first is taken, unless the options name one.
func Load(files []scenarios.File, policies []string, options scenarios.Options) (*Evaluation, error) {
	return LoadVaried(files, policies, nil, options)
}

// Axis is a key that [scenarios.Options.Set] takes, and some values for it.
type Axis struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// LoadVaried is [Load] at every combination of the axes' values. A policy that sets a key itself
// keeps its own value. A key policy-options.NAME goes to the policies that have that option.
func LoadVaried(files []scenarios.File, policies []string, vary []Axis, options scenarios.Options) (*Evaluation, error) {
	if len(files) == 0 || len(policies) < 2 {
		return nil, errors.New("an evaluation needs a scenario and two policies, of which the first is the baseline")
	}
	e := &Evaluation{fits: map[string]string{}}
	var arms []arm
	for _, text := range policies {
		a, err := parseArm(text, append([]barrier.Spec{deadline.Spec()}, options.Policies...))
		if err != nil {
			return nil, err
		}
		if slices.Contains(e.policies, a.label) {
			return nil, fmt.Errorf("two policies are called %s; give one a label, as in 'second: %s'", units.Quote(a.label), a.policy)
		}
		arms, e.policies = append(arms, a), append(e.policies, a.label)
	}
	for _, axis := range vary {
		e.grid = append(e.grid, sweep.Axis(axis))
	}
	if err := e.checkGrid(arms, len(files), options); err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := e.add(runs.Source{File: file, Options: options}, arms); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Evaluation) checkGrid(arms []arm, scenarioCount int, options scenarios.Options) error {
	for _, axis := range e.grid {
		switch {
		case len(axis.Values) == 0:
			return fmt.Errorf("--vary: %s has no values", units.Quote(axis.Key))
		case axis.Key == "policy":
			return errors.New("--vary: an evaluation compares policies already; name each one with --policy")
		case !slices.ContainsFunc(arms, func(a arm) bool { return a.takes(axis.Key) }):
			return fmt.Errorf("--vary: none of the policies takes %s, so every point would be the same; "+
				"check its spelling, and add a --policy that has the option and does not set it", units.Quote(axis.Key))
		}
	}
	const fewestSeeds = 2
	if most := runs.MaxRuns / (scenarioCount * len(arms) * fewestSeeds); len(e.grid) > 0 && e.grid.Count().Cmp(big.NewInt(int64(most))) > 0 {
		return fmt.Errorf("--vary: %d points are over the limit of %s runs; take fewer values, scenarios or policies", e.grid.Count(), units.Count(runs.MaxRuns))
	}
	return e.grid.CheckDistinct(options)
}

func (e *Evaluation) add(source runs.Source, arms []arm) error {
	written, err := source.Load()
	if err != nil {
		return err
	}
	name, first := written.Name, written.Variants[0]
	if slices.Contains(e.scenarios, name) {
		name = source.Name // files that were copied from one another
	}
	if slices.Contains(e.scenarios, name) {
		return fmt.Errorf("scenario %s is there twice, and would count twice; keep one", units.Quote(name))
	}
	if first.Fit != nil {
		e.fits[name] = string(first.Fit.Quality())
	}
	if err := e.grid.CheckKnown(name); err != nil {
		return err
	}
	source.Options.Variant = first.Name
	e.scenarios = append(e.scenarios, name)
	for i := range e.grid.Points() {
		point := e.grid.Point(i)
		asTyped := e.grid.AsTyped(point)
		for _, a := range arms {
			loaded, err := source.Under(a.policy, first.Job, a.at(e.grid.Overrides(point)))
			if err != nil {
				if len(e.grid) > 0 {
					err = errors.New(asTyped.Replace(err.Error()))
				}
				return fmt.Errorf("%s under policy %s:\n%w", e.where(name, i), units.Quote(a.label), err)
			}
			e.jobs = append(e.jobs, loaded.Variants[0].Job)
			for _, w := range loaded.Warnings {
				if typed := asTyped.Replace(w); !slices.Contains(e.Warnings, typed) {
					e.Warnings = append(e.Warnings, typed)
					if slices.Contains(loaded.Notes, w) {
						e.Notes = append(e.Notes, typed)
					}
				}
			}
		}
	}
	return nil
}

// arm is a policy, with the overrides that go with it.
type arm struct {
	label, policy string
	set           []string
	options       []string // the policy's own
}

const optionPrefix = "policy-options."

// takes reports whether varying a key changes the arm.
func (a arm) takes(key string) bool {
	option, isOption := strings.CutPrefix(key, optionPrefix)
	own := slices.ContainsFunc(a.set, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
	return !own && (!isOption || slices.Contains(a.options, option))
}

// at gives the arm's overrides at a point of the grid.
func (a arm) at(point []string) []string {
	return append(slices.DeleteFunc(point, func(setting string) bool {
		key, _, _ := strings.Cut(setting, "=")
		return !a.takes(key)
	}), a.set...)
}

var (
	armShape = regexp.MustCompile(`^(?:([^:=]+?) ?: ?)?([^ =:]+)((?: [^ =]+=.*)?)$`)
	nextKey  = regexp.MustCompile(` ([^ =]+=)`)
)

func parseArm(text string, specs []barrier.Spec) (arm, error) {
	text = strings.Join(strings.Fields(text), " ")
	parts := armShape.FindStringSubmatch(text)
	if parts == nil {
		return arm{}, fmt.Errorf("%s is not a policy; write [LABEL:] NAME [KEY=VALUE ...], such as 'short: deadline deadline=500ms'", units.Quote(text))
	}
	a := arm{label: cmp.Or(parts[1], text), policy: parts[2]}
	for _, spec := range specs {
		if spec.Name == a.policy {
			for _, option := range spec.Options {
				a.options = append(a.options, option.Key())
			}
		}
	}
	// A value may hold spaces, so the settings part only where a key begins.
	for _, setting := range strings.Split(nextKey.ReplaceAllString(parts[3], "\n$1"), "\n")[1:] {
		key, _, _ := strings.Cut(setting, "=")
		if key == "policy" {
			return arm{}, fmt.Errorf("%s names its policy twice; put the name first, with no key", units.Quote(text))
		}
		if slices.Contains(a.options, key) {
			setting = optionPrefix + setting
		} else if !runs.Knows(key) {
			return arm{}, fmt.Errorf("policy %s: %s is no option of %s, no path in a scenario, and no Flink option that the simulation knows",
				units.Quote(a.label), units.Quote(key), a.policy)
		}
		a.set = append(a.set, setting)
	}
	return a, nil
}
