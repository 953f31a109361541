package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// mishaps is what failures do to one run.
type mishaps struct {
	window time.Duration // the part of the run after the warm-up
	paced  bool          // all sources have rates
	failed bool
	// counted is of the failures that the run met.
	counted toll
	// random is nil for a job with no mean time between failures.
	random *random
}

// toll is what failures leave of a job.
type toll struct {
	useful float64 // records a second
	// The rest is for a paced job. Behind is the share of the time that its recoveries take.
	behind  float64
	keepsUp bool
}

// random comes from extra runs: one without the random failures, and two with one failure each.
type random struct {
	between time.Duration
	// expected is nil if no recovery could be measured.
	expected *toll
	// Both are per second, without the random failures.
	throughput, checkpoints float64
}

func (m mishaps) toll(expected bool) (toll, bool) {
	switch {
	case !expected || m.random == nil:
		return m.counted, true
	case m.random.expected == nil:
		return toll{}, false
	}
	return *m.random.expected, true
}

func mishapsOf(ctx context.Context, job model.Job, result *model.Result, s summary.Summary, options model.Options) (m mishaps, err error) {
	m = mishaps{window: job.Duration - job.Warmup, paced: summary.AllPaced(job), counted: count(job, result, s)}
	m.failed = result.Outcome == model.JobFailed || len(summary.Failures(result.Recoveries)) > 0
	if job.MeanTimeBetweenFailures > 0 {
		m.random, err = expect(ctx, job, result, options.Like(result))
	}
	if errors.Is(err, model.ErrLimit) { // the run itself was within it, so its row stands
		err = nil
	}
	return m, err
}

func count(job model.Job, result *model.Result, s summary.Summary) toll {
	failures := summary.Failures(result.Recoveries)
	t := toll{useful: float64(s.Useful), behind: 1}
	if result.Outcome == model.JobFailed || len(failures) == 0 && fallsBehind(job, result, s) {
		return t
	}
	t.keepsUp = len(failures) == 0 || slices.ContainsFunc(failures, func(r model.Recovery) bool { return r.Recovered })
	// Two failover regions may recover at the same time, which counts once.
	slices.SortStableFunc(failures, func(a, b model.Recovery) int { return cmp.Compare(a.Failed, b.Failed) })
	var behind, until model.Millis
	for _, r := range failures {
		behind += max(0, r.Failed+r.Total-max(until, r.Failed))
		until = max(until, r.Failed+r.Total)
	}
	t.behind = units.Round(min(1, behind.Duration().Seconds()/job.Duration.Seconds()), 6)
	return t
}

// fallsBehind reports whether the lag has grown by more than a stall at the end would explain.
func fallsBehind(job model.Job, result *model.Result, s summary.Summary) bool {
	const tolerance = 0.05 // of the records that were read
	if s.Lag == nil {
		return false
	}
	gained := *s.Lag
	for _, lag := range result.Lag {
		gained -= lag.Start
	}
	return float64(gained) > tolerance*float64(s.Useful)*job.Duration.Seconds()
}

// expect prices random failures by the mean recovery, since a run may meet few of them, or none.
func expect(ctx context.Context, job model.Job, result *model.Result, options model.Options) (r *random, err error) {
	r = &random{between: job.MeanTimeBetweenFailures}
	if job.MeanTimeBetweenFailures = 0; len(result.Restarts) > 0 || result.Outcome == model.JobFailed {
		if result, err = model.Run(ctx, job, options); err != nil {
			return r, err
		}
	}
	t := count(job, result, summary.Of(job, result))
	r.throughput, r.checkpoints = t.useful, float64(len(summary.Measured(job, result)))/(job.Duration-job.Warmup).Seconds()

	probe, ok := summary.MedianProbe(job, result)
	if !ok {
		return r, nil
	}
	worst, _, err := probe.Run(ctx, options)
	if worst.Slowest == nil {
		return r, err
	}
	halfway, _, err := probe.Halfway(worst).Run(ctx, options)
	mean := halfway.Slowest
	if mean == nil {
		return r, err
	}
	t.behind = units.Round(min(1, t.behind+mean.Total.Duration().Seconds()/r.between.Seconds()), 6)
	if t.keepsUp = t.keepsUp && mean.Recovered && t.behind < 1; !t.keepsUp {
		t.behind = 1
	}
	// A job that keeps up makes good what it lost. Any other is set back until it has redone its work.
	if !t.keepsUp || !summary.AllPaced(job) {
		t.useful = units.Round(t.useful*summary.ShareUseful(mean.Total-mean.Parts.CatchUp, r.between), 6)
	}
	r.expected = &t
	return r, nil
}
