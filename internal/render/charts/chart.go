// Package charts draws comparisons and sweeps, as SVG and PNG, with their data as CSV.
//
// A variant has one colour, one marker and one dash in every chart, so that the
// charts also read in greyscale.
package charts

import (
	"context"
	"encoding/csv"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"runtime"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
)

// Sizes are in points. A chart is as wide as a page's text.
const (
	width      vg.Length = 520
	plotHeight vg.Length = 240
	margin     vg.Length = 12
	dpi                  = 200
)

// Chart is one figure.
type Chart struct {
	// Name is the stem of its files. It is fixed, and never comes from a scenario.
	Name     string
	Title    string
	Subtitle string

	legend []key
	height vg.Length // of the body
	wider  vg.Length // than a page's text
	size   Size
	body   func(draw.Canvas)
	data   func(row func(cells ...string)) // the heading first
}

// WritePNG writes the chart as a picture.
func (c Chart) WritePNG(w io.Writer) error {
	p := c.page()
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(image.Rect(0, 0, p.width, p.height))), vgimg.UseDPI(p.dpi))
	c.draw(draw.New(raster{canvas}))
	return png.Encode(w, canvas.Image())
}

// WriteCSV writes the chart's data, with any that it had no room to draw.
func (c Chart) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	c.data(func(cells ...string) { _ = out.Write(cells) }) // Error reports it
	out.Flush()
	return out.Error()
}

// Write puts each chart's three files in dir.
func Write(ctx context.Context, dir string, charts []Chart) error {
	return batch.Each(ctx, len(charts), runtime.GOMAXPROCS(0),
		func(_ context.Context, i int) (struct{}, error) {
			return struct{}{}, charts[i].write(filepath.Join(dir, charts[i].Name))
		},
		func(int, struct{}) error { return nil })
}

func (c Chart) write(stem string) error {
	if err := atomicfile.WriteBytes(stem+".svg", c.SVG()); err != nil {
		return err
	}
	if err := atomicfile.Write(stem+".png", c.WritePNG); err != nil {
		return err
	}
	return atomicfile.Write(stem+".csv", c.WriteCSV)
}

const (
	titleHeight vg.Length = 18
	lineHeight  vg.Length = 13
	headGap     vg.Length = 8
)

func (c Chart) textWidth() vg.Length { return width + c.wider - 2*margin }

func (c Chart) titleHeight() vg.Length {
	if c.Title == "" {
		return 0
	}
	return titleHeight
}

func (c Chart) subtitleLines() []string { return wrap(noteStyle, c.Subtitle, c.textWidth()) }

func (c Chart) headHeight() vg.Length {
	return c.titleHeight() + lineHeight*vg.Length(len(c.subtitleLines())) + legendHeight(c.legend, c.textWidth()) + headGap
}

func (c Chart) page() page {
	return c.size.pageFor(vg.Point{X: width + c.wider, Y: c.headHeight() + c.height + 2*margin})
}

func (c Chart) draw(page draw.Canvas) {
	fill(page, white, page.Min, page.Max)
	page = draw.Crop(page, margin, -margin, margin, -margin)
	at := vg.Point{X: page.Min.X, Y: page.Max.Y - titleHeight/2 + 2}
	page.FillText(titleStyle, at, fit(titleStyle, c.Title, page.Size().X))
	at.Y = page.Max.Y - c.titleHeight()
	for _, line := range c.subtitleLines() {
		page.FillText(noteStyle, vg.Point{X: at.X, Y: at.Y - lineHeight/2}, line)
		at.Y -= lineHeight
	}
	drawLegend(page, at, c.legend, c.textWidth())
	c.body(draw.Crop(page, 0, 0, 0, -c.headHeight()))
}

// empty gives the chart a message in place of a plot.
func (c Chart) empty(message string) Chart {
	c.legend, c.Subtitle, c.height = nil, "", 50
	c.body = func(area draw.Canvas) {
		fill(area, faint, area.Min, area.Max)
		area.FillText(centred(labelStyle), area.Center(), message)
	}
	return c
}
