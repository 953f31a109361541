package charts

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

const (
	noneCompleted = "No checkpoint completed."
	noneMeasured  = "No checkpoint completed after the warm-up."
)

// cutOff reports whether the end of the run stopped a checkpoint so early that it says nothing.
func cutOff(cp model.Checkpoint, figures summary.Summary) bool {
	return cp.Status == model.InProgress && cp.Duration <= figures.Duration.Max
}

func (c comparison) duration() Chart {
	shown := make([][]model.Checkpoint, len(c.Runs))
	for i, run := range c.Runs {
		shown[i] = slices.DeleteFunc(slices.Clone(run.Checkpoints), func(cp model.Checkpoint) bool { return cutOff(cp, c.Seeds[i][0]) })
	}
	chart := Chart{Name: "duration", Title: title(c.Scenario.Name, "checkpoint duration")}
	return c.history(chart, shown, series{durationLabel, "duration_ms", summary.DurationP50,
		func(cp model.Checkpoint) float64 { return float64(cp.Duration) }})
}

func (c comparison) size() Chart {
	shown := make([][]model.Checkpoint, len(c.Runs))
	for i, run := range c.Runs {
		shown[i] = slices.DeleteFunc(slices.Clone(run.Checkpoints), func(cp model.Checkpoint) bool { return cp.Status != model.Completed })
	}
	chart := Chart{Name: "size", Title: title(c.Scenario.Name, "checkpoint size"), Subtitle: "State and persisted in-flight data."}
	return c.history(chart, shown, series{sizeLabel, "size_bytes", summary.Size,
		func(cp model.Checkpoint) float64 { return float64(cp.SizeBytes) }})
}

// series is one figure of each checkpoint.
type series struct {
	label, column string
	median        summary.Metric
	of            func(model.Checkpoint) float64
}

// gist is for a variant's key: its median or, where the state grows, its first and last figure.
func (s series) gist(run runs.Run, seeds summary.Seeds) string {
	median := seeds.Band(s.median)
	if median.N == 0 {
		return ""
	}
	format := s.median.Unit.Format
	completed := slices.DeleteFunc(slices.Clone(run.Checkpoints), func(cp model.Checkpoint) bool { return !summary.Restorable(cp) })
	if run.Job.Grows() && len(completed) > 0 {
		if first, last := format(s.of(completed[0])), format(s.of(completed[len(completed)-1])); first != last {
			return " (from " + first + " to " + last + ")"
		}
	}
	return " (median " + format(median.Mean) + ")"
}

// history plots a series by checkpoint ID, with a line for each variant.
func (c comparison) history(chart Chart, shown [][]model.Checkpoint, s series) Chart {
	chart.data = func(row func(...string)) {
		row("variant", "checkpoint", "type", "status", "trigger_ms", s.column)
		for i, checkpoints := range shown {
			for _, cp := range checkpoints {
				row(plain.Cell(c.variants[i]), plain.Number(cp.ID), string(cp.Type), string(cp.Status), plain.Number(cp.Trigger), plain.Number(s.of(cp)))
			}
		}
	}
	var values []float64
	var last int64
	var unfinished, savepoints bool
	for _, checkpoints := range shown {
		for _, cp := range checkpoints {
			values, last = append(values, s.of(cp)), max(last, cp.ID)
			unfinished = unfinished || cp.Status != model.Completed
			savepoints = savepoints || cp.Type == model.TypeSavepoint
		}
	}
	if len(values) == 0 {
		return chart.empty(noneCompleted)
	}
	chart.legend = c.keys(true, func(i int) bool {
		return slices.ContainsFunc(shown[i], func(cp model.Checkpoint) bool { return cp.Status == model.Completed })
	})
	for i := range min(len(c.variants), mostKeys) {
		chart.legend[i].label += s.gist(c.Runs[i], c.Seeds[i])
	}
	if unfinished {
		chart.legend = append(chart.legend, markKey("did not complete", cross))
	}
	if savepoints {
		chart.legend = append(chart.legend, markKey("savepoint", ring))
	}
	x, y := linear("Checkpoint ID", counts, float64(last), 13), c.layout.Y.axis(s.label, unitOf(s.median.Unit), values).padded()
	x.min, x.max = min(0.5, 1-float64(last)/50), max(x.max, float64(last)+0.5)
	x.ticks = x.ticks[1:]
	if seeds := len(c.Seeds[0]); seeds > 1 {
		chart.Subtitle += fmt.Sprintf(" The checkpoints are those of the first seed, and each median is the mean over %d seeds.", seeds)
	}
	chart.AllZero = allZero(values) && !unfinished
	return chart.plot(x, y, func(p panel) {
		completed, failures := make([][]vg.Point, len(shown)), make([][]vg.Point, len(shown))
		for i, checkpoints := range shown {
			completed[i], failures[i] = drawHistory(p, c.looks[i], checkpoints, s)
		}
		if p.x(2)-p.x(1) < 6*markerSize { // there is no room for markers around each other
			completed = takeTurns(completed, 3*markerSize)
		}
		markers := crowd{size: markerSize}
		for i, points := range completed {
			markers.add(c.looks[i], points...)
		}
		markers.draw(p.Canvas)
		drawCrosses(p, failures, c.looks)
	})
}

// keys is the variants' legend, which says so of one that has nothing to draw.
func (c comparison) keys(lines bool, drawn func(variant int) bool) []key {
	keys := variantKeys(c.variants, lines)
	for i := range min(len(c.variants), mostKeys) {
		if !drawn(i) {
			keys[i].label += " (none completed)"
		}
	}
	return keys
}

// drawHistory draws one variant's line, and returns the places of the checkpoints to mark.
func drawHistory(p panel, l look, checkpoints []model.Checkpoint, s series) (completed, unfinished []vg.Point) {
	var all, savepoints []vg.Point
	for _, cp := range checkpoints {
		at := p.at(float64(cp.ID), s.of(cp))
		all = append(all, at)
		if cp.Status == model.Completed {
			completed = append(completed, at)
		} else {
			unfinished = append(unfinished, at)
		}
		if cp.Type == model.TypeSavepoint {
			savepoints = append(savepoints, at)
		}
	}
	l.line(p.Canvas, outline(all)...)
	for _, at := range apart(savepoints, 2*markerSize) {
		ring(p.Canvas, l.colour, at)
	}
	return spaced(completed), unfinished
}
