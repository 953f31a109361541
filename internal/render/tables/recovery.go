package tables

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// partHeadings are those of [summary.Parts].
var partHeadings = []string{"Detection", "Restart", "Restore", "In-flight\nData", "Redone\nWork", "Catch-up"}

// A run with over mostRecoveries shows only its slowest few.
const mostRecoveries, slowestRecoveries = 10, 5

// Recoveries returns two tables with a row for each failure and rescaling: what followed it,
// and the parts of its recovery. Unless all is set, a run with many shows the slowest.
func Recoveries(run runs.Run, all bool) []*layout.Table {
	events := layout.New(layout.Right("Time"), layout.Left("Cause"), layout.Right("Restarts"), layout.Right("Subtasks\nRestarted"),
		layout.Right("Restored\nCheckpoint"), layout.Right("Running\nAgain"), layout.Right("Caught\nUp"), layout.Right("Redone\nRecords"))
	parts := partsTable(layout.Right("Time"))
	events.Title = kindsOf(run.Recoveries)

	shown := slices.Clone(run.Recoveries)
	if !all && len(shown) > mostRecoveries {
		slices.SortStableFunc(shown, func(a, b model.Recovery) int { return cmp.Compare(b.Total, a.Total) })
		events.Title += fmt.Sprintf(": the %d slowest of %s", slowestRecoveries, units.Count(int64(len(shown))))
		parts.Notes = []string{fmt.Sprintf("The median of all is %s. `ckptsim run --all` shows each.", recoveryTime(shown[len(shown)/2]))}
		shown = shown[:slowestRecoveries]
	}
	slices.SortStableFunc(shown, func(a, b model.Recovery) int { return cmp.Compare(a.Failed, b.Failed) })
	for _, r := range shown {
		events.Row(Clock(r.Failed), cause(run, r), units.Count(int64(r.Restarts)), units.Count(int64(r.Subtasks)),
			restored(run, r), timeOrNone(r.Running), timeOrNone(r.CaughtUp), units.Count(r.RedoneRecords))
		parts.Row(partsRow(Clock(r.Failed), r)...)
	}
	if n := summary.RecoveryOf(run.Result).Duplicates; n > 0 {
		events.Notes = []string{"In all, the restored state had " + units.Plural(n, "record") + " that came again, as duplicates."}
	}
	if slices.ContainsFunc(shown, func(r model.Recovery) bool { return isRescaling(r) && r.Parts.Detection > 0 }) {
		parts.Notes = append(parts.Notes, "For a rescaling, Detection is its savepoint.")
	}
	if slices.ContainsFunc(shown, func(r model.Recovery) bool { return !r.Recovered }) {
		parts.Notes = append(parts.Notes, unrecoveredNote)
	}
	return []*layout.Table{events, parts}
}

func partsTable(first layout.Column) *layout.Table {
	t := layout.New(first, layout.Right("Recovery"))
	for _, heading := range partHeadings {
		t.Columns = append(t.Columns, layout.Right(heading))
	}
	t.Title = "Recovery from end to end, and its parts"
	return t
}

func partsRow(label string, r model.Recovery) []string {
	row := []string{label, recoveryTime(r)}
	for _, part := range summary.Parts {
		row = append(row, units.Millis(part.In(r.Parts)))
	}
	return row
}

// Tried has a row for each recovery that a verdict has measured.
func Tried(all []verdict.Tried) *layout.Table {
	t := partsTable(layout.Left("Failure"))
	for _, tried := range all {
		t.Row(partsRow(tried.After, *tried.Slowest)...)
		if tried.GivesUp {
			t.Notes = append(t.Notes, tried.After+": "+givesUpNote)
		}
	}
	if slices.ContainsFunc(all, func(t verdict.Tried) bool { return !t.Slowest.Recovered }) {
		t.Notes = append(t.Notes, unrecoveredNote)
	}
	return t
}

