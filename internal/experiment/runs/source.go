package runs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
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
func (s Source) Load(set ...string) (*loader.Scenario, error) {
	o := s.Options
	return loader.Load(loader.File(s.File), loader.Options{
		Seed: o.Seed, Variant: o.Variant, Set: slices.Concat(o.Set, set), FlinkConf: (*loader.File)(o.FlinkConf), Policies: o.Policies,
	})
}

// Named is Load, where the variant that the options name may also be one of those that
// [Source.Compared] adds.
func (s Source) Named() (*loader.Scenario, error) {
	if s.Options.Variant != "" {
		return s.Compared()
	}
	return s.Load()
}

// Knows reports whether an override's key is a path in a scenario, or a Flink option that is modelled.
func Knows(key string) bool {
	_, modelled := loader.OptionOf(key)
	return modelled || loader.IsPath(key)
}

const (
	unaligned      = flinkconf.KeyUnaligned + "="
	alignedTimeout = flinkconf.KeyAlignedTimeout + "="
	maxConcurrent  = flinkconf.KeyConcurrent
)

// Compared is Load for a comparison, in which a variant that is named after a
// policy runs that policy. A scenario with no variants gets aligned, unaligned
// and timeout, and beside them its own policy, if that is another.
func (s Source) Compared() (*loader.Scenario, error) {
	scenario, err := s.Load()
	whole := s
	whole.Options.Variant = ""
	switch want := s.Options.Variant; {
	case want != "" && err != nil: // it may name a standard variant
		all, wholeErr := whole.Load()
		if wholeErr != nil || all.HasVariants {
			return nil, err
		}
		whole.addStandard(all, want)
		names := namesOf(all.Variants)
		i := slices.Index(names, want)
		if i < 0 {
			return nil, fmt.Errorf("--variant: there is no variant %s; %s", units.Quote(want), suggest.Hint(want, names))
		}
		all.Variants = all.Variants[i : i+1]
		return all, nil
	case want != "" || err != nil:
		return scenario, err
	case scenario.HasVariants:
		s.holdPolicies(scenario)
	default:
		s.addStandard(scenario, "")
	}
	return scenario, nil
}

// addStandard replaces a scenario's one variant with Flink's three policies. If
// only one of them is wanted, the others add no warning.
func (s Source) addStandard(scenario *loader.Scenario, wanted string) {
	own := scenario.Variants[0]
	scenario.Variants = nil
	var warnings, notes []string
	for _, name := range []string{"aligned", "unaligned", "timeout"} {
		loaded, note := s.standard(name, own.Job)
		if loaded != nil {
			scenario.Variants = append(scenario.Variants, loaded.Variants[0].Named(name))
			warnings = append(warnings, loaded.Warnings...)
		}
		if note != "" && (wanted == "" || wanted == name) && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if own.Job.Policy.Name != "" || own.Job.Checkpointing.Mode == model.AtLeastOnce || len(scenario.Variants) == 0 {
		own.Name = PolicyOf(own.Job)
		scenario.Variants = appendNamed(scenario.Variants, own, " (as written)")
	} else { // the scenario does not run as written, so a warning counts only if it holds for a variant
		scenario.Warnings = slices.DeleteFunc(scenario.Warnings, func(w string) bool { return !hasCause(warnings, w) })
	}
	// What comes of turning unaligned checkpoints on, such as a sink that loses data.
	// That an old Flink spells the key otherwise is no news, since the user did not write it.
	for _, w := range warnings {
		cause, ok := strings.CutPrefix(w, "--set "+unaligned+"true: ")
		if ok && wanted != "aligned" && !hasCause(scenario.Warnings, w) && !strings.Contains(cause, flinkconf.KeyUnaligned) {
			scenario.Warnings = append(scenario.Warnings, "variants unaligned and timeout: "+cause)
		}
	}
	scenario.Warnings = append(scenario.Warnings, notes...)
}

// hasCause reports whether one of the warnings says the same as w, at any place.
// An option's place moves from the file to an override when a variant sets it again.
func hasCause(warnings []string, w string) bool {
	_, cause, _ := strings.Cut(w, ": ")
	return slices.ContainsFunc(warnings, func(other string) bool { return strings.HasSuffix(other, ": "+cause) })
}

// standard loads the scenario under one of Flink's policies. The note tells what
// else had to change or, with a nil scenario, why the job cannot have that policy.
func (s Source) standard(policy string, own model.Job) (_ *loader.Scenario, note string) {
	set := []string{"policy=null", flinkconf.KeyMode + "=EXACTLY_ONCE", unaligned + strconv.FormatBool(policy != "aligned")}
	if own.PolicyOptions != nil {
		set = append(set, "policy-options=null")
	}
	if n := own.Checkpointing.MaxConcurrent; n > 1 && policy != "aligned" {
		set = append(set, maxConcurrent+"=1")
		note = fmt.Sprintf("Flink refuses unaligned checkpoints with %s at %d, so variants unaligned and timeout run with 1", maxConcurrent, n)
	}
	switch {
	case policy != "timeout":
		set = append(set, alignedTimeout+"0s")
	case own.Checkpointing.AlignedTimeout == 0:
		set = append(set, alignedTimeout+"1s")
	default: // a timeout from --set wins over this one
		s.Options.Set = slices.Concat([]string{alignedTimeout + "1s"}, s.Options.Set)
	}
	loaded, err := s.Load(set...)
	if err != nil {
		return nil, fmt.Sprintf("variant %s is left out, since the job cannot run so: %v", policy, err)
	}
	if PolicyOf(loaded.Variants[0].Job) != policy {
		return nil, fmt.Sprintf("variant %s is left out, since the job's version of Flink does not have it", policy)
	}
	return loaded, note
}
