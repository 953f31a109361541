package network

import (
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Range is a part of a channel's stream that a checkpoint has persisted.
type Range struct {
	Pos, Size int64
	Bytes     int64 // that one real subtask writes for it
	Chunks    int32 // in which it does
	Channel   int32
	Output    bool // it was at the sender
}

// Chunk is a range on its way to storage. Persisting copies, so the data flows
// on, but its buffer is not recycled until the chunk is released.
type Chunk struct {
	Range
	buffer  handle
	channel *Channel
}

// OnRealChannel is the range as one real channel has it.
func (c Chunk) OnRealChannel() (pos, size int64) {
	pos = c.channel.PerChannel(c.Pos)
	return pos, c.channel.PerChannel(c.Pos+c.Size) - pos
}

// Copy is a chunk of the same size that holds no buffer back.
func (c Chunk) Copy() Chunk { return Chunk{Range: c.Range} }

// Release lets go of the chunk's buffer.
func (c Chunk) Release() {
	if c.buffer != 0 && !c.channel.net.clock.Closed() { // a shared file can outlast the network
		c.channel.net.release(c.buffer)
	}
}

func (c *Channel) chunk(pos, end int64, buffer handle, output bool) Chunk {
	size, weight := end-pos, c.gate.weight
	slices := c.realSlices(size, weight)
	if output {
		// Every real channel that has had a record has a buffer here, even if all of it was flushed.
		weight = c.writer.weight
		slices = c.realSlices(end, weight)
	}
	return Chunk{Range{
		Channel: c.ID, Pos: pos, Size: size, Output: output,
		Bytes: c.perSubtask(size, weight), Chunks: int32(slices),
	}, buffer, c}
}

func (c *Channel) persistInput(pos int64, s *slice) {
	c.gate.owner.Persist(c.gate.capture, c.chunk(pos, s.end, c.share(s), false))
}

// Capture persists the input that is ahead of a checkpoint's barriers: what is
// here now, and on each channel what comes before its barrier does.
func (g *Gate) Capture(id barrier.ID) {
	for _, c := range g.Channels {
		c.Capture(id)
	}
}

// Capture is [Gate.Capture] for one channel.
func (c *Channel) Capture(id barrier.ID) {
	g := c.gate
	g.capture, c.capturing = id, c.lastBarrier < id
	if c.taken > c.consumed || c.midRecord { // Flink copies this to the heap
		chunk := c.chunk(c.consumed, c.taken, 0, false)
		if c.count > 1 {
			chunk.Bytes = c.inDeserialisers()
		}
		g.owner.Persist(id, chunk)
	}
	pos := c.taken
	for i := range c.in.len {
		if s := c.in.at(i); s.kind != eventSlice {
			switch {
			case !c.capturing && pos >= c.barrierPos:
			case s.kind == recoveredSlice: // it has no buffer of the gate's
				g.owner.Persist(id, c.chunk(pos, s.end, 0, false))
			default:
				c.persistInput(pos, s)
			}
			pos = s.end
		}
	}
}

// Pause keeps the gate from polling the channel. Priority events still pass.
func (c *Channel) Pause() { c.paused = true }

// Unpause ends a pause.
func (c *Channel) Unpause() {
	if c.paused = false; c.hasMore() {
		c.gate.enqueue(c)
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
