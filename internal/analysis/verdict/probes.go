package verdict

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/model"
)

// Some troubles show only in another run. Each costs about as much as the first, so it is
// tried only where the figures leave it possible.

// probe adds what those runs show to a run's figures.
func (c Case) probe(ctx context.Context, run *Run, options model.Options) error {
	f := &run.Figures
	f.unmeasured, options = newRecoveryProbe(*run), options.Like(run.Result)
	if c.Goals.Recovery > 0 || f.Failed == 0 && (c.Job.MeanTimeBetweenFailures > 0 || mayLoopAfterRestore(*run)) {
		events, err := f.MeasureRecovery(ctx, options)
		if run.Events += events; err != nil {
			return err
		}
	}
	// A job with a rate falls behind if checkpoints take its time. One with an endless log just does less.
	const suspect = 0.25
	if f.Paced || f.Failed > 0 || f.blocked < suspect {
		return nil
	}
	free, err := WithoutCheckpoints(ctx, run.Job, options)
	if f.free, run.Events = free.Figures.Throughput, run.Events+free.Events; errors.Is(err, model.ErrLimit) {
		return nil
	}
	return err
}

// lookAhead adds the forecast of a job whose state grows, or that fails at random.
func (c Case) lookAhead(ctx context.Context, run *Run, options model.Options) (err error) {
	f, g := &run.Figures, c.Goals
	if !c.Job.Grows() && c.Job.MeanTimeBetweenFailures == 0 || f.Failed > 0 {
		return nil
	}
	f.Ahead, err = forecast.Make(ctx, forecast.Request{
		Job: run.Job, Result: run.Result, Config: c.Config, Horizon: g.horizon(),
		Duration: g.Duration, Recovery: g.Recovery, Gap: g.gap(f.period), Size: g.Size,
		BetweenFailures: c.Job.MeanTimeBetweenFailures, Probe: f.throw, Worst: f.thrown,
	}, options.Like(run.Result))
	if f.Ahead != nil {
		run.Events += f.Ahead.Events
	}
	if f.noForecast = f.Ahead == nil; errors.Is(err, model.ErrLimit) {
		return nil
	}
	return err
}

// mayLoopAfterRestore reports whether a checkpoint may wait for about its timeout after a restore:
// behind in-flight data, for about as long as records wait now, or behind the queues that a
// catch-up fills.
func mayLoopAfterRestore(run Run) bool {
	f := run.Figures
	if f.persisted && (f.Latency.P99 > f.Timeout/2 || f.Latency.Samples == 0) {
		return true
	}
	return f.Paced && f.Behind == 0 && millis(fullQueues(run))+f.Longest > f.Timeout/2
}

// fullQueues is roughly how long a job would take to read all the buffers that it can fill.
func fullQueues(run Run) (total time.Duration) {
	job, b := run.Job, run.Job.Buffers
	for _, v := range job.Vertices {
		rate, load := run.Result.Throughput[v.Name], run.Result.Vertices[v.Name]
		if rate == 0 {
			continue
		}
		// A channel to the one slow subtask of many can hold far more than its share of the pool.
		perChannel := 2 * b.PerChannel
		if load.Busiest > 1.1*load.Busy {
			perChannel = b.PerChannel + b.MaxPerChannel
		}
		for _, in := range v.Inputs {
			from := job.Vertices[slices.IndexFunc(job.Vertices, func(v model.Vertex) bool { return v.Name == in.From })]
			channels := from.Parallelism
			if in.Partition == model.Forward || in.Partition == model.Rescale {
				channels = max(1, from.Parallelism/v.Parallelism)
			}
			buffers := channels*perChannel + b.FloatingPerGate*(1+(from.Parallelism+v.Parallelism-1)/v.Parallelism)
			records := float64(buffers) * float64(b.SegmentSize) / float64(cmp.Or(in.RecordSize, from.RecordSize))
			seconds := records * load.Busiest * float64(v.Parallelism) / float64(rate)
			total += time.Duration(min(seconds, longestRun.Seconds()) * float64(time.Second))
		}
	}
	return total
}

// WithoutCheckpoints runs a job as if checkpoints cost it nothing.
func WithoutCheckpoints(ctx context.Context, job model.Job, options model.Options) (Run, error) {
	job.Checkpointing.Interval, job.Savepoints, job.MeanTimeBetweenFailures = 0, nil, 0
	if job.Restart.Type == model.RestartDefault {
		job.Restart.Type = model.RestartExponentialDelay // the default needs checkpoints
	}
	result, err := model.Run(ctx, job, options)
	if err != nil {
		return Run{}, err
	}
	return Run{Job: job, Result: result, Figures: figuresOf(job, result, job), Events: result.Events}, nil
}
