package report

import (
	"bytes"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

// concludedPage is the page that the command writes.
func concludedPage(t *testing.T, request Request) (Request, []byte) {
	t.Helper()
	if err := request.Conclude(t.Context()); err != nil {
		t.Fatal(err)
	}
	page, err := Page(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return request, page
}

func TestThePageOpensWithTheFailureItsFixAndItsPrice(t *testing.T) {
	request, page := concludedPage(t, mustRequest(t, builtin("restart-loop"), 0))
	opening, _, _ := bytes.Cut(page, []byte(`<section id="replay">`))
	best := request.Conclusion.Advice.Advice[0]
	wantAll(t, opening, "Verdict: <strong>problems</strong>", "problems for aligned; ok for", "checkpoints expire", "the job restarts", "restart loop", best.Title, "execution.checkpointing.unaligned.enabled: true", "Recovery", "Size, p90")
}

func TestTheForecastStandsUnderTheVerdict(t *testing.T) {
	for state, want := range map[string]bool{"{total: 1mb, grows: 100kb/s}": true, "1mb": false} {
		_, page := concludedPage(t, mustRequest(t, builtin("healthy", "duration=20s", "vertices.count.state="+state), 0))
		if opening, _, _ := bytes.Cut(page, []byte(`<section id="replay">`)); bytes.Contains(opening, []byte(">Forecast</th>")) != want {
			t.Errorf("with the state %s, it has a forecast: %v", state, !want)
		}
	}
}

func TestOnlyAJobThatIsWellHasNothingToFix(t *testing.T) {
	for set, well := range map[string]bool{"duration=20s": true, "vertices.count.cost=10ms": false, "vertices.count.stalls=[{at: 1s, for: 4s, every: 5s}]": false} {
		_, page := concludedPage(t, mustRequest(t, builtin("healthy", set), 0))
		if bytes.Contains(page, []byte("There is nothing to fix")) != well {
			t.Errorf("with %s, the job is well: %v, but the page says otherwise", set, well)
		}
	}
}

func TestAReducedRunIsSaidOnce(t *testing.T) {
	source := builtin("wide", "duration=30s", "vertices.events.parallelism=200", "vertices.enrich.parallelism=200")
	source.Options.Variant = "unaligned"
	scenario, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Source: source, Options: runs.Options{Detail: model.Reduced}}
	if request.Comparison, err = runs.Compare(t.Context(), scenario, 1, request.Options); err != nil {
		t.Fatal(err)
	}
	_, page := concludedPage(t, request)
	if n := bytes.Count(page, []byte("subtasks stood for the job&#39;s 400")); n != 1 {
		t.Errorf("the page says it %d times", n)
	}
	wantAll(t, page, "--detail reduced", `id="player"`)
}
