package importer

import (
	"fmt"
	"math"
	"slices"
)

// split is the partitions of one of a source's subtasks, taken together.
type split struct{ rate, backlog float64 }

// inferSplits gives each subtask of a source its own rate and lag, if they are uneven.
func (j *job) inferSplits(v *vertex) {
	if len(v.subtasks) == 1 || len(v.subtasks) > mostPinned || v.total(handled) == 0 || j.trend != steady {
		return
	}
	splits, mark := v.measureSplits(), measured("each subtask's records and pendingRecords")
	if splits == nil {
		splits, mark = v.guessSplits()
	}
	if splits == nil {
		return
	}
	rates := mapped(splits, func(s split) float64 { return s.rate })
	lags := mapped(splits, func(s split) seconds { return ratio(s.backlog, s.rate) })
	chance := 6 * math.Sqrt(ratio(slices.Max(rates), v.mean(span)))
	const longLag seconds = 30
	if near(slices.Min(rates), slices.Max(rates), 0.15, chance) && (slices.Max(lags) < longLag || slices.Min(lags) > slices.Max(lags)/10) {
		return
	}
	v.splits.set(splits, mark)
	v.rate.set(sum(rates), mark)
	v.backlog = marked[float64]{}
}

// doubtSplits is for a source that limits the job itself. More subtasks help it only
// if its log has partitions for them.
func (j *job) doubtSplits(v *vertex) {
	if v.backlogged && v.splits.mark == "" && v.most(busy) > saturated && !math.IsInf(v.rate.value, 1) && len(v.subtasks) <= mostPinned {
		j.doubt("the log of "+v.name+" may have no more partitions than it has subtasks now", "Set its splits to the number of partitions",
			func() { v.splits.set(slices.Repeat([]split{{rate: 1}}, len(v.subtasks)), guessed("")) })
	}
}

// measureSplits needs a sample of each subtask's pendingRecords.
func (v *vertex) measureSplits() (splits []split) {
	for i := range v.subtasks {
		id := func(metric string) string { return fmt.Sprintf("%d.%s", i, v.head().metric(metric)) }
		out, growth := v.eachSubtask.rate(id("numRecordsOut")), v.eachSubtask.change(id("pendingRecords"))
		if !out.Known || !growth.Known {
			return nil
		}
		splits = append(splits, split{max(0, out.Value+growth.Value), min(v.eachSubtask.now.Find(id("pendingRecords")).Value.Value, 1e12)})
	}
	return splits
}

// guessSplits goes by what the subtasks read. That is their partitions' rate only
// if they keep up, and a subtask that lags and reads less may just be slow.
func (v *vertex) guessSplits() (splits []split, _ mark) {
	const lasting seconds = 3600
	lagging := filtered(v.subtasks, subtask.behind)
	if len(lagging) == len(v.subtasks) || slices.ContainsFunc(lagging, func(s subtask) bool { return s.handled < v.mean(handled) }) {
		return nil, ""
	}
	splits = mapped(v.subtasks, func(s subtask) split { return split{s.handled, min(pick(s.behind(), lasting*s.handled, 0), 1e12)} })
	if len(lagging) > 0 {
		return splits, guessed("what each subtask reads, with a backlog for those that never wait")
	} else if v.backlogged {
		return nil, ""
	}
	return splits, measured("what each subtask reads")
}
