package charts

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/analysis/growth"
	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// History draws the duration and the size of a real job's checkpoints, for the most urgent few jobs.
func History(r *history.Report, layout Layout) (all []Chart) {
	const most = 20
	for i, job := range r.Jobs[:min(len(r.Jobs), most)] {
		chart := pastOf(job).chart(layout.Y)
		if chart.Name = "history-plot"; len(r.Jobs) > 1 {
			chart.Name += fmt.Sprint("-", i+1)
		}
		all = append(all, chart)
	}
	return layout.finish(all, "")
}

// past is the part of a job's history that has times.
type past struct {
	job         *history.Job
	checkpoints []observed.Checkpoint
	restarts    []observed.Event
	from, to    observed.Time
}

func pastOf(job *history.Job) past {
	p := past{
		job:         job,
		checkpoints: slices.DeleteFunc(slices.Clone(job.History.Checkpoints), func(c observed.Checkpoint) bool { return c.At == 0 || c.InProgress }),
		restarts:    slices.DeleteFunc(slices.Clone(job.History.Restarts), func(r observed.Event) bool { return r.At == 0 }),
	}
	cover := func(t observed.Time) { p.from, p.to = min(cmp.Or(p.from, t), t), max(p.to, t) }
	for _, c := range p.checkpoints {
		cover(c.At)
	}
	for _, r := range p.restarts {
		cover(r.At)
	}
	return p
}

var (
	realLook    = look{colour: palette[0]}
	trendLook   = look{colour: palette[2], dash: dashes[1]}
	timeoutLook = look{colour: palette[6], dash: dashes[2]}
	restartLook = look{colour: palette[4]}
	failedInk   = palette[1]
)

func lineKey(label string, l look) key {
	return key{label, func(c draw.Canvas, at vg.Point) {
		half := vg.Point{X: sampleWidth/2 - 2}
		l.line(c, at.Sub(half), at.Add(half))
	}}
}

func (p past) chart(scale Scale) Chart {
	job := p.job
	chart := Chart{Title: title(cmp.Or(job.Name, job.ID, "A job"), "real checkpoints"), Subtitle: "Observed, not simulated. By this history alone: " + string(job.Status) + ".", height: 1.3 * plotHeight, elastic: true}
	chart.data = func(row func(...string)) {
		row("event", "checkpoint", "timestamp", "duration_ms", "size_bytes")
		for _, c := range p.checkpoints {
			row("checkpoint-"+string(c.Status()), plain.Number(c.ID), plain.Number(c.At), plain.Number(c.Duration.Milliseconds()), plain.Number(c.Size))
		}
		for _, r := range p.restarts {
			row("restart", "", plain.Number(r.At), "", "")
		}
	}
	if p.from == 0 {
		return chart.empty("No checkpoint or restart has a time.")
	}
	var durations, fullSizes []float64
	for _, c := range p.checkpoints {
		if durations = append(durations, float64(c.Duration.Milliseconds())); c.Failure == "" {
			fullSizes = append(fullSizes, float64(c.Size))
		}
	}
	// The timeout, and the trend up to it, are drawn where they do not squeeze the checkpoints into a corner.
	const near = 4
	end, timeout := float64(p.to-p.from), float64(job.History.Timeout.Milliseconds())
	if timeout > near*slices.Max(append(durations, 0)) {
		chart.Subtitle, timeout = chart.Subtitle+" The timeout is "+units.Duration(job.History.Timeout)+".", 0
	} else if timeout > 0 {
		if durations = append(durations, timeout); job.Slower != nil {
			if reached := float64(job.Slower.Last.At.Add(job.Slower.Reaches(timeout)) - p.from); reached < near*end {
				end = max(end, reached)
			}
		}
	}
	chart.legend = p.legend(timeout > 0)
	x := linear("Time since "+p.from.String()+" UTC", millis, end, 10).padded()
	slower := scale.or(false).axis("Duration", millis, durations).padded()
	drawDurations := func(in panel) {
		if timeout > 0 {
			timeoutLook.line(in.Canvas, in.at(0, timeout), in.at(x.max, timeout))
		}
		p.draw(in, job.Slower, true, func(c observed.Checkpoint) float64 { return float64(c.Duration.Milliseconds()) })
	}
	if len(positive(fullSizes)) == 0 {
		return chart.plot(x, slower, drawDurations)
	}
	larger := scale.or(false).axis("Full size", sizes, fullSizes).padded()
	chart.body = func(area draw.Canvas) {
		split := (area.Size().Y + x.depth(high, area.Size().X) - tickLength - tickGap - tickHeight - headGap) / 2
		upper, lower := draw.Crop(area, 0, 0, split+headGap, 0), draw.Crop(area, 0, 0, 0, split-area.Size().Y)
		// Each panel is set in by what its labels lack of the other's, so that both have one time axis.
		more := larger.depth(wide, lower.Size().Y) - slower.depth(wide, upper.Size().Y)
		bare := x
		bare.label = ""
		drawPanel(draw.Crop(upper, max(0, more), 0, 0, 0), bare, slower, drawDurations)
		drawPanel(draw.Crop(lower, max(0, -more), 0, 0, 0), x, larger, func(in panel) {
			p.draw(in, job.Larger, false, func(c observed.Checkpoint) float64 { return float64(c.Size) })
		})
	}
	return chart
}

