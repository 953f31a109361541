// Package history reports what real jobs did, with package verdict's findings on it. Nothing is simulated.
package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/growth"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Report is the command's JSON.
type Report struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	// Jobs has the most urgent first.
	Jobs []*Job `json:"jobs"`
}

// Job is one job's past.
type Job struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	State    observed.State    `json:"state"`
	Status   verdict.Status    `json:"verdict"`
	Findings []verdict.Finding `json:"findings"`
	// These count the whole history, of which the lists may be a part.
	Restarts    int64 `json:"restarts"`
	Completed   int64 `json:"completed"`
	Failed      int64 `json:"failed"`
	Untriggered int64 `json:"untriggered"`
	// Timeout is nil if it is not known.
	Timeout     *model.Millis `json:"timeout_ms"`
	Trend       Trend         `json:"trend"`
	RestartList []Restart     `json:"restart_list"`
	Checkpoints []Checkpoint  `json:"checkpoints"`

	History *observed.History `json:"-"`
	// Slower and Larger are nil where there is no trend.
	Slower *growth.Trend `json:"-"`
	Larger *growth.Trend `json:"-"`
}

// Trend has nil for a figure that does not rise.
type Trend struct {
	Duration  *model.Millis `json:"duration_ms_per_checkpoint"`
	Size      *model.Bytes  `json:"size_bytes_per_checkpoint"`
	TimeoutIn *model.Millis `json:"timeout_in_ms"`
}

// Checkpoint is an [observed.Checkpoint] in the words of a run's JSON.
type Checkpoint struct {
	ID        int64          `json:"id"`
	Status    model.Status   `json:"status"`
	Trigger   observed.Time  `json:"trigger_timestamp"`
	Duration  model.Millis   `json:"duration_ms"`
	Size      model.Bytes    `json:"size_bytes"`
	Cause     observed.Cause `json:"cause,omitzero"`
	Savepoint bool           `json:"savepoint,omitzero"`
	More      int64          `json:"more,omitzero"`
}

// Restart is an [observed.Event].
type Restart struct {
	At        observed.Time  `json:"timestamp"`
	Cause     observed.Cause `json:"cause"`
	Exception string         `json:"exception,omitzero"`
	Down      model.Millis   `json:"down_ms,omitzero"`
	More      int64          `json:"more,omitzero"`
}

func millis(d time.Duration) model.Millis { return units.ToMillis[model.Millis](d) }

// Of judges each job.
func Of(histories []*observed.History, goals verdict.Goals) *Report {
	r := &Report{Format: 1, Version: version.Number}
	for _, h := range histories {
		r.Jobs = append(r.Jobs, jobOf(h, goals))
	}
	slices.SortStableFunc(r.Jobs, func(a, b *Job) int { return slices.Compare(a.urgency(), b.urgency()) })
	return r
}

func jobOf(h *observed.History, goals verdict.Goals) *Job {
	v := verdict.OfHistory(h, goals)
	j := &Job{
		ID: h.ID, Name: h.Name, State: h.State, Status: v.Status, Findings: v.Findings, History: h,
		Restarts: observed.Count(h.Restarts), Untriggered: observed.Count(h.Untriggered),
		Slower: growth.OfDuration(h), Larger: growth.OfSize(h), RestartList: []Restart{}, Checkpoints: []Checkpoint{},
	}
	j.Completed, j.Failed = h.Counts()
	if h.Timeout > 0 {
		j.Timeout = new(millis(h.Timeout))
	}
	if j.Slower != nil {
		j.Trend.Duration, j.Trend.TimeoutIn = new(model.Millis(units.Round(j.Slower.PerCheckpoint(), 3))), new(model.Millis(j.timeoutIn().Milliseconds()))
	}
	if j.Larger != nil {
		j.Trend.Size = new(model.Bytes(j.Larger.PerCheckpoint()))
	}
	for _, r := range h.Restarts {
		j.RestartList = append(j.RestartList, Restart{r.At, r.Cause, r.Exception, millis(r.Down), r.More})
	}
	for _, c := range h.Checkpoints {
		j.Checkpoints = append(j.Checkpoints, Checkpoint{c.ID, c.Status(), c.At, millis(c.Duration), c.Size, c.Failure, c.Savepoint, c.More})
	}
	return j
}

func (j *Job) timeoutIn() time.Duration {
	if j.History.ExpiresNow() {
		return 0
	}
	return j.Slower.Reaches(float64(cmp.Or(j.History.Timeout, verdict.DefaultTimeout).Milliseconds()))
}

// urgency is least for the job to look at first: by the verdict, then those that were not
// stopped on purpose, then those in trouble now, then by the number of failures.
func (j *Job) urgency() []int64 {
	rank := func(later bool) int64 { return map[bool]int64{true: 1}[later] }
	now := slices.ContainsFunc(j.Findings, func(f verdict.Finding) bool {
		return f.Kind == verdict.ObservedEnd || f.Kind == verdict.ObservedCrashLoop
	})
	for _, c := range slices.Backward(j.History.Checkpoints) {
		if !c.InProgress && !c.Failure.Harmless() {
			now = now || c.Failure != ""
			break
		}
	}
	grows := slices.ContainsFunc(j.Findings, func(f verdict.Finding) bool { return f.Kind == verdict.ObservedGrowth })
	return []int64{
		int64(slices.Index([]verdict.Status{verdict.Problems, verdict.Unknown, verdict.OK}, j.Status)),
		rank(j.State == observed.Canceled || j.State == observed.Finished), rank(!now), rank(!grows), -j.Restarts - j.Failed,
	}
}

// Status is the worst job's.
func (r *Report) Status() verdict.Status { return r.Jobs[0].Status }
