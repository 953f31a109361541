package charts

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// unit is how the values on an axis are written.
type unit struct {
	multiples []multiple
	format    func(float64) string
	// decades are its round values, each about ten times the one before.
	decades []float64
	whole   bool // it has no fractions
	// wide is true if its values often differ so much that they need a log axis.
	wide bool
}

// multiple is a larger or smaller unit, for an axis that reaches at least from.
type multiple struct {
	name       string
	size, from float64
}

var (
	thousands = []multiple{{"", 1, 0}, {"thousands", 1e3, 1e4}, {"millions", 1e6, 2e6}, {"billions", 1e9, 2e9}}

	numbers = unit{multiples: thousands, format: summary.Count.Format, decades: tens(1e-6)}
	counts  = unit{multiples: thousands, format: summary.Count.Format, decades: tens(1e-6), whole: true}
	shares  = unit{multiples: []multiple{{"%", 0.01, 0}}, format: func(v float64) string { return units.PercentTo(v, 3) }, decades: tens(1e-6)}
	millis  = unit{
		multiples: []multiple{{"µs", 1e-3, 0}, {"ms", 1, 1}, {"s", 1e3, 2e3}, {"min", 60e3, 600e3}, {"h", 3600e3, 18e6}},
		format:    func(v float64) string { return strings.Replace(summary.Millis.Format(v), "us", "µs", 1) },
		decades:   append([]float64{1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 600e3}, tens(3600e3)...),
		wide:      true,
	}
	rates = unit{
		multiples: []multiple{{"records/s", 1, 0}, {"thousand records/s", 1e3, 1e4}, {"million records/s", 1e6, 2e6}},
		format:    summary.PerSecond.Format, decades: tens(1e-6),
	}
	sizes, bandwidths = binary(""), binary("/s")
)

func tens(from float64) (all []float64) {
	for v := from; v < 1e22; v = units.Round(v*10, 6) {
		all = append(all, v)
	}
	return all
}

// binary is bytes, with a suffix after each name.
func binary(suffix string) unit {
	u := unit{format: func(v float64) string { return summary.Bytes.Format(v) + suffix }, whole: true, wide: true}
	size, from := 1.0, 0.0
	for _, name := range []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"} {
		u.multiples, u.decades = append(u.multiples, multiple{name + suffix, size, from}), append(u.decades, size, 10*size, 100*size)
		size, from = 1024*size, 2048*size
	}
	return u
}

func unitOf(u summary.Unit) unit {
	return map[summary.Unit]unit{summary.Count: counts, summary.Millis: millis, summary.Bytes: sizes, summary.PerSecond: rates, summary.Share: shares}[u]
}

func unitOfKey(kind sweep.Kind) unit {
	return map[sweep.Kind]unit{sweep.Number: numbers, sweep.Duration: millis, sweep.Size: sizes, sweep.Bandwidth: bandwidths, sweep.Rate: rates}[kind]
}

// reaching is the multiple for an axis that goes so far from 0.
func (u unit) reaching(most float64) (m multiple) {
	for _, larger := range u.multiples {
		if most >= larger.from {
			m = larger
		}
	}
	return m
}

// after puts the multiple's name after an axis's label.
func (m multiple) after(label string) string {
	if m.name == "" || label == "" {
		return label
	}
	return label + " (" + m.name + ")"
}
