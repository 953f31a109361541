package task

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// snapshot sends the barriers, takes the cut and starts the sync phase.
func (t *Task) snapshot(cp barrier.Checkpoint, leave func(out int) barrier.Style) {
	now := t.clock.Now()
	end := now
	switch p := t.begin(cp); {
	case cp.ID <= t.lastID:
	case p == nil:
		t.passBy(cp.ID)
		t.sendCancelMarkers(cp.ID)
	default:
		p.stage, p.SyncStart = Sync, now
		t.passBy(cp.ID)
		t.sendBarriers(p, leave)
		t.takeCut(p)
		t.report(trace.SyncStarted, cp.ID, 0)
		t.releaseFile(p)
		end += t.syncTime()
	}
	t.syncing = cp
	t.occupy(trace.Syncing, end)
}

// passBy moves on to a checkpoint. Older ones that had no snapshot never will.
func (t *Task) passBy(id barrier.ID) {
	t.lastID = max(t.lastID, id)
	t.aborted = slices.DeleteFunc(t.aborted, func(old barrier.ID) bool { return old <= id })
	t.parts = slices.DeleteFunc(t.parts, func(p *part) bool { return p.cp.ID < id && p.stage == Alignment })
}

func (t *Task) sendBarriers(p *part, leave func(out int) barrier.Style) {
	for _, w := range t.writers {
		w.FinishBuffers()
	}
	p.outputsOpen++ // so that none that leaves at once looks like the last
	var last *network.Event
	for out, c := range t.outputs {
		style := leave(out)
		if style.Overtakes {
			style = barrier.Style{Overtakes: true}
		}
		e := network.Event{Checkpoint: p.cp, Style: style, Switched: style.Overtakes && p.beganAligned}
		switch {
		case !style.Overtakes && !style.Timeoutable:
		case !t.mayPersist(p, "sent a barrier that can overtake"):
			return
		case c.Forced():
			e.Style, e.Forced, e.Intended = barrier.Style{Blocks: true}, true, style
		case style.Timeoutable:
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
	cut := make([]int64, len(t.inputs)+len(t.outputs))
	p.Read, p.Written = cut[:len(t.inputs)], cut[len(t.inputs):]
	for in, c := range t.inputs {
		p.Read[in] = c.Consumed()
	}
	for out, c := range t.outputs {
		p.Written[out] = c.Written()
	}
	if t.IsSource() && len(t.outputs) == 0 && !t.env.Policy.AtLeastOnce {
		p.Handling = Aligned // it has no barrier to tell by
	}
}

func (t *Task) syncTime() time.Duration {
	records := t.state.Processed - t.lastProcessed
	t.lastProcessed = t.state.Processed
	return max(t.env.LeastSync, t.cfg.Sync+time.Duration(fixed.MulDiv(records, int64(t.cfg.SyncPerRecord), 1)))
}

func (t *Task) finishSync() {
	cp := t.syncing
	t.become(trace.Idle)
	if p := t.part(cp.ID); p != nil && p.stage == Sync {
		p.stage, p.SyncEnd = Async, t.clock.Now()
		t.report(trace.SyncEnded, cp.ID, 0)
		t.asyncQueue.Push(p)
		t.nextAsync()
	}
	t.tell(barrier.Event{Kind: barrier.SyncDone, Checkpoint: cp})
}
