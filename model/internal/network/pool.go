package network

import (
	"math"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// uncharged is the lane of recovered output.
const uncharged = -1

// pool is Flink's LocalBufferPool, for one output edge of one subtask. It counts
// real buffers.
type pool struct {
	net   *Network
	owner Producer
	size  int64
	// overdraft is how many more it lends to a task in the middle of a record.
	overdraft int64
	used      int64
	lanes     []lane // the writer's
	full      int    // lanes that hold MaxPerChannel or more
	// requests counts those since the last event, and stops those of them that left the pool
	// unavailable.
	requests, stops int32
}

func (p *pool) available() bool { return p.used < p.size && p.full == 0 }

// request ignores availability, as Flink's does. It fails past the overdraft.
func (p *pool) request(lane, lump int32) bool {
	if p.used >= p.size+p.overdraft || p.net.Full() {
		return false
	}
	p.used += int64(lump)
	p.net.hasBuffers(1)
	if lane != uncharged {
		if p.lanes[lane].left--; p.lanes[lane].left == 0 {
			p.full++
		}
	}
	if p.requests++; !p.available() {
		p.stops++
	}
	return true
}

func (p *pool) recycle(lane, lump int32) {
	was := p.available()
	p.used -= int64(lump)
	p.net.hasBuffers(-1)
	if lane != uncharged {
		if p.lanes[lane].left == 0 {
			p.full--
		}
		p.lanes[lane].left++
	}
	if !was && p.available() {
		p.owner.OutputAvailable()
	}
}

func (w *Writer) newPool(cfg WriterConfig) pool {
	n := w.net
	p := pool{net: n, owner: w.owner, lanes: w.lanes}
	var channels, streams, open, largest int64
	smallest := int64(math.MaxInt32)
	for _, c := range cfg.Channels {
		channels += c.Count
	}
	for i, l := range w.lanes {
		w.lanes[i].left = int32(min(int64(n.cfg.MaxPerChannel-1)*l.pieces()+1, math.MaxInt32))
		streams, open, largest = streams+int64(l.streams), open+int64(l.lump), max(largest, int64(l.lump))
		smallest = min(smallest, int64(l.lump))
	}
	p.size = max(channels+cfg.Weight, fixed.MulDiv(int64(n.cfg.PerChannel), channels, 1)+int64(n.cfg.FloatingPerGate)*cfg.Weight)
	// In a reduced run a pool holds whole lumps, so some senders round its size up, and others
	// down. If lumps are cut into pieces, the real channels have more buffers open than the
	// simulated ones. Those are half empty on average, so the pool shrinks by half their number.
	p.size = max(open+1, p.size+int64(cfg.Rounding*float64(max(0, smallest-cfg.Weight)))-(streams-open)/2)
	if p.overdraft = int64(cfg.Overdraft) * cfg.Weight; cfg.LumpOverdraft {
		p.overdraft = int64(cfg.Overdraft) * largest
	}
	return p
}
