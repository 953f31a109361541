package network

import (
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/ring"
)

// Gate is one input edge of one subtask: Flink's SingleInputGate, with the
// deserialisers of its channels. They take turns, one slice each.
type Gate struct {
	net        *Network
	owner      Consumer
	recordSize int64

	turns ring.Queue[turn]
	dry   bool // the last poll found nothing, and nothing has come since

	current *Channel // whose slice is being read
	reading *slice
	records int64 // whole ones that are left of it

	// Taken is the bytes of all the data slices that have been polled.
	Taken int64
	meter *meter // nil without debloating

	exclusive int32 // buffers of each remote channel
	floating  int32 // in the gate's pool
	recovery
	waiters ring.Queue[*Channel]

	Channels             []*Channel
	capture              barrier.ID
	forced               bool
	subtask, taskManager int
}

// turn is a place in the gate's queue. It is void if the channel's ticket has
// changed, which spares taking it out of the middle.
type turn struct {
	channel *Channel
	ticket  uint32
}

// GateConfig describes an input edge of a subtask.
type GateConfig struct {
	Subtask, TaskManager int
	Channels             int
	RecordSize           int64
	Forced               bool
}

// NewGate returns a gate that still needs its channels connected.
func (n *Network) NewGate(cfg GateConfig, owner Consumer) *Gate {
	exclusive := n.cfg.PerChannel
	if bound := n.cfg.RequiredPerGate; bound > 0 {
		exclusive = min(exclusive, (bound-1)/cfg.Channels)
	}
	floating := n.cfg.FloatingPerGate + (n.cfg.PerChannel-exclusive)*cfg.Channels
	return &Gate{
		net:         n,
		owner:       owner,
		recordSize:  cfg.RecordSize,
		exclusive:   int32(min(exclusive, MaxBuffers)),
		floating:    int32(min(max(1, floating), MaxBuffers)),
		meter:       newMeter(n.cfg.Debloat),
		Channels:    make([]*Channel, 0, cfg.Channels),
		forced:      cfg.Forced,
		subtask:     cfg.Subtask,
		taskManager: cfg.TaskManager,
	}
}

func (g *Gate) enqueue(c *Channel) {
	if c.inTurn {
		return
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

// Fetch reads on until it has a whole record or an event. It returns the
// channel of either, and nil when the gate has run dry.
func (g *Gate) Fetch() (*Channel, *Event) {
	for g.records == 0 {
		g.releaseSlice()
		c, s := g.poll()
		switch {
		case s == nil && g.Connect():
		case s == nil:
			g.dry = true
			g.meter.pause(g.net)
			return nil, nil
		case s.kind != eventSlice:
			g.current, g.reading = c, s
			c.taken = s.end()
			g.records = (c.taken - c.consumed) / g.recordSize
			g.Taken += int64(s.size)
			g.meter.count(int64(s.size), g.net)
		case s.event.Kind == recoveryMarker:
			c.read(s)
			g.markerRead()
		default:
			return c, c.read(s)
		}
	}
	return g.current, nil
}

func (g *Gate) poll() (*Channel, *slice) {
	for g.turns.Len() > 0 {
		t := g.turns.Pop()
		c := t.channel
		if t.ticket != c.ticket {
			continue
		}
		s := c.take()
		if c.inTurn = c.hasMore(); c.inTurn {
			g.turns.Push(t)
		}
		if s != nil {
			return c, s
		}
	}
	return nil, nil
}

func (g *Gate) releaseSlice() {
	if s := g.reading; s != nil {
		g.reading = nil
		g.current.release(s)
	}
}

// Take deserialises the record that Fetch found. If that has a mark, it reports
// so and stores it.
func (g *Gate) Take(mark *Mark) bool {
	c := g.current
	marked := c.nextMark == c.consumed
	if marked {
		*mark = c.popMark()
	}
	g.Skip(1)
	return marked
}

// ReleaseIfRead releases a slice that has ended with a whole record. One that
// ends inside a record is held until the next Fetch.
func (g *Gate) ReleaseIfRead() {
	if g.reading != nil && g.current.consumed == g.current.taken {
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
		n = min(n, (c.nextMark-c.consumed)/g.recordSize)
	}
	return n
}

// Skip deserialises n quiet records.
func (g *Gate) Skip(n int64) {
	g.records -= n
	g.current.consumed += n * g.recordSize
}
