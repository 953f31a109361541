package model_test

import (
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func TestARescaledJobCatchesUp(t *testing.T) {
	job, source, _ := halfBusy(model.Hash)
	source.Rate[0].Rate, job.Warmup = 3000, 4*time.Minute
	job.Rescalings = []model.Rescaling{{At: time.Minute, Parallelism: 4, Vertices: []string{"sink"}, Wait: 5 * second}}
	result := run(t, *job)
	r := onlyRecovery(t, result)
	// A minute of 1,000 too many, the redone work and the wait are worked off at 1,000 a second.
	behind := 60_000 + 3*float64(*r.Running) + float64(r.RedoneRecords)
	near(t, "caught up", float64(*r.CaughtUp-*r.Running), behind, 8)
	equal(t, "the cause", r.Cause, model.CauseRescale)
	equal(t, "subtasks in the end", len(result.Checkpoints[len(result.Checkpoints)-2].Subtasks), 6)
	near(t, "the load", result.Vertices["sink"].Busy, 0.75, 2)
	near(t, "records in effect", result.Vertices["sink"].Records, 900_000, 0.1)
}

func TestASavepointLeavesNothingToRedo(t *testing.T) {
	job, _, sink := halfBusy(model.Forward)
	sink.State.Total = 1600 * model.MiB
	job.Rescalings = []model.Rescaling{{At: 36 * second, Parallelism: 4, Vertices: []string{"sink"}, FromSavepoint: true}}
	result := run(t, *job)
	r := onlyRecovery(t, result)
	equal(t, "what is restored", result.Checkpoints[r.Checkpoint-1].Type, model.TypeSavepoint)
	equal(t, "redone records", r.RedoneRecords, 0)
	near(t, "the savepoint, by two subtasks", r.Parts.Detection, 2010, 2)
	near(t, "the restore, by four", r.Parts.Restore, 1030, 2)
}

func TestAFailedSavepointLeavesTheJobAsItIs(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Unaligned, job.Checkpointing.Timeout = true, second
	job.Rescalings = []model.Rescaling{{At: 20 * second, Parallelism: 2, FromSavepoint: true}}
	r := run(t, *job)
	equal(t, "restarts", len(r.Restarts), 0)
	near(t, "throughput", r.Throughput["sink"], 1000, 1)
}

func TestInFlightDataIsDealtOutAgain(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Unaligned, job.Failures = true, []model.Failure{{At: 30 * second}}
	before := onlyRecovery(t, run(t, *job))
	job.Failures, job.Rescalings = nil, []model.Rescaling{{At: 30 * second, Parallelism: 4, Vertices: []string{"sink"}}}
	near(t, "four drain it", onlyRecovery(t, run(t, *job)).Drain-30, (before.Drain-30)/4, 5)
}

func TestRocksDBDownloadsEveryOldSubtaskThatItOverlaps(t *testing.T) {
	job, _, sink := halfBusy(model.Hash)
	job.Checkpointing.Incremental, job.RocksDB.TransferThreads = true, 1
	sink.State = model.State{Total: 1600 * model.MiB, Changed: new(model.BytesPerSecond(0)), Flush: mibPerSecond}
	job.Rescalings = []model.Rescaling{{At: time.Minute, Parallelism: 4}}
	r := run(t, *job)
	near(t, "the restore", onlyRecovery(t, r).Parts.Restore, 2060, 2)
	equal(t, "the next upload", r.Checkpoints[6].CheckpointedBytes, sink.State.Total)
}
