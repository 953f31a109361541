package charts

import (
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// axis is a range and its ticks. The zero axis is hidden, and runs from 0 to 1.
type axis struct {
	label    string
	min, max float64
	log      bool
	// zero and infinite give these values a place of their own, past a break at that end of the axis.
	zero, infinite bool
	// names is true if its labels are names. None can be guessed from its neighbours, so they turn upright to fit.
	names bool
	// reference is the value whose label always stays, if others must go. That of a ratio, 1, gets a darker line.
	reference float64
	ticks     []tick
}

// tick is a mark on an axis. One without a label is shorter, and has no grid line.
type tick struct {
	value float64
	label string
	minor bool // its label is the first to go
}

// linear runs from 0 to just past most, with up to about so many ticks.
func linear(label string, u unit, most float64, ticks int) axis {
	if most <= 0 || u.whole {
		most = max(most, 1)
	}
	return between(label, u, 0, most*1.05, ticks)
}

// between is a linear axis with round ticks.
func between(label string, u unit, from, to float64, ticks int) axis {
	m := u.reaching(max(-from, to) / 1.04)
	a := axis{label: m.after(label), min: from, max: to}
	step := roundStep((to - from) / m.size / float64(ticks))
	if u.whole && m.size == 1 {
		step = max(step, 1)
	}
	first := math.Ceil(from / m.size / step)
	for n := range ticks + 1 {
		if at := units.Round((first+float64(n))*step, 15); at*m.size <= to {
			a.ticks = append(a.ticks, tick{value: at * m.size, label: strconv.FormatFloat(at, 'f', -1, 64)})
		}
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
func callForLog(u unit, values []float64) bool {
	return len(values) > 0 && u.wide && slices.Min(values) > 0 && slices.Max(values)/slices.Min(values) >= logRatio
}

// positive are those of the values that a log axis has room for.
func positive(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= 0 || math.IsInf(v, 1) })
}

// axis holds the values. An Auto one is a log axis if they call for it.
func (s Scale) axis(label string, u unit, values []float64) axis {
	above := positive(values)
	most := slices.Max(append(above, 0))
	if least := slices.Min(append(values, 0)); least < 0 {
		return between(label, u, least*1.05, max(most*1.05, -least/20), 7)
	}
	if len(above) == 0 || s.or(callForLog(u, values)) == Linear {
		return linear(label, u, most, 7)
	}
	const margin = 1.6
	a := axis{label: label + logScale, min: slices.Min(above), max: most, log: true}
	for labels := 0; labels < 2 && a.min > u.decades[0]/10; { // a narrow range grows until it has labels
		a.min, a.max = a.min/margin, a.max*margin
		a.ticks, labels = logTicks(u, a.min, a.max)
	}
	return a.withEnds(values)
}

const logScale = " (log scale)"

// withEnds adds the places of 0 and of infinity, if the values need them.
func (a axis) withEnds(values []float64) axis {
	if a.zero = a.log && slices.Contains(values, 0); a.zero {
		a.ticks = slices.Insert(a.ticks, 0, tick{label: "0"})
	}
	if a.infinite = slices.Contains(values, math.Inf(1)); a.infinite {
		a.ticks = append(a.ticks, tick{value: math.Inf(1), label: "∞"})
	}
	return a
}

func logTicks(u unit, from, to float64) (ticks []tick, labels int) {
	var minor []float64 // the multiples of a decade that get a label too
	switch {
	case to/from < 30:
		minor = []float64{2, 5}
	case to/from < 3000:
		minor = []float64{3}
	}
	for i, decade := range u.decades[:len(u.decades)-1] {
		for n := 1.0; n < 10 && n*decade < u.decades[i+1]; n++ {
			t := tick{value: n * decade, minor: n > 1}
			if t.value < from || t.value > to {
				continue
			}
			if n == 1 || slices.Contains(minor, n) {
				t.label = u.format(t.value)
				labels++
			}
			ticks = append(ticks, t)
		}
	}
	return ticks, labels
}

// ratios is an axis about 1. Unless asked it is a log axis, on which half and double are equally far from 1.
func (s Scale) ratios(label string, values []float64) axis {
	above := append(positive(values), 1)
	least, most := slices.Min(above), slices.Max(above)
	a := linear(label, numbers, most, 7)
	if s != Linear {
		margin := max(1.025, math.Pow(most/least, 0.08))
		a = between("", numbers, least/margin, most*margin, 9)
		if a.label, a.log = label+logScale, true; most/least > 3 {
			a.ticks, _ = logTicks(numbers, a.min, a.max)
		}
	}
	a.reference = 1
	return a.padded().withEnds(values)
}

// namesAxis puts names at 0, 1, 2...
func namesAxis(label string, names []string) axis {
	a := axis{label: label, min: -0.5, max: float64(len(names)) - 0.5, names: true}
	for i, name := range names {
		a.ticks = append(a.ticks, tick{value: float64(i), label: fit(tickStyle, name, width/6)})
	}
	return a
}

// key is the axis of a varied key, which holds its [sweep.Axis.Positions].
func (s Scale) key(key sweep.Axis) axis {
	if !key.Sized() {
		return namesAxis(key.Label(), key.Values)
	}
	positions, order := key.Positions()
	u, above := unitOfKey(key.Kind()), positive(positions)
	least, most := slices.Min(positions), slices.Max(positions)
	if s == Log && len(above) > 0 && least >= 0 { // values such as 1, 2, 4, 8 are better ticks than the decades
		a := axis{label: key.Label() + logScale, min: slices.Min(above) / 1.15, max: most * 1.15, log: true}
		for _, i := range order[len(order)-len(above):] {
			a.ticks = append(a.ticks, tick{value: positions[i], label: u.format(positions[i])})
		}
		return a.withEnds(positions)
	}
	u.whole = key.Kind() != sweep.Duration && !slices.ContainsFunc(positions, func(v float64) bool { return v != math.Trunc(v) })
	if least == most {
		return linear(key.Label(), u, 2*most, 8).padded()
	}
	if least > 0 && least < most/5 {
		least = 0
	}
	pad := (most - least) * 0.04
	return between(key.Label(), u, least-pad, most+pad, 9)
}

// The shares of an axis at which 0 stands, and at which the rest begins. Infinity mirrors them.
const endShare, breakShare = 0.04, 0.15

// share is how far along the axis v lies, from 0 to 1. The end of an interval may lie outside, and is cut off.
func (a axis) share(v float64) float64 {
	from, to := 0.0, 1.0
	if a.zero {
		from = breakShare
	}
	if a.infinite {
		to = 1 - breakShare
	}
	switch inside := min(max(v, a.min), a.max); {
	case a.min == a.max:
		return v
	case a.zero && v <= 0:
		return endShare
	case a.infinite && math.IsInf(v, 1):
		return 1 - endShare
	case a.log:
		return from + (to-from)*math.Log(inside/a.min)/math.Log(a.max/a.min)
	default:
		return from + (to-from)*(inside-a.min)/(a.max-a.min)
	}
}

// padded leaves room under 0, so that a marker there is clear of the axis.
func (a axis) padded() axis {
	if !a.log {
		a.min -= (a.max - a.min) * 0.04
	}
	return a
}
