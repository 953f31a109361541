package importer_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/guesses"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

type object = dumptest.Object

// jobOf loads an imported scenario, which must give no warning.
func jobOf(t *testing.T, imported *importer.Imported, sets ...string) model.Job {
	t.Helper()
	s := must(loader.Load(loader.File{Data: imported.Scenario}, loader.Options{Set: sets}))(t)
	if warnings := s.Variants[0].WithoutTrust(s.Warnings); len(warnings) > 0 {
		t.Errorf("warnings: %q", warnings)
	}
	return s.Variants[0].Job
}

func expectNear[T ~int64 | ~float64](t *testing.T, what string, got, want T, share float64) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= share*float64(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func expectReport(t *testing.T, imported *importer.Imported, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(imported.Report()), " "), phrase) {
			t.Errorf("the report lacks %q:\n%s", phrase, imported.Report())
		}
	}
}

func shares(weights []float64, parallelism int) []float64 {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, parallelism)
	}
	total := 0.0
	for _, w := range weights {
		total += w
	}
	out := make([]float64, len(weights))
	for i, w := range weights {
		out[i] = w / total
	}
	return out
}

func TestRecoversTheTrueScenario(t *testing.T) {
	for _, path := range effort.Sample(must(filepath.Glob(dumptest.Dir()+"/*.json.gz"))(t), 10) {
		parts := strings.Split(filepath.Base(path), ".")
		if probeDir(parts[0]) != tuned+"/probe" {
			continue // these are scored by their what-ifs alone
		}
		t.Run(parts[0], func(t *testing.T) {
			text := must(os.ReadFile(tuned + "/probe/" + parts[0] + ".yaml"))(t)
			truth := must(scenarios.Load(parts[0], text, scenarios.Options{Variant: parts[1]}))(t).Variants[0].Job
			imported := importData(t, must(os.ReadFile(path))(t))
			job := jobOf(t, imported)
			if imported.Fit.Quality() != fitted.Fits {
				t.Error(imported.Report())
			}
			if job.Checkpointing != truth.Checkpointing || job.Buffers != truth.Buffers || job.Debloat != truth.Debloat ||
				job.Cluster.TaskManagers != truth.Cluster.TaskManagers || len(job.Vertices) != len(truth.Vertices) {
				t.Fatalf("got  %+v\nwant %+v", job, truth)
			}
			for i, v := range job.Vertices {
				expectVertex(t, v, truth.Vertices[i], truth)
			}
			for _, guess := range guesses.In(imported.Scenario) {
				jobOf(t, imported, guess.Path+"="+guess.Value)
			}
		})
	}
}

func expectVertex(t *testing.T, got, want model.Vertex, truth model.Job) {
	t.Helper()
	if got.Name != want.Name || got.Parallelism != want.Parallelism || len(got.Inputs) != len(want.Inputs) || (got.Window == nil) != (want.Window == nil) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
	feeds := func(v model.Vertex) bool {
		return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.From == got.Name })
	}
	if slices.ContainsFunc(truth.Vertices, feeds) {
		expectNear(t, got.Name+"'s record size", got.RecordSize, want.RecordSize, 0.02)
		expectNear(t, got.Name+"'s selectivity", got.Selectivity, want.Selectivity, 0.01)
	}
	for i, cost := range want.Cost {
		if cost >= 250*time.Microsecond && want.Selectivity <= 1 { // a smaller one is largely overhead
			expectNear(t, got.Name+"'s cost", got.Cost[i%len(got.Cost)], cost, 0.03)
		}
	}
	for i, in := range got.Inputs {
		// The probe gives each subtask one key, so its even shares are not those of uneven key groups.
		needsWeights := want.Inputs[i].Weights != nil || truth.Shares(want, want.Inputs[i]) != nil
		if in.From != want.Inputs[i].From || in.Partition != want.Inputs[i].Partition || in.Weights == nil && needsWeights {
			t.Errorf("got %+v, want %+v", in, want.Inputs[i])
		}
		for k, share := range shares(in.Weights, got.Parallelism) {
			expectNear(t, got.Name+"'s share", share, shares(want.Inputs[i].Weights, got.Parallelism)[k], 0.03)
		}
	}
	if len(got.Rate) > 0 {
		expectNear(t, got.Name+"'s rate", got.Rate[0].Rate, want.Rate[0].Rate, 0.07)
	}
	if want.Window != nil {
		expectNear(t, "the window's period", got.Window.Every, want.Window.Every, 0)
		expectNear(t, "the window's records", got.Window.Records, want.Window.Records, 0.03)
	}
	if want.State.Total > 0 {
		expectNear(t, got.Name+"'s state", got.State.Total, want.State.Total, 0.12)
	}
	if !slices.Equal(got.Sync, want.Sync) {
		t.Errorf("%s syncs for %v, want %v", got.Name, got.Sync, want.Sync)
	}
}

