package verdict

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/model"
)

// Figures are what a verdict reads off one run. They are small, so that a search
// can keep them for hundreds of runs.
type Figures struct {
	// Measured counts the checkpoints that completed after the warm-up. With none,
	// Duration and Size are 0 and mean nothing.
	Measured int          `json:"measured"`
	Duration model.Millis `json:"p90_duration_ms"`
	// Longest is the time that any checkpoint or savepoint ran, in the whole run.
	Longest model.Millis `json:"max_duration_ms"`
	// Gap is the longest time in which no checkpoint completed. GapCutShort says
	// that the run ended in it, so that it is a lower bound.
	Gap         model.Millis `json:"max_gap_ms"`
	GapCutShort bool         `json:"gap_cut_short"`
	Size        model.Bytes  `json:"p90_size_bytes"`
	// Recovery runs from a failure at the worst moment until the job has caught up. It is nil
	// when none was measured, and a lower bound if RecoveryCutShort.
	Recovery         *model.Millis        `json:"recovery_ms"`
	RecoveryCutShort bool                 `json:"recovery_cut_short"`
	RecoveryParts    *model.RecoveryParts `json:"recovery_parts"`
	// Loss is measured only under a goal for the recovery.
	Loss *Loss `json:"lost_taskmanager"`
	// Files is the median of a checkpoint. Requests write and delete those of a day.
	Files    int64   `json:"files"`
	Requests float64 `json:"requests_per_day"`
	// Ahead is nil for a job whose state does not grow, and that does not fail at random.
	Ahead      *forecast.Outlook `json:"forecast"`
	Throughput model.Rate        `json:"throughput"`
	Useful     model.Rate        `json:"useful_throughput"`
	Latency    model.Latency     `json:"latency_ms"`
	Lag        *int64            `json:"lag"`
	// Behind is how fast the lag grows, in a job that does not keep up, and else 0.
	Behind model.Rate `json:"falls_behind_by"`
	// Failed and Restarts count the whole run, but not what the scenario's own
	// failures bring about, which no setting prevents.
	Failed   int `json:"failed"`
	Restarts int `json:"restarts"`
	// Simulated is the length of the run.
	Simulated model.Millis `json:"simulated_ms"`
	// Expected has the ranges of an imported job, and is nil for any other.
	Expected *expected.Expected `json:"expected,omitempty"`

	Details `json:"-"`
}

// Details are the figures that no output promises.
type Details struct {
	// Summary is the run as `compare` sums it up. A figure that has the name of one of these is that one.
	Summary summary.Summary
	Median  model.Millis
	// AtLeast is Duration with the checkpoints that did not complete counted in.
	AtLeast model.Millis
	// Spell is what several checkpoints in a row all took, in a job with a backlog or
	// another event of its own. Unlike a p90, it does not shrink in a longer run.
	Spell, spellFrom model.Millis
	// Unfinished is how long a checkpoint had run that was far slower than all
	// others, and whose end was never seen.
	Unfinished model.Millis
	Timeout    model.Millis
	// Silence is the longest time in which no checkpoint was under way.
	Silence, SilentFrom model.Millis

	Lost int  // checkpoints under way when the job failed
	Dead bool // it failed, and was not restarted

	Backpressured float64
	Rates         map[string]model.Rate // by vertex
	Busiest       string                // the vertex that sets the pace
	// Paced says that every source has a rate, and Arriving is their sum at the end.
	Paced    bool
	Arriving model.Rate

	// Recoveries has each that was measured.
	Recoveries        []Tried
	ExpiredInRecovery int
	RecoveryCause     model.Cause
	GivesUp           bool // the restart strategy does, at a failure that was tried
	// Restoring runs from a deployment until the restored data has been processed, and Drain is that for in-flight data.
	Restoring, Drain model.Millis
	// Paused says that a long pause made the job restart.
	Paused    bool
	Reduction *model.Reduction
	Past      Past

	seed                uint64
	period              model.Millis
	shortened           model.Millis // by how much the import has shortened the period
	runnerUp            model.Millis // the second longest checkpoint
	longestIsSavepoint  bool
	tolerable           int
	completed           int
	savepoints, expired int   // among Failed
	firstFailed         int64 // its ID
	blocked             float64
	unsettled           unsettled
	seen                hazard.Seen
	// free is the throughput with no checkpoints, where they may take most of it.
	free model.Rate
	// unmeasured is nil once the recovery has been measured. The task's failure is then throw, and thrown its cost.
	unmeasured  *recoveryProbe
	throw       summary.Probe
	thrown      summary.Recovery
	noForecast  bool // it needs one, and that could not be made
	persisted   bool
	lostRecords int64
	// risksPause is the heartbeat's timeout, if chance decides whether a pause outlasts it.
	risksPause time.Duration
}

