package charts

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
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

// drawCheckpoints marks each variant's checkpoints, in turns. One that did not complete never gives way to one that did.
func drawCheckpoints(p panel, completed, unfinished [][]vg.Point, looks []look) {
	for i, points := range takeTurns(completed, 2.8*markerSize) {
		for _, at := range points {
			looks[i].marker(p.Canvas, at, markerSize)
		}
	}
	drawCrosses(p, unfinished, looks)
}

func drawCrosses(p panel, unfinished [][]vg.Point, looks []look) {
	for i, points := range takeTurns(unfinished, 2.5*markerSize) {
		for _, at := range points {
			cross(p.Canvas, looks[i].colour, at)
		}
	}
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

// crowd is the markers of the variants of one plot. Where variants agree, the later one's marker
// is open and larger. It stands around the earlier one, so both show, and both are at their values.
type crowd struct {
	size  vg.Length
	marks []mark
}

type mark struct {
	at   vg.Point
	look look
	ring int // 0 for the innermost
}

const (
	mostRings           = 4
	ringGap   vg.Length = 1.9
)

// add takes one variant's markers.
func (c *crowd) add(l look, points ...vg.Point) {
	others := c.marks
	for _, at := range points {
		var taken [mostRings + 1]bool
		for _, other := range others {
			taken[other.ring] = taken[other.ring] || near(at, other.at, 1.2*c.size)
		}
		taken[mostRings] = false // further variants share the last ring
		ring := slices.Index(taken[:], false)
		// A variant's own open markers would blur into a blot, where its filled ones only cover each other.
		if last := len(c.marks) - 1; ring == 0 || last < len(others) || !near(at, c.marks[last].at, c.size/2) {
			c.marks = append(c.marks, mark{at, l, ring})
		}
	}
}

// reach is how far from its centre a label must stay. The tip of an open triangle sticks far out.
func (c *crowd) reach(m mark) vg.Length { return c.size + 1.8*ringGap*vg.Length(m.ring) }

// draw comes last, so that no line crosses a marker.
func (c *crowd) draw(canvas draw.Canvas) {
	for _, m := range c.marks {
		if m.ring == 0 {
			m.look.marker(canvas, m.at, c.size)
		} else {
			m.look.openMarker(canvas, m.at, c.size+ringGap*vg.Length(m.ring))
		}
	}
}

// mostMarks is how many markers a line can carry and still be seen.
const mostMarks = 60

// spaced keeps evenly spaced points, if there are too many to mark.
func spaced[P any](points []P) (kept []P) {
	if len(points) <= mostMarks {
		return points
	}
	for i := 0; i < len(points); i += len(points) / (mostMarks / 3) {
		kept = append(kept, points[i])
	}
	return kept
}
