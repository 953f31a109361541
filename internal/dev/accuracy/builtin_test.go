package accuracy

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// builtin simulates one variant of a built-in scenario with every seed.
func builtin(t *testing.T, name, variant string, set ...string) ([]*model.Result, time.Duration) {
	t.Helper()
	data, _ := scenarios.Builtin(name)
	scenario, err := scenarios.Load(name, data, scenarios.Options{Variant: variant, Set: set})
	if err != nil {
		t.Fatal(err)
	}
	job := scenario.Variants[0].Job
	results, err := Simulate(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return results, job.Duration
}

// eachSteady calls check with every seed's checkpoints after the warm-up.
func eachSteady(t *testing.T, variant string, check func(where string, c model.Checkpoint)) {
	t.Helper()
	results, duration := builtin(t, experimentScenario, variant)
	for i, result := range results {
		checkpoints := steady(result, duration)
		if len(checkpoints) < 8 {
			t.Errorf("%s, seed %d: only %d checkpoints completed after the warm-up", variant, i+1, len(checkpoints))
		}
		for _, c := range checkpoints {
			check(fmt.Sprintf("%s, seed %d, checkpoint %d", variant, i+1, c.ID), c)
		}
	}
}

func (s span) holds(v float64) bool { return s.least <= v && v <= s.most }

func (s span) widened() span { return span{0.9 * s.least, 1.1 * s.most} }

func TestExperimentRanges(t *testing.T) {
	for _, published := range experiment {
		duration, size := published.duration.widened(), published.size.widened()
		switch published.variant {
		case "aligned":
			size = span{4000, 6000} // the article does not give its job's state
		case "unaligned":
			duration.least = 0 // these few milliseconds depend on the machine
		}
		eachSteady(t, published.variant, func(where string, c model.Checkpoint) {
			if !duration.holds(durationOf(c)) || !size.holds(sizeOf(c)) {
				t.Errorf("%s: %v ms and %d B; want %s and %s", where, c.Duration, c.SizeBytes, duration.millis(), size.bytes())
			}
		})
	}
}

// subtasksOf gives the experiment's two sources and two counters, the more lightly loaded first.
func subtasksOf(t *testing.T, c model.Checkpoint) (sources, counters []model.Subtask) {
	t.Helper()
	if len(c.Subtasks) != 4 {
		t.Fatalf("checkpoint %d has %d subtasks", c.ID, len(c.Subtasks))
	}
	return c.Subtasks[:2], c.Subtasks[2:]
}

func TestExperimentAlignedTimeIsOneSubtasksStartDelay(t *testing.T) {
	eachSteady(t, "aligned", func(where string, c model.Checkpoint) {
		_, counters := subtasksOf(t, c)
		if light := counters[0]; light.StartDelay+light.Alignment > c.Duration/10 {
			t.Errorf("%s: the lightly loaded counter waited too: %+v", where, light)
		}
		if heavy := counters[1]; heavy.StartDelay < c.Duration*0.9 {
			t.Errorf("%s: start delay is only %v ms of %v", where, heavy.StartDelay, c.Duration)
		}
		for _, s := range c.Subtasks {
			if s.Sync+s.Async > 2 || s.PersistedBytes != 0 {
				t.Errorf("%s: the snapshot is not small: %+v", where, s)
			}
		}
	})
}

func TestExperimentPersistedBytesSitAtTheSources(t *testing.T) {
	published := span{262_329, 306_224}.widened()
	eachSteady(t, "unaligned", func(where string, c model.Checkpoint) {
		sources, counters := subtasksOf(t, c)
		each := float64(sources[0].PersistedBytes+sources[1].PersistedBytes) / 2
		if !published.holds(each) {
			t.Errorf("%s: the sources persisted %v B each; want %s", where, each, published.bytes())
		}
		if held := counters[0].PersistedBytes + counters[1].PersistedBytes; held > c.PersistedBytes/8 {
			t.Errorf("%s: the counters persisted %d B of %d", where, held, c.PersistedBytes)
		}
		if c.LoggedDuration <= c.Duration {
			t.Errorf("%s: the log's %v ms leaves out the metadata; REST has %v", where, c.LoggedDuration, c.Duration)
		}
	})
}

func TestExperimentBackpressureStaysUnderEveryPolicy(t *testing.T) {
	aligned, _ := builtin(t, experimentScenario, "aligned")
	for _, variant := range []string{"aligned", "unaligned", "timeout"} {
		results, _ := builtin(t, experimentScenario, variant)
		for i, got := range results {
			same := func(figure string, got, want, tolerance float64) {
				if want <= 0 || math.Abs(got/want-1) > tolerance {
					t.Errorf("%s, seed %d: %s is %v, and %v when aligned", variant, i+1, figure, got, want)
				}
			}
			want := aligned[i]
			for vertex, rate := range want.Throughput {
				same(vertex+" throughput", float64(got.Throughput[vertex]), float64(rate), 0.01)
			}
			same("median latency", float64(got.Latency.P50), float64(want.Latency.P50), 0.1)
			same("p99 latency", float64(got.Latency.P99), float64(want.Latency.P99), 0.1)
			if share := got.Vertices["datagen"].Backpressured; share < 0.9 {
				t.Errorf("%s, seed %d: the source is backpressured for only %v of the time", variant, i+1, share)
			}
		}
	}
}

func TestRestartLoopNeverGainsGroundWhenAligned(t *testing.T) {
	results, duration := builtin(t, "restart-loop", "aligned")
	for i, result := range results {
		other := slices.ContainsFunc(result.Restarts, func(r model.Restart) bool { return r.Cause != model.CauseCheckpointExpired })
		// The first checkpoint may come before the buffers have filled.
		if len(result.Restarts) < 5 || other || Measure(result, duration)[Completed] > 1 {
			t.Errorf("seed %d: want restart after restart on expiry, got %+v", i+1, result.Restarts)
		}
		if lag := result.Lag["kafka"]; lag.End < 2*lag.Start || lag.CaughtUp != nil {
			t.Errorf("seed %d: lag went from %d to %d records; want it to keep growing", i+1, lag.Start, lag.End)
		}
	}
}

func TestRestartLoopIsBrokenByUnalignedOrDebloating(t *testing.T) {
	for _, variant := range []string{"unaligned", "debloat"} {
		results, _ := builtin(t, "restart-loop", variant)
		for i, result := range results {
			if lag := result.Lag["kafka"]; lag.End > lag.Start/100 {
				t.Errorf("%s, seed %d: lag went from %d to %d records, with %d restarts",
					variant, i+1, lag.Start, lag.End, len(result.Restarts))
			}
		}
		// The backlog takes all of 90 s to work off, so the last of it may need a little longer.
		results, _ = builtin(t, "restart-loop", variant, "duration=100s")
		for i, result := range results {
			if result.Lag["kafka"].CaughtUp == nil {
				t.Errorf("%s, seed %d: never caught up", variant, i+1)
			}
		}
	}
}
