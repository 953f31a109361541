package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// moment is the end of a wait, which began at the moment before it.
// Invariant: before.at <= at.
type moment struct {
	at      time.Duration
	before  *moment // nil for the trigger
	wait    wait
	subtask int // whose thread, or upload, was waited for
	channel int

	// from and to are that subtask's thread at both ends of the wait.
	from, to *sample
	bytes    int64         // uploaded, or overtaken
	held     time.Duration // how long an earlier checkpoint blocked the channel
	left     time.Duration // of a wait that the checkpoint's end cut short: an estimate, or 0
	open     bool          // it was cut short
	forced   bool
	switched bool // the barrier gave its place in the queue up

	heldByRecovery bool
}

// wait is what a moment ends.
type wait uint8

const (
	forNothing wait = iota
	forTrigger
	forMail // the thread must come to the end of a record
	forQueue
	forWire
	forTimer
	forPolicy
	forFlush // of the chain, before the barriers are sent
	forSync
	forAsyncThread
	forUpload
	forFile
	forAck
	forMetadata
)

func (m *moment) took() time.Duration { return m.at - m.before.at }

// path is the moments from the trigger to m.
func (m *moment) path() (path []*moment) {
	for ; m != nil; m = m.before {
		path = append(path, m)
	}
	slices.Reverse(path)
	return path
}

// sample is a thread at one time.
type sample struct {
	at time.Duration
	trace.Thread
}

// work is what a thread did between two samples.
type work struct {
	total   time.Duration
	spent   [trace.Activities]time.Duration
	records int64
	// slowdown is that of its processors, as the mean of the two samples.
	slowdown float64
}

func between(from, to *sample) work {
	w := work{total: to.at - from.at, records: to.Records - from.Records, slowdown: (from.Slowdown + to.Slowdown) / 2}
	for a := range w.spent {
		w.spent[a] = to.Spent[a] - from.Spent[a]
	}
	return w
}

// share is the part of the time that went into the activities.
func (w work) share(activities ...trace.Activity) float64 {
	var sum time.Duration
	for _, a := range activities {
		sum += w.spent[a]
	}
	return float64(sum) / float64(max(1, w.total))
}

// mainly is the one of some activities that took the most time.
func (w work) mainly(activities ...trace.Activity) trace.Activity {
	return slices.MaxFunc(activities, func(a, b trace.Activity) int { return cmp.Compare(w.spent[a], w.spent[b]) })
}

// busyActivities are those that Flink counts as busy time.
var busyActivities = activities(trace.Activity.Busy)

func activities(keep func(trace.Activity) bool) (kept []trace.Activity) {
	for a := range trace.Activity(trace.Activities) {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return kept
}

func (w work) busy() float64 { return w.share(busyActivities...) }

func (w work) backpressured() float64 { return w.share(trace.SoftBlocked, trace.HardBlocked) }

// perSecond is the pace of an amount that took the whole time.
func (w work) perSecond(amount int64) float64 { return float64(amount) / max(1, w.total).Seconds() }
