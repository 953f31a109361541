package model_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

var reduced = model.Options{Detail: model.Reduced}

// widen makes a small random job a few times as wide, with the same pace for each subtask.
func widen(job *model.Job, times int) {
	job.Duration, job.MaxParallelism = 2*time.Second, 0
	for i := range job.Vertices {
		v := &job.Vertices[i]
		repeat := func(values []time.Duration) []time.Duration {
			if len(values) <= 1 {
				return values
			}
			return slices.Repeat(values, times)
		}
		v.Parallelism, v.MaxParallelism = v.Parallelism*times, v.MaxParallelism*times
		v.Cost, v.Selectivity = repeat(v.Cost), min(v.Selectivity, 2.5)
		v.TaskManagers, v.ChannelStateFiles = slices.Repeat(v.TaskManagers, times), slices.Repeat(v.ChannelStateFiles, times)
		for k := range v.Inputs {
			in := &v.Inputs[k]
			in.Cost, in.Weights = repeat(in.Cost), slices.Repeat(in.Weights, times)
		}
	}
}

// Run checks the consistent cut of each checkpoint, here too.
func TestReducedRunsOfAnyJobGiveTheRealJobsRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		widen(&job, rapid.IntRange(3, 7).Draw(t, "times as wide"))
		result := runWith(t.Context(), t, job, reduced)
		requireSame(t, result, runWith(t.Context(), t, job, model.ReducedReference))
		requireSoundRecoveries(t, job, result)
		for _, c := range result.Checkpoints {
			subtasks := subtasksOf(job, result, c)
			var persisted model.Bytes
			for _, s := range c.Subtasks {
				persisted += s.PersistedBytes
			}
			if len(c.Subtasks)+len(c.WaitingFor) != subtasks || persisted != c.PersistedBytes {
				t.Fatalf("checkpoint %d of a job of %d subtasks is %+v", c.ID, subtasks, c)
			}
		}
	})
}

// wide is [pipeline] at a parallelism, with four slots on each TaskManager.
func wide(parallelism int) (job *model.Job, source, sink *model.Vertex) {
	job, source, sink = pipeline()
	job.Cluster.TaskManagers, job.Cluster.Slots = 0, 4
	source.Parallelism, sink.Parallelism, source.RecordSize = parallelism, parallelism, 4096
	return job, source, sink
}

func TestAutoReducesOnlyWhatIsSlowInFull(t *testing.T) {
	for parallelism, want := range map[int]model.Detail{2: model.Full, 40: model.Full, 2000: model.Reduced, 32768: model.Reduced} {
		job, _, _ := wide(parallelism)
		job.Duration, job.Warmup = 10*time.Second, 0
		result := runWith(t.Context(), t, *job, model.Options{Detail: model.Auto})
		if result.Detail != want || (result.Reduction != nil) != (want == model.Reduced) {
			t.Errorf("parallelism %d ran as %s with %+v, want %s", parallelism, result.Detail, result.Reduction, want)
		}
	}
}

func TestGoReducesOnlyWhenAsked(t *testing.T) {
	job, _, _ := wide(1001)
	_, err := model.Run(t.Context(), *job, model.Options{})
	requireError(t, err, model.ErrLimit, "use the reduced detail")
}

// The one slow subtask of a thousand sets the pace, and has the longest queue: 9 buffers
// at each sender and 2 of its own, of 8 records each, at 5 ms a record.
func TestAStragglerKeepsItsNameAndItsQueue(t *testing.T) {
	job, _, sink := wide(1000)
	job.Duration, job.Warmup, job.Checkpointing.Interval = 25*time.Minute, 10*time.Minute, time.Minute
	sink.Cost = slices.Repeat(sink.Cost, 1000)
	sink.Cost[617], sink.MaxParallelism = 5*ms, 1000
	var result *model.Result
	var throughput model.Rate // each sender stands for so many that one seed varies by 4%
	for job.Seed = range 10 {
		result = runWith(t.Context(), t, *job, model.AsForAnHour)
		throughput += result.Throughput["sink"] / 10
	}
	near(t, "the throughput", throughput, 1000*200, 3)
	c := result.Checkpoints[1]
	near(t, "the duration", c.Duration.Duration(), 1000*11*8*5*ms, 10)
	slowest := slices.MaxFunc(c.Subtasks, func(a, b model.Subtask) int { return int(a.EndToEnd - b.EndToEnd) })
	if slowest.Vertex != "sink" || slowest.Index != 617 {
		t.Errorf("the last to acknowledge is %+v", slowest)
	}
}

func TestAPolicySeesTheRealChannels(t *testing.T) {
	job, _, _ := wide(300)
	job.Duration, job.Warmup, job.Vertices[0].Rate = 10*time.Second, 0, []model.Phase{{Rate: 1000}}
	arrived := map[int]int{} // at the first sink, of the first checkpoint
	job.Policy = barrier.Spec{Name: "counting", New: func(s barrier.Subtask) barrier.Policy {
		aligner := barrier.Aligned().New(s)
		return handler(func(e barrier.Event) {
			if e.Kind == barrier.Arrived && s.Index() == 0 && e.Checkpoint.ID == 1 {
				arrived[e.Input]++
			}
			aligner.Handle(e)
		})
	}}
	if result := runWith(t.Context(), t, *job, reduced); result.Checkpoints[0].Status != model.Completed {
		t.Fatalf("the first checkpoint is %s", result.Checkpoints[0].Status)
	}
	for in := range 300 {
		if arrived[in] != 1 {
			t.Fatalf("input %d of 300 gave %d barriers", in, arrived[in])
		}
	}
}

