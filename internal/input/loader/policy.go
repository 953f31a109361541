package loader

import (
	"slices"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/barrier/deadline"
)

// Policies are those that a scenario may name: the built-in ones, and then the caller's own.
func Policies(own []barrier.Spec) (specs []barrier.Spec, names []string) {
	specs = slices.Concat([]barrier.Spec{barrier.Aligned(), barrier.Unaligned(), barrier.Timeout(), barrier.AtLeastOnce(), deadline.Spec()}, own)
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	return specs, names
}

func (d *decoder) policy(top *place) {
	specs, names := Policies(d.policies)
	var name string
	p := d.child(top, "policy", "Policy")
	if slices.Contains(names, p.node.String()) && p.node != nil {
		name = p.node.Text
	} else if !read(d, p, oneOf[string]("policy", names), &name) {
		return
	}
	for _, spec := range specs { // the last wins, so the caller's policy replaces a built-in one of the same name
		if spec.Name == name {
			d.job.Policy = spec
		}
	}
	if name == deadline.Spec().Name && !slices.ContainsFunc(d.policies, func(own barrier.Spec) bool { return own.Name == name }) {
		d.problems.Warnf(p.pos, "policy deadline is experimental, and is not available in Flink")
	}
	if name == "timeout" && d.job.Checkpointing.AlignedTimeout == 0 {
		d.problems.Warnf(p.pos, "policy timeout switches at once; set execution.checkpointing.aligned-checkpoint-timeout")
	}
}
