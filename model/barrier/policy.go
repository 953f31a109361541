// Package barrier is the plug for barrier policies, and Flink's own four.
//
// A [Policy] is one subtask's state machine. The runtime tells it what happens
// with an [Event], and it answers by calling its [Subtask]. The runtime moves
// the data, measures everything, and checks that each completed checkpoint is
// a consistent cut. The built-in policies use nothing that yours cannot.
package barrier

import "time"

// Policy decides what one subtask does with barriers. Handle runs on the
// subtask's thread, between records, and takes no simulated time.
type Policy interface {
	Handle(Event)
}

// Spec names a policy and tells the runtime what it must know in advance.
type Spec struct {
	Name string
	// New makes one subtask's policy, anew after each restart. Runs go on side
	// by side, so policies must not share mutable state.
	New func(Subtask) Policy
	// Persists allows in-flight data in checkpoints. As with Flink's unaligned
	// checkpoints, they then share channel-state files and run one at a time.
	Persists bool
	// UrgentTrigger puts a checkpoint's trigger ahead of a source's other mail.
	UrgentTrigger bool
	// AtLeastOnce allows a cut in which a receiver is ahead of its sender.
	AtLeastOnce bool
	// Options are the policy's own parameters. A job may set no others.
	Options []Parameter
	// NextStart, if set, chooses when checkpoints start. The coordinator calls it when one
	// completes, and it returns the time from that one's trigger to the next trigger. The
	// job's interval holds until then, and after one that fails or a restart. Its minimum pause
	// always does.
	NextStart func(History) time.Duration
}

// History is what the coordinator knows when a checkpoint completes. It gains fields in
// later releases.
type History struct {
	Now      time.Duration // since the job started
	Interval time.Duration // the job's own
	// Took runs from the checkpoint's trigger until now. Sync is its longest sync phase.
	Took, Sync time.Duration
	// Failures counts those so far, each once however many restarts it took.
	Failures int
	// Option is as [Subtask.Option]. [Option.From] reads it as a typed value.
	Option func(name string) (text string, set bool)
}

// ID numbers checkpoints and savepoints together, from 1.
type ID int64

// Checkpoint is what a trigger, and every barrier, says of its checkpoint.
type Checkpoint struct {
	ID        ID
	Triggered time.Duration // on the clock of [Subtask.Now]
	Savepoint bool          // a savepoint may not persist in-flight data
}

// Style is how a barrier travels. The zero Style queues behind the data and
// blocks nothing, as under at-least-once.
type Style struct {
	// Overtakes sends it ahead of the queued output, which is persisted. The
	// other two fields are then ignored.
	Overtakes bool
	// Blocks stops the channel behind it until the receiver calls Resume.
	Blocks bool
	// Timeoutable lets it overtake later: through Overtake at the sender, whose
	// acknowledgement waits until it has left, or through Promote at a remote
	// receiver, to which it is announced.
	Timeoutable bool
}

// Event is something that a policy must know. It gains fields and kinds in
// later releases: ignore those that you do not know.
type Event struct {
	Kind Kind
	// Checkpoint is set for all kinds but Timer. For Cancelled and AbortNotice,
	// only its ID is.
	Checkpoint Checkpoint
	// Input is the channel of Arrived, Announced and Cancelled.
	Input int
	// Style is how the barrier of Arrived or Announced travelled.
	Style Style
	// Forced says that the edge allows only aligned barriers, so that this one
	// blocks and cannot time out, though its sender asked for Intended.
	Forced   bool
	Intended Style
	// Tag is what After was given.
	Tag int
}

// Kind is the kind of an [Event].
type Kind int

// The kinds of event.
const (
	// Trigger tells a source to take a checkpoint.
	Trigger Kind = iota + 1
	// Arrived says that the thread has read a barrier.
	Arrived
	// Announced says that a timeoutable barrier waits in a remote channel's queue.
	Announced
	// Cancelled says that the thread has read a cancel marker.
	Cancelled
	// AbortNotice says that the coordinator has given a checkpoint up.
	AbortNotice
	// SyncDone follows each Snapshot, with no other event between them.
	SyncDone
	// Timer says that the time given to After has passed.
	Timer
	// Completed says that the coordinator has completed a checkpoint. As in Flink,
	// a subtask is not told so of a savepoint.
	Completed
)

