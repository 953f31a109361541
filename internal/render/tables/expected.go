package tables

import (
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// ranges has one table for the runs of an imported job, and none for any other.
func ranges(all []runs.Run) []*layout.Table {
	var rows []expected.Row
	for _, run := range all {
		if run.Expected != nil {
			rows = append(rows, expected.Row{Name: run.Variant, Expected: run.Expected, Expires: summary.Of(run.Job, run.Result).Expired > 0})
		}
	}
	return expected.Tables("Variant", rows)
}

// simulated marks the titles of an imported job's tables, which look like those of the real job in Flink's web UI.
func simulated(run runs.Run, all []*layout.Table) []*layout.Table {
	for _, t := range all {
		if run.Origin.Imported {
			t.Title = "Simulated: " + t.Title
		}
	}
	return all
}
