package runs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// PolicyOf names the barrier policy that a job asks for.
func PolicyOf(job model.Job) string {
	switch c := job.Checkpointing; {
	case job.Policy.Name != "":
		return job.Policy.Name
	case c.Mode == model.AtLeastOnce:
		return "at-least-once"
	case !c.Unaligned:
		return "aligned"
	case c.AlignedTimeout == 0:
		return "unaligned"
	}
	return "timeout"
}

var separators = strings.NewReplacer("-", " ", "_", " ", ".", " ", ",", " ", "+", " ", "(", " ", ")", " ")

// namesPolicy reports whether a variant's name has the policy's name among its words.
func namesPolicy(variant, policy string) bool {
	words := func(s string) string { return " " + separators.Replace(strings.ToLower(s)) + " " }
	return strings.Contains(words(variant), words(policy))
}

// namedAfterPolicy returns the variants, such as `aligned`, whose names say which
// policy they run in the file. The jobs have none of the command line's overrides.
func (s Source) namedAfterPolicy() map[string]model.Job {
	named := map[string]model.Job{}
	written, err := loader.Load(loader.File(s.File), loader.Options{Variant: s.Options.Variant, Policies: s.Options.Policies})
	if err != nil { // it is valid only with the overrides, so it makes no claim of its own
		return named
	}
	for _, v := range written.Variants {
		if namesPolicy(v.Name, PolicyOf(v.Job)) {
			named[v.Name] = v.Job
		}
	}
	return named
}

// overridden reports whether the command line can have changed a variant's policy.
func (s Source) overridden() bool { return len(s.Options.Set) > 0 || s.Options.FlinkConf != nil }

// holdPolicies gives each variant that is named after its policy that policy
// back, where an override changed it. If no variant is then left with the policy
// that the override asked for, one is added.
func (s Source) holdPolicies(scenario *loader.Scenario) {
	if !s.overridden() {
		return
	}
	named := s.namedAfterPolicy()
	var held []string
	var asked loader.Variant
	for i, v := range scenario.Variants {
		written, ok := named[v.Name]
		if !ok || PolicyOf(written) == PolicyOf(v.Job) {
			continue
		}
		if held = append(held, units.Quote(v.Name)); len(held) == 1 {
			asked = v.Named(PolicyOf(v.Job))
		}
		scenario.Variants[i] = v.Changed(func(job *model.Job) {
			job.Policy, job.PolicyOptions = written.Policy, written.PolicyOptions
			c, w := &job.Checkpointing, written.Checkpointing
			c.Mode, c.Unaligned, c.AlignedTimeout = w.Mode, w.Unaligned, w.AlignedTimeout
			if job.Validate() != nil { // the one conflict of a policy with the other options
				c.MaxConcurrent = w.MaxConcurrent
			}
		})
	}
	if len(held) == 0 {
		return
	}
	scenario.Warnings = append(scenario.Warnings, fmt.Sprintf(
		"the overrides ask for policy %s, but a variant that is named after its policy keeps it: %s", asked.Name, strings.Join(held, ", ")))
	if !slices.ContainsFunc(scenario.Variants, func(v loader.Variant) bool { return PolicyOf(v.Job) == asked.Name }) {
		scenario.Variants = appendNamed(scenario.Variants, asked, " (as overridden)")
	}
}

// Belied lists the variants whose names say one policy while --set or --flink-conf makes them run another.
func (s Source) Belied(scenario *loader.Scenario) (indexes []int) {
	if !s.overridden() {
		return nil
	}
	named := s.namedAfterPolicy()
	for i, v := range scenario.Variants {
		if written, ok := named[v.Name]; ok && PolicyOf(written) != PolicyOf(v.Job) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// NameTruly renames each variant whose name says one policy while an override
// makes it run another. It is for a variant that --variant chose, since
// [Source.Compared] lets that one take any policy.
func (s Source) NameTruly(scenario *loader.Scenario) {
	for _, i := range s.Belied(scenario) {
		scenario.Variants[i].Name = PolicyOf(scenario.Variants[i].Job) + " (as overridden)"
	}
}

// appendNamed adds a variant, with a suffix if its name is taken.
func appendNamed(variants []loader.Variant, v loader.Variant, suffix string) []loader.Variant {
	if slices.Contains(namesOf(variants), v.Name) {
		v.Name += suffix
	}
	return append(variants, v)
}

func namesOf(variants []loader.Variant) (names []string) {
	for _, v := range variants {
		names = append(names, v.Name)
	}
	return names
}

// Under loads a scenario, whose job as written is own, under a policy and the overrides
// that go with it. As in a comparison, timeout switches after 1 s unless something says otherwise.
func (s Source) Under(policy string, own model.Job, set []string) (*loader.Scenario, error) {
	base := []string{"policy=" + policy}
	if policy == "timeout" && own.Checkpointing.AlignedTimeout == 0 {
		base = append(base, alignedTimeout+"1s")
	}
	loaded, err := s.Load(slices.Concat(base, set)...)
	if err == nil || own.Checkpointing.MaxConcurrent <= 1 {
		return loaded, err
	}
	if loaded, err = s.Load(slices.Concat(base, []string{maxConcurrent + "=1"}, set)...); err == nil {
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("%s: a policy that persists in-flight data runs with %s at 1", s.Name, maxConcurrent))
	}
	return loaded, err
}
