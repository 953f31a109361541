// Package observed holds what a real job did: its checkpoints and its restarts. Nothing
// in it is simulated. A [History] comes from Flink's REST API or from a JobManager's log,
// and a scenario keeps it in its field `observed`.
package observed

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// History is one job's past. A figure that is not known is 0. Its JSON is that of a saved dump.
type History struct {
	// ID and Name are Flink's. A scenario does not keep them.
	ID    string `json:"id"`
	Name  string `json:"name,omitzero"`
	State State  `json:"state,omitzero"`
	// FailedBy is what ended a job whose State is [Failed].
	FailedBy Cause `json:"failed_by,omitzero"`
	// Until is the last moment that the history covers.
	Until    Time          `json:"until,omitzero"`
	Interval time.Duration `json:"interval_ns,omitzero"`
	Timeout  time.Duration `json:"timeout_ns,omitzero"`
	// LocalTime says that the times are as a log showed them, in a zone that is not known.
	LocalTime bool `json:"local_time,omitzero"`
	// InJobManager says that checkpoints go to the JobManager's memory.
	InJobManager bool `json:"in_jobmanager,omitzero"`
	// Completed and Failed are Flink's own counts, which go further back than its list.
	// Failed leaves out the attempts that were Untriggered.
	Completed int64 `json:"completed,omitzero"`
	Failed    int64 `json:"failed,omitzero"`

	// The lists have the oldest first.
	Checkpoints []Checkpoint `json:"checkpoints,omitzero"`
	Restarts    []Event      `json:"restarts,omitzero"`
	// Untriggered are the attempts that failed before the checkpoint had an ID.
	Untriggered []Event `json:"untriggered,omitzero"`

	// Lags has one for each source that reports its lag. A scenario has rates and backlogs in their place.
	Lags []Lag `json:"-"`
}

// Lag is the records that wait for a source to read them.
type Lag struct {
	Source  string
	Records int64
	// Behind says that they are more than a source has that keeps up.
	Behind bool
	// Change is in records a second. It is 0 unless two readings show a clear rise or fall.
	Change model.Rate
	// Sampled says that there were two readings.
	Sampled bool
}

// Valid reports whether a history that was decoded from JSON has only known words and possible figures.
func (h *History) Valid() bool {
	const most = 1 << 50
	within := func(figures ...int64) bool { return slices.Min(figures) >= 0 && slices.Max(figures) <= most }
	known := func(c Cause) bool { return c == "" || c.rank() < len(causes) }
	return h != nil && known(h.FailedBy) && (h.State == "" || slices.Contains(States, h.State)) && within(h.Completed, h.Failed, int64(h.Until)) &&
		!slices.ContainsFunc(h.Checkpoints, func(c Checkpoint) bool {
			return !known(c.Failure) || !within(c.ID, int64(c.At), c.Duration.Milliseconds(), int64(c.Size), c.More)
		}) &&
		!slices.ContainsFunc(slices.Concat(h.Restarts, h.Untriggered), func(e Event) bool {
			return e.Cause == "" || !known(e.Cause) || !within(int64(e.At), e.Down.Milliseconds(), e.More)
		})
}

// State is a job's, in lower case.
type State string

// The states. Flink's passing ones count as the state that they lead to.
const (
	Running    State = "running"
	Restarting State = "restarting"
	Failed     State = "failed"
	Canceled   State = "canceled"
	Finished   State = "finished"
	Suspended  State = "suspended"
)

// States lists them all.
var States = []State{Running, Restarting, Failed, Canceled, Finished, Suspended}

// StateOf reads Flink's word. It is empty for a job that has not started.
func StateOf(flinks string) State {
	return map[string]State{
		"RUNNING": Running, "RESTARTING": Restarting, "FAILING": Failed, "FAILED": Failed,
		"CANCELLING": Canceled, "CANCELED": Canceled, "FINISHED": Finished, "SUSPENDED": Suspended,
	}[flinks]
}

// Ended reports whether the job has stopped for good.
func (s State) Ended() bool { return s == Failed || s == Canceled || s == Finished }

// Checkpoint is one that was triggered.
type Checkpoint struct {
	ID         int64         `json:"id,omitzero"`
	At         Time          `json:"at,omitzero"` // of its trigger
	Duration   time.Duration `json:"duration_ns,omitzero"`
	Size       model.Bytes   `json:"size_bytes,omitzero"` // the full size, in-flight data included
	Failure    Cause         `json:"failure,omitzero"`    // empty if it has not failed
	InProgress bool          `json:"in_progress,omitzero"`
	Savepoint  bool          `json:"savepoint,omitzero"`
	// More counts the earlier ones that ended in the same way, and that [History.Thin] has left out.
	More int64 `json:"more,omitzero"`
}

