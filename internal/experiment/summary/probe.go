package summary

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/sim"
)

// Probe measures a recovery in an extra run of a job, which has one failure and no other.
type Probe struct {
	Job model.Job
	// Failure comes at the worst moment, unless that is changed.
	Failure model.Failure

	like *model.Result // has only the detail and the work of the job's own run
}

// ProbeAfter fails a job so that it restores a checkpoint of its run, just as the next one is
// about to complete. A task throws.
func ProbeAfter(job model.Job, result *model.Result, restored model.Checkpoint) Probe {
	at := restored.Trigger.Duration()
	job.Savepoints = filter(job.Savepoints, func(s model.Savepoint) bool { return s.At < at })
	job.Rescalings = filter(job.Rescalings, func(r model.Rescaling) bool { return r.At < at })
	return Probe{
		Job: job, Failure: model.Failure{At: at, WorstMoment: true},
		like: &model.Result{Detail: result.Detail, Reduction: result.Reduction, Events: result.Events},
	}
}

// The extra run may take so many times the work of the job's own, and always the least.
const probeWork, leastProbeEvents = 3, 10_000_000

// Run gives the recovery, and the work that it took. The recovery is the zero one if the run
// would pass a limit before its failure: the job itself was within it, so its other figures stand.
func (p Probe) Run(ctx context.Context, options model.Options) (cost Recovery, events int64, err error) {
	const longestRun, mostTicks = 30 * 24 * time.Hour, 1_000_000
	job := p.Job
	job.Failures, job.MeanTimeBetweenFailures = []model.Failure{p.Failure}, 0
	job.Duration = min(longestRun, max(job.Duration, min(job.Checkpointing.Interval, longestRun/mostTicks+1)*mostTicks))
	options = options.Like(p.like)
	options.UntilRecovered, options.Progress = true, nil
	options.MaxEvents = min(cmp.Or(options.MaxEvents, math.MaxInt64), max(leastProbeEvents, probeWork*p.like.Events))

	result, err := model.Run(ctx, job, options)
	givesUp := err == nil && result.Outcome == model.JobFailed
	if givesUp {
		events = result.Events
		job.Restart.Type, job.Restart.FixedDelay = model.RestartFixedDelay, model.FixedDelay{Attempts: math.MaxInt32, Delay: time.Second}
		result, err = model.Run(ctx, job, options)
	}
	if errors.Is(err, model.ErrLimit) {
		return Recovery{}, events, nil
	} else if err != nil {
		return Recovery{}, events, err
	}
	// Any other restart is the job's own trouble, and not this failure's cost.
	added := func(c model.Cause) bool { return c == model.CauseFailure || c == model.CauseTaskManagerLost }
	result.Restarts = filter(result.Restarts, func(r model.Restart) bool { return added(r.Cause) })
	result.Recoveries = filter(result.Recoveries, func(r model.Recovery) bool { return added(r.Cause) })
	cost = RecoveryOf(result)
	cost.Added, cost.GivesUp = cost.Slowest != nil, givesUp
	return cost, events + result.Events, nil
}

// Halfway is the probe with its failure in the middle of the interval, given what it gave at the
// worst moment. A recovery grows evenly over the interval, so that one takes the mean time.
func (p Probe) Halfway(worst Recovery) Probe {
	c := p.Job.Checkpointing
	period := max(c.Interval, c.MinPause, (worst.Slowest.Failed.Duration()-p.Failure.At)/2)
	p.Failure.At, p.Failure.WorstMoment = max(0, worst.Slowest.Failed.Duration()-period/2), false
	return p
}

// MedianToRestore is the checkpoint that a summary's medians describe: the median by persisted
// data, which is what a recovery has to drain, and among equals by duration. It is false if no
// checkpoint has completed.
func MedianToRestore(job model.Job, result *model.Result) (model.Checkpoint, bool) {
	candidates := Measured(job, result)
	if len(candidates) == 0 {
		candidates = Since(result.Checkpoints, 0)
	}
	if len(candidates) == 0 {
		return model.Checkpoint{}, false
	}
	slices.SortStableFunc(candidates, func(a, b model.Checkpoint) int {
		return cmp.Or(cmp.Compare(a.PersistedBytes, b.PersistedBytes), byDuration(a, b))
	})
	return StandIn(job, result, candidates[(len(candidates)-1)/2]), true
}

// Peak is the first stretch of a run in which the sources' rates, together, are at their highest.
// It is false if they are that high all the time.
func Peak(job model.Job) (from, to time.Duration, varies bool) {
	changes := map[time.Duration]model.Rate{0: 0}
	for _, v := range job.Vertices {
		var before model.Rate
		for _, phase := range v.Rate {
			if phase.At < job.Duration {
				changes[phase.At], before = changes[phase.At]+phase.Rate-before, phase.Rate
			}
		}
	}
	var rate, highest model.Rate
	to = job.Duration
	for _, at := range slices.Sorted(maps.Keys(changes)) {
		if rate += changes[at]; rate > highest {
			highest, from, to = rate, at, job.Duration
		} else if rate < highest {
			to = min(to, at)
		}
	}
	return from, to, from > 0 || to < job.Duration
}

// MedianProbe restores [MedianToRestore].
func MedianProbe(job model.Job, result *model.Result) (Probe, bool) {
	c, ok := MedianToRestore(job, result)
	return ProbeAfter(job, result, c), ok
}

// MedianRecoveryCost returns the cost of the restarts in result, which is job's. If there were
// none, it is that of the [MedianProbe].
func MedianRecoveryCost(ctx context.Context, job model.Job, result *model.Result, options model.Options) (Recovery, error) {
	probe, ok := MedianProbe(job, result)
	if len(result.Restarts) > 0 || !ok {
		return RecoveryOf(result), nil
	}
	cost, _, err := probe.Run(ctx, options)
	return cost, err
}

// ShareUseful is the share of its time in which a job with an endless log gets further, if it fails
// at random and each failure sets it back by a mean time. Failures during a recovery cost less
// than a whole one, so it never falls to 0.
func ShareUseful(meanRecovery model.Millis, betweenFailures time.Duration) float64 {
	return sim.Exp(-meanRecovery.Duration().Seconds() / betweenFailures.Seconds())
}
