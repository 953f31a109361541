// Package network is Flink's data plane: output pools, subpartitions, local and
// credit-based remote channels, and input gates.
//
// No record exists as an object. A channel is a stream of bytes, an edge's
// records have one size, and all that moves is slices: ranges of that stream.
package network

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/work"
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

// Network is one deployment's channels.
type Network struct {
	cfg   Config
	clock *sim.Scope
	trace func(trace.Event)

	quickFlush bool   // see [Channel.sendOpen]
	wire       pipe   // every message that no bandwidth holds up
	links      []link // when the bandwidth is limited

	shared     []shared
	freeShared []handle
	buffers    int // in use, at senders and at receivers
	overfull   bool

	// Work counts the steps that are not events of the clock.
	Work work.Units
}

// MaxBuffers bounds the buffers and events in flight, and so the memory.
const MaxBuffers = 5_000_000

// New returns a network with no channels.
func New(cfg Config, clock *sim.Scope, emit func(trace.Event)) *Network {
	n := &Network{cfg: cfg, clock: clock, trace: emit, shared: make([]shared, 1)}
	n.quickFlush = cfg.Bandwidth == 0 && !cfg.Reference
	n.wire.init(n)
	if cfg.Bandwidth > 0 {
		n.links = make([]link, cfg.Links)
		for i := range n.links {
			n.links[i].init(n)
		}
	}
	return n
}

// Full reports whether [MaxBuffers] has been reached. No writer gets a buffer from then on.
func (n *Network) Full() bool {
	n.overfull = n.overfull || n.buffers >= MaxBuffers || len(n.shared) >= MaxBuffers
	return n.overfull
}
