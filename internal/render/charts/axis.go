package charts

import (
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// axis is a range and its ticks. The zero axis is hidden, and runs from 0 to 1.
type axis struct {
	label    string
	min, max float64
	log      bool
	ticks    []tick
}

// tick is a mark on an axis. One without a label is shorter, and has no grid line.
type tick struct {
	value float64
	label string
}

// scale is a unit for an axis that reaches at least from.
type scale struct {
	name       string
	size, from float64
}

var scales = map[summary.Unit][]scale{
	summary.Count:     {{"", 1, 0}, {"thousands", 1e3, 1e4}, {"millions", 1e6, 2e6}, {"billions", 1e9, 2e9}},
	summary.Millis:    {{"ms", 1, 0}, {"s", 1e3, 2e3}, {"min", 60e3, 600e3}, {"h", 3600e3, 18e6}},
	summary.Bytes:     {{"B", 1, 0}, {"KiB", 1 << 10, 2 << 10}, {"MiB", 1 << 20, 2 << 20}, {"GiB", 1 << 30, 2 << 30}, {"TiB", 1 << 40, 2 << 40}},
	summary.PerSecond: {{"records/s", 1, 0}, {"thousand records/s", 1e3, 1e4}, {"million records/s", 1e6, 2e6}},
}

// linear runs from 0 to just past most, with up to about so many ticks.
func linear(label string, unit summary.Unit, most float64, ticks int) axis {
	if most <= 0 {
		most = 1
	}
	var s scale
	for _, larger := range scales[unit] {
		if most >= larger.from {
			s = larger
		}
	}
	if s.name != "" {
		label += " (" + s.name + ")"
	}
	a := axis{label: label, max: most * 1.05}
	step := roundStep(a.max / s.size / float64(ticks))
	if unit != summary.Millis && s.size == 1 {
		step = max(step, 1)
	}
	for i := 0.0; i*step*s.size <= a.max; i++ {
		a.ticks = append(a.ticks, tick{value: i * step * s.size, label: strconv.FormatFloat(units.Round(i*step, 6), 'f', -1, 64)})
	}
	return a
}

// roundStep is the first of 1, 2, 5, 10, 20... that is not under least.
func roundStep(least float64) float64 {
	for exponent := -9; ; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			if step := digit * math.Pow10(exponent); step >= least {
				return step
			}
		}
	}
}

// logRatio is the spread of values past which a linear axis would flatten the small ones.
const logRatio = 30

// callForLog reports whether values are so far apart that they need a log axis, and allow one.
func callForLog(unit summary.Unit, values []float64) bool {
	return len(values) > 0 && (unit == summary.Millis || unit == summary.Bytes) &&
		slices.Min(values) > 0 && slices.Max(values)/slices.Min(values) >= logRatio
}

// axis holds the values. An Auto one is a log axis if they call for it.
func (s Scale) axis(label string, unit summary.Unit, values []float64) axis {
	positive := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 })
	if len(positive) == 0 {
		return linear(label, unit, 0, 7)
	}
	if s.or(callForLog(unit, values)) == Linear {
		return linear(label, unit, slices.Max(values), 7)
	}
	const margin = 1.6
	a := axis{label: logLabel(label, len(positive) < len(values)), min: slices.Min(positive), max: slices.Max(positive), log: true}
	for labels := 0; labels < 2; { // a narrow range grows until it has labels
		a.min, a.max = a.min/margin, a.max*margin
		a.ticks, labels = logTicks(unit, a.min, a.max)
	}
	return a
}

// logLabel says that an axis is logarithmic, and where it puts the 0 that it cannot have.
func logLabel(label string, hasZero bool) string {
	if hasZero {
		return label + " (log scale; 0 at its start)"
	}
	return label + " (log scale)"
}

// decades are the round values of a unit, each about ten times the one before.
func decades(unit summary.Unit) (all []float64) {
	switch unit {
	case summary.Bytes:
		for size := 1.0; size < 1<<70; size *= 1024 {
			all = append(all, size, 10*size, 100*size)
		}
		return all
	case summary.Millis:
		all = []float64{1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 600e3, 3600e3}
	default:
		all = []float64{1e-6}
	}
	for last := all[len(all)-1]; last < 1e21; {
		last = units.Round(last*10, 6)
		all = append(all, last)
	}
	return all
}

func logTicks(unit summary.Unit, from, to float64) (ticks []tick, labels int) {
	decades := decades(unit)
	for i, decade := range decades[:len(decades)-1] {
		for n := 1.0; n < 10 && n*decade < decades[i+1]; n++ {
			t := tick{value: n * decade}
			if t.value < from || t.value > to {
				continue
			}
			if n == 1 || n == 3 && to/from < 3000 {
				t.label = unit.Format(t.value)
				labels++
			}
			ticks = append(ticks, t)
		}
	}
	return ticks, labels
}

// share is how far along the axis v lies, from 0 to 1.
func (a axis) share(v float64) float64 {
	if a.min == a.max {
		return v
	}
	if a.log {
		return math.Log(max(v, a.min)/a.min) / math.Log(a.max/a.min)
	}
	return (v - a.min) / (a.max - a.min)
}

// padded leaves room under 0, so that a marker there is clear of the axis.
func (a axis) padded() axis {
	if !a.log {
		a.min -= (a.max - a.min) * 0.025
	}
	return a
}
