package model_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func ExampleRun() {
	count := model.NewVertex("count", 2)
	count.Cost = []time.Duration{time.Millisecond}
	count.Inputs = []model.Input{{From: "events", Partition: model.Hash, Weights: []float64{2, 3}}}

	job := model.NewJob(time.Minute)
	job.Vertices = []model.Vertex{model.NewVertex("events", 2), count}
	job.Checkpointing.Interval = 10 * time.Second

	for _, unaligned := range []bool{false, true} {
		job.Checkpointing.Unaligned = unaligned
		result, err := model.Run(context.Background(), job, model.Options{})
		if err != nil {
			log.Fatal(err)
		}
		c := result.Checkpoints[2]
		fmt.Printf("%s: %.0f s, %.1f MiB in flight\n", result.Policy, c.Duration/1000, float64(c.PersistedBytes)/(1<<20))
	}
	// Output:
	// aligned: 6 s, 0.0 MiB in flight
	// unaligned: 0 s, 0.6 MiB in flight
}
