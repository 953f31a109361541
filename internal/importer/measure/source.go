package measure

import (
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// lastMinute is what Flink's backpressure ratios are a mean of.
	lastMinute num.Seconds = 60
	// uncountedRate is for each subtask of a source of which nothing is known.
	uncountedRate = 1000
)

// Source is the log that a vertex reads.
type Source struct {
	Backlogged bool
	// Rate is +Inf for an endless log. Error is its standard error, as a share of it.
	Rate, Error, Backlog float64
	// Split says that the scenario has the log's partitions.
	Split bool
	// Paced says that its busy time is mostly its own wait for the next record.
	Paced bool

	idle       bool // a split gets no records
	unmeasured bool // it lags, and nothing tells what arrives
}

func (j *Job) setRate(v *Vertex, rate float64, mark sketch.Mark) {
	v.Source.Rate = rate
	j.Values.Set(v.At, "rate", sketch.Rate(rate), mark)
}

func (j *Job) setBacklog(v *Vertex, records float64, mark sketch.Mark) {
	if v.Source.Backlog = records; records >= 1 {
		j.Values.Set(v.At, "backlog", sketch.Count(records), mark)
	}
}

// behind reports whether a source's subtask always has more to read.
func behind(s observation.Subtask) bool {
	blocked := num.FirstKnown(s.Backpressured, s.BackpressuredNow).Value
	if !s.Busy.Known || !s.Idle.Known { // a legacy source is never counted as idle
		return blocked > 0.5
	}
	return s.Idle.Value < 0.02 || s.Idle.Value < 0.1 && blocked > 0.5
}

// measureRates finds how fast records arrive at each source. The counters tell
// that only of one that keeps up.
func (j *Job) measureRates() {
	sources := num.Filter(j.Vertices, (*Vertex).IsSource)
	for _, v := range sources {
		v.Source.Backlogged = slices.ContainsFunc(v.Subtasks, behind)
		if s := v.Subtasks[0]; !s.Backpressured.Known && !s.BackpressuredNow.Known {
			v.Source.Backlogged = slices.Contains(j.downstream(v), j.slowest())
		}
	}
	// A SourceFunction has a thread of its own, so Flink gives no busy time for it.
	untimed := func(v *Vertex) bool { return v.Counted && !v.Subtasks[0].Busy.Known }
	timesOthers := !slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return !v.IsSource() && untimed(v) })
	for _, v := range sources {
		if timesOthers && untimed(v) && v.Subtasks[0].Backpressured.Known {
			j.Values.Set(v.At, "legacy", "true", sketch.Measured("its busy time is NaN"))
			j.findFirstRead(v)
		}
		j.measureRate(v, sources)
		j.measureSplits(v)
	}
}

// findFirstRead recognises a legacy source that reads but has never let go of the checkpoint lock.
func (j *Job) findFirstRead(v *Vertex) {
	acknowledged := slices.ContainsFunc(v.Acks, func(acks []*dump.Ack) bool {
		return acks == nil || slices.ContainsFunc(acks, func(ack *dump.Ack) bool { return ack != nil })
	})
	if slices.ContainsFunc(j.History, observation.Expired) && j.flink.Checkpoints.Counts.Completed == 0 && !acknowledged && v.Records() > 0 {
		timeout := j.Config.Checkpointing.Timeout.Seconds()
		j.Values.Set(v.At, "first-read", sketch.Count(2*timeout*v.Records()), sketch.Guessed("it has acknowledged no checkpoint, so its first read outlasts the timeout; set the table's size"))
	}
}

// lag is a source's pending records, and growth their rise a second.
func (v *Vertex) lag() (lag, growth dump.Optional) {
	for _, m := range v.Metrics.Now {
		if strings.HasSuffix("."+m.ID, ".pendingRecords") {
			change := v.Metrics.Change(m.ID)
			lag, growth = num.Known(lag.Value+m.Sum.Value), dump.Optional{Value: growth.Value + change.Value, Known: change.Known}
		}
	}
	return lag, growth
}

