package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// A sentence about a wait must add up. Its figures are therefore what the thread
// measurably did during the wait, not what the scenario says that it does on
// average, and whatever else took the thread's time is named.

// tolerance is the share of a wait that a sentence may leave unexplained.
const tolerance = 0.05

// doings say what a thread spent some time on, as in "it spent 2 s firing timers".
var doings = map[trace.Activity]string{
	trace.Down:         "down",
	trace.Idle:         "waiting for data",
	trace.Processing:   "processing records",
	trace.FiringTimers: "firing timers",
	trace.SoftBlocked:  "backpressured",
	trace.HardBlocked:  "waiting for a buffer",
	trace.Syncing:      "in a sync phase",
	trace.Stalled:      "stalled",
	trace.Frozen:       "frozen with its TaskManager",

	trace.Flushing:        "flushing results",
	trace.Sending:         "sending batches",
	trace.Committing:      "committing an earlier checkpoint",
	trace.AwaitingCalls:   "waiting on its full queue of asynchronous calls",
	trace.HandlingBuffers: "handling buffers",
}

// account lists the thread's time in all but some activities, the longest first.
// It is empty if they come to next to nothing.
func (w work) account(except ...trace.Activity) string {
	others := activities(func(a trace.Activity) bool { return !slices.Contains(except, a) })
	slices.SortStableFunc(others, func(a, b trace.Activity) int { return cmp.Compare(w.spent[b], w.spent[a]) })
	var parts []string
	for ; w.share(others...) > tolerance; others = others[1:] {
		parts = append(parts, units.Duration(w.spent[others[0]])+" "+doings[others[0]])
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// rest is the clause for the part of a wait that a sentence has not yet explained.
func (w work) rest(explained ...trace.Activity) string {
	if account := w.account(explained...); account != "" {
		return "; of that wait, it spent " + account
	}
	return ""
}

func about(a, b time.Duration) bool { return float64(max(a-b, b-a)) <= tolerance*float64(b) }

// costs are the least and the most that the scenario gives for a subtask's record.
// They differ if its inputs have costs of their own.
func (r *recorder) costs(subtask int) (least, most time.Duration) {
	return costsOf(r.vertex(subtask), r.Subtasks[subtask].Index)
}

func costsOf(v model.Vertex, index int) (least, most time.Duration) {
	least, most = own(v.Cost, index), own(v.Cost, index)
	for i, in := range v.Inputs {
		cost := own(v.Cost, index)
		if len(in.Cost) > 0 {
			cost = own(in.Cost, index)
		}
		if i == 0 {
			least, most = cost, cost
		}
		least, most = min(least, cost), max(most, cost)
	}
	return least, most
}

// cost is that of a subtask's costliest input.
func (r *recorder) cost(subtask int) time.Duration {
	_, most := r.costs(subtask)
	return most
}

// costText is the scenario's cost in words, with what slowed it down in w.
func (r *reading) costText(subtask int, w work) string {
	least, most := r.costs(subtask)
	text := units.Duration(most) + onAverage(r.vertex(subtask).CostDistribution == model.Exponential)
	if least < most {
		text = units.Duration(least) + " to " + text + ", by input"
	}
	if w.slowdown >= fullCores && r.vertex(subtask).Waiting < 1 {
		text += " on a free core"
	}
	return text
}

func onAverage(varies bool) string {
	if varies {
		return " on average"
	}
	return ""
}

// perRecord is the time that each of w's records took. It differs from the cost
// if costs are random or cores are shared, or if the first record was partly done when the wait began.
func (r *reading) perRecord(subtask int, w work) string {
	cost := r.cost(subtask)
	if w.records == 0 || about(cost*time.Duration(w.records), w.spent[trace.Processing]) {
		return units.Duration(cost) + " a record"
	}
	took := w.spent[trace.Processing] / time.Duration(w.records)
	return fmt.Sprintf("%s a record in this time, where the cost is %s", units.Duration(took), r.costText(subtask, w))
}
