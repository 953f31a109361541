// Package randomjob draws jobs for property tests.
package randomjob

import (
	"flag"
	"fmt"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/model"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// oneOf draws from a few round values, which make ties in time likely.
func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

func sometimes(t *rapid.T, label string) bool { return oneOf(t, label, false, false, false, true) }

func someTime(t *rapid.T, label string, limit time.Duration) time.Duration {
	return time.Duration(rapid.Int64Range(0, limit.Milliseconds()-1).Draw(t, label)) * ms
}

// Draw gives a small job of any shape, with any options and mishaps.
func Draw(t *rapid.T) model.Job {
	job := model.NewJob(4 * time.Second)
	job.Seed = rapid.Uint64().Draw(t, "seed")
	for i := range rapid.IntRange(1, 5).Draw(t, "vertices") {
		job.Vertices = append(job.Vertices, randomVertex(t, fmt.Sprint("v", i), job.Vertices))
	}
	randomCluster(t, &job)
	randomCheckpointing(t, &job)
	for range oneOf(t, "savepoints", 0, 0, 1, 2) {
		job.Savepoints = append(job.Savepoints, model.Savepoint{At: someTime(t, "savepoint", job.Duration)})
	}
	job.Warmup = oneOf(t, "warm-up", time.Second, 0)
	job.MaxParallelism = oneOf(t, "key groups", 0, 0, 7)
	job.Start = oneOf(t, "start", model.StartRunning, model.StartFresh)
	job.Checkpointing.InputsOnlySwitch = oneOf(t, "only inputs switch", false, false, true)
	job.Debloat.Rigid = job.Debloat.Enabled && sometimes(t, "rigid buffers")
	randomRestarts(t, &job.Restart)
	randomOperatorOptions(t, &job)
	randomPlacement(t, &job)
	randomGrowth(t, &job)
	randomMishaps(t, &job)
	return job
}

// randomRestarts never gives the job up, so that every test has one to look at.
func randomRestarts(t *rapid.T, r *model.RestartStrategy) {
	r.Type = oneOf(t, "restart", model.RestartFixedDelay, model.RestartFailureRate, model.RestartExponentialDelay)
	delay := oneOf(t, "restart delay", 0, 100*ms)
	r.FixedDelay = model.FixedDelay{Attempts: 1000, Delay: delay}
	r.FailureRate = model.FailureRate{MaxFailures: 1000, Interval: time.Second, Delay: delay}
	r.ExponentialDelay = model.ExponentialDelay{
		Initial: ms + delay, Max: 300 * ms, Multiplier: 2, Jitter: 0.2, ResetAfter: time.Second, Attempts: 1000,
	}
}

func randomVertex(t *rapid.T, name string, earlier []model.Vertex) model.Vertex {
	v := model.NewVertex(name, rapid.IntRange(1, 4).Draw(t, "parallelism"))
	v.MaxParallelism, v.Cost = oneOf(t, "own key groups", 0, 0, 0, 5), nil
	for range oneOf(t, "costs", 1, 1, v.Parallelism) {
		v.Cost = append(v.Cost, oneOf(t, "cost", 50*us, 100*us, 200*us, ms, 7*ms))
	}
	v.CostDistribution = oneOf(t, "distribution", model.Constant, model.Constant, model.Exponential)
	v.RecordSize = oneOf[model.Bytes](t, "record size", 64, 100, 333, 1024, 4096, 10_000)
	v.Selectivity = oneOf(t, "selectivity", 1, 1, 1, 0, 0.3, 2.5, 40)
	v.State.Total = oneOf(t, "state", 0, model.KiB, model.MiB)
	if sometimes(t, "state changes") {
		v.State.Changed = new(oneOf[model.BytesPerSecond](t, "changed", 0, 100<<10, 4<<20))
	}
	v.Sync = []time.Duration{oneOf(t, "sync", 0, 0, 20*ms, 150*ms)}
	v.SyncPerRecord = oneOf(t, "sync per record", 0, 0, 0, us)
	if sometimes(t, "window") {
		v.Window = &model.Window{
			Every:         oneOf(t, "every", 300*ms, time.Second),
			Records:       oneOf[int64](t, "timers", 3, 2000),
			Cost:          oneOf(t, "timer cost", 0, 100*us),
			Interruptible: rapid.Bool().Draw(t, "interruptible"),
			EventTime:     rapid.Bool().Draw(t, "event time"),
			Silent:        sometimes(t, "silent"),
		}
	}
	randomOperators(t, &v)
	if sometimes(t, "stall") {
		v.Stalls = []model.Stall{{At: someTime(t, "at", 2*time.Second), For: 200 * ms, Every: oneOf(t, "again", 0, 700*ms)}}
		if sometimes(t, "one subtask stalls") {
			v.Stalls[0].Subtask = new(v.Parallelism - 1)
		}
	}
	if len(earlier) == 0 || sometimes(t, "source") {
		for i := range oneOf(t, "phases", 0, 0, 1, 3) {
			rate := oneOf[model.Rate](t, "rate", 0, 10, 333.3, 2000, 10_000)
			v.Rate = append(v.Rate, model.Phase{At: time.Duration(i) * time.Second, Rate: rate})
			v.Backlog = oneOf[int64](t, "backlog", 0, 3001)
		}
		randomSource(t, &v)
		return v
	}
	for _, from := range rapid.Permutation(earlier).Draw(t, "from")[:min(len(earlier), oneOf(t, "inputs", 1, 1, 2, 3))] {
		v.Inputs = append(v.Inputs, randomInput(t, from, v.Parallelism))
	}
	return v
}

func randomInput(t *rapid.T, from model.Vertex, parallelism int) model.Input {
	in := model.Input{From: from.Name, Partition: oneOf(t, "partition",
		model.Hash, model.Hash, model.Hash, model.Rebalance, model.Rebalance, model.Shuffle, model.Global,
		model.Rescale, model.Forward, model.Broadcast, model.Custom)}
	in.ForceAligned = sometimes(t, "maybe forced") && sometimes(t, "forced")
	randomEdge(t, &in, parallelism)
	switch {
	case in.Partition == model.Forward && from.Parallelism != parallelism:
		in.Partition = model.Rescale
	case in.Partition == model.Hash && sometimes(t, "keys"):
		in.Keys = &model.Keys{Count: 20, Zipf: 1.1}
	case in.Partition == model.Hash && sometimes(t, "weights"):
		in.Weights = []float64{5, 1, 0, 2}[:parallelism]
	}
	return in
}

func randomCluster(t *rapid.T, job *model.Job) {
	job.Cluster.TaskManagers = oneOf(t, "taskmanagers", 1, 2, 4, 0)
	job.Cluster.Slots = oneOf(t, "slots", 1, 3)
	job.Cluster.Storage.Latency = oneOf(t, "storage latency", 2*ms, 0, 30*ms)
	job.Cluster.Network.Latency = oneOf(t, "latency", 200*us, 200*us, 0, 5*ms)
	job.Cluster.Network.Bandwidth = oneOf[model.BytesPerSecond](t, "bandwidth", 0, 0, 0, 1<<20)
	job.Cluster.Storage.Bandwidth = oneOf[model.BytesPerSecond](t, "file bandwidth", 400<<20, 2<<20)
	job.Cluster.Storage.TotalBandwidth = oneOf[model.BytesPerSecond](t, "total bandwidth", 0, 0, 8<<20)

	b := &job.Buffers
	b.SegmentSize = oneOf(t, "segment size", 4*model.KiB, 32*model.KiB)
	b.Timeout = oneOf(t, "buffer timeout", 100*ms, 100*ms, 10*ms, 0)
	b.Adaptive, b.Traverse = sometimes(t, "adaptive"), oneOf(t, "traverse", 4, 2)
	b.TimeoutEnabled = !sometimes(t, "no flusher")
	if sometimes(t, "buffer counts") {
		b.PerChannel = rapid.IntRange(0, 3).Draw(t, "per channel")
		b.FloatingPerGate = rapid.IntRange(1, 8).Draw(t, "floating")
		b.MaxPerChannel = rapid.IntRange(2, 10).Draw(t, "max per channel")
		b.Overdraft = rapid.IntRange(0, 5).Draw(t, "overdraft")
		b.RequiredPerGate = oneOf(t, "required per gate", 0, 0, 1, 4)
	}
	if sometimes(t, "debloat") {
		job.Debloat = model.Debloat{
			Enabled: true, Period: 50 * ms, Target: 200 * ms,
			Samples:          oneOf(t, "samples", 20, 2),
			ThresholdPercent: oneOf(t, "threshold", 25, 0),
			MinSize:          oneOf[model.Bytes](t, "least buffer", 256, 16),
			StartingSize:     oneOf(t, "first buffer", model.KiB, b.SegmentSize),
		}
	}
}

func randomCheckpointing(t *rapid.T, job *model.Job) {
	c := &job.Checkpointing
	c.Interval = oneOf(t, "interval", 100*ms, 500*ms)
	c.MinPause = oneOf(t, "min pause", 0, 0, 200*ms)
	c.Timeout = oneOf(t, "timeout", time.Minute, 600*ms, 60*ms)
	c.TolerableFailures = oneOf(t, "tolerable", 1000, 1000, 2)
	c.SubtasksPerFile = oneOf(t, "per file", 5, 1, 2)
	c.Incremental = rapid.Bool().Draw(t, "incremental")
	c.InlineThreshold = oneOf(t, "inline", 20*model.KiB, 0)
	c.InterruptibleTimers = rapid.Bool().Draw(t, "interruptible timers")
	switch oneOf(t, "policy", "unaligned", "timeout", "timeout", "aligned", "at-least-once") {
	case "unaligned":
		c.Unaligned = true
	case "timeout":
		c.Unaligned, c.AlignedTimeout = true, oneOf(t, "aligned timeout", ms, 30*ms, 200*ms)
	case "at-least-once":
		c.Mode = model.AtLeastOnce
		fallthrough
	default:
		c.MaxConcurrent = oneOf(t, "concurrent", 1, 3)
	}
}

// Tests draw the same jobs each time, so that a failure always has a cause in the
// change under test. -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }
