package measure

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
)

// delay is how long after its trigger a checkpoint's last barrier arrived.
type delay struct{ trigger, wait num.Seconds }

// measurePeriods looks for vertices whose bursts would explain the barriers' delays, though the plan
// describes no window. To the counters they look like a steady selectivity. Queues that are
// always full hide any burst, and other bursts confuse it.
func (j *Job) measurePeriods() {
	const most = 8
	if slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return v.Source.Backlogged || v.Window != nil || v.Bundle != nil }) {
		return
	}
	unlikeItsInput := func(v *Vertex) bool {
		return !v.IsSource() && v.Emits > 0 && (windowName.MatchString(v.Label) || !num.Near(v.Emits, v.Records(), 0.02, 0))
	}
	for _, v := range num.Last(num.Filter(j.Vertices, unlikeItsInput), most) {
		fed := j.downstream(v)
		var delays []delay
		for c, checkpoint := range j.History {
			if wait, ok := j.lastArrival(fed, c); ok && observation.Completed(checkpoint) {
				delays = append(delays, delay{num.FromMillis(checkpoint.Trigger - j.History[0].Trigger), wait})
			}
		}
		v.Period = fitPeriod(delays, utilisation(fed[1:]))
	}
}

// fitPeriod finds the period of bursts that keep their consumer busy for that
// share of the time. A barrier that meets a burst waits for its end, so the slow
// checkpoints all end at one phase of the period.
func fitPeriod(delays []delay, busyShare float64) (best num.Seconds) {
	waits := num.Map(delays, func(d delay) num.Seconds { return d.wait })
	if len(delays) < 5 || slices.Max(waits) < 3*slices.Min(waits)+queued {
		return 0
	}
	slow := num.Filter(delays, func(d delay) bool { return d.wait > slices.Min(waits)+queued/2 })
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
