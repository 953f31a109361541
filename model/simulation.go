package model

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/sim"
)

// simulation is one run: Flink's JobMaster, which deploys the job, hears from
// its tasks and its coordinator, and restarts it.
//
// What happens to a job is in these files:
//
//	region.go        a failover region is built, started and stopped
//	failover.go      a failure, and the restarts that follow from it
//	taskmanagers.go  a TaskManager is lost, and the JobManager finds out
//	rescale.go       the job gets another plan; deal.go moves its state there
//	recovery.go      how long all that takes
type simulation struct {
	plan     *plan
	opts     Options
	observer trace.Observer
	clock    *sim.Clock
	err      error // ends the run
	over     bool  // so does this: see [Options.UntilRecovered]

	storage     *storage.Storage
	coordinator *coordinator.Coordinator
	current     *deployment
	cluster     cluster
	restarts    restarts
	recoveries  []*recovery
	lurking     []lurkingFailure
	rescalings  []Rescaling // that wait for their savepoints

	budget   budget
	measures measures
	result   *Result
}

func newSimulation(p *plan, opts Options, observer trace.Observer) *simulation {
	job := p.Job
	s := &simulation{opts: opts, observer: observer, clock: sim.NewClock(), result: p.newResult()}
	s.restarts, s.cluster = newRestarts(job, p.draws.Named("restart")), newCluster(p)
	always := s.clock.NewScope()
	s.storage = storage.New(p.storageConfig(), always)
	cfg := p.coordinatorConfig()
	if p.Policy.NextStart != nil {
		cfg.NextStart = s.nextStart
	}
	s.coordinator = coordinator.New(cfg, s, s.storage, always, s.trace)
	s.adopt(p)
	s.build(s.current.regions)
	s.startCheckpoints()
	s.start(s.current.regions, everyPart)
	if job.Start != StartFresh && job.Checkpointing.Interval > 0 {
		s.coordinator.Inherit()
	}
	s.startMeasuring()
	s.scheduleFailures()
	s.scheduleRescalings()
	for _, sp := range job.Savepoints {
		s.clock.At(sp.At, func() { s.coordinator.RequestSavepoint(false) })
	}
	s.beginWatching()
	return s
}

// adopt makes a plan the job's. All its regions are down.
func (s *simulation) adopt(p *plan) {
	s.plan, s.current = p, s.newDeployment(p)
	s.coordinator.Serve(s.current.tasks)
	s.schedulePauses()
}

func (s *simulation) startCheckpoints() {
	c, draw := s.plan.Checkpointing, s.plan.draws.Numbered(len(s.result.Restarts)).Named("first checkpoint").Draw(0)
	s.coordinator.Start(coordinator.InitialDelay(c.Interval, c.MinPause, draw))
}

func (s *simulation) beginWatching() {
	if s.observer != nil {
		s.observer.Begin(s.plan.Topology, view{s.clock, s.current})
	}
}

func (s *simulation) trace(e trace.Event) {
	if s.observer != nil {
		e.At = s.clock.Now()
		s.observer.Event(e)
	}
}

// checkpointed is a subtask's input records in the checkpoint that a restart restores.
func (s *simulation) checkpointed(subtask int) int64 {
	if cp := s.coordinator.Latest; cp != nil {
		return cp.Acks[subtask].State.Processed
	}
	return 0
}

// inEffect is a subtask's input records that no failure has rolled back.
func (s *simulation) inEffect(subtask int) int64 {
	if s.current.region(subtask).down {
		return s.checkpointed(subtask)
	}
	return s.current.tasks[subtask].State().Processed
}

func (s *simulation) policyFault(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("%w %q: at %v, %w", ErrPolicy, s.plan.Policy.Name, s.clock.Now().Round(time.Microsecond), err)
	}
}

func (s *simulation) nextStart(cp *coordinator.Checkpoint) time.Duration {
	defer func() {
		if cause := recover(); cause != nil {
			s.policyFault(fmt.Errorf("NextStart panicked: %v", cause))
		}
	}()
	h := barrier.History{
		Now: s.clock.Now(), Interval: s.plan.Checkpointing.Interval, Took: s.clock.Now() - cp.Triggered, Failures: s.measures.failures,
		Option: func(name string) (text string, set bool) {
			text, set = s.plan.PolicyOptions[name]
			return text, set
		},
	}
	for _, ack := range cp.Acks {
		h.Sync = max(h.Sync, ack.SyncEnd-ack.SyncStart)
	}
	return s.plan.Policy.NextStart(h)
}

// The methods below are those of coordinator.Job.

func (s *simulation) Running() bool { return s.current.running == len(s.current.tasks) }

func (s *simulation) Ended(cp *coordinator.Checkpoint) {
	s.result.Checkpoints = append(s.result.Checkpoints, s.describeCheckpoint(cp))
	s.budget.rows += int64(len(s.plan.ClassOf))
	if cp.Reason == coordinator.Completed {
		s.checkCut(cp)
	}
	if len(s.lurking) > 0 && !cp.Savepoint && (cp.Reason == coordinator.Expired || cp.Reason == coordinator.TooLarge) {
		s.clock.After(0, func() { s.strikeNow() })
	}
	if cp.Stops {
		s.savepointEnded(cp)
	}
}

func (s *simulation) checkCut(cp *coordinator.Checkpoint) {
	if err := cp.CheckCut(len(s.plan.Channels), s.plan.Policy.AtLeastOnce); err != nil {
		c := s.plan.Channels[err.Channel]
		s.policyFault(fmt.Errorf("checkpoint %d is no consistent cut: on the channel from %s to %s, %w",
			cp.ID, s.plan.subtaskName(c.From), s.plan.subtaskName(c.To), err))
	}
}

func (s *simulation) TooManyFailures(last coordinator.Reason) {
	cause := CauseCheckpointDeclined
	if last == coordinator.Expired {
		cause = CauseCheckpointExpired
	}
	s.fail(s.current.regions, s.newRecovery(cause, everyPart))
}

func (p *plan) subtaskName(i int) string {
	return fmt.Sprintf("%s[%d]", p.tasks[i].Vertex, p.tasks[i].Index)
}
