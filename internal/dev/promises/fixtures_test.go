package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// program is the path of the released policy program, built with today's code.
// It has all of ckptsim's commands.
type program string

func TestReleasedProgram(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lookahead.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", path, "./testdata/lookahead").CombinedOutput(); err != nil {
		t.Fatalf("it no longer builds: %v\n%s", err, out)
	}
	p := program(path)
	t.Run("policy", p.policyStillWorks)
	t.Run("lab", p.seedPosesTheSameProblem)
	t.Run("dump", p.dumpGivesTheSameJob)
}

func (p program) run(t *testing.T, command string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), string(p), strings.Fields(command)...)
	cmd.Dir, cmd.Stderr = "testdata", &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return out
}

func stored(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// The policy goes unaligned only while the spike, from 25 s to 40 s, fills its queues.
func (p program) policyStillWorks(t *testing.T) {
	result := decode[struct{ Runs []model.Result }](t, p.run(t, "run spike.yaml --format json"))
	var before, during []model.Bytes
	for _, c := range result.Runs[0].Checkpoints {
		if c.Trigger < 25_000 {
			before = append(before, c.PersistedBytes)
		} else if c.Trigger > 27_000 && c.Trigger < 40_000 {
			during = append(during, c.PersistedBytes)
		}
	}
	if len(before) == 0 || len(during) == 0 || slices.Max(before) > 0 || slices.Min(during) == 0 {
		t.Errorf("checkpoints persisted %v bytes before the spike, and %v during it", before, during)
	}
}

// An instructor hands out seeds, and marks the answers with a later release.
func (p program) seedPosesTheSameProblem(t *testing.T) {
	type sheet struct {
		Title, Story string
		Questions    []struct {
			ID, Ask, Unit, Tolerance, Hint string
			Goals                          []string
		}
	}
	got, want := decode[sheet](t, p.run(t, "lab lab.yaml --seed 7 --hint --format json")), decode[sheet](t, stored(t, "lab-seed-7.json"))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

// imported.yaml is what the release made of the dump. Only what Flink states is
// compared, since a later release may infer costs and rates better.
func (p program) dumpGivesTheSameJob(t *testing.T) {
	type vertex struct {
		parallelism int
		inputs      string
	}
	outline := func(file []byte) (model.Checkpointing, map[string]vertex) {
		s, err := scenarios.Load("imported.yaml", file, scenarios.Options{})
		if err != nil {
			t.Fatal(err)
		}
		job, vertices := s.Variants[0].Job, map[string]vertex{}
		for _, v := range job.Vertices {
			var inputs []string
			for _, in := range v.Inputs {
				inputs = append(inputs, in.From+" by "+string(in.Partition))
			}
			vertices[v.Name] = vertex{v.Parallelism, strings.Join(inputs, ", ")}
		}
		return job.Checkpointing, vertices
	}
	options, vertices := outline(p.run(t, "import dump.json.gz"))
	wantOptions, wantVertices := outline(stored(t, "imported.yaml"))
	if options != wantOptions || len(vertices) != 3 || !maps.Equal(vertices, wantVertices) {
		t.Errorf("got %+v with %v\nwant %+v with %v", options, vertices, wantOptions, wantVertices)
	}
}
