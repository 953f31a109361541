package model

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// recovery follows one failure until the job has caught up, or has failed again.
type recovery struct {
	Recovery
	job *simulation
	// hits tells the real regions that have failed. A reduced run restarts more than those.
	hits    func(*realRegion) bool
	regions []*region
	closed  bool

	// Each of these is sim.Never until it has happened.
	failed, detected, redone, recovered, caughtUp time.Duration

	before []int64 // by vertex: the input records that had taken effect at the failure
	// lagBefore is the records that waited in the logs at the failure. wasBehind says that some of
	// them had waited for long.
	lagBefore int64
	wasBehind bool
	endless   bool // a source's log is, so there is no catching up
	catchUp
}

// catchUp is what a recovery still waits for. First each source must have had nothing to read at
// some moment. Then each channel must have had no standing queue at some moment.
type catchUp struct {
	sources, channels []int
	waitingWhenRedone int64
}

func everyPart(*realRegion) bool { return true }

// newRecovery is that of a failure that happens now. It is listed once it has a restart.
func (s *simulation) newRecovery(cause Cause, hits func(*realRegion) bool) *recovery {
	return &recovery{
		Recovery: Recovery{Cause: cause}, job: s, hits: hits, before: make([]int64, len(s.plan.Vertices)),
		failed: s.clock.Now(), detected: sim.Never, redone: sim.Never, recovered: sim.Never, caughtUp: sim.Never,
	}
}

func (rec *recovery) subtasksIn(r *region) int { return r.subtasksHit(rec.hits) }

func (r *region) subtasksHit(hits func(*realRegion) bool) (n int) {
	for _, part := range r.parts {
		if hits(part) {
			n += part.subtasks
		}
	}
	return n
}

func (rec *recovery) countParts(regions []*region) (n int) {
	for _, r := range regions {
		for _, part := range r.parts {
			if rec.hits(part) {
				n++
			}
		}
	}
	return max(1, n)
}

// takeIn notes regions that are about to stop. An earlier recovery of theirs ends here.
func (rec *recovery) takeIn(regions []*region, restart Restart) {
	s := rec.job
	if rec.detected == sim.Never {
		rec.detected, s.recoveries = s.clock.Now(), append(s.recoveries, rec)
		if rec.Cause != CauseRescale {
			s.measures.failures++
		}
		s.clock.After(leastPoll, rec.poll)
	}
	rec.Restarts++
	rec.RedoneRecords += restart.RedoneRecords
	for _, r := range regions {
		if r.recovery == rec {
			continue
		}
		if r.recovery != nil {
			r.recovery.close()
		}
		rec.Subtasks += rec.subtasksIn(r)
		for _, i := range r.subtasks {
			rec.noteBefore(i)
		}
		rec.follow(r)
	}
}

func (rec *recovery) noteBefore(subtask int) {
	s := rec.job
	cfg, read := &s.plan.tasks[subtask], s.inEffect(subtask)
	rec.before[s.plan.Subtasks[subtask].Vertex] += read * cfg.Weight
	if cfg.Source == nil {
		return
	}
	if log := cfg.Source.Log; log == nil {
		rec.endless = true
	} else {
		rec.lagBefore += max(0, log.Arrived(rec.failed)-read) * cfg.Weight
		rec.wasBehind = rec.wasBehind || log.Arrived(rec.failed-behindBy) > read+1
	}
}

// follow adds a region to those that must recover.
func (rec *recovery) follow(r *region) {
	r.recovery, rec.regions = rec, append(rec.regions, r)
	rec.redone, rec.recovered, rec.caughtUp = sim.Never, sim.Never, sim.Never
	rec.channels = append(rec.channels, r.channels...)
	for _, i := range r.subtasks {
		if source := rec.job.plan.tasks[i].Source; source != nil && source.Log != nil {
			rec.sources = append(rec.sources, i)
		}
	}
}

// A recovery is checked less and less often as it goes on, so its times are exact to 1%.
const leastPoll, pollsPerLength = 10 * time.Millisecond, 100

// moments are those of the slowest region.
func (rec *recovery) moments() (m attempt) {
	for _, r := range rec.regions {
		m.restored, m.anyInFlight = max(m.restored, r.restored), m.anyInFlight || r.anyInFlight
		m.startedAt, m.openedAt, m.runningAt = max(m.startedAt, r.startedAt), max(m.openedAt, r.openedAt), max(m.runningAt, r.runningAt)
		if r.anyInFlight {
			m.drainedAt = max(m.drainedAt, r.drainedAt)
		}
	}
	return m
}

// awaitsLoss reports whether the JobManager has yet to hear of some of the failure's regions.
func (rec *recovery) awaitsLoss() bool {
	return rec.job.clock.Now() < rec.job.cluster.refusedUntil &&
		slices.ContainsFunc(rec.job.current.regions, func(r *region) bool { return r.recovery != rec && rec.subtasksIn(r) > 0 })
}

