package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// loss is that of a TaskManager. Until the JobManager finds out, its subtasks look like slow ones.
type loss struct {
	trace.Loss
	at time.Duration
}

func (l loss) String() string {
	if l.Killed {
		return fmt.Sprintf("TaskManager %d was killed at %s", l.TaskManager, units.Duration(l.at))
	}
	verb := "fell silent"
	if l.Paused {
		verb = "paused"
	}
	return fmt.Sprintf("TaskManager %d %s at %s, for %s", l.TaskManager, verb, units.Duration(l.at), units.Duration(l.For))
}

func (l loss) cause() Cause {
	if l.Paused {
		return Stall
	}
	return LostTaskManager
}

// frozenIn finds a subtask that passes a test, and that a loss froze for most of a wait.
func (r *recorder) frozenIn(m *moment, test func(subtask int) bool) (l loss, subtask int, ok bool) {
	for _, l := range r.losses {
		// A thread's own stall explains a pause, except that it also holds acknowledgements back.
		if l.Paused && m.wait != forAck || min(m.at, l.at+l.For)-max(m.before.at, l.at) <= m.took()/2 {
			continue
		}
		for _, i := range l.Subtasks {
			if r.subtasks[i].deployed <= l.at && test(i) { // a task that started later runs elsewhere
				return l, i, true
			}
		}
	}
	return loss{}, trace.None, false
}

// findLoss is for a wait that a lost TaskManager is to blame for. Uploads and the network go on.
func (r *reading) findLoss(m *moment) (finding, bool) {
	if len(r.losses) == 0 {
		return finding{}, false
	}
	name, took := r.name(m.subtask), units.Duration(m.took())
	l, _, frozen := r.frozenIn(m, func(i int) bool { return i == m.subtask })
	switch {
	case m.wait == forAck && frozen:
		return found(l.cause(), m.subtask, "the coordinator waited %s for the acknowledgement of %s, whose %s", took, name, l), true
	case m.wait == forAck && m.open && r.isLastToAck(m.subtask):
		// A loss at the worst moment takes the last acknowledgement with it, whoever sent that.
		l, i, ok := r.frozenIn(m, func(int) bool { return true })
		return found(l.cause(), i, "the coordinator waited %s for the last acknowledgement: %s", took, l), ok
	case m.from == nil: // it is no wait for a thread
		return finding{}, false
	}
	lead := fmt.Sprintf("%s waited %s for %s", r.subject(m), took, name)
	if m.wait == forFlush || m.wait == forSync {
		lead = fmt.Sprintf("the snapshot waited %s for %s", took, name)
	}
	if frozen {
		return found(LostTaskManager, m.subtask, "%s, whose %s", lead, l), true
	}
	if between(m.from, m.to).backpressured() <= 0.5 {
		return finding{}, false
	}
	below := r.downstream(m.subtask)
	l, i, ok := r.frozenIn(m, func(i int) bool { return below[i] })
	return found(LostTaskManager, i, "%s, backpressured by %s, whose %s", lead, r.name(i), l), ok
}

// unansweredTrigger finds the source whose loss failed the checkpoint's trigger.
func (r *reading) unansweredTrigger() (l loss, source int, ok bool) {
	if r.checkpoint.FailureReason != model.ReasonTriggerFailed {
		return loss{}, trace.None, false
	}
	for _, l := range slices.Backward(r.losses) {
		for _, i := range l.Subtasks {
			if len(r.vertex(i).Inputs) == 0 && r.subtasks[i].deployed <= l.at && l.at <= r.trigger.at && r.trigger.at < l.at+l.For {
				return l, i, true
			}
		}
	}
	return loss{}, trace.None, false
}

func (r *recorder) isLastToAck(subtask int) bool {
	for i, s := range r.subtasks {
		if !s.acked && i != subtask {
			return false
		}
	}
	return true
}
