package charts

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	cellHeight      vg.Length = 20
	tallestMap      vg.Length = 240
	lowestMaps      vg.Length = 110 // all together
	colourBarHeight vg.Length = 11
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

// heatMap plots a figure against two keys, in a map for each variant, on one colour scale.
func (g grid) heatMap(chart Chart, m sweep.Metric) Chart {
	if g.Seeds > 1 {
		chart.Subtitle += fmt.Sprintf(" Mean over %d seeds.", g.Seeds)
	}
	chart.Subtitle += g.pooled + g.caveat(m)
	variants := min(len(g.Variants), mostBlocks)
	chart.Subtitle += leftOut(len(g.Variants) - variants)

	u := unitOf(m.Unit)
	var means []float64
	var widest vg.Length // of the cells' figures, which are all shown or none
	for _, band := range g.bands(m) {
		means, widest = append(means, band.Mean), max(widest, wide(u.format(band.Mean)))
	}
	if len(means) < len(g.cells) {
		chart.Subtitle += " A dash marks a run with nothing to measure."
	}
	// Figures that fill their range evenly need no log scale to be told apart.
	spread := summary.SpreadOf(means, func(v float64) float64 { return v })
	colours := g.layout.Y.or(callForLog(u, means) && spread.P50 <= spread.Max/5).axis(labelOf(m.Name), u, means)
	x, columnOrder := cellAxis(g.across)
	y, rowOrder := cellAxis(g.up)
	// The maps share the labels of their axes, as one map may be only a few rows tall.
	across, up := x.label, y.label
	x.label, y.label = "", ""
	each := headingHeight + min(cellHeight*vg.Length(len(g.up.Values)), tallestMap) + x.depth(high, width) + 4
	room := g.layout.leastRoom() * 0.9
	barSpace := colourBarHeight + colours.depth(high, room) + headGap
	chart.height = max(each*vg.Length(variants), lowestMaps) + nameDepth(across, room) + barSpace
	chart.body = func(area draw.Canvas) {
		inset := max(0, area.Size().X-max(room, 0.6*area.Size().X)) / 2
		drawColourBar(draw.Crop(area, inset, -inset, 0, barSpace-headGap-area.Size().Y), colours)
		area.Min.Y += barSpace
		drawLevelName(area, across, area.Center().X+y.depth(wide, 0))
		area.Min.Y += nameDepth(across, area.Size().X) - nameGap
		drawUprightName(area, up, area.Center().Y)
		area.Min.X += nameDepth(up, area.Size().Y)
		each := area.Size().Y / vg.Length(variants)
		for variant := range variants {
			drawHeading(area, g.looks[variant], g.Variants[variant])
			drawPanel(draw.Crop(area, 0, 0, area.Size().Y-each+4, -headingHeight), x, y, func(p panel) {
				for column, across := range columnOrder {
					for row, up := range rowOrder {
						drawCell(p, float64(column), float64(row), g.cells[cell{variant, across, up}].Band(m), u, colours, widest)
					}
				}
			})
			area.Max.Y -= each
		}
	}
	return chart
}

func drawCell(p panel, x, y float64, band summary.Band, u unit, colours axis, widest vg.Length) {
	style, label, shade := centred(tickStyle), "–", color.Color(white)
	if band.N > 0 {
		share := colours.share(band.Mean)
		label, shade = u.format(band.Mean), shades[min(int(share*float64(len(shades))), len(shades)-1)]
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

// cellAxis gives each value one cell. Values with a size are all written in the unit that its label names.
func cellAxis(key sweep.Axis) (a axis, order []int) {
	positions, order := key.Positions()
	m := unitOfKey(key.Kind()).reaching(slices.Max(positions))
	var names []string
	for _, i := range order {
		if names = append(names, key.Values[i]); key.Sized() {
			names[len(names)-1] = plain.Number(units.Round(positions[i]/m.size, 4))
		}
	}
	a = namesAxis(m.after(key.Label()), names)
	a.names = false // a map has no room to turn them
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
