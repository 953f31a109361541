package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// head is the first operator of a chain, which gets the records.
type head interface {
	operator
	// read starts a run or handles an event. It reports false if there is neither.
	read() bool
}

// reader is the head of a task that has inputs. They take turns, record by record.
type reader struct {
	link
	inputs []input
	turn   int // the input to read next
	inHand int // the input of the record that is being processed

	// active lists the inputs that take turns in the run, and next is a position in it.
	active []int
	next   int

	lateRelease bool // see maxLateRelease
	costsDiffer bool

	event, ingestion valve
}

// input is one input edge of a subtask.
type input struct {
	*network.Gate
	cost   time.Duration // of each record
	silent bool          // its records go no further down the chain
}

// maxLateRelease is the model's one shortcut that changes results. Flink releases
// a slice before it processes the last record, which takes an event of its own. A
// task with one input whose records cost less than this releases it afterwards.
const maxLateRelease = 200 * time.Microsecond

// AddInput adds a gate whose channels are all connected, and the cost of its
// records. That is at least 1, so that time moves between records.
func (t *Task) AddInput(g *network.Gate, cost time.Duration, silent bool) {
	r := &t.reader
	r.inputs = append(r.inputs, input{g, cost, silent})
	r.lateRelease = len(r.inputs) == 1 && cost < maxLateRelease
	r.costsDiffer = r.costsDiffer || cost != r.inputs[0].cost
	for _, c := range g.Channels {
		_, count := c.Counts()
		c.Input = int32(len(t.inputs.all))
		t.inputs.add(c, count)
	}
}

func (r *reader) read() bool {
	t := r.t
	for range r.inputs {
		at := r.turn
		if r.turn++; r.turn == len(r.inputs) {
			r.turn = 0
		}
		in := &r.inputs[at]
		if in.Dry() {
			continue
		}
		c, e := in.Fetch()
		if t.initializing {
			t.checkRunning()
		}
		switch {
		case c == nil:
			continue
		case e != nil && e.Kind == network.WatermarkRead:
			r.onWatermark(int(c.Input), in.Watermark)
		case e != nil:
			t.onEvent(c, e)
		case t.bufferCost > 0 && t.payForBuffers():
			r.turn = at // the record comes after its buffer is paid for
		default:
			r.startRun(at, t.clock.Now())
		}
		return true
	}
	return false
}

func (r *reader) startRun(at int, since time.Duration) {
	t, in := r.t, &r.inputs[at]
	r.inHand = at
	t.run.marked = in.Take(&t.run.mark)
	if !r.lateRelease {
		in.ReleaseIfRead()
	}
	n := 1 + r.quietInput()
	t.startRun(n, pace{cost: in.cost, drawn: t.cfg.Exponential, mixed: r.costsDiffer && len(r.active) > 1}, since)
}

// quietInput is how many more records the inputs can give in turn, with no poll.
func (r *reader) quietInput() int64 {
	if len(r.inputs) == 1 {
		return r.inputs[0].Quiet(r.lateRelease)
	}
	r.active, r.next = r.active[:0], 0
	rounds, before := int64(maxRun), 0
	for i := range r.inputs {
		at := (r.turn + i) % len(r.inputs)
		if r.inputs[at].Dry() {
			continue
		}
		if quiet := r.inputs[at].Quiet(false); quiet < rounds {
			rounds, before = quiet, len(r.active)
		}
		r.active = append(r.active, at)
	}
	return rounds*int64(len(r.active)) + int64(before)
}

// inputOf is the input of the i-th record after the one in hand, from 1.
func (r *reader) inputOf(i int64) int { return r.active[(int64(r.next)+i-1)%int64(len(r.active))] }

// costOf is the cost of the i-th record of the run, where 0 is the one in hand.
func (r *reader) costOf(i int64) time.Duration {
	if i == 0 {
		return r.inputs[r.inHand].cost
	}
	return r.inputs[r.inputOf(i)].cost
}

// skip ends n records. As each one ends, the next is read from its gate.
func (r *reader) skip(n int64) int64 {
	r.t.countProcessed(n)
	if len(r.inputs) == 1 {
		r.inputs[0].Skip(n)
		return r.inputs[0].passes(n)
	}
	// The record that was in hand has ended, and the last one that is read has not.
	passed := r.inputs[r.inHand].passes(1)
	for i := range min(n, int64(len(r.active))) {
		in, read := &r.inputs[r.inputOf(i+1)], fixed.Share(n, int(i), len(r.active))
		in.Skip(read)
		passed += in.passes(read)
	}
	r.inHand = r.inputOf(n)
	passed -= r.inputs[r.inHand].passes(1)
	r.turn = (r.inHand + 1) % len(r.inputs)
	r.next = int((int64(r.next) + n) % int64(len(r.active)))
	return passed
}

func (r *reader) take() int64 {
	t := r.t
	if r.lateRelease {
		r.inputs[0].ReleaseIfRead()
	}
	t.countProcessed(1)
	if t.run.marked {
		t.run.marked = false
		t.Follow(t.run.mark)
	}
	return r.inputs[r.inHand].passes(1)
}

// passes is how many of n records go on to the next operator.
func (in *input) passes(n int64) int64 {
	if in.silent {
		return 0
	}
	return n
}

// InputAvailable is for [network.Consumer].
func (t *Task) InputAvailable() {
	if t.doing == trace.Idle {
		t.wake()
	} else if len(t.reader.inputs) > 1 {
		t.cutInput() // this input must get its turn after the record in hand
	}
}
