package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// checkpointCost is the time's worth of throughput that one checkpoint takes from a job.
type checkpointCost struct {
	seconds float64 // 0 if the runs are too short to show it
	// It is measured between these two intervals, as they were typed.
	often, seldom string
	between       time.Duration // the job's failures, on average
}

// checkpointCost is false unless the series is over the interval, and fails at random. Without
// those failures, throughput falls in a straight line with the checkpoints that a second has.
// The line goes through the two intervals with the most checkpoints and the fewest.
func (s *series) checkpointCost() (checkpointCost, bool) {
	type sample struct {
		value                   string
		throughput, checkpoints float64
	}
	var samples []sample
	var cost checkpointCost
	for i, rows := range s.points {
		if !s.axis.isInterval() || slices.ContainsFunc(rows, func(r Row) bool { return r.random == nil || r.random.expected == nil }) {
			continue
		}
		mean := sample{value: s.axis.Values[i]}
		for _, r := range rows {
			mean.throughput += r.random.throughput / float64(len(rows))
			mean.checkpoints += r.random.checkpoints / float64(len(rows))
			cost.between = r.random.between
		}
		samples = append(samples, mean)
	}
	if len(samples) < 2 {
		return cost, false
	}
	byCheckpoints := func(a, b sample) int { return cmp.Compare(a.checkpoints, b.checkpoints) }
	often, seldom := slices.MaxFunc(samples, byCheckpoints), slices.MinFunc(samples, byCheckpoints)
	cost.often, cost.seldom = often.value, seldom.value
	if lost := seldom.throughput - often.throughput; lost > s.blur(cost)*seldom.throughput && often.checkpoints > seldom.checkpoints {
		records := lost / (often.checkpoints - seldom.checkpoints)
		cost.seconds = records / (seldom.throughput + float64(records*seldom.checkpoints))
	}
	return cost, true
}

// youngDaly gives the textbook's interval. It leaves out all of a recovery but the redone work.
func (c checkpointCost) youngDaly() string {
	if c.seconds == 0 {
		return "Young and Daly's formula gives no interval, since a checkpoint takes no throughput that these runs can measure."
	}
	spell := func(seconds float64) string { return units.Millis(model.Millis(units.Round(1000*seconds, 3))) }
	return fmt.Sprintf("Young and Daly's interval is sqrt(2 × %s × %s) = %s. The cost of %[1]s is the throughput time that one checkpoint takes, from the runs at %[4]s and %[5]s without failures.",
		spell(c.seconds), units.Duration(c.between), spell(math.Sqrt(2*c.seconds*c.between.Seconds())), c.often, c.seldom)
}
