package charts

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// panel is the inside of a pair of axes. They are drawn here, and not by package plot,
// whose twelve fonts and PDF writer would be a quarter of the workbench's download.
type panel struct {
	draw.Canvas
	across, up axis
}

func (p panel) x(v float64) vg.Length { return p.X(p.across.share(v)) }
func (p panel) y(v float64) vg.Length { return p.Y(p.up.share(v)) }

func (p panel) at(x, y float64) vg.Point { return vg.Point{X: p.x(x), Y: p.y(y)} }

const (
	tickLength vg.Length = 4
	tickGap    vg.Length = 2.5 // between a tick and its label
	tickHeight vg.Length = 10  // of that label
	nameGap    vg.Length = 4   // between those labels and the axis's own
)

var (
	axisLine = draw.LineStyle{Color: grey, Width: 0.6}
	gridLine = draw.LineStyle{Color: rule, Width: 0.5}
)

// extent measures a tick's label in one direction.
type extent func(label string) vg.Length

func wide(label string) vg.Length { return tickStyle.Width(label) }
func high(string) vg.Length       { return tickHeight }

// drawPanel draws two axes in an area, and the content inside them, over a grid.
func drawPanel(area draw.Canvas, x, y axis, content func(panel)) {
	size := area.Size()
	left := y.depth(wide, size.Y)
	along, out := extent(wide), extent(high)
	turned := x.names && (x.widest(wide)+nameGap)*vg.Length(len(x.ticks)) > size.X-left
	if turned {
		x, along, out = x.shortened(size.Y/3), high, wide
	}
	inside := draw.Crop(area, left, 0, x.depth(out, size.X), 0)
	inside.Min.X, inside.Max.X = x.span(inside.Min.X, area.Min.X, area.Max.X, along)
	inside.Min.Y, inside.Max.Y = y.span(inside.Min.Y, area.Min.Y, area.Max.Y, high)
	p := panel{inside, x.thinned(inside.Size().X, along), y.thinned(inside.Size().Y, high)}
	p.drawAcross(turned)
	p.drawUp()
	drawLevelName(area, x.label, p.Center().X)
	drawUprightName(area, y.label, p.Center().Y)
	content(p)
}

// nameDepth is the room that an axis's own label takes, in lines of some length.
func nameDepth(label string, length vg.Length) vg.Length {
	if label == "" {
		return 0
	}
	return nameGap + lineHeight*vg.Length(len(wrap(labelStyle, label, length)))
}

// depth is the room that an axis takes beside its panel, in an area of some length.
func (a axis) depth(out extent, length vg.Length) vg.Length {
	room := nameDepth(a.label, length)
	if a.ticks != nil {
		room += tickLength + tickGap + a.widest(out)
	}
	return room
}

func (a axis) widest(of extent) (most vg.Length) {
	for _, t := range a.ticks {
		most = max(most, of(t.label))
	}
	return most
}

func (a axis) shortened(room vg.Length) axis {
	a.ticks = slices.Clone(a.ticks)
	for i, t := range a.ticks {
		a.ticks[i].label = fit(tickStyle, t.label, room)
	}
	return a
}

// span is where an axis begins and ends: from start to most, less what its labels would stick out past least or most.
func (a axis) span(start, least, most vg.Length, along extent) (from, to vg.Length) {
	from, to = start, most
	for _, t := range a.ticks {
		if t.label == "" {
			continue
		}
		share, half := vg.Length(a.share(t.value)), along(t.label)/2+1
		if at := start + (most-start)*share; at-half < least {
			from = max(from, start+(least+half-at)/(1-share))
		} else if at+half > most {
			to = min(to, most-(at+half-most)/share)
		}
	}
	return from, to
}

// thinned drops labels until none touches another, on an axis of some length.
func (a axis) thinned(length vg.Length, along extent) axis {
	widest := a.widest(along)
	half := func(t tick) vg.Length {
		const gap = 1.25
		if a.log {
			return gap * along(t.label) / 2
		}
		return gap * widest / 2 // the same for all, so that those that stay are evenly spaced
	}
	add := func(kept []tick, minor bool) (_ []tick, all bool) {
		all = true
		for _, t := range a.byImportance() {
			touches := func(other tick) bool {
				return length*vg.Length(math.Abs(a.share(t.value)-a.share(other.value))) < half(t)+half(other)
			}
			switch {
			case t.label == "" || t.minor != minor:
			case slices.ContainsFunc(kept, touches):
				all = false
			default:
				kept = append(kept, t)
			}
		}
		return kept, all
	}
	kept, _ := add(nil, false)
	if more, all := add(kept, true); all || len(kept) < 2 {
		kept = more
	}
	a.ticks = slices.Clone(a.ticks)
	for i, t := range a.ticks {
		if !slices.Contains(kept, t) {
			a.ticks[i].label = ""
		}
	}
	return a
}

