package task

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// Cores are the processors of one TaskManager. When more threads want to compute
// than there are cores, each gets an equal share, and so slows down.
//
// To follow every thread's start and stop would take an event for all the others.
// So the cores look back at the end of each short period, and set the slowdown
// for the next one.
type Cores struct {
	count    float64
	slowdown float64
	users    []coreUser
	// threads is the real subtasks on the TaskManager, and own the tasks that it slows down.
	threads, own int
	// Barriers come in bursts that are shorter than a period, so the handling of
	// buffers also queues for the cores. This is when that queue is empty.
	freeAt time.Duration
}

// sharingPeriod is about as long as a few time slices of an operating system.
const sharingPeriod = 20 * time.Millisecond

// NewCores returns so many cores, which look after the tasks that join them.
func NewCores(count float64, clock *sim.Scope) *Cores {
	c := &Cores{count: count, slowdown: 1}
	var tick func()
	tick = func() {
		c.share()
		clock.After(sharingPeriod, tick)
	}
	clock.After(sharingPeriod, tick)
	return c
}

// coreUser is a task that takes up time on the cores.
type coreUser struct {
	*Task
	times int // how many real subtasks of the TaskManager it stands for
	own   bool
	// The meter's readings at the end of the last period.
	computed, handled time.Duration
}

// Seat reserves a place for a subtask on these cores, and returns it. times is how many real
// subtasks it replaces here. own is false if it runs on another TaskManager, and only adds load to
// this one, as happens in a reduced run.
func (c *Cores) Seat(times int, own bool) int {
	c.users = append(c.users, coreUser{times: times, own: own})
	if c.threads += times; own {
		c.own++
	}
	return len(c.users) - 1
}

// Join puts a task that has not started into its place, instead of the one before a restart.
func (c *Cores) Join(place int, t *Task) {
	u := &c.users[place]
	u.Task, u.computed, u.handled = t, t.timeOnCosts(), t.meter.Spent[trace.HandlingBuffers]
	if u.own {
		t.cores = c
		t.slowDown(c.slowdown)
	}
}

// coreUse is a task's part in the sharing.
type coreUse struct {
	cores *Cores // nil if it has a core to itself
	// stretch is what its costs are multiplied by, or 0 if they are not. Only the
	// part of a cost that computes slows down.
	stretch float64
}

func (t *Task) timeOnCosts() time.Duration {
	spent := &t.meter.Spent
	return spent[trace.Processing] + spent[trace.FiringTimers] + spent[trace.Flushing]
}

func (c *Cores) share() {
	var runnable float64 // the time in which threads had a core or waited for one
	for i := range c.users {
		t := &c.users[i]
		t.Thread()
		computed, handled := t.timeOnCosts(), t.meter.Spent[trace.HandlingBuffers]
		computing := 1 - t.cfg.Waiting/max(1, t.stretch)
		runnable += float64(float64(t.times) * (float64(float64(computed-t.computed)*computing) + float64(handled-t.handled)))
		t.computed, t.handled = computed, handled
		t.env.Work += work.Meter
	}
	// Rounding keeps small changes from cutting every run.
	slowdown := max(1, math.Round(runnable/float64(sharingPeriod)/c.count*128)/128)
	if slowdown == c.slowdown {
		return
	}
	c.slowdown = slowdown
	for _, t := range c.users {
		if t.own {
			t.cutRun()
			t.slowDown(slowdown)
		}
	}
}

func (t *Task) slowDown(by float64) {
	if t.stretch = t.cfg.Waiting + float64((1-t.cfg.Waiting)*by); by == 1 {
		t.stretch = 0
	}
}

// maxStep bounds one cost or latency, so that sums of them stay far from overflow.
const maxStep = 10 * 365 * 24 * time.Hour

func stretched(cost time.Duration, by float64) time.Duration {
	if by == 0 {
		return cost
	}
	return time.Duration(min(float64(cost)*by, float64(maxStep)))
}

// payForBuffers occupies the thread for the buffers and events that its gates have
// polled, and reports whether there were any.
func (t *Task) payForBuffers() bool {
	var polled int64
	for _, g := range t.reader.inputs {
		polled, g.Polled = polled+g.Polled, 0
	}
	if polled == 0 {
		return false
	}
	cost, now := stretched(t.bufferCost, float64(polled)), t.clock.Now()
	if c := t.cores; c != nil {
		c.freeAt = min(max(c.freeAt, now)+stretched(cost, float64(c.threads)/float64(c.own)/c.count), now+maxStep)
		cost = max(stretched(cost, c.slowdown), c.freeAt-now)
	}
	t.pause(trace.HandlingBuffers, cost)
	return true
}
