// Package measure works out what arithmetic gives of an observed job: its graph, options,
// placement, flows, skew, rates and state, and the operators that its plan names. It runs no
// simulation, and chooses no cause: what is left open is for package propose.
package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Job is an observed job, with what follows from its figures.
type Job struct {
	*observation.Job
	sketch.Sketch
	Vertices []*Vertex // each after its inputs
	Config   model.Job // only Flink's options, as the job has them
	// Gap is the usual time from one checkpoint to the next, or 0.
	Gap     num.Seconds
	Storage Storage
	CPU     CPU
	// Shortened is nil if the scenario has the job's own checkpoint interval.
	Shortened *fitted.Shortening

	flink, earlier *dump.Reading // the second is nil without a sample
	trend          trend
	version        flinkconf.Version
	options        flinkconf.Layer
}

// trend is how the job's present differs from the time that its counters cover.
type trend int

const (
	steady trend = iota
	caughtUp
	fellBehind
)

// Vertex is an observed one, with what follows from its figures.
type Vertex struct {
	*observation.Vertex
	At              sketch.Place
	Inputs, Outputs []*Edge
	// Emits is the records a second that the model's vertex offers each outgoing edge.
	Emits float64
	// Work is its busy time in threads, without Syncing, that of its sync phases.
	Work, Syncing float64
	// Costs are each subtask's time for a record, or one for all, if all the Work is that.
	Costs []num.Seconds
	// Untimed says that the counters give the costs only up to a factor.
	Untimed bool
	Source  Source
	State   State
	Flush   Flush
	Window  *Window
	Bundle  *Bundle
	Calls   *Calls
	// Period is that at which slow checkpoints end, as behind bursts of this vertex; or 0.
	Period num.Seconds

	keyGroups int // 0 if not known
}

// Edge is an input.
type Edge struct {
	At        sketch.Place
	From, To  *Vertex
	Partition model.Partition
	Flow      float64 // records a second, each counted once
	Size      float64 // of a record
	// Weights are each subtask's part of the records, where 1 is the mean; nil if the edge is not keyed.
	Weights []float64

	inSink  bool
	counted bool // the Flow is that of an operator of its own
}

// Dump measures a dump's job. Each step may use the ones before it.
func Dump(d *dump.Dump) (*Job, error) {
	seen, err := observation.Dump(d)
	if err != nil {
		return nil, err
	}
	j := &Job{Job: seen, flink: d.Now, earlier: num.Pick(seen.Sampled, d.Earlier, nil)}
	j.Values, j.Name = sketch.Values{}, cmp.Or(observation.Slug(d.Now.Job.Name), "imported")
	j.Description = fmt.Sprintf("Flink job %s, %.200s", d.Now.Job.ID, d.Now.Job.Name)
	if now := int64(d.Now.Job.Now); now > 0 {
		j.Description += ", as read at " + time.UnixMilli(now).UTC().Format(time.RFC3339)
	}
	j.Gap = j.triggerGap()
	j.connect()
	j.noteReading(d)
	j.noteCondition()
	j.takeOptions()
	j.takePlacement()
	j.each(j.takeKeyGroups, j.findSinks)
	j.measureFlows()
	j.each(j.measureSelectivity, j.measureSkew, j.measureState, j.measureSync)
	j.measureCPU()
	j.measureRates()
	j.each(j.measureWork, j.measureWindow, j.measureBundle, j.measureCalls, j.measureFlush)
	j.measurePeriods()
	j.measureStorage()
	j.measureDelay()
	j.chooseLength()
	j.takeLimits()
	j.noteLacks()
	return j, nil
}

// each takes every vertex through one step, before any goes on to the next.
func (j *Job) each(steps ...func(*Vertex)) {
	for _, step := range steps {
		for _, v := range j.Vertices {
			step(v)
		}
	}
}

