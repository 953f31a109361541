package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

// Grows reports whether any of the job's state grows.
func (j Job) Grows() bool {
	return slices.ContainsFunc(j.Vertices, func(v Vertex) bool { return v.State.Grows > 0 })
}

// Growth is how a vertex's state grows while the job runs at its steady rates.
type Growth struct {
	// Start is its size when the run begins. It gains PerSecond bytes until it has reached Limit.
	Start, Limit Bytes
	PerSecond    float64
}

// After is the size so long after the start of the run.
func (g Growth) After(d time.Duration) Bytes {
	return g.Start + Bytes(min(float64(g.Limit-g.Start), g.PerSecond*d.Seconds()))
}

// Growth returns the growth of each vertex's state. The job must be valid.
func (j Job) Growth() (all []Growth) {
	p, _ := newEdges(j)
	for _, g := range p.growths() {
		all = append(all, g.Growth)
	}
	return all
}

// MostState is the most state that one TaskManager holds when the run begins. The job must be
// valid.
func (j Job) MostState() (most Bytes) {
	p, whole := newEdges(j)
	growths, held := p.growths(), map[int]Bytes{}
	for _, s := range whole.Subtasks {
		held[s.TaskManager] += Bytes(p.keyedState(j.Vertices[s.Vertex], growths[s.Vertex], s.Index, []int{s.Index}).Bytes)
		most = max(most, held[s.TaskManager])
	}
	return most
}

type growth struct {
	Growth
	stated    Bytes   // the part of Start that is not due to the job's Age
	perRecord float64 // 0 for state that grows with time
	// shares are each real subtask's part of it; nil if that follows the key groups.
	shares []float64
}

// growths are by vertex. The plan needs only its edges for this.
func (p *plan) growths() []growth {
	all := make([]growth, len(p.Vertices))
	var offered, taken *flow
	if p.Grows() {
		offered, taken = p.steadyFlow(false), p.steadyFlow(true)
	}
	for i, v := range p.Vertices {
		g, state := &all[i], v.State
		if g.stated, g.Start, g.Limit = state.Total, state.Total, state.Total; state.Grows == 0 {
			continue
		}
		if p.Start == StartFresh {
			g.stated, g.Start = 0, 0
		}
		g.PerSecond = float64(state.Grows)
		if rate := cmp.Or(state.AtRate, Rate(offered.taken[i])); !state.WithTime && rate > 0 {
			g.perRecord = g.PerSecond / float64(rate)
			g.PerSecond, g.shares = float64(g.perRecord*taken.taken[i]), taken.recordShares(i)
		}
		if g.Limit = cmp.Or(state.Limit, maxSize); state.TTL > 0 {
			g.Limit = Bytes(min(g.PerSecond*state.TTL.Seconds(), float64(g.Limit)))
		}
		g.Limit = max(g.Limit, g.Start)
		g.Start = g.After(p.Age)
	}
	return all
}

// recordShares is each real subtask's part of a vertex's input records.
func (f *flow) recordShares(vertex int) []float64 {
	v := f.Vertices[vertex]
	shares := make([]float64, v.Parallelism)
	switch {
	case len(v.Splits) > 0:
		for i, own := range v.dealSplits() {
			shares[i] = own.Share
		}
	case len(v.Inputs) == 0 || f.taken[vertex] == 0:
		return nil
	}
	for _, e := range f.inputs[vertex] {
		for i, share := range f.shareOf(e) {
			shares[i] += float64(share*f.sent(e)) / f.taken[vertex]
		}
	}
	return shares
}

// keyedState is the state of the subtask that has an index, and stands for some members.
func (p *plan) keyedState(v Vertex, g growth, index int, members []int) task.KeyedState {
	grown := func(total Bytes) int64 {
		if g.shares == nil {
			return p.keyedShare(v, int64(total), index, members)
		}
		sum := 0.0
		for _, i := range members {
			sum += g.shares[i]
		}
		return int64(min(float64(total)*sum/float64(len(members)), fixed.Huge))
	}
	k := task.KeyedState{
		Bytes: p.keyedShare(v, int64(g.stated), index, members) + grown(g.Start-g.stated), Room: grown(g.Limit - g.Start), PerRecord: g.perRecord,
		Incremental: v.State.Changed != nil && p.Checkpointing.Incremental,
	}
	if g.perRecord == 0 {
		k.PerSecond = grown(Bytes(g.PerSecond))
	}
	if k.Incremental {
		k.Changed = p.keyedShare(v, int64(*v.State.Changed), index, members)
	}
	if k.Incremental && v.State.Flush > 0 {
		k.RocksDB = &task.RocksDB{Flush: int64(v.State.Flush), WriteBuffer: int64(p.RocksDB.WriteBuffer), Threads: p.RocksDB.TransferThreads}
	}
	return k
}

// WithGrowthFixed returns the job with [State.AtRate] set from another version of it. A record
// then adds as many bytes as it does there, whatever the rate. The other job must be valid.
func (j Job) WithGrowthFixed(other Job) Job {
	if !j.Grows() {
		return j
	}
	p, _ := newEdges(other)
	offered, position := p.steadyFlow(false), other.positions()
	j.Vertices = slices.Clone(j.Vertices)
	for i, v := range j.Vertices {
		if at, known := position[v.Name]; known && v.State.Grows > 0 && v.State.AtRate == 0 {
			j.Vertices[i].State.AtRate = Rate(min(offered.taken[at], maxRate))
		}
	}
	return j
}
