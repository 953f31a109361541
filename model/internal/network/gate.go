package network

import (
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/prefetch"
	"github.com/ckptsim/ckptsim/model/internal/ring"
)

// Gate is one input edge of one subtask: Flink's SingleInputGate, with the
// deserialisers of its channels. They take turns, one slice each.
type Gate struct {
	net        *Network
	owner      Consumer
	recordSize int64

	absorber

	turns ring.Queue[turn]
	dry   bool // the last poll found nothing, and nothing has come since

	current *Channel // whose slice is being read
	reading slice
	records int64 // whole ones that are left of it

	taken int64
	// Polled counts slices and events. The task pays for them, and takes them off.
	Polled int64
	meter  *meter // nil without debloating

	weightsDiffer bool // from a sender's: see [Gate.keepRest]
	rest          int64

	watermarks bool      // the edge carries them
	Watermark  Watermark // the last one read

	exclusive             int32 // buffers of each remote channel
	floating, allFloating int64 // the real buffers in the gate's pool: now, and at most
	recovery
	waiters ring.Queue[*Channel]

	Channels      []*Channel
	capture       barrier.ID
	anyRemote     bool
	forced        bool
	subtask, link int
	weight        int64
	unit          int64 // the bytes of its streams for each byte that a real subtask reads
}

// turn is a place in the gate's queue. It is void if the channel's ticket has
// changed, which spares taking it out of the middle.
type turn struct {
	channel *Channel
	ticket  uint32
}

// GateConfig describes an input edge of a subtask.
type GateConfig struct {
	Subtask, Link      int
	Weight             int64
	Channels           int // real ones
	Broadcast          bool
	RecordSize         int64
	Forced, Watermarks bool
}

// NewGate returns a gate that still needs its channels connected.
func (n *Network) NewGate(cfg GateConfig, owner Consumer) *Gate {
	exclusive := n.cfg.PerChannel
	if bound := n.cfg.RequiredPerGate; bound > 0 {
		exclusive = min(exclusive, (bound-1)/cfg.Channels)
	}
	floating := n.cfg.FloatingPerGate + (n.cfg.PerChannel-exclusive)*cfg.Channels
	unit := cfg.Weight
	if cfg.Broadcast {
		unit = 1
	}
	pool := int64(min(max(1, floating), MaxBuffers)) * unit
	return &Gate{
		net:         n,
		owner:       owner,
		recordSize:  cfg.RecordSize * unit,
		weight:      cfg.Weight,
		unit:        unit,
		exclusive:   int32(min(exclusive, MaxBuffers)),
		floating:    pool,
		allFloating: pool,
		meter:       newMeter(n.cfg.Debloat),
		forced:      cfg.Forced,
		watermarks:  cfg.Watermarks,
		subtask:     cfg.Subtask,
		link:        cfg.Link,
	}
}

func (g *Gate) enqueue(c *Channel) {
	if c.inTurn {
		return
	}
	if g.offered {
		g.owner.Recall()
	}
	c.inTurn = true
	g.turns.Push(turn{c, c.ticket})
	g.wake()
}

func (g *Gate) wake() {
	if g.dry {
		g.dry = false
		g.owner.InputAvailable()
	}
}

// Dry reports whether Fetch is known to find nothing.
func (g *Gate) Dry() bool { return g.dry }

// Fetch reads on until it has a whole record, a watermark or an event. It returns the
// channel of either, and nil when the gate has run dry.
func (g *Gate) Fetch() (*Channel, *Event) {
	for g.records == 0 {
		if g.watermarks && g.readWatermark() {
			return g.current, &watermarkEvent
		}
		if g.weightsDiffer && g.current != nil {
			g.keepRest()
		}
		g.releaseSlice()
		c, s := g.poll()
		switch {
		case c == nil && g.Connect():
		case c == nil:
			g.dry = true
			g.meter.pause(g.net)
			return nil, nil
		case s.kind != eventSlice:
			g.current, g.reading = c, s
			g.taken += s.end - c.taken
			g.meter.count(s.end-c.taken, g.net)
			if c.lump > 1 {
				c.noteSlice(s.end - c.taken)
			}
			c.taken = s.end
			g.useRest()
			g.countRecords()
		case g.net.event(s).Kind == recoveryMarker:
			c.read(s)
			g.markerRead()
		default:
			return c, c.read(s)
		}
	}
	return g.current, nil
}

func (g *Gate) poll() (*Channel, slice) {
	for g.turns.Len() > 0 {
		t := g.turns.Pop()
		c := t.channel
		if t.ticket != c.ticket {
			continue
		}
		if c.paused {
			c.inTurn = false
			continue
		}
		if g.turns.Len() > 0 {
			prefetch.Of(g.turns.At(0).channel)
		}
		s := c.take()
		if c.inTurn = c.hasMore(); c.inTurn {
			g.turns.Push(t)
		}
		if s.kind != noSlice {
			g.countPoll(c, s)
			return c, s
		}
	}
	return nil, slice{}
}

func (g *Gate) countPoll(c *Channel, s slice) {
	switch {
	case !g.net.cfg.CountPolls:
	case s.kind == eventSlice:
		_, channels := c.Counts()
		g.Polled += int64(channels)
	default:
		g.Polled += c.realSlices(s.end-c.taken, g.weight)
	}
}

// Taken is the bytes of all the data slices that have been polled.
func (g *Gate) Taken() int64 { return g.taken / g.unit }

func (g *Gate) releaseSlice() {
	if s := g.reading; s.kind != noSlice {
		g.reading = slice{}
		g.current.release(s)
	}
}

// Take deserialises the record that Fetch found. If that has a mark, it reports
// so and stores it.
func (g *Gate) Take(mark *Mark) bool {
	c := g.current
	marked := c.nextMark < c.consumed+g.recordSize
	if marked {
		*mark = c.popMark()
	}
	g.Skip(1)
	return marked
}

// ReleaseIfRead releases a slice that has ended with a whole record. One that
// ends inside a record is held until the next Fetch.
func (g *Gate) ReleaseIfRead() {
	if g.reading.kind != noSlice && g.current.consumed == g.current.taken {
		g.releaseSlice()
	}
}

// Quiet is how many next records [Gate.Skip] may stand in for: those that need
// no poll and carry no mark. One that ends its slice counts only withLast.
func (g *Gate) Quiet(withLast bool) int64 {
	n := g.records
	if n == 0 {
		return 0
	}
	c := g.current
	if !withLast && c.consumed+n*g.recordSize == c.taken {
		n--
	}
	if c.nextMark < c.taken {
		n = min(n, max(0, c.nextMark-c.consumed)/g.recordSize)
	}
	return n
}

// Skip deserialises n quiet records.
func (g *Gate) Skip(n int64) {
	if g.records -= n; g.records < 0 {
		panic("network: a record was read that has not arrived")
	}
	g.current.consumed += n * g.recordSize
}
