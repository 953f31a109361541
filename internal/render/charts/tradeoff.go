package charts

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// tradeAxes are linear unless asked, so that a step in size can be weighed against a step in time.
func (l Layout) tradeAxes(xLabel, yLabel string, xs, ys []float64) (x, y axis) {
	return l.X.or(false).axis(xLabel, sizes, xs).padded(), l.Y.or(false).axis(yLabel, millis, ys).padded()
}

func bandNote(seeds int, mark string) string {
	if seeds < 2 {
		return ""
	}
	return fmt.Sprintf(" Mean over %d seeds; %s show its 95%% confidence interval.", seeds, mark)
}

func (c comparison) tradeOff() Chart {
	chart := Chart{
		Name:     "trade-off",
		Title:    title(c.Scenario.Name, "duration against size"),
		Subtitle: "Small marks are the checkpoints" + c.ofFirstSeed() + " after the warm-up, and large ones their median." + bandNote(len(c.Seeds[0]), "whiskers"),
	}
	var medians []spot
	singles := make([]curve, len(c.Runs))
	for i, run := range c.Runs {
		medians = append(medians, spot{c.Seeds[i].Band(summary.Size), c.Seeds[i].Band(summary.DurationP50), run.Variant})
		for _, cp := range summary.Measured(run.Job, run.Result) {
			singles[i].spots = append(singles[i].spots, spot{x: exactly(float64(cp.SizeBytes)), y: exactly(float64(cp.Duration))})
		}
	}
	chart.data = func(row func(...string)) {
		row(slices.Concat([]string{"variant"}, bandColumns(summary.Size.Name), bandColumns(summary.DurationP50.Name))...)
		for _, s := range medians {
			row(slices.Concat([]string{plain.Cell(s.label)}, bandCells(s.x), bandCells(s.y))...)
		}
	}
	if !slices.ContainsFunc(medians, spot.exists) {
		return chart.empty(noneMeasured)
	}
	chart.legend = c.keys(false, func(i int) bool { return medians[i].exists() })
	xs, ys := valuesOf(append(singles, curve{spots: medians})...)
	x, y := c.layout.tradeAxes(sizeLabel, durationLabel, xs, ys)
	return chart.plot(x, y, func(p panel) {
		labels := labeller{panel: p}
		for i, checkpoints := range singles {
			var points []vg.Point
			for _, s := range checkpoints.spots {
				points = append(points, s.in(p))
			}
			for _, at := range apart(points, 2) {
				c.looks[i].tint(90).marker(p.Canvas, at, 2.2)
				labels.avoid(at, 2)
			}
		}
		drawMedians(&labels, medians, c.looks)
	})
}

// drawMedians labels every median. Where it would not be clear which one a label is of, a line leads to it.
func drawMedians(labels *labeller, all []spot, looks []look) {
	const size, distinct vg.Length = 4.5, 24
	p, markers := labels.panel, crowd{size: size}
	var medians []spot
	for i, s := range all {
		if s.exists() {
			medians = append(medians, s)
			markers.add(looks[i], s.in(p))
			s.whiskers(p)
		}
	}
	for _, m := range markers.marks {
		labels.avoid(m.at, markers.reach(m))
	}
	// Labels stack up from the nearer edge, in the order of their marks.
	order := make([]int, len(medians))
	for i := range order {
		order[i] = i
	}
	fromMiddle := func(i int) float64 { return math.Abs((markers.marks[i].at.Y - p.Center().Y).Points()) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fromMiddle(b), fromMiddle(a)) })
	label := func(i int) string {
		return fit(tickStyle, short(medians[i].label)+": "+millis.format(medians[i].y.Mean)+", "+sizes.format(medians[i].x.Mean), p.Size().X-5)
	}
	order = slices.DeleteFunc(order, func(i int) bool {
		at, others := markers.marks[i].at, slices.Concat(markers.marks[:i], markers.marks[i+1:])
		return !slices.ContainsFunc(others, func(other mark) bool { return near(at, other.at, distinct) }) && labels.place(at, size, label(i))
	})
	for _, i := range order {
		labels.callOut(markers.marks[i].at, markers.marks[i].look, label(i))
	}
	markers.draw(p.Canvas)
}
