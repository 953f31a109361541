package propose

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
)

// These causes block a thread while it waits for another system. No name or metric of Flink's
// gives them away: they show only in the mailbox's waits and in the checkpoints.

const (
	// noticeable is the shortest block that stands out from a busy machine's own waits.
	noticeable num.Seconds = 0.05
	// probeGap is the time from one of the mailbox's probes to the next.
	probeGap num.Seconds = 1
)

// anyCommitter is that of Flink's Sink API, or of the file system, Hive, Iceberg or Paimon connector.
var anyCommitter = regexp.MustCompile(`(: |Global |Partition|IcebergFiles)Committer\b`)

// blocks reports whether the mailbox waits for more than snapshots and buffers. One pause of the
// whole process, as for garbage collection, must not pass for a habit.
func (v *vertex) blocks() bool {
	const probes = 50
	forSnapshots := num.Ratio(num.Square(v.Flush.Mean), v.job.Gap)
	return v.Mailbox.Mean-v.Mailbox.Longest/probes > noticeable/2+forSnapshots && v.waitsAreItsOwn()
}

// blocksRarely reports whether a probe has waited long here, and in no other vertex, as it would
// have in a pause of the process. A probe that meets a commit runs at its end, and the later ones
// can then fall in step with the checkpoints, and miss every other.
func (v *vertex) blocksRarely() bool {
	return v.Mailbox.Longest > 4*noticeable+2*v.Flush.Mean && v.waitsAreItsOwn() && !slices.ContainsFunc(v.job.Vertices, func(w *measure.Vertex) bool {
		return w != v.Vertex && w.Mailbox.Longest > v.Mailbox.Longest/3
	})
}

func (v *vertex) waitsAreItsOwn() bool {
	forBuffers := v.Metrics.Now.Find("hardBackPressuredTimeMsPerSecond").Sum.Value/1000 > v.Work/2
	return !forBuffers && v.left > measure.Loaded*v.Parallelism()/2
}

// reachesOut is false for a chain of SQL's own operators, with no sink.
func (v *vertex) reachesOut() bool {
	return len(v.Outputs) == 0 || slices.ContainsFunc(v.Operators, func(o observation.Operator) bool {
		return !measure.PlannedName.MatchString(o.Name) || strings.Contains(o.Name, "]: ")
	})
}

// explained reports whether the plan or the metrics show an operator that blocks.
func (v *vertex) explained() bool { return v.Window != nil || v.Bundle != nil || v.calls }

// blockLength is a first guess. A probe waits for the rest of a block, or of one that is longer
// than its own gap, for all but that gap.
func (v *vertex) blockLength() num.Seconds {
	guess := v.Mailbox.P90
	if v.chance("long", num.Pick(v.Mailbox.Median > probeGap/2, 0.5, num.Pick(v.Mailbox.P90 > probeGap/3, 0.15, 0))) {
		guess = v.Mailbox.Median + probeGap
	}
	return v.around("length", max(guess, noticeable), 1.5)
}

// spread is the standard deviation of another system's times, over their mean.
func (v *vertex) spread(guess float64) float64 { return min(2, v.around("spread", guess, 1.6)) }

const usualSpread = 0.4

func mayCommit(v *vertex) float64 {
	switch {
	case v.job.Gap == 0 || v.left == 0:
		return 0
	case anyCommitter.MatchString(v.Head().Name): // it does nothing else
		return 1
	case !v.reachesOut():
		return 0
	case !v.blocks(): // nothing else that blocks can hide from the probes
		return num.Pick(v.blocksRarely() && !v.explained(), 0.6, 0)
	}
	return num.Pick(v.HasNamed(anyCommitter) && !v.explained(), 0.8, num.Pick(v.explained(), 0.01, 0.35))
}

func commit(v *vertex) {
	m, perCommit := v.Mailbox, v.job.Gap/v.Parallelism()
	// The one probe that met a commit has waited only for the rest of it.
	seen := num.Pick(v.blocks(), min(m.Longest, m.P90+probeGap/2), 1.3*m.Longest)
	if anyCommitter.MatchString(v.Head().Name) {
		seen = v.job.Gap
	}
	// Commits that follow each other with no rest fall behind the checkpoints, so the busy time
	// says too little. The records get only the moment between two of them.
	restless := v.Mean(observation.Busy) > 0.9 && m.Median > v.job.Gap/2 && !v.explained()
	taken := v.claim(num.Pick(restless, 0.999, min(nearlyAll, num.Ratio(seen/perCommit, v.left))), 3)
	length := float64(taken * perCommit)
	if restless {
		length = v.around("length", max(length, m.Median+probeGap), 1.1)
	}
	v.outside += taken
	v.set("commit", sketch.Duration(length), sketch.Fitted("to the mailbox's long waits, one for each checkpoint"))
}

