package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// standsOut reports whether one of some values is well above the others' median.
func standsOut(values []float64, i int) (median float64, ok bool) {
	others := slices.Delete(slices.Clone(values), i, i+1)
	slices.Sort(others)
	median = others[len(others)/2]
	return median, values[i] > 1.25*median
}

// skewNote says why the bottleneck is this subtask, or that its siblings are no better off.
func (r *reading) skewNote(worst Step) string {
	if worst.bottleneck == "" || slices.Contains([]Cause{Sync, Stall, LostTaskManager, LongRecord, Commit, Flush, CheckpointLock}, worst.Cause) {
		return ""
	}
	b := worst.bottleneckAt
	v, index := r.vertex(b), r.Subtasks[b].Index
	if v.Parallelism == 1 {
		return ""
	}
	costs := make([]float64, v.Parallelism)
	for i := range costs {
		_, most := costsOf(v, i)
		costs[i] = float64(most)
	}
	var busy float64
	for _, i := range r.siblings(b) {
		busy += r.during(i).busy() * float64(r.Subtasks[i].Weight) / float64(v.Parallelism)
	}
	if usual, ok := standsOut(costs, index); ok {
		return fmt.Sprintf("%s is a straggler: a record costs it %s, and its siblings %s.",
			r.name(b), units.Duration(r.cost(b)), units.Duration(time.Duration(usual)))
	}
	if note := r.loadNote(b); note != "" {
		return note
	}
	// While a job recovers, even a vertex with capacity to spare is busy.
	if busy > 0.9 && r.checkpoint.Duration.Duration() > 100*fixedCost && r.recoveryNote(worst) == "" {
		return fmt.Sprintf("%s is no outlier: the %s of %s were %s busy on average, so it is the vertex that lacks capacity.",
			r.name(b), units.Plural(int64(v.Parallelism), "subtask"), v.Name, units.Percent(busy))
	}
	return ""
}

// siblings are the simulated subtasks of a subtask's vertex, itself included.
func (r *recorder) siblings(subtask int) (all []int) {
	for i, s := range r.Subtasks {
		if s.Vertex == r.Subtasks[subtask].Vertex {
			all = append(all, i)
		}
	}
	return all
}

// loadNote says so if a subtask has more of its vertex's records than its siblings.
// Its shares tell that better than counts, as a subtask with a queue has processed
// fewer records than it got.
func (r *reading) loadNote(subtask int) string {
	v, at := r.vertex(subtask), r.Subtasks[subtask].Index
	var loads []float64
	verb, added := "gets", 0.0
	if len(v.Inputs) == 1 && v.Inputs[0].Keys == nil {
		loads = r.job.Shares(v, v.Inputs[0])
	}
	if loads == nil {
		verb, added = "has processed", prior
		for _, i := range r.siblings(subtask) {
			if i == subtask {
				at = len(loads)
			}
			count := float64(r.subtasks[i].atEnd.Records) + added
			loads = append(loads, slices.Repeat([]float64{count}, r.Subtasks[i].Weight)...)
		}
	}
	byKeyGroups := r.keyGroupNote(v, r.Subtasks[subtask].Index)
	if _, ok := standsOut(loads, at); !ok && byKeyGroups == "" {
		return ""
	}
	var sum float64
	for _, load := range loads {
		sum += load - added
	}
	if sum == 0 { // no record has been processed yet
		return ""
	}
	return fmt.Sprintf("The load is skewed: %s %s %s of the vertex's records, where an even share is %s.",
		r.name(subtask), verb, units.PercentTo((loads[at]-added)/sum, 2), units.PercentTo(1/float64(v.Parallelism), 2)) + byKeyGroups
}

// keyGroupNote says so if a subtask owns clearly more key groups than its siblings do on average.
func (r *reading) keyGroupNote(v model.Vertex, index int) string {
	const worthSaying = 1.1
	owned, groups := r.job.Shares(v, model.Input{Partition: model.Hash}), r.job.KeyGroups(v)
	keyed := slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Hash })
	if !keyed || owned == nil || owned[index] < worthSaying*float64(groups)/float64(v.Parallelism) {
		return ""
	}
	return fmt.Sprintf(" Its %d subtasks do not divide %d key groups, so some own %s and the others %s.",
		v.Parallelism, groups, units.Number(slices.Max(owned)), units.Number(slices.Min(owned)))
}

// prior is added to each count, so that chance among a few records is not called skew.
const prior = 100
