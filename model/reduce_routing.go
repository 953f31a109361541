package model

import (
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/network"
)

// routing is how a reduced run spreads an edge's records. It is chosen so that the
// busiest receivers get their records as the real ones do.
type routing struct {
	// weight is how many real subtasks such a receiver stands for.
	weight float64
	// calm and backpressured are the variance of such a receiver's record count, divided by that
	// count. The first applies while the senders are not backpressured.
	calm, backpressured float64
	// byChannel makes each backpressured channel vary as much as one real channel does.
	// Where a buffer holds only a record or two, chance fills single channels, and that
	// stops their sender.
	byChannel bool
	// inARow is how many records a receiver may get in a row. Longer rows are quicker to simulate.
	inARow float64
	// perLump is how many of a sender's records fill one simulated buffer to such a receiver.
	perLump float64
	// finest is the fewest real records that are routed as one; 0 is a sender's weight.
	finest int64
}

// strides is a [routing] for one sender. See [network.Router].
type strides struct {
	grain               int64 // real records that are routed as one
	calm, backpressured stride
}

type stride struct {
	bits        uint8
	randomEvery int64
}

const (
	// longestStride bounds a stride to the records that a receiver gets in this time.
	longestStride = 2 * time.Millisecond
	// longestInLumps limits, in lumps, a stride that is made long to add variance. A longer one
	// would only leave the other receivers idle.
	longestInLumps = 2
	// stridesPerEvent take as long to route as one event takes.
	stridesPerEvent = 16
)

// route chooses an edge's routing. labels are the classes of its receivers, or nil if those are
// not chosen yet.
func (f *flow) route(e *edge, keep int, labels []int) routing {
	busiest, q := f.busiest[e], f.Vertices[e.To].Parallelism
	classes := min(len(busiest), max(keep/2, len(busiest)*keep/q))
	r := routing{weight: float64(len(busiest)) / float64(classes)}
	if labels != nil {
		classes, r.weight = busiest.classes(labels)
	}
	share := f.shareOf(e)[busiest[0]]
	r.inARow = longestStride.Seconds() * f.sent(e) * share
	r.perLump = r.weight * f.bufferSize(e, 0) / float64(e.recordSize)

	// Chance makes some queues longer than others, and the longest of many is longer
	// than the longest of few. More variance makes up for that.
	more := squareOfLargest(len(busiest)) / squareOfLargest(classes)
	if e.byChance() {
		r.calm, r.backpressured = more, more
		// A few senders can make up for each other only at a receiver with a large share.
		r.byChannel = f.hasTinyBuffers(e) && share*r.weight*float64(min(keep, f.Vertices[e.From].Parallelism)) >= 0.5
		if f.Vertices[e.To].waitsVary() {
			r.calm = 1 // its [task.Peers] see to the longest queue
		}
	}
	// Random costs also vary how long a queue takes to read, so they are added as more variance in
	// its length.
	r.backpressured += float64((more - 1) * f.costVariance(e))
	if !f.saturated[e.To] {
		// One simulated record is a record from each real sender of the class, all at the same
		// moment. A receiver that replaces only a few real ones would get them as a burst, and so
		// build a queue that the real job does not have.
		harmless := r.weight * longestStride.Seconds() * share / f.load[e]
		affordable := f.sent(e) * f.horizon.Seconds() / (stridesPerEvent * reducedEvents / 4)
		r.finest = int64(min(max(1, harmless, affordable), maxParallelism))
	}
	return r
}

func (e *edge) byChance() bool {
	return e.partition == Hash || e.partition == Shuffle || e.partition == Custom
}

// classes returns the number of classes that the receivers are in, and the size of the smallest.
func (r receivers) classes(labels []int) (n int, weight float64) {
	sizes := make([]int, slices.Max(labels)+1)
	for _, label := range labels {
		sizes[label]++
	}
	smallest := len(labels)
	for _, i := range r {
		if size := sizes[labels[i]]; size > 0 {
			n, smallest, sizes[labels[i]] = n+1, min(smallest, size), 0
		}
	}
	return n, float64(smallest)
}

