// Package resize fits what was given for each subtask to another parallelism.
package resize

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/stats"
)

// Times keeps a straggler: the largest time stays on one subtask, and the others take the
// median. One time for all subtasks, or none, stays as it is.
func Times(times []time.Duration, parallelism int) []time.Duration {
	if len(times) <= 1 {
		return times
	}
	resized := slices.Repeat([]time.Duration{stats.Median(times)}, parallelism)
	largest := slices.Max(times)
	resized[slices.Index(times, largest)%parallelism] = largest
	return resized
}

// Weights keeps hot keys: what a subtask gets above the usual load of its key groups stays on
// one subtask. The rest of the records follow the new key groups. Before and after are what
// each subtask gets if no key is hot, or nil if all get the same.
func Weights(weights, before, after []float64, parallelism int) []float64 {
	before, resized := orEqual(before, len(weights)), orEqual(after, parallelism)
	perGroup := make([]float64, len(weights))
	for i, w := range weights {
		perGroup[i] = w / before[i]
	}
	usual, spread, groups := stats.Median(perGroup), 0.0, 0.0
	for i, w := range weights {
		spread += math.Min(w, float64(usual*before[i]))
	}
	for _, share := range resized {
		groups += share
	}
	for i, share := range resized {
		resized[i] = spread * share / groups
	}
	for i, w := range weights {
		resized[i%len(resized)] += math.Max(w-float64(usual*before[i]), 0)
	}
	return resized
}

func orEqual(shares []float64, n int) []float64 {
	if shares == nil {
		return slices.Repeat([]float64{1}, n)
	}
	return slices.Clone(shares)
}
