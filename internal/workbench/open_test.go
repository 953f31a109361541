package workbench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// drop takes the name and the content of each file, in turn.
func drop(t *testing.T, files ...string) *httptest.ResponseRecorder {
	query, body := url.Values{}, ""
	for file := range slices.Chunk(files, 2) {
		query.Add("name", file[0])
		query.Add("size", strconv.Itoa(len(file[1])))
		body += file[1]
	}
	return post(t.Context(), newHandler(&Bench{}), "open?"+query.Encode(), []byte(body))
}

func open(t *testing.T, files ...string) (o opened) {
	t.Helper()
	text, failed := resultOf(drop(t, files...))
	if err := json.Unmarshal([]byte(text), &o); failed || err != nil {
		t.Fatal(text, err)
	}
	return o
}

func TestAFileIsKnownByItsContent(t *testing.T) {
	scenario := builtin("slow-keyed").Text
	if o := open(t, "job.txt", "\ufeff"+scenario); o.Draft == nil || o.Draft.Text != scenario {
		t.Errorf("a scenario opens as %+v", o)
	}
	if o := open(t, "job.yaml", "vertices: [\n"); o.Draft == nil {
		t.Errorf("a broken scenario should go to the editor, and opens as %+v", o)
	}
	o := open(t, "job.json.gz", readFile(t, "../../testdata/flink/tuned/probe-dumps/slow-keyed.aligned.json.gz"))
	if o.Draft == nil || o.Draft.Name != "job.yaml" || len(ask[form](t, "form", o.Draft).Vertices) != 2 {
		t.Errorf("a dump opens as %+v", o)
	}
	wantFailure(t, drop(t, "notes.txt", "shopping: milk\n"), http.StatusOK, "notes.txt")
	wantFailure(t, drop(t, "taskmanager.log", "2026-01-01 10:00:00,000 INFO  Starting\n"), http.StatusOK, "No job was found")
}

func TestABrokenLabGetsALabsError(t *testing.T) {
	o := open(t, "mine.yaml", strings.Replace(readFile(t, "../lab/course/01-aligned-time.yaml"), "questions:", "questoins:", 1))
	wantFailure(t, post(t.Context(), newHandler(&Bench{}), "lab", labRequest{Name: o.Lab.Name, Text: o.Lab.Text, Seed: "1"}), http.StatusOK, "questoins")
}

func TestFilesThatComeTogetherAreAllUsed(t *testing.T) {
	const interval = "execution.checkpointing.interval"
	scenario := builtin("slow-keyed").Text
	if o := open(t, "config.yaml", interval+": 7s", "job.yaml", scenario); o.Draft == nil || !slices.Equal(o.Overrides, []string{interval + "=7s"}) {
		t.Errorf("they open as %+v", o)
	}
	wantFailure(t, drop(t, "a.yaml", scenario, "b.yaml", scenario), http.StatusOK, "a.yaml and b.yaml")
}

func TestAConfigFileGivesItsOptionsAndNoSecret(t *testing.T) {
	o := open(t, "config.yaml", "s3.secret-key: hunter2\r\nexecution:\r\n  checkpointing:\r\n    interval: 7 s\r\n")
	if strings.Contains(fmt.Sprint(o), "hunter2") || !slices.Contains(o.Overrides, "execution.checkpointing.interval=7s") {
		t.Fatalf("it opens as %+v", o)
	}
	d := ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: o.Overrides})
	if got := ask[form](t, "form", d).Dials["interval"].Text; got != "7s" {
		t.Errorf("the interval is %s", got)
	}
}

func TestAConfigFileNeedsNoIntervalOfItsOwn(t *testing.T) {
	o := open(t, "job.sql", "SET 'execution.checkpointing.unaligned' = 'true';\n")
	d := ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: o.Overrides})
	if got := ask[form](t, "form", d).Policy; got != "unaligned" {
		t.Errorf("with %q the policy is %s", o.Overrides, got)
	}
}

func TestAConfigFileCanTurnAnOptionOff(t *testing.T) {
	const off = "execution.checkpointing.unaligned.enabled"
	if o := open(t, "config.yaml", off+": false\n"); !slices.Equal(o.Overrides, []string{off + "=false"}) {
		t.Errorf("it sets %q", o.Overrides)
	}
}

func TestAnOptionThatOnlyBearsOnTheVerdictIsKept(t *testing.T) {
	for _, line := range []string{"job.autoscaler.enabled: true", "state.backend.type: hashmap", "parallelism.default: 12"} {
		o := open(t, "config.yaml", line)
		wantAll(t, ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: o.Overrides}).Text, line)
	}
}

func TestAConfigsParallelismRescalesAsOnTheCommandLine(t *testing.T) {
	d := builtin("healthy").replaced("config:\n", "config:\n  parallelism.default: 2\n")
	d = ask[draft](t, "edit", editRequest{Draft: d, Overrides: open(t, "config.yaml", "parallelism.default: 4").Overrides})
	if got := ask[form](t, "form", d).Vertices[0].Parallelism; got != 4 {
		t.Errorf("the parallelism is %d, in:\n%s", got, d.Text)
	}
}

func TestAParallelismThatResizesNothingIsUnknown(t *testing.T) {
	dropped := func(config string) draft {
		return ask[draft](t, "edit", editRequest{Draft: builtin("healthy"), Overrides: open(t, "config.yaml", config).Overrides})
	}
	wider := dropped("parallelism.default: 8")
	for _, c := range []struct {
		d    draft
		want verdict.Status
	}{
		{wider, verdict.Unknown},
		{dropped("parallelism.default: 1"), verdict.OK},
		{dropped("parallelism.default: 2"), verdict.OK}, // as wide as the job is
		{ask[draft](t, "edit", editRequest{Draft: wider, Overrides: []string{"vertices.*.parallelism=8"}}), verdict.OK},
	} {
		if got := ask[outcome](t, "figures", c.d); got.Verdict != c.want {
			t.Errorf("the verdict is %s, want %s: %s\n%s", got.Verdict, c.want, got.Reasons, c.d.Text)
		}
	}
}
