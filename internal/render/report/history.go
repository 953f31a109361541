package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// listedSubtasks is the most that a checkpoint lists one by one. A wider job
// has each vertex's min, median, max and worst.
const listedSubtasks = 64

// runHistory is a variant's checkpoints, as in Flink's web UI, and its other tables.
type runHistory struct {
	variant
	Overview string
	Columns  []layout.Column
	Rows     []historyRow
	Tables   []table
}

type historyRow struct {
	ID       int64
	Gap      string // how many rows before it are left out
	Cells    []string
	Tag      string // that it is the slowest, or in the warm-up
	Subtasks []table
	Summary  string // its explanation, if it has one
	Replayed bool
}

func (r *report) history(p *page, i int, v variant) runHistory {
	run := r.Comparison.Runs[i]
	table := tables.History(run)
	h := runHistory{
		variant: v, Overview: tables.Overview(run), Columns: table.Columns,
		Tables: p.tables(slices.Concat([]*layout.Table{tables.Unfinished(run)}, tables.Recoveries(run, false), []*layout.Table{tables.Vertices(run)})...),
	}
	if p.OneSeed != "" {
		h.Overview = fmt.Sprintf("Seed %d alone: %s", run.Job.Seed, h.Overview)
	}
	slowest := slowestOf(run.Checkpoints)
	listed := r.pick(run.Checkpoints, p.detail.rows)
	opened := r.pick(run.Checkpoints, p.detail.opened)
	whole, gap := runs.MostSubtasks(run.Job) <= listedSubtasks, 0
	for n, c := range run.Checkpoints {
		if !listed[c.ID] {
			gap++
			continue
		}
		row := historyRow{ID: c.ID, Cells: table.Rows[n], Replayed: i < len(r.panels) && p.replays(c.ID)}
		var tags []string
		if c.ID == slowest {
			tags = append(tags, "slowest")
		}
		if c.Trigger.Duration() < run.Job.Warmup {
			tags = append(tags, "warm-up")
		}
		row.Tag = strings.Join(tags, ", ")
		if gap > 0 {
			row.Gap, gap = count(gap), 0
		}
		if opened[c.ID] {
			row.Subtasks = p.subtasks(run.JobAt(c), c, whole)
		}
		if i < len(r.explained) && r.explained[i][c.ID] != nil {
			row.Summary = r.explained[i][c.ID].Summary
		}
		h.Rows = append(h.Rows, row)
	}

	if len(listed) < len(run.Checkpoints) {
		p.leaveOut("A history lists %d checkpoints at most; “ckptsim run --format csv” has every one.", p.detail.rows)
	}
	if len(opened) < len(listed) {
		p.leaveOut("Not every checkpoint in a history opens to its subtasks; “ckptsim run --checkpoint ID” shows any one.")
	}
	if !whole && len(opened) > 0 {
		p.leaveOut("With over %d subtasks, a table sums each vertex up; “ckptsim run --all” lists every subtask.", listedSubtasks)
	}
	return h
}

// slowestOf is the ID of the longest checkpoint, or 0 if they all show the same duration.
func slowestOf(all []model.Checkpoint) int64 {
	slowest, _ := summary.Longest(all)
	if !slices.ContainsFunc(all, func(c model.Checkpoint) bool { return units.Millis(c.Duration) != units.Millis(slowest.Duration) }) {
		return 0
	}
	return slowest.ID
}

// subtasks is a checkpoint's table, with a tag on the subtasks that it waited for to the end.
func (p *page) subtasks(job model.Job, c model.Checkpoint, whole bool) []table {
	const endToEnd = 1 // the column
	shown := p.tables(tables.Subtasks(job, c, whole))
	t := &shown[0]
	t.Sortable, t.Tags = true, map[int]string{}
	for i, row := range t.Rows {
		switch {
		case len(row) <= endToEnd || tables.SumsUp(row):
		case row[endToEnd] == layout.None:
			t.Tags[i] = "missing"
		case c.Status == model.Completed && row[endToEnd] == units.Millis(c.Duration):
			t.Tags[i] = "slowest"
		}
	}
	if whole && c.Status == model.Completed && len(t.Tags) == len(c.Subtasks) {
		t.Tags = nil // they all ended together
	}
	return shown
}

// pick chooses so many checkpoints: the replay's, the slowest, and then the last and the first
// in turn. A smaller pick is part of a larger one.
func (r *report) pick(all []model.Checkpoint, most int) map[int64]bool {
	picked := map[int64]bool{}
	add := func(id int64) {
		if len(picked) < most {
			picked[id] = true
		}
	}
	for _, id := range append(slices.Clone(r.ids), slowestOf(all)) {
		if slices.ContainsFunc(all, func(c model.Checkpoint) bool { return c.ID == id }) {
			add(id)
		}
	}
	for i := 0; i < len(all) && len(picked) < most; i++ {
		add(all[len(all)-1-i].ID)
		add(all[i].ID)
	}
	return picked
}
