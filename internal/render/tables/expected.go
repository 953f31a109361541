package tables

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// Expected has the ranges of an imported job's runs. For any other job it has no figures.
func Expected(all []runs.Run) *layout.Table {
	t := &layout.Table{Title: expected.Heading, Columns: []layout.Column{layout.Left("Variant")}}
	figures := slices.DeleteFunc(slices.Clone(expected.Figures), func(f expected.Figure) bool {
		return !slices.ContainsFunc(all, func(run runs.Run) bool { return f.Text(run.Expected) != "" })
	})
	for _, f := range figures {
		t.Columns = append(t.Columns, layout.Right(f.Name))
	}
	var names []string
	var ranges []*expected.Expected
	for _, run := range all {
		row := []string{run.Variant}
		for _, f := range figures {
			row = append(row, cmp.Or(f.Text(run.Expected), layout.None))
		}
		t.Row(row...)
		names, ranges = append(names, run.Variant), append(ranges, run.Expected)
	}
	t.Notes = expected.Advice(names, ranges)
	for _, run := range all {
		if run.Expected != nil && summary.Of(run.Job, run.Result).Expired > 0 {
			t.Notes = append(t.Notes, run.Variant+": simulated checkpoints expire, so the duration is a lower bound.")
		}
	}
	return t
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
