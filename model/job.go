package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

// Job is all that a run depends on. It is literal: 0 means 0 unless a field
// says otherwise, so start from [NewJob], which fills in the defaults.
type Job struct {
	Seed     uint64
	Duration time.Duration
	// Warmup is the start of the run, which throughput, load and latency leave out.
	Warmup time.Duration

	// Vertices form an acyclic graph, in any order.
	Vertices []Vertex
	// MaxParallelism is the number of key groups; 0 derives it as Flink does.
	MaxParallelism int

	Cluster       Cluster
	Checkpointing Checkpointing
	Buffers       Buffers
	Debloat       Debloat
	Restart       RestartStrategy

	Failures   []Failure
	Savepoints []Savepoint

	// Policy handles barriers. The zero Spec is Flink's choice for Checkpointing.
	Policy barrier.Spec
}

// Failure makes the job fail and restore its last completed checkpoint.
type Failure struct{ At time.Duration }

// Savepoint asks for a savepoint.
type Savepoint struct{ At time.Duration }

// Cluster is the machines that a job runs on.
type Cluster struct {
	// TaskManagers share the slots evenly. With 0 there are as many as the job
	// needs, and each is filled with Slots slots in turn.
	TaskManagers int
	Slots        int
	Network      Network
	Storage      Storage
}

// Network joins the TaskManagers.
type Network struct {
	Latency   time.Duration  // one way
	Bandwidth BytesPerSecond // of each TaskManager, each way; 0 is unlimited
}

// Storage holds checkpoints.
type Storage struct {
	Latency        time.Duration  // paid once for each file
	Bandwidth      BytesPerSecond // of each file; 0 is unlimited
	TotalBandwidth BytesPerSecond // of all files together; 0 is unlimited
}

// Vertex is one of Flink's job vertices: an operator chain with one thread for
// each subtask. One without Inputs is a source. Rates, counts and state are
// totals over its subtasks. Start from [NewVertex].
type Vertex struct {
	Name        string
	Label       string // Flink's own long name, for display
	Parallelism int

	// Cost is the time that one input record takes: one value for all subtasks,
	// or one for each. The least cost is a nanosecond, which none or 0 stands for.
	Cost             []time.Duration
	CostDistribution Distribution
	RecordSize       Bytes   // on the wire, of each record that it emits
	Selectivity      float64 // output records for each input record
	Window           *Window

	State State
	// Sync is how long a snapshot blocks the thread: none, one value for all
	// subtasks, or one for each.
	Sync          []time.Duration
	SyncPerRecord time.Duration // more, for each record since the last snapshot
	Stalls        []Stall

	// Rate is how records arrive in a source's log, in phases by rising At.
	// Nothing arrives before the first. With no phases the log is endless.
	Rate    []Phase
	Backlog int64 // records in the log at the start; needs a Rate

	Inputs []Input
}

// Distribution is how a cost varies from record to record.
type Distribution string

// The distributions of a cost. The empty one is Constant.
const (
	Constant    Distribution = "constant"
	Exponential Distribution = "exponential"
)

// Window fires a burst of event-time timers, one output record each, on a
// subtask's first input record after each period.
type Window struct {
	Every         time.Duration
	Records       int64
	Cost          time.Duration // of each timer
	Interruptible bool          // the operator supports interruptible timers
}

// State is what a vertex uploads at a checkpoint and reads on restore.
type State struct {
	Total Bytes
	// Changed is how fast the state changes, which is all that an incremental
	// checkpoint uploads. With nil, every checkpoint uploads Total.
	Changed *BytesPerSecond
}

// Stall stops a thread, as a garbage collection or an outage does.
type Stall struct {
	At, For time.Duration
	Every   time.Duration // 0 is once
	Subtask *int          // nil is all of them
}

// Phase is a source's arrival rate from At until the next phase.
type Phase struct {
	At   time.Duration
	Rate Rate
}

// Input is an edge into a vertex.
type Input struct {
	From      string
	Partition Partition
	// Weights are each subtask's share of a Hash edge; none is equal shares.
	Weights []float64
	// Keys routes a Hash edge by Flink's key groups, in place of Weights.
	Keys *Keys
	// ForceAligned keeps the edge aligned whatever its partitioner.
	ForceAligned bool
}

// Keys are the integers from 0 to Count-1; key k has weight 1/(k+1)^Zipf.
type Keys struct {
	Count int
	Zipf  float64
}

// Partition is one of Flink's stream partitioners.
type Partition string

// The partitioners. Flink keeps Rescale, Forward and Broadcast edges aligned.
const (
	Hash      Partition = "hash"
	Rebalance Partition = "rebalance"
	Shuffle   Partition = "shuffle"
	Rescale   Partition = "rescale"
	Forward   Partition = "forward"
	Broadcast Partition = "broadcast"
	Global    Partition = "global"
)
