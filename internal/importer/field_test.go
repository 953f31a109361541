package importer_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// The true values here are those in the field jobs' Java and SQL.

const (
	us = time.Microsecond
	ms = time.Millisecond
)

func importField(t *testing.T, job, variant string) *importer.Imported {
	t.Helper()
	now, earlier := dumptest.Field(t, job, variant)
	return importData(t, now.JSON(earlier))
}

func expect(t *testing.T, what string, holds bool) {
	t.Helper()
	if !holds {
		t.Errorf("want %s", what)
	}
}

func TestRecognisesOperators(t *testing.T) {
	checks := map[string]func(*testing.T, model.Job, []model.Vertex){
		"field/async-enrich": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "50 unordered calls", v[1].Async.Capacity == 50 && !v[1].Async.Ordered)
			expectNear(t, "the latency, with the wait behind watermarks", v[1].Async.Latency, 80*ms, 0.3)
		},
		"field/ordered-async": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "30 ordered calls", v[2].Async.Capacity == 30 && v[2].Async.Ordered)
			// A record stays for 44 ms, most of it behind slower calls. Flink does not show their spread.
			expect(t, "a latency well under that stay", v[2].Async.Latency > 15*ms && v[2].Async.Latency < 30*ms)
		},
		"field/async-then-slow": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the latency of calls under backpressure", v[0].Async.Latency, 10*ms, 0.25)
		},
		"field/batching-sink": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a flush in the sync phase", v[1].Batch.InSync)
			expectNear(t, "the batch", v[1].Batch.Size, 1000, 0.25)
			expectNear(t, "its cost", v[1].Batch.Cost, 800*us, 0.1)
		},
		"field/bulk-writer": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a flush before the barrier", !v[1].Batch.InSync)
			expectNear(t, "the batch", v[1].Batch.Size, 600, 0.25)
		},
		"field/slow-commit": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the flush for each record", v[1].Batch.Cost, 150*us, 0.15)
			expectNear(t, "the commit", v[2].Commit, 3500*ms, 0.1)
		},
		"field/committing-sink": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a committer", v[1].Committer)
			expectNear(t, "the commit", v[1].Commit, 1200*ms, 0.2)
		},
		"field/flush-and-commit": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the batch", v[1].Batch.Size, 200, 0.2)
			expectNear(t, "the commit", v[1].Commit, 900*ms, 0.25)
		},
		"field/window-batches": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a batch behind the window, which the sync phase sends", v[1].Window != nil && v[1].Batch != nil && v[1].Batch.InSync)
		},
		"field/compaction": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "two edges inside the sink", !v[1].Inputs[0].InSink && v[2].Inputs[0].InSink && v[3].Inputs[0].InSink)
		},
		"field/sql-mini-batch": func(t *testing.T, job model.Job, v []model.Vertex) {
			expect(t, "two mini-batches of 1500", job.Table.MiniBatchSize == 1500 && v[0].Bundle != nil)
			expectNear(t, "a result's cost", v[1].Bundle.Cost, 300*us, 0.1)
		},
		"field/sql-tumble": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a window of 7 s in two phases", v[0].Bundle.Window == 7*time.Second && v[1].Window.Every == 7*time.Second && v[1].Window.EventTime)
			expectNear(t, "the keys", v[0].Bundle.Keys, 8000, 0.1)
			expectNear(t, "a result's cost", v[1].Window.Cost, 700*us, 0.1)
		},
		"field/sql-datagen": func(t *testing.T, _ model.Job, v []model.Vertex) { expect(t, "a legacy source", v[0].Legacy) },
		"field/sql-group": func(t *testing.T, job model.Job, v []model.Vertex) {
			expect(t, "incremental RocksDB", job.Checkpointing.Incremental && v[1].State.Flush > 0)
			expect(t, "a cost that mostly waits", v[1].Waiting > 0.5)
		},
		"field/cpu-bound": func(t *testing.T, job model.Job, v []model.Vertex) {
			expect(t, "a cost that computes on 2 cores", job.Cluster.Cores == 2 && v[1].Waiting == 0)
		},
		"field/two-costs": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "a click's cost", v[2].Cost[0], 200*us, 0.2)
			expectNear(t, "a profile's cost", v[2].Inputs[1].Cost[0], 5*ms, 0.15)
		},
		"field/sql-join": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "no results from the payments, which are ahead", !v[2].Inputs[0].Silent && v[2].Inputs[1].Silent)
			expectNear(t, "the results of an order", v[2].Selectivity, 1, 0.02)
		},
		"field/source-filter": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the rate before the filter", v[0].Rate[0].Rate, 6000, 0.01)
			expectNear(t, "the filter", v[0].Selectivity, 0.05, 0.05)
		},
		"field/uneven-partitions": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the large partition", v[0].Splits[0].Share/v[0].Splits[1].Share, 10, 0.02)
		},
		"field/sql-last-row": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the keys of all three subtasks", v[1].Bundle.Keys, 3000, 0.1)
		},
		"field/sql-join-batches": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a local aggregate behind a hash edge, and then a global one", v[2].Bundle.Local && !v[3].Bundle.Local)
		},
		"field/hot-join": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "a click's cost", v[2].Cost[0], 400*us, 0.2)
			expectNear(t, "a profile's cost", v[2].Inputs[1].Cost[0], 1200*us, 0.2)
		},
		"field/filter-async": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a queue that is faster than the vertex after it", v[0].Async.Capacity == 20 && v[0].Async.Latency < 20*ms)
		},
		"field/window-commit": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the commit", v[2].Commit, 3300*ms, 0.1)
			expect(t, "records that fit between two commits", v[2].Cost[0] < 5*us)
		},
		"field/window-async": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expectNear(t, "the latency of calls that come in bursts", v[2].Async.Latency, 50*ms, 0.2)
		},
		"field/slot-groups": func(t *testing.T, _ model.Job, v []model.Vertex) {
			expect(t, "a second group", v[0].SlotSharingGroup == v[1].SlotSharingGroup && v[1].SlotSharingGroup != v[2].SlotSharingGroup)
		},
	}
	for _, name := range effort.Sample(slices.Sorted(maps.Keys(checks)), 5) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			imported := importField(t, name, "aligned")
			t.Logf("%s%s", imported.Scenario, imported.Report())
			job := jobOf(t, imported)
			checks[name](t, job, job.Vertices)
		})
	}
}

