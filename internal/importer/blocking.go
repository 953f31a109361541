package importer

import (
	"regexp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// longWait is the mean wait of the mailbox's probes that tells of blocks, and not of a busy machine.
	longWait seconds = 0.02
	// probeSlack is by how much a cause may fit the probes worse than the best blocks do. They are few.
	probeSlack = 0.1
	// restless is the busy share from which commits are taken to follow each other with no rest.
	restless = 0.9
	// fewestInBlock is how many records or timers make a batch or a burst.
	fewestInBlock = 5
)

// stall is a block at a fixed period that has nothing to do with checkpoints.
type stall struct {
	blocks
	mark mark
}

// inferBlocking explains the times in which a vertex's thread blocks, where no
// operator's name or metric does. Sinks and committers of the user's own show only so.
func (j *job) inferBlocking(v *vertex) {
	b := blocked{j: j, v: v, gap: j.triggerGap()}
	if v.work() == 0 || v.total(handled) == 0 && b.gap == 0 {
		return
	}
	b.flush, b.flushes = j.flushOf(v)
	b.flushes = b.flushes && b.gap > 0 && v.total(handled) > 0 && v.rocksDB.mark == ""
	var probed bool
	b.mailbox, probed = v.mailbox()
	snapshots := blocks{every: b.gap, length: max(b.flush.mean, stats.Median(v.sync.value)), spread: b.flush.spread}

	switch {
	case v.window.every.mark != "":
		j.batchBehindWindow(v)
		return
	case v.bundle.cost.mark != "": // a flush before the barrier is the bundle's own
		b.flushes = b.flushes && b.flush.inSync
	case v.async.full: // the mailbox waits for the queue
	case anyCommitter.MatchString(v.head().name) && b.gap > 0: // it does nothing else
		j.commitEach(v, blocks{every: b.gap, length: b.gap}, measured("busy time over checkpoints"))
		return
	case probed && b.mailbox.usual() > longWait+2*snapshots.probe().mean:
		if causes := b.causes(); len(causes) > 0 {
			j.choices, v.awaitsChoice = append(j.choices, choice{"the long waits of " + v.name, askFlameGraph, causes}), true
			return
		}
	}
	b.addFlush()
}

// blocked is what is known of a vertex's blocks.
type blocked struct {
	j       *job
	v       *vertex
	gap     seconds // between checkpoints
	mailbox mailbox
	flush   flush
	flushes bool // the checkpoints show that flush

	// best fits the mailbox's waits best, whatever its cause.
	best   blocks
	misfit float64
}

func (b blocked) addFlush() {
	if b.flushes && b.v.batch.cost.mark == "" {
		b.j.flushAtCheckpoints(b.v, b.flush)
	}
}

func (b blocked) cause(name string, apply func()) []cause {
	return []cause{{name, func() {
		apply()
		b.addFlush()
	}}}
}

// causes lists what may make the mailbox wait as it does, the likeliest first.
func (b blocked) causes() []cause {
	b.best, b.misfit = b.mailbox.fit(b.v.mean(busy), anySpread...)
	commits := slices.Concat(b.batchesAndCommits(), b.commits())
	switch {
	case b.v.hasNamed(anyCommitter) && len(commits) > 0:
		return commits
	case !b.mayBatch():
		return slices.Concat(b.timers(), commits, b.slowInput(), b.slowRecords())
	case b.flushes || b.j.getsBursts(b.v) && !near(b.best.every, b.gap, 0.2, 0): // no batch fills once a checkpoint but by chance
		return slices.Concat(b.timers(), b.batches(), commits, b.slowInput())
	}
	return slices.Concat(b.timers(), commits, b.batches(), b.slowInput(), b.stalls())
}

// mayBatch reports whether enough records come from one block to the next.
func (b blocked) mayBatch() bool { return b.v.mean(handled)*b.best.every >= fewestInBlock }

var intervalJoinName = regexp.MustCompile(`^Interval ?Join`)

func (b blocked) timers() []cause {
	timers := b.v.metrics.rate("numFiredTimers").Value
	if timers*b.best.every < fewestInBlock*b.v.parallelism() && !intervalJoinName.MatchString(b.v.head().name) {
		return nil
	}
	return b.cause("timers that fire in bursts", func() { b.j.fireSilentTimers(b.v, b.best, timers) })
}

