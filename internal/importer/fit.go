package importer

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// maxEvents bounds each of an import's simulations.
const maxEvents = 300_000_000

// load reads the scenario back from its text, so that what is simulated is what
// the user gets.
func (j *job) load() (model.Job, error) {
	s, err := scenarios.Load("scenario", j.write(), scenarios.Options{})
	if err != nil {
		return model.Job{}, err
	}
	return s.Variants[0].Job, nil
}

func simulate(ctx context.Context, job model.Job) (*model.Result, error) {
	return model.Run(ctx, job, model.Options{MaxEvents: maxEvents})
}

// fit adjusts the one input that the counters left open, if there is one, until
// the simulated checkpoints take as long as the job's. Rates, sizes and measured costs stay.
func (j *job) fit(ctx context.Context) error {
	present := j.present()
	if len(present) == 0 || !j.hasOption(keyInterval) {
		return nil
	}
	// Expired checkpoints would have taken longer, by an unknown amount.
	target := median(mapped(present, func(c dump.Checkpoint) seconds {
		if expired(c) {
			return 1.5 * durationOf(c)
		}
		return durationOf(c)
	}))
	switch {
	case target < 2*tooQuick:
		return nil
	case j.unaligned():
		return j.fitStorage(ctx, target)
	case slices.ContainsFunc(j.vertices, func(v *vertex) bool { return v.scalesCost }):
		return j.solve(ctx, target, func(x float64) { j.costScale = x })
	case slices.ContainsFunc(present, completed):
		return j.fitPlacement(ctx, target)
	}
	return nil
}

// fitStorage explains the time between the last barrier and the last
// acknowledgement. Only that is the storage's doing.
func (j *job) fitStorage(ctx context.Context, target seconds) error {
	var tails []seconds
	for c, checkpoint := range j.history {
		if at, ok := j.lastSnapshot(c); ok && completed(checkpoint) {
			tails = append(tails, durationOf(checkpoint)-at)
		}
	}
	tail := median(tails)
	if tail < 2*tooQuick || tail < target/5 {
		return nil
	}
	latency, bandwidth := min(latencyShare*tail, mostLatency), j.bandwidth.value
	j.latency.set(latency, guessed("a part of the time after the last snapshot"))
	// The first try has the largest subtask's bytes take the whole time.
	if bytes := j.largestAck(); bytes > float64(j.config.Checkpointing.InlineThreshold) {
		bandwidth = bytes / (tail - latency)
	}
	return j.solve(ctx, target, func(x float64) {
		j.bandwidth.set(bandwidth/x, guessed("fitted to the checkpoints, whose async phase is more than an upload"))
	})
}

// lastSnapshot is when the last subtask had its barriers and had taken its snapshot.
func (j *job) lastSnapshot(c int) (at seconds, ok bool) {
	for _, v := range j.vertices {
		for _, ack := range v.acks[c] {
			if ack != nil {
				at, ok = max(at, fromMillis(ack.StartDelay+max(ack.Alignment.Duration, ack.Phases.Sync))), true
			}
		}
	}
	return at, ok
}

func (j *job) largestAck() (bytes float64) {
	for _, v := range j.vertices {
		for i := range v.subtasks {
			bytes = max(bytes, median(mapped(v.acksOf(i), func(ack *dump.Ack) float64 { return uploadOf(ack) + float64(ack.Alignment.Persisted) })))
		}
	}
	return bytes
}

// solve finds the factor at which checkpoints take target, by the secant method:
// their duration rises about linearly with it. It leaves the best one set.
func (j *job) solve(ctx context.Context, target seconds, set func(factor float64)) error {
	const tries, closeEnough, widestStep = 5, 0.03, 8
	x, best, bestMiss := 1.0, 1.0, math.Inf(1)
	var lastX, lastTook float64
	j.fitted = true
	defer func() { set(best) }()
	for range tries {
		set(x)
		took, err := j.typicalDuration(ctx)
		if err != nil {
			return err
		}
		if miss := math.Abs(took - target); miss < bestMiss {
			best, bestMiss = x, miss
		}
		slope := (took - lastTook) / (x - lastX)
		if bestMiss <= closeEnough*target || !(slope > 0) {
			break
		}
		lastX, lastTook = x, took
		x = clamp(x+(target-took)/slope, x/widestStep, x*widestStep)
	}
	return nil
}

// typicalDuration is of checkpoints that never expire.
func (j *job) typicalDuration(ctx context.Context) (seconds, error) {
	job, err := j.load()
	if err != nil {
		return 0, err
	}
	job.Checkpointing.Timeout = max(job.Checkpointing.Timeout, job.Duration+time.Second)
	result, err := simulate(ctx, job)
	if err != nil {
		return 0, err
	}
	if took := summary.Of(job, result).Duration; took.N > 0 {
		return took.P50.Duration().Seconds(), nil
	}
	return job.Duration.Seconds(), nil
}
