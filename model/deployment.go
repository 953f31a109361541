package model

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// deployment is the job's tasks and channels under one plan, so until a rescaling. A restart
// replaces those of some failover regions.
type deployment struct {
	*plan
	clock  *sim.Scope // of what the regions share
	fabric *network.Fabric
	shared task.Env // each region has a copy, with its own clock and draws

	tasks    []*task.Task
	channels []*network.Channel
	meters   []task.Meter
	// reached is the furthest that each subtask had got before its last restart.
	reached []progress
	regions []*region
	writers []*storage.ChannelStateWriter
	seats   [][]func(*task.Task) // by subtask: these give a new task its files and its cores

	running int // tasks that have left INITIALIZING
	down    int // regions
}

// latencySamples is about how many records the sources sample in a run.
const latencySamples = 8192

// newDeployment has no tasks yet: see [simulation.build].
func (s *simulation) newDeployment(p *plan) *deployment {
	n := len(p.tasks)
	d := &deployment{
		plan: p, clock: s.clock.NewScope(), down: len(p.regions),
		tasks: make([]*task.Task, n), channels: make([]*network.Channel, len(p.Channels)),
		meters: make([]task.Meter, n), reached: make([]progress, n), seats: make([][]func(*task.Task), n),
	}
	d.fabric = network.NewFabric(p.networkConfig(s.opts.reference), d.clock, s.trace)
	d.shared = task.Env{
		Tally:          &s.budget.tally,
		Storage:        s.storage,
		Trace:          s.trace,
		Policy:         p.Policy,
		PolicyOptions:  p.PolicyOptions,
		AlignedTimeout: p.Checkpointing.AlignedTimeout,
		Interval:       p.Checkpointing.Interval,
		MinPause:       p.Checkpointing.MinPause,
		SegmentSize:    int64(p.Buffers.SegmentSize),
		BufferCost:     p.Cluster.BufferCost,
		SamplePeriod:   p.samplePeriod(),
		LeastSync:      leastSync,
		LeastAsync:     leastAsync,
		Reference:      s.opts.reference,

		InputsOnlySwitch: p.Checkpointing.InputsOnlySwitch,
		StreamLimit:      int64(p.Checkpointing.StreamLimit),
		OutputDownstream: p.Failover.OutputDownstream,
		ConnectEarly:     p.connectsEarly(),
	}
	if p.Debloat.Enabled {
		d.shared.DebloatPeriod = p.Debloat.Period
	}
	for i := range p.regions {
		d.regions = append(d.regions, &region{regionPlan: &p.regions[i], job: s, down: true})
	}
	d.shareFiles()
	d.shareCores()
	return d
}

func (p *plan) connectsEarly() bool { return p.Failover.OutputDownstream && p.Failover.DuringRecovery }

func (d *deployment) shareFiles() {
	for _, file := range d.files {
		w := storage.Client{Storage: d.shared.Storage, Weight: file.Weight, Clock: d.clock}.NewChannelStateWriter(len(file.Seats))
		d.writers = append(d.writers, w)
		for _, seat := range file.Seats {
			d.seats[seat.Subtask] = append(d.seats[seat.Subtask], func(t *task.Task) { t.JoinFile(w, seat.Times, seat.Own) })
		}
	}
}

// shareCores gives each TaskManager its cores, if they can ever be too few.
func (d *deployment) shareCores() {
	if d.Cluster.Cores == 0 {
		return
	}
	for _, host := range d.hosts {
		threads := 0
		for _, seat := range host.Seats {
			threads += seat.Times
		}
		if float64(threads) > d.Cluster.Cores {
			cores := task.NewCores(d.Cluster.Cores, d.clock)
			for _, seat := range host.Seats {
				place := cores.Seat(seat.Times, seat.Own)
				d.seats[seat.Subtask] = append(d.seats[seat.Subtask], func(t *task.Task) { cores.Join(place, t) })
			}
		}
	}
}

func (p *plan) samplePeriod() time.Duration {
	sources := 0
	for _, t := range p.tasks {
		if t.Source != nil {
			sources++
		}
	}
	return max(1, p.Duration/time.Duration(max(16, latencySamples/sources)))
}

func (d *deployment) region(subtask int) *region { return d.regions[d.regionOf[subtask]] }

func (d *deployment) drawsOf(subtask int) sim.Stream {
	cfg := &d.plan.tasks[subtask]
	return d.region(subtask).env.DrawsOf(cfg.Vertex, cfg.Index)
}

// startTask makes a task begin INITIALIZING. slower is added to the time that it takes to open its
// operators.
func (d *deployment) startTask(subtask int, slower, firstTick time.Duration) {
	draws := d.drawsOf(subtask).Named("start")
	opening := leastInit + time.Duration(draws.Draw(0).Below(int64(mostInit-leastInit)))
	phase := draws.Named("flushers").Draw
	if d.plan.tasks[subtask].Weight > 1 {
		phase = d.evenPhases(subtask, firstTick)
	}
	d.tasks[subtask].Start(opening+slower, phase)
}

// evenPhases spreads the flush timers of a vertex's classes evenly over the flush interval, as
// those of many real subtasks are. A few random draws would be uneven. Checkpoints mostly start at
// the same point of that interval, so the phases are counted from there, and each class takes the
// middle phase of its members.
func (d *deployment) evenPhases(subtask int, firstTick time.Duration) func(edge int64) sim.Draw {
	s, interval := d.Subtasks[subtask], max(1, d.Buffers.Timeout)
	tick := sim.Draw((firstTick+triggerLatency-d.clock.Now())%interval+interval) * sim.Draw(math.MaxUint64/uint64(interval))
	middle := d.placeOf(subtask) + sim.Draw(s.Weight)*sim.Draw(math.MaxUint64/uint64(2*d.Vertices[s.Vertex].Parallelism))
	return func(int64) sim.Draw { return tick + middle }
}

// placeOf is the share of a vertex's real subtasks that are in earlier classes, as a draw: from 0
// for none to the largest draw for all.
func (p *plan) placeOf(subtask int) sim.Draw {
	vertex := p.Subtasks[subtask].Vertex
	before := 0
	for _, s := range p.Subtasks[p.First[vertex]:subtask] {
		before += s.Weight
	}
	return sim.Draw(before) * sim.Draw(math.MaxUint64/uint64(p.Vertices[vertex].Parallelism))
}