// Slow is the figure that a goal for the duration bounds.
func (f Figures) Slow() model.Millis { return max(f.AtLeast, f.Spell) }

// RecoveryTime is Recovery, or 0 if there is none.
func (f Figures) RecoveryTime() model.Millis {
	if f.Recovery == nil {
		return 0
	}
	return *f.Recovery
}

// Seen is what the run shows of hazards. A recovery is a gap too, since barriers
// wait behind the data that is restored.
func (f Figures) Seen() hazard.Seen {
	f.seen.Gap, f.seen.Outage = max(f.Gap, f.Restoring).Duration(), f.Restoring.Duration()
	if f.shortened > 0 { // the run's own transactions were too short
		f.seen.Outage = f.seen.Gap
	}
	if f.Ahead != nil {
		f.seen.Outage = max(f.seen.Outage, f.Ahead.Transaction.Duration())
	}
	return f.seen
}

// figuresOf reads a run of job, which may be longer than the job as it is written.
func figuresOf(job model.Job, result *model.Result, written model.Job) Figures {
	all, events := summary.Of(job, result), scheduleOf(job)
	f := Figures{Throughput: all.Throughput, Useful: all.Useful, Latency: all.Latency, Lag: all.Lag, Simulated: millis(job.Duration), Details: Details{
		Summary: all, Median: all.Duration.P50, Timeout: millis(job.Checkpointing.Timeout), Dead: result.Outcome == model.JobFailed,
		Backpressured: all.Backpressured, Rates: result.Throughput, Reduction: result.Reduction,
		seed: job.Seed, period: millis(Period(job)), tolerable: job.Checkpointing.TolerableFailures, completed: all.Completed,
		seen: hazard.See(job, result), persisted: all.Persisted.Max > 0, lostRecords: all.LostRecords, risksPause: risksPause(job),
	}}
	f.Files, f.Requests, f.seen.FilesPerSecond = all.Files.P50, summary.RequestsPerDay(all.FilesPerSecond), all.FilesPerSecond
	// The first checkpoints are often the quickest, as the queues are still empty. So
	// they may raise a figure, but must not lower it.
	early := min(written.Warmup, events.first)
	f.takeIn(result.Checkpoints, job.Warmup)
	f.takeIn(result.Checkpoints, early)
	if events.oneOff { // the calm time that a longer run adds must not dilute it
		later := func(c model.Checkpoint) bool { return c.Trigger >= millis(written.Duration) }
		own := slices.DeleteFunc(slices.Clone(result.Checkpoints), later)
		f.takeIn(own, written.Warmup)
		f.takeIn(own, early)
		f.findSpell(result.Checkpoints, events.first)
	}
	f.countFailures(result)
	f.findGap(job, result)
	f.findSilence(job, result)
	f.findLoad(job, result)
	f.findTrend(job, result, events)
	return f
}

func risksPause(job model.Job) time.Duration {
	beat := job.Failover.Heartbeat
	for _, v := range job.Vertices {
		if !slices.ContainsFunc(v.Stalls, func(s model.Stall) bool { return s.For >= beat.Timeout-beat.Interval && s.For <= beat.Timeout }) {
			return 0
		}
	}
	return beat.Timeout
}

func durationOf(c model.Checkpoint) model.Millis { return c.Duration }

// takeIn raises the percentiles to those of the checkpoints from a moment on.
func (f *Figures) takeIn(checkpoints []model.Checkpoint, from time.Duration) {
	counted := summary.Since(checkpoints, from)
	p90 := summary.SpreadOf(counted, durationOf).P90
	f.Measured, f.Duration = max(f.Measured, len(counted)), max(f.Duration, p90)
	f.Size = max(f.Size, summary.SpreadOf(counted, func(c model.Checkpoint) model.Bytes { return c.SizeBytes }).P90)
	for _, c := range checkpoints {
		started := c.FailureReason != model.ReasonTriggerFailed
		if c.Status != model.Completed && started && c.Type == model.TypeCheckpoint && c.Duration > p90 {
			counted = append(counted, c)
		}
	}
	f.AtLeast = max(f.AtLeast, summary.SpreadOf(counted, durationOf).P90)
}

