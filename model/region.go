package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// region is a failover region as it runs. Its tasks report to it.
type region struct {
	*regionPlan
	job *simulation

	down     bool
	restart  *restart  // that it waits for, while it is down
	recovery *recovery // that it is in, or nil

	// These are made anew at each start.
	env *task.Env
	net *network.Network
	attempt
}

// attempt is how far a region has got since it was last deployed.
type attempt struct {
	restored        int64 // the checkpoint's ID
	opened, running int   // tasks
	draining        int   // channels whose last recovered record is yet to be processed
	// Each of these is sim.Never until it has happened to all tasks.
	startedAt, openedAt, runningAt, drainedAt time.Duration
	anyInFlight                               bool
}

var notDeployed = attempt{startedAt: sim.Never, openedAt: sim.Never, runningAt: sim.Never, drainedAt: sim.Never}

// build gives regions that are down new tasks and channels, as of the latest checkpoint.
func (s *simulation) build(regions []*region) {
	d, building := s.current, make([]bool, len(s.current.regions))
	for _, r := range regions {
		env := d.shared
		env.Clock, env.Job, env.Draws = s.clock.NewScope(), r, d.draws.Numbered(len(s.result.Restarts))
		r.env, r.net, r.attempt, r.down = &env, d.fabric.NewNetwork(env.Clock), notDeployed, false
		building[d.regionOf[r.subtasks[0]]] = true
		channels := make([]network.Channel, len(r.channels))
		for i, id := range r.channels {
			channels[i].ID, d.channels[id] = int32(id), &channels[i]
		}
		s.budget.retired += work.NewChannel*work.Units(len(r.channels)) + work.NewTask*work.Units(len(r.subtasks))
	}
	d.down -= len(regions)
	for i, cfg := range d.plan.tasks {
		if building[d.regionOf[i]] {
			d.tasks[i] = task.New(cfg, d.region(i).env, &d.meters[i])
			for _, join := range d.seats[i] {
				join(d.tasks[i])
			}
		}
	}
	for _, e := range d.edges {
		d.connect(e, building)
	}
	if cp := s.coordinator.Latest; cp != nil {
		s.restore(regions, cp)
	}
}

// restore sets the channels and the tasks of regions to a checkpoint.
func (s *simulation) restore(regions []*region, cp *coordinator.Checkpoint) {
	d := s.current
	cuts, upstream := cp.Cuts(len(d.channels)), map[int][]network.Range{}
	for _, r := range regions {
		r.restored = int64(cp.ID)
		for _, i := range r.channels {
			if d.channels[i].Rewind(cuts[i].Read, cuts[i].Written, cuts[i].Watermarks) {
				r.draining, r.anyInFlight = r.draining+1, true
			}
		}
		for _, i := range r.subtasks {
			for _, persisted := range cp.Acks[i].Persisted {
				if to := d.Channels[persisted.Channel].To; persisted.Output && d.Failover.OutputDownstream {
					upstream[to] = append(upstream[to], persisted)
				}
			}
		}
	}
	local := d.Failover.LocalRecovery && !cp.Dealt
	var elsewhere map[int]bool
	if local {
		elsewhere = s.cluster.replacedSince(d.plan, cp.Triggered)
	}
	for _, r := range regions {
		for _, i := range r.subtasks {
			d.tasks[i].Restore(cp.Acks[i].Snapshot, upstream[i], d.channels)
			if local && !elsewhere[i] {
				d.tasks[i].RestoreLocally(int64(diskBandwidth))
			}
		}
	}
}

// start makes the tasks of newly built regions begin INITIALIZING, after a delay. hits says which
// of their real regions restart.
func (s *simulation) start(regions []*region, hits func(*realRegion) bool) {
	d, cold := s.current, s.cluster.takeCold(s.current.plan, regions, s.clock.Now())
	for _, r := range regions {
		r.env.Clock.After(deployLatency, func() {
			r.startedAt = s.clock.Now()
			for _, i := range r.subtasks {
				d.startTask(i, cold[i], s.coordinator.FirstTick())
			}
		})
	}
	if s.observer != nil {
		d.clock.After(deployLatency, func() { s.traceDeployed(regions, hits) })
	}
}

// stop takes regions down, which must be up.
func (s *simulation) stop(regions []*region) {
	d := s.current
	scopes, nets := make([]*sim.Scope, len(regions)), make([]*network.Network, len(regions))
	for n, r := range regions {
		for _, i := range r.subtasks {
			d.reached[i] = d.furthest(i)
			d.tasks[i].Stop()
		}
		d.running -= r.running
		r.down, r.attempt, scopes[n], nets[n] = true, notDeployed, r.env.Clock, r.net
	}
	d.down += len(regions)
	s.clock.Close(scopes...)
	d.fabric.Forget(nets)
	s.storage.Forget()
	for _, w := range d.writers {
		w.Abort(s.coordinator.LastID())
	}
}

// The methods below are those of task.Job.

func (r *region) Acknowledge(snapshot *task.Snapshot) {
	r.job.whenHeard(snapshot.Subtask, func() { r.job.coordinator.Acknowledge(snapshot) })
}

func (r *region) Decline(id barrier.ID)  { r.job.coordinator.Decline(id, coordinator.Declined) }
func (r *region) TooLarge(id barrier.ID) { r.job.coordinator.Decline(id, coordinator.TooLarge) }

func (r *region) Uploaded(subtask int) *task.Snapshot {
	if cp := r.job.coordinator.Latest; cp != nil && !cp.Dealt {
		return cp.Acks[subtask].Snapshot
	}
	return nil
}

func (r *region) TaskOpened() {
	if r.opened++; r.opened == len(r.subtasks) {
		r.openedAt = r.job.clock.Now()
	}
}

func (r *region) TaskRunning() {
	s := r.job
	if r.running++; r.running == len(r.subtasks) {
		r.runningAt = s.clock.Now()
	}
	if s.current.running++; s.current.down == 0 {
		s.coordinator.Start(s.plan.Checkpointing.MinPause) // if it has waited for this
	}
	if s.Running() {
		s.coordinator.TasksRunning()
	}
}

func (r *region) RecordDone(m network.Mark) {
	s := r.job
	if now := s.clock.Now(); !m.LastRecovered {
		if now >= s.plan.Warmup {
			s.measures.latency.add(now-m.Born, m.Weight)
		}
	} else if r.draining--; r.draining == 0 {
		r.drainedAt = now
	}
}

func (r *region) TransactionAborted() {
	r.job.fail([]*region{r}, r.job.newRecovery(CauseTransactionTimeout, r.firstPart))
}

func (r *region) RecordsLost(records int64) { r.job.result.LostRecords += records }
func (r *region) PolicyFault(err error)     { r.job.policyFault(err) }

func (r *region) firstPart(part *realRegion) bool { return part == r.parts[0] }
