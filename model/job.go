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
	// Start says whether the job has a checkpoint to build on.
	Start Start
	// Age is how long its state has grown before the run, at the job's steady rates.
	Age time.Duration

	// Vertices form an acyclic graph, in any order.
	Vertices []Vertex
	// MaxParallelism is the number of key groups; 0 derives it as Flink does.
	MaxParallelism int

	Cluster       Cluster
	Checkpointing Checkpointing
	Buffers       Buffers
	Debloat       Debloat
	Restart       RestartStrategy
	Failover      Failover
	Table         Table
	RocksDB       RocksDB
	// WatermarkInterval is how often a source emits a watermark; 0 is never.
	// Watermarks are simulated only on their way to an operator that needs them.
	WatermarkInterval time.Duration

	Failures []Failure
	// MeanTimeBetweenFailures, if not 0, has a task throw at random times.
	MeanTimeBetweenFailures time.Duration
	Savepoints              []Savepoint
	Rescalings              []Rescaling

	// Policy handles barriers. The zero Spec is Flink's choice for Checkpointing.
	Policy barrier.Spec
	// PolicyOptions sets the policy's own options, spelt as in a scenario file.
	PolicyOptions map[string]string
}

// Start is the state in which a run finds its job.
type Start string

// The ways to start. The empty one is StartRunning.
const (
	// StartRunning is a job that has been running: its state is there, and uploaded.
	StartRunning Start = "running"
	// StartFresh is a job with no checkpoint, so its first one uploads all its state.
	// State that grows starts at nothing.
	StartFresh Start = "fresh"
)

// Cluster is the machines that a job runs on.
type Cluster struct {
	// TaskManagers share the slots evenly. With 0 there are as many as the job
	// needs, and each is filled with Slots slots in turn.
	TaskManagers int
	Slots        int
	Network      Network
	Storage      Storage

	// Cores is the processors that the subtasks of one TaskManager share; 0 is
	// as many as they can use.
	Cores float64
	// BufferCost is the time that a subtask computes for each buffer or barrier
	// that it reads.
	BufferCost time.Duration
	// RPCDelay is how much longer than on idle machines a checkpoint's trigger, an acknowledgement
	// or a notice takes.
	RPCDelay time.Duration

	LoadBalance LoadBalance
	// Flink leaves two things to chance: which TaskManager gets a slot, and which
	// subtasks share a channel-state file. The model goes in order, unless these
	// ask it to draw from the seed.
	RandomSlots, RandomFiles bool
}

// LoadBalance is Flink's taskmanager.load-balance.mode.
type LoadBalance string

// The load-balance modes. The empty one is BalanceNone.
const (
	BalanceNone         LoadBalance = "NONE"
	BalanceSlots        LoadBalance = "SLOTS"
	BalanceMinResources LoadBalance = "MIN_RESOURCES"
	BalanceTasks        LoadBalance = "TASKS"
)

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
//
// A record passes the chain in this order, skipping what is not set: Cost and
// Selectivity, Bundle, Async, Batch, and then each output edge. The results of
// a Window join in before the Bundle.
type Vertex struct {
	Name        string
	Label       string // Flink's own long name, for display
	Parallelism int
	// MaxParallelism is the number of the vertex's key groups; 0 is the job's.
	MaxParallelism int

	// Cost is the time that one input record takes: one value for all subtasks,
	// or one for each. The least cost is a nanosecond, which none or 0 stands for.
	Cost             []time.Duration
	CostDistribution Distribution
	RecordSize       Bytes   // on the wire, of each record that it emits
	Selectivity      float64 // output records for each input record
	// Waiting is the share of the vertex's costs in which it waits, as for a
	// database, and so needs none of the [Cluster.Cores]. It computes for the rest.
	Waiting float64

	Window *Window
	Bundle *Bundle
	Async  *Async
	Batch  *Batch
	// Commit is how long the thread blocks when it hears that a checkpoint is
	// complete, for each checkpoint that it has not committed yet.
	Commit time.Duration
	// Committer says that the chain holds the committer of a sink of Flink's Sink
	// API. Some versions keep all edges upstream of it aligned: see [SinkEdges].
	Committer bool
	// Guarantee is the delivery guarantee of the chain's sink; "" is not known.
	// TransactionTimeout is how long one of its transactions may stay open; 0 is
	// not known. Only a timeout that is known is simulated.
	Guarantee          Guarantee
	TransactionTimeout time.Duration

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
	// Splits are the log's partitions, which are dealt to the subtasks in turn.
	// With none, each subtask has an equal share.
	Splits []Split
	// IdleTimeout, if not 0, is Flink's withIdleness. Without it, a split that gets no
	// records, or a subtask that gets no split, holds the watermark back.
	IdleTimeout time.Duration
	// Legacy makes the source a SourceFunction. It holds the checkpoint lock while
	// it emits, also when it waits for a buffer, and it has no overdraft.
	Legacy bool
	// FirstRead is the records that a Legacy source reads before it first lets go
	// of the lock, as the snapshot of a table does in old CDC connectors.
	FirstRead int64

	// SlotSharingGroup names the vertices that may share slots; "" is "default".
	SlotSharingGroup string
	// TaskManagers pins each subtask to a TaskManager, counted from 0.
	TaskManagers []int
	// ChannelStateFiles pins each subtask to a channel-state file: the subtasks
	// of one TaskManager that have the same number share one.
	ChannelStateFiles []int

	Inputs []Input
}