// Status says how far it got.
func (c Checkpoint) Status() model.Status {
	switch {
	case c.Failure != "":
		return model.Failed
	case c.InProgress:
		return model.InProgress
	}
	return model.Completed
}

// Restorable reports whether a restart can go back to it.
func (c Checkpoint) Restorable() bool { return c.Status() == model.Completed && !c.Savepoint }

// Cold reports whether it is one of a job's first, which are slow while the JVMs warm up.
func (c Checkpoint) Cold() bool { return c.ID <= 2 }

// End is when it completed or failed, if its trigger's time is known.
func (c Checkpoint) End() Time {
	if c.At == 0 {
		return 0
	}
	return c.At.Add(c.Duration)
}

// Event is a restart, or an attempt to trigger a checkpoint.
type Event struct {
	At    Time  `json:"at,omitzero"`
	Cause Cause `json:"cause,omitzero"`
	// Exception is the Java class at the root of the failure.
	Exception string `json:"exception,omitzero"`
	// Down runs from a restart until the last task that was seen to run again.
	Down time.Duration `json:"down_ns,omitzero"`
	// More is as in a [Checkpoint].
	More int64 `json:"more,omitzero"`
}

// Count is the number of events, with those that are left out.
func Count(events []Event) (n int64) {
	for _, e := range events {
		n += 1 + e.More
	}
	return n
}

// Listed counts the checkpoints of one status, with those that [History.Thin] has left out.
func (h *History) Listed(status model.Status) (n int64) {
	for _, c := range h.Checkpoints {
		if c.Status() == status {
			n += 1 + c.More
		}
	}
	return n
}

// Counts are those of all checkpoints that are known, listed or not.
func (h *History) Counts() (completed, failed int64) {
	return max(h.Completed, h.Listed(model.Completed)), max(h.Failed, h.Listed(model.Failed))
}

// ExpiredAfter is the timeout as the last expiry shows it, or 0.
func (h *History) ExpiredAfter() time.Duration {
	for _, c := range slices.Backward(h.Checkpoints) {
		if c.Failure == Expired && c.Duration > 0 {
			return c.Duration.Round(min(time.Second, c.Duration))
		}
	}
	return 0
}

// ExpiresNow reports whether a checkpoint has expired since the last one completed.
func (h *History) ExpiresNow() bool {
	for _, c := range slices.Backward(h.Checkpoints) {
		if c.Restorable() || c.Failure == Expired {
			return c.Failure == Expired
		}
	}
	return false
}

// Time is a moment in milliseconds since 1970, as Flink gives it. 0 is unknown.
type Time int64

// lastTime is in the year 2200, which keeps any difference within a time.Duration.
const lastTime Time = 7_258_118_400_000

// TimeOf is unknown for a number that no clock would show.
func TimeOf[N ~int64 | ~float64](millis N) Time {
	if millis < 0 || millis > N(lastTime) {
		return 0
	}
	return Time(millis)
}

// DurationOf is unknown for more milliseconds than any job has run, such as Flink's "never".
func DurationOf[N ~int64 | ~float64](millis N) time.Duration {
	const tenYears = 10 * 365 * 24 * 3600 * 1000
	if millis < 0 || millis > tenYears {
		return 0
	}
	return time.Duration(millis) * time.Millisecond
}

// Add returns the moment so much later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns the time since an earlier moment.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Millisecond }

// String is for a reader. A log that names no date gives only the time of day.
func (t Time) String() string {
	utc := time.UnixMilli(int64(t)).UTC()
	if t.lacksDate() {
		return utc.Format(time.TimeOnly)
	}
	return utc.Format(time.DateTime)
}

func (t Time) lacksDate() bool { return time.UnixMilli(int64(t)).UTC().Year() == 1970 }

// Exact spells the moment for [ParseTime].
func (t Time) Exact() string { return time.UnixMilli(int64(t)).UTC().Format(time.RFC3339Nano) }

// ParseTime reads a moment as RFC 3339 has it, or with a space in it, as YAML tools rewrite it.
func ParseTime(text string) (Time, error) {
	t, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1))
	if err != nil || TimeOf(t.UnixMilli()) == 0 {
		return 0, fmt.Errorf("%s is not a time; write one such as 2026-05-28T20:26:40Z", units.Quote(text))
	}
	return Time(t.UnixMilli()), nil
}