func (j *Job) measureRate(v *Vertex, sources []*Vertex) {
	keepingUp := num.Filter(v.Subtasks, func(s observation.Subtask) bool { return !behind(s) })
	ahead := num.Ratio(num.Sum(num.Map(keepingUp, observation.Handled)), float64(len(keepingUp))) * v.Parallelism()
	switch lag, _ := v.lag(); {
	case v.Finished:
		j.setRate(v, 0, sketch.Measured("it has finished"))
	case v.Source.Backlogged && !lag.Known && len(keepingUp) < len(v.Subtasks) && ahead > 1.02*v.Records():
		j.setRate(v, ahead, sketch.Guessed("that of the subtasks that keep up, for all"))
	case v.Source.Backlogged && !lag.Known && j.pacesItself(v):
		v.Source.Backlogged, v.Source.Paced = false, true
		j.setRate(v, v.Records(), sketch.Measured("nothing holds it back, and its watermark keeps pace with the clock"))
	case v.Source.Backlogged:
		j.measureBacklog(v, "it never waits for records")
	case !v.Counted:
		j.setRate(v, uncountedRate*v.Parallelism(), sketch.Guessed("it has no counters, and no barrier queues behind its records"))
	case j.fellBehind(v):
		j.trend = fellBehind
		j.measureBacklog(v, "it has become backpressured")
		j.notef("%s is backpressured now, but was not for most of the time that the counters cover, so the costs are guesses. "+
			"Import with --sample 30s to measure them.", v.Name)
	case v.Mean(observation.Backpressured) > 0.1 && j.overloadsAlone(v, sources):
		j.measureBacklog(v, "it keeps a subtask saturated")
	case j.caughtUp(v):
		j.rateAfterCatchUp(v)
	default:
		j.setRate(v, v.arrivals(), sketch.Measured("it keeps up, so it reads what arrives"))
	}
}

// pacesItself is for a generator that sleeps between its records, which Flink counts as busy time.
// In a chain with code of the user's, that code is the likelier to wait.
func (j *Job) pacesItself(v *Vertex) bool {
	last := v.Operators[len(v.Operators)-1]
	before, now, ok := v.watermarks(last, num.Pick(len(v.Operators) > 1, "currentInputWatermark", "currentOutputWatermark"))
	users := slices.ContainsFunc(v.Operators[1:], func(o observation.Operator) bool {
		return !PlannedName.MatchString(o.Name) || asyncName.MatchString(o.Name) || lookupName.MatchString(o.Name)
	})
	return ok && !users && len(v.Outputs) > 0 && v.Mean(observation.Backpressured) < Loaded && num.Near(now-before, v.Metrics.Span, 0.1, 0) &&
		j.CPU.Used > 0 && j.CPU.Used < v.Total(observation.Busy)/2
}

// Unmeasured are the paths of the rates of the sources that lag, where nothing tells what arrives.
func (j *Job) Unmeasured() (paths []string) {
	for _, v := range j.Vertices {
		if rate := (sketch.Path{Place: v.At, Key: "rate"}); v.Source.unmeasured && !j.States(rate) {
			paths = append(paths, rate.String())
		}
	}
	return paths
}

func (j *Job) measureBacklog(v *Vertex, why string) {
	const lasting num.Seconds = 10 // a smaller lag at a guessed rate might be worked off in the run
	const mostlyGains = 0.85       // so that the guess alone does not make the job fall behind
	v.Source.Backlogged = true
	lag, growth := v.lag()
	v.Source.unmeasured = lag.Known && !growth.Known
	before, now, advances := v.watermarks(v.Head(), "currentOutputWatermark")
	late := num.FromMillis(j.flink.Job.Now) - now
	switch records := v.Records(); {
	case growth.Known:
		j.measureArrivals(v)
	case advances && late > lasting && records > 0:
		j.setRate(v, records*v.Metrics.Span/(now-before), sketch.Measured("records read, over the advance of its watermark"))
		v.Source.unmeasured = false
		j.setBacklog(v, late*v.Source.Rate, sketch.Measured("by how far its watermark is behind"))
		return
	case lag.Known && records > 0 && lag.Value > lasting*records && j.trend == steady:
		j.setRate(v, mostlyGains*v.sustained(), sketch.Guessed("nearly as fast as the job reads it; --sample would tell if its lag grows"))
	default:
		j.setRate(v, math.Inf(1), sketch.Guessed("%s, so it has a backlog, and its arrival rate cannot be read", why))
		return
	}
	j.setBacklog(v, lag.Value, sketch.Measured("pendingRecords"))
}

