package charts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// subject is one chart of a sweep.
type subject struct {
	name, title string
	quantity
}

var subjects = []subject{
	{"duration", "median checkpoint duration", quantity{durationLabel, summary.DurationP50}},
	{"duration-p90", "p90 checkpoint duration", quantity{durationLabel, summary.DurationP90}},
	{"size", "median checkpoint size", quantity{sizeLabel, summary.Size}},
	{"throughput", "throughput of the sources", quantity{"Throughput", summary.Throughput}},
	{"latency", "p99 record latency", quantity{"Record latency", summary.LatencyP99}},
	{"failed", "failed checkpoints", quantity{"Failed checkpoints", summary.Failed}},
	{"lag", "lag at the end", quantity{"Lag in records", summary.Lag}},
	{"replay", "replay time of a recovery", quantity{"Replay", summary.Replay}},
	{"drain", "drain time of a recovery", quantity{"Drain", summary.Drain}},
}

// grid is a sweep's runs, gathered by the one or two keys that its charts show.
type grid struct {
	*sweep.Sweep
	looks  []look
	layout Layout
	// across and up are those keys; with one, up has no key and a single value.
	across, up sweep.Axis
	cells      map[cell]summary.Seeds
	pooled     string // says which further keys are averaged over
}

type cell struct{ variant, across, up int }

// Sweep returns the charts of a finished sweep: lines for one key, and heat maps
// for two. Those of further keys' values are pooled. A figure that is 0 or
// missing throughout gets no chart, unless it is the duration or the size.
func (l Layout) Sweep(s *sweep.Sweep, rows []sweep.Row) (all []Chart) {
	g := newGrid(s, rows)
	g.layout = l
	for _, subject := range subjects {
		basic := subject.name == "duration" || subject.name == "size"
		if !basic && !slices.ContainsFunc(rows, func(r sweep.Row) bool { v, _ := subject.Of(r.Summary); return v > 0 }) {
			continue
		}
		chart := Chart{Name: "sweep-" + subject.name, Title: title(s.Scenario, subject.title), data: g.data(subject.Metric)}
		switch {
		case len(g.bands(subject.Metric)) == 0:
			chart = chart.empty("No checkpoint completed after the warm-up.")
		case g.up.Key == "":
			chart = g.lines(chart, subject.quantity)
		default:
			chart = g.heatMap(chart, subject.quantity)
		}
		all = append(all, chart)
	}
	if g.up.Key == "" {
		all = append(all, g.tradeOff())
	}
	return l.finish(all, sweep.ReductionNote(rows))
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
	g := grid{Sweep: s, looks: looksOf(s.Variants), across: s.Axes[varied[0]], up: sweep.Axis{Values: []string{""}}, cells: map[cell]summary.Seeds{}}
	if len(varied) > 1 {
		g.up = s.Axes[varied[1]]
	}
	for _, row := range rows {
		at := cell{variant: row.Variant, across: row.Point[varied[0]]}
		if len(varied) > 1 {
			at.up = row.Point[varied[1]]
		}
		g.cells[at] = append(g.cells[at], row.Summary)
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
func (g grid) caveat(m summary.Metric) string {
	ofCheckpoints := []string{summary.DurationP50.Name, summary.DurationP90.Name, summary.Size.Name}
	if slices.Contains(ofCheckpoints, m.Name) && slices.ContainsFunc(g.bands(summary.Failed), func(b summary.Band) bool { return b.Mean > 0 }) {
		return " Some checkpoints failed; this is of those that completed."
	}
	return ""
}

// all visits the cells in order.
func (g grid) all(yield func(cell, summary.Seeds) bool) {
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
func (g grid) bands(m summary.Metric) (bands []summary.Band) {
	for _, seeds := range g.all {
		if band := seeds.Band(m); band.N > 0 {
			bands = append(bands, band)
		}
	}
	return bands
}

func (g grid) data(metrics ...summary.Metric) func(func(...string)) {
	return func(row func(...string)) {
		columns := []string{"variant", g.across.Column()}
		if g.up.Key != "" {
			columns = append(columns, g.up.Column())
		}
		for _, m := range metrics {
			columns = append(columns, bandColumns(m)...)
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
