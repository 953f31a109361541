package importer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// bundle is a mini-batch, or the local half of a two-phase window.
type bundle struct {
	keys   marked[float64]
	local  marked[bool]
	cost   marked[seconds]
	window marked[seconds]
}

var (
	miniBatchName   = regexp.MustCompile(`^(Local|Global|Incremental)GroupAggregate`)
	localName       = regexp.MustCompile(`^Local`)
	localGroupName  = regexp.MustCompile(`^LocalGroupAggregate`)
	localWindowName = regexp.MustCompile(`^LocalWindowAggregate`)
)

// isBundle also knows the operators that keep their usual name in a mini-batch.
func (v *vertex) isBundle(o operator) bool {
	return miniBatchName.MatchString(o.name) || localWindowName.MatchString(o.name) || v.has(o, "bundleSize")
}

// inferBundle models the first bundle of a chain.
func (j *job) inferBundle(v *vertex) {
	at := slices.IndexFunc(v.operators, v.isBundle)
	if at < 0 || v.total(handled) == 0 {
		return
	}
	o := v.operators[at]
	in := firstKnown(o.in, known(v.total(handled))).Value
	out := firstKnown(o.out, known(v.emits)).Value
	if out == 0 || out > in { // a sink without metrics, or retractions
		out = in
	}
	if in == 0 {
		return
	}
	f := flushes{rate: in / v.parallelism(), size: math.Inf(1), checkpoint: j.triggerGap()}
	var b bundle
	if localWindowName.MatchString(o.name) {
		windows := describedWindows(v.description)
		speed, ok := j.eventTimeSpeed(v, o)
		if len(windows) == 0 || !ok {
			return
		}
		b.window.set(windows[len(windows)-1].every, measured("the plan's"))
		f.period = b.window.value / speed
		j.adopt(flinkconf.KeyWatermarks)
	} else {
		j.adoptMiniBatchOptions(v, o, f.rate)
		f.period = j.config.Table.MiniBatchLatency.Seconds()
		if size := j.config.Table.MiniBatchSize; size > 0 {
			f.size = float64(size)
		}
	}
	sizes := f.sizes()
	if local := v.localHalf(); at == 0 && local != nil && local.bundle.keys.mark != "" {
		b.keys.set(local.bundle.keys.value, measured("those of %s", local.name))
	} else if out < 0.98*in {
		keys := keysFor(sizes, out/in) // of one subtask
		if v.keyed() && localName.MatchString(o.name) {
			b.local.set(true, measured("by its operator's name"))
		} else if v.keyed() {
			keys *= v.parallelism()
		}
		b.keys.set(keys, measured("as many as make %s results of 100 records", twoDigits(100*out/in)))
	}
	every := meanOf(sizes) / f.rate
	part, mark := v.burstPart(every, out)
	if at == 0 && b.window.mark == "" { // a record is only put into a map, and all the rest of the chain runs in the flush
		part, mark = nearlyAll, measured("busy time over results")
	} else if times := j.unnamedTimes(v); len(times) > 0 {
		if seen := ratio(meanOf(times)/every*v.parallelism(), v.work()); seen < part {
			part, mark = seen, measured("the time that a checkpoint has in no phase, over the results")
		}
	}
	b.cost.set(v.claim(part)/out, mark)
	v.passThrough(o, in, out)
	v.bundle = b
}

// localHalf is the vertex that has the local aggregate of a global one, or nil.
func (v *vertex) localHalf() *vertex {
	if len(v.inputs) == 1 && strings.HasPrefix(v.head().name, "GlobalGroupAggregate") {
		from := v.inputs[0].from
		if at := slices.IndexFunc(from.operators, from.isBundle); at >= 0 && localGroupName.MatchString(from.operators[at].name) {
			return from
		}
	}
	return nil
}

var miniBatchInterval = regexp.MustCompile(`interval=\[([^\]]+)\]`)

// adoptMiniBatchOptions fills in what the job sets in its code or with SET, which Flink hides.
func (j *job) adoptMiniBatchOptions(v *vertex, o operator, rate float64) {
	j.adopt(flinkconf.KeyMiniBatchSize, flinkconf.KeyMiniBatchLatency)
	j.setOption(flinkconf.KeyMiniBatch, "true", measured("its plan has mini-batches"))
	for _, w := range j.vertices {
		if found := miniBatchInterval.FindStringSubmatch(w.description); found != nil {
			j.setOption(flinkconf.KeyMiniBatchLatency, found[1], measured("the plan's"))
		}
	}
	if !j.hasOption(flinkconf.KeyMiniBatchLatency) {
		j.setOption(flinkconf.KeyMiniBatchLatency, "5s", guessed("as in Flink's manual"))
	}
	j.resolveOptions()
	if j.hasOption(flinkconf.KeyMiniBatchSize) && !j.guessedBundleSize {
		return
	}
	// A bundle that is flushed more often than its latency asks for is full.
	j.guessedBundleSize = true
	size, mark := 5000.0, guessed("as in Flink's manual; no bundle was seen full")
	if m, ok := v.mailbox(); ok && m.mean > longWait {
		if b, _ := m.fit(v.work()/v.parallelism(), anySpread...); b.every < 0.7*j.config.Table.MiniBatchLatency.Seconds() {
			size, mark = b.every*rate, guessed("the records between two of the mailbox's long waits")
		}
	} else if j.hasOption(flinkconf.KeyMiniBatchSize) {
		return
	}
	size = max(size, v.metrics.now.Find(o.metric("bundleSize")).Max.Value, 1)
	j.setOption(flinkconf.KeyMiniBatchSize, strconv.FormatFloat(units.Round(min(size, 1e9), 2), 'f', 0, 64), mark)
	j.resolveOptions()
}

// flushes is when one subtask's bundle is flushed: when it is full, and at two periods.
type flushes struct {
	rate, size         float64
	period, checkpoint seconds // 0 is never
}

// sizes gives the records of many bundles in a row.
func (f flushes) sizes() []float64 {
	const many, longest = 200, 3600
	after := func(now, period, phase seconds) seconds {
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
	low, high := 1.0, 1e12
	for high > 1.001*low {
		keys := math.Sqrt(low * high)
		if sum(mapped(sizes, func(n float64) float64 { return -keys * math.Expm1(-n/keys) })) < share*sum(sizes) {
			low = keys
		} else {
			high = keys
		}
	}
	return low
}
