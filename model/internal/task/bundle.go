package task

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// Bundle is a subtask's share of a mini-batch or a local window aggregate.
type Bundle struct {
	Keys float64       // 0 is one for each record
	Cost time.Duration // of each result; at least 1
	// It is flushed when it has Size records, or when a watermark passes a multiple
	// of Latency in ingestion time, or of Window in event time. 0 is never.
	Size            int64
	Latency, Window time.Duration
}

// bundle is Flink's AbstractMapBundleOperator. Its records are never state.
type bundle struct {
	link
	Bundle
	records int64
	results burst
	left    int64 // of the results

	// perWindow is the records of one window, as last seen; 0 is unknown. Behind a
	// backlog a bundle holds many windows, and has each key once for each of them.
	perWindow float64

	passed      network.Watermark // the last one
	holding     bool              // passed must follow the results
	sincePassed int64             // records
}

func newBundle(l link, cfg Bundle) *bundle {
	b := &bundle{link: l, Bundle: cfg}
	b.results = burst{link: l, left: &b.left, cost: cfg.Cost, activity: trace.Flushing}
	return b
}

func (b *bundle) held() int64 { return b.records }

func (b *bundle) holder() trace.Holder {
	return trace.Holder{Kind: trace.Bundle, Capacity: b.Size, Records: b.records, Leaving: b.left}
}

func (b *bundle) quiet(int64) int64 { return untilFull(b.Size, b.records) }

// untilFull is how many more records leave room, under a bound where 0 is none.
func untilFull(size, records int64) int64 {
	if size == 0 {
		return math.MaxInt32
	}
	return min(size-records-1, math.MaxInt32)
}

func (b *bundle) skip(n int64) int64 {
	b.records, b.sincePassed = b.records+n, b.sincePassed+n
	return 0
}

func (b *bundle) take() int64 {
	b.sincePassed++
	if b.records++; b.records == b.Size {
		b.flush()
	}
	return 0
}

func (b *bundle) watermark(w network.Watermark) {
	crossed := func(from, to, period time.Duration) bool { return period > 0 && to/period > from/period }
	if b.Window > 0 && b.passed.Event > 0 && w.Event > b.passed.Event {
		b.perWindow = float64(b.sincePassed) * float64(b.Window) / float64(w.Event-b.passed.Event)
	}
	b.sincePassed = 0
	if crossed(b.passed.Event, w.Event, b.Window) || crossed(b.passed.Ingestion, w.Ingestion, b.Latency) {
		b.flush()
	}
	b.passed, b.holding = w, true
	b.schedule()
}

func (b *bundle) prepareBarrier() bool {
	pending := b.records > 0
	b.flush()
	return pending
}

// flush makes one result for each key that the records are expected to have.
func (b *bundle) flush() {
	if b.records == 0 {
		return
	}
	b.left, b.records = b.resultsOf(b.records), 0
	b.t.emitter.countWait()
	b.schedule()
}

func (b *bundle) resultsOf(records int64) int64 {
	if b.Keys == 0 {
		return records
	}
	all := b.Keys
	if b.perWindow > 0 {
		all *= max(1, float64(records)/b.perWindow)
	}
	return min(records, max(1, int64(math.Round(KeysAmong(float64(records), all)))))
}

// KeysAmong is how many of all keys so many records are expected to have.
func KeysAmong(records, all float64) float64 { return all * (1 - sim.Exp(-records/all)) }

func (b *bundle) work() progress {
	switch {
	case b.left > 0:
		b.results.start()
	case b.holding:
		b.holding = false
		b.link.watermark(b.passed)
	default:
		return finished
	}
	return advanced
}

func (b *bundle) snapshot(*part) time.Duration {
	if b.records > 0 || b.left > 0 {
		panic("task: a snapshot would lose the records of a bundle")
	}
	return 0
}
