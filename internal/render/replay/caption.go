package replay

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// subject is the subtasks that a caption is about.
type subject struct {
	name string
	many bool
}

// does is the subject with a regular verb.
func (w subject) does(verb string) string { return w.name + " " + w.verb(verb) }
func (w subject) verb(verb string) string { return pick(w.many, verb, verb+"s") }
func (w subject) its() string             { return pick(w.many, "their", "its") }

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func size(bytes int64) string { return units.Size(model.Bytes(bytes)) }

// who names subtasks as "count[0]", "count[0,1]" or, across vertices, "3 subtasks".
func (c *camera) who(subtasks ...int) subject {
	var indexes []string
	vertex := c.topology.Subtasks[subtasks[0]].Vertex
	for _, s := range subtasks {
		if c.topology.Subtasks[s].Vertex != vertex {
			return subject{fmt.Sprintf("%d subtasks", len(subtasks)), true}
		}
		indexes = append(indexes, fmt.Sprint(c.topology.Subtasks[s].Index))
	}
	return subject{fmt.Sprintf("%s[%s]", c.run.Job.Vertices[vertex].Name, strings.Join(indexes, ",")), len(subtasks) > 1}
}

func (c *camera) caption(s *step) string {
	if s.events[0].Subtask == none {
		return c.jobCaption(s)
	}
	var sentences []string
	for _, part := range split(s, func(subtask int) situation { return c.situationOf(s, subtask) }) {
		sentences = append(sentences, c.sentence(part))
	}
	if s.late {
		sentences = append(sentences, fmt.Sprintf("It is too late: the %s has been given up.", c.checkpoint.Type))
	} else if total, ok := c.persistedInAll(s); ok {
		sentences = append(sentences, fmt.Sprintf("With all that came before, and all that is not drawn, that makes %s.", size(total)))
	}
	return strings.Join(sentences, " ")
}

// situation is all that the subtasks of one sentence must have in common.
type situation struct {
	doing                      string
	captures, snapshot, isLast bool
}

func (c *camera) situationOf(s *step, subtask int) situation {
	a := s.actors[subtask]
	captures := slices.ContainsFunc(s.events, func(e trace.Event) bool { return e.Kind == trace.Captured && e.Subtask == subtask })
	switch s.kind {
	case StepMailbox:
		return situation{doing: a.doing}
	case StepPromote:
		return situation{captures: captures}
	case StepRead:
		return situation{captures: captures, snapshot: a.snapshot, isLast: a.barriers >= c.inputs[subtask]}
	default:
		return situation{}
	}
}

// persistedInAll is the figure in the storage box, if the step adds to it and
// subtasks that its caption does not name have done so too.
func (c *camera) persistedInAll(s *step) (bytes int64, differs bool) {
	f := c.frames[s.frame]
	if f.UndrawnChunks == 0 || s.sum(trace.InputPersisted).total+s.sum(trace.OutputPersisted).total == 0 {
		return 0, false
	}
	for _, chunk := range c.ledger.chunks[:f.Chunks] {
		bytes += chunk.Bytes
	}
	return bytes + f.UndrawnBytes, true
}

