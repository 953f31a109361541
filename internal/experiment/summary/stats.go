package summary

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Figure is a measured quantity, in its own unit.
type Figure interface{ ~int | ~int64 | ~float64 }

// Spread describes a sample. Its percentiles are by nearest rank, so each is one
// of the values. With N at 0, the rest are 0 and mean nothing.
type Spread[T Figure] struct {
	N                       int
	Min, P50, P90, P99, Max T
}

// SpreadOf describes one figure of some items.
func SpreadOf[E any, T Figure](items []E, figure func(E) T) Spread[T] {
	if len(items) == 0 {
		return Spread[T]{}
	}
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = float64(figure(item))
	}
	slices.Sort(values)
	at := func(p float64) T { return T(stat.Quantile(p, stat.Empirical, values, nil)) }
	return Spread[T]{N: len(values), Min: at(0), P50: at(0.5), P90: at(0.9), P99: at(0.99), Max: at(1)}
}

// Band is the mean of a figure over seeds, and its 95% confidence interval.
type Band struct {
	N    int     `json:"seeds"`
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// BandOf gives Student's interval for values, which are never negative, so
// neither is Low. One value has a band of no width.
func BandOf(values []float64) Band {
	band := SignedBandOf(values)
	band.Low = math.Max(0, band.Low)
	return band
}

// SignedBandOf is [BandOf] for values of either sign, such as differences.
func SignedBandOf(values []float64) Band {
	n := len(values)
	if n == 0 {
		return Band{}
	}
	if v := values[0]; slices.Min(values) == slices.Max(values) {
		return Band{N: n, Mean: v, Low: v, High: v}
	}
	// With no weights gonum sums in assembly, in an order that varies by machine.
	mean, deviation := stat.MeanStdDev(values, slices.Repeat([]float64{1}, n))
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	half := float64(t * stat.StdErr(deviation, float64(n)))
	return Band{N: n, Mean: round(mean), Low: round(mean - half), High: round(mean + half)}
}

// round keeps six significant digits, which every machine agrees on.
func round(v float64) float64 { return units.Round(v, 6) }
