package workbench

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhoIsAnswered(t *testing.T) {
	const here = "127.0.0.1:8080"
	for _, test := range []struct {
		site                 Site
		host, origin, target string
		want                 int
	}{
		{Site{}, here, "", "GET /", http.StatusOK},
		{Site{}, "LocalHost:9", "", "GET /workbench.js", http.StatusOK},
		{Site{}, "[::1]:8080", "http://[::1]:8080", "POST /api/catalogue", http.StatusOK},
		{Site{}, "other.example:8080", "", "GET /", http.StatusForbidden},
		{Site{}, "localhost.other.example", "", "GET /", http.StatusForbidden},
		{Site{}, "192.0.2.1:8080", "", "GET /", http.StatusForbidden},
		{Site{}, here, "http://other.example", "POST /api/catalogue", http.StatusForbidden},
		{Site{}, here, "http://127.0.0.1:9", "POST /api/catalogue", http.StatusForbidden},
		{Site{}, here, "null", "POST /api/catalogue", http.StatusForbidden},
		{Site{Public: true}, "192.0.2.1:8080", "", "GET /", http.StatusOK},
		{Site{Public: true}, "other.example", "", "GET /", http.StatusForbidden},
		{Site{Name: "class.example", Public: true}, "class.example:80", "", "GET /", http.StatusOK},
		{Site{}, here, "", "GET /serve.go", http.StatusNotFound},
		{Site{}, here, "", "GET /api/catalogue", http.StatusNotFound},
	} {
		handler, err := test.site.handler(&Bench{})
		if err != nil {
			t.Fatal(err)
		}
		method, path, _ := strings.Cut(test.target, " ")
		request, reply := httptest.NewRequest(method, path, strings.NewReader("{}")), httptest.NewRecorder()
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		if handler.ServeHTTP(reply, request); reply.Code != test.want {
			t.Errorf("%+v: got status %d", test, reply.Code)
		}
	}
}

func TestTooMuchIsRefused(t *testing.T) {
	h, job := newHandler(&Bench{}), builtin("slow-keyed")
	wantFailure(t, post(t.Context(), h, "form", make([]byte, mostRequest+1)), http.StatusRequestEntityTooLarge, "past the limit")
	wantFailure(t, post(t.Context(), h, "form", []byte("[")), http.StatusBadRequest, "not what the workbench's page sends")
	wantFailure(t, post(t.Context(), h, "figures", job.replaced("60s", "30d", "interval: 5s", "interval: 1s")), http.StatusOK, "subtask rows")
	for i := range mostVariants {
		job.Text += fmt.Sprintf("  seed %d: {seed: %d}\n", i, i)
	}
	wantFailure(t, post(t.Context(), h, "run", job), http.StatusOK, "variants together")

	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, _ = z.Write(append([]byte("{"), bytes.Repeat([]byte(" "), mostUnpacked)...))
	_ = z.Close()
	wantFailure(t, drop(t, "job.json.gz", packed.String()), http.StatusRequestEntityTooLarge, "unpacked")
}

func TestAFloodIsTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(&Bench{})
		never, release := io.Pipe()
		for range mostAdmitted {
			go h.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/api/form", never))
		}
		synctest.Wait()
		wantFailure(t, post(t.Context(), h, "catalogue", struct{}{}), http.StatusServiceUnavailable, "busy")
		_ = release.Close()
		synctest.Wait()
		if reply := post(t.Context(), h, "catalogue", struct{}{}); reply.Code != http.StatusOK {
			t.Errorf("after the flood, the status is %d", reply.Code)
		}
	})
}

func TestALongRunIsStopped(t *testing.T) {
	long := builtin("slow-keyed").replaced("60s", "1d", "interval: 5s", "interval: 1h")
	hasty, cramped := newHandler(&Bench{}), newHandler(&Bench{})
	hasty.patience, cramped.mostHeap = 50*time.Millisecond, 1
	wantFailure(t, post(t.Context(), hasty, "figures", long), http.StatusOK, "stopped after")
	wantFailure(t, post(t.Context(), cramped, "figures", long), http.StatusOK, "of memory")
}