// sentence is about subtasks that are in one situation.
func (c *camera) sentence(s *step) string {
	w := c.who(s.subtasks()...)
	switch s.kind {
	case StepMailbox:
		return fmt.Sprintf("The trigger waits in the mailbox of %s, whose thread is %s.", w.name, s.actors[s.events[0].Subtask].doing)
	case StepFlush:
		held := s.sum(trace.FlushStarted).total
		return fmt.Sprintf("%s must first flush the %s that %s. Not even an unaligned barrier can pass that.",
			w.name, pick(held == 1, "record", units.Count(held)+" records"), pick(w.many, "they hold", "it holds"))
	case StepSend:
		return c.sendCaption(s, w)
	case StepSwitch:
		barriers, jumped := c.realSum(s, ofKind(trace.BarrierOvertook))
		if jumped == 0 {
			return fmt.Sprintf("%s to unaligned, with no output to jump.", w.name+pick(w.many, " switch", " switches"))
		}
		return fmt.Sprintf("%s to unaligned: %s %s of queued output, which is persisted.",
			w.name+pick(w.many, " switch", " switches"), pick(barriers > 1, "the barriers jump", "the barrier jumps"), size(jumped))
	case StepPromote:
		return c.promoteCaption(s, w)
	case StepArrive:
		got := s.sum(trace.BarrierReceived)
		start := pick(got.n > 1, "Barriers cross the network", "A barrier crosses the network")
		if got.first.Style.Overtakes {
			return fmt.Sprintf("%s and %s %s in the input of %s.", start, pick(got.n > 1, "jump", "jumps"), size(got.total), w.name)
		}
		var most int64
		for _, e := range s.events {
			most = max(most, c.ahead(s, e))
		}
		return fmt.Sprintf("%s to %s, and %s.", start, w.name, queueBehind(most, got.n > 1))
	case StepRead:
		return c.readCaption(s, w)
	case StepPersist:
		return fmt.Sprintf("%s %s more input, which came ahead of a barrier.", w.does("persist"), size(s.sum(trace.InputPersisted).total))
	case StepSync:
		return fmt.Sprintf("%s %s sync phase after %s, and can work again.", w.does("end"), w.its(), s.took())
	case StepUpload:
		return fmt.Sprintf("%s %s stored %s of state%s, in %s.",
			w.name, pick(w.many, "have", "has"), size(s.sum(trace.UploadEnded).total), pick(w.many, " together", ""), s.took())
	case StepFile:
		return fmt.Sprintf("The channel-state file is closed; %s had waited %s for it.", w.name, s.took())
	case StepDecline:
		if s.events[0].Bytes > 0 {
			return fmt.Sprintf("%s the %s: the JobManager's memory takes at most %s at once.",
				w.does("decline"), c.checkpoint.Type, units.Size(c.run.Job.Checkpointing.StreamLimit))
		}
		return fmt.Sprintf("%s the %s.", w.does("decline"), c.checkpoint.Type)
	default:
		return fmt.Sprintf("%s%s: the coordinator has %s of %s.", w.does("acknowledge"), c.alongWith(s), units.Count(int64(s.acked)), units.Count(int64(c.realSubtasks())))
	}
}

// alongWith names the subtasks that a step's own stand for in a reduced run.
func (c *camera) alongWith(s *step) string {
	others := 0
	for _, subtask := range s.subtasks() {
		others += c.topology.Subtasks[subtask].Weight - 1
	}
	return pick(others > 0, fmt.Sprintf(", along with %s more", units.Count(int64(others))), "")
}

func (c *camera) sendCaption(s *step, w subject) string {
	sent, _ := c.realSum(s, ofKind(trace.BarrierQueued))
	start, many := fmt.Sprintf("%s %s %s", w.does("take"), w.its(), pick(w.many, "snapshots", "snapshot")), sent > 1
	_, jumped := c.realSum(s, jumps)
	var ahead int64
	forced := false
	for _, e := range s.events {
		if e.Kind == trace.BarrierQueued && !jumps(e) {
			ahead, forced = max(ahead, c.ahead(s, e)), forced || e.Style.Forced
		}
	}
	queues := pick(many, "the barriers ", "the barrier ") + queueBehind(ahead, many)
	switch {
	case jumped > 0 && ahead > 0:
		return fmt.Sprintf("%s; some barriers jump %s, and others %s.", start, size(jumped), queueBehind(ahead, true))
	case jumped > 0:
		return fmt.Sprintf("%s; %s %s of queued output, which is persisted.", start, pick(many, "the barriers jump", "the barrier jumps"), size(jumped))
	case ahead == 0:
		return fmt.Sprintf("%s; no output is queued ahead of the %s.", start, pick(many, "barriers", "barrier"))
	case forced:
		return fmt.Sprintf("%s; Flink keeps this edge aligned, so %s.", start, queues)
	default:
		return fmt.Sprintf("%s; %s.", start, queues)
	}
}

// queueBehind says that the figure is one channel's. The explanation counts all the receiver's inputs.
func queueBehind(bytes int64, many bool) string {
	return fmt.Sprintf(pick(many, "queue behind up to %s, each in its channel", "queues behind %s in its channel"), size(bytes))
}

// ahead is what an event's barrier waits behind. Where it is drawn, that is all
// that the picture has ahead of it, and not only the queue that it joins.
func (c *camera) ahead(s *step, e trace.Event) int64 {
	if lane := c.ownLane(e.Channel); lane != none && !e.Style.Overtakes {
		if bytes, ok := c.frames[s.frame].Lanes[lane].ahead(c.id); ok {
			return bytes
		}
	}
	return e.Bytes
}

func (c *camera) promoteCaption(s *step, w subject) string {
	if s.sum(trace.Captured).n > 0 {
		return fmt.Sprintf("%s aligning and %s at once%s.", w.does("stop"), w.verb("snapshot"), c.persisting(s))
	}
	promoted := s.sum(trace.BarrierPromoted)
	return fmt.Sprintf("%s %s to the front of %s input, past %s.", w.does("move"), pick(promoted.n > 1, "the barriers", "a barrier"), w.its(), size(promoted.total))
}

