package charts

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
)

const (
	cellHeight     vg.Length = 20
	tallestMap     vg.Length = 240
	colourBarSpace vg.Length = 44
)

// shades run from light to dark, evenly in lightness, so they hold in greyscale.
var shades = func() []color.Color {
	colours, err := moreland.NewLuminance([]color.Color{rgb(0x14305c), rgb(0x1f7fa8), rgb(0x7ac8b8), rgb(0xfbf8d4)})
	if err != nil {
		panic(err) // the colours are fixed, and rise in lightness
	}
	colours.SetMax(1)
	all := colours.Palette(64).Colors()
	slices.Reverse(all)
	return all
}()

// heatMap plots a quantity against two keys, in a map for each variant, on one colour scale.
func (g grid) heatMap(chart Chart, q quantity) Chart {
	// Spelt out here, the keys need no room beside a map that is only a few rows tall.
	chart.Subtitle = strings.TrimSpace(fmt.Sprintf("Rows: %s. Columns: %s. %s", g.up.Key, g.across.Key, chart.Subtitle))
	if g.Seeds > 1 {
		chart.Subtitle += fmt.Sprintf(" Mean over %d seeds.", g.Seeds)
	}
	chart.Subtitle += g.pooled + g.caveat(q.Metric)
	variants := min(len(g.Variants), mostBlocks)
	chart.Subtitle += leftOut(len(g.Variants) - variants)

	var means []float64
	var widest vg.Length // of the cells' figures, which are all shown or none
	for _, band := range g.bands(q.Metric) {
		means, widest = append(means, band.Mean), max(widest, tickStyle.Width(q.Unit.Format(band.Mean)))
	}
	if len(means) < len(g.cells) {
		chart.Subtitle += " A dash marks a run with nothing to measure."
	}
	// Figures that fill their range evenly need no log scale to be told apart.
	spread := summary.SpreadOf(means, func(v float64) float64 { return v })
	colours := g.layout.Y.or(callForLog(q.Unit, means) && spread.P50 <= spread.Max/5).axis(q.label, q.Unit, means)
	rows := min(cellHeight*vg.Length(len(g.up.Values)), tallestMap)
	x, columnOrder := cellAxis(g.across, width-110, tickStyle.Width)
	y, rowOrder := cellAxis(g.up, rows, func(string) vg.Length { return 8 })
	x.label = fit(labelStyle, g.across.Key, width-110)
	chart.height = (headingHeight+rows+axisHeight)*vg.Length(variants) + colourBarSpace
	chart.body = func(area draw.Canvas) {
		each := (area.Size().Y - colourBarSpace) / vg.Length(variants)
		drawColourBar(draw.Crop(area, width/5, -width/5, 0, colourBarSpace-area.Size().Y), colours)
		for variant := range variants {
			drawHeading(area, g.looks[variant], g.Variants[variant])
			drawPanel(draw.Crop(area, 0, 0, area.Size().Y-each+6, -headingHeight), x, y, func(p panel) {
				for column, across := range columnOrder {
					for row, up := range rowOrder {
						g.drawCell(p, float64(column), float64(row), cell{variant, across, up}, q, colours, widest)
					}
				}
			})
			area.Max.Y -= each
		}
	}
	return chart
}

func (g grid) drawCell(p panel, x, y float64, at cell, q quantity, colours axis, widest vg.Length) {
	band := g.cells[at].Band(q.Metric)
	style, label, shade := centred(tickStyle), "–", color.Color(white)
	if band.N > 0 {
		share := colours.share(band.Mean)
		label, shade = q.Unit.Format(band.Mean), shades[min(int(share*float64(len(shades))), len(shades)-1)]
		if share > 0.58 {
			style.Color = white
		}
	}
	from, to := p.at(x-0.5, y-0.5), p.at(x+0.5, y+0.5)
	fill(p.Canvas, shade, from, to)
	if size := to.Sub(from); size.Y > 10 && size.X > widest+3 || band.N == 0 {
		p.FillText(style, p.at(x, y), label)
	}
}

// cellAxis gives each value one cell, and labels as many as have room.
func cellAxis(key sweep.Axis, room vg.Length, extent func(string) vg.Length) (a axis, order []int) {
	_, order = key.Positions()
	a = axis{min: -0.5, max: float64(len(order)) - 0.5}
	var largest vg.Length
	for n, i := range order {
		label := fit(tickStyle, key.Values[i], width/6)
		a.ticks, largest = append(a.ticks, tick{value: float64(n), label: label}), max(largest, extent(label))
	}
	every := 1 + int((largest+4)*vg.Length(len(order))/room)
	a.ticks = slices.DeleteFunc(a.ticks, func(t tick) bool { return int(t.value)%every != 0 })
	return a, order
}

func drawColourBar(area draw.Canvas, colours axis) {
	drawPanel(area, colours, axis{}, func(p panel) {
		for i, shade := range shades {
			left := p.X(float64(i) / float64(len(shades)))
			fill(p.Canvas, shade, vg.Point{X: left, Y: p.Min.Y}, p.Max)
		}
	})
}
