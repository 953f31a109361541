package summary_test

import (
	"math"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// In each job, the buffers hold more work than the run has time for.
func TestThroughputIsWhatTheJobWorksThrough(t *testing.T) {
	const slow = "{name: slow, cost: 250ms, inputs: [{from: source, partition: rebalance}]}"
	for name, c := range map[string]struct {
		vertices string
		want     float64
	}{
		"all is emitted in the warm-up": {"{name: source, rate: 0, backlog: 1000}, " + slow, 4},
		"an endless log":                {"{name: source}, " + slow, 4},
		"the queue fills":               {"{name: source, rate: 10}, " + slow, 4},
		"the job keeps up":              {"{name: source, rate: 2}, " + slow, 2},
		"a source that filters":         {"{name: source, rate: 100, selectivity: 0.1}, " + slow, 4},
		"a quick branch beside it":      {"{name: source, rate: 10}, {name: quick, inputs: [{from: source, partition: rebalance}]}, " + slow, 4},
		"a flatMap before it": {`{name: source, rate: 0, backlog: 400},
			{name: split, selectivity: 4, inputs: [{from: source, partition: rebalance}]},
			{name: slow, cost: 250ms, inputs: [{from: split, partition: rebalance}]}`, 1},
		"a window has just fired": {`{name: source, rate: 100},
			{name: window, window: {every: 30s, records: 116}, inputs: [{from: source, partition: hash}]},
			{name: slow, cost: 250ms, inputs: [{from: window, partition: rebalance}]}`, 100},
	} {
		t.Run(name, func(t *testing.T) {
			s := summaryOf(t, "{duration: 60s, vertices: ["+c.vertices+"]}")
			if got := float64(s.Throughput); math.Abs(got-c.want) > 0.03*c.want || s.Useful != s.Throughput {
				t.Errorf("throughput %v and useful work %v, want %v", s.Throughput, s.Useful, c.want)
			}
		})
	}
}

func TestRecordsThatAFailureDropsAreNoThroughput(t *testing.T) {
	s := summaryOf(t, `{duration: 60s, failures: [{at: 59.5s}], config: {execution.checkpointing.interval: 1min}, vertices: [
		{name: source, rate: 0, backlog: 1000}, {name: slow, cost: 250ms, inputs: [{from: source, partition: rebalance}]}]}`)
	if s.Throughput > 4 {
		t.Errorf("throughput %v, from a vertex that can do 4 a second", s.Throughput)
	}
}

func summaryOf(t *testing.T, scenario string) summary.Summary {
	t.Helper()
	loaded, err := loader.Load(loader.File{Name: "job.yaml", Data: []byte(scenario)}, loader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	job := loaded.Variants[0].Job
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return summary.Of(job, result)
}
