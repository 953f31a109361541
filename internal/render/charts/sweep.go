package charts

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

const (
	onlyCompleted = " Some checkpoints failed; this is of those that completed."
	lowerBounds   = " Some are lower bounds, as the job had not recovered."
)

// subject is one chart of a sweep.
type subject struct {
	name, title string
	sweep.Metric
	note string
	// columns are those of its CSV, if it has more than the metric.
	columns []sweep.Metric
}

var durationMetric, sizeMetric = sweep.Summed(summary.DurationP50), sweep.Summed(summary.Size)

func subjectOf(name, title string, m summary.Metric) subject {
	return subject{name: name, title: title, Metric: sweep.Summed(m)}
}

func subjectsOf(rows sweep.Rows) []subject {
	recovery := subjectOf("recovery", "recovery from end to end", summary.RecoveryTime)
	recovery.note = "Each run's slowest."
	if rows.Any(summary.FailureAdded) {
		recovery.note += " A run with no restart has a failure added " + runs.WorstMoment + "."
	}
	if rows.Any(summary.Unrecovered) {
		recovery.note += lowerBounds
	}
	return slices.Concat([]subject{
		subjectOf("duration", "median checkpoint duration", summary.DurationP50),
		subjectOf("duration-p90", "p90 checkpoint duration", summary.DurationP90),
		subjectOf("size", "median checkpoint size", summary.Size),
	}, workOf(rows), []subject{
		subjectOf("latency", "p99 record latency", summary.LatencyP99),
		subjectOf("failed", "failed checkpoints", summary.Failed),
		subjectOf("lag", "lag at the end", summary.Lag),
		recovery,
		subjectOf("replay", "replay time of a recovery", summary.Replay),
		subjectOf("drain", "drain time of a recovery", summary.Drain),
	})
}

// workOf is the throughput or, since that would reward the work that is done again, what restarts leave of it.
func workOf(rows sweep.Rows) []subject {
	work := subjectOf("throughput", "throughput of the sources", summary.Throughput)
	if !rows.Fail() && !rows.Any(summary.Restarted) {
		return []subject{work}
	}
	useful, behind := rows.Tolls()
	prefix, note := "", ""
	if rows.Expected() {
		prefix, note = "expected ", " Expected from the mean recovery, since a run meets too few random failures."
	}
	return []subject{
		{
			work.name, prefix + "useful work", useful,
			"The throughput of the sources, with each record counted once." + note, []sweep.Metric{work.Metric, useful},
		},
		{"behind", prefix + "time behind", behind, "From each failure until the job has caught up." + note, nil},
	}
}

// grid is a sweep's runs, gathered by the one or two keys that its charts show.
type grid struct {
	*sweep.Sweep
	looks  []look
	layout Layout
	// across and up are those keys; with one, up has no key and a single value.
	across, up sweep.Axis
	cells      map[cell]sweep.Rows
	pooled     string // says which further keys are averaged over
}

type cell struct{ variant, across, up int }

// SweepNames are those of the charts that [Layout.Sweep] may return.
var SweepNames = []string{
	"sweep-duration", "sweep-duration-p90", "sweep-size", "sweep-throughput", "sweep-behind", "sweep-latency",
	"sweep-failed", "sweep-lag", "sweep-recovery", "sweep-replay", "sweep-drain", "sweep-trade-off",
}

