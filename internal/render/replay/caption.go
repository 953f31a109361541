package replay

import (
	"fmt"
	"slices"
	"strings"
	"time"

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
	w := c.who(s.subtasks()...)
	switch s.kind {
	case StepMailbox:
		return mailboxCaption(w.name, s.doing)
	case StepSend:
		return c.sendCaption(s, w)
	case StepSwitch:
		jumped := s.sum(trace.BarrierOvertook)
		if jumped.total == 0 {
			return fmt.Sprintf("%s to unaligned, with no output to jump.", w.name+pick(w.many, " switch", " switches"))
		}
		return fmt.Sprintf("%s to unaligned: %s %s of queued output, which is persisted.",
			w.name+pick(w.many, " switch", " switches"), pick(jumped.n > 1, "the barriers jump", "the barrier jumps"), size(jumped.total))
	case StepPromote:
		return promoteCaption(s, w)
	case StepArrive:
		got := s.sum(trace.BarrierReceived)
		start := pick(got.n > 1, "Barriers cross the network and ", "A barrier crosses the network and ")
		if got.first.Style.Overtakes {
			return fmt.Sprintf("%s%s %s in the input of %s.", start, pick(got.n > 1, "jump", "jumps"), size(got.total), w.name)
		}
		var most int64
		for _, e := range s.events {
			most = max(most, c.ahead(s, e))
		}
		return fmt.Sprintf("%s%s %s in the input of %s.", start, pick(got.n > 1, "queue behind up to", "queues behind"), size(most), w.name)
	case StepRead:
		return c.readCaption(s, w)
	case StepPersist:
		return fmt.Sprintf("%s %s more input, which came ahead of a barrier.", w.does("persist"), size(s.sum(trace.InputPersisted).total))
	case StepSync:
		return fmt.Sprintf("%s %s sync phase after %s, and can work again.", w.does("end"), w.its(), units.Duration(s.took))
	case StepUpload:
		return fmt.Sprintf("%s %s stored %s of state, in %s.", w.name, pick(w.many, "have", "has"), size(s.sum(trace.UploadEnded).total), units.Duration(s.took))
	case StepFile:
		return fmt.Sprintf("The channel-state file is closed; %s had waited %s for it.", w.name, units.Duration(s.took))
	case StepDecline:
		return fmt.Sprintf("%s the %s.", w.does("decline"), c.checkpoint.Type)
	default:
		return fmt.Sprintf("%s: the coordinator has %d of %d.", w.does("acknowledge"), s.acked, len(c.topology.Subtasks))
	}
}

func mailboxCaption(name, doing string) string {
	return fmt.Sprintf("The trigger waits in the mailbox of %s, whose thread is %s.", name, doing)
}

