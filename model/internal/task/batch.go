package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// Batch is a sink that gathers records and sends them in one blocking call.
type Batch struct {
	Size          int64         // 0 is no bound
	Every         time.Duration // 0 is no period
	Cost, Latency time.Duration // for each record, and for each batch
	Spread        float64
	InSync        bool // it sends in the sync phase, not before the barrier
}

// batchDraws names the stream of a subtask's sending times.
const batchDraws = "batch"

// batch passes each record on at once: the call goes to another system.
type batch struct {
	link
	Batch
	records int64
	sending bool
	sent    int64 // the records of the last call
	times   varied
	opened  time.Duration
}

func (b *batch) held() int64 { return b.records }

func (b *batch) holder() trace.Holder {
	h := trace.Holder{Kind: trace.Batch, Capacity: b.Size, Records: b.records}
	if b.t.doing == trace.Sending || b.InSync && b.t.doing == trace.Syncing {
		h.Leaving = b.sent
	}
	return h
}

func (b *batch) open() {
	if b.opened = b.t.clock.Now(); b.Every > 0 {
		b.t.every(b.Every, 0, func() { b.send() })
	}
}

func (b *batch) quiet(room int64) int64 { return min(room, untilFull(b.Size, b.records)) }

func (b *batch) skip(n int64) int64 {
	b.records += n
	return n
}

func (b *batch) take() int64 {
	if b.records++; b.records == b.Size {
		b.send()
	}
	return 1
}

func (b *batch) prepareBarrier() bool { return !b.InSync && b.send() }

// send schedules the call, and reports whether there is anything to send.
func (b *batch) send() bool {
	if b.sending = b.records > 0; b.sending {
		b.schedule()
	}
	return b.sending
}

func (b *batch) work() progress {
	if !b.sending {
		return finished
	}
	b.sending = false
	b.t.pause(trace.Sending, b.empty())
	return advanced
}

// empty takes the records out, and returns how long it takes to send them.
func (b *batch) empty() time.Duration {
	n := b.records
	if b.records, b.sent = 0, n; n == 0 {
		return 0
	}
	return b.t.hurried(b.times.next(b.meanTime(n), b.Spread))
}

func (b *Batch) meanTime(records int64) time.Duration {
	return b.Latency + time.Duration(fixed.MulDiv(records, int64(b.Cost), 1))
}

func (b *batch) snapshot(*part) time.Duration {
	if b.records > 0 && !b.InSync {
		panic("task: a snapshot would lose the records of a batch")
	}
	return b.empty()
}
