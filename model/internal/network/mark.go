package network

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/sim"
)

// Mark picks out one record, so that it can be timed. It has no size, and
// changes nothing of how the record travels.
type Mark struct {
	// Born is when a source emitted the sampled record that this one stems from.
	Born time.Duration
	// Weight is how many records the sample stands for.
	Weight int64
	// LastRecovered is set, in place of those, on the last record that a
	// checkpoint had persisted for the channel.
	LastRecovered bool

	pos int64
}

// Mark marks the next record. Of a broadcast, the draw picks one copy.
func (w *Writer) Mark(m Mark, d sim.Draw) {
	w.aim()
	readers := w.readers(w.router.target(w.emitted, len(w.lanes)))
	c := readers[d.Below(int64(len(readers)))]
	m.pos = c.Written()
	c.pushMark(m)
}

// noMark is the position of the next mark when there is none.
const noMark = math.MaxInt64

func (c *Channel) pushMark(m Mark) {
	c.marks = append(c.marks, m)
	c.nextMark = c.marks[0].pos
}

func (c *Channel) popMark() Mark {
	m := c.marks[0]
	if c.marks, c.nextMark = c.marks[1:], noMark; len(c.marks) > 0 {
		c.nextMark = c.marks[0].pos
	}
	return m
}
