package charts

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

const countedAsRun = " A checkpoint that did not complete counts with the time that it ran."

// evaluatedFigure is one of those that an evaluation compares.
type evaluatedFigure struct {
	name, heading, column string
	of                    func(evaluate.Row) evaluate.Figure
}

func evaluatedFigures(r *evaluate.Result) []evaluatedFigure {
	work := evaluatedFigure{"throughput", "Throughput", summary.Throughput.Name, func(r evaluate.Row) evaluate.Figure { return r.Throughput }}
	if r.Restarted() { // throughput would reward the work that is done again
		work = evaluatedFigure{"throughput", "Useful work", summary.Useful.Name, func(r evaluate.Row) evaluate.Figure { return r.Useful }}
	}
	return []evaluatedFigure{
		{"duration", "p90 duration", summary.DurationP90.Name, func(r evaluate.Row) evaluate.Figure { return r.Duration }},
		{"persisted", "Persisted data", "persisted_mean_bytes", func(r evaluate.Row) evaluate.Figure { return r.Persisted }},
		work,
		{"failed", "Failed checkpoints", "failed_per_run", func(r evaluate.Row) evaluate.Figure { return r.Failures }},
	}
}

// measure is one figure of some cases. A case is a scenario at a point, and has a row for each policy.
type measure struct {
	evaluatedFigure
	// absolute is true if the baseline's figure is 0 in every case. No ratio says anything then, so the figure itself is shown.
	absolute bool
	bands    [][]summary.Band // by case, then by policy
}

func (f evaluatedFigure) in(cases [][]evaluate.Row) measure {
	m := measure{evaluatedFigure: f, absolute: !slices.ContainsFunc(cases, func(rows []evaluate.Row) bool { return f.of(rows[0]).Mean > 0 })}
	for _, rows := range cases {
		bands := make([]summary.Band, len(rows))
		for policy, row := range rows {
			bands[policy] = m.band(f.of(row))
		}
		m.bands = append(m.bands, bands)
	}
	return m
}

func (m measure) band(f evaluate.Figure) summary.Band {
	switch {
	case m.absolute && f.Pairs > 0 && f.Pairs == f.Seeds: // its difference from 0 is the figure itself
		return summary.Band{N: f.Pairs, Mean: f.Mean, Low: max(0, f.Low), High: f.High}
	case m.absolute && f.Seeds > 0:
		return exactly(f.Mean)
	case f.Ratio.Pairs > 0:
		return summary.Band{N: f.Ratio.Pairs, Mean: f.Ratio.Value, Low: f.Ratio.Low, High: f.Ratio.High}
	case f.Pairs > 0 && f.Difference > 0:
		return exactly(math.Inf(1))
	}
	return summary.Band{}
}

func (m measure) values() (values []float64) {
	for _, b := range slices.Concat(m.bands...) {
		if b.N > 0 {
			values = append(values, reach(b)...)
		}
	}
	return values
}

func (m measure) hasGaps() bool {
	return slices.ContainsFunc(m.bands, func(bands []summary.Band) bool { return slices.Contains(bands[1:], summary.Band{}) })
}

// isZero reports whether no policy has anything but 0.
func (m measure) isZero() bool { return m.absolute && len(positive(m.values())) == 0 }

func (m measure) axis(scale Scale, absolute, ratio string) axis {
	if m.absolute {
		return scale.axis(absolute, unitOfColumn(m.column), m.values()).padded()
	}
	return scale.ratios(ratio, m.values())
}

// evaluation is an evaluate.Result with what its charts share.
type evaluation struct {
	*evaluate.Result
	layout   Layout
	keys     sweep.Grid
	subject  string // starts each title
	baseline string
}

// EvaluationNames are those of the charts that [Layout.Evaluation] may return.
var EvaluationNames = []string{"vary-duration", "vary-persisted", "vary-throughput", "vary-failed", "differences"}

// Evaluation plots each policy's ratios to the baseline: against the first key that is
// varied, if one is, and with a row for each scenario and point.
func (l Layout) Evaluation(r *evaluate.Result) []Chart {
	e := evaluation{Result: r, layout: l, subject: r.Rows[0].Scenario, baseline: short(r.Policies[0])}
	if n := e.scenarios(); n > 1 {
		e.subject = fmt.Sprintf("%d scenarios", n)
	}
	for _, axis := range r.Vary {
		e.keys = append(e.keys, sweep.Axis(axis))
	}
	t := table{subject: e.subject, write: r.WriteCSV, keys: e.keys, series: "policy", x: scenarioColumn, y: summary.DurationP90.Name}
	var lines []Chart
	if along := slices.IndexFunc(e.keys, func(key sweep.Axis) bool { return len(key.Values) > 1 }); along >= 0 {
		t.x = e.keys[along].Column()
		for _, figure := range evaluatedFigures(r) {
			if m := figure.in(e.cases(r.Overall)); !m.isZero() {
				lines = append(lines, e.lines(m, along))
			}
		}
	}
	return l.finish(slices.Concat(l.columns(t), lines, []Chart{e.differences()}), r.Reduced)
}

