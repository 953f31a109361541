package model

// Result is what one run measured. Its slices and maps are never nil.
type Result struct {
	Policy  string  `json:"policy"`
	Outcome Outcome `json:"outcome"`
	// Detail is Full or Reduced. Only a reduced run has a Reduction.
	Detail    Detail     `json:"detail"`
	Reduction *Reduction `json:"reduction,omitempty"`
	// Throughput is by vertex, after the warm-up, redone work included: records
	// emitted by a source, and processed by the others.
	Throughput map[string]Rate `json:"throughput"`
	// UsefulThroughput counts each record once, however often it was redone.
	UsefulThroughput map[string]Rate `json:"useful_throughput"`
	Vertices         map[string]Load `json:"vertices"`
	Latency          Latency         `json:"latency_ms"`
	// Lag is by source, for those that have a rate.
	Lag map[string]Lag `json:"lag"`
	// Queues are by vertex, for those that have inputs.
	Queues     map[string]Queue `json:"queues"`
	Restarts   []Restart        `json:"restarts"`
	Recoveries []Recovery       `json:"recoveries"`
	// LostRecords were in a sink's transactions that timed out before their commit.
	LostRecords int64        `json:"lost_records"`
	Checkpoints []Checkpoint `json:"checkpoints"` // by rising ID
	// Events is the work that the run took, as [Options.MaxEvents] counts it.
	Events int64 `json:"-"`
}

// Outcome is the state of the job at the end of the run.
type Outcome string

// The outcomes. A job that waits to restart counts as running.
const (
	JobRunning Outcome = "running"
	JobFailed  Outcome = "failed"
)

// Load is how a vertex spent its time after the warm-up: the mean over its
// subtasks, in shares that add up to 1. Time while the job is down is idle.
type Load struct {
	Busy          float64 `json:"busy"`
	Backpressured float64 `json:"backpressured"`
	Idle          float64 `json:"idle"`
	// Busiest is the share of its time in which the busiest subtask was busy.
	Busiest float64 `json:"busiest"`
	// Records is the input records that have taken effect by the end of the run.
	// Those that a restart rolled back do not count; duplicates do.
	Records int64 `json:"records"`
	// Intake is the records that it takes in each second. Only a source's differs from its
	// [Result.Throughput]: what is chained to it may emit more or less than it reads.
	Intake Rate `json:"-"`
}

// Latency is a record's time from a source's emit to the end of its processing
// at a sink, over a sample of those that got there after the warm-up.
type Latency struct {
	P50     Millis `json:"p50"`
	P99     Millis `json:"p99"`
	Samples int    `json:"samples"` // with none, the percentiles are 0
}

// Lag is how many records a source is behind its log.
type Lag struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// CaughtUp is when it first had nothing left to read, after the last time
	// that it was over a second behind; nil if it has not got there.
	CaughtUp *Millis `json:"caught_up_ms"`
	// Series is the lag at even steps, and on both sides of each failure.
	Series []LagPoint `json:"-"`
	// Gained is, at the same moments, how far the subtasks are above their own lowest lag so far.
	// One that works off a backlog adds nothing, and so cannot hide one that falls behind.
	Gained []LagPoint `json:"-"`
}

// Queue is the records that wait for a vertex in network buffers, at its senders or
// at itself. Their sources have read them, so they are no part of a [Lag].
type Queue struct {
	End int64 `json:"end"`
	// AfterWarmup is their number at the end of the warm-up.
	AfterWarmup int64 `json:"-"`
	// Series is their number at even steps.
	Series []LagPoint `json:"-"`
}

// LagPoint is a source's lag, or the length of a queue, at one moment.
type LagPoint struct {
	At      Millis
	Records int64
}

