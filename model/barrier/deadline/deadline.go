// Package deadline is a barrier policy that Flink does not have. It tries to complete
// each checkpoint within a deadline, and to persist as few bytes as it can.
//
// A queue need not be full to keep a slow subtask busy. So, shortly before a
// checkpoint is due, each subtask asks for small buffers, and its queues drain. The
// barriers then get through in time without overtaking, and the buffers grow again.
// A barrier that is late all the same overtakes, as under Flink's aligned timeout,
// at the last moment that still leaves time for the upload.
//
// It uses only package barrier, as a policy of your own would.
package deadline

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

var (
	deadline = barrier.Option[time.Duration]{Name: "deadline", Default: time.Second}
	// hops is the most full queues that a barrier may meet on its way. A subtask cannot see the job's shape.
	hops = barrier.Option[int64]{Name: "hops", Default: 4}
)

// Spec is the policy "deadline". Its options are deadline (1 s) and hops (4).
func Spec() barrier.Spec {
	return barrier.Spec{Name: "deadline", New: newPolicy, Persists: true, Options: []barrier.Parameter{deadline, hops}}
}

type policy struct {
	flink  barrier.Policy // handles the barriers
	queues *queues        // nil if there are none to drain
}

func newPolicy(s barrier.Subtask) barrier.Policy {
	limit := deadline.Get(s)
	p := policy{flink: barrier.Timeout().New(patient{s, limit})}
	if s.Inputs() > 0 && s.Interval() > 0 {
		p.queues = newQueues(s, limit, max(1, hops.Get(s)))
	}
	return p
}

func (p policy) Handle(e barrier.Event) {
	if e.Kind == barrier.Timer && e.Tag == lookTimer {
		p.queues.look()
		return
	}
	p.flink.Handle(e)
	if p.queues == nil || e.Checkpoint.Savepoint {
		return
	}
	switch s := p.queues.subtask; e.Kind {
	case barrier.SyncDone:
		p.queues.expect(e.Checkpoint.Triggered + s.Interval())
	case barrier.Completed:
		p.queues.expect(s.Now() + s.MinPause())
	}
}

// patient is the subtask as Flink's handler sees it, with the aligned timeout that the deadline allows.
type patient struct {
	barrier.Subtask
	deadline time.Duration
}

// AlignedTimeout leaves time for an upload like the last one, and for the messages.
// It gives up no more than half of the deadline: where the upload takes longer
// than that, an earlier switch only adds bytes to it.
func (s patient) AlignedTimeout() time.Duration {
	const forMessages = 20 // they get this part of the deadline
	return s.deadline - min(s.LastUpload().Writing+s.deadline/forMessages, s.deadline/2)
}
