package report

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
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
	effort.Slow(t)
	for set, well := range map[string]bool{"duration=20s": true, "vertices.count.cost=10ms": false, "vertices.count.stalls=[{at: 1s, for: 4s, every: 5s}]": false, "vertices.count.stalls=[{at: 30s, for: 6s}]": false} {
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

func TestTheTopNamesTheCauseThatDecides(t *testing.T) {
	_, page := quickPage(t, mustRequest(t, builtin("slow-storage"), 0))
	top, _, _ := bytes.Cut(page, []byte(`<div class="advice">`))
	wantAll(t, top, "a second cause (upload to storage) adds", "unaligned is slower, for another cause", "in-flight data to upload to storage at 500 KiB/s")
}

func TestThePageSaysWhereItsRunsDiffer(t *testing.T) {
	// The first checkpoint expires only after the scenario's own run.
	request := mustRequest(t, builtin("restart-loop", "duration=4s"), 0)
	var err error
	if request.Comparison, err = runs.Compare(t.Context(), request.Comparison.Scenario, 2, request.Options); err != nil {
		t.Fatal(err)
	}
	_, page := quickPage(t, request)
	wantAll(t, []byte(shown(page).section("conclusion").text()), "In a longer run, of", "of another run than the replay's", "scenario's own 4 s", "means over 2 seeds")
}

func TestTheConcludedVariantIsReplayedEvenIfItIsTheLast(t *testing.T) {
	const job = `
duration: 20s
config: {execution.checkpointing.interval: 2s}
vertices: [{name: in, rate: 100}, {name: out, inputs: [{from: in, partition: hash}], cost: 1ms}]
variants: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {vertices.out.cost: 20ms}}`
	wantAll(t, checkAgreement(t, mustRequest(t, file("job.yaml", job), 0)), "for variant g</p>")
}

func TestAKilledTaskManagerIsPriced(t *testing.T) {
	_, page := quickPage(t, mustRequest(t, builtin("healthy", "duration=20s"), 0))
	ahead := shown(page).section("ahead").tables()
	if task, killed := cell(ahead, "A task fails", "Detection"), cell(ahead, "A TaskManager is killed, and another stands by", "Detection"); task != "0 ms" || !strings.HasSuffix(killed, " s") {
		t.Errorf("a failed task is found after %q, and a killed TaskManager after %q", task, killed)
	}
}

func TestTheRealJobStandsBesideItsSimulation(t *testing.T) {
	data, err := os.ReadFile("testdata/growing.yaml")
	if err != nil {
		t.Fatal(err)
	}
	_, page := quickPage(t, mustRequest(t, file("growing.yaml", string(data), "execution.checkpointing.timeout=1h"), 0))
	if bytes.Index(page, []byte(`id="trust"`)) < bytes.Index(page, []byte("Verdict:")) {
		t.Error("the verdict does not come first")
	}
	section := shown(page).section("real-job")
	wantAll(t, []byte(section.text()), "before any change", "10 completed, 0 failed", "rises from 40 s to 58 s", "Simulated forecast")
	if last, mean := cell(section.tables(), "10", "Duration"), cell(section.tables(), "checkpoint duration", "Observed"); last != "58 s" || mean != "49 s" {
		t.Errorf("the last real checkpoint took %q, and they all %q", last, mean)
	}
}

func TestOnlyASubtaskIsTaggedAsTheSlowest(t *testing.T) {
	source := builtin("healthy", "duration=10s", "vertices.count.parallelism=80", "vertices.count.sync=1s")
	tagged := shown(mustPage(t, source, 0)).all(`data-tag="slowest">([a-z]+)<`)
	if len(tagged) == 0 || slices.ContainsFunc(tagged, func(row shown) bool { return row != "worst" }) {
		t.Errorf("the tagged rows are %q", tagged)
	}
}
