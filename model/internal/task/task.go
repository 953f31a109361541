// Package task is one subtask's thread: Flink's StreamTask, with its mailbox,
// its operator chain and its part in checkpoints.
package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/sim"
)

// Config is one subtask's share of its vertex.
type Config struct {
	Cost        time.Duration // at least 1, so that time moves between records
	Exponential bool
	Selectivity Selectivity
	Log         *Partition // of a source with a rate
	Window      *Window
	Stalls      []Stall

	ID     int // in the whole job
	Vertex string
	Index  int

	StateBytes    int64
	StateChanged  int64 // bytes a second, if Incremental
	Incremental   bool
	Sync          time.Duration
	SyncPerRecord time.Duration
}

// Env is what the tasks of one deployment share.
type Env struct {
	Clock   *sim.Scope
	Storage *storage.Storage
	Trace   func(trace.Event)
	Job     Job

	Policy         barrier.Spec
	AlignedTimeout time.Duration
	DebloatPeriod  time.Duration // 0 is no debloating
	SamplePeriod   time.Duration // a source subtask samples a record about this often

	LeastSync, LeastAsync time.Duration

	// RecordByRecord gives every record an event. It is the plain reference
	// against which tests hold the usual way.
	RecordByRecord bool
	// Work counts the steps that are no events, in sixteenths of one.
	Work int64
	// PolicyTimers counts the timers that policies have set.
	PolicyTimers int64
}

// Job is whom a task reports to.
type Job interface {
	Acknowledge(*Snapshot)
	Decline(barrier.ID)
	// LastSnapshot is when a subtask took that of the last completed checkpoint.
	LastSnapshot(subtask int) (at time.Duration, ok bool)
	TaskRunning()
	// RecordDone says that a marked record's way has ended.
	RecordDone(network.Mark)
	// PolicyFault ends the run.
	PolicyFault(error)
}

// Task is a subtask in one deployment. A restart makes a new one.
type Task struct {
	// What every step touches comes first, in few cache lines.
	clock *sim.Clock // for the time alone; events go through env, so that a failure drops them
	timer sim.Timer
	meter *Meter
	// until is when the run or the sync phase ends, or when the thread wakes;
	// Never while it sleeps.
	until time.Duration

	doing        trace.Activity
	stepping     bool // it will see for itself what a wake would tell it
	stalled      bool
	initializing bool
	lateRelease  bool // see maxLateRelease
	singly       bool // Env.RecordByRecord
	mails        int32

	gates   []*network.Gate
	turn    int // the gate to read next
	writers []*network.Writer
	emitter emitter
	carried *carried
	state   State
	run     run
	cfg     Config

	env          *Env
	costs        sim.Stream
	mailbox      mailbox
	stalledUntil time.Duration
	sampler      sampler
	recovery

	inputs, outputs []*network.Channel
	checkpoints
}

// New returns a task that is down, and has no edges yet.
func New(cfg Config, env *Env, meter *Meter, file *storage.ChannelStateWriter, draws sim.Stream) *Task {
	t := &Task{env: env, clock: env.Clock.Clock(), singly: env.RecordByRecord, meter: meter, cfg: cfg, until: sim.Never, initializing: true}
	t.timer = env.Clock.NewTimer(t.step)
	t.costs, t.sampler.draws = draws.Named("cost"), draws.Named("sample")
	t.file = file
	return t
}

// AddInput adds a gate whose channels are all connected.
func (t *Task) AddInput(g *network.Gate) {
	t.gates = append(t.gates, g)
	t.lateRelease = len(t.gates) == 1 && t.cfg.Cost < maxLateRelease
	for _, c := range g.Channels {
		c.Input = len(t.inputs)
		t.inputs = append(t.inputs, c)
	}
}

// AddOutput adds a writer whose channels are all connected.
func (t *Task) AddOutput(w *network.Writer) {
	t.writers = append(t.writers, w)
	t.outputs = append(t.outputs, w.Channels...)
}

// IsSource reports whether the task has no inputs.
func (t *Task) IsSource() bool { return len(t.gates) == 0 }

// HasOutputs reports whether the task is no sink.
func (t *Task) HasOutputs() bool { return len(t.writers) > 0 }

// step is the mailbox loop. It finishes what the thread was busy with, and goes
// on until something takes time, or the thread must wait.
func (t *Task) step() {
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
		switch {
		case t.emitter.owed > 0 && !t.emit():
			t.become(trace.HardBlocked)
			return
		case t.state.Timers > 0 && (!t.cfg.Window.Interruptible || t.mails == 0):
			t.fireTimers()
		case t.mails > 0:
			t.runMail()
		case !t.outputAvailable():
			t.become(trace.SoftBlocked)
			return
		case !t.readInput():
			t.become(trace.Idle)
			return
		}
	}
}

// occupy keeps the thread busy until end.
func (t *Task) occupy(doing trace.Activity, end time.Duration) {
	t.become(doing)
	t.setUntil(end)
}

func (t *Task) setUntil(at time.Duration) {
	t.until = at
	t.timer.Set(at)
}

// wake makes a sleeping thread look again. It does so in an event of its own,
// so that no task runs inside another's step.
func (t *Task) wake() {
	if t.until == sim.Never && !t.stepping {
		t.until = t.clock.Now()
		t.timer.Wake()
	}
}

func (t *Task) outputAvailable() bool {
	for _, w := range t.writers {
		if !w.Available() {
			return false
		}
	}
	return true
}

// OutputAvailable is for [network.Producer].
func (t *Task) OutputAvailable() {
	if t.doing == trace.SoftBlocked || t.doing == trace.HardBlocked || t.doing == trace.Down {
		t.wake()
	}
}

// InputAvailable is for [network.Consumer].
func (t *Task) InputAvailable() {
	if t.doing == trace.Idle {
		t.wake()
	} else if t.doing == trace.Processing && len(t.gates) > 1 {
		t.cutRun() // the inputs take turns record by record
	}
}

func (t *Task) report(kind trace.Kind, id barrier.ID, bytes int64) {
	t.env.Trace(trace.Event{Kind: kind, Checkpoint: int64(id), Subtask: t.cfg.ID, Channel: trace.None, Bytes: bytes})
}
