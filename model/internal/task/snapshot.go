package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// State is what a checkpoint keeps of a task, and a restart gives back.
type State struct {
	Processed int64 // input records; a source's offset
	Carry     int64 // of the selectivity
	Emitted   int64 // records that the chain has put out, before each edge's selectivity
	Timers    int64 // due, and not yet fired
	WindowEnd time.Duration

	Calls       int64 // records whose asynchronous calls have given no result yet
	Uncommitted int64 // checkpoints
	Tree        Tree
}

// Snapshot is a subtask's acknowledgement: its state, its side of the cut
// through each channel, and its figures.
type Snapshot struct {
	Subtask    int
	Weight     int64 // see [Config]
	Checkpoint barrier.ID

	State         State
	Read, Written []Position // of each input channel, and of each output channel
	Persisted     []network.Range
	Watermarks    []network.InBand // in those ranges
	StateFiles    int64            // that its state is in; 0 is one
	UploadedFiles int64            // of its state, for this checkpoint
	InlineFile    bool             // Persisted travels in the acknowledgement
	WroteFile     bool             // its channel-state file went to storage

	// Times since the job's start.
	FirstBarrier, LastBarrier, SyncStart, SyncEnd, AsyncEnd time.Duration

	StateBytes, UploadedBytes                 int64
	PersistedInputBytes, PersistedOutputBytes int64
	ProcessedBytes                            int64
	Handling                                  Handling
}

// Inherited is the task's part of the checkpoint that a running job took just before
// the run: all its state, and no data in flight.
func (t *Task) Inherited() *Snapshot {
	return t.cfg.NewSnapshot(State{}, t.cfg.State.Bytes)
}

// NewSnapshot is a snapshot that no task of this run took, with so many bytes to restore.
func (c *Config) NewSnapshot(state State, bytes int64) *Snapshot {
	s := &Snapshot{Subtask: c.ID, Weight: c.Weight, State: state, StateBytes: bytes}
	if c.State.RocksDB != nil {
		s.StateFiles = sstFiles(bytes)
	}
	return s
}

// Position is a place in a channel's stream.
type Position struct {
	Channel int32
	Pos     int64
}

// Handling is what a subtask did with the barriers. Of several, the last counts.
type Handling uint8

// The ways to handle barriers.
const (
	AtLeastOnce Handling = iota
	Aligned
	Unaligned
	Switched
	ForcedAligned
)

// Stage is how far a subtask has got with a checkpoint.
type Stage uint8

// The stages, in order.
const (
	StartDelay Stage = iota
	Alignment
	Sync
	Async
)
