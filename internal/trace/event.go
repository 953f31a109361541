package trace

import "time"

// None is the Subtask or Channel of an event that has none.
const None = -1

// Event is one step of the checkpoint protocol.
type Event struct {
	At         time.Duration
	Kind       Kind
	Checkpoint int64
	Subtask    int // the one that acts, or None for the coordinator
	Channel    int
	// Pos and Bytes are a range of the channel's byte stream, or Bytes alone is
	// a size, as each Kind says.
	Pos, Bytes int64
	Style      Style   // of a barrier
	Outage     *Outage // of TasksDown and Deployed
	Loss       *Loss   // of TaskManagerLost
}

// Outage is the tasks that go down, or come back, together: some failover regions, or all.
type Outage struct {
	Subtasks []int
	// Real is how many real subtasks restart. In a reduced run, Subtasks may stand for more.
	Real  int
	Whole bool // they are the whole job

	// The rest is only for TasksDown. Restart is a position in the result's restarts,
	// or their number if the job has failed for good.
	Restart  int
	Rescales bool // nothing has failed
}

// Loss is that of a TaskManager that is killed or falls silent.
type Loss struct {
	TaskManager int
	Killed      bool
	// Paused says that it is silent because all its threads have one stall, and so show as Stalled.
	Paused bool
	// Its Subtasks stand still for so long, or until they go down.
	Subtasks []int
	For      time.Duration
}

// Style is how a barrier travels.
type Style struct {
	Overtakes, Blocks, Timeoutable bool
	Forced                         bool // the edge made it an aligned one
}

// Kind is the kind of an [Event].
type Kind uint8

// The coordinator's events.
const (
	Triggered       Kind = iota + 1
	Acked                // Subtask's acknowledgement has reached the coordinator
	Completed            // the metadata is written
	Aborted              // the coordinator gives the checkpoint up
	TaskManagerLost      // the JobManager does not know of it yet
	TasksDown            // comes just before they are thrown away, and pending checkpoints are aborted
	Deployed             // new tasks begin INITIALIZING from Checkpoint, or from 0, none
)

// A barrier's way along a channel. Subtask is the sender for the first three,
// and the receiver for the rest.
const (
	BarrierQueued    Kind = iota + Deployed + 1 // behind Bytes of data, which it skips if it overtakes
	BarrierOvertook                             // the sender's switch: it jumps Bytes of data
	BarrierLeft                                 // the subpartition hands it out; one that blocks does so now
	BarrierReceived                             // it joins a remote channel's queue, which holds Bytes of data
	BarrierAnnounced                            // the thread learns that it waits in that queue
	BarrierPromoted                             // the receiver's switch: it jumps Bytes of data
	BarrierProcessed                            // the thread reads it
	ChannelResumed                              // the receiver releases the channel; no Checkpoint
	CancelProcessed                             // the thread reads a cancel marker
)

// A subtask's events.
const (
	TriggerReceived  Kind = iota + CancelProcessed + 1 // the trigger joins a source's mailbox
	TriggerProcessed                                   // the source's thread reads it
	TimerDue                                           // a policy's timer joins the mailbox; no Checkpoint
	TimerProcessed                                     // the thread reads it; no Checkpoint
	Captured                                           // it starts to persist its input
	SyncStarted                                        // its barriers have been queued
	SyncEnded
	UploadStarted // of Bytes; later than SyncEnded when an earlier checkpoint held the async thread
	UploadEnded   // of Bytes of its own state
	// InputPersisted and OutputPersisted give one chunk of Channel, which may be
	// empty. The file adds 4 bytes to each chunk, or, when it is small enough to
	// travel inline, 8 to each side of a channel that has any.
	InputPersisted
	OutputPersisted
	FileReleased // its input and output are finished, so the shared file no longer waits for it
	FileClosed   // the shared file, of Bytes in all, is ready; comes for each member
	AsyncEnded   // it sends its acknowledgement; Bytes is its persisted_bytes
	Declined     // Bytes, if not 0, is the size of a file that is too large
	Running      // it has left INITIALIZING; no Checkpoint
	// FlushStarted says that its barriers must wait until it has flushed a bundle
	// or a batch. Bytes is the records in them. SyncStarted ends the wait.
	FlushStarted
)
