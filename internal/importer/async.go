package importer

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// async is a vertex's asynchronous calls.
type async struct {
	capacity marked[float64] // without a mark it is a SQL lookup's, from the options
	latency  marked[seconds]
	ordered  marked[bool]
	spread   marked[float64]
	full     bool // the queue limits the vertex
}

const (
	// defaultCapacity is Flink's, for DataStream calls and SQL lookups alike.
	defaultCapacity = 100
	// functionCapacity is its default for an asynchronous function in SQL.
	functionCapacity = 10
	// mostInFlight leaves room for twice as many under the model's bound on a capacity.
	mostInFlight = 500_000
	// usualSpread is that of a service's latencies, which Flink does not measure.
	usualSpread = 0.5
)

var (
	asyncName = regexp.MustCompile(`^(async wait operator|AsyncCalc|AsyncCorrelate|MLPredict)`)
	// asyncCalcName is an asynchronous function in SQL, which keeps its records in order.
	asyncCalcName = regexp.MustCompile(`^AsyncCalc`)
	lookupName    = regexp.MustCompile(`^LookupJoin`)
	// plannedName is an operator of SQL's planner. Nobody renames those, so their names can be believed.
	plannedName = regexp.MustCompile(`\[\d+\](: \w+)?$`)
	// lookupSettings is what the plan says of an asynchronous lookup.
	lookupSettings = regexp.MustCompile(`async=\[(\w+)(?: \d+ms, (\d+)\])?`)
)

// held is how many records an operator has taken and not passed on: in the busiest
// subtask, or in the average one if the busiest happens to be empty.
func (v *vertex) held(m dump.Metrics, o operator) dump.Optional {
	in, out := m.Find(o.metric("numRecordsIn")), m.Find(o.metric("numRecordsOut"))
	average := (in.Sum.Value - out.Sum.Value) / v.parallelism()
	return dump.Optional{Value: max(in.Max.Value-out.Max.Value, average), Known: in.Max.Known && out.Max.Known}
}

// asyncOperator finds an operator with calls in flight. Users rename it, so it
// shows by holding a few records at every reading, which are also in its state.
// A filter is behind by ever more records, and a plain operator by none.
func (j *job) asyncOperator(v *vertex) (operator, bool) {
	const fewest, most, leastBytes = 3, 100_000, 8
	for i, o := range v.operators {
		if asyncName.MatchString(o.name) || lookupName.MatchString(o.name) && lookupSettings.MatchString(v.description) {
			return o, true
		}
		now, before := v.held(v.metrics.now, o), v.held(v.metrics.before, o)
		records := v.metrics.now.Find(o.metric("numRecordsIn")).Max.Value
		holds := now.Value >= fewest && now.Value < min(most, records/50) && v.state.value/v.parallelism() > leastBytes*now.Value
		steady := !before.Known || before.Value >= fewest && (near(now.Value, before.Value, 0.4, fewest) || v.heldBack() && now.Value < before.Value)
		if holds && steady && !plannedName.MatchString(o.name) && !v.isBundle(o) && (i > 0 || v.window.every.mark == "") {
			return o, true
		}
	}
	// Under backpressure the queue is mostly empty. But results leave it whether or not
	// the output has room, so they use the overdraft, as only bursts do otherwise.
	if !j.overdrawn(v) || v.bursts() || v.selectivity.value > 1.02 || v.recordSize.value > float64(j.config.Buffers.SegmentSize)/4 {
		return operator{}, false
	}
	for _, o := range slices.Backward(v.operators) {
		if !plannedName.MatchString(o.name) && o.in.Value > 0 && near(o.out.Value, o.in.Value, 0.02, 0) && v.state.value > 0 {
			return o, true
		}
	}
	return operator{}, false
}

// heldBack reports whether a vertex waits for its output, and hardly ever for its input.
func (v *vertex) heldBack() bool {
	blocked := v.mean(backpressured)
	return blocked > 0.5 || blocked > 0.2 && blocked+v.mean(busy) > 0.95
}

// overdrawn reports whether an output was past its pool's size at every reading, and
// once by more than the one buffer that a watermark or a record's end may take.
func (j *job) overdrawn(v *vertex) bool {
	now, before := v.metrics.now.Find(dump.OutPoolUsage).Max, v.metrics.before.Find(dump.OutPoolUsage).Max
	before, b := firstKnown(before, now), j.config.Buffers
	pool := sum(mapped(v.outputs, func(e *edge) float64 {
		return float64(float64(b.PerChannel)*e.channels()/v.parallelism()) + float64(b.FloatingPerGate)
	}))
	return min(now.Value, before.Value) > 1 && (max(now.Value, before.Value)-1)*pool > 1.5
}