// Restart is one try to bring the job, or some of its failover regions, back.
type Restart struct {
	At    Millis `json:"at_ms"` // when the JobManager knew of the failure
	Cause Cause  `json:"cause"`
	// Subtasks is how many restart.
	Subtasks int `json:"subtasks"`
	// Checkpoint is the one to restore; nil when there is none. 0 is the one that
	// a running job took just before the run: see [StartRunning].
	Checkpoint *int64 `json:"checkpoint"`
	// RedoneRecords is how far the sources rewind.
	RedoneRecords int64 `json:"redone_records"`
	// DuplicateRecords are in the restored state and will come again.
	DuplicateRecords int64 `json:"duplicate_records"`
}

// Cause is why a job failed.
type Cause string

// The causes of a failure.
const (
	CauseFailure            Cause = "failure"          // a task throws, as the job says
	CauseTaskManagerLost    Cause = "taskmanager-lost" // one is killed or falls silent, as the job says
	CauseRescale            Cause = "rescale"
	CauseCheckpointExpired  Cause = "checkpoint-expired"
	CauseCheckpointDeclined Cause = "checkpoint-declined"
	CauseLongPause          Cause = "long-pause" // a stall of a whole TaskManager outlasts the heartbeat
	CauseTransactionTimeout Cause = "transaction-timeout"
)

// Scheduled reports whether the job itself asks for it, so that no setting prevents it.
func (c Cause) Scheduled() bool {
	return c == CauseFailure || c == CauseTaskManagerLost || c == CauseRescale
}

// Recovery is one failure or rescaling, with the restarts that follow from it.
type Recovery struct {
	Cause  Cause  `json:"cause"`
	Failed Millis `json:"failed_at_ms"`
	// Total runs from then until the job has recovered: it has redone its work and, if its
	// sources have rates, has caught up, or is no further behind than it was. It is a lower
	// bound unless Recovered.
	Total     Millis        `json:"total_ms"`
	Recovered bool          `json:"recovered"`
	Parts     RecoveryParts `json:"parts"`
	// Running runs from the failure until every subtask does again, and CaughtUp until all that
	// has arrived is processed. Each is nil if the job did not get there.
	Running  *Millis `json:"running_ms"`
	CaughtUp *Millis `json:"caught_up_ms"`

	Restarts      int   `json:"restarts"`
	Subtasks      int   `json:"subtasks"` // that restart
	RedoneRecords int64 `json:"redone_records"`

	// The rest is of the last restart. Checkpoint is 0 if it restored none of this run.
	Checkpoint int64  `json:"checkpoint"`
	At         Millis `json:"at_ms"` // when the tasks began INITIALIZING
	// Replay is the longest time that a subtask spent INITIALIZING.
	Replay Millis `json:"replay_ms"`
	// Drain runs from At until the last persisted record is processed; it is 0
	// when none was persisted.
	Drain Millis `json:"drain_ms"`
	// Finished is false when a failure or the end of the run cut those two short.
	Finished bool `json:"finished"`
}

// RecoveryParts follow each other, and add up to [Recovery.Total].
type RecoveryParts struct {
	// Detection lasts until the JobManager knows. For a rescaling it is the savepoint.
	Detection Millis `json:"detection_ms"`
	// Restart is the delays, the tries that fail, the wait for slots and the deployment.
	Restart Millis `json:"restart_ms"`
	// Restore lasts until every subtask has its state.
	Restore Millis `json:"restore_ms"`
	// InFlight lasts until the persisted records have been processed.
	InFlight Millis `json:"in_flight_ms"`
	// Redo lasts until the job is as far as it was at the failure.
	Redo Millis `json:"redo_ms"`
	// CatchUp is for the records that have come since.
	CatchUp Millis `json:"catch_up_ms"`
}