// The process stood still once, for 1.6 s.
func TestOnePauseIsNoCommit(t *testing.T) {
	effort.Slow(t)
	v := jobOf(t, importField(t, "field/filter-async", "unaligned")).Vertices
	expect(t, "calls, and no commit", v[0].Async != nil && v[0].Commit == 0 && v[1].Commit == 0)
}

// Its source has one buffer of overdraft at both readings.
func TestAWatermarksOverdraftIsNoSignOfCalls(t *testing.T) {
	expect(t, "no calls", jobOf(t, importField(t, "field/sql-union", "unaligned")).Vertices[0].Async == nil)
}

func TestTheSpeedOfALocalWindowIsFitted(t *testing.T) {
	imported := importField(t, "field/sql-tumble-backlog", "aligned")
	expect(t, "a scenario that fits:\n"+imported.Report(), imported.Fit.Quality() == fitted.Fits)
}

// costsOf gives a vertex's cost in each candidate.
func costsOf(t *testing.T, imported *importer.Imported, vertex int) (costs []time.Duration) {
	v := must(loader.Load(loader.File{Data: imported.Scenario}, loader.Options{}))(t).Variants[0]
	for k := range v.Fit.Candidates() {
		costs = append(costs, must(v.Candidate(k, v.Fit.Unknowns...))(t).Vertices[vertex].Cost[0])
	}
	return costs
}

// Only aligned checkpoints show what each input of a join costs.
func TestCandidatesDifferInWhatTheJobDoesNotShow(t *testing.T) {
	shown, hidden := costsOf(t, importField(t, "field/two-costs", "aligned"), 2), costsOf(t, importField(t, "field/two-costs", "unaligned"), 2)
	expect(t, "the true cost among the candidates'", slices.Min(hidden) < 200*us && 200*us < slices.Max(hidden))
	expect(t, "candidates that are nearer to each other where it shows", 2*(slices.Max(shown)-slices.Min(shown)) < slices.Max(hidden)-slices.Min(hidden))
}

func TestProcessorsWithoutASample(t *testing.T) {
	now, _ := dumptest.Field(t, "field/cpu-bound", "unaligned")
	if job := jobOf(t, importData(t, now.JSON())); job.Cluster.Cores != 2 || job.Vertices[1].Waiting != 0 {
		t.Errorf("got %v cores, and a share of %v that waits", job.Cluster.Cores, job.Vertices[1].Waiting)
	}
	for path := range now {
		if strings.HasPrefix(path, "/taskmanagers/") {
			delete(now, path)
		}
	}
	expectLine(t, importData(t, now.JSON()), `cluster.cores: \[null, .*2`) // without CPU times, it may compute or wait
}

// A job's own names must not matter.
func TestRenamedOperatorsImportAlike(t *testing.T) {
	now, earlier := dumptest.Field(t, "field/slow-commit", "aligned")
	rename := strings.NewReplacer("TableWriter", "first", "TableCommitter", "second")
	v := jobOf(t, importData(t, []byte(rename.Replace(string(now.JSON(earlier)))))).Vertices
	expect(t, "a batch in first, and a commit in second", v[1].Name == "first" && v[1].Batch != nil && v[2].Name == "second" && v[2].Commit > 3*time.Second)
}
