package network

// Most records only move the write position of an open buffer, which nobody
// sees until a poll or a flush. The writer finds how many such quiet records
// come next, and books them all at once; its task then needs one event, at the
// first record that opens or fills a buffer. When somebody does look in
// between, the records that are booked but not yet emitted are taken off again.
type lookahead struct {
	emitted int64 // records so far
	booked  int64 // Invariant: emitted <= booked.
	stopped bool  // the record at booked is not quiet
	horizon int64 // see [Writer.ExpectLook]
	// room is what each lane's open buffer has left after the booked records.
	room []int32
	// early is each lane's bytes of the records from earlyFrom to earlyTo. A look
	// brings that range to the one from emitted to booked.
	early              []int32
	earlyFrom, earlyTo int64
}

// maxBooked bounds the work that a barrier can make void.
const maxBooked = 1 << 12

// Quiet is a number of next records that [Writer.Skip] may stand in for.
func (w *Writer) Quiet() int64 {
	if w.booked == w.emitted && !w.stopped {
		w.book()
	}
	return w.booked - w.emitted
}

func (w *Writer) book() {
	if w.net.cfg.FlushAlways || w.recordSize >= w.net.cfg.SegmentSize {
		w.stopped = true
		return
	}
	limit := w.emitted + maxBooked
	if w.horizon > w.emitted {
		limit = min(limit, w.horizon)
	}
	w.booked = w.router.fill(w.room, int32(w.recordSize), w.emitted, limit)
	w.stopped = w.booked < limit
	w.net.Work += w.booked - w.emitted
}

// ExpectLook says that somebody will look after so many more records, so booking
// past them would be undone. It is a hint, and changes no result.
func (w *Writer) ExpectLook(records int64) { w.horizon = w.emitted + records }

// Skip emits n quiet records.
func (w *Writer) Skip(n int64) { w.emitted += n }

// look makes [Writer.position] true at this instant.
func (w *Writer) look() {
	w.owner.Settle()
	if w.earlyFrom == w.emitted && w.earlyTo == w.booked {
		return
	}
	size := int32(w.recordSize)
	if gone := min(w.emitted, w.earlyTo); gone == w.earlyTo && gone-w.earlyFrom > int64(len(w.early)/8) {
		clear(w.early)
	} else {
		w.router.tally(w.early, -size, w.earlyFrom, gone)
	}
	w.router.tally(w.early, size, max(w.emitted, w.earlyTo), w.booked)
	w.earlyFrom, w.earlyTo = w.emitted, w.booked
}

// position is a lane's write position, as of the last look.
func (w *Writer) position(lane int32) int64 {
	return w.limit[lane] - int64(w.room[lane]+w.early[lane])
}

func (w *Writer) written(lane int32) int64 {
	w.look()
	return w.position(lane)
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
