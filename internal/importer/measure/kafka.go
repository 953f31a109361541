package measure

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// partition is one of Kafka's, with the IDs of its metrics. Only newer versions of Flink have its watermark.
type partition struct {
	topic             string
	number            int
	offset, watermark string
}

// partitions are in the order in which the connector deals them to its readers.
func (v *Vertex) partitions() (all []partition) {
	for _, m := range v.Metrics.Now {
		if found := dump.KafkaOffset.FindStringSubmatch(m.ID); found != nil {
			number, _ := strconv.Atoi(found[3])
			all = append(all, partition{found[2], number, m.ID, found[1] + ".split." + found[2] + "-" + found[3] + ".watermark.currentWatermark"})
		}
	}
	slices.SortFunc(all, func(a, b partition) int {
		return cmp.Or(cmp.Compare(a.topic, b.topic), cmp.Compare(a.number, b.number))
	})
	return all
}

// partitionSplits has what arrives in each partition, or is nil. That is what is read of it, if
// the source keeps up. Else it is that over the event time which those records cover.
func (j *Job) partitionSplits(v *Vertex) (splits []split) {
	var behind float64
	for _, p := range v.partitions() {
		read, speed := v.Metrics.Change(p.offset), v.Metrics.Change(p.watermark)
		switch {
		case !read.Known || read.Value < 0 || v.Source.Backlogged && min(read.Value, speed.Value) <= 0: // it may be empty, or wait for its turn
			return nil
		case v.Source.Backlogged:
			rate := 1000 * read.Value / speed.Value
			splits = append(splits, split{rate, rate * max(0, float64(j.flink.Job.Now)-v.Metrics.Now.Find(p.watermark).Sum.Value) / 1000})
			behind += splits[len(splits)-1].backlog
		default:
			splits = append(splits, split{rate: read.Value})
		}
	}
	lag, _ := v.lag()
	for i := range splits {
		splits[i].backlog *= num.Ratio(lag.Value, behind)
	}
	return splits
}

// measureArrivals adds the growth of the lag to what is read. Kafka's connector renews that gauge
// only with a fetch, which a slow job seldom needs. Event time gives a second measure: of the time
// when the records were written, and only if they bear that time. So it counts where the two agree.
func (j *Job) measureArrivals(v *Vertex) {
	const leastError, driftPerHour = 0.02, 0.2
	rate, mark := v.arrivals(), sketch.Measured("records read, and the growth of pendingRecords")
	readers := min(v.Parallelism(), float64(len(v.partitions())))
	if fetches := v.Metrics.Rate(v.Head().Metric(dump.KafkaFetches)); fetches.Known && readers > 0 {
		v.Source.Error = dump.GaugeError(readers, fetches.Value*v.Metrics.Span)
	}
	if stale := v.Source.Error; stale > leastError {
		mark = sketch.Measured("records read, and the growth of pendingRecords, which lags by a fetch")
		lag, _ := v.lag()
		byTime, coarse := j.rateByEventTime(v)
		err := math.Hypot(leastError+driftPerHour*min(1, num.Ratio(lag.Value, byTime)/3600), num.Pick(coarse, stale, 0))
		if byTime > 0 && num.Near(rate, byTime, 3*math.Hypot(stale, err), 0) {
			trust := num.Square(stale) / (num.Square(stale) + num.Square(err))
			rate, v.Source.Error = rate+float64(trust*(byTime-rate)), err*math.Sqrt(trust)
			mark = sketch.Measured("records read, over the advance of event time and with the growth of pendingRecords")
		}
		mark += sketch.Mark("; to within " + units.Percent(2*v.Source.Error))
	}
	j.setRate(v, rate, mark)
}

// rateByEventTime is 0 without watermarks. It is coarse where a reader has only the lowest of
// several partitions', which it reads in turns.
func (j *Job) rateByEventTime(v *Vertex) (rate float64, coarse bool) {
	if splits := j.partitionSplits(v); len(splits) > 0 {
		return num.Sum(num.Map(splits, func(s split) float64 { return s.rate })), false
	}
	for i := range v.Subtasks {
		read, speed := v.EachSubtask.Rate(v.ofSubtask(i, "numRecordsOut")), v.EachSubtask.Change(v.ofSubtask(i, "currentOutputWatermark"))
		if len(v.Subtasks) == 1 {
			read, speed = v.Head().Out, v.Metrics.Change(v.Head().Metric("currentOutputWatermark"))
		}
		if !read.Known || read.Value > 0 && speed.Value <= 0 {
			return 0, false
		}
		rate += num.Ratio(1000*read.Value, speed.Value)
	}
	return rate, len(v.partitions()) > len(v.Subtasks)
}