const givesUpNote = "the restart strategy gives up at that failure, and the job ends. The figures are for one that restarts it after 1 s."

const unrecoveredNote = "≥ The job had not recovered when it stopped again, or when the run ended."

func isRescaling(r model.Recovery) bool { return r.Cause == model.CauseRescale }

func kindsOf(all []model.Recovery) string {
	switch len(summary.Failures(all)) {
	case len(all):
		return "Failures"
	case 0:
		return "Rescalings"
	}
	return "Failures and rescalings"
}

// cause gives a rescaling its new parallelism, which may differ by vertex.
func cause(run runs.Run, r model.Recovery) string {
	if !isRescaling(r) {
		return runs.CauseOf(r.Cause)
	}
	var targets []string
	for _, asked := range run.Job.Rescalings {
		target := fmt.Sprint(asked.Parallelism)
		if units.ToMillis[model.Millis](asked.At) == r.Failed && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return runs.CauseOf(r.Cause) + " to " + strings.Join(targets, " and ")
}

func restored(run runs.Run, r model.Recovery) string {
	switch {
	case r.Checkpoint > 0:
		return fmt.Sprint(r.Checkpoint)
	case r.Running == nil: // it may not have got as far as a restore
		return layout.None
	case run.Restarts[0].Checkpoint != nil:
		return "earlier" // than the run
	}
	return "none"
}

func recoveryTime(r model.Recovery) string { return runs.AtLeast(units.Millis(r.Total), !r.Recovered) }

func timeOrNone(took *model.Millis) string {
	if took == nil {
		return layout.None
	}
	return units.Millis(*took)
}

// recovery compares the variants' slowest recoveries.
func recovery(c *runs.Comparison) *layout.Table {
	figures := []figure{{"Recovery", summary.RecoveryTime}}
	for i, part := range summary.Parts {
		figures = append(figures, figure{partHeadings[i], part.Metric})
	}
	figures = append(figures, figure{"Redone\nRecords", summary.Redone})
	if c.Any(func(s summary.Summary) bool { return s.Recovery.Duplicates > 0 }) {
		figures = append(figures, figure{"Duplicate\nRecords", summary.Duplicates})
	}
	t := byVariant(c, "Recovery from end to end, and its parts", figures...)
	const added = "an extra run, with one failure added " + runs.WorstMoment + "."
	if !c.Any(summary.Restarted) {
		t.Notes = []string{"Measured in " + added}
	} else {
		t.Notes = []string{"Times are of each run's slowest recovery (" + slowestCauses(c) + "), and records of all its restarts."}
		for i, seeds := range c.Seeds {
			if seeds.Any(summary.FailureAdded) {
				t.Rows[i][0] += " *"
			}
		}
		if c.Any(summary.FailureAdded) {
			t.Notes = append(t.Notes, "* Did not restart, so measured in "+added)
		}
	}
	if c.Any(summary.FailureAdded) && slices.ContainsFunc(c.Runs, loadVaries) {
		t.Notes = append(t.Notes, "That failure follows a typical checkpoint. The load varies, and one at its peak can take far longer: `ckptsim verify --max-recovery` tries that.")
	}
	if c.Any(summary.Unrecovered) {
		t.Notes = append(t.Notes, unrecoveredNote)
	}
	if names := variantsWith(c, summary.GivesUp); names != "" {
		t.Notes = append(t.Notes, names+": "+givesUpNote)
	}
	return t
}

func loadVaries(r runs.Run) bool {
	_, _, varies := summary.Peak(r.Job)
	return varies
}

func slowestCauses(c *runs.Comparison) string {
	var causes []string
	for _, s := range slices.Concat(c.Seeds...) {
		if r := s.Recovery.Slowest; r != nil && summary.Restarted(s) && !slices.Contains(causes, runs.CauseOf(r.Cause)) {
			causes = append(causes, runs.CauseOf(r.Cause))
		}
	}
	return strings.Join(causes, ", or ")
}
