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
	Timers    int64 // due, and not yet fired
	WindowEnd time.Duration
}

// Snapshot is a subtask's acknowledgement: its state, its side of the cut
// through each channel, and its figures.
type Snapshot struct {
	Subtask    int
	Checkpoint barrier.ID

	State         State
	Read, Written []int64 // by input and by output
	Persisted     []network.Range
	InlineFile    bool // Persisted travels in the acknowledgement

	// Times since the job's start.
	FirstBarrier, LastBarrier, SyncStart, SyncEnd, AsyncEnd time.Duration

	StateBytes, UploadedBytes                 int64
	PersistedInputBytes, PersistedOutputBytes int64
	ProcessedBytes                            int64
	Handling                                  Handling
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
