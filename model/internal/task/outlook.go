package task

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// lateness is how much longer the slowest peer takes for a snapshot than the task does.
type lateness struct {
	beforeBarrier, inSync time.Duration
	toRead                time.Duration // the part of beforeBarrier until it has read its input barriers
	doing                 trace.Activity
}

// outlook draws how long each peer takes from a barrier's arrival to its snapshot. The
// peers have the task's rates since its last snapshot, and luck of their own. Its times
// are in seconds, and 0 is the barrier's arrival.
type outlook struct {
	*slowest
	batch  *batch
	bundle *bundle

	period             float64 // since the last snapshot
	processed, emitted float64 // records in that period
	spent              [trace.Activities]float64
	// overtakes says that the barrier waits only for what the thread has in hand.
	overtakes bool
	// waited is how long the task's own barrier has waited. Each peer's is taken to have waited as
	// long.
	waited float64
}

func (s *slowest) newOutlook(now reading) *outlook {
	t, p := s.t, s.part
	o := &outlook{
		slowest: s, batch: operatorOf[*batch](t), bundle: operatorOf[*bundle](t),
		period:    max(1, now.at-s.last.at).Seconds(),
		processed: float64(now.processed - s.last.processed), emitted: float64(now.emitted - s.last.emitted),
		overtakes: t.IsSource() || p.inputOpen,
	}
	for a := range o.spent {
		o.spent[a] = (now.spent[a] - s.last.spent[a]).Seconds()
	}
	if !p.inputOpen || !p.beganAligned {
		o.waited = (now.at - max(p.sent, p.cp.Triggered)).Seconds()
	}
	return o
}

// share is the part of the period that the thread has spent on some activities.
func (o *outlook) share(activities ...trace.Activity) (share float64) {
	for _, a := range activities {
		share += o.spent[a] / o.period
	}
	return min(1, share)
}

// slack is the share of time in which the thread is not busy. It sets how fast a queue shrinks.
func (o *outlook) slack() float64 {
	return max(o.leastSlack(), o.share(trace.Idle, trace.SoftBlocked, trace.HardBlocked))
}

// leastSlack is a lower limit on slack. With less, a queue would need longer than the period to
// reach its steady length. And the load is not known more exactly than this.
func (o *outlook) leastSlack() float64 { return max(0.05, 2/math.Sqrt(4+o.processed)) }

func (o *outlook) lateness() lateness {
	t := o.t
	var reads, sends, ends float64 // when the last peer reads its barriers, sends its own, and ends its flush
	doing := trace.Processing
	for _, index := range o.Indexes {
		own := t.env.DrawsOf(t.cfg.Vertex, index)
		luck := own.Numbered(int(o.part.cp.ID))
		bundleAhead, bundleFlush := o.bundleOf(luck.Draw(0))
		batchAhead, batchFlush := o.batchOf(luck.Draw(1), own)
		costs := o.costsOf(luck.Draw(2), luck.Draw(3))
		ahead := costs + bundleAhead + batchAhead
		if o.overtakes {
			ahead = max(costs, bundleAhead, batchAhead)
		}
		read := max(0, ahead-o.waited)
		reads, sends = max(reads, read), max(sends, read+bundleFlush)
		if end := read + bundleFlush + batchFlush; end > ends {
			switch ends, doing = end, trace.Processing; {
			case batchAhead+batchFlush > max(costs, bundleAhead+bundleFlush):
				doing = trace.Sending
			case bundleAhead+bundleFlush > costs:
				doing = trace.Flushing
			}
		}
	}
	t.env.Work += work.Meter * work.Units(len(o.Indexes))
	if read := o.callsOfAll() - o.waited; read > reads {
		if reads, sends = read, max(sends, read); read > ends {
			ends, doing = read, trace.AwaitingCalls
		}
	}

	var ownBundle, ownBatch float64
	if b := o.bundle; b != nil {
		ownBundle = b.timeFor(b.records)
	}
	if b := o.batch; b != nil && (b.records > 0 || ownBundle > 0) {
		ownBatch = t.hurried(b.times.peek(1, b.meanTime(b.records), b.Spread)).Seconds()
	}
	all := seconds(ends - ownBundle - ownBatch)
	l := lateness{beforeBarrier: all, doing: doing}
	if o.batch != nil && o.batch.InSync {
		l.beforeBarrier = min(all, seconds(sends-ownBundle))
		l.inSync = all - l.beforeBarrier
	}
	l.toRead = min(l.beforeBarrier, seconds(reads))
	return l
}

