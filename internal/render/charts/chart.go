// Package charts draws comparisons and sweeps, as SVG, PNG and PDF, with their data as CSV.
//
// A variant has one colour, one marker and one dash in every chart, so that the
// charts also read in greyscale. A mark always stands at its value: only labels move.
package charts

import (
	"encoding/csv"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Sizes are in points, before a [Layout] enlarges or shrinks the drawing.
const (
	width       vg.Length = 520 // that of a page's text
	plotHeight  vg.Length = 240
	titleHeight vg.Length = 16 // of one line
	lineHeight  vg.Length = 12
	headGap     vg.Length = 8
)

// Chart is one figure.
type Chart struct {
	// Name is the stem of its files. In a folder it is fixed, and never comes from a scenario.
	Name     string
	Title    string
	Subtitle string
	// AllZero says that every figure in it is 0, so that it is not worth drawing.
	AllZero bool

	legend []key
	height vg.Length // of the body
	// elastic is true for a body that may be lower than its height. Rows of text may not.
	elastic bool
	wider   vg.Length // than a page's text
	frame
	body func(draw.Canvas)
	data func(row func(cells ...string)) // the heading first
}

// Caption is the heading as one text, to print under a bare chart.
func (c Chart) Caption() string {
	if c.Title == "" {
		return c.Subtitle
	}
	return strings.Join(strings.Fields(words.Stop(c.Title)+" "+c.Subtitle), " ")
}

// WriteCSV writes the chart's data, with any that it had no room to draw.
func (c Chart) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	c.data(func(cells ...string) { _ = out.Write(cells) }) // Error reports it
	out.Flush()
	return out.Error()
}

// heading is the lines above the legend, in a drawing that is so wide.
func (c Chart) heading(room vg.Length) (title, subtitle []string) {
	if c.bare {
		return nil, nil
	}
	room -= 2 * c.margin(room)
	return wrap(titleStyle, c.Title, room), wrap(noteStyle, c.Subtitle, room)
}

// outerHeight is all the height but the body's, in a drawing that is so wide.
func (c Chart) outerHeight(room vg.Length) vg.Length {
	title, subtitle := c.heading(room)
	head := titleHeight*vg.Length(len(title)) + lineHeight*vg.Length(len(subtitle)) + legendHeight(c.legend, room-2*c.margin(room))
	if head > 0 {
		head += headGap
	}
	return head + 2*c.margin(room)
}

func (c Chart) draw(page draw.Canvas) {
	fill(page, white, page.Min, page.Max)
	room := page.Size().X
	margin := c.margin(room)
	at := vg.Point{X: page.Min.X + margin, Y: page.Max.Y - margin}
	title, subtitle := c.heading(room)
	for _, line := range title {
		page.FillText(titleStyle, vg.Point{X: at.X, Y: at.Y - titleHeight/2 + 1}, line)
		at.Y -= titleHeight
	}
	for _, line := range subtitle {
		page.FillText(noteStyle, vg.Point{X: at.X, Y: at.Y - lineHeight/2}, line)
		at.Y -= lineHeight
	}
	drawLegend(page, at, c.legend, room-2*margin)
	c.body(draw.Crop(page, margin, -margin, margin, margin-c.outerHeight(room)))
}

// plot gives the chart a body of one pair of axes.
func (c Chart) plot(x, y axis, content func(panel)) Chart {
	c.height, c.elastic = plotHeight, true
	c.body = func(area draw.Canvas) { drawPanel(area, x, y, content) }
	return c
}

// empty gives the chart a message in place of a plot.
func (c Chart) empty(message string) Chart {
	c.legend, c.Subtitle, c.height, c.elastic = nil, "", 50, false
	c.body = func(area draw.Canvas) {
		fill(area, faint, area.Min, area.Max)
		drawLines(area, area.Center(), wrap(labelStyle, message, area.Size().X-8))
	}
	return c
}
