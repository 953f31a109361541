package advise

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Goals bound a run's figures; 0 is no bound. In any case no checkpoint may fail.
type Goals struct {
	Duration model.Millis `json:"max_duration_ms,omitzero"`
	Size     model.Bytes  `json:"max_size_bytes,omitzero"`
	Recovery model.Millis `json:"max_recovery_ms,omitzero"`
}

// NewGoals returns the goals with those bounds.
func NewGoals(duration time.Duration, size model.Bytes, recovery time.Duration) Goals {
	return Goals{Duration: millis(duration), Size: size, Recovery: millis(recovery)}
}

func (g Goals) String() string {
	var all []string
	if g.Duration > 0 {
		all = append(all, "p90 duration at most "+units.Millis(g.Duration))
	}
	if g.Size > 0 {
		all = append(all, "p90 size at most "+units.Size(g.Size))
	}
	if g.Recovery > 0 {
		all = append(all, "recovery at most "+units.Millis(g.Recovery))
	}
	return strings.Join(append(all, "no failed checkpoint"), "; ")
}

// Figures are what goals bound, and the rest of an answer's price.
type Figures struct {
	// Measured counts the checkpoints that completed after the warm-up. With none,
	// Duration and Size are 0 and mean nothing.
	Measured int          `json:"measured"`
	Duration model.Millis `json:"p90_duration_ms"`
	Size     model.Bytes  `json:"p90_size_bytes"`
	// Recovery is nil when there was no checkpoint to restore.
	Recovery   *model.Millis `json:"recovery_ms"`
	Throughput model.Rate    `json:"throughput"`
	Latency    model.Latency `json:"latency_ms"`
	Lag        *int64        `json:"lag"`
	// Failed and Restarts count the whole run, but not what the scenario's own
	// failures bring about, which no setting prevents.
	Failed   int `json:"failed"`
	Restarts int `json:"restarts"`

	lost          int  // checkpoints under way when the job failed
	savepoints    int  // among Failed
	dead          bool // it failed, and was not restarted
	redone        int64
	backpressured float64
	// atLeast is Duration with the checkpoints that did not complete counted in.
	atLeast model.Millis
	// longest is of any checkpoint, and unfinished of one that the run's end cut
	// short after it had outlasted all the others.
	longest, unfinished model.Millis
	// hidden says that this one would have expired at the job's own timeout.
	hidden  bool
	timeout model.Millis

	outline *model.Result // enough of the run to measure its recovery later
}

// measure sums up a run of job. A goal for recovery may take more runs.
func (s *search) measure(ctx context.Context, job model.Job, result *model.Result, options model.Options) (Figures, error) {
	all := summary.Of(job, result)
	f := Figures{
		Measured: all.Duration.N, Duration: all.Duration.P90, Size: all.Size.P90,
		Throughput: all.Throughput, Latency: all.Latency, Lag: all.Lag,
		backpressured: all.Backpressured, timeout: millis(job.Checkpointing.Timeout),
	}
	f.countFailures(job, result)
	f.outline = outline(result)
	f.hidden = f.unfinished > millis(s.job.Checkpointing.Timeout)
	if s.Goals.Recovery == 0 {
		return f, nil
	}
	var err error
	f.Recovery, err = recoveryOf(ctx, job, result, options)
	return f, err
}

// outline is a result's restarts and its last completed checkpoint, without the
// subtasks, which a search of hundreds of runs could not keep.
func outline(result *model.Result) *model.Result {
	o := &model.Result{Restarts: result.Restarts, Recoveries: result.Recoveries}
	for _, c := range result.Checkpoints {
		if c.Status == model.Completed && c.Type == model.TypeCheckpoint {
			c.Subtasks = nil
			o.Checkpoints = append(o.Checkpoints[:0], c)
		}
	}
	return o
}

