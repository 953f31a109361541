package model_test

import (
	"math"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// pipeline is a source with an endless log and a sink of 1 ms a record, on one
// local channel. That holds 9 full buffers of 256 records, less what the sink
// has read of the first: between 2.05 and 2.3 s of work.
func pipeline() (job *model.Job, source, sink *model.Vertex) {
	job = new(model.NewJob(time.Minute))
	job.Checkpointing.Interval = 5 * time.Second
	job.Vertices = []model.Vertex{model.NewVertex("source", 1), model.NewVertex("sink", 1)}
	source, sink = &job.Vertices[0], &job.Vertices[1]
	source.RecordSize = 128
	sink.Cost = []time.Duration{ms}
	sink.Inputs = []model.Input{{From: "source", Partition: model.Hash}}
	return job, source, sink
}

// healthy is pipeline with 100 records a second, so that nothing queues.
func healthy() (job *model.Job, source, sink *model.Vertex) {
	job, source, sink = pipeline()
	source.Rate = []model.Phase{{Rate: 100}}
	return job, source, sink
}

// within fails unless got is from low to high.
func within[T ~float64 | ~int64 | ~int](t *testing.T, what string, got, low, high T) {
	t.Helper()
	if inside := got >= low && got <= high; !inside { // so that NaN fails
		t.Errorf("%s is %v, want %v to %v", what, got, low, high)
	}
}

// near fails unless got is within a percentage of want.
func near[T ~float64 | ~int64 | ~int](t *testing.T, what string, got, want T, percent float64) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= float64(want)*percent/100) {
		t.Errorf("%s is %v, want %v ± %v%%", what, got, want, percent)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// steady is the checkpoints that were triggered after 15 s and have ended.
func steady(t *testing.T, r *model.Result) (checkpoints []model.Checkpoint) {
	t.Helper()
	for _, c := range r.Checkpoints {
		if c.Trigger > 15_000 && c.Status != model.InProgress {
			checkpoints = append(checkpoints, c)
		}
	}
	if len(checkpoints) < 2 {
		t.Fatalf("only %d checkpoints ended after the warm-up", len(checkpoints))
	}
	return checkpoints
}
