package charts

import (
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// partColours are those of [summary.Parts]. Each has a lightness of its own, neighbours are far apart, and none is a variant's.
var partColours = []color.Color{rgb(0xf6f6f6), rgb(0x111111), rgb(0xb094cc), rgb(0x7a2e3a), rgb(0xdccfae), rgb(0x417f8c)}

func (c comparison) recovery() Chart {
	chart := Chart{Name: "recovery", Title: title(c.Scenario.Name, "recovery from end to end"), data: c.recoveryData}
	if !c.Any(summary.Restarted) && !c.Any(summary.FailureAdded) {
		return chart.empty("There was no restart, and no completed checkpoint to restore.")
	}
	labels := slices.Clone(c.variants[:min(len(c.variants), mostKeys)])
	chart.Subtitle = c.recoveryTerms() + bandNote(len(c.Seeds[0]), "whiskers") + leftOut(len(c.variants)-len(labels))
	for i, part := range summary.Parts {
		if slices.ContainsFunc(c.Seeds, func(seeds summary.Seeds) bool { return seeds.Band(part.Metric).Mean > 0 }) {
			chart.legend = append(chart.legend, swatchKey(words.Capital(part.Label), partColours[i]))
		}
	}
	most := 0.0
	for i := range labels {
		most = max(most, c.Seeds[i].Band(summary.RecoveryTime).High)
		if c.Any(summary.Restarted) && c.Seeds[i].Any(summary.FailureAdded) {
			labels[i] += " *"
		}
		if c.Seeds[i].Any(summary.GivesUp) {
			labels[i] += " †"
		}
	}
	chart.height = axisHeight + 2*rowHeight*vg.Length(len(labels))
	chart.body = func(area draw.Canvas) {
		gutter := gutterFor(labels, area.Size().X) + 12
		x := barsAxis("Time since the failure", millis, most, area.Size().X-gutter, 55)
		drawPanel(draw.Crop(area, gutter, 0, 0, 0), x, axis{}, func(p panel) {
			for i, label := range labels {
				y := rowMiddle(p, i, len(labels))
				c.looks[i].marker(p.Canvas, vg.Point{X: area.Min.X + gutter - 7, Y: y}, markerSize)
				p.FillText(flushRight(tickStyle), vg.Point{X: area.Min.X + gutter - 14, Y: y}, fit(tickStyle, label, gutter-16))
				drawParts(p, c.Seeds[i], y)
			}
		})
	}
	return chart
}

// recoveryTerms says, for a subtitle, which recovery the bars show.
func (c comparison) recoveryTerms() string {
	const added = "an extra run, with one failure added " + runs.WorstMoment + "."
	terms := "Measured in " + added
	if c.Any(summary.Restarted) {
		terms = "Each run's slowest recovery, from a failure or a rescaling."
		if c.Any(summary.FailureAdded) {
			terms += " * Did not restart, so measured in " + added
		}
	}
	if c.Any(summary.Unrecovered) {
		terms += " ≥ The job had not recovered by then."
	}
	if c.Any(summary.GivesUp) {
		terms += " † Its restart strategy gives up; this is for one that does not."
	}
	return terms
}

// drawParts draws one variant's bar, whose middle is at height y.
func drawParts(p panel, seeds summary.Seeds, y vg.Length) {
	total := seeds.Band(summary.RecoveryTime)
	if total.N == 0 {
		p.note(vg.Point{X: p.x(0) + 4, Y: y}, "nothing to restore")
		return
	}
	from := 0.0
	for i, part := range summary.Parts {
		to := from + seeds.Band(part.Metric).Mean
		if to > from {
			box(p.Canvas, partColours[i], vg.Point{X: p.x(from), Y: y - 9}, vg.Point{X: p.x(to), Y: y + 9})
		}
		from = to
	}
	whisker(p.Canvas, vg.Point{X: p.x(total.Low), Y: y}, vg.Point{X: p.x(total.High), Y: y})
	p.note(vg.Point{X: p.x(total.High) + 4, Y: y}, runs.AtLeast(summary.Millis.Format(total.Mean), seeds.Any(summary.Unrecovered)))
}

func (c comparison) recoveryData(row func(...string)) {
	// Replay, drain and the records are not drawn, but scripts read them from their places.
	metrics := []summary.Metric{summary.Replay, summary.Drain, summary.Redone, summary.Duplicates, summary.RecoveryTime}
	for _, part := range summary.Parts {
		metrics = append(metrics, part.Metric)
	}
	columns := []string{"variant", "failure_added", "recovery_cut_short"}
	for _, m := range metrics {
		columns = append(columns, bandColumns(m.Name)...)
	}
	row(append(columns, "recovery_at_least", "gives_up")...)
	for i, seeds := range c.Seeds {
		flag := func(test func(summary.Summary) bool) string { return strconv.FormatBool(seeds.Any(test)) }
		cells := []string{plain.Cell(c.variants[i]), flag(summary.FailureAdded), flag(summary.CutShort)}
		for _, m := range metrics {
			cells = append(cells, bandCells(seeds.Band(m))...)
		}
		row(append(cells, flag(summary.Unrecovered), flag(summary.GivesUp))...)
	}
}
