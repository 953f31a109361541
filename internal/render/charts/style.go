package charts

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

var (
	white = rgb(0xffffff)
	faint = rgb(0xf3f3f3)
	rule  = rgb(0xe2e2e2)
	grey  = rgb(0x5f5f5f)
	ink   = rgb(0x1a1a1a)

	// palette is Okabe and Ito's, which colour-blind readers can tell apart.
	palette = []color.NRGBA{rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x333333)}
	dashes  = [][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}}
	// shapes are polygons of like area, with their centres at the origin; nil is a circle.
	shapes = [][]vg.Point{
		nil,
		{{X: -.88, Y: -.88}, {X: .88, Y: -.88}, {X: .88, Y: .88}, {X: -.88, Y: .88}},
		{{X: -1.2, Y: -.7}, {X: 1.2, Y: -.7}, {Y: 1.4}},
		{{X: -1.2}, {Y: -1.25}, {X: 1.2}, {Y: 1.25}},
		{{X: -1.2, Y: .7}, {X: 1.2, Y: .7}, {Y: -1.4}},
	}
)

const markerSize vg.Length = 3

// look is how one variant is drawn.
type look struct {
	colour color.NRGBA
	dash   []vg.Length
	shape  []vg.Point
	hollow bool
}

// reserved are the variants that look the same in every scenario.
var reserved = []string{"aligned", "unaligned", "timeout"}

func looksOf(variants []string) []look {
	looks := make([]look, len(variants))
	free := 0
	for i, name := range variants {
		n := slices.Index(reserved, name)
		if n < 0 {
			for free < len(reserved) && slices.Contains(variants, reserved[free]) {
				free++
			}
			n = free
			free++
		}
		looks[i] = nthLook(n)
	}
	return looks
}

func nthLook(n int) look {
	return look{palette[n%len(palette)], dashes[n%len(dashes)], shapes[n%len(shapes)], n/len(shapes)%2 == 1}
}

// seriesLooks is for series that are each of one of the variants. Where a variant has
// several, they share its colour, and differ in their markers and dashes.
func seriesLooks(variants, variantOf []string) (looks []look) {
	own, several := looksOf(variants), len(slices.Compact(slices.Sorted(slices.Values(variantOf)))) < len(variantOf)
	for i, variant := range variantOf {
		l := own[slices.Index(variants, variant)]
		if several {
			other := nthLook(i)
			l.dash, l.shape, l.hollow = other.dash, other.shape, other.hollow
		}
		looks = append(looks, l)
	}
	return looks
}

// Colours gives each variant's colour in the charts, as #rrggbb.
func Colours(variants []string) (colours []string) {
	for _, l := range looksOf(variants) {
		colours = append(colours, fmt.Sprintf("#%02x%02x%02x", l.colour.R, l.colour.G, l.colour.B))
	}
	return colours
}

// tint is the colour that lets what lies under it show.
func (l look) tint(alpha uint8) look {
	l.colour.A = alpha
	return l
}

func (l look) line(c draw.Canvas, points ...vg.Point) {
	if len(points) > 1 {
		c.StrokeLines(draw.LineStyle{Color: l.colour, Width: 1.3, Dashes: l.dash}, points)
	}
}

func (l look) outline(at vg.Point, size vg.Length) (outline vg.Path) {
	if l.shape == nil {
		outline.Move(vg.Point{X: at.X + size, Y: at.Y})
		outline.Arc(at, size, 0, 2*math.Pi)
	}
	for i, corner := range l.shape {
		if i == 0 {
			outline.Move(at.Add(corner.Scale(size)))
		} else {
			outline.Line(at.Add(corner.Scale(size)))
		}
	}
	outline.Close()
	return outline
}

// openMarker has no inside, so that it can stand around another marker.
func (l look) openMarker(c draw.Canvas, at vg.Point, size vg.Length) {
	c.SetLineStyle(draw.LineStyle{Color: l.colour, Width: 0.8})
	c.Stroke(l.outline(at, size))
}

func (l look) marker(c draw.Canvas, at vg.Point, size vg.Length) {
	outline := l.outline(at, size)
	inside, edge := l.colour, draw.LineStyle{Color: white, Width: 0.5}
	if l.hollow {
		inside, edge = white, draw.LineStyle{Color: l.colour, Width: 1}
	}
	c.SetColor(inside)
	c.Fill(outline)
	if l.hollow || l.colour.A == 255 {
		c.SetLineStyle(edge)
		c.Stroke(outline)
	}
}

// cross marks a checkpoint that did not complete.
func cross(c draw.Canvas, colour color.Color, at vg.Point) {
	const arm = markerSize
	style := draw.LineStyle{Color: colour, Width: 1.3}
	c.StrokeLine2(style, at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
	c.StrokeLine2(style, at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
}

// ring marks a savepoint.
func ring(c draw.Canvas, colour color.Color, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: 2 * markerSize, Shape: draw.RingGlyph{}}, at)
}

// whisker draws a confidence interval, upright or level.
func whisker(c draw.Canvas, from, to vg.Point) {
	if from == to {
		return
	}
	style, serif := draw.LineStyle{Color: ink, Width: 0.7}, vg.Point{X: 2.5}
	if from.Y == to.Y {
		serif = vg.Point{Y: 2.5}
	}
	c.StrokeLines(style, []vg.Point{from, to}, []vg.Point{from.Sub(serif), from.Add(serif)}, []vg.Point{to.Sub(serif), to.Add(serif)})
}

// box is a filled rectangle with a thin edge, so that a pale one shows too.
func box(c draw.Canvas, colour color.Color, a, b vg.Point) {
	fill(c, colour, a, b)
	c.StrokeLines(draw.LineStyle{Color: grey, Width: 0.3}, []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}, a})
}

func fill(c draw.Canvas, colour color.Color, a, b vg.Point) {
	c.FillPolygon(colour, []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}})
}
