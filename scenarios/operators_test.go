package scenarios_test

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/scenarios"
)

const operators = `duration: 20s
cluster: {taskmanagers: 2, cores: 1.5, buffer-cost: 15us, random-slots: true, random-files: true}
vertices:
- {name: log, rate: 100, splits: [3, {backlog: 50}], legacy: true, first-read: 10}
- name: join
  parallelism: 3
  waiting: 25%
  window: {every: 7s, records: 12, event-time: true, silent: true}
  bundle: {keys: 500, cost: 20us, window: 7s}
  async: {capacity: 100, latency: 20ms, ordered: true, spread: 0.5}
  state: {total: 1mb, changed: 1kb/s, flush: 2kb/s}
  taskmanagers: [0, 1, 1]
  channel-state-files: [0, 0, 1]
  inputs: [{from: log, partition: custom, weights: [1, 1, 1], cost: [1ms, 4ms, 2ms], record-size: 50b, selectivity: 0}]
- name: sink
  batch: {size: 1000, every: 1s, latency: 30ms, cost: 10us, in-sync: true}
  commit: 200ms
  committer: true
  slot-sharing-group: sinks
  inputs: [{from: join, partition: global, in-sink: true}]
`

func operatorsJob() model.Job {
	job := model.NewJob(20 * time.Second)
	c := &job.Cluster
	c.TaskManagers, c.Cores, c.BufferCost, c.RandomSlots, c.RandomFiles = 2, 1.5, 15*us, true, true

	log, join, sink := model.NewVertex("log", 1), model.NewVertex("join", 3), model.NewVertex("sink", 1)
	log.Rate, log.Splits = []model.Phase{{Rate: 100}}, []model.Split{{Share: 3}, {Share: 1, Backlog: 50}}
	log.Legacy, log.FirstRead = true, 10
	join.Waiting = 0.25
	join.Window = &model.Window{Every: 7 * time.Second, Records: 12, EventTime: true, Silent: true}
	join.Bundle = &model.Bundle{Keys: 500, Cost: 20 * us, Window: 7 * time.Second}
	join.Async = &model.Async{Capacity: 100, Latency: 20 * ms, Ordered: true, Spread: 0.5}
	join.State = model.State{Total: model.MiB, Changed: new(model.BytesPerSecond(1024)), Flush: 2048}
	join.TaskManagers, join.ChannelStateFiles = []int{0, 1, 1}, []int{0, 0, 1}
	join.Inputs = []model.Input{{
		From: "log", Partition: model.Custom, Weights: []float64{1, 1, 1},
		Cost: []time.Duration{ms, 4 * ms, 2 * ms}, RecordSize: 50, Selectivity: new(0.0),
	}}
	sink.Batch = &model.Batch{Size: 1000, Every: time.Second, Latency: 30 * ms, Cost: 10 * us, InSync: true}
	sink.Commit, sink.Committer, sink.SlotSharingGroup = 200*ms, true, "sinks"
	sink.Inputs = []model.Input{{From: "join", Partition: model.Global, InSink: true}}
	job.Vertices = []model.Vertex{log, join, sink}
	return job
}

func TestOperatorFieldsAndTheirOverrides(t *testing.T) {
	const log, join, sink = 0, 1, 2
	rescaled := func(j *model.Job) {
		v := &j.Vertices[join]
		v.Parallelism, v.TaskManagers, v.ChannelStateFiles = 2, nil, nil
		v.Inputs[0].Cost, v.Inputs[0].Weights = []time.Duration{2 * ms, 4 * ms}, []float64{1.5, 1.5}
	}
	for sets, edit := range map[string]func(j *model.Job){
		"vertices.join.parallelism=3": func(*model.Job) {},
		"vertices.join.parallelism=2": rescaled,
		"vertices.*.parallelism=2": func(j *model.Job) {
			rescaled(j)
			j.Vertices[log].Parallelism, j.Vertices[sink].Parallelism = 2, 2
		},
		"cluster.taskmanagers=3": func(j *model.Job) {
			j.Cluster.TaskManagers, j.Vertices[join].TaskManagers, j.Vertices[join].ChannelStateFiles = 3, nil, nil
		},
		"vertices.join.taskmanagers=[2, 1, 0]; cluster.taskmanagers=3": func(j *model.Job) {
			j.Cluster.TaskManagers, j.Vertices[join].TaskManagers, j.Vertices[join].ChannelStateFiles = 3, []int{2, 1, 0}, nil
		},
		"execution.checkpointing.unaligned.max-subtasks-per-channel-state-file=1": func(j *model.Job) {
			j.Checkpointing.SubtasksPerFile, j.Vertices[join].ChannelStateFiles = 1, nil
		},
		"cluster.cores=unlimited":                   func(j *model.Job) { j.Cluster.Cores = 0 },
		"cluster.cores=500m":                        func(j *model.Job) { j.Cluster.Cores = 0.5 },
		"vertices.log.splits=2":                     func(j *model.Job) { j.Vertices[log].Splits = []model.Split{{Share: 1}, {Share: 1}} },
		"vertices.log.splits.0.backlog=7":           func(j *model.Job) { j.Vertices[log].Splits[0].Backlog = 7 },
		"vertices.join.async.capacity=5":            func(j *model.Job) { j.Vertices[join].Async.Capacity = 5 },
		"vertices.join.async={latency: 1ms}":        func(j *model.Job) { j.Vertices[join].Async = &model.Async{Latency: ms} },
		"vertices.join.bundle={}":                   func(j *model.Job) { j.Vertices[join].Bundle = &model.Bundle{} },
		"vertices.sink.batch=null":                  func(j *model.Job) { j.Vertices[sink].Batch = nil },
		"vertices.join.inputs.log.partition=custom": func(*model.Job) {},
		"vertices.join.window.silent=false":         func(j *model.Job) { j.Vertices[join].Window.Silent, j.Vertices[join].Selectivity = false, 0 },
	} {
		want := operatorsJob()
		edit(&want)
		equal(t, sets, jobs(load(t, operators, scenarios.Options{Set: strings.Split(sets, "; ")})), []model.Job{want})
	}
}

