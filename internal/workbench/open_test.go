package workbench

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAFileIsKnownByItsContent(t *testing.T) {
	scenario := builtin("slow-keyed").Text
	if o := ask[opened](t, "open?name=job.txt", []byte("\ufeff"+scenario)); o.Draft == nil || o.Draft.Text != scenario {
		t.Errorf("a scenario opens as %+v", o)
	}
	if o := ask[opened](t, "open", []byte("vertices: [\n")); o.Draft == nil {
		t.Errorf("a broken scenario should go to the editor, and opens as %+v", o)
	}
	if o := ask[opened](t, "open", readFile(t, "../lab/labs/01-aligned-time.yaml")); o.Lab == "" {
		t.Errorf("a lab opens as %+v", o)
	}
	o := ask[opened](t, "open?name=job.json.gz", readFile(t, "../../results/flink/dumps/slow-keyed.aligned.json.gz"))
	if o.Draft == nil || o.Draft.Name != "job.yaml" || len(ask[form](t, "form", o.Draft).Vertices) != 2 {
		t.Errorf("a dump opens as %+v", o)
	}
	wantFailure(t, post(t.Context(), newHandler(&Bench{}), "open?name=notes.txt", []byte("shopping: milk\n")), http.StatusOK, "notes.txt")
}

func TestAConfigFileGivesItsOptionsAndNoSecret(t *testing.T) {
	const config = "s3.secret-key: hunter2\r\nexecution:\r\n  checkpointing:\r\n    interval: 7 s\r\n"
	reply := askText(t, "open?name=config.yaml", []byte(config))
	o := ask[opened](t, "open?name=config.yaml", []byte(config))
	if strings.Contains(reply, "hunter2") || !slices.Contains(o.Overrides, "execution.checkpointing.interval=7s") {
		t.Fatalf("it opens as %s", reply)
	}
	d := ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: o.Overrides})
	if got := ask[form](t, "form", d).Dials["interval"].Text; got != "7s" {
		t.Errorf("the interval is %s", got)
	}
}

func TestAConfigFileNeedsNoIntervalOfItsOwn(t *testing.T) {
	o := ask[opened](t, "open?name=job.sql", []byte("SET 'execution.checkpointing.unaligned' = 'true';\n"))
	d := ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: o.Overrides})
	if got := ask[form](t, "form", d).Policy; got != "unaligned" {
		t.Errorf("with %q the policy is %s", o.Overrides, got)
	}
}

func TestAConfigFileCanTurnAnOptionOff(t *testing.T) {
	const off = "execution.checkpointing.unaligned.enabled"
	if o := ask[opened](t, "open?name=config.yaml", []byte(off+": false\n")); !slices.Equal(o.Overrides, []string{off + "=false"}) {
		t.Errorf("it sets %q", o.Overrides)
	}
}
