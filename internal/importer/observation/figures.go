package observation

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
)

// The kinds of figure that only the fit looks at, beside those that a scenario keeps.
const (
	DurationSpread fitted.Kind = "duration's spread"
	BusyShare      fitted.Kind = "busy"
	BusyRange      fitted.Kind = "busiest less least busy"
	StartDelay     fitted.Kind = "start delay"
	Alignment      fitted.Kind = "alignment"
	SyncPhase      fitted.Kind = "sync"
	SyncSpread     fitted.Kind = "sync's spread"
	AsyncPhase     fitted.Kind = "async"
	UnnamedTime    fitted.Kind = "time in no phase"
	VertexPersists fitted.Kind = "a vertex's in-flight data"
	MailMean       fitted.Kind = "mailbox mean"
	MailMedian     fitted.Kind = "mailbox median"
	MailP90        fitted.Kind = "mailbox p90"
	MailLongest    fitted.Kind = "mailbox longest"
)

// Key names a figure. The Vertex is empty for one of the whole job.
type Key struct {
	Kind   fitted.Kind
	Vertex string
}

// Figure is something that a real job and a simulated one both show.
type Figure struct {
	Key
	Value float64
	// Error is by how much a mean of so few checkpoints is off by chance.
	Error float64
}

// Frame says which part of a job is summed up.
type Frame struct {
	// From is the first checkpoint that counts, by its place in the history.
	From      int
	Unaligned bool
	// Counters says that they describe the job as it is now.
	Counters bool
}

type figures []Figure

func (f *figures) add(kind fitted.Kind, vertex string, value float64) {
	*f = append(*f, Figure{Key: Key{kind, vertex}, Value: value})
}

// addMean takes a trend for no chance: under one, the steps between checkpoints vary less than the values.
func (f *figures) addMean(kind fitted.Kind, vertex string, values []float64) {
	var steps []float64
	for i := 1; i < len(values); i++ {
		steps = append(steps, values[i]-values[i-1])
	}
	if n := len(values); n > 0 {
		deviation := num.Deviation(values)
		if n > 2 {
			deviation = min(deviation, num.Deviation(steps))
		}
		*f = append(*f, Figure{Key{kind, vertex}, num.Mean(values), deviation / math.Sqrt(float64(max(1, n-1)))})
	}
}

// Figures sums the job up. It leaves out what was not seen.
func (j *Job) Figures(frame Frame) []Figure {
	var all figures
	ended := num.Filter(j.History[frame.From:], RanItsCourse)
	done := num.Filter(ended, Completed)
	all.addMean(fitted.Duration, "", num.Map(done, Took))
	all.addMean(fitted.Size, "", num.Map(done, func(c dump.Checkpoint) float64 { return float64(c.Size) }))
	all.addMean(fitted.Persisted, "", num.Map(done, func(c dump.Checkpoint) float64 { return float64(c.Persisted) }))
	all.addMean(fitted.Expired, "", num.Map(ended, func(c dump.Checkpoint) float64 { return num.Pick(Expired(c), 1.0, 0) }))
	if len(done) > 2 {
		all.add(DurationSpread, "", num.Deviation(num.Map(done, Took)))
	}
	for _, v := range j.Vertices {
		if v.Counted && frame.Counters && !v.Finished {
			all.addCounters(v)
		}
		var acks [][]*dump.Ack
		for c := frame.From; c < len(j.History); c++ {
			if given := Given(v.Acks[c]); Completed(j.History[c]) && len(given) > 0 {
				acks = append(acks, given)
			}
		}
		all.addAcks(v.Name, acks, frame.Unaligned)
	}
	return all
}

func (f *figures) addCounters(v *Vertex) {
	f.add(fitted.Records, v.Name, v.Total(Handled))
	if v.Subtasks[0].Backpressured.Known {
		f.add(fitted.Backpressured, v.Name, v.Mean(Backpressured))
	}
	if v.Subtasks[0].Busy.Known {
		f.add(BusyShare, v.Name, v.Mean(Busy))
		f.add(BusyRange, v.Name, v.Most(Busy)-slices.Min(num.Map(v.Subtasks, Busy)))
	}
	if m := v.Mailbox; m.Known {
		f.add(MailMean, v.Name, m.Mean)
		f.add(MailMedian, v.Name, m.Median)
		f.add(MailP90, v.Name, m.P90)
		f.add(MailLongest, v.Name, m.Longest)
	}
}

// addAcks takes one mean for each checkpoint, as its subtasks wait for the same things.
func (f *figures) addAcks(vertex string, acks [][]*dump.Ack, unaligned bool) {
	add := func(kind fitted.Kind, of func(*dump.Ack) float64) {
		f.addMean(kind, vertex, num.Map(acks, func(each []*dump.Ack) float64 { return num.Mean(num.Map(each, of)) }))
	}
	add(StartDelay, func(a *dump.Ack) float64 { return num.FromMillis(a.StartDelay) })
	add(Alignment, func(a *dump.Ack) float64 { return num.FromMillis(a.Alignment.Duration) })
	add(SyncPhase, Sync)
	add(AsyncPhase, func(a *dump.Ack) float64 { return num.FromMillis(a.Phases.Async) })
	add(UnnamedTime, Unnamed(unaligned))
	add(VertexPersists, func(a *dump.Ack) float64 { return float64(a.Alignment.Persisted) })
	if len(acks) > 2 {
		f.add(SyncSpread, vertex, num.Deviation(num.Map(slices.Concat(acks...), Sync)))
	}
}
