package model_test

import (
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func failAt(job *model.Job, seconds ...float64) {
	for _, s := range seconds {
		job.Failures = append(job.Failures, model.Failure{At: time.Duration(s * float64(time.Second))})
	}
}

func restored(r *model.Result) model.Checkpoint { return r.Checkpoints[r.Recoveries[0].Checkpoint-1] }

func TestSourcesRewindToTheCheckpoint(t *testing.T) {
	job, _, _ := healthy()
	failAt(job, 30)
	r := run(t, *job)
	within(t, "redone", r.Restarts[0].RedoneRecords-int64(30_000-restored(r).Trigger)/10, -1, 1)
	equal(t, "duplicates", r.Restarts[0].DuplicateRecords, 0)
	within(t, "replay", r.Recoveries[0].Replay, 20, 40)
	equal(t, "drain", r.Recoveries[0].Drain, 0)
	within(t, "records in effect", r.Vertices["sink"].Records, 5990, 6000)
}

func TestPersistedRecordsTakeTheirCostToDrain(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Unaligned = true
	failAt(job, 30)
	r := run(t, *job)
	c, recovery := restored(r), r.Recoveries[0]
	within(t, "replay, less the sink's own input", recovery.Replay-model.Millis(c.Subtasks[1].PersistedBytes/128), 20, 45)
	within(t, "drain, less all persisted records", recovery.Drain-model.Millis(c.PersistedBytes/128), 20, 45)
	equal(t, "finished", recovery.Finished, true)

	failAt(job, 32)
	equal(t, "finished despite a second failure", run(t, *job).Recoveries[0].Finished, false)
}

func TestStateIsReadBack(t *testing.T) {
	job, _, sink := healthy()
	sink.State.Total = 800 * model.MiB
	failAt(job, 30)
	within(t, "replay", run(t, *job).Recoveries[0].Replay, 2020, 2045)
}

// One source's barrier comes at once and the other's behind a queue. What the
// sink reads of the first in between is in its state, and comes again.
func TestAtLeastOnceRepeatsWhatWasReadDuringAlignment(t *testing.T) {
	job, _, sink := pipeline()
	job.Checkpointing.Mode, job.Duration = model.AtLeastOnce, 40*time.Second
	sink.Inputs = append(sink.Inputs, model.Input{From: "trickle", Partition: model.Hash})
	trickle := model.NewVertex("trickle", 1)
	trickle.Rate = []model.Phase{{Rate: 100}}
	job.Vertices = append(job.Vertices, trickle)
	failAt(job, 30)
	r := run(t, *job)
	near(t, "duplicates", r.Restarts[0].DuplicateRecords, int64(restored(r).Subtasks[1].Alignment/10), 5)
	equal(t, "the handling", restored(r).Subtasks[1].Barrier, model.HandledAtLeastOnce)
}

func TestRestartStrategies(t *testing.T) {
	backoff := model.NewJob(0).Restart.ExponentialDelay
	backoff.Jitter, backoff.Multiplier, backoff.Max = 0, 2, 3*time.Second
	resets, givesUp := backoff, backoff
	resets.ResetAfter, givesUp.Attempts = 12*time.Second, 2
	exponential := func(e model.ExponentialDelay) model.RestartStrategy {
		return model.RestartStrategy{ExponentialDelay: e}
	}

	for name, c := range map[string]struct {
		strategy model.RestartStrategy
		delays   []model.Millis // fewer than the failures, and the job has failed
	}{
		"none": {model.RestartStrategy{Type: model.RestartNone}, nil},
		"fixed": {
			model.RestartStrategy{Type: model.RestartFixedDelay, FixedDelay: model.FixedDelay{Attempts: 2, Delay: 500 * ms}},
			[]model.Millis{500, 500},
		},
		"rate": {
			model.RestartStrategy{
				Type:        model.RestartFailureRate,
				FailureRate: model.FailureRate{MaxFailures: 1, Interval: 8 * time.Second, Delay: 200 * ms},
			},
			[]model.Millis{200, 200, 200},
		},
		"exponential":          {exponential(backoff), []model.Millis{1000, 2000, 3000, 3000}},
		"exponential, reset":   {exponential(resets), []model.Millis{1000, 2000, 1000, 2000}},
		"exponential, bounded": {exponential(givesUp), []model.Millis{1000, 2000}},
	} {
		job, _, _ := healthy()
		job.Restart = c.strategy
		failAt(job, 10, 20, 40, 45)
		r := run(t, *job)
		equal(t, name+": failed", r.Outcome == model.JobFailed, len(c.delays) < 4)
		if len(r.Restarts) != len(c.delays) {
			t.Fatalf("%s: %d restarts, want %d", name, len(r.Restarts), len(c.delays))
		}
		for i, delay := range c.delays {
			equal(t, name+": delay and deployment", r.Recoveries[i].At-r.Restarts[i].At, delay+200)
		}
	}
}

func TestWithoutCheckpointsAFailureIsFinal(t *testing.T) {
	job, _, _ := healthy()
	job.Checkpointing.Interval = 0
	failAt(job, 30)
	r := run(t, *job)
	equal(t, "the outcome", r.Outcome, model.JobFailed)
	equal(t, "lag", r.Lag["source"].End, 6000)
}

// 200 GiB would take 85 minutes to upload. A minute's 60 MiB of changes take 1.5 s.
func TestARunningJobHasUploadedItsState(t *testing.T) {
	for name, flush := range map[string]model.BytesPerSecond{"plain": 0, "RocksDB": model.BytesPerSecond(model.GiB)} {
		job, _, sink := healthy()
		job.Duration, job.Checkpointing.Interval, job.Checkpointing.Incremental = 4*time.Minute, time.Minute, true
		job.Cluster.Storage = model.Storage{Latency: 50 * ms, Bandwidth: model.BytesPerSecond(20 * model.MiB)}
		sink.Parallelism = 2
		sink.State = model.State{Total: 200 * model.GiB, Changed: new(model.BytesPerSecond(model.MiB)), Flush: flush}
		r := run(t, *job)
		within(t, name+": the first upload", r.Checkpoints[0].CheckpointedBytes, 1, 60*model.MiB)
		near(t, name+": the second duration", r.Checkpoints[1].Duration, 1550, 5)

		job.Start = model.StartFresh
		equal(t, name+": the first of a fresh job", run(t, *job).Checkpoints[0].Status, model.InProgress)
	}
}

func TestAnEarlyFailureRestoresTheStateFromBeforeTheRun(t *testing.T) {
	job, _, sink := healthy()
	job.Checkpointing.Interval, job.Checkpointing.MinPause = 20*time.Second, 20*time.Second
	sink.State.Total = 800 * model.MiB
	sink.Window = &model.Window{Every: time.Hour, Records: 1000, Cost: time.Second}
	failAt(job, 10)
	r := run(t, *job)
	equal(t, "the restored checkpoint", *r.Restarts[0].Checkpoint, 0)
	within(t, "redone", r.Restarts[0].RedoneRecords, 999, 1001)
	within(t, "replay", r.Recoveries[0].Replay, 2020, 2045)
	within(t, "records in effect, as no window has ended", r.Vertices["sink"].Records, 5990, 6000)

	job.Start = model.StartFresh
	r = run(t, *job)
	equal(t, "a fresh job's checkpoint", r.Restarts[0].Checkpoint, nil)
	within(t, "a fresh job's restore, of no state", r.Recoveries[0].Parts.Restore, 20, 40)
}

// The quick subtask has no input to restore, so it connects while the source still reads its output from storage.
func TestAFlushSendsNoOutputThatIsYetToBeRestored(t *testing.T) {
	job, source, sink := pipeline()
	job.Checkpointing.Unaligned, job.Cluster.TaskManagers, job.Cluster.Storage.Bandwidth = true, 2, 512<<10
	sink.Parallelism, sink.Cost = 2, []time.Duration{ms, us}
	source.TaskManagers, sink.TaskManagers = []int{0}, []int{1, 1}
	failAt(job, 10, 22, 34, 46)
	requireSame(t, run(t, *job), runWith(t.Context(), t, *job, model.Reference))
}
