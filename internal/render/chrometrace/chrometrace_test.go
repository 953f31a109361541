package chrometrace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func load(t *testing.T, name string, set ...string) *loader.Scenario {
	data, _ := scenarios.Builtin(name)
	scenario, err := loader.Load(loader.File{Name: name, Data: data}, loader.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func TestTrace(t *testing.T) {
	for name, scenario := range map[string]*loader.Scenario{
		"local":      load(t, "slow-keyed"),
		"remote":     load(t, "wide", "duration=10s"),
		"flushes":    load(t, "slow-keyed", "duration=15s", "vertices.count-per-key.batch={size: 1000000, every: 1h, latency: 1s}"),
		"restarts":   load(t, "restart-loop"),
		"recovery":   load(t, "recovery"),
		"rescalings": load(t, "slow-keyed", "duration=40s", "vertices.count-per-key.inputs.datagen.weights=null", "rescalings=[{at: 12s, parallelism: 4}, {at: 26s, parallelism: 1}]"),
		"concurrent": load(t, "slow-keyed", "execution.checkpointing.interval=1s", "execution.checkpointing.max-concurrent-checkpoints=3", "execution.checkpointing.unaligned.enabled=false", "duration=15s"),
	} {
		t.Run(name, func(t *testing.T) {
			var text bytes.Buffer
			traced, err := Run(t.Context(), &text, scenario, runs.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if plain, _ := runs.All(t.Context(), scenario.Variants, runs.Options{}); !reflect.DeepEqual(results(traced), results(plain)) {
				t.Error("tracing changed the result")
			}
			var file struct{ TraceEvents []event }
			if err := json.Unmarshal(text.Bytes(), &file); err != nil {
				t.Fatal(err)
			}
			checkThreads(t, file.TraceEvents)
			isFlush := func(e event) bool { return e.Name == "flush" && *e.Duration == 1e6 && e.Args.Records > 0 }
			if got := slices.ContainsFunc(file.TraceEvents, isFlush); got != (name == "flushes") {
				t.Errorf("it has a flush of a second: %v", got)
			}
			for i, run := range traced {
				checkCheckpoints(t, run, slices.DeleteFunc(slices.Clone(file.TraceEvents), func(e event) bool { return e.Process != i+1 }))
			}
		})
	}
}

func results(all []runs.Run) (out []*model.Result) {
	for _, run := range all {
		run.Events = 0 // watching a run is work too
		out = append(out, run.Result)
	}
	return out
}

// checkThreads wants each thread named, and no two of its slices to overlap.
func checkThreads(t *testing.T, events []event) {
	named, free := map[int]bool{}, map[int]micros{}
	for _, e := range slices.SortedStableFunc(slices.Values(events), func(a, b event) int { return cmp.Compare(a.Time, b.Time) }) {
		switch e.Phase {
		case metadata:
			named[e.Thread] = named[e.Thread] || e.Name == "thread_name"
		case slice, instant:
			if !named[e.Thread] || e.Time < free[e.Thread]-0.0001 {
				t.Fatalf("%+v is on a thread with no name, or overlaps another", e)
			}
			if e.Duration != nil {
				free[e.Thread] = e.Time + *e.Duration
			}
		}
	}
}

func checkCheckpoints(t *testing.T, run runs.Run, events []event) {
	for _, c := range run.Checkpoints {
		var persisted int64
		syncs := 0
		triggered, took := math.NaN(), math.NaN()
		for _, e := range events {
			switch {
			case e.Args.Checkpoint != c.ID:
			case e.Name == "triggered":
				triggered = float64(e.Time) / 1000
			case e.Name == "sync":
				syncs++
			case e.Name == "async ended":
				persisted += *e.Args.Bytes
			case e.Name == fmt.Sprint("checkpoint ", c.ID):
				took = float64(*e.Duration) / 1000
			}
		}
		if syncs != len(c.Subtasks) {
			t.Errorf("%s: checkpoint %d has %d sync phases for %d subtasks", run.Variant, c.ID, syncs, len(c.Subtasks))
		}
		near := math.Abs(triggered-float64(c.Trigger)) <= 0.001 && math.Abs(took-float64(c.Duration)) <= 0.001
		if !near || c.Status == model.Completed && model.Bytes(persisted) != c.PersistedBytes {
			t.Errorf("%s: checkpoint %d is traced at %v ms, for %v ms, with %d bytes; the result has %v, %v and %d",
				run.Variant, c.ID, triggered, took, persisted, c.Trigger, c.Duration, c.PersistedBytes)
		}
	}
}

func TestOnlyWhatGoesDownIsSaidTo(t *testing.T) {
	// The first checkpoint's barriers are still queued in both regions at 6 s.
	const twoRegions = `
duration: 40s
cluster: {taskmanagers: 2}
config: {execution.checkpointing.interval: 5s, restart-strategy.type: fixed-delay}
vertices:
- {name: orders, parallelism: 2, record-size: 1kb}
- {name: count, parallelism: 2, cost: 30ms, inputs: [{from: orders, partition: forward}]}
`
	for set, want := range map[string]string{
		"failures=[{at: 6s}]":                                 "deployed 4, region failed 2, never read, region deployed 2",
		"failures=[{at: 6s, taskmanager: 1}]":                 "deployed 4, TaskManager killed, region failed 2, never read, region deployed 2",
		"failures=[{at: 6s, taskmanager: 1, silent-for: 1s}]": "deployed 4, TaskManager silent",
		"rescalings=[{at: 6s, parallelism: 3}]":               "deployed 4, job stopped to rescale 4, never read, never read, deployed 6",
	} {
		scenario, err := loader.Load(loader.File{Name: "two-regions", Data: []byte(twoRegions)}, loader.Options{Set: []string{set}})
		if err != nil {
			t.Fatal(err)
		}
		var text bytes.Buffer
		if _, err := Run(t.Context(), &text, scenario, runs.Options{}); err != nil {
			t.Fatal(err)
		}
		var file struct{ TraceEvents []event }
		if err := json.Unmarshal(text.Bytes(), &file); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, e := range file.TraceEvents {
			switch {
			case e.Args.Subtasks > 0:
				got = append(got, fmt.Sprint(e.Name, " ", e.Args.Subtasks))
			case e.Args.TaskManager != nil:
				got = append(got, e.Name)
			case e.Args.Status == "never read" && e.Args.Checkpoint == 1:
				got = append(got, e.Args.Status)
			}
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s: %s\nwant %s", set, got, want)
		}
	}
}

func TestEveryKindHasAName(t *testing.T) {
	for kind := trace.Triggered; kind <= trace.FlushStarted; kind++ {
		if kinds[kind].name == "" {
			t.Errorf("kind %d has no name", kind)
		}
	}
}

func TestTheRunEndsWithTheFile(t *testing.T) {
	if _, err := run(t.Context(), io.Discard, load(t, "slow-keyed"), runs.Options{}, 100); !errors.Is(err, model.ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
	reader, closed := io.Pipe()
	reader.Close()
	if _, err := Run(t.Context(), closed, load(t, "slow-keyed"), runs.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("when writing fails: %v", err)
	}
}

func TestAReducedRunTracesWhatItSimulates(t *testing.T) {
	scenario := load(t, "wide", "duration=12s", "vertices.events.parallelism=100", "vertices.enrich.parallelism=100")
	scenario.Variants = scenario.Variants[1:2]
	var text bytes.Buffer
	all, err := Run(t.Context(), &text, scenario, runs.Options{Detail: model.Reduced})
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ TraceEvents []event }
	if err := json.Unmarshal(text.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	checkThreads(t, file.TraceEvents)
	syncs := slices.DeleteFunc(file.TraceEvents, func(e event) bool { return e.Name != "sync" || e.Args.Checkpoint != 1 })
	if want := all[0].Reduction.Simulated; len(syncs) != want || !bytes.Contains(text.Bytes(), []byte("(stands for ")) {
		t.Errorf("the first checkpoint has %d sync phases, want %d, on threads that say what they stand for", len(syncs), want)
	}
}
