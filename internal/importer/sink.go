package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// batch is a sink's batch of records.
type batch struct {
	size    marked[float64]
	cost    marked[seconds]
	latency marked[seconds]
	spread  marked[float64]
	inSync  marked[bool]
}

var (
	// sinkCommitter is the committer of Flink's Sink API.
	sinkCommitter = regexp.MustCompile(`: Committer$`)
	// anyCommitter adds those of the file system, Hive, Iceberg and Paimon connectors.
	anyCommitter = regexp.MustCompile(`(: |Global |Partition|IcebergFiles)Committer\b`)
)

// inferSinkEdges finds the edges from a sink's writer on. The plan does not mark
// them, but the sink's operators are all named "SINK: PART".
func (j *job) inferSinkEdges(v *vertex) {
	if v.hasNamed(sinkCommitter) {
		v.committer.set(true, measured("by its operator's name"))
	}
	at := strings.LastIndex(v.head().name, ": ")
	if at < 0 {
		return
	}
	isWriter := func(o operator) bool { return o.name == v.head().name[:at]+": Writer" }
	for _, e := range v.inputs {
		inside := slices.ContainsFunc(e.from.inputs, func(before *edge) bool { return before.inSink.value })
		if inside || slices.ContainsFunc(e.from.operators, isWriter) || sinkCommitter.MatchString(v.head().name) {
			e.inSink.set(true, measured("by its operators' names"))
		}
	}
}

// flush is the time that a vertex takes at each checkpoint to send what it holds.
type flush struct {
	mean   seconds
	spread float64
	inSync bool // else it is before the barrier
}

// leastFlush is the shortest that stands out from a snapshot's own time.
const leastFlush seconds = 0.05

// flushOf looks in the sync phase, and in the time that Flink counts in no phase.
// A flush follows the outside system, so it varies, where a snapshot's own time hardly does.
func (j *job) flushOf(v *vertex) (f flush, ok bool) {
	syncs, unnamed := mapped(v.allAcks(), syncOf), j.unnamedTimes(v)
	of := func(times []seconds, inSync bool) flush {
		return flush{meanOf(times), min(1, ratio(deviation(times), meanOf(times))), inSync}
	}
	// Clocks that differ add to the time in no phase, but take no busy time.
	if stats.Median(unnamed) > 2*leastFlush && stats.Mean(unnamed) < 1.5*v.mean(busy)*j.triggerGap() {
		return of(unnamed, false), true
	}
	if stats.Median(syncs) < leastFlush || len(v.sync.value) != 1 && j.syncsDifferBySubtask(v) {
		return f, false
	}
	f = of(syncs, true)
	return f, f.spread > 0.2
}

// syncsDifferBySubtask reports whether each subtask has a steady sync time of its own.
func (j *job) syncsDifferBySubtask(v *vertex) bool {
	for i := range v.subtasks {
		times := mapped(v.acksOf(i), syncOf)
		usual := stats.Median(times)
		if len(filtered(times, func(t seconds) bool { return !near(t, usual, 0.2, 0.02) })) > len(times)/4 {
			return false
		}
	}
	return true
}

// unnamedTimes are the parts of the acknowledgements' times that are in none of their phases.
func (j *job) unnamedTimes(v *vertex) []seconds {
	overtakes := j.overtakes(v)
	return mapped(v.allAcks(), func(ack *dump.Ack) seconds {
		named := ack.StartDelay + ack.Phases.Sync + ack.Phases.Async
		if !overtakes { // else the snapshot starts at the first barrier, beside the alignment
			named += ack.Alignment.Duration
		}
		return max(0, fromMillis(ack.Duration-named))
	})
}

// overtakes reports whether a vertex's barriers pass its queues from the start.
func (j *job) overtakes(v *vertex) bool {
	aligned := func(e *edge) bool {
		return e.inSink.value || slices.Contains([]model.Partition{model.Forward, model.Rescale, model.Broadcast}, e.partition.value)
	}
	persists := slices.ContainsFunc(j.history, func(c dump.Checkpoint) bool { return c.Persisted > 0 })
	return persists && j.config.Checkpointing.AlignedTimeout == 0 && !slices.ContainsFunc(v.inputs, aligned)
}

// flushAtCheckpoints models a batch that only a checkpoint sends.
func (j *job) flushAtCheckpoints(v *vertex, f flush) {
	gap := j.triggerGap()
	v.startBatch()
	v.batch.cost.set(f.mean/(gap*v.batched()/v.parallelism()), guessed("the time of a checkpoint's flush, over the records since the last"))
	v.batch.spread.set(f.spread, measured("of those times"))
	v.batch.inSync.set(f.inSync, measured("where the flush shows in the checkpoints"))
	if f.inSync {
		v.sync = marked[[]seconds]{}
	} else {
		v.claim(min(nearlyAll, ratio(f.mean/gap*v.parallelism(), v.work())))
	}
	j.doubt("the flush of "+v.name+" at a checkpoint may take a fixed time, or a time for each record",
		"Its time at another checkpoint interval would tell", func() {
			v.batch.cost = marked[seconds]{}
			v.batch.latency.set(f.mean, guessed(""))
		})
}