func TestNamesStayText(t *testing.T) {
	for label, name := range map[string]string{
		"Source: orders[1] -> Calc[2]": "orders",
		"Source: TableSourceScan(table=[[default_catalog, default_database, clicks]], fields=[a, b])": "clicks",
		"GroupAggregate(groupBy=[k], select=[k, COUNT(*) AS n]) -> Sink: out":                         "GroupAggregate",
		"Sink: 订单 écrit": "订单-écrit",
		"count-per-key":  "count-per-key",
		"null":           "null",
		"42":             "vertex-42",
		"<>":             "vertex",
		"a\"\n  cost: 1h # guessed: \x1b[2J\u202e\u0085\\": "a-cost-1h-guessed-2J",
		strings.Repeat("x", 5000):                          strings.Repeat("x", 48),
	} {
		replies := dumptest.Load(t, "slow-keyed.aligned")
		replies.Vertex(0)["name"], replies.Job("")["name"] = label, label
		imported := importData(t, replies.JSON())
		job := jobOf(t, imported, "vertices."+name+".cost=7us")
		if v := job.Vertices[0]; v.Name != name || v.Label != label && label != name || v.Cost[0] != 7*time.Microsecond || job.Vertices[1].Name == name {
			t.Errorf("%.60q is named %q, with the label %.60q", label, v.Name, v.Label)
		}
		if strings.ContainsAny(string(imported.Scenario)+imported.Report(), "\x1b\u202e") {
			t.Errorf("%q acts on a terminal", label)
		}
	}
}

func TestOptions(t *testing.T) {
	replies := dumptest.Load(t, "slow-keyed.aligned")
	replies["/config"] = object{"flink-version": "1.17-vvr-8.0.5"}
	for key, value := range map[string]string{
		"execution.checkpointing.unaligned": "true", "execution.checkpointing.timeout": "1 h", // the job's beat them
		"execution.buffer-timeout": "20ms", "taskmanager.network.memory.floating-buffers-per-gate": "8", "state.backend.incremental": "true",
		"restart-strategy.failure-rate.delay": "3s", "execution.checkpointing.file-merging.enabled": "true", "state.checkpoints.dir": "s3://bucket",
	} {
		replies["/jobmanager/config"] = append([]any{object{"key": key, "value": value}}, replies["/jobmanager/config"].([]any)...)
	}
	replies.Job("/checkpoints/config")["interval"] = 7000
	replies.Job("/config")["execution-config"] = object{"restart-strategy": "Restart with fixed delay (10000 ms). #3 restart attempts."}
	imported := importData(t, replies.JSON())
	job := jobOf(t, imported)
	if c := job.Checkpointing; c.Unaligned || c.Timeout != 10*time.Minute || c.Interval != 7*time.Second || job.Buffers.Timeout != 20*time.Millisecond ||
		job.Buffers.Overdraft != 5 || job.Restart.FixedDelay != (model.FixedDelay{Attempts: 3, Delay: 10 * time.Second}) {
		t.Errorf("got\n%s", imported.Scenario)
	}
	expectReport(t, imported, "file-merging.enabled, which the model lacks")
}

