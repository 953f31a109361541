package explain_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func builtin(t testing.TB, name, variant string, set ...string) model.Job {
	t.Helper()
	data, _ := scenarios.Builtin(name)
	scenario, err := scenarios.Load(name, data, scenarios.Options{Variant: variant, Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Variants[0].Job
}

func run(t testing.TB, job model.Job) *model.Result {
	t.Helper()
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func explainChosen(t testing.TB, job model.Job) *explain.Explanation {
	t.Helper()
	result := run(t, job)
	c, ok := explain.Choose(job, result)
	if !ok {
		t.Fatal("no checkpoint")
	}
	e, err := explain.Checkpoint(t.Context(), job, result, c, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestNamesTheCause(t *testing.T) {
	const onePerFile = "execution.checkpointing.unaligned.max-subtasks-per-channel-state-file=1"
	for _, c := range []struct {
		scenario, variant string
		set               []string
		cause             explain.Cause
		at, bottleneck    string // how their names start
		says              string // in the summary or a note
	}{
		{"slow-keyed", "aligned", nil, explain.QueuedBarrier, "count-per-key[1]", "count-per-key[1]", "drains at 188 KiB/s"}, // 48 B in 250 us
		{"slow-keyed", "unaligned", nil, explain.Overhead, "", "", "nothing held it up"},
		{"slow-keyed", "timeout", nil, explain.AlignedTimeout, "count-per-key[1]", "count-per-key[1]", "waiting for the channel-state file"},
		{"hard-blocked", "aligned", nil, explain.BlockedThread, "explode", "sink", "blocks its thread"},
		{"hard-blocked", "unaligned", nil, explain.BlockedThread, "explode", "sink", "in the middle of a record"},
		{"rescale-edge", "aligned", nil, explain.QueuedBarrier, "sink", "sink", "Unaligned checkpoints do not help"},
		{"rescale-edge", "unaligned", nil, explain.ForcedAligned, "sink", "sink", "rescale edge"},
		{"rescale-edge", "forced", nil, explain.ForcedAligned, "sink", "sink", "rescale edge"},
		{"slow-sync", "aligned", nil, explain.Sync, "buffer", "buffer", "600 ms"},
		{"slow-sync", "unaligned", nil, explain.Sync, "buffer", "buffer", "600 ms"},
		{"slow-storage", "aligned", nil, explain.QueuedBarrier, "count", "count", ""},
		{"slow-storage", "unaligned", nil, explain.SharedFile, "", "", "500 KiB/s"},
		{"slow-storage", "unaligned", []string{onePerFile}, explain.Upload, "", "", "500 KiB/s"},
		{"window-burst", "aligned", nil, explain.Timers, "window", "sink", "6,000 timers"},
		{"window-burst", "unaligned", nil, explain.Timers, "window", "sink", "interruptible"},
		{"restart-loop", "aligned", nil, explain.QueuedBarrier, "count[1]", "count[1]", "restart loop"},
		{"at-least-once", "aligned", nil, explain.Alignment, "join", "join", "from backlog"},
		{"straggler", "aligned", nil, explain.QueuedBarrier, "lookup", "lookup", "straggler"},
		{"slow-sink", "aligned", nil, explain.QueuedBarrier, "", "sink", ""},
		{"gc-pause", "unaligned", []string{"warmup=0s", "execution.checkpointing.interval=4s", "vertices.count.stalls=[{at: 1s, for: 3s, every: 4100ms}]"},
			explain.Stall, "count", "count", "stalled"},
		{"file-splits", "unaligned", nil, explain.LongRecord, "reader", "reader", "300 ms"},
		{"incremental-state", "full", nil, explain.Upload, "sessions", "", "its share of the storage's"},
		{"slow-network", "aligned", nil, explain.Network, "sink", "", "256 KiB/s"},
	} {
		t.Run(c.scenario+"/"+c.variant, func(t *testing.T) {
			job := builtin(t, c.scenario, c.variant, c.set...)
			for job.Seed = 1; job.Seed <= 3; job.Seed++ {
				e := explainChosen(t, job)
				text := e.Summary + " " + strings.Join(e.Notes, " ")
				if e.Cause != c.cause || !strings.HasPrefix(e.Subtask, c.at) || !strings.HasPrefix(e.Bottleneck, c.bottleneck) || !strings.Contains(text, c.says) {
					t.Errorf("seed %d: %s at %s, behind %s: %s\nwant %s at %s, behind %s, with %q",
						job.Seed, e.Cause, e.Subtask, e.Bottleneck, text, c.cause, c.at, c.bottleneck, c.says)
				}
			}
		})
	}
}

// The same run with a longer timeout shows how long the checkpoint really needed.
func TestAnExpiredCheckpointsPathLeadsToTheSlowestSubtask(t *testing.T) {
	first := func(set ...string) *explain.Explanation {
		job := builtin(t, "hot-key", "aligned", append(set, "duration=30s")...)
		result := run(t, job)
		e, err := explain.Checkpoint(t.Context(), job, result, result.Checkpoints[0], model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	whole, cut := first(), first("execution.checkpointing.timeout=100ms")
	if cut.FailureReason != model.ReasonExpired || cut.Subtask != whole.Subtask || !strings.Contains(cut.Summary, "all its inputs still had") {
		t.Errorf("cut short: %s\nwhole: %s", cut.Summary, whole.Summary)
	}
}

func TestAnExpiredCheckpointSaysWhereItsBytesLay(t *testing.T) {
	whole := explainChosen(t, builtin(t, "slow-storage", "unaligned"))
	cut := explainChosen(t, builtin(t, "slow-storage", "unaligned",
		"execution.checkpointing.timeout=1s", "execution.checkpointing.tolerable-failed-checkpoints=100"))
	if cut.FailureReason != model.ReasonExpired || cut.Cause != explain.SharedFile {
		t.Fatal(cut.Summary)
	}
	got, want := cut.Persisted[0], whole.Persisted[0]
	if got.Vertex != "events" || math.Abs(float64(got.OutputBytes)/float64(want.OutputBytes)-1) > 0.3 {
		t.Errorf("expired: %+v\ncompleted: %+v", got, want)
	}
}

func TestAPolicyThatNeverActsIsBlamed(t *testing.T) {
	job := builtin(t, "slow-keyed", "aligned", "execution.checkpointing.timeout=2s")
	job.Policy = deaf
	if e := explainChosen(t, job); e.Cause != explain.Policy || !strings.HasPrefix(e.Subtask, "datagen") {
		t.Error(e.Summary)
	}
}

func TestAPolicysOwnTimerIsOnThePath(t *testing.T) {
	job := builtin(t, "healthy", "aligned")
	job.Policy = hesitant
	if e := explainChosen(t, job); e.Cause != explain.Policy || !strings.Contains(e.Summary, "policy hesitant waited 70 ms") {
		t.Error(e.Summary)
	}
}

func fromFile(t *testing.T, name string, set ...string) model.Job {
	t.Helper()
	return fromPath(t, filepath.Join("..", "testdata", name+".yaml"), set...)
}

func fromPath(t *testing.T, name string, set ...string) model.Job {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := scenarios.Load(name, data, scenarios.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Variants[0].Job
}

func TestTheRecoveryIsTheCauseAfterARestore(t *testing.T) {
	job := fromFile(t, "after-restore")
	for _, job.Checkpointing.Timeout = range []time.Duration{10 * time.Hour, 10 * time.Minute} {
		result := run(t, job)
		c := slices.MaxFunc(result.Checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) })
		e, err := explain.Checkpoint(t.Context(), job, result, c, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if e.Cause != explain.Recovery || !strings.Contains(e.Summary, "restored from checkpoint 10") {
			t.Error(e.Summary)
		}
	}
}

func TestARandomCostStillAddsUp(t *testing.T) {
	e := explainChosen(t, fromFile(t, "arithmetic"))
	for _, s := range e.Steps {
		if err := addsUp(s); err != nil {
			t.Errorf("%v: %s", err, s.Why)
		}
	}
	if !strings.Contains(e.Summary, "where the cost is 50 ms on average") {
		t.Error(e.Summary)
	}
}

// BenchmarkWide explains a checkpoint of 300 subtasks and 20,000 channels,
// beside a plain run that ends when that checkpoint does.
func BenchmarkWide(b *testing.B) {
	job := builtin(b, "slow-sync", "unaligned", "cluster.taskmanagers=25", "duration=10s", "vertices.events.rate=1000000",
		"vertices.events.parallelism=100", "vertices.buffer.parallelism=100", "vertices.sink.parallelism=100")
	result := run(b, job)
	c := result.Checkpoints[0]
	b.Run("explain", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := explain.Checkpoint(b.Context(), job, result, c, model.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("run", func(b *testing.B) {
		b.ReportAllocs()
		short := job
		short.Duration, short.Warmup = (c.Trigger + c.LoggedDuration).Duration(), 0
		for b.Loop() {
			run(b, short)
		}
	})
}
