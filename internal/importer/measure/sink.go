package measure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// sinkCommitter is the committer of Flink's Sink API.
var sinkCommitter = regexp.MustCompile(`: Committer$`)

// findSinks marks committers, and the edges from a sink's writer on. The plan does not mark
// them, but the sink's operators are all named "SINK: PART".
func (j *Job) findSinks(v *Vertex) {
	if v.HasNamed(sinkCommitter) {
		j.Values.Set(v.At, "committer", "true", sketch.Measured("by its operator's name"))
	}
	if slices.ContainsFunc(v.Operators, func(o observation.Operator) bool {
		return v.Metrics.Now.Find(o.Metric(dump.KafkaTransactions)).Sum.Value > 0
	}) {
		j.Values.Set(v.At, "delivery-guarantee", "exactly-once", sketch.Measured("its Kafka producer opens transactions"))
	}
	at := strings.LastIndex(v.Head().Name, ": ")
	if at < 0 {
		return
	}
	isWriter := func(o observation.Operator) bool { return o.Name == v.Head().Name[:at]+": Writer" }
	for _, e := range v.Inputs {
		inside := slices.ContainsFunc(e.From.Inputs, func(before *Edge) bool { return before.inSink })
		if e.inSink = inside || slices.ContainsFunc(e.From.Operators, isWriter) || sinkCommitter.MatchString(v.Head().Name); e.inSink {
			j.Values.Set(e.At, "in-sink", "true", sketch.Measured("by its operators' names"))
		}
	}
}

// Flush is the time that a vertex takes at each checkpoint: in its sync phase or, if that is
// more, before the barrier, which Flink counts in no phase.
type Flush struct {
	Mean, Median num.Seconds
	Spread       float64 // a subtask's standard deviation, over the mean
	InSync       bool
}

func (j *Job) measureFlush(v *Vertex) {
	of := func(time func(*dump.Ack) num.Seconds, inSync bool) Flush {
		var deviations []num.Seconds
		for i := range v.Subtasks {
			deviations = append(deviations, num.Deviation(num.Map(v.AcksOf(i), time)))
		}
		times := num.Map(observation.Given(v.Acks...), time)
		return Flush{num.Mean(times), stats.Median(times), min(1, num.Ratio(num.Mean(deviations), num.Mean(times))), inSync}
	}
	v.Flush = of(observation.Sync, true)
	// Clocks that differ add to the time in no phase, but take no busy time.
	if before := of(observation.Unnamed(j.overtakes(v)), false); before.Mean > v.Flush.Mean && before.Mean < 1.5*v.Mean(observation.Busy)*j.Gap {
		v.Flush = before
	}
}

// overtakes reports whether a vertex's barriers pass its queues from the start.
func (j *Job) overtakes(v *Vertex) bool {
	aligned := func(e *Edge) bool {
		return e.inSink || slices.Contains([]model.Partition{model.Forward, model.Rescale, model.Broadcast}, e.Partition)
	}
	persists := slices.ContainsFunc(j.History, func(c dump.Checkpoint) bool { return c.Persisted > 0 })
	return persists && j.Config.Checkpointing.AlignedTimeout == 0 && !slices.ContainsFunc(v.Inputs, aligned)
}
