package model

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/graph"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// deployment is the job's tasks and channels from one start to the next failure.
type deployment struct {
	*plan
	clock    *sim.Scope
	draws    sim.Stream
	env      *task.Env
	net      *network.Network
	tasks    []*task.Task
	channels []network.Channel

	running int // tasks that have left INITIALIZING
	// draining is the channels whose last recovered record is yet to be processed.
	draining int
	recovery *Recovery // nil when there was no checkpoint to restore
	down     bool
}

// latencySamples is about how many records the sources sample in a run.
const latencySamples = 8192

// newDeployment builds the tasks of an attempt, which are down until start.
func (s *simulation) newDeployment(attempt int) *deployment {
	p, clock := s.plan, s.clock.NewScope()
	d := &deployment{plan: p, clock: clock, draws: p.draws.Numbered(attempt)}
	d.net = network.New(p.networkConfig(), clock, s.trace)
	d.env = &task.Env{
		Clock:          clock,
		Storage:        storage.New(p.storageConfig(), clock),
		Trace:          s.trace,
		Job:            s,
		Policy:         p.Policy,
		AlignedTimeout: p.Checkpointing.AlignedTimeout,
		SamplePeriod:   p.samplePeriod(),
		LeastSync:      leastSync,
		LeastAsync:     leastAsync,
		RecordByRecord: s.opts.recordByRecord,
	}
	if p.Debloat.Enabled {
		d.env.DebloatPeriod = p.Debloat.Period
	}
	files := make([]*storage.ChannelStateWriter, len(p.FileMembers))
	for i, members := range p.FileMembers {
		files[i] = d.env.Storage.NewChannelStateWriter(members)
	}
	for i, cfg := range p.tasks {
		d.tasks = append(d.tasks, task.New(cfg, d.env, &s.meters[i], files[p.Subtasks[i].File], d.drawsOf(i)))
	}
	d.channels = make([]network.Channel, 0, len(p.Channels))
	for i, e := range p.Edges {
		d.connect(e, p.weights[i])
	}
	return d
}

func (p *plan) samplePeriod() time.Duration {
	sources := 0
	for _, v := range p.Vertices {
		if len(v.Inputs) == 0 {
			sources += v.Parallelism
		}
	}
	return max(1, p.Duration/time.Duration(max(16, latencySamples/sources)))
}

// drawsOf goes by name, so that a change to one vertex shifts no other's draws.
func (d *deployment) drawsOf(subtask int) sim.Stream {
	cfg := &d.plan.tasks[subtask]
	return d.draws.Named(cfg.Vertex).Numbered(cfg.Index)
}

func (d *deployment) connect(e graph.Edge, weights *sim.Weights) {
	from, to := d.Vertices[e.From], d.Vertices[e.To]
	gates := make([]*network.Gate, to.Parallelism)
	for j := range gates {
		id := d.First[e.To] + j
		gates[j] = d.net.NewGate(network.GateConfig{
			Subtask:     id,
			TaskManager: d.Subtasks[id].TaskManager,
			Channels:    e.Producers(j).Len(),
			RecordSize:  int64(from.RecordSize),
			Forced:      e.Forced,
		}, d.tasks[id])
	}
	for i := range from.Parallelism {
		id, consumers := d.First[e.From]+i, e.Consumers(i)
		draws := d.drawsOf(id).Named("to " + to.Name).Numbered(e.Input)
		w := d.net.NewWriter(network.WriterConfig{
			Subtask:     id,
			TaskManager: d.Subtasks[id].TaskManager,
			Channels:    consumers.Len(),
			RecordSize:  int64(from.RecordSize),
			Router:      router(to.Inputs[e.Input].Partition, consumers.Len(), weights, draws),
		}, d.tasks[id])
		for _, g := range gates[consumers.From:consumers.To] {
			d.channels = append(d.channels, network.Channel{ID: len(d.channels)})
			d.net.Connect(&d.channels[len(d.channels)-1], w, g)
		}
		d.tasks[id].AddOutput(w)
	}
	for j, g := range gates {
		d.tasks[d.First[e.To]+j].AddInput(g)
	}
}

func router(partition Partition, channels int, weights *sim.Weights, draws sim.Stream) network.Router {
	switch partition {
	case Hash, Shuffle:
		return network.Router{Random: true, Draws: draws, Weights: weights}
	case Rebalance:
		return network.Router{RoundRobin: true, First: int(draws.Draw(0).Below(int64(channels)))}
	case Rescale:
		return network.Router{RoundRobin: true}
	default:
		return network.Router{Broadcast: partition == Broadcast}
	}
}

// restore sets the channels and the tasks to a checkpoint.
func (d *deployment) restore(cp *coordinator.Checkpoint) {
	for i, cut := range cp.Cuts(d.Topology) {
		if d.channels[i].Rewind(cut.Read, cut.Written) {
			d.draining++
		}
	}
	for i, t := range d.tasks {
		t.Restore(cp.Acks[i].Snapshot, d.channels)
	}
}

// start has the tasks begin INITIALIZING.
func (d *deployment) start(restored *coordinator.Checkpoint) {
	e := trace.Event{Kind: trace.Deployed, Subtask: trace.None, Channel: trace.None}
	if restored != nil {
		e.Checkpoint = int64(restored.ID)
		d.recovery = &Recovery{Checkpoint: e.Checkpoint, At: millis(d.clock.Now())}
	}
	for i, t := range d.tasks {
		draws := d.drawsOf(i).Named("start")
		opening := leastInit + time.Duration(draws.Draw(0).Below(int64(mostInit-leastInit)))
		t.Start(opening, draws.Named("flushers"))
	}
	d.env.Trace(e)
}

// replayed notes that a task has left INITIALIZING, or is stopped in it.
func (d *deployment) replayed() {
	if r := d.recovery; r != nil {
		r.Replay = millis(d.clock.Now() - r.At.Duration())
	}
}

// drained notes that persisted records have been processed, or are left.
func (d *deployment) drained() {
	if r := d.recovery; r != nil {
		r.Drain = millis(d.clock.Now() - r.At.Duration())
	}
}

// stop ends the deployment, and returns its recovery, if it had one.
func (d *deployment) stop() *Recovery {
	if d.running < len(d.tasks) {
		d.replayed()
	}
	if d.draining > 0 {
		d.drained()
	}
	if d.recovery != nil {
		d.recovery.Finished = d.running == len(d.tasks) && d.draining == 0
	}
	for _, t := range d.tasks {
		t.Stop()
	}
	d.clock.Close()
	d.down = true
	return d.recovery
}
