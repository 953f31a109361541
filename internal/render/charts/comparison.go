package charts

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// comparison is a runs.Comparison with a look for each variant.
type comparison struct {
	*runs.Comparison
	variants []string
	looks    []look
	layout   Layout
}

// Comparison returns the charts of a comparison, for a page: duration, size,
// trade-off, timeline, persisted, recovery and, if a source has a rate, lag.
func Comparison(compared *runs.Comparison) []Chart { return Layout{}.compare(compared).charts() }

// Comparison returns those of [Comparison] in this layout, and the timeline in landscape.
func (l Layout) Comparison(compared *runs.Comparison) []Chart {
	c := l.compare(compared)
	return l.finish(simulated(compared.Runs[0].Origin.Imported, append(c.charts(), c.landscape())), c.ReductionNote())
}

func (l Layout) compare(compared *runs.Comparison) comparison {
	c := comparison{Comparison: compared, layout: l}
	for _, run := range c.Runs {
		c.variants = append(c.variants, run.Variant)
	}
	c.looks = looksOf(c.variants)
	return c
}

func (c comparison) charts() []Chart {
	all := []Chart{c.duration(), c.size(), c.tradeOff(), c.timeline(), c.persisted(), c.recovery()}
	if slices.ContainsFunc(c.Runs, func(run runs.Run) bool { return len(run.Lag) > 0 }) {
		all = append(all, c.lag())
	}
	return all
}

func title(scenario, subject string) string { return short(scenario) + ": " + subject }

// bandCells gives a band's mean, low and high for a CSV row.
func bandCells(b summary.Band) []string {
	if b.N == 0 {
		return make([]string, 3)
	}
	return []string{plain.Number(b.Mean), plain.Number(b.Low), plain.Number(b.High)}
}

func bandColumns(name string) []string { return []string{name, name + "_low", name + "_high"} }

// outline thins a line that runs from left to right down to its lowest and its
// highest point in each point of width, which looks the same.
func outline(points []vg.Point) (kept []vg.Point) {
	byHeight := func(a, b vg.Point) int { return cmp.Compare(a.Y, b.Y) }
	for len(points) > 0 {
		n := 1
		for n < len(points) && points[n].X-points[0].X < 1 {
			n++
		}
		if column := points[:n]; n <= 4 {
			kept = append(kept, column...)
		} else {
			kept = append(kept, column[0], slices.MinFunc(column, byHeight), slices.MaxFunc(column, byHeight), column[n-1])
		}
		points = points[n:]
	}
	return kept
}
