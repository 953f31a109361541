// Package model is the simulated Flink: describe a [Job], [Run] it, and read
// the [Result].
//
//	job := model.NewJob(time.Minute)
//	job.Checkpointing.Interval = 5 * time.Second
//	count := model.NewVertex("count", 2)
//	count.Cost = []time.Duration{time.Millisecond}
//	count.Inputs = []model.Input{{From: "events", Partition: model.Hash}}
//	job.Vertices = []model.Vertex{model.NewVertex("events", 2), count}
//	result, err := model.Run(ctx, job, model.Options{})
//
// A run does no I/O, reads no wall clock and starts no goroutine, so one Job
// gives one Result on every machine. Runs may go on side by side.
//
// The structs here gain fields in later releases: set them by name.
package model
