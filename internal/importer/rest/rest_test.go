package rest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func client(t *testing.T, url string) *Client {
	t.Helper()
	address, err := ParseAddress(url)
	if err != nil {
		t.Fatal(err)
	}
	c := NewClient(address, Options{Header: http.Header{"Authorization": {"Bearer hunter2"}}, Timeout: time.Minute})
	c.pause = 0
	return c
}

func read(t *testing.T, c *Client, job string, sample time.Duration) *dump.Dump {
	t.Helper()
	d, err := c.Read(t.Context(), job, sample)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func saved(t *testing.T, d *dump.Dump) string {
	t.Helper()
	var b strings.Builder
	if err := d.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestLiveJobReadsAsItsDump(t *testing.T) {
	for _, name := range []string{"join.aligned", "restart-loop.aligned", "pacing.expiring", "old-buffer-counts.few"} {
		replies := dumptest.Load(t, name)
		want, err := dump.Read(t.Context(), replies.JSON(), "")
		if err != nil {
			t.Fatal(err)
		}
		const prefix = "/proxy/application_17_0001"
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet || r.Header.Get("Authorization") != "Bearer hunter2" || r.URL.Query().Get("proxyapproved") != "true" {
				t.Errorf("%s %s with %v", r.Method, r.URL, r.Header)
			}
			http.StripPrefix(prefix, replies).ServeHTTP(w, r)
		})
		got := read(t, client(t, url+prefix+"/?proxyapproved=true#/job/running/"+replies.ID()+"/checkpoints"), "", 0)
		if saved(t, got) != saved(t, want) {
			t.Errorf("%s reads differently from a server", name)
		}
	}
}