func (p past) legend(timeout bool) (keys []key) {
	add := func(shown bool, k key) {
		if shown {
			keys = append(keys, k)
		}
	}
	has := func(status model.Status) bool {
		return slices.ContainsFunc(p.checkpoints, func(c observed.Checkpoint) bool { return c.Status() == status })
	}
	add(has(model.Completed), markKey("completed", func(c draw.Canvas, _ color.Color, at vg.Point) { realLook.marker(c, at, markerSize) }))
	add(has(model.Failed), markKey("failed", func(c draw.Canvas, _ color.Color, at vg.Point) { cross(c, failedInk, at) }))
	add(len(p.restarts) > 0, lineKey("restart", restartLook))
	add(p.job.Slower != nil || p.job.Larger != nil, lineKey("trend", trendLook))
	add(timeout, lineKey("timeout", timeoutLook))
	return keys
}

func (p past) draw(in panel, trend *growth.Trend, withFailed bool, value func(observed.Checkpoint) float64) {
	var restarts, completed, failed []vg.Point
	for _, r := range p.restarts {
		restarts = append(restarts, vg.Point{X: in.x(float64(r.At - p.from)), Y: in.Min.Y})
	}
	for _, at := range apart(restarts, 2) {
		restartLook.line(in.Canvas, at, vg.Point{X: at.X, Y: in.Max.Y})
	}
	if trend != nil {
		trendLook.line(in.Canvas, p.trendIn(in, trend)...)
	}
	// A line over failed checkpoints would show figures that the job never had.
	from := 0
	endLine := func() {
		if len(completed) > from+1 {
			realLook.line(in.Canvas, outline(completed[from:])...)
		}
		from = len(completed)
	}
	for _, c := range p.checkpoints {
		if at := in.at(float64(c.At-p.from), value(c)); c.Failure == "" {
			completed = append(completed, at)
		} else if endLine(); withFailed {
			failed = append(failed, at)
		}
	}
	endLine()
	if len(completed) <= mostMarks {
		for _, at := range completed {
			realLook.marker(in.Canvas, at, markerSize)
		}
	} else { // dots, since a marker's white edge would hide its neighbours
		dot := vg.Point{X: 0.6, Y: 0.6}
		for _, at := range apart(completed, 1) {
			fill(in.Canvas, realLook.colour, at.Sub(dot), at.Add(dot))
		}
	}
	for _, at := range apart(failed, 2*markerSize) {
		cross(in.Canvas, failedInk, at)
	}
}

// trendIn follows a trend to the edge of the panel, in steps, as it bends on a log axis.
func (p past) trendIn(in panel, t *growth.Trend) (points []vg.Point) {
	const steps = 100
	first, last := float64(t.First.At-p.from), float64(t.Last.At-p.from)
	for i := range steps + 1 {
		x := first + float64((in.across.max-first)*float64(i)/steps)
		if y := t.Now + float64(t.PerSecond*(x-last)/1000); y > max(0, in.up.min) && y <= in.up.max {
			points = append(points, in.at(x, y))
		}
	}
	return points
}