func (c *camera) sendCaption(s *step, w subject) string {
	sent := s.sum(trace.BarrierQueued)
	start, many := fmt.Sprintf("%s %s %s", w.does("take"), w.its(), pick(w.many, "snapshots", "snapshot")), sent.n > 1
	var jumped, ahead int64
	forced := false
	for _, e := range s.events {
		if jumps(e) {
			jumped += e.Bytes
		} else if e.Kind == trace.BarrierQueued {
			ahead, forced = max(ahead, c.ahead(s, e)), forced || e.Style.Forced
		}
	}
	queues := pick(many, "the barriers queue behind up to ", "the barrier queues behind ") + size(ahead)
	switch {
	case jumped > 0 && ahead > 0:
		return fmt.Sprintf("%s; some barriers jump %s, and others queue behind up to %s.", start, size(jumped), size(ahead))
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

func promoteCaption(s *step, w subject) string {
	if s.sum(trace.Captured).n > 0 {
		return fmt.Sprintf("%s aligning and %s at once%s.", w.does("stop"), w.verb("snapshot"), persisting(s))
	}
	promoted := s.sum(trace.BarrierPromoted)
	return fmt.Sprintf("%s %s to the front of %s input, past %s.", w.does("move"), pick(promoted.n > 1, "the barriers", "a barrier"), w.its(), size(promoted.total))
}

func persisting(s *step) string {
	if bytes := s.sum(trace.InputPersisted).total; bytes > 0 {
		return ", persisting " + size(bytes) + " of unread input"
	}
	return ""
}

func (c *camera) readCaption(s *step, w subject) string {
	read := s.sum(trace.BarrierProcessed)
	inputs := func(subtask int) int { return c.nodes[c.nodeOf[subtask]].Inputs }
	last := !slices.ContainsFunc(s.subtasks(), func(subtask int) bool { return s.barriers[subtask] < inputs(subtask) })
	what := fmt.Sprintf("%d barriers", read.n)
	if e := read.first; read.n == 1 {
		what = fmt.Sprintf("barrier %d of %d, from %s,", s.barriers[e.Subtask], inputs(e.Subtask), c.who(c.topology.Channels[e.Channel].From).name)
	}
	switch {
	case s.sum(trace.Captured).n > 0:
		return fmt.Sprintf("%s on the first barrier that %s%s.", w.does("snapshot"), pick(w.many, "they read", "it reads"), persisting(s))
	case last && s.snapshot:
		return fmt.Sprintf("%s %s last barrier, and so %s persisting input.", w.does("read"), w.its(), w.verb("stop"))
	case last:
		return fmt.Sprintf("%s %s last barrier, after %s, and can snapshot.", w.does("read"), w.its(), units.Duration(read.first.At-c.start))
	case s.snapshot:
		return fmt.Sprintf("%s %s and %s waiting for the rest.", w.does("read"), what, w.verb("keep"))
	case read.first.Style.Blocks:
		return fmt.Sprintf("%s %s and %s %s until the rest come.", w.does("read"), what, w.verb("block"), pick(read.n > 1, "those channels", "that channel"))
	default:
		return fmt.Sprintf("%s %s and %s on: no channel is blocked.", w.does("read"), what, w.verb("read"))
	}
}

// jobCaption is for the steps of the coordinator and of the job.
func (c *camera) jobCaption(s *step) string {
	cp, e := c.checkpoint, s.events[0]
	name, took := fmt.Sprintf("%s %d", cp.Type, cp.ID), units.Millis(cp.Duration)
	title := strings.ToUpper(name[:1]) + name[1:]
	acked := fmt.Sprintf("with %d of %d acknowledgements", s.acked, len(c.topology.Subtasks))
	switch {
	case s.kind == StepTrigger:
		return fmt.Sprintf("The coordinator triggers %s at the sources.", name)
	case s.kind == StepFailure:
		return c.failureCaption(e.At)
	case s.kind == StepRestart && e.Checkpoint == 0:
		return "The job restarts from nothing: no checkpoint has completed."
	case s.kind == StepRestart:
		return fmt.Sprintf("The job restarts from checkpoint %d.", e.Checkpoint)
	case s.kind == StepRunEnded:
		return fmt.Sprintf("The run ends with %s still in progress, after %s and %s.", name, took, acked)
	case cp.Status == model.Completed && cp.PersistedBytes == 0:
		return fmt.Sprintf("%s is complete. It took %s, and holds no in-flight data.", title, took)
	case cp.Status == model.Completed:
		return fmt.Sprintf("%s is complete. It took %s, and holds %s of in-flight data.", title, took, units.Size(cp.PersistedBytes))
	case cp.FailureReason == model.ReasonExpired:
		return fmt.Sprintf("%s expires after %s, %s.", title, took, acked)
	case cp.FailureReason == model.ReasonJobFailed:
		return fmt.Sprintf("%s is lost with the job, %s.", title, acked)
	default:
		return fmt.Sprintf("%s is %s after %s, %s.", title, cp.FailureReason, took, acked)
	}
}

func (c *camera) failureCaption(at time.Duration) string {
	i := slices.IndexFunc(c.run.Restarts, func(r model.Restart) bool { return (r.At.Duration() - at).Abs() <= time.Microsecond })
	if i < 0 {
		return "The job fails, and is not restarted."
	}
	r, from := c.run.Restarts[i], "with no checkpoint to restore"
	if r.Checkpoint != nil {
		from = fmt.Sprintf("back at checkpoint %d", *r.Checkpoint)
	}
	return fmt.Sprintf("%s; %s, it must redo %s records.",
		pick(r.Cause == model.CauseFailure, "The job fails", "The failed checkpoint takes the job down"), from, units.Count(r.RedoneRecords))
}