func TestParseAddress(t *testing.T) {
	const id = "85e3e855e866aa3d5e5580478c21d53a"
	for _, c := range []struct{ text, overview, job string }{
		{"localhost:8081", "http://localhost:8081/jobs/overview", ""},
		{" HTTP://localhost:8081// ", "http://localhost:8081/jobs/overview", ""},
		{"[::1]:8081/#/overview", "http://[::1]:8081/jobs/overview", ""},
		{"https://h/flink/orders/#/job/running/" + id + "/overview/" + strings.Repeat("b", 32) + "/detail", "https://h/flink/orders/jobs/overview", id},
		{"http://h/index.html#/job/" + strings.ToUpper(id) + "/overview", "http://h/jobs/overview", id},
		{"http://h/p/v1/jobs/" + id + "/checkpoints", "http://h/p/v1/jobs/overview", id},
		{"http://h/jobs/overview", "http://h/jobs/overview", ""},
		{"http://h/team/jobs/#/overview", "http://h/team/jobs/jobs/overview", ""},
		{"http://h/jobs/orders", "http://h/jobs/orders/jobs/overview", ""},
		{"http://h/a%2Fb/?key=1", "http://h/a%2Fb/jobs/overview?key=1", ""},
		{"http://h/services/flink-rest:8081/proxy/", "http://h/services/flink-rest:8081/proxy/jobs/overview", ""},
	} {
		a, err := ParseAddress(c.text)
		if got := a.of("/jobs/overview"); err != nil || got != c.overview || a.Job != c.job || !IsAddress(c.text) {
			t.Errorf("%s gives %s, job %q, %v", c.text, got, a.Job, err)
		}
	}
	for _, text := range []string{"job.json", `C:\dumps\job.json`, "-", "dumps/12:30.json"} {
		if IsAddress(text) {
			t.Errorf("%s is taken for an address", text)
		}
	}
	for _, text := range []string{"http://", "ftp://h", "http://me:hunter2@h:port"} {
		if _, err := ParseAddress(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestParseHeaders(t *testing.T) {
	header, err := ParseHeaders([]string{"authorization:Bearer a:b\r\n", "Cookie: x=1"})
	if err != nil || header.Get("Authorization") != "Bearer a:b" || header.Get("Cookie") != "x=1" {
		t.Errorf("got %v, %v", header, err)
	}
	for _, line := range []string{"Bearer hunter2", "Bearer hunter2: x", "A: hunter2\nB: c", "Authorization:"} {
		if _, err := ParseHeaders([]string{line}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", line, err)
		}
	}
}

func TestSeveralJobs(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	id, list := replies.ID(), replies["/jobs/overview"].(dumptest.Object)
	add := func(id, state string) {
		list["jobs"] = append(list["jobs"].([]any), dumptest.Object{"jid": id, "name": "other\x1b[2J", "state": state})
	}
	add("aaaa", "CANCELED")
	read(t, client(t, serve(t, replies.ServeHTTP)), "", 0)

	add("bbbb", "RESTARTING")
	url := serve(t, replies.ServeHTTP)
	for _, job := range []string{"", "missing"} {
		_, err := client(t, url).Read(t.Context(), job, 0)
		if text := fmt.Sprint(err); !errors.Is(err, dump.ErrWhichJob) || !strings.Contains(text, id) || !strings.Contains(text, "bbbb") || strings.Contains(text, "\x1b") {
			t.Errorf("--job %q gives %v", job, err)
		}
	}
	for _, job := range []string{id, strings.ToUpper(id[:8]), "Flink Streaming Job"} {
		if got := read(t, client(t, url), job, 0).Now.Job.ID; got != id {
			t.Errorf("--job %q reads %s", job, got)
		}
	}
	read(t, client(t, url+"/#/job/"+id+"/overview"), "", 0)
}

func TestBadServers(t *testing.T) {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	spaces := bytes.Repeat([]byte(" "), 1<<20)
	for want, handler := range map[string]http.HandlerFunc{
		"502 Bad Gateway with an HTML page": answer(502, "<html><h1>Bad Gateway</h1></html>"),
		"HTML page, not JSON":               answer(200, "\n<!doctype html><title>Sign in</title>"),
		"401 Unauthorized; pass a valid":    answer(401, ""),
		"with any proxy's path":             answer(404, "nope"),
		"leader election":                   answer(503, `{"errors": ["Service temporarily unavailable due to an ongoing leader election."]}`),
		"not Flink's REST API":              answer(200, `{"status": "green"}`),
		"has no job":                        answer(200, `{"jobs": []}`),
		"cut off, or is not JSON":           answer(200, `{"jobs": [{"jid"`),
		"redirects in a loop":               func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) },
		"the reply is cut off":              func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
		"limit of 32 MiB": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(spaces)
			}
		},
		"past the limit": func(w http.ResponseWriter, _ *http.Request) { // small until it is unpacked
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			for range MaxReply/len(spaces) + 1 {
				_, _ = packed.Write(spaces)
			}
		},
	} {
		url := strings.Replace(serve(t, handler), "://", "://me:hunter2@", 1) + "?token=hunter2"
		c := client(t, url)
		if _, err := c.Read(t.Context(), "", 0); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error()+c.address.String(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}

func TestTimeout(t *testing.T) {
	c := client(t, serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	c.http.Timeout = time.Millisecond
	if _, err := c.Read(t.Context(), "", 0); err == nil || !strings.Contains(err.Error(), "timed out after 1 ms") {
		t.Errorf("got %v", err)
	}
}

func TestServerThatBreaksDownIsLeftAlone(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	var broken atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/details/") {
			broken.Add(1)
			w.Header().Set("Content-Length", "99")
			return
		}
		replies.ServeHTTP(w, r)
	})
	if _, err := client(t, url).Read(t.Context(), "", 0); err == nil || broken.Load() > tries*(maxFailures+4) {
		t.Errorf("got %v after %d broken replies", err, broken.Load())
	}
}

func TestRedirects(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another address got %s", r.URL) })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch prefix, path, _ := strings.Cut(r.URL.Path[1:], "/"); prefix {
		case "away":
			http.Redirect(w, r, elsewhere+"/"+path+"?token=hunter2", http.StatusTemporaryRedirect)
		case "moved":
			http.Redirect(w, r, "/"+path, http.StatusMovedPermanently)
		default:
			replies.ServeHTTP(w, r)
		}
	})
	read(t, client(t, url+"/moved"), "", 0)
	_, err := client(t, url+"/away").Read(t.Context(), "", 0)
	if err == nil || !strings.Contains(err.Error(), "another address, "+elsewhere) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAsksAgainUntilFlinkHasItsMetrics(t *testing.T) {
	early, late := dumptest.Load(t, "healthy.aligned"), dumptest.Load(t, "healthy.aligned")
	early.Each("read-records", func(o dumptest.Object) { dumptest.Scale(o, 0, dumptest.Counters...) })
	var asked atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) < 5 {
			early.ServeHTTP(w, r)
		} else {
			late.ServeHTTP(w, r)
		}
	})
	if got := read(t, client(t, url), "", 0).Now.Job.Vertices[0].Metrics; !got.Fetched() {
		t.Errorf("got %+v", got)
	}
}

