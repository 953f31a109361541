package charts

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// quantity is a metric with its name on an axis.
type quantity struct {
	label string
	summary.Metric
}

var recoveryCosts = []quantity{
	{"Replay", summary.Replay}, {"Drain", summary.Drain},
	{"Redone records", summary.Redone}, {"Duplicate records", summary.Duplicates},
}

func (c comparison) recovery() Chart {
	chart := Chart{
		Name:  "recovery",
		Title: title(c.Scenario.Name, "the cost of a recovery"),
		Subtitle: "Replay is the longest that a subtask spent INITIALIZING; drain runs until the last persisted record is processed." +
			bandNote(len(c.Seeds[0]), "whiskers"),
	}
	chart.data = func(row func(...string)) {
		columns := []string{"variant", "failure_added", "recovery_cut_short"}
		for _, q := range recoveryCosts {
			columns = append(columns, bandColumns(q.Metric)...)
		}
		row(columns...)
		for i, seeds := range c.Seeds {
			cells := []string{plain.Cell(c.variants[i]), strconv.FormatBool(seeds.Any(summary.FailureAdded)), strconv.FormatBool(seeds.Any(summary.CutShort))}
			for _, q := range recoveryCosts {
				cells = append(cells, bandCells(seeds.Band(q.Metric))...)
			}
			row(cells...)
		}
	}
	if !c.Any(summary.Restarted) && !c.Any(summary.FailureAdded) {
		return chart.empty("There was no restart, and no completed checkpoint to restore.")
	}

	labels := slices.Clone(c.variants[:min(len(c.variants), mostKeys)])
	chart.Subtitle += leftOut(len(c.variants) - len(labels))
	const added = "in an extra run, with one failure added just after the median checkpoint."
	if c.Any(summary.Restarted) {
		chart.Subtitle += " Times are the longest, and records the total, over a run's restarts."
		for i := range labels {
			if c.Seeds[i].Any(summary.FailureAdded) {
				labels[i] += " *"
			}
		}
		if c.Any(summary.FailureAdded) {
			chart.Subtitle += " * Did not restart, so measured " + added
		}
	} else {
		chart.Subtitle += " Measured " + added
	}
	chart.height = 2 * (axisHeight + (rowHeight+3)*vg.Length(len(labels)))
	chart.body = func(area draw.Canvas) {
		gutter := gutterFor(labels) + 12
		tiles := draw.Tiles{Rows: 2, Cols: 2, PadLeft: gutter, PadX: 14, PadY: 10}
		for n, q := range recoveryCosts {
			c.drawCost(tiles.At(area, n%2, n/2), q, len(labels), func(p panel, i int, y vg.Length) {
				if n%2 == 0 {
					c.looks[i].marker(p.Canvas, vg.Point{X: area.Min.X + gutter - 7, Y: y}, markerSize)
					p.FillText(flushRight(tickStyle), vg.Point{X: area.Min.X + gutter - 14, Y: y}, fit(tickStyle, labels[i], gutter-16))
				}
			})
		}
	}
	return chart
}

// drawCost draws a bar for each of the first n variants.
func (c comparison) drawCost(area draw.Canvas, q quantity, n int, label func(p panel, i int, y vg.Length)) {
	// Both times share a scale, and so do both counts.
	most := 0.0
	for _, seeds := range c.Seeds[:n] {
		for _, other := range recoveryCosts {
			if other.Unit == q.Unit {
				most = max(most, seeds.Band(other.Metric).High)
			}
		}
	}
	if area.Size().X < 170 { // as on a phone
		q.label = strings.TrimSuffix(q.label, " records")
	}
	drawPanel(area, linear(q.label, q.Unit, most*1.3, 5), axis{}, func(p panel) {
		for i, seeds := range c.Seeds[:n] {
			y, band := rowMiddle(p, i, n), seeds.Band(q.Metric)
			label(p, i, y)
			p.bar(c.looks[i].colour, 0, band.Mean, y-5.5, y+5.5)
			whisker(p.Canvas, vg.Point{X: p.x(band.Low), Y: y}, vg.Point{X: p.x(band.High), Y: y})
			value := q.Unit.Format(band.Mean)
			if band.N == 0 {
				value = "nothing to restore"
			} else if q.Unit == summary.Millis && band.Mean > 0 && seeds.Any(summary.CutShort) {
				value = "≥ " + value
			}
			p.FillText(tickStyle, vg.Point{X: p.x(band.High) + 4, Y: y}, value)
		}
	})
}