func (f *Figures) countFailures(job model.Job, result *model.Result) {
	counted := summary.Measured(job, result)
	var open model.Millis
	for _, c := range result.Checkpoints {
		if c.Status == model.InProgress {
			open = max(open, c.Duration)
		} else {
			f.longest = max(f.longest, c.Duration)
		}
		if c.FailureReason == model.ReasonJobFailed {
			f.lost++
		} else if c.Status == model.Failed {
			f.Failed++
			if c.Type == model.TypeSavepoint {
				f.savepoints++
			}
		}
		if c.Status != model.Completed && c.Type == model.TypeCheckpoint && c.Duration > f.Duration {
			counted = append(counted, c)
		}
	}
	if open > f.longest {
		f.longest, f.unfinished = open, open
	}
	f.atLeast = summary.SpreadOf(counted, func(c model.Checkpoint) model.Millis { return c.Duration }).P90
	for _, r := range result.Restarts {
		if r.Cause != model.CauseFailure {
			f.Restarts++
			f.redone += r.RedoneRecords
		}
	}
	f.dead = result.Outcome == model.JobFailed
}

// recoveryOf is the longest recovery. Where the scenario's own failures show
// none in full, it is measured on the job without them as well.
func recoveryOf(ctx context.Context, job model.Job, result *model.Result, options model.Options) (*model.Millis, error) {
	cost, err := summary.RecoveryCost(ctx, job, result, options)
	longest, measured := cost.Longest(), cost.Replay.N > 0
	if err == nil && len(job.Failures) > 0 && (!measured || cost.CutShort) {
		job.Failures = nil
		if result, err = model.Run(ctx, job, options); err == nil {
			cost, err = summary.RecoveryCost(ctx, job, result, options)
			longest, measured = max(longest, cost.Longest()), measured || cost.Replay.N > 0
		}
	}
	if err != nil || !measured {
		return nil, err
	}
	return &longest, nil
}

// misses lists the goals that f does not meet, in words.
func (g Goals) misses(f Figures) []string {
	misses := []string{}
	add := func(missed bool, format string, args ...any) {
		if missed {
			misses = append(misses, fmt.Sprintf(format, args...))
		}
	}
	add(f.Failed > f.savepoints, "%s failed", plural(f.Failed-f.savepoints, "checkpoint"))
	add(f.savepoints > 0, "%s failed", plural(f.savepoints, "savepoint"))
	add(f.dead && g.Recovery > 0, "the job fails and is not restarted")
	add(f.Measured == 0, "no checkpoint completed after the warm-up")
	add(f.hidden, "a checkpoint was still not done after %s", units.Millis(f.unfinished))
	if f.Measured > 0 {
		add(g.Duration > 0 && f.atLeast > g.Duration, "the p90 duration is %s", units.Millis(f.atLeast))
		add(g.Size > 0 && f.Size > g.Size, "the p90 size is %s", units.Size(f.Size))
		add(g.Recovery > 0 && f.Recovery == nil, "no recovery could be measured")
	}
	if g.Recovery > 0 && f.Recovery != nil {
		add(*f.Recovery > g.Recovery, "recovery takes %s", units.Millis(*f.Recovery))
	}
	return misses
}

func (g Goals) met(f Figures) bool { return len(g.misses(f)) == 0 }

// ratios are each figure over its bound. The timeout is a bound like the others.
func (g Goals) ratios(f Figures) []float64 {
	all := []float64{float64(f.longest / f.timeout)}
	if g.Duration > 0 {
		all = append(all, float64(f.atLeast/g.Duration))
	}
	if g.Size > 0 {
		all = append(all, float64(f.Size)/float64(g.Size))
	}
	if g.Recovery > 0 && f.Recovery != nil {
		all = append(all, float64(*f.Recovery/g.Recovery))
	}
	return all
}

// distance is how far f is from the goals: 1 if it meets them, and else the
// product of the factors by which it misses. Failures outweigh any slowness.
func (g Goals) distance(f Figures) float64 {
	const failing, blind, restarting = 1e6, 1e3, 2
	d := 1.0
	for _, ratio := range g.ratios(f) {
		d *= max(1, ratio)
	}
	if f.Failed > 0 {
		d *= failing * (1 + float64(f.Failed)/float64(f.Failed+f.Measured))
	}
	if f.Measured == 0 || f.hidden {
		d *= failing * blind
	}
	if f.Restarts > 0 {
		d *= restarting
	}
	return d
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Count(int64(n)) + " " + noun
}
