// Package num has the small sums that all parts of the import share.
package num

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
)

// Seconds is a time in the import's arithmetic, in which rates are per second.
type Seconds = float64

// FromMillis takes one of Flink's times.
func FromMillis(ms dump.Number) Seconds { return float64(ms) / 1000 }

// ToDuration stops at a week, the longest run of an imported job.
func ToDuration(s Seconds) time.Duration {
	return time.Duration(math.Round(min(s, 7*24*60*60) * float64(time.Second)))
}

// Map applies f to each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// Filter copies the items to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Last is up to n items.
func Last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// Pick is a if first, and else b.
func Pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// Sum adds in order. gonum's order varies by machine.
func Sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// Mean is 0 for no values.
func Mean(values []float64) float64 { return Ratio(Sum(values), float64(len(values))) }

// Deviation is the standard deviation of some values.
func Deviation(values []float64) float64 {
	mean := Mean(values)
	return math.Sqrt(Mean(Map(values, func(x float64) float64 { return Square(x - mean) })))
}

// Square is rounded, so that no processor fuses it with a sum.
func Square(x float64) float64 { return float64(x * x) }

// Ratio is 0 where there is nothing to divide by.
func Ratio(a, b float64) float64 {
	if b < 1e-12 {
		return 0
	}
	return a / b
}

// Clamp prefers least to most.
func Clamp(x, least, most float64) float64 { return max(least, min(x, most)) }

// Near reports whether got is within a share of want, or within floor of it.
func Near(got, want, share, floor float64) bool {
	return math.Abs(got-want) <= max(share*want, floor)
}

// Known wraps a figure.
func Known(x float64) dump.Optional { return dump.Optional{Value: x, Known: true} }

// FirstKnown is a if it is known, and else b.
func FirstKnown(a, b dump.Optional) dump.Optional { return Pick(a.Known, a, b) }
