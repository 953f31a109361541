package charts

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

// tradePoint is a median size and duration, with their bands.
type tradePoint struct {
	label          string
	size, duration summary.Band
}

func tradePointOf(label string, seeds summary.Seeds) tradePoint {
	return tradePoint{label, seeds.Band(summary.Size), seeds.Band(summary.DurationP50)}
}

func (t tradePoint) exists() bool { return t.duration.N > 0 }

func (t tradePoint) in(p panel) vg.Point { return p.at(t.size.Mean, t.duration.Mean) }

func (t tradePoint) whiskers(p panel) {
	whisker(p.Canvas, p.at(t.size.Low, t.duration.Mean), p.at(t.size.High, t.duration.Mean))
	whisker(p.Canvas, p.at(t.size.Mean, t.duration.Low), p.at(t.size.Mean, t.duration.High))
}

// tradeAxes are linear unless asked, so that a step in size can be weighed against a step in time.
func (l Layout) tradeAxes(points []tradePoint, singles []model.Checkpoint) (x, y axis) {
	var sizes, durations []float64
	for _, t := range points {
		if t.exists() {
			sizes, durations = append(sizes, t.size.Mean, t.size.High), append(durations, t.duration.Mean, t.duration.High)
		}
	}
	for _, cp := range singles {
		sizes, durations = append(sizes, float64(cp.SizeBytes)), append(durations, float64(cp.Duration))
	}
	return l.X.or(false).axis(sizeLabel, summary.Bytes, sizes).padded(), l.Y.or(false).axis(durationLabel, summary.Millis, durations).padded()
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
		Subtitle: "Small marks are the checkpoints after the warm-up, and large ones their median." + bandNote(len(c.Seeds[0]), "whiskers"),
	}
	medians, singles := make([]tradePoint, len(c.Runs)), make([][]model.Checkpoint, len(c.Runs))
	for i, run := range c.Runs {
		medians[i], singles[i] = tradePointOf(run.Variant, c.Seeds[i]), summary.Measured(run.Job, run.Result)
	}
	chart.data = func(row func(...string)) {
		row(slices.Concat([]string{"variant"}, bandColumns(summary.Size.Name), bandColumns(summary.DurationP50.Name))...)
		for _, t := range medians {
			row(slices.Concat([]string{plain.Cell(t.label)}, bandCells(t.size), bandCells(t.duration))...)
		}
	}
	if !slices.ContainsFunc(medians, tradePoint.exists) {
		return chart.empty("No checkpoint completed after the warm-up.")
	}
	chart.legend = c.keys(false, func(i int) bool { return medians[i].exists() })
	x, y := c.layout.tradeAxes(medians, slices.Concat(singles...))
	chart.height = plotHeight
	chart.body = func(area draw.Canvas) {
		drawPanel(area, x, y, func(p panel) {
			labels := labeller{panel: p, gaps: []vg.Length{6, 11, 18}}
			for i, checkpoints := range singles {
				var points []vg.Point
				for _, cp := range checkpoints {
					points = append(points, p.at(float64(cp.SizeBytes), float64(cp.Duration)))
				}
				for _, at := range apart(points, 2) {
					c.looks[i].tint(90).marker(p.Canvas, at, 2.2)
					labels.avoid(at, 2)
				}
			}
			drawMedians(&labels, medians, c.looks)
		})
	}
	return chart
}

// drawMedians labels every median. Those that would cover each other are called out.
func drawMedians(labels *labeller, medians []tradePoint, looks []look) {
	const size = 5
	p := labels.panel
	crowded := make([]bool, len(medians))
	for i, t := range medians {
		if !t.exists() {
			continue
		}
		for j, other := range medians {
			crowded[i] = crowded[i] || j != i && other.exists() && near(t.in(p), other.in(p), 2*size)
		}
		if !crowded[i] {
			looks[i].marker(p.Canvas, t.in(p), size)
		}
		t.whiskers(p)
		labels.avoid(t.in(p), size)
	}
	for i, t := range medians {
		label := short(t.label) + ": " + summary.Millis.Format(t.duration.Mean) + ", " + summary.Bytes.Format(t.size.Mean)
		if t.exists() && (crowded[i] || !labels.place(t.in(p), label)) {
			labels.callOut(t.in(p), looks[i], label)
		}
	}
}
