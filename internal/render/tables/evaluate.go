package tables

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

// WriteEvaluation prints each scenario's figures and, if there are several, the figures over all.
func WriteEvaluation(w io.Writer, r *evaluate.Result) {
	fmt.Fprint(w, layout.Paragraph("", fmt.Sprintf(
		"Means over %d seeds. Each difference is from %s under the same seed, with its 95%% confidence interval. %s", r.Seeds, r.Policies[0], r.Reduced)))
	t := layout.New(layout.Left("Policy"), layout.Right("p90\nDuration"), layout.Right("Difference"), layout.Right("Mean\nPersisted"),
		layout.Right("Difference"), layout.Right("Throughput"), layout.Right("Failed"))
	for rows := range slices.Chunk(r.Rows, len(r.Policies)) {
		evaluated(t, at(rows[0].Scenario, rows), rows)
	}
	scenarios := len(r.Rows) / len(r.Overall)
	if scenarios > 1 {
		for rows := range slices.Chunk(r.Overall, len(r.Policies)) {
			evaluated(t, at(fmt.Sprintf("Mean over the %d scenarios", scenarios), rows), rows)
		}
	}
	t.Notes = []string{"Failed counts the checkpoints of all seeds, out of those that ended."}
	if slices.ContainsFunc(r.Rows, func(row evaluate.Row) bool { return row.DurationAtLeast }) {
		t.Notes = append(t.Notes, "≥ Some checkpoints did not complete, and count with the time that they ran. A difference is then one of lower bounds.")
	}
	if slices.ContainsFunc(r.Rows, func(row evaluate.Row) bool { return row.Persisted.Seeds < r.Seeds }) {
		t.Notes = append(t.Notes, "A run that completed no checkpoint after the warm-up has no persisted data, and its scenario is left out of that mean over all.")
	}
	fmt.Fprint(w, "\n", t)
	if r.Restarted() {
		fmt.Fprint(w, "\n", usefulWork(r))
	}
	if scenarios > 1 {
		fmt.Fprint(w, "\n", tally(r))
	}
}

// at adds the point of some rows to their heading, if keys were varied.
func at(heading string, rows []evaluate.Row) string {
	if rows[0].Point == "" {
		return heading
	}
	return heading + ", at " + rows[0].Point
}

func evaluated(t *layout.Table, heading string, rows []evaluate.Row) {
	t.Section(heading)
	for _, row := range rows {
		duration := runs.AtLeast(meanCell(row.Duration, summary.Millis), row.DurationAtLeast)
		t.Row(" "+row.Policy, duration, differenceCell(row.Duration, summary.Millis.Format),
			meanCell(row.Persisted, summary.Bytes), differenceCell(row.Persisted, summary.Bytes.Format),
			rateCell(row.Throughput, rows[0].Throughput), fmt.Sprintf("%d/%d", row.Failed, row.Failed+row.Completed))
	}
}

// usefulWork has the scenarios with restarts. In the others it is the same as the throughput.
func usefulWork(r *evaluate.Result) *layout.Table {
	t := layout.New(layout.Left("Policy"), layout.Right("Throughput"), layout.Right("Useful Work"))
	t.Title, t.Notes = "Scenarios with restarts", []string{usefulNote}
	for rows := range slices.Chunk(r.Rows, len(r.Policies)) {
		if !slices.ContainsFunc(rows, func(row evaluate.Row) bool { return row.Restarted }) {
			continue
		}
		t.Section(at(rows[0].Scenario, rows))
		for _, row := range rows {
			t.Row(" "+row.Policy, rateCell(row.Throughput, rows[0].Throughput), rateCell(row.Useful, rows[0].Useful))
		}
	}
	return t
}

// rateCell is the difference from the baseline, or the baseline's own rate.
func rateCell(f, baseline evaluate.Figure) string {
	return cmp.Or(differenceCell(f, percentOf(baseline.Mean)), meanCell(f, summary.PerSecond))
}

func meanCell(f evaluate.Figure, unit summary.Unit) string {
	if f.Seeds == 0 {
		return layout.None
	}
	return unit.Format(f.Mean)
}

// percentOf spells a difference in throughput, which is small beside the throughput itself.
func percentOf(baseline float64) func(float64) string {
	if baseline == 0 {
		return summary.PerSecond.Format
	}
	return func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v/baseline) }
}

func differenceCell(f evaluate.Figure, format func(float64) string) string {
	sign, size := "+", format(math.Abs(f.Difference))
	if f.Difference < 0 {
		sign = "-"
	}
	switch {
	case f.Pairs == 0:
		return ""
	case f.Pairs == 1:
		return sign + size + " ± ?"
	case f.Low == 0 && f.High == 0:
		return "0"
	}
	margin := format((f.High - f.Low) / 2)
	if number := strings.TrimRightFunc(size, notDigit); size[len(number):] == margin[len(strings.TrimRightFunc(margin, notDigit)):] {
		size = number // the unit comes once
	}
	return sign + size + " ± " + margin
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

// tally counts scenarios, since the largest ones rule a mean.
func tally(r *evaluate.Result) *layout.Table {
	t := layout.New(layout.Left("Policy"), layout.Right("p90 Duration"), layout.Right("Persisted"), layout.Right("Throughput"), layout.Right("Failed"))
	if r.Restarted() { // otherwise the two are the same
		t.Columns[3].Heading = "Useful Work"
	}
	t.Title = "Scenarios in which a figure is lower / no different / higher than under " + r.Policies[0]
	t.Notes = []string{"A difference counts if its interval leaves out 0, and it is over 1%."}
	if len(r.Vary) > 0 {
		t.Notes = append(t.Notes, "Each scenario counts once at each point.")
	}
	for _, policy := range r.Policies[1:] {
		var counts [4][3]int
		for _, row := range r.Rows {
			for i, f := range []evaluate.Figure{row.Duration, row.Persisted, row.Useful, row.Failures} {
				if row.Policy == policy && f.Pairs > 1 {
					counts[i][1+direction(f)]++
				}
			}
		}
		cells := []string{policy}
		for _, n := range counts {
			cells = append(cells, fmt.Sprintf("%d / %d / %d", n[0], n[1], n[2]))
		}
		t.Row(cells...)
	}
	return t
}

func direction(f evaluate.Figure) int {
	switch {
	case f.Low <= 0 && f.High >= 0, math.Abs(f.Difference) <= f.Mean/100:
		return 0
	case f.Difference < 0:
		return -1
	}
	return 1
}