func (c *camera) persisting(s *step) string {
	if _, bytes := c.realSum(s, ofKind(trace.InputPersisted)); bytes > 0 {
		return ", persisting " + size(bytes) + " of unread input"
	}
	return ""
}

func (c *camera) readCaption(s *step, w subject) string {
	read := s.sum(trace.BarrierProcessed)
	all := c.situationOf(s, read.first.Subtask)
	var times []time.Duration
	for _, e := range s.events {
		times = append(times, e.At-c.start)
	}
	barriers, _ := c.realSum(s, ofKind(trace.BarrierProcessed))
	what := fmt.Sprintf("%d barriers", barriers)
	if e := read.first; barriers == 1 {
		what = fmt.Sprintf("barrier %d of %d, from %s,",
			shareOf(s.actors[e.Subtask].barriers, c.topology.Subtasks[e.Subtask]), c.nodes[c.subtasks[e.Subtask].own].Inputs, c.who(c.topology.Channels[e.Channel].From).name)
	}
	switch {
	case all.captures:
		return fmt.Sprintf("%s to snapshot on the first barrier that %s%s.", w.does("start"), pick(w.many, "they read", "it reads"), c.persisting(s))
	case all.isLast && all.snapshot:
		return fmt.Sprintf("%s %s last barrier, and so %s persisting input.", w.does("read"), w.its(), w.verb("stop"))
	case all.isLast:
		return fmt.Sprintf("%s %s last barrier, after %s%s.", w.does("read"), w.its(), between(times), pick(s.late, "", ", and can snapshot"))
	case all.snapshot:
		return fmt.Sprintf("%s %s and %s waiting for the rest.", w.does("read"), what, w.verb("keep"))
	case read.first.Style.Blocks:
		return fmt.Sprintf("%s %s and %s %s until the rest come.", w.does("read"), what, w.verb("block"), pick(barriers > 1, "those channels", "that channel"))
	default:
		return fmt.Sprintf("%s %s and %s on: no channel is blocked.", w.does("read"), what, w.verb("read"))
	}
}

// jobCaption is for the steps of the coordinator and of the job.
func (c *camera) jobCaption(s *step) string {
	cp, e := c.checkpoint, s.events[0]
	name, took := fmt.Sprintf("%s %d", cp.Type, cp.ID), units.Millis(cp.Duration)
	title := strings.ToUpper(name[:1]) + name[1:]
	unfinished := fmt.Sprintf("with %s of %s acknowledgements", units.Count(int64(s.acked)), units.Count(int64(c.realSubtasks())))
	if len(cp.WaitingFor) > 0 {
		unfinished += "; it still waited for " + tables.WaitingFor(cp.WaitingFor)
	}
	if lost := c.ledger.uncounted(); lost > 0 {
		unfinished += fmt.Sprintf(". The %s that these had persisted does not count", size(lost))
	}
	switch {
	case s.kind == StepTrigger:
		return fmt.Sprintf("The coordinator triggers %s at the sources.", name)
	case e.Kind == trace.TaskManagerLost:
		return lossCaption(*e.Loss)
	case s.kind == StepFailure:
		return c.failureCaption(*e.Outage)
	case s.kind == StepRestart:
		return c.restartCaption(s)
	case s.kind == StepRunEnded:
		return fmt.Sprintf("The run ends with %s still in progress, after %s and %s.", name, took, unfinished)
	case cp.Status == model.Completed && cp.PersistedBytes == 0:
		return fmt.Sprintf("%s is complete. It took %s, and holds no in-flight data.", title, took)
	case cp.Status == model.Completed:
		return fmt.Sprintf("%s is complete. It took %s, and holds %s of in-flight data.", title, took, units.Size(cp.PersistedBytes))
	case cp.FailureReason == model.ReasonExpired:
		return fmt.Sprintf("%s expires after %s, %s.", title, took, unfinished)
	case cp.FailureReason == model.ReasonJobFailed:
		return fmt.Sprintf("%s is aborted as tasks go down, %s.", title, unfinished)
	case cp.FailureReason == model.ReasonTriggerFailed:
		return fmt.Sprintf("%s fails after %s: the TaskManager of a source does not answer the trigger.", title, took)
	case cp.FailureReason == model.ReasonTooLarge:
		return fmt.Sprintf("%s fails as too large after %s, %s.", title, took, unfinished)
	default:
		return fmt.Sprintf("%s is %s after %s, %s.", title, cp.FailureReason, took, unfinished)
	}
}
