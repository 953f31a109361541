package deadline_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/barrier/deadline"
	"github.com/ckptsim/ckptsim/scenarios"
)

func run(t *testing.T, name string, policy barrier.Spec, set ...string) summary.Summary {
	t.Helper()
	data, _ := scenarios.Builtin(name)
	s, err := scenarios.Load(name, data, scenarios.Options{Variant: "timeout", Set: append(set, "policy="+policy.Name), Policies: []barrier.Spec{policy}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Run(t.Context(), s.Variants[0].Job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return summary.Of(s.Variants[0].Job, result)
}

// A run ends with an error if a completed checkpoint is not a consistent cut.
func TestEveryCutIsConsistentOnRandomJobs(t *testing.T) {
	var completed, persisted int
	rapid.Check(t, func(rt *rapid.T) {
		job := randomjob.Draw(rt)
		job.Policy, job.Checkpointing.MaxConcurrent = deadline.Spec(), 1
		job.PolicyOptions = map[string]string{
			"deadline": rapid.SampledFrom([]string{"0s", "5ms", "50ms", "1s"}).Draw(rt, "deadline"),
			"hops":     rapid.SampledFrom([]string{"0", "1", "4"}).Draw(rt, "hops"),
		}
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		for _, c := range result.Checkpoints {
			if c.Status == model.Completed {
				completed, persisted = completed+1, persisted+int(min(1, c.PersistedBytes))
			}
		}
	})
	if persisted == 0 || persisted == completed {
		t.Errorf("%d of %d checkpoints persisted something, so one of the two ways was not tried", persisted, completed)
	}
}

func TestItPersistsUnderHalfOfWhatTheTimeoutDoes(t *testing.T) {
	for _, name := range []string{"slow-keyed", "slow-sink", "join"} {
		flink, own := run(t, name, barrier.Timeout()), run(t, name, deadline.Spec())
		if own.Persisted.Max > flink.Persisted.P50/2 || own.Duration.Max > 1000 || own.Throughput < 0.98*flink.Throughput {
			t.Errorf("%s: %v B, %v ms and %v/s; the timeout has %v B and %v/s",
				name, own.Persisted.Max, own.Duration.Max, own.Throughput, flink.Persisted.P50, flink.Throughput)
		}
	}
}

func TestALateBarrierOvertakesInTimeForTheUpload(t *testing.T) {
	// Ten records fill a queue of the smallest buffers, and take longer than the deadline.
	got := run(t, "slow-keyed", deadline.Spec(), "vertices.count-per-key.cost=40ms", "cluster.storage.latency=300ms", "policy-options.deadline=1500ms")
	if got.Persisted.Min == 0 || got.Duration.Min < 1200 || got.Duration.Max > 1500 {
		t.Errorf("durations are %+v, and persisted bytes %+v", got.Duration, got.Persisted)
	}
}

// watched notes for how long a subtask's first input has small buffers.
type watched struct {
	barrier.Subtask
	since time.Duration
	total *time.Duration
}

func (w *watched) RequestBufferSize(in int, bytes int64) {
	w.Subtask.RequestBufferSize(in, bytes)
	if in > 0 || w.Index() != 1 {
		return
	}
	if w.since > 0 {
		*w.total += w.Now() - w.since
	}
	if w.since = 0; bytes > 0 {
		w.since = w.Now()
	}
}

func TestBuffersAreFullSizeBetweenCheckpoints(t *testing.T) {
	var small time.Duration
	policy := deadline.Spec()
	policy.New = func(s barrier.Subtask) barrier.Policy {
		return deadline.Spec().New(&watched{Subtask: s, total: &small})
	}
	got := run(t, "slow-keyed", policy, "duration=20min", "execution.checkpointing.interval=2min", "vertices.count-per-key.cost=250us")
	if small == 0 || small > 5*time.Minute || got.Persisted.Max > 0 {
		t.Errorf("buffers were small for %v of 20 min, and up to %d B were persisted", small, got.Persisted.Max)
	}
}
