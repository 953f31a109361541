package importer_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/model"
)

// The dump is made up: 200 GiB in RocksDB, and ten checkpoints that upload 60 MiB in 3 s.
func TestLargeIncrementalStateIsAsHealthyAsObserved(t *testing.T) {
	imported := importSample(t, "big-incremental")
	expectReport(t, imported, "scenario fits")
	result := must(model.Run(t.Context(), jobOf(t, imported), model.Options{}))(t)
	if len(result.Restarts) > 0 || len(result.Checkpoints) < 10 {
		t.Fatalf("%d restarts and %d checkpoints", len(result.Restarts), len(result.Checkpoints))
	}
	for _, c := range result.Checkpoints[1:] {
		expectNear(t, "a duration", c.Duration, 3000, 0.02)
	}
}

func TestOnlyAJobWithNoCheckpointStartsFresh(t *testing.T) {
	for restored, want := range []model.Start{model.StartFresh, ""} {
		replies := dumptest.Load(t, "healthy.aligned")
		replies.Job("/checkpoints")["counts"] = object{"completed": 0, "restored": restored}
		replies.Job("/checkpoints")["history"] = []any{}
		if got := jobOf(t, importData(t, replies.JSON())).Start; got != want {
			t.Errorf("after %d restores it starts %q, want %q", restored, got, want)
		}
	}
}

// With 3 key groups, the first of 2 subtasks owns two.
func TestKeyGroupsAreReadAndNeedNoWeights(t *testing.T) {
	for keyGroups, weighted := range map[int]bool{3: false, 128: true} {
		replies := dumptest.Load(t, "healthy.aligned")
		replies.Vertex(1)["maxParallelism"] = keyGroups
		var total float64
		for _, s := range replies.Subtasks(1) {
			total += s["metrics"].(object)["read-records"].(float64)
		}
		for i, s := range replies.Subtasks(1) {
			s["metrics"].(object)["read-records"] = float64(int(total * float64(2-i) / 3))
		}
		imported := importData(t, replies.JSON())
		v := jobOf(t, imported).Vertices[1]
		if v.MaxParallelism != keyGroups || strings.Contains(string(imported.Scenario), "weights") != weighted {
			t.Errorf("with %d key groups:\n%s", keyGroups, imported.Scenario)
		}
	}
}