func seconds(s float64) time.Duration {
	return time.Duration(max(0, min(s, maxStep.Seconds())) * float64(time.Second))
}

// costsOf is how long the costs of its records keep a peer from the barrier.
func (o *outlook) costsOf(forQueue, forBurst sim.Draw) float64 {
	busy := o.share(trace.Processing)
	if o.processed == 0 || busy <= 0 {
		return 0
	}
	// The number of records and the cost of each add alike to the variance of the work.
	cost, scale := o.spent[trace.Processing]/o.processed, 0.0
	tail := max(0, forQueue.Exponential()+sim.Log(busy))
	if o.t.cfg.Exponential {
		scale += cost / 2
	}
	if o.overtakes {
		return float64(2 * scale * tail)
	}
	if o.ByChance {
		scale += cost / 2
	} else if records := o.processed / o.period * o.Unflushed.Seconds(); records > 0 {
		// Each sender's round stops at some receiver, which is one record more or less.
		scale += float64(cost / 2 * min(1, float64(o.Rounds)/6/records))
	}
	// Some records come together with the barrier. The root of their work is near normal.
	root := math.Sqrt(max(0, float64(busy*o.Unflushed.Seconds())-scale/2)) + float64(forBurst.Normal()*math.Sqrt(scale/2))
	burst := min(float64(root*max(0, root)), float64(o.Unflushed.Seconds()*8))
	return scale*tail/o.slack() + burst
}

// fillOf draws how many records a peer's batch or bundle holds. The task's holds own. It is
// emptied when it has size records, and at each period every. times is how often the peer's has
// been full since a barrier or the period last emptied it, and more is how many more times that is
// than for the task's.
func (o *outlook) fillOf(d sim.Draw, own, size int64, every time.Duration, rate float64) (fill, times, more int64) {
	span := o.period
	if every > 0 {
		span = min(span, every.Seconds())
	}
	records := max(float64(own), rate*span)
	if size == 0 || records < float64(size) {
		records = float64(own)
	}
	if fill = own; o.ByChance {
		// A task that has had no record can still have peers that have.
		fill += int64(math.Round(d.Normal() * math.Sqrt(max(records, min(rate*span, 1)))))
	}
	if size > 0 {
		times = int64(math.Round((records - float64(own)) / float64(size)))
		more = max(-times, int64(math.Floor(float64(fill)/float64(size))))
	}
	return max(0, fill-more*size), times + more, more
}

// bundleOf is how long a peer's full bundle keeps it from the barrier, and how long its flush then takes.
func (o *outlook) bundleOf(d sim.Draw) (ahead, flush float64) {
	b := o.bundle
	if b == nil {
		return 0, 0
	}
	rate := o.processed / o.period
	fill, times, _ := o.fillOf(d, b.records, b.Size, max(b.Latency, b.Window), rate)
	if times > 0 && rate > 0 {
		since := float64(fill) / rate
		if !o.overtakes {
			since *= 1 - o.share(trace.Processing)
		}
		ahead = max(0, b.timeFor(b.Size)-since)
	}
	if o.overtakes && ahead > 0 {
		return ahead, 0
	}
	return ahead, b.timeFor(fill)
}

func (b *bundle) timeFor(records int64) float64 {
	return float64(float64(b.resultsOf(records)) * b.Cost.Seconds())
}