func TestEachFaultOfAnOperatorGetsOneError(t *testing.T) {
	for line, want := range map[string]string{
		"  async: {capacity: 10}":                          "latency: is missing",
		"  async: {capacity: 0, latency: 1ms}":             "more than 0",
		"  async: true":                                    "expected a mapping",
		"  waiting: 50":                                    "from 0 to 1",
		"  state: {total: 1gb, flush: 1mb/s}":              "how fast the state changes",
		"  taskmanagers: [0, 1]":                           "no TaskManager 1",
		"  taskmanagers: [0]":                              "1 values for a parallelism of 2",
		"  taskmanagers: 0":                                "expected a list",
		"  splits: 4":                                      "only for a source",
		"- {name: s, splits: 0}":                           "from 1",
		"- {name: s, splits: [1, many]}":                   "splits.1:",
		"- {name: s, splits: [0, 0]}":                      "all shares are zero",
		"- {name: s, first-read: 5}":                       "legacy",
		"cluster: {cores: 0}":                              "unlimited",
		"policy-options: {limit: 3}":                       "has no options",
		"policy-options: [limit]":                          "expected a mapping",
		"policy-options: {limit: 3}\npolicy: no-such-name": "not a known policy",
	} {
		oneError(t, small+line, 9+strings.Count(line, "\n"), want)
	}
}

func TestOperatorFieldsWithoutEffectWarn(t *testing.T) {
	for set, want := range map[string]string{
		"vertices.join.cost=1ms":            "set vertices.join.inputs.*.cost",
		"vertices.join.async.capacity=null": "ordered has no effect on a SQL lookup",
		"vertices.sink.batch={size: 5}":     "takes no time",
		"vertices.join.inputs.*.cost=1ms":   "",
	} {
		got := load(t, operators, scenarios.Options{Set: []string{set, "execution.checkpointing.interval=5s"}}).Warnings
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%s: got %q, want %q", set, got, want)
		}
	}
}

func policyWithOptions() scenarios.Options {
	mine := barrier.Unaligned()
	mine.Name = "mine"
	mine.Options = []barrier.Parameter{barrier.Option[int64]{Name: "limit"}, barrier.Option[time.Duration]{Name: "queue.wait"}}
	return scenarios.Options{Policies: []barrier.Spec{mine}}
}

func TestPolicyOptions(t *testing.T) {
	const file = small + "policy: mine\npolicy-options: {limit: 3}\n"
	opts := policyWithOptions()
	for set, want := range map[string]map[string]string{
		"policy-options={}":               {"limit": "3"},
		"policy-options.limit=1k":         {"limit": "1k"},
		"policy-options.limit=null":       nil,
		"policy-options.queue.wait=1s":    {"limit": "3", "queue.wait": "1s"},
		"policy-options={queue.wait: 1s}": {"limit": "3", "queue.wait": "1s"},
	} {
		opts.Set = []string{set}
		equal(t, set, load(t, file, opts).Variants[0].Job.PolicyOptions, want)
	}
	opts.Set = []string{"policy=aligned"}
	if s := load(t, file, opts); s.Variants[0].Job.PolicyOptions != nil || !strings.Contains(strings.Join(s.Warnings, "\n"), "no effect unless the policy is mine") {
		t.Errorf("another policy's option gives the warnings %q", s.Warnings)
	}
	for set, want := range map[string]string{
		"policy-options.limt=1":       "did you mean `limit`?",
		"policy-options.queue.wait=1": "needs a unit",
		"policy-options.limit=[1]":    "expected a single value",
	} {
		opts.Set = []string{set}
		if _, err := scenarios.Load("f.yaml", []byte(file), opts); err == nil || !strings.HasPrefix(err.Error(), "--set "+set) || !strings.Contains(err.Error(), want) {
			t.Errorf("--set %s: got %v, want an error at the flag with %q", set, err, want)
		}
	}
}
