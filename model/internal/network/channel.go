package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// Channel is both ends of one connection: the sender's subpartition and the
// receiver's input channel. They share a struct because a slice's trip touches
// both, and a large job waits mostly for memory.
//
// Invariant: consumed <= taken <= arrived <= sent <= written.
type Channel struct {
	// The fields are in the order of use, so that a small slice's trip stays within
	// the first two cache lines. First comes the input channel.
	arrived   int64
	taken     int64 // by the deserialiser
	consumed  int64 // in whole records
	nextMark  int64 // the position of marks[0]
	gate      *Gate
	exclusive int32 // empty buffers of each kind
	floating  int32
	required  int32
	own       int32 // exclusive buffers, empty or not
	ticket    uint32
	inTurn    bool // it is in the gate's queue, under ticket
	waiting   bool // it is in the gate's queue for floating buffers
	capturing bool // it persists data until its barrier comes
	paused    bool // it is not read until the snapshot: see [Channel.Pause]

	// The subpartition.
	net            *Network
	sent           int64
	notedDue       time.Duration // when notedCredit arrives: see [Channel.grant]
	notedNumber    uint32
	notedCredit    int32
	credit         int32
	lane           int32
	finished       int32 // data buffers in out
	lump           int32 // the real buffers that one of its own stands for
	remote         bool
	noExclusive    bool // it is remote, and has floating buffers only
	open           bool // the lane's open buffer is its last entry
	flushRequested bool
	blocked        bool
	onLink         bool  // it waits for its turn on a limited link
	held           bool  // its blocking barrier has been read
	midRecord      bool  // see [Channel.noteSlice]
	out            queue // all entries but the open buffer
	writer         *Writer
	desired        int32 // the buffer size that the receiver has asked for
	requested      int32 // see [Channel.RequestSize]
	in             queue

	// What only checkpoints, samples and watermarks touch.
	marks       []Mark
	watermarks  []InBand // written, and not yet read
	lastBarrier barrier.ID
	barrierPos  int64 // where lastBarrier cut the stream
	passedAt    int64 // where it was read on past a barrier, as under at-least-once
	scale
	Input int32 // among the receiver's channels
	ID    int32 // in the whole job
}

// Connect makes c the next channel of a writer and of a gate. It passes nothing
// until the gate asks.
func (n *Network) Connect(c *Channel, w *Writer, g *Gate) {
	cfg := w.planned[len(w.Channels)]
	c.net, c.writer, c.gate, c.nextMark, c.remote = n, w, g, noMark, cfg.Remote
	c.blocked, c.desired, c.passedAt = true, int32(n.cfg.startingSize()), -fixed.Huge
	if !w.router.Broadcast {
		c.lane = int32(len(w.Channels))
	}
	l := &w.lanes[c.lane]
	c.scale, c.lump = scale{count: int32(cfg.Count), streams: l.streams}, l.lump
	if c.remote {
		g.anyRemote = true
		c.own = int32(min(int64(g.exclusive)*l.pieces(), MaxBuffers))
		c.exclusive, c.credit, c.noExclusive = c.own, c.own, c.own == 0
	}
	g.weightsDiffer = g.weightsDiffer || w.recordSize != g.recordSize
	if c.noExclusive {
		g.floating = max(g.floating, int64(l.lump)) // it cannot do without one
	}
	w.Channels = append(w.Channels, c)
	g.Channels = append(g.Channels, c)
}

// Forced reports whether the channel's barriers must stay aligned.
func (c *Channel) Forced() bool { return c.gate.forced }

// Written is how many bytes the sender has put into the stream.
func (c *Channel) Written() int64 { return c.writer.look().of(c.lane) }

// Consumed is the end of the last record that the receiver has deserialised.
func (c *Channel) Consumed() int64 {
	c.gate.owner.Settle()
	return c.consumed
}

// Sent is how many bytes have left the sender.
func (c *Channel) Sent() int64 { return c.sent }

// Flushable is how much of the stream will leave without more being written. With no
// flusher, that is all but the open buffer.
func (c *Channel) Flushable() int64 {
	if cfg := &c.net.cfg; cfg.FlushInterval > 0 || cfg.FlushAlways {
		return c.Written()
	}
	if c.out.len == 0 {
		return c.Consumed()
	}
	return c.Consumed() + max(0, c.out.at(c.out.len-1).end-c.Consumed()-c.gate.recordSize)
}

// OutputBytes is what waits at the sender.
func (c *Channel) OutputBytes() int64 { return c.Written() - c.sent }

// InputBytes is what waits at the receiver.
func (c *Channel) InputBytes() int64 { return c.arrived - c.Consumed() }

// InputAhead is what a real receiver must read before a barrier that has reached it.
func (c *Channel) InputAhead(id barrier.ID) (bytes int64, known bool) {
	if c.lastBarrier != id {
		return 0, false
	}
	return c.PerChannel(max(0, c.barrierPos-c.Consumed())), true
}

// OutputAhead is what a real sender must send before a barrier that is still with it.
func (c *Channel) OutputAhead(id barrier.ID) (bytes int64, waiting bool) {
	i := c.net.findBarrier(&c.out, id)
	if i < 0 || c.out.at(i).priority {
		return 0, i >= 0
	}
	return c.PerChannel(c.out.at(i).end - c.sent), true
}