// inferAsync takes the latency from Little's law: the calls in flight, over the calls a second.
func (j *job) inferAsync(v *vertex) {
	o, ok := j.asyncOperator(v)
	calls := firstKnown(o.in, known(v.total(handled))).Value
	if !ok || calls == 0 || v.total(handled) == 0 {
		return
	}
	now, before := v.held(v.metrics.now, o), v.held(v.metrics.before, o)
	inFlight := clamp((now.Value+firstKnown(before, now).Value)/2, 0, mostInFlight)
	a := async{full: v.most(busy) > 0.5 && (!before.Known || near(now.Value, before.Value, 0.05, 2))}
	lookup := lookupSettings.FindStringSubmatch(v.description)
	capacity := float64(defaultCapacity)
	switch {
	case lookup != nil:
		capacity = j.adoptLookupOptions(lookup[1], lookup[2])
		a.full = v.most(busy) > 0.5 && (!now.Known || inFlight > 0.9*capacity)
	case a.full && inFlight >= 1:
		// One more record waits for a place, and watermarks take some, so a round number nearby is the likelier.
		round := units.Round(inFlight, 1)
		capacity = pick(near(round, inFlight, 0, 1), round, math.Floor(inFlight))
		a.capacity.set(capacity, measured("the records that the operator holds while it is busy"))
	default:
		capacity = max(pick(asyncCalcName.MatchString(o.name), functionCapacity, capacity), math.Ceil(2*inFlight))
		a.capacity.set(capacity, guessed("Flink does not show it until the queue is full"))
	}
	latencyMark := measured("calls in flight over calls a second")
	if !now.Known {
		inFlight, latencyMark = capacity*v.most(busy), guessed("the operator has no metrics; its busy time is taken for a full queue")
	}
	stay := max(inFlight, 0.5) / (calls * v.most(handled) / v.total(handled))
	if a.full && now.Known { // it is full only while the vertex is busy, which it may be in bursts
		stay *= v.most(busy)
	}
	// Held back by its output, the vertex fills the queue at once, and then waits for the first result.
	inRounds := v.heldBack()
	if inRounds {
		stay, latencyMark = v.work()*capacity/calls, guessed("its busy time, taken for one wait each time that the queue fills")
	}
	a.latency.set(stay, latencyMark)
	a.spread.set(usualSpread, guessed("as is usual for a service"))
	if m, ok := v.mailbox(); lookup == nil {
		// In order, a full queue waits for its oldest call. Otherwise any call frees a place.
		a.ordered.set(asyncCalcName.MatchString(o.name) || ok && a.full && !inRounds && m.p75 > stay/5, guessed("by how long the mailbox waits for a place in the queue"))
	}
	if a.full || inRounds {
		v.claim(nearlyAll)
		v.cost.mark = guessed("the wait on the full queue hides it")
	}
	if v.bundle.cost.mark == "" {
		v.passThrough(o, calls, calls)
	}
	if queue := inFlight * ratio(v.total(readBytes), v.total(read)) * v.parallelism(); v.state.value > 0 {
		v.state.set(max(0, v.state.value-queue), measured("the last checkpoints, less in-flight data and the queue of calls"))
	}
	v.async = a
}

// adoptLookupOptions takes what the plan says over the cluster's options, and returns the capacity.
func (j *job) adoptLookupOptions(order, capacity string) float64 {
	j.adopt(flinkconf.KeyLookupCapacity, flinkconf.KeyLookupOrder)
	if _, err := strconv.Atoi(capacity); err == nil {
		j.setOption(flinkconf.KeyLookupCapacity, capacity, measured("the plan's"))
	}
	if strings.HasPrefix(order, "UN") {
		j.setOption(flinkconf.KeyLookupOrder, "ALLOW_UNORDERED", measured("the plan's"))
	}
	j.resolveOptions()
	return float64(j.config.Table.LookupCapacity)
}

// fitLatency shortens the calls of a full queue until the vertex is as fast as in
// Flink. A record also stays in the queue while it waits for earlier ones.
func (j *job) fitLatency(ctx context.Context, v *vertex) error {
	if !v.async.full || v.most(busy) < saturated {
		return nil
	}
	stay := v.async.latency.value
	return j.solve(ctx, 1/v.throughput(),
		func(x float64) { v.async.latency.value = stay * min(x, 1) },
		func(_ model.Job, r *model.Result) float64 { return ratio(1, float64(r.Throughput[v.name])) })
}
