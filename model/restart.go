package model

import (
	"time"

	"github.com/ckptsim/ckptsim/sim"
)

// restarts applies a job's restart strategy to its failures.
type restarts struct {
	RestartStrategy
	draws    sim.Stream
	failures []time.Duration

	// Of exponential delay, since its last reset.
	attempts    int
	backoff     float64
	lastRestart time.Duration
}

func newRestarts(job Job, draws sim.Stream) restarts {
	r := restarts{RestartStrategy: job.Restart, draws: draws}
	if r.Type == RestartDefault && job.Checkpointing.Interval > 0 {
		r.Type = RestartExponentialDelay
	}
	return r
}

// delay takes a failure. It says how long the job waits, or that it has failed for good.
func (r *restarts) delay(now time.Duration) (time.Duration, bool) {
	r.failures = append(r.failures, now)
	n := len(r.failures)
	switch r.Type {
	case RestartFixedDelay:
		return r.FixedDelay.Delay, n <= r.FixedDelay.Attempts
	case RestartFailureRate:
		f := r.FailureRate
		return f.Delay, n <= f.MaxFailures || now-r.failures[n-1-f.MaxFailures] > f.Interval
	case RestartExponentialDelay:
		return r.exponential(now), r.attempts <= r.ExponentialDelay.Attempts
	default:
		return 0, false
	}
}

func (r *restarts) exponential(now time.Duration) time.Duration {
	e := r.ExponentialDelay
	if r.attempts > 0 && now <= r.lastRestart { // it joins the restart that is still to come
		return r.lastRestart - now
	}
	if r.attempts == 0 || now-r.lastRestart >= e.ResetAfter {
		r.attempts, r.backoff = 0, float64(e.Initial)
	}
	jitter := float64(2*r.draws.Draw(int64(len(r.failures))).Uniform()) - 1
	delay := r.backoff + float64(r.backoff*e.Jitter*jitter)
	wait := time.Duration(max(float64(e.Initial), min(delay, float64(e.Max))))
	r.attempts++
	r.backoff = min(r.backoff*e.Multiplier, 1e30) // far past any Max, but finite
	r.lastRestart = now + wait
	return wait
}
