package network

// segment is a buffer that several may hold: the writer, subpartitions, a local
// reader and the channel-state writer. The last to let go recycles it.
type segment struct {
	holders int32
	// An output buffer goes back to pool, and is charged to one of its lanes.
	lane int32
	pool *pool
	// A remote channel's buffer goes back to channel. It has a segment only
	// while it is being persisted.
	channel  *Channel
	floating bool
}

// uncharged is the lane of recovered output.
const uncharged = -1

func (s *segment) release() {
	if s.holders--; s.holders > 0 {
		return
	}
	if s.pool != nil {
		s.pool.recycle(s)
	} else {
		s.channel.recycle(s.floating)
	}
}

// pool is Flink's LocalBufferPool, for one output edge of one subtask.
type pool struct {
	net   *Network
	owner Producer
	size  int
	used  int     // Invariant: used <= size + overdraft.
	held  []int32 // by lane
	full  int     // lanes that hold MaxPerChannel or more
}

func (p *pool) available() bool { return p.used < p.size && p.full == 0 }

// request ignores availability, as Flink's does. It fails past the overdraft.
func (p *pool) request(lane int) *segment {
	n := p.net
	if p.used >= p.size+n.cfg.Overdraft || n.Full() {
		return nil
	}
	p.used++
	if lane != uncharged {
		if p.held[lane]++; int(p.held[lane]) == n.cfg.MaxPerChannel {
			p.full++
		}
	}
	var s *segment
	if last := len(n.freeSegments) - 1; last >= 0 {
		s, n.freeSegments = n.freeSegments[last], n.freeSegments[:last]
	} else {
		s = new(segment)
	}
	*s = segment{holders: 1, lane: int32(lane), pool: p}
	return s
}

func (p *pool) recycle(s *segment) {
	was := p.available()
	p.used--
	if s.lane != uncharged {
		if int(p.held[s.lane]) == p.net.cfg.MaxPerChannel {
			p.full--
		}
		p.held[s.lane]--
	}
	p.net.freeSegments = append(p.net.freeSegments, s)
	if !was && p.available() {
		p.owner.OutputAvailable()
	}
}
