package charts

import (
	"image/color"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Pair is one figure of one run, as simulated and as measured on Flink.
type Pair struct {
	Run                 string
	Simulated, Measured float64
	Matches             bool
}

// Pairs are one figure of many runs.
type Pairs struct {
	Figure string
	Unit   summary.Unit
	// Floor is where the axes start. A smaller value is drawn there.
	Floor float64
	Pairs []Pair
}

var (
	matchLook = look{colour: palette[0]}.tint(170)
	missLook  = look{colour: palette[1], shape: shapes[3], hollow: true}
)

// Agreement plots simulated against measured figures, a panel for each, side by side.
func Agreement(subtitle string, figures ...Pairs) Chart {
	const gap vg.Length = 14
	panelWidth := (width-2*frame{}.margin(width)+gap)/vg.Length(len(figures)) - gap
	return Chart{
		Name:     "accuracy",
		Title:    "Simulated against measured on real Flink",
		Subtitle: subtitle,
		legend: []key{
			markKey("within tolerance", func(c draw.Canvas, _ color.Color, at vg.Point) { matchLook.marker(c, at, markerSize) }),
			markKey("a miss", func(c draw.Canvas, _ color.Color, at vg.Point) { missLook.marker(c, at, markerSize) }),
		},
		height: panelWidth,
		body: func(area draw.Canvas) {
			for _, f := range figures {
				f.draw(draw.Crop(area, 0, panelWidth-area.Size().X, 0, 0))
				area.Min.X += panelWidth + gap
			}
		},
		data: func(row func(...string)) {
			row("figure", "run", "simulated", "measured", "matches")
			for _, f := range figures {
				for _, p := range f.Pairs {
					row(f.Figure, plain.Cell(p.Run), plain.Number(units.Round(p.Simulated, 6)),
						plain.Number(units.Round(p.Measured, 6)), strconv.FormatBool(p.Matches))
				}
			}
		},
	}
}

func (f Pairs) draw(area draw.Canvas) {
	values := []float64{f.Floor}
	for _, p := range f.Pairs {
		values = append(values, max(p.Simulated, f.Floor), max(p.Measured, f.Floor))
	}
	x := Auto.axis("", unitOf(f.Unit), values)
	y := x
	x.label, y.label = "Measured", "Simulated"
	area.FillText(centred(headingStyle), vg.Point{X: area.Center().X + 18, Y: area.Max.Y - lineHeight/2}, f.Figure)
	drawPanel(draw.Crop(area, 0, 0, 0, -titleHeight), x, y, func(p panel) {
		p.StrokeLines(draw.LineStyle{Color: grey, Width: 0.6}, []vg.Point{p.at(x.min, y.min), p.at(x.max, y.max)})
		place := func(pair Pair) vg.Point { return p.at(max(pair.Measured, f.Floor), max(pair.Simulated, f.Floor)) }
		for _, pair := range f.Pairs {
			if pair.Matches {
				matchLook.marker(p.Canvas, place(pair), 2.5)
			}
		}
		for _, pair := range f.Pairs { // the misses go on top
			if !pair.Matches {
				missLook.marker(p.Canvas, place(pair), 2.5)
			}
		}
	})
}
