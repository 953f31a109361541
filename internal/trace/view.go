package trace

import "time"

// View looks into a running job. What it returns is the caller's to keep.
type View interface {
	Now() time.Duration
	// At calls look at a time that is not in the past, before the tasks' steps
	// at that instant.
	At(t time.Duration, look func())
	Subtask(i int) Thread
	// Holders are the operators of a subtask's chain that keep work for later, in the chain's order.
	Holders(i int) []Holder
	// Mail puts an empty mail into a subtask's mailbox, and calls run when the thread gets to it.
	// A subtask that is down, or fails first, drops it.
	Mail(i int, run func())
	// Channel is empty while the job is down.
	Channel(i int) Queues
}

// Activity is what a thread is doing.
type Activity uint8

// The activities. Mail waits during all but Idle, SoftBlocked and Down; during
// Processing, for one record.
const (
	Down         Activity = iota // not deployed, or restoring its state
	Idle                         // no input to read
	Processing                   // input records
	FiringTimers                 // a window's burst
	SoftBlocked                  // backpressured between records
	HardBlocked                  // waiting for a buffer in the middle of a record
	Syncing                      // a snapshot's sync phase
	Stalled
	Frozen // its TaskManager is killed or silent

	// The rest are the activities of operators. A new one goes at the end.

	Flushing        // a bundle emits its results
	Sending         // a sink sends its batch
	Committing      // a committer commits, after a checkpoint has completed
	AwaitingCalls   // the queue of asynchronous calls is full
	HandlingBuffers // it pays the cost of the buffers and barriers that it has polled

	Activities = iota
)

// Busy reports whether Flink counts the activity as busy time.
func (a Activity) Busy() bool { return a != Down && a != Idle && a != SoftBlocked && a != HardBlocked }

// Thread is a subtask's state. Its counters run from time 0, across restarts.
type Thread struct {
	Doing   Activity
	Spent   [Activities]time.Duration // adds up to Now
	Records int64                     // input records processed
	Emitted int64
	// Initializing says that it still replays persisted input.
	Initializing bool
	// Held is the records in its bundle, its batch and its queue of calls.
	Held int64
	// Slowdown is how many times longer computing takes, because the subtasks of
	// its TaskManager share too few cores. It is at least 1.
	Slowdown float64
	// Locked says that a legacy source is in its first read, and handles no mail.
	Locked bool
}

// Holder is an operator that keeps work for later.
type Holder struct {
	Kind     HolderKind
	Capacity int64 // in records; 0 is no bound
	Records  int64
	// Leaving is what it has yet to get rid of: the timers that are due, the results
	// of a bundle that is being flushed, or the records of a batch that is being sent.
	Leaving int64
}

// HolderKind is the kind of a [Holder].
type HolderKind string

// The kinds of holder.
const (
	Timers HolderKind = "timers" // of a window; its records are state, and do not count
	Bundle HolderKind = "bundle"
	Calls  HolderKind = "calls" // the queue of asynchronous calls
	Batch  HolderKind = "batch"
)

// Queues is what a channel holds, each list in order of leaving. Positions
// count the channel's bytes; a restart rewinds them.
type Queues struct {
	Output []Item // in the sender's subpartition; of the head, only the unsent part
	Wire   []Item // between two TaskManagers
	Input  []Item // in a remote receiver's queue, or recovered
	// Reading is what the receiver's deserialiser holds: the unread rest of a
	// buffer, or the start of a record that spans buffers.
	Reading Item
	Blocked bool // behind an aligned barrier, at the sender
	Credit  int  // the sender's, on a remote channel
}

// Item is a buffer's data, or an event in the stream.
type Item struct {
	Kind       ItemKind
	Pos, Bytes int64 // of Data
	Open       bool  // the sender is still filling it
	Checkpoint int64 // of a Barrier or CancelMarker
	Style      Style // of a Barrier
}

// ItemKind is the kind of an [Item].
type ItemKind uint8

// The kinds of item.
const (
	Data ItemKind = iota
	Barrier
	CancelMarker
	RecoveryMarker // the end of recovered output
)
