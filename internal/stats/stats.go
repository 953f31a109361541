// Package stats has the mean and the median, computed in the same way on every processor.
package stats

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Mean passes weights to gonum, because without them it sums in an order that
// depends on the processor.
func Mean(values []float64) float64 {
	return stat.Mean(values, slices.Repeat([]float64{1}, len(values)))
}

// Median is the middle value, or halfway between the two middle ones. It is 0
// when there are no values.
func Median[T ~int64 | ~float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	return low + T((high-low)/2) //nolint:unconvert // the conversion keeps arm64 from fusing the two operations
}
