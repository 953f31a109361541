package measure

import (
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

// measureSkew finds the weights of a vertex's keyed inputs, where its key groups do not explain them.
func (j *Job) measureSkew(v *Vertex) {
	keyed := num.Filter(v.Inputs, (*Edge).weighted)
	if len(keyed) == 0 || len(v.Subtasks) == 1 || v.Total(observation.Read) == 0 {
		return
	}
	reads, doubt, mark := j.splitReads(v, keyed)
	for i, e := range keyed {
		// A subtask's share is what it has read and what is still queued for it.
		// Without the queue, two saturated subtasks would look equally loaded.
		queue := 0.0
		if !j.Sampled {
			queue = num.Clamp(e.Flow-num.Sum(reads[i]), 0, j.inFlight(e))
		}
		sent := slices.Clone(reads[i])
		for k, share := range j.queueShares(v) {
			sent[k] += float64(queue * share)
		}
		mean := num.Sum(sent) / v.Parallelism()
		chance := 3.5 * math.Sqrt(num.Ratio(mean, v.Mean(observation.Span))) // of random routing
		noise := float64(chance) + doubt + float64(0.2*queue/v.Parallelism())
		explained := slices.EqualFunc(sent, v.evenLoads(e.Partition), func(got, load float64) bool { return num.Near(got, load*mean, 0.002, noise) })
		if e.Weights = v.evenLoads(e.Partition); mean > 0 && !explained {
			e.Weights = num.Map(sent, func(x float64) float64 { return x / mean })
			j.Values.Set(e.At, "weights", sketch.Weights(e.Weights), mark)
		}
	}
}

// queueShares splits the records in front of a vertex among its subtasks.
func (j *Job) queueShares(v *Vertex) []float64 {
	queues := j.waits(v)
	overtaken := slices.Max(queues) < queued // then a queue shows only as a subtask that is never idle
	for i, s := range v.Subtasks {
		if queues[i] *= s.Read; overtaken {
			queues[i] = max(1e-3, 0.03-s.Idle.Value)
		}
	}
	total := num.Sum(queues)
	return num.Map(queues, func(q float64) float64 { return num.Ratio(q, total) })
}

// splitReads tells how fast each subtask reads each keyed input, and by how much
// that may be off. Flink counts all of a subtask's inputs together.
func (j *Job) splitReads(v *Vertex, keyed []*Edge) (reads [][]float64, doubt float64, _ sketch.Mark) {
	records, bytes := num.Map(v.Subtasks, observation.Read), num.Map(v.Subtasks, observation.ReadBytes)
	for _, e := range v.Inputs {
		if !e.weighted() {
			for i := range records {
				records[i] = max(0, records[i]-e.sendsTo(i))
				bytes[i] -= float64(e.sendsTo(i) * e.Size)
			}
			doubt += min(j.inFlight(e), e.Delivered()) / v.Parallelism()
		}
	}
	if len(keyed) == 1 {
		return [][]float64{records}, doubt, sketch.Measured("records for each subtask, where 100 is the mean")
	}
	if a, b := keyed[0].Size, keyed[1].Size; len(keyed) == 2 && !num.Near(a, b, 0.25, 8) {
		// Records and bytes are two equations for the two inputs.
		reads = [][]float64{make([]float64, len(records)), make([]float64, len(records))}
		for i := range records {
			reads[0][i] = num.Clamp((bytes[i]-float64(b*records[i]))/(a-b), 0, records[i])
			reads[1][i] = records[i] - reads[0][i]
		}
		bytesOff := num.Ratio(float64(j.Config.Buffers.SegmentSize), v.Mean(observation.Span)) + float64(0.003*slices.Max(bytes))
		return reads, doubt + bytesOff/math.Abs(a-b), sketch.Measured("from each subtask's records and bytes, where 100 is the mean")
	}
	all := num.Sum(num.Map(keyed, func(e *Edge) float64 { return e.Flow }))
	for _, e := range keyed {
		reads = append(reads, num.Map(records, func(n float64) float64 { return n * num.Ratio(e.Flow, all) }))
	}
	return reads, doubt, sketch.Guessed("the skew of all keyed inputs together, which the counters do not tell apart")
}

// sendsTo is the records a second for one subtask, on an edge that is not keyed.
func (e *Edge) sendsTo(index int) float64 {
	switch {
	case e.Partition == model.Forward:
		return e.Flow * num.Ratio(e.From.Subtasks[index].Written, e.From.Total(observation.Written))
	case e.Partition == model.Global && index == 0:
		return e.Flow
	case e.Partition == model.Global:
		return 0
	}
	return e.Delivered() / e.To.Parallelism()
}

// takeKeyGroups falls back on the cluster's option, for replies that lack the vertex's own.
func (j *Job) takeKeyGroups(v *Vertex) {
	const most = 1 << 15 // Flink's bound
	option, _ := flinkconf.Lookup("pipeline.max-parallelism")
	clusters, _ := strconv.Atoi(j.clusterOptions()[option].Value.String())
	for i, n := range []int{clusters, v.KeyGroups} {
		if n >= len(v.Subtasks) && n <= most {
			v.keyGroups = n
			j.Values.Set(v.At, "max-parallelism", strconv.Itoa(n), num.Pick(i == 0, sketch.Guessed("the cluster's, which the job's code may override"), sketch.Measured("")))
		}
	}
}

// evenLoads is each subtask's part of what comes by a partitioner if no key is hot,
// where 1 is the mean.
func (v *Vertex) evenLoads(partition model.Partition) []float64 {
	shares := model.Job{}.Shares(model.Vertex{Parallelism: len(v.Subtasks), MaxParallelism: v.keyGroups}, model.Input{Partition: partition})
	if shares == nil {
		return slices.Repeat([]float64{1}, len(v.Subtasks))
	}
	mean := num.Mean(shares)
	return num.Map(shares, func(share float64) float64 { return share / mean })
}
