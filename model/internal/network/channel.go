package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

// Channel is both ends of one connection: the sender's subpartition and the
// receiver's input channel. They share a struct because a slice's trip touches
// both, and a large job waits mostly for memory.
//
// Invariant: consumed <= taken <= arrived <= sent <= written.
type Channel struct {
	// The subpartition.
	writer         *Writer
	out            list // all entries but the open buffer
	sent           int64
	lateAt         time.Duration // when lateCredit becomes the sender's
	lane           int32
	finished       int32 // data buffers in out
	credit         int32
	lateCredit     int32
	remote         bool
	open           bool // the lane's open buffer is its last entry
	flushRequested bool
	blocked        bool
	onLink         bool // it waits for its turn on a limited link
	lateAwaited    bool // it will look again at lateAt
	noExclusive    bool // it is remote, and has floating buffers only

	// The input channel.
	inTurn    bool // it is in the gate's queue, under ticket
	waiting   bool // it is in the gate's queue for floating buffers
	held      bool // its blocking barrier has been read
	capturing bool // it persists data until its barrier comes
	ticket    uint32
	exclusive int32 // empty buffers of each kind
	floating  int32
	required  int32
	desired   int32 // the buffer size that debloating has asked the sender for
	gate      *Gate
	net       *Network
	in        list
	arrived   int64
	taken     int64 // by the deserialiser
	consumed  int64 // in whole records
	nextMark  int64 // the position of marks[0]

	// What only checkpoints and samples touch.
	marks       []Mark
	lastBarrier barrier.ID
	barrierPos  int64 // where lastBarrier cut the stream
	ID          int   // in the whole job
	Input       int   // among the receiver's channels
}

// Connect adds c to a writer and a gate. It passes nothing until the gate asks.
func (n *Network) Connect(c *Channel, w *Writer, g *Gate) {
	c.net, c.writer, c.gate, c.nextMark = n, w, g, noMark
	c.remote = w.taskManager != g.taskManager
	c.blocked, c.desired = true, int32(n.cfg.startingSize())
	if !w.router.Broadcast {
		c.lane = int32(len(w.Channels))
	}
	if c.remote {
		c.exclusive, c.credit, c.noExclusive = g.exclusive, g.exclusive, g.exclusive == 0
	}
	w.Channels = append(w.Channels, c)
	g.Channels = append(g.Channels, c)
}

// Forced reports whether the channel's barriers must stay aligned.
func (c *Channel) Forced() bool { return c.gate.forced }

// Written is how many bytes the sender has put into the stream.
func (c *Channel) Written() int64 { return c.writer.written(c.lane) }

// Consumed is the end of the last record that the receiver has deserialised.
func (c *Channel) Consumed() int64 { return c.consumed }

// OutputBytes is what waits at the sender.
func (c *Channel) OutputBytes() int64 { return c.Written() - c.sent }

// InputBytes is what waits at the receiver.
func (c *Channel) InputBytes() int64 { return c.arrived - c.consumed }
