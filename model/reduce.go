package model

import (
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/model/internal/graph"
)

// coarseness is how a reduced run treats an edge. The network package explains each part.
type coarseness struct {
	pieces        int64
	lumpOverdraft bool

	strided bool
	routing
}

// keeps are the numbers of subtasks to which a wide vertex may be reduced. More subtasks are more
// exact, so a run takes the largest number that it can afford.
var keeps = []int{32, 24, 16, 12, 8, 6, 4}

// reduce labels the subtasks for [graph.Graph.Merge], sets each edge's coarseness,
// and forecasts the work. The labels are nil if no vertex is wide.
func (f *flow) reduce(whole *graph.Graph) (labels []int, events float64) {
	widest := f.widest()
	var keep int
	for _, keep = range keeps {
		for i := range f.edges {
			f.coarsen(&f.edges[i], keep, nil)
		}
		if events = f.events(keep); events <= reducedEvents && keep <= max(8, widest/3) {
			break
		}
	}
	if widest <= keep {
		return nil, 0
	}
	classes := whole.Classify(f.differences(whole), keep)
	for i := range f.edges {
		e := &f.edges[i]
		f.coarsen(e, keep, classes.Labels[whole.First[e.To]:whole.First[e.To+1]])
	}
	f.reduction = &Reduction{Subtasks: len(whole.Subtasks), Doubts: []string{}, horizon: f.horizon, alike: classes.Alike}
	f.cutIntoPieces(keep)
	f.doubtTinyBuffers(keep)
	f.doubtDrift()
	f.doubtSharedLink()
	f.doubtBursts(keep)
	f.doubtFloods(keep)
	f.doubtFirings()
	f.doubtUnevenRescale()
	f.doubtBlur(classes.Blur)
	return classes.Labels, f.events(keep)
}

// differences lists what can set a subtask apart from the others of its vertex.
func (f *flow) differences(whole *graph.Graph) []graph.Differences {
	threads := make([]float64, whole.TaskManagers)
	for _, s := range whole.Subtasks {
		threads[s.TaskManager]++
	}
	all := make([]graph.Differences, len(f.Vertices))
	for i, v := range f.Vertices {
		d := &all[i]
		add := func(of func(index int) float64) {
			trait := make([]float64, v.Parallelism)
			for index := range trait {
				trait[index] = of(index)
			}
			d.Traits = append(d.Traits, trait)
		}
		for _, e := range f.inputs[i] {
			if d.Traits = append(d.Traits, f.loads(e)); len(e.cost) > 1 && len(e.shares) > 0 {
				d.Traits = append(d.Traits, f.shareOf(e))
			}
		}
		if len(v.Inputs) == 0 && len(v.Cost) > 1 {
			add(func(index int) float64 { return float64(v.Cost[index]) })
		}
		if len(v.Sync) > 1 {
			add(func(index int) float64 { return float64(v.Sync[index]) })
		}
		if v.isKeyed() && (v.State.Total > 0 || v.Window != nil) {
			groups := make([]float64, v.Parallelism)
			for index := range groups {
				groups[index] = float64(graph.KeyGroupsOf(index, v.Parallelism, f.KeyGroups(v)))
			}
			d.Sizes = append(d.Sizes, groups)
		}
		if len(v.Splits) > 0 {
			dealt := v.dealSplits()
			add(func(index int) float64 { return dealt[index].Share })
			add(func(index int) float64 { return float64(dealt[index].Backlog) })
		}
		if f.Cluster.Cores > 0 {
			add(func(index int) float64 { return threads[whole.Subtasks[whole.First[i]+index].TaskManager] })
		}
		d.Kinds = make([]string, v.Parallelism)
		for _, s := range v.Stalls {
			if s.Subtask != nil {
				d.Kinds[*s.Subtask] += fmt.Sprint(s.At, s.For, s.Every)
			}
		}
	}
	return all
}

// coarsen decides how a reduced run treats an edge. labels are the classes of its receivers, or
// nil if those are not chosen yet.
func (f *flow) coarsen(e *edge, keep int, labels []int) {
	p, q := f.Vertices[e.From].Parallelism, f.Vertices[e.To].Parallelism
	// A watermark may need a new buffer for every channel, which no overdraft covers.
	e.coarse = coarseness{pieces: 1, lumpOverdraft: !f.blocksHard(e) && !e.watermarks, strided: p > keep || q > keep}
	if e.coarse.strided && e.partition != Forward && e.partition != Broadcast && e.partition != Global {
		e.coarse.routing = f.route(e, keep, labels)
	}
}

// blocksHard reports whether a real sender's records can use up its overdraft, so that
// it waits for a buffer with its mail unread.
func (f *flow) blocksHard(e *edge) bool {
	v := f.Vertices[e.From]
	records := max(1, v.Selectivity)
	if w := v.Window; w != nil && !w.Silent {
		records += float64(w.Records) / float64(v.Parallelism)
	}
	if b := v.Bundle; b != nil {
		records += float64(b.Keys)
	}
	buffer := f.Buffers.SegmentSize
	if f.Debloat.Enabled && f.Debloat.Rigid {
		buffer = f.Debloat.MinSize
	}
	return v.Legacy || records*e.selectivity*float64(e.recordSize) > float64(f.Buffers.Overdraft)*float64(buffer)
}

// cutIntoPieces makes the simulated buffers smaller on edges whose senders block in mid-record. A
// sender that waits for a whole lump would wait much longer than a real one. Smaller pieces take
// more events, so the budget limits how small they get.
func (f *flow) cutIntoPieces(keep int) {
	for i := range f.edges {
		e := &f.edges[i]
		lump := int64(f.Vertices[e.To].Parallelism / keep)
		if e.Pointwise || e.partition == Broadcast || !f.blocksHard(e) || !f.Policy.Persists || !f.backpressured[e.To] {
			continue
		}
		for e.coarse.pieces = max(1, lump); e.coarse.pieces > 1 && f.events(keep) > 2*reducedEvents; {
			e.coarse.pieces /= 2
		}
		if left := lump / e.coarse.pieces; left > int64(max(4, f.Buffers.Overdraft)) {
			f.doubt("%s waits for buffers in the middle of a record, and here for %d at a time, so unaligned checkpoints may be faster than shown", f.Vertices[e.From].Name, left)
		} else if f.Vertices[e.From].Legacy {
			f.doubt("%s is a legacy source under backpressure, so the persisted bytes may be off by half", f.Vertices[e.From].Name)
		} else if f.Vertices[e.From].Bundle != nil && e.coarse.strided {
			f.reduction.blockedBundles = append(f.reduction.blockedBundles, f.Vertices[e.From].Name)
		}
	}
}

func (j Job) widest() int {
	return slices.MaxFunc(j.Vertices, func(a, b Vertex) int { return a.Parallelism - b.Parallelism }).Parallelism
}

func (f *flow) hasTinyBuffers(e *edge) bool {
	buffer := f.bufferSize(e, f.sent(e)*float64(e.recordSize)/float64(e.Channels()))
	return f.backpressured[e.To] && f.busiest[e].many() && buffer <= 2*float64(e.recordSize)
}
