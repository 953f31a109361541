package importer

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	defaultCost seconds = 1e-6
	// overhead is the busy share that a subtask may have with no work to speak of.
	overhead = 0.015
	// loaded is the busy share from which the work outweighs the overhead.
	loaded = 0.05
	// nearlyAll is the most of the busy time that is taken from the records.
	nearlyAll = 0.98
)

// inferCost finds the time that a record takes: busy time, less the snapshots',
// over records.
func (j *job) inferCost(v *vertex) {
	if !v.counted || !v.timed() {
		j.guessCost(v)
		return
	}
	shares, mark := make([]float64, len(v.subtasks)), measured("busy time over records")
	// Where the job has changed, only the last minute shows who is slow now. How
	// many records that minute had is left to the fit.
	v.scalesCost = j.trend == fellBehind && v.most(func(s subtask) float64 { return s.busyNow.Value }) > 4*loaded
	for i, s := range v.subtasks {
		if shares[i] = v.busyShare(s); v.scalesCost {
			shares[i] = s.busyNow.Value
		}
		syncing := j.snapshotRate(s) * meanOf(mapped(v.acksOf(i), syncOf))
		v.syncShare += min(syncing, shares[i])
		shares[i] = max(shares[i]-float64(syncing), shares[i]/50)
	}
	if v.busyShares = shares; v.total(handled) == 0 {
		j.guessCost(v)
		return
	}
	switch busiest := slices.Max(shares); {
	case v.scalesCost:
		mark = guessed("the last minute's busy time, over records at a rate fitted to the checkpoints")
	case !v.subtasks[0].busy.Known:
		mark = guessed("it has no busy time; this is from its other times")
	case busiest < loaded:
		mark = guessed("an upper bound, as it is only %s%% busy, much of it overhead", units.Number(units.Round(100*busiest, 1)))
	}
	v.cost.set(costsOf(v, shares), mark)
}

// work is a vertex's busy time that is still counted as its records' cost, in threads.
func (v *vertex) work() float64 { return sum(v.busyShares) * (1 - v.claimed) }

// claim takes a part of that time from the records, for an operator that spends it
// in another way, and returns it.
func (v *vertex) claim(part float64) float64 {
	taken := v.work() * part
	v.claimed += (1 - v.claimed) * part
	if records := v.total(handled); records > 0 && taken > 0 {
		v.cost.value = []seconds{v.work() / records}
		if part == nearlyAll {
			v.cost.mark = guessed("what is left of the busy time")
		}
	}
	return taken
}

// timed reports whether there is a way to tell how busy a vertex is.
func (v *vertex) timed() bool {
	s := v.subtasks[0]
	return s.busy.Known || s.busyNow.Known || !v.isSource() && s.idle.Known && s.backpressured.Known
}

func (v *vertex) busyShare(s subtask) float64 {
	if share := firstKnown(s.busy, s.busyNow); share.Known || v.isSource() {
		return share.Value
	}
	return max(0, 1-s.idle.Value-s.backpressured.Value)
}

// snapshotRate is how many snapshots a second a subtask's counters include.
func (j *job) snapshotRate(s subtask) float64 {
	rate := ratio(1, j.triggerGap())
	if j.Checkpoints == nil {
		return 0
	}
	all := ratio(float64(j.Checkpoints.Counts.Completed+j.Checkpoints.Counts.Failed), s.span)
	if rate == 0 || all < rate+ratio(1, s.span) { // the counters cover the job's whole life
		return all
	}
	return rate
}

// costsOf gives one cost for all subtasks, unless some differ by more than noise.
func costsOf(v *vertex, shares []float64) []seconds {
	busiest := slices.Max(shares)
	costs := make([]seconds, len(shares))
	var time, records float64
	for i, s := range v.subtasks {
		if costs[i] = ratio(shares[i], s.handled); shares[i] >= busiest/2 {
			time, records = time+shares[i], records+s.handled
		}
	}
	alike := func(i int, cost seconds) bool {
		s := v.subtasks[i]
		noise := 0.03 + ratio(overhead, shares[i]) + ratio(2, s.handled*s.span)
		return costs[i] == 0 || shares[i] < loaded && costs[i] > cost || math.Abs(costs[i]-cost) <= noise*cost
	}
	pooled, usual := ratio(time, records), stats.Median(filtered(costs, func(c seconds) bool { return c > 0 }))
	each, differ := slices.Clone(costs), false
	for i := range costs {
		if differ = differ || !alike(i, pooled); alike(i, usual) {
			each[i] = usual
		}
	}
	if !differ || busiest < 2*loaded || slices.Min(each) == slices.Max(each) {
		return []seconds{pooled}
	}
	return each
}

// guessCost does without busy time. Only the bottleneck's cost matters much, and
// the checkpoints show which vertex that is.
func (j *job) guessCost(v *vertex) {
	switch hottest := v.most(handled); {
	case v.counted && hottest == 0:
		v.cost.set([]seconds{defaultCost}, byDefault("it has had no records"))
	case v != j.slowest():
		v.cost.set([]seconds{defaultCost}, guessed("it has no busy time, and no barrier queues for it"))
	case hottest > 0:
		v.cost.set([]seconds{1 / hottest}, guessed("it has no busy time, but barriers queue for it, so it is saturated"))
	default:
		records := sum(mapped(v.inputs, func(e *edge) float64 { return j.capacity(e) / 2 / e.size }))
		v.scalesCost = true
		v.cost.set([]seconds{ratio(slices.Max(j.waits(v))*v.parallelism(), records)}, guessed("it has no counters; fitted to the checkpoints"))
	}
}
