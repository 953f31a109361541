package verdict_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/scenarios"
)

func TestAnOverviewMakesEachClaimOnce(t *testing.T) {
	data, _ := scenarios.Builtin("batching-sink") // two variants fall behind, each at its own pace
	source := runs.Source{File: scenarios.File{Name: "batching-sink", Data: data}}
	scenario, err := source.Compared()
	if err != nil {
		t.Fatal(err)
	}
	comparison, err := runs.Compare(t.Context(), scenario, 1, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := verdict.OfComparison(t.Context(), source, comparison, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(verdict.Overview(all, nil, nil), "\n")
	if strings.Count(text, "further behind") != 1 || !strings.Contains(text, "aligned, unaligned: The job falls ever further behind: for aligned, its lag") {
		t.Error(text)
	}
	if beside := strings.Join(verdict.Overview(all[1:], nil, all[0].Verdict), "\n"); beside != "unaligned: The job falls ever further behind." {
		t.Error(beside)
	}
}
