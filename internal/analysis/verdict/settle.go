package verdict

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// Run is a run of a job, which may be longer than its scenario says.
type Run struct {
	Job     model.Job
	Result  *model.Result
	Figures Figures
	// Events is about the work that it took, with the shorter runs before it and the probes.
	Events int64

	rose bool // a shorter run of the job ended while something was still rising
}

// Slim drops the checkpoints and the samples, which [Case.Confirm] does not need.
func (r Run) Slim() Run {
	slim := *r.Result
	slim.Checkpoints, slim.Queues, slim.Lag = nil, nil, map[string]model.Lag{}
	for name, lag := range r.Result.Lag {
		lag.Series, lag.Gained = nil, nil
		slim.Lag[name] = lag
	}
	r.Result = &slim
	return r
}

// Patience says how long a run goes on.
type Patience int

const (
	// ToTheEnd goes on until the run has settled, so that its figures are the final ones.
	ToTheEnd Patience = iota
	// ToAProblem also stops as soon as a problem is certain.
	ToAProblem
)

// These bound the longer runs of one job. Ten million events take a second or two.
const (
	settlingEvents = 50_000_000
	hurriedEvents  = 1_500_000
	mostRows       = 500_000 // of subtasks, in all the checkpoints of one run
	longestRun     = 30 * 24 * time.Hour
	// A job at its capacity may wander for ever, so it gets only so many times its duration.
	mostAtCapacity = 16
)

// Measure runs the job until it has settled, or until that is too much work. If the
// caller has run the job as it is written, first is that run's result.
func (c Case) Measure(ctx context.Context, first *model.Result, options model.Options, patience Patience) (Run, error) {
	job := c.Job
	if job.MeanTimeBetweenFailures > 0 { // they would hide any trend, so the forecast adds them
		job.MeanTimeBetweenFailures, first = 0, nil
	}
	run, err := c.settle(ctx, job, first, options, patience)
	if err == nil {
		err = c.probe(ctx, &run, options)
	}
	if err == nil {
		err = c.lookAhead(ctx, &run, options)
	}
	if err == nil {
		err = c.recall(ctx, &run, options)
	}
	return run, err
}

// settle starts with job, which is the case's, or that with another seed and length.
func (c Case) settle(ctx context.Context, job model.Job, result *model.Result, options model.Options, patience Patience) (run Run, err error) {
	if result == nil {
		if result, err = model.Run(ctx, job, options); err != nil {
			return run, err
		}
	}
	allowed := int64(settlingEvents)
	if c.Hurried {
		allowed = hurriedEvents
	}
	for left := min(cmp.Or(options.MaxEvents, allowed), allowed); ; left -= result.Events {
		run = Run{job, result, figuresOf(job, result, c.Job), run.Events + result.Events, run.rose || run.Figures.unsettled.rising}
		run.Figures.lengthen(c.shortenedBy())
		if c.decided(run.Figures, patience) {
			return run, nil
		}
		next, ok := run.longer(left, options)
		if !ok {
			return run, nil
		}
		job.Duration, job.Warmup = next.duration, max(job.Warmup, next.duration/4)
		if result, err = model.Run(ctx, job, next.options); errors.Is(err, model.ErrLimit) {
			return run, nil
		} else if err != nil {
			return run, err
		}
	}
}

// decided reports whether a longer run has nothing to add.
func (c Case) decided(f Figures, patience Patience) bool {
	switch {
	case f.unsettled.kind == "" || f.Failed > 0 || f.Restarts > 0 || f.period == 0:
		return true
	case f.unsettled.kind == AtCapacity && f.Simulated >= mostAtCapacity*millis(c.Job.Duration):
		return true
	}
	return patience == ToAProblem && slices.ContainsFunc(c.Goals.Findings(f), func(f Finding) bool { return f.Status == Problems })
}

type longerRun struct {
	duration time.Duration
	options  model.Options
}

// longer plans the next run within the events that are left. It is false if none fits.
func (r Run) longer(left int64, options model.Options) (longerRun, bool) {
	u, now := r.Figures.unsettled, r.Job.Duration
	durations := []time.Duration{2 * now, now + now/4}
	if u.rising {
		durations = []time.Duration{4 * now, 2 * now}
	}
	rows := 0
	for _, c := range r.Result.Checkpoints {
		rows += len(c.Subtasks) + len(c.WaitingFor)
	}
	options.MaxEvents = left
	var tooMuchWork time.Duration
	for _, d := range durations {
		d = min(max(d, u.needs), longestRun)
		switch growth := float64(d) / float64(now); {
		case left <= 0 || d == now || float64(rows)*growth > mostRows:
		case float64(r.Result.Events)*growth <= float64(left):
			return longerRun{d, options.Like(r.Result)}, true
		default:
			tooMuchWork = cmp.Or(tooMuchWork, d)
		}
	}
	// A wide job can go on with fewer simulated subtasks, unless full detail was asked for.
	mayReduce := Wide(r.Job) && (options.Detail == model.Auto || options.Detail == model.Reduced)
	options.Detail = model.Reduced
	return longerRun{tooMuchWork, options}, tooMuchWork > 0 && mayReduce
}

// Wide reports whether a job has so many subtasks that a reduced run saves much work.
func Wide(job model.Job) bool {
	const least = 16
	return slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Parallelism >= least })
}
