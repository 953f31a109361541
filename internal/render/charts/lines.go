package charts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
)

// curves has one for each variant, with a spot for each value of the key, from the least to the most.
func (g grid) curves(at func(value int, seeds sweep.Rows) spot) (curves []curve) {
	_, order := g.across.Positions()
	for variant, l := range g.looks {
		c := curve{look: l}
		for _, i := range order {
			c.spots = append(c.spots, at(i, g.cells[cell{variant: variant, across: i}]))
		}
		curves = append(curves, c)
	}
	return curves
}

// jointAlong is for a figure against a key. A line between names would show values that do not exist.
func jointAlong(key sweep.Axis) joint {
	if key.Sized() {
		return byBand
	}
	return unjoined
}

// lines plots a figure against one key.
func (g grid) lines(chart Chart, m sweep.Metric) Chart {
	positions, _ := g.across.Positions()
	curves := g.curves(func(i int, seeds sweep.Rows) spot { return spot{x: exactly(positions[i]), y: seeds.Band(m)} })
	how := jointAlong(g.across)
	chart.Subtitle += bandNote(g.Seeds, how.intervals()) + g.caveat(m)
	chart.legend = variantKeys(g.Variants, how != unjoined)
	x, y := g.layout.againstKey(g.across, labelOf(m.Name), unitOf(m.Unit), curves)
	return chart.plot(x, y, func(p panel) { drawCurves(p, curves, how) })
}

// againstKey gives the axes of a figure against a key. Unless asked, both are log axes or
// neither is, since one alone would bend a straight line.
func (l Layout) againstKey(key sweep.Axis, label string, u unit, curves []curve) (x, y axis) {
	_, values := valuesOf(curves...)
	logLog := l.X != Linear && l.Y != Linear && bunched(key) && callForLog(u, values) && powerLaw(curves)
	return l.X.or(logLog).key(key), l.Y.or(logLog).axis(label, u, values).padded()
}

// bunched reports whether a key's values grow by a factor, and so crowd the left of a linear axis.
func bunched(key sweep.Axis) bool {
	positions, order := key.Positions()
	least, most := slices.Min(positions), slices.Max(positions)
	return least > 0 && most/least >= logRatio/2 && positions[order[len(order)/2]] < most/3
}

// powerLaw reports whether each curve is a straight line on two log axes.
func powerLaw(curves []curve) bool {
	const flat, straight = 0.4, 0.99 // a span of logarithms, and a correlation
	for _, c := range curves {
		var xs, ys []float64
		for _, s := range c.spots {
			if s.exists() {
				xs, ys = append(xs, math.Log(s.x.Mean)), append(ys, math.Log(s.y.Mean))
			}
		}
		if len(ys) > 0 && slices.Max(ys)-slices.Min(ys) > flat && math.Abs(stat.Correlation(xs, ys, nil)) < straight {
			return false
		}
	}
	return true
}

// tradeOff plots duration against size, along the values of the key.
func (g grid) tradeOff() Chart {
	chart := Chart{
		Name:     "sweep-trade-off",
		Title:    title(g.Scenario, "duration against size"),
		Subtitle: bandNote(g.Seeds, byLine.intervals()) + g.caveat(sizeMetric),
		legend:   append(variantKeys(g.Variants, true), labelsKey(typedLabel(g.across))),
		data:     g.data(sizeMetric, durationMetric),
	}
	curves := g.curves(func(i int, seeds sweep.Rows) spot {
		return spot{seeds.Band(sizeMetric), seeds.Band(durationMetric), g.across.Values[i]}
	})
	xs, ys := valuesOf(curves...)
	if len(xs) == 0 {
		return chart.empty(noneMeasured)
	}
	x, y := g.layout.tradeAxes(labelOf(sizeMetric.Name), labelOf(durationMetric.Name), xs, ys)
	return chart.plot(x.roomier(), y.roomier(), func(p panel) { drawCurves(p, curves, byLine) })
}

// labelsKey says in the legend what the labels beside the marks are.
func labelsKey(name string) key { return key{label: "Labels: " + name} }

// roomier has room for the labels of the outermost marks.
func (a axis) roomier() axis {
	if !a.names {
		a.max += (a.max - a.min) * 0.06
	}
	return a
}
