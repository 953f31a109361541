//go:build !js

package workbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// These bounds keep a server safe to leave running. Those of limits.go hold in a worker too.
const (
	// A request has at most two scenarios, and JSON may double their size.
	mostRequest = 4*scenarios.MaxFileSize + 1<<16
	mostUpload  = 32 << 20

	mostAdmitted, mostWorking = 16, 3 // requests
	patience                  = 2 * time.Minute
	mostHeap                  = 1 << 30 // bytes, of all requests together
)

// A reply may start with lines of progress, which are sent at once. So no header can say that it
// lists problems in place of a result. Two control characters, which no reply starts with, mark both.
const progressMark, failureMark = "\x11", "\x15"

var (
	errBusy     = errors.New("the workbench is busy with other requests; try again in a moment")
	errTooSlow  = fmt.Errorf("%w: the work was stopped after %s; shorten the duration", model.ErrLimit, units.Duration(patience))
	errNoMemory = fmt.Errorf("%w: the work was stopped at %s of memory; make the job smaller", model.ErrLimit, units.Size(mostHeap))
)

// handler has a [Bench] answer requests, within bounds.
type handler struct {
	bench *Bench
	// admitted has a token for each request that is being read, waits or runs,
	// and working has one for each that runs.
	admitted, working chan struct{}

	patience time.Duration
	mostHeap uint64
}

func newHandler(bench *Bench) *handler {
	return &handler{bench, make(chan struct{}, mostAdmitted), make(chan struct{}, mostWorking), patience, mostHeap}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// HTML goes out as plain text too, so that no browser would ever show it as a page of this origin.
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	bench, told := *h.bench, ""
	var telling sync.Mutex
	bench.Progress = func(text string) {
		telling.Lock()
		defer telling.Unlock()
		if text != told {
			told = text
			_, _ = io.WriteString(w, progressMark+text+"\n") // as below
			_ = http.NewResponseController(w).Flush()
		}
	}
	reply, err := h.answer(w, r, &bench)
	if err != nil {
		reply = append([]byte(failureMark), failureOf(err)...)
		if told == "" {
			w.WriteHeader(statusOf(err))
		}
	}
	_, _ = w.Write(reply) // the page may have gone on to a newer change
}

// statusOf gives 200 to a mistake in a scenario. That is an ordinary answer while
// somebody types, and browsers log every other status as an error.
func statusOf(err error) int {
	switch {
	case errors.Is(err, errMalformed):
		return http.StatusBadRequest
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errBusy):
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request, bench *Bench) ([]byte, error) {
	select {
	case h.admitted <- struct{}{}:
		defer func() { <-h.admitted }()
	default:
		return nil, errBusy
	}
	body, err := readBody(w, r)
	if err != nil {
		return nil, err
	}

	ctx, stop := context.WithCancelCause(r.Context())
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, h.patience, errTooSlow)
	defer cancel()
	select {
	case h.working <- struct{}{}:
		defer func() { <-h.working }()
	case <-ctx.Done():
		return nil, errBusy
	}
	go guardMemory(ctx, h.mostHeap, stop)
	reply, err := bench.answer(ctx, r.URL, body)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return reply, err
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit := int64(mostRequest)
	if r.URL.Path == openPath {
		limit = mostUpload
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, tooLarge("the request", limit)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	return body, nil
}

// guardMemory calls stop if the heap outgrows a limit before ctx ends. It catches
// what [affordable] cannot foresee, such as queues that grow as a job runs.
func guardMemory(ctx context.Context, limit uint64, stop context.CancelCauseFunc) {
	const every = 100 * time.Millisecond
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	isOver := func() bool {
		metrics.Read(heap)
		return heap[0].Value.Uint64() > limit
	}
	for ticks := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if !isOver() {
			continue
		}
		if runtime.GC(); isOver() { // the first figure counted garbage too
			stop(errNoMemory)
		}
	}
}
