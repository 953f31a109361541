package network

import (
	"time"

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
	limit    []int64 // by lane: where in the stream its open buffer ends

	// The record that Write is in the middle of.
	target  int
	left    int64
	starved bool

	subtask, taskManager int
}

type lane struct {
	open     *segment
	capacity int32
}

// WriterConfig describes an output edge of a subtask.
type WriterConfig struct {
	Subtask, TaskManager int
	Channels             int
	RecordSize           int64
	Router               Router
}

// NewWriter returns a writer that still needs its channels connected.
func (n *Network) NewWriter(cfg WriterConfig, owner Producer) *Writer {
	lanes := cfg.Channels
	if cfg.Router.Broadcast || lanes == 1 {
		cfg.Router, lanes = Router{Broadcast: cfg.Router.Broadcast}, 1
	}
	w := &Writer{
		net:         n,
		owner:       owner,
		recordSize:  cfg.RecordSize,
		router:      cfg.Router,
		lookahead:   lookahead{room: make([]int32, lanes), early: make([]int32, lanes)},
		Channels:    make([]*Channel, 0, cfg.Channels),
		lanes:       make([]lane, lanes),
		limit:       make([]int64, lanes),
		subtask:     cfg.Subtask,
		taskManager: cfg.TaskManager,
	}
	size := max(cfg.Channels+1, n.cfg.PerChannel*cfg.Channels+n.cfg.FloatingPerGate)
	w.pool = pool{net: n, owner: owner, size: size, held: make([]int32, lanes)}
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
		w.target, w.left = w.router.target(w.emitted, len(w.lanes)), w.recordSize
		w.emitted++
		w.booked, w.stopped = w.emitted, false
	}
	for w.left > 0 {
		opens := w.lanes[w.target].open == nil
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
func (w *Writer) request(lane int) *segment {
	if w.starved && !w.pool.available() {
		return nil
	}
	s := w.pool.request(lane)
	w.starved = s == nil
	return s
}

func (w *Writer) openBuffer() bool {
	s := w.request(w.target)
	if s == nil {
		return false
	}
	w.lanes[w.target].open = s
	w.net.Work += 16 // one event can fill a whole pool
	desired := w.net.cfg.SegmentSize
	for _, c := range w.readers(w.target) {
		c.open = true
		desired = min(desired, int64(c.desired))
	}
	w.enlarge(max(desired, w.left))
	return true
}

// enlarge adds room to the target's open buffer, up to a whole segment.
func (w *Writer) enlarge(by int64) {
	l := &w.lanes[w.target]
	by = min(by, w.net.cfg.SegmentSize-int64(l.capacity))
	l.capacity += int32(by)
	w.room[w.target] += int32(by)
	w.limit[w.target] += by
}

// copy writes what fits of the record.
func (w *Writer) copy() {
	room := &w.room[w.target]
	if w.left == w.recordSize && w.left >= int64(*room) && !w.pool.available() {
		// Flink would rather outgrow a debloated buffer than ask for another.
		w.enlarge(w.left - int64(*room) + 1)
	}
	n := min(w.left, int64(*room))
	w.left -= n
	if *room -= int32(n); *room == 0 {
		w.finish(w.target)
	}
}

// finish closes a lane's open buffer. None of its records may be only booked.
func (w *Writer) finish(i int) {
	l := &w.lanes[i]
	size := l.capacity - w.room[i]
	w.limit[i] -= int64(w.room[i])
	w.room[i] = 0
	for _, c := range w.readers(i) {
		c.open = false
		c.addBuffer(l.open, w.limit[i]-int64(size), size)
	}
	l.open.release()
	*l = lane{}
}

// FinishBuffers closes every open buffer, as Flink does before it emits an event.
func (w *Writer) FinishBuffers() {
	w.unbook()
	for i := range w.lanes {
		if w.lanes[i].open != nil {
			w.finish(i)
		}
	}
	w.net.Work += 16 * int64(len(w.Channels))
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

func (w *Writer) flush(channels []*Channel) {
	w.look()
	for _, c := range channels {
		c.flush()
	}
	w.net.Work += 2 * int64(len(channels))
}
