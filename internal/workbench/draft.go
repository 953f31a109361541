package workbench

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/scenarios"
)

// draft is a scenario as the page holds it.
type draft struct {
	Name string `json:"name"` // of its file; it is never used as a path
	Text string `json:"text"`
	// Variant is the one that the controls and the figures are about. If the
	// scenario has no such variant, they are about its first.
	Variant string `json:"variant"`
}

// loaded is a draft that has no errors.
type loaded struct {
	source   runs.Source
	scenario *loader.Scenario
	chosen   loader.Variant
}

func (b *Bench) load(d draft) (loaded, error) {
	name := cmp.Or(d.Name, "scenario.yaml")
	source := runs.Source{File: scenarios.File{Name: name, Data: []byte(d.Text)}, Options: scenarios.Options{Policies: b.Policies}}
	scenario, err := source.Load()
	if err != nil {
		return loaded{}, fileError{name, err}
	}
	i := slices.IndexFunc(scenario.Variants, func(v loader.Variant) bool { return v.Name == d.Variant })
	return loaded{source, scenario, scenario.Variants[max(0, i)]}, nil
}

func (l loaded) draft() draft { return draft{l.source.Name, string(l.source.Data), l.declared()} }

func (l loaded) hasRealJob() bool { return l.chosen.Observed != nil || l.chosen.Fit != nil }

// alone is the source of the chosen variant only.
func (l loaded) alone() runs.Source {
	l.source.Options.Variant = l.declared()
	return l.source
}

// declared is the chosen variant's name, or "" if the scenario declares no variants.
func (l loaded) declared() string {
	if l.scenario.HasVariants {
		return l.chosen.Name
	}
	return ""
}
