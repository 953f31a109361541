package propose

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

func certain(is bool) float64 { return num.Pick(is, 1.0, 0) }

func mayCall(v *vertex) float64 {
	if v.Calls == nil {
		return 0
	}
	return v.Calls.Likely
}

// calls take their latency from Little's law: the calls in flight, over the calls a second.
func calls(v *vertex) {
	c, busy := v.Calls, v.Most(observation.Busy)
	capacity, inFlight := c.Capacity, c.InFlight.Value
	switch {
	case c.Lookup:
	case c.Full && inFlight >= 1:
		// One more record waits for a place, and watermarks take some, so a round number nearby is the likelier.
		capacity = num.Pick(num.Near(units.Round(inFlight, 1), inFlight, 0, 1), units.Round(inFlight, 1), math.Floor(inFlight))
		v.set("async.capacity", sketch.Count(capacity), sketch.Measured("the records that the operator holds while it is busy"))
	default:
		capacity = math.Round(num.Clamp(v.around("capacity", max(capacity, 2*inFlight), 2), 1+inFlight, 1e6))
		v.set("async.capacity", sketch.Count(capacity), sketch.Guessed("Flink does not show it until the queue is full"))
	}
	if !c.InFlight.Known {
		inFlight = capacity * busy
	}
	// A queue that fills is full only while the vertex is busy, which it may be in bursts.
	stay := max(inFlight, 0.5) * num.Pick(c.Full && c.InFlight.Known, busy, 1) / (c.Rate * v.Most(observation.Handled) / v.Records())
	if v.HeldBack() { // it fills the queue at once, and then waits for the first result
		stay = v.left * capacity / c.Rate
	}
	spread, ordered := v.spread(usualSpread), !v.job.Config.Table.LookupUnordered
	if !c.Lookup {
		// In order, a full queue waits for its oldest call. Otherwise any call frees a place.
		waitsLong := c.Full && !v.HeldBack() && v.Mailbox.P75 > stay/5
		ordered = v.chance("ordered", num.Pick(c.Ordered, 1, num.Pick(waitsLong, 0.75, 0.35)))
		v.set("async.ordered", strconv.FormatBool(ordered), sketch.Fitted("to how long the mailbox waits for a place in the queue"))
	}
	// In order, a record also stays while it waits for slower ones.
	latency := v.around("latency", stay/num.Pick(ordered, 1+float64(2*spread), 1), num.Pick(c.Full, 1.2, 1.6))
	v.set("async.latency", sketch.Cost(latency), sketch.Fitted("from the calls in flight, over the calls a second"))
	v.set("async.spread", sketch.Number(spread, 2), sketch.Fitted(""))
	if v.calls = true; c.Full || v.HeldBack() {
		v.outside += v.claim(nearlyAll, 6)
	}
	if v.Bundle == nil && v.Window == nil {
		v.PassThrough(v.values, c.Rate, c.Rate)
	}
	if queue := inFlight * num.Ratio(v.Total(observation.ReadBytes), v.Total(observation.Read)) * v.Parallelism(); v.State.Total > 0 && v.State.Grows == 0 {
		v.set("state.total", sketch.Size(v.State.Total-queue), sketch.Measured("the last checkpoints, less in-flight data and the queue of calls"))
	}
}

// burstCost is the time for each of a burst's results. With no long wait of the mailbox to go
// by, the first guess is that a result costs as much as an input record.
func (v *vertex) burstCost(results float64, mostOfIt bool) string {
	guess := num.Pick(mostOfIt || v.blocks(), nearlyAll, results/(results+v.Records()))
	return sketch.Cost(v.claim(guess, 6) / results)
}

var byWaits = sketch.Fitted("the busy time in which the mailbox waits, over the results")

func hasWindow(v *vertex) float64 { return certain(v.Window != nil) }

func window(v *vertex) {
	w := v.Window
	results := v.around("results", w.Results*v.Metrics.Span/w.Fired, 1.03+0.3/w.Fired)
	v.set("window.records", sketch.Count(results), sketch.Fitted("from the results of the windows that were seen to fire"))
	v.set("window.cost", v.burstCost(w.Results, false), byWaits)
}

func hasBundle(v *vertex) float64 { return certain(v.Bundle != nil) }

