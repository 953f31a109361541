package replay

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
)

// StepKind is what a step is about.
type StepKind string

// The kinds of step.
const (
	StepTrigger  StepKind = "trigger"
	StepMailbox  StepKind = "mailbox" // the trigger finds a thread that cannot read it
	StepFlush    StepKind = "flush"   // of a bundle or a batch, ahead of the snapshot
	StepSend     StepKind = "send"
	StepSwitch   StepKind = "switch"  // the timeout, at a sender
	StepPromote  StepKind = "promote" // the timeout, at a receiver
	StepArrive   StepKind = "arrive"  // in a remote channel's queue
	StepRead     StepKind = "read"
	StepPersist  StepKind = "persist" // input that comes after the snapshot
	StepWait     StepKind = "wait"    // no event, but the middle of a long wait
	StepSync     StepKind = "sync"
	StepUpload   StepKind = "upload"
	StepFile     StepKind = "file"
	StepAck      StepKind = "ack"
	StepDecline  StepKind = "decline"
	StepEnd      StepKind = "end"
	StepRunEnded StepKind = "run-ended"
	StepFailure  StepKind = "failure"
	StepRestart  StepKind = "restart"
)

const (
	// together is how close like events of one vertex must be to make one step.
	together = 500 * time.Microsecond
	// A phase gets a step of its own if it takes a twentieth of the checkpoint, and is no mere latency.
	notableShare, notableLeast = 20, 2 * time.Millisecond
)

// step is events that are shown at once.
type step struct {
	kind   StepKind
	events []trace.Event
	frame  int
	// What the caption needs of the moment:
	acked    int
	late     bool           // the checkpoint had been given up
	rescaled bool           // the tasks that run are no longer those that are drawn
	actors   map[int]*actor // by subtask
}

// actor is a subtask's part in a step.
type actor struct {
	doing    string        // its activity
	took     time.Duration // the phase that has ended
	barriers int           // as in its progress
	snapshot bool          // it had taken it before the step
}

// direct decides how to show an event of the coordinator or of a drawn subtask.
func (c *camera) direct(e trace.Event, before progress) {
	kind := c.stepOf(e, before)
	switch {
	case kind != "":
		s := c.addToStep(kind, e)
		if e.Subtask == none {
			return
		}
		if s.actors[e.Subtask] == nil {
			s.actors[e.Subtask] = &actor{doing: activityOf(c.view.Subtask(e.Subtask)), took: e.At - before.since, snapshot: before.snapshot}
		}
		s.actors[e.Subtask].barriers = c.progress[e.Subtask].barriers
	case e.Kind == trace.SyncStarted || e.Kind == trace.SyncEnded || e.Kind == trace.UploadEnded || e.Kind == trace.AsyncEnded:
		c.look()
	}
}

// stepOf is the kind of step that an event belongs to, or "".
func (c *camera) stepOf(e trace.Event, before progress) StepKind {
	ownLane := c.ownLane(e.Channel) != none
	notable := e.At-before.since >= max(notableLeast, span(c.checkpoint)/notableShare)
	ifSo := func(so bool, kind StepKind) StepKind {
		if so {
			return kind
		}
		return ""
	}
	switch e.Kind {
	case trace.Triggered:
		return StepTrigger
	case trace.TriggerReceived:
		return ifSo(isHeldUp(c.view.Subtask(e.Subtask)), StepMailbox)
	case trace.FlushStarted:
		return ifSo(e.Bytes > 0, StepFlush)
	case trace.BarrierQueued:
		return StepSend
	case trace.BarrierOvertook:
		return StepSwitch
	case trace.BarrierPromoted:
		return ifSo(ownLane, StepPromote)
	case trace.BarrierReceived:
		return ifSo(ownLane && e.Bytes > 0, StepArrive)
	case trace.BarrierProcessed:
		return ifSo(ownLane || before.barriers == 0 || c.progress[e.Subtask].barriers == c.inputs[e.Subtask], StepRead)
	case trace.Captured:
		return c.following(e, StepPromote)
	case trace.InputPersisted:
		return c.following(e, ifSo(ownLane, StepPersist))
	case trace.OutputPersisted, trace.SyncStarted:
		return c.following(e, "")
	case trace.SyncEnded:
		return ifSo(notable, StepSync)
	case trace.UploadEnded:
		return ifSo(notable && e.Bytes > 0, StepUpload)
	case trace.FileClosed:
		return ifSo(notable && before.phase == phaseFile, StepFile)
	case trace.Acked:
		return StepAck
	case trace.Declined:
		return StepDecline
	case trace.Completed, trace.Aborted:
		return StepEnd
	default:
		return ""
	}
}

