package summary

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// throughput is how many of its sources' records a job works through in a second, after the warm-up.
//
// That is usually what the sources emit. But network buffers can hold minutes of work. A source
// may then emit nothing while the job works, or far more than the job can process. So what the
// queues lost is added, and what they gained is subtracted.
func throughput(job model.Job, result *model.Result) (all, useful model.Rate) {
	// The sources' counts are exact, and the correction is an estimate. So a small one is left out.
	const negligible = 0.01
	for _, v := range job.Vertices {
		if len(v.Inputs) == 0 {
			all += result.Throughput[v.Name]
			useful += result.UsefulThroughput[v.Name]
		}
	}
	if drained := drainRate(job, result); math.Abs(float64(drained)) > negligible*float64(all) {
		all, useful = max(0, all+drained), max(0, useful+drained)
	}
	return model.Rate(round(float64(all))), model.Rate(round(float64(useful)))
}

// drainRate is how fast the queues shrank after the warm-up, in records of the sources a second.
// It is negative if they grew.
func drainRate(job model.Job, result *model.Result) model.Rate {
	// A failure empties the queues without processing them.
	if job.Duration <= job.Warmup || result.Outcome == model.JobFailed || isDown(result, job.Warmup) || isDown(result, job.Duration) {
		return 0
	}
	before := queuedRecords(job, result, func(q model.Queue) int64 { return q.AfterWarmup })
	after := queuedRecords(job, result, func(q model.Queue) int64 { return q.End })
	return model.Rate((before - after) / (job.Duration - job.Warmup).Seconds())
}

func isDown(result *model.Result, at time.Duration) bool {
	return slices.ContainsFunc(result.Recoveries, func(r model.Recovery) bool {
		return r.Failed.Duration() <= at && (r.Running == nil || at < (r.Failed+*r.Running).Duration())
	})
}

// queuedRecords is how many of the sources' records were emitted and not yet worked through,
// at the moment for which length gives each queue.
//
// A vertex may emit more or fewer records than it reads. So each queue is taken as a share of all
// the records that reached it in the run, and that share is passed upstream. Where the job
// branches, the slowest branch counts.
func queuedRecords(job model.Job, result *model.Result, length func(model.Queue) int64) (records float64) {
	receivers := map[string][]string{}
	for _, v := range job.Vertices {
		for _, in := range v.Inputs {
			receivers[in.From] = append(receivers[in.From], v.Name)
		}
	}
	shares := map[string]float64{}
	for _, v := range job.Vertices {
		// What a window emits is new work, which comes in bursts. Its input counts as done.
		if v.Window != nil && !v.Window.Silent || v.Bundle != nil && v.Bundle.Window > 0 {
			shares[v.Name] = 0
		}
	}
	// unfinished is the share of a vertex's output that is still queued somewhere downstream.
	var unfinished func(vertex string) float64
	unfinished = func(vertex string) float64 {
		share, known := shares[vertex]
		if known {
			return share
		}
		for _, to := range receivers[vertex] {
			processed, queue := float64(result.Vertices[to].Records), result.Queues[to]
			share = max(share, (float64(length(queue))+float64(unfinished(to)*processed))/max(1, processed+float64(queue.End)))
		}
		shares[vertex] = share
		return share
	}
	for _, v := range job.Vertices {
		if len(v.Inputs) == 0 {
			records += float64(unfinished(v.Name) * float64(result.Vertices[v.Name].Records) * v.Selectivity)
		}
	}
	return records
}
