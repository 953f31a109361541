// Package network is Flink's data plane: output pools, subpartitions, local and
// credit-based remote channels, and input gates.
//
// No record exists as an object. A channel is a stream of bytes, an edge's
// records have one size, and all that moves is slices: ranges of that stream.
package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/sim"
)

// Config is the part of Flink's options, and of the cluster, that moves data.
type Config struct {
	SegmentSize     int64
	PerChannel      int
	FloatingPerGate int
	MaxPerChannel   int
	RequiredPerGate int // 0 is no bound

	FlushInterval time.Duration // 0 is no flusher
	FlushAlways   bool
	Debloat       *Debloat // nil is off

	Links     int // network interfaces
	Latency   time.Duration
	Bandwidth int64 // of each link, in bytes a second; 0 is unlimited

	// ConnectEarly lets a gate connect once its recovered input is loaded, and not only
	// once that is read. A barrier can then overtake it.
	ConnectEarly bool

	CountPolls bool // for [Gate.Polled]

	// Reference turns off every shortcut that must not change a result: the
	// writer's look-ahead, credit without a message, the quick flush, and absorbed slices.
	// Tests compare the two ways.
	Reference bool
}

// Producer is the task behind a [Writer].
type Producer interface {
	// Settle tells the writers of the records that have been emitted by now.
	Settle()
	OutputAvailable()
	// BarrierLeft says that a timeoutable barrier has left its subpartition.
	BarrierLeft(barrier.ID)
	Persist(barrier.ID, Chunk)
}

// Consumer is the task behind a [Gate].
type Consumer interface {
	// Settle tells the gates of the records that have been read by now.
	Settle()
	// Recall takes back the task's offer: see [Gate.Offer].
	Recall()
	// BarrierLetThrough says that [Gate.HoldsBarrierBack] has become false.
	BarrierLetThrough()
	// Follow takes the mark of a record that has been processed.
	Follow(Mark)
	// InputAvailable says that a gate that was dry has something to read.
	InputAvailable()
	// PriorityEvent says that [Channel.PollPriority] has an event to give.
	PriorityEvent(*Channel)
	Persist(barrier.ID, Chunk)
}

// Network is the channels of one failover region, from a start to the next failure.
type Network struct {
	*Fabric
	cfg   Config
	clock *sim.Scope

	quickFlush bool // see [Channel.sendOpen]
	wire       pipe // every message that no bandwidth holds up

	shared     []shared
	freeShared []handle
	ownBuffers int // its part of the fabric's
}

// hasBuffers counts so many more buffers as in use.
func (n *Network) hasBuffers(more int) {
	n.ownBuffers += more
	n.buffers += more
}
