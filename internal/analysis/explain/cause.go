package explain

// Cause is why a step took its time.
type Cause string

// The causes. Their names are in the JSON.
const (
	QueuedBarrier     Cause = "queued-barrier"
	Alignment         Cause = "alignment"
	ForcedAligned     Cause = "forced-aligned"
	AlignedTimeout    Cause = "aligned-timeout"
	BlockedThread     Cause = "blocked-thread"
	Timers            Cause = "window-timers"
	LongRecord        Cause = "busy-thread"
	Stall             Cause = "stall"
	LostTaskManager   Cause = "lost-taskmanager"
	TooLarge          Cause = "too-large"
	Sync              Cause = "sync"
	Upload            Cause = "upload"
	SharedFile        Cause = "shared-file-upload"
	EarlierCheckpoint Cause = "earlier-checkpoint"
	Deadlock          Cause = "deadlock"
	Recovery          Cause = "recovery"
	AsyncQueue        Cause = "async-queue"
	Flush             Cause = "flush"
	FullBatch         Cause = "full-batch"
	Commit            Cause = "commit"
	CheckpointLock    Cause = "checkpoint-lock"
	BufferCost        Cause = "buffer-cost"
	Network           Cause = "network"
	Policy            Cause = "policy"
	Overhead          Cause = "overhead"
)

var titles = map[Cause]string{
	QueuedBarrier:     "queued barrier",
	Alignment:         "alignment on a slow input",
	ForcedAligned:     "forced-aligned edge",
	AlignedTimeout:    "aligned timeout",
	BlockedThread:     "blocked thread",
	Timers:            "thread blocked by timers",
	LongRecord:        "busy thread",
	Stall:             "stalled thread",
	LostTaskManager:   "lost TaskManager",
	TooLarge:          "too large",
	Sync:              "sync phase",
	Upload:            "upload to storage",
	SharedFile:        "upload of a shared file",
	EarlierCheckpoint: "earlier checkpoint",
	Deadlock:          "deadlock",
	Recovery:          "recovery",
	AsyncQueue:        "full asynchronous queue",
	Flush:             "flush",
	FullBatch:         "sink sending a batch",
	Commit:            "slow commit",
	CheckpointLock:    "legacy source's lock",
	BufferCost:        "handling of buffers",
	Network:           "network",
	Policy:            "policy's own wait",
	Overhead:          "overhead",
}

// Title is the cause in a few words, in lower case.
func (c Cause) Title() string { return titles[c] }

// Queued reports whether the barrier waited behind data.
func (c Cause) Queued() bool { return c == QueuedBarrier || c == Alignment || c == ForcedAligned }

// Kind counts all waits behind data as one cause.
func (c Cause) Kind() Cause {
	if c.Queued() {
		return QueuedBarrier
	}
	return c
}
