package measure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const defaultRecordSize = 100

// measureFlows finds how many records each edge carries, and their size. Flink
// counts for a whole subtask, so the edges are told apart by both of their ends.
func (j *Job) measureFlows() {
	for _, v := range j.Vertices {
		for _, e := range v.Outputs {
			e.Flow = v.Total(observation.Written)
		}
		v.followBranches()
		j.measureSizes(v) // a first estimate, for what the buffers can hold
	}
	for _, v := range j.Vertices {
		j.narrowInputs(v)
	}
	for _, v := range j.Vertices {
		j.measureSizes(v)
		if len(v.Outputs) > 0 {
			v.Emits = slices.MaxFunc(v.Outputs, byFlow).Flow
		}
	}
}

func byFlow(a, b *Edge) int { return cmp.Compare(a.Flow, b.Flow) }

// followBranches is for a chain that forks, so that each edge starts at an operator of its own,
// which counts its records. Flink does not say which that is. An edge that is a vertex's only input
// takes the count that is nearest to what arrives, and the others take the rest in their order.
func (v *Vertex) followBranches() {
	ends := num.Filter(v.Operators, func(o observation.Operator) bool {
		return o.Last && o.Out.Value > 0 && !strings.HasSuffix(o.Name, ": Writer")
	})
	flows := num.Map(ends, func(o observation.Operator) float64 { return o.Out.Value })
	if len(flows) < 2 || len(flows) != len(v.Outputs) || !num.Near(num.Sum(flows), v.Total(observation.Written), 0.1, 0) {
		return
	}
	for _, e := range slices.SortedStableFunc(slices.Values(v.Outputs), func(a, b *Edge) int { return cmp.Compare(min(2, len(a.To.Inputs)), min(2, len(b.To.Inputs))) }) {
		i := 0
		if len(e.To.Inputs) == 1 {
			off := num.Map(flows, func(flow float64) float64 { return math.Abs(flow - e.To.Total(observation.Read)) })
			i = slices.Index(off, slices.Min(off))
		}
		e.Flow, e.counted = flows[i], true
		flows = slices.Delete(flows, i, i+1)
	}
}

// narrowInputs lowers the flow of a vertex's inputs, if it reads less than their
// senders write. An edge may carry only a part after a fork, as on a side output,
// and inside a sink, whose writer also counts what it sends to the outside.
func (j *Job) narrowInputs(v *Vertex) {
	if !v.Counted || v.Finished {
		return
	}
	open := num.Filter(v.Inputs, func(e *Edge) bool { return len(e.From.Outputs) > 1 && !e.counted || e.inSink })
	sent, in := num.Sum(num.Map(v.Inputs, (*Edge).Delivered)), v.Total(observation.Read)
	// Without a sample, counters that are some seconds apart differ by that much.
	const stale num.Seconds = 3
	slack := 0.97
	if len(open) == 0 {
		open, slack = v.Inputs, 0.5
	} else if !j.Sampled {
		slack = num.Clamp(1-num.Ratio(stale, v.Mean(observation.Span)), 0.85, slack)
	}
	queuing := num.Sum(num.Map(v.Inputs, j.queuing))
	if in >= slack*(sent-queuing) && !slices.ContainsFunc(open, func(e *Edge) bool { return e.inSink }) {
		return
	}
	movable := num.Sum(num.Map(open, (*Edge).Delivered))
	share := num.Clamp(1-num.Ratio(sent-in, movable), 0, 1)
	for _, e := range open {
		e.Flow *= share
	}
}

// queuing is the most records a second that may be written to an edge and not yet read.
func (j *Job) queuing(e *Edge) float64 {
	full := e.To.Most(func(s observation.Subtask) float64 { return 1 - s.Idle.Value }) > 0.9 || e.From.Most(observation.Backpressured) > 0.05 && slices.Max(j.waits(e.To)) > queued
	if j.Sampled || !full {
		return 0
	}
	return j.inFlight(e)
}

// inFlight is about the most records a second by which reading can trail writing.
func (j *Job) inFlight(e *Edge) float64 {
	return num.Ratio(j.capacity(e)/e.Size, e.To.Mean(observation.Span))
}

