package charts

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// The phases' colours are far apart in lightness, and none is a variant's.
var (
	startDelayColour = rgb(0xdccfae)
	alignmentColour  = rgb(0xa184bd)
	syncColour       = rgb(0x000000)
	asyncColour      = rgb(0x3b6470)
)

func (c comparison) timeline() Chart {
	chart := Chart{
		Name:     "timeline",
		Title:    title(c.Scenario.Name, "one checkpoint, subtask by subtask"),
		Subtitle: "Each variant has its own time scale. A row's upper lane is the barriers, and its lower lane the snapshot.",
		legend: []key{
			swatchKey("Start Delay", startDelayColour), swatchKey("Alignment", alignmentColour),
			swatchKey("Sync", syncColour), swatchKey("Async", asyncColour), markKey("Acknowledged", acknowledgement),
		},
	}
	examples := c.examples()
	chart.data = func(row func(...string)) {
		row("variant", "checkpoint", "vertex", "index", "waiting_in",
			"start_delay_ms", "alignment_ms", "sync_start_ms", "sync_ms", "async_ms", "end_to_end_ms")
		for _, e := range examples {
			for _, r := range e.rows {
				cells := []string{plain.Cell(c.variants[e.variant]), plain.Number(e.checkpoint.ID), plain.Cell(r.Vertex), plain.Number(r.Index), string(r.waiting)}
				for _, took := range []model.Millis{r.StartDelay, r.Alignment, r.SyncStart, r.Sync, r.Async, r.EndToEnd} {
					cell := ""
					if r.waiting == "" {
						cell = plain.Number(took)
					}
					cells = append(cells, cell)
				}
				row(cells...)
			}
		}
	}
	if len(examples) == 0 {
		return chart.empty("No checkpoint was triggered.")
	}
	var blocks []block
	for _, e := range examples {
		cp := e.checkpoint
		rows := largest(e.rows, mostRows, endToEnd)
		blocks = append(blocks, block{
			heading: fmt.Sprintf("%s: %s %d, %s", short(c.variants[e.variant]), cp.Type, cp.ID, outcome(cp)),
			note:    selection(rows, e.rows, "slowest"),
			look:    c.looks[e.variant],
			axis:    func(length vg.Length) axis { return phasesAxis(float64(cp.Duration), length) },
			labels:  labelsOf(rows),
			row:     func(p panel, i int, y vg.Length) { drawPhases(p, rows[i], y) },
		})
	}
	return chart.stack(blocks)
}

// phasesAxis has room for the mark of the last acknowledgement.
func phasesAxis(longest float64, length vg.Length) axis {
	return barsAxis("Time since the trigger", millis, longest, length, max(7, length/21))
}

func endToEnd(r subtaskRow) float64 { return float64(r.EndToEnd) }

func outcome(cp model.Checkpoint) string {
	if cp.Status != model.Completed {
		return fmt.Sprintf("%s after %s", inWords(cp.FailureReason), units.Millis(cp.Duration))
	}
	return units.Millis(cp.Duration)
}

func drawPhases(p panel, r subtaskRow, y vg.Length) {
	const lane = 5.5
	if r.waiting != "" {
		p.bar(faint, 0, float64(r.EndToEnd), y-lane, y+lane)
		end := p.x(float64(r.EndToEnd))
		cross(p.Canvas, ink, vg.Point{X: end, Y: y})
		if end > p.Center().X { // the words go in the bar, or else after it
			p.Max.X, end = end-2*markerSize, p.Min.X
		}
		at, stage := vg.Point{X: end + 2*markerSize, Y: y}, "still in "+inWords(r.waiting)
		if whole := "no acknowledgement: " + stage; at.X+wide(whole) <= p.Max.X {
			stage = whole
		}
		p.note(at, stage)
		return
	}
	barrier, synced := float64(r.StartDelay), float64(r.SyncStart+r.Sync)
	p.bar(startDelayColour, 0, barrier, y, y+lane)
	p.bar(alignmentColour, barrier, barrier+float64(r.Alignment), y, y+lane)
	p.bar(asyncColour, synced, synced+float64(r.Async), y-lane, y)
	p.bar(syncColour, float64(r.SyncStart), synced, y-lane, y)
	// The acknowledgement is on its way.
	p.StrokeLine2(draw.LineStyle{Color: grey, Width: 0.5}, p.x(synced+float64(r.Async)), y, p.x(float64(r.EndToEnd)), y)
	acknowledgement(p.Canvas, ink, vg.Point{X: p.x(float64(r.EndToEnd)), Y: y})
}

// acknowledgement points at a moment from its right, so that it hides no short phase.
func acknowledgement(c draw.Canvas, colour color.Color, at vg.Point) {
	c.FillPolygon(colour, []vg.Point{at, {X: at.X + 4.5, Y: at.Y + 2.7}, {X: at.X + 4.5, Y: at.Y - 2.7}})
}

func inWords[T ~string](name T) string { return strings.ReplaceAll(string(name), "-", " ") }
