package history

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Write prints the report for a terminal: one job in full, or a row for each of several.
func (r *Report) Write(w io.Writer) {
	if len(r.Jobs) == 1 {
		r.Jobs[0].write(w)
		return
	}
	t := layout.New(layout.Left("Job"), layout.Left("ID"), layout.Left("State"), layout.Left("Verdict"),
		layout.Right("Completed"), layout.Right("Failed"), layout.Right("Restarts"), layout.Right("Duration"))
	for _, j := range r.Jobs {
		t.Row(j.Name, r.shortID(j), string(j.State), string(j.Status), units.Count(j.Completed), units.Count(j.Failed), units.Count(j.Restarts), j.usualDuration())
	}
	fmt.Fprint(w, t)
	for _, j := range r.Jobs {
		if len(j.Findings) > 0 {
			fmt.Fprint(w, "\n", layout.Paragraph("", j.Title()+":"))
			j.writeFindings(w)
		}
	}
	fmt.Fprint(w, "\nFor one job's checkpoints and restarts, add --job with its name or ID.\n")
}

// shortID is as much of an ID as --job needs.
func (r *Report) shortID(j *Job) string {
	start := j.ID[:min(len(j.ID), 8)]
	if slices.ContainsFunc(r.Jobs, func(other *Job) bool { return other != j && strings.HasPrefix(other.ID, start) }) {
		return j.ID
	}
	return start
}

// Title names the job as well as it is known.
func (j *Job) Title() string {
	if j.Name != "" && j.ID != "" {
		return j.Name + " (" + j.ID + ")"
	}
	return cmp.Or(j.Name, j.ID, "an unnamed job")
}

func (j *Job) usualDuration() string {
	var all []time.Duration
	for _, c := range j.History.Checkpoints {
		if c.Restorable() {
			all = append(all, c.Duration)
		}
	}
	if all == nil {
		return "-"
	}
	return units.Duration(stats.Median(all))
}

func (j *Job) writeFindings(w io.Writer) {
	for _, f := range j.Findings {
		fmt.Fprint(w, layout.Paragraph("  - ", f.Text))
	}
}

func (j *Job) write(w io.Writer) {
	line := string(j.Status)
	if j.Status == verdict.OK {
		line += ". The real job's checkpoints take about " + j.usualDuration() + ", and its history shows no trouble. " + j.keepingUp()
	}
	fmt.Fprint(w, layout.Paragraph("Verdict: ", line))
	j.writeFindings(w)

	job := j.Title()
	if j.State != "" {
		job += ", " + string(j.State)
	}
	fmt.Fprint(w, "\n", layout.Paragraph("Job:      ", job), layout.Paragraph("Counts:   ", j.Counts()))
	if duration, size := j.Trends(); duration != "" {
		fmt.Fprint(w, layout.Paragraph("Duration: ", duration), layout.Paragraph("Size:     ", size))
	}
	const checkpointRows, restartRows = 40, 20
	tables, thinned := j.Tables(checkpointRows, restartRows)
	for _, t := range tables {
		fmt.Fprint(w, "\n", t)
	}
	if thinned {
		fmt.Fprint(w, "\n", ThinnedNote, " --format json lists them.\n")
	}
}

// keepingUp is a sentence on the lag of a job that is ok.
func (j *Job) keepingUp() string {
	switch lags := j.History.Lags; {
	case lags == nil:
		return "Whether it keeps up with its input is not judged, as no source's lag was read."
	case slices.ContainsFunc(lags, func(lag observed.Lag) bool { return lag.Behind }):
		return "It is behind its input, and catching up."
	}
	return "The sources that report their lag keep up."
}

// Counts are those of the whole history, in words.
func (j *Job) Counts() string {
	counts := fmt.Sprintf("%s completed, %s failed, %s", units.Count(j.Completed), units.Count(j.Failed), units.Plural(j.Restarts, "restart"))
	if j.Untriggered > 0 {
		counts += ", " + units.Plural(j.Untriggered, "attempt") + " with no checkpoint listed"
	}
	return counts
}

// Trends say how its checkpoints change. They are empty if too few have completed.
func (j *Job) Trends() (duration, size string) {
	if j.History.Listed(model.Completed) < verdict.Enough {
		return "", ""
	}
	duration, size = "no clear trend", "no clear trend"
	if j.Slower != nil {
		duration = "rises " + verdict.Rise(j.Slower)
	}
	if j.Slower != nil && j.Timeout != nil && j.timeoutIn() > 0 {
		duration += "; the timeout is reached " + verdict.Ahead(j.Slower, j.timeoutIn())
	}
	if j.Larger != nil {
		size = "rises " + verdict.SizeRise(j.Larger)
	}
	return duration, size
}

// ThinnedNote goes with tables that were thinned.
const ThinnedNote = `A row with "+N" also stands for N earlier ones like it.`

// Tables list its checkpoints and its restarts, if it has any, thinned to about so many rows.
func (j *Job) Tables(checkpointRows, restartRows int) (all []*layout.Table, thinned bool) {
	short := *j.History
	short.Thin(checkpointRows, restartRows)
	zone := " (UTC)"
	if short.LocalTime {
		zone = " (log's time)"
	}
	if len(short.Checkpoints) > 0 {
		all = append(all, checkpointTable(short.Checkpoints, zone))
	}
	if len(short.Restarts) > 0 {
		all = append(all, restartTable(short.Restarts, zone))
	}
	return all, len(short.Checkpoints) < len(j.Checkpoints) || len(short.Restarts) < len(j.RestartList)
}

func known[T comparable](value T, spell func(T) string) string {
	var zero T
	if value == zero {
		return "-"
	}
	return spell(value)
}

func withMore(text string, more int64) string {
	if more > 0 {
		return text + " +" + units.Count(more)
	}
	return text
}

func checkpointTable(all []observed.Checkpoint, zone string) *layout.Table {
	t := layout.New(layout.Right("Checkpoint"), layout.Left("Triggered"+zone), layout.Right("Duration"), layout.Right("Size"), layout.Left("Status"))
	for _, c := range all {
		status := strings.ReplaceAll(string(c.Status()), "_", " ")
		if c.Failure != "" {
			status += ": " + string(c.Failure)
		}
		if c.Savepoint {
			status += " (savepoint)"
		}
		t.Row(strconv.FormatInt(c.ID, 10), known(c.At, observed.Time.String), known(c.Duration, units.Duration), known(c.Size, units.Size), withMore(status, c.More))
	}
	return t
}

func restartTable(all []observed.Event, zone string) *layout.Table {
	t := layout.New(layout.Left("Restart"+zone), layout.Right("Down"), layout.Left("Cause"))
	for _, r := range all {
		t.Row(known(r.At, observed.Time.String), known(r.Down, units.Duration), withMore(strings.TrimSpace(string(r.Cause)+" "+r.Exception), r.More))
	}
	return t
}

// WriteCSV writes a row for each checkpoint of each job.
func (r *Report) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"job", "name", "checkpoint", "status", "cause", "savepoint", "trigger_timestamp", "duration_ms", "size_bytes", "more"}) // Error reports it
	for _, j := range r.Jobs {
		for _, c := range j.Checkpoints {
			_ = out.Write([]string{
				plain.Cell(j.ID), plain.Cell(j.Name), plain.Number(c.ID), string(c.Status), string(c.Cause), strconv.FormatBool(c.Savepoint),
				plain.Number(c.Trigger), plain.Number(c.Duration), plain.Number(c.Size), plain.Number(c.More),
			})
		}
	}
	out.Flush()
	return out.Error()
}
