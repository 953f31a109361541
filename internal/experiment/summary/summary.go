// Package summary boils a run down to the figures that people compare.
//
// Counts cover the whole run, so that no failure is hidden. Durations and sizes
// are those of the checkpoints that were triggered after the warm-up and
// completed. Savepoints, which are always aligned, are kept apart from both.
package summary

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Summary is one run's figures.
type Summary struct {
	Seed    uint64
	Policy  string
	Outcome model.Outcome
	// Reduction is nil for a run in full detail.
	Reduction *model.Reduction

	Completed, Failed, InProgress int
	Expired                       int // among Failed

	Duration                      Spread[model.Millis]
	Size, Checkpointed, Persisted Spread[model.Bytes]
	// StartDelay, Alignment, Sync and Async take each checkpoint's worst subtask.
	StartDelay, Alignment, Sync, Async Spread[model.Millis]
	// Unfinished is the longest that a checkpoint ran without completing.
	Unfinished model.Millis
	Savepoint  Spread[model.Millis] // the durations of those that completed

	// Throughput is how many of the sources' records the job works through, all sources together.
	Throughput model.Rate
	// Useful counts each of those records once, however often it was redone.
	Useful model.Rate
	// Files is how many a checkpoint writes to storage. FilesPerSecond is the mean after the
	// warm-up. Each file takes a request to write it, and a later one to delete it.
	Files          Spread[int64]
	FilesPerSecond float64
	// LostRecords were in transactions that timed out before their commit.
	LostRecords int64
	// Backpressured is the share of the most backpressured vertex.
	Backpressured float64
	Latency       model.Latency
	// Lag is the records that have arrived and still wait at the end, in their log or
	// in network buffers; nil if no source has a rate.
	Lag *int64

	Recovery Recovery
}

// Of sums up the result of job.
func Of(job model.Job, result *model.Result) Summary {
	measured := Measured(job, result)
	s := Summary{
		Seed:           job.Seed,
		Policy:         result.Policy,
		Outcome:        result.Outcome,
		Reduction:      result.Reduction,
		Duration:       SpreadOf(measured, duration),
		Size:           SpreadOf(measured, func(c model.Checkpoint) model.Bytes { return c.SizeBytes }),
		Checkpointed:   SpreadOf(measured, func(c model.Checkpoint) model.Bytes { return c.CheckpointedBytes }),
		Persisted:      SpreadOf(measured, func(c model.Checkpoint) model.Bytes { return c.PersistedBytes }),
		StartDelay:     SpreadOf(measured, worst(func(s model.Subtask) model.Millis { return s.StartDelay })),
		Alignment:      SpreadOf(measured, worst(func(s model.Subtask) model.Millis { return s.Alignment })),
		Sync:           SpreadOf(measured, worst(func(s model.Subtask) model.Millis { return s.Sync })),
		Async:          SpreadOf(measured, worst(func(s model.Subtask) model.Millis { return s.Async })),
		Latency:        result.Latency,
		Files:          SpreadOf(measured, func(c model.Checkpoint) int64 { return c.Files }),
		FilesPerSecond: filesPerSecond(job, measured),
		LostRecords:    result.LostRecords,
		Recovery:       RecoveryOf(result),
	}
	s.count(result.Checkpoints)
	for _, v := range job.Vertices {
		s.Backpressured = max(s.Backpressured, result.Vertices[v.Name].Backpressured)
		if lag, ok := result.Lag[v.Name]; ok {
			s.Lag = cmp.Or(s.Lag, new(int64))
			*s.Lag += lag.End
		}
	}
	for _, name := range Paced(job) {
		if s.Lag != nil {
			*s.Lag += result.Queues[name].End
		}
	}
	s.Throughput, s.Useful = throughput(job, result)
	return s
}

// filesPerSecond goes by the time between triggers, since a run may hold only a few checkpoints.
func filesPerSecond(job model.Job, measured []model.Checkpoint) float64 {
	n := len(measured)
	if n == 0 {
		return 0
	}
	var files int64
	for _, c := range measured {
		files += c.Files
	}
	c := job.Checkpointing
	period := max(c.Interval, measured[0].LoggedDuration.Duration()+c.MinPause).Seconds()
	if n > 1 {
		period = (measured[n-1].Trigger - measured[0].Trigger).Duration().Seconds() / float64(n-1)
	}
	return round(float64(files) / float64(n) / max(period, 0.001))
}

// RequestsPerDay is those to write each file and to delete it, at so many files a second.
func RequestsPerDay(filesPerSecond float64) float64 { return round(2 * filesPerSecond * 24 * 60 * 60) }

