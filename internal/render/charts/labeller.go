package charts

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const labelHeight vg.Length = 10

// labeller writes labels beside points, where they cover nothing.
type labeller struct {
	panel
	gaps  []vg.Length // to try; a label that does not name its point must stay close
	taken []vg.Rectangle
}

func (l *labeller) avoid(at vg.Point, radius vg.Length) {
	half := vg.Point{X: radius, Y: radius}
	l.taken = append(l.taken, vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)})
}

// claim takes a box, if it is inside the plot and covers nothing.
func (l *labeller) claim(corner, size vg.Point) bool {
	box := vg.Rectangle{Min: corner, Max: corner.Add(size)}
	free := l.Contains(box.Min) && l.Contains(box.Max) && !slices.ContainsFunc(l.taken, func(r vg.Rectangle) bool {
		return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
	})
	if free {
		l.taken = append(l.taken, box)
	}
	return free
}

// place reports whether there was room for the label.
func (l *labeller) place(at vg.Point, label string) bool {
	size := vg.Point{X: tickStyle.Width(label), Y: labelHeight}
	for _, gap := range l.gaps {
		right, left, above, below := gap, -gap-size.X, gap-2, 2-gap-size.Y
		for _, offset := range []vg.Point{
			{X: right, Y: above}, {X: right + 2, Y: -size.Y / 2}, {X: left, Y: above}, {X: left - 2, Y: -size.Y / 2},
			{X: right, Y: below}, {X: left, Y: below},
		} {
			if corner := at.Add(offset); l.claim(corner, size) {
				l.FillText(tickStyle, vg.Point{X: corner.X, Y: corner.Y + size.Y/2}, label)
				return true
			}
		}
	}
	return false
}

// callOut puts a dot on a point, and leads a line from it to the nearest free row
// above or below, where its marker and its label go.
func (l *labeller) callOut(at vg.Point, variant look, label string) {
	const reach, row, markerRoom vg.Length = 30, labelHeight + 4, 9
	look{colour: ink}.marker(l.Canvas, at, 2)
	width := tickStyle.Width(label)
	for n := vg.Length(1); n*row < l.Size().Y; n++ {
		for _, offset := range []vg.Point{{X: reach, Y: n * row}, {X: -reach, Y: n * row}, {X: reach, Y: -n * row}, {X: -reach, Y: -n * row}} {
			marker := at.Add(offset)
			text := vg.Point{X: marker.X + markerRoom, Y: marker.Y}
			if offset.X < 0 {
				text.X = marker.X - markerRoom - width
			}
			corner := vg.Point{X: min(text.X, marker.X-markerRoom/2), Y: marker.Y - labelHeight/2}
			if l.claim(corner, vg.Point{X: width + 1.5*markerRoom, Y: labelHeight}) {
				l.StrokeLines(draw.LineStyle{Color: grey, Width: 0.5}, []vg.Point{at, marker})
				variant.marker(l.Canvas, marker, 4.5)
				l.FillText(tickStyle, text, label)
				return
			}
		}
	}
}
