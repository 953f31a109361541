package propose

import (
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observe"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
)

// delay is how long after its trigger a checkpoint's last barrier arrived.
type delay struct{ trigger, wait num.Seconds }

// mayHideWindow is for a vertex whose bursts would explain the barriers' delays, though the plan
// describes no window. To the counters they look like a steady selectivity. Queues that are
// always full hide any burst.
func mayHideWindow(v *vertex) float64 {
	unlikeItsInput := measure.WindowName.MatchString(v.Label) || !num.Near(v.Emits, v.Records(), 0.02, 0)
	if v.IsSource() || v.Emits == 0 || !unlikeItsInput || v.explained() || v.bursts || v.batches ||
		slices.ContainsFunc(v.job.Vertices, func(w *measure.Vertex) bool { return w.Source.Backlogged || w.Window != nil }) {
		return 0
	}
	return num.Pick(v.period() > 0, 0.6, 0)
}

func unnamedWindow(v *vertex) {
	every := v.period()
	v.set("window.every", sketch.Duration(every), sketch.Fitted("the slow checkpoints end at this period, as behind a burst"))
	v.set("window.records", sketch.Count(v.Emits*every), sketch.Guessed("all of a period's output"))
	v.set("window.interruptible", strconv.FormatBool(v.job.Interruptible(v.Head())), sketch.Guessed("by its name, in this version of Flink"))
	v.values.Unset(v.At, "selectivity")
}

// period is 0 if the delays have none.
func (v *vertex) period() num.Seconds {
	fed := v.job.Downstream(v.Vertex)
	var delays []delay
	for c, checkpoint := range v.job.History {
		if wait, ok := v.job.LastArrival(fed, c); ok && observe.Completed(checkpoint) {
			delays = append(delays, delay{num.FromMillis(checkpoint.Trigger - v.job.History[0].Trigger), wait})
		}
	}
	return fitPeriod(delays, measure.Utilisation(fed[1:]))
}

// fitPeriod finds the period of bursts that keep their consumer busy for that
// share of the time. A barrier that meets a burst waits for its end, so the slow
// checkpoints all end at one phase of the period.
func fitPeriod(delays []delay, busyShare float64) (best num.Seconds) {
	waits := num.Map(delays, func(d delay) num.Seconds { return d.wait })
	if len(delays) < 5 || slices.Max(waits) < 3*slices.Min(waits)+measure.Queued {
		return 0
	}
	slow := num.Filter(delays, func(d delay) bool { return d.wait > slices.Min(waits)+measure.Queued/2 })
	mean := num.Mean(waits)
	// A period must explain nine tenths of the variance.
	least := num.Sum(num.Map(waits, func(w num.Seconds) float64 { return float64((w - mean) * (w - mean)) })) / 10
	for every := 0.5; len(slow) >= 2 && every <= slow[len(slow)-1].trigger-slow[0].trigger+slices.Max(waits) && every <= 3600; every = nextPeriod(every) {
		for _, d := range slow {
			if misfit := burstMisfit(delays, every, d.trigger+d.wait, busyShare*every); misfit < least {
				best, least = every, misfit
			}
		}
	}
	return best
}

// nextPeriod steps through the periods that people choose.
func nextPeriod(every num.Seconds) num.Seconds {
	switch {
	case every < 20:
		return every + 0.5
	case every < 120:
		return every + 1
	}
	return every + 30
}

// burstMisfit is the squared error of bursts of that length, one of which ends at end.
func burstMisfit(delays []delay, every, end, length num.Seconds) (total float64) {
	for _, d := range delays {
		left := math.Mod(math.Mod(end-d.trigger, every)+every, every)
		misfit := float64((d.wait - left) * (d.wait - left))
		if outside := float64(d.wait * d.wait); left > 1.1*length {
			misfit = outside
		} else if left > 0.85*length { // the length is only about right
			misfit = min(misfit, outside)
		}
		total += misfit
	}
	return total
}
