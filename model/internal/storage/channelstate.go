package storage

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/ring"
)

// chunkHeader is the length that a file stores before each chunk.
const chunkHeader = 4

// Stored is what a range takes up in a file.
func Stored(r network.Range) int64 { return r.Bytes + chunkHeader*int64(r.Chunks) }

// ChannelStateWriter is the thread that writes one group of subtasks' in-flight
// data, one file for each checkpoint. No member has its result until all have
// finished, which ties the fastest subtask of a group to the slowest.
type ChannelStateWriter struct {
	storage Client
	members int

	file    file
	queue   ring.Queue[queued]
	writing bool
}

type queued struct {
	network.Chunk
	bytes int64 // in the file
}

type file struct {
	id        barrier.ID
	aborted   bool
	bytes     int64
	unflushed int64
	finished  []func(File) // of the members that have
	closing   bool
	writing   time.Duration
}

// File is a finished channel-state file.
type File struct {
	Bytes  int64
	Inline bool
	// Writing is how long storage was busy with it.
	Writing time.Duration
}

// NewChannelStateWriter returns the writer of a group of that many subtasks.
func (s Client) NewChannelStateWriter(members int) *ChannelStateWriter {
	return &ChannelStateWriter{storage: s, members: members}
}

// open reports whether a checkpoint can be written. A newer one aborts an older.
func (w *ChannelStateWriter) open(id barrier.ID) bool {
	if id > w.file.id {
		w.discard()
		w.file = file{id: id, bytes: chunkHeader}
	}
	return id == w.file.id && !w.file.aborted
}

// Write queues a chunk that so many real members have, and releases it once it is written.
func (w *ChannelStateWriter) Write(id barrier.ID, c network.Chunk, times int) {
	if !w.open(id) {
		c.Release()
		return
	}
	w.queue.Push(queued{c, int64(times) * Stored(c.Range)})
	w.work()
}

// Finish says that a member has no more to write. Unless the checkpoint is
// aborted, ready is called when the file is.
func (w *ChannelStateWriter) Finish(id barrier.ID, ready func(File)) {
	if w.open(id) {
		w.file.finished = append(w.file.finished, ready)
		w.work()
	}
}

// Abort fails a checkpoint's file for all members.
func (w *ChannelStateWriter) Abort(id barrier.ID) {
	if w.open(id) {
		w.file.aborted = true
		w.discard()
	}
}

func (w *ChannelStateWriter) discard() {
	for w.queue.Len() > 0 {
		w.queue.Pop().Release()
	}
}

func (w *ChannelStateWriter) work() {
	f := &w.file
	for !w.writing && w.queue.Len() > 0 {
		chunk := w.queue.Pop()
		f.bytes += chunk.bytes
		f.unflushed += chunk.bytes
		if w.storage.Inline(f.unflushed) { // the stream's own buffer is that large
			chunk.Release()
			continue
		}
		w.writing = true
		began := w.storage.clock.Now()
		w.storage.Transfer(f.unflushed, func() {
			f.writing += w.storage.clock.Now() - began
			w.writing = false
			chunk.Release()
			w.work()
		})
		f.unflushed = 0
	}
	if !w.writing && len(f.finished) == w.members && !f.closing && !f.aborted {
		w.close()
	}
}

func (w *ChannelStateWriter) close() {
	w.file.closing = true
	f := w.file
	result := File{Bytes: f.bytes, Inline: f.bytes == chunkHeader || w.storage.Inline(f.bytes)}
	began := w.storage.clock.Now()
	tell := func() {
		result.Writing = f.writing + w.storage.clock.Now() - began
		for _, ready := range f.finished {
			ready(result)
		}
	}
	if result.Inline {
		tell()
	} else {
		w.storage.File(f.unflushed, tell)
	}
}
