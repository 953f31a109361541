package tables

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

func TestWhatWentWrongIsInWords(t *testing.T) {
	run := runs.Run{Result: &model.Result{
		LostRecords: 1200,
		Checkpoints: []model.Checkpoint{{ID: 1, Status: model.Failed, FailureReason: model.ReasonTooLarge}},
		Restarts:    []model.Restart{{Cause: model.CauseTransactionTimeout, DuplicateRecords: 7}},
		Recoveries:  []model.Recovery{{Cause: model.CauseTransactionTimeout, Total: 3000, Restarts: 1}},
	}}
	got := Overview(run)
	for _, table := range Run(run, Detail{}) {
		got += table.String()
	}
	for _, want := range []string{"1,200 records were lost", "too large for the JobManager's memory", "transaction timed out", "≥ 3 s", "7 records that came again"} {
		if !strings.Contains(got, want) {
			t.Errorf("there is no %q in\n%s", want, got)
		}
	}
}

func TestWaitingForGroupsSubtasks(t *testing.T) {
	var waiting []model.Waiting
	add := func(vertex string, phase model.Stage, indexes ...int) {
		for _, i := range indexes {
			waiting = append(waiting, model.Waiting{Vertex: vertex, Index: i, Phase: phase})
		}
	}
	add("a", model.StageAlignment, 0)
	add("a", model.StageStartDelay, 1)
	add("a", model.StageAlignment, 2)
	add("b", model.StageAsync, 0, 1, 2, 3)
	add("c", model.StageSync, 0, 1)
	want := "a[0,2] in alignment; a[1] in start delay; 4 subtasks of b in async; 2 more"
	if got := WaitingFor(waiting); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
