package tables

import (
	"testing"

	"github.com/ckptsim/ckptsim/model"
)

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
