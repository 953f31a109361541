package model

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/sim"
)

// restart is one try to bring regions back. A later failure may take some of them over.
type restart struct {
	regions  []*region
	recovery *recovery
	// waitsSince is when it began to wait for slots, or sim.Never.
	waitsSince time.Duration
}

func (s *simulation) scheduleFailures() {
	for _, f := range s.plan.Failures {
		s.clock.At(f.At, func() {
			if f.WorstMoment {
				s.lurking = append(s.lurking, lurkingFailure{Failure: f})
			} else {
				s.strike(f)
			}
		})
	}
	if s.plan.MeanTimeBetweenFailures > 0 {
		s.failAtRandom(0)
	}
}

// strike makes a failure happen, and reports whether a restart may follow.
func (s *simulation) strike(f Failure) bool {
	if f.TaskManager == nil {
		s.throw(s.plan.thrower(f))
		return true
	}
	if l := s.cluster.lossOf(*f.TaskManager, s.clock.Now()); l != nil { // it is lost again as soon as it is back
		s.clock.At(l.over(), func() { s.strike(f) })
		return false
	}
	return s.lose([]int{*f.TaskManager}, f, CauseTaskManagerLost)
}

// lurkingFailure waits for its worst moment. It is ready once a checkpoint has completed.
type lurkingFailure struct {
	Failure
	ready bool
}

// Completing is for coordinator.Job.
func (s *simulation) Completing(cp *coordinator.Checkpoint) (goesOn bool) {
	if cp.Savepoint || s.strikeNow() {
		return cp.Savepoint
	}
	for i := range s.lurking {
		s.lurking[i].ready = true
	}
	return true
}

func (s *simulation) strikeNow() bool {
	if len(s.lurking) == 0 || !s.lurking[0].ready {
		return false
	}
	f := s.lurking[0].Failure
	s.lurking = s.lurking[1:]
	return s.strike(f)
}

// failAtRandom draws from the seed alone, so that all variants of a job meet the same failures.
func (s *simulation) failAtRandom(n int64) {
	draws := s.plan.draws.Named("failures")
	s.clock.After(s.plan.untilFailure(draws, n), func() {
		s.throw(int(draws.Named("subtask").Draw(n).Below(int64(len(s.plan.ClassOf)))))
		s.failAtRandom(n + 1)
	})
}

func (j Job) untilFailure(draws sim.Stream, n int64) time.Duration {
	return time.Duration(min(draws.Draw(n).Exponential()*float64(j.MeanTimeBetweenFailures), fixed.Huge))
}

// Lifetime is the time until the restart strategy gives up, under the random failures of the job's
// seed, or most if that is sooner. It simulates nothing else, so it can look weeks ahead.
func (j Job) Lifetime(most time.Duration) time.Duration {
	const enough = 100_000 // a strategy that bears so many does not count them
	draws := sim.NewStream(j.Seed)
	strategy, failures := newRestarts(j, draws), draws.Named("failures")
	var now time.Duration
	for n := int64(0); n < enough && j.MeanTimeBetweenFailures > 0; n++ {
		if now += min(most, j.untilFailure(failures, n)); now >= most {
			break
		}
		delay, ok := strategy.delay(now)
		if !ok {
			return now
		}
		now += delay // no task throws while the job is down
	}
	return most
}

// throw fails a real subtask, unless it is down.
func (s *simulation) throw(subtask int) {
	part := s.plan.realRegionOf[subtask]
	if r := s.current.region(s.plan.ClassOf[subtask]); !r.down {
		s.fail([]*region{r}, s.newRecovery(CauseFailure, func(p *realRegion) bool { return p == part }))
	}
}

// fail is the JobManager's answer to a failure of some regions, as part of a recovery.
func (s *simulation) fail(regions []*region, rec *recovery) {
	if s.result.Outcome == JobFailed || len(regions) == 0 {
		return
	}
	if rec.closed { // a later failure has ended it
		rec = s.newRecovery(rec.Cause, rec.hits)
	}
	// Each region counts as a failure of its own, but one that fails the whole job counts once.
	failures := 1
	if s.plan.Failover.Full {
		regions, rec.hits = s.current.regions, everyPart
	} else if rec.Cause == CauseTaskManagerLost || rec.Cause == CauseLongPause {
		failures = rec.countParts(regions)
	}
	delay, ok := time.Duration(0), true
	for i := 0; i < failures && ok; i++ {
		delay, ok = s.restarts.delay(s.clock.Now())
	}
	if !ok {
		s.result.Outcome = JobFailed
		s.takeDown(s.current.regions, rec)
		rec.Restarts--
		rec.close()
		return
	}
	s.result.Restarts = append(s.result.Restarts, s.takeDown(regions, rec))
	s.restartAfter(delay, regions, rec)
}

