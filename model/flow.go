package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/task"
)

// flow is a rough forecast of a job's mean rates, in records a second over all
// subtasks. It decides how to simulate, and how many bytes a record adds to state that
// grows. No result is read off it.
type flow struct {
	*plan
	horizon      time.Duration
	taskManagers int
	inputs       [][]*edge // by vertex
	// By edge: the time that one record of the edge takes its busiest receiver, on average.
	load          map[*edge]float64
	busiest       map[*edge]receivers // those that have about that load
	taken         []float64           // by vertex
	emitted       []float64
	saturated     []bool    // its inputs are backpressured all the time
	backpressured []bool    // they are at times
	atPeak        bool      // the rates are the highest, and not the means
	steady        bool      // they are the last ones, with no backlog
	throttled     []float64 // by source: the share of its records that the job can take
}

func (p *plan) newFlow(horizon time.Duration, taskManagers int) *flow {
	n := len(p.Vertices)
	f := &flow{
		plan: p, horizon: horizon, taskManagers: taskManagers, inputs: make([][]*edge, n), load: map[*edge]float64{}, busiest: map[*edge]receivers{},
		throttled: slices.Repeat([]float64{1}, n),
	}
	for i := range p.edges {
		e := &p.edges[i]
		f.inputs[e.To] = append(f.inputs[e.To], e)
		loads := p.loads(e)
		f.load[e] = slices.Max(loads)
		for index, load := range loads {
			if load >= nearlyAsBusy*f.load[e] {
				f.busiest[e] = append(f.busiest[e], index)
			}
		}
	}
	return f
}

func (p *plan) forecast(horizon time.Duration, taskManagers int) *flow {
	f, position := p.newFlow(horizon, taskManagers), p.positions()
	above := func(use float64) []bool {
		return p.upstreamOf(func(v Vertex) bool { return f.utilisation(position[v.Name]) > use })
	}
	f.atPeak = true
	f.propagate()
	f.backpressured, f.atPeak = above(nearlyFull), false
	f.throttle()
	f.saturated = above(0.98)
	return f
}

// steadyFlow is that of the job in the long run. Without limited, a source with a rate gets
// all its records through, even if the job is too slow for them.
func (p *plan) steadyFlow(limited bool) *flow {
	f := p.newFlow(0, 0)
	f.steady = true
	f.throttle()
	for i, v := range p.Vertices {
		if !limited && len(v.Rate) > 0 {
			f.throttled[i] = 1
		}
	}
	f.propagate()
	return f
}

// throttle slows down all that lies upstream of the busiest vertex, as backpressure does.
func (f *flow) throttle() {
	for range min(len(f.Vertices), maxBottlenecks) {
		f.propagate()
		busiest, most := 0, 0.0
		for v := range f.Vertices {
			if use := f.utilisation(v); use > most {
				busiest, most = v, use
			}
		}
		if most <= 1.01 {
			break
		}
		for v, upstream := range f.upstreamOf(func(v Vertex) bool { return v.Name == f.Vertices[busiest].Name }) {
			if upstream {
				f.throttled[v] /= most
			}
		}
	}
	f.propagate()
}

const (
	shortBacklog   = 5 * time.Second // the buffers take it
	maxBottlenecks = 20
	nearlyAsBusy   = 0.97
	nearlyFull     = 0.9 // at the highest rate
)

// receivers are indexes within a vertex.
type receivers []int

// many reports whether there are so many receivers that chance decides which has the longest
// queue.
func (r receivers) many() bool { return len(r) > 4 }