func TestAnyOptionalReplyMayBeMissing(t *testing.T) {
	for _, part := range []string{"/config", "/checkpoints", "/details/", "/vertices/", "/backpressure", "/exceptions", "/plan"} {
		replies := dumptest.Load(t, "slow-keyed.aligned")
		replies.Drop(part)
		job := jobOf(t, importData(t, replies.JSON()))
		expectNear(t, "without "+part+", the cost", job.Vertices[1].Cost[0], 250*time.Microsecond, 0.02)
		expectNear(t, "without "+part+", the interval", job.Checkpointing.Interval, 5*time.Second, 0)
	}
}

func TestMissingBusyTime(t *testing.T) {
	for _, keys := range [][]string{{"accumulated-busy-time"}, dumptest.Counters[4:]} {
		replies := dumptest.Load(t, "slow-keyed.aligned")
		replies.Drop("/backpressure")
		for _, key := range keys {
			replies.Each(key, func(o object) { o[key] = "NaN" })
		}
		imported := importData(t, replies.JSON())
		job := jobOf(t, imported)
		expectNear(t, "the cost", job.Vertices[1].Cost[0], 250*time.Microsecond, 0.03)
		isCost := func(g guesses.Guess) bool { return g.Path == "vertices.count-per-key.cost" }
		if imported.Fit.Quality() != fitted.Fits || job.Vertices[0].Rate != nil || !slices.ContainsFunc(guesses.In(imported.Scenario), isCost) {
			t.Errorf("got\n%s%s", imported.Scenario, imported.Report())
		}
	}
}

func TestNoCountersFitsTheBottleneck(t *testing.T) {
	for name, bottleneck := range map[string]int{"slow-middle.aligned": 1, "remote-deep.aligned": 2, "restart-loop.aligned": 1} {
		replies := dumptest.Load(t, name)
		replies.Drop("/backpressure")
		replies.Each("read-records-complete", func(o object) {
			dumptest.Scale(o, 0, dumptest.Counters...)
			o["read-records-complete"] = false
		})
		imported := importData(t, replies.JSON())
		expectReport(t, imported, "no metrics for", "scenario fits")
		if cost := jobOf(t, imported).Vertices[bottleneck].Cost[0]; cost < 100*time.Microsecond {
			t.Errorf("%s: the bottleneck costs %v", name, cost)
		}
	}
}

// later is slow-keyed after an hour at half its cost and an easy rate, and then
// so many minutes as it was recorded.
func later(t *testing.T, minutes float64) dumptest.Replies {
	replies := dumptest.Load(t, "slow-keyed.aligned")
	for v := range 2 {
		for _, s := range replies.Subtasks(v) {
			m := s["metrics"].(object)
			busy := m["accumulated-busy-time"].(float64)
			dumptest.Scale(m, 30+minutes, dumptest.Counters[:4]...)
			dumptest.Scale(m, minutes, dumptest.Counters[4:]...)
			m["accumulated-busy-time"] = m["accumulated-busy-time"].(float64) + 15*busy
			m["accumulated-idle-time"] = m["accumulated-idle-time"].(float64) + 3600_000 - 15*busy
		}
	}
	return replies
}

func TestJobThatHasSlowedDown(t *testing.T) {
	fitted := importData(t, later(t, 2).JSON())
	expectReport(t, fitted, "backpressured now", "--sample", "scenario fits")
	sampled := importData(t, later(t, 2).JSON(later(t, 1)))
	expectReport(t, sampled, "scenario fits")
	for imported, tolerance := range map[*importer.Imported]float64{fitted: 0.1, sampled: 0.01} {
		job := jobOf(t, imported)
		expectNear(t, "the cost", job.Vertices[1].Cost[0], 250*time.Microsecond, tolerance)
		if job.Vertices[0].Rate != nil {
			t.Errorf("the source has the rate %v", job.Vertices[0].Rate)
		}
	}
}

func TestUselessSample(t *testing.T) {
	expectReport(t, importData(t, later(t, 1).JSON(later(t, 1))), "did not refresh its counters")
	expectReport(t, importData(t, later(t, 1).JSON(later(t, 2))), "restarted between the readings")
}

