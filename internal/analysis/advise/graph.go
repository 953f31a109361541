package advise

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers that change the job itself.

// mostVertices bounds the levers of each kind, on a job of many vertices.
const mostVertices = 3

func partitionKey(v model.Vertex, in model.Input) string {
	return "vertices." + v.Name + ".inputs." + in.From + ".partition"
}

func parallelismKey(v model.Vertex) string { return "vertices." + v.Name + ".parallelism" }

func rebalance(v model.Vertex, in model.Input) change {
	return change{partitionKey(v, in), string(model.Rebalance), fmt.Sprintf("connect %s to %s with rebalance(), not %s", in.From, v.Name, in.Partition)}
}

func partitioners(job model.Job) []*lever {
	var pointwise, skewed []*lever
	for _, v := range job.Vertices {
		if l := unforce(v); len(l.settings) > 0 {
			pointwise = append(pointwise, l)
		}
		if l := unskew(v); len(l.settings) > 0 {
			skewed = append(skewed, l)
		}
	}
	if len(pointwise) > 1 {
		// A barrier may have to cross them all, so that none helps alone.
		all := *pointwise[0]
		var changes []change
		for _, l := range pointwise {
			changes = append(changes, l.settings[0].changes...)
		}
		all.name, all.settings = "unforce all", []setting{{title: "rebalance every forward and rescale edge", changes: changes}}
		pointwise = append(pointwise[max(0, len(pointwise)-mostVertices):], &all)
	}
	return append(pointwise, skewed[:min(len(skewed), mostVertices)]...)
}

// unforce lets barriers overtake on a vertex's inputs, which takes all of them.
func unforce(v model.Vertex) *lever {
	l := &lever{name: "unforce " + v.Name, tier: jobTier, needsUnaligned: true,
		caveat: "Rebalancing sends records over the network, and gives up their order."}
	var changes []change
	for _, in := range v.Inputs {
		if in.ForceAligned || in.Partition == model.Broadcast {
			return l
		}
		if explain.KeptAligned(in.Partition) {
			changes = append(changes, rebalance(v, in))
		}
	}
	if len(changes) > 0 {
		l.add("rebalance the input of "+v.Name, changes...)
	}
	return l
}

// unskew leaves alone a vertex that visibly needs its keys.
func unskew(v model.Vertex) *lever {
	l := &lever{name: "unskew " + v.Name, tier: jobTier,
		caveat: "It is right only if " + v.Name + " does not need all the records of a key in one place."}
	if len(v.Inputs) != 1 || v.State.Total > 0 || v.Window != nil {
		return l
	}
	if in := v.Inputs[0]; in.Partition == model.Hash && (in.Keys != nil || len(in.Weights) > 0 && slices.Min(in.Weights) < slices.Max(in.Weights)) {
		l.add("spread the input of "+v.Name+" evenly", rebalance(v, in))
	}
	return l
}

// parallelisms scales up the vertices that hold the checkpoint up, and the busiest.
func parallelisms(job model.Job, result *model.Result, why *explain.Explanation) (levers []*lever) {
	urge := func(v model.Vertex) float64 {
		if strings.HasPrefix(cmp.Or(why.Bottleneck, why.Subtask), v.Name+"[") {
			return 2
		}
		return result.Vertices[v.Name].Busy
	}
	vertices := slices.Clone(job.Vertices)
	slices.SortStableFunc(vertices, func(a, b model.Vertex) int { return cmp.Compare(urge(b), urge(a)) })
	taken := map[string]bool{}
	for _, v := range vertices {
		if urge(v) < 0.5 || taken[v.Name] || len(levers) == mostVertices {
			continue
		}
		l := &lever{name: "parallelism " + v.Name, tier: jobTier, caveat: "It needs more slots, and a hot key or a slow machine stays as it is."}
		for n := 2 * v.Parallelism; n <= min(8*v.Parallelism, keyGroups(job, v)); n *= 2 {
			var changes []change
			for _, tied := range forwardGroup(job, v) {
				taken[tied.Name] = true
				changes = append(changes, change{parallelismKey(tied), strconv.Itoa(n),
					fmt.Sprintf("give %s a parallelism of %d, not %d", tied.Name, n, tied.Parallelism)})
			}
			l.add(fmt.Sprintf("raise the parallelism of %s to %d", v.Name, n), changes...)
		}
		levers = append(levers, l)
	}
	return levers
}

// keyGroups is the parallelism past which Flink could not restore a vertex's state.
func keyGroups(job model.Job, v model.Vertex) int {
	derived := max(128, 1<<bits.Len(uint(v.Parallelism+v.Parallelism/2-1)))
	return cmp.Or(job.MaxParallelism, derived)
}

// forwardGroup is a vertex and all that forward edges tie to its parallelism.
func forwardGroup(job model.Job, v model.Vertex) []model.Vertex {
	tied := map[string]bool{v.Name: true}
	for grew := true; grew; {
		grew = false
		for _, to := range job.Vertices {
			for _, in := range to.Inputs {
				if in.Partition == model.Forward && tied[in.From] != tied[to.Name] {
					tied[in.From], tied[to.Name], grew = true, true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(job.Vertices), func(v model.Vertex) bool { return !tied[v.Name] })
}
