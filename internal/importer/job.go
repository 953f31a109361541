package importer

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

// seconds is a time in the importer's arithmetic, in which rates are per second.
type seconds = float64

func fromMillis(ms dump.Number) seconds { return float64(ms) / 1000 }

// toDuration stops at a day, far past any cost or sync time.
func toDuration(s seconds) time.Duration {
	return time.Duration(math.Round(min(s, 24*60*60) * float64(time.Second)))
}

// job is what was seen of a Flink job, and what has been inferred from it.
type job struct {
	*dump.Reading
	vertices []*vertex // each after its inputs
	history  []dump.Checkpoint
	sampled  bool // the counters are the difference of two readings
	trend    trend

	version      marked[flinkconf.Version]
	options      map[*flinkconf.Option]marked[flinkconf.Value]
	config       model.Job // only Flink's options, as the job has them
	taskManagers marked[int]
	latency      marked[seconds] // of the storage
	bandwidth    marked[float64]
	duration     marked[time.Duration]
	// squeeze is how many times shorter the scenario's interval is than the job's.
	squeeze float64
	// costScale multiplies the costs that are only known up to a factor.
	costScale float64
	fitted    bool // some value was chosen to make the checkpoints agree
	notes     []string
}

// trend is how the job's present differs from the time that its counters cover.
type trend int

const (
	steady trend = iota
	caughtUp
	fellBehind
)

type vertex struct {
	name, label     string
	finished        bool
	inputs, outputs []*edge
	subtasks        []subtask
	listed          bool // Flink gave its subtasks one by one
	counted         bool // its subtasks have counters
	// acks are by checkpoint, as job.history, and then by subtask; nil for one
	// that did not acknowledge. A checkpoint without details has none.
	acks [][]*dump.Ack
	// lag is a source's pending records, and lagGrowth their rise a second.
	lag, lagGrowth dump.Optional

	emits float64 // records a second, on each outgoing edge
	// share is how much it really reads of all that the model sends it.
	share      float64
	backlogged bool
	scalesCost bool // by job.costScale

	rate        marked[float64] // +Inf is unlimited
	backlog     marked[float64]
	cost, sync  marked[[]seconds]
	recordSize  marked[float64]
	selectivity marked[float64]
	state       marked[float64]
	changed     marked[float64]
	window      *window
}

type edge struct {
	from, to  *vertex
	partition marked[model.Partition]
	weights   marked[[]float64]
	unaligned marked[bool]
}

// subtask has rates and shares over the span of its counters.
type subtask struct {
	taskManager                         string
	span                                seconds
	read, written, readBytes, sentBytes float64
	busy, backpressured, idle           dump.Optional
	busyNow, backpressuredNow           dump.Optional // over the last minute
}

func (v *vertex) isSource() bool       { return len(v.inputs) == 0 }
func (v *vertex) parallelism() float64 { return float64(len(v.subtasks)) }

func (v *vertex) total(of func(subtask) float64) float64 { return sum(mapped(v.subtasks, of)) }
func (v *vertex) mean(of func(subtask) float64) float64  { return v.total(of) / v.parallelism() }
func (v *vertex) most(of func(subtask) float64) float64  { return slices.Max(mapped(v.subtasks, of)) }

func span(s subtask) float64          { return s.span }
func read(s subtask) float64          { return s.read }
func written(s subtask) float64       { return s.written }
func busy(s subtask) float64          { return s.busy.Value }
func backpressured(s subtask) float64 { return s.backpressured.Value }

// handled is the records that a vertex's cost is for.
func (v *vertex) handled(s subtask) float64 {
	if v.isSource() {
		return s.written
	}
	return s.read
}

// copies is how many consumers get each record.
func (e *edge) copies() float64 {
	if e.partition.value == model.Broadcast {
		return e.to.parallelism()
	}
	return 1
}

func (e *edge) channels() float64 {
	p, q := e.from.parallelism(), e.to.parallelism()
	if e.partition.value == model.Forward || e.partition.value == model.Rescale {
		return max(p, q)
	}
	return p * q
}

// capacity is about the most bytes that can be in flight on an edge: its
// senders' pools and its receivers'.
func (j *job) capacity(e *edge) float64 {
	b := j.config.Buffers
	exclusive := 2 * float64(max(1, b.PerChannel)) * e.channels()
	floating := float64(b.FloatingPerGate) * (e.from.parallelism() + e.to.parallelism())
	return (float64(exclusive) + float64(floating)) * float64(b.SegmentSize)
}

// downstream is v and every vertex that it feeds, directly or not.
func (j *job) downstream(v *vertex) (all []*vertex) {
	reached := map[*vertex]bool{v: true}
	for _, w := range j.vertices {
		if reached[w] {
			all = append(all, w)
			for _, e := range w.outputs {
				reached[e.to] = true
			}
		}
	}
	return all
}

// utilisation is the busy share of the busiest subtask of some vertices.
func utilisation(vertices []*vertex) (most float64) {
	for _, v := range vertices {
		most = max(most, v.most(busy))
	}
	return most
}
