package network

import (
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Range is a part of a channel's stream that a checkpoint has persisted.
type Range struct {
	Channel   int
	Pos, Size int64
	Output    bool // it was at the sender
}

// Chunk is a range on its way to storage. Persisting copies, so the data flows
// on, but its buffer is not recycled until the chunk is released.
type Chunk struct {
	Range
	segment *segment
}

// Release lets go of the chunk's buffer.
func (c Chunk) Release() {
	if c.segment != nil {
		c.segment.release()
	}
}

func (c *Channel) chunk(pos, size int64, s *segment, output bool) Chunk {
	if s != nil {
		s.holders++
	}
	return Chunk{Range{Channel: c.ID, Pos: pos, Size: size, Output: output}, s}
}

func (c *Channel) persistInput(s *slice) {
	if s.segment == nil {
		s.segment = &segment{holders: 1, channel: c, floating: s.floating}
	}
	c.gate.owner.Persist(c.gate.capture, c.chunk(s.pos, int64(s.size), s.segment, false))
}

// Capture persists the input that is ahead of a checkpoint's barriers: what is
// here now, and on each channel what comes before its barrier does.
func (g *Gate) Capture(id barrier.ID) {
	g.capture = id
	for _, c := range g.Channels {
		c.capturing = c.lastBarrier < id
		if c.taken > c.consumed { // Flink copies this to the heap
			g.owner.Persist(id, c.chunk(c.consumed, c.taken-c.consumed, nil, false))
		}
		for s := c.in.head; s != nil; s = s.next {
			if s.kind == dataSlice && (c.capturing || s.pos < c.barrierPos) {
				c.persistInput(s)
			}
		}
	}
}

// EndCapture stops persisting for a checkpoint, and for older ones.
func (g *Gate) EndCapture(id barrier.ID) {
	if g.capture == 0 || g.capture > id {
		return
	}
	g.capture = 0
	for _, c := range g.Channels {
		c.capturing = false
	}
}