// shareOf is each real receiver's part of an edge's records.
func (p *plan) shareOf(e *edge) []float64 {
	shares := make([]float64, p.Vertices[e.To].Parallelism)
	total := 0.0
	for i := range shares {
		switch {
		case len(e.shares) > 0:
			shares[i] = e.shares[i]
		case e.partition != Global || i == 0:
			shares[i] = 1
		}
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// loads is the seconds that each real receiver spends for one record of an edge.
func (p *plan) loads(e *edge) []float64 {
	loads := p.shareOf(e)
	for i := range loads {
		loads[i] *= p.secondsPerRecord(p.Vertices[e.To], valueFor(e.cost, i))
	}
	return loads
}

// secondsPerRecord is the least time between two input records of one subtask.
func (j Job) secondsPerRecord(v Vertex, cost time.Duration) float64 {
	seconds := max(1, cost).Seconds()
	if b := v.Batch; b != nil && b.Size > 0 {
		seconds += float64(v.Selectivity * (b.Cost.Seconds() + b.Latency.Seconds()/float64(b.Size)))
	}
	if a := v.Async; a != nil {
		seconds = max(seconds, v.Selectivity*j.callsOf(a).SecondsPerCall())
	}
	return seconds
}

// sent is the records that an edge's receivers get.
func (f *flow) sent(e *edge) float64 {
	if e.partition == Broadcast {
		return float64(f.emitted[e.From] * e.selectivity * float64(f.Vertices[e.To].Parallelism))
	}
	return float64(f.emitted[e.From] * e.selectivity)
}

func (f *flow) utilisation(vertex int) (use float64) {
	for _, e := range f.inputs[vertex] {
		use += float64(f.sent(e) * f.load[e])
	}
	return use
}

func (f *flow) propagate() {
	n := len(f.Vertices)
	f.taken, f.emitted = make([]float64, n), make([]float64, n)
	done := make([]bool, n)
	var visit func(i int)
	visit = func(i int) {
		if done[i] {
			return
		}
		done[i] = true
		v := f.Vertices[i]
		var silent float64
		for _, e := range f.inputs[i] {
			visit(e.From)
			if e.silent {
				silent += f.sent(e)
			}
			f.taken[i] = min(f.taken[i]+f.sent(e), maxRecords)
		}
		if len(v.Inputs) == 0 {
			f.taken[i] = f.offered(v) * f.throttled[i]
		}
		f.emitted[i] = float64(max(0, f.taken[i]-silent) * v.Selectivity)
		if w := v.Window; w != nil && !w.Silent {
			f.emitted[i] += float64(w.Records) / w.Every.Seconds()
		}
		if f.steady && v.Bundle != nil {
			f.emitted[i] = f.bundled(v, f.emitted[i])
		}
	}
	for i := range n {
		visit(i)
	}
}

// bundled is how many results a vertex's bundle emits each second, at the given rate of input
// records.
func (f *flow) bundled(v Vertex, records float64) float64 {
	b := f.bundle(v)
	gathered := math.Inf(1)
	if b.Size > 0 {
		gathered = float64(b.Size)
	}
	for _, period := range []time.Duration{b.Latency, b.Window, f.Checkpointing.Interval} {
		if period > 0 {
			gathered = min(gathered, records*period.Seconds()/float64(v.Parallelism))
		}
	}
	if b.Keys == 0 || gathered <= 1 || math.IsInf(gathered, 1) {
		return records
	}
	return records * max(1, task.KeysAmong(gathered, b.Keys)) / gathered
}

// offered is the rate at which a source would read with no backpressure.
func (f *flow) offered(v Vertex) float64 {
	fastest := float64(v.Parallelism) / f.secondsPerRecord(v, valueFor(v.Cost, 0))
	if len(v.Rate) == 0 {
		return fastest
	}
	if f.steady {
		for _, phase := range slices.Backward(v.Rate) {
			if phase.Rate > 0 {
				return min(fastest, float64(phase.Rate))
			}
		}
		return 0
	}
	records, end := float64(v.Backlog), f.horizon
	for _, s := range v.Splits {
		records += float64(s.Backlog)
	}
	if f.atPeak {
		highest := float64(slices.MaxFunc(v.Rate, func(a, b Phase) int { return cmp.Compare(a.Rate, b.Rate) }).Rate)
		if records > highest*shortBacklog.Seconds() {
			return fastest
		}
		return min(fastest, highest)
	}
	for _, phase := range slices.Backward(v.Rate) {
		records += float64(float64(phase.Rate) * max(0, end-phase.At).Seconds())
		end = min(end, phase.At)
	}
	return min(fastest, records/f.horizon.Seconds())
}

// events forecasts the work of a run in which no vertex has over keep subtasks.
func (f *flow) events(keep int) float64 {
	perSecond := 0.0
	for i, v := range f.Vertices {
		tasks := float64(min(keep, v.Parallelism))
		records := float64(f.taken[i] * tasks / float64(v.Parallelism))
		if v.Async != nil {
			perSecond += float64(3 * records * v.Selectivity)
		}
		if v.CostDistribution == Exponential {
			perSecond += float64(records / 4)
		}
		if f.Cluster.Cores > 0 {
			perSecond += float64(50 * tasks)
		}
	}
	for i := range f.edges {
		perSecond += f.eventsOf(&f.edges[i], keep)
	}
	return perSecond * f.horizon.Seconds()
}

// eventsOf is an edge's work in a second. It follows the slices that travel.
func (f *flow) eventsOf(e *edge, keep int) float64 {
	const perBuffer, perSlice = 4, 2
	p, q := float64(f.Vertices[e.From].Parallelism), float64(f.Vertices[e.To].Parallelism)
	senders, receivers := min(float64(keep), p), min(float64(keep), q)
	channels := float64(senders * receivers)
	if e.Pointwise {
		channels = max(senders, receivers)
	}
	records := float64(f.sent(e) * senders / p)
	if e.partition == Broadcast {
		records = float64(records * receivers / q)
	}
	// Each real channel's buffers come at its own rate, however many a lump holds.
	bytes := f.sent(e) * float64(e.recordSize) / float64(e.Channels())
	buffers := float64(channels * bytes / f.bufferSize(e, bytes) * float64(e.coarse.pieces))

	var flushed, visits float64
	switch b := f.Buffers; {
	case !b.TimeoutEnabled:
	case b.Timeout == 0:
		flushed = records
	default:
		flushed = min(records, channels/b.Timeout.Seconds())
		if len(f.busiest[e]) == int(q) && f.saturated[e.To] {
			flushed = min(flushed, buffers) // channels with no credit send no slices
		}
		visits = (senders + float64(channels/8)) / b.Timeout.Seconds()
	}
	if e.watermarks {
		flushed += float64(5 * channels)
	}
	if interval := f.Checkpointing.Interval; interval > 0 {
		flushed += 2 * channels / max(interval, f.Checkpointing.MinPause).Seconds()
	}
	weight := int(p / senders)
	strides := e.coarse.strides(weight)
	booked := float64(records * float64(weight) / float64(strides.grain*stridesPerEvent<<strides.calm.bits))
	if e.partition == Forward {
		booked = 0
	} else if f.adapts(e) {
		booked *= stridesPerEvent
	}
	return float64(perBuffer*buffers) + float64(perSlice*flushed) + visits + booked
}

// bufferSize is that of an edge whose channels each carry so many bytes a second.
func (f *flow) bufferSize(e *edge, bytes float64) float64 {
	size := float64(f.Buffers.SegmentSize)
	if d := f.Debloat; d.Enabled {
		size = min(size, max(float64(d.MinSize), float64(e.recordSize), bytes*d.Target.Seconds()/4))
	}
	return size
}
