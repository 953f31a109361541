package runs

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

var (
	checkpointColumns = []string{
		"variant", "seed", "checkpoint", "type", "status", "failure_reason", "trigger_ms", "duration_ms",
		"logged_duration_ms", "checkpoint_size_bytes", "checkpoint_checkpointed_bytes", "checkpoint_persisted_bytes",
	}
	subtaskColumns = []string{
		"vertex", "index", "waiting_in", "start_delay_ms", "alignment_ms", "sync_ms", "async_ms", "end_to_end_ms",
		"size_bytes", "checkpointed_bytes", "persisted_bytes", "persisted_input_bytes", "persisted_output_bytes",
		"processed_bytes", "unaligned", "barrier",
	}
)

// WriteCSV writes a row for each subtask of each checkpoint. A subtask that did
// not acknowledge has its phase and no figures.
func WriteCSV(w io.Writer, all []Run) error {
	out := csv.NewWriter(w)
	row := slices.Concat(checkpointColumns, subtaskColumns, []string{"detail"})
	write := func(subtask ...string) {
		rest := row[len(checkpointColumns) : len(row)-1]
		clear(rest)
		copy(rest, subtask)
		_ = out.Write(row) // Error reports it
	}
	_ = out.Write(row)
	for _, run := range all {
		row[len(row)-1] = string(run.Detail)
		for _, c := range run.Checkpoints {
			copy(row, checkpointCells(run, c))
			for _, s := range c.Subtasks {
				write(subtaskCells(s)...)
			}
			for _, s := range c.WaitingFor {
				write(plain.Cell(s.Vertex), plain.Number(s.Index), string(s.Phase))
			}
			if len(c.Subtasks)+len(c.WaitingFor) == 0 {
				write()
			}
			if err := out.Error(); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

func checkpointCells(run Run, c model.Checkpoint) []string {
	return []string{
		plain.Cell(run.Variant), strconv.FormatUint(run.Job.Seed, 10), plain.Number(c.ID), string(c.Type),
		string(c.Status), string(c.FailureReason), plain.Number(c.Trigger), plain.Number(c.Duration),
		plain.Number(c.LoggedDuration), plain.Number(c.SizeBytes), plain.Number(c.CheckpointedBytes), plain.Number(c.PersistedBytes),
	}
}

func subtaskCells(s model.Subtask) []string {
	return []string{
		plain.Cell(s.Vertex), plain.Number(s.Index), "", plain.Number(s.StartDelay), plain.Number(s.Alignment),
		plain.Number(s.Sync), plain.Number(s.Async), plain.Number(s.EndToEnd),
		plain.Number(s.SizeBytes), plain.Number(s.CheckpointedBytes), plain.Number(s.PersistedBytes),
		plain.Number(s.PersistedInputBytes), plain.Number(s.PersistedOutputBytes), plain.Number(s.ProcessedBytes),
		strconv.FormatBool(s.Unaligned), string(s.Barrier),
	}
}

// The flags of a summary stand between these two groups of metrics. A new column goes last,
// since scripts may count the released ones.
var (
	flagsAt                   = 1 + slices.IndexFunc(summary.Metrics, func(m summary.Metric) bool { return m.Name == summary.Duplicates.Name })
	firstMetrics, lastMetrics = summary.Metrics[:flagsAt], summary.Metrics[flagsAt:]
)

// SummaryColumns heads the CSV of a comparison or a sweep, which has a row for each run.
func SummaryColumns() []string {
	names := func(metrics []summary.Metric) (names []string) {
		for _, m := range metrics {
			names = append(names, m.Name)
		}
		return names
	}
	return slices.Concat(
		[]string{"variant", "seed", "policy", "outcome"}, names(firstMetrics),
		[]string{"failure_added", "recovery_cut_short", "detail", "doubts"}, names(lastMetrics),
		[]string{"recovery_at_least", "gives_up"})
}

// SummaryCells is one run's row under [SummaryColumns]. A figure that it lacks is empty.
func SummaryCells(variant string, s summary.Summary) []string {
	figures := func(metrics ...summary.Metric) []string {
		cells := make([]string, len(metrics))
		for i, m := range metrics {
			if v, ok := m.Of(s); ok {
				cells[i] = plain.Number(v)
			}
		}
		return cells
	}
	detail := model.Full
	if s.Reduction != nil {
		detail = model.Reduced
	}
	return slices.Concat(
		[]string{plain.Cell(variant), strconv.FormatUint(s.Seed, 10), plain.Cell(s.Policy), string(s.Outcome)},
		figures(firstMetrics...),
		[]string{strconv.FormatBool(s.Recovery.Added), strconv.FormatBool(s.Recovery.CutShort), string(detail), plain.Cell(strings.Join(Doubts(s.Reduction), "; "))},
		figures(lastMetrics...),
		[]string{strconv.FormatBool(summary.Unrecovered(s)), strconv.FormatBool(summary.GivesUp(s))})
}

// WriteCSV writes a row for each variant and seed.
func (c *Comparison) WriteCSV(w io.Writer) error {
	rows := [][]string{SummaryColumns()}
	for i, run := range c.Runs {
		for _, s := range c.Seeds[i] {
			rows = append(rows, SummaryCells(run.Variant, s))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
