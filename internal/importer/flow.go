package importer

import (
	"cmp"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const defaultRecordSize = 100

// inferOutput finds how many records a vertex sends down each edge, and their size.
func (j *job) inferOutput(v *vertex) {
	if len(v.outputs) == 0 {
		return
	}
	v.emits = v.total(written)
	// Bytes are counted for each copy of a record, and records once.
	size := ratio(v.total(func(s subtask) float64 { return s.sentBytes }), v.emits*sum(mapped(v.outputs, (*edge).copies)))
	v.recordSize.set(size, measured("bytes over records written"))

	// With side outputs no edge carries all that is written. The fullest counts.
	fullest := slices.MaxFunc(v.outputs, byFlow)
	if j.fallsShort(fullest.carriesAtMost(), v.emits, fullest) {
		v.emits = fullest.carriesAtMost()
	}
	// The writer's count lacks its open buffers, so a sole reader's is the better.
	sole := filtered(v.outputs, func(e *edge) bool { return len(e.to.inputs) == 1 && e.to.total(read) > 0 })
	if len(sole) > 0 {
		reader := slices.MaxFunc(sole, byFlow)
		if seen := j.sizeAt(reader.to); seen > size && reader.carriesAtMost() > v.emits/2 {
			v.recordSize.set(seen, measured("bytes over records read by %s", reader.to.name))
		}
	}
	if v.recordSize.value < 1 {
		v.recordSize.set(defaultRecordSize, guessed("no bytes were counted"))
	}
	v.recordSize.value = min(math.Round(v.recordSize.value), float64(model.GiB))
}

// carriesAtMost is the records a second on an edge, were it its reader's only one.
func (e *edge) carriesAtMost() float64 {
	if !e.to.counted {
		return math.MaxFloat32
	}
	return e.to.total(read) / e.copies()
}

func byFlow(a, b *edge) int { return cmp.Compare(a.carriesAtMost(), b.carriesAtMost()) }

// sizeAt is the size of the records that a vertex reads. A buffer counts as read
// when it is taken, so a subtask at work is about half a buffer ahead.
func (j *job) sizeAt(v *vertex) float64 {
	bytes := v.total(func(s subtask) float64 {
		ahead := ratio(float64(j.config.Buffers.SegmentSize)/2*(1-s.idle.Value), s.span)
		if j.sampled {
			ahead = 0
		}
		return s.readBytes - ahead
	})
	return ratio(bytes, v.total(read))
}

// inFlight is about the most records a second by which reading can trail writing.
func (j *job) inFlight(e *edge) float64 {
	return ratio(j.capacity(e)/max(1, e.from.recordSize.value), e.to.mean(span))
}

// fallsShort reports whether fewer records are read than full buffers explain.
func (j *job) fallsShort(read, sent float64, edges ...*edge) bool {
	const slack = 0.85 // counters are not all of the same moment
	for _, e := range edges {
		if e.to.most(func(s subtask) float64 { return 1 - s.idle.Value }) > 0.9 || e.from.most(backpressured) > 0.05 && slices.Max(j.waits(e.to)) > queued {
			sent -= j.inFlight(e)
		}
	}
	return read < slack*sent
}

// inferSelectivity also finds how much of its producers' output a vertex reads.
// The model sends it all, so the cost and selectivity of one that reads a side
// output are scaled down to keep its load.
func (j *job) inferSelectivity(v *vertex) {
	if v.isSource() {
		return
	}
	in := v.total(read)
	sent := sum(mapped(v.inputs, func(e *edge) float64 { return e.from.emits * e.copies() }))
	if v.counted && !v.finished && j.fallsShort(in, sent, v.inputs...) {
		v.share = in / sent
		j.notef("%s reads only %s of the records that its inputs write, as from a side output. The model sends it all of them, at a "+
			"lower cost each: its load is right, but a queue in front of it drains too fast.", v.name, units.Percent(v.share))
	}
	switch {
	case len(v.outputs) == 0:
	case in == 0 && v.share == 1:
		v.selectivity.set(1, guessed("no record was counted"))
	case v.share < 1:
		v.selectivity.set(v.emits/sent, guessed("records written over all that its inputs write"))
	default:
		v.selectivity.set(min(v.emits/in, 1e6), measured("records written over records read"))
	}
}