// Guarantee is a sink's delivery guarantee.
type Guarantee string

// The delivery guarantees. Only an exactly-once sink opens transactions.
const (
	GuaranteeExactlyOnce Guarantee = "exactly-once"
	GuaranteeAtLeastOnce Guarantee = "at-least-once"
	GuaranteeNone        Guarantee = "none"
)

// Distribution is how a cost varies from record to record.
type Distribution string

// The distributions of a cost. The empty one is Constant.
const (
	Constant    Distribution = "constant"
	Exponential Distribution = "exponential"
)

// State is what a vertex uploads at a checkpoint and reads on restore.
type State struct {
	Total Bytes
	// Changed is how fast the state changes, which is all that an incremental
	// checkpoint uploads. With nil, every checkpoint uploads Total.
	Changed *BytesPerSecond
	// Flush, if not 0, keeps the state in RocksDB: it is how fast one subtask
	// writes a memtable to its local disk. Changed is then how fast memtables
	// fill. The sync phase flushes them, and an incremental checkpoint uploads
	// the new files, those of compactions too.
	Flush BytesPerSecond

	// Grows is how fast the state does while the vertex gets AtRate records a second. So each
	// record adds to it, and a failure takes that back. An AtRate of 0 is what the vertex gets
	// at the sources' last rates. With WithTime, it grows by the clock instead.
	Grows    BytesPerSecond
	AtRate   Rate
	WithTime bool
	// The state stops growing at Limit, or when it holds what came within TTL. 0 is never.
	Limit Bytes
	TTL   time.Duration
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

// Split is one partition of a source's log.
type Split struct {
	// Share is its part of the source's Rate and Backlog, relative to the others.
	Share float64
	// Backlog is how many more records it holds at the start.
	Backlog int64
}

// Input is an edge into a vertex.
type Input struct {
	From      string
	Partition Partition
	// Weights are each subtask's share of a Hash or Custom edge. With none, a Hash
	// edge's follow the receiver's key groups, and a Custom edge's are equal.
	Weights []float64
	// Keys routes a Hash edge by Flink's key groups, in place of Weights.
	Keys *Keys
	// ForceAligned keeps the edge aligned whatever its partitioner.
	ForceAligned bool
	// InSink marks an edge inside a sink, from its writer on to a compactor or a
	// committer. Whether that stays aligned depends on the version: see [SinkEdges].
	InSink bool

	// Cost is the time that a record of this input takes, given as [Vertex.Cost]
	// is. With none, it is the vertex's.
	Cost []time.Duration
	// Silent records only update the receiver's state, and make no output: as rules
	// do, or the input of a join that is ahead of the other.
	Silent bool
	// RecordSize is that of this edge's records; 0 is the sender's.
	RecordSize Bytes
	// Selectivity is the records on this edge for each record that the sender
	// emits, as after a filter or on a side output. With nil it is 1.
	Selectivity *float64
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
	// Custom is a partitioner of the user's own. It routes as Hash does, but has no key groups.
	Custom Partition = "custom"
)
