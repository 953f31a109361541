package measure

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
)

// split is a partition of a source's log, or all those of one subtask.
type split struct{ rate, backlog float64 }

// measureSplits gives a source its partitions, or else each subtask's own rate and lag, if they are uneven.
func (j *Job) measureSplits(v *Vertex) {
	partitions := v.partitions()
	if n := len(partitions); n > 0 {
		v.Source.Split = true
		j.Values.Set(v.At, "splits", strconv.Itoa(n), sketch.Measured("Kafka's partitions, by the names of their metrics"))
	}
	if max(len(v.Subtasks), len(partitions)) > mostPinned || v.Records() == 0 || j.trend != steady {
		return
	}
	splits, mark, noise := j.partitionSplits(v), sketch.Measured("each partition's offset and watermark"), 0.0
	switch {
	case splits != nil:
	case len(partitions) > 0 && len(partitions) != len(v.Subtasks):
		return
	default:
		splits, mark, noise = v.subtaskSplits(), sketch.Measured("each subtask's records and pendingRecords"), v.Source.Error*math.Sqrt(v.Parallelism())
		if splits == nil {
			splits, mark = v.guessSplits()
			if splits != nil && v.Source.Backlogged {
				j.setRate(v, v.Records(), mark)
			}
		}
	}
	if len(splits) < 2 {
		return
	}
	rates := num.Map(splits, func(s split) float64 { return s.rate })
	lags := num.Map(splits, func(s split) num.Seconds { return num.Ratio(s.backlog, s.rate) })
	chance := 6 * math.Sqrt(num.Ratio(slices.Max(rates), v.Mean(observation.Span)))
	const longLag num.Seconds = 30
	if num.Near(slices.Min(rates), slices.Max(rates), 0.15+2*noise, chance) && (slices.Max(lags) < longLag || slices.Min(lags) > slices.Max(lags)/10) || slices.Max(rates) == 0 {
		return
	}
	v.Source.Split, v.Source.Backlog = true, 0
	j.Values.Set(v.At, "splits", sketch.List(splits, split.String), mark)
	j.Values.Unset(v.At, "backlog")
	v.Source.idle = slices.Min(rates) == 0
}

func (s split) String() string {
	share := sketch.Number(min(s.rate, 1e12), 3)
	return num.Pick(s.backlog < 1, share, fmt.Sprintf("{share: %s, backlog: %s}", share, sketch.Count(min(s.backlog, 1e12))))
}

// ofSubtask is the ID of a metric of one subtask's source.
func (v *Vertex) ofSubtask(i int, metric string) string {
	return fmt.Sprintf("%d.%s", i, v.Head().Metric(metric))
}

// subtaskSplits needs a sample of each subtask's pendingRecords. A reader that has had no record has none.
func (v *Vertex) subtaskSplits() (splits []split) {
	for i := range v.Subtasks {
		out, growth := v.EachSubtask.Rate(v.ofSubtask(i, "numRecordsOut")), v.EachSubtask.Change(v.ofSubtask(i, "pendingRecords"))
		if !out.Known || !growth.Known && (out.Value > 0 || !v.EachSubtask.Sampled) {
			return nil
		}
		splits = append(splits, split{max(0, out.Value+growth.Value), v.EachSubtask.Now.Find(v.ofSubtask(i, "pendingRecords")).Value.Value})
	}
	return splits
}

// guessSplits goes by what the subtasks read. That is their partitions' rate only
// if they keep up, and a subtask that lags and reads less may just be slow.
func (v *Vertex) guessSplits() ([]split, sketch.Mark) {
	const lasting num.Seconds = 3600
	lagging := num.Filter(v.Subtasks, behind)
	if len(lagging) == len(v.Subtasks) || len(lagging) == 0 && v.Source.Backlogged ||
		slices.ContainsFunc(lagging, func(s observation.Subtask) bool { return s.Handled < v.Mean(observation.Handled) }) {
		return nil, ""
	}
	lag, _ := v.lag()
	theirs := num.Sum(num.Map(lagging, observation.Handled))
	backlog := num.FirstKnown(lag, num.Known(lasting*theirs)).Value
	splits := num.Map(v.Subtasks, func(s observation.Subtask) split {
		return split{s.Handled, num.Pick(behind(s), num.Ratio(backlog*s.Handled, theirs), 0)}
	})
	return splits, num.Pick(len(lagging) > 0, sketch.Guessed("what each subtask reads, with a backlog for those that never wait"), sketch.Measured("what each subtask reads"))
}
