package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/graph"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// plan is a valid Job in the terms of the model's parts. Every deployment of
// the job is made from it.
type plan struct {
	Job
	*graph.Graph
	draws   sim.Stream
	tasks   []task.Config
	logs    []*task.Log    // by vertex; nil without a rate
	weights []*sim.Weights // by edge; nil for even shares
}

func newPlan(job Job) *plan {
	p := &plan{Job: job, Graph: unfold(job), draws: sim.NewStream(job.Seed)}
	if p.Policy.New == nil {
		p.Policy = job.Checkpointing.policy()
	}
	for _, v := range job.Vertices {
		p.addVertex(v)
	}
	for _, e := range p.Edges {
		p.weights = append(p.weights, job.weights(job.Vertices[e.To], e.Input))
	}
	return p
}

// policy is Flink's choice.
func (c Checkpointing) policy() barrier.Spec {
	switch {
	case c.Mode == AtLeastOnce:
		return barrier.AtLeastOnce()
	case !c.Unaligned || c.Interval == 0:
		return barrier.Aligned()
	case c.AlignedTimeout == 0:
		return barrier.Unaligned()
	default:
		return barrier.Timeout()
	}
}

func unfold(job Job) *graph.Graph {
	position := map[string]int{}
	for i, v := range job.Vertices {
		position[v.Name] = i
	}
	vertices := make([]graph.Vertex, len(job.Vertices))
	for i, v := range job.Vertices {
		vertices[i].Parallelism = v.Parallelism
		for _, in := range v.Inputs {
			pointwise := in.Partition == Forward || in.Partition == Rescale
			vertices[i].Inputs = append(vertices[i].Inputs, graph.Input{
				From:      position[in.From],
				Pointwise: pointwise,
				Aligned:   pointwise || in.Partition == Broadcast || in.ForceAligned,
			})
		}
	}
	return graph.New(vertices, graph.Cluster{
		TaskManagers:    job.Cluster.TaskManagers,
		Slots:           job.Cluster.Slots,
		SubtasksPerFile: job.Checkpointing.SubtasksPerFile,
	})
}

func (j Job) weights(v Vertex, input int) *sim.Weights {
	in := v.Inputs[input]
	switch {
	case in.Keys != nil:
		return new(sim.NewWeights(graph.KeyShares(in.Keys.Count, in.Keys.Zipf, v.Parallelism, j.MaxParallelism)))
	case len(in.Weights) > 0:
		return new(sim.NewWeights(in.Weights))
	default:
		return nil
	}
}

func (p *plan) addVertex(v Vertex) {
	var log *task.Log
	if len(v.Rate) > 0 {
		log = task.NewLog(v.Backlog)
		for _, phase := range v.Rate {
			log.SetRate(phase.At, float64(phase.Rate))
		}
	}
	p.logs = append(p.logs, log)

	for i := range v.Parallelism {
		cfg := task.Config{
			ID:            len(p.tasks),
			Vertex:        v.Name,
			Index:         i,
			Cost:          max(1, valueFor(v.Cost, i)),
			Exponential:   v.CostDistribution == Exponential,
			Selectivity:   task.NewSelectivity(v.Selectivity),
			Window:        p.window(v, i),
			StateBytes:    fixed.Share(int64(v.State.Total), i, v.Parallelism),
			Sync:          valueFor(v.Sync, i),
			SyncPerRecord: v.SyncPerRecord,
		}
		if log != nil {
			cfg.Log = log.Partition(i, v.Parallelism)
		}
		if changed := v.State.Changed; changed != nil && p.Checkpointing.Incremental {
			cfg.Incremental, cfg.StateChanged = true, fixed.Share(int64(*changed), i, v.Parallelism)
		}
		for _, s := range v.Stalls {
			if s.Subtask == nil || *s.Subtask == i {
				cfg.Stalls = append(cfg.Stalls, task.Stall{At: s.At, For: s.For, Every: s.Every})
			}
		}
		p.tasks = append(p.tasks, cfg)
	}
}

// valueFor picks from a list of none, of one for all, or of one for each subtask.
func valueFor(values []time.Duration, subtask int) time.Duration {
	if len(values) == 0 {
		return 0
	}
	return values[min(subtask, len(values)-1)]
}

func (p *plan) window(v Vertex, subtask int) *task.Window {
	w := v.Window
	if w == nil {
		return nil
	}
	return &task.Window{
		Every:         w.Every,
		Phase:         time.Duration(p.draws.Named("window").Named(v.Name).Draw(0).Below(int64(w.Every))),
		Timers:        fixed.Share(w.Records, subtask, v.Parallelism),
		Cost:          max(1, w.Cost),
		Interruptible: w.Interruptible && p.Checkpointing.InterruptibleTimers && p.Policy.Persists,
	}
}

func (p *plan) networkConfig() network.Config {
	b := p.Buffers
	cfg := network.Config{
		SegmentSize:     int64(b.SegmentSize),
		PerChannel:      b.PerChannel,
		FloatingPerGate: b.FloatingPerGate,
		MaxPerChannel:   b.MaxPerChannel,
		Overdraft:       b.Overdraft,
		RequiredPerGate: b.RequiredPerGate,
		TaskManagers:    p.TaskManagers,
		Latency:         p.Cluster.Network.Latency,
		Bandwidth:       int64(p.Cluster.Network.Bandwidth),
	}
	if b.TimeoutEnabled {
		cfg.FlushInterval, cfg.FlushAlways = b.Timeout, b.Timeout == 0
	}
	if d := p.Debloat; d.Enabled {
		cfg.Debloat = &network.Debloat{
			Target:           d.Target,
			Samples:          d.Samples,
			ThresholdPercent: d.ThresholdPercent,
			MinSize:          int64(d.MinSize),
			Starting:         int64(d.StartingSize),
		}
	}
	return cfg
}

func (p *plan) storageConfig() storage.Config {
	s := p.Cluster.Storage
	return storage.Config{
		Latency:         s.Latency,
		Bandwidth:       int64(s.Bandwidth),
		TotalBandwidth:  int64(s.TotalBandwidth),
		InlineThreshold: int64(p.Checkpointing.InlineThreshold),
	}
}

func (p *plan) coordinatorConfig() coordinator.Config {
	c := p.Checkpointing
	return coordinator.Config{
		Interval:        c.Interval,
		MinPause:        c.MinPause,
		Timeout:         c.Timeout,
		MaxConcurrent:   c.MaxConcurrent,
		Tolerable:       c.TolerableFailures,
		ForceSavepoints: !p.Policy.Persists,
		TriggerLatency:  triggerLatency,
		RPCLatency:      rpcLatency,
	}
}
