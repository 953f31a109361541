package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// KeyedState is a subtask's share of its vertex's state.
type KeyedState struct {
	Bytes int64 // at the start of the run
	// The state grows by PerRecord bytes for each input record, and by PerSecond bytes each
	// second. Room limits the total growth.
	PerRecord       float64
	PerSecond, Room int64

	Incremental bool
	Changed     int64    // bytes a second, if Incremental
	RocksDB     *RocksDB // only if Incremental
}

// added is all that has been written to new keys, also what a limit has pushed out again.
func (k *KeyedState) added(records int64, at time.Duration) int64 {
	return int64(min(k.PerRecord*float64(records), fixed.Huge)) + fixed.MulDiv(k.PerSecond, int64(at), int64(time.Second))
}

func (k *KeyedState) size(records int64, at time.Duration) int64 {
	return k.Bytes + min(k.Room, k.added(records, at))
}

// written is what has changed between two moments, each with the task's input records by then.
func (k *KeyedState) written(recordsThen int64, then time.Duration, records int64, now time.Duration) int64 {
	changed := fixed.MulDiv(k.Changed, int64(max(0, now-then)), int64(time.Second))
	return max(changed, k.added(records, now)-k.added(recordsThen, then))
}

// backend is Flink's keyed state backend. It sees no records, so it is no part of the chain.
type backend interface {
	open()
	// snapshot adds the state to p, and returns its sync time.
	snapshot(p *part) time.Duration
	// startUpload may take off p's upload what storage has by now.
	startUpload(p *part)
	completed(barrier.ID)
}

func (t *Task) newBackend() backend {
	if r := t.cfg.State.RocksDB; r != nil {
		return &rocksDB{link: link{t: t}, RocksDB: *r}
	}
	return plainState{link{t: t}}
}

func (t *Task) stateSize() int64 { return t.cfg.State.size(t.state.Processed, t.clock.Now()) }

// plainState is written as one file: all of it, as from the heap, or what has changed.
type plainState struct{ link }

func (s plainState) snapshot(p *part) time.Duration {
	p.ownState = s.t.stateSize()
	p.StateBytes, p.UploadedBytes = p.StateBytes+p.ownState, p.UploadedBytes+p.ownState
	return 0
}

func (s plainState) startUpload(p *part) {
	k, base := &s.t.cfg.State, s.t.env.Job.Uploaded(s.t.cfg.ID)
	if base == nil || !k.Incremental || p.cp.Savepoint {
		return
	}
	p.UploadedBytes -= max(0, p.ownState-k.written(base.State.Processed, base.SyncStart, p.State.Processed, p.SyncStart))
}
