package task

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/storage"
	"github.com/ckptsim/ckptsim/sim"
)

// recovery is a task's way through INITIALIZING, in Flink's order: its output
// state, then its operators, then its input state, which it processes as usual.
type recovery struct {
	phase         recoveryPhase
	from          *Snapshot
	channels      []network.Channel // the job's
	output, input []network.Range   // still to restore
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
func (t *Task) Restore(from *Snapshot, channels []network.Channel) {
	t.from, t.channels = from, channels
	t.state, t.lastProcessed = from.State, from.State.Processed
	for _, r := range from.Persisted {
		switch {
		case r.Size == 0:
		case r.Output:
			t.output = append(t.output, r)
		default:
			t.input = append(t.input, r)
			channels[r.Channel].ExpectInput(r)
		}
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
	if bytes == 0 || t.from.InlineFile {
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
	t.storage.Files(stateBytes, files, t.transferThreads(), func() {
		t.env.Clock.After(t.opening, func() { t.enter(opened) })
	})
}

func (t *Task) open() {
	t.become(trace.Idle)
	for _, s := range t.chain {
		s.open()
	}
	if len(t.input) > 0 && !t.from.InlineFile {
		t.storage.File(0, t.restoreInput) // opening it costs the latency
	} else {
		t.restoreInput()
	}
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
		if !t.from.InlineFile {
			t.storage.Transfer(storage.Stored(r), func() {
				t.channels[r.Channel].RestoreInput(r)
				t.restoreInput()
			})
			return
		}
		t.channels[r.Channel].RestoreInput(r)
	}
}

// checkRunning ends INITIALIZING once every gate is through its recovered input.
func (t *Task) checkRunning() {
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

// Stop ends the task, when its job fails.
func (t *Task) Stop() {
	t.Thread()
	t.run.n, t.stalled, t.doing, t.initializing = 0, false, trace.Down, false
}
