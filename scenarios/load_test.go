package scenarios_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/scenarios"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// small has 8 lines, so what a test appends begins on line 9, inside count.
const small = `duration: 20s
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: src, parallelism: 2}
- name: count
  parallelism: 2
  inputs: [{from: src, partition: hash, weights: [2, 3]}]
`

func frozen(t testing.TB) string {
	data, err := os.ReadFile("testdata/format-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func load(t *testing.T, text string, opts scenarios.Options) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Load("f.yaml", []byte(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// jobs drops the policies' functions, which cannot be compared.
func jobs(s *scenarios.Scenario) (all []model.Job) {
	for _, v := range s.Variants {
		v.Job.Policy.New = nil
		all = append(all, v.Job)
	}
	return all
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func frozenJob() model.Job {
	job := model.NewJob(90 * time.Second)
	job.Seed, job.Warmup, job.Policy.Name = 7, 10*time.Second, "aligned"
	job.Checkpointing.Interval, job.Checkpointing.Timeout, job.Checkpointing.Incremental = 5*time.Second, time.Minute, true
	job.Buffers.PerChannel, job.Buffers.Overdraft, job.Debloat.StartingSize = 1, 5, 32*model.KiB
	job.Failover.PromptCheckpoint = false // the file is on Flink 1.20
	job.Cluster.TaskManagers = 2
	job.Cluster.Network = model.Network{Latency: ms, Bandwidth: 1 << 30}
	job.Cluster.Storage = model.Storage{Latency: 50 * ms, Bandwidth: 100 << 20, TotalBandwidth: 200 << 20}
	job.Failures, job.Savepoints = []model.Failure{{At: 40 * time.Second}}, []model.Savepoint{{At: 12 * time.Second}}

	orders, rules, join, sink := model.NewVertex("订单", 2), model.NewVertex("rules", 1), model.NewVertex("join", 3), model.NewVertex("sink", 1)
	orders.Label, orders.RecordSize, orders.Backlog = "Source: orders -> Map", 200, 5000
	orders.Rate = []model.Phase{{Rate: 500}, {At: 30 * time.Second, Rate: 1500}}
	rules.Rate, rules.Backlog = []model.Phase{{Rate: 5}}, 20
	join.Cost, join.CostDistribution, join.Selectivity = []time.Duration{100 * us, 400 * us, 200 * us}, model.Exponential, 0.5
	join.Window = &model.Window{Every: 7 * time.Second, Records: 1200, Cost: 5 * us, Interruptible: true}
	join.State = model.State{Total: 200 * model.MiB, Changed: new(model.BytesPerSecond(1 << 20))}
	join.Sync = []time.Duration{ms, 2 * ms, 9 * ms}
	join.Stalls = []model.Stall{{At: 20 * time.Second, For: 3 * time.Second, Every: 30 * time.Second, Subtask: new(1)}}
	join.Inputs = []model.Input{
		{From: "订单", Partition: model.Hash, Weights: []float64{1, 6, 1}},
		{From: "rules", Partition: model.Hash, Keys: &model.Keys{Count: 1000, Zipf: 1.1}},
	}
	sink.State.Total, sink.Sync, sink.SyncPerRecord = 4*model.KiB, []time.Duration{3 * ms}, 2*us
	sink.Inputs = []model.Input{{From: "join", Partition: model.Global, ForceAligned: true}}
	job.Vertices = []model.Vertex{orders, rules, join, sink}
	return job
}

// The weights of 1, 6 and 1 are of 43, 43 and 42 key groups, and the last has the
// usual load. The excess stays on subtask 1, and the rest is spread.
var spread, excess = 2 + 43.0/42, 6 - 43.0/42

func TestFormat1StillLoads(t *testing.T) {
	s := load(t, frozen(t), scenarios.Options{})
	equal(t, "texts", []string{s.Name, s.Description, s.Variants[0].Name, s.Variants[1].Name}, []string{"everything", "Uses every field.", "as written", "wider"})
	equal(t, "warnings", s.Warnings, []string{})

	wider := frozenJob()
	wider.Policy = barrier.Unaligned()
	wider.Policy.New = nil
	wider.Checkpointing.Timeout = 10 * time.Minute
	join := &wider.Vertices[2]
	join.Parallelism = 4
	join.Cost = []time.Duration{200 * us, 400 * us, 200 * us, 200 * us}
	join.Sync = []time.Duration{2 * ms, 2 * ms, 9 * ms, 2 * ms}
	join.Inputs[0].Weights = []float64{spread / 4, spread/4 + excess, spread / 4, spread / 4}
	equal(t, "jobs", jobs(s), []model.Job{frozenJob(), wider})
}

func TestDefaults(t *testing.T) {
	s, err := scenarios.Load("dir/my.job.yaml", []byte("duration: 1m\nvertices: [{name: a}, {name: w, window: {every: 1s, records: 1}}]"), scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := model.NewJob(time.Minute)
	want.Vertices = []model.Vertex{model.NewVertex("a", 1), model.NewVertex("w", 1)}
	want.Vertices[1].Window, want.Vertices[1].Selectivity = &model.Window{Every: time.Second, Records: 1}, 0
	equal(t, "scenario", *s, scenarios.Scenario{Name: "my.job", Variants: []scenarios.Variant{{Name: "default", Job: want}}, Warnings: s.Warnings})
}

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestOtherSpellingsGiveTheSameJobs(t *testing.T) {
	clean := frozen(t)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	retyped := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if !strings.Contains(clean, pairs[i]) {
				t.Fatalf("the sample has no %q", pairs[i])
			}
		}
		return strings.NewReplacer(pairs...).Replace(clean)
	}
	for name, text := range map[string]string{
		"CRLF":            crlf,
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":             "\ufeff" + crlf,
		"UTF-16LE":        utf16(t, unicode.LittleEndian, crlf),
		"UTF-16BE":        utf16(t, unicode.BigEndian, clean),
		"Latin-1 comment": "# caf\xe9\n" + clean,
		"markers":         "---\n" + clean + "---\n",
		"units":           retyped("400us", "0.4 ms", "4kb", "4 KiB", "1m30s", "PT1M30S", "1gb/s", "1 GB/s", "rate: 1500", "rate: 1.5k/s", "count: 1000", "count: 1_000", "seed: 7", "seed: 007"),
		"letter case":     retyped("hash", "HASH", "exponential", "Exponential", "true}", "TRUE}", "policy: aligned", "policy: Aligned", "unaligned: false", "unaligned: No"),
		"quotes":          retyped("1.20", `"1.20.1"`, "parallelism: 3", `parallelism: "3"`, "interval: 5s", `interval: '5000'`),
		"deprecated key":  retyped(", incremental: true}", "}\n  state: {backend: {incremental: true}}"),
		"dotted cluster":  retyped("cluster:\n  taskmanagers: 2\n", "cluster.taskmanagers: 2\ncluster:\n"),
		"nested variant":  retyped("vertices.join.parallelism: 4", "vertices: {join: {parallelism: 4}}", "execution.checkpointing.timeout: null", "config: {execution.checkpointing.timeout: ~}"),
		"anchors":         retyped("as written: {}", "as written: &base {warmup: 10s, policy: aligned}", "  wider:\n", "  wider:\n    <<: *base\n"),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, "jobs", jobs(load(t, text, scenarios.Options{})), jobs(load(t, clean, scenarios.Options{})))
		})
	}
}

func TestWeightsInAnyScaleGiveTheSameRuns(t *testing.T) {
	for _, parallelism := range []string{"2", "3", "7"} {
		var results []*model.Result
		for _, weights := range []string{"[2, 3]", "[0.4, 0.6]", "[40%, 60%]"} {
			s := load(t, edited("[2, 3]", weights)+"  cost: 1ms\n", scenarios.Options{Set: []string{"vertices.count.parallelism=" + parallelism}})
			result, err := model.Run(t.Context(), s.Variants[0].Job, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if results = append(results, result); !reflect.DeepEqual(result, results[0]) {
				t.Errorf("at parallelism %s, %s gives another run", parallelism, weights)
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	data, _ := scenarios.Builtin("slow-keyed")
	for b.Loop() {
		if _, err := scenarios.Load("slow-keyed", data, scenarios.Options{Set: []string{"vertices.count-per-key.cost=1ms"}}); err != nil {
			b.Fatal(err)
		}
	}
}
