package workbench

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

const historyData = "../../cmd/ckptsim/cli/testdata/history/"

func TestALogShowsItsJobsTheMostUrgentFirst(t *testing.T) {
	o := open(t, "cluster.gz", readFile(t, "../../testdata/flink/tuned/session-cluster.log.gz"))
	if len(o.Jobs) != 7 || o.Draft != nil {
		t.Fatalf("it opens as %d jobs, and the draft %v", len(o.Jobs), o.Draft)
	}
	first, rest, _ := strings.Cut(askText(t, "history", historyRequest{o.Jobs}), "</section>")
	wantAll(t, first, "has failed for good")
	wantAll(t, rest, "2 of the real job&#39;s 14 checkpoints expired", "<svg")
}

func TestCheckpointsAloneAreAHistory(t *testing.T) {
	o := open(t, "checkpoints.json", readFile(t, historyData+"checkpoints-only.json"))
	if wantAll(t, strings.Join(o.Notes, " "), "nothing to simulate"); len(o.Jobs) != 1 {
		t.Errorf("it opens as %+v", o)
	}
}

func TestAHistoryGoesBesideAScenario(t *testing.T) {
	o := open(t, "job.yaml", builtin("healthy").Text, "jobmanager.txt", readFile(t, historyData+"jobmanager.log"))
	d := ask[draft](t, "edit", editRequest{Draft: *o.Draft, Real: o.Jobs[0]})
	if got := ask[outcome](t, "figures", d); got.Verdict != verdict.Problems || !strings.Contains(got.Headline, "real job") {
		t.Errorf("the verdict is %s: %s", got.Verdict, got.Headline)
	}
	wantAll(t, askText(t, "section", viewRequest{Draft: d, Section: "real"}), "before any change", "expired")
	if again := ask[draft](t, "edit", editRequest{Draft: d, Real: o.Jobs[0]}); again.Text != d.Text {
		t.Errorf("the same history, twice, gives:\n%s", again.Text)
	}

	other := open(t, "checkpoints.json", readFile(t, historyData+"checkpoints-only.json")).Jobs[0]
	for i := range other.Checkpoints {
		other.Checkpoints[i].ID += 1000
	}
	wantFailure(t, post(t.Context(), newHandler(&Bench{}), "edit", editRequest{Draft: d, Real: other}), http.StatusOK, "another job")
}

func TestGrowthHasAForecast(t *testing.T) {
	wantAll(t, string(ask[outcome](t, "settled", draft{Text: readFile(t, "../analysis/testdata/growing.yaml")}).Forecast), "Forecast", "State")
	imported := draft{Text: readFile(t, "../render/report/testdata/growing.yaml")}
	wantAll(t, askText(t, "section", viewRequest{Draft: imported, Section: "real"}), "rises from 40 s to 58 s", "Simulated forecast", "at the import")
	wantAll(t, askText(t, "settled", moved(t, imported, move{Control: "timeout", Value: "30s"})), "the new timeout of 30 s")
}

// FuzzHistory wants a page or a refusal for whatever a link holds.
func FuzzHistory(f *testing.F) {
	f.Add(`{"jobs": [{"name": "a", "checkpoints": [{"id": 1}]}, {}]}`)
	f.Add(`{"jobs": [null]}`)
	f.Fuzz(func(t *testing.T, request string) {
		if page, failed := resultOf(post(t.Context(), newHandler(&Bench{}), "history", []byte(request))); !failed {
			wantAll(t, page, "Nothing here is simulated")
		}
	})
}
