package report

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/model"
)

// listedSubtasks is the most that a checkpoint lists one by one. A wider job
// has each vertex's min, median, max and worst.
const listedSubtasks = 64

// history is a variant's checkpoints, as in Flink's web UI, and its other tables.
type history struct {
	variant
	Overview string
	Columns  []layout.Column
	Rows     []historyRow
	Tables   []*layout.Table
}

type historyRow struct {
	ID       int64
	Gap      string // how many rows before it are left out
	Cells    []string
	Subtasks *layout.Table
	Summary  string // its explanation, if it has one
	Replayed bool
}

func (r *report) history(p *page, i int, v variant) history {
	run := r.Comparison.Runs[i]
	table := tables.History(run)
	h := history{
		variant: v, Overview: tables.Overview(run), Columns: table.Columns,
		Tables: p.tables(tables.Unfinished(run), tables.Restarts(run), tables.Vertices(run)),
	}
	replayed := func(id int64) bool {
		return i < len(r.panels) && slices.ContainsFunc(p.Scenes, func(s scene) bool { return s.ID == id })
	}
	listed := r.pick(run.Checkpoints, p.detail.rows)
	opened := r.pick(run.Checkpoints, p.detail.opened)
	whole, gap := subtasksOf(run.Job) <= listedSubtasks, 0
	for n, c := range run.Checkpoints {
		if !listed[c.ID] {
			gap++
			continue
		}
		row := historyRow{ID: c.ID, Cells: table.Rows[n], Replayed: replayed(c.ID)}
		if gap > 0 {
			row.Gap, gap = count(gap), 0
		}
		if opened[c.ID] {
			row.Subtasks = p.tables(tables.Subtasks(run.Job, c, whole))[0]
		}
		if row.Replayed {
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

// pick chooses so many checkpoints: the replay's, and then the last and the first
// in turn. A smaller pick is part of a larger one.
func (r *report) pick(all []model.Checkpoint, most int) map[int64]bool {
	picked := map[int64]bool{}
	add := func(id int64) {
		if len(picked) < most {
			picked[id] = true
		}
	}
	for _, id := range r.ids {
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
