package charts

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
)

// lines plots a quantity against one key, with a confidence band for each variant.
func (g grid) lines(chart Chart, q quantity) Chart {
	chart.Subtitle += bandNote(g.Seeds, "bands") + g.caveat(q.Metric)
	chart.legend, chart.height = variantKeys(g.Variants, true), plotHeight
	var values []float64
	for _, band := range g.bands(q.Metric) {
		values = append(values, band.Mean, band.High)
	}
	positions, order := g.across.Positions()
	// A log scale on one axis alone would bend a straight line, so both have it, or neither.
	logLog := g.layout.X != Linear && g.layout.Y != Linear && bunched(positions, order) && callForLog(q.Unit, values) && g.powerLaw(q.Metric, positions)
	x, y := keyAxis(g.across, positions, order, g.layout.X.or(logLog)), g.layout.Y.or(logLog).axis(q.label, q.Unit, values).padded()
	chart.body = func(area draw.Canvas) {
		drawPanel(area, x, y, func(p panel) {
			markers := crowd{panel: p}
			defer markers.draw()
			for variant, l := range g.looks {
				// A point with no figure breaks the line.
				var means, lows, highs []vg.Point
				flush := func() {
					drawBand(p.Canvas, l, means, lows, highs)
					markers.add(l, spaced(means))
					means, lows, highs = nil, nil, nil
				}
				for _, i := range order {
					band := g.cells[cell{variant: variant, across: i}].Band(q.Metric)
					if band.N == 0 {
						flush()
						continue
					}
					means = append(means, p.at(positions[i], band.Mean))
					lows = append(lows, p.at(positions[i], max(band.Low, y.min)))
					highs = append(highs, p.at(positions[i], band.High))
				}
				flush()
			}
		})
	}
	return chart
}

// bunched reports whether values grow by a factor, and so crowd the left of a linear axis.
func bunched(positions []float64, order []int) bool {
	least, most := slices.Min(positions), slices.Max(positions)
	return least > 0 && most/least >= logRatio/2 && positions[order[len(order)/2]] < most/3
}

// powerLaw reports whether each variant's figure makes a straight line on two log axes.
func (g grid) powerLaw(m sweep.Metric, positions []float64) bool {
	const flat, straight = 0.4, 0.99 // a span of logarithms, and a correlation
	for variant := range g.Variants {
		var xs, ys []float64
		for i, position := range positions {
			if band := g.cells[cell{variant: variant, across: i}].Band(m); band.N > 0 {
				xs, ys = append(xs, math.Log(position)), append(ys, math.Log(band.Mean))
			}
		}
		if len(ys) > 0 && slices.Max(ys)-slices.Min(ys) > flat && math.Abs(stat.Correlation(xs, ys, nil)) < straight {
			return false
		}
	}
	return true
}

func drawBand(c draw.Canvas, l look, means, lows, highs []vg.Point) {
	if len(means) == 1 {
		whisker(c, lows[0], highs[0])
	}
	slices.Reverse(highs)
	c.FillPolygon(l.tint(55).colour, append(lows, highs...))
	l.line(c, means...)
}

// keyAxis has a tick at each value, labelled as it was typed wherever there is room.
func keyAxis(key sweep.Axis, positions []float64, order []int, scale Scale) axis {
	const room = width - 80
	least, most := slices.Min(positions), slices.Max(positions)
	a := axis{label: fit(labelStyle, key.Key, room)}
	if first := slices.IndexFunc(order, func(i int) bool { return positions[i] > 0 }); scale == Log && first >= 0 && key.Sized() {
		a.min, a.max, a.log, a.label = positions[order[first]]/1.15, most*1.15, true, logLabel(a.label, first > 0)
		if first > 0 {
			a.min /= 2 // room for the 0
		}
	} else {
		pad := cmp.Or((most-least)*0.04, max(1, most))
		a.min, a.max = least-pad, most+pad
	}
	free := -room
	for _, i := range order {
		t := tick{value: positions[i]}
		label := fit(tickStyle, key.Values[i], room/vg.Length(min(len(order)+1, 5)))
		at, half := room*vg.Length(a.share(t.value)), tickStyle.Width(label)/2
		if at-half >= free {
			t.label, free = label, at+half+5
		}
		a.ticks = append(a.ticks, t)
	}
	return a
}

// tradeOff plots duration against size, along the values of the key.
func (g grid) tradeOff() Chart {
	chart := Chart{
		Name:     "sweep-trade-off",
		Title:    title(g.Scenario, "duration against size"),
		Subtitle: "The median checkpoint at each value of " + g.across.Key + "." + bandNote(g.Seeds, "whiskers") + g.caveat(sizeMetric),
		legend:   variantKeys(g.Variants, true),
		height:   plotHeight,
		data:     g.data(sizeMetric, durationMetric),
	}
	_, order := g.across.Positions()
	curves := make([][]tradePoint, len(g.Variants))
	for variant := range curves {
		for _, i := range order {
			rows := g.cells[cell{variant: variant, across: i}]
			if t := (tradePoint{g.across.Values[i], rows.Band(sizeMetric), rows.Band(durationMetric)}); t.exists() {
				curves[variant] = append(curves[variant], t)
			}
		}
	}
	if len(slices.Concat(curves...)) == 0 {
		return chart.empty("No checkpoint completed after the warm-up.")
	}
	x, y := g.layout.tradeAxes(slices.Concat(curves...), nil)
	x.max, y.max = x.max*1.06, y.max*1.04 // for the outermost labels
	chart.body = func(area draw.Canvas) {
		drawPanel(area, x, y, func(p panel) { g.drawCurves(p, curves) })
	}
	return chart
}

func (g grid) drawCurves(p panel, curves [][]tradePoint) {
	labels := labeller{panel: p, gaps: []vg.Length{5}}
	named := map[vg.Point][]string{}
	var places []vg.Point
	for variant, curve := range curves {
		var points []vg.Point
		for _, t := range curve {
			at := t.in(p)
			points = append(points, at)
			t.whiskers(p)
			if named[at] == nil {
				places = append(places, at)
				labels.avoid(at, markerSize)
			}
			if !slices.Contains(named[at], t.label) {
				named[at] = append(named[at], t.label)
			}
		}
		g.looks[variant].line(p.Canvas, points...)
		for _, at := range apart(points, 2) {
			g.looks[variant].marker(p.Canvas, at, markerSize)
		}
	}
	for _, at := range spaced(places) {
		// Several values land on one spot where the key no longer matters.
		label := named[at][0]
		if n := len(named[at]); n > 1 {
			label += " to " + named[at][n-1]
		}
		labels.place(at, short(label))
	}
}
