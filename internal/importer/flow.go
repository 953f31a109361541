package importer

import (
	"cmp"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/model"
)

const defaultRecordSize = 100

// inferFlows finds how many records each edge carries, and their size. Flink
// counts for a whole subtask, so the edges are told apart by both of their ends.
func (j *job) inferFlows() {
	for _, v := range j.vertices {
		for _, e := range v.outputs {
			e.flow = v.total(written)
		}
		j.inferSizes(v) // a first estimate, for what the buffers can hold
	}
	for _, v := range j.vertices {
		j.narrowInputs(v)
	}
	for _, v := range j.vertices {
		j.inferSizes(v)
		if len(v.outputs) > 0 {
			v.emits = slices.MaxFunc(v.outputs, byFlow).flow
		}
	}
}

func byFlow(a, b *edge) int { return cmp.Compare(a.flow, b.flow) }

// delivered counts a broadcast record once for each consumer.
func (e *edge) delivered() float64 { return e.flow * e.copies() }

// narrowInputs lowers the flow of a vertex's inputs, if it reads less than their
// senders write. An edge may carry only a part after a fork, as on a side output,
// and inside a sink, whose writer also counts what it sends to the outside.
func (j *job) narrowInputs(v *vertex) {
	if !v.counted || v.finished {
		return
	}
	open := filtered(v.inputs, func(e *edge) bool { return len(e.from.outputs) > 1 || e.inSink.value })
	sent, in := sum(mapped(v.inputs, (*edge).delivered)), v.total(read)
	// Without a sample, counters that are some seconds apart differ by that much.
	const stale seconds = 3
	slack := 0.97
	if len(open) == 0 {
		open, slack = v.inputs, 0.5
	} else if !j.sampled {
		slack = clamp(1-ratio(stale, v.mean(span)), 0.85, slack)
	}
	queuing := sum(mapped(v.inputs, j.queuing))
	if in >= slack*(sent-queuing) && !slices.ContainsFunc(open, func(e *edge) bool { return e.inSink.value }) {
		return
	}
	movable := sum(mapped(open, (*edge).delivered))
	share := clamp(1-ratio(sent-in, movable), 0, 1)
	for _, e := range open {
		e.flow *= share
	}
}

// queuing is the most records a second that may be written to an edge and not yet read.
func (j *job) queuing(e *edge) float64 {
	full := e.to.most(func(s subtask) float64 { return 1 - s.idle.Value }) > 0.9 || e.from.most(backpressured) > 0.05 && slices.Max(j.waits(e.to)) > queued
	if j.sampled || !full {
		return 0
	}
	return j.inFlight(e)
}

// inFlight is about the most records a second by which reading can trail writing.
func (j *job) inFlight(e *edge) float64 {
	return ratio(j.capacity(e)/e.size, e.to.mean(span))
}

// inferSizes gives a vertex the record size of its fullest edge, and the other
// edges their own where they differ.
func (j *job) inferSizes(v *vertex) {
	if len(v.outputs) == 0 {
		return
	}
	// Bytes are counted for each copy of a record.
	bytes, records := v.total(func(s subtask) float64 { return s.sentBytes }), sum(mapped(v.outputs, (*edge).delivered))
	mean := ratio(bytes, records)
	sizes := map[*edge]marked[float64]{}
	for _, e := range v.outputs {
		// The writer's count lacks its open buffers, so a sole reader's is the better.
		if seen := j.sizeAt(e.to); len(e.to.inputs) == 1 && seen >= 1 && (seen > mean || len(v.outputs) > 1 && !near(seen, mean, 0.1, 0)) {
			sizes[e] = marked[float64]{seen, measured("bytes over records read by %s", e.to.name)}
			bytes, records = bytes-float64(seen*e.delivered()), records-e.delivered()
		}
	}
	rest := marked[float64]{mean, measured("bytes over records written")}
	if size := ratio(bytes, records); size >= 1 && records > 0.1*v.total(written) {
		rest.value = size
	} else if mean < 1 {
		rest.set(defaultRecordSize, guessed("no bytes were counted"))
	}
	sizeOf := func(e *edge) marked[float64] {
		size := cmp.Or(sizes[e], rest)
		size.value = min(math.Round(size.value), float64(model.GiB))
		return size
	}
	v.recordSize = sizeOf(slices.MaxFunc(v.outputs, byFlow))
	for _, e := range v.outputs {
		e.size, e.recordSize = v.recordSize.value, marked[float64]{}
		if own := sizeOf(e); !near(own.value, e.size, 0.05, 0) {
			e.size, e.recordSize = own.value, own
		}
	}
}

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

const mostSelectivity = 1e6

// inferSelectivity takes a vertex for a plain chain. The steps that find other
// operators in it then call [vertex.passThrough].
func (j *job) inferSelectivity(v *vertex) {
	switch in := v.total(handled); {
	case len(v.outputs) == 0:
	case v.isSource() && (in == 0 || near(v.emits, in, 0.03, 0)):
	case in == 0:
		v.selectivity.set(1, guessed("no record was counted"))
	default:
		v.selectivity.set(min(v.emits/in, mostSelectivity), measured("records written over records read"))
	}
	v.shareAmongEdges()
}

// passThrough says that the chain has an operator, which the model puts after the
// vertex's selectivity. Whatever the chain does after it is left to the edges.
func (v *vertex) passThrough(o operator, in, out float64) {
	if v.window.every.mark == "" {
		v.selectivity = marked[float64]{}
		if all := v.total(handled); all > 0 && !near(in, all, 0.03, 0) {
			v.selectivity.set(min(in/all, mostSelectivity), measured("the records that reach %s", slug(o.name)))
		}
	}
	v.emits = out
	v.shareAmongEdges()
}

func (v *vertex) shareAmongEdges() {
	for _, e := range v.outputs {
		e.selectivity = marked[float64]{}
		if v.emits > 0 && !near(e.flow, v.emits, 0.03, 0) {
			e.selectivity.set(min(e.flow/v.emits, mostSelectivity), measured("this edge's part of the records that %s emits", v.name))
		}
	}
}
