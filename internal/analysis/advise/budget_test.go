package advise

import (
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/scenarios"
)

// A small job with a small budget stands in for a large one.
func TestALargeJobsSearchIsBounded(t *testing.T) {
	data, _ := scenarios.Builtin("slow-keyed")
	source := runs.Source{File: scenarios.File{Name: "slow-keyed", Data: data}, Options: scenarios.Options{Variant: "aligned"}}
	scenario, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, goals := range []Goals{{Duration: 500}, {Duration: 1}} {
		s := &search{Request: Request{Source: source, Scenario: scenario, Goals: goals}, job: scenario.Variants[0].Job, tried: map[string]*trial{}}
		if err := s.start(t.Context()); err != nil {
			t.Fatal(err)
		}
		s.budget.total, s.budget.large = leastRuns*s.budget.oneRun, true
		if err := s.explore(t.Context()); err != nil {
			t.Fatal(err)
		}
		r, err := s.report(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if possible := goals.Duration > 1; r.Exhausted || r.Runs > 2*leastRuns || (len(r.Advice) > 0) != possible {
			t.Errorf("%v: %+v", goals, r)
		}
	}
}
