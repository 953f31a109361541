// Package check shows the Flink options that a file puts into effect.
package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Report is what a file puts into effect. It marshals to the JSON of the command.
type Report struct {
	Format int              `json:"format"`
	Kind   flinkconf.Format `json:"kind"`
	// Fit is nil unless the file is an imported scenario.
	Fit *fitted.Summary `json:"fit,omitempty"`
	Options
	Variants []Variant `json:"variants"`
	Warnings []string  `json:"warnings"`
	// Notes are those of the warnings that only inform.
	Notes []string `json:"notes"`

	file           string
	versionAssumed bool
}

// Variant is the options of one of a scenario's variants.
type Variant struct {
	Name string `json:"name"`
	Options
}

// Options are all the modelled options of one job.
type Options struct {
	FlinkVersion string                     `json:"flink_version"`
	Values       map[string]flinkconf.Value `json:"options"`
	// SetAt has the "file:line" or the flag of each option that is set.
	SetAt map[string]string `json:"set_at"`

	version flinkconf.Version
	list    []flinkconf.Effective
}

// File checks a scenario or a Flink config file: for flinkVersion, unless that is "".
// An error is a fault of the input.
func File(file scenarios.File, opts scenarios.Options, flinkVersion string) (*Report, error) {
	in, err := loader.Inspect(loader.File(file), loader.Options{
		Variant:      opts.Variant,
		Set:          opts.Set,
		FlinkConf:    (*loader.File)(opts.FlinkConf),
		Policies:     opts.Policies,
		FlinkVersion: flinkVersion,
	})
	if err != nil {
		return nil, err
	}
	return Of(file.Name, in), nil
}

// Of reports on a file that is loaded already.
func Of(file string, in *loader.Inspection) *Report {
	r := &Report{Format: 1, Kind: in.Format, Fit: in.Base.Fit.Summary(), Options: optionsOf(in.Base), Variants: []Variant{}, Warnings: in.Warnings, Notes: in.Notes, file: file, versionAssumed: in.Base.VersionAssumed}
	for _, v := range in.Variants {
		r.Variants = append(r.Variants, Variant{v.Name, optionsOf(v)})
	}
	return r
}

func optionsOf(v loader.Variant) Options {
	o := Options{v.Version.String(), map[string]flinkconf.Value{}, map[string]string{}, v.Version, v.Config.Effective(v.Job)}
	for _, e := range o.list {
		o.Values[e.Key] = e.Value
		if isSet(e) {
			o.SetAt[e.Key] = e.Pos.String()
		}
	}
	return o
}

// Table lists the options that are set, then the defaults, then what each
// variant changes.
func (r *Report) Table() *layout.Table {
	t := layout.New(layout.Left("Option"), layout.Left("Value"), layout.Left("Set At"))
	t.Title = fmt.Sprintf("%s, read as a %s for Flink %s", r.file, r.Kind, r.FlinkVersion)
	r.section(t, "Set", r.Options, func(_ int, e flinkconf.Effective) bool { return isSet(e) })
	r.section(t, "Assumed", r.Options, func(_ int, e flinkconf.Effective) bool { return e.Assumed })
	r.section(t, "Defaults", r.Options, func(_ int, e flinkconf.Effective) bool {
		return !isSet(e) && !e.Assumed && !e.Option.CameAfter(r.version) && !r.unusedStrategy(e.Key)
	})
	for _, v := range r.Variants {
		r.section(t, "Variant "+v.Name, v.Options, func(i int, e flinkconf.Effective) bool { return e != r.list[i] })
	}
	if r.versionAssumed && r.Kind != flinkconf.Scenario {
		t.Notes = append(t.Notes, "The file does not name its version of Flink. If it is another, give --flink-version.")
	}
	return t
}

func isSet(e flinkconf.Effective) bool { return e.Pos != (problem.Pos{}) }

// unusedStrategy spares the reader the defaults of the other restart strategies.
func (r *Report) unusedStrategy(key string) bool {
	parts := strings.Split(key, ".")
	return len(parts) == 3 && parts[0] == "restart-strategy" && parts[1] != r.Values["restart-strategy.type"].Text
}

func (r *Report) section(t *layout.Table, heading string, options Options, wanted func(int, flinkconf.Effective) bool) {
	headed := false
	for i, e := range options.list {
		if !wanted(i, e) {
			continue
		}
		if !headed {
			t.Section(heading + ":")
			headed = true
		}
		value := e.Value.String()
		if e.Unknown {
			value = "unknown"
		} else if e.Value.Kind == flinkconf.None {
			value = layout.None
		}
		if e.Idle {
			value += " *"
			t.Notes = []string{"* What is set there has no effect: see its warning or note."}
		}
		t.Row(e.Option.KeyIn(options.version), value, r.where(e.Pos))
	}
}

func (r *Report) where(at problem.Pos) string {
	switch {
	case at.File == "":
		return ""
	case at.Line == 0:
		return "--set"
	case at.File == r.file:
		return "line " + strconv.Itoa(at.Line)
	}
	return "conf line " + strconv.Itoa(at.Line)
}
