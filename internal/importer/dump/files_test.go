package dump_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
)

// asFiles saves each reply alone, under the name that name gives its path.
func asFiles(t testing.TB, replies dumptest.Replies, name func(path string) string) (files []dump.File) {
	for _, path := range slices.Sorted(maps.Keys(replies)) {
		data, err := json.MarshalIndent(replies[path], "", " ")
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, dump.File{Name: name(path), Data: data})
	}
	return files
}

func readFiles(t *testing.T, files ...dump.File) (*dump.Dump, string) {
	t.Helper()
	d, err := dump.ReadFiles(t.Context(), "", files...)
	var b strings.Builder
	if err == nil {
		err = d.Write(&b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d, b.String()
}

func TestSavedRepliesReadAsTheirDumpInAnyOrder(t *testing.T) {
	replies := dumptest.Load(t, "slow-keyed.aligned")
	replies.Drop("/backpressure") // it does not name its vertex
	want := resaved(t, replies.JSON())
	// A checkpoint's details tell whose each list of subtasks is, where its name does not.
	for _, p := range slices.Collect(maps.Keys(replies)) {
		if details, vertex, ok := strings.Cut(p, "/subtasks/"); ok {
			acks := replies[p].(dumptest.Object)
			replies[details+"/of/"+vertex] = dumptest.Object{"id": acks["id"], "trigger_timestamp": 1, "tasks": dumptest.Object{vertex: acks}}
		}
	}
	for seed, name := range []func(string) string{path.Base, func(string) string { return "reply.json" }} {
		files := asFiles(t, replies, name)
		rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(files), func(a, b int) { files[a], files[b] = files[b], files[a] })
		if d, got := readFiles(t, files...); got != want {
			t.Errorf("with names such as %s they read differently: %q", files[0].Name, d.Notes)
		}
	}
}

func TestRepliesThatFollowEachOtherInOneFile(t *testing.T) {
	files := append(asFiles(t, dumptest.Load(t, "healthy.aligned"), func(string) string { return "reply.json" }), dump.File{Name: "metrics.json", Data: []byte("[]")})
	joined := dump.File{Name: "all.json"}
	for _, f := range files {
		joined.Data = append(joined.Data, f.Data...)
	}
	_, want := readFiles(t, files...)
	if _, got := readFiles(t, joined); got != want {
		t.Error("one file reads differently from many")
	}
}

func TestDetailsStandInForTheHistory(t *testing.T) {
	details := func(id string) dump.File {
		return dump.File{Name: id, Data: []byte(`{"id": ` + id + `, "status": "COMPLETED", "trigger_timestamp": 1, "end_to_end_duration": 70, "tasks": {}}`)}
	}
	d, _ := readFiles(t, details("10"), dump.File{Name: "job", Data: []byte(smallJob)}, details("9"), details("10"))
	if h := d.Now.Checkpoints.History; len(h) != 2 || h[0].ID != 9 || h[1].Duration != 70 {
		t.Errorf("got %+v", h)
	}
}

func TestTwoReadingsMakeASample(t *testing.T) {
	before, after := dumptest.Load(t, "healthy.aligned"), dumptest.Load(t, "healthy.aligned")
	after.Each("read-records", func(o dumptest.Object) { dumptest.Scale(o, 2, dumptest.Counters...) })
	after.Each("start-time", func(o dumptest.Object) { dumptest.Scale(o, 2, "duration") })
	after.Each("now", func(o dumptest.Object) { dumptest.Scale(o, 2, "now") })
	before.Drop("/backpressure")
	after.Drop("/backpressure")
	want := resaved(t, after.JSON(before))
	for kind, files := range map[string][]dump.File{
		"dumps":   {{Name: "b", Data: after.JSON()}, {Name: "a", Data: before.JSON()}},
		"replies": slices.Concat(asFiles(t, after, path.Base), asFiles(t, before, path.Base)),
	} {
		if _, got := readFiles(t, files...); got != want {
			t.Errorf("two %s read differently from a sample", kind)
		}
	}
}

func TestPlanAloneGivesTheGraph(t *testing.T) {
	d, _ := readFiles(t, dump.File{Name: "plan.json", Data: []byte(`{"plan": {"jid": "a1", "nodes": [{"id": "b", "parallelism": 3,
		"description": "Source: a &amp; b<br/>+- [2]:Calc(select=[x])<br/>"}]}}`)})
	if v := d.Now.Job.Vertices[0]; v.Name != "Source: a & b -> Calc[2]" || v.Parallelism != 3 {
		t.Errorf("got %+v", v)
	}
}

func TestFilesOfNoUseAreNamed(t *testing.T) {
	d, _ := readFiles(t,
		dump.File{Name: "job.json", Data: dumptest.Load(t, "healthy.aligned").JSON()},
		dump.File{Name: "error.json", Data: []byte(`{"errors": ["Not found"]}`)},
		dump.File{Name: "other.json", Data: []byte(`{"jid": "ff", "execution-config": {}}`)})
	if len(d.Notes) != 2 || !strings.HasPrefix(d.Notes[0], "error.json") || !strings.Contains(d.Notes[1], "another job") {
		t.Errorf("got %q", d.Notes)
	}
}

// tryFiles checks that whatever is read can be saved, and reads back the same.
func tryFiles(t *testing.T, files ...dump.File) {
	d, err := dump.ReadFiles(t.Context(), "", files...)
	if err != nil {
		return
	}
	var saved bytes.Buffer
	if err := d.Write(&saved); err != nil {
		t.Fatal(err)
	}
	if again := resaved(t, saved.Bytes()); again != saved.String() {
		t.Errorf("saved\n%s\nreads back as\n%s", &saved, again)
	}
}

const smallJob = `{"jid":"a","vertices":[{"id":"b","parallelism":1,"duration":5}],"plan":{"nodes":[{"id":"b","description":"TUMBLE(size=[7 s])"}]}}`

func FuzzSavedReplies(f *testing.F) {
	for _, reply := range []string{
		smallJob, `[{"key":"execution.checkpointing.interval","value":"1s"}]`, `{"plan":{"jid":"a","nodes":[{"id":"b","parallelism":1}]}}`,
		`{"counts":{},"history":[{"id":1}]}`, `{"id":1,"num_subtasks":1,"subtasks":[{"index":0}]}`, `{"id":1,"trigger_timestamp":1,"tasks":{"b":{}}}`,
		`{"id":"b","parallelism":1,"now":1,"subtasks":[{"taskmanager-id":"c"}]}`, `{"mode":"exactly_once","interval":1}`, `{"taskmanagers":[{"id":"c"}]}`,
	} {
		f.Add([]byte(smallJob), []byte(`{"counts":{},"history":[{"id":1}]}`), []byte(reply))
	}
	f.Fuzz(func(t *testing.T, a, b, c []byte) {
		tryFiles(t, dump.File{Name: "a", Data: a}, dump.File{Name: "b", Data: b}, dump.File{Name: "c", Data: c})
	})
}

func FuzzArchive(f *testing.F) {
	whole, err := os.ReadFile("../testdata/saved/history-archive.gz")
	if err != nil {
		f.Fatal(err)
	}
	job, _ := json.Marshal(smallJob)
	f.Add(whole)
	f.Add([]byte(`{"archive":[{"path":"/jobs/a","json":` + string(job) + `},{"path":"/jobs/a/jobmanager/environment","json":"flink-dist-1.20.1.jar"},` +
		`{"path":"/jobs/a/vertices/b/subtasks/metrics?get=x","json":"[{\"id\":\"s.pendingRecords\",\"sum\":1}]"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) { tryFiles(t, dump.File{Name: "archive", Data: data}) })
}