// batchOf is as bundleOf. The peer's sending times are those that it has in a full run.
func (o *outlook) batchOf(d sim.Draw, own sim.Stream) (ahead, flush float64) {
	b := o.batch
	if b == nil {
		return 0, 0
	}
	rate := o.emitted / o.period
	fill, full, more := o.fillOf(d, b.records, b.Size, b.Every, rate)
	times := varied{own.Named(batchDraws), b.times.drawn + more}

	// The peer's last sends were due one gap apart, and each may have delayed the next.
	records, sends := b.Size, full
	if full == 0 && b.Every > 0 && rate > 0 {
		records, sends = max(1, int64(rate*b.Every.Seconds())), int64(o.period/b.Every.Seconds())
	}
	if sends > 0 && rate > 0 {
		gap, ago := float64(records)/rate, float64(fill)/rate
		if full == 0 {
			gap, ago = b.Every.Seconds(), ((o.t.clock.Now() - b.opened) % b.Every).Seconds()
		}
		processing, end, inHand := o.share(trace.Processing, trace.Flushing, trace.FiringTimers), math.Inf(-1), 0.0
		for back := min(sends, int64(max(4, min(32, maxSends/len(o.Indexes))))) - 1; back >= 0; back-- {
			start := max(-ago-float64(float64(back)*gap), end+float64(processing*gap))
			if end = start + times.peek(-back, b.meanTime(records), b.Spread).Seconds(); start <= 0 && end > 0 {
				inHand = end
			}
			o.t.env.Work += work.Meter
		}
		if ahead = max(0, end+float64(processing*ago)); o.overtakes {
			if ahead = inHand; inHand > 0 {
				return ahead, 0 // it reads the barrier before another record
			}
		}
	}
	if fill == 0 && o.bundle == nil {
		return ahead, 0
	}
	return ahead, times.peek(1, b.meanTime(fill), b.Spread).Seconds()
}

// maxSends bounds the past sends that are drawn for all peers together.
const maxSends = 8192

// callsOfAll is the longest that a full queue of calls keeps any peer from the barrier.
func (o *outlook) callsOfAll() float64 {
	c, rate := o.t.cfg.Calls, o.emitted/o.period
	if c == nil || rate == 0 {
		return 0
	}
	draws := o.t.costs.Named("calls").Numbered(int(o.part.cp.ID))
	peers, latency, capacity := float64(len(o.Indexes)), c.Latency.Seconds(), float64(c.Capacity)
	full := o.share(trace.AwaitingCalls)
	slack := max(o.leastSlack(), min(o.slack(), 1-float64(rate*c.SecondsPerCall())))
	if c.Spread == 0 || !c.Ordered && c.Capacity > 1 {
		// Any result frees a place, so the wait for one is about exponential.
		if full <= 0 {
			return 0
		}
		wait := min(latency/capacity*max(0, draws.Draw(0).LargestExponential(peers*full)), float64(latency*(1+float64(4*c.Spread))))
		if o.overtakes {
			return wait
		}
		return wait * (1 + float64(c.Spread*c.Spread)) / 2 / slack
	}
	// A slow call stops the thread once the queue has filled behind it. So take the
	// calls of all peers by their age, and the slowest of each age.
	filling, longest, recovery := capacity/rate, 0.0, 1.0
	if !o.overtakes { // the records that come with the barrier fill it sooner
		filling, recovery = max(0, filling-o.Unflushed.Seconds()), slack
	}
	stopped, step := 0.0, latency/4
	for i := range int64(24) {
		if stopped > o.period {
			break
		}
		slowest := float64(latency * draws.Draw(i).LargestLogNormal(c.Spread, peers*rate*step))
		longest = max(longest, slowest-filling-float64((stopped+step/2)*recovery))
		stopped, step = stopped+step, float64(step*1.25)
	}
	return longest
}
