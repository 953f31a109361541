package measure

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	defaultCost num.Seconds = 1e-6
	// overhead is the busy share that a subtask may have with no work to speak of.
	overhead = 0.015
	// Loaded is the busy share from which the work outweighs the overhead.
	Loaded = 0.05
	// Saturated is the busy share of a subtask that limits the job.
	Saturated = 0.97
)

// measureWork finds the time that a record takes: busy time, less the snapshots', over records.
func (j *Job) measureWork(v *Vertex) {
	mark := sketch.Measured("busy time over records")
	if v.Counted && v.timed() {
		// Where the job has changed, only the last minute shows who is slow now, and not over how many records.
		v.Untimed = j.trend == fellBehind && v.Most(func(s observation.Subtask) float64 { return s.BusyNow.Value }) > 4*Loaded
		shares := make([]float64, len(v.Subtasks))
		for i, s := range v.Subtasks {
			busy, syncing := num.Pick(v.Untimed, s.BusyNow.Value, v.busyShare(s)), j.snapshotRate(s)*num.Mean(num.Map(v.AcksOf(i), observation.Sync))
			v.Syncing, shares[i] = v.Syncing+min(syncing, busy), max(busy-float64(syncing), busy/50)
			if v.Source.Paced {
				shares[i] = min(shares[i], j.CPU.Used/v.Parallelism())
			}
		}
		if v.Work = num.Sum(shares); v.Records() > 0 {
			v.Costs = costsOf(v, shares)
		}
		if busiest := slices.Max(shares); v.Source.Paced {
			mark = sketch.Guessed("an upper bound, from the CPU time; its busy time is mostly its wait for the next record")
		} else if !v.Subtasks[0].Busy.Known {
			mark = sketch.Guessed("it has no busy time; this is from its other times")
		} else if busiest < Loaded {
			mark = sketch.Guessed("an upper bound, as it is only %s%% busy, much of it overhead", units.Number(units.Round(100*busiest, 1)))
		}
	}
	if v.Costs == nil {
		var cost num.Seconds
		cost, mark = j.guessCost(v)
		v.Costs = []num.Seconds{cost}
	}
	j.Values.Set(v.At, "cost", sketch.PerSubtask(v.Costs, sketch.Cost), mark)
}

// timed reports whether there is a way to tell how busy a vertex is.
func (v *Vertex) timed() bool {
	s := v.Subtasks[0]
	return s.Busy.Known || s.BusyNow.Known || !v.IsSource() && s.Idle.Known && s.Backpressured.Known
}

func (v *Vertex) busyShare(s observation.Subtask) float64 {
	if share := num.FirstKnown(s.Busy, s.BusyNow); share.Known || v.IsSource() {
		return share.Value
	}
	return max(0, 1-s.Idle.Value-s.Backpressured.Value)
}

// snapshotRate is how many snapshots a second a subtask's counters include.
func (j *Job) snapshotRate(s observation.Subtask) float64 {
	if j.flink.Checkpoints == nil {
		return 0
	}
	counts := j.flink.Checkpoints.Counts
	rate, all := num.Ratio(1, j.Gap), num.Ratio(float64(counts.Completed+counts.Failed), s.Span)
	return num.Pick(rate == 0 || all < rate+num.Ratio(1, s.Span), all, rate) // the counters may cover the job's whole life
}

// costsOf gives one cost for all subtasks, unless some differ by more than noise.
func costsOf(v *Vertex, shares []float64) []num.Seconds {
	busiest := slices.Max(shares)
	costs := make([]num.Seconds, len(shares))
	var time, records float64
	for i, s := range v.Subtasks {
		if costs[i] = num.Ratio(shares[i], s.Handled); shares[i] >= busiest/2 {
			time, records = time+shares[i], records+s.Handled
		}
	}
	alike := func(i int, cost num.Seconds) bool {
		s := v.Subtasks[i]
		noise := 0.03 + num.Ratio(overhead, shares[i]) + num.Ratio(2, s.Handled*s.Span)
		return costs[i] == 0 || shares[i] < Loaded && costs[i] > cost || math.Abs(costs[i]-cost) <= noise*cost
	}
	pooled, usual := num.Ratio(time, records), stats.Median(num.Filter(costs, func(c num.Seconds) bool { return c > 0 }))
	each, differ := slices.Clone(costs), false
	for i := range costs {
		if differ = differ || !alike(i, pooled); alike(i, usual) {
			each[i] = usual
		}
	}
	return num.Pick(!differ || busiest < 2*Loaded || slices.Min(each) == slices.Max(each), []num.Seconds{pooled}, each)
}

// guessCost does without busy time. Only the bottleneck's cost matters much, and
// the checkpoints show which vertex that is.
func (j *Job) guessCost(v *Vertex) (num.Seconds, sketch.Mark) {
	switch hottest := v.Most(observation.Handled); {
	case v.Counted && hottest == 0:
		return defaultCost, sketch.Default("it has had no records")
	case v != j.slowest():
		return defaultCost, sketch.Guessed("it has no busy time, and no barrier queues for it")
	case hottest > 0:
		return 1 / hottest, sketch.Guessed("it has no busy time, but barriers queue for it, so it is saturated")
	}
	v.Untimed = true
	records := num.Sum(num.Map(v.Inputs, func(e *Edge) float64 { return j.capacity(e) / 2 / e.Size }))
	return num.Ratio(slices.Max(j.waits(v))*v.Parallelism(), records), sketch.Guessed("it has no counters")
}
