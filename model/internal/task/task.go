// Package task is one subtask's thread: Flink's StreamTask, with its mailbox,
// its operator chain and its part in checkpoints.
package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// Config is one subtask's share of its vertex.
type Config struct {
	ID     int // in the whole job
	Vertex string
	Index  int
	Weight int64  // the real subtasks that it stands for
	Peers  *Peers // nil unless it stands for several, and their waits can differ

	Exponential bool // the costs of input records are drawn
	Selectivity Selectivity
	Source      *Source // nil for a task with inputs
	Window      *Window
	Bundle      *Bundle
	Calls       *Calls
	Batch       *Batch
	Commit      time.Duration
	Stalls      []Stall
	Waiting     float64 // the share of its costs that needs no core
	// TransactionTimeout, if not 0, makes the chain write [transactions].
	TransactionTimeout time.Duration

	State         KeyedState
	Sync          time.Duration
	SyncPerRecord time.Duration
}

// Env is what the tasks of one failover region share, from a start to the next failure.
type Env struct {
	*Tally
	Clock   *sim.Scope
	Storage *storage.Storage
	Trace   func(trace.Event)
	Job     Job
	// Draws are those of the deployment, from which each real subtask's derive.
	Draws sim.Stream

	Policy         barrier.Spec
	PolicyOptions  map[string]string
	AlignedTimeout time.Duration
	Interval       time.Duration // between checkpoints
	MinPause       time.Duration
	SegmentSize    int64
	BufferCost     time.Duration
	DebloatPeriod  time.Duration // 0 is no debloating
	SamplePeriod   time.Duration // a source subtask samples a record about this often

	LeastSync, LeastAsync time.Duration
	InputsOnlySwitch      bool // no barrier overtakes in an output queue once it is in line
	// StreamLimit, if not 0, is the most that storage takes in one file.
	StreamLimit int64
	// OutputDownstream restores a sender's persisted output as its receiver's input.
	OutputDownstream bool
	ConnectEarly     bool // see [network.Config]

	// Reference gives every record an event of its own. Tests compare that with runs.
	Reference bool
}

// Tally counts the work of all tasks.
type Tally struct {
	// Work counts the steps that are not events of the clock.
	Work work.Units
	// PolicyTimers counts the timers that policies have set.
	PolicyTimers int64
}

// Job is whom a task reports to.
type Job interface {
	Acknowledge(*Snapshot)
	Decline(barrier.ID)
	// TooLarge declines a checkpoint that passes [Env.StreamLimit].
	TooLarge(barrier.ID)
	// Uploaded is a subtask's snapshot on which its next one can build, or nil.
	Uploaded(subtask int) *Snapshot
	// TaskOpened says that a task has its state, and TaskRunning that it has left INITIALIZING.
	TaskOpened()
	TaskRunning()
	// TransactionAborted and RecordsLost are the two ends of [transactions] that time out.
	TransactionAborted()
	RecordsLost(records int64)
	// RecordDone says that a marked record's way has ended.
	RecordDone(network.Mark)
	// PolicyFault ends the run.
	PolicyFault(error)
}

// Task is a subtask in one deployment. A restart makes a new one.
type Task struct {
	// What every step touches comes first, so that it takes few cache lines.
	offeredTo *network.Gate // see [Task.offer]
	clock     *sim.Clock    // only to read the time; events go through env, so that a failure drops them
	timer     sim.Timer
	meter     *Meter
	// until is when the thread next steps: at the end of what occupies it, or when
	// it is woken. It is Never while the thread sleeps.
	until time.Duration

	doing        trace.Activity
	stepping     bool // it is in its loop, so it needs no wake
	stalled      bool
	initializing bool
	reference    bool   // Env.Reference
	due          uint16 // a bit for each operator that has something to do
	mails        int32
	echoes       int32 // see [Task.echo]
	legacy       bool
	halted       bool // see [Task.StopAt]
	bufferCost   time.Duration
	flushing     *unsentBarrier

	head    head
	chain   []stage
	reader  reader
	emitter emitter
	state   State
	run     run
	cfg     Config

	env          *Env
	storage      storage.Client
	backend      backend
	costs        sim.Stream
	mailbox      mailbox
	stalledUntil time.Duration
	frozenUntil  time.Duration // the stall is its TaskManager's until then
	bargesUntil  int64         // see [source.raceForLock]
	sampler      sampler
	recovery
	coreUse
	catchUp
	slowest *slowest // nil without Peers

	inputs, outputs ends
	checkpoints
}

