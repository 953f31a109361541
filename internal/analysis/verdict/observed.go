package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// This file and observed_figures.go judge what the real job did, with no simulation.
// Whether a change to the job mends a finding is in mended.go.

// The kinds of what was observed, the gravest first.
const (
	ObservedEnd       Kind = "observed-job-failed"
	ObservedCrashLoop Kind = "observed-crash-loop"
	ObservedGap       Kind = "observed-gap"
	ObservedFailures  Kind = "observed-failures"
	ObservedRestarts  Kind = "observed-restarts"
	ObservedLag       Kind = "observed-lag"
	ObservedGrowth    Kind = "observed-growth"
	ObservedDuration  Kind = "observed-duration"
	ObservedSize      Kind = "observed-size"
	ObservedRecovery  Kind = "observed-recovery"
	ObservedNarrow    Kind = "observed-narrow"
	ObservedTooLittle Kind = "observed-too-little"
)

// IsObserved reports whether a finding of this kind is a fact of the real job.
func (k Kind) IsObserved() bool { return strings.HasPrefix(string(k), "observed-") }

// OfHistory is the verdict on what a real job did. Of the Verdict, it sets the Status and the Findings.
func OfHistory(h *observed.History, goals Goals) *Verdict {
	p := newPast(h, goals)
	v := &Verdict{Findings: []Finding{}}
	found := append(p.findings(), p.lags()...)
	if listed := h.Listed(model.Completed); found == nil && listed < Enough {
		found = []Finding{fact(ObservedTooLittle, Unknown, "too little is known of the real job: its history has %s, and a verdict needs %d",
			units.Plural(listed, "completed checkpoint"), Enough)}
	}
	if found == nil && goals.Recovery > 0 && len(h.Restarts) == 0 {
		found = []Finding{fact(ObservedTooLittle, Unknown, "the real job has not restarted, so the goal for the recovery was not tested: `import` and `verify` simulate that")}
	}
	v.Add(found...)
	return v
}

// Enough is how many completed checkpoints show that a job is well.
const Enough = 3

// past is a history, and what is asked of it.
type past struct {
	*observed.History
	goals Goals
	// timeout is the job's, or that of a change to it. It is 0 if it is not known.
	timeout time.Duration
	last    *observed.Checkpoint // that completed; nil if none is listed
}

func newPast(h *observed.History, goals Goals) past {
	p := past{History: h, goals: goals, timeout: h.Timeout}
	for i, c := range h.Checkpoints {
		if c.Restorable() {
			p.last = &h.Checkpoints[i]
		}
	}
	return p
}

func (p past) findings() []Finding {
	return slices.Concat(p.end(), p.crashLoop(), p.gap(), p.failures(), p.restarts(), p.growth(), p.missedGoals(), p.narrow())
}

func fact(kind Kind, status Status, format string, args ...any) Finding {
	f := newFinding(kind, status, fmt.Sprintf(format, args...))
	f.warnings = nil
	return f
}

func (f Finding) because(cause observed.Cause) Finding {
	f.Cause = cause
	return f
}

func (f Finding) of(t *tally) Finding {
	f.Cause, f.unlisted = t.Cause, t.Cause == observed.Unknown && t.At == 0
	return f
}

// reasons end a sentence about a failure.
var reasons = map[observed.Cause]string{
	observed.TooManyFailures: "more checkpoints failed than it tolerates",
	observed.TooLarge:        "a subtask's state was over the 5 MiB limit of the JobManager's storage, so set execution.checkpointing.dir",
	observed.Expired:         "checkpoints expired",
	observed.OutOfMemory:     "a process ran out of memory",
	observed.DiskFull:        "a disk was full",
	observed.TaskManagerLost: "a TaskManager was lost",
	observed.JobManagerLost:  "the JobManager was replaced",
	observed.NoSlots:         "the cluster had too few slots",
	observed.TransactionLost: "Kafka refused a sink's transaction, which had timed out or was fenced",
	observed.Storage:         "the checkpoint storage could not be written",
	observed.AsyncFailed:     "a task's asynchronous phase failed, and the JobManager's log says why",
	observed.FinalizeFailed:  "the JobManager could not finalize the checkpoint",
	observed.NotRunning:      "not all tasks were running",
	observed.Declined:        "a task declined, and the JobManager's log says why",
	observed.TriggerFailed:   `Flink says "Trigger checkpoint failure", which never restarts the job and so can go on for ever`,
	observed.Exception:       "an exception was thrown that is no checkpoint's",
}

func reason(cause observed.Cause, exception string) string {
	text := cmp.Or(reasons[cause], "the cause is not on record")
	if exception != "" {
		text += " (" + exception + ")"
	}
	return text
}

