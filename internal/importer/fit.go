package importer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

func (j *job) bursty() bool { return slices.ContainsFunc(j.vertices, (*vertex).bursts) }

func steadyCheckpoints(job model.Job, result *model.Result) []model.Checkpoint {
	return filtered(result.Checkpoints, func(c model.Checkpoint) bool {
		return c.Status == model.Completed && c.Trigger.Duration() >= job.Warmup
	})
}

// fit takes the steps that need a simulation.
func (j *job) fit(ctx context.Context) error {
	for _, c := range j.choices {
		if err := j.choose(ctx, c); err != nil {
			return err
		}
	}
	j.each(j.silenceLeadingInput)
	j.inferProcessors()
	for _, v := range j.vertices {
		if err := cmp.Or(j.fitLatency(ctx, v), j.fitReading(ctx, v), j.fitInputCosts(ctx, v)); err != nil {
			return err
		}
	}
	if err := j.fitCheckpoints(ctx); err != nil {
		return err
	}
	return j.weighRivals(ctx)
}

// fitCheckpoints adjusts the one input that the counters left open, if there is one, until
// the simulated checkpoints take as long as the job's. Rates, sizes and measured costs stay.
func (j *job) fitCheckpoints(ctx context.Context) error {
	present := j.present()
	if len(present) == 0 || !j.hasOption(flinkconf.KeyInterval) {
		return nil
	}
	// Expired checkpoints would have taken longer, by an unknown amount.
	target := stats.Median(mapped(present, func(c dump.Checkpoint) seconds {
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
		j.fitted = true
		return j.solve(ctx, target, func(x float64) { j.costScale = x }, typicalDuration)
	}
	return nil
}

// fitReading is for a local window aggregate that reads a backlog. It takes all that it
// can read between two watermarks, and flushes that in one go. So its speed sets the
// size of the bursts, but it is so seldom busy that its cost is only an upper bound.
func (j *job) fitReading(ctx context.Context, v *vertex) error {
	const mostSpeedUp, fewestCheckpoints = 4, 3
	seen := filtered(j.present(), completed)
	took := meanOf(mapped(seen, durationOf))
	if v.bundle.window.mark == "" || !v.backlogged || !v.heldBack() || len(v.cost.value) != 1 || took < 2*queued || len(seen) < fewestCheckpoints {
		return nil
	}
	job, result, err := j.simulateWith(ctx)
	if err != nil || j.answerOf(job, result).took > took/(1+j.noise()) {
		return err
	}
	reading, flushing := v.cost.value[0], v.bundle.cost.value
	j.fitted = true
	return j.solve(ctx, took, func(x float64) {
		x = clamp(x, 1, mostSpeedUp)
		v.cost.set([]seconds{reading / x}, guessed("fitted to the checkpoints, which wait for what it reads between two watermarks"))
		v.bundle.cost.value = flushing / x
	}, func(job model.Job, r *model.Result) seconds { return j.answerOf(job, r).took })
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
	tail := stats.Median(tails)
	if tail < tooQuick || tail < target/5 {
		return nil
	}
	latency, bandwidth := min(latencyShare*tail, mostLatency), j.bandwidth.value
	j.latency.set(latency, guessed("a part of the time after the last snapshot"))
	// The first try has the largest subtask's bytes take the whole time.
	if bytes := j.largestAck(); bytes > float64(j.config.Checkpointing.InlineThreshold) {
		bandwidth = bytes / (tail - latency)
	}
	j.fitted = true
	return j.solve(ctx, tail, func(x float64) {
		j.bandwidth.set(bandwidth/x, guessed("fitted to the checkpoints, whose async phase is more than an upload"))
	}, typicalTail)
}

// typicalTail is the simulated time from the last snapshot to the last acknowledgement.
func typicalTail(job model.Job, result *model.Result) seconds {
	steady := steadyCheckpoints(job, result)
	if len(steady) == 0 {
		return job.Duration.Seconds()
	}
	return stats.Median(mapped(steady, func(c model.Checkpoint) seconds {
		var last model.Millis
		for _, s := range c.Subtasks {
			last = max(last, s.StartDelay+s.Alignment, s.SyncStart+s.Sync)
		}
		return (c.Duration - last).Duration().Seconds()
	}))
}

// lastSnapshot is when the last subtask had its barriers and had taken its snapshot.
func (j *job) lastSnapshot(c int) (at seconds, ok bool) {
	for _, v := range j.vertices {
		for _, ack := range v.acks[c] {
			if ack != nil {
				at, ok = max(at, fromMillis(max(ack.StartDelay+ack.Alignment.Duration, ack.Duration-ack.Phases.Async))), true
			}
		}
	}
	return at, ok
}

func (j *job) largestAck() (bytes float64) {
	for _, v := range j.vertices {
		for i := range v.subtasks {
			bytes = max(bytes, stats.Median(mapped(v.acksOf(i), func(ack *dump.Ack) float64 { return uploadOf(ack) + float64(ack.Alignment.Persisted) })))
		}
	}
	return bytes
}

// solve finds the factor at which a simulated time is target, by the secant method:
// the time rises about linearly with it. It leaves the best one set.
func (j *job) solve(ctx context.Context, target seconds, set func(factor float64), measure func(model.Job, *model.Result) seconds) error {
	const tries, closeEnough, widestStep = 5, 0.03, 8
	x, best, bestMiss := 1.0, 1.0, math.Inf(1)
	var lastX, lastTook float64
	defer func() { set(best) }()
	for range tries {
		set(x)
		job, result, err := j.simulateWith(ctx)
		if err != nil {
			return err
		}
		took := measure(job, result)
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

func typicalDuration(job model.Job, result *model.Result) seconds {
	if took := summary.Of(job, result).Duration; took.N > 0 {
		return took.P50.Duration().Seconds()
	}
	return job.Duration.Seconds()
}
