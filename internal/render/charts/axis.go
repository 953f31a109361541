package charts

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// axis is a range and its ticks. The zero axis is hidden, and runs from 0 to 1.
type axis struct {
	label    string
	min, max float64
	log      bool
	ticks    []plot.Tick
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
		a.ticks = append(a.ticks, plot.Tick{Value: i * step * s.size, Label: strconv.FormatFloat(units.Round(i*step, 6), 'f', -1, 64)})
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

// fitted is a log axis if the values call for one and allow it, or else a linear one.
func fitted(label string, unit summary.Unit, values []float64) axis {
	if len(values) == 0 {
		return linear(label, unit, 0, 7)
	}
	least, most := slices.Min(values), slices.Max(values)
	if least <= 0 || most/least < logRatio || unit != summary.Millis && unit != summary.Bytes {
		return linear(label, unit, most, 7)
	}
	a := axis{label: label + " (log scale)", min: least / 1.6, max: most * 1.6, log: true}
	decades := []float64{1e-3, 0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 600e3, 3600e3, 36e6, 864e6}
	if unit == summary.Bytes {
		decades = nil
		for size := 1.0; size < 1<<60; size *= 1024 {
			decades = append(decades, size, 10*size, 100*size)
		}
	}
	for i, decade := range decades[:len(decades)-1] {
		for n := 1.0; n < 10 && n*decade < decades[i+1]; n++ {
			tick := plot.Tick{Value: n * decade}
			if n == 1 || n == 3 && a.max/a.min < 3000 {
				tick.Label = unit.Format(tick.Value)
			}
			if a.min <= tick.Value && tick.Value <= a.max {
				a.ticks = append(a.ticks, tick)
			}
		}
	}
	return a
}

// even is fitted for a sweep, where values that fill the range evenly keep a linear
// axis: a straight line then looks like one.
func even(label string, unit summary.Unit, values []float64) axis {
	if spread := summary.SpreadOf(values, func(v float64) float64 { return v }); spread.P50 > spread.Max/5 {
		return linear(label, unit, spread.Max, 7)
	}
	return fitted(label, unit, values)
}

// share is how far along the axis v lies, from 0 to 1.
func (a axis) share(v float64) float64 {
	if a.min == a.max {
		return v
	}
	if a.log {
		return math.Log(v/a.min) / math.Log(a.max/a.min)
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

// apply gives the library an axis from 0 to 1, since it misplaces a log axis's label.
func (a axis) apply(to *plot.Axis) {
	to.Min, to.Max, to.Padding = 0, 1, 0
	ticks := slices.Clone(a.ticks)
	for i := range ticks {
		ticks[i].Value = a.share(ticks[i].Value)
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
	to.Label.Text, to.Label.Padding = a.label, 6
	restyle(&to.Label.TextStyle, labelStyle)
	restyle(&to.Tick.Label, tickStyle)
	to.Tick.Label.YAlign -= 0.2 // the library lifts them by the font's descent
	to.LineStyle = draw.LineStyle{Color: grey, Width: 0.6}
	to.Tick.LineStyle, to.Tick.Length = to.LineStyle, 4
	if a.ticks == nil {
		to.Width, to.Tick.Length = 0, 0
	}
}

// restyle keeps the alignment that the library chose.
func restyle(style *text.Style, like text.Style) {
	style.Font, style.Color, style.Handler = like.Font, like.Color, like.Handler
}

// panel is the inside of a pair of axes.
type panel struct {
	draw.Canvas
	across, up axis
}

func (p panel) x(v float64) vg.Length { return p.X(p.across.share(v)) }
func (p panel) y(v float64) vg.Length { return p.Y(p.up.share(v)) }

func (p panel) at(x, y float64) vg.Point { return vg.Point{X: p.x(x), Y: p.y(y)} }

// layer lets a function draw in a plot.
type layer func(draw.Canvas)

func (l layer) Plot(c draw.Canvas, _ *plot.Plot) { l(c) }

// drawPanel draws two axes in an area, and the content inside them, over a grid.
func drawPanel(area draw.Canvas, x, y axis, content func(panel)) {
	p := plot.New()
	p.BackgroundColor = nil
	x.apply(&p.X)
	y.apply(&p.Y)
	p.Add(layer(func(c draw.Canvas) {
		p := panel{c, x, y}
		style := draw.LineStyle{Color: rule, Width: 0.5}
		for _, tick := range x.ticks {
			if !tick.IsMinor() {
				p.StrokeLine2(style, p.x(tick.Value), p.Min.Y, p.x(tick.Value), p.Max.Y)
			}
		}
		for _, tick := range y.ticks {
			if !tick.IsMinor() {
				p.StrokeLine2(style, p.Min.X, p.y(tick.Value), p.Max.X, p.y(tick.Value))
			}
		}
		content(p)
	}))
	p.Draw(area)
}