type handler func(barrier.Event)

func (h handler) Handle(e barrier.Event) { h(e) }

func TestLikeKeepsTheReductionOfAShorterRun(t *testing.T) {
	job, _, _ := wide(200)
	job.Duration, job.Checkpointing.Unaligned = 30*time.Minute, true
	job.Checkpointing.Interval = 20 * time.Second
	long := runWith(t.Context(), t, *job, reduced)
	job.Duration, job.Warmup = time.Minute, 0
	short := runWith(t.Context(), t, *job, model.Options{}.Like(long))
	if a, b := short.Checkpoints[1], long.Checkpoints[1]; a.Duration != b.Duration || a.PersistedBytes != b.PersistedBytes {
		t.Errorf("checkpoint 2 took %v ms and %d bytes in the short run, and %v ms and %d in the long", a.Duration, a.PersistedBytes, b.Duration, b.PersistedBytes)
	}
}

func TestAReducedRunSaysWhatItCannotShow(t *testing.T) {
	job, _, sink := wide(200)
	job.Duration, job.Warmup = 10*time.Second, 0
	if doubts := runWith(t.Context(), t, *job, reduced).Reduction.Doubts; len(doubts) > 0 {
		t.Errorf("an even job has doubts: %q", doubts)
	}
	job.Cluster.Network.Bandwidth = 10 << 20
	sink.Inputs[0].Keys = &model.Keys{Count: 1000, Zipf: 1}
	if doubts := runWith(t.Context(), t, *job, reduced).Reduction.Doubts; len(doubts) != 1 {
		t.Errorf("a hot key behind a slow network gives the doubts %q", doubts)
	}
}

// Few splits make a few sources heavy and the rest light, so the weights at the two
// ends of a channel differ.
func TestNoRecordIsLostBetweenUnequalClasses(t *testing.T) {
	job, source, _ := wide(4000)
	source.Rate, source.Splits = []model.Phase{{Rate: 10_000}}, slices.Repeat([]model.Split{{Share: 1}}, 7)
	result := runWith(t.Context(), t, *job, reduced)
	near(t, "the sink's throughput", result.Throughput["sink"], 10_000, 3)
	within(t, "the median latency", result.Latency.P50, 30, 70) // half of the flush interval
}

func TestEachDoubtNamesItsCause(t *testing.T) {
	for want, change := range map[string]func(job *model.Job, source, sink *model.Vertex){
		"about one record": func(job *model.Job, _, sink *model.Vertex) { job.Debloat.Enabled, sink.Cost[0] = true, 10*ms },
		"rescale edge": func(_ *model.Job, _, sink *model.Vertex) {
			sink.Parallelism, sink.Inputs[0].Partition = 100, model.Rescale
		},
		"fire into backpressure": func(_ *model.Job, source, _ *model.Vertex) {
			source.Window = &model.Window{Every: 10 * time.Second, Records: 1_000_000}
		},
		"queues of sink far apart": func(_ *model.Job, _, sink *model.Vertex) {
			sink.Batch = &model.Batch{Size: 1000, Latency: 2 * time.Second, Spread: 2}
		},
		"in floods": func(_ *model.Job, source, sink *model.Vertex) {
			source.Parallelism, sink.Parallelism = 200, 200
			sink.Inputs[0].Weights = append(slices.Repeat([]float64{1}, 199), 2)
		},
		"reach their timeout": func(job *model.Job, _, sink *model.Vertex) {
			job.Checkpointing.Timeout, sink.Sync = 2*time.Second, []time.Duration{1800 * ms}
		},
		"chance decides the means": func(_ *model.Job, _, sink *model.Vertex) {
			sink.Stalls = []model.Stall{{At: 30 * time.Second, For: 10 * time.Second}}
		},
		"only a few records": func(_ *model.Job, source, sink *model.Vertex) {
			source.RecordSize, source.Rate, sink.CostDistribution = 100, []model.Phase{{Rate: 10_000}}, model.Exponential
		},
	} {
		job, source, sink := wide(64)
		job.Checkpointing.Unaligned = true
		change(job, source, sink)
		if doubts := runWith(t.Context(), t, *job, model.Coarsest).Reduction.Doubts; !strings.Contains(strings.Join(doubts, "; "), want) {
			t.Errorf("the doubts are %q, and none says %q", doubts, want)
		}
	}
}

// At 500, a few subtasks own three key groups and the rest two.
func TestTheSubtasksWithMoreKeyGroupsTakeNoMoreClasses(t *testing.T) {
	job, _, sink := wide(500)
	job.Duration, job.Warmup, job.Checkpointing.Unaligned = 40*time.Minute, 15*time.Minute, true
	sink.Cost[0] = 5 * ms
	result := runWith(t.Context(), t, *job, model.Coarsest)
	equal(t, "the number of simulated subtasks", result.Reduction.Simulated, 8)
	near(t, "the throughput", result.Throughput["sink"], 200*1024/3, 3)
}