func (rec *recovery) poll() {
	s, now := rec.job, rec.job.clock.Now()
	if rec.closed {
		return
	}
	step := max(leastPoll, (now-rec.detected)/pollsPerLength)
	s.budget.retired += work.Meter * work.Units(len(rec.regions))
	if m := rec.moments(); max(m.runningAt, m.drainedAt) == sim.Never || rec.awaitsLoss() {
		s.clock.After(step, rec.poll)
		return
	}
	lag, redone := rec.progress()
	if redone && rec.redone == sim.Never {
		rec.redone, rec.waitingWhenRedone = now, lag+rec.queued()
	}
	if rec.redone != sim.Never && (rec.endless || rec.wasBehind && lag <= rec.lagBefore) {
		rec.recovered = min(rec.recovered, now)
	}
	switch {
	case rec.recovered != sim.Never && (rec.endless || s.opts.UntilRecovered), s.opts.UntilRecovered && rec.hopeless(lag):
		rec.close()
	case len(rec.sources) == 0 && !rec.endless:
		rec.watchChannels(step)
	default:
		s.clock.After(step, rec.poll)
	}
}

// progress reports whether each vertex is as far as it was at the failure.
func (rec *recovery) progress() (lag int64, redone bool) {
	s, now := rec.job, rec.job.clock.Now()
	left := slices.Clone(rec.before)
	for _, r := range rec.regions {
		s.budget.retired += work.Meter * work.Units(len(r.subtasks))
		for _, i := range r.subtasks {
			cfg, read := &s.plan.tasks[i], s.inEffect(i)
			if left[s.plan.Subtasks[i].Vertex] -= read * cfg.Weight; cfg.Source != nil && cfg.Source.Log != nil {
				lag += (cfg.Source.Log.Arrived(now) - read) * cfg.Weight
			}
		}
	}
	// A subtask that keeps up may still have one record in hand.
	rec.sources = slices.DeleteFunc(rec.sources, func(i int) bool {
		return s.plan.tasks[i].Source.Log.Arrived(now-leastPoll) <= s.inEffect(i)+1
	})
	return lag, slices.Max(left) <= 0
}

// hopeless reports whether the lag has failed to shrink, although the job has had ample time.
func (rec *recovery) hopeless(lag int64) bool {
	ample := max(rec.redone-rec.failed, 30*time.Second)
	return rec.redone != sim.Never && rec.job.clock.Now()-rec.redone > ample && lag+rec.queued() >= rec.waitingWhenRedone
}

// queued is the records in the channels that are yet to catch up.
func (rec *recovery) queued() (records int64) {
	d := rec.job.current
	for _, i := range rec.channels {
		c := d.channels[i]
		records += c.InAll(max(0, c.Written()-c.Consumed())) / d.JobEdges[d.Channels[i].Edge].RecordSize
	}
	return records
}

// watchChannels notes what has been written by now, and looks again when that should have been read.
func (rec *recovery) watchChannels(step time.Duration) {
	s, d, now := rec.job, rec.job.current, rec.job.clock.Now()
	written := make(map[int]int64, len(rec.channels))
	for _, i := range rec.channels {
		written[i] = d.channels[i].Flushable()
	}
	s.budget.retired += work.Event * work.Units(len(written))
	usual := min(d.Buffers.Timeout, behindBy) + 2*d.Cluster.Network.Latency + usualQueue
	restarts := rec.Restarts
	s.clock.After(usual, func() {
		if rec.closed {
			return
		}
		if rec.Restarts == restarts {
			rec.channels = slices.DeleteFunc(rec.channels, func(i int) bool { return d.channels[i].Consumed() >= written[i] })
		}
		if len(rec.channels) > 0 || rec.Restarts != restarts {
			s.clock.After(max(0, step-usual), rec.poll)
			return
		}
		rec.caughtUp, rec.redone, rec.recovered = now, min(rec.redone, now), min(rec.recovered, now)
		rec.close()
	})
}

// usualQueue is how long a record may wait in a job that keeps up, in addition to the buffer
// timeout and the network's latency.
const usualQueue = 100 * time.Millisecond

// close works the figures out. What has not happened yet lasts until now.
func (rec *recovery) close() {
	if rec.closed {
		return
	}
	s, m, now := rec.job, rec.moments(), rec.job.clock.Now()
	rec.closed, s.over = true, s.over || s.opts.UntilRecovered && rec.Cause.Scheduled() && rec.Cause != CauseRescale
	for _, r := range rec.regions {
		r.recovery = nil
	}
	rec.regions, rec.catchUp = nil, catchUp{}

	started := min(m.startedAt, now)
	rec.Checkpoint, rec.Failed, rec.At = m.restored, millis(rec.failed), millis(started)
	rec.Replay, rec.Finished = millis(min(m.runningAt, now)-started), max(m.runningAt, m.drainedAt) != sim.Never
	if m.anyInFlight {
		rec.Drain = millis(max(0, min(m.drainedAt, now)-started))
	}
	rec.Running, rec.CaughtUp, rec.Recovered = rec.since(m.runningAt), rec.since(rec.caughtUp), rec.recovered != sim.Never

	last := rec.failed
	until := func(moment time.Duration) Millis {
		from := last
		last = max(last, min(moment, now))
		return millis(last - from)
	}
	rec.Parts = RecoveryParts{
		Detection: until(rec.detected), Restart: until(m.startedAt), Restore: until(m.openedAt),
		InFlight: until(max(m.runningAt, m.drainedAt)), Redo: until(rec.redone), CatchUp: until(rec.recovered),
	}
	rec.Total = millis(last - rec.failed)
}

func (rec *recovery) since(moment time.Duration) *Millis {
	if moment == sim.Never {
		return nil
	}
	return new(millis(moment - rec.failed))
}
