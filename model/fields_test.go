package model_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/model"
)

// These tests find a field of a vertex that some part of the model has not heard of.

func TestNoNumberOfAVertexMayBeNegative(t *testing.T) {
	for _, field := range randomjob.Fields() {
		job, value := field.Draw()
		switch {
		case value.CanInt():
			value.SetInt(-1)
		case value.CanFloat():
			value.SetFloat(-1)
		default:
			continue
		}
		if job.Validate() == nil {
			t.Errorf("a %s of -1 is valid; check it in validate_vertex.go or validate_operators.go", field.Path)
		}
	}
}

// A reduced run keeps the subtasks of the bottleneck apart, and finds it by this estimate.
func TestTheEstimateOfARecordsTimeKnowsEachOperator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job, source, sink := pipeline()
		drawn := randomjob.Draw(t).Vertices[0]
		drawn.Name, drawn.Inputs, drawn.Parallelism = sink.Name, sink.Inputs, 1
		*sink, source.Parallelism = steadyPart(drawn), 1
		job.Duration, job.Warmup, job.Checkpointing.Interval = 4*time.Second, 0, time.Hour
		estimate := model.SecondsPerRecord(*job, *sink, sink.Cost[0])
		if measured := 1 / float64(run(t, *job).Throughput[sink.Name]); math.Abs(measured/estimate-1) > 0.3 {
			t.Fatalf("a record takes %.3g s, but secondsPerRecord in flow.go says %.3g s, for %+v", measured, estimate, *sink)
		}
	})
}

// steadyPart takes out what only a source has, and what the estimate leaves out on purpose:
// the work that comes with time, with chance, or with the number of keys.
func steadyPart(v model.Vertex) model.Vertex {
	v.Rate, v.Backlog, v.Splits, v.IdleTimeout, v.Legacy, v.FirstRead = nil, 0, nil, 0, false, 0
	v.Cost, v.Selectivity, v.TaskManagers, v.ChannelStateFiles = v.Cost[:1], 1, nil, nil
	v.Window, v.Bundle, v.Stalls, v.TransactionTimeout = nil, nil, nil, 0
	if v.Batch != nil {
		v.Batch.Every = 0
	}
	if v.Async != nil { // alone, since its calls go on while another operator holds the thread
		alone := model.NewVertex(v.Name, 1)
		alone.Inputs, alone.Cost, alone.Async = v.Inputs, v.Cost, v.Async
		alone.Async.Spread = 0
		return alone
	}
	return v
}
