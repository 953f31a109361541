package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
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
	if worst.bottleneck == "" || worst.Cause == Sync || worst.Cause == Stall || worst.Cause == LongRecord {
		return ""
	}
	b := worst.bottleneckAt
	v, index := r.vertex(b), r.Subtasks[b].Index
	if v.Parallelism == 1 {
		return ""
	}
	var costs []float64
	var busy float64
	for i := range v.Parallelism {
		costs = append(costs, float64(own(v.Cost, i)))
		busy += r.during(b-index+i).busy() / float64(v.Parallelism)
	}
	if usual, ok := standsOut(costs, index); ok {
		return fmt.Sprintf("%s is a straggler: a record costs it %s, and its siblings %s.",
			r.name(b), units.Duration(own(v.Cost, index)), units.Duration(time.Duration(usual)))
	}
	percent := func(share float64) string { return units.Number(units.Round(100*share, 2)) + "%" }
	shares := r.shares(b - index)
	if _, ok := standsOut(shares, index); ok {
		return fmt.Sprintf("The load is skewed: %s gets %s of the vertex's records, where an even share is %s.",
			r.name(b), percent(shares[index]), percent(1/float64(v.Parallelism)))
	}
	if busy > 0.9 && r.checkpoint.Duration.Duration() > 100*fixedCost {
		return fmt.Sprintf("%s is no outlier: the %s of %s were %s busy on average, so it is the vertex that lacks capacity.",
			r.name(b), plural(int64(v.Parallelism), "subtask"), v.Name, units.Percent(busy))
	}
	return ""
}

// shares is how the records divide among the subtasks of a vertex, given its first.
// Weights tell that better than counts, which are even while all work off a queue.
func (r *reading) shares(first int) []float64 {
	v := r.vertex(first)
	shares := make([]float64, v.Parallelism)
	if len(v.Inputs) == 1 && len(v.Inputs[0].Weights) > 0 {
		copy(shares, v.Inputs[0].Weights)
	} else {
		for i := range shares {
			shares[i] = float64(r.subtasks[first+i].atEnd.Records + prior)
		}
	}
	var sum float64
	for _, share := range shares {
		sum += share
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}

// prior is added to each count, so that chance among a few records is not called skew.
const prior = 100