// sendFullBatches models a batch that is also sent whenever it is full.
func (j *job) sendFullBatches(v *vertex, b blocks, f flush, flushSeen bool) {
	if !flushSeen { // a barrier that overtakes is handled just after a batch has gone
		f.inSync = len(v.outputs) > 0 || !strings.HasSuffix(v.operators[len(v.operators)-1].name, ": Writer")
	}
	sending := v.claim(v.partOfWork(b))
	if f.inSync && flushSeen {
		sending += v.syncShare
		v.sync = marked[[]seconds]{}
	}
	v.startBatch()
	cost := sending / v.batched()
	v.batch.size.set(clamp(b.length/cost, 1, 1e12), guessed("the records that one of the mailbox's long waits is for"))
	v.batch.cost.set(cost, measured("the busy time in which the mailbox waits, over records"))
	v.batch.spread.set(b.spread, guessed("as is usual for a service"))
	v.batch.inSync.set(f.inSync, measured("where the flush shows in the checkpoints"))
	if !flushSeen {
		v.batch.inSync.mark = guessed("no checkpoint shows a flush")
	}
}

// startBatch gives a vertex an empty batch, through which all its records pass. A
// writer that emits only a few file names has that selectivity on its edges.
func (v *vertex) startBatch() {
	v.batch = batch{}
	if !v.hasOperator() {
		v.passThrough(v.head(), v.total(handled), v.total(handled))
	}
}

// hasOperator reports whether the model has an operator in front of a vertex's batch.
func (v *vertex) hasOperator() bool {
	return v.async.latency.mark != "" || v.bundle.cost.mark != "" || v.window.every.mark != "" && !v.window.silent.value
}

// batched is the records a second that reach a vertex's batch in the model.
func (v *vertex) batched() float64 { return pick(v.hasOperator(), v.emits, v.total(handled)) }

// batchBehindWindow finds a batch that a window's results go into. The full batches
// are sent while it fires, and the rest at the next checkpoint, so only some checkpoints flush.
func (j *job) batchBehindWindow(v *vertex) {
	excess := func(times []seconds) seconds { return meanOf(times) - stats.Median(times) }
	inSync, before, gap := excess(mapped(v.allAcks(), syncOf)), excess(j.unnamedTimes(v)), j.triggerGap()
	blocked := v.mean(backpressured) > loaded // then a barrier also waits for buffers
	flush := pick(blocked, inSync, max(inSync, before))
	if flush < 2*leastFlush || gap == 0 || v.emits == 0 || v.bundle.cost.mark != "" {
		return
	}
	firing, flushing := v.window.cost.value, flush/gap*v.parallelism()/v.emits // for each result
	if flush != inSync {                                                       // it is in the busy time that the window has claimed
		firing = max(0, firing-flushing)
	}
	v.startBatch()
	v.window.cost.set(defaultCost, guessed("its time is taken for the batch's"))
	v.batch.cost.set(firing+flushing, guessed("the time of a window and of its flush, over the results"))
	v.batch.spread.set(usualSpread, guessed("as is usual for a service"))
	v.batch.inSync.set(flush == inSync, measured("where the flush shows in the checkpoints"))
	if full := firing / (firing + flushing); full > 0.5 {
		v.batch.size.set(max(1, full*v.window.records.value/v.parallelism()), guessed("the results that are sent before the checkpoint"))
	}
}

// commitEach models a committer that blocks after each checkpoint.
func (j *job) commitEach(v *vertex, b blocks, mark mark) {
	part := v.partOfWork(b)
	length := v.claim(part) / v.parallelism() * b.every
	// A committer that never rests falls behind the checkpoints, so its busy time
	// says too little. Each probe then waits for all of a commit but its own gap.
	if m, ok := v.mailbox(); ok && part == nearlyAll && v.mean(busy) > restless && m.median > probeGap {
		length = m.median + probeGap
		// It reads its records between a barrier and the next commit, which is only a moment.
		if records := v.mean(handled) * length; records > 0 && !j.fedByBacklog(v) {
			v.cost.set([]seconds{min(v.cost.value[0], promptHandOff/records)}, guessed("it keeps up, so its records fit between two commits"))
		}
	}
	v.commit.set(length, mark)
}

// mayFlush reports whether a vertex may have work to do before it sends a barrier.
func (v *vertex) mayFlush() bool {
	return v.awaitsChoice || v.bundle.cost.mark != "" || v.batch.inSync.mark != "" && !v.batch.inSync.value
}
