package report

import (
	"bytes"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

func mustConclude(t *testing.T, source runs.Source, variant string) *Conclusion {
	t.Helper()
	c, err := Conclude(t.Context(), source, variant, 0, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestThePageOpensWithTheFailureItsFixAndItsPrice(t *testing.T) {
	source := builtin("restart-loop")
	request := mustRequest(t, source, 0)
	request.Conclusion = mustConclude(t, source, Troubled(request.Comparison))
	page, err := Page(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	opening, _, _ := bytes.Cut(page, []byte(`<section id="replay">`))
	best := request.Conclusion.advice.Advice[0]
	wantAll(t, opening, "checkpoints expire", "the job restarts", "restart loop", best.Title, "execution.checkpointing.unaligned.enabled: true", "Recovery", "Size, p90")
}

func TestHeadlines(t *testing.T) {
	const interval = "execution.checkpointing.interval"
	for _, test := range []struct {
		source  runs.Source
		want    string
		trouble bool
	}{
		{builtin("slow-keyed"), "Checkpoints take about 2.96 s, and none fails", false},
		{builtin("slow-keyed", interval+"=null"), "No checkpoint is triggered", false},
		{builtin("slow-keyed", interval+"=1h"), "No checkpoint is triggered in 60 s, since the interval is 60 min", false},
		{builtin("slow-keyed", "vertices.count-per-key.cost=1s"), "No checkpoint completes before the run ends", true},
		{builtin("slow-keyed", "execution.checkpointing.timeout=1s", "restart-strategy.type=none"), "1 checkpoint expires, none completes, and the job fails for good", true},
	} {
		if got, trouble := headline(mustRequest(t, test.source, 0).Comparison.Runs[0]); got != test.want || trouble != test.trouble {
			t.Errorf("with %q: got %q, %v; want %q, %v", test.source.Options.Set, got, trouble, test.want, test.trouble)
		}
	}
}

func TestAHealthyJobGetsNoAdvice(t *testing.T) {
	html, err := mustConclude(t, builtin("healthy", "duration=20s"), "").AdviceHTML()
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, html, "There is nothing to fix")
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
	if request.Conclusion, err = Conclude(t.Context(), source, "unaligned", time.Hour, request.Options); err != nil {
		t.Fatal(err)
	}
	page, err := Page(t.Context(), request)
	if n := bytes.Count(page, []byte("subtasks stood for the job&#39;s 400")); err != nil || n != 1 {
		t.Errorf("the page says it %d times (%v)", n, err)
	}
	wantAll(t, page, "--detail reduced", `id="player"`)
}
