package network

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// Fabric is what the networks of a job's failover regions share. It outlasts their restarts.
type Fabric struct {
	config   Config
	emit     func(trace.Event)
	links    []link // when the bandwidth is limited
	buffers  int    // in use, at senders and at receivers
	overfull bool

	// Work counts the steps that are not events of the clock.
	Work work.Units
}

// MaxBuffers bounds the buffers and events in flight, and so the memory.
const MaxBuffers = 5_000_000

// NewFabric returns one with no networks.
func NewFabric(cfg Config, clock *sim.Scope, emit func(trace.Event)) *Fabric {
	f := &Fabric{config: cfg, emit: emit}
	if cfg.Bandwidth > 0 {
		f.links = make([]link, cfg.Links)
		between := f.NewNetwork(clock) // it has no channels, and only lends the links its clock
		for i := range f.links {
			f.links[i].init(between)
		}
	}
	return f
}

// NewNetwork returns a network with no channels. It ends when its clock closes.
func (f *Fabric) NewNetwork(clock *sim.Scope) *Network {
	n := &Network{Fabric: f, cfg: f.config, clock: clock, shared: make([]shared, 1)}
	n.quickFlush = n.cfg.Bandwidth == 0 && !n.cfg.Reference
	n.wire.init(n)
	return n
}

// Forget takes back the buffers of networks that have ended, and their places on the links.
func (f *Fabric) Forget(ended []*Network) {
	for _, n := range ended {
		n.hasBuffers(-n.ownBuffers)
	}
	for i := range f.links {
		f.links[i].forgetEnded()
	}
}

// Full reports whether [MaxBuffers] has been reached. No writer gets a buffer from then on.
func (f *Fabric) Full() bool {
	f.overfull = f.overfull || f.buffers >= MaxBuffers
	return f.overfull
}
