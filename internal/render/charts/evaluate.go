package charts

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

// mostScenarios bounds the height of an evaluation's chart.
const mostScenarios = 60

type evaluatedFigure struct {
	label, column string
	of            func(evaluate.Row) evaluate.Figure
}

var usefulWork = evaluatedFigure{"Useful work", "useful_throughput", func(r evaluate.Row) evaluate.Figure { return r.Useful }}

var evaluated = []evaluatedFigure{
	{"p90 duration", "duration_p90", func(r evaluate.Row) evaluate.Figure { return r.Duration }},
	{"Persisted data", "persisted_mean", func(r evaluate.Row) evaluate.Figure { return r.Persisted }},
	{"Throughput", "throughput", func(r evaluate.Row) evaluate.Figure { return r.Throughput }},
	{"Failed checkpoints", "failed", func(r evaluate.Row) evaluate.Figure { return r.Failures }},
}

// relative gives a difference and its interval in percent of the larger of the two
// figures. Jobs of any size then fit one scale, also where the baseline's figure is 0.
func relative(f evaluate.Figure) (difference, low, high float64) {
	larger := max(f.Mean, f.Mean-f.Difference)
	if larger <= 0 {
		return 0, 0, 0
	}
	return 100 * f.Difference / larger, 100 * f.Low / larger, 100 * f.High / larger
}

// Evaluation plots each policy's differences from the baseline, with a row for each scenario.
func (l Layout) Evaluation(r *evaluate.Result) []Chart {
	scenarios := slices.Collect(slices.Chunk(r.Rows, len(r.Policies)))
	chart := Chart{
		Name:  "differences",
		Title: "Differences from " + short(r.Policies[0]),
		Subtitle: fmt.Sprintf("In percent of the larger of the two figures, so -50 is half and +50 is double. "+
			"Paired over %d seeds; lines are 95%% confidence intervals. A checkpoint that failed counts with the time that it ran.", r.Seeds),
		legend: variantKeys(r.Policies, false)[1:],
		data:   func(row func(...string)) { relativeRows(r, row) },
	}
	if len(scenarios) > mostScenarios {
		chart.Subtitle += fmt.Sprintf(" The CSV file has %d more scenarios.", len(scenarios)-mostScenarios)
		scenarios = scenarios[:mostScenarios]
	}
	var names []string
	for _, rows := range scenarios {
		names = append(names, rows[0].Scenario)
	}
	looks, gutter := looksOf(r.Policies), gutterFor(names)
	chart.height = axisHeight + vg.Length(len(names))*(7+4*vg.Length(min(len(r.Policies)-1, mostBlocks)))
	drawn := slices.Clone(evaluated)
	if r.Restarted() { // throughput would reward the work that is done again
		drawn[slices.IndexFunc(drawn, func(f evaluatedFigure) bool { return f.column == "throughput" })] = usefulWork
	}
	chart.body = func(area draw.Canvas) {
		tiles := draw.Tiles{Rows: 1, Cols: len(drawn), PadLeft: gutter, PadX: 12}
		for n, figure := range drawn {
			x := axis{label: figure.label, min: -112, max: 112, ticks: []tick{
				{value: -100, label: "-100"}, {value: -50}, {label: "0"}, {value: 50}, {value: 100, label: "+100"},
			}}
			drawPanel(tiles.At(area, n, 0), x, axis{}, func(p panel) {
				for i, rows := range scenarios {
					y, height := rowMiddle(p, i, len(names)), p.Size().Y/vg.Length(len(names))
					if n == 0 {
						p.FillText(flushRight(tickStyle), vg.Point{X: area.Min.X + gutter - 3, Y: y}, fit(tickStyle, names[i], gutter-4))
					}
					p.StrokeLine2(draw.LineStyle{Color: rule, Width: 0.5}, p.Min.X, y+height/2, p.Max.X, y+height/2)
					for policy := 1; policy < len(rows); policy++ {
						drawDifference(p, figure.of(rows[policy]), looks[policy], y+height/2-height*vg.Length(policy)/vg.Length(len(rows)))
					}
				}
			})
		}
	}
	return l.finish([]Chart{chart}, r.Reduced)
}

func drawDifference(p panel, f evaluate.Figure, l look, y vg.Length) {
	if f.Pairs == 0 {
		return
	}
	difference, low, high := relative(f)
	x := func(v float64) vg.Length { return p.x(min(max(v, p.across.min), p.across.max)) }
	p.StrokeLine2(draw.LineStyle{Color: l.colour, Width: 0.8}, x(low), y, x(high), y)
	l.marker(p.Canvas, vg.Point{X: x(difference), Y: y}, 2.4)
}

func relativeRows(r *evaluate.Result, row func(...string)) {
	row("scenario", "policy", "figure", "difference_percent", "low_percent", "high_percent")
	figures := evaluated
	if r.Restarted() {
		figures = append(slices.Clone(evaluated), usefulWork)
	}
	for _, each := range r.Rows {
		for _, figure := range figures {
			if f := figure.of(each); f.Pairs > 0 {
				difference, low, high := relative(f)
				row(plain.Cell(each.Scenario), plain.Cell(each.Policy), figure.column,
					plain.Number(units.Round(difference, 4)), plain.Number(units.Round(low, 4)), plain.Number(units.Round(high, 4)))
			}
		}
	}
}
