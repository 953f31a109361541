package network

import "math"

// Spread makes a lane of a reduced run full when the fullest of its real channels would be.
//
// A receiver serves its channels in turn, and records go to them at random. So under backpressure
// their queues drift apart, by the square root of the records sent, until they lie evenly between
// empty and full. The fullest one stops the sender. A lane holds only their mean, so its limit is
// lowered by the gap between the mean and the fullest.
type Spread struct {
	// Variance is how much the square of that gap, in records, grows with each record that a real
	// channel carries.
	Variance float64
	// Widest is the gap at its widest, as a part of a full queue. With 0 the limit stays.
	Widest float64
}

// spread is the state of one lane's [Spread].
type spread struct {
	Spread
	rounding float64 // see [WriterConfig]
	evenAt   int64   // where in the stream the real queues were last even
	limit    int32   // the lane's, with no gap
	gap      int32
}

// followSpread is called before the target lane takes a buffer, of so many bytes on a real channel.
func (w *Writer) followSpread(buffer int64) {
	s, l, cfg := &w.spreads[w.target], &w.lanes[w.target], &w.net.cfg
	if s.Widest == 0 {
		return
	}
	if l.left+s.gap == s.limit { // it has run empty
		s.evenAt = l.limit
	}
	records := float64(l.limit-s.evenAt) / float64(l.streams) / float64(w.realSize)
	buffers := math.Sqrt(records*s.Variance) * float64(w.realSize) / float64(max(buffer, w.realSize))
	buffers = min(buffers, s.Widest*float64(cfg.MaxPerChannel+cfg.PerChannel))
	gap := max(0, min(int32(float64(buffers*float64(l.pieces()))+s.rounding+0.5), s.limit-2))
	// The pool counts full lanes as buffers come and go. So a change of the gap must not make a
	// lane full, or free a full one.
	if l.left > 0 {
		gap = min(gap, s.gap+l.left-1)
		l.left, s.gap = l.left+s.gap-gap, gap
	}
}

// evenOut notes that an aligned barrier leaves. The receiver reads all its channels up to it.
func (c *Channel) evenOut() {
	if spreads := c.writer.spreads; spreads != nil {
		spreads[c.lane].evenAt = max(spreads[c.lane].evenAt, c.sent)
	}
}