// strides returns the strides of a simulated sender that replaces senderWeight real ones.
func (r routing) strides(senderWeight int) strides {
	s := strides{grain: int64(senderWeight)}
	if r.weight == 0 {
		return s
	}
	// Lengths are in real records.
	quick := min(r.inARow*r.weight, r.perLump*float64(senderWeight)/8)
	if fine := max(r.finest, int64(max(quick, r.calm*r.weight))); r.finest > 0 && 2*fine <= s.grain {
		s.grain = fine
	}
	strideOf := func(least, variance float64) (t stride) {
		length := max(quick, least, min(variance*r.weight, longestInLumps*r.perLump*float64(senderWeight)))
		t.bits = uint8(bits.Len64(uint64(max(1, min(length/float64(s.grain)*math.Sqrt2, 1<<20)))) - 1)
		if variance > 0 {
			t.randomEvery = max(1, int64(math.Round(min(float64(s.grain<<t.bits)/r.weight/variance, 1<<30))))
		}
		return t
	}
	least := 0.0
	if r.byChannel {
		least = r.weight * float64(senderWeight) // one record for each real channel
	}
	s.calm, s.backpressured = strideOf(0, r.calm), strideOf(least, r.backpressured)
	return s
}

// coarsenWriter adds what only a reduced run's writer has.
func (d *deployment) coarsenWriter(cfg *network.WriterConfig, e edge, s strides) {
	place := d.placeOf(cfg.Subtask)
	cfg.Rounding = float64(place)/(1<<64) + float64(cfg.Weight)/float64(2*d.Vertices[e.From].Parallelism) - 0.5
	if !cfg.Router.Strided {
		return
	}
	if e.byChance() {
		cfg.Spreads = d.spreads(&e, cfg.Weight)
	}
	r := cfg.Router
	r.StrideBits, r.RandomEvery = s.backpressured.bits, s.backpressured.randomEvery
	if e.coarse.byChannel {
		r.Opposed, r.Offset = new(d.region(cfg.Subtask).env.Draws.Named(d.Vertices[e.To].Name).Named("opposed").Numbered(e.Input)), place
	}
	cfg.Backpressured = &r
}

// spreads returns a [network.Spread] for each lane of a simulated sender. senders is how many real
// ones it replaces.
func (p *plan) spreads(e *edge, senders int64) (spreads []network.Spread) {
	loads, alike := p.loads(e), p.reduction.alike[p.Real.First[e.To]:]
	for _, members := range p.Members[p.First[e.To]:p.First[e.To+1]] {
		own, peers := loads[members[0]], 0
		for i, load := range loads {
			if alike[i] == alike[members[0]] && min(load, own) >= nearlyAsBusy*max(load, own) {
				peers++
			}
		}
		// The mean of a few channels still varies, so a lane shows a part of the gap by itself.
		missing := 1 - 1/math.Sqrt(float64(senders*int64(len(members))))
		// Where most channels are peers, the pool runs out before one is full,
		// unless each record takes several buffers.
		room := 1.0
		if Bytes(e.recordSize) <= p.Buffers.SegmentSize {
			room = min(1, 2*(1-float64(peers)/float64(len(loads))))
		}
		spreads = append(spreads, network.Spread{
			Variance: squareOfLargest(peers) * missing * missing,
			Widest:   room * missing * (1 - 1/float64(peers)) / 2,
		})
	}
	return spreads
}

// costVariance is what one record of an edge adds to the variance of its busiest
// receiver's work, counted in records.
func (f *flow) costVariance(e *edge) float64 {
	v, cost := f.Vertices[e.To], valueFor(e.cost, f.busiest[e][0])
	mean, variance := f.secondsPerRecord(v, cost), 0.0
	square := func(x float64) float64 { return float64(x * x) }
	if v.CostDistribution == Exponential {
		variance += square(cost.Seconds())
	}
	if b := v.Batch; b != nil && b.Size > 0 {
		send := b.Latency.Seconds() + float64(b.Cost.Seconds()*float64(b.Size))
		variance += v.Selectivity * square(b.Spread*send) / float64(b.Size)
	}
	if a := v.Async; a != nil {
		variance += float64(v.Selectivity * square(a.Spread*a.Latency.Seconds()/float64(f.capacity(a))))
	}
	// If the receiver is itself backpressured, a record's time depends on whether its result goes
	// to a full queue, and not on its cost.
	own, blocked := f.utilisation(e.To), 0.0
	for i := range f.edges {
		if out := &f.edges[i]; out.From == e.To && out.byChance() && f.backpressured[out.To] && f.utilisation(out.To) > own {
			share := float64(f.shareOf(out)[f.busiest[out][0]] * float64(len(f.busiest[out])))
			if results := float64(v.Selectivity * out.selectivity); results > 0 {
				blocked = max(blocked, (1-share)/(share*results))
			}
		}
	}
	if blocked > 0 {
		return blocked
	}
	return variance / square(mean)
}

// squareOfLargest is about the square of the expected largest of n standard normal
// draws. It grows by 1.2 each time that n doubles.
func squareOfLargest(n int) float64 {
	doublings := bits.Len(uint(n)) - 1
	fraction := float64(n)/float64(int(1)<<doublings) - 1
	return max(1, float64(1.2*(float64(doublings)+fraction))-1.6)
}