// New returns a task that is down, and has no edges yet.
func New(cfg Config, env *Env, meter *Meter) *Task {
	draws := env.DrawsOf(cfg.Vertex, cfg.Index)
	t := &Task{env: env, clock: env.Clock.Clock(), reference: env.Reference, meter: meter, cfg: cfg, until: sim.Never, initializing: true}
	t.timer = env.Clock.NewTimer(t.step)
	t.costs, t.sampler.draws = draws.Named("cost"), draws.Named("sample")
	t.storage, t.bufferCost = storage.Client{Storage: env.Storage, Weight: float64(cfg.Weight), Clock: env.Clock}, env.BufferCost
	t.legacy = cfg.Source != nil && cfg.Source.Legacy
	t.backend = t.newBackend()
	t.buildChain(draws)
	return t
}

// DrawsOf a subtask go by name, so that a change to one vertex shifts no other's.
func (e *Env) DrawsOf(vertex string, index int) sim.Stream {
	return e.Draws.Named(vertex).Numbered(index)
}

// IsSource reports whether the task has no inputs.
func (t *Task) IsSource() bool { return t.cfg.Source != nil }

// step is the mailbox loop. It finishes what the thread was busy with, and goes
// on until something takes time, or the thread must wait.
func (t *Task) step() {
	if t.offeredTo != nil && t.offeredTo.Woken() {
		return
	}
	t.until, t.stepping = sim.Never, true
	t.loop()
	t.stepping = false
}

func (t *Task) loop() {
	switch {
	case t.stalled:
		return
	case t.doing == trace.Down:
		if !t.restore() {
			return
		}
	case t.run.n > 0:
		t.finishRun()
	case t.doing == trace.Syncing:
		t.finishSync()
	}
	for t.until == sim.Never {
		if t.due != 0 {
			if p := t.serveChain(); p == waiting {
				return
			} else if p == advanced {
				continue
			}
		}
		switch {
		case t.flushing != nil:
			t.afterFlush()
		case t.echoes > 0:
			t.echo()
		case t.bufferCost > 0 && t.payForBuffers():
		case t.mailCanRun():
			t.runMail()
		case !t.emitter.available() && !t.legacy:
			t.become(trace.SoftBlocked)
			return
		case !t.head.read():
			t.become(trace.Idle)
			t.offer()
			return
		}
	}
}

// occupy keeps the thread busy until end.
func (t *Task) occupy(doing trace.Activity, end time.Duration) {
	t.become(doing)
	t.setUntil(end)
}

// pause keeps the thread busy for a time, with something that cannot be cut short.
func (t *Task) pause(doing trace.Activity, d time.Duration) { t.occupy(doing, t.clock.Now()+d) }

// paused reports whether the thread is in a [Task.pause]. It lists the other
// activities, so that a stall also delays the pause of a new operator.
func (t *Task) paused() bool {
	switch t.doing {
	case trace.Processing, trace.FiringTimers, trace.Flushing, trace.AwaitingCalls:
		return false
	default:
		return t.doing.Busy()
	}
}

func (t *Task) setUntil(at time.Duration) {
	t.until = at
	t.timer.Set(at)
}

// wake makes a sleeping thread look again. It does so in an event of its own,
// so that no task runs inside another's step.
func (t *Task) wake() {
	t.Recall()
	if t.until == sim.Never && !t.stepping {
		t.until = t.clock.Now()
		t.timer.Wake()
	}
}

func (t *Task) report(kind trace.Kind, id barrier.ID, bytes int64) {
	t.env.Trace(trace.Event{Kind: kind, Checkpoint: int64(id), Subtask: t.cfg.ID, Channel: trace.None, Bytes: bytes})
}
