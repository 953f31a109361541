package task

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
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
	t.backend.startUpload(p)
	t.report(trace.UploadStarted, p.cp.ID, p.UploadedBytes)
	began := t.clock.Now()
	t.env.Clock.After(t.env.LeastAsync, func() {
		t.storage.Files(p.UploadedBytes, p.uploadedFiles, t.transferThreads(), func() {
			p.uploaded, p.writing = true, max(p.writing, t.clock.Now()-began)
			t.report(trace.UploadEnded, p.cp.ID, p.UploadedBytes)
			t.tryAcknowledge(p)
		})
	})
}

func (t *Task) transferThreads() int {
	if t.cfg.State.RocksDB == nil {
		return 1
	}
	return t.cfg.State.RocksDB.Threads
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
		t.lastUpload = barrier.Upload{
			StateBytes: p.UploadedBytes, PersistedBytes: p.PersistedInputBytes + p.PersistedOutputBytes,
			Took: p.AsyncEnd - p.SyncEnd, Writing: p.writing,
		}
		t.remove(p)
		t.report(trace.AsyncEnded, p.cp.ID, t.lastUpload.PersistedBytes)
		t.acknowledge(p)
	}
	t.async = nil
	t.nextAsync()
}

func (t *Task) acknowledge(p *part) {
	if !t.storage.Inline(p.UploadedBytes) {
		p.UploadedFiles = max(1, p.uploadedFiles)
	}
	largest := max(p.UploadedBytes/max(1, p.uploadedFiles), p.fileBytes)
	if limit := t.env.StreamLimit; limit > 0 && largest > limit {
		t.report(trace.Declined, p.cp.ID, largest)
		t.env.Job.TooLarge(p.cp.ID)
	} else {
		t.env.Job.Acknowledge(&p.Snapshot)
	}
}

// Persist is for [network.Producer] and [network.Consumer].
func (t *Task) Persist(id barrier.ID, chunk network.Chunk) {
	p := t.part(id)
	if p == nil {
		chunk.Release()
		return
	}
	if p.Persisted == nil {
		p.Persisted = make([]network.Range, 0, t.lastPersisted+t.lastPersisted/8)
	}
	p.Persisted, p.Watermarks = append(p.Persisted, chunk.Range), chunk.AppendWatermarks(p.Watermarks)
	kind := trace.InputPersisted
	if chunk.Output {
		kind = trace.OutputPersisted
	}
	pos, size := chunk.OnRealChannel()
	t.env.Trace(trace.Event{Kind: kind, Checkpoint: int64(id), Subtask: t.cfg.ID, Channel: int(chunk.Channel), Pos: pos, Bytes: size})
	t.files.write(id, chunk)
}

// BarrierLeft is for [network.Producer].
func (t *Task) BarrierLeft(id barrier.ID) {
	if p := t.part(id); p != nil && !t.env.InputsOnlySwitch {
		p.outputsOpen--
		t.releaseFile(p)
	}
}

// BarrierLetThrough is for [network.Consumer].
func (t *Task) BarrierLetThrough() {
	for _, p := range slices.Clone(t.parts) {
		t.releaseFile(p)
	}
}

// releaseFile tells the shared file when the task has nothing more for it.
func (t *Task) releaseFile(p *part) {
	if !p.usesFile || p.fileReleased || p.stage < Sync || p.inputOpen || p.outputsOpen > 0 {
		return
	}
	if slices.ContainsFunc(t.reader.inputs, func(in input) bool { return in.HoldsBarrierBack() }) {
		return
	}
	p.fileReleased = true
	t.report(trace.FileReleased, p.cp.ID, 0)
	t.files.finish(p.cp.ID, func(f storage.File) {
		if t.stopped() { // a shared file can outlast the task
			return
		}
		p.fileBytes, p.WroteFile = f.Bytes, !f.Inline
		p.fileReady, p.InlineFile, p.writing = true, f.Inline, max(p.writing, f.Writing)
		p.chargePersisted()
		t.lastPersisted = len(p.Persisted)
		t.report(trace.FileClosed, p.cp.ID, f.Bytes)
		t.tryAcknowledge(p)
	})
}

// inlineHeader is what Flink counts for each channel of an inline file.
const inlineHeader = 8

func (p *part) chargePersisted() {
	seen := map[int32]bool{} // a task is at only one end of a channel
	for _, r := range p.Persisted {
		bytes := r.Bytes
		if !p.InlineFile {
			bytes = storage.Stored(r)
		} else if !seen[r.Channel] {
			seen[r.Channel] = true
			bytes += inlineHeader * int64(r.Chunks)
		}
		if r.Output {
			p.PersistedOutputBytes += bytes
		} else {
			p.PersistedInputBytes += bytes
		}
	}
}
