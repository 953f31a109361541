package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

// measures is what a run keeps on its way, for the figures that sum it up.
type measures struct {
	atWarmup []task.Meter
	latency  histogram
	lags     []lagTracker
}

func newResult(policy string) *Result {
	return &Result{
		Policy:      policy,
		Outcome:     JobRunning,
		Throughput:  map[string]Rate{},
		Vertices:    map[string]Load{},
		Lag:         map[string]Lag{},
		Restarts:    []Restart{},
		Recoveries:  []Recovery{},
		Checkpoints: []Checkpoint{},
	}
}

func (s *simulation) startMeasuring() {
	s.clock.At(s.plan.Warmup, func() { s.measures.atWarmup = slices.Clone(s.readMeters()) })
	s.startLag()
}

func (s *simulation) readMeters() []task.Meter {
	for _, t := range s.current.tasks {
		t.Thread()
	}
	return s.meters
}

// finish sums the run up, at its end.
func (s *simulation) finish() *Result {
	r, meters := s.result, s.readMeters()
	for i, v := range s.plan.Vertices {
		r.Throughput[v.Name], r.Vertices[v.Name] = s.vertexLoad(v, s.plan.First[i], meters)
	}
	s.finishLag()
	r.Latency = Latency{
		P50:     millis(s.measures.latency.quantile(50)),
		P99:     millis(s.measures.latency.quantile(99)),
		Samples: s.measures.latency.samples,
	}
	s.stop(coordinator.RunEnded)
	slices.SortFunc(r.Checkpoints, func(a, b Checkpoint) int { return cmp.Compare(a.ID, b.ID) })
	return r
}

func (s *simulation) vertexLoad(v Vertex, first int, meters []task.Meter) (Rate, Load) {
	var load Load
	var records, busy, blocked float64
	for i := first; i < first+v.Parallelism; i++ {
		now, then := &meters[i], &s.measures.atWarmup[i]
		spent := func(activities ...trace.Activity) (sum float64) {
			for _, a := range activities {
				sum += float64(now.Spent[a] - then.Spent[a])
			}
			return sum
		}
		busy += spent(trace.Processing, trace.FiringTimers, trace.Syncing, trace.Stalled)
		blocked += spent(trace.SoftBlocked, trace.HardBlocked)
		if len(v.Inputs) == 0 {
			records += float64(now.Emitted - then.Emitted)
		} else {
			records += float64(now.Processed - then.Processed)
		}
		load.Records += s.inEffect(i)
	}
	period := float64(s.plan.Duration - s.plan.Warmup)
	total := period * float64(v.Parallelism)
	load.Busy, load.Backpressured = sixPlaces(busy/total), sixPlaces(blocked/total)
	load.Idle = sixPlaces(max(0, 1-load.Busy-load.Backpressured))
	return Rate(sixPlaces(records / period * float64(time.Second))), load
}

func sixPlaces(x float64) float64 { return math.Round(x*1e6) / 1e6 }
