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

// tradeAxes are linear, so that a step in size can be weighed against a step in time.
func tradeAxes(points []tradePoint, singles []model.Checkpoint) (x, y axis) {
	var size, duration float64
	for _, t := range points {
		size, duration = max(size, t.size.High), max(duration, t.duration.High)
	}
	for _, cp := range singles {
		size, duration = max(size, float64(cp.SizeBytes)), max(duration, float64(cp.Duration))
	}
	return linear(sizeLabel, summary.Bytes, size, 9).padded(), linear(durationLabel, summary.Millis, duration, 7).padded()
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
		row(slices.Concat([]string{"variant"}, bandColumns(summary.Size), bandColumns(summary.DurationP50))...)
		for _, t := range medians {
			row(slices.Concat([]string{plain.Cell(t.label)}, bandCells(t.size), bandCells(t.duration))...)
		}
	}
	if !slices.ContainsFunc(medians, tradePoint.exists) {
		return chart.empty("No checkpoint completed after the warm-up.")
	}
	chart.legend = c.keys(false, func(i int) bool { return medians[i].exists() })
	x, y := tradeAxes(medians, slices.Concat(singles...))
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
			for i, t := range medians {
				if t.exists() {
					c.looks[i].marker(p.Canvas, t.in(p), 5)
					t.whiskers(p)
					labels.avoid(t.in(p), 5)
				}
			}
			for _, t := range medians {
				if t.exists() {
					labels.place(t.in(p), short(t.label)+": "+summary.Millis.Format(t.duration.Mean)+", "+summary.Bytes.Format(t.size.Mean))
				}
			}
		})
	}
	return chart
}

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

// place leaves the label out if there is no room for it.
func (l *labeller) place(at vg.Point, label string) {
	size := vg.Point{X: tickStyle.Width(label), Y: 10}
	for _, gap := range l.gaps {
		right, left, above, below := gap, -gap-size.X, gap-2, 2-gap-size.Y
		for _, offset := range []vg.Point{
			{X: right, Y: above}, {X: right + 2, Y: -size.Y / 2}, {X: left, Y: above}, {X: left - 2, Y: -size.Y / 2},
			{X: right, Y: below}, {X: left, Y: below},
		} {
			box := vg.Rectangle{Min: at.Add(offset), Max: at.Add(offset).Add(size)}
			if l.Contains(box.Min) && l.Contains(box.Max) && !slices.ContainsFunc(l.taken, func(r vg.Rectangle) bool {
				return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
			}) {
				l.FillText(tickStyle, vg.Point{X: box.Min.X, Y: box.Min.Y + size.Y/2}, label)
				l.taken = append(l.taken, box)
				return
			}
		}
	}
}
