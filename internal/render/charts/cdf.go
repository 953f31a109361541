package charts

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// distribution is how long a run's checkpoints took after the warm-up.
type distribution struct {
	completed  []float64 // in order
	unfinished []float64 // how long each of the others ran
	// failedEarly counts those that failed in the warm-up.
	failedEarly int
}

func distributionOf(run runs.Run, figures summary.Summary) (d distribution) {
	for _, cp := range summary.Measured(run.Job, run.Result) {
		d.completed = append(d.completed, float64(cp.Duration))
	}
	slices.Sort(d.completed)
	for _, cp := range run.Checkpoints {
		switch {
		case cp.Status == model.Completed, cp.Type == model.TypeSavepoint, cutOff(cp, figures):
		case cp.Trigger.Duration() >= run.Job.Warmup:
			d.unfinished = append(d.unfinished, float64(cp.Duration))
		default:
			d.failedEarly++
		}
	}
	return d
}

// share is that of all the checkpoints which n are. Those that never complete count
// too, or else a variant would look fast by failing its slow ones.
func (d distribution) share(n int) float64 { return float64(n) / float64(d.count()) }

func (d distribution) count() int { return len(d.completed) + len(d.unfinished) }

// tally is for a variant's key.
func (d distribution) tally() string {
	switch {
	case d.count() == 0:
		return " (none after the warm-up)"
	case len(d.unfinished) > 0:
		return fmt.Sprintf(" (%d of %d did not complete)", len(d.unfinished), d.count())
	}
	return fmt.Sprintf(" (n = %d)", d.count())
}

// cdf plots the share of the checkpoints that complete within each duration.
func (c comparison) cdf() Chart {
	chart := Chart{
		Name:     "duration-cdf",
		Title:    title(c.Scenario.Name, "distribution of checkpoint durations"),
		Subtitle: "The checkpoints" + c.ofFirstSeed() + " after the warm-up.",
		legend:   variantKeys(c.variants, true),
	}
	var all []distribution
	var values []float64
	for i, run := range c.Runs {
		d := distributionOf(run, c.Seeds[i][0])
		if all, values = append(all, d), slices.Concat(values, d.completed, positive(d.unfinished)); i < mostKeys {
			chart.legend[i].label += d.tally()
		}
	}
	chart.data = func(row func(...string)) {
		row("variant", "completed", "duration_ms", "share")
		for i, d := range all {
			for n, took := range d.completed {
				row(plain.Cell(c.variants[i]), "true", plain.Number(took), plain.Number(units.Round(d.share(n+1), 6)))
			}
			for _, ran := range d.unfinished {
				row(plain.Cell(c.variants[i]), "false", plain.Number(ran), "")
			}
		}
	}
	if len(values) == 0 {
		return chart.empty("No checkpoint was triggered after the warm-up.")
	}
	if slices.ContainsFunc(all, func(d distribution) bool { return len(d.unfinished) > 0 }) {
		chart.Subtitle += " A line ends below 100% by the share that failed or did not finish."
		chart.legend = append(chart.legend, markKey("ran so long, and did not complete", cross))
	}
	if slices.ContainsFunc(all, func(d distribution) bool { return d.failedEarly > 0 }) {
		chart.Subtitle += " Some in the warm-up did not complete, and are not counted."
	}
	x, y := c.layout.X.axis(durationLabel, millis, values).padded(), linear("Checkpoints completed", shares, 1, 6).padded()
	return chart.plot(x, y, func(p panel) { drawDistributions(p, all, c.looks) })
}

func drawDistributions(p panel, all []distribution, looks []look) {
	completed, unfinished := make([][]vg.Point, len(all)), make([][]vg.Point, len(all))
	for i, d := range all {
		var steps []vg.Point
		for n, took := range d.completed {
			steps = append(steps, p.at(took, d.share(n)), p.at(took, d.share(n+1)))
			completed[i] = append(completed[i], steps[len(steps)-1])
		}
		for _, ran := range d.unfinished {
			sooner, _ := slices.BinarySearch(d.completed, ran)
			unfinished[i] = append(unfinished[i], p.at(ran, d.share(sooner)))
		}
		if len(d.completed) == 0 {
			steps = []vg.Point{{X: p.Min.X, Y: p.y(0)}}
		}
		if d.count() > 0 {
			looks[i].line(p.Canvas, outline(append(steps, vg.Point{X: p.Max.X, Y: p.y(d.share(len(d.completed)))}))...)
		}
	}
	drawCheckpoints(p, completed, unfinished, looks)
}
