package charts

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

// lagCurve is a run's lag, summed over its sources, and what happened along it.
type lagCurve struct{ samples, completed, failed, restarts, rescalings []model.LagPoint }

func lagCurveOf(run runs.Run) (curve lagCurve) {
	for _, v := range run.Job.Vertices {
		// The sources are all sampled at the same moments.
		for i, sample := range run.Lag[v.Name].Series {
			if i == len(curve.samples) {
				curve.samples = append(curve.samples, model.LagPoint{At: sample.At})
			}
			curve.samples[i].Records += sample.Records
		}
	}
	if len(curve.samples) == 0 {
		return curve
	}
	for _, cp := range run.Checkpoints {
		switch end := curve.at(summary.End(cp)); cp.Status {
		case model.Completed:
			curve.completed = append(curve.completed, end)
		case model.Failed:
			curve.failed = append(curve.failed, end)
		}
	}
	for _, restart := range run.Restarts {
		// A mark after the rewind stays clear of the checkpoint that failed.
		after := curve.at(restart.At + 0.0005)
		if after.At = restart.At; restart.Cause == model.CauseRescale {
			curve.rescalings = append(curve.rescalings, after)
		} else {
			curve.restarts = append(curve.restarts, after)
		}
	}
	return curve
}

// at interpolates between samples. At a failure, it is the lag before the rewind.
func (c lagCurve) at(t model.Millis) model.LagPoint {
	i, _ := slices.BinarySearchFunc(c.samples, t, func(p model.LagPoint, t model.Millis) int { return cmp.Compare(p.At, t) })
	before, after := c.samples[max(i-1, 0)], c.samples[min(i, len(c.samples)-1)]
	point := model.LagPoint{At: t, Records: before.Records}
	if after.At > before.At {
		point.Records += int64(float64(after.Records-before.Records) * float64((t-before.At)/(after.At-before.At)))
	}
	return point
}

func (c comparison) lag() Chart {
	chart := Chart{
		Name:     "lag",
		Title:    title(c.Scenario.Name, "lag over time"),
		Subtitle: "The lag in the sources' logs" + c.ofFirstSeed() + ", without what waits in network buffers. Markers are completed checkpoints. Where variants agree, their marks take turns.",
		legend:   variantKeys(c.variants, true),
	}
	var curves []lagCurve
	var end float64
	var lags []float64
	for _, run := range c.Runs {
		curve := lagCurveOf(run)
		curves = append(curves, curve)
		for _, sample := range curve.samples {
			end, lags = max(end, float64(sample.At)), append(lags, float64(sample.Records)*1.12) // with room for a restart's arrow
		}
	}
	if slices.ContainsFunc(curves, func(c lagCurve) bool { return len(c.failed) > 0 }) {
		chart.legend = append(chart.legend, markKey("failed checkpoint", cross))
	}
	if slices.ContainsFunc(curves, func(c lagCurve) bool { return len(c.restarts) > 0 }) {
		chart.legend = append(chart.legend, markKey("restart", func(c draw.Canvas, colour color.Color, at vg.Point) {
			restartMark(c, colour, vg.Point{X: at.X, Y: at.Y - 8})
		}))
	}
	if slices.ContainsFunc(curves, func(c lagCurve) bool { return len(c.rescalings) > 0 }) {
		chart.legend = append(chart.legend, markKey("rescaling", func(c draw.Canvas, colour color.Color, at vg.Point) {
			rescalingMark(c, colour, vg.Point{X: at.X, Y: at.Y - 8})
		}))
	}
	chart.data = func(row func(...string)) {
		row("variant", "event", "time_ms", "lag_records")
		for i, curve := range curves {
			events := []string{"sample", "checkpoint-completed", "checkpoint-failed", "restart", "rescaling"}
			for n, points := range [][]model.LagPoint{curve.samples, curve.completed, curve.failed, curve.restarts, curve.rescalings} {
				for _, p := range points {
					row(plain.Cell(c.variants[i]), events[n], plain.Number(p.At), plain.Number(p.Records))
				}
			}
		}
	}
	chart.AllZero = allZero(lags)
	x, y := linear("Time", millis, end/1.04, 10).padded(), c.layout.Y.or(false).axis("Records not yet read", counts, lags).padded()
	return chart.plot(x, y, func(p panel) { drawLags(p, curves, c.looks) })
}

func drawLags(p panel, curves []lagCurve, looks []look) {
	place := func(lags []model.LagPoint) (points []vg.Point) {
		for _, lag := range lags {
			points = append(points, p.at(float64(lag.At), float64(lag.Records)))
		}
		return points
	}
	var completed, failed, restarts, rescalings [][]vg.Point // of each variant
	for i, curve := range curves {
		looks[i].line(p.Canvas, outline(place(curve.samples))...)
		completed, failed = append(completed, place(curve.completed)), append(failed, place(curve.failed))
		restarts, rescalings = append(restarts, place(curve.restarts)), append(rescalings, place(curve.rescalings))
	}
	drawCheckpoints(p, completed, failed, looks)
	for i, points := range takeTurns(restarts, 2*markerSize) {
		for _, at := range points {
			restartMark(p.Canvas, looks[i].colour, at)
		}
	}
	for i, points := range takeTurns(rescalings, 2*markerSize) {
		for _, at := range points {
			rescalingMark(p.Canvas, looks[i].colour, at)
		}
	}
}

// rescalingMark is a line that forks above a rescaling.
func rescalingMark(c draw.Canvas, colour color.Color, at vg.Point) {
	fork := vg.Point{X: at.X, Y: at.Y + 9}
	c.StrokeLines(draw.LineStyle{Color: colour, Width: 1.2},
		[]vg.Point{{X: at.X, Y: at.Y + 3}, fork}, []vg.Point{{X: at.X - 3.5, Y: at.Y + 14}, fork, {X: at.X + 3.5, Y: at.Y + 14}})
}

// restartMark is an arrow that points down at a restart.
func restartMark(c draw.Canvas, colour color.Color, at vg.Point) {
	tip := at.Y + 3
	c.StrokeLine2(draw.LineStyle{Color: colour, Width: 1}, at.X, tip+3, at.X, tip+11)
	c.FillPolygon(colour, []vg.Point{{X: at.X, Y: tip}, {X: at.X - 2.3, Y: tip + 5}, {X: at.X + 2.3, Y: tip + 5}})
}
