package network

import "github.com/ckptsim/ckptsim/model/internal/fixed"

// In a reduced run, one simulated subtask replaces several real ones. Their number is its weight.
// A simulated channel replaces all the real channels between two such groups, and its stream is
// the sum of theirs. If it replaces 50 real channels, one of its buffers holds the data of 50 real
// buffers. We call such a buffer a lump.
//
// A thread still handles records at a real subtask's pace. So a record that it writes or reads
// takes up its weight times the real size in the stream, and the two ends of a channel may have
// different weights. In a full run all of these numbers are 1.

// ChannelConfig describes a channel.
type ChannelConfig struct {
	Remote bool
	Count  int64 // real channels
	// Pieces cuts each lump into so many smaller ones. That takes more events, but
	// a thread that waits for one buffer then waits about as long as a real one.
	Pieces int64
}

// scale is what follows from a channel's [ChannelConfig].
type scale struct {
	count int32
	// streams is how many real streams add up to its own. The channels of a
	// broadcast all carry one stream, so there it is less than count.
	streams int32
}

// Counts is how many real channels it stands for at one real sender, and at one
// real receiver.
func (c *Channel) Counts() (atSender, atReceiver int) {
	at := func(weight int64) int { return int((int64(c.count) + weight - 1) / weight) }
	return at(c.writer.weight), at(c.gate.weight)
}

// PerChannel turns bytes of the stream into those of one real channel.
func (c *Channel) PerChannel(bytes int64) int64 { return bytes / int64(c.streams) }

// InAll turns bytes of the stream into the sum over the real channels.
func (c *Channel) InAll(bytes int64) int64 { return c.perSubtask(bytes, 1) }

// perSubtask turns bytes of the stream into those of one real subtask of a weight.
func (c *Channel) perSubtask(bytes, weight int64) int64 {
	if c.count == 1 {
		return bytes
	}
	return fixed.MulDiv(bytes, int64(c.count/c.streams), weight)
}

// realSlices is how many real slices one simulated slice of this size means for a real subtask of
// this weight: one on each of its channels, but no more than it has records.
func (c *Channel) realSlices(size, weight int64) int64 {
	if c.count == 1 {
		return 1
	}
	channels := c.perSubtask(int64(c.lump), weight)
	return max(1, min(channels, c.perSubtask(size, weight)/c.writer.realSize))
}

// Where the weights differ, a slice may end with a part of one of the receiver's
// records. To wait for the rest on the same channel could take long, and would hold
// a barrier up. So the gate carries that part over to the next slice of any channel.

// keepRest takes what is left of the current channel, when that has no whole record.
func (g *Gate) keepRest() {
	c := g.current
	end := g.endOfRecords()
	if end > c.consumed {
		g.rest, c.consumed = g.rest+end-c.consumed, end
	}
	for c.nextMark < c.consumed {
		g.owner.Follow(c.popMark())
	}
}

// useRest puts the carried part before the slice that has just been polled. It must not
// reach back past a barrier whose snapshot is still to come, which would then lack it.
func (g *Gate) useRest() {
	if c := g.current; g.rest > 0 {
		used := max(0, min(g.rest, c.consumed-c.passedAt))
		c.consumed, g.rest = c.consumed-used, g.rest-used
	}
}

// noteSlice notes whether a slice stands for real ones that end inside a record.
// Full buffers do, unless records fit them exactly. A flush cuts between records.
func (c *Channel) noteSlice(size int64) {
	buffer, record := int64(c.desired), c.writer.realSize
	c.midRecord = size == buffer*int64(c.lump) && buffer%record != 0
}

// inDeserialisers is what one real receiver has taken from the channels and not
// processed: whole records, and on average half a record of each that was cut.
func (c *Channel) inDeserialisers() int64 {
	bytes := c.taken - c.consumed
	if bytes -= bytes % c.gate.recordSize; c.midRecord {
		bytes += int64(c.streams) * c.writer.realSize / 2
	}
	return c.perSubtask(bytes, c.gate.weight)
}

// chooseRouter picks the writer's router, by whether it has been backpressured since the last
// event. Call it only while no record is booked.
func (w *Writer) chooseRouter() {
	if p := &w.pool; w.routers != nil && p.requests > 0 {
		if w.router = w.routers[0]; p.stops > p.requests/4 {
			w.router = w.routers[1]
		}
		p.requests, p.stops = 0, 0
	}
}
