package charts

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
)

const (
	// landscapeRows is how many rows of subtasks fit on a slide, for all variants together.
	landscapeRows = 21
	slideShape    = 16.0 / 9
)

// landscape is the timeline for a slide. All variants are over one time axis, so
// that their bars can be compared.
func (c comparison) landscape() Chart {
	chart, examples := c.timeline(), c.examples()
	chart.Name = "timeline-landscape"
	if len(examples) == 0 {
		return chart
	}
	chart.Subtitle = "Each variant's median checkpoint"
	if slices.ContainsFunc(c.Seeds, func(seeds summary.Seeds) bool { return seeds[0].Duration.N == 0 }) {
		chart.Subtitle += ", or its longest if none completed after the warm-up"
	}
	chart.Subtitle += ". A row's upper lane is the barriers, and its lower lane the snapshot." + leftOut(len(examples)-mostBlocks)
	examples = examples[:min(len(examples), mostBlocks)]
	var labels []string
	var longest float64
	var widestName vg.Length
	lines, thinned := 0, false
	for i, e := range examples {
		rows := largest(e.rows, landscapeRows/len(examples), endToEnd)
		examples[i].rows, thinned = rows, thinned || len(rows) < len(e.rows)
		labels, longest = append(labels, labelsOf(rows)...), max(longest, float64(e.checkpoint.Duration))
		lines += examples[i].lines()
		widestName = max(widestName, headingStyle.Width(c.variants[e.variant]), wide(outcome(e.checkpoint)))
	}
	if thinned {
		chart.Subtitle += " Only the slowest subtasks are drawn."
	}
	chart.height = max(plotHeight*min(1, c.layout.leastRoom()/width), (rowHeight-1)*vg.Length(lines)+axisHeight)
	chart.wider = max(0, (chart.outerHeight(width)+chart.height)*slideShape-width)
	chart.body = func(area draw.Canvas) {
		namesWidth := min(widestName+16, 105, 0.3*area.Size().X)
		gutter := namesWidth + gutterFor(labels, area.Size().X-namesWidth)
		drawPanel(draw.Crop(area, gutter, 0, 0, 0), phasesAxis(longest, area.Size().X-gutter), axis{}, func(p panel) {
			line := 0
			for _, e := range examples {
				top := p.y(1 - float64(line)/float64(lines))
				p.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5}, area.Min.X, top, p.Max.X, top)
				names := draw.Crop(area, 0, namesWidth-area.Size().X, 0, top-area.Max.Y)
				drawHeading(names, c.looks[e.variant], c.variants[e.variant])
				p.FillText(tickStyle, vg.Point{X: area.Min.X + 12, Y: top - headingHeight - 2}, fit(tickStyle, outcome(e.checkpoint), namesWidth-12))
				for i, r := range e.rows {
					y := rowMiddle(p, line+i, lines)
					p.FillText(flushRight(tickStyle), vg.Point{X: area.Min.X + gutter - 3, Y: y}, fit(tickStyle, r.label(), gutter-namesWidth-4))
					drawPhases(p, r, y)
				}
				line += e.lines()
			}
		})
	}
	return chart
}

// lines is the rows that a variant takes in landscape. Its name and its duration need two.
func (e example) lines() int { return max(2, len(e.rows)) }
