package importer

import (
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// saturated is the busy share of a subtask that limits the job.
	saturated = 0.97
	// lastMinute is what Flink's backpressure ratios are a mean of.
	lastMinute seconds = 60
	// uncountedRate is for each subtask of a source of which nothing is known.
	uncountedRate = 1000
)

// behind reports whether a source's subtask always has more to read.
func (s subtask) behind() bool {
	blocked := firstKnown(s.backpressured, s.backpressuredNow).Value
	if !s.busy.Known || !s.idle.Known { // a legacy source is never counted as idle
		return blocked > 0.5
	}
	return s.idle.Value < 0.02 || s.idle.Value < 0.1 && blocked > 0.5
}

// inferRates finds how fast records arrive at each source. The counters tell
// that only of one that keeps up.
func (j *job) inferRates() {
	sources := filtered(j.vertices, (*vertex).isSource)
	for _, v := range sources {
		v.backlogged = slices.ContainsFunc(v.subtasks, subtask.behind)
		if s := v.subtasks[0]; !s.backpressured.Known && !s.backpressuredNow.Known {
			v.backlogged = slices.Contains(j.downstream(v), j.slowest())
		}
	}
	// A SourceFunction has a thread of its own, so Flink gives no busy time for it.
	untimed := func(v *vertex) bool { return v.counted && !v.subtasks[0].busy.Known }
	timesOthers := !slices.ContainsFunc(j.vertices, func(v *vertex) bool { return !v.isSource() && untimed(v) })
	for _, v := range sources {
		if timesOthers && untimed(v) && v.subtasks[0].backpressured.Known {
			v.legacy.set(true, measured("its busy time is NaN"))
			j.inferFirstRead(v)
		}
		j.inferRate(v, sources)
		j.inferSplits(v)
		j.doubtSplits(v)
	}
}

// inferFirstRead recognises a legacy source that reads but has never let go of the checkpoint lock.
func (j *job) inferFirstRead(v *vertex) {
	acknowledged := slices.ContainsFunc(v.acks, func(acks []*dump.Ack) bool {
		return acks == nil || slices.ContainsFunc(acks, func(ack *dump.Ack) bool { return ack != nil })
	})
	if slices.ContainsFunc(j.history, expired) && j.Checkpoints.Counts.Completed == 0 && !acknowledged && v.total(handled) > 0 {
		timeout := j.config.Checkpointing.Timeout.Seconds()
		v.firstRead.set(min(2*timeout*v.total(handled), 1e15), guessed("it has acknowledged no checkpoint, so its first read outlasts the timeout; set the table's size"))
	}
}

// lag is a source's pending records, and growth their rise a second.
func (v *vertex) lag() (lag, growth dump.Optional) {
	for _, m := range v.metrics.now {
		if strings.HasSuffix("."+m.ID, ".pendingRecords") {
			change := v.metrics.change(m.ID)
			lag, growth = known(lag.Value+m.Sum.Value), dump.Optional{Value: growth.Value + change.Value, Known: change.Known}
		}
	}
	return lag, growth
}

func (j *job) inferRate(v *vertex, sources []*vertex) {
	keepingUp := filtered(v.subtasks, func(s subtask) bool { return !s.behind() })
	ahead := ratio(sum(mapped(keepingUp, handled)), float64(len(keepingUp))) * v.parallelism()
	switch lag, _ := v.lag(); {
	case v.finished:
		v.rate.set(0, measured("it has finished"))
	case v.backlogged && !lag.Known && len(keepingUp) < len(v.subtasks) && ahead > 1.02*v.total(handled):
		v.rate.set(ahead, guessed("that of the subtasks that keep up, for all"))
	case v.backlogged:
		j.inferBacklog(v, "it never waits for records")
	case !v.counted:
		v.rate.set(uncountedRate*v.parallelism(), guessed("it has no counters, and no barrier queues behind its records"))
	case j.fellBehind(v):
		j.trend = fellBehind
		j.inferBacklog(v, "it has become backpressured")
		j.notef("%s is backpressured now, but was not for most of the time that the counters cover, so the costs are guesses. "+
			"Import with --sample 30s to measure them.", v.name)
	case v.mean(backpressured) > 0.1 && j.overloadsAlone(v, sources):
		j.inferBacklog(v, "it keeps a subtask saturated")
	case j.caughtUp(v):
		j.inferRateAfterCatchUp(v)
	default:
		v.rate.set(v.arrivals(), measured("it keeps up, so it reads what arrives"))
	}
}