// takeDown stops the regions that are still running, and describes the work that is rolled back.
func (s *simulation) takeDown(regions []*region, rec *recovery) Restart {
	up := slices.DeleteFunc(slices.Clone(regions), func(r *region) bool { return r.down })
	s.sampleLag()
	restart := s.describeRestart(regions, rec)
	if len(up) > 0 && s.observer != nil {
		outage := s.outageOf(up, restart.Subtasks)
		outage.Restart, outage.Rescales = len(s.result.Restarts), rec.Cause == CauseRescale
		s.trace(trace.Event{Kind: trace.TasksDown, Subtask: trace.None, Channel: trace.None, Outage: outage})
	}
	rec.takeIn(regions, restart)
	s.coordinator.Stop(coordinator.JobFailed)
	s.stop(up)
	for _, r := range regions {
		r.restart = nil
	}
	s.sampleLag()
	return restart
}

// describeRestart compares the running tasks with the checkpoint to restore.
func (s *simulation) describeRestart(regions []*region, rec *recovery) Restart {
	d, restart := s.current, Restart{At: millis(s.clock.Now()), Cause: rec.Cause}
	var cuts []coordinator.Cut
	if cp := s.coordinator.Latest; cp != nil {
		restart.Checkpoint, cuts = new(int64(cp.ID)), cp.Cuts(len(d.channels))
	}
	for _, r := range regions {
		var redone, duplicates int64
		for _, i := range r.subtasks {
			if d.tasks[i].IsSource() {
				redone += (s.inEffect(i) - s.checkpointed(i)) * d.plan.tasks[i].Weight
			}
		}
		for _, i := range r.channels {
			if cuts != nil && !r.down {
				duplicates += d.channels[i].InAll(max(0, cuts[i].Read-cuts[i].Written)) / d.JobEdges[d.Channels[i].Edge].RecordSize
			}
		}
		hit := rec.subtasksIn(r)
		restart.Subtasks += hit
		restart.RedoneRecords += fixed.MulDiv(max(0, redone), int64(hit), int64(r.size))
		restart.DuplicateRecords += fixed.MulDiv(duplicates, int64(hit), int64(r.size))
	}
	return restart
}

func (s *simulation) restartAfter(delay time.Duration, regions []*region, rec *recovery) {
	try := &restart{regions: slices.Clone(regions), recovery: rec, waitsSince: sim.Never}
	for _, r := range regions {
		r.restart = try
	}
	s.clock.After(delay, func() { s.deploy(try) })
}

// deploy brings the regions of a restart back, or finds that it cannot do so yet.
func (s *simulation) deploy(try *restart) {
	try.regions = slices.DeleteFunc(try.regions, func(r *region) bool { return r.restart != try })
	if len(try.regions) == 0 {
		return
	}
	now, timeout := s.clock.Now(), s.plan.Failover.SlotTimeout
	switch obstacle, until := s.cluster.obstacle(try.regions, now); obstacle {
	case refuses:
		s.clock.After(refusalLatency, func() { s.failAgain(try) })
	case hangs:
		s.clock.At(until, func() { s.deploy(try) })
	case lacksSlots:
		if try.waitsSince = min(try.waitsSince, now); timeout > 0 && until > try.waitsSince+timeout {
			s.clock.At(max(now, try.waitsSince+timeout), func() { s.failAgain(try) })
		} else {
			s.clock.At(until, func() { s.deploy(try) })
		}
	default:
		if s.build(try.regions); s.current.down == 0 && !s.plan.Failover.PromptCheckpoint {
			s.startCheckpoints()
		}
		s.start(try.regions, try.recovery.hits)
	}
}

func (s *simulation) failAgain(try *restart) {
	s.fail(slices.DeleteFunc(try.regions, func(r *region) bool { return r.restart != try }), try.recovery)
}
