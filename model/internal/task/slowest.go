package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Peers are real subtasks that differ only by chance. In a reduced run a few tasks
// stand for them all.
type Peers struct {
	Indexes []int
	// Turns tasks are simulated for these peers, and this one is number Turn.
	Turn, Turns int
	// ByChance says that records are routed to them at random.
	ByChance bool
	// Rounds is how many senders deal records to them all in turn.
	Rounds int
	// Unflushed is how long, on average, the senders have gathered the records that come together
	// with a barrier.
	Unflushed time.Duration
}

// slowest makes a checkpoint wait for the slowest of many subtasks, of which only a few are
// simulated. The tasks of some [Peers] take turns, one checkpoint each. At its snapshot, the task
// whose turn it is draws how long each real peer would still be busy (see [outlook]), and waits as
// long as the slowest. It then has to [catchUp].
//
// It comes before the batch in the chain, and passes all records on.
type slowest struct {
	link
	Peers
	last reading // at the previous snapshot

	part    *part // the one for which it is to wait
	wait    lateness
	waiting bool
	waited  time.Duration
}

// reading is a task's counters at one moment.
type reading struct {
	at                 time.Duration
	spent              [trace.Activities]time.Duration
	processed, emitted int64
}

func (s *slowest) read() reading {
	t := s.t
	return reading{t.clock.Now(), t.Thread().Spent, t.state.Processed, t.state.Emitted}
}

func (s *slowest) open() { s.last = s.read() }

// begin is called when the policy asks for a snapshot, before the chain is flushed.
func (s *slowest) begin(cp barrier.Checkpoint) {
	if s == nil {
		return
	}
	s.wait = lateness{}
	if cp.ID <= s.t.lastID {
		return
	}
	if s.part = s.t.begin(cp); s.part != nil && int(cp.ID)%s.Turns == s.Turn {
		s.wait = s.newOutlook(s.read()).lateness()
	}
}

func (s *slowest) prepareBarrier() bool {
	if s.waiting = s.wait.beforeBarrier > s.waited; s.waiting {
		s.schedule()
	}
	return s.waiting
}

func (s *slowest) work() progress {
	if !s.waiting {
		return finished
	}
	s.waiting, s.waited = false, s.wait.beforeBarrier
	s.part.FirstBarrier += s.wait.toRead
	s.part.LastBarrier += s.wait.toRead
	if c := operatorOf[*calls](s.t); c != nil {
		c.schedule() // it must look for the results that come meanwhile
	}
	s.t.pause(s.wait.doing, s.waited)
	return advanced
}

func (s *slowest) snapshot(*part) time.Duration {
	s.last = s.read()
	s.waited += s.wait.inSync
	return s.wait.inSync
}

// end is called when the sync phase is over.
func (s *slowest) end() {
	if s != nil && s.waited > 0 {
		s.t.startCatchUp(s.waited)
		s.wait, s.waited = lateness{}, 0
	}
}

// operatorOf is the chain's operator of a kind, or nil.
func operatorOf[T operator](t *Task) (op T) {
	for _, s := range t.chain {
		if op, ok := s.operator.(T); ok {
			return op
		}
	}
	return op
}
