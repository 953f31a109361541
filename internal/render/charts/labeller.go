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
	taken   []vg.Rectangle // by marks and lines
	written []vg.Rectangle
}

func (l *labeller) avoid(at vg.Point, radius vg.Length) {
	half := vg.Point{X: radius, Y: radius}
	l.taken = append(l.taken, vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)})
}

// dotted gives points of a straight line, close together.
func dotted(from, to vg.Point) (points []vg.Point) {
	const step = 4
	d := to.Sub(from)
	steps := max(1, int(max(d.X, -d.X, d.Y, -d.Y)/step))
	for i := range steps {
		points = append(points, from.Add(d.Scale(vg.Length(i)/vg.Length(steps))))
	}
	return points
}

// avoidLine keeps labels off a straight line.
func (l *labeller) avoidLine(from, to vg.Point) {
	for _, at := range dotted(from, to) {
		l.avoid(at, 0.5)
	}
}

func covers(boxes []vg.Rectangle, box vg.Rectangle) bool {
	return slices.ContainsFunc(boxes, func(r vg.Rectangle) bool {
		return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
	})
}

// write puts a label with its lower left corner at a point, if it is then inside the plot and covers nothing.
func (l *labeller) write(corner vg.Point, label string) bool {
	box := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: wide(label) + 1, Y: labelHeight})}
	free := l.Contains(box.Min) && l.Contains(box.Max) && !covers(l.taken, box) && !covers(l.written, box)
	if free {
		l.written = append(l.written, box)
		l.FillText(tickStyle, vg.Point{X: corner.X, Y: corner.Y + labelHeight/2}, label)
	}
	return free
}

// place writes a label just beside a marker of some radius, and reports whether there was room.
func (l *labeller) place(at vg.Point, radius vg.Length, label string) bool {
	gap := radius + 2
	right, left, above, below, level := gap, -gap-wide(label), gap-2, 2-gap-labelHeight, -labelHeight/2
	return slices.ContainsFunc([]vg.Point{
		{X: right, Y: above}, {X: right + 1, Y: level}, {X: left, Y: above}, {X: left - 1, Y: level}, {X: right, Y: below}, {X: left, Y: below},
	}, func(offset vg.Point) bool { return l.write(at.Add(offset), label) })
}

// callOut writes a label in the nearest free row beside a point, and leads a line from the point to it.
// If there is no such row, the legend alone names the point.
func (l *labeller) callOut(at vg.Point, variant look, label string) {
	const reach, row vg.Length = 24, labelHeight + 3
	length := wide(label)
	sides, step := []vg.Length{reach, -reach - length}, row // first towards the middle, where there is most room
	if at.X > l.Center().X {
		slices.Reverse(sides)
	}
	if at.Y > l.Center().Y {
		step = -row
	}
	for n := vg.Length(0); n*row < l.Size().Y; n++ {
		for _, offset := range []vg.Point{{X: sides[0], Y: n * step}, {X: sides[0], Y: -n * step}, {X: sides[1], Y: n * step}, {X: sides[1], Y: -n * step}} {
			start := at.Add(offset)
			start.X = max(l.Min.X+2, min(start.X, l.Max.X-length-2))
			// The line ends at the nearest point of the label's box.
			end := vg.Point{X: min(max(at.X, start.X-2), start.X+length+3), Y: start.Y}
			if end.X == at.X {
				end.Y = min(max(at.Y, start.Y-labelHeight/2), start.Y+labelHeight/2)
			}
			crosses := slices.ContainsFunc(dotted(at, end), func(p vg.Point) bool { return covers(l.written, vg.Rectangle{Min: p, Max: p}) })
			if !crosses && l.write(vg.Point{X: start.X, Y: start.Y - labelHeight/2}, label) {
				l.StrokeLines(draw.LineStyle{Color: variant.colour, Width: 0.5}, []vg.Point{at, end})
				l.avoidLine(at, end)
				return
			}
		}
	}
}