// spellLength is how many slow checkpoints in a row are no exception any more.
const spellLength = 3

func (f *Figures) findSpell(checkpoints []model.Checkpoint, from time.Duration) {
	for rest := summary.Since(checkpoints, from); len(rest) >= spellLength; rest = rest[1:] {
		least := rest[0].Duration
		for _, c := range rest[:spellLength] {
			least = min(least, c.Duration)
		}
		if least > f.Spell {
			f.Spell, f.spellFrom = least, rest[0].Trigger
		}
	}
}

// A run often ends in an ordinary checkpoint or gap, which is no cause for doubt.
// One that is this much longer than all before it is not ordinary.
const unusual = 1.25

func (f *Figures) countFailures(result *model.Result) {
	var open model.Millis
	for _, c := range result.Checkpoints {
		if c.Status == model.InProgress {
			open = max(open, c.Duration)
		} else {
			f.Longest, f.runnerUp = max(f.Longest, c.Duration), max(f.runnerUp, min(f.Longest, c.Duration))
		}
		if summary.Interrupted(c) {
			f.Lost++
		} else if c.Status == model.Failed {
			f.countFailed(c)
		}
	}
	if open > unusual*f.Longest {
		f.Unfinished = open
	}
	longest, _ := summary.Longest(result.Checkpoints)
	f.Longest, f.longestIsSavepoint = longest.Duration, longest.Type == model.TypeSavepoint
	for _, r := range result.Restarts {
		if !r.Cause.Scheduled() {
			f.Restarts, f.Paused = f.Restarts+1, f.Paused || r.Cause == model.CauseLongPause
		}
	}
}

func (f *Figures) countFailed(c model.Checkpoint) {
	if f.Failed++; f.Failed == 1 {
		f.firstFailed = c.ID
	}
	if c.Type == model.TypeSavepoint {
		f.savepoints++
	}
	if c.FailureReason == model.ReasonExpired {
		f.expired++
	}
}

// findGap counts from the job's start. Savepoints do not end a gap: they commit no
// output, and a restart does not use them.
func (f *Figures) findGap(job model.Job, result *model.Result) {
	var last time.Duration
	for _, c := range result.Checkpoints {
		if end := (c.Trigger + c.LoggedDuration).Duration(); summary.Restorable(c) && end > last {
			f.Gap, last = max(f.Gap, millis(end-last)), end
		}
	}
	rest := millis(job.Duration - last)
	f.Gap, f.GapCutShort = max(f.Gap, rest), rest > unusual*f.Gap
}

func (f *Figures) findSilence(job model.Job, result *model.Result) {
	var last model.Millis
	until := func(next model.Millis) {
		if next-last > f.Silence {
			f.Silence, f.SilentFrom = next-last, last
		}
	}
	for _, c := range result.Checkpoints {
		until(c.Trigger)
		last = max(last, summary.End(c))
	}
	until(millis(job.Duration))
}

func (f *Figures) findLoad(job model.Job, result *model.Result) {
	f.Paced, f.Busiest = summary.AllPaced(job), busiest(job.Vertices, result)
	var commit time.Duration
	for _, v := range job.Vertices {
		f.Arriving, commit = f.Arriving+lastRate(v), max(commit, v.Commit)
	}
	// Each checkpoint stops the job for as long as its longest sync phase and commit.
	for _, c := range result.Checkpoints {
		var sync model.Millis
		for _, s := range c.Subtasks {
			sync = max(sync, s.Sync)
		}
		f.blocked += float64((sync + millis(commit)) / f.Simulated)
	}
}

func busiest(vertices []model.Vertex, result *model.Result) string {
	return slices.MaxFunc(vertices, func(a, b model.Vertex) int {
		return cmp.Compare(result.Vertices[a.Name].Busiest, result.Vertices[b.Name].Busiest)
	}).Name
}

func lastRate(v model.Vertex) model.Rate {
	if len(v.Rate) == 0 {
		return 0
	}
	return v.Rate[len(v.Rate)-1].Rate
}
