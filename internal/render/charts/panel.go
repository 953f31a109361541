package charts

import (
	"math"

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
	nameHeight vg.Length = 16  // of an axis's own label, with the gap beside it
)

var (
	axisLine = draw.LineStyle{Color: grey, Width: 0.6}
	gridLine = draw.LineStyle{Color: rule, Width: 0.5}
)

// drawPanel draws two axes in an area, and the content inside them, over a grid.
func drawPanel(area draw.Canvas, x, y axis, content func(panel)) {
	wide, high := tickStyle.Width, func(string) vg.Length { return tickHeight }
	inside := draw.Crop(area, y.depth(wide), 0, x.depth(high), 0)
	inside.Min.X, inside.Max.X = x.span(inside.Min.X, area.Min.X, area.Max.X, wide)
	inside.Min.Y, inside.Max.Y = y.span(inside.Min.Y, area.Min.Y, area.Max.Y, high)
	p := panel{inside, x, y}
	p.drawAcross(area.Min.Y)
	p.drawUp(area.Min.X)
	content(p)
}

// depth is the room that an axis takes beside its panel. Extent measures a tick's label that way.
func (a axis) depth(extent func(string) vg.Length) (room vg.Length) {
	for _, t := range a.ticks {
		room = max(room, tickLength+tickGap+extent(t.label))
	}
	if a.label != "" {
		room += nameHeight
	}
	return room
}

// span is where an axis begins and ends: from start to most, less what its labels would stick out past least or most.
func (a axis) span(start, least, most vg.Length, extent func(string) vg.Length) (from, to vg.Length) {
	from, to = start, most
	for _, t := range a.ticks {
		if t.label == "" {
			continue
		}
		at, half := start+(most-start)*vg.Length(a.share(t.value)), extent(t.label)/2
		from, to = max(from, start+least-(at-half)), min(to, most-(at+half-most))
	}
	return from, to
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

// drawAcross draws the level axis, with its label at the bottom.
func (p panel) drawAcross(bottom vg.Length) {
	if p.across.label != "" {
		p.FillText(centred(labelStyle), vg.Point{X: p.Center().X, Y: bottom + tickHeight/2}, p.across.label)
	}
	for _, t := range p.across.ticks {
		x := p.x(t.value)
		p.StrokeLine2(axisLine, x, p.Min.Y, x, p.Min.Y-t.length())
		if t.label != "" {
			p.StrokeLine2(gridLine, x, p.Min.Y, x, p.Max.Y)
			p.FillText(centred(tickStyle), vg.Point{X: x, Y: p.Min.Y - tickLength - tickGap - tickHeight/2}, t.label)
		}
	}
	if p.across.ticks != nil {
		p.StrokeLine2(axisLine, p.Min.X, p.Min.Y, p.Max.X, p.Min.Y)
	}
}

// drawUp draws the upright axis, with its label at the left.
func (p panel) drawUp(left vg.Length) {
	if p.up.label != "" {
		upright := centred(labelStyle)
		upright.Rotation = math.Pi / 2
		p.FillText(upright, vg.Point{X: left + tickHeight/2, Y: p.Center().Y}, p.up.label)
	}
	for _, t := range p.up.ticks {
		y := p.y(t.value)
		p.StrokeLine2(axisLine, p.Min.X, y, p.Min.X-t.length(), y)
		if t.label != "" {
			p.StrokeLine2(gridLine, p.Min.X, y, p.Max.X, y)
			p.FillText(flushRight(tickStyle), vg.Point{X: p.Min.X - tickLength - tickGap, Y: y}, t.label)
		}
	}
	if p.up.ticks != nil {
		p.StrokeLine2(axisLine, p.Min.X, p.Min.Y, p.Min.X, p.Max.Y)
	}
}
