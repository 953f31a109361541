package loader

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// policyOptions keeps each value as text. Only the policy knows the names and
// the types of its options, so the model checks them.
var policyOptions = byHand(&form{anyKey: true}, decodePolicyOptions)

func decodePolicyOptions(d *decoder, p place, options *map[string]string) {
	if !p.node.Expect(yamlfile.Map, p.path, d.problems) || d.faulty["Policy"] {
		return
	}
	for _, e := range p.node.Entries {
		var value string
		option := d.child(&p, e.Key, e.Key)
		if !read(d, option, parseText, &value) {
			continue
		}
		// A comparison of policies sets an option once, though only one of them has it.
		hasIt := func(policy barrier.Spec) bool {
			return slices.ContainsFunc(policy.Options, func(o barrier.Parameter) bool { return o.Key() == e.Key })
		}
		if owner := slices.IndexFunc(d.policies, hasIt); owner >= 0 && !hasIt(d.job.Policy) {
			d.problems.Warnf(option.pos, "%s has no effect unless the policy is %s", option.path, d.policies[owner].Name)
			continue
		}
		if *options == nil {
			*options = map[string]string{}
		}
		(*options)[e.Key] = value
	}
}
