package barrier_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// young takes aligned checkpoints, as often as Young's formula says.
func young() barrier.Spec {
	spec := barrier.Aligned()
	spec.Name = "young"
	spec.NextStart = func(h barrier.History) time.Duration {
		// The cost is the sync phase. Took would add the barrier's wait, which stops no work.
		cost := h.Sync.Seconds()
		// One more failure is counted, so that there is an estimate before the first.
		between := h.Now.Seconds() / float64(h.Failures+1)
		return time.Duration(math.Sqrt(2*cost*between) * float64(time.Second))
	}
	return spec
}

// usefulShare is the part of its time that a failing job spends on work that it keeps. A snapshot
// stops it for 1 s and failures are 200 s apart, so the best interval is 20 s.
func usefulShare(policy barrier.Spec, interval time.Duration, seed uint64) float64 {
	const cost = 100 * time.Millisecond
	archive := model.NewVertex("archive", 1)
	archive.RecordSize = 8 * model.KiB
	index := model.NewVertex("index", 1)
	index.Cost, index.Sync = []time.Duration{cost}, []time.Duration{time.Second}
	index.Inputs = []model.Input{{From: "archive", Partition: model.Hash}}

	job := model.NewJob(4 * time.Hour)
	job.Vertices, job.Seed, job.Warmup = []model.Vertex{archive, index}, seed, 0
	job.Policy, job.Checkpointing.Interval = policy, interval
	job.MeanTimeBetweenFailures = 200 * time.Second
	job.Restart.Type = model.RestartFixedDelay
	job.Restart.FixedDelay.Attempts, job.Restart.FixedDelay.Delay = 1000, time.Second

	result, err := model.Run(context.Background(), job, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return float64(result.UsefulThroughput["index"]) * cost.Seconds()
}

// A policy can choose the interval as the job runs. This one makes up for a badly chosen one.
func ExampleSpec_nextStart() {
	for _, policy := range []barrier.Spec{barrier.Aligned(), young()} {
		fmt.Printf("%s: %.0f%% useful work\n", policy.Name, 100*usefulShare(policy, 3*time.Second, 1))
	}
	// Output:
	// aligned: 78% useful work
	// young: 89% useful work
}

func TestYoungBeatsABadInterval(t *testing.T) {
	for seed := range uint64(3) {
		best := usefulShare(barrier.Aligned(), 20*time.Second, seed)
		// The job's own interval holds after each restart, so one that is too long still costs some work.
		for interval, shortfall := range map[time.Duration]float64{3 * time.Second: 0.02, 2 * time.Minute: 0.1} {
			fixed, adaptive := usefulShare(barrier.Aligned(), interval, seed), usefulShare(young(), interval, seed)
			if adaptive < fixed+0.08 || adaptive < best-shortfall {
				t.Errorf("seed %d, from %v: %.3f useful work, against %.3f if fixed and %.3f at best", seed, interval, adaptive, fixed, best)
			}
		}
	}
}
