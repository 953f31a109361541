package hazard

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// These are the rules for what the Kubernetes operator does to a job.

func (s Setup) takesSavepoints() bool {
	every, isDuration := s.Config.Duration(flinkconf.KeyPeriodicSavepoint)
	return every > 0 || !isDuration && s.Config.Value(flinkconf.KeyPeriodicSavepoint).Text != "" // a cron expression
}

func periodicSavepoints(s Setup) []Hazard {
	if !s.takesSavepoints() || !s.unaligned() {
		return nil
	}
	return []Hazard{{
		ID: "periodic-savepoints", Key: flinkconf.KeyPeriodicSavepoint, Harm: Fails, Bearing: Caveat, Quiet: true,
		claim: "periodic savepoints are aligned, so under backpressure they can expire where checkpoints do not",
	}}
}

// slowSavepoints estimates a savepoint that the run did not take: its barrier waits
// as long as a record does, and it uploads all the state.
func slowSavepoints(s Setup, seen Seen) []Hazard {
	if !s.takesSavepoints() || seen.savepoint {
		return nil
	}
	var upload, total float64 // in seconds
	storage := s.Job.Cluster.Storage
	for _, v := range s.Job.Vertices {
		if storage.Bandwidth > 0 {
			upload = max(upload, float64(s.statePerSubtask(v))/float64(storage.Bandwidth))
		}
		if storage.TotalBandwidth > 0 {
			total += float64(v.State.Total) / float64(storage.TotalBandwidth)
		}
	}
	const day, margin = 24 * 60 * 60, 1.25
	takes := seen.queued + time.Duration(min(max(upload, total), 365*day)*float64(time.Second))
	timeout := s.Job.Checkpointing.Timeout
	h := Hazard{
		ID: "periodic-savepoints", Key: flinkconf.KeyPeriodicSavepoint, Harm: Fails, Bearing: Problem,
		claim: "periodic savepoints expire",
		Why:   fmt.Sprintf("being aligned and full, they take about %s, and the timeout is %s", units.Duration(takes), units.Duration(timeout)),
	}
	switch ratio := takes.Seconds() / timeout.Seconds(); {
	case ratio < 1/margin:
		return nil
	case ratio < margin:
		h.Bearing, h.claim, h.Mend = Doubt, "periodic savepoints may expire", "add one to the scenario's savepoints to see"
	}
	return []Hazard{h}
}

// unhealthy is the hazard of a gap between checkpoints, if the operator's health check
// restarts the job for it. Older operators take the window as it is stated, or 5
// minutes. Newer ones raise it to a least length, which is also their default.
func (s Setup) unhealthy(gap time.Duration, key, cause string) []Hazard {
	c := s.Config
	off := func(key string) bool { return c.IsSet(key) && !c.Value(key).Bool }
	window, stated := c.Duration(flinkconf.KeyProgressWindow)
	// The operator's own config may turn the check on, for a job that only tunes it.
	tuned := stated || c.Value(flinkconf.KeyProgressCheck).Bool
	if off(flinkconf.KeyHealthCheck) || off(flinkconf.KeyProgressCheck) || !tuned && !c.Value(flinkconf.KeyHealthCheck).Bool {
		return nil
	}
	options := s.Job.Checkpointing
	least := max(options.Interval, options.Timeout).Seconds() * (float64(options.TolerableFailures) + 2)
	switch {
	case stated:
	case tuned:
		window = min(5*time.Minute, time.Duration(min(least, time.Hour.Seconds())*float64(time.Second)))
	case gap.Seconds() > least:
		window = time.Duration(least * float64(time.Second))
	default:
		return nil
	}
	if gap <= window {
		return nil
	}
	h := Hazard{
		ID: "health-check", Key: key, Harm: Fails, Bearing: Problem, Within: window,
		claim: cause + " makes the Kubernetes operator restart the job",
		Why:   "its health check's window is " + units.Duration(window),
		Mend:  "raise checkpoint-progress.window",
	}
	if gap.Seconds() <= least || !c.Value(flinkconf.KeyHealthCheck).Bool {
		h.Bearing, h.claim = Doubt, cause+" may make the Kubernetes operator restart the job"
	}
	return []Hazard{h}
}

func rareForHealthCheck(s Setup) []Hazard {
	if !s.checkpoints() {
		return nil
	}
	period, key, words := s.period()
	return s.unhealthy(period, key, words+units.Duration(period))
}

func gapForHealthCheck(s Setup, seen Seen) []Hazard {
	return s.unhealthy(seen.Gap, flinkconf.KeyTimeout, "a gap of "+units.Duration(seen.Gap)+" between checkpoints")
}
