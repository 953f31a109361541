package lab

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

// passingRanges are the numbers that are marked right, for a key. Their ends are rounded
// inwards, so that each end passes as it is printed.
func (f *frame) passingRanges(ctx context.Context, w Working) (ranges []Range) {
	q := w.question
	switch {
	case q.HasChoices():
		return nil
	case !q.tuning():
		return []Range{q.tolerance.around(w.Simulated)}
	}
	// Each run of steps that pass has its true ends somewhere short of the next steps, which fail.
	steps := q.settings()
	passes := func(i int) bool { return i >= 0 && i < len(steps) && slices.Contains(w.Passing, steps[i]) }
	for i, step := range steps {
		if passes(i) && !passes(i-1) {
			ranges = append(ranges, Range{From: f.edge(ctx, q, step, max(q.span.from, step.Number-q.span.step))})
		}
		if passes(i) && !passes(i+1) {
			ranges[len(ranges)-1].To = f.edge(ctx, q, step, min(q.span.to, step.Number+q.span.step))
		}
	}
	return ranges
}

// edge finds, by halving, the last setting that passes on the way from one that does to a limit.
// It is exact to a hundredth of the question's step or better: to 1 for a step of 250.
func (f *frame) edge(ctx context.Context, q *Question, from formula.Value, limit float64) formula.Value {
	grain := math.Copysign(powerOfTenIn(q.span.step/100), limit-from.Number)
	way := span{from.Number, limit, grain}
	passes, fails := int64(0), int64(way.count())
	for fails-passes > 1 {
		middle := (passes + fails) / 2
		if met, _ := f.meets(ctx, q, way.at(middle)); met {
			passes = middle
		} else {
			fails = middle
		}
	}
	return way.at(passes)
}

// around gives the answers that agree with a figure, to four digits.
func (t tolerance) around(figure formula.Value) Range {
	room := max(t.share*math.Abs(figure.Number), t.amount)
	if room == 0 {
		return Range{figure, figure}
	}
	grain := min(1, powerOfTenIn(math.Abs(figure.Number)+room)/1000, powerOfTenIn(room))
	const dust = 1e-10 // of binary fractions
	from, to := math.Ceil((figure.Number-room)/grain-dust), math.Floor((figure.Number+room)/grain+dust)
	return Range{formula.OfNumber(from * grain).Rounded(12), formula.OfNumber(to * grain).Rounded(12)}
}

// powerOfTenIn is the largest power of ten that is not above x. It needs no logarithm, which differs between processors.
func powerOfTenIn(x float64) float64 {
	exponent := 15
	for exponent > -15 && math.Pow10(exponent) > x {
		exponent--
	}
	return math.Pow10(exponent)
}

// SpellPassing gives all the answers that are marked right, as in "2310 to 2995 ms" or "debloat or timeout".
func (w Working) SpellPassing() string {
	var all []string
	for _, r := range w.Ranges {
		all = append(all, strings.Join(slices.Compact([]string{r.From.Exact(), r.To.Exact()}), " to "))
	}
	for _, v := range w.Passing {
		if v.Kind == formula.Word {
			all = append(all, v.Word)
		}
	}
	if all == nil {
		return w.Simulated.Word
	}
	return strings.TrimSpace(suggest.Or(all) + " " + w.Unit)
}
