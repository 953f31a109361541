package propose

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
)

func roughRate(v *vertex) float64 { return certain(v.Source.Error > 0.03) }

func arrivals(v *vertex) {
	v.set("rate", sketch.Rate(v.around("rate", v.Source.Rate, 1+v.Source.Error)), v.job.Values[sketch.Path{Place: v.At, Key: "rate"}].Mark)
}

// fillsSlowly is for a source with no lag to go by. A backlog would fill the queues at once, so if
// they take their time, only somewhat more arrives than the job manages.
func fillsSlowly(v *vertex) float64 {
	return num.Pick(math.IsInf(v.Source.Rate, 1) && v.Mean(observation.Backpressured) > 0.2 && v.Records() > 0 && v.job.Filling(), 0.6, 0)
}

func slowFilling(v *vertex) {
	v.set("rate", sketch.Rate(v.Records()*(1+v.around("excess", 0.5, 2))), sketch.Fitted("to how fast the queues have filled"))
}

// limitsItself is for a source that more subtasks help only if its log has partitions for them.
func limitsItself(v *vertex) float64 {
	s := v.Source
	return num.Pick(s.Backlogged && !s.Split && !math.IsInf(s.Rate, 1) && v.Most(observation.Busy) > measure.Saturated, 0.35, 0)
}

func fewPartitions(v *vertex) {
	v.set("splits", strconv.Itoa(len(v.Subtasks)), sketch.Guessed("no more than it has subtasks"))
}

// hidesSkew is for saturated subtasks, which read equally fast while their queues grow apart. No real
// keys are spread quite evenly, and in the end all full buffers queue for one subtask.
func hidesSkew(v *vertex) float64 {
	const plain, widest = 1.03, 64
	return certain(len(v.Inputs) == 1 && len(v.Inputs[0].Weights) > 1 && len(v.Subtasks) <= widest && slices.Max(v.Inputs[0].Weights) < plain && v.Most(observation.Busy) > 0.9)
}

func slightSkew(v *vertex) {
	const usual = 0.006 // as with ten thousand keys for each subtask
	e := v.Inputs[0]
	weights, most := slices.Clone(e.Weights), slices.Max(e.Weights)
	top, excess := slices.Index(weights, most), min(0.1, v.around("excess", max(usual, most-1), 3))
	for i := range weights {
		weights[i] += (1 + excess - most) * num.Pick(i == top, 1, -1/(v.Parallelism()-1))
	}
	v.values.Set(e.At, "weights", sketch.Weights(weights), sketch.Fitted("a slight skew, where 100 is the mean; the counters are too coarse for it"))
}

// Flink times a subtask as a whole, so it does not say what each of two inputs costs. That matters
// to aligned checkpoints: once one input has delivered its barrier, only the other's queue is worked on.

// joinName matches Flink's own joins.
var joinName = regexp.MustCompile(`^(Interval ?Join|(Temporal)?Join[\[(])`)

// lesserInput is the one of two with fewer records. Of two that a subtask reads in turn it
// is the one with larger records, as that one falls behind whenever checkpoints are aligned.
func (v *vertex) lesserInput() (lesser, other *measure.Edge) {
	a, b := v.Inputs[0], v.Inputs[1]
	if num.Pick(num.Near(a.Delivered(), b.Delivered(), 0.1, 0), a.Size > b.Size, a.Delivered() < b.Delivered()) {
		return a, b
	}
	return b, a
}

func lags(e *measure.Edge) bool { return e.From.Mean(observation.Backpressured) > 0.5 && e.Flow > 0 }

func joinsBacklogs(v *vertex) float64 {
	joins := len(v.Inputs) == 2 && joinName.MatchString(v.Head().Name) && v.Emits > 0 && v.Inputs[0].From != v.Inputs[1].From
	return num.Pick(joins && lags(v.Inputs[0]) && lags(v.Inputs[1]) && !v.explained() && !v.batches, 0.85, 0)
}

// leadingInput emits nothing, however fast it is read, as a pair's result comes with its later record.
func leadingInput(v *vertex) {
	behind, ahead := v.lesserInput()
	v.values.Set(ahead.At, "silent", "true", sketch.Guessed("it is ahead of %s, whose records then complete the pairs", behind.From.Name))
	v.set("selectivity", sketch.Number(min(v.Emits/behind.Delivered(), 1e6), 3), sketch.Guessed("records written over those read from %s", behind.From.Name))
}

func hasTwoCosts(v *vertex) float64 {
	if len(v.Inputs) != 2 || v.Untimed || v.left < 4*measure.Loaded*v.Parallelism() || slices.ContainsFunc(v.Inputs, func(e *measure.Edge) bool { return e.Flow == 0 }) {
		return 0
	}
	return num.Pick(len(v.Costs) > 1, 0.9, 1) // else its subtasks differ in speed
}

// inputCosts guesses that two inputs which are read in turn cost the same. A rare one is of another
// kind, and its cost is taken to follow its size.
func inputCosts(v *vertex) {
	lesser, other := v.lesserInput()
	byRecords := lesser.Delivered() / (lesser.Delivered() + other.Delivered())
	byBytes := lesser.Delivered() * lesser.Size / (float64(lesser.Delivered()*lesser.Size) + float64(other.Delivered()*other.Size))
	guess := num.Pick(byRecords < 0.2, byBytes, byRecords)
	if joinName.MatchString(v.Head().Name) && len(v.Operators) > 1 && lags(lesser) { // it also makes the results, for the rest of the chain
		guess = (1 + byBytes) / 2
	}
	v.others *= 1 - byRecords
	v.values.Set(lesser.At, "cost", sketch.Cost(v.claim(min(guess, nearlyAll), 3)/(byRecords*v.Records())), sketch.Fitted("its part of the busy time, over its records"))
}

func hasOpenCost(v *vertex) float64 { return certain(v.Untimed || v.left < v.Work && v.others > 0) }

func records(v *vertex) {
	if v.Untimed {
		factor := v.around("cost", 1, 3)
		v.set("cost", sketch.PerSubtask(v.Costs, func(c num.Seconds) string { return sketch.Cost(c * factor) }), sketch.Fitted("to the checkpoints, as the counters do not give it"))
		return
	}
	v.set("cost", sketch.Cost(v.left/v.others), sketch.Fitted("what is left of the busy time, over records"))
}
