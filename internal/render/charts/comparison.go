package charts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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

// Comparison returns the charts of a comparison for a page, but for those that are all zero. A browser
// saves all pages' files in one folder, so each chart's name starts with the scenario's.
func Comparison(compared *runs.Comparison) []Chart {
	c := Layout{}.compare(compared)
	all := slices.DeleteFunc(c.charts(), func(chart Chart) bool { return chart.AllZero })
	for i := range all {
		all[i].Name = fileStem(c.Scenario.Name) + all[i].Name
	}
	return c.finish(all)
}

var notInFileName = regexp.MustCompile(`[^\pL\pM\pN_]+`)

// fileStem is a scenario's name as the start of a file's, in the characters that every system allows.
func fileStem(scenario string) string {
	const mostRunes = 40
	runes := []rune(notInFileName.ReplaceAllString(scenario, "-"))
	return strings.TrimLeft(strings.TrimRight(string(runes[:min(len(runes), mostRunes)]), "-")+"-", "-")
}

// ComparisonNames are those of the charts that [Layout.Comparison] may return.
var ComparisonNames = []string{"duration", "size", "trade-off", "timeline", "persisted", "recovery", "lag", "duration-cdf", "timeline-landscape"}

// Comparison returns the charts of a comparison in this layout. There is one of the lag only if a source has a rate.
func (l Layout) Comparison(compared *runs.Comparison) []Chart {
	c := l.compare(compared)
	t := table{subject: c.Scenario.Name, write: c.WriteCSV, series: "variant", x: "variant", y: summary.DurationP50.Name, seeds: len(c.Seeds[0])}
	return c.finish(slices.Concat(l.columns(t), c.charts(), []Chart{c.landscape()}))
}

func (c comparison) finish(all []Chart) []Chart {
	return c.layout.finish(simulated(c.Runs[0].Origin.Imported, all), c.ReductionNote())
}

// ofFirstSeed follows the name of what a chart draws of single checkpoints.
func (c comparison) ofFirstSeed() string {
	if len(c.Seeds[0]) == 1 {
		return ""
	}
	return " of the first seed"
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
	return append(all, c.cdf())
}

func title(scenario, subject string) string {
	return fit(labelStyle, scenario, 0.6*width) + ": " + subject
}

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
