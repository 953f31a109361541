package task

import (
	"math"
	"math/bits"
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// operator is one link of a task's chain. The first is a source or the reader of
// the input gates, and the last is the emitter, which writes to the output edges.
// An operator embeds [link], and replaces only the methods that it needs.
//
// No method takes simulated time. An operator that has something to do that does
// calls [link.schedule], and starts it when the thread calls work.
type operator interface {
	// open is called once, when the task has been restored.
	open()

	// quiet is how many of the next records would change only counters, given that the rest of the
	// chain can take room outputs quietly.
	quiet(room int64) int64
	// skip takes n quiet records. It may be called later than they happened.
	skip(n int64) (outputs int64)
	// take takes one record, at the moment when it happens.
	take() (outputs int64)
	watermark(network.Watermark)

	// held is the records that it has taken, and has yet to emit or send.
	held() int64

	// work goes on with what was scheduled.
	work() progress

	// prepareBarrier schedules what must be done before a barrier is sent, and
	// reports whether there is anything. It is called until it reports false.
	prepareBarrier() bool
	// snapshot adds the operator's state to p, and returns its sync time.
	snapshot(p *part) time.Duration
	// completed says that a checkpoint is complete.
	completed(barrier.ID)
}

// progress is what came of a call to work.
type progress uint8

const (
	finished progress = iota // nothing is left to do
	advanced                 // a step is done or under way; call again after it
	waiting                  // the thread must sleep until it is woken, and handle no mail
	deferred                 // the rest can wait until the mail is handled
)

// link is an operator that passes everything on.
type link struct {
	t  *Task
	at int // its position in the chain
}

func (link) open()                        {}
func (link) quiet(room int64) int64       { return room }
func (link) skip(n int64) int64           { return n }
func (link) take() int64                  { return 1 }
func (link) held() int64                  { return 0 }
func (link) work() progress               { return finished }
func (link) prepareBarrier() bool         { return false }
func (link) snapshot(*part) time.Duration { return 0 }
func (link) completed(barrier.ID)         {}

func (l link) watermark(w network.Watermark) {
	next := &l.t.chain[l.at+1]
	next.watermark, next.hasWatermark = w, true
	l.t.due |= 1 << (l.at + 1)
}

// schedule asks the thread to call the operator's work.
func (l link) schedule() { l.t.due |= 1 << l.at }

// stage is an operator, and what the one before it has handed over.
type stage struct {
	operator
	records      int64
	watermark    network.Watermark // it follows those records
	hasWatermark bool
}

// buildChain puts the operators in the order in which a record passes them.
func (t *Task) buildChain(draws sim.Stream) {
	next := func() link { return link{t, len(t.chain)} }
	add := func(op operator) { t.chain = append(t.chain, stage{operator: op}) }

	if t.cfg.Source != nil {
		t.head = &source{link: next(), Source: *t.cfg.Source, lockDraws: draws.Named("lock")}
	} else {
		t.reader.link = next()
		t.head = &t.reader
	}
	add(t.head)
	if first := (plain{next(), t.cfg.Selectivity}); t.cfg.Window != nil {
		add(newWindow(first, *t.cfg.Window))
	} else if first.selectivity != one {
		add(&first)
	}
	if t.cfg.Bundle != nil {
		add(newBundle(next(), *t.cfg.Bundle))
	}
	if t.cfg.Calls != nil {
		add(newCalls(next(), *t.cfg.Calls, draws.Named("calls")))
	}
	if t.cfg.Peers != nil {
		t.slowest = &slowest{link: next(), Peers: *t.cfg.Peers}
		add(t.slowest)
	}
	if t.cfg.Batch != nil {
		add(&batch{link: next(), Batch: *t.cfg.Batch, times: varied{draws: draws.Named(batchDraws)}})
	}
	if t.cfg.Commit > 0 {
		add(&committer{link: next(), cost: t.cfg.Commit})
	}
	if t.cfg.TransactionTimeout > 0 {
		add(&transactions{link: next(), timeout: t.cfg.TransactionTimeout})
	}
	t.emitter.link = next()
	add(&t.emitter)
}

// hand gives records to the operator at a position.
func (t *Task) hand(at int, records int64) {
	if records > 0 {
		t.chain[at].records += records
		t.due |= 1 << at
	}
}

// quietFrom is how many next records are quiet all the way from a position on.
func (t *Task) quietFrom(at int) int64 {
	if t.reference {
		return 0
	}
	room := int64(math.MaxInt32)
	for i := len(t.chain) - 1; i >= at; i-- {
		room = t.chain[i].quiet(room)
	}
	return room
}

func (t *Task) skipFrom(at int, n int64) {
	for ; n > 0 && at < len(t.chain); at++ {
		n = t.chain[at].skip(n)
	}
}

// serveChain takes one step for the last operator that has something to do. In
// Flink each operator calls the next, so a later one always finishes first.
func (t *Task) serveChain() progress {
	for due := t.due; due != 0; {
		at := bits.Len16(due) - 1
		s := &t.chain[at]
		switch p := s.work(); {
		case p == deferred:
		case p != finished:
			return p
		case s.records > 0:
			t.feed(at)
			return advanced
		case s.hasWatermark:
			s.hasWatermark = false
			s.operator.watermark(s.watermark)
			return advanced
		default:
			t.due &^= 1 << at
		}
		due &^= 1 << at
	}
	return finished
}

// feed lets an operator take the next of the records that were handed to it.
func (t *Task) feed(at int) {
	s := &t.chain[at]
	if n := min(s.records, t.quietFrom(at)); n > 0 {
		s.records -= n
		t.skipFrom(at, n)
	} else {
		s.records--
		t.hand(at+1, s.take())
	}
}

func (t *Task) held() (records int64) {
	for _, s := range t.chain {
		records += s.held()
	}
	return records
}