func (b blocked) batches() []cause {
	sends, _ := b.mailbox.fit(b.v.mean(busy), usualSpread)
	if b.flushes && sends.every < b.gap/2 { // a barrier finds the batch half full on average, which is a second measure of it
		sends.length = (sends.length + 2*b.flush.mean) / 2
	}
	return b.cause("a sink that sends full batches", func() { b.j.sendFullBatches(b.v, sends, b.flush, b.flushes) })
}

func (b blocked) commits() []cause {
	if b.gap == 0 {
		return nil
	}
	commits, misfit := b.mailbox.fitEvery(b.gap, b.v.mean(busy))
	if b.v.mean(busy) > restless && b.mailbox.median > max(b.gap-2*probeGap, probeGap) { // they follow each other with no rest
		commits = blocks{every: b.gap, length: b.gap}
	} else if misfit > b.misfit+probeSlack {
		return nil
	}
	return b.cause("a commit after each checkpoint", func() {
		b.j.commitEach(b.v, commits, measured("the mailbox's long waits, one for each checkpoint"))
	})
}

// batchesAndCommits is for a mailbox that mostly waits, and sometimes far longer than any barrier.
func (b blocked) batchesAndCommits() []cause {
	const mostForCommits = 0.7
	v, length := b.v, b.metByBarriers()
	if b.gap == 0 || !b.mayBatch() || b.mailbox.median < longWait || length < leastFlush || length > b.mailbox.p90/2 {
		return nil
	}
	return b.cause("full batches, and a commit after each checkpoint", func() {
		part := min(mostForCommits, b.mailbox.p90/b.gap*v.parallelism()/v.work())
		v.commit.set(v.claim(part)/v.parallelism()*b.gap, guessed("the mailbox's longest waits"))
		b.j.sendFullBatches(v, blocks{every: length, length: length, spread: usualSpread}, b.flush, b.flushes)
	})
}

// metByBarriers is the length of the blocks that the barriers meet, or 0. A barrier
// meets no commit that ends before the next checkpoint, but a probe does.
func (b blocked) metByBarriers() seconds {
	if b.flushes {
		return 2 * b.flush.mean
	} else if !b.j.overtakes(b.v) {
		return 0
	}
	delay := func(v *vertex) seconds {
		return meanOf(mapped(v.allAcks(), func(ack *dump.Ack) seconds { return fromMillis(ack.StartDelay) }))
	}
	var sent seconds
	for _, e := range b.v.inputs {
		sent = max(sent, delay(e.from))
	}
	// It waits for the rest of a block, and meets long blocks more often than short ones.
	return 2 * (delay(b.v) - sent) / (1 + usualSpread*usualSpread)
}

func (b blocked) slowInput() []cause {
	rare := b.v.rareInput()
	if rare == nil || rare.delivered() == 0 {
		return nil
	}
	records, misfit := b.mailbox.fitEvery(b.v.parallelism()/rare.delivered(), b.v.mean(busy))
	if misfit > b.misfit+probeSlack {
		return nil
	}
	return b.cause("slow records from "+rare.from.name, func() {
		b.v.costOfInput(rare, b.v.partOfWork(records), guessed("the mailbox's long waits, one for each of these records"))
	})
}

func (b blocked) slowRecords() []cause {
	if b.v.total(handled) == 0 {
		return nil
	}
	return b.cause("records that each take "+units.Duration(toDuration(units.Round(b.v.cost.value[0], 2))), func() {})
}

func (b blocked) stalls() []cause {
	stalls := b.best
	stalls.every = max(stalls.every, stalls.length/0.9) // the records need some time too
	return b.cause("a stall at a fixed period", func() {
		b.v.claim(b.v.partOfWork(b.best))
		b.v.stall = stall{stalls, guessed("the mailbox's long waits, of which no checkpoint shows the cause")}
	})
}

// getsBursts reports whether a window or a bundle upstream sends a vertex its records in bursts.
func (j *job) getsBursts(v *vertex) bool {
	return slices.ContainsFunc(j.vertices, func(w *vertex) bool {
		return w != v && (w.window.every.mark != "" || w.bundle.cost.mark != "") && slices.Contains(j.downstream(w), v)
	})
}
