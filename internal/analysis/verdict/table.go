package verdict

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Column is one run's figures in a [Table].
type Column struct {
	Heading string
	Figures Figures
}

const atWorstNote = "A p90 at worst is what a goal bounds. It also tries the warm-up, from the first backlog, stall or failure on, " +
	"and counts checkpoints that did not complete."

// Table puts runs side by side. It leaves out the figures that none of them has.
func Table(corner string, columns []Column) *layout.Table {
	t := layout.New(layout.Left(corner))
	var all []Figures
	for _, c := range columns {
		t.Columns, all = append(t.Columns, layout.Right(c.Heading)), append(all, c.Figures)
	}
	anyFailed := slices.ContainsFunc(all, func(f Figures) bool { return f.Failed > 0 })
	row := func(name string, cell func(Figures) (string, bool)) {
		cells, some := []string{name}, false
		for _, f := range all {
			text, ok := cell(f)
			if some = some || ok; !ok {
				text = layout.None
			}
			cells = append(cells, text)
		}
		if some {
			t.Row(cells...)
		}
	}
	// A goal bounds the p90 at its worst. Only where that is the plain one does it have the plain name.
	p90 := func(name string, worst, plain func(Figures) string) {
		if slices.ContainsFunc(all, func(f Figures) bool { return f.Measured > 0 && worst(f) != plain(f) }) {
			name, t.Notes = name+" at worst", []string{atWorstNote}
		}
		row(name, func(f Figures) (string, bool) { return worst(f), f.Measured > 0 })
	}
	shared := func(name string, m summary.Metric) {
		row(name, func(f Figures) (string, bool) { v, ok := m.Of(f.Summary); return m.Unit.Format(v), ok })
	}
	p90("Duration, p90", func(f Figures) string { return timeCell(max(f.AtLeast, f.Duration), f.AtLeast > f.Duration) },
		func(f Figures) string { return units.Millis(f.Summary.Duration.P90) })
	row("Duration, longest of all", func(f Figures) (string, bool) {
		return timeCell(f.Longest, f.Unfinished > 0 || f.Longest >= f.Timeout), true
	})
	if slices.ContainsFunc(all, func(f Figures) bool { return f.Spell > f.AtLeast }) {
		row("Duration, 3 in a row", func(f Figures) (string, bool) { return units.Millis(f.Spell), f.Spell > 0 })
	}
	row("Longest gap", func(f Figures) (string, bool) { return timeCell(f.Gap, f.GapCutShort), true })
	p90("Size, p90", func(f Figures) string { return units.Size(f.Size) }, func(f Figures) string { return units.Size(f.Summary.Size.P90) })
	row("Recovery, longest", func(f Figures) (string, bool) {
		if f.GivesUp || f.Dead && f.Recovery != nil {
			return "never", true
		}
		return timeCell(f.RecoveryTime(), f.RecoveryCutShort), f.Recovery != nil
	})
	row("Recovery, TaskManager killed", func(f Figures) (string, bool) {
		loss := cmp.Or(f.Loss, &Loss{})
		if loss.GivesUp {
			return "never", true
		}
		return timeCell(loss.Recovery, loss.CutShort), f.Loss != nil
	})
	row("Outgrows a limit in", func(f Figures) (string, bool) {
		limit, ok := f.Ahead.Harmful()
		return forecast.About(limit.After), ok
	})
	row("Useful work, with failures", func(f Figures) (string, bool) {
		if f.Ahead == nil || f.Ahead.Failures == nil {
			return "", false
		}
		return units.Rate(f.Ahead.Failures.Useful), true
	})
	shared("Files per checkpoint", summary.Files)
	shared("Storage requests a day", summary.Requests)
	shared("Throughput", summary.Throughput)
	if slices.ContainsFunc(all, func(f Figures) bool { return f.Useful != f.Throughput }) {
		shared("Useful work", summary.Useful)
	}
	shared("Record latency, median", summary.LatencyP50)
	shared("Record latency, p99", summary.LatencyP99)
	shared("Lag at the end", summary.Lag)
	row("Falls behind by", func(f Figures) (string, bool) { return units.Rate(f.Behind), f.Behind > 0 })
	failed := "Failed checkpoints"
	if slices.ContainsFunc(all, func(f Figures) bool { return f.Failed != f.Summary.Failed }) {
		failed = "Failed by themselves" // with savepoints, and without those that a failure took along
	}
	row(failed, func(f Figures) (string, bool) { return strconv.Itoa(f.Failed), true })
	row("Restarts that they cause", func(f Figures) (string, bool) { return strconv.Itoa(f.Restarts), anyFailed })
	row("Lost to a failure or a pause", func(f Figures) (string, bool) {
		return strconv.Itoa(f.Lost), slices.ContainsFunc(all, func(f Figures) bool { return f.Lost > 0 })
	})
	row("Simulated", func(f Figures) (string, bool) {
		return units.Millis(f.Simulated), slices.ContainsFunc(all, func(other Figures) bool { return other.Simulated != f.Simulated })
	})
	return t
}

func timeCell(d model.Millis, lowerBound bool) string {
	return runs.AtLeast(units.Millis(d), lowerBound)
}
