package advise

import (
	"errors"
	"os"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// started is a search that has run its job once.
func started(t *testing.T, name string, request Request, set ...string) *search {
	t.Helper()
	data, err := os.ReadFile("../testdata/" + name + ".yaml")
	if builtin, ok := scenarios.Builtin(name); ok && err != nil {
		data, err = builtin, nil
	}
	if err != nil {
		t.Fatal(err)
	}
	request.Source = runs.Source{File: scenarios.File{Name: name, Data: data}, Options: scenarios.Options{Set: set}}
	if request.Scenario, err = request.Source.Load(); err != nil {
		t.Fatal(err)
	}
	s, err := newSearch(request)
	if err == nil {
		err = s.start(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func finish(t *testing.T, s *search) *Report {
	t.Helper()
	if err := errors.Join(s.explore(t.Context()), s.conclude(t.Context())); err != nil {
		t.Fatal(err)
	}
	return s.report()
}

// A small job with a small budget stands in for a large one.
func TestALargeJobsSearchIsBounded(t *testing.T) {
	for _, goals := range []verdict.Goals{{Duration: 500}, {Duration: 1}} {
		s := started(t, "slow-keyed", Request{Goals: goals})
		s.budget.total, s.budget.large = leastRuns*s.budget.oneRun, true
		r := finish(t, s)
		if possible := goals.Duration > 1; r.Exhausted || r.Runs > 2*leastRuns || (len(r.Advice) > 0) != possible {
			t.Errorf("%v: %+v", goals, r)
		}
	}
}

// Checkpoints take 36 s. Of the timeouts 30 s, 2 min and 10 min, the budget pays only for the first and the last.
func TestASpentBudgetStillGivesTheGentlestSetting(t *testing.T) {
	for _, goals := range []verdict.Goals{{}, {Duration: 1000}} {
		s := started(t, "lake-sink", Request{Goals: goals, Forbid: Forbidden{{"vertices"}, {"taskmanager"}, {"tolerable-failed-checkpoints"}}})
		if err := s.runWithoutCheckpoints(t.Context()); err != nil {
			t.Fatal(err)
		}
		s.budget.total = 2*s.budget.spent + 1
		r := finish(t, s)
		shown := r.NearestMiss
		if len(r.Advice) > 0 {
			shown = &r.Advice[0]
		}
		if shown.Set[flinkconf.KeyTimeout] != "2min" {
			t.Errorf("%v: %+v", goals, shown)
		}
	}
}

func TestASearchReducesAJobThatOneRunDoesInFull(t *testing.T) {
	effort.Slow(t)
	auto := Request{Options: runs.Options{Detail: model.Auto}}
	if s := started(t, "wide", auto); s.like.Detail != model.Full {
		t.Error("a quick job is reduced")
	}
	s := started(t, "wide", auto, "duration=20min", "vertices.kafka.rate=unlimited")
	once, err := model.Run(t.Context(), s.job, model.Options{Detail: model.Auto})
	if err != nil {
		t.Fatal(err)
	}
	if once.Detail != model.Full || s.like.Detail != model.Reduced {
		t.Errorf("a run is %s, and a search %s", once.Detail, s.like.Detail)
	}
}
