package measure

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/stats"
)

// queued is the least wait of a barrier that tells of a queue, and not of noise.
const queued num.Seconds = 0.2

// triggerGap is the usual time from one checkpoint to the next, or 0.
func (j *Job) triggerGap() num.Seconds {
	var gaps []num.Seconds
	for i := 1; i < len(j.History); i++ {
		gaps = append(gaps, max(0, num.FromMillis(j.History[i].Trigger-j.History[i-1].Trigger)))
	}
	return stats.Median(gaps)
}

// longestGap is the longest time from one completed checkpoint to the next.
func (j *Job) longestGap() (longest num.Seconds) {
	ends := num.Map(num.Filter(j.History, observation.Completed), func(c dump.Checkpoint) num.Seconds { return num.FromMillis(c.Trigger + c.Duration) })
	for i := 1; i < len(ends); i++ {
		longest = max(longest, ends[i]-ends[i-1])
	}
	return longest
}

// arrivals is when each of a vertex's subtasks had all of a checkpoint's
// barriers. One that never acknowledged took at least until the expiry. It is
// nil for a checkpoint that tells nothing.
func (j *Job) arrivals(v *Vertex, c int) []num.Seconds {
	if !observation.RanItsCourse(j.History[c]) || v.Acks[c] == nil {
		return nil
	}
	const neverArrived = 3 // times the timeout, so that it outweighs those that did
	return num.Map(v.Acks[c], func(ack *dump.Ack) num.Seconds {
		if ack != nil {
			return num.FromMillis(ack.StartDelay + ack.Alignment.Duration)
		} else if observation.Expired(j.History[c]) {
			return neverArrived * observation.Took(j.History[c])
		}
		return 0
	})
}

// lastArrival is when the last of some vertices had a checkpoint's barriers.
func (j *Job) lastArrival(vertices []*Vertex, c int) (at num.Seconds, ok bool) {
	for _, v := range vertices {
		if each := j.arrivals(v, c); each != nil {
			at, ok = max(at, slices.Max(each)), true
		}
	}
	return at, ok
}

// waits is how long the barriers of the newest checkpoint that tells were
// queued in front of each of a vertex's subtasks.
func (j *Job) waits(v *Vertex) []num.Seconds {
	senders := num.Map(v.Inputs, func(e *Edge) *Vertex { return e.From })
	for c := range slices.Backward(j.History) {
		if each := j.arrivals(v, c); each != nil {
			sent, _ := j.lastArrival(senders, c)
			return num.Map(each, func(at num.Seconds) num.Seconds { return max(0, at-sent) })
		}
	}
	return make([]num.Seconds, len(v.Subtasks))
}

// slowest is the last vertex in front of which barriers queue: by the
// checkpoints alone, the bottleneck. It may be nil.
func (j *Job) slowest() *Vertex {
	for _, v := range slices.Backward(j.Vertices) {
		if !v.IsSource() && slices.Max(j.waits(v)) > queued {
			return v
		}
	}
	return nil
}
