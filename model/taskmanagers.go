package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/sim"
)

// cluster is what has happened to the job's TaskManagers. Another that takes the place of a
// lost one takes its number too.
type cluster struct {
	Heartbeat
	// The JobMaster and the ResourceManager both send heartbeats. These are their first ones.
	phases [2]time.Duration
	losses []*loss
	// refusedUntil is when the JobManager has given up every TaskManager that was killed.
	refusedUntil time.Duration
}

// loss is the loss of one TaskManager. All its times are known from its start, and may be
// sim.Never.
type loss struct {
	host   int
	killed bool
	// wakes is when it answers again, and givenUp when the JobManager stops waiting for that.
	wakes, givenUp time.Duration
	// replaced is when there are slots in place of its own, once it has been given up.
	replaced time.Duration
	cold     bool // those are of a new JVM, in which no task has run yet
	// spareUntil is how long they are spare slots of the other TaskManagers.
	spareUntil time.Duration
}

func newCluster(p *plan) cluster {
	c := cluster{Heartbeat: p.Failover.Heartbeat}
	for i := range c.phases {
		c.phases[i] = time.Duration(p.draws.Named("heartbeats").Draw(int64(i)).Below(int64(max(1, c.Interval))))
	}
	return c
}

// detects is when the JobManager gives up a TaskManager that has answered nothing since a moment.
// A heartbeat to one that was killed fails at once, which is quicker to tell than silence.
func (c *cluster) detects(since time.Duration, killed bool) time.Duration {
	at := sim.Never
	for _, phase := range c.phases {
		last := since - (since+c.Interval-phase)%c.Interval
		if at = min(at, last+c.Timeout); killed && c.Refusals > 0 && time.Duration(c.Refusals) <= c.Timeout/c.Interval {
			at = min(at, last+time.Duration(c.Refusals)*c.Interval)
		}
	}
	return max(at, since)
}

// over is when the loss stops blocking restarts.
func (l *loss) over() time.Duration {
	if l.givenUp == sim.Never {
		return l.wakes
	}
	return l.replaced
}

// lossOf is nil for a TaskManager that is there.
func (c *cluster) lossOf(host int, now time.Duration) *loss {
	if i := slices.IndexFunc(c.losses, func(l *loss) bool { return l.host == host && now < l.over() }); i >= 0 {
		return c.losses[i]
	}
	return nil
}

// hasSpareSlots reports whether the other TaskManagers can take the slots of one more that is lost.
func (s *simulation) hasSpareSlots() bool {
	left := s.plan.Cluster.TaskManagers - 1
	for _, l := range s.cluster.losses {
		if s.clock.Now() < max(l.over(), l.spareUntil) {
			left--
		}
	}
	return left*s.plan.Cluster.Slots >= s.plan.Real.Slots
}

// lose kills some TaskManagers, or silences them, as f says. It reports whether tasks will fail for that.
func (s *simulation) lose(hosts []int, f Failure, cause Cause) bool {
	now, d := s.clock.Now(), s.current
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(host int) bool { return host >= d.TaskManagers || s.cluster.lossOf(host, now) != nil })
	if len(hosts) == 0 || s.result.Outcome == JobFailed {
		return false
	}
	var l *loss
	for _, host := range hosts {
		l = s.newLoss(host, f)
		s.cluster.losses = append(s.cluster.losses, l)
		s.freeze(l, cause == CauseLongPause)
	}
	if l.givenUp == sim.Never {
		return false
	}
	runsThere := func(part *realRegion) bool { return slices.ContainsFunc(hosts, part.runsOn) }
	rec := s.newRecovery(cause, runsThere)
	failIf := func(notices func(region int) bool) {
		var failed []*region
		for i, r := range s.current.regions {
			if !r.down && slices.ContainsFunc(r.parts, runsThere) && notices(i) {
				failed = append(failed, r)
			}
		}
		s.fail(failed, rec)
	}
	if l.killed {
		s.cluster.refusedUntil = max(s.cluster.refusedUntil, l.givenUp)
		broken := d.seesLoss(l.host)
		d.clock.After(min(brokenChannelLatency, l.givenUp-now), func() { failIf(func(i int) bool { return broken[i] }) })
	}
	d.clock.At(l.givenUp, func() { failIf(func(int) bool { return true }) })
	return slices.ContainsFunc(d.realRegionOf, runsThere)
}

// freeze stops the threads of a TaskManager that has just been lost. In a pause, their stalls do that.
func (s *simulation) freeze(l *loss, paused bool) {
	now, d := s.clock.Now(), s.current
	lost := &trace.Loss{TaskManager: l.host, Killed: l.killed, Paused: paused, For: min(l.wakes-now, maxDuration)}
	for id, subtask := range d.Real.Subtasks {
		if i := d.ClassOf[id]; subtask.TaskManager == l.host && !d.region(i).down && !slices.Contains(lost.Subtasks, i) {
			if lost.Subtasks = append(lost.Subtasks, i); !paused {
				d.tasks[i].Freeze(now + lost.For)
			}
		}
	}
	s.trace(trace.Event{Kind: trace.TaskManagerLost, Subtask: trace.None, Channel: trace.None, Loss: lost})
}

func (s *simulation) newLoss(host int, f Failure) *loss {
	now := s.clock.Now()
	l := &loss{host: host, killed: f.SilentFor == 0, wakes: sim.Never}
	l.givenUp = s.cluster.detects(now, l.killed)
	other := now // another has registered by then
	if !l.killed {
		l.wakes, other = now+f.SilentFor, sim.Never
	}
	if f.BackAfter != nil {
		other = now + *f.BackAfter
	}
	switch {
	case l.wakes <= l.givenUp:
		l.givenUp = sim.Never
	case s.hasSpareSlots():
		l.replaced, l.spareUntil = l.givenUp+slotLatency, min(other, l.wakes)
	default:
		l.replaced, l.cold = max(l.givenUp, min(other, l.wakes))+slotLatency, other < l.wakes
	}
	return l
}

