package tables

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// A job is wide when it has more subtasks than this. Its vertices are then summed
// up, except those that would take no fewer rows.
const (
	wideJob     = 16
	summaryRows = 4
)

var subtaskFigures = []struct {
	heading string
	unit    summary.Unit
	of      func(model.Subtask) float64
}{
	{"End to End\nDuration", summary.Millis, func(s model.Subtask) float64 { return float64(s.EndToEnd) }},
	{"Start Delay", summary.Millis, func(s model.Subtask) float64 { return float64(s.StartDelay) }},
	{"Alignment\nDuration", summary.Millis, func(s model.Subtask) float64 { return float64(s.Alignment) }},
	{"Sync\nDuration", summary.Millis, func(s model.Subtask) float64 { return float64(s.Sync) }},
	{"Async\nDuration", summary.Millis, func(s model.Subtask) float64 { return float64(s.Async) }},
	{"Full\nData Size", summary.Bytes, func(s model.Subtask) float64 { return float64(s.SizeBytes) }},
	{"Persisted\nData", summary.Bytes, func(s model.Subtask) float64 { return float64(s.PersistedBytes) }},
}

// Subtasks breaks a checkpoint down, in a section for each vertex. Unless all is
// set, a wide job shows each vertex's min, median and max, and its worst subtask.
func Subtasks(job model.Job, c model.Checkpoint, all bool) *layout.Table {
	t := layout.New(layout.Right("Subtask"))
	t.Title = fmt.Sprintf("Subtasks of %s %d (%s, %s)", c.Type, c.ID, cmp.Or(words(c.FailureReason), "completed"), units.Millis(c.Duration))
	for _, f := range subtaskFigures {
		t.Columns = append(t.Columns, layout.Right(f.heading))
	}
	t.Columns = append(t.Columns, layout.Left("Barrier"))

	acknowledged, waiting := map[string][]model.Subtask{}, map[string][]model.Waiting{}
	for _, s := range c.Subtasks {
		acknowledged[s.Vertex] = append(acknowledged[s.Vertex], s)
	}
	for _, w := range c.WaitingFor {
		waiting[w.Vertex] = append(waiting[w.Vertex], w)
	}
	wide := !all && len(c.Subtasks)+len(c.WaitingFor) > wideJob
	for _, v := range job.Vertices {
		heading, subtasks := v.Name, acknowledged[v.Name]
		missing := ""
		if w := waiting[v.Name]; len(w) > 0 {
			missing = ": no acknowledgement from " + WaitingFor(w)
		}
		if !wide || len(subtasks) <= summaryRows {
			t.Section(heading + missing)
			rows := map[int][]string{}
			for _, s := range subtasks {
				rows[s.Index] = subtaskRow(fmt.Sprint(s.Index), s)
			}
			for _, w := range waiting[v.Name] {
				if !wide || v.Parallelism <= summaryRows {
					rows[w.Index] = waitingRow(w)
				}
			}
			for _, index := range slices.Sorted(maps.Keys(rows)) {
				t.Row(rows[index]...)
			}
			continue
		}
		worst := slices.MaxFunc(subtasks, func(a, b model.Subtask) int { return cmp.Compare(a.EndToEnd, b.EndToEnd) })
		t.Section(fmt.Sprintf("%s (%d subtasks; the worst is %s[%d])%s", heading, v.Parallelism, v.Name, worst.Index, missing))
		least, median, most := []string{sums[0]}, []string{sums[1]}, []string{sums[2]}
		for _, f := range subtaskFigures {
			spread := summary.SpreadOf(subtasks, f.of)
			least = append(least, f.unit.Format(spread.Min))
			median = append(median, f.unit.Format(spread.P50))
			most = append(most, f.unit.Format(spread.Max))
		}
		t.Row(least...)
		t.Row(median...)
		t.Row(most...)
		t.Row(subtaskRow("worst", worst)...)
	}
	return t
}

var sums = []string{"min", "median", "max"}

// SumsUp reports whether a row of [Subtasks] is of a whole vertex, and of no one subtask.
func SumsUp(row []string) bool { return slices.Contains(sums, row[0]) }

// waitingRow has no figures, as in Flink's UI. The heading of its section names its phase.
func waitingRow(w model.Waiting) []string {
	return slices.Concat([]string{fmt.Sprint(w.Index)}, slices.Repeat([]string{layout.None}, len(subtaskFigures)), []string{"waited for"})
}

func subtaskRow(label string, s model.Subtask) []string {
	row := []string{label}
	for _, f := range subtaskFigures {
		row = append(row, f.unit.Format(f.of(s)))
	}
	if s.Barrier == model.HandledForcedAligned {
		return append(row, "forced") // the whole name would not fit
	}
	return append(row, string(s.Barrier))
}