func TestLagGivesTheArrivalRate(t *testing.T) {
	const written, span = 423580, 60.91
	for _, growth := range []float64{2000, -2000} {
		before, now := later(t, 1), later(t, 2)
		for i, r := range []dumptest.Replies{before, now} {
			lag := []object{{"id": "s.pendingRecords", "sum": 5e6 + float64(i)*growth*span}}
			r[r.VertexPath(0)+"/subtasks/metrics"], r[r.VertexPath(0)+"/subtasks/metrics?get=s.pendingRecords"] = lag, lag
		}
		source := jobOf(t, importData(t, now.JSON(before))).Vertices[0]
		expectNear(t, "the rate", source.Rate[0].Rate, model.Rate(written/span+growth), 0.01)
		expectNear(t, "the backlog", source.Backlog, int64(5e6+growth*span), 0.01)
	}
}

func TestFillingTheBuffersIsNoArrivalRate(t *testing.T) {
	r := dumptest.Load(t, "restart-loop.aligned")
	lag := []object{{"id": "s.pendingRecords", "sum": 1e5}}
	r[r.VertexPath(0)+"/subtasks/metrics"], r[r.VertexPath(0)+"/subtasks/metrics?get=s.pendingRecords"] = lag, lag
	// Two subtasks at 1 ms a record read at most 2,000 a second.
	if rate := jobOf(t, importData(t, r.JSON())).Vertices[0].Rate[0].Rate; rate < 1500 || rate > 2000 {
		t.Errorf("the rate is %v", rate)
	}
}

func TestTwoInputsAreToldApartByTheirSizes(t *testing.T) {
	replies := dumptest.Load(t, "join.aligned")
	for i, s := range replies.Subtasks(2) { // move 20,000 of the 208-byte orders from one subtask to the other
		m, moved := s["metrics"].(object), float64(1-2*i)*20_000
		m["read-records"], m["read-bytes"] = m["read-records"].(float64)+moved, m["read-bytes"].(float64)+208*moved
	}
	inputs := jobOf(t, importData(t, replies.JSON())).Vertices[2].Inputs
	expectNear(t, "the first subtask's share of the orders", shares(inputs[0].Weights, 2)[0], 0.5+20_000.0/135_878, 0.03)
	expectNear(t, "its share of the payments", shares(inputs[1].Weights, 2)[0], 0.5, 0)
}

func TestSideOutputKeepsItsLoad(t *testing.T) {
	replies := dumptest.Load(t, "fan-out.aligned")
	for _, s := range replies.Subtasks(1) { // a hundredth of the records, each a hundred times as dear
		dumptest.Scale(s["metrics"].(object), 0.01, "read-records", "read-bytes")
	}
	for _, s := range replies.Subtasks(0) {
		dumptest.Scale(s["metrics"].(object), 0.505, "write-bytes")
	}
	imported := importData(t, replies.JSON())
	expectReport(t, imported, "scenario fits")
	expectNear(t, "the side output's share", *jobOf(t, imported).Vertices[1].Inputs[0].Selectivity, 0.01, 0.05)
	expectNear(t, "the record size", jobOf(t, imported).Vertices[0].RecordSize, 208, 0)
}

// setUploads gives each subtask of a vertex a state, and an upload with its time.
func setUploads(r dumptest.Replies, v int, state, upload model.Bytes, ms float64) {
	for path, reply := range r {
		if strings.HasSuffix(path, "/subtasks/"+r.Vertex(v)["id"].(string)) {
			for _, s := range dumptest.Items(reply, "subtasks") {
				s["state_size"], s["checkpointed_size"], s["checkpoint"] = state, upload, object{"async": ms}
			}
		}
	}
}

func TestIncrementalStateAndUploadsOfTwoSizes(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	setUploads(replies, 0, model.MiB, model.MiB, 300+100)
	setUploads(replies, 1, model.GiB, 10*model.MiB, 300+1000)
	imported := importData(t, replies.JSON())
	job := jobOf(t, imported)
	expectNear(t, "the latency", job.Cluster.Storage.Latency, 300*time.Millisecond, 0.01)
	expectNear(t, "the bandwidth", job.Cluster.Storage.Bandwidth, model.BytesPerSecond(10*model.MiB), 0.01)
	expectNear(t, "the state", job.Vertices[1].State.Total, 2*model.GiB, 0)
	expectNear(t, "its change", *job.Vertices[1].State.Changed, model.BytesPerSecond(4*model.MiB), 0.01)
	expectReport(t, imported, "does NOT fit") // the checkpoints' own durations were left as they were
	if got := warningsOf(t, imported); !strings.Contains(got, "does NOT fit") {
		t.Errorf("the scenario itself says only %q", got)
	}
}

