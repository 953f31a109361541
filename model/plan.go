package model

import (
	"cmp"
	"sort"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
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
	*graph.Merged // the subtasks and channels that are simulated
	draws         sim.Stream
	tasks         []task.Config
	edges         []edge // in the order of Edges
	// By vertex: it, or one downstream, needs watermarks of that kind.
	needsEventTime, needsIngestionTime []bool

	files, hosts []graph.Group // channel-state files, and TaskManagers
	reduction    *Reduction    // nil for a full run

	regions      []regionPlan
	regionOf     []int         // by simulated subtask
	realRegionOf []*realRegion // by real subtask
}

// edge is an [Input] with its defaults filled in.
type edge struct {
	graph.Edge
	partition   Partition
	shares      []float64 // by real receiver; nil for even ones
	recordSize  int64
	selectivity float64
	watermarks  bool
	silent      bool
	cost        []time.Duration // of a record at the receiver, given as [Vertex.Cost] is

	firstChannel int // in the whole job
	channels     []trace.Channel
	weights      *sim.Weights // of the receivers of an all-to-all edge; nil for even ones
	coarse       coarseness
}

// newEdges starts a plan, as far as the flow of its records needs.
func newEdges(job Job) (*plan, *graph.Graph) {
	whole := unfold(job)
	p := &plan{Job: job, draws: sim.NewStream(job.Seed)}
	p.Policy = job.policy()
	p.needsEventTime = job.upstreamOf(Vertex.readsEventTime)
	p.needsIngestionTime = job.upstreamOf(job.isMiniBatch)
	for _, e := range whole.Edges {
		p.addEdge(e)
	}
	return p, whole
}

func newPlan(job Job, opts Options) (*plan, error) {
	p, whole := newEdges(job)
	if err := p.merge(whole, opts); err != nil {
		return nil, err
	}
	p.files = p.Groups(func(s trace.Subtask) int { return s.File })
	for _, group := range p.files {
		p.Files = append(p.Files, p.describeFile(group))
	}
	p.hosts = p.Groups(func(s trace.Subtask) int { return s.TaskManager })
	channels := p.Channels
	for i := range p.edges {
		n := sort.Search(len(channels), func(c int) bool { return channels[c].Edge > i })
		p.edges[i].firstChannel = len(p.Channels) - len(channels)
		p.connectEdge(&p.edges[i], channels[:n])
		channels = channels[n:]
	}
	for i, g := range p.growths() {
		p.addVertex(i, g)
	}
	p.findRegions()
	p.doubtRegions()
	return p, nil
}

func (p *plan) describeFile(group graph.Group) (file trace.File) {
	for _, seat := range group.Seats {
		file.Members, file.Writers = file.Members+seat.Times, append(file.Writers, seat.Subtask)
		if seat.Own {
			file.ID = p.Subtasks[seat.Subtask].File
		}
	}
	return file
}

func (p *plan) addEdge(g graph.Edge) {
	from, to := p.Vertices[g.From], p.Vertices[g.To]
	in := to.Inputs[g.Input]
	e := edge{
		Edge: g, partition: in.Partition, shares: p.Shares(to, in),
		recordSize: int64(cmp.Or(in.RecordSize, from.RecordSize)), selectivity: 1, cost: in.Cost,
		watermarks: p.needsEventTime[g.To] || p.needsIngestionTime[g.To],
		coarse:     coarseness{pieces: 1},
	}
	e.silent = in.Silent
	if in.Selectivity != nil {
		e.selectivity = *in.Selectivity
	}
	if len(e.cost) == 0 {
		e.cost = to.Cost
	}
	p.edges = append(p.edges, e)
}

func (p *plan) connectEdge(e *edge, channels []trace.Channel) {
	e.channels = channels
	p.JobEdges = append(p.JobEdges, trace.JobEdge{
		From: e.From, To: e.To, Input: e.Input, RecordSize: e.recordSize, Selectivity: e.selectivity, Forced: e.Forced,
	})
	if len(e.shares) == 0 {
		return
	}
	var weights []float64
	for _, members := range p.Members[p.First[e.To]:p.First[e.To+1]] {
		sum := 0.0
		for _, i := range members {
			sum += e.shares[i]
		}
		weights = append(weights, sum)
	}
	e.weights = new(sim.NewWeights(weights))
}

// policy is the job's own, or else Flink's choice.
func (j Job) policy() barrier.Spec {
	switch c := j.Checkpointing; {
	case j.Policy.New != nil:
		return j.Policy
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

func (p *plan) networkConfig(reference bool) network.Config {
	b := p.Buffers
	cfg := network.Config{
		Reference:       reference,
		SegmentSize:     int64(b.SegmentSize),
		PerChannel:      b.PerChannel,
		FloatingPerGate: b.FloatingPerGate,
		MaxPerChannel:   b.MaxPerChannel,
		RequiredPerGate: b.RequiredPerGate,
		Links:           p.TaskManagers,
		ConnectEarly:    p.connectsEarly(),
		CountPolls:      p.Cluster.BufferCost > 0,
		Latency:         p.Cluster.Network.Latency,
		Bandwidth:       int64(p.Cluster.Network.Bandwidth),
	}
	if p.reduction != nil { // one link stands for all
		cfg.Links, cfg.Bandwidth = 1, fixed.MulDiv(cfg.Bandwidth, int64(p.TaskManagers), 1)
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
			Rigid:            d.Rigid,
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
		TriggerLatency:  triggerLatency + p.Cluster.RPCDelay,
		RPCLatency:      rpcLatency + p.Cluster.RPCDelay,
	}
}
