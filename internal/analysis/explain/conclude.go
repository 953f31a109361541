package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// conclude fills in the one-sentence answer, and returns the step that it is about.
func (r *reading) conclude(e *Explanation) Step {
	if r.tooLarge != nil {
		return r.concludeTooLarge(e)
	}
	if l, source, ok := r.unansweredTrigger(); ok {
		e.Cause, e.Subtask, e.Vertex = l.cause(), r.name(source), r.vertexName(source)
		e.Summary = fmt.Sprintf("%s (%s): its trigger got no answer from %s, whose %s.", r.outcome(r.checkpoint), e.Cause.Title(), e.Subtask, l)
		return Step{Cause: e.Cause, SubtaskAt: source, ChannelAt: trace.None}
	}
	worst, all := verdict(e.Steps)
	e.Cause, e.Subtask, e.Bottleneck = worst.Cause, worst.Subtask, worst.bottleneck
	if e.Cause == Overhead {
		e.Subtask = ""
		e.Summary = fmt.Sprintf("%s: nothing held it up, and most of that is the fixed cost of its messages and snapshots.", r.outcome(r.checkpoint))
		return worst
	}
	e.Vertex, e.BottleneckVertex = r.vertexName(worst.SubtaskAt), r.vertexName(worst.bottleneckAt)
	why := worst.Why
	switch m := r.end; {
	case !m.open || e.Cause == Deadlock || e.Cause == LostTaskManager || m.wait != forQueue || worst.Start+worst.Duration < e.Duration-0.0005 || m.bytes == 0:
	case m.left > 0 && e.Cause.Queued():
		why += fmt.Sprintf("; all its inputs still had %s ahead of their barriers, or about %s", units.Size(model.Bytes(m.bytes)), units.Duration(time.Duration(units.Round(float64(m.left), 2))))
	default:
		why += fmt.Sprintf("; all its inputs still had %s ahead of their barriers", units.Size(model.Bytes(m.bytes)))
	}
	if more := all - worst.Duration; more > e.Duration/10 && e.Cause != AlignedTimeout {
		why += fmt.Sprintf("; waits like it elsewhere on the path add %s", units.Millis(more))
	}
	if next, took := secondCause(e.Steps, worst); took > e.Duration/5 && took.Duration() >= noticeable {
		why += fmt.Sprintf("; a second cause (%s) adds %s", next.Title(), units.Millis(took))
	}
	e.Summary = fmt.Sprintf("%s (%s): %s.", r.outcome(r.checkpoint), e.Cause.Title(), why)
	return worst
}

// noticeable is the least time for which a summary names a second cause.
const noticeable = 100 * time.Millisecond

// secondCause is the kind of step that took the most time beside that of the worst.
func secondCause(steps []Step, worst Step) (Cause, model.Millis) {
	others := slices.DeleteFunc(slices.Clone(steps), func(s Step) bool {
		return s.Cause.Kind() == worst.Cause.Kind() || s.Cause == Overhead || worst.Cause == AlignedTimeout && s.Start < worst.Start
	})
	next, _ := verdict(others)
	var took model.Millis
	for _, s := range others {
		if s.Cause.Kind() == next.Cause.Kind() {
			took += s.Duration
		}
	}
	return next.Cause, took
}

// verdict finds the longest step of the kind that took the most time, and that time.
func verdict(steps []Step) (worst Step, most model.Millis) {
	total := map[Cause]model.Millis{}
	for _, s := range steps {
		total[s.Cause.Kind()] += s.Duration
		// The timeout counts from the trigger, so shorter waits before it would gain nothing.
		if s.Cause == AlignedTimeout {
			total[AlignedTimeout] = s.Start + s.Duration
		}
	}
	worst = Step{Cause: Overhead, SubtaskAt: trace.None, ChannelAt: trace.None}
	for _, s := range steps {
		if t := total[s.Cause.Kind()]; t > most || t == most && s.Duration > worst.Duration {
			worst, most = s, t
		}
	}
	return worst, most
}

// concludeTooLarge is for a checkpoint whose time does not matter: it could never have completed.
func (r *reading) concludeTooLarge(e *Explanation) Step {
	at := r.tooLarge.Subtask
	e.Cause, e.Subtask, e.Vertex = TooLarge, r.name(at), r.vertexName(at)
	e.Summary = fmt.Sprintf("%s (%s): %s had %s to store at once, but checkpoints go to the JobManager's memory, which takes at most %s.",
		r.outcome(r.checkpoint), e.Cause.Title(), e.Subtask, units.Size(model.Bytes(r.tooLarge.Bytes)), units.Size(r.job.Checkpointing.StreamLimit))
	return Step{Cause: TooLarge, SubtaskAt: at, ChannelAt: trace.None}
}

func (r *reading) outcome(c model.Checkpoint) string {
	noun := "Checkpoint"
	if c.Type == model.TypeSavepoint {
		noun = "Savepoint"
	}
	verb := map[model.FailureReason]string{
		"":                        "took",
		model.ReasonExpired:       "expired after",
		model.ReasonDeclined:      "was declined after",
		model.ReasonTooLarge:      "failed after",
		model.ReasonTriggerFailed: "failed after",
		model.ReasonSubsumed:      "was subsumed by a newer one after",
		model.ReasonJobFailed:     "was lost to " + r.lostTo(c) + " after",
		model.ReasonRunEnded:      "was still in progress when the run ended, after",
	}[c.FailureReason]
	return fmt.Sprintf("%s %d %s %s", noun, c.ID, verb, units.Millis(c.Duration))
}

// lostTo names the restart at a checkpoint's end. Any aborts it, even that of one region.
func (r *reading) lostTo(c model.Checkpoint) string {
	const rounding = 2 * time.Microsecond
	i := slices.IndexFunc(r.result.Restarts, func(restart model.Restart) bool { return (restart.At.Duration() - endOf(c)).Abs() <= rounding })
	if i < 0 {
		return "a job failure"
	}
	switch restart, all := r.result.Restarts[i], len(c.Subtasks)+len(c.WaitingFor); {
	case restart.Cause == model.CauseRescale:
		return "a rescaling"
	case restart.Subtasks < all:
		return fmt.Sprintf("a failover of %s of the %s", units.Count(int64(restart.Subtasks)), units.Plural(int64(all), "subtask"))
	default:
		return "a job failure"
	}
}