// byImportance has the ticks past a break first, and then the others outward from the reference.
func (a axis) byImportance() []tick {
	distance := func(t tick) float64 {
		if a.zero && t.value == 0 || math.IsInf(t.value, 1) {
			return -1
		}
		return math.Abs(a.share(t.value) - a.share(a.reference))
	}
	return slices.SortedStableFunc(slices.Values(a.ticks), func(s, t tick) int { return cmp.Compare(distance(s), distance(t)) })
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

func (a axis) gridLine(t tick) draw.LineStyle {
	if t.value == a.reference && a.reference != 0 {
		return axisLine
	}
	return gridLine
}

// breaks are the shares of the axis at which it is interrupted.
func (a axis) breaks() (shares []float64) {
	const middle = (endShare + breakShare) / 2
	if a.zero {
		shares = append(shares, middle)
	}
	if a.infinite {
		shares = append(shares, 1-middle)
	}
	return shares
}

// drawBreak crosses an axis with two strokes, which are a step apart.
func drawBreak(c draw.Canvas, at, step vg.Point) {
	slant := vg.Point{X: step.Y, Y: step.X}.Scale(2.5).Add(step)
	for _, middle := range []vg.Point{at.Sub(step), at.Add(step)} {
		c.StrokeLines(axisLine, []vg.Point{middle.Sub(slant), middle.Add(slant)})
	}
}

// drawAcross draws the x axis.
func (p panel) drawAcross(turned bool) {
	for _, t := range p.across.ticks {
		x, top := p.x(t.value), p.Min.Y-tickLength-tickGap
		p.StrokeLine2(axisLine, x, p.Min.Y, x, p.Min.Y-t.length())
		if t.label == "" {
			continue
		}
		p.StrokeLine2(p.across.gridLine(t), x, p.Min.Y, x, p.Max.Y)
		if turned {
			p.FillText(upright(flushRight(tickStyle)), vg.Point{X: x, Y: top}, t.label)
		} else {
			p.FillText(centred(tickStyle), vg.Point{X: x, Y: top - tickHeight/2}, t.label)
		}
	}
	if p.across.ticks != nil {
		p.StrokeLine2(axisLine, p.Min.X, p.Min.Y, p.Max.X, p.Min.Y)
	}
	for _, share := range p.across.breaks() {
		drawBreak(p.Canvas, vg.Point{X: p.X(share), Y: p.Min.Y}, vg.Point{X: 1.1})
	}
}

// drawUp draws the y axis.
func (p panel) drawUp() {
	for _, t := range p.up.ticks {
		y := p.y(t.value)
		p.StrokeLine2(axisLine, p.Min.X, y, p.Min.X-t.length(), y)
		if t.label != "" {
			p.StrokeLine2(p.up.gridLine(t), p.Min.X, y, p.Max.X, y)
			p.FillText(flushRight(tickStyle), vg.Point{X: p.Min.X - tickLength - tickGap, Y: y}, t.label)
		}
	}
	if p.up.ticks != nil {
		p.StrokeLine2(axisLine, p.Min.X, p.Min.Y, p.Min.X, p.Max.Y)
	}
	for _, share := range p.up.breaks() {
		drawBreak(p.Canvas, vg.Point{X: p.Min.X, Y: p.Y(share)}, vg.Point{Y: 1.1})
	}
}

// within is the place nearest to middle at which a line of an axis's label stays between two edges.
func within(line string, middle, from, to vg.Length) vg.Length {
	half := labelStyle.Width(line) / 2
	return min(max(middle, from+half), to-half)
}

// drawLevelName writes an axis's label at the bottom of an area.
func drawLevelName(area draw.Canvas, label string, middle vg.Length) {
	lines := wrap(labelStyle, label, area.Size().X)
	for _, line := range lines {
		middle = within(line, middle, area.Min.X, area.Max.X)
	}
	drawLines(area, vg.Point{X: middle, Y: area.Min.Y + lineHeight*vg.Length(len(lines))/2}, lines)
}

// drawUprightName writes an axis's label at the left of an area.
func drawUprightName(area draw.Canvas, label string, middle vg.Length) {
	lines := wrap(labelStyle, label, area.Size().Y)
	for _, line := range lines {
		middle = within(line, middle, area.Min.Y, area.Max.Y)
	}
	for i, line := range lines {
		area.FillText(upright(centred(labelStyle)), vg.Point{X: area.Min.X + lineHeight*(vg.Length(i)+0.5), Y: middle}, line)
	}
}

// note writes a text inside the panel, from a point to the right, and cuts it short at the panel's edge.
func (p panel) note(at vg.Point, s string) {
	p.FillText(tickStyle, at, fit(tickStyle, s, p.Max.X-at.X))
}
