package importer

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/stats"
)

// queued is the least wait of a barrier that tells of a queue, and not of noise.
const queued seconds = 0.2

func completed(c dump.Checkpoint) bool { return c.Status == "COMPLETED" }
func expired(c dump.Checkpoint) bool   { return c.Status == "FAILED" && c.Failure == dump.Expired }
func ranItsCourse(c dump.Checkpoint) bool {
	return completed(c) || expired(c)
}

func durationOf(c dump.Checkpoint) seconds { return fromMillis(c.Duration) }

// present is the checkpoints that ran their course under the load that the
// scenario describes.
func (j *job) present() []dump.Checkpoint {
	ended := filtered(j.history, ranItsCourse)
	if j.trend != steady {
		return last(ended, 2)
	}
	return ended
}

// triggerGap is the usual time from one checkpoint to the next, or 0.
func (j *job) triggerGap() seconds {
	var gaps []seconds
	for i := 1; i < len(j.history); i++ {
		gaps = append(gaps, max(0, fromMillis(j.history[i].Trigger-j.history[i-1].Trigger)))
	}
	return stats.Median(gaps)
}

// longestGap is the longest time from one completed checkpoint to the next.
func (j *job) longestGap() (longest seconds) {
	ends := mapped(filtered(j.history, completed), func(c dump.Checkpoint) seconds { return fromMillis(c.Trigger + c.Duration) })
	for i := 1; i < len(ends); i++ {
		longest = max(longest, ends[i]-ends[i-1])
	}
	return longest
}

// arrivals is when each of a vertex's subtasks had all of a checkpoint's
// barriers. One that never acknowledged took at least until the expiry. It is
// nil for a checkpoint that tells nothing.
func (j *job) arrivals(v *vertex, c int) []seconds {
	if !ranItsCourse(j.history[c]) || v.acks[c] == nil {
		return nil
	}
	const neverArrived = 3 // times the timeout, so that it outweighs those that did
	return mapped(v.acks[c], func(ack *dump.Ack) seconds {
		if ack != nil {
			return fromMillis(ack.StartDelay + ack.Alignment.Duration)
		} else if expired(j.history[c]) {
			return neverArrived * durationOf(j.history[c])
		}
		return 0
	})
}

// lastArrival is when the last of some vertices had a checkpoint's barriers.
func (j *job) lastArrival(vertices []*vertex, c int) (at seconds, ok bool) {
	for _, v := range vertices {
		if each := j.arrivals(v, c); each != nil {
			at, ok = max(at, slices.Max(each)), true
		}
	}
	return at, ok
}

// waits is how long the barriers of the newest checkpoint that tells were
// queued in front of each of a vertex's subtasks.
func (j *job) waits(v *vertex) []seconds {
	senders := mapped(v.inputs, func(e *edge) *vertex { return e.from })
	for c := range slices.Backward(j.history) {
		if each := j.arrivals(v, c); each != nil {
			sent, _ := j.lastArrival(senders, c)
			return mapped(each, func(at seconds) seconds { return max(0, at-sent) })
		}
	}
	return make([]seconds, len(v.subtasks))
}

// slowest is the last vertex in front of which barriers queue: by the
// checkpoints alone, the bottleneck. It may be nil.
func (j *job) slowest() *vertex {
	for _, v := range slices.Backward(j.vertices) {
		if !v.isSource() && slices.Max(j.waits(v)) > queued {
			return v
		}
	}
	return nil
}
