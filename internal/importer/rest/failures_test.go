package rest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
)

var failures = map[string]http.HandlerFunc{
	"401":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	"404":     http.NotFound,
	"503":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	"cut off": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"mode": "exa`) },
	"gateway": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"code": 401, "msg": "log in"}`) },
	"login":   func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<html>`) },
}

func TestServerThatStartsToFailGivesNoDump(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	for name, fail := range failures {
		for _, good := range []int32{2, 5, 10, 13, 16, 25} {
			var asked atomic.Int32
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if asked.Add(1) > good {
					fail(w, r)
				} else {
					replies.ServeHTTP(w, r)
				}
			})
			if _, err := client(t, url).Read(t.Context(), "", 0); err == nil || !strings.Contains(err.Error(), "GET /") {
				t.Errorf("%s after %d requests gives %v", name, good, err)
			}
		}
	}
}

func TestFailureThatPassesIsRetried(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	want := saved(t, read(t, client(t, serve(t, replies.ServeHTTP)), "", 0))
	for _, name := range []string{"503", "cut off"} {
		var seen sync.Map
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, again := seen.LoadOrStore(r.URL.Path, true); again {
				replies.ServeHTTP(w, r)
			} else {
				failures[name](w, r)
			}
		})
		if saved(t, read(t, client(t, url), "", 0)) != want {
			t.Errorf("one %s on each path changes what is read", name)
		}
	}
}

// except serves the replies, but leaves the paths that end in suffix to other.
func except(t *testing.T, replies dumptest.Replies, suffix string, other http.HandlerFunc) *Client {
	return client(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			other(w, r)
		} else {
			replies.ServeHTTP(w, r)
		}
	}))
}

func TestOneRequestThatKeepsFailing(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	d := read(t, except(t, replies, "/exceptions", failures["503"]), "", 0)
	if want := []string{"/jobs/" + replies.ID() + "/exceptions"}; !slices.Equal(d.Now.Failed, want) || !strings.Contains(saved(t, d), `"failed":["/jobs`) {
		t.Errorf("the failed requests are %q", d.Now.Failed)
	}
	for _, path := range []string{"/checkpoints/config", "/checkpoints"} {
		for _, name := range []string{"503", "gateway"} {
			if _, err := except(t, replies, path, failures[name]).Read(t.Context(), "", 0); err == nil {
				t.Errorf("%s: the job was read without %s", name, path)
			}
		}
	}
}

func TestOnlyFlinkSaysThatCheckpointingIsOff(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	off := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"errors": ["Checkpointing is not enabled for this job (ab)."]}`, http.StatusNotFound)
	}
	if c := read(t, except(t, replies, "/checkpoints/config", off), "", 0).Now.CheckpointConfig; c == nil || c.Interval.Known {
		t.Errorf("Flink's answer gives %+v", c)
	}
	if c := read(t, except(t, replies, "/checkpoints/config", http.NotFound), "", 0).Now.CheckpointConfig; c != nil {
		t.Errorf("a proxy's 404 gives %+v", c)
	}
}

func TestHistoryServer(t *testing.T) {
	replies := dumptest.Load(t, "old-buffer-counts.few")
	replies["/jobs/"+replies.ID()+"/jobmanager/config"] = replies["/jobmanager/config"]
	delete(replies, "/jobmanager/config")
	replies.Job("")["state"] = "CANCELED"
	c := except(t, replies, "/metrics", func(http.ResponseWriter, *http.Request) { t.Error("a job that has ended was asked for metrics") })
	if d := read(t, c, "", 1); d.Now.Settings == nil || len(*d.Now.Settings) == 0 || d.Earlier != nil {
		t.Errorf("got %s", saved(t, d))
	}
}

func TestRequestsDoNotGrowWithTheSubtasks(t *testing.T) {
	requests := func(parallelism int) (sent int64, progress float64) {
		replies := dumptest.Load(t, "healthy.aligned")
		var managers []dumptest.Object
		for v := range 2 {
			var subtasks []dumptest.Object
			for i := range parallelism {
				subtasks = append(subtasks, dumptest.Object{"subtask": i, "taskmanager-id": fmt.Sprint("tm-", i)})
				managers = append(managers, dumptest.Object{"id": fmt.Sprint("tm-", i)})
			}
			replies.Vertex(v)["parallelism"], replies[replies.VertexPath(v)] = parallelism, dumptest.Object{"subtasks": subtasks}
		}
		replies["/taskmanagers"] = dumptest.Object{"taskmanagers": managers}
		c := client(t, serve(t, replies.ServeHTTP))
		var mu sync.Mutex
		c.progress = func(share float64) {
			mu.Lock()
			defer mu.Unlock()
			progress = max(progress, share)
		}
		read(t, c, "", 0)
		return c.sent.Load(), progress
	}
	few, _ := requests(20)
	if many, progress := requests(5000); many > few || progress < 0.8 {
		t.Errorf("10,000 subtasks take %d requests, and 40 take %d; the progress ends at %v", many, few, progress)
	}
}
