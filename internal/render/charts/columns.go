package charts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
)

// ColumnsName is that of the chart of the columns that a [Layout] asks for.
const ColumnsName = "columns"

// plan is the part that each column has in a chart.
type plan struct {
	x, y column
	// along is the key that a curve follows, or nil.
	along *column
	// series are the columns whose values have a look of their own: the variant, and the other varied keys.
	series []column
	// spots are those that tell one spot from another.
	spots []column
	// label is the one whose values are written beside the spots, or nil.
	label *column
}

func (t *table) plan(x, y string) plan {
	p := plan{x: t.column(x), y: t.column(y), series: []column{t.column(t.series)}}
	var varied []column
	for i, key := range t.keys {
		if name := t.heading[i]; name == x || name == y {
			varied = slices.Insert(varied, 0, t.column(name))
		} else if len(key.Values) > 1 {
			varied = append(varied, t.column(name))
		}
	}
	scenario := t.column(scenarioColumn)
	onAxis := func(c column) bool { return c.name == x || c.name == y }
	if len(varied) > 0 {
		p.along, p.series = &varied[0], append(p.series, slices.DeleteFunc(slices.Clone(varied[1:]), onAxis)...)
	}
	switch {
	case p.along != nil && !onAxis(*p.along):
		p.label = p.along
	case len(scenario.names) > 1 && !onAxis(scenario) && p.along == nil:
		p.label = &scenario
	case len(scenario.names) > 1 && !onAxis(scenario):
		p.series = append(p.series, scenario)
	}
	p.spots = slices.DeleteFunc(append(varied, scenario, p.x, p.y), func(c column) bool { return c.index < 0 || c.isFigure() })
	return p
}

func (p plan) joint() joint {
	switch {
	case p.along == nil || !p.along.continuous() || !p.x.continuous() || !p.y.continuous():
		return unjoined
	case p.along.name == p.x.name:
		return byBand
	}
	return byLine
}

// curves gives each series its name, its look, and a curve for each scenario.
func (t *table) curves(p plan) (names []string, looks []look, curves []curve) {
	var variants, variantOf []string
	all := groups(t.rows, p.series...)
	for _, rows := range all {
		var parts []string
		for _, c := range p.series {
			parts = append(parts, asText(c.cell(rows[0])))
		}
		names, variantOf = append(names, strings.Join(parts, "; ")), append(variantOf, parts[0])
		if !slices.Contains(variants, parts[0]) {
			variants = append(variants, parts[0])
		}
	}
	looks = seriesLooks(variants, variantOf)
	for i, l := range looks {
		for _, rows := range groups(all[i], t.column(scenarioColumn)) {
			c, spots := curve{look: l}, groups(rows, p.spots...)
			if p.along != nil {
				slices.SortStableFunc(spots, func(a, b [][]string) int { return cmp.Compare(p.along.band(a).Mean, p.along.band(b).Mean) })
			}
			for _, seeds := range spots {
				s := spot{x: p.x.band(seeds), y: p.y.band(seeds)}
				if p.label != nil {
					s.label = asText(p.label.cell(seeds[0]))
				}
				c.spots = append(c.spots, s)
			}
			curves = append(curves, c)
		}
	}
	return names, looks, curves
}

// data has a row for each spot.
func (t *table) data(p plan, row func(...string)) {
	var shown []column
	for _, c := range slices.Concat(p.series, p.spots, []column{p.x, p.y}) {
		if !slices.ContainsFunc(shown, func(other column) bool { return other.name == c.name }) {
			shown = append(shown, c)
		}
	}
	cells := func(ofFigure, ofName func(column) []string) (cells []string) {
		for _, c := range shown {
			if c.isFigure() {
				cells = append(cells, ofFigure(c)...)
			} else {
				cells = append(cells, ofName(c)...)
			}
		}
		return cells
	}
	row(cells(func(c column) []string { return bandColumns(c.name) }, func(c column) []string { return []string{c.name} })...)
	for _, seeds := range groups(t.rows, slices.Concat(p.series, p.spots)...) {
		row(cells(func(c column) []string { return bandCells(c.band(seeds)) }, func(c column) []string { return []string{c.cell(seeds[0])} })...)
	}
}

// caveats are the warnings that go with some columns, if another column has anything but 0 or false.
var caveats = []struct {
	prefixes   []string
	flag, text string
}{
	{[]string{"duration_p90"}, "duration_at_least", countedAsRun},
	{[]string{"duration_p", "duration_max", "size_", "checkpointed_", "persisted_", "start_delay_", "alignment_", "sync_", "async_"}, summary.Failed.Name, onlyCompleted},
	{[]string{summary.RecoveryTime.Name}, "recovery_at_least", lowerBounds},
	{[]string{summary.Replay.Name, summary.Drain.Name}, "recovery_cut_short", lowerBounds},
}

func (t *table) caveat(c column) string {
	for _, each := range caveats {
		flag := t.column(each.flag)
		if c.isFigure() && slices.ContainsFunc(each.prefixes, func(prefix string) bool { return strings.HasPrefix(c.name, prefix) }) &&
			slices.ContainsFunc(t.rows, func(row []string) bool { return !slices.Contains([]string{"", "0", "false"}, flag.cell(row)) }) {
			return each.text
		}
	}
	return ""
}

// columns is the chart of the two columns that the layout asks for, if it does. They must be in the table.
func (l Layout) columns(t table) []Chart {
	if l.XColumn == "" && l.YColumn == "" {
		return nil
	}
	t.read()
	p := t.plan(cmp.Or(l.XColumn, t.x), cmp.Or(l.YColumn, t.y))
	names, looks, curves := t.curves(p)
	var parts []string
	for _, c := range p.series {
		parts = append(parts, c.typedLabel())
	}
	how := p.joint()
	chart := Chart{
		Name:     ColumnsName,
		Title:    title(t.subject, against(p.y.label(), p.x.label())),
		Subtitle: strings.Join(slices.Compact([]string{t.caveat(p.x), t.caveat(p.y)}), ""),
		legend:   append(partsKey(parts), seriesKeys(names, looks, how != unjoined)...),
		data:     func(row func(...string)) { t.data(p, row) },
	}
	if p.x.name != "seed" && p.y.name != "seed" {
		chart.Subtitle = bandNote(t.seeds, how.intervals()) + chart.Subtitle
	}
	if p.label != nil {
		chart.legend = append(chart.legend, labelsKey(p.label.typedLabel()))
	}
	xs, ys := valuesOf(curves...)
	if len(xs) == 0 {
		return []Chart{chart.empty("No run has both " + p.x.name + " and " + p.y.name + ".")}
	}
	x, y := p.x.axis(l.X, xs), p.y.axis(l.Y, ys)
	if p.label != nil {
		x, y = x.roomier(), y.roomier()
	}
	return []Chart{chart.plot(x, y, func(in panel) { drawCurves(in, curves, how) })}
}