func (j *job) inferBacklog(v *vertex, why string) {
	const lasting seconds = 10 // a smaller lag at a guessed rate might be worked off in the run
	v.backlogged = true
	lag, growth := v.lag()
	before, now, advances := v.watermarks(v.head(), "currentOutputWatermark")
	behind := fromMillis(j.Job.Now) - now
	switch records := v.total(handled); {
	case growth.Known:
		v.rate.set(v.arrivals(), measured("records read, and the growth of pendingRecords"))
	case advances && behind > lasting && records > 0:
		v.rate.set(records*v.metrics.span/(now-before), measured("records read, over the advance of its watermark"))
		v.backlog.set(min(behind*v.rate.value, 1e15), measured("by how far its watermark is behind"))
		return
	case lag.Known && records > 0 && lag.Value > lasting*records && j.trend == steady:
		v.rate.set(v.sustained(), guessed("as fast as the job reads it; --sample would tell if its lag grows"))
	default:
		v.rate.set(math.Inf(1), guessed("%s, so it has a backlog, and its arrival rate cannot be read", why))
		return
	}
	v.backlog.set(min(lag.Value, 1e15), measured("pendingRecords"))
}

// arrivals is the records a second that reach a source's log. Both counts are of
// one moment, if the source's own operator has them.
func (v *vertex) arrivals() float64 {
	records := v.total(handled)
	_, growth := v.lag()
	if own := v.head().out; growth.Known && own.Value > 0 {
		records = own.Value
	}
	return max(0, records+growth.Value)
}

// sustained is the rate at which a source reads, without what only filled the
// buffers. Soon after a restart that is most of it.
func (v *vertex) sustained() float64 {
	if len(v.outputs) == 0 {
		return v.total(handled)
	}
	e := slices.MaxFunc(v.outputs, byFlow)
	if !e.to.counted {
		return v.total(handled)
	}
	return v.total(handled) * min(1, ratio(e.to.total(read), e.delivered()))
}

// overloadsAlone reports whether a source, and no backlog beside it, saturates a
// subtask. It was idle only while the buffers filled.
func (j *job) overloadsAlone(v *vertex, sources []*vertex) bool {
	return slices.ContainsFunc(j.downstream(v), func(w *vertex) bool {
		return w.most(busy) > saturated && !slices.ContainsFunc(sources, func(other *vertex) bool {
			return other.backlogged && slices.Contains(j.downstream(other), w)
		})
	})
}

// pressure is a source's backpressured share over its counters, and over the
// last minute. Both are of use only if the counters cover more than that.
func (j *job) pressure(v *vertex) (ever, now float64, ok bool) {
	now = v.mean(func(s subtask) float64 { return s.backpressuredNow.Value })
	return v.mean(backpressured), now, !j.sampled && v.subtasks[0].backpressuredNow.Known && v.mean(span) > 1.15*lastMinute
}

func (j *job) fellBehind(v *vertex) bool {
	ever, now, ok := j.pressure(v)
	busyNow := v.mean(func(s subtask) float64 { return s.busyNow.Value })
	return ok && now > ever+0.2 && now+busyNow > 0.8
}

// caughtUp reports whether all of a source's backpressure lies in the past.
func (j *job) caughtUp(v *vertex) bool {
	ever, now, ok := j.pressure(v)
	if ever < 0.05 || j.sampled {
		return false
	}
	// Had it all come first, this much of it would fall in the last minute.
	tail := max(0, 1-(1-ever)*v.mean(span)/lastMinute)
	if ok && ever-tail > 0.05 && math.Abs(now-tail) < (ever-tail)/3 {
		return true
	}
	// Or barriers were slow up to some checkpoint, and quick ever since.
	var slow []bool
	for c := range j.history {
		if at, ok := j.lastArrival(j.downstream(v), c); ok {
			slow = append(slow, at > 2*queued)
		}
	}
	quickFrom := slices.Index(slow, false)
	return quickFrom > 0 && len(slow)-quickFrom >= 3 && !slices.Contains(slow[quickFrom:], true)
}

// inferRateAfterCatchUp takes out of the mean rate the time at full speed.
func (j *job) inferRateAfterCatchUp(v *vertex) {
	mean, blocked := v.total(handled), v.mean(backpressured)
	catchingUp := min(0.95, ratio(blocked, blocked+v.mean(func(s subtask) float64 { return s.idle.Value })))
	fullSpeed := ratio(mean, utilisation(j.downstream(v)))
	rate := clamp((mean-float64(fullSpeed*catchingUp))/(1-catchingUp), mean/20, mean)
	j.trend = caughtUp
	v.rate.set(rate, guessed("its mean of %s a second, less the catching up that is over", units.Number(mean)))
	j.notef("%s was backpressured earlier and has caught up. The scenario is the job as it runs now; "+
		"--set vertices.%[1]s.rate=unlimited shows it behind again.", v.name)
}
