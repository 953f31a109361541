package model_test

import (
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// The sink frees a buffer every 256 ms. A trigger waits half of that, and then
// loses the race for the lock a third of the time, which adds another half.
func TestLegacyLockIsUnfair(t *testing.T) {
	job, source, _ := pipeline()
	source.Legacy = true
	job.Duration, job.Checkpointing.Interval, job.Checkpointing.Unaligned = 30*time.Minute, 5013*ms, true
	checkpoints := steady(t, run(t, *job))
	var delay model.Millis
	for _, c := range checkpoints {
		delay += c.Subtasks[0].StartDelay / model.Millis(len(checkpoints))
	}
	near(t, "the source's start delay", delay, 256, 15)
}

// One watermark passes ten windows here, and each of them has its own results.
func TestLocalAggregateOfABacklogKeepsItsWindowsApart(t *testing.T) {
	job, source, _ := pipeline()
	source.Rate, source.Backlog = []model.Phase{{Rate: 1000}}, 1e8
	source.Cost, source.Bundle = []time.Duration{200 * us}, &model.Bundle{Keys: 100, Window: 100 * ms}
	// 5,000 records a second are 50 windows, of 100 records and so of 63 keys.
	job.Vertices[1].Cost = []time.Duration{us}
	near(t, "the results a second", run(t, *job).Throughput["sink"], 3160, 5)
}

func TestSilentInputMakesNoOutput(t *testing.T) {
	job, _, join := healthy()
	rules, out := model.NewVertex("rules", 1), model.NewVertex("out", 1)
	join.Inputs = append(join.Inputs, model.Input{From: "rules", Partition: model.Hash, Silent: true})
	out.Inputs = []model.Input{{From: "sink", Partition: model.Hash}}
	job.Vertices = append(job.Vertices, rules, out)
	r := run(t, *job)
	near(t, "the records read", r.Throughput["sink"], 1000, 1)
	near(t, "the records put out", r.Throughput["out"], 100, 2)
}
