package loader

import (
	"math"
	"slices"
	"time"
)

func median[T time.Duration | float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	return low + T((high-low)/2) //nolint:unconvert // it keeps arm64 from fusing the two
}

// resizeTimes keeps a straggler: the largest time stays on one subtask, and the
// others take the median.
func resizeTimes(times []time.Duration, n int) []time.Duration {
	resized := slices.Repeat([]time.Duration{median(times)}, n)
	largest := slices.Max(times)
	resized[slices.Index(times, largest)%n] = largest
	return resized
}

// resizeWeights keeps hot keys: each subtask's excess over the median stays on
// one subtask, and the rest of the records are spread evenly.
func resizeWeights(weights []float64, n int) []float64 {
	usual := median(weights)
	spread := 0.0
	for _, w := range weights {
		spread += math.Min(w, usual)
	}
	resized := slices.Repeat([]float64{spread / float64(n)}, n)
	for i, w := range weights {
		resized[i%n] += math.Max(w-usual, 0)
	}
	return resized
}
