package network

import (
	"cmp"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/prefetch"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// Writer is one output edge of one subtask: Flink's RecordWriter, with its
// result partition and its flusher.
type Writer struct {
	net        *Network
	owner      Producer
	recordSize int64
	router     Router
	lookahead
	pool pool

	// A lane is a subpartition, except that those of a broadcast edge share one.
	Channels []*Channel
	lanes    []lane

	// The record or watermark that is being written.
	target      int
	size, left  int64
	starved     bool
	watermarked int // the lanes that have the watermark already

	subtask, link int
	weight        int64
	realSize      int64      // of a record; recordSize is that times the grain
	routers       *[2]Router // see [Writer.chooseRouter]
	planned       []ChannelConfig
	spreads       []spread // by lane; nil in a full run
}

type lane struct {
	limit    int64 // where in the stream its open buffer ends
	capacity int64 // of its open buffer; 0 when it has none
	// shared is its open buffer, once a slice of that is held too.
	shared  handle
	left    int32 // how many more buffers it takes until it is full
	streams int32 // see [scale]
	lump    int32 // the real buffers that one of its own stands for
}

func (l *lane) pieces() int64 { return int64((l.streams + l.lump/2) / l.lump) }

// WriterConfig describes an output edge of a subtask.
type WriterConfig struct {
	Subtask, Link int
	Weight        int64
	Grain         int64 // the real records that one of its own stands for; 0 is Weight
	Channels      []ChannelConfig
	RecordSize    int64
	Router        Router
	// Backpressured, if set, replaces Router while the writer is backpressured.
	Backpressured *Router
	// Spreads, if set, are by channel.
	Spreads []Spread
	// Rounding, from -0.5 to 0.5, is added to the number of lumps in the pool.
	Rounding float64
	// Overdraft is in real buffers. With LumpOverdraft it is in lumps, for a real
	// task that never needs all of it.
	Overdraft     int
	LumpOverdraft bool
}

// NewWriter returns a writer that still needs its channels connected.
func (n *Network) NewWriter(cfg WriterConfig, owner Producer) *Writer {
	lanes := len(cfg.Channels)
	if cfg.Router.Broadcast || lanes == 1 {
		cfg.Router, lanes = Router{Broadcast: cfg.Router.Broadcast}, 1
	}
	w := &Writer{
		net:        n,
		owner:      owner,
		recordSize: cfg.RecordSize * cmp.Or(cfg.Grain, cfg.Weight),
		router:     cfg.Router,
		lookahead:  lookahead{room: make([]int64, lanes), early: make([]int64, lanes)},
		Channels:   make([]*Channel, 0, len(cfg.Channels)),
		lanes:      make([]lane, lanes),
		subtask:    cfg.Subtask,
		link:       cfg.Link,
		weight:     cfg.Weight,
		realSize:   cfg.RecordSize,
		planned:    cfg.Channels,
	}
	for i := range w.lanes {
		streams := cfg.Channels[i].Count
		if cfg.Router.Broadcast {
			streams = cfg.Weight
		}
		w.lanes[i] = lane{streams: int32(streams), lump: int32(max(streams/cfg.Channels[i].Pieces, min(streams, cfg.Weight)))}
	}
	if cfg.Backpressured != nil && lanes > 1 {
		w.routers = &[2]Router{cfg.Router, *cfg.Backpressured}
	}
	w.pool = w.newPool(cfg)
	for i, s := range cfg.Spreads {
		w.spreads = append(w.spreads, spread{Spread: s, rounding: cfg.Rounding, limit: w.lanes[i].left})
	}
	return w
}

// Available reports whether the task may go on to its next record.
func (w *Writer) Available() bool { return w.pool.available() }

// Write emits one record. If the pool runs dry it reports false, and must be
// called again for the same record when the output is available.
func (w *Writer) Write() bool {
	if w.left == 0 {
		if w.Quiet() > 0 {
			w.Skip(1)
			return true
		}
		w.aim()
		w.begin(w.router.target(w.emitted, len(w.lanes)), w.recordSize)
		w.emitted++
		w.booked, w.stopped = w.emitted, false
	}
	return w.writeRest()
}

func (w *Writer) begin(lane int, size int64) { w.target, w.size, w.left = lane, size, size }

func (w *Writer) writeRest() bool {
	for w.left > 0 {
		opens := w.lanes[w.target].capacity == 0
		if opens && !w.openBuffer() {
			return false
		}
		w.copy()
		if opens {
			for _, c := range w.readers(w.target) {
				c.notify()
			}
		}
	}
	if w.net.cfg.FlushAlways {
		w.flush(w.readers(w.target))
	}
	return true
}

// readers are the subpartitions of a lane.
func (w *Writer) readers(lane int) []*Channel {
	if w.router.Broadcast {
		return w.Channels
	}
	return w.Channels[lane : lane+1]
}

// request gets a segment. After a failure, it takes none until the pool is
// available again, which needs all of the overdraft back.
func (w *Writer) request(lane, lump int32) bool {
	if w.starved && !w.pool.available() {
		return false
	}
	w.starved = !w.pool.request(lane, lump)
	return !w.starved
}

func (w *Writer) openBuffer() bool {
	l := &w.lanes[w.target]
	if w.spreads != nil {
		w.followSpread(int64(w.Channels[w.target].desired))
	}
	if !w.request(int32(w.target), l.lump) {
		return false
	}
	w.net.Work += work.Buffer // one event can fill a whole pool
	desired := w.net.cfg.SegmentSize
	for _, c := range w.readers(w.target) {
		c.open = true
		desired = min(desired, int64(c.desired))
	}
	if int64(l.lump) > w.weight {
		desired = max(desired, w.realSize) // each real buffer in the lump holds a record
	}
	w.enlarge(max(desired*int64(l.lump), w.left))
	return true
}

// enlarge adds room to the target's open buffer, up to a whole segment.
func (w *Writer) enlarge(by int64) {
	l := &w.lanes[w.target]
	by = min(by, w.net.cfg.SegmentSize*int64(l.lump)-l.capacity)
	l.capacity += by
	w.room[w.target] += by
	l.limit += by
}

// copy writes what fits of the record.
func (w *Writer) copy() {
	room := &w.room[w.target]
	if w.left == w.size && w.left >= *room && !w.pool.available() && w.net.cfg.buffersGrow() {
		// Flink would rather outgrow a debloated buffer than ask for another.
		w.enlarge(w.left - *room + 1)
	}
	n := min(w.left, *room)
	w.left -= n
	if *room -= n; *room == 0 {
		w.finish(w.target)
	}
}

// finish closes a lane's open buffer. None of its records may be only booked.
func (w *Writer) finish(i int) {
	l := &w.lanes[i]
	l.limit -= w.room[i]
	l.capacity, w.room[i] = 0, 0
	if l.shared == 0 && !w.router.Broadcast {
		w.Channels[i].addBuffer(slice{end: l.limit, pooled: true})
		return
	}
	for _, c := range w.readers(i) {
		c.addBuffer(slice{end: l.limit, shared: w.shareOpen(int32(i))})
	}
	w.net.release(l.shared)
	l.shared = 0
}

// shareOpen adds a holder to a lane's open buffer.
func (w *Writer) shareOpen(i int32) handle {
	l := &w.lanes[i]
	if l.shared == 0 {
		l.shared = w.net.newShared(shared{channel: w.Channels[i], home: toLane})
	}
	return w.net.hold(l.shared)
}

// FinishBuffers closes every open buffer, as Flink does before it emits an event.
func (w *Writer) FinishBuffers() {
	w.unbook()
	w.chooseRouter()
	for i := range w.lanes {
		if w.lanes[i].capacity > 0 {
			w.finish(i)
		}
	}
	w.net.Work += work.Buffer * work.Units(len(w.Channels))
}

// StartFlusher flushes at every interval, whatever the task does.
func (w *Writer) StartFlusher(phase sim.Draw) {
	interval := w.net.cfg.FlushInterval
	if interval == 0 {
		return
	}
	var tick func()
	tick = func() {
		w.flush(w.Channels)
		w.net.clock.After(interval, tick)
	}
	w.net.clock.After(time.Duration(phase.Below(int64(interval))), tick)
}

// flushAhead is how many channels a flush visits while memory delivers one.
const flushAhead = 16

func (w *Writer) flush(channels []*Channel) {
	for _, c := range channels[:min(len(channels), flushAhead)] {
		prefetch.Head(c)
	}
	written := w.look()
	for i, c := range channels {
		if ahead := i + flushAhead; ahead < len(channels) {
			prefetch.Head(channels[ahead])
		}
		c.flush(written)
	}
	w.net.Work += work.Flush * work.Units(len(channels))
}
