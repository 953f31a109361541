package charts

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// comparison is a runs.Comparison with a look for each variant.
type comparison struct {
	*runs.Comparison
	variants []string
	looks    []look
}

// Comparison returns the charts of a comparison: duration, size, trade-off,
// timeline, persisted, recovery and, if a source has a rate, lag.
func Comparison(compared *runs.Comparison) []Chart {
	c := comparison{Comparison: compared}
	for _, run := range c.Runs {
		c.variants = append(c.variants, run.Variant)
	}
	c.looks = looksOf(c.variants)
	all := []Chart{c.duration(), c.size(), c.tradeOff(), c.timeline(), c.persisted(), c.recovery()}
	if slices.ContainsFunc(c.Runs, func(run runs.Run) bool { return len(run.Lag) > 0 }) {
		all = append(all, c.lag())
	}
	return all
}

func title(scenario, subject string) string { return short(scenario) + ": " + subject }

// bandCells gives a band's mean, low and high for a CSV row.
func bandCells(b summary.Band) []string {
	if b.N == 0 {
		return make([]string, 3)
	}
	return []string{plain.Number(b.Mean), plain.Number(b.Low), plain.Number(b.High)}
}

func bandColumns(m summary.Metric) []string {
	return []string{m.Name, m.Name + "_low", m.Name + "_high"}
}

// outline thins a line that runs from left to right down to its lowest and its
// highest point in each point of width, which looks the same.
func outline(points []vg.Point) (kept []vg.Point) {
	byHeight := func(a, b vg.Point) int { return cmp.Compare(a.Y, b.Y) }
	for len(points) > 0 {
		n := 1
		for n < len(points) && points[n].X-points[0].X < 1 {
			n++
		}
		if column := points[:n]; n <= 4 {
			kept = append(kept, column...)
		} else {
			kept = append(kept, column[0], slices.MinFunc(column, byHeight), slices.MaxFunc(column, byHeight), column[n-1])
		}
		points = points[n:]
	}
	return kept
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
	places []vg.Point
	looks  []look
}

// add takes one variant's markers. Where variants agree, a marker steps to the
// right of the others, so that none of them vanishes.
func (c *crowd) add(l look, points []vg.Point) {
	const step, mostSteps = 1.8 * markerSize, 4
	others := c.places
	for _, at := range points {
		for range mostSteps {
			if slices.ContainsFunc(others, func(o vg.Point) bool { d := o.Sub(at); return d.Dot(d) < markerSize*markerSize }) {
				at.X += step
			}
		}
		c.places, c.looks = append(c.places, at), append(c.looks, l)
	}
}

// draw comes last, so that no line crosses a marker.
func (c *crowd) draw(on draw.Canvas) {
	for i, at := range c.places {
		c.looks[i].marker(on, at, markerSize)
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
