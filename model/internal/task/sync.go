package task

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// unsentBarrier is a snapshot that waits for the chain to be flushed.
type unsentBarrier struct {
	cp     barrier.Checkpoint
	styles []barrier.Style // by output
}

// snapshot is Flink's checkpointState. It flushes the chain first, which nothing
// can interrupt, so even an overtaking barrier waits for that.
func (t *Task) snapshot(cp barrier.Checkpoint, leave func(out int) barrier.Style) {
	styles := make([]barrier.Style, len(t.outputs.all))
	for i, out := range t.outputs.first {
		styles[i] = leave(out)
	}
	held := t.held()
	t.slowest.begin(cp)
	if cp.ID <= t.lastID || t.begin(cp) == nil || !t.prepareBarrier() {
		t.startSync(cp, styles)
		return
	}
	t.flushing = &unsentBarrier{cp, styles}
	t.report(trace.FlushStarted, cp.ID, held)
}

// prepareBarrier schedules the flush of the first operator that needs one. Its
// results may fill a later one, so they go one at a time.
func (t *Task) prepareBarrier() bool {
	return slices.ContainsFunc(t.chain, func(s stage) bool { return s.prepareBarrier() })
}

func (t *Task) afterFlush() {
	if b := t.flushing; !t.prepareBarrier() {
		t.flushing = nil
		t.startSync(b.cp, b.styles)
	}
}

// startSync sends the barriers, takes the cut and starts the sync phase.
func (t *Task) startSync(cp barrier.Checkpoint, styles []barrier.Style) {
	var takes time.Duration
	switch p := t.begin(cp); {
	case cp.ID <= t.lastID:
	case p == nil:
		t.passBy(cp.ID)
		t.sendCancelMarkers(cp.ID)
	default:
		p.stage, p.SyncStart = Sync, t.clock.Now()
		t.capturePaused(p)
		t.passBy(cp.ID)
		t.sendBarriers(p, styles)
		t.takeCut(p)
		t.halted = t.halted || cp.ID == t.stopAt
		takes = t.snapshotChain(p)
		t.report(trace.SyncStarted, cp.ID, 0)
		t.releaseFile(p)
	}
	t.syncing = cp
	t.pause(trace.Syncing, takes)
}

// capturePaused persists the channels that the policy has chosen one by one.
func (t *Task) capturePaused(p *part) {
	if len(p.paused) > 0 && !p.inputOpen {
		t.openInput(p)
		for _, c := range p.paused {
			c.Capture(p.cp.ID)
		}
	}
	p.unpause()
}

// passBy moves on to a checkpoint. Older ones that have no snapshot yet will never get one.
func (t *Task) passBy(id barrier.ID) {
	t.lastID = max(t.lastID, id)
	t.aborted = slices.DeleteFunc(t.aborted, func(old barrier.ID) bool { return old <= id })
	t.parts = slices.DeleteFunc(t.parts, func(p *part) bool {
		passed := p.cp.ID < id && p.stage == Alignment
		if passed {
			p.unpause()
		}
		return passed
	})
}

func (t *Task) sendBarriers(p *part, styles []barrier.Style) {
	t.emitter.finishBuffers()
	p.outputsOpen++ // so that none that leaves at once looks like the last
	var last *network.Event
	for out, c := range t.outputs.all {
		style := styles[out]
		if style.Overtakes {
			style = barrier.Style{Overtakes: true}
		}
		e := network.Event{Checkpoint: p.cp, Style: style, Switched: style.Overtakes && p.beganAligned, Sent: t.clock.Now()}
		switch {
		case !style.Overtakes && !style.Timeoutable:
		case !t.mayPersist(p, "sent a barrier that can overtake"):
			return
		case c.Forced():
			e.Style, e.Forced, e.Intended = barrier.Style{Blocks: true}, true, style
		case style.Timeoutable && !t.env.InputsOnlySwitch:
			p.outputsOpen++
		}
		p.saw(e.Style)
		if last == nil || *last != e {
			last = new(e)
		}
		c.Emit(last)
	}
	p.outputsOpen--
}

func (t *Task) takeCut(p *part) {
	p.State = t.state
	cut := make([]Position, len(t.inputs.all)+len(t.outputs.all))
	p.Read, p.Written = cut[:len(t.inputs.all)], cut[len(t.inputs.all):]
	for in, c := range t.inputs.all {
		p.Read[in] = Position{c.ID, c.Consumed()}
	}
	for out, c := range t.outputs.all {
		p.Written[out] = Position{c.ID, c.Written()}
	}
	if t.IsSource() && len(t.outputs.all) == 0 && !t.env.Policy.AtLeastOnce {
		p.Handling = Aligned // it has no barrier to tell by
	}
}

// snapshotChain adds the operators' state to p, and returns the sync time.
func (t *Task) snapshotChain(p *part) time.Duration {
	records := t.state.Processed - t.lastProcessed
	t.lastProcessed = t.state.Processed
	takes := t.cfg.Sync + time.Duration(fixed.MulDiv(records, int64(t.cfg.SyncPerRecord), 1))
	takes += t.backend.snapshot(p)
	for _, s := range t.chain {
		takes += s.snapshot(p)
	}
	return max(t.env.LeastSync, takes)
}

func (t *Task) finishSync() {
	cp := t.syncing
	t.become(trace.Idle)
	t.slowest.end()
	if p := t.part(cp.ID); p != nil && p.stage == Sync {
		p.stage, p.SyncEnd = Async, t.clock.Now()
		t.report(trace.SyncEnded, cp.ID, 0)
		t.asyncQueue.Push(p)
		t.nextAsync()
	}
	t.tell(barrier.Event{Kind: barrier.SyncDone, Checkpoint: cp})
}