// batched is the records a second that reach a vertex's batch in the model.
func (v *vertex) batched() float64 {
	switch {
	case v.Window != nil || v.Bundle != nil:
		return v.Emits
	case v.calls:
		return v.Calls.Rate
	}
	return v.Records()
}

func (v *vertex) startBatch(spread float64, inSync bool, mark sketch.Mark) {
	if v.batches = true; !v.explained() { // a writer that emits only a few file names has that selectivity on its edges
		v.PassThrough(v.values, v.Records(), v.Records())
	}
	v.set("batch.spread", sketch.Number(spread, 2), sketch.Fitted(""))
	v.set("batch.in-sync", strconv.FormatBool(inSync), mark)
	if inSync && v.Flush.InSync {
		v.values.Unset(v.At, "sync")
	}
}

var whereSeen = sketch.Measured("where the flush shows in the checkpoints")

func maySendBatches(v *vertex) float64 {
	const fewest = 5
	if !v.blocks() || !v.reachesOut() || v.batched()/v.left*v.Mailbox.Longest < fewest {
		return 0
	}
	flushes := v.Flush.Mean > noticeable
	if v.explained() || v.outside > 0 {
		return num.Pick(flushes, 0.35, 0.15)
	}
	return num.Pick(flushes, 0.7, 0.45)
}

func fullBatches(v *vertex) {
	inSync, mark := v.Flush.InSync, whereSeen
	if v.Flush.Mean < noticeable { // a barrier that overtakes is handled just after a batch has gone
		writer := strings.HasSuffix(v.Operators[len(v.Operators)-1].Name, ": Writer")
		likely := num.Pick(v.Flush.Mean > noticeable/3, v.Flush.InSync, !writer)
		inSync, mark = v.chance("in sync", num.Pick(likely, 0.7, 0.3)), sketch.Guessed("no checkpoint shows a clear flush")
	}
	beside := v.outside > 0 // another cause that blocks
	taken := v.claim(nearlyAll, 6)
	v.outside += taken
	cost := (taken + num.Pick(inSync && v.Flush.InSync, v.Syncing, 0)) / v.batched()
	v.startBatch(v.spread(usualSpread), inSync, mark)
	var length num.Seconds
	if beside { // the mailbox's waits are of both, but a barrier finds the batch half full on average
		length = v.around("length", max(2*v.Flush.Mean, v.Mailbox.Median, noticeable), 1.5)
	} else {
		length = v.blockLength()
	}
	v.set("batch.size", sketch.Count(min(length/cost, 1e12)), sketch.Fitted("to the mailbox's long waits, one for each batch"))
	v.set("batch.cost", sketch.Cost(cost), sketch.Fitted("the busy time in which the mailbox waits, over records"))
}

// mayFlush goes by the spread: a flush follows the other system, where a snapshot's own time hardly varies.
func mayFlush(v *vertex) float64 {
	f := v.Flush
	switch {
	case v.batches || f.Mean < noticeable || v.job.Gap == 0 || v.batched() == 0 || v.Work == 0 || !v.reachesOut():
		return 0
	case v.State.RocksDB && f.InSync && !v.blocks(), v.Bundle != nil && !f.InSync: // it is their own
		return 0
	case f.InSync && f.Spread < 0.15, f.Median < noticeable:
		return 0.25
	}
	return 0.85
}

// flush is a batch that only a checkpoint sends.
func flush(v *vertex) {
	f := v.Flush
	v.startBatch(v.spread(num.Clamp(f.Spread, 0.02, 2*usualSpread)), f.InSync, whereSeen)
	time := v.around("time", f.Mean, 1.15)
	if !f.InSync {
		taken := min(nearlyAll*v.left, time/v.job.Gap*v.Parallelism())
		v.left, v.outside = v.left-taken, v.outside+taken
	}
	if v.chance("follows the records", 0.7) {
		v.set("batch.cost", sketch.Cost(time*v.Parallelism()/(v.job.Gap*v.batched())), sketch.Guessed("the time of a checkpoint's flush, over the records since the last"))
	} else {
		v.set("batch.latency", sketch.Duration(time), sketch.Guessed("the time of a checkpoint's flush"))
	}
}

func mayStall(v *vertex) float64 { return num.Pick(v.blocks() && !v.explained(), 0.03, 0) }

func stalls(v *vertex) {
	length, share := v.blockLength(), v.claim(0.5, 4)/v.Parallelism()
	length = min(length, 600)
	v.set("stalls", fmt.Sprintf("[{at: 0s, for: %s, every: %s}]", sketch.Duration(length), sketch.Duration(length/num.Clamp(share, 0.01, 0.9))),
		sketch.Fitted("to the mailbox's long waits, of which no checkpoint shows the cause"))
}
