// Package observation holds what was seen of a job: its counters as rates, its mailboxes and its
// checkpoints. It is made from a dump (dump.go) or from a simulated run (run.go), and the same
// code then sums either up (figures.go), so that like is compared with like.
package observation

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
)

// Job is never changed once it is made.
type Job struct {
	Vertices []*Vertex // each after its inputs
	History  []dump.Checkpoint
	// Sampled says that the counters are the difference of two readings. If a dump has two that
	// are of no use, NoSample says why.
	Sampled  bool
	NoSample string
}

// Vertex is one of a job. A simulated one has only its Name, Subtasks, Acks and Mailbox.
type Vertex struct {
	Name     string // one that can be typed in an override
	Subtasks []Subtask
	// Acks are by checkpoint, as in the History, and then by subtask; nil for one that did
	// not acknowledge. A checkpoint without details has none.
	Acks    [][]*dump.Ack
	Mailbox Mailbox

	Label, Description   string // Flink's name, and the few phrases that a dump keeps of the plan's
	GroupID              string // of its slot sharing group
	KeyGroups            int
	Finished             bool
	Listed, Counted      bool // Flink gave its subtasks one by one, and they have counters
	Age                  num.Seconds
	Feeds                []Feed
	Operators            []Operator
	Metrics, EachSubtask Metrics
}

// Feed is an input of a vertex, with the plan's word for its partitioner.
type Feed struct {
	From     *Vertex
	Strategy string
}

// Subtask has rates and shares over the Span of its counters.
type Subtask struct {
	TaskManager                         string
	Span                                num.Seconds
	Read, Written, ReadBytes, SentBytes float64
	Handled                             float64 // the records that its cost is for
	Busy, Backpressured, Idle           dump.Optional
	BusyNow, BackpressuredNow           dump.Optional // over the last minute
}

// Mailbox is how long Flink's probes have waited, as a mean over the subtasks. A second after
// each has run, Flink posts the next. A thread that works record by record takes it at once,
// and one that sends a batch or fires a window only after that. So the probes tell how the busy
// time is cut up, which the counters do not.
type Mailbox struct {
	Known                           bool
	Mean, Median, P75, P90, Longest num.Seconds
}

// IsSource reports whether the vertex has no input.
func (v *Vertex) IsSource() bool { return len(v.Feeds) == 0 }

// Parallelism is for sums.
func (v *Vertex) Parallelism() float64 { return float64(len(v.Subtasks)) }

// Total adds up a figure of the subtasks.
func (v *Vertex) Total(of func(Subtask) float64) float64 { return num.Sum(num.Map(v.Subtasks, of)) }

// Mean is its mean.
func (v *Vertex) Mean(of func(Subtask) float64) float64 { return v.Total(of) / v.Parallelism() }

// Most is its largest.
func (v *Vertex) Most(of func(Subtask) float64) float64 { return slices.Max(num.Map(v.Subtasks, of)) }

// The figures of a subtask.
var (
	Span          = func(s Subtask) float64 { return s.Span }
	Read          = func(s Subtask) float64 { return s.Read }
	ReadBytes     = func(s Subtask) float64 { return s.ReadBytes }
	Handled       = func(s Subtask) float64 { return s.Handled }
	Written       = func(s Subtask) float64 { return s.Written }
	Busy          = func(s Subtask) float64 { return s.Busy.Value }
	Backpressured = func(s Subtask) float64 { return s.Backpressured.Value }
)

// AcksOf is one subtask's acknowledgements, the oldest first.
func (v *Vertex) AcksOf(index int) (acks []*dump.Ack) {
	for _, checkpoint := range v.Acks {
		if checkpoint != nil && checkpoint[index] != nil {
			acks = append(acks, checkpoint[index])
		}
	}
	return acks
}

// Given drops the acknowledgements that are missing.
func Given(acks ...[]*dump.Ack) []*dump.Ack {
	return slices.DeleteFunc(slices.Concat(acks...), func(ack *dump.Ack) bool { return ack == nil })
}

// Completed reports whether a checkpoint has.
func Completed(c dump.Checkpoint) bool { return c.Status == "COMPLETED" }

// Expired reports whether a checkpoint has.
func Expired(c dump.Checkpoint) bool { return c.Status == "FAILED" && c.Failure == dump.Expired }

// RanItsCourse reports whether nothing has cut a checkpoint short.
func RanItsCourse(c dump.Checkpoint) bool { return Completed(c) || Expired(c) }

// Took is a checkpoint's duration.
func Took(c dump.Checkpoint) num.Seconds { return num.FromMillis(c.Duration) }

// Sync is a subtask's sync phase.
func Sync(ack *dump.Ack) num.Seconds { return num.FromMillis(ack.Phases.Sync) }

// Unnamed gives the part of a subtask's time that is in none of Flink's phases, such as a flush
// before the barrier. An unaligned snapshot starts at the first barrier, beside the alignment.
func Unnamed(unaligned bool) func(*dump.Ack) num.Seconds {
	return func(ack *dump.Ack) num.Seconds {
		named := ack.StartDelay + ack.Phases.Sync + ack.Phases.Async + num.Pick(unaligned, 0, ack.Alignment.Duration)
		return max(0, num.FromMillis(ack.Duration-named))
	}
}