// arrivals is the records a second that reach a source's log. Both counts are of
// one moment, if the source's own operator has them.
func (v *Vertex) arrivals() float64 {
	records := v.Records()
	_, growth := v.lag()
	if own := v.Head().Out; growth.Known && own.Value > 0 {
		records = own.Value
	}
	return max(0, records+growth.Value)
}

// sustained is the rate at which a source reads, without what only filled the
// buffers. Soon after a restart that is most of it.
func (v *Vertex) sustained() float64 {
	if len(v.Outputs) == 0 {
		return v.Records()
	}
	e := slices.MaxFunc(v.Outputs, byFlow)
	if !e.To.Counted {
		return v.Records()
	}
	return v.Records() * min(1, num.Ratio(e.To.Total(observation.Read), e.Delivered()))
}

// overloadsAlone reports whether a source, and no backlog beside it, saturates a
// subtask. It was idle only while the buffers filled.
func (j *Job) overloadsAlone(v *Vertex, sources []*Vertex) bool {
	return slices.ContainsFunc(j.downstream(v), func(w *Vertex) bool {
		return w.Most(observation.Busy) > Saturated && !slices.ContainsFunc(sources, func(other *Vertex) bool {
			return other.Source.Backlogged && slices.Contains(j.downstream(other), w)
		})
	})
}

// pressure is a source's backpressured share over its counters, and over the
// last minute. Both are of use only if the counters cover more than that.
func (j *Job) pressure(v *Vertex) (ever, now float64, ok bool) {
	now = v.Mean(func(s observation.Subtask) float64 { return s.BackpressuredNow.Value })
	return v.Mean(observation.Backpressured), now, !j.Sampled && v.Subtasks[0].BackpressuredNow.Known && v.Mean(observation.Span) > 1.15*lastMinute
}

func (j *Job) fellBehind(v *Vertex) bool {
	ever, now, ok := j.pressure(v)
	busyNow := v.Mean(func(s observation.Subtask) float64 { return s.BusyNow.Value })
	return ok && now > ever+0.2 && now+busyNow > 0.8
}

// caughtUp reports whether all of a source's backpressure lies in the past.
func (j *Job) caughtUp(v *Vertex) bool {
	ever, now, ok := j.pressure(v)
	if ever < 0.05 || j.Sampled {
		return false
	}
	// Had it all come first, this much of it would fall in the last minute.
	tail := max(0, 1-(1-ever)*v.Mean(observation.Span)/lastMinute)
	if ok && ever-tail > 0.05 && math.Abs(now-tail) < (ever-tail)/3 {
		return true
	}
	// Or barriers were slow up to some checkpoint, and quick ever since.
	var slow []bool
	for c := range j.History {
		if at, ok := j.lastArrival(j.downstream(v), c); ok {
			slow = append(slow, at > 2*queued)
		}
	}
	quickFrom := slices.Index(slow, false)
	return quickFrom > 0 && len(slow)-quickFrom >= 3 && !slices.Contains(slow[quickFrom:], true)
}

// rateAfterCatchUp takes out of the mean rate the time at full speed.
func (j *Job) rateAfterCatchUp(v *Vertex) {
	mean, blocked := v.Records(), v.Mean(observation.Backpressured)
	catchingUp := min(0.95, num.Ratio(blocked, blocked+v.Mean(func(s observation.Subtask) float64 { return s.Idle.Value })))
	fullSpeed := num.Ratio(mean, utilisation(j.downstream(v)))
	rate := num.Clamp((mean-float64(fullSpeed*catchingUp))/(1-catchingUp), mean/20, mean)
	j.trend = caughtUp
	j.setRate(v, rate, sketch.Guessed("its mean of %s a second, less the catching up that is over", units.Number(mean)))
	j.notef("%s was backpressured earlier and has caught up. The scenario is the job as it runs now; "+
		"--set vertices.%[1]s.rate=unlimited shows it behind again.", v.Name)
}
