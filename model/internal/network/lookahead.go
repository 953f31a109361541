package network

import (
	"github.com/ckptsim/ckptsim/model/internal/prefetch"
	"github.com/ckptsim/ckptsim/model/internal/work"
)

// lookahead lets a task emit many records in one event.
//
// Most records only move the write position of an open buffer, which nobody
// sees until a poll or a flush. We call them quiet. The writer finds how many
// quiet records come next, and books their bytes all at once. Its task then needs
// an event only at the first record that opens or fills a buffer. If somebody
// looks in between, the bytes that were booked too early are subtracted.
//
//	records   |---- emitted ----|---- booked early ----| opens or fills a buffer
//	                         emitted                 booked
type lookahead struct {
	emitted int64 // records so far
	booked  int64 // Invariant: emitted <= booked.
	stopped bool  // the record at booked is not quiet
	horizon int64 // see [Writer.ExpectLook]
	// room is what each lane's open buffer has left after the booked records.
	room []int64
	// early is each lane's bytes of the records from earlyFrom to earlyTo. A look
	// brings that range to the one from emitted to booked.
	early              []int64
	earlyFrom, earlyTo int64
}

// maxBooked bounds the booking that is wasted when a barrier closes the buffers.
const maxBooked = 1 << 12

// Quiet is how many of the next records are quiet, and so may be emitted with [Writer.Skip].
func (w *Writer) Quiet() int64 {
	if w.booked == w.emitted && !w.stopped {
		w.book()
	}
	return w.booked - w.emitted
}

func (w *Writer) book() {
	if w.net.cfg.Reference || w.net.cfg.FlushAlways || w.realSize >= w.net.cfg.SegmentSize || w.mustAim() {
		w.stopped = true
		return
	}
	limit := w.emitted + maxBooked
	if w.horizon > w.emitted {
		limit = min(limit, w.horizon)
	}
	if w.router.Traverse > 0 {
		limit = min(limit, w.router.aimedUntil)
	}
	w.booked = w.router.fill(w.room, w.recordSize, w.emitted, limit)
	if w.stopped = w.booked < limit; w.stopped {
		next := w.router.target(w.booked, len(w.lanes))
		prefetch.Of(&w.lanes[next])
		prefetch.Of(w.Channels[next])
	}
	w.net.Work += work.Record * work.Units((w.booked-w.emitted)>>w.router.StrideBits)
}

// ExpectLook says that the write positions will be read after this many more records, so booking
// further would be wasted. It is a hint, and changes no result.
func (w *Writer) ExpectLook(records int64) { w.horizon = w.emitted + records }

// Skip emits n quiet records.
func (w *Writer) Skip(n int64) {
	if w.emitted += n; w.emitted > w.booked {
		panic("network: a record was skipped that is not quiet")
	}
}

// positions is where each lane's stream ends at one instant. Only [Writer.look]
// makes one, so no position can be read before the task has settled its run.
// Do not keep one past the current event.
type positions struct{ w *Writer }

func (p positions) of(lane int32) int64 {
	return p.w.lanes[lane].limit - p.w.room[lane] - p.w.early[lane]
}

// look settles the task's run, and works out which booked records are still to come.
func (w *Writer) look() positions {
	w.owner.Settle()
	if w.earlyFrom != w.emitted || w.earlyTo != w.booked {
		w.updateEarly()
	}
	return positions{w}
}

// lanesPerRecord is about how many lanes can be cleared in the time that it
// takes to find the lane of one record.
const lanesPerRecord = 8

func (w *Writer) updateEarly() {
	size := w.recordSize
	emittedTo := min(w.emitted, w.earlyTo)
	clearingIsCheaper := emittedTo == w.earlyTo && emittedTo-w.earlyFrom > int64(len(w.early)/lanesPerRecord)
	if clearingIsCheaper {
		clear(w.early)
	} else {
		w.router.tally(w.early, -size, w.earlyFrom, emittedTo)
	}
	w.router.tally(w.early, size, max(w.emitted, w.earlyTo), w.booked)
	w.earlyFrom, w.earlyTo = w.emitted, w.booked
}

// unbook forgets the records that are booked but not emitted.
func (w *Writer) unbook() {
	w.look()
	for lane, bytes := range w.early {
		w.room[lane] += bytes
	}
	clear(w.early)
	w.booked, w.earlyTo, w.stopped = w.emitted, w.emitted, false
}
