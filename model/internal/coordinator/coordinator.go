// Package coordinator is the JobManager's side of checkpoints: Flink's
// CheckpointCoordinator, with its request queue and its failure manager.
package coordinator

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// Config is Flink's checkpointing options, and the latencies of its messages.
type Config struct {
	Interval, MinPause, Timeout time.Duration
	MaxConcurrent, Tolerable    int
	// ForceSavepoints lets them start beside pending checkpoints.
	ForceSavepoints bool
	// NextStart, if set, is asked when a checkpoint completes. It gives the time from that
	// one's trigger to the next.
	NextStart func(*Checkpoint) time.Duration

	TriggerLatency, RPCLatency time.Duration
}

// Job is whom the coordinator reports to.
type Job interface {
	// Running reports whether all tasks are running.
	Running() bool
	// TriggerFails reports whether a call to the sources would fail now, and after how long.
	TriggerFails() (after time.Duration, fails bool)
	// Completing is called just before a checkpoint gets its last acknowledgement. If it returns
	// false, that acknowledgement is lost.
	Completing(*Checkpoint) bool
	// Ended gives a checkpoint that has completed or been aborted.
	Ended(*Checkpoint)
	// TooManyFailures fails the job, which stops the coordinator.
	TooManyFailures(last Reason)
}

// Checkpoint is a checkpoint or savepoint, from its trigger on.
type Checkpoint struct {
	barrier.Checkpoint
	// Stops says that it is a savepoint after which the sources read no more.
	Stops bool
	Acks  []Ack // by subtask
	Acked int
	// End is when the last acknowledgement came, or when it was aborted.
	End       time.Duration
	Finalized time.Duration // when its metadata was written
	Reason    Reason
	// Dealt says that a rescaling redistributed it to new subtasks. No task has a local copy of
	// it, and no incremental checkpoint can build on its files.
	Dealt bool
}

// Ack is a subtask's acknowledgement. Snapshot is nil until it has come.
type Ack struct {
	*task.Snapshot
	At time.Duration
}

// Reason is why a checkpoint ended.
type Reason uint8

// The reasons.
const (
	Completed Reason = iota
	Expired
	Declined
	TooLarge
	TriggerFailed
	Subsumed
	JobFailed
	RunEnded
)

// Coordinator lasts as long as the job, and serves one deployment after another.
type Coordinator struct {
	cfg   Config
	job   Job
	trace func(trace.Event)

	clock   *sim.Scope
	storage storage.Client
	tasks   []*task.Task // the job's own list, in which a restart replaces some
	scheduler

	lastID   barrier.ID
	pending  []*Checkpoint // by rising ID
	failures int           // since the last success
	// Latest is the checkpoint that a restart restores, or nil.
	Latest *Checkpoint
}

// New returns a stopped coordinator.
func New(cfg Config, job Job, s *storage.Storage, clock *sim.Scope, emit func(trace.Event)) *Coordinator {
	c := &Coordinator{cfg: cfg, job: job, trace: emit, clock: clock, storage: storage.Client{Storage: s, Weight: 1, Clock: clock}}
	c.ticker = clock.NewTimer(c.tick)
	return c
}

// Serve gives the coordinator its tasks.
func (c *Coordinator) Serve(tasks []*task.Task) { c.tasks = tasks }

// Inherit makes checkpoint 0, from before the run, the latest. It follows Serve.
func (c *Coordinator) Inherit() {
	c.Latest = &Checkpoint{Acks: make([]Ack, len(c.tasks)), Acked: len(c.tasks)}
	for i, t := range c.tasks {
		c.Latest.Acks[i].Snapshot = t.Inherited()
	}
}

// Stop aborts all that is pending, and ends the periodic requests. Tasks that go on hear of it.
func (c *Coordinator) Stop(why Reason) {
	c.periodic, c.started = 0, false
	c.ticker.Set(sim.Never)
	for len(c.pending) > 0 {
		c.notifyAborted(c.pending[0].ID)
		c.end(c.pending[0], why)
	}
}

// LastID is that of the newest checkpoint.
func (c *Coordinator) LastID() barrier.ID { return c.lastID }

// notify calls each task that is there now, when the message reaches it.
func (c *Coordinator) notify(after time.Duration, call func(*task.Task)) {
	tasks := slices.Clone(c.tasks)
	c.clock.After(after, func() {
		for _, t := range tasks {
			call(t)
		}
	})
}

func (c *Coordinator) notifyAborted(id barrier.ID) {
	c.notify(c.cfg.RPCLatency, func(t *task.Task) { t.NotifyAborted(id) })
}

func (c *Coordinator) report(kind trace.Kind, id barrier.ID, subtask int) {
	c.trace(trace.Event{Kind: kind, Checkpoint: int64(id), Subtask: subtask, Channel: trace.None})
}

