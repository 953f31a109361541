package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/sim"
)

// recovery is a task's way through INITIALIZING, in Flink's order: its output
// state, then its operators, then its input state, which it processes as usual.
type recovery struct {
	phase         recoveryPhase
	from          *Snapshot
	channels      []*network.Channel // the job's
	output, input []network.Range    // still to restore
	inline        bool               // they came with the deployment, and are in no file
	local         time.Duration      // see [Task.RestoreLocally]; negative if the state is in storage
	opening       time.Duration
}

type recoveryPhase uint8

const (
	waitingForStorage recoveryPhase = iota
	writingOutput
	opened
)

// Restore gives a task that has not started the state of a checkpoint. The
// job's channels must be rewound to its cut.
// Upstream is the output that its senders persisted for it.
func (t *Task) Restore(from *Snapshot, upstream []network.Range, channels []*network.Channel) {
	t.from, t.channels, t.local = from, channels, -1
	t.state, t.lastProcessed = from.State, from.State.Processed
	t.inline = from.InlineFile && (len(upstream) == 0 || !t.env.OutputDownstream)
	for _, r := range from.Persisted {
		if !r.Output {
			t.expectInput(r)
		} else if r.Size > 0 && !t.env.OutputDownstream {
			t.output = append(t.output, r)
		}
	}
	if t.env.OutputDownstream {
		for _, r := range upstream {
			t.expectInput(r)
		}
	}
}

func (t *Task) expectInput(r network.Range) {
	if r.Size > 0 {
		t.input = append(t.input, r)
		t.channels[r.Channel].ExpectInput(r)
	}
}

// RestoreLocally makes a restored task read its state from its TaskManager's own disk.
// RocksDB only links to the files there.
func (t *Task) RestoreLocally(bandwidth int64) {
	if t.local = 0; t.cfg.State.RocksDB == nil {
		t.local = fixed.Transfer(t.from.StateBytes, bandwidth)
	}
}

// Start begins INITIALIZING. A draw for each output edge sets its flusher's phase.
func (t *Task) Start(opening time.Duration, phase func(edge int64) sim.Draw) {
	t.opening = opening
	t.newPolicy()
	for i, w := range t.emitter.edges {
		w.StartFlusher(phase(int64(i)))
	}
	for _, s := range t.cfg.Stalls {
		t.scheduleStall(s)
	}
	var bytes int64
	for _, r := range t.output {
		bytes += storage.Stored(r)
	}
	if bytes == 0 || t.inline {
		t.enter(writingOutput)
	} else {
		t.storage.File(bytes, func() { t.enter(writingOutput) })
	}
}

func (t *Task) enter(phase recoveryPhase) {
	t.phase = phase
	t.wake()
}

// restore is the thread's step while it is down. It reports whether it is up.
func (t *Task) restore() bool {
	switch t.phase {
	case writingOutput:
		t.restoreOutput()
	case opened:
		t.open()
		return true
	case waitingForStorage:
	}
	return false
}

func (t *Task) restoreOutput() {
	for ; len(t.output) > 0; t.output = t.output[1:] {
		if r := t.output[0]; !t.channels[r.Channel].RestoreOutput(r) {
			return
		}
	}
	t.phase = waitingForStorage
	var stateBytes, files int64
	if t.from != nil {
		stateBytes, files = t.from.StateBytes, t.from.StateFiles
	}
	if t.from != nil && t.env.Policy.Persists {
		for _, c := range t.outputs.all {
			c.EndRecovery()
		}
	}
	open := func() { t.env.Clock.After(t.opening, func() { t.enter(opened) }) }
	if t.from != nil && t.local >= 0 {
		t.env.Clock.After(t.local, open)
	} else {
		t.storage.Files(stateBytes, files, t.transferThreads(), open)
	}
}

func (t *Task) open() {
	t.become(trace.Idle)
	t.backend.open()
	for _, s := range t.chain {
		s.open()
	}
	t.env.Job.TaskOpened()
	if len(t.input) > 0 && !t.inline {
		t.storage.File(0, t.restoreInput) // opening it costs the latency
	} else {
		t.restoreInput()
	}
	t.connect()
}

func (t *Task) connect() {
	for _, g := range t.reader.inputs {
		g.Connect()
	}
	t.checkRunning()
}

// restoreInput reads chunk after chunk, while the thread processes them.
func (t *Task) restoreInput() {
	for len(t.input) > 0 {
		r := t.input[0]
		t.input = t.input[1:]
		if !t.inline {
			t.storage.Transfer(storage.Stored(r), func() {
				t.channels[r.Channel].RestoreInput(r)
				if t.restoreInput(); len(t.input) == 0 && t.env.ConnectEarly {
					t.postAction(t.connect)
				}
			})
			return
		}
		t.channels[r.Channel].RestoreInput(r)
	}
}

// checkRunning ends INITIALIZING once every gate is through its recovered input.
func (t *Task) checkRunning() {
	if !t.initializing {
		return
	}
	for _, g := range t.reader.inputs {
		if !g.Connected() {
			return
		}
	}
	t.initializing = false
	t.startDebloating()
	t.report(trace.Running, 0, 0)
	t.env.Job.TaskRunning()
}

func (t *Task) stopped() bool { return t.env.Clock.Closed() }

// Stop ends the task, just before its clock closes.
func (t *Task) Stop() {
	t.Thread()
	t.run.n, t.stalled, t.doing, t.initializing = 0, false, trace.Down, false
}
