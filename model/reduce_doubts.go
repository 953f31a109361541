package model

import (
	"fmt"
	"slices"
	"time"
)

// These find what a reduced run of a job cannot show faithfully.

func (p *plan) doubt(format string, args ...any) {
	p.reduction.Doubts = append(p.reduction.Doubts, fmt.Sprintf(format, args...))
}

// doubtBlur takes the blur that [graph.Graph.Classify] gives.
func (p *plan) doubtBlur(blur []float64) {
	const most = 0.1
	if v := slices.Index(blur, slices.Max(blur)); blur[v] > most {
		p.doubt("the subtasks of %s differ in too many ways to keep apart, so its slowest may be up to %.0f%% slower than shown",
			p.Vertices[v].Name, 100*blur[v]/(1-blur[v]))
	}
}

// doubtTinyBuffers is for queues of only a few records on each channel. Chance then
// fills one of the many real channels long before the others, and that stops its sender.
func (f *flow) doubtTinyBuffers(keep int) {
	for i := range f.edges {
		e := &f.edges[i]
		byChance := e.coarse.randomEvery > 0 && !e.Pointwise && e.partition != Broadcast && e.partition != Global
		if byChance && f.Vertices[e.To].Parallelism > keep && f.Policy.Persists && f.hasTinyBuffers(e) {
			f.doubt("a buffer to %s holds only about one record, so the persisted bytes may be too high, and unaligned checkpoints too quick", f.Vertices[e.To].Name)
			return
		}
	}
}

// doubtSharedLink is for a network that may be the bottleneck. A reduced run has one
// link for all TaskManagers.
func (f *flow) doubtSharedLink() {
	bandwidth := float64(f.Cluster.Network.Bandwidth)
	for i := range f.edges {
		e := &f.edges[i]
		busiest := max(slices.Max(f.shareOf(e)), 1/float64(min(f.Vertices[e.From].Parallelism, f.taskManagers)))
		if bandwidth > 0 && f.sent(e)*float64(e.recordSize)*busiest > bandwidth/4 {
			f.doubt("the network to %s may be a bottleneck, and the run pools the bandwidth of all TaskManagers", f.Vertices[e.To].Name)
			return
		}
	}
}

// doubtBursts is for many senders, and a few or a hot receiver. The senders of one class
// all emit at the same moment, which builds a queue that the real job does not have.
func (f *flow) doubtBursts(keep int) {
	const longest = 50 * time.Millisecond
	for i := range f.edges {
		e := &f.edges[i]
		receivers := f.Vertices[e.To].Parallelism // that take turns with the bursts
		if f.even[e] {
			receivers = min(keep, receivers)
		}
		burst := f.load[e] * float64(f.Vertices[e.From].Parallelism*receivers) / float64(keep)
		if f.Vertices[e.From].Parallelism > keep && !f.backpressured[e.To] && burst > longest.Seconds() {
			f.doubt("%s gets its records in bursts, so checkpoints may be shown about %.2g s too long", f.Vertices[e.To].Name, burst)
			return
		}
	}
}

// doubtFirings is for a window that fires into backpressure. Its subtasks then block for
// seconds in the middle of a firing, and a small error in that wait changes what follows.
func (f *flow) doubtFirings() {
	for i := range f.edges {
		e := &f.edges[i]
		if w := f.Vertices[e.From].Window; w != nil && !w.Silent && e.coarse.strided && f.backpressured[e.To] && f.blocksHard(e) {
			f.doubt("the windows of %s fire into backpressure, so durations and throughput may be several times off", f.Vertices[e.From].Name)
			return
		}
	}
}

// doubtUnevenRescale is for a rescale edge on which some subtasks have more channels than
// others. Their queues then fill at different speeds, which a few classes show only roughly.
func (f *flow) doubtUnevenRescale() {
	for i := range f.edges {
		e := &f.edges[i]
		p, q := f.Vertices[e.From].Parallelism, f.Vertices[e.To].Parallelism
		if e.partition == Rescale && max(p, q)%min(p, q) != 0 && e.coarse.strided && f.backpressured[e.To] {
			f.doubt("the rescale edge to %s is uneven and backpressured, so durations and persisted bytes may be off by half or more", f.Vertices[e.To].Name)
			return
		}
	}
}
