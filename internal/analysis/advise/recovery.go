package advise

import (
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers for what follows a failure. The interval and the parallelism are two more.

// recoveryRatio is how many times too long a trial's recovery is: for the goal, or for the time between its failures.
func (s *search) recoveryRatio(t *trial) (ratio float64) {
	if s.Goals.Recovery > 0 {
		ratio = float64(t.figures.RecoveryTime() / s.Goals.Recovery)
	}
	if ahead := t.figures.Ahead; ahead != nil && ahead.Failures != nil {
		ratio = max(ratio, 2*ahead.Failures.Share)
	}
	return ratio
}

// slowToRecover reports whether a trial misses a goal for the recovery, now or later, or may on another seed.
func (s *search) slowToRecover(t *trial) bool {
	const near = 0.8
	limit, outgrows := t.figures.Ahead.First()
	return s.recoveryRatio(t) > 1 || s.recoveryRatio(t) > near && !s.meets(t) || outgrows && limit.Kind == forecast.Recovery
}

const restartLever = "restart strategy"

// givesUp reports whether a trial's restart strategy ends it after failures that no setting
// prevents. Another lever could then save it only by luck, so the strategy changes first.
func (s *search) givesUp(t *trial) bool {
	counts := t.job.Restart.Type != model.RestartDefault && t.job.Restart.Type != model.RestartExponentialDelay
	return counts && t.figures.Restarts == 0 && (t.figures.GivesUp && s.Goals.Recovery > 0 || s.finds(t, verdict.JobFails))
}

func (s *search) restartStrategy() *lever {
	l := &lever{name: restartLever, suits: s.givesUp, caveats: lines("A job that can never recover then restarts for ever, so watch its restarts.")}
	l.add("restart with an exponential delay", option(flinkconf.KeyRestart, string(model.RestartExponentialDelay)))
	return l
}

func (s *search) localRecovery() *lever {
	l := &lever{name: "local recovery", suits: s.slowToRecover, caveats: lines("Local recovery takes room on each TaskManager's disk, and does not help the subtasks of one that is lost.")}
	if !s.job.Failover.LocalRecovery && (stateOf(s.job) > model.MiB || s.job.Grows()) {
		l.add("turn local recovery on", option(flinkconf.KeyLocalRecovery, "true"))
	}
	return l
}

// heartbeatOption is in bare milliseconds where the version takes nothing else.
func (s *search) heartbeatOption(key string, d time.Duration) change {
	if s.version.Before(flinkconf.V1) || s.versionAssumed {
		return option(key, strconv.FormatInt(d.Milliseconds(), 10))
	}
	return timeOption(key, d)
}

// quickerHeartbeats finds a lost TaskManager sooner.
func (s *search) quickerHeartbeats() *lever {
	l := &lever{name: "quicker heartbeats", suits: func(t *trial) bool {
		return s.slowToRecover(t) && t.figures.RecoveryCause == model.CauseTaskManagerLost
	}}
	const interval, timeout = 2 * time.Second, 20 * time.Second
	beat := s.job.Failover.Heartbeat
	var changes []change
	if beat.Interval > interval {
		changes = append(changes, s.heartbeatOption(flinkconf.KeyHeartbeatInterval, interval))
		l.add("send a heartbeat every "+units.Duration(interval), changes...).caveats = lines("A short break in the network then loses a TaskManager sooner.")
	}
	if beat.Timeout > timeout {
		l.add("give a silent TaskManager up after "+units.Duration(timeout), append(changes, s.heartbeatOption(flinkconf.KeyHeartbeatTimeout, timeout))...).caveats =
			lines("A garbage collection of that length then restarts the job.")
	}
	return l
}

// patientHeartbeats keeps a TaskManager through its pauses.
func (s *search) patientHeartbeats() *lever {
	l := &lever{name: "patient heartbeats", caveats: lines("A TaskManager that really hangs is then found that much later.")}
	l.suits = func(t *trial) bool { return s.finds(t, verdict.LongPause) }
	beat, longest := s.job.Failover.Heartbeat, time.Duration(0)
	for _, stall := range s.job.Vertices[0].Stalls {
		longest = max(longest, stall.For)
	}
	if longest >= beat.Timeout-beat.Interval {
		for _, d := range risingTimes(longest*5/4+beat.Interval, 3*(longest+beat.Interval)+time.Minute) {
			l.add("raise the heartbeat timeout to "+units.Duration(d), s.heartbeatOption(flinkconf.KeyHeartbeatTimeout, d))
		}
	}
	return l
}
