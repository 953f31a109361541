package model

import "time"

// Checkpointing is Flink's execution.checkpointing options.
type Checkpointing struct {
	Interval          time.Duration // 0 is no periodic checkpoints
	Mode              Mode
	Timeout           time.Duration
	MinPause          time.Duration
	MaxConcurrent     int
	TolerableFailures int

	Unaligned           bool // as in Flink, it has no effect under AtLeastOnce
	AlignedTimeout      time.Duration
	InterruptibleTimers bool
	SubtasksPerFile     int // that share one channel-state file
	SinkEdges           SinkEdges
	// InputsOnlySwitch leaves a barrier in its output queue past the AlignedTimeout, as
	// Flink 1.15 does. It can turn unaligned only once it has reached its receiver.
	InputsOnlySwitch bool

	Incremental     bool
	InlineThreshold Bytes // state up to this size travels in the acknowledgement
	// StreamLimit, if not 0, fails a checkpoint in which one file would be larger. That is so
	// where checkpoints go to the JobManager's memory.
	StreamLimit Bytes
}

// SinkEdges says which edges a sink with a committer keeps aligned. It is no
// option of Flink's, but follows from its version.
type SinkEdges string

// The edges that a sink keeps aligned.
const (
	// SinkEdgesInside is those with [Input.InSink], as in Flink 2.2.
	SinkEdgesInside SinkEdges = ""
	// SinkEdgesUpstream adds all edges upstream of a [Vertex.Committer], as in Flink 1.20.1.
	SinkEdgesUpstream SinkEdges = "upstream"
	// SinkEdgesNone is for versions that had no such rule.
	SinkEdgesNone SinkEdges = "none"
)

// Mode is Flink's checkpointing mode.
type Mode string

// The checkpointing modes.
const (
	ExactlyOnce Mode = "EXACTLY_ONCE"
	AtLeastOnce Mode = "AT_LEAST_ONCE"
)

// Buffers is Flink's network buffers. Flink 2.x has fixed the four counts.
type Buffers struct {
	SegmentSize     Bytes
	PerChannel      int // exclusive buffers of a remote channel
	FloatingPerGate int
	MaxPerChannel   int // buffers in one subpartition that stop its task
	Overdraft       int
	// RequiredPerGate bounds a gate's exclusive buffers; 0 is no bound.
	RequiredPerGate int

	// Timeout is the flush interval; 0 flushes after every record.
	Timeout        time.Duration
	TimeoutEnabled bool // without it, only full buffers and barriers flush

	// Adaptive sends each record of a rebalance or rescale edge to the least loaded of the
	// next Traverse channels, and not to each in turn.
	Adaptive bool
	Traverse int
}

// Debloat is Flink's buffer debloating.
type Debloat struct {
	Enabled          bool
	Target, Period   time.Duration
	Samples          int
	ThresholdPercent int
	MinSize          Bytes
	StartingSize     Bytes // Flink 1.x starts at the segment size
	// Rigid keeps a buffer at its debloated size when the sender has no other left, as
	// before Flink 1.19. Later versions let it grow, so that the thread need not block.
	Rigid bool
}

// Table is Flink's table.exec options, for each [Bundle] and [Async] of a SQL job.
type Table struct {
	// Without MiniBatch, a mini-batch is flushed after every record.
	MiniBatch        bool
	MiniBatchSize    int64 // records of one subtask; 0 is no bound
	MiniBatchLatency time.Duration

	LookupCapacity  int
	LookupUnordered bool
}

// RocksDB is Flink's state.backend.rocksdb options, for each [State] with a Flush.
type RocksDB struct {
	WriteBuffer     Bytes // the size at which a memtable is flushed without a checkpoint
	TransferThreads int   // the files that a subtask uploads or downloads at a time
}

// RestartStrategy is Flink's restart-strategy options. Only the part that Type
// names is read.
type RestartStrategy struct {
	Type             RestartType
	FixedDelay       FixedDelay
	FailureRate      FailureRate
	ExponentialDelay ExponentialDelay
}

// RestartType names a restart strategy.
type RestartType string

// The restart strategies.
const (
	// RestartDefault is exponential delay with checkpointing on, else none.
	RestartDefault          RestartType = ""
	RestartNone             RestartType = "none"
	RestartFixedDelay       RestartType = "fixed-delay"
	RestartFailureRate      RestartType = "failure-rate"
	RestartExponentialDelay RestartType = "exponential-delay"
)

// FixedDelay restarts a job Attempts times in all.
type FixedDelay struct {
	Attempts int
	Delay    time.Duration
}

// FailureRate restarts a job until it fails over MaxFailures times in Interval.
type FailureRate struct {
	MaxFailures     int
	Interval, Delay time.Duration
}

// ExponentialDelay waits longer after each failure, until the job has run for
// ResetAfter without one.
type ExponentialDelay struct {
	Initial, Max       time.Duration
	Multiplier, Jitter float64
	ResetAfter         time.Duration
	Attempts           int // before a reset
}
