package replay

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// twoRegions has a first checkpoint that starts within 10 s, and takes 26 s.
const twoRegions = `
duration: 60s
cluster: {taskmanagers: 2}
config: {execution.checkpointing.interval: 10s, restart-strategy.type: fixed-delay}
vertices:
- {name: orders, parallelism: 2, rate: 1000}
- {name: count, parallelism: 2, state: 20gb, inputs: [{from: orders, partition: forward}]}
`

// filmOutage films the first checkpoint beside that of the same job without mishaps,
// so that the scene outlasts the restart.
func filmOutage(t *testing.T, detail model.Detail, set ...string) *Take {
	var variants []loader.Variant
	for _, set := range [][]string{set, nil} {
		scenario, err := loader.Load(loader.File{Name: "two-regions", Data: []byte(twoRegions)}, loader.Options{Set: set})
		if err != nil {
			t.Fatal(err)
		}
		variants = append(variants, scenario.Variants[0])
	}
	all, err := runs.All(t.Context(), variants, runs.Options{Detail: detail})
	if err != nil {
		t.Fatal(err)
	}
	take := film(t, all, []int64{1})[0][0]
	if err := check(take); err != nil {
		t.Error(err)
	}
	return take
}

func TestOnlyWhatGoesDownIsSaidTo(t *testing.T) {
	const fails = "failures=[{at: 15s}]"
	wide := []string{"vertices.orders.parallelism=200", "vertices.count.parallelism=200", "vertices.count.state=2000gb", "failures=[{at: 15s, vertex: count, subtask: 150}]"}
	for name, c := range map[string]struct {
		detail    model.Detail
		set       []string
		says      []string
		restarted int // real subtasks, by the last frame
	}{
		"a region":    {model.Full, []string{fails}, []string{"takes down only 2 of the 4 subtasks", "2 of the 4 subtasks restart from a checkpoint from before the run"}, 2},
		"the job":     {model.Full, []string{fails, "jobmanager.execution.failover-strategy=full"}, []string{"takes the job down", "The job restarts"}, 4},
		"for good":    {model.Full, []string{fails, "restart-strategy.type=none"}, []string{"The job fails, and is not restarted"}, 4},
		"summed up":   {model.Full, wide, []string{"only 2 of the 400 subtasks"}, 0},
		"a rescaling": {model.Full, []string{"rescalings=[{at: 15s, parallelism: 5}]"}, []string{"stops for a rescaling", "The rescaled job starts"}, 4},
		"silence": {
			model.Full, []string{"failures=[{at: 15s, taskmanager: 1, silent-for: 25s}]"},
			[]string{"TaskManager 1 falls silent for 25 s", "its TaskManager does not answer"}, 0,
		},
		"a kill":    {model.Full, []string{"failures=[{at: 11s, taskmanager: 1}]"}, []string{"TaskManager 1 is killed", "is lost, which takes down only 2 of the 4"}, 2},
		"no answer": {model.Full, []string{"failures=[{at: 1s, taskmanager: 1, silent-for: 30s}]"}, []string{"whose thread is frozen with its TaskManager", "does not answer the trigger"}, 0},
		"too large": {model.Full, []string{"execution.checkpointing.storage=jobmanager"}, []string{"memory takes at most 5 MiB", "fails as too large"}, 4},
		"reduced":   {model.Reduced, wide, []string{"only 2 of the 400 subtasks", "2 of the 400 subtasks restart"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			take := filmOutage(t, c.detail, c.set...)
			said := captions(take)
			for _, want := range c.says {
				if !strings.Contains(said, want) {
					t.Errorf("no caption says %q:\n%s", want, said)
				}
			}
			restarted := 0
			for node, state := range take.Frames[len(take.Frames)-1].Nodes {
				if state.Phase == phaseRestarted {
					restarted += max(1, take.Nodes[node].Others)
				}
			}
			if restarted != c.restarted || restarted < take.Subtasks && (strings.Contains(said, "The job") || strings.Contains(said, "the job")) {
				t.Errorf("%d subtasks are shown as restarted, want %d:\n%s", restarted, c.restarted, said)
			}
		})
	}
}

func TestRandomJobsFilmTrue(t *testing.T) {
	effort.Slow(t)
	rapid.Check(t, func(rt *rapid.T) {
		all, err := runs.All(t.Context(), []loader.Variant{{Job: randomjob.Draw(rt)}}, runs.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		for _, take := range film(t, all, Choose(all, 0, 4))[0] {
			c, _ := all[0].Checkpoint(take.Checkpoint.ID)
			if err := check(take); err != nil || take.Subtasks != len(c.Subtasks)+len(c.WaitingFor) {
				rt.Fatalf("checkpoint %d, of %d subtasks: %v", c.ID, take.Subtasks, err)
			}
		}
	})
}

func captions(take *Take) string {
	var all []string
	for _, f := range take.Frames {
		if all = append(all, f.Waiting); f.Step != nil {
			all = append(all, f.Step.Caption)
		}
	}
	return strings.Join(slices.Compact(all), "\n")
}