// following is the kind of the last step, if e is its subtask's doing at the same instant.
func (c *camera) following(e trace.Event, otherwise StepKind) StepKind {
	s := c.steps[len(c.steps)-1]
	if last := s.events[len(s.events)-1]; last.At == e.At && last.Subtask == e.Subtask {
		return s.kind
	}
	return otherwise
}

// addToStep shows e in the last step, if that is like it and as good as simultaneous, or in a new one.
func (c *camera) addToStep(kind StepKind, e trace.Event) *step {
	var s *step
	if n := len(c.steps); n > 0 && c.joins(c.steps[n-1], kind, e) {
		s = c.steps[n-1]
		c.frames = c.frames[:s.frame]
	} else {
		s = &step{kind: kind, frame: len(c.frames), late: c.ended, rescaled: c.rescaled, actors: map[int]*actor{}}
		c.steps = append(c.steps, s)
	}
	s.events, s.acked = append(s.events, e), c.acked
	c.frames = append(c.frames, c.frame(e))
	return s
}

func (c *camera) joins(s *step, kind StepKind, e trace.Event) bool {
	first, last := s.events[0], s.events[len(s.events)-1]
	if s.kind != kind || e.Subtask == none || e.At-first.At > together && e.At != last.At {
		return false
	}
	if kind == StepArrive && e.Style.Overtakes != first.Style.Overtakes {
		return false
	}
	return kind == StepAck || kind == StepFile || c.topology.Subtasks[e.Subtask].Vertex == c.topology.Subtasks[first.Subtask].Vertex
}

func (c *camera) describe(s *step) *Step {
	out := &Step{Kind: s.kind, Caption: c.caption(s) + c.totalAhead(s)}
	for _, subtask := range s.subtasks() {
		out.Nodes = append(out.Nodes, c.subtasks[subtask].own)
	}
	for _, e := range s.events {
		if lane := c.ownLane(e.Channel); lane != none && jumps(e) {
			out.Jumps = append(out.Jumps, Jump{Lane: lane, Input: e.Kind > trace.BarrierLeft, Bytes: e.Bytes})
		}
	}
	return out
}

func jumps(e trace.Event) bool {
	switch e.Kind {
	case trace.BarrierQueued, trace.BarrierReceived:
		return e.Style.Overtakes && e.Bytes > 0
	case trace.BarrierOvertook, trace.BarrierPromoted:
		return e.Bytes > 0
	default:
		return false
	}
}

// subtasks are those that act, in the job's order.
func (s *step) subtasks() (all []int) {
	for _, e := range s.events {
		if e.Subtask != none && !slices.Contains(all, e.Subtask) {
			all = append(all, e.Subtask)
		}
	}
	slices.Sort(all)
	return all
}

// split divides a step by what key says of each subtask, so that a sentence about one part holds for all in it.
func split[K comparable](s *step, key func(subtask int) K) (parts []*step) {
	byKey := map[K]*step{}
	for _, e := range s.events {
		k := key(e.Subtask)
		if byKey[k] == nil {
			part := *s
			part.events, byKey[k] = nil, &part
			parts = append(parts, &part)
		}
		byKey[k].events = append(byKey[k].events, e)
	}
	return parts
}

// took is how long the phases that have ended lasted, as one time or as a range.
func (s *step) took() string {
	var times []time.Duration
	for _, subtask := range s.subtasks() {
		times = append(times, s.actors[subtask].took)
	}
	return between(times)
}

func between(times []time.Duration) string {
	least, most := units.Duration(slices.Min(times)), units.Duration(slices.Max(times))
	if least == most {
		return least
	}
	return least + " to " + most
}

// sum is of the events of one kind.
type sum struct {
	n     int
	total int64
	first trace.Event
}

func (s *step) sum(kind trace.Kind) (out sum) {
	for _, e := range s.events {
		if e.Kind == kind {
			if out.n++; out.n == 1 {
				out.first = e
			}
			out.total += e.Bytes
		}
	}
	return out
}

// realSum is how many of some events on channels the step's real subtasks have, and their
// bytes. In a reduced run, each event on a channel happens on several.
func (c *camera) realSum(s *step, counts func(trace.Event) bool) (n int, bytes int64) {
	for _, e := range s.events {
		if counts(e) {
			channels, subtask := c.topology.Channels[e.Channel].Count, c.topology.Subtasks[e.Subtask]
			n, bytes = n+shareOf(channels, subtask), bytes+shareOf(e.Bytes*int64(channels), subtask)
		}
	}
	return n, bytes
}

func ofKind(kind trace.Kind) func(trace.Event) bool {
	return func(e trace.Event) bool { return e.Kind == kind }
}
