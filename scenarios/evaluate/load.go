package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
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
	for _, file := range files {
		if err := e.add(runs.Source{File: file, Options: options}, arms); err != nil {
			return nil, err
		}
	}
	return e, nil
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
	source.Options.Variant = first.Name
	e.scenarios, e.jobs = append(e.scenarios, name), append(e.jobs, nil)
	for _, a := range arms {
		loaded, err := source.Under(a.policy, first.Job, a.set)
		if err != nil {
			return fmt.Errorf("scenario %s under policy %s:\n%w", units.Quote(name), units.Quote(a.label), err)
		}
		e.jobs[len(e.jobs)-1] = append(e.jobs[len(e.jobs)-1], loaded.Variants[0].Job)
		for _, w := range loaded.Warnings {
			if !slices.Contains(e.Warnings, w) {
				e.Warnings = append(e.Warnings, w)
				if slices.Contains(loaded.Notes, w) {
					e.Notes = append(e.Notes, w)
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
	// A value may hold spaces, so the settings part only where a key begins.
	for _, setting := range strings.Split(nextKey.ReplaceAllString(parts[3], "\n$1"), "\n")[1:] {
		key, _, _ := strings.Cut(setting, "=")
		if key == "policy" {
			return arm{}, fmt.Errorf("%s names its policy twice; put the name first, with no key", units.Quote(text))
		}
		if slices.ContainsFunc(specs, func(s barrier.Spec) bool { return s.Name == a.policy && hasOption(s, key) }) {
			setting = "policy-options." + setting
		} else if !runs.Knows(key) {
			return arm{}, fmt.Errorf("policy %s: %s is no option of %s, no path in a scenario, and no Flink option that the simulation knows",
				units.Quote(a.label), units.Quote(key), a.policy)
		}
		a.set = append(a.set, setting)
	}
	return a, nil
}

func hasOption(spec barrier.Spec, key string) bool {
	return slices.ContainsFunc(spec.Options, func(p barrier.Parameter) bool { return p.Key() == key })
}
