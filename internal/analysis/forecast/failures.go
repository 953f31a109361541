package forecast

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Failures is what random ones cost, up to the horizon or until checkpoints fail.
type Failures struct {
	Between model.Millis `json:"mean_time_between_ms"`
	// Recovery is the mean over that time. It is a lower bound if CutShort.
	Recovery model.Millis `json:"mean_recovery_ms"`
	CutShort bool         `json:"cut_short"`
	// Share is the part of the time that recoveries take. From 1 on, the job never gets out of them.
	Share float64 `json:"share_of_time"`
	// Useful is the records a second that the sources get through, each counted once.
	Useful model.Rate `json:"useful_throughput"`
	// FatalShare is the share of seeds on which the restart strategy gives up in that time. If that is
	// half or more, Lifetime is the median time until it does, and else nil.
	FatalShare float64       `json:"share_that_gives_up"`
	Lifetime   *model.Millis `json:"lifetime_ms"`
	// Endless says that the job reads all it can, so that a recovery costs throughput and not only time.
	Endless bool `json:"-"`
}

type recoverySample struct {
	state       model.Bytes
	worst, mean model.Millis
	restoring   model.Millis
	cutShort    bool
}

func worstOf(s recoverySample) model.Millis { return s.worst }

// measureFailures fails the job as it is now, and as it is at the last time that it runs.
func (t *trend) measureFailures(ctx context.Context, last time.Duration) (*Failures, error) {
	if t.Worst.Slowest == nil || t.Recovery == 0 && t.BetweenFailures == 0 {
		return nil, nil
	}
	failed := t.Worst.Slowest.Failed.Duration()
	if err := t.sampleRecovery(ctx, t.Probe, t.Worst, t.state(failed)); err != nil {
		return nil, err
	}
	if t.state(last) > t.state(failed) {
		probe := t.Probe
		probe.Job.Age += last - failed
		probe.Job.Checkpointing.Timeout, probe.Job.Checkpointing.StreamLimit = Year, 0
		worst, events, err := probe.Run(ctx, t.options)
		if t.events += events; err == nil && worst.Slowest != nil {
			err = t.sampleRecovery(ctx, probe, worst, t.state(last))
		}
		if err != nil {
			return nil, err
		}
	}
	if t.BetweenFailures == 0 {
		return nil, nil
	}
	f := t.meanCost(last)
	f.FatalShare, f.Lifetime = t.lifetime(last)
	return f, nil
}

// lifetime is for a restart strategy that counts failures, as fixed-delay does over a job's whole life.
func (t *trend) lifetime(last time.Duration) (fatalShare float64, median *model.Millis) {
	const seeds = 20
	job := t.Job
	job.MeanTimeBetweenFailures = t.BetweenFailures
	var ends []time.Duration
	for range seeds {
		if life := job.Lifetime(last); life < last {
			ends = append(ends, life)
		}
		job.Seed++
	}
	if slices.Sort(ends); len(ends) >= seeds/2 {
		median = new(millis(ends[seeds/2-1]))
	}
	return float64(len(ends)) / seeds, median
}

func (t *trend) sampleRecovery(ctx context.Context, probe summary.Probe, worst summary.Recovery, state model.Bytes) error {
	s := recoverySample{state, worst.Slowest.Total, worst.Slowest.Total, worst.Restoring(), !worst.Slowest.Recovered}
	if t.BetweenFailures > 0 {
		halfway, events, err := probe.Halfway(worst).Run(ctx, t.options)
		if t.events += events; err != nil {
			return err
		} else if halfway.Slowest != nil {
			s.mean, s.cutShort = halfway.Slowest.Total, !halfway.Slowest.Recovered
		}
	}
	t.recoveries = append(t.recoveries, s)
	return nil
}

func (t *trend) recoveryBy(state model.Bytes, figure func(recoverySample) model.Millis) model.Millis {
	first, last := t.recoveries[0], t.recoveries[len(t.recoveries)-1]
	return model.Millis(math.Round(between(max(state, first.state), first.state, last.state, float64(figure(first)), float64(figure(last)))))
}

// recoveryUpTo does not go past the last sample, and is 0 with none.
func (t *trend) recoveryUpTo(state model.Bytes, figure func(recoverySample) model.Millis) model.Millis {
	if len(t.recoveries) == 0 {
		return 0
	}
	return t.recoveryBy(min(state, t.recoveries[len(t.recoveries)-1].state), figure)
}

// recoveryAt is nil where no sample reaches.
func (t *trend) recoveryAt(state model.Bytes) *model.Millis {
	if n := len(t.recoveries); n == 0 || state > max(t.own.state, t.recoveries[n-1].state) {
		return nil
	}
	return new(t.recoveryBy(state, worstOf))
}

func (t *trend) meanCost(last time.Duration) *Failures {
	const steps = 30
	f := &Failures{Between: millis(t.BetweenFailures), CutShort: t.recoveries[len(t.recoveries)-1].cutShort}
	for i := range time.Duration(steps) {
		f.Recovery += t.recoveryBy(t.state(last/steps*i+last/steps/2), func(s recoverySample) model.Millis { return s.mean }) / steps
	}
	f.Recovery, f.Endless = model.Millis(math.Round(float64(f.Recovery))), !summary.AllPaced(t.Job)
	f.Share, f.Useful = units.Round(float64(f.Recovery/f.Between), 3), summary.Of(t.Job, t.Result).Useful
	if f.Endless || f.Share >= 1 {
		f.Useful = model.Rate(units.Round(float64(f.Useful)*summary.ShareUseful(f.Recovery, t.BetweenFailures), 6))
	}
	return f
}