// AllPaced reports whether every source has a rate.
func AllPaced(job model.Job) bool { return len(Paced(job)) == len(job.Vertices) }

// Paced names the vertices whose records all come from sources with a rate. The
// queues behind an endless log are always full, and say nothing of keeping up.
func Paced(job model.Job) (names []string) {
	endless := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, v := range job.Vertices {
			fed := slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return endless[in.From] })
			if !endless[v.Name] && (fed || len(v.Inputs) == 0 && len(v.Rate) == 0) {
				endless[v.Name], grew = true, true
			}
		}
	}
	for _, v := range job.Vertices {
		if !endless[v.Name] {
			names = append(names, v.Name)
		}
	}
	return names
}

func (s *Summary) count(checkpoints []model.Checkpoint) {
	var savepoints []model.Checkpoint
	for _, c := range checkpoints {
		switch {
		case c.Type == model.TypeSavepoint:
			if c.Status == model.Completed {
				savepoints = append(savepoints, c)
			}
			continue
		case c.Status == model.Completed:
			s.Completed++
			continue
		case c.Status == model.InProgress:
			s.InProgress++
		default:
			s.Failed++
		}
		if c.FailureReason == model.ReasonExpired {
			s.Expired++
		}
		s.Unfinished = max(s.Unfinished, c.Duration)
	}
	s.Savepoint = SpreadOf(savepoints, duration)
}

// Measured returns the checkpoints that a summary's durations and sizes describe.
func Measured(job model.Job, result *model.Result) []model.Checkpoint {
	return Since(result.Checkpoints, job.Warmup)
}

// Since lists the completed checkpoints that were triggered from a moment on.
func Since(all []model.Checkpoint, from time.Duration) []model.Checkpoint {
	return filter(all, func(c model.Checkpoint) bool { return Restorable(c) && c.Trigger.Duration() >= from })
}

// Longest is the checkpoint or savepoint that ran longest, whatever its status, in the warm-up
// too. It is false if there is none.
func Longest(all []model.Checkpoint) (model.Checkpoint, bool) {
	if len(all) == 0 {
		return model.Checkpoint{}, false
	}
	return slices.MaxFunc(all, byDuration), true
}

// Interrupted reports whether a checkpoint failed only because the job did, or a TaskManager was silent.
func Interrupted(c model.Checkpoint) bool {
	return c.FailureReason == model.ReasonJobFailed || c.FailureReason == model.ReasonTriggerFailed
}

// Typical picks the checkpoint to show for a run: the measured one of median
// duration, or else the longest of any status. It is false if there is none.
func Typical(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	if measured := Measured(job, result); len(measured) > 0 {
		slices.SortStableFunc(measured, byDuration)
		return measured[(len(measured)-1)/2], true
	}
	return Longest(result.Checkpoints)
}

// StandIn is for a checkpoint that will be looked at in another run, which must go on until
// then. In a job that is much work, it is the earliest measured one of about the same
// duration and size. Otherwise it is c itself.
func StandIn(job model.Job, result *model.Result, c model.Checkpoint) model.Checkpoint {
	const muchWork, tolerance = 3_000_000, 0.05
	if result.Events <= muchWork {
		return c
	}
	about := func(a, b float64) bool { return math.Abs(a-b) <= tolerance*b }
	for _, other := range Measured(job, result) {
		if other.ID < c.ID &&
			about(float64(other.Duration), float64(c.Duration)) && about(float64(other.SizeBytes), float64(c.SizeBytes)) &&
			about(float64(other.PersistedBytes), float64(c.PersistedBytes)) {
			return other
		}
	}
	return c
}

// Restorable reports whether a restart can use c: it has completed, and is no savepoint.
func Restorable(c model.Checkpoint) bool {
	return c.Status == model.Completed && c.Type != model.TypeSavepoint
}

func duration(c model.Checkpoint) model.Millis { return c.Duration }

func byDuration(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) }

func worst(phase func(model.Subtask) model.Millis) func(model.Checkpoint) model.Millis {
	return func(c model.Checkpoint) (longest model.Millis) {
		for _, s := range c.Subtasks {
			longest = max(longest, phase(s))
		}
		return longest
	}
}

func filter[E any](items []E, keep func(E) bool) (kept []E) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// End is when a checkpoint completed or was given up, free of rounding error.
func End(c model.Checkpoint) model.Millis {
	return units.ToMillis[model.Millis](c.Trigger.Duration() + c.Duration.Duration())
}
