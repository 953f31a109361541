package model

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

var (
	reasons = [...]FailureReason{
		coordinator.Expired:       ReasonExpired,
		coordinator.Declined:      ReasonDeclined,
		coordinator.TooLarge:      ReasonTooLarge,
		coordinator.TriggerFailed: ReasonTriggerFailed,
		coordinator.Subsumed:      ReasonSubsumed,
		coordinator.JobFailed:     ReasonJobFailed,
		coordinator.RunEnded:      ReasonRunEnded,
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

func millis(d time.Duration) Millis { return units.ToMillis[Millis](d) }

// describeCheckpoint is the history's entry for a checkpoint that has just ended.
func (s *simulation) describeCheckpoint(cp *coordinator.Checkpoint) Checkpoint {
	acked := 0
	for i, ack := range cp.Acks {
		if ack.Snapshot != nil {
			acked += s.plan.Subtasks[i].Weight
		}
	}
	c := Checkpoint{
		ID:            int64(cp.ID),
		Type:          TypeCheckpoint,
		Status:        Failed,
		Trigger:       millis(cp.Triggered),
		Duration:      millis(cp.End - cp.Triggered),
		FailureReason: reasons[cp.Reason],
		WaitingFor:    make([]Waiting, 0, len(s.plan.ClassOf)-acked),
		Subtasks:      make([]Subtask, 0, acked),
	}
	if cp.Savepoint {
		c.Type = TypeSavepoint
	}
	switch cp.Reason {
	case coordinator.Completed:
		c.Status, c.LoggedDuration, c.Files = Completed, millis(cp.Finalized-cp.Triggered), 1
	case coordinator.RunEnded:
		c.Status = InProgress
	default:
	}
	shared := make([]bool, len(s.plan.ClassOf)) // by channel-state file: it has been counted
	for id, i := range s.plan.ClassOf {
		ack, vertex, index := cp.Acks[i], s.plan.tasks[i].Vertex, s.plan.Real.Subtasks[id].Index
		if ack.Snapshot == nil {
			c.WaitingFor = append(c.WaitingFor, Waiting{vertex, index, stages[s.current.tasks[i].Stage(cp.ID)]})
			continue
		}
		sub := describeSubtask(vertex, index, ack, cp.Triggered)
		c.SizeBytes += sub.SizeBytes
		c.CheckpointedBytes += sub.CheckpointedBytes
		c.PersistedBytes += sub.PersistedBytes
		c.ProcessedBytes += sub.ProcessedBytes
		c.Subtasks, c.Files = append(c.Subtasks, sub), c.Files+ack.UploadedFiles
		if file := s.plan.Real.Subtasks[id].File; ack.WroteFile && !shared[file] {
			shared[file], c.Files = true, c.Files+1
		}
	}
	return c
}

func describeSubtask(vertex string, index int, ack coordinator.Ack, triggered time.Duration) Subtask {
	persisted := Bytes(ack.PersistedInputBytes + ack.PersistedOutputBytes)
	return Subtask{
		Vertex:               vertex,
		Index:                index,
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
