package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// These are the waits for an operator in a subtask's chain: asynchronous calls,
// a mini-batch, a sink's batch or commit, and a legacy source.

// operator is how a wait for one of an operator's activities is explained.
type operator struct {
	cause Cause
	// settings says what the scenario gives for the activity's time.
	settings func(model.Job, model.Vertex) string
	// rhythm says how often the activity comes: after so many records, or so much time. 0 is never.
	rhythm func(model.Job, model.Vertex) (records int64, period time.Duration)
	// underWay names the piece of work, if records bring it about and no barrier interrupts it.
	underWay string
}

// operators has a row for each activity of an operator. Its rows name no fields, so that none can be left out.
var operators = map[trace.Activity]operator{
	trace.Flushing: {
		Flush,
		func(_ model.Job, v model.Vertex) string { return "each result costs " + units.Duration(v.Bundle.Cost) },
		flushRhythm,
		"a flush",
	},
	trace.Sending: {
		FullBatch,
		func(_ model.Job, v model.Vertex) string { return batchCost(*v.Batch) },
		func(_ model.Job, v model.Vertex) (int64, time.Duration) { return v.Batch.Size, 0 },
		"a batch",
	},
	trace.Committing: {
		Commit,
		func(_ model.Job, v model.Vertex) string { return "a commit takes " + units.Duration(v.Commit) },
		func(model.Job, model.Vertex) (int64, time.Duration) { return 0, 0 },
		"",
	},
	trace.AwaitingCalls: {
		AsyncQueue,
		callCost,
		func(_ model.Job, v model.Vertex) (int64, time.Duration) { return 0, v.Async.Latency },
		"a wait for a call",
	},
	trace.HandlingBuffers: {
		BufferCost,
		func(job model.Job, _ model.Vertex) string {
			return "each costs " + units.Duration(job.Cluster.BufferCost)
		},
		func(job model.Job, _ model.Vertex) (int64, time.Duration) { return 0, job.Cluster.BufferCost },
		"",
	},
}

var operatorActivities = slices.Sorted(maps.Keys(operators))

func operatorOf(cause Cause) (operator, bool) {
	for _, doing := range operatorActivities {
		if operators[doing].cause == cause {
			return operators[doing], true
		}
	}
	return operator{}, false
}

// findOperator explains a wait for a thread that was mostly doing what one of the [operators] does.
func (r *reading) findOperator(lead string, subtask int, w work, doing trace.Activity) finding {
	_, bottleneck := r.pace(subtask, w)
	return found(operators[doing].cause, bottleneck, "%s, which spent %s; %s", lead, w.account(), r.settings(subtask, doing))
}

func (r *reading) settings(subtask int, doing trace.Activity) string {
	return operators[doing].settings(r.job, r.vertex(subtask))
}

func callCost(job model.Job, v model.Vertex) string {
	return fmt.Sprintf("the queue holds %s, and each takes %s%s", units.Plural(int64(capacity(job, v)), "call"), units.Duration(v.Async.Latency), onAverage(v.Async.Spread > 0))
}

func flushRhythm(job model.Job, v model.Vertex) (records int64, period time.Duration) {
	switch {
	case v.Bundle.Window > 0:
		return 0, v.Bundle.Window
	case job.Table.MiniBatch:
		return job.Table.MiniBatchSize, job.Table.MiniBatchLatency
	default:
		return 1, 0
	}
}

func batchCost(b model.Batch) string {
	var parts []string
	if b.Latency > 0 {
		parts = append(parts, units.Duration(b.Latency))
	}
	if b.Cost > 0 || b.Latency == 0 {
		parts = append(parts, units.Duration(b.Cost)+" for each record")
	}
	batch := "a batch"
	if b.Size > 0 {
		batch += " of up to " + units.Plural(b.Size, "record")
	}
	return batch + " takes " + strings.Join(parts, " plus ") + onAverage(b.Spread > 0)
}

func capacity(job model.Job, v model.Vertex) int {
	return cmp.Or(v.Async.Capacity, job.Table.LookupCapacity)
}

// recurs reports whether an operator held the thread many times during a wait.
// It then only sets the pace, and the queue ahead of the barrier is the cause.
func (r *reading) recurs(cause Cause, subtask int, w work) bool {
	const several = 2
	o, ok := operatorOf(cause)
	if !ok {
		return false
	}
	size, period := o.rhythm(r.job, r.vertex(subtask))
	return size > 0 && w.records > max(fewRecords, several*size) || period > 0 && w.total > several*period && w.records > fewRecords
}

// findFlush explains the time in which a subtask emptied its chain before it sent its barriers.
func (r *reading) findFlush(m *moment) finding {
	w := between(m.from, m.to)
	if f, ok := r.findSlowest(m, w); ok {
		return f
	}
	what := "its " + bundleName(r.vertex(m.subtask))
	doing := trace.Flushing
	if r.vertex(m.subtask).Bundle == nil || w.spent[trace.Sending] > w.spent[trace.Flushing] {
		what, doing = "its batch", trace.Sending
	}
	pace, bottleneck := r.pace(m.subtask, w)
	detail := r.settings(m.subtask, doing)
	if bottleneck != m.subtask && pace != "" {
		detail = "it was held back " + r.heldBackBy(bottleneck)
	}
	return found(Flush, bottleneck, "%s took %s to flush %s before its snapshot, holding %s: it spent %s; %s",
		r.name(m.subtask), units.Duration(m.took()), what, units.Plural(r.subtasks[m.subtask].flushed, "record"), w.account(), detail)
}

