package measure

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/sim"
)

// Bundle is a mini-batch, or the local half of a two-phase window.
type Bundle struct {
	In, Out float64 // records a second
	// Leads says that it heads its chain, so that all the rest runs in its flush.
	Leads bool
	// Window says that a watermark flushes it, where else the table options do.
	Window bool
	// Local is the vertex that has the local aggregate of a global one, or nil.
	Local *Vertex
	// Held is the most records that it was seen to have.
	Held float64

	period num.Seconds // from one flush by time to the next; 0 is never
	shared bool        // the subtasks divide the keys among them
}

var (
	miniBatchName   = regexp.MustCompile(`^(Local|Global|Incremental)GroupAggregate`)
	localName       = regexp.MustCompile(`^Local`)
	localGroupName  = regexp.MustCompile(`^LocalGroupAggregate`)
	localWindowName = regexp.MustCompile(`^LocalWindowAggregate`)
)

// isBundle also knows the operators that keep their usual name in a mini-batch.
func (v *Vertex) isBundle(o observation.Operator) bool {
	return miniBatchName.MatchString(o.Name) || localWindowName.MatchString(o.Name) || v.Has(o, "bundleSize")
}

// measureBundle models the first bundle of a chain.
func (j *Job) measureBundle(v *Vertex) {
	at := slices.IndexFunc(v.Operators, v.isBundle)
	if at < 0 || v.Records() == 0 {
		return
	}
	o := v.Operators[at]
	b := &Bundle{In: num.FirstKnown(o.In, num.Known(v.Records())).Value, Out: num.FirstKnown(o.Out, num.Known(v.Emits)).Value, Window: localWindowName.MatchString(o.Name)}
	if b.Out == 0 || b.Out > b.In { // a sink without metrics, or retractions
		b.Out = b.In
	}
	windows := describedWindows(v.Description)
	switch speed, ok := j.EventTimeSpeed(v, o); {
	case b.In == 0, b.Window && (len(windows) == 0 || !ok):
		return
	case b.Window:
		every := windows[len(windows)-1].every
		j.Values.Set(v.At, "bundle.window", sketch.Duration(every), sketch.Measured("the plan's"))
		j.adopt(flinkconf.KeyWatermarks)
		b.period = every / speed
	default:
		j.takeMiniBatchOptions()
		b.period, b.Leads, b.Held = j.Config.Table.MiniBatchLatency.Seconds(), at == 0, v.Metrics.Now.Find(o.Metric("bundleSize")).Max.Value
		b.Local = num.Pick(at == 0, v.localHalf(), nil)
	}
	if local := localName.MatchString(o.Name); v.Keyed() && local {
		j.Values.Set(v.At, "bundle.local", "true", sketch.Measured("by its operator's name"))
	} else {
		b.shared = v.Keyed()
	}
	v.Bundle, v.Emits = b, b.Out
	v.PassThrough(j.Values, b.In, b.Out)
}

// Keys is how many equally frequent ones give a vertex's bundle its results, if that is full at
// so many records. It is 0 if no two records share a key.
func (j *Job) Keys(v *Vertex, size float64) float64 {
	b := v.Bundle
	if b.Out >= 0.98*b.In {
		return 0
	}
	sizes := flushes{b.In / v.Parallelism(), num.Pick(b.Window, math.Inf(1), size), b.period, j.Gap}.sizes()
	return keysFor(sizes, b.Out/b.In) * num.Pick(b.shared, v.Parallelism(), 1)
}

// localHalf is the vertex that has the local aggregate of a global one, or nil.
func (v *Vertex) localHalf() *Vertex {
	if len(v.Inputs) == 1 && strings.HasPrefix(v.Head().Name, "GlobalGroupAggregate") {
		from := v.Inputs[0].From
		if at := slices.IndexFunc(from.Operators, from.isBundle); at >= 0 && localGroupName.MatchString(from.Operators[at].Name) {
			return from
		}
	}
	return nil
}

var miniBatchInterval = regexp.MustCompile(`interval=\[([^\]]+)\]`)

// takeMiniBatchOptions leaves open a size that the job sets in its code or with SET, which Flink hides.
func (j *Job) takeMiniBatchOptions() {
	j.adopt(flinkconf.KeyMiniBatchSize, flinkconf.KeyMiniBatchLatency)
	j.setOption(flinkconf.KeyMiniBatch, "true", sketch.Measured("its plan has mini-batches"))
	for _, w := range j.Vertices {
		if found := miniBatchInterval.FindStringSubmatch(w.Description); found != nil {
			j.setOption(flinkconf.KeyMiniBatchLatency, found[1], sketch.Measured("the plan's"))
		}
	}
	if !j.hasOption(flinkconf.KeyMiniBatchLatency) {
		j.setOption(flinkconf.KeyMiniBatchLatency, "5s", sketch.Guessed("as in Flink's manual"))
	}
	j.resolveOptions()
}

// flushes is when one subtask's bundle is flushed: when it is full, and at two periods.
type flushes struct {
	rate, size         float64
	period, checkpoint num.Seconds // 0 is never
}

// sizes gives the records of many bundles in a row.
func (f flushes) sizes() []float64 {
	const many, longest = 200, 3600
	after := func(now, period, phase num.Seconds) num.Seconds {
		if period <= 0 {
			return now + longest
		}
		return (math.Floor((now-phase)/period+1e-6)+1)*period + phase
	}
	sizes, now := make([]float64, many), 0.0
	for i := range sizes {
		// The checkpoints drift against the other period, as a real job's do.
		next := min(now+f.size/f.rate, after(now, f.period, 0), after(now, 1.013*f.checkpoint, f.checkpoint/3))
		sizes[i], now = (next-now)*f.rate, next
	}
	return sizes
}

// keysFor finds how many equally frequent keys leave that share of the bundles' records.
func keysFor(sizes []float64, share float64) float64 {
	low, high := 1.0, 1e9
	for high > 1.001*low {
		keys := math.Sqrt(low * high)
		if num.Sum(num.Map(sizes, func(n float64) float64 { return keys * (1 - sim.Exp(-n/keys)) })) < share*num.Sum(sizes) {
			low = keys
		} else {
			high = keys
		}
	}
	return low
}