// Upload is what a subtask wrote for one checkpoint.
type Upload struct {
	StateBytes, PersistedBytes int64
	// Took is its async phase. That includes the wait for the last barrier after a
	// Capture, and for the subtasks that share its channel-state file.
	Took time.Duration
	// Writing is the part of that in which storage was busy with its state or its file.
	Writing time.Duration
}

// Subtask is a policy's handle on its subtask, for use inside New and Handle.
// Only the runtime implements it, so it can gain methods. Channels are numbered
// from 0 across all edges; a number out of range fails the run.
type Subtask interface {
	// Now is the time since the job started.
	Now() time.Duration
	// Vertex and Index name the subtask.
	Vertex() string
	Index() int
	// AlignedTimeout is execution.checkpointing.aligned-checkpoint-timeout,
	// which any policy may take as its parameter.
	AlignedTimeout() time.Duration
	// Interval is the time between periodic checkpoints; 0 if there are none.
	// MinPause is the least time from one's completion to the next one's trigger.
	Interval() time.Duration
	MinPause() time.Duration
	// SegmentSize is the largest size of a buffer, and the usual one.
	SegmentSize() int64
	// Option is the text that the job gives for one of the policy's own options.
	// [Option.Get] reads it as a typed value.
	Option(name string) (text string, set bool)

	// Inputs and Outputs count the channels. A source has no inputs.
	Inputs() int
	Outputs() int
	// InputBytes is what has been received on a channel and not yet processed.
	// The data of a local channel waits at its sender.
	InputBytes(in int) int64
	// OutputBytes is what has been written to a channel and not yet sent.
	OutputBytes(out int) int64
	// BytesRead and BytesSent are all that has been processed from a channel, and
	// all that has left on one. Two readings give a rate. A restore sets them back.
	BytesRead(in int) int64
	BytesSent(out int) int64
	// InputAhead is what must be processed before a channel's barrier. It is known
	// once the barrier is Announced or has Arrived.
	InputAhead(in int, id ID) (bytes int64, known bool)
	// OutputAhead is what must be sent before a barrier that has not left yet.
	OutputAhead(out int, id ID) (bytes int64, waiting bool)
	// LastUpload is that of the last checkpoint that the subtask acknowledged. It
	// is zero before the first one, and after a restart.
	LastUpload() Upload

	// RequestBufferSize asks a channel's sender for buffers of a size, as debloating
	// does. It holds from the sender's next buffer on, and 0 takes it back. If
	// debloating asks for less, that holds. A buffer still grows to hold a whole record.
	RequestBufferSize(in int, bytes int64)
	// Resume releases a channel whose blocking barrier has Arrived. On any other
	// channel it does nothing.
	Resume(in int)
	// Promote moves an announced barrier to the head of its channel's queue.
	Promote(in int, id ID)
	// Capture persists the input that is ahead of the checkpoint's barriers: what
	// is here now, and what comes before them later. Call it just before Snapshot.
	Capture(cp Checkpoint)
	// CaptureInput is Capture for one channel, and may come long before Snapshot.
	// The thread stops reading that channel, after the buffer in hand, and goes on
	// with the others. Snapshot then persists what is ahead of the channel's barrier,
	// and reads it again. Use it for a barrier that has overtaken, or been promoted.
	CaptureInput(cp Checkpoint, in int)
	// EndCapture says that the last barrier has arrived. The acknowledgement of
	// a subtask that has captured any input waits for it.
	EndCapture(id ID)
	// Snapshot sends a barrier on each output, in the style that leave gives, and
	// starts the sync phase. Of a checkpoint known to be aborted, it sends cancel
	// markers instead; of one older than the last, nothing. If an operator must
	// flush first, the barriers are sent after that, and so after Handle returns.
	Snapshot(cp Checkpoint, leave func(out int) Style)
	// Overtake persists the data ahead of a timeoutable barrier that has not left
	// yet, and sends it as an overtaking one. It reports whether there was one.
	// In a job on Flink 1.15, which cannot do that, it does nothing and reports false.
	Overtake(out int, id ID) bool
	// Abort declines a checkpoint, stops its capture and sends cancel markers.
	// It releases no channel.
	Abort(id ID)
	// After delivers a Timer event as ordinary mail, unless it is cancelled first.
	After(d time.Duration, tag int) (cancel func())

	sealed()
}
