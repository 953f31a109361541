package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
)

// A task has one async thread. For one checkpoint after another it uploads the
// state, waits for the channel-state file, and acknowledges.

func (t *Task) nextAsync() {
	for t.async == nil && t.asyncQueue.Len() > 0 {
		if p := t.asyncQueue.Pop(); !p.dropped {
			t.async = p
			t.upload(p)
		}
	}
}

func (t *Task) upload(p *part) {
	p.StateBytes, p.UploadedBytes = t.cfg.StateBytes, t.cfg.StateBytes
	if since, ok := t.env.Job.LastSnapshot(t.cfg.ID); ok && t.cfg.Incremental && !p.cp.Savepoint {
		changed := fixed.MulDiv(t.cfg.StateChanged, int64(max(0, p.SyncStart-since)), int64(time.Second))
		p.UploadedBytes = min(p.StateBytes, changed)
	}
	t.report(trace.UploadStarted, p.cp.ID, 0)
	t.env.Clock.After(t.env.LeastAsync, func() {
		t.env.Storage.State(p.UploadedBytes, func() {
			p.uploaded = true
			t.report(trace.UploadEnded, p.cp.ID, p.UploadedBytes)
			t.tryAcknowledge(p)
		})
	})
}

// tryAcknowledge frees the async thread if p is done with it. An upload that is
// under way goes on even when its checkpoint is aborted.
func (t *Task) tryAcknowledge(p *part) {
	if t.async != p || !p.uploaded || p.usesFile && !p.fileReady && !p.dropped {
		return
	}
	if !p.dropped {
		p.AsyncEnd = t.clock.Now()
		if p.overtaken {
			p.FirstBarrier, p.LastBarrier, p.ProcessedBytes = p.cp.Triggered, p.cp.Triggered, 0
		}
		t.remove(p)
		t.report(trace.AsyncEnded, p.cp.ID, p.PersistedInputBytes+p.PersistedOutputBytes)
		t.env.Job.Acknowledge(&p.Snapshot)
	}
	t.async = nil
	t.nextAsync()
}

// Persist is for [network.Producer] and [network.Consumer].
func (t *Task) Persist(id barrier.ID, chunk network.Chunk) {
	p := t.part(id)
	if p == nil {
		chunk.Release()
		return
	}
	p.Persisted = append(p.Persisted, chunk.Range)
	kind := trace.InputPersisted
	if chunk.Output {
		kind = trace.OutputPersisted
	}
	t.env.Trace(trace.Event{
		Kind: kind, Checkpoint: int64(id), Subtask: t.cfg.ID, Channel: chunk.Channel, Pos: chunk.Pos, Bytes: chunk.Size,
	})
	t.file.Write(id, chunk)
}

// BarrierLeft is for [network.Producer].
func (t *Task) BarrierLeft(id barrier.ID) {
	if p := t.part(id); p != nil {
		p.outputsOpen--
		t.releaseFile(p)
	}
}

// releaseFile tells the shared file when the task has nothing more for it.
func (t *Task) releaseFile(p *part) {
	if !p.usesFile || p.fileReleased || p.stage < Sync || p.inputOpen || p.outputsOpen > 0 {
		return
	}
	p.fileReleased = true
	t.report(trace.FileReleased, p.cp.ID, 0)
	t.file.Finish(p.cp.ID, func(f storage.File) {
		p.fileReady, p.InlineFile = true, f.Inline
		p.chargePersisted()
		t.report(trace.FileClosed, p.cp.ID, f.Bytes)
		t.tryAcknowledge(p)
	})
}

// inlineHeader is what Flink counts for each channel of an inline file.
const inlineHeader = 8

func (p *part) chargePersisted() {
	seen := map[int]bool{} // a task is at only one end of a channel
	for _, r := range p.Persisted {
		bytes := r.Size
		if !p.InlineFile {
			bytes += storage.ChunkHeader
		} else if !seen[r.Channel] {
			seen[r.Channel] = true
			bytes += inlineHeader
		}
		if r.Output {
			p.PersistedOutputBytes += bytes
		} else {
			p.PersistedInputBytes += bytes
		}
	}
}
