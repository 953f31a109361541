package charts

import (
	"slices"

	"gonum.org/v1/plot/vg"
)

func near(a, b vg.Point, distance vg.Length) bool {
	d := a.Sub(b)
	return d.Dot(d) < distance*distance
}

// takeTurns thins out the variants' marks so that none covers another. Where variants
// agree, each shows a mark in turn. No mark is moved, so each stands where it belongs.
func takeTurns(marks [][]vg.Point, gap vg.Length) (shown [][]vg.Point) {
	waiting, shown := make([][]vg.Point, len(marks)), make([][]vg.Point, len(marks))
	for i := range marks {
		waiting[i] = apart(marks[i], gap/2)
	}
	var taken []vg.Point
	free := func(at vg.Point) bool {
		return !slices.ContainsFunc(taken, func(other vg.Point) bool { return near(at, other, gap) })
	}
	for more := true; more; {
		more = false
		for i := range waiting {
			next := slices.IndexFunc(waiting[i], free)
			if next < 0 {
				waiting[i] = nil
				continue
			}
			taken, shown[i] = append(taken, waiting[i][next]), append(shown[i], waiting[i][next])
			waiting[i], more = waiting[i][next+1:], true
		}
	}
	return shown
}

// apart keeps one point from each square of a grid, so that marks do not pile up.
func apart(points []vg.Point, square vg.Length) (kept []vg.Point) {
	taken := map[[2]int]bool{}
	for _, p := range points {
		if cell := [2]int{int(p.X / square), int(p.Y / square)}; !taken[cell] {
			taken[cell] = true
			kept = append(kept, p)
		}
	}
	return kept
}

// crowd is the markers of the variants of one plot.
type crowd struct {
	panel
	places []vg.Point
	looks  []look
}

// add takes one variant's markers. Where variants agree, a marker steps aside, toward
// the middle of the plot, so that none of them vanishes or lies outside the data.
func (c *crowd) add(l look, points []vg.Point) {
	const mostSteps = 4
	others := c.places
	for _, at := range points {
		step := 1.8 * markerSize
		if at.X > c.Center().X {
			step = -step
		}
		for range mostSteps {
			if slices.ContainsFunc(others, func(other vg.Point) bool { return near(at, other, markerSize) }) {
				at.X += step
			}
		}
		c.places, c.looks = append(c.places, at), append(c.looks, l)
	}
}

// draw comes last, so that no line crosses a marker.
func (c *crowd) draw() {
	for i, at := range c.places {
		c.looks[i].marker(c.Canvas, at, markerSize)
	}
}

// mostMarks is how many markers a line can carry and still be seen.
const mostMarks = 60

// spaced keeps evenly spaced points, if there are too many to mark.
func spaced(points []vg.Point) (kept []vg.Point) {
	if len(points) <= mostMarks {
		return points
	}
	for i := 0; i < len(points); i += len(points) / (mostMarks / 3) {
		kept = append(kept, points[i])
	}
	return kept
}
