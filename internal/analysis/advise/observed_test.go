package advise_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

// The simulated checkpoints of slow-keyed take 3 s.
func adviseObserved(t *testing.T, observed string, goals verdict.Goals) (*advise.Report, string) {
	t.Helper()
	source := builtin("slow-keyed")
	source.Data = append(source.Data, "\nobserved: "+observed...)
	report, err := advise.Search(t.Context(), request(t, source, goals))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	report.Write(&text)
	if strings.Contains(text.String(), "meets the goal") || strings.Contains(text.String(), "Change nothing") || report.Status != verdict.Problems {
		t.Errorf("the real job is taken for well:\n%s", &text)
	}
	return report, text.String()
}

func TestAGoalThatOnlyTheRealJobMissesGetsAnAnswer(t *testing.T) {
	report, text := adviseObserved(t, "{checkpoints: [{id: 7, took: 5s}, {id: 8, took: 5s}, {id: 9, took: 5s}]}", verdict.Goals{Duration: 4500})
	if len(report.Advice) == 0 || len(report.Advice[0].Set) == 0 || report.Advice[0].Status != verdict.OK {
		t.Errorf("want a change that is ok:\n%s", text)
	}
}

func TestAChangeThatLeavesARealFailureIsOnlyANearestMiss(t *testing.T) {
	report, text := adviseObserved(t, "{restarts: [{cause: out-of-memory}]}", verdict.Goals{Duration: 1000})
	if len(report.Advice) > 0 || len(report.NearestMiss.Set) == 0 || !strings.Contains(text, "Still, the real job restarted once.") {
		t.Errorf("want a nearest miss that names the restart:\n%s", text)
	}
}
