package dump_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
)

// resaved is a dump as it is saved after it has been read.
func resaved(t *testing.T, data []byte) string {
	t.Helper()
	d, err := dump.Read(t.Context(), data, "")
	var b strings.Builder
	if err == nil {
		err = d.Write(&b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func packed(t *testing.T) []byte {
	data, err := os.ReadFile(filepath.Join(dumptest.Dir(), "healthy.aligned.json.gz"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	plain := dumptest.Load(t, "healthy.aligned").JSON()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	want := resaved(t, plain)
	for name, data := range map[string][]byte{
		"gzipped": packed(t),
		"BOM":     append([]byte("\ufeff"), plain...),
		"UTF-16":  wide,
		"CRLF":    bytes.ReplaceAll(plain, []byte(`,"`), []byte(",\r\n\"")),
		"saved":   []byte(want),
	} {
		if resaved(t, data) != want {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	edited := func(edit func(dumptest.Replies)) string {
		replies := dumptest.Load(t, "healthy.aligned")
		edit(replies)
		return string(replies.JSON())
	}
	whole, damaged := edited(func(dumptest.Replies) {}), packed(t)
	damaged[len(damaged)-6] ^= 1
	for data, want := range map[string]string{
		"":                              "is empty",
		whole[:len(whole)/2]:            "cut off: its JSON",
		string(packed(t)[:3000]):        "cut off: its gzip",
		string(packed(t)[:5]):           "cut off: its gzip",
		string(damaged):                 "damaged",
		whole + "\n\n}":                 "at line 3",
		"<html>":                        "HTML page",
		"PK\x03\x04":                    "zip archive",
		"\x89PNG":                       "is not JSON",
		"duration: 1s\nvertices: []":    "looks like a scenario",
		`[1]`:                           "JSON array",
		`{"runs": []}`:                  "result of a run",
		`{"counts": {}, "history": []}`: "no reply to /jobs/ID",
		`{"name": "dashboard"}`:         "none of Flink's replies",
		`{"archive": 3}`:                "not a list of paths",
		`{"rest": 3}`:                   `no "rest" mapping`,
		`{"rest": {}}`:                  "has no job",
		`{"format": 2, "rest": "new"}`:  "format 2",
		`{"format": "x", "rest": {}}`:   "whole number",
		`{"rest": {}, "earlier": true}`: `"earlier"`,
		edited(func(r dumptest.Replies) { r.Job("")["job-type"] = "BATCH" }):            "batch job",
		edited(func(r dumptest.Replies) { r.Job("")["vertices"] = nil }):                "has no vertices",
		edited(func(r dumptest.Replies) { r.Vertex(0)["parallelism"] = "two" }):         "parallelism is a JSON string",
		edited(func(r dumptest.Replies) { r.Vertex(0)["parallelism"] = -1 }):            "no parallelism yet",
		edited(func(r dumptest.Replies) { r.Vertex(0)["parallelism"] = 1 << 40 }):       "limit of 100,000 subtasks",
		edited(func(r dumptest.Replies) { r.Vertex(0)["id"] = "../../jars" }):           "not one of Flink's",
		edited(func(r dumptest.Replies) { delete(r.Job(""), "plan"); r.Drop("/plan") }): "plan is missing",
	} {
		if _, err := dump.Read(t.Context(), []byte(data), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", data, err, want)
		}
	}
}

func TestSaveKeepsNoSecret(t *testing.T) {
	const secret = "hunter2"
	replies := dumptest.Load(t, "restart-loop.aligned")
	for key, value := range map[string]string{
		"s3.secret-key": secret, "env.java.opts.all": "-Dpw=" + secret, "execution.checkpointing.x": secret, secret: "1",
		"state.backend.type": secret, "execution.checkpointing.min-pause": secret, "state.checkpoints.dir": "s3://me:" + secret + "@bucket",
		"taskmanager.memory.segment-size": "8kb",
	} {
		replies["/jobmanager/config"] = append(replies["/jobmanager/config"].([]any), dumptest.Object{"key": key, "value": value})
	}
	for _, key := range []string{"stacktrace", "failure_message", "description", "endpoint"} {
		replies.Each(key, func(o dumptest.Object) { o[key] = o[key].(string) + secret })
	}
	replies.Each("user-config", func(o dumptest.Object) { o["user-config"] = dumptest.Object{"password": secret} })
	replies.Each("is_savepoint", func(o dumptest.Object) { o["external_path"] = secret })
	replies["/jobmanager/environment"] = secret

	got := resaved(t, replies.JSON(replies))
	if strings.Contains(got, secret) {
		t.Errorf("the secret is saved: %s", got)
	}
	for _, want := range []string{`"8kb"`, `"s3://"`, dump.Expired, dump.TooManyFailures} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not saved", want)
		}
	}
}
