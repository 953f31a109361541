// Package tables turns results into tables, under the column names of Flink's web UI.
package tables

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Detail says how much of a run to show.
type Detail struct {
	// Checkpoint is the one to break down; 0 is the typical one.
	Checkpoint int64
	// All shows every row of a long history and of a wide vertex.
	All bool
}

// A long table shows its first and its last rows.
const firstRows, lastRows = 10, 20

// WriteRuns writes what `run` prints.
func WriteRuns(w io.Writer, scenario *loader.Scenario, all []runs.Run, detail Detail) {
	writeHeading(w, scenario, 1)
	if note := runs.ReductionNote(runs.Reductions(all)...); note != "" {
		fmt.Fprint(w, layout.Paragraph("", note))
	}
	for _, t := range ranges(all) {
		fmt.Fprint(w, "\n", t)
	}
	for _, run := range all {
		fmt.Fprint(w, "\n", layout.Paragraph("== ", run.Variant+" =="), layout.Paragraph("", Overview(run)))
		for _, t := range simulated(run, Run(run, detail)) {
			fmt.Fprint(w, "\n", t)
		}
	}
}

// Run returns the tables of one run, without the empty ones.
func Run(run runs.Run, detail Detail) []*layout.Table {
	all := []*layout.Table{History(run), Unfinished(run)}
	if !detail.All {
		for _, t := range all {
			shorten(t)
		}
	}
	all = append(all, Recoveries(run, detail.All)...)
	if c, ok := run.Checkpoint(detail.Checkpoint); ok {
		all = append(all, Subtasks(run.JobAt(c), c, detail.All))
	}
	return slices.DeleteFunc(append(all, Vertices(run)), func(t *layout.Table) bool { return len(t.Rows) == 0 })
}

func shorten(t *layout.Table) {
	if hidden := len(t.Rows) - firstRows - lastRows; hidden > 1 {
		note := fmt.Sprintf("... %s more, which --all shows", units.Count(int64(hidden)))
		t.Rows = slices.Replace(t.Rows, firstRows, firstRows+hidden, []string{note})
	}
}

func writeHeading(w io.Writer, scenario *loader.Scenario, seeds int) {
	title := scenario.Name
	if scenario.Description != "" {
		title += ": " + scenario.Description
	}
	fmt.Fprint(w, layout.Paragraph("", title), layout.Paragraph("", Terms(scenario, seeds)))
}

// Terms says what was simulated, and what the summaries cover.
func Terms(scenario *loader.Scenario, seeds int) string {
	job := scenario.Variants[0].Job
	seed := fmt.Sprintf("seed %d", job.Seed)
	if seeds > 1 {
		seed = fmt.Sprintf("%d seeds from %d, as the mean ± its 95%% confidence interval", seeds, job.Seed)
	}
	terms := fmt.Sprintf("%s simulated with %s. Counts cover the whole run; summaries leave out the first %s.",
		units.Duration(job.Duration), seed, units.Duration(job.Warmup))
	if slices.ContainsFunc(scenario.Variants, func(v loader.Variant) bool {
		return v.Job.Duration != job.Duration || v.Job.Warmup != job.Warmup || v.Job.Seed != job.Seed
	}) {
		terms = "The variants differ in duration, warm-up or seed. The first: " + terms
	}
	return terms
}

// Overview sums a run up in a few sentences.
func Overview(run runs.Run) string {
	s := summary.Of(run.Job, run.Result)
	noun := "Checkpoints"
	if run.Origin.Imported {
		noun = "Simulated checkpoints"
	}
	text := fmt.Sprintf("Policy %s. %s: %d completed, %d failed, %d in progress.", run.Policy, noun, s.Completed, s.Failed, s.InProgress)
	if s.Duration.N > 0 {
		text += fmt.Sprintf(" Median %s and %s.", units.Millis(s.Duration.P50), units.Size(s.Size.P50))
	}
	if run.Outcome == model.JobFailed {
		text += " The job failed, and was not restarted."
	}
	if run.LostRecords > 0 {
		text += " " + lostRecords(units.Count(run.LostRecords))
	}
	return text
}

func lostRecords(count string) string {
	return count + " records were lost, in transactions that timed out before their commit."
}

// History has a row for each checkpoint and savepoint.
func History(run runs.Run) *layout.Table {
	t := layout.New(layout.Right("ID"), layout.Left("Status"), layout.Right("Trigger\nTime"), layout.Right("End to End Duration"),
		layout.Right("Checkpointed\nData Size"), layout.Right("Full Checkpoint\nData Size"), layout.Right("Persisted\nin-flight data"))
	t.Title = "History"
	for _, c := range run.Checkpoints {
		status := strings.ReplaceAll(string(c.Status), "_", " ")
		if c.Type == model.TypeSavepoint {
			status = strings.TrimSuffix("savepoint "+status, " completed")
		}
		t.Row(fmt.Sprint(c.ID), status, Clock(c.Trigger), units.Millis(c.Duration),
			units.Size(c.CheckpointedBytes), units.Size(c.SizeBytes), units.Size(c.PersistedBytes))
	}
	return t
}

// Vertices has each vertex's throughput and load, and each source's lag.
func Vertices(run runs.Run) *layout.Table {
	t := layout.New(layout.Left("Name"), layout.Right("Parallelism"), layout.Right("Records/s"))
	t.Title = "Vertices"
	restarted := len(run.Restarts) > 0
	if restarted {
		t.Columns = append(t.Columns, layout.Right("Useful/s"))
		t.Notes = []string{"Records/s counts those that a restart does again. Useful/s counts each once."}
	}
	t.Columns = append(t.Columns, layout.Right("Busy"), layout.Right("Backpressured"), layout.Right("Idle"))
	last := run.Job.During(run.Result, run.Job.Duration)
	for i, v := range run.Job.Vertices {
		load, row := run.Vertices[v.Name], []string{v.Name, fmt.Sprint(v.Parallelism), units.Number(float64(run.Throughput[v.Name]))}
		if now := last.Vertices[i].Parallelism; now != v.Parallelism {
			row[1] += fmt.Sprintf(" to %d", now)
		}
		if restarted {
			row = append(row, units.Number(float64(run.UsefulThroughput[v.Name])))
		}
		t.Row(append(row, units.Percent(load.Busy), units.Percent(load.Backpressured), units.Percent(load.Idle))...)
		if lag, ok := run.Lag[v.Name]; ok {
			end := "it has not caught up"
			if lag.CaughtUp != nil {
				end = "it caught up at " + Clock(*lag.CaughtUp)
			}
			t.Notes = append(t.Notes, fmt.Sprintf("Lag of %s: %s records at the start and %s at the end; %s.",
				v.Name, units.Count(lag.Start), units.Count(lag.End), end))
		}
	}
	if l := run.Latency; l.Samples > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Record latency: median %s, p99 %s.", units.Millis(l.P50), units.Millis(l.P99)))
	}
	return t
}

// Clock prints a time since the job's start, as 0:05.250 or 1:02:05.250.
func Clock(at model.Millis) string {
	ms := int64(at)
	if hours := ms / 3_600_000; hours > 0 {
		return fmt.Sprintf("%d:%02d:%02d.%03d", hours, ms/60_000%60, ms/1000%60, ms%1000)
	}
	return fmt.Sprintf("%d:%02d.%03d", ms/60_000, ms/1000%60, ms%1000)
}
