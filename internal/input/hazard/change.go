package hazard

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

var changeRules = []func(before, after Setup) []Hazard{
	pastKeyGroups, otherKeyGroups, rechained, fromUnaligned, otherBackend, otherVersion, moreNetworkMemory, otherSlots,
}

// OfChange returns what can keep a changed job from restoring the state of the job as it was.
func OfChange(before, after Setup) (found []Hazard) {
	if after.Config.Deployment().UpgradeMode == flinkconf.UpgradeStateless {
		return append(moreNetworkMemory(before, after), otherSlots(before, after)...)
	}
	for _, rule := range changeRules {
		found = append(found, rule(before, after)...)
	}
	return found
}

func parallelismPath(vertex string) string { return "vertices." + vertex + ".parallelism" }

// vertex finds one by its name.
func (s Setup) vertex(name string) (model.Vertex, bool) {
	if i := slices.IndexFunc(s.Job.Vertices, func(v model.Vertex) bool { return v.Name == name }); i >= 0 {
		return s.Job.Vertices[i], true
	}
	return model.Vertex{}, false
}

// firstRescaled names a vertex whose parallelism changes, if there is one.
func firstRescaled(before, after Setup) string {
	for _, v := range after.Job.Vertices {
		if was, ok := before.vertex(v.Name); ok && was.Parallelism != v.Parallelism {
			return v.Name
		}
	}
	return ""
}

// SureKeyGroups is how many key groups a vertex of a running job has at least. Where
// nothing states them, Flink derived them from the parallelism of the job's first
// start, which may have been lower: a power of two, and 128 or more.
func SureKeyGroups(job model.Job, v model.Vertex) (groups int, known bool) {
	if v.MaxParallelism > 0 || job.MaxParallelism > 0 {
		return job.KeyGroups(v), true
	}
	return max(128, 1<<bits.Len(uint(max(v.Parallelism, 1)-1))), false
}

func pastKeyGroups(before, after Setup) []Hazard {
	for _, v := range after.Job.Vertices {
		was, ok := before.vertex(v.Name)
		groups, known := SureKeyGroups(before.Job, was)
		// A config file that states the key groups tells what a scenario left unknown.
		if !ok || v.Parallelism <= groups || !known && after.Job.MaxParallelism > 0 {
			continue
		}
		h := Hazard{
			ID: IDKeyGroups, Key: parallelismPath(v.Name), Seen: v.Name, Harm: Refused, Bearing: Problem,
			claim: fmt.Sprintf("Flink cannot restore %s with %d subtasks", units.Quote(v.Name), v.Parallelism),
			Why:   fmt.Sprintf("it has %d key groups", groups),
			Mend:  "more takes a new max-parallelism, and so new state",
		}
		if !known {
			h.Harm, h.Bearing, h.Mend = Unsafe, Doubt, "state its max-parallelism"
			h.claim = fmt.Sprintf("Flink may not restore %s with %d subtasks", units.Quote(v.Name), v.Parallelism)
			h.Why = fmt.Sprintf("it may have only %d key groups", groups)
		}
		return []Hazard{h}
	}
	return nil
}

// otherKeyGroups is for a new pipeline.max-parallelism. Without that option, Flink
// takes the number from the checkpoint.
func otherKeyGroups(before, after Setup) (found []Hazard) {
	stated := after.Job.MaxParallelism
	if stated == 0 || stated == before.Job.MaxParallelism {
		return nil
	}
	for _, v := range before.Job.Vertices {
		groups := before.Job.KeyGroups(v)
		if groups == stated {
			continue
		}
		h := Hazard{ID: IDKeyGroups, Key: flinkconf.KeyMaxParallelism, Seen: v.Name, Harm: Refused, Bearing: Problem}
		if _, known := SureKeyGroups(before.Job, v); known {
			h.claim = fmt.Sprintf("Flink cannot restore %s with a max-parallelism of %d", units.Quote(v.Name), stated)
			h.Why, h.Mend = fmt.Sprintf("its state has %d key groups", groups), "keep that number"
			return []Hazard{h}
		}
		h.Harm, h.Bearing, h.claim = Unsafe, Doubt, fmt.Sprintf("Flink restores the job only if its max-parallelism was %d already", stated)
		h.Why = fmt.Sprintf("left unset, it is %d for %s", groups, units.Quote(v.Name))
		h.Mend = "state the job's present one in the scenario"
		if before.Job.Start == model.StartFresh {
			h.Bearing = Caveat
		}
		found = []Hazard{h}
	}
	return found
}

// Rechains reports whether new parallelisms change an edge's kind, or which operators chain.
func Rechains(before, after model.Job) bool {
	return rechained(Setup{Job: before}, Setup{Job: after}) != nil
}

// rechained is for a rebalance edge whose ends come to have the same parallelism. Flink
// puts such an edge in by itself where they differ, and then makes it a forward edge.
// The IDs that it generates for operators depend on which of them chain.
func rechained(before, after Setup) []Hazard {
	for _, to := range after.Job.Vertices {
		for _, in := range to.Inputs {
			if in.Partition != model.Rebalance || in.InSink {
				continue
			}
			from, _ := after.vertex(in.From)
			wasFrom, _ := before.vertex(in.From)
			wasTo, _ := before.vertex(to.Name)
			if from.Parallelism != to.Parallelism || wasFrom.Parallelism == wasTo.Parallelism {
				continue
			}
			h := Hazard{
				ID: "chaining", Key: parallelismPath(to.Name), Seen: to.Name, Harm: Unsafe, Bearing: Doubt,
				claim: fmt.Sprintf("with %d subtasks each, %s and %s chain", to.Parallelism, units.Quote(from.Name), units.Quote(to.Name)),
				Why:   "the restore then fails, unless every operator with state has a uid",
				Mend:  "choose another number",
			}
			if to.Parallelism == wasTo.Parallelism {
				h.Key = parallelismPath(from.Name)
			}
			if len(to.Inputs) > 1 || from.SlotSharingGroup != to.SlotSharingGroup {
				h.claim = fmt.Sprintf("with %d subtasks each, the edge from %s to %s turns forward", to.Parallelism, units.Quote(from.Name), units.Quote(to.Name))
				h.Bearing, h.Unwise, h.Why, h.Mend = Caveat, true, "", "keep it with rebalance()"
			}
			return []Hazard{h}
		}
	}
	return nil
}
