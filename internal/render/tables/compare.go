package tables

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// WriteComparison writes what `compare` prints.
func WriteComparison(w io.Writer, c *runs.Comparison, verdicts []verdict.Named) {
	if len(verdicts) > 0 {
		verdict.WriteOverview(w, verdicts, c.Scenario.Warnings)
		fmt.Fprintln(w)
	}
	writeHeading(w, c.Scenario, len(c.Seeds[0]))
	if note := c.ReductionNote(); note != "" {
		fmt.Fprint(w, layout.Paragraph("", note))
	}
	for _, t := range Comparison(c) {
		fmt.Fprint(w, "\n", t)
	}
}

// Comparison returns the tables of a comparison, each with a row for each variant.
func Comparison(c *runs.Comparison) []*layout.Table {
	all := append(ranges(c.Runs), simulated(c.Runs[0], []*layout.Table{checkpoints(c), phases(c), storage(c), job(c), recovery(c)})...)
	return slices.DeleteFunc(all, func(t *layout.Table) bool { return len(t.Columns) == 1 })
}

// figure is a column of a comparison.
type figure struct {
	heading string
	summary.Metric
}

// byVariant leaves out the figures that no variant has.
func byVariant(c *runs.Comparison, title string, figures ...figure) *layout.Table {
	figures = slices.DeleteFunc(figures, func(f figure) bool {
		return !c.Any(func(s summary.Summary) bool { _, ok := f.Of(s); return ok })
	})
	t := &layout.Table{Title: title, Columns: []layout.Column{layout.Left("Variant")}}
	for _, f := range figures {
		t.Columns = append(t.Columns, layout.Right(f.heading))
	}
	for i, run := range c.Runs {
		row := []string{run.Variant}
		for _, f := range figures {
			row = append(row, bandCell(c.Seeds[i], f.Metric))
		}
		t.Row(row...)
	}
	return t
}

func bandCell(seeds summary.Seeds, m summary.Metric) string {
	band := seeds.Band(m)
	if band.N == 0 {
		return layout.None
	}
	cell := m.Unit.Format(band.Mean)
	// An interval within the rounding of the mean would claim digits that are not shown.
	if m.Unit.Format(band.Low) != m.Unit.Format(band.High) {
		cell += " ± " + m.Unit.Format(units.Round(band.High-band.Mean, 2))
	}
	if band.N < len(seeds) {
		cell += fmt.Sprintf(" (%d of %d)", band.N, len(seeds))
	}
	return runs.AtLeast(cell, m.Name == summary.RecoveryTime.Name && seeds.Any(summary.Unrecovered))
}

func checkpoints(c *runs.Comparison) *layout.Table {
	figures := []figure{
		{"Completed", summary.Completed}, {"Failed", summary.Failed},
		{"End to End Duration\nmedian", summary.DurationP50}, {"p90", summary.DurationP90}, {"max", summary.DurationMax},
		{"Full\nData Size", summary.Size},
	}
	if c.Any(func(s summary.Summary) bool { return s.Checkpointed.P50 != s.Size.P50 }) {
		figures = append(figures, figure{"Checkpointed\nData Size", summary.Checkpointed})
	}
	t := byVariant(c, "Checkpoints", append(figures, figure{"Persisted\nData", summary.Persisted})...)
	for i, run := range c.Runs {
		if note := cmp.Or(trouble(run, c.Seeds[i][0]), longestLeftOut(run, c.Seeds[i][0])); note != "" {
			if len(c.Seeds[i]) > 1 {
				run.Variant += fmt.Sprintf(", seed %d", run.Job.Seed)
			}
			t.Notes = append(t.Notes, run.Variant+": "+note)
		}
	}
	return t
}

