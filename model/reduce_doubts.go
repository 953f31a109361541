package model

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A doubt is a sentence that tells the user where a reduced run may be far off. The functions here
// find them.

func (p *plan) doubt(format string, args ...any) {
	p.reduction.Doubts = append(p.reduction.Doubts, fmt.Sprintf(format, args...))
}

// doubtRegions is for a failure of one real region, where many are simulated as one.
func (p *plan) doubtRegions() {
	fails := len(p.Failures) > 0 || p.MeanTimeBetweenFailures > 0
	if p.reduction != nil && fails && !p.Failover.Full && slices.ContainsFunc(p.regions, func(r regionPlan) bool { return len(r.parts) > 1 }) {
		p.doubt("a failure stops more failover regions than on Flink, so throughput and lag are worse than there")
	}
}

// doubtBlur is for a vertex whose slowest subtask had to share a class with faster ones. blur is
// the Blur of [graph.Classes].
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
		if e.byChance() && f.Vertices[e.To].Parallelism > keep && f.Policy.Persists && f.hasTinyBuffers(e) {
			f.doubt("a buffer to %s holds only about one record, so the persisted bytes may be too high, and unaligned checkpoints too quick", f.Vertices[e.To].Name)
			return
		}
	}
}

// doubtDrift is for queues that chance drives far apart. The longest then reaches Flink's
// limit for one channel and stops the senders, and the others run empty. A class has too
// many channels for that: the pool runs out first.
func (f *flow) doubtDrift() {
	for i := range f.edges {
		e := &f.edges[i]
		busiest := f.busiest[e]
		if e.Pointwise || e.coarse.weight <= 1 || !busiest.many() || !f.backpressured[e.To] {
			continue
		}
		variance := f.costVariance(e)
		if e.byChance() {
			variance++
		}
		records := f.sent(e) * f.shareOf(e)[busiest[0]] * f.Duration.Seconds()
		perChannel := float64(f.Buffers.MaxPerChannel) * float64(f.Buffers.SegmentSize) / float64(e.recordSize)
		if drift := math.Sqrt(records * variance * squareOfLargest(len(busiest))); drift > perChannel*float64(f.Vertices[e.From].Parallelism)/2 {
			f.doubt("chance drives the queues of %s far apart, so barriers may wait longer than shown, and persist as little as half", f.Vertices[e.To].Name)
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
		grain := e.coarse.strides(max(1, f.Vertices[e.From].Parallelism/keep)).grain
		burst := float64(grain) / max(1, e.coarse.weight) * f.load[e] / f.shareOf(e)[f.busiest[e][0]]
		if f.Vertices[e.From].Parallelism > keep && !f.backpressured[e.To] && burst > longest.Seconds() {
			f.doubt("%s gets its records in bursts, so checkpoints may be shown about %.2g s too long", f.Vertices[e.To].Name, burst)
			return
		}
	}
}

// doubtFloods is for a few receivers that hold the senders back. Each time that they take a
// lump, all the senders of a class go on at once, and flood the other receivers.
func (f *flow) doubtFloods(keep int) {
	for i := range f.edges {
		e := &f.edges[i]
		q, busiest := float64(f.Vertices[e.To].Parallelism), f.busiest[e]
		if !e.byChance() || !f.Policy.Persists || !f.backpressured[e.To] || f.Vertices[e.From].Parallelism <= keep {
			continue
		}
		// A flood is counted in full queues of the busiest. It lasts as long as the others are busy.
		flood := 1 / f.shareOf(e)[busiest[0]] / float64(keep*len(busiest)*(f.Buffers.MaxPerChannel+f.Buffers.PerChannel))
		othersBusy := 0.0
		for _, load := range f.loads(e) {
			othersBusy += load / f.load[e] / q
		}
		if q > float64(2*len(busiest)) && flood*othersBusy > 0.6 {
			f.doubt("a few subtasks of %s hold the senders back, and the others get their records in floods, so the persisted bytes may be too high by half", f.Vertices[e.To].Name)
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

// doubtResult adds what only the checkpoints of a finished run show. It comes too
// late for [Auto] to run the job in full.
func (p *plan) doubtResult(checkpoints []Checkpoint) {
	if p.reduction == nil {
		return
	}
	const near = 0.85
	var durations, persisted []float64
	var nearTimeout, mayOvertake bool
	for _, c := range checkpoints {
		took := c.Duration.Duration().Seconds()
		nearTimeout = nearTimeout || took > near*p.Checkpointing.Timeout.Seconds()
		if c.Type == TypeCheckpoint && c.Status == Completed && c.Trigger.Duration() >= p.Warmup {
			durations, persisted = append(durations, took), append(persisted, float64(c.PersistedBytes))
			mayOvertake = mayOvertake || p.Policy.Persists && slices.ContainsFunc(c.Subtasks, func(s Subtask) bool {
				return s.SyncStart.Duration().Seconds() > near*p.Checkpointing.AlignedTimeout.Seconds()
			})
		}
	}
	if nearTimeout {
		p.doubt("checkpoints reach their timeout or come near it, so a small error can change how many expire")
	}
	if names := p.reduction.blockedBundles; mayOvertake && len(names) > 0 {
		p.doubt("%s flushes its bundles into backpressure, where the slowest of many decides, so checkpoints may take twice as long as shown", names[0])
	}
	switch {
	case len(durations) == 0:
	case isChancy(durations) || isChancy(persisted):
		p.doubt("a few checkpoints differ so much from the others that chance decides the means")
	case mayOvertake && slices.ContainsFunc(p.Vertices, Vertex.waitsVary) && slices.Max(persisted) < float64(p.reduction.Subtasks)*float64(2*KiB):
		p.doubt("only a few records are in flight, and random waits decide how many, so the persisted bytes may be off by half or more")
	}
}

// isChancy reports whether the mean of a series has a standard error above a fifth. That is
// taken from the steps between neighbours, so that a trend does not count as chance.
func isChancy(series []float64) bool {
	n, sum, steps := float64(len(series)), series[0], 0.0
	for i, x := range series[1:] {
		sum, steps = sum+x, steps+float64((x-series[i])*(x-series[i]))
	}
	return n > 1 && math.Sqrt(steps/(2*(n-1))/n) > sum/n/5
}