func TestSampleWaitsForNewCounters(t *testing.T) {
	before, after := dumptest.Load(t, "healthy.aligned"), dumptest.Load(t, "healthy.aligned")
	after.Each("read-records", func(o dumptest.Object) { dumptest.Scale(o, 2, dumptest.Counters...) })
	metrics := after.VertexPath(0) + "/subtasks/metrics"
	after[metrics] = json.RawMessage(`[{"id": "numRecordsIn"}, {"id": "Source__events.pendingRecords"}]`)
	after[metrics+"?get=Source__events.pendingRecords"] = json.RawMessage(`[{"id": "Source__events.pendingRecords", "sum": 1.2E7}]`)
	var asked atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/jobs/"+before.ID() {
			asked.Add(1)
		}
		if asked.Load() < 7 {
			before.ServeHTTP(w, r)
		} else {
			after.ServeHTTP(w, r)
		}
	})
	d := read(t, client(t, url), "", time.Nanosecond)
	if first, second := d.Earlier.Job.Vertices[0].Metrics.WriteRecords, d.Now.Job.Vertices[0].Metrics.WriteRecords; second != 2*first {
		t.Errorf("the readings have %v and %v records", first, second)
	}
	again, err := dump.Read(t.Context(), []byte(saved(t, d)), "")
	if err != nil || saved(t, again) != saved(t, d) || again.Now.Vertices[0].Metrics[0].Sum.Value != 12e6 {
		t.Errorf("the saved sample reads back differently: %v", err)
	}
}

func TestAJobThatLagsIsSampledUnasked(t *testing.T) {
	for name, want := range map[string]bool{"healthy.aligned": false, "slow-keyed.aligned": true} {
		replies := dumptest.Load(t, name)
		metrics, lag := replies.VertexPath(0)+"/subtasks/metrics", json.RawMessage(`[{"id": "s.pendingRecords", "sum": 50}]`)
		replies[metrics], replies[metrics+"?get=s.pendingRecords"] = lag, lag
		if got := read(t, client(t, serve(t, replies.ServeHTTP)), "", 0).Earlier != nil; got != want {
			t.Errorf("%s: sampled is %v", name, got)
		}
	}
}

func TestInterruptEndsASample(t *testing.T) {
	replies := dumptest.Load(t, "healthy.aligned")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if replies.ServeHTTP(w, r); strings.HasSuffix(r.URL.Path, "/backpressure") {
			cancel()
		}
	})
	if _, err := client(t, url).Read(ctx, "", time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestHistoriesNeedFewRequestsAndMatchTheDump(t *testing.T) {
	replies := dumptest.Load(t, "restart-loop.aligned")
	var requests atomic.Int64
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		replies.ServeHTTP(w, r)
	})
	got, err := client(t, url).Histories(t.Context(), "", 0)
	if err != nil || len(got) != 1 || requests.Load() != 5 {
		t.Fatalf("got %d jobs in %d requests: %v", len(got), requests.Load(), err)
	}
	if want := read(t, client(t, url), "", 0).History(); got[0].YAML() != want.YAML() || len(want.Restarts) != 9 {
		t.Errorf("got %s\nwant nine restarts, and %s", got[0].YAML(), want.YAML())
	}
}

func TestHistoriesReadAJobThatIsBehindTwice(t *testing.T) {
	now, earlier := dumptest.Field(t, "kafka/falling-behind", "aligned")
	earlier["/jobs/overview"] = now["/jobs/overview"]
	var rounds atomic.Int64
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/exceptions") {
			rounds.Add(1)
		}
		r.URL.RawQuery = "" // the list of metrics has their values too
		if rounds.Load() < 2 {
			earlier.ServeHTTP(w, r)
		} else {
			now.ServeHTTP(w, r)
		}
	})
	all, err := client(t, url).Histories(t.Context(), "", 0)
	if err != nil {
		t.Fatal(err)
	}
	const truly = 1680 - 1680/1.25 // a quarter more arrives than it reads
	if lags := observed.Join(all...)[0].Lags; len(lags) != 1 || lags[0].Change < 0.8*truly || lags[0].Change > 1.2*truly {
		t.Errorf("got %+v, want a rise of about %v", lags, truly)
	}
}
