package advise_test

import (
	"maps"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
)

// The last job is the import of one that ran on Flink and Kafka, and fell behind by 390 records a second.
func TestAJobThatFallsBehindGetsAnAnswerThatKeepsUp(t *testing.T) {
	for name, behind := range map[string]float64{"falls-behind": 60, "falling-behind": 390} {
		source := file(t, name, "execution.buffer-timeout.interval=1s")
		report := search(t, request(t, source, verdict.Goals{}, "taskmanager"))
		if got := float64(report.Now.Behind); report.Status != verdict.Problems || got < 0.9*behind || got > 1.1*behind {
			t.Errorf("%s: %s", name, printed(report))
		}
		for _, a := range report.Advice {
			if f := follow(t, source, a.Set, 99); f.Failed > 0 || float64(*f.Lag) > 30*float64(f.Throughput) {
				t.Errorf("%s: %v gives %+v", name, a.Set, f)
			}
		}
		if a := first(t, report); a.Status != verdict.OK {
			t.Errorf("%s: %s", name, printed(report))
		}
	}
}

func TestABacklogsSlowCheckpointsAreExplainedAndMended(t *testing.T) {
	report := search(t, request(t, file(t, "warm-up", noFlusher), verdict.Goals{Duration: 15_000}, "taskmanager", "vertices"))
	if a := first(t, report); a.Set[unaligned] != "true" || report.Now.Duration < 15_000 {
		t.Error(printed(report))
	}
	says(t, report, "took 17 s (queued barrier)")
}

// Most trials stop at the stall's slow checkpoint, before their lag has had time to show.
func TestTheNearestMissKeepsUpIfAnyDoes(t *testing.T) {
	effort.Slow(t)
	report := search(t, request(t, file(t, "stall-over-capacity"), verdict.Goals{Duration: 1000}))
	if miss := report.NearestMiss; miss == nil || miss.Figures.Behind > 0 || miss.Figures.Throughput < 101 {
		t.Error(printed(report))
	}
}

// A source with a chained filter emits less than it reads, and that is no sign of a lack of capacity.
func TestAFilterInTheSourceAddsNoSubtasksToTheAnswer(t *testing.T) {
	effort.Slow(t)
	answer := func(set ...string) map[string]string {
		return first(t, search(t, request(t, file(t, "falls-behind", append(set, noFlusher)...), verdict.Goals{}, "taskmanager"))).Set
	}
	if plain, filtered := answer(), answer("vertices.src.rate=1000", "vertices.src.selectivity=0.1"); !maps.Equal(plain, filtered) {
		t.Errorf("the same load needs %v, but %v behind a filter", plain, filtered)
	}
}
