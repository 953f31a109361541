package measure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// Calls are an operator that may have asynchronous calls in flight.
type Calls struct {
	// Likely is the chance that it does.
	Likely float64
	Rate   float64 // calls a second
	// InFlight is those of one subtask, if the operator has metrics.
	InFlight dump.Optional
	// Full says that the queue limits the vertex.
	Full bool
	// Capacity is Flink's default, unless it is a Lookup, for which the options hold.
	Capacity        float64
	Lookup, Ordered bool
}

var (
	asyncName = regexp.MustCompile(`^(async wait operator|AsyncCalc|AsyncCorrelate|MLPredict)`)
	// asyncCalcName is an asynchronous function in SQL, which keeps its records in order.
	asyncCalcName = regexp.MustCompile(`^AsyncCalc`)
	lookupName    = regexp.MustCompile(`^LookupJoin`)
	// PlannedName is an operator of SQL's planner. Nobody renames those, so their names can be believed.
	PlannedName = regexp.MustCompile(`\[\d+\](: \w+)?$`)
	// lookupSettings is what the plan says of an asynchronous lookup.
	lookupSettings = regexp.MustCompile(`async=\[(\w+)(?: \d+ms, (\d+)\])?`)
)

// held is how many records an operator has taken and not passed on: in the busiest
// subtask, or in the average one if the busiest happens to be empty.
func (v *Vertex) held(m dump.Metrics, o observation.Operator) dump.Optional {
	in, out := m.Find(o.Metric("numRecordsIn")), m.Find(o.Metric("numRecordsOut"))
	average := (in.Sum.Value - out.Sum.Value) / v.Parallelism()
	return dump.Optional{Value: max(in.Max.Value-out.Max.Value, average), Known: in.Max.Known && out.Max.Known}
}

// asyncOperator finds an operator with calls in flight. Users rename it, so it
// shows by holding a few records at every reading, which are also in its state.
// A filter is behind by ever more records, and a plain operator by none.
func (j *Job) asyncOperator(v *Vertex) (_ observation.Operator, likely float64) {
	const fewest, most, leastBytes = 3, 100_000, 8
	for i, o := range v.Operators {
		if asyncName.MatchString(o.Name) || lookupName.MatchString(o.Name) && lookupSettings.MatchString(v.Description) {
			return o, 1
		}
		now, before := v.held(v.Metrics.Now, o), v.held(v.Metrics.Before, o)
		records := v.Metrics.Now.Find(o.Metric("numRecordsIn")).Max.Value
		holds := now.Value >= fewest && now.Value < min(most, records/50) && v.State.Total/v.Parallelism() > leastBytes*now.Value
		steady := !before.Known || before.Value >= fewest && (num.Near(now.Value, before.Value, 0.4, fewest) || v.HeldBack() && now.Value < before.Value)
		if holds && steady && !PlannedName.MatchString(o.Name) && !v.isBundle(o) && (i > 0 || v.Window == nil) {
			return o, 0.95
		}
	}
	// Under backpressure the queue is mostly empty. But results leave it whether or not
	// the output has room, so they use the overdraft, as only bursts do otherwise.
	if len(v.Outputs) == 0 || !j.overdrawn(v) || v.Window != nil || v.Bundle != nil || v.Emits > 1.02*v.Records() || slices.MaxFunc(v.Outputs, byFlow).Size > float64(j.Config.Buffers.SegmentSize)/4 {
		return observation.Operator{}, 0
	}
	for _, o := range slices.Backward(v.Operators) {
		if !PlannedName.MatchString(o.Name) && o.In.Value > 0 && num.Near(o.Out.Value, o.In.Value, 0.02, 0) && v.State.Total > 0 {
			return o, 0.8
		}
	}
	return observation.Operator{}, 0
}

// HeldBack reports whether a vertex waits for its output, and hardly ever for its input.
func (v *Vertex) HeldBack() bool {
	blocked := v.Mean(observation.Backpressured)
	return blocked > 0.5 || blocked > 0.2 && blocked+v.Mean(observation.Busy) > 0.95
}

// overdrawn reports whether an output was past its pool's size at every reading, and
// once by more than the one buffer that a watermark or a record's end may take.
func (j *Job) overdrawn(v *Vertex) bool {
	now, before := v.Metrics.Now.Find(dump.OutPoolUsage).Max, v.Metrics.Before.Find(dump.OutPoolUsage).Max
	before, b := num.FirstKnown(before, now), j.Config.Buffers
	pool := num.Sum(num.Map(v.Outputs, func(e *Edge) float64 {
		return float64(float64(b.PerChannel)*e.channels()/v.Parallelism()) + float64(b.FloatingPerGate)
	}))
	return min(now.Value, before.Value) > 1 && (max(now.Value, before.Value)-1)*pool > 1.5
}

func (j *Job) measureCalls(v *Vertex) {
	const defaultCapacity, functionCapacity, most = 100, 10, 500_000
	o, likely := j.asyncOperator(v)
	c := &Calls{Likely: likely, Rate: num.FirstKnown(o.In, num.Known(v.Records())).Value, Ordered: asyncCalcName.MatchString(o.Name)}
	if likely == 0 || c.Rate == 0 || v.Records() == 0 {
		return
	}
	now, before := v.held(v.Metrics.Now, o), v.held(v.Metrics.Before, o)
	c.InFlight = dump.Optional{Value: num.Clamp((now.Value+num.FirstKnown(before, now).Value)/2, 0, most), Known: now.Known}
	c.Capacity, c.Full = num.Pick(c.Ordered, float64(functionCapacity), defaultCapacity), !before.Known || num.Near(now.Value, before.Value, 0.05, 2)
	if lookup := lookupSettings.FindStringSubmatch(v.Description); lookup != nil {
		c.Lookup, c.Capacity = true, j.adoptLookupOptions(lookup[1], lookup[2])
		c.Full = !now.Known || c.InFlight.Value > 0.9*c.Capacity
	}
	c.Full, v.Calls = c.Full && v.Most(observation.Busy) > 0.5, c
}

// adoptLookupOptions takes what the plan says over the cluster's options, and returns the capacity.
func (j *Job) adoptLookupOptions(order, capacity string) float64 {
	j.adopt(flinkconf.KeyLookupCapacity, flinkconf.KeyLookupOrder)
	if _, err := strconv.Atoi(capacity); err == nil {
		j.setOption(flinkconf.KeyLookupCapacity, capacity, sketch.Measured("the plan's"))
	}
	if strings.HasPrefix(order, "UN") {
		j.setOption(flinkconf.KeyLookupOrder, "ALLOW_UNORDERED", sketch.Measured("the plan's"))
	}
	j.resolveOptions()
	return float64(j.Config.Table.LookupCapacity)
}
