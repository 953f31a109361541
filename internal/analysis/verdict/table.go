package verdict

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Column is one run's figures in a [Table].
type Column struct {
	Heading string
	Figures Figures
}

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
	// As for a goal, the checkpoints that did not complete count with the time that they ran.
	row("Duration, p90", func(f Figures) (string, bool) {
		return timeCell(max(f.AtLeast, f.Duration), f.AtLeast > f.Duration), f.Measured > 0
	})
	row("Duration, longest", func(f Figures) (string, bool) {
		return timeCell(f.Longest, f.Unfinished > 0 || f.Longest >= f.Timeout), true
	})
	if slices.ContainsFunc(all, func(f Figures) bool { return f.Spell > f.AtLeast }) {
		row("Duration, 3 in a row", func(f Figures) (string, bool) { return units.Millis(f.Spell), f.Spell > 0 })
	}
	row("Longest gap", func(f Figures) (string, bool) { return timeCell(f.Gap, f.GapCutShort), true })
	row("Size, p90", func(f Figures) (string, bool) { return units.Size(f.Size), f.Measured > 0 })
	row("Recovery", func(f Figures) (string, bool) {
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
	row("Files, each checkpoint", func(f Figures) (string, bool) { return units.Count(f.Files), f.Files > 0 })
	row("Storage requests a day", func(f Figures) (string, bool) { return units.Count(int64(units.Round(f.Requests, 3))), f.Files > 0 })
	row("Throughput", func(f Figures) (string, bool) { return units.Rate(f.Throughput), true })
	if slices.ContainsFunc(all, func(f Figures) bool { return f.Useful != f.Throughput }) {
		row("Useful work", func(f Figures) (string, bool) { return units.Rate(f.Useful), true })
	}
	row("Record latency, p50", func(f Figures) (string, bool) { return units.Millis(f.Latency.P50), f.Latency.Samples > 0 })
	row("Record latency, p99", func(f Figures) (string, bool) { return units.Millis(f.Latency.P99), f.Latency.Samples > 0 })
	row("Records behind at the end", func(f Figures) (string, bool) { return units.Number(float64(*cmp.Or(f.Lag, new(int64)))), f.Lag != nil })
	row("Falls behind by", func(f Figures) (string, bool) { return units.Rate(f.Behind), f.Behind > 0 })
	row("Failed checkpoints", func(f Figures) (string, bool) { return strconv.Itoa(f.Failed), true })
	row("Restarts that they cause", func(f Figures) (string, bool) { return strconv.Itoa(f.Restarts), anyFailed })
	row("Simulated", func(f Figures) (string, bool) {
		return units.Millis(f.Simulated), slices.ContainsFunc(all, func(other Figures) bool { return other.Simulated != f.Simulated })
	})
	return t
}

func timeCell(d model.Millis, lowerBound bool) string {
	return runs.AtLeast(units.Millis(d), lowerBound)
}