func (j *Job) connect() {
	own := map[*observation.Vertex]*Vertex{}
	for _, seen := range j.Job.Vertices {
		v := &Vertex{Vertex: seen, At: sketch.Place("vertices." + seen.Name + ".")}
		drawn := sketch.Vertex{Place: v.At, Name: v.Name, Label: v.Label}
		for i, feed := range seen.Feeds {
			twice := len(num.Filter(seen.Feeds, func(f observation.Feed) bool { return f.From == feed.From })) > 1
			e := &Edge{At: v.At + sketch.Place("inputs."+num.Pick(twice, strconv.Itoa(i), feed.From.Name)+"."), From: own[feed.From], To: v}
			j.takePartitioner(e, feed.Strategy)
			e.From.Outputs, v.Inputs = append(e.From.Outputs, e), append(v.Inputs, e)
			drawn.Inputs = append(drawn.Inputs, sketch.Input{Place: e.At, From: e.From.Name})
		}
		j.Values.Set(v.At, "parallelism", strconv.Itoa(len(v.Subtasks)), sketch.Measured(""))
		own[seen], j.Vertices, j.Sketch.Vertices = v, append(j.Vertices, v), append(j.Sketch.Vertices, drawn)
	}
}

func (j *Job) takePartitioner(e *Edge, strategy string) {
	name, _, _ := strings.Cut(strings.ToLower(strategy), "[") // SQL may add the key
	known := []model.Partition{model.Hash, model.Rebalance, model.Shuffle, model.Rescale, model.Forward, model.Broadcast, model.Global, model.Custom}
	mark := sketch.Measured("")
	switch e.Partition = model.Partition(name); {
	case e.Partition == model.Forward && len(e.From.Subtasks) != len(e.To.Subtasks):
		e.Partition, mark = model.Rescale, sketch.Measured("FORWARD between different parallelisms")
	case !slices.Contains(known, e.Partition):
		e.Partition, mark = model.Custom, sketch.Guessed("stands for the partitioner %s", units.Quote(strategy))
	}
	j.Values.Set(e.At, "partition", string(e.Partition), mark)
}

func (j *Job) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.Notes, note) {
		j.Notes = append(j.Notes, note)
	}
}

// Keyed reports whether a vertex has keyed state.
func (v *Vertex) Keyed() bool {
	return slices.ContainsFunc(v.Inputs, func(e *Edge) bool { return e.Partition == model.Hash })
}

// Records is those a second that its cost is for.
func (v *Vertex) Records() float64 { return v.Total(observation.Handled) }

// weighted reports whether the edge may give its consumers uneven shares.
func (e *Edge) weighted() bool { return e.Partition == model.Hash || e.Partition == model.Custom }

// Delivered counts a broadcast record once for each consumer.
func (e *Edge) Delivered() float64 {
	return e.Flow * num.Pick(e.Partition == model.Broadcast, e.To.Parallelism(), 1)
}

func (e *Edge) channels() float64 {
	p, q := e.From.Parallelism(), e.To.Parallelism()
	return num.Pick(e.Partition == model.Forward || e.Partition == model.Rescale, max(p, q), p*q)
}

// capacity is about the most bytes that can be in flight on an edge: its
// senders' pools and its receivers'.
func (j *Job) capacity(e *Edge) float64 {
	b := j.Config.Buffers
	exclusive := 2 * float64(max(1, b.PerChannel)) * e.channels()
	floating := float64(b.FloatingPerGate) * (e.From.Parallelism() + e.To.Parallelism())
	return (float64(exclusive) + float64(floating)) * float64(b.SegmentSize)
}

// downstream is v and every vertex that it feeds, directly or not.
func (j *Job) downstream(v *Vertex) (all []*Vertex) {
	reached := map[*Vertex]bool{v: true}
	for _, w := range j.Vertices {
		if reached[w] {
			all = append(all, w)
			for _, e := range w.Outputs {
				reached[e.To] = true
			}
		}
	}
	return all
}

func (j *Job) sourcesOf(v *Vertex) []*Vertex {
	return num.Filter(j.Vertices, func(s *Vertex) bool { return s.IsSource() && slices.Contains(j.downstream(s), v) })
}

// utilisation is the busy share of the busiest subtask of some vertices.
func utilisation(vertices []*Vertex) (most float64) {
	for _, v := range vertices {
		most = max(most, v.Most(observation.Busy))
	}
	return most
}
