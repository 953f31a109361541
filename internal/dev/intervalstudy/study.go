package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
)

type seconds float64

const (
	betweenFailures seconds = 600 // as in jobs.yaml
	seeds                   = "20"
)

// grid has the intervals that are tried beside those of the formulas.
var grid = []seconds{2, 10, 15, 20, 30, 40, 60, 75, 120, 180}

// costKind is a figure that one might put in a formula as a checkpoint's cost.
type costKind string

const (
	syncPhase costKind = "sync"
	duration  costKind = "duration"
	measured  costKind = "measured" // the working time that each checkpoint takes away
)

// young is Young's best interval, to a whole second.
func young(cost seconds) seconds {
	return seconds(math.Round(math.Sqrt(float64(2 * cost * betweenFailures))))
}

// daly is Daly's higher-order estimate plus the cost, since Flink's interval runs from trigger to trigger.
func daly(cost seconds) seconds {
	x := float64(cost / (2 * betweenFailures))
	return seconds(math.Round(math.Sqrt(float64(2*cost*betweenFailures)) * (1 + math.Sqrt(x)/3 + x/9)))
}

// study is one job, run at many intervals.
type study struct {
	costs     map[costKind]seconds
	intervals []seconds // rising
	runs      map[seconds]figures
}

func newStudy(j job, kinds []costKind) (s study, err error) {
	if s.costs, err = costs(j); err != nil {
		return s, err
	}
	s.intervals = slices.Clone(grid)
	for _, kind := range kinds {
		s.intervals = append(s.intervals, young(s.costs[kind]), daly(s.costs[kind]))
	}
	slices.Sort(s.intervals)
	s.intervals = slices.Compact(s.intervals)
	s.runs, err = j.sweep(s.intervals, []column{useful, restarts, recovery}, "--seeds", seeds)
	return s, err
}

// costs compares a run with checkpoints to one without. Neither has failures.
func costs(j job) (map[costKind]seconds, error) {
	const interval, never seconds = 120, 1e6
	runs, err := j.sweep([]seconds{interval, never}, []column{throughput, syncMs, durationMs}, "--set", "mean-time-between-failures=null")
	if err != nil {
		return nil, err
	}
	with, without := runs[interval], runs[never]
	return map[costKind]seconds{
		syncPhase: seconds(with.mean(syncMs) / 1000),
		duration:  seconds(with.mean(durationMs) / 1000),
		measured:  seconds(max(0, 1-with.mean(throughput)/without.mean(throughput))) * interval,
	}, nil
}

// best is the interval with the most useful work, and the shortest of those that are equal.
func (s study) best() seconds {
	return slices.MaxFunc(s.intervals, func(a, b seconds) int { return cmp.Compare(s.runs[a].mean(useful), s.runs[b].mean(useful)) })
}

// bestWithTies adds the span of the intervals that are within their margin of the best.
func (s study) bestWithTies() string {
	tied := slices.DeleteFunc(slices.Clone(s.intervals), func(interval seconds) bool {
		lost := s.loss(interval)
		return lost.percent > lost.margin
	})
	if len(tied) == 1 {
		return fmt.Sprintf("%.0f s", s.best())
	}
	return fmt.Sprintf("%.0f s (%.0f to %.0f)", s.best(), tied[0], tied[len(tied)-1])
}

// loss is a share of the best interval's useful work, with Student's 95% margin.
type loss struct{ percent, margin float64 }

func (l loss) String() string { return fmt.Sprintf("%.2f ± %.2f%%", l.percent, l.margin) }

// loss pairs the runs by seed, since a seed has the same failures at every interval.
func (s study) loss(interval seconds) loss {
	best := s.runs[s.best()]
	var lost []float64
	for seed, work := range s.runs[interval][useful] {
		lost = append(lost, 100*(best[useful][seed]-work)/best.mean(useful))
	}
	band := summary.SignedBandOf(lost)
	return loss{band.Mean, band.High - band.Mean}
}
