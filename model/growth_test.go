package model_test

import (
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

const mibPerSecond = model.BytesPerSecond(model.MiB)

// growing has 100 MiB of state, and gains 1 MiB a second.
func growing() (job *model.Job, source, sink *model.Vertex) {
	job, source, sink = healthy()
	sink.State = model.State{Total: 100 * model.MiB, Grows: mibPerSecond}
	return job, source, sink
}

// lastSize is that of the last completed checkpoint in MiB, and when it began in seconds.
func lastSize(t *testing.T, job model.Job) (size, at float64) {
	t.Helper()
	for _, c := range run(t, job).Checkpoints {
		if c.Status == model.Completed {
			size, at = float64(c.SizeBytes)/float64(model.MiB), float64(c.Trigger)/1000
		}
	}
	return size, at
}

func TestStateGrows(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*model.Job, *model.Vertex, *model.State)
		want   func(at float64) float64
	}{
		"as stated":      {func(*model.Job, *model.Vertex, *model.State) {}, func(at float64) float64 { return 100 + at }},
		"from nothing":   {func(j *model.Job, _ *model.Vertex, _ *model.State) { j.Start = model.StartFresh }, func(at float64) float64 { return at }},
		"when older":     {func(j *model.Job, _ *model.Vertex, _ *model.State) { j.Age = time.Hour }, func(at float64) float64 { return 3700 + at }},
		"to a limit":     {func(_ *model.Job, _ *model.Vertex, s *model.State) { s.Limit = 120 * model.MiB }, func(float64) float64 { return 120 }},
		"to its TTL":     {func(_ *model.Job, _ *model.Vertex, s *model.State) { s.TTL = 130 * second }, func(float64) float64 { return 130 }},
		"at half a rate": {func(_ *model.Job, _ *model.Vertex, s *model.State) { s.AtRate = 200 }, func(at float64) float64 { return 100 + at/2 }},
		"with the records": {
			func(_ *model.Job, source *model.Vertex, _ *model.State) {
				source.Rate = append(source.Rate, model.Phase{At: 20 * second})
			},
			func(float64) float64 { return 120 },
		},
		"with time": {
			func(_ *model.Job, source *model.Vertex, s *model.State) {
				source.Rate, s.WithTime = append(source.Rate, model.Phase{At: 20 * second}), true
			},
			func(at float64) float64 { return 100 + at },
		},
		"with an endless log": {func(_ *model.Job, source *model.Vertex, _ *model.State) { source.Rate = nil }, func(at float64) float64 { return 102 + at }},
		"once, despite a failure": {
			func(j *model.Job, _ *model.Vertex, _ *model.State) {
				j.Failures = []model.Failure{{At: 20 * second, WorstMoment: true}}
			},
			func(at float64) float64 { return 100 + at },
		},
	} {
		job, source, sink := growing()
		c.change(job, source, &sink.State)
		size, at := lastSize(t, *job)
		near(t, name, size, c.want(at), 1)
	}
}

// A local aggregate passes on far fewer records than it gets. The state behind it still grows as stated.
func TestStateBehindABundleGrowsAsStated(t *testing.T) {
	job, source, _ := growing()
	source.Rate[0].Rate, source.Bundle = 10_000, &model.Bundle{Keys: 50, Local: true}
	job.Table = model.Table{MiniBatch: true, MiniBatchSize: 1000, MiniBatchLatency: time.Minute}
	size, at := lastSize(t, *job)
	near(t, "the growth", size-100, at, 5)
}

func TestAnIncrementalCheckpointUploadsWhatHasBeenAdded(t *testing.T) {
	for name, flush := range map[string]model.BytesPerSecond{"plain": 0, "RocksDB": 1000 * mibPerSecond} {
		job, _, sink := growing()
		job.Checkpointing.Incremental, sink.State.Changed, sink.State.Flush = true, new(mibPerSecond/10), flush
		c := run(t, *job).Checkpoints[2]
		near(t, name+": the upload", c.CheckpointedBytes, 5*model.MiB, 2)
		within(t, name+": the size", c.SizeBytes, 110*model.MiB, 130*model.MiB)
	}
}

func TestStatePastTheJobManagersLimitFailsTheJob(t *testing.T) {
	job, _, sink := growing()
	sink.State.Total, sink.State.Grows, job.Checkpointing.StreamLimit = 3*model.MiB, mibPerSecond/10, 5*model.MiB
	r := run(t, *job)
	within(t, "the first restart", r.Restarts[0].At, 20_000, 25_500)
	equal(t, "its cause", r.Restarts[0].Cause, model.CauseCheckpointDeclined)
	equal(t, "the checkpoint", r.Checkpoints[4].FailureReason, model.ReasonTooLarge)
}

func TestACheckpointCountsItsFiles(t *testing.T) {
	job, source, sink := pipeline()
	source.Parallelism, sink.Parallelism, source.State.Total, sink.State.Total = 4, 4, model.KiB, model.MiB
	equal(t, "the sinks' state and the metadata", run(t, *job).Checkpoints[3].Files, 5)
	job.Checkpointing.Unaligned = true
	equal(t, "with in-flight data, in files of five subtasks", run(t, *job).Checkpoints[3].Files, 7)
}