func (c *Coordinator) trigger(savepoint, stops bool) {
	c.lastID++
	cp := &Checkpoint{
		Checkpoint: barrier.Checkpoint{ID: c.lastID, Triggered: c.clock.Now(), Savepoint: savepoint},
		Stops:      stops,
		Acks:       make([]Ack, len(c.tasks)),
	}
	c.pending = append(c.pending, cp)
	c.report(trace.Triggered, cp.ID, trace.None)
	call := cp.Checkpoint // the calls below must not keep the snapshots in memory
	c.clock.After(c.cfg.Timeout, func() { c.abort(call.ID, Expired) })
	if after, fails := c.job.TriggerFails(); fails {
		c.clock.After(c.cfg.TriggerLatency+after, func() { c.abort(call.ID, TriggerFailed) })
	}
	c.clock.After(c.cfg.TriggerLatency, func() {
		if c.collecting(call.ID) == nil {
			return
		}
		for _, t := range c.tasks {
			if !t.IsSource() {
				continue
			}
			if t.Trigger(call); stops {
				t.StopAt(call.ID)
			}
		}
	})
}

// collecting is the pending checkpoint of an ID, unless it has all its acknowledgements.
func (c *Coordinator) collecting(id barrier.ID) *Checkpoint {
	i, ok := slices.BinarySearchFunc(c.pending, id, func(cp *Checkpoint, id barrier.ID) int { return int(cp.ID - id) })
	if !ok || c.pending[i].Acked == len(c.tasks) {
		return nil
	}
	return c.pending[i]
}

// Acknowledge takes a snapshot that a task sends now.
func (c *Coordinator) Acknowledge(s *task.Snapshot) {
	c.clock.After(c.cfg.RPCLatency, func() {
		cp := c.collecting(s.Checkpoint)
		if cp == nil || cp.Acked+1 == len(c.tasks) && !c.job.Completing(cp) {
			return
		}
		cp.Acks[s.Subtask] = Ack{s, c.clock.Now()}
		cp.Acked++
		c.report(trace.Acked, cp.ID, s.Subtask)
		if cp.Acked == len(c.tasks) {
			cp.End = c.clock.Now()
			c.storage.File(c.metadataSize(cp), func() { c.complete(cp) })
		}
	})
}

// metadataSize is what came inline; the rest of the file is next to nothing.
func (c *Coordinator) metadataSize(cp *Checkpoint) (bytes int64) {
	for _, ack := range cp.Acks {
		if c.storage.Inline(ack.UploadedBytes) {
			bytes += ack.UploadedBytes * ack.Weight
		}
		if ack.InlineFile {
			bytes += (ack.PersistedInputBytes + ack.PersistedOutputBytes) * ack.Weight
		}
	}
	return bytes
}

// Decline takes a refusal that a task sends now.
func (c *Coordinator) Decline(id barrier.ID, why Reason) {
	c.clock.After(c.cfg.RPCLatency, func() { c.abort(id, why) })
}

func (c *Coordinator) complete(cp *Checkpoint) {
	if !slices.Contains(c.pending, cp) { // the job failed while the metadata was written
		return
	}
	cp.Finalized = c.clock.Now()
	c.lastCompletion, c.anyCompleted, c.failures = cp.Finalized, true, 0
	c.end(cp, Completed)
	if !cp.Savepoint {
		call := cp.Checkpoint
		c.notify(c.cfg.RPCLatency, func(t *task.Task) { t.NotifyComplete(call) })
		c.askForNextStart(cp)
		if c.Latest == nil || cp.ID > c.Latest.ID {
			c.Latest = cp
		}
		for _, older := range slices.Clone(c.pending) {
			if older.ID < cp.ID && !older.Savepoint {
				c.abort(older.ID, Subsumed)
			}
		}
	}
	for range examinationsOnCompletion {
		c.examine()
	}
}

func (c *Coordinator) abort(id barrier.ID, why Reason) {
	cp := c.collecting(id)
	if cp == nil {
		return
	}
	c.end(cp, why)
	c.notifyAborted(id)
	if why != Subsumed && why != TriggerFailed && !cp.Savepoint {
		if c.failures++; c.failures > c.cfg.Tolerable {
			c.failures = 0
			c.job.TooManyFailures(why)
			return
		}
	}
	c.examine()
}

func (c *Coordinator) end(cp *Checkpoint, why Reason) {
	i := slices.Index(c.pending, cp)
	c.pending = slices.Delete(c.pending, i, i+1)
	cp.Reason = why
	if why != Completed {
		cp.End = c.clock.Now()
	}
	c.job.Ended(cp)
	if why == Completed {
		c.report(trace.Completed, cp.ID, trace.None)
	} else if why != RunEnded {
		c.report(trace.Aborted, cp.ID, trace.None)
	}
}

// Pending is the number of checkpoints in progress.
func (c *Coordinator) Pending() int { return len(c.pending) }
