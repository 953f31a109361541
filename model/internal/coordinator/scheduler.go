package coordinator

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/sim"
)

// scheduler is Flink's periodic trigger and its CheckpointRequestDecider. A tick
// only queues a request, so those that a slow checkpoint holds up are not lost.
type scheduler struct {
	ticker     sim.Timer
	started    bool
	firstTick  time.Duration
	periodic   int    // queued requests
	savepoints []bool // and of each of these, whether it stops the job

	anyCompleted   bool
	lastCompletion time.Duration
}

const (
	maxQueued = 1000
	// Flink looks at the queue when a checkpoint completes, when its pending
	// object is disposed of, and when the one before it has been deleted.
	examinationsOnCompletion = 3
)

// Start makes the first periodic checkpoint due after a delay, unless one is due already.
func (c *Coordinator) Start(delay time.Duration) {
	if c.cfg.Interval > 0 && !c.started {
		c.started, c.firstTick = true, c.clock.Now()+delay
		c.ticker.Set(c.firstTick)
	}
}

func (c *Coordinator) tick() {
	c.ticker.Set(c.clock.Now() + max(c.cfg.Interval, c.cfg.MinPause))
	c.periodic = min(c.periodic+1, maxQueued)
	c.examine()
}

// leastInterval is Flink's own bound.
const leastInterval = 10 * time.Millisecond

func (c *Coordinator) askForNextStart(cp *Checkpoint) {
	if c.cfg.NextStart != nil {
		c.periodic = 0
		c.ticker.Set(max(c.clock.Now(), cp.Triggered+min(max(leastInterval, c.cfg.NextStart(cp)), fixed.Huge)))
	}
}

// InitialDelay is the time to the first periodic checkpoint: whole milliseconds, from the pause up to the interval.
func InitialDelay(interval, minPause time.Duration, d sim.Draw) time.Duration {
	return minPause + time.Duration(d.Below(max(0, interval-minPause).Milliseconds()+1))*time.Millisecond
}

// FirstTick is when the first periodic checkpoint since the last Start is due.
func (c *Coordinator) FirstTick() time.Duration { return c.firstTick }

// RequestSavepoint queues a savepoint, ahead of periodic checkpoints. Flink
// refuses one while the job is not running; here it waits until it is.
func (c *Coordinator) RequestSavepoint(stops bool) {
	c.savepoints = append(c.savepoints, stops)
	c.examine()
}

// TasksRunning starts the savepoints that waited for the tasks to run.
func (c *Coordinator) TasksRunning() { c.examine() }

// examine starts what it can of the queue. It drops at most one request for
// the minimum pause.
func (c *Coordinator) examine() {
	if !c.job.Running() {
		c.periodic = 0 // such a trigger fails, and uses no ID
		return
	}
	for {
		free := len(c.pending) < c.cfg.MaxConcurrent
		resume := c.lastCompletion + c.cfg.MinPause
		switch {
		case len(c.savepoints) > 0 && (free || c.cfg.ForceSavepoints):
			stops := c.savepoints[0]
			c.savepoints = c.savepoints[1:]
			c.trigger(true, stops)
		case c.periodic == 0 || !free:
			return
		case c.anyCompleted && c.clock.Now() < resume:
			c.periodic--
			c.ticker.Set(resume)
			return
		default:
			c.periodic--
			c.trigger(false, false)
		}
	}
}