func (p past) end() []Finding {
	if p.State != observed.Failed {
		return nil
	}
	cause := p.behind(observed.Event{At: p.Until, Cause: p.FailedBy})
	return []Finding{fact(ObservedEnd, Problems, "the real job has failed for good: %s", reason(cause, "")).because(cause)}
}

// behind looks through "too many failures" to the failure that was one too many.
func (p past) behind(restart observed.Event) observed.Cause {
	if restart.Cause != observed.TooManyFailures {
		return restart.Cause
	}
	after := p.firstFrom(restart.At + 1)
	if restart.At == 0 {
		after = len(p.Checkpoints)
	}
	const nearby = 20
	for i := after - 1; i >= max(0, after-nearby); i-- {
		if c := p.Checkpoints[i]; c.Failure != "" && !c.Failure.Harmless() {
			return p.causeOf(c)
		}
	}
	return restart.Cause
}

// heartbeat is Flink's default heartbeat.timeout, and one interval more.
const heartbeat = time.Minute

// causeOf is a failed checkpoint's true cause, where more than its own message tells.
func (p past) causeOf(c observed.Checkpoint) observed.Cause {
	switch c.Failure {
	case observed.Expired, observed.TriggerFailed: // a TaskManager that falls silent is given up only later
		i, _ := slices.BinarySearchFunc(p.Restarts, c.At, func(r observed.Event, at observed.Time) int { return cmp.Compare(r.At, at) })
		if i < len(p.Restarts) && p.Restarts[i].Cause == observed.TaskManagerLost && p.Restarts[i].At.Sub(c.At) < heartbeat && !p.completedIn(c.At, p.Restarts[i].At) {
			return observed.TaskManagerLost
		}
	case observed.AsyncFailed, observed.Declined, observed.Unknown: // the REST API leaves the limit out of its message
		if p.InJobManager && (p.last == nil || p.last.Size > hazard.MemoryLimit/2) {
			return observed.TooLarge
		}
	}
	return c.Failure
}

// firstFrom is the index of the first checkpoint that was triggered at a moment or after it.
func (p past) firstFrom(at observed.Time) int {
	i, _ := slices.BinarySearchFunc(p.Checkpoints, at, func(c observed.Checkpoint, at observed.Time) int { return cmp.Compare(c.At, at) })
	return i
}

// completedIn reports whether a checkpoint completed that was triggered between two moments.
func (p past) completedIn(from, to observed.Time) bool {
	for i := p.firstFrom(from); i < len(p.Checkpoints) && p.Checkpoints[i].At < to; i++ {
		if p.Checkpoints[i].Restorable() {
			return true
		}
	}
	return false
}

// tally counts the failures of one cause.
type tally struct {
	observed.Event       // the last of them
	count          int64 // with those that followed from another
	followed       int64
	inferred       bool
}

type tallies []*tally

func (all *tallies) add(e observed.Event) *tally {
	i := slices.IndexFunc(*all, func(t *tally) bool { return t.Cause == e.Cause })
	if i < 0 {
		i, *all = len(*all), append(*all, &tally{})
	}
	t := (*all)[i]
	if t.count += 1 + e.More; e.At >= t.At {
		t.Event = e
	}
	return t
}

// when ends a sentence with the time of the last failure, and with how the job has fared since.
func (p past) when(t *tally) string {
	if t.At == 0 {
		return ""
	}
	text := "; the last was at " + t.At.String()
	if t.count == 1 {
		text = "; that was at " + t.At.String()
	}
	var since int64
	for _, c := range p.Checkpoints {
		if c.Restorable() && c.At > t.At {
			since += 1 + c.More
		}
	}
	if since > 0 {
		text += ", and " + units.Plural(since, "checkpoint") + " completed after it"
	}
	return text
}

// failures has a finding for each cause of failed checkpoints.
func (p past) failures() (all []Finding) {
	var causes tallies
	for _, c := range p.Checkpoints {
		if c.Failure != "" && !c.Failure.Harmless() {
			t := causes.add(observed.Event{At: c.End(), Cause: p.causeOf(c), More: c.More})
			t.inferred = t.Cause != c.Failure
		}
	}
	completed, failed := p.Counts()
	if unlisted := failed - p.Listed(model.Failed); unlisted > 0 {
		causes.add(observed.Event{Cause: observed.Unknown, More: unlisted - 1})
	}
	for _, t := range causes {
		verb, why := "failed", reason(t.Cause, "")
		switch {
		case t.Cause == observed.Expired:
			verb, why = "expired", "the timeout passed"
			if p.Timeout > 0 {
				why = "the timeout is " + units.Duration(p.Timeout)
			}
		case t.Cause == observed.Unknown && t.At == 0:
			why = "Flink no longer lists them, and the JobManager's log says why"
		case t.inferred:
			why = "most likely " + why
		}
		all = append(all, fact(ObservedFailures, Problems, "%s of the real job's %s %s: %s%s",
			units.Count(t.count), units.Plural(completed+failed, "checkpoint"), verb, why, p.when(t)).of(t))
	}
	return append(all, p.untriggered()...)
}

