package model_test

import (
	"slices"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// gaps are the times from each steady checkpoint's trigger, and end, to the next trigger.
func gaps(t *testing.T, job *model.Job) (fromTrigger, fromEnd model.Millis) {
	c := steady(t, run(t, *job))
	return c[1].Trigger - c[0].Trigger, c[1].Trigger - c[0].Trigger - c[0].LoggedDuration
}

func TestSlowCheckpointsArePaced(t *testing.T) {
	job, _, sink := healthy()
	sink.Sync, job.Checkpointing.Interval = []time.Duration{1500 * ms}, time.Second
	_, pause := gaps(t, job)
	within(t, "back to back, the pause", pause, -0.01, 0.01)

	job.Checkpointing.MinPause = 2 * time.Second
	_, pause = gaps(t, job)
	near(t, "the minimum pause", pause, 2000, 0.01)

	job, _, _ = pipeline()
	job.Checkpointing.Interval, job.Checkpointing.MaxConcurrent = time.Second, 3
	interval, _ := gaps(t, job)
	near(t, "with concurrent checkpoints, the interval", interval, 1000, 0.01)
}

func TestTheRPCDelayHoldsUpTheTriggerAndTheAcknowledgement(t *testing.T) {
	job, _, _ := healthy()
	before := steady(t, run(t, *job))[0].Duration
	job.Cluster.RPCDelay = 100 * ms
	near(t, "the further time", steady(t, run(t, *job))[0].Duration-before, 200, 0.05)
}

func TestMissedTicksAreMadeUpFor(t *testing.T) {
	job, _, sink := healthy()
	job.Checkpointing.Interval = time.Second
	undisturbed := len(run(t, *job).Checkpoints)
	sink.Stalls = []model.Stall{{At: 10 * time.Second, For: 20 * time.Second}}
	equal(t, "the number of checkpoints", len(run(t, *job).Checkpoints), undisturbed)
}

func TestAnExpiredCheckpointSaysWhomItWaitedFor(t *testing.T) {
	for phase, slow := range map[model.Stage]func(*model.Job, *model.Vertex){
		model.StageStartDelay: func(_ *model.Job, sink *model.Vertex) { sink.Cost[0] = 20 * ms },
		model.StageSync:       func(_ *model.Job, sink *model.Vertex) { sink.Sync = []time.Duration{2 * time.Second} },
		model.StageAsync:      func(_ *model.Job, sink *model.Vertex) { sink.State.Total = model.GiB },
		model.StageAlignment: func(job *model.Job, _ *model.Vertex) {
			job.Vertices[0].Parallelism = 2
			job.Vertices[0].Stalls = []model.Stall{{At: 14 * time.Second, For: time.Minute, Subtask: new(0)}}
		},
	} {
		job, _, sink := healthy()
		job.Checkpointing.Timeout, job.Checkpointing.TolerableFailures = time.Second, 100
		slow(job, sink)
		c := steady(t, run(t, *job))[0]
		equal(t, "the reason", c.FailureReason, model.ReasonExpired)
		equal(t, "the duration", c.Duration, 1000)
		if !slices.Contains(c.WaitingFor, model.Waiting{Vertex: "sink", Phase: phase}) {
			t.Errorf("it waited for %v, want the sink in %s", c.WaitingFor, phase)
		}
	}
}

func TestTheJobRestartsPastItsTolerableFailures(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Timeout, job.Checkpointing.TolerableFailures = time.Second, 2
	job.Start = model.StartFresh
	r := run(t, *job)
	third := r.Checkpoints[2]
	equal(t, "the restart", r.Restarts[0], model.Restart{
		At: third.Trigger + 1000, Cause: model.CauseCheckpointExpired, Subtasks: 2, RedoneRecords: r.Restarts[0].RedoneRecords,
	})
	near(t, "all is redone", r.Restarts[0].RedoneRecords, int64(third.Trigger)+1000-230+2200, 2)
}

func TestASavepointStaysAlignedAndIsNotRestored(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Unaligned, job.Checkpointing.Interval = true, time.Second
	job.Savepoints = []model.Savepoint{{At: 20 * time.Second}}
	r := run(t, *job)
	i := slices.IndexFunc(r.Checkpoints, func(c model.Checkpoint) bool { return c.Type == model.TypeSavepoint })
	savepoint := r.Checkpoints[i]
	// Each checkpoint before it has cut a buffer short, so less is queued.
	within(t, "duration", savepoint.Duration, 1200, 2320)
	equal(t, "persisted", savepoint.PersistedBytes, 0)
	near(t, "the next checkpoint's trigger", r.Checkpoints[i+1].Trigger, savepoint.Trigger+savepoint.LoggedDuration, 0.001)

	job.Failures = []model.Failure{{At: r.Checkpoints[i+1].Trigger.Duration() + ms}}
	equal(t, "the checkpoint restored", run(t, *job).Recoveries[0].Checkpoint, savepoint.ID-1)
}

func TestASavepointDoesNotWaitForAnAlignedCheckpoint(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Interval, job.Savepoints = time.Second, []model.Savepoint{{At: 20 * time.Second}}
	checkpoints := run(t, *job).Checkpoints
	i := slices.IndexFunc(checkpoints, func(c model.Checkpoint) bool { return c.Type == model.TypeSavepoint })
	equal(t, "its trigger", checkpoints[i].Trigger, 20_000)
}

// The savepoint's barrier never gets through the slow vertex, and the next
// checkpoint's does. The sink must give the first up and yet block for the second.
func TestANewerBarrierStaysBlockedWhenItEndsAnAlignment(t *testing.T) {
	job, _, slow := pipeline()
	slow.Cost = []time.Duration{10 * ms}
	other, sink := model.NewVertex("other", 1), model.NewVertex("join", 1)
	other.Cost, other.RecordSize = []time.Duration{50 * us}, 20
	sink.Cost = []time.Duration{200 * us}
	sink.Inputs = []model.Input{{From: slow.Name, Partition: model.Hash}, {From: "other", Partition: model.Forward}}
	job.Vertices = append(job.Vertices, other, sink)
	job.Checkpointing.Unaligned, job.Checkpointing.Timeout = true, 6*time.Second
	job.Savepoints = []model.Savepoint{{At: 10 * time.Second}}

	all := run(t, *job).Checkpoints
	at := slices.IndexFunc(all, func(c model.Checkpoint) bool { return c.Type == model.TypeSavepoint })
	equal(t, "the savepoint's end", all[at].FailureReason, model.ReasonExpired)
	equal(t, "the next checkpoint's status", all[at+1].Status, model.Completed)
}
