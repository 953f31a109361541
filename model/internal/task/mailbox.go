package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/ring"
)

// mailbox holds the mail that the thread runs between two records.
type mailbox struct {
	urgent, ordinary ring.Queue[mail]
}

// mail is a channel that has a priority event, or else an action.
type mail struct {
	priority *network.Channel
	action   func()
}

func (t *Task) post(queue *ring.Queue[mail], m mail) {
	if t.stopped() {
		return
	}
	t.Recall()
	queue.Push(m)
	t.mails++
	switch {
	case t.doing == trace.Idle || t.doing == trace.SoftBlocked:
		t.wake()
	case t.run.burst == nil || t.run.burst.interruptible:
		t.cutRun()
	}
}

func (t *Task) postAction(action func()) { t.post(&t.mailbox.ordinary, mail{action: action}) }

// Probe is for [trace.View.Mail].
func (t *Task) Probe(run func()) { t.postAction(run) }

func (t *Task) mailCanRun() bool { return t.mails > 0 && !t.locked() }

func (t *Task) runMail() {
	queue := &t.mailbox.urgent
	if queue.Len() == 0 {
		queue = &t.mailbox.ordinary
	}
	if c := queue.Peek().priority; c != nil && c.HasPriority() {
		t.onEvent(c, c.PollPriority()) // the mail stays, as the channel may have more
		return
	}
	t.mails--
	if m := queue.Pop(); m.action != nil {
		m.action()
	}
}

// PriorityEvent is for [network.Consumer].
func (t *Task) PriorityEvent(c *network.Channel) { t.post(&t.mailbox.urgent, mail{priority: c}) }

// Trigger is the coordinator's call to a source.
func (t *Task) Trigger(cp barrier.Checkpoint) {
	queue := &t.mailbox.ordinary
	if t.env.Policy.UrgentTrigger && !cp.Savepoint {
		queue = &t.mailbox.urgent
	}
	t.report(trace.TriggerReceived, cp.ID, 0)
	t.post(queue, mail{action: func() { t.onTrigger(cp) }})
}

// StopAt makes a source read no more after its snapshot for a savepoint, unless that is aborted.
func (t *Task) StopAt(id barrier.ID) { t.stopAt = id }

// NotifyAborted is the coordinator's call when it gives a checkpoint up.
func (t *Task) NotifyAborted(id barrier.ID) {
	t.postAction(func() { t.onAbortNotice(id) })
}

// NotifyComplete is the coordinator's call when a checkpoint has completed.
func (t *Task) NotifyComplete(cp barrier.Checkpoint) {
	t.postAction(func() {
		for _, s := range t.chain {
			s.completed(cp.ID)
		}
		t.backend.completed(cp.ID)
		t.tell(barrier.Event{Kind: barrier.Completed, Checkpoint: cp})
	})
}

// every runs an action as mail, at a fixed rate. The first period began some time
// ago. Turns that pass while the mail waits are left out.
func (t *Task) every(period, ago time.Duration, action func()) {
	start := t.clock.Now() - ago
	var run func()
	post := func() { t.postAction(run) }
	wait := func() { t.env.Clock.After(period-(t.clock.Now()-start)%period, post) }
	run = func() {
		action()
		wait()
	}
	wait()
}

// startDebloating posts its mail a period after the last one ran, so that it
// stalls while the thread is blocked.
func (t *Task) startDebloating() {
	period := t.env.DebloatPeriod
	if period == 0 || t.IsSource() {
		return
	}
	var debloat func()
	post := func() { t.postAction(debloat) }
	debloat = func() {
		for _, g := range t.reader.inputs {
			g.Debloat()
		}
		t.env.Clock.After(period, post)
	}
	t.env.Clock.After(period, post)
}
