package network

import "math"

// aim is Flink's AdaptiveLoadBasedRecordWriter. It looks at the next few subpartitions,
// and takes the one with the fewest buffers, or else the fewest bytes. Nobody can know
// that in advance, so no record is booked past the end of a stride.
func (w *Writer) aim() {
	r := &w.router
	if r.Traverse == 0 || w.emitted < r.aimedUntil {
		return
	}
	if r.StrideBits > 0 {
		w.unbook()
	}
	written, last := w.look(), r.First
	fewest, least := int64(math.MaxInt64), int64(0)
	for step := 1; step <= min(r.Traverse, len(w.lanes)) && fewest > 0; step++ {
		lane := (last + step) % len(w.lanes)
		c, buffers := w.Channels[lane], int64(w.Channels[lane].out.len)
		if c.open {
			buffers++
		}
		pieces := w.lanes[lane].pieces()
		buffers = (buffers + pieces - 1) / pieces
		if bytes := c.PerChannel(written.of(c.lane) - c.sent); buffers < fewest || buffers == fewest && bytes < least {
			r.First, fewest, least = lane, buffers, bytes
		}
	}
	r.aimedUntil = w.emitted + 1<<r.StrideBits
}

// mustAim reports whether the next record needs an event of its own for that.
func (w *Writer) mustAim() bool {
	r := &w.router
	return r.Traverse > 0 && (r.StrideBits == 0 || w.emitted >= r.aimedUntil)
}
