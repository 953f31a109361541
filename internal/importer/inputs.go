package importer

import (
	"context"
	"regexp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/stats"
)

// Flink times a subtask as a whole, so it does not say what each of two inputs
// costs. That matters to aligned checkpoints: once one input has delivered its
// barrier, the subtask works only on the other one's queue.

// joinName matches Flink's own joins.
var joinName = regexp.MustCompile(`^(Interval ?Join|(Temporal)?Join[\[(])`)

// rareInput is the one of two inputs that has far fewer records, or nil.
func (v *vertex) rareInput() *edge {
	if len(v.inputs) != 2 {
		return nil
	}
	if rare := slices.MinFunc(v.inputs, byFlow); rare.delivered() < v.total(read)/5 {
		return rare
	}
	return nil
}

// lesserInput is the one of two inputs with fewer records. Of two that a subtask
// reads in turn it is the one with larger records, as that one falls behind
// whenever checkpoints are aligned.
func (v *vertex) lesserInput() *edge {
	a, b := v.inputs[0], v.inputs[1]
	if near(a.delivered(), b.delivered(), 0.1, 0) {
		return pick(a.size > b.size, a, b)
	}
	return pick(a.delivered() < b.delivered(), a, b)
}

// costOfInput gives one input a part of the busy time, and the other the rest.
func (v *vertex) costOfInput(e *edge, part float64, mark mark) {
	part = clamp(part, 0, nearlyAll)
	e.cost.set(ratio(part*v.work(), e.delivered()), mark)
	v.cost.set([]seconds{ratio((1-part)*v.work(), v.total(read)-e.delivered())}, guessed("the rest of the busy time, over the other input's records"))
}

// hasOpenInputCosts reports whether a vertex limits the job, and nothing says yet
// how its time is divided between two inputs.
func (v *vertex) hasOpenInputCosts() bool {
	const limiting = 0.8
	return len(v.inputs) == 2 && v.claimed == 0 && !v.scalesCost && len(v.busyShares) > 0 && len(v.cost.value) == 1 &&
		v.most(busy) > limiting && !slices.ContainsFunc(v.inputs, func(e *edge) bool { return e.cost.mark != "" || e.flow == 0 })
}

// inferInputCosts tells two costs apart where subtasks have different mixes of the inputs.
func (j *job) inferInputCosts(v *vertex) {
	if len(v.inputs) != 2 || v.claimed > 0 || v.most(busy) < 4*loaded || v.scalesCost || len(v.busyShares) == 0 {
		return
	}
	lesser := v.lesserInput()
	// The least squares of busy = a*others + b*own.
	var oo, or, rr, ob, rb float64
	var mixes []float64
	for i, own := range j.readsOf(lesser) {
		others := max(0, v.subtasks[i].read-own)
		oo, or, rr = oo+float64(others*others), or+float64(others*own), rr+float64(own*own)
		ob, rb = ob+float64(others*v.busyShares[i]), rb+float64(own*v.busyShares[i])
		mixes = append(mixes, ratio(own, others))
	}
	det := float64(oo*rr) - float64(or*or)
	a, b := ratio(float64(ob*rr)-float64(rb*or), det), ratio(float64(rb*oo)-float64(ob*or), det)
	if slices.Max(mixes) > 1.5*slices.Min(mixes) && min(a, b) > 0 && max(a, b) > 2*min(a, b) {
		j.choices = append(j.choices, choice{"the uneven load of " + v.name, askFlameGraph, []cause{
			{"inputs of different costs", func() {
				v.costOfInput(lesser, b*lesser.delivered()/v.work(), guessed("from subtasks with different mixes of the two inputs"))
			}},
			{"subtasks of different speeds", func() {}},
		}})
	}
}

// fitInputCosts divides a vertex's time between its inputs as aligned checkpoints
// show it. Unaligned ones show nothing, which leaves a doubt.
func (j *job) fitInputCosts(ctx context.Context, v *vertex) error {
	if !v.hasOpenInputCosts() {
		return nil
	}
	lesser := v.lesserInput()
	even, most := lesser.delivered()/v.total(read), nearlyAll
	if m, ok := v.mailbox(); ok { // a probe would have met a record that takes longer
		most = clamp(m.longest*lesser.delivered()/v.work(), even, most)
	}
	if most < even+0.1 {
		return nil
	}
	took := stats.Median(mapped(filtered(j.present(), completed), durationOf))
	// The wait shows one input's cost only if the other has no queue of its own.
	shown := !j.unaligned() && took > 2*queued && !j.bursty() && lesser.from.mean(backpressured) < 0.5
	part, mark := v.likelyPart(lesser)
	if part = min(part, most); near(part, even, 0, 0.1) || shown {
		part = even
	} else {
		v.costOfInput(lesser, part, mark)
	}
	if !shown {
		other := pick(part-even > most-part, even, (part+most)/2)
		j.doubt("Flink does not say how the time of "+v.name+" is divided between its two inputs",
			pick(j.unaligned(), "An import of the job with aligned checkpoints, or a flame graph, would tell", askFlameGraph), func() { v.costOfInput(lesser, other, mark) })
		return nil
	}
	job, result, err := j.simulateWith(ctx)
	if err != nil || typicalDuration(job, result) < 1.1*took { // a dearer lesser input can only shorten the wait
		return err
	}
	j.fitted = true
	return j.solve(ctx, took, func(x float64) {
		v.costOfInput(lesser, min(1-float64(x*(1-part)), most), guessed("fitted to the aligned checkpoints, which wait for one input alone"))
	}, typicalDuration)
}

// silenceLeadingInput is for a join of two backlogs. A pair's result comes with its
// later record, so the input that is ahead emits nothing, however fast it is read.
func (j *job) silenceLeadingInput(v *vertex) {
	keepsUp := func(e *edge) bool { return e.from.mean(backpressured) < 0.5 || e.flow == 0 }
	if len(v.inputs) != 2 || !joinName.MatchString(v.head().name) || slices.ContainsFunc(v.inputs, keepsUp) || v.emits == 0 || v.hasOperator() || v.batch.cost.mark != "" {
		return
	}
	behind := v.lesserInput()
	pick(behind == v.inputs[0], v.inputs[1], v.inputs[0]).silent.set(true, guessed("it is ahead of %s, whose records then complete the pairs", behind.from.name))
	v.selectivity.set(min(v.emits/behind.delivered(), mostSelectivity), measured("records written over those read from %s", behind.from.name))
}

// likelyPart is an input's part of the busy time. Two inputs that are read in turn are
// taken to cost the same. A rare one is of another kind, and its cost is taken to follow its size.
func (v *vertex) likelyPart(lesser *edge) (float64, mark) {
	bytes := func(e *edge) float64 { return e.delivered() * e.size }
	part := ratio(bytes(lesser), sum(mapped(v.inputs, bytes)))
	if joinName.MatchString(v.head().name) && len(v.operators) > 1 && lesser.from.mean(backpressured) > 0.5 { // half of the time is taken for the rest of the chain
		return (1 + part) / 2, guessed("by this input's share of the bytes; it is behind, so it also makes the join's results")
	} else if v.rareInput() == nil {
		return lesser.delivered() / v.total(read), guessed("")
	}
	return part, guessed("by this input's share of the bytes")
}