// askTimeout is how long Flink waits for the answer to a call, by default.
const askTimeout = 10 * time.Second

// TriggerFails is for coordinator.Job.
func (s *simulation) TriggerFails() (after time.Duration, fails bool) {
	now := s.clock.Now()
	for _, l := range s.cluster.losses {
		hasSource := func(t trace.Subtask) bool {
			return t.TaskManager == l.host && len(s.plan.Vertices[t.Vertex].Inputs) == 0
		}
		if now >= l.givenUp || l.wakes <= now+askTimeout || !slices.ContainsFunc(s.plan.Real.Subtasks, hasSource) {
			continue
		}
		if l.killed {
			return rpcLatency, true
		}
		after, fails = askTimeout, true
	}
	return after, fails
}

// whenHeard delivers a subtask's call to the JobManager as soon as its TaskManager answers again.
func (s *simulation) whenHeard(subtask int, call func()) {
	for _, l := range s.cluster.losses {
		if l.host == s.plan.Subtasks[subtask].TaskManager && s.clock.Now() < min(l.wakes, l.givenUp) {
			s.current.region(subtask).env.Clock.At(l.wakes, call)
			return
		}
	}
	call()
}

// obstacle is what keeps a restart from going ahead, the worst last.
type obstacle int

const (
	none       obstacle = iota
	lacksSlots          // a TaskManager was given up, and no other has come
	hangs               // one is silent, so its tasks cannot be cancelled
	refuses             // one was killed, but the JobManager still deploys to it
)

// obstacle also says until when that lasts.
func (c *cluster) obstacle(regions []*region, now time.Duration) (worst obstacle, until time.Duration) {
	for _, l := range c.losses {
		needed := func(r *region) bool {
			return slices.ContainsFunc(r.parts, func(part *realRegion) bool { return part.runsOn(l.host) })
		}
		if now >= l.over() || !slices.ContainsFunc(regions, needed) {
			continue
		}
		own, ends := lacksSlots, l.replaced
		if now < l.givenUp {
			if own, ends = hangs, min(l.wakes, l.givenUp); l.killed {
				own = refuses
			}
		}
		if own > worst || own == worst && ends > until {
			worst, until = own, ends
		}
	}
	return worst, until
}

// replacedSince marks the subtasks that are not where they were at a moment.
func (c *cluster) replacedSince(p *plan, at time.Duration) map[int]bool {
	return p.subtasksOn(c.losses, func(l *loss) bool { return l.givenUp != sim.Never && l.replaced > at })
}

// takeCold gives the time that subtasks lose as the first to run in a new JVM.
func (c *cluster) takeCold(p *plan, regions []*region, now time.Duration) map[int]time.Duration {
	slower := map[int]time.Duration{}
	for _, l := range c.losses {
		if !l.cold || now < l.replaced {
			continue
		}
		there := p.subtasksOn([]*loss{l}, func(*loss) bool { return true })
		for _, r := range regions {
			for _, i := range r.subtasks {
				if there[i] {
					slower[i], l.cold = coldStart, false
				}
			}
		}
	}
	return slower
}

func (p *plan) subtasksOn(losses []*loss, counts func(*loss) bool) map[int]bool {
	hosts, subtasks := map[int]bool{}, map[int]bool{}
	for _, l := range losses {
		hosts[l.host] = hosts[l.host] || counts(l)
	}
	for id, s := range p.Real.Subtasks {
		if hosts[s.TaskManager] {
			subtasks[p.ClassOf[id]] = true
		}
	}
	return subtasks
}

// schedulePauses takes a stall that every vertex has, on all of a TaskManager's subtasks, for a
// pause of its JVM. Heartbeats stop too then.
func (s *simulation) schedulePauses() {
	d, beat := s.current, s.plan.Failover.Heartbeat
	seen := map[Stall]bool{}
	for _, stall := range d.Vertices[0].Stalls {
		if stall.Subtask = nil; beat.Interval == 0 || stall.For < beat.Timeout-beat.Interval || seen[stall] {
			continue
		}
		seen[stall] = true
		hosts := d.pausedBy(stall)
		var pause func()
		pause = func() {
			s.lose(hosts, Failure{SilentFor: stall.For}, CauseLongPause)
			if stall.Every > 0 {
				d.clock.After(stall.Every, pause)
			}
		}
		if now := s.clock.Now(); stall.At < now && stall.Every > 0 {
			stall.At += (now - stall.At + stall.Every - 1) / stall.Every * stall.Every
		}
		if len(hosts) > 0 && stall.At >= s.clock.Now() {
			d.clock.At(stall.At, pause)
		}
	}
}

func (p *plan) pausedBy(stall Stall) []int {
	paused, vertices := map[int]bool{}, map[int]bool{}
	for _, subtask := range p.Real.Subtasks {
		stalls := slices.ContainsFunc(p.Vertices[subtask.Vertex].Stalls, func(s Stall) bool {
			return s.At == stall.At && s.For == stall.For && s.Every == stall.Every && *cmp.Or(s.Subtask, &subtask.Index) == subtask.Index
		})
		all, seen := paused[subtask.TaskManager]
		if paused[subtask.TaskManager] = stalls && (all || !seen); stalls {
			vertices[subtask.Vertex] = true
		}
	}
	maps.DeleteFunc(paused, func(_ int, all bool) bool { return !all || len(vertices) < len(p.Vertices) })
	return slices.Sorted(maps.Keys(paused))
}
