package charts

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// lines plots a quantity against one key, with a confidence band for each variant.
func (g grid) lines(chart Chart, q quantity) Chart {
	chart.Subtitle = bandNote(g.Seeds, "bands") + g.caveat(q.Metric)
	chart.legend, chart.height = variantKeys(g.Variants, true), plotHeight
	var values []float64
	for _, band := range g.bands(q.Metric) {
		values = append(values, band.Mean, band.High)
	}
	positions, order := positionsOf(g.across.Values)
	x, y := keyAxis(g.across, positions, order, width-80), even(q.label, q.Unit, values).padded()
	chart.body = func(area draw.Canvas) {
		drawPanel(area, x, y, func(p panel) {
			var markers crowd
			defer markers.draw(p.Canvas)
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

func drawBand(c draw.Canvas, l look, means, lows, highs []vg.Point) {
	if len(means) == 1 {
		whisker(c, lows[0], highs[0])
	}
	slices.Reverse(highs)
	c.FillPolygon(l.tint(55).colour, append(lows, highs...))
	l.line(c, means...)
}

// positionsOf places values by their size, if all are numbers, durations, sizes or
// bandwidths that differ, and otherwise evenly. order lists them from left to right.
func positionsOf(values []string) (positions []float64, order []int) {
	for i := range values {
		positions, order = append(positions, float64(i)), append(order, i)
	}
	for _, parsed := range [][]float64{
		parseAll(values, units.ParseNumber), parseAll(values, units.ParseDuration),
		parseAll(values, units.ParseSize[model.Bytes]), parseAll(values, units.ParseBandwidth[model.BytesPerSecond]),
	} {
		if len(slices.Compact(slices.Sorted(slices.Values(parsed)))) == len(values) {
			slices.SortFunc(order, func(a, b int) int { return cmp.Compare(parsed[a], parsed[b]) })
			return parsed, order
		}
	}
	return positions, order
}

func parseAll[T summary.Figure](values []string, parse func(string) (T, error)) (parsed []float64) {
	for _, text := range values {
		v, err := parse(text)
		if err != nil {
			return nil
		}
		parsed = append(parsed, float64(v))
	}
	return parsed
}

// keyAxis has a tick at each value, labelled as it was typed wherever there is room.
func keyAxis(key sweep.Axis, positions []float64, order []int, room vg.Length) axis {
	least, most := slices.Min(positions), slices.Max(positions)
	a := axis{label: fit(labelStyle, key.Key, room)}
	// Values that grow by steps of a factor bunch up at the left of a linear axis.
	if middle := positions[order[len(order)/2]]; least > 0 && most/least >= logRatio/2 && middle < most/3 {
		a.min, a.max, a.log = least/1.15, most*1.15, true
		a.label += " (log scale)"
	} else {
		pad := cmp.Or((most-least)*0.04, max(1, most))
		a.min, a.max = least-pad, most+pad
	}
	free := -room
	for _, i := range order {
		tick := plot.Tick{Value: positions[i]}
		label := fit(tickStyle, key.Values[i], room/vg.Length(min(len(order)+1, 5)))
		at, half := room*vg.Length(a.share(tick.Value)), tickStyle.Width(label)/2
		if at-half >= free {
			tick.Label, free = label, at+half+5
		}
		a.ticks = append(a.ticks, tick)
	}
	return a
}

// tradeOff plots duration against size, along the values of the key.
func (g grid) tradeOff() Chart {
	chart := Chart{
		Name:     "sweep-trade-off",
		Title:    title(g.Scenario, "duration against size"),
		Subtitle: "The median checkpoint at each value of " + g.across.Key + "." + bandNote(g.Seeds, "whiskers") + g.caveat(summary.Size),
		legend:   variantKeys(g.Variants, true),
		height:   plotHeight,
		data:     g.data(summary.Size, summary.DurationP50),
	}
	_, order := positionsOf(g.across.Values)
	curves := make([][]tradePoint, len(g.Variants))
	for variant := range curves {
		for _, i := range order {
			if t := tradePointOf(g.across.Values[i], g.cells[cell{variant: variant, across: i}]); t.exists() {
				curves[variant] = append(curves[variant], t)
			}
		}
	}
	if len(slices.Concat(curves...)) == 0 {
		return chart.empty("No checkpoint completed after the warm-up.")
	}
	x, y := tradeAxes(slices.Concat(curves...), nil)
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
