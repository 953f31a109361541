package model

import "time"

// Failure is one that a scenario brings about. With no TaskManager, a task throws.
type Failure struct {
	At time.Duration
	// WorstMoment delays the failure until one more checkpoint has completed, and the next one is
	// just about to complete or has failed. A failure then undoes the most work.
	WorstMoment bool
	// Vertex and Subtask name the task that throws. With no Vertex, it is one of the
	// largest failover region.
	Vertex  string
	Subtask int

	// TaskManager, counted from 0, is killed or, with SilentFor, answers nothing for so long.
	TaskManager *int
	SilentFor   time.Duration
	// BackAfter is the time until a replacement TaskManager has registered. With nil, a killed
	// TaskManager is replaced at once, and a silent one never.
	BackAfter *time.Duration
}

// Savepoint asks for a savepoint.
type Savepoint struct{ At time.Duration }

// Rescaling restarts the job with another parallelism.
type Rescaling struct {
	At          time.Duration
	Parallelism int
	Vertices    []string // that get it; with none, all do
	// FromSavepoint stops the job with a savepoint first. Otherwise it goes back to its
	// last checkpoint, as under the adaptive scheduler.
	FromSavepoint bool
	// Wait is how long the job is down before it is deployed again.
	Wait time.Duration
}

// Failover is Flink's options for what follows a failure, beside the [RestartStrategy].
type Failover struct {
	// Full restarts the whole job, and not only the failover regions that have failed.
	Full bool
	// LocalRecovery keeps a copy of each subtask's state on its TaskManager.
	LocalRecovery bool
	// SlotTimeout is how long a restart waits for a TaskManager before it fails; 0 is for ever.
	SlotTimeout time.Duration
	Heartbeat   Heartbeat

	// OutputDownstream restores a sender's persisted output as its receiver's input. Only with
	// that can DuringRecovery let checkpoints start before the input has been processed.
	OutputDownstream, DuringRecovery bool
	// PromptCheckpoint tries the first checkpoint after a restart as soon as one task runs, as
	// Flink 2.3 does. Older versions wait for a random part of the interval.
	PromptCheckpoint bool
}

// Heartbeat is how the JobManager finds that a TaskManager is gone.
type Heartbeat struct {
	Interval, Timeout time.Duration
	// Refusals is how many heartbeats in a row must fail to connect. Below 1, only the Timeout counts.
	Refusals int
}
