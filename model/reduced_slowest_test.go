package model_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// The median of the longest of 128 log-normal draws is their quantile 0.5^(1/128),
// which is 2.55 standard deviations up: 1.77 s for a mean of 300 ms and a spread of 1.
func TestAReducedRunWaitsForTheSlowestFlush(t *testing.T) {
	job, source, sink := wide(128)
	job.Duration, job.Checkpointing.Interval = time.Hour, 10*time.Second
	source.RecordSize, source.Rate = 500, []model.Phase{{Rate: 20_000}}
	sink.Cost, sink.Batch = []time.Duration{20 * us}, &model.Batch{Size: 5000, Latency: 300 * ms, Spread: 1}
	result := runWith(t.Context(), t, *job, model.Coarsest)
	near(t, "the median duration", medianDuration(t, result), 1770, 7)
	near(t, "the throughput", result.Throughput["sink"], 20_000, 0.1)
	near(t, "the busy share", result.Vertices["sink"].Busy, 0.3/10+20_000*20e-6/128, 10)
}

func medianDuration(t *testing.T, r *model.Result) float64 {
	var durations []float64
	for _, c := range steady(t, r) {
		durations = append(durations, float64(c.Duration))
	}
	return stats.Median(durations)
}

func TestEveryRandomWaitKeepsItsExtreme(t *testing.T) {
	effort.Slow(t)
	exponential := func(v *model.Vertex) { v.Cost[0], v.CostDistribution = 50*ms, model.Exponential }
	batch := func(b model.Batch) func(*model.Vertex) { return func(v *model.Vertex) { v.Batch = &b } }
	async := func(a model.Async) func(*model.Vertex) { return func(v *model.Vertex) { v.Async = &a } }
	waits := map[string]func(*model.Vertex){
		"flush":            batch(model.Batch{Latency: 200 * ms, Spread: 1}),
		"flush in sync":    batch(model.Batch{Latency: 200 * ms, Spread: 1, InSync: true}),
		"batch in hand":    batch(model.Batch{Size: 10, Latency: 200 * ms, Spread: 0.5}),
		"constant batch":   batch(model.Batch{Size: 20, Latency: 300 * ms}),
		"fullest batch":    batch(model.Batch{Size: 40, Cost: 10 * ms}),
		"periodic batch":   batch(model.Batch{Every: 700 * ms, Latency: 100 * ms, Spread: 1}),
		"exponential cost": exponential,
		"ordered calls":    async(model.Async{Capacity: 5, Latency: 150 * ms, Spread: 1, Ordered: true}),
		"unordered calls":  async(model.Async{Capacity: 3, Latency: 200 * ms, Spread: 1}),
		"fullest bundle":   func(v *model.Vertex) { v.Bundle = &model.Bundle{Cost: 10 * ms} },
	}
	requireEachOperator(t, waits)
	for name, wait := range waits {
		for _, policy := range []string{"aligned", "unaligned"} {
			t.Run(name+" "+policy, func(t *testing.T) {
				job, source, slow := wide(96)
				job.Duration, job.Checkpointing.Unaligned = 4*time.Minute, policy == "unaligned"
				job.MaxParallelism, job.Table = 96, model.Table{MiniBatch: true, MiniBatchSize: 40, MiniBatchLatency: time.Minute}
				source.Parallelism, source.Rate = 4, []model.Phase{{Rate: 960}}
				wait(slow)
				sink := model.NewVertex("last", 4)
				sink.Inputs = []model.Input{{From: slow.Name, Partition: model.Rebalance}}
				job.Vertices = append(job.Vertices, sink)

				full, got := runWith(t.Context(), t, *job, model.Options{}), runWith(t.Context(), t, *job, model.Coarsest)
				near(t, "the median duration", medianDuration(t, got), medianDuration(t, full), 20)
				near(t, "the throughput", got.Throughput["last"], full.Throughput["last"], 1)
			})
		}
	}
}

// requireEachOperator keeps a new operator from going untested in reduced runs.
func requireEachOperator(t *testing.T, waits map[string]func(*model.Vertex)) {
	all := model.NewVertex("all", 1)
	all.Cost, all.Window = []time.Duration{0}, &model.Window{} // all subtasks fire a window together
	for _, wait := range waits {
		wait(&all)
	}
	for field, value := range reflect.ValueOf(all).Fields() {
		if value.Kind() == reflect.Pointer && value.IsNil() {
			t.Errorf("no case has a %s. Add one; if it fails, see waitsVary and model/internal/task/outlook.go", field.Name)
		}
	}
}

// The wait for the slowest flush is a fifth of the interval, and the sink has no time to spare.
func TestTheSlowestCostsABusyJobNoThroughput(t *testing.T) {
	job, source, sink := wide(96)
	job.Duration, job.Warmup, job.Checkpointing.Unaligned, job.MaxParallelism = 10*time.Minute, time.Minute, true, 96
	source.RecordSize, sink.Cost, sink.Batch = 8192, []time.Duration{10 * ms}, &model.Batch{Latency: 200 * ms, Spread: 1}
	sink.Inputs[0].Partition = model.Shuffle
	result := runWith(t.Context(), t, *job, model.Coarsest)
	within(t, "the median duration", medianDuration(t, result), 900, 1400)
	near(t, "the throughput", result.Throughput["sink"], 96*100*(1-0.2/5), 2)
}

func TestATriggerWaitsForTheLegacySourceThatKeepsItsLockLongest(t *testing.T) {
	job, source, sink := wide(64)
	job.Duration, job.Checkpointing.Unaligned = 5*time.Minute, true
	source.Legacy, sink.Cost[0], sink.Inputs[0].Partition = true, 10*ms, model.Forward
	triggerWait := func(opts model.Options) (mean float64) {
		checkpoints := steady(t, runWith(t.Context(), t, *job, opts))
		for _, c := range checkpoints {
			last := slices.MaxFunc(c.Subtasks[:source.Parallelism], func(a, b model.Subtask) int { return cmp.Compare(a.SyncStart, b.SyncStart) })
			mean += float64(last.SyncStart) / float64(len(checkpoints))
		}
		return mean
	}
	near(t, "the wait", triggerWait(model.Coarsest), triggerWait(model.Options{}), 15)
}