func (p past) untriggered() (all []Finding) {
	var causes tallies
	for _, e := range p.Untriggered {
		causes.add(e)
	}
	for _, t := range causes {
		// Attempts fail while tasks start, which the job's first start and each restart may take this long.
		const start = 15 * time.Minute
		starting := float64(t.count)*p.pace().Seconds() <= float64(1+observed.Count(p.Restarts))*start.Seconds()
		switch {
		case t.Cause == observed.Unknown:
			all = append(all, fact(ObservedFailures, Unknown, "the real job may have had %s that Flink no longer lists: Flink also counts attempts while tasks were starting, and only the JobManager's log tells them apart",
				units.Plural(t.count, "failed checkpoint")).of(t))
		case !t.Cause.Harmless():
			all = append(all, fact(ObservedFailures, Problems, "the real job failed %s to trigger a checkpoint: %s%s", times(t.count), reason(t.Cause, ""), p.when(t)).of(t))
		case t.At == 0 && !starting:
			all = append(all, fact(ObservedFailures, Problems, "the real job failed %s to trigger a checkpoint: that is more than its starts explain, and the JobManager's log says why", times(t.count)).of(&tally{Event: observed.Event{Cause: observed.Unknown}}))
		}
	}
	return all
}

func times(n int64) string {
	if n == 1 {
		return "once"
	}
	return units.Plural(n, "time")
}

// outage is a failure, with the restarts that came before the job completed a checkpoint again.
type outage []observed.Event

func (p past) outages() (all []outage) {
	const apart = 5 * time.Minute // past Flink's longest delay before a restart
	for _, r := range p.Restarts {
		if n := len(all); n > 0 {
			if before := all[n-1][len(all[n-1])-1]; before.At > 0 && r.More == 0 && r.At.Sub(before.At) < apart && !p.completedIn(before.At, r.At) {
				all[n-1] = append(all[n-1], r)
				continue
			}
		}
		all = append(all, outage{r})
	}
	return all
}

// follows reports whether an outage's restart only followed from the loss of a TaskManager.
// Flink deploys to a lost one until it has given it up, and then lacks its slots.
func (o outage) follows(i int) bool {
	return i > 0 && o[0].Cause == observed.TaskManagerLost && (o[i].Cause == observed.TaskManagerLost || o[i].Cause == observed.NoSlots)
}

// restarts has a finding for each cause.
func (p past) restarts() (all []Finding) {
	var causes tallies
	for _, o := range p.outages() {
		for i, r := range o {
			if r.Cause = p.behind(r); o.follows(i) {
				r.Cause = observed.TaskManagerLost
				causes.add(r).followed++
			} else {
				causes.add(r)
			}
		}
	}
	for _, t := range causes {
		if len(causes) == 1 && p.looping() == t.count { // the crash loop says it all
			return nil
		}
		why := reason(t.Cause, t.Exception)
		if losses := t.count - t.followed; t.followed > 0 {
			why = fmt.Sprintf("a TaskManager was lost %s, and %s followed from that", times(losses), units.Plural(t.followed, "more restart"))
		}
		all = append(all, fact(ObservedRestarts, Problems, "the real job restarted %s: %s%s", times(t.count), why, p.when(t)).of(t))
	}
	return all
}

// looping counts the restarts since the last completed checkpoint, if they are enough for a loop.
func (p past) looping() (n int64) {
	const loop = 3
	completed, _ := p.Counts()
	for _, r := range p.Restarts {
		if p.last == nil && (completed == 0 || r.At > 0) || p.last != nil && r.At > p.last.At {
			n += 1 + r.More
		}
	}
	if n < loop {
		return 0
	}
	return n
}

func (p past) crashLoop() []Finding {
	n := p.looping()
	if n == 0 {
		return nil
	}
	last := p.Restarts[len(p.Restarts)-1]
	verb, since, cause := "is", "has completed no checkpoint since", p.behind(last)
	why := reason(cause, last.Exception)
	if outages := p.outages(); cause == observed.NoSlots && outages[len(outages)-1][0].Cause == observed.TaskManagerLost {
		cause, why = observed.TaskManagerLost, "a TaskManager was lost, and then "+why
	}
	if p.State.Ended() {
		verb = "ended"
	}
	if completed, _ := p.Counts(); completed == 0 {
		since = "was never seen to complete a checkpoint"
	}
	return []Finding{fact(ObservedCrashLoop, Problems, "the real job %s in a crash loop: it restarted %s and %s; %s",
		verb, times(n), since, why).because(cause)}
}
