package randomjob

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// dice draws the parts of one wide job.
type dice struct{ *rand.Rand }

func pick[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// Wide gives a job of parallelism 64 to 160, as people run them: a pipeline with
// one slow vertex, and some of the things that set jobs apart. Most have a random
// cost, batch or latency. It has aligned checkpoints, and a full run of it takes seconds.
func Wide(seed uint64) model.Job {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	job := model.NewJob(5 * time.Minute)
	job.Failover.PromptCheckpoint = false // as in the stored full runs of these jobs
	job.Seed = seed
	job.Cluster.TaskManagers, job.Cluster.Slots = 0, pick(d, 2, 4, 4, 8, 16)
	job.Cluster.Storage = model.Storage{Latency: pick(d, 10*ms, 100*ms), Bandwidth: pick[model.BytesPerSecond](d, 50<<20, 200<<20)}
	if d.oneIn(4) {
		job.Cluster.Storage.TotalBandwidth = 1 << 30
	}
	job.Checkpointing.Interval = pick(d, 15*time.Second, 30*time.Second)
	job.Checkpointing.Timeout = pick(d, 10*time.Minute, 10*time.Minute, 10*time.Minute, 20*time.Second)
	job.Debloat.Enabled = d.oneIn(6)
	job.Table = model.Table{MiniBatch: true, MiniBatchSize: 500, MiniBatchLatency: 2 * time.Second}
	fails := d.oneIn(5)

	width, length := 64+d.IntN(97), 2+d.IntN(3)
	slow, cost := 1+d.IntN(length-1), pick(d, ms, 2*ms)
	if job.Debloat.Enabled {
		// Its queues are short, and its small buffers make a full run slow.
		cost, job.Duration, job.Warmup, job.Checkpointing.Interval = 4*cost, 80*time.Second, 20*time.Second, 10*time.Second
	}
	if fails {
		job.Failures = []model.Failure{{At: job.Duration * 7 / 15}}
	}
	for i := range length {
		v := model.NewVertex(fmt.Sprint("v", i), width)
		if d.oneIn(4) {
			v.Parallelism = 64 + d.IntN(97)
		}
		v.RecordSize, v.Cost = pick[model.Bytes](d, 1000, 2000, 4000), []time.Duration{pick(d, 20*us, 200*us)}
		if i == slow {
			v.Cost[0] = cost
			v.State.Total = pick(d, 0, model.GiB, 10*model.GiB)
		}
		if i > 0 {
			v.Inputs = []model.Input{d.input(job.Vertices[i-1], v, i == slow)}
			d.operators(&v, i == slow)
		}
		job.Vertices = append(job.Vertices, v)
	}
	d.arrivals(&job.Vertices[0], model.Rate(job.Vertices[slow].Parallelism)/model.Rate(cost.Seconds()))
	return job
}

func (d dice) input(from, to model.Vertex, slow bool) model.Input {
	in := model.Input{From: from.Name, Partition: pick(d, model.Hash, model.Hash, model.Hash, model.Rebalance, model.Shuffle, model.Rescale)}
	switch {
	case in.Partition == model.Rescale && from.Parallelism == to.Parallelism:
		in.Partition = model.Forward
	case in.Partition != model.Hash || !slow:
	case d.oneIn(3):
		in.Keys = &model.Keys{Count: pick(d, 5000, 100_000), Zipf: pick(d, 0, 0.6, 0.8)}
	case d.IntN(3) == 0:
		in.Weights = slices.Repeat([]float64{1}, to.Parallelism)
		in.Weights[d.IntN(to.Parallelism)] = pick(d, 2.0, 5)
	}
	return in
}

func (d dice) operators(v *model.Vertex, slow bool) {
	p := int64(v.Parallelism)
	switch d.IntN(12) {
	case 0:
		v.Selectivity, v.Window = 0, &model.Window{Every: 10 * time.Second, Records: 2000 * p, Cost: 50 * us, EventTime: d.oneIn(2)}
	case 1:
		v.Selectivity = pick(d, 0.3, 3)
	case 2:
		v.Bundle = &model.Bundle{Keys: 1000 * p, Cost: 20 * us}
	case 3, 4, 5:
		v.Batch = &model.Batch{Size: pick[int64](d, 500, 5000), Latency: pick(d, 100*ms, 300*ms), Spread: pick(d, 0, 0.5, 1), InSync: d.oneIn(4)}
	case 6, 7:
		v.Async = &model.Async{Capacity: 50, Latency: 20 * ms, Spread: pick(d, 0.5, 1), Ordered: d.oneIn(2)}
	}
	if d.oneIn(4) {
		v.CostDistribution = model.Exponential
	}
	if slow && d.oneIn(5) {
		v.Cost = slices.Repeat(v.Cost, v.Parallelism)
		v.Cost[d.IntN(v.Parallelism)] *= 3
	}
}

// arrivals gives a source an endless log, or rates around what the job can take.
func (d dice) arrivals(v *model.Vertex, capacity model.Rate) {
	switch d.IntN(6) {
	case 0, 3:
		v.Rate = []model.Phase{{Rate: capacity / pick[model.Rate](d, 3, 4)}}
	case 1:
		v.Rate = []model.Phase{{Rate: capacity / 4}, {At: time.Minute, Rate: 2 * capacity}, {At: 3 * time.Minute, Rate: capacity / 4}}
	case 2:
		v.Rate, v.Backlog = []model.Phase{{Rate: capacity / 2}}, int64(600*capacity)
		for i := range v.Parallelism * 3 / 2 {
			v.Splits = append(v.Splits, model.Split{Share: float64(1 + i%3)})
		}
	}
}
