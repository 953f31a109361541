package advise

import (
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/trace"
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

func partitioners(job model.Job, edges []trace.JobEdge) []*lever {
	var pointwise, skewed []*lever
	for i, v := range job.Vertices {
		forced := slices.ContainsFunc(edges, func(e trace.JobEdge) bool { return e.To == i && e.Forced })
		if l := unforce(v); forced && len(l.settings) > 0 {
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

// unforce rebalances a vertex's pointwise inputs, so that barriers may overtake on
// them. Whether anything else keeps them aligned shows in the trial's run.
func unforce(v model.Vertex) *lever {
	l := &lever{name: "unforce " + v.Name, tier: jobTier, needsUnaligned: true,
		caveat: "Rebalancing sends records over the network, and gives up their order."}
	var changes []change
	for _, in := range v.Inputs {
		// The edges inside a sink are its author's to choose, not the job's.
		if (in.Partition == model.Forward || in.Partition == model.Rescale) && !in.InSink {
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
	if len(v.Inputs) != 1 || v.State.Total > 0 || v.Window != nil || v.Bundle != nil || v.Inputs[0].InSink {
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
		if v.Name == cmp.Or(why.BottleneckVertex, why.Vertex) {
			return 2
		}
		return result.Vertices[v.Name].Busy
	}
	vertices := slices.Clone(job.Vertices)
	slices.SortStableFunc(vertices, func(a, b model.Vertex) int { return cmp.Compare(urge(b), urge(a)) })
	taken := map[string]bool{}
	for _, v := range vertices {
		group := forwardGroup(job, v)
		if urge(v) < 0.5 || taken[v.Name] || len(levers) == mostVertices || slices.ContainsFunc(group, runsAlone) {
			continue
		}
		l := &lever{name: "parallelism " + v.Name, tier: jobTier, caveat: parallelismCaveat(job, group)}
		for n := 2 * v.Parallelism; n <= min(8*v.Parallelism, keyGroups(job, v)); n *= 2 {
			var changes []change
			for _, tied := range group {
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

// runsAlone reports whether more subtasks of a vertex would get no work: a global
// edge feeds only the first, and a legacy source's first read is one query. A sink's
// committer or coordinator that has one subtask is built so, and takes no more.
func runsAlone(v model.Vertex) bool {
	head, _, _ := strings.Cut(cmp.Or(v.Label, v.Name), " -> ")
	global := slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Global })
	return v.Parallelism == 1 && (global || v.FirstRead > 0 || single.MatchString(head))
}

var single = regexp.MustCompile(`(?i)committer|coordinator`)

// parallelismCaveat lists what the price of more subtasks takes for granted.
func parallelismCaveat(job model.Job, group []model.Vertex) string {
	caveat := "It needs more slots, and a hot key or a slow machine stays as it is. " + coresCaveat(job)
	if slices.ContainsFunc(group, func(v model.Vertex) bool { return v.Async != nil || v.Batch != nil || v.Waiting > 0.5 }) {
		caveat += " The system that it calls must bear the higher load."
	}
	if slices.ContainsFunc(group, func(v model.Vertex) bool { return len(v.Inputs) == 0 && len(v.Splits) == 0 }) {
		caveat += " The source needs a partition for each subtask."
	}
	return caveat
}

// coresCaveat says which processors the new subtasks were given.
func coresCaveat(job model.Job) string {
	switch c := job.Cluster; {
	case c.Cores == 0:
		return "The price assumes a free core for each subtask: on full processors more subtasks gain nothing. Set cluster.cores to see."
	case c.TaskManagers == 0:
		return "The price assumes more TaskManagers for those slots, each with cores of its own."
	default:
		return "The new subtasks share the cores that the job has now."
	}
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
