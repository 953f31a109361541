package importer

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
)

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// sum adds in order. gonum's order varies by machine.
func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// ratio is 0 where there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b < 1e-12 {
		return 0
	}
	return a / b
}

func clamp(x, least, most float64) float64 { return max(least, min(x, most)) }

// near reports whether got is within a share of want, or within floor of it.
func near(got, want, share, floor float64) bool {
	return math.Abs(got-want) <= max(share*want, floor)
}

func known(x float64) dump.Optional { return dump.Optional{Value: x, Known: true} }

// firstKnown is a if it is known, and else b.
func firstKnown(a, b dump.Optional) dump.Optional {
	if a.Known {
		return a
	}
	return b
}

// meanOf is 0 for no values.
func meanOf(values []float64) float64 { return ratio(sum(values), float64(len(values))) }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// deviation is the standard deviation of some values.
func deviation(values []float64) float64 {
	mean := meanOf(values)
	return math.Sqrt(meanOf(mapped(values, func(x float64) float64 { return float64((x - mean) * (x - mean)) })))
}

// standardError is by how much the mean of so few values is off by chance.
func standardError(values []float64) float64 {
	return ratio(deviation(values), math.Sqrt(float64(len(values))))
}
