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
	"github.com/ckptsim/ckptsim/sim"
)

// Config is the part of Flink's options, and of the cluster, that moves data.
type Config struct {
	SegmentSize     int64
	PerChannel      int
	FloatingPerGate int
	MaxPerChannel   int
	Overdraft       int
	RequiredPerGate int // 0 is no bound

	FlushInterval time.Duration // 0 is no flusher
	FlushAlways   bool
	Debloat       *Debloat // nil is off

	TaskManagers int
	Latency      time.Duration
	Bandwidth    int64 // bytes a second; 0 is unlimited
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

	wire  pipe   // every message that no bandwidth holds up
	links []link // by TaskManager, when the bandwidth is limited

	freeSlices   *slice
	freeSegments []*segment
	slices       int // ever made

	// Work counts the steps that are no events, in sixteenths of one.
	Work int64
}

// MaxBuffers bounds the buffers and events in flight, and so the memory.
const MaxBuffers = 5_000_000

// New returns a network with no channels.
func New(cfg Config, clock *sim.Scope, emit func(trace.Event)) *Network {
	n := &Network{cfg: cfg, clock: clock, trace: emit}
	n.wire.init(n)
	if cfg.Bandwidth > 0 {
		n.links = make([]link, cfg.TaskManagers)
		for i := range n.links {
			n.links[i].init(n)
		}
	}
	return n
}

// Full reports whether [MaxBuffers] is reached. No writer gets a buffer then.
func (n *Network) Full() bool { return n.slices >= MaxBuffers }