// Checkpoint is one checkpoint or savepoint, with the meanings of Flink's REST API.
type Checkpoint struct {
	ID      int64          `json:"id"`
	Type    CheckpointType `json:"type"`
	Status  Status         `json:"status"`
	Trigger Millis         `json:"trigger_ms"`
	// Duration runs until the last acknowledgement, the failure or the end of the run.
	Duration Millis `json:"duration_ms"`
	// LoggedDuration adds the writing of the metadata, as Flink's log does. It is
	// 0 unless the checkpoint completed.
	LoggedDuration    Millis `json:"logged_duration_ms"`
	SizeBytes         Bytes  `json:"size_bytes"`
	CheckpointedBytes Bytes  `json:"checkpointed_bytes"` // newly uploaded
	PersistedBytes    Bytes  `json:"persisted_bytes"`
	ProcessedBytes    Bytes  `json:"processed_bytes"`
	// Files is how many it wrote to storage, its metadata too.
	Files int64 `json:"files"`
	// FailureReason says why it did not complete; it is empty if it did.
	FailureReason FailureReason `json:"failure_reason"`
	WaitingFor    []Waiting     `json:"waiting_for"`
	// Subtasks are those that acknowledged, in the job's order.
	Subtasks []Subtask `json:"subtasks"`
}

// CheckpointType tells checkpoints from savepoints.
type CheckpointType string

// The types of checkpoint.
const (
	TypeCheckpoint CheckpointType = "checkpoint"
	TypeSavepoint  CheckpointType = "savepoint"
)

// Status is how far a checkpoint got.
type Status string

// The statuses of a checkpoint.
const (
	Completed  Status = "completed"
	Failed     Status = "failed"
	InProgress Status = "in_progress"
)

// FailureReason is why a checkpoint did not complete.
type FailureReason string

// The reasons why a checkpoint did not complete.
const (
	ReasonExpired   FailureReason = "expired"
	ReasonDeclined  FailureReason = "declined"
	ReasonTooLarge  FailureReason = "too-large" // see [Checkpointing.StreamLimit]
	ReasonSubsumed  FailureReason = "subsumed"
	ReasonJobFailed FailureReason = "job-failed"
	// ReasonTriggerFailed says that a source's TaskManager did not answer. Flink does not count that as a failure.
	ReasonTriggerFailed FailureReason = "trigger-failed"
	ReasonRunEnded      FailureReason = "run-ended" // it is still in progress
)

// Waiting is a subtask that had not acknowledged when its checkpoint ended.
type Waiting struct {
	Vertex string `json:"vertex"`
	Index  int    `json:"index"`
	Phase  Stage  `json:"phase"`
}

// Stage is the phase of a checkpoint that a subtask is in.
type Stage string

// The stages, in order.
const (
	StageStartDelay Stage = "start-delay" // no barrier or trigger has been processed
	StageAlignment  Stage = "alignment"
	StageSync       Stage = "sync"
	StageAsync      Stage = "async"
)

// Subtask is one subtask's part in a checkpoint.
type Subtask struct {
	Vertex               string `json:"vertex"`
	Index                int    `json:"index"`
	StartDelay           Millis `json:"start_delay_ms"`
	Alignment            Millis `json:"alignment_ms"`
	Sync                 Millis `json:"sync_ms"`
	Async                Millis `json:"async_ms"`
	EndToEnd             Millis `json:"end_to_end_ms"`
	SizeBytes            Bytes  `json:"size_bytes"`
	CheckpointedBytes    Bytes  `json:"checkpointed_bytes"`
	PersistedBytes       Bytes  `json:"persisted_bytes"`
	PersistedInputBytes  Bytes  `json:"persisted_input_bytes"`
	PersistedOutputBytes Bytes  `json:"persisted_output_bytes"`
	ProcessedBytes       Bytes  `json:"processed_bytes"`
	// Unaligned is Flink's flag, which only says that bytes were persisted.
	Unaligned bool     `json:"unaligned"`
	Barrier   Handling `json:"barrier"`
	// SyncStart runs from the trigger to the snapshot. After a switch it is
	// neither the start delay nor the end of the alignment.
	SyncStart Millis `json:"sync_start_ms"`
}

// Handling is what a subtask did with a checkpoint's barriers.
type Handling string

// The ways to handle barriers.
const (
	HandledAligned       Handling = "aligned"
	HandledUnaligned     Handling = "unaligned"
	HandledSwitched      Handling = "switched"
	HandledForcedAligned Handling = "forced-aligned"
	HandledAtLeastOnce   Handling = "at-least-once"
)