// findSlowest is for a reduced run, in which a subtask waits before its snapshot for
// what the slowest of those like it has in hand.
func (r *reading) findSlowest(m *moment, w work) (finding, bool) {
	v := r.vertex(m.subtask)
	lead := fmt.Sprintf("the barrier waited %s for the slowest subtask of %s, which spent %s", units.Duration(m.took()), v.Name, w.account())
	doing := w.mainly(activities(func(a trace.Activity) bool {
		return operators[a].underWay != "" && a != trace.Flushing && a != trace.Sending
	})...)
	switch flushing := w.share(trace.Flushing, trace.Sending); {
	case w.share(doing) > max(flushing, w.share(trace.Processing)) && v.Bundle == nil:
		return found(operators[doing].cause, m.subtask, "%s; %s", lead, r.settings(m.subtask, doing)), true
	case w.share(trace.Processing) > flushing || v.Batch == nil && v.Bundle == nil:
		return found(LongRecord, m.subtask, "%s; a record costs %s", lead, r.costText(m.subtask, w)), true
	default:
		return finding{}, false
	}
}

func bundleName(v model.Vertex) string {
	if v.Bundle != nil && v.Bundle.Window > 0 {
		return "local aggregate"
	}
	return "mini-batch"
}

// findLock is for a trigger that waited for a legacy source's checkpoint lock.
func (r *reading) findLock(m *moment) (finding, bool) {
	w, v := between(m.from, m.to), r.vertex(m.subtask)
	var held string
	switch {
	case m.from.Locked:
		held = "holds through its first read of " + units.Plural(v.FirstRead, "record")
	case v.Legacy && w.records > 1: // mail would otherwise run after the record in hand
		held = "took again for " + units.Plural(w.records, "record") + ", as the lock is not fair"
	case v.Legacy && w.backpressured() > 0.5:
		held = "holds while it waits for a buffer"
	default:
		return finding{}, false
	}
	why := fmt.Sprintf("%s waited %s for the checkpoint lock of %s, which this legacy source %s: it spent %s",
		r.subject(m), units.Duration(m.took()), r.name(m.subtask), held, w.account())
	_, bottleneck := r.pace(m.subtask, w)
	if bottleneck != m.subtask {
		why += "; it was held back " + r.heldBackBy(bottleneck)
	}
	return finding{CheckpointLock, why, bottleneck}, true
}

// operatorNote says how an operator sets the bottleneck's pace, or where the web UI hides its time.
func (r *reading) operatorNote(worst Step) string {
	switch {
	case worst.Cause == Commit:
		return "A commit runs after its checkpoint is complete, so the web UI shows it only as the start delay of the next one."
	case worst.Cause == Flush && worst.ChannelAt == trace.None:
		return "The web UI shows a flush before the barrier in neither the sync phase nor the alignment, but only in the end-to-end duration."
	case worst.bottleneck == "":
		return ""
	}
	b := worst.bottleneckAt
	switch v, w := r.vertex(b), r.during(b); {
	case w.share(trace.AwaitingCalls) > 0.5:
		return fmt.Sprintf("%s is limited by its asynchronous calls: %s, so it handles at most %s records a second. A larger capacity raises that.",
			r.name(b), r.settings(b, trace.AwaitingCalls), units.Number(float64(capacity(r.job, v))/v.Async.Latency.Seconds()))
	case w.share(trace.Sending) > 0.5 && worst.Cause.Queued():
		return fmt.Sprintf("%s reads nothing while it sends a batch, and %s.", r.name(b), r.settings(b, trace.Sending))
	default:
		return ""
	}
}

// fullCores is the slowdown from which a lack of processors is worth a word.
const fullCores = 1.1

// coresNote tells of a bottleneck that is slow because it waits for a processor.
func (r *reading) coresNote(worst Step) string {
	if worst.bottleneck == "" {
		return ""
	}
	b := worst.bottleneckAt
	w := r.during(b)
	if w.slowdown < fullCores || w.share(trace.Processing, trace.FiringTimers, trace.Flushing, trace.HandlingBuffers) < 0.5 || r.vertex(b).Waiting > 0.5 {
		return ""
	}
	return fmt.Sprintf("The processors are full: the TaskManager of %s has %s for all its subtasks, so computing takes about %s times as long. "+
		"More subtasks on the same cores gain nothing.", r.name(b), coreCount(r.job.Cluster.Cores), units.Number(units.Round(w.slowdown, 2)))
}

func coreCount(cores float64) string {
	if cores == 1 {
		return "1 core"
	}
	return units.Number(cores) + " cores"
}
