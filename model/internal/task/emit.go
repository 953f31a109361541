package task

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// emitter is the last operator of a chain. It writes each record to the output
// edges. No mail runs until that is done, however long it must wait for buffers.
type emitter struct {
	link
	edges   []output
	writing bool // it is in the middle of a record
	carried *carried

	// unsent is a watermark that the edges from unsentFrom on have yet to get.
	unsent     *network.Watermark
	unsentFrom int
}

// output is one output edge of a subtask.
type output struct {
	*network.Writer
	selectivity Selectivity
	watermarks  bool
	carry       int64
	copies      int64 // of the record in hand, still to be written
}

// AddOutput adds a writer whose channels are all connected. The selectivity is
// its records for each one that the chain puts out.
func (t *Task) AddOutput(w *network.Writer, s Selectivity, watermarks bool) {
	t.emitter.edges = append(t.emitter.edges, output{Writer: w, selectivity: s, watermarks: watermarks})
	for _, c := range w.Channels {
		count, _ := c.Counts()
		t.outputs.add(c, count)
	}
}

// HasOutputs reports whether the task is no sink.
func (t *Task) HasOutputs() bool { return len(t.emitter.edges) > 0 }

func (e *emitter) open() {
	for i := range e.edges {
		e.edges[i].carry = e.edges[i].selectivity.carryAfter(e.t.state.Emitted)
	}
}

func (e *emitter) quiet(room int64) int64 {
	if e.carried != nil {
		if room = min(room, e.carried.skip); room == 0 {
			return 0 // the writers need not book records that the mark would undo
		}
	}
	for i := range e.edges {
		out := &e.edges[i]
		room = min(room, out.selectivity.inputsFor(out.Quiet(), out.carry))
	}
	return room
}

func (e *emitter) skip(n int64) int64 {
	for i := range e.edges {
		e.edges[i].Skip(e.edges[i].copiesOf(n))
	}
	e.count(n)
	if e.carried != nil {
		e.carried.skip -= n
	}
	return 0
}

func (e *emitter) take() int64 {
	for i := range e.edges {
		e.edges[i].copies = e.edges[i].copiesOf(1)
	}
	e.count(1)
	if e.carried != nil {
		e.markNext()
	}
	e.writing = true
	return 0
}

func (o *output) copiesOf(n int64) (copies int64) {
	copies, o.carry = o.selectivity.outputs(n, o.carry)
	return copies
}

func (e *emitter) count(n int64) {
	e.t.state.Emitted += n
	e.t.meter.Emitted += n
}

func (e *emitter) watermark(w network.Watermark) {
	e.unsent, e.unsentFrom = &w, 0
	e.schedule()
}

func (e *emitter) writeWatermark() bool {
	for ; e.unsentFrom < len(e.edges); e.unsentFrom++ {
		if out := &e.edges[e.unsentFrom]; out.watermarks && !out.WriteWatermark(*e.unsent) {
			return false
		}
	}
	e.unsent = nil
	return true
}

func (e *emitter) work() progress {
	if e.writing && !e.write() || e.unsent != nil && !e.writeWatermark() {
		if s, ok := e.t.head.(*source); ok && s.Legacy {
			s.raceForLock()
		}
		e.t.become(trace.HardBlocked)
		return waiting
	}
	if c := e.carried; c != nil && c.parked {
		if handed := e.t.chain[e.at].records; handed > 0 {
			e.unpark(handed + e.t.run.burst.remaining())
		}
	}
	return finished
}

// write goes on with the record in hand. It reports false if it must wait for a buffer.
func (e *emitter) write() bool {
	for i := range e.edges {
		for out := &e.edges[i]; out.copies > 0; out.copies-- {
			if !out.Write() {
				return false
			}
		}
	}
	e.writing = false
	return true
}

// available reports whether every edge's pool lets the task start on a record.
func (e *emitter) available() bool {
	for i := range e.edges {
		if !e.edges[i].Available() {
			return false
		}
	}
	return true
}

func (e *emitter) finishBuffers() {
	for _, out := range e.edges {
		out.FinishBuffers()
	}
}

// OutputAvailable is for [network.Producer].
func (t *Task) OutputAvailable() {
	if t.doing == trace.SoftBlocked || t.doing == trace.HardBlocked || t.doing == trace.Down {
		t.wake()
	}
}
