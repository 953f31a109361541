package dump

import (
	"encoding/json"
	"strconv"
	"strings"
)

// The types here hold the fields of Flink's replies that the import reads, and
// no others. A saved dump is written from them, so it cannot hold more.

// Optional is a figure that Flink may not know, and then gives as "NaN", -1 or null.
type Optional struct {
	Value float64
	Known bool
}

// largest is past every true figure, and keeps sums finite.
const largest = 1e17

// UnmarshalJSON takes a number, bare or quoted. Anything else is unknown.
func (o *Optional) UnmarshalJSON(data []byte) error {
	*o = Optional{}
	if x, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && x >= 0 && x < largest {
		*o = Optional{x, true}
	}
	return nil
}

// MarshalJSON writes an unknown figure as Flink does.
func (o Optional) MarshalJSON() ([]byte, error) {
	if !o.Known {
		return []byte(`"NaN"`), nil
	}
	return json.Marshal(o.Value)
}

// Number is a figure that counts as 0 when Flink does not know it. Times are
// milliseconds, and sizes bytes.
type Number float64

// UnmarshalJSON reads what an Optional reads.
func (n *Number) UnmarshalJSON(data []byte) error {
	var o Optional
	err := o.UnmarshalJSON(data)
	*n = Number(o.Value)
	return err
}

// Cluster is /config.
type Cluster struct {
	Version string `json:"flink-version"`
}

// Setting is an item of /jobmanager/config.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// overview is /jobs/overview.
type overview struct {
	Jobs []Listed `json:"jobs"`
}

// Listed is a job as the cluster lists it.
type Listed struct {
	ID    string `json:"jid"`
	Name  string `json:"name"`
	State string `json:"state"`
}

// Job is /jobs/ID.
type Job struct {
	Listed
	Type     string      `json:"job-type,omitempty"`
	Now      Number      `json:"now,omitzero"` // the JobManager's clock
	Vertices []JobVertex `json:"vertices"`
	Plan     Plan        `json:"plan"`
}

// JobVertex is a vertex, with its counters summed.
type JobVertex struct {
	ID               string   `json:"id"`
	Name             string   `json:"name"`
	SlotSharingGroup string   `json:"slotSharingGroupId,omitempty"`
	Parallelism      int      `json:"parallelism"`
	MaxParallelism   int      `json:"maxParallelism,omitempty"`
	Status           string   `json:"status"`
	Duration         Number   `json:"duration"`
	Metrics          Counters `json:"metrics"`
}

// Counters run from a subtask's start.
type Counters struct {
	ReadBytes     Number   `json:"read-bytes"`
	WriteBytes    Number   `json:"write-bytes"`
	ReadRecords   Number   `json:"read-records"`
	WriteRecords  Number   `json:"write-records"`
	ReadComplete  *bool    `json:"read-records-complete,omitempty"`
	WriteComplete *bool    `json:"write-records-complete,omitempty"`
	Backpressured Optional `json:"accumulated-backpressured-time"`
	Idle          Optional `json:"accumulated-idle-time"`
	Busy          Optional `json:"accumulated-busy-time"`
}

// Fetched reports whether the JobManager had the counters. Else it gives zeros.
func (c Counters) Fetched() bool {
	complete := (c.ReadComplete == nil || *c.ReadComplete) && (c.WriteComplete == nil || *c.WriteComplete)
	return complete && float64(c.ReadRecords+c.WriteRecords)+c.Backpressured.Value+c.Idle.Value+c.Busy.Value > 0
}

// Plan is the job's graph. Its nodes are in no order.
type Plan struct {
	Type  string `json:"type,omitempty"`
	Nodes []Node `json:"nodes"`
}

// Node is a vertex of the plan. Of its Description only a few phrases are kept,
// such as a window's length: see [scrubDescription].
type Node struct {
	ID          string  `json:"id"`
	Description string  `json:"description,omitempty"`
	Inputs      []Input `json:"inputs,omitempty"`
}

// Input is an edge into a node.
type Input struct {
	Num      int    `json:"num"`
	From     string `json:"id"`
	Strategy string `json:"ship_strategy"`
}

// JobConfig is /jobs/ID/config.
type JobConfig struct {
	Execution struct {
		RestartStrategy string `json:"restart-strategy"` // in words
	} `json:"execution-config"`
}

// CheckpointConfig is /jobs/ID/checkpoints/config.
type CheckpointConfig struct {
	Mode              string   `json:"mode"`
	Interval          Optional `json:"interval"`
	Timeout           Optional `json:"timeout"`
	MinPause          Optional `json:"min_pause"`
	MaxConcurrent     Optional `json:"max_concurrent"`
	TolerableFailures Optional `json:"tolerable_failed_checkpoints"`
	Unaligned         *bool    `json:"unaligned_checkpoints,omitempty"`
	AlignedTimeout    Optional `json:"aligned_checkpoint_timeout"`
	Changelog         bool     `json:"state_changelog_enabled"`
	StateBackend      string   `json:"state_backend,omitempty"`      // [RocksDB] or empty
	Storage           string   `json:"checkpoint_storage,omitempty"` // [InJobManager], [InFiles] or empty
}