func TestBusyMachinesDelayEachMessage(t *testing.T) {
	delay := func(late float64) time.Duration {
		replies := dumptest.Load(t, "slow-keyed.aligned")
		replies.Each("aborted", func(ack object) { ack["end_to_end_duration"] = ack["end_to_end_duration"].(float64) + late })
		return jobOf(t, importData(t, replies.JSON())).Cluster.RPCDelay
	}
	idle, busy, skewedClock := delay(0), delay(40), delay(60_000)
	if idle > 3*ms || busy < 18*ms || busy > 24*ms || skewedClock > 100*ms {
		t.Errorf("the delay is %v when idle, %v when busy, and %v with a skewed clock", idle, busy, skewedClock)
	}
}

func TestStorageOfUnalignedJobIsFitted(t *testing.T) {
	replies := dumptest.Load(t, "hot-key.unaligned")
	for _, c := range dumptest.Items(replies.Job("/checkpoints"), "history") {
		c["end_to_end_duration"] = 2000
	}
	imported := importData(t, replies.JSON())
	expectReport(t, imported, "scenario fits")
	// About 1.1 MiB lie in the first of the two files.
	expectNear(t, "the bandwidth", jobOf(t, imported).Cluster.Storage.Bandwidth, 650_000, 0.2)
}

func TestPlacementIsPinned(t *testing.T) {
	// The job has two TaskManagers, and a vertex of two subtasks that lies on both.
	imported := importData(t, must(os.ReadFile(tuned+"/probe-dumps/splitter.aligned.json.gz"))(t))
	job := jobOf(t, imported)
	if pins := job.Vertices[0].TaskManagers; job.Cluster.TaskManagers != 2 || len(pins) != 2 || pins[0] == pins[1] || imported.Fit.Quality() != fitted.Fits {
		t.Errorf("got\n%s%s", imported.Scenario, imported.Report())
	}
}

func TestSaysWhatTheModelLacks(t *testing.T) {
	replies := dumptest.Load(t, "slow-sink.aligned")
	replies.Vertex(1)["name"], replies.Vertex(2)["name"] = "IterationSource-5", "TumblingEventTimeWindows"
	replies.Job("/checkpoints/config")["state_changelog_enabled"] = true
	expectReport(t, importData(t, replies.JSON()), "no feedback edges", "window that was not seen to fire", "changelog")
}

// The samples were saved from real Flink, with --sample. They are never edited.
func TestFormat1StillOpens(t *testing.T) {
	for file, phrase := range map[string]string{
		"format-1.json":            "scenario fits",
		"format-1-restarting.json": "of no use, as the job was not running",
	} {
		frozen := must(os.ReadFile("testdata/" + file))(t)
		var again bytes.Buffer
		if err := must(dump.Read(t.Context(), frozen, ""))(t).Write(&again); err != nil {
			t.Fatal(err)
		}
		var before, after struct{ Rest map[string]json.RawMessage }
		if err := errors.Join(json.Unmarshal(frozen, &before), json.Unmarshal(again.Bytes(), &after)); err != nil {
			t.Fatal(err)
		}
		for path, reply := range before.Rest {
			if path, _, _ = strings.Cut(path, "?"); !bytes.Equal(after.Rest[path], reply) {
				t.Errorf("%s: some of %s is lost in reading", file, path)
			}
		}
		imported := importData(t, frozen)
		expectReport(t, imported, phrase)
		expectNear(t, file+": the cost", jobOf(t, imported).Vertices[1].Cost[0], time.Millisecond, 0.05)
	}
}

func TestSampleOfRealLag(t *testing.T) {
	job := jobOf(t, importData(t, must(os.ReadFile("testdata/format-1.json"))(t)))
	expectNear(t, "the arrival rate", job.Vertices[0].Rate[0].Rate, 2500, 0.01)
}
