package explain

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// findThread is for a thread that could read nothing for over a share of the
// wait, and for longer than it processed records.
func (r *reading) findThread(m *moment, least float64) (finding, bool) {
	w, v := between(m.from, m.to), r.vertex(m.subtask)
	timers, hard := w.share(trace.FiringTimers), w.share(trace.HardBlocked)
	if v.Window != nil && !v.Window.Silent && (timers > 0 || v.Selectivity == 0) {
		timers, hard = timers+hard, 0
	}
	doing := w.mainly(operatorActivities...)
	operator := w.share(doing)
	if doing == trace.Flushing && operator > 0 && w.records <= 1 { // it waited for buffers for what it flushed
		operator, hard = operator+hard, 0
	}
	sync, stalled := w.share(trace.Syncing), w.share(trace.Stalled)
	most := max(timers, hard, sync, stalled, operator)
	if most <= max(least, w.share(trace.Processing)) {
		return finding{}, false
	}
	lead := fmt.Sprintf("%s waited %s for the thread of %s", r.subject(m), units.Duration(m.took()), r.name(m.subtask))
	switch most {
	case stalled:
		return found(Stall, m.subtask, "%s, which was stalled for %s%s", lead, units.Duration(w.spent[trace.Stalled]), w.rest(trace.Stalled)), true
	case sync:
		return found(Sync, m.subtask, "%s, which a snapshot's sync phase blocked for %s%s", lead, units.Duration(w.spent[trace.Syncing]), w.rest(trace.Syncing)), true
	case operator:
		return r.findOperator(lead, m.subtask, w, doing), true
	case timers:
		return r.findTimers(lead, m.subtask, w), true
	default:
		pace, bottleneck := r.backpressure(m.subtask, w)
		return found(BlockedThread, bottleneck, "%s, blocked in the middle of a record with no free buffer for its %s of output%s%s",
			lead, units.Size(r.outputOfOne(m.subtask)), pace, w.rest(trace.SoftBlocked, trace.HardBlocked)), true
	}
}

func (r *reading) findTimers(lead string, subtask int, w work) finding {
	v := r.vertex(subtask)
	burst := v.Window.Records / int64(v.Parallelism)
	what := fmt.Sprintf("%s, blocked by its window, whose bursts are %s", lead, units.Plural(burst, "timer"))
	if size := r.outputSize(subtask); size > 0 && !v.Window.Silent {
		what += fmt.Sprintf(" (%s of output)", units.Size(model.Bytes(burst)*size))
	}
	pace, bottleneck := r.pace(subtask, w)
	if bottleneck != subtask {
		return found(Timers, bottleneck, "%s%s%s", what, pace, w.rest(trace.SoftBlocked, trace.HardBlocked))
	}
	firing := w.spent[trace.FiringTimers]
	if fired := int64(firing / max(1, v.Window.Cost)); w.slowdown == 1 && about(time.Duration(fired)*v.Window.Cost, firing) {
		return found(Timers, subtask, "%s: it fired %s at %s each%s", what, units.Plural(fired, "timer"), units.Duration(v.Window.Cost), w.rest(trace.FiringTimers))
	}
	return found(Timers, subtask, "%s: it spent %s", what, w.account())
}

// outputOfOne is the bytes that a subtask writes in one uninterruptible call.
func (r *reading) outputOfOne(subtask int) model.Bytes {
	return model.Bytes(max(1, r.vertex(subtask).Selectivity) * float64(r.outputSize(subtask)))
}

// catchUpNote is for windows on event time that fired one after another.
func (r *reading) catchUpNote(worst Step) string {
	if worst.bottleneck == "" {
		return ""
	}
	for _, i := range []int{worst.SubtaskAt, worst.bottleneckAt} {
		v, w := r.vertex(i), r.during(i)
		if v.Window == nil || !v.Window.EventTime || w.share(trace.FiringTimers) < 0.25 {
			continue
		}
		one := float64(max(1, v.Window.Cost)) * float64(max(1, v.Window.Records/int64(v.Parallelism))) * w.slowdown
		if fired := float64(w.spent[trace.FiringTimers]) / one; fired > 1.5*max(1, float64(w.total)/float64(v.Window.Every)) {
			return fmt.Sprintf("%s fired about %s windows of %s in %s: while a job catches up, event time runs faster than the clock.",
				r.name(i), units.Number(units.Round(fired, 2)), units.Duration(v.Window.Every), units.Duration(w.total))
		}
	}
	return ""
}

// pace names the subtask that sets the pace of one that did w: itself, or one
// downstream, of which it then gives a clause.
func (r *reading) pace(subtask int, w work) (clause string, bottleneck int) {
	if w.backpressured() <= w.busy() {
		return "", subtask
	}
	return r.backpressure(subtask, w)
}

// backpressure says for how long a subtask was backpressured, and by what.
func (r *reading) backpressure(subtask int, w work) (clause string, bottleneck int) {
	bottleneck = r.bottleneck(subtask)
	return fmt.Sprintf(", backpressured for %s %s", units.Duration(w.spent[trace.SoftBlocked]+w.spent[trace.HardBlocked]), r.heldBackBy(bottleneck)), bottleneck
}

// heldBackBy names the source of backpressure, which may be no subtask.
func (r *reading) heldBackBy(bottleneck int) string {
	switch limit := r.job.Cluster.Network.Bandwidth; {
	case bottleneck != trace.None:
		return fmt.Sprintf("by %s (%s)", r.name(bottleneck), r.load(bottleneck))
	case limit > 0:
		return fmt.Sprintf("by the network (%s a TaskManager)", units.Bandwidth(limit))
	default:
		return "from downstream"
	}
}

// load says what kept a subtask busy during the checkpoint.
func (r *reading) load(subtask int) string {
	w := r.during(subtask)
	if most := w.mainly(busyActivities...); most != trace.Processing {
		return fmt.Sprintf("%s for %s of the checkpoint", doings[most], units.Percent(w.share(most)))
	}
	return fmt.Sprintf("%s busy at %s", units.Percent(w.busy()), r.perRecord(subtask, w))
}