// Exceptions is /jobs/ID/exceptions.
type Exceptions struct {
	History struct {
		Entries []Exception `json:"entries"`
	} `json:"exceptionHistory"`
}

// Exception is a failure of the job. Its Trace is a fixed phrase such as [TooManyFailures],
// the name of a class, or empty.
type Exception struct {
	Time  Number `json:"timestamp,omitzero"`
	Name  string `json:"exceptionName"`
	Trace string `json:"stacktrace"`
}

// Checkpoints is /jobs/ID/checkpoints.
type Checkpoints struct {
	Counts struct {
		Completed Number `json:"completed"`
		Failed    Number `json:"failed"`
		Restored  Number `json:"restored,omitzero"`
	} `json:"counts"`
	History []Checkpoint `json:"history"`
	// Others is not Flink's. It has what is left out of History: savepoints, and older checkpoints.
	Others []Checkpoint `json:"others,omitempty"`
	Latest *struct {
		Failed *Checkpoint `json:"failed"`
	} `json:"latest,omitempty"`
}

// Checkpoint is an item of the history. Its Failure is a fixed phrase such as [Expired], or empty.
type Checkpoint struct {
	ID        int64    `json:"id"`
	Status    string   `json:"status"`
	Savepoint bool     `json:"is_savepoint"`
	Trigger   Number   `json:"trigger_timestamp"`
	Duration  Number   `json:"end_to_end_duration"`
	Size      Number   `json:"state_size"`
	Uploaded  Optional `json:"checkpointed_size,omitzero"`
	Persisted Number   `json:"persisted_data"`
	Failure   string   `json:"failure_message,omitempty"`
}

// Acks is /jobs/ID/checkpoints/details/N/subtasks/VERTEX.
type Acks struct {
	Subtasks []Ack `json:"subtasks"`
}

// Ack is a subtask's part in a checkpoint. It has figures if its Status is "completed".
type Ack struct {
	Index        int      `json:"index"`
	Status       string   `json:"status"`
	Aborted      bool     `json:"aborted"`
	Duration     Number   `json:"end_to_end_duration,omitzero"`
	StartDelay   Number   `json:"start_delay"`
	Size         Number   `json:"state_size"`
	Checkpointed Optional `json:"checkpointed_size"`
	Phases       struct {
		Sync  Number `json:"sync"`
		Async Number `json:"async"`
	} `json:"checkpoint"`
	Alignment struct {
		Duration  Number `json:"duration"`
		Persisted Number `json:"persisted"`
	} `json:"alignment"`
}

// Subtasks is /jobs/ID/vertices/VERTEX.
type Subtasks struct {
	Subtasks []Subtask `json:"subtasks"`
}

// Subtask is a subtask's current attempt.
type Subtask struct {
	Index       int      `json:"subtask"`
	Attempt     Number   `json:"attempt"`
	Duration    Number   `json:"duration"`
	TaskManager string   `json:"taskmanager-id"`
	Metrics     Counters `json:"metrics"`
}

// Backpressure is /jobs/ID/vertices/VERTEX/backpressure: shares of the last minute.
type Backpressure struct {
	Status   string `json:"status"`
	Subtasks []struct {
		Index         int      `json:"subtask"`
		Backpressured Optional `json:"ratio"`
		Busy          Optional `json:"busyRatio"`
	} `json:"subtasks"`
}

// Metric is an item of a reply with metrics. One that sums up a vertex's subtasks
// has Min, Max and Sum. One of a single subtask or TaskManager has Value.
type Metric struct {
	ID    string   `json:"id"`
	Min   Optional `json:"min,omitzero"`
	Max   Optional `json:"max,omitzero"`
	Sum   Optional `json:"sum,omitzero"`
	Value Optional `json:"value,omitzero"`
}

// TaskManagers is /taskmanagers.
type TaskManagers struct {
	List []TaskManager `json:"taskmanagers"`
}

// TaskManager is one of those that hold the job.
type TaskManager struct {
	ID string `json:"id"`
	// Path is its RPC address. It has no host if it runs in the JobManager's process.
	Path      string `json:"path"`
	Slots     Number `json:"slotsNumber"`
	FreeSlots Number `json:"freeSlots"`
	Hardware  struct {
		Cores Number `json:"cpuCores"`
	} `json:"hardware"`
	Metrics Metrics `json:"-"` // from a reply of their own
}