func bundle(v *vertex) {
	b := v.Bundle
	if v.batchSize = max(v.batchSize, float64(v.job.Config.Table.MiniBatchSize)); v.batchSize <= 0 && !b.Window {
		v.batchSize = max(1, b.Held, math.Round(v.miniBatchSize()))
		v.values.Set(sketch.Config, flinkconf.KeyMiniBatchSize, sketch.Number(min(v.batchSize, 1e9), 2), sketch.Fitted("to the mailbox's long waits; the job hides it"))
	}
	// Both halves of an aggregate have the same keys, and the local one sees more of them.
	if keys := v.job.Keys(num.Pick(b.Local != nil && b.Local.Bundle != nil, b.Local, v.Vertex), v.batchSize); keys > 0 {
		v.set("bundle.keys", sketch.Count(v.around("keys", keys, 1.15)), sketch.Fitted("as many as make %s results of 100 records", sketch.Number(100*b.Out/b.In, 2)))
	}
	// A bundle that waits for its output reads what it can between two flushes, and is so seldom
	// busy that its busy time is partly overhead.
	if v.HeldBack() && v.Most(observation.Busy) < 4*measure.Loaded {
		v.left *= v.share("work", 0.7, 4)
	}
	v.set("bundle.cost", v.burstCost(b.Out, b.Leads), byWaits)
}

// miniBatchSize is for a job that hides it. The bundle whose flushes block longest tells how many
// records it has at least; it has more room if time flushes it first.
func (v *vertex) miniBatchSize() float64 {
	const inFlinksManual = 5000
	bundled := num.Filter(v.job.Vertices, func(w *measure.Vertex) bool { return w.Bundle != nil && !w.Bundle.Window })
	w := slices.MaxFunc(bundled, func(a, b *measure.Vertex) int { return cmp.Compare(a.Mailbox.P90, b.Mailbox.P90) })
	if w.Mailbox.P90 < noticeable || w.Work == 0 {
		return v.around("size", max(inFlinksManual, 2*v.Bundle.Held), 3)
	}
	flush := num.Pick(w.Mailbox.Median > probeGap/2, w.Mailbox.P90+probeGap, w.Mailbox.P90)
	return v.around("size", flush*w.Bundle.In/w.Work, 1.7)
}

var intervalJoinName = regexp.MustCompile(`^Interval ?Join`)

func (v *vertex) timers() float64 { return v.Metrics.Rate("numFiredTimers").Value }

func mayFireSilently(v *vertex) float64 {
	const fewest = 5
	fires := v.timers()*v.Mailbox.Longest > fewest*v.left || intervalJoinName.MatchString(v.Head().Name) && v.Records() > 0
	return num.Pick(fires && v.Window == nil && v.blocks(), 0.8, 0)
}

// silentTimers only clean up, as an interval join's do. They fall due together when the watermark jumps.
func silentTimers(v *vertex) {
	timers, taken := num.Pick(v.timers() > 0, v.timers(), v.Records()), v.claim(nearlyAll, 6)
	every, mark := v.blockLength()*v.Parallelism()/taken, sketch.Fitted("to the mailbox's long waits, taken for bursts of timers")
	speed, eventTime := v.job.EventTimeSpeed(v.Vertex, v.Head())
	eventTime = eventTime && v.Has(v.Head(), "currentInputWatermark")
	v.bursts = true
	v.set("window.every", sketch.Duration(max(every*num.Pick(eventTime, speed, 1), 0.001)), mark)
	v.set("window.records", sketch.Count(timers*every), mark)
	v.set("window.cost", sketch.Cost(taken/timers), mark)
	v.set("window.event-time", strconv.FormatBool(eventTime), sketch.Guessed("by whether it has watermarks"))
	v.set("window.interruptible", strconv.FormatBool(eventTime && v.job.Interruptible(v.Head())), sketch.Measured("by its operator, in this version of Flink"))
	v.set("window.silent", "true", sketch.Guessed("any results are counted in the selectivity"))
}

func mayHideWindow(v *vertex) float64 {
	return num.Pick(v.Period > 0 && !v.calls && !v.bursts && !v.batches, 0.6, 0)
}

func unnamedWindow(v *vertex) {
	v.set("window.every", sketch.Duration(v.Period), sketch.Fitted("the slow checkpoints end at this period, as behind a burst"))
	v.set("window.records", sketch.Count(v.Emits*v.Period), sketch.Guessed("all of a period's output"))
	v.set("window.interruptible", strconv.FormatBool(v.job.Interruptible(v.Head())), sketch.Guessed("by its name, in this version of Flink"))
	v.values.Unset(v.At, "selectivity")
}
