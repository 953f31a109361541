package charts

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

const (
	// mostCases bounds the height of an evaluation's chart.
	mostCases                = 60
	narrowestPanel vg.Length = 92
	panelGap       vg.Length = 10
)

// differences has a panel for each figure, and in it a row for each scenario and point.
func (e evaluation) differences() Chart {
	cases := e.cases(e.Rows)
	var all, measures []measure
	var zero []string
	for _, figure := range evaluatedFigures(e.Result) {
		m := figure.in(cases[:min(len(cases), mostCases)])
		if all = append(all, m); m.isZero() {
			zero = append(zero, strings.ToLower(m.heading))
		} else {
			measures = append(measures, m)
		}
	}
	chart := Chart{Name: "differences", Title: title(e.subject, "each policy against "+e.baseline), data: e.data(e.Rows, all...)}
	if len(measures) == 0 {
		return chart.empty("Every figure is 0.")
	}
	chart.Subtitle, chart.legend = e.terms("lines", measures...), variantKeys(e.Policies, false)[1:]
	if zero != nil {
		chart.Subtitle += " No policy has any " + suggest.Or(zero) + "."
	}
	if more := len(cases) - mostCases; more > 0 {
		chart.Subtitle += fmt.Sprintf(" The CSV file has %d more rows.", more)
	}
	if keys := e.keyLabels(-1); keys != nil {
		chart.legend = append(chart.legend, key{label: "Rows: " + strings.Join(keys, "; ")})
	}
	var names []string
	for i, rows := range cases[:min(len(cases), mostCases)] {
		parts := e.valuesAt(i, -1)
		if e.scenarios() > 1 || parts == nil {
			parts = slices.Insert(parts, 0, rows[0].Scenario)
		}
		names = append(names, strings.Join(parts, "; "))
	}
	return e.tiled(chart, names, measures)
}

// tiled puts the panels side by side, or in several tiers if the chart is narrow.
func (e evaluation) tiled(chart Chart, names []string, measures []measure) Chart {
	var axes []axis
	for _, m := range measures {
		axes = append(axes, m.axis(e.layout.X, "Mean of a run", "Ratio to "+e.baseline))
	}
	room := e.layout.leastRoom()
	room -= 2 * e.layout.frame().margin(room)
	gutter := gutterFor(names, room)
	room += panelGap - gutter
	ceil := func(a, b int) int { return (a + b - 1) / b }
	tiers := ceil(len(measures), max(1, int(room/(narrowestPanel+panelGap))))
	tiles := draw.Tiles{Rows: tiers, Cols: ceil(len(measures), tiers), PadLeft: gutter, PadX: panelGap, PadY: headGap}
	// Every panel has the same room for its axis's label, so that their rows are level.
	deepest := func(length vg.Length) (depth vg.Length) {
		for _, x := range axes {
			depth = max(depth, x.depth(high, length))
		}
		return depth
	}
	rows := vg.Length(len(names)) * (7 + 5*vg.Length(min(len(e.Policies)-1, mostBlocks)))
	chart.height = vg.Length(tiers)*(headingHeight+rows+deepest(room/vg.Length(tiles.Cols)-panelGap)+headGap) - headGap
	chart.body = func(area draw.Canvas) {
		for n, m := range measures {
			tile := tiles.At(area, n%tiles.Cols, n/tiles.Cols)
			length := tile.Size().X
			tile.FillText(centred(headingStyle), vg.Point{X: tile.Center().X, Y: tile.Max.Y - headingHeight/2}, fit(headingStyle, m.heading, length))
			drawPanel(draw.Crop(tile, 0, 0, deepest(length)-axes[n].depth(high, length), -headingHeight), axes[n], axis{}, func(p panel) {
				if n%tiles.Cols == 0 {
					drawRowLabels(p, names, area.Min.X, gutter)
				}
				m.drawRows(p, looksOf(e.Policies))
			})
		}
	}
	return chart
}

// drawRows gives each policy a lane of its own in each row.
func (m measure) drawRows(p panel, looks []look) {
	height := p.Size().Y / vg.Length(len(m.bands))
	for i, bands := range m.bands {
		top := rowMiddle(p, i, len(m.bands)) + height/2
		p.StrokeLine2(gridLine, p.Min.X, top, p.Max.X, top)
		for policy := 1; policy < len(bands); policy++ {
			if b, y := bands[policy], top-height*vg.Length(policy)/vg.Length(len(bands)); b.N > 0 {
				p.StrokeLine2(draw.LineStyle{Color: looks[policy].colour, Width: 0.8}, p.x(b.Low), y, p.x(b.High), y)
				looks[policy].marker(p.Canvas, vg.Point{X: p.x(b.Mean), Y: y}, 2.6)
			}
		}
	}
}
