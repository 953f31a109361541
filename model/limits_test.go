package model_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

const month = 30 * 24 * time.Hour

func TestAbsurdJobsAreRefusedWithTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		change func(job *model.Job, source, sink *model.Vertex)
		says   string
	}{
		"no cost": {func(_ *model.Job, source, sink *model.Vertex) { source.Cost, sink.Cost = nil, nil }, "give it a cost"},
		"a checkpoint every 10 ms for a month": {func(job *model.Job, _, _ *model.Vertex) {
			job.Duration, job.Checkpointing.Interval = month, 10*ms
		}, "259 million checkpoints"},
		"a checkpoint of many subtasks every second": {func(job *model.Job, source, _ *model.Vertex) {
			job.Duration, job.Checkpointing.Interval = month, time.Second
			source.Parallelism, source.Rate = 100, []model.Phase{{Rate: 1}}
		}, "million rows"},
		"records of a gigabyte": {func(_ *model.Job, source, _ *model.Vertex) { source.RecordSize = model.GiB }, "record-size"},
		"a flush every millisecond for a month": {func(job *model.Job, source, _ *model.Vertex) {
			job.Duration, job.Buffers.Timeout, source.Rate = month, ms, []model.Phase{{Rate: 1}}
		}, "flushes"},
		"a policy's timer every nanosecond": {func(job *model.Job, _, _ *model.Vertex) {
			job.Policy = spec(false, func(s barrier.Subtask, _ barrier.Event) { s.After(1, 0) })
		}, `timers of policy "broken"`},
	} {
		t.Run(name, func(t *testing.T) {
			job, source, sink := pipeline()
			c.change(job, source, sink)
			_, err := model.Run(t.Context(), *job, model.Options{})
			requireError(t, err, model.ErrLimit, c.says)
		})
	}
}

func TestTheBoundOnEventsCanBeSet(t *testing.T) {
	job, _, _ := pipeline()
	_, err := model.Run(t.Context(), *job, model.Options{MaxEvents: 100})
	requireError(t, err, model.ErrLimit, "past the bound of 100,", "raise the bound")
}

func TestARunStopsWithItsContext(t *testing.T) {
	job, _, _ := pipeline()
	job.Duration = 24 * time.Hour
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reached time.Duration
	_, err := model.Run(ctx, *job, model.Options{Progress: func(now time.Duration) {
		reached = now
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || reached > time.Hour {
		t.Errorf("it stopped at %v with %v", reached, err)
	}
}