func (e evaluation) scenarios() int { return len(e.Rows) / len(e.Overall) }

func (e evaluation) cases(rows []evaluate.Row) [][]evaluate.Row {
	return slices.Collect(slices.Chunk(rows, len(e.Policies)))
}

// valuesAt lists the values of the varied keys at a point, but for one key.
func (e evaluation) valuesAt(point, except int) (values []string) {
	for n, i := range e.keys.Point(point % e.keys.Points()) {
		if n != except && len(e.keys[n].Values) > 1 {
			values = append(values, e.keys[n].Values[i])
		}
	}
	return values
}

// keyLabels names those keys.
func (e evaluation) keyLabels(except int) (labels []string) {
	for n, key := range e.keys {
		if n != except && len(key.Values) > 1 {
			labels = append(labels, typedLabel(key))
		}
	}
	return labels
}

// terms is the small print of a chart of some measures.
func (e evaluation) terms(intervals string, measures ...measure) string {
	terms := fmt.Sprintf("Paired over %d seeds; %s show 95%% confidence intervals.", e.Seeds, intervals)
	if measures[0].column == summary.DurationP90.Name && slices.ContainsFunc(e.Rows, func(r evaluate.Row) bool { return r.DurationAtLeast }) {
		terms += countedAsRun
	}
	for _, m := range measures {
		if m.absolute {
			terms += fmt.Sprintf(" %s: %s has none, so there is no ratio.", m.heading, e.baseline)
		}
	}
	if slices.ContainsFunc(measures, func(m measure) bool { return slices.Contains(m.values(), math.Inf(1)) }) {
		terms += " At ∞, " + e.baseline + " has none."
	}
	if slices.ContainsFunc(measures, measure.hasGaps) {
		terms += " There is no mark where both have none, or where nothing was measured."
	}
	return terms
}

// lines plots a measure against one key, with a line for each policy and each value of the other keys.
func (e evaluation) lines(m measure, along int) Chart {
	varied, how := e.keys[along], jointAlong(e.keys[along])
	positions, order := varied.Positions()
	var names, policies []string
	spots := map[string][]spot{}
	for _, value := range order {
		for point, bands := range m.bands {
			if e.keys.Point(point)[along] != value {
				continue
			}
			for policy, band := range bands {
				name := strings.Join(append([]string{e.Policies[policy]}, e.valuesAt(point, along)...), "; ")
				if spots[name] == nil && (policy > 0 || m.absolute) {
					names, policies = append(names, name), append(policies, e.Policies[policy])
				}
				spots[name] = append(spots[name], spot{x: exactly(positions[value]), y: band})
			}
		}
	}
	chart := Chart{
		Name: "vary-" + m.name, Title: title(e.subject, against(m.heading, varied.Label())), Subtitle: e.terms(how.intervals(), m),
		data: e.data(e.Overall, m),
	}
	if e.scenarios() > 1 {
		chart.Subtitle = "Of the mean over the scenarios. " + chart.Subtitle
	}
	looks, parts := seriesLooks(e.Policies, policies), append([]string{"Policy"}, e.keyLabels(along)...)
	chart.legend = append(partsKey(parts), seriesKeys(names, looks, how != unjoined)...)
	var curves []curve
	for i, l := range looks {
		curves = append(curves, curve{l, spots[names[i]]})
	}
	y := m.axis(e.layout.Y, labelOf(m.column), m.heading+", ratio to "+e.baseline)
	return chart.plot(e.layout.X.or(bunched(varied)).key(varied), y, func(p panel) { drawCurves(p, curves, how) })
}

// data has a row for each policy of each case, in each measure.
func (e evaluation) data(rows []evaluate.Row, measures ...measure) func(func(...string)) {
	return func(row func(...string)) {
		row("scenario", "point", "policy", "figure", "mean", "ratio", "ratio_low", "ratio_high")
		for _, each := range rows {
			for _, m := range measures {
				if f := m.of(each); f.Seeds > 0 {
					ratio := summary.Band{N: f.Ratio.Pairs, Mean: f.Ratio.Value, Low: f.Ratio.Low, High: f.Ratio.High}
					row(append([]string{plain.Cell(each.Scenario), plain.Cell(each.Point), plain.Cell(each.Policy), m.column, plain.Number(f.Mean)}, bandCells(ratio)...)...)
				}
			}
		}
	}
}
