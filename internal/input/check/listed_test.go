package check

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// tricky are scenarios in which an option that is not set does not have Flink's default,
// or in which to set an option could drop one of the scenario's fields.
var tricky = []string{
	`vertices: [{name: a, parallelism: 4, record-size: 500b}, {name: b, parallelism: 4, slot-sharing-group: own, cost: 1ms, inputs: [{from: a, partition: hash}]}]
config: {execution.checkpointing.interval: 1s}`,
	`vertices: [{name: a, rate: 100}, {name: b, state: {total: 4mb, changed: 1kb/s}, inputs: [{from: a, partition: hash}]}]
config: {execution.checkpointing.interval: 1s, execution.checkpointing.incremental: true, parallelism.default: 3}`,
	`vertices: [{name: a, rate: 100}, {name: b, state: {total: 4mb, changed: 1kb/s, flush: 1mb/s}, inputs: [{from: a, partition: hash}]}]
config: {execution.checkpointing.interval: 1s}
policy: at-least-once`,
	`vertices:
- {name: a, parallelism: 3, taskmanagers: [1, 0, 1], channel-state-files: [0, 0, 1]}
- {name: b, parallelism: 3, cost: 1ms, taskmanagers: [0, 0, 1], inputs: [{from: a, partition: hash}]}
cluster: {taskmanagers: 2}
config: {execution.checkpointing.interval: 1s, execution.checkpointing.unaligned.enabled: true}`,
}

// TestWhatIsListedIsWhatIsSimulated sets every option to the value that check lists for it.
// Where that gives other fields, as a count of slots does, the runs must still be the same.
func TestWhatIsListedIsWhatIsSimulated(t *testing.T) {
	texts := slices.Clone(tricky)
	for i := range texts {
		texts[i] += "\nduration: 3s"
	}
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Builtin(name)
		texts = append(texts, string(data))
	}
	for _, text := range texts {
		for _, version := range strings.Fields("1.15 1.16 1.17 1.18 1.19 1.20 2.0 2.1 2.2 2.3") {
			file, opts := loader.File{Name: "s.yaml", Data: []byte(text)}, loader.Options{FlinkVersion: version}
			s, err := loader.Load(file, opts)
			if err != nil {
				t.Fatal(err)
			}
			if version != "2.2" { // to save time
				s.Variants = s.Variants[len(s.Variants)-1:]
			}
			for _, v := range s.Variants {
				opts.Variant, opts.Set = v.Name, nil
				for key, value := range optionsOf(v).Values {
					if value.Kind != flinkconf.None {
						opts.Set = append(opts.Set, key+"="+value.String())
					}
				}
				set, err := loader.Load(file, opts)
				if err != nil {
					t.Fatal(err)
				}
				before, after := v.Job, set.Variants[0].Job
				if version == "2.2" && slices.Contains(texts[:len(tricky)], text) && !reflect.DeepEqual(run(t, before), run(t, after)) {
					t.Errorf("%s\nruns otherwise with %q", text, opts.Set)
				}
				if a, b := inEffect(before), inEffect(after); !reflect.DeepEqual(a, b) {
					t.Errorf("%s, variant %s, Flink %s:\n got %+v\nwant %+v", s.Name, v.Name, version, b, a)
				}
			}
		}
	}
}

func run(t *testing.T, job model.Job) *model.Result {
	t.Helper()
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// inEffect gives one spelling to the fields that have two for the same job.
func inEffect(job model.Job) model.Job {
	widths, c := map[string]int{}, &job.Cluster
	for i, v := range job.Vertices {
		widths[v.SlotSharingGroup] = max(widths[v.SlotSharingGroup], v.Parallelism)
		if job.Checkpointing.SubtasksPerFile == 1 {
			job.Vertices[i].ChannelStateFiles = nil
		}
	}
	slots := 0
	for _, width := range widths {
		slots += width
	}
	if c.TaskManagers == 0 {
		c.TaskManagers = (slots + c.Slots - 1) / c.Slots
	}
	c.Slots = max(c.Slots, (slots+c.TaskManagers-1)/c.TaskManagers)
	c.LoadBalance = cmp.Or(c.LoadBalance, model.BalanceNone)
	job.Checkpointing.Unaligned = flinkconf.Unaligned(job)
	job.Checkpointing.InterruptibleTimers = job.Checkpointing.InterruptibleTimers && flinkconf.Unaligned(job)
	if job.Policy.New != nil {
		job.Checkpointing.Mode, job.Policy.New = "", nil
	}
	return job
}