// trouble says why a run's figures are missing, or leave checkpoints out.
func trouble(run runs.Run, s summary.Summary) string {
	var worst *model.Checkpoint
	for i, c := range run.Checkpoints {
		// One that is merely cut off by the end of the run is no trouble.
		stuck := c.Status == model.InProgress && c.Duration > 2*s.Duration.Max
		if (c.Status == model.Failed || stuck) && (worst == nil || c.Duration > worst.Duration) {
			worst = &run.Checkpoints[i]
		}
	}
	note := ""
	switch {
	case worst != nil:
		note = fmt.Sprintf("%s %d %s after %s", worst.Type, worst.ID, fate(worst.FailureReason), units.Millis(worst.Duration))
		if len(worst.WaitingFor) > 0 {
			note += ", waiting for " + WaitingFor(worst.WaitingFor)
		}
		note += "."
	case len(run.Checkpoints) == 0:
		note = "no checkpoint was triggered."
	case s.Duration.N == 0:
		note = "no checkpoint completed after the warm-up; lengthen `duration` or shorten `warmup`."
	}
	if run.Outcome == model.JobFailed {
		if note == "" {
			return "the job failed, and was not restarted."
		}
		note += " The job failed, and was not restarted."
	}
	return note
}

// longestLeftOut names a checkpoint or savepoint that took far longer than the table's max.
func longestLeftOut(run runs.Run, s summary.Summary) string {
	c, _ := summary.Longest(run.Checkpoints)
	if c.Duration <= 2*s.Duration.Max {
		return ""
	}
	note := fmt.Sprintf("the longest of all is %s %d, of %s", c.Type, c.ID, units.Millis(c.Duration))
	if c.Type == model.TypeCheckpoint {
		note += ", in the warm-up"
	}
	return note + "."
}

func phases(c *runs.Comparison) *layout.Table {
	return byVariant(c, "Phases, at the subtask where each was longest (median over checkpoints)",
		figure{"Start Delay", summary.StartDelay}, figure{"Alignment Duration", summary.Alignment},
		figure{"Sync Duration", summary.Sync}, figure{"Async Duration", summary.Async})
}

func storage(c *runs.Comparison) *layout.Table {
	return byVariant(c, "Storage (writes and deletes)",
		figure{"Files per Checkpoint", summary.Files}, figure{"Requests a Day", summary.Requests})
}

const usefulNote = "Throughput counts the records that a restart does again. Useful work counts each once."

func job(c *runs.Comparison) *layout.Table {
	figures := []figure{{"Throughput", summary.Throughput}}
	if c.Any(summary.Restarted) {
		figures = append(figures, figure{"Useful\nWork", summary.Useful})
	}
	t := byVariant(c, "Job", append(figures, figure{"Backpressured\n(max)", summary.Backpressured},
		figure{"Record Latency\nmedian", summary.LatencyP50}, figure{"p99", summary.LatencyP99},
		figure{"Lag at\nthe End", summary.Lag}, figure{"Longest\nSavepoint", summary.Savepoint})...)
	var restarts []string
	for i, run := range c.Runs {
		if mean := c.Seeds[i].Band(summary.Restarts).Mean; mean > 0 {
			restarts = append(restarts, run.Variant+": "+restartCount(mean))
		}
	}
	if restarts != nil {
		t.Notes = []string{usefulNote, strings.Join(restarts, "; ") + ". While a job is down, or fills its queues again, it counts as not backpressured."}
	}
	for i, run := range c.Runs {
		if c.Seeds[i].Band(summary.Lost).Mean > 0 {
			t.Notes = append(t.Notes, run.Variant+": "+lostRecords(bandCell(c.Seeds[i], summary.Lost)))
		}
	}
	return t
}

func restartCount(mean float64) string {
	if mean == 1 {
		return "1 restart"
	}
	return summary.Count.Format(mean) + " restarts"
}

// variantsWith names those of which some seed passes test.
func variantsWith(c *runs.Comparison, test func(summary.Summary) bool) string {
	var names []string
	for i, run := range c.Runs {
		if c.Seeds[i].Any(test) {
			names = append(names, run.Variant)
		}
	}
	return strings.Join(names, ", ")
}
