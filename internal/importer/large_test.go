package importer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/model"
)

// large is a recorded job with wider and faster vertices, and checkpoints every ten minutes.
func large(t testing.TB, name string, parallelism int, faster float64) []byte {
	replies := dumptest.Load(t, name)
	replies.Drop("/details/")
	replies.Job("/checkpoints/config")["interval"] = 600_000
	for v := range dumptest.Items(replies.Job(""), "vertices") {
		var all []any
		m := replies.Subtasks(v)[1]["metrics"].(object)
		dumptest.Scale(m, faster, dumptest.Counters[:4]...)
		for i := range parallelism {
			all = append(all, object{"subtask": i, "taskmanager-id": fmt.Sprint(i / 4), "metrics": m})
		}
		replies.Vertex(v)["parallelism"], replies[replies.VertexPath(v)] = parallelism, object{"subtasks": all}
	}
	return replies.JSON()
}

func TestFastJobGetsAShortRun(t *testing.T) {
	imported := importData(t, large(t, "slow-sync.aligned", 4, 500))
	expectReport(t, imported, "in place of every 10 min")
	if job := jobOf(t, imported); job.Duration > time.Minute || job.Duration < 3*job.Checkpointing.Interval {
		t.Errorf("it runs for %v, with a checkpoint every %v", job.Duration, job.Checkpointing.Interval)
	}
	if s := imported.Fit.Shortened; s == nil || s.From != 10*time.Minute || s.To != jobOf(t, imported).Checkpointing.Interval {
		t.Errorf("the fit says %+v of the interval", s)
	}
}

func TestWideJobIsCheckedByAReducedRun(t *testing.T) {
	effort.Slow(t)
	d := must(dump.Read(t.Context(), large(t, "slow-keyed.aligned", 5000, 0.1), ""))(t)
	var progress float64
	imported := must(importer.Options{Detail: model.Auto, Progress: func(share float64) { progress = share }}.Import(t.Context(), d))(t)
	expectReport(t, imported, "Reduced run:", "stood for the job's 10,000")
	if job := jobOf(t, imported); job.Checkpointing.Interval != 10*time.Minute || job.Vertices[1].Parallelism != 5000 || progress == 0 {
		t.Errorf("got the progress %v, and\n%s", progress, imported.Scenario)
	}
	expectReport(t, must(importer.Options{Detail: model.Full}.Import(t.Context(), d))(t), "NOT checked")
}

// long is a recorded job whose last vertex is repeated, each reading the one before, with the three checkpoints
// that an import reads of so long a job.
func long(t testing.TB, name string, vertices, parallelism int) []byte {
	replies := dumptest.Load(t, name)
	job, history := replies.Job(""), dumptest.Items(replies.Job("/checkpoints"), "history")
	for _, c := range history[3:] {
		replies.Drop(fmt.Sprint("/details/", c["id"], "/"))
	}
	last := replies.Vertex(len(dumptest.Items(job, "vertices")) - 1)
	own := func(path string) bool { return strings.HasSuffix(path, "/"+last["id"].(string)) }
	paths := slices.DeleteFunc(slices.Collect(maps.Keys(replies)), func(path string) bool { return !own(path) })
	for i, before := 0, last["id"].(string); i < vertices; i++ {
		v := maps.Clone(last)
		v["id"], v["name"], v["parallelism"] = fmt.Sprint("v", i), fmt.Sprint("step", i), parallelism
		for _, path := range paths {
			var all []any
			for k := range parallelism {
				s := maps.Clone(dumptest.Items(replies[path], "subtasks")[0])
				s["subtask"], s["index"], s["taskmanager-id"] = k, k, fmt.Sprint(k/4)
				if m, ok := s["metrics"].(object); ok {
					m = maps.Clone(m)
					m["write-records"], m["write-bytes"], s["metrics"] = 0.9*m["read-records"].(float64), 0.9*m["read-bytes"].(float64), m
				}
				all = append(all, s)
			}
			replies[strings.TrimSuffix(path, last["id"].(string))+v["id"].(string)] = object{"subtasks": all}
		}
		plan := job["plan"].(object)
		plan["nodes"] = append(plan["nodes"].([]any), object{"id": v["id"], "inputs": []any{object{"id": before, "ship_strategy": "HASH"}}})
		job["vertices"], before = append(job["vertices"].([]any), v), v["id"].(string)
	}
	return replies.JSON()
}

func BenchmarkImportLargeJob(b *testing.B) {
	for name, data := range map[string]func() []byte{
		"healthy":       func() []byte { return large(b, "slow-sync.aligned", 100, 13) },
		"fast":          func() []byte { return large(b, "slow-sync.aligned", 4, 500) },
		"backpressured": func() []byte { return large(b, "remote-deep.aligned", 100, 10) },
		"widest":        func() []byte { return large(b, "slow-keyed.aligned", 32_768, 1) },
		"long":          func() []byte { return long(b, "healthy.aligned", 100, 8) },
		"longest":       func() []byte { return long(b, "healthy.aligned", 998, 100) },
	} {
		b.Run(name, func(b *testing.B) {
			data := data()
			for b.Loop() {
				importData(b, data)
			}
		})
	}
}
