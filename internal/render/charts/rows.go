package charts

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

const (
	rowHeight     vg.Length = 15
	headingHeight vg.Length = 18
	axisHeight    vg.Length = 40
	mostRows                = 12 // of subtasks, in a block
	mostBlocks              = 8
)

// block is one variant's rows of bars, over an axis of its own.
type block struct {
	heading string
	note    string // under the heading
	look    look
	axis    func(length vg.Length) axis
	labels  []string
	// row draws row i, whose middle is at height y.
	row func(p panel, i int, y vg.Length)
}

func (b block) height() vg.Length {
	return b.top() + rowHeight*vg.Length(len(b.labels)) + axisHeight
}

// top is the room above its rows.
func (b block) top() vg.Length {
	if b.note == "" {
		return headingHeight
	}
	return headingHeight + lineHeight
}

// stack gives the chart a body of blocks, one under another.
func (c Chart) stack(blocks []block) Chart {
	c.Subtitle += leftOut(len(blocks) - mostBlocks)
	blocks = blocks[:min(len(blocks), mostBlocks)]
	var labels []string
	for _, b := range blocks {
		c.height += b.height()
		labels = append(labels, b.labels...)
	}
	c.body = func(area draw.Canvas) {
		gutter, stretch := gutterFor(labels, area.Size().X), area.Size().Y/c.height
		for _, b := range blocks {
			height := b.height() * stretch
			drawHeading(area, b.look, b.heading)
			if b.note != "" {
				area.FillText(noteStyle, vg.Point{X: area.Min.X + 12, Y: area.Max.Y - headingHeight - 3}, fit(noteStyle, b.note, area.Size().X-12))
			}
			drawPanel(draw.Crop(area, gutter, 0, area.Size().Y-height+6, -b.top()), b.axis(area.Size().X-gutter), axis{}, func(p panel) {
				drawRowLabels(p, b.labels, area.Min.X, gutter)
				for i := range b.labels {
					b.row(p, i, rowMiddle(p, i, len(b.labels)))
				}
			})
			area.Max.Y -= height
		}
	}
	return c
}

// drawHeading names a variant at the top of an area.
func drawHeading(area draw.Canvas, l look, heading string) {
	middle := area.Max.Y - headingHeight/2 + 1
	l.marker(area, vg.Point{X: area.Min.X + 4, Y: middle}, 3.5)
	area.FillText(headingStyle, vg.Point{X: area.Min.X + 12, Y: middle}, fit(headingStyle, heading, area.Size().X-12))
}

// leftOut says, for a subtitle, that there was no room for some variants.
func leftOut(variants int) string {
	if variants <= 0 {
		return ""
	}
	return fmt.Sprintf(" The CSV file has %d more of the variants.", variants)
}

// gutterFor is the room that row labels get, in an area that is so wide.
func gutterFor(labels []string, room vg.Length) (gutter vg.Length) {
	for _, label := range labels {
		gutter = max(gutter, tickStyle.Width(fit(tickStyle, label, min(width/4, 0.36*room)))+5)
	}
	return gutter
}

// drawRowLabels names a panel's rows, in a gutter that starts at left.
func drawRowLabels(p panel, labels []string, left, gutter vg.Length) {
	for i, label := range labels {
		p.FillText(flushRight(tickStyle), vg.Point{X: left + gutter - 3, Y: rowMiddle(p, i, len(labels))}, fit(tickStyle, label, gutter-4))
	}
}

// barsAxis is an axis of some length, with so much room for a figure beside the longest bar.
func barsAxis(label string, u unit, most float64, length, figure vg.Length) axis {
	return linear(label, u, most*float64(length/max(length-figure, length/2))/1.05, 9)
}

func rowMiddle(p panel, i, n int) vg.Length { return p.y(1 - (float64(i)+0.5)/float64(n)) }

// bar fills from one value to another, between two heights. However short, it shows.
func (p panel) bar(colour color.Color, from, to float64, bottom, top vg.Length) {
	if to > from {
		fill(p.Canvas, colour, vg.Point{X: p.x(from), Y: bottom}, vg.Point{X: max(p.x(to), p.x(from)+0.6), Y: top})
	}
}

// subtaskRow is a subtask in one checkpoint, with its phase if it did not acknowledge.
type subtaskRow struct {
	model.Subtask
	waiting model.Stage
}

func (r subtaskRow) label() string { return fmt.Sprintf("%s[%d]", r.Vertex, r.Index) }

func labelsOf(rows []subtaskRow) (labels []string) {
	for _, r := range rows {
		labels = append(labels, r.label())
	}
	return labels
}

// example is the checkpoint that stands for a variant.
type example struct {
	variant    int
	checkpoint model.Checkpoint
	rows       []subtaskRow // in the job's order
}

func (c comparison) examples() (all []example) {
	for i, run := range c.Runs {
		cp, ok := summary.Typical(run.Job, run.Result)
		if !ok {
			continue
		}
		var rows []subtaskRow
		for _, s := range cp.Subtasks {
			rows = append(rows, subtaskRow{Subtask: s})
		}
		for _, w := range cp.WaitingFor {
			rows = append(rows, subtaskRow{model.Subtask{Vertex: w.Vertex, Index: w.Index, EndToEnd: cp.Duration}, w.Phase})
		}
		position := map[string]int{}
		for n, v := range run.Job.Vertices {
			position[v.Name] = n
		}
		slices.SortFunc(rows, func(a, b subtaskRow) int { return cmp.Or(position[a.Vertex]-position[b.Vertex], a.Index-b.Index) })
		all = append(all, example{i, cp, rows})
	}
	return all
}

// largest keeps up to so many rows, in their order: each vertex's largest, and
// then the largest of the rest.
func largest(rows []subtaskRow, most int, size func(subtaskRow) float64) (kept []subtaskRow) {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(rows[b]), size(rows[a])) })
	var firsts, rest []int
	seen := map[string]bool{}
	for _, i := range order {
		if vertex := rows[i].Vertex; seen[vertex] {
			rest = append(rest, i)
		} else {
			firsts, seen[vertex] = append(firsts, i), true
		}
	}
	order = append(firsts, rest...)[:min(len(order), most)]
	slices.Sort(order)
	for _, i := range order {
		kept = append(kept, rows[i])
	}
	return kept
}

// selection says, under a heading, that rows were left out.
func selection(shown, all []subtaskRow, which string) string {
	if len(shown) == len(all) {
		return ""
	}
	return fmt.Sprintf("%d of %d subtasks, each vertex's %s", len(shown), len(all), which)
}