// measureSizes gives a vertex the record size of its fullest edge, and the other
// edges their own where they differ.
func (j *Job) measureSizes(v *Vertex) {
	if len(v.Outputs) == 0 {
		return
	}
	// Bytes are counted for each copy of a record.
	bytes, records := v.Total(func(s observation.Subtask) float64 { return s.SentBytes }), num.Sum(num.Map(v.Outputs, (*Edge).Delivered))
	mean := num.Ratio(bytes, records)
	type size struct {
		bytes float64
		mark  sketch.Mark
	}
	sizes := map[*Edge]size{}
	for _, e := range v.Outputs {
		// The writer's count lacks its open buffers, so a sole reader's is the better.
		if seen := j.sizeAt(e.To); len(e.To.Inputs) == 1 && seen >= 1 && (seen > mean || len(v.Outputs) > 1 && !num.Near(seen, mean, 0.1, 0)) {
			sizes[e] = size{seen, sketch.Measured("bytes over records read by %s", e.To.Name)}
			bytes, records = bytes-float64(seen*e.Delivered()), records-e.Delivered()
		}
	}
	rest := size{mean, sketch.Measured("bytes over records written")}
	if left := num.Ratio(bytes, records); left >= 1 && records > 0.1*v.Total(observation.Written) {
		rest.bytes = left
	} else if mean < 1 {
		rest = size{defaultRecordSize, sketch.Guessed("no bytes were counted")}
	}
	set := func(at sketch.Place, s size) float64 {
		s.bytes = min(math.Round(s.bytes), float64(model.GiB))
		j.Values.Set(at, "record-size", units.ExactSize(model.Bytes(s.bytes)), s.mark)
		return s.bytes
	}
	usual := set(v.At, cmp.Or(sizes[slices.MaxFunc(v.Outputs, byFlow)], rest))
	for _, e := range v.Outputs {
		if e.Size = set(e.At, cmp.Or(sizes[e], rest)); num.Near(e.Size, usual, 0.05, 0) {
			e.Size = usual
			j.Values.Unset(e.At, "record-size")
		}
	}
}

// sizeAt is the size of the records that a vertex reads. A buffer counts as read
// when it is taken, so a subtask at work is about half a buffer ahead.
func (j *Job) sizeAt(v *Vertex) float64 {
	bytes := v.Total(func(s observation.Subtask) float64 {
		ahead := num.Ratio(float64(j.Config.Buffers.SegmentSize)/2*(1-s.Idle.Value), s.Span)
		if j.Sampled {
			ahead = 0
		}
		return s.ReadBytes - ahead
	})
	return num.Ratio(bytes, v.Total(observation.Read))
}

func selectivity(x float64) string { return sketch.Number(min(x, 1e6), 3) }

// measureSelectivity takes a vertex for a plain chain. Whoever finds another operator in it
// then calls [Vertex.PassThrough].
func (j *Job) measureSelectivity(v *Vertex) {
	switch in := v.Records(); {
	case len(v.Outputs) == 0:
	case v.IsSource() && (in == 0 || num.Near(v.Emits, in, 0.03, 0)):
	case in == 0:
		j.Values.Set(v.At, "selectivity", "1", sketch.Guessed("no record was counted"))
	default:
		j.Values.Set(v.At, "selectivity", selectivity(v.Emits/in), sketch.Measured("records written over records read"))
	}
	v.shareAmongEdges(j.Values, v.Emits)
}

// PassThrough says that the chain has an operator, which the model puts after the vertex's
// selectivity, with so many records a second in and out. What the chain does after it is left to the edges.
func (v *Vertex) PassThrough(values sketch.Values, in, out float64) {
	values.Unset(v.At, "selectivity")
	if all := v.Records(); v.Window == nil && all > 0 && !num.Near(in, all, 0.03, 0) {
		values.Set(v.At, "selectivity", selectivity(in/all), sketch.Measured("the records that reach its operator"))
	}
	v.shareAmongEdges(values, out)
}

func (v *Vertex) shareAmongEdges(values sketch.Values, emits float64) {
	for _, e := range v.Outputs {
		if values.Unset(e.At, "selectivity"); emits > 0 && !num.Near(e.Flow, emits, 0.03, 0) {
			values.Set(e.At, "selectivity", selectivity(e.Flow/emits), sketch.Measured("this edge's part of the records that %s emits", v.Name))
		}
	}
}
