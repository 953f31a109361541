package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

var (
	reasons = [...]FailureReason{
		coordinator.Expired:   ReasonExpired,
		coordinator.Declined:  ReasonDeclined,
		coordinator.Subsumed:  ReasonSubsumed,
		coordinator.JobFailed: ReasonJobFailed,
		coordinator.RunEnded:  ReasonRunEnded,
	}
	stages = [...]Stage{
		task.StartDelay: StageStartDelay,
		task.Alignment:  StageAlignment,
		task.Sync:       StageSync,
		task.Async:      StageAsync,
	}
	handlings = [...]Handling{
		task.AtLeastOnce:   HandledAtLeastOnce,
		task.Aligned:       HandledAligned,
		task.Unaligned:     HandledUnaligned,
		task.Switched:      HandledSwitched,
		task.ForcedAligned: HandledForcedAligned,
	}
)

func millis(d time.Duration) Millis { return Millis(d.Round(time.Microsecond).Microseconds()) / 1000 }

// describeCheckpoint is the history's entry for a checkpoint that has just ended.
func (s *simulation) describeCheckpoint(cp *coordinator.Checkpoint) Checkpoint {
	c := Checkpoint{
		ID:            int64(cp.ID),
		Type:          TypeCheckpoint,
		Status:        Failed,
		Trigger:       millis(cp.Triggered),
		Duration:      millis(cp.End - cp.Triggered),
		FailureReason: reasons[cp.Reason],
		WaitingFor:    make([]Waiting, 0, len(cp.Acks)-cp.Acked),
		Subtasks:      make([]Subtask, 0, cp.Acked),
	}
	if cp.Savepoint {
		c.Type = TypeSavepoint
	}
	switch cp.Reason {
	case coordinator.Completed:
		c.Status, c.LoggedDuration = Completed, millis(cp.Finalized-cp.Triggered)
	case coordinator.RunEnded:
		c.Status = InProgress
	default:
	}
	for i, ack := range cp.Acks {
		cfg := &s.plan.tasks[i]
		if ack.Snapshot == nil {
			c.WaitingFor = append(c.WaitingFor, Waiting{cfg.Vertex, cfg.Index, stages[s.current.tasks[i].Stage(cp.ID)]})
			continue
		}
		sub := describeSubtask(cfg, ack, cp.Triggered)
		c.SizeBytes += sub.SizeBytes
		c.CheckpointedBytes += sub.CheckpointedBytes
		c.PersistedBytes += sub.PersistedBytes
		c.ProcessedBytes += sub.ProcessedBytes
		c.Subtasks = append(c.Subtasks, sub)
	}
	return c
}

func describeSubtask(cfg *task.Config, ack coordinator.Ack, triggered time.Duration) Subtask {
	persisted := Bytes(ack.PersistedInputBytes + ack.PersistedOutputBytes)
	return Subtask{
		Vertex:               cfg.Vertex,
		Index:                cfg.Index,
		StartDelay:           millis(ack.FirstBarrier - triggered),
		Alignment:            millis(ack.LastBarrier - ack.FirstBarrier),
		SyncStart:            millis(ack.SyncStart - triggered),
		Sync:                 millis(ack.SyncEnd - ack.SyncStart),
		Async:                millis(ack.AsyncEnd - ack.SyncEnd),
		EndToEnd:             millis(ack.At - triggered),
		SizeBytes:            Bytes(ack.StateBytes) + persisted,
		CheckpointedBytes:    Bytes(ack.UploadedBytes) + persisted,
		PersistedBytes:       persisted,
		PersistedInputBytes:  Bytes(ack.PersistedInputBytes),
		PersistedOutputBytes: Bytes(ack.PersistedOutputBytes),
		ProcessedBytes:       Bytes(ack.ProcessedBytes),
		Unaligned:            persisted > 0,
		Barrier:              handlings[ack.Handling],
	}
}
