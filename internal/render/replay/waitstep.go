package replay

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

const (
	// leastWait keeps a message's usual latency from being a step.
	leastWait = 5 * time.Millisecond
	// Two events that are over a quarter of the checkpoint apart have a wait's step between them.
	gapShare = 4
)

// tellWaits gives each frame between two events its caption, and makes steps of some of those frames.
func (c *camera) tellWaits() {
	shown, frames := make([]sight, len(c.frames)), map[*wait][]int{}
	for i, f := range c.frames {
		if sights := slices.DeleteFunc(f.sights, c.isIdleTimer); len(sights) > 0 {
			s := slices.MinFunc(sights, c.byWeight)
			shown[i], c.frames[i].Waiting, frames[s.wait] = s, c.waitCaption(s), append(frames[s.wait], i)
		}
	}
	for w, all := range frames { // no frame is in two lists, so the order does not matter
		seen := (c.frames[all[len(all)-1]].At - c.frames[all[0]].At).Duration() + span(c.checkpoint)/checkpointLooks
		if c.isLong(w.took()) && seen >= span(c.checkpoint)/notableShare {
			c.stepsForWait(all, shown)
		}
	}
	for i := 1; i < len(c.steps); i++ {
		c.stepForGap(c.steps[i-1].frame, c.steps[i].frame, shown)
	}
}

// stepsForWait makes a step for each thing that holds the thread during a wait, at a frame that shows it.
func (c *camera) stepsForWait(frames []int, shown []sight) {
	byHold := map[trace.Activity][]int{}
	for _, i := range frames {
		hold := c.holdOf(shown[i])
		byHold[hold] = append(byHold[hold], i)
	}
	for hold, all := range byHold {
		if telling := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return shown[i].doing != hold }); len(telling) > 0 && hold != trace.Processing {
			all = telling
		}
		c.stepInMiddle(all, shown)
	}
}

// stepForGap makes a step between the frames of two events that are far apart, unless there is one.
func (c *camera) stepForGap(before, after int, shown []sight) {
	var frames []int
	for i := before + 1; i < after; i++ {
		if c.frames[i].Step != nil {
			return
		} else if shown[i].wait != nil {
			frames = append(frames, i)
		}
	}
	if gap := (c.frames[after].At - c.frames[before].At).Duration(); len(frames) > 0 && gap > max(leastWait, span(c.checkpoint)/gapShare) {
		c.stepInMiddle(frames, shown)
	}
}

// stepInMiddle goes by time, since frames crowd around events.
func (c *camera) stepInMiddle(frames []int, shown []sight) {
	middle := (c.frames[frames[0]].At + c.frames[frames[len(frames)-1]].At) / 2
	i := frames[slices.IndexFunc(frames, func(i int) bool { return c.frames[i].At >= middle })]
	f, w := &c.frames[i], shown[i].wait
	f.Step = &Step{Kind: StepWait, Caption: f.Waiting, Took: units.ToMillis[model.Millis](w.took())}
	if c.drawn(w.subtask) {
		f.Step.Nodes = []int{c.subtasks[w.subtask].own}
	}
}

// isIdleTimer reports whether a wait is for a timer that switched nothing, or that hardly had to wait.
func (c *camera) isIdleTimer(s sight) bool {
	return s.kind == forSwitch && (!s.switched || !c.isLong(s.took()))
}

func (c *camera) isLong(d time.Duration) bool {
	return d >= max(leastWait, span(c.checkpoint)/notableShare)
}

// byWeight puts first the wait that holds the checkpoint up. That is one on the critical
// path: of a subtask that has yet to take its snapshot, or else of the last to acknowledge.
func (c *camera) byWeight(a, b sight) int {
	aside := func(s sight) int {
		if c.isCritical(s.wait) {
			return 0
		}
		return 1
	}
	ackedAt := func(s sight) time.Duration {
		if at, ok := c.ackedAt[s.subtask]; ok && s.kind >= forSync {
			return at
		}
		return math.MaxInt64
	}
	// All waits of barriers rank alike, as do those after the snapshot. A wait for
	// an unfinished file comes last, since it is really one for another subtask.
	stage := func(s sight) waitKind {
		if s.kind == forSwitch || s.kind == forFile {
			return s.kind
		}
		return min(max(s.kind, forThread), forSync)
	}
	return cmp.Or(
		cmp.Compare(aside(a), aside(b)), cmp.Compare(stage(a), stage(b)),
		cmp.Compare(ackedAt(b), ackedAt(a)), cmp.Compare(b.to.at, a.to.at),
		cmp.Compare(slices.Index(c.critical, a.subtask), slices.Index(c.critical, b.subtask)), cmp.Compare(a.kind, b.kind), cmp.Compare(b.ahead, a.ahead),
	)
}

func (c *camera) isCritical(w *wait) bool {
	return (w.subtask == none || slices.Contains(c.critical, w.subtask)) &&
		(w.channel == none || slices.Contains(c.critical, c.topology.Channels[w.channel].From))
}

// holdOf is what keeps a thread from its records for a good part of a wait: what it is doing in
// this frame if that does, or else what does so longest. It is Processing if nothing does.
func (c *camera) holdOf(s sight) trace.Activity {
	holds := func(a trace.Activity) bool {
		return a != trace.Processing && s.spent(a) > 0 && (c.isLong(s.spent(a)) || s.spent(a) > s.took()/2)
	}
	switch {
	case s.kind > forSync && s.doing == trace.Frozen:
		return trace.Frozen
	case s.kind > forFlush || s.kind == forWire || s.subtask == none:
		return trace.Processing
	case holds(s.doing):
		return s.doing
	}
	longest := trace.Processing
	for a := range trace.Activity(trace.Activities) {
		if holds(a) && (longest == trace.Processing || s.spent(a) > s.spent(longest)) {
			longest = a
		}
	}
	return longest
}
