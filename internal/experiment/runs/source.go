package runs

import (
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Source is a scenario's text and the overrides that came with it. It can be
// loaded again and again with further ones.
type Source struct {
	scenarios.File
	Options scenarios.Options
}

// Load reads the scenario with more KEY=VALUE overrides, which win.
func (s Source) Load(set ...string) (*scenarios.Scenario, error) {
	s.Options.Set = slices.Concat(s.Options.Set, set)
	return scenarios.Load(s.Name, s.Data, s.Options)
}

const (
	unaligned      = "execution.checkpointing.unaligned.enabled="
	alignedTimeout = "execution.checkpointing.aligned-checkpoint-timeout="
)

// standard are the variants that are compared when a scenario has none. What
// makes each one what its name says is fixed; the rest yields to the command line.
var standard = []struct {
	name          string
	fixed, yields []string
}{
	{"aligned", []string{unaligned + "false", alignedTimeout + "0s"}, nil},
	{"unaligned", []string{unaligned + "true", alignedTimeout + "0s"}, nil},
	{"timeout", []string{unaligned + "true"}, []string{alignedTimeout + "1s"}},
}

// Compared is Load for a comparison. A scenario with no variants gets aligned,
// unaligned and timeout, and beside them its own policy, if that is another.
func (s Source) Compared() (*scenarios.Scenario, error) {
	scenario, err := s.Load()
	whole := s
	whole.Options.Variant = ""
	switch named := s.Options.Variant != ""; {
	case named && err != nil: // it may name a standard variant
		all, wholeErr := whole.Load()
		if wholeErr != nil || all.HasVariants {
			return nil, err
		}
		scenario = all
	case named || err != nil || scenario.HasVariants:
		return scenario, err
	}

	own := scenario.Variants[0]
	scenario.Variants = nil
	var names, warnings []string
	for _, v := range standard {
		layered := whole
		layered.Options.Set = slices.Concat(v.yields, s.Options.Set, v.fixed)
		loaded, err := layered.Load("policy=null", "execution.checkpointing.mode=EXACTLY_ONCE")
		if err != nil {
			return nil, fmt.Errorf("variant %s: %w", v.name, err)
		}
		scenario.Variants = append(scenario.Variants, scenarios.Variant{Name: v.name, Job: loaded.Variants[0].Job})
		names, warnings = append(names, v.name), append(warnings, loaded.Warnings...)
	}
	own.Name = own.Job.Policy.Name
	if own.Name == "" && own.Job.Checkpointing.Mode == model.AtLeastOnce {
		own.Name = "at-least-once"
	}
	if slices.Contains(names, own.Name) {
		own.Name += " (as written)"
	}
	if own.Name != "" {
		scenario.Variants, names = append(scenario.Variants, own), append(names, own.Name)
	} else { // the scenario does not run as written, so a warning counts only if it holds for a variant
		scenario.Warnings = slices.DeleteFunc(scenario.Warnings, func(w string) bool { return !slices.Contains(warnings, w) })
	}

	if want := s.Options.Variant; want != "" {
		i := slices.Index(names, want)
		if i < 0 {
			return nil, fmt.Errorf("--variant: there is no variant %s; %s", units.Quote(want), suggest.Hint(want, names))
		}
		scenario.Variants = scenario.Variants[i : i+1]
	}
	return scenario, nil
}