// Sweep returns the charts of a finished sweep: lines for one key, and heat maps
// for two. Those of further keys' values are pooled. A figure that is 0 or
// missing throughout gets no chart, unless it is the duration or the size.
func (l Layout) Sweep(s *sweep.Sweep, rows []sweep.Row) (all []Chart) {
	g := newGrid(s, rows)
	g.layout = l
	all = l.columns(table{
		subject: s.Scenario, write: func(w io.Writer) error { return s.WriteCSV(w, rows) }, keys: s.Axes,
		series: "variant", x: g.across.Column(), y: durationMetric.Name, seeds: s.Seeds,
	})
	for _, subject := range subjectsOf(rows) {
		basic := subject.name == "duration" || subject.name == "size"
		above := slices.ContainsFunc(rows, func(r sweep.Row) bool { v, _ := subject.Of(r); return v > 0 })
		if !basic && !above {
			continue
		}
		chart := Chart{Name: "sweep-" + subject.name, Title: title(s.Scenario, subject.title), Subtitle: subject.note, data: g.data(subject.Metric)}
		if subject.columns != nil {
			chart.data = g.data(subject.columns...)
		}
		switch {
		case len(g.bands(subject.Metric)) == 0:
			chart = chart.empty(noneMeasured)
		case g.up.Key == "":
			chart = g.lines(chart, subject.Metric)
		default:
			chart = g.heatMap(chart, subject.Metric)
		}
		chart.AllZero = len(g.bands(subject.Metric)) > 0 && !above
		all = append(all, chart)
	}
	if g.up.Key == "" {
		all = append(all, g.tradeOff())
	}
	return l.finish(simulated(s.Imported, all), sweep.ReductionNote(rows))
}

func newGrid(s *sweep.Sweep, rows []sweep.Row) grid {
	var varied []int
	for n, axis := range s.Axes {
		if len(axis.Values) > 1 {
			varied = append(varied, n)
		}
	}
	if varied == nil {
		varied = []int{0}
	}
	g := grid{Sweep: s, looks: looksOf(s.Variants), across: s.Axes[varied[0]], up: sweep.Axis{Values: []string{""}}, cells: map[cell]sweep.Rows{}}
	if len(varied) > 1 {
		g.up = s.Axes[varied[1]]
	}
	for _, row := range rows {
		at := cell{variant: row.Variant, across: row.Point[varied[0]]}
		if len(varied) > 1 {
			at.up = row.Point[varied[1]]
		}
		g.cells[at] = append(g.cells[at], row)
	}
	if len(varied) > 2 {
		var pooled []string
		for _, n := range varied[2:] {
			pooled = append(pooled, s.Axes[n].Key)
		}
		g.pooled = fmt.Sprintf(" Each cell is the mean over all values of %s.", strings.Join(pooled, " and "))
	}
	return g
}

// caveat warns, for a subtitle, that a figure of checkpoints leaves failed ones out.
func (g grid) caveat(m sweep.Metric) string {
	ofCheckpoints := []string{summary.DurationP50.Name, summary.DurationP90.Name, summary.Size.Name}
	if slices.Contains(ofCheckpoints, m.Name) && slices.ContainsFunc(g.bands(sweep.Summed(summary.Failed)), func(b summary.Band) bool { return b.Mean > 0 }) {
		return onlyCompleted
	}
	return ""
}

// all visits the cells in order.
func (g grid) all(yield func(cell, sweep.Rows) bool) {
	for variant := range g.Variants {
		for across := range g.across.Values {
			for up := range g.up.Values {
				if at := (cell{variant, across, up}); !yield(at, g.cells[at]) {
					return
				}
			}
		}
	}
}

// bands gives a metric in the cells that have it.
func (g grid) bands(m sweep.Metric) (bands []summary.Band) {
	for _, seeds := range g.all {
		if band := seeds.Band(m); band.N > 0 {
			bands = append(bands, band)
		}
	}
	return bands
}

func (g grid) data(metrics ...sweep.Metric) func(func(...string)) {
	return func(row func(...string)) {
		columns := []string{"variant", g.across.Column()}
		if g.up.Key != "" {
			columns = append(columns, g.up.Column())
		}
		for _, m := range metrics {
			columns = append(columns, bandColumns(m.Name)...)
		}
		row(columns...)
		for at, seeds := range g.all {
			cells := []string{plain.Cell(g.Variants[at.variant]), plain.Cell(g.across.Values[at.across])}
			if g.up.Key != "" {
				cells = append(cells, plain.Cell(g.up.Values[at.up]))
			}
			for _, m := range metrics {
				cells = append(cells, bandCells(seeds.Band(m))...)
			}
			row(cells...)
		}
	}
}
