package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

// transactions is the writer of an exactly-once Kafka sink, with its broker. A transaction
// begins with its first record and ends at the next barrier, but it stays open at the broker
// until that checkpoint is complete. The broker aborts it after the timeout:
//
//   - If the writer then has another record for it, the task throws, and nothing is lost.
//   - If it only waits for its commit, its records are lost, and the committer just logs that.
type transactions struct {
	link
	timeout time.Duration
	current transaction
	aborted bool          // the writer has heard that of the current one
	waiting []transaction // for their commits, by rising ID
}

type transaction struct {
	id      barrier.ID
	began   time.Duration
	records int64
}

func (x *transactions) quiet(room int64) int64 {
	if x.current.records == 0 || x.aborted {
		return 0
	}
	return room
}

func (x *transactions) skip(n int64) int64 {
	x.current.records += n
	return n
}

func (x *transactions) take() int64 {
	t := x.t
	if x.current.records++; x.aborted {
		x.aborted = false
		t.env.Clock.After(0, t.env.Job.TransactionAborted) // a task cannot end inside its own step
	} else if x.current.records == 1 {
		began := t.clock.Now()
		x.current.began = began
		t.env.Clock.After(x.timeout, func() {
			if x.began(began) {
				t.postAction(func() { x.aborted = x.began(began) })
			}
		})
	}
	return 1
}

// began reports whether the current transaction is the one that began at a time.
func (x *transactions) began(at time.Duration) bool {
	return x.current.records > 0 && x.current.began == at
}

func (x *transactions) snapshot(p *part) time.Duration {
	if x.current.id = p.cp.ID; x.current.records > 0 {
		x.waiting = append(x.waiting, x.current)
	}
	x.current, x.aborted = transaction{}, false
	return 0
}

func (x *transactions) completed(id barrier.ID) {
	for ; len(x.waiting) > 0 && x.waiting[0].id <= id; x.waiting = x.waiting[1:] {
		if late := x.waiting[0]; x.t.clock.Now()-late.began > x.timeout {
			x.t.env.Job.RecordsLost(late.records * x.t.cfg.Weight)
		}
	}
}
