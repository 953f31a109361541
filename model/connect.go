package model

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// connect makes the writers, the channels and the gates of an edge, in the regions that are marked.
func (d *deployment) connect(e edge, regions []bool) {
	receivers := d.Of(e.To)
	gates := make([]*network.Gate, receivers.Len())
	for j := range gates {
		id := receivers.From + j
		if !regions[d.regionOf[id]] {
			continue
		}
		gates[j] = d.region(id).net.NewGate(network.GateConfig{
			Subtask:    id,
			Link:       d.linkOf(id),
			Weight:     int64(d.Subtasks[id].Weight),
			Channels:   e.Producers(d.Subtasks[id].Index).Len(),
			Broadcast:  e.partition == Broadcast,
			RecordSize: e.recordSize,
			Forced:     e.Forced,
			Watermarks: e.watermarks,
		}, d.tasks[id])
	}
	for rest := e.channels; len(rest) > 0; {
		id, n := rest[0].From, 1
		for n < len(rest) && rest[n].From == id {
			n++
		}
		if regions[d.regionOf[id]] {
			weight := d.Subtasks[id].Weight
			strides := e.coarse.strides(weight)
			w, first := d.newWriter(e, rest[:n], strides), e.firstChannel+len(e.channels)-len(rest)
			for i, c := range rest[:n] {
				d.region(id).net.Connect(d.channels[first+i], w, gates[c.To-receivers.From])
			}
			d.tasks[id].AddOutput(w, task.NewSelectivity(e.selectivity*(float64(weight)/float64(strides.grain))), e.watermarks)
		}
		rest = rest[n:]
	}
	for j, g := range gates {
		if id := receivers.From + j; g != nil {
			d.tasks[id].AddInput(g, max(1, meanOf(e.cost, d.Members[id])), e.silent)
		}
	}
}

func (p *plan) linkOf(subtask int) int {
	if p.reduction != nil {
		return 0
	}
	return p.Subtasks[subtask].TaskManager
}

// newWriter is that of the sender of some channels.
func (d *deployment) newWriter(e edge, channels []trace.Channel, s strides) *network.Writer {
	id := channels[0].From
	cfg := network.WriterConfig{
		Subtask:       id,
		Link:          d.linkOf(id),
		Weight:        int64(d.Subtasks[id].Weight),
		Grain:         s.grain,
		Channels:      make([]network.ChannelConfig, len(channels)),
		RecordSize:    e.recordSize,
		Router:        e.router(channels, s, d.drawsOf(id).Named("to "+d.Vertices[e.To].Name).Numbered(e.Input)),
		LumpOverdraft: e.coarse.lumpOverdraft,
	}
	if e.coarse.strided {
		d.coarsenWriter(&cfg, e, s)
	}
	if d.adapts(&e) {
		cfg.Router, cfg.Backpressured = network.Router{Traverse: d.Buffers.Traverse, First: len(channels) - 1, StrideBits: s.calm.bits}, nil
	}
	if !d.Vertices[e.From].Legacy {
		cfg.Overdraft = d.Buffers.Overdraft
	}
	for i, c := range channels {
		cfg.Channels[i] = network.ChannelConfig{Remote: c.Remote, Count: int64(c.Count), Pieces: e.coarse.pieces}
	}
	return d.region(id).net.NewWriter(cfg, d.tasks[id])
}

func (j Job) adapts(e *edge) bool {
	return j.Buffers.Adaptive && (e.partition == Rebalance || e.partition == Rescale)
}

// streams is how many real streams add up to that of a channel.
func (p *plan) streams(c trace.Channel) int64 {
	if p.edges[c.Edge].partition == Broadcast {
		return int64(p.Subtasks[c.From].Weight)
	}
	return int64(c.Count)
}

func (e edge) router(channels []trace.Channel, s strides, draws sim.Stream) network.Router {
	switch {
	case e.partition == Forward || e.partition == Global || e.partition == Broadcast:
		return network.Router{Broadcast: e.partition == Broadcast}
	case e.coarse.strided:
		r := network.Router{Strided: true, StrideBits: s.calm.bits, RandomEvery: s.calm.randomEvery, Draws: draws, Weights: e.weights}
		if r.Weights == nil {
			counts := make([]float64, len(channels))
			for i, c := range channels {
				counts[i] = float64(c.Count)
			}
			r.Weights = new(sim.NewWeights(counts))
		}
		return r
	case e.partition == Rebalance:
		return network.Router{RoundRobin: true, First: int(draws.Draw(0).Below(int64(len(channels))))}
	case e.partition == Rescale:
		return network.Router{RoundRobin: true}
	default:
		return network.Router{Random: true, Draws: draws, Weights: e.weights}
	}
}
