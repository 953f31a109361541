package task

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// handle is the [barrier.Subtask] that a policy gets. A policy is somebody
// else's code, so it checks what it is asked.
type handle struct {
	barrier.Subtask // for its unexported method alone
	t               *Task
}

// maxPolicyTimers bounds the timers that one subtask's policy has pending.
const maxPolicyTimers = 10_000

func (t *Task) fault(format string, args ...any) {
	t.env.Job.PolicyFault(fmt.Errorf("%s[%d] %s", t.cfg.Vertex, t.cfg.Index, fmt.Sprintf(format, args...)))
}

func (t *Task) newPolicy() {
	defer t.catch()
	if t.policy = t.env.Policy.New(handle{t: t}); t.policy == nil {
		t.fault("got no policy from Spec.New")
	}
}

func (t *Task) tell(e barrier.Event) {
	defer t.catch()
	t.policy.Handle(e)
}

// catch turns a policy's panic into a fault, with the stack that its author needs.
func (t *Task) catch() {
	if cause := recover(); cause != nil {
		t.fault("panicked: %v\n%s", cause, debug.Stack())
	}
}

func (t *Task) mayPersist(p *part, did string) bool {
	switch {
	case p.cp.Savepoint:
		t.fault("%s for savepoint %d, which must stay aligned", did, p.cp.ID)
	case !p.usesFile:
		t.fault("%s, but its Spec does not set Persists", did)
	}
	return p.usesFile
}

// channel is nil, and the run at its end, when i is out of range.
func (h handle) channel(channels []*network.Channel, side string, i int) *network.Channel {
	if i < 0 || i >= len(channels) {
		h.t.fault("has no %s %d: it has %d, counted from 0", side, i, len(channels))
		return nil
	}
	return channels[i]
}

func (h handle) input(i int) *network.Channel  { return h.channel(h.t.inputs, "input", i) }
func (h handle) output(i int) *network.Channel { return h.channel(h.t.outputs, "output", i) }

func (h handle) Now() time.Duration            { return h.t.clock.Now() }
func (h handle) Vertex() string                { return h.t.cfg.Vertex }
func (h handle) Index() int                    { return h.t.cfg.Index }
func (h handle) AlignedTimeout() time.Duration { return h.t.env.AlignedTimeout }
func (h handle) Inputs() int                   { return len(h.t.inputs) }
func (h handle) Outputs() int                  { return len(h.t.outputs) }

func (h handle) InputBytes(in int) int64 {
	if c := h.input(in); c != nil {
		return c.InputBytes()
	}
	return 0
}

func (h handle) OutputBytes(out int) int64 {
	if c := h.output(out); c != nil {
		return c.OutputBytes()
	}
	return 0
}

func (h handle) Resume(in int) {
	if c := h.input(in); c != nil {
		c.Resume()
	}
}

func (h handle) Promote(in int, id barrier.ID) {
	if c := h.input(in); c != nil {
		c.Promote(id)
	}
}

func (h handle) Capture(cp barrier.Checkpoint) {
	t := h.t
	p := t.begin(cp)
	if p == nil || !t.mayPersist(p, "called Capture") {
		return
	}
	if p.inputOpen || p.stage != Alignment {
		t.fault("called Capture twice, or after Snapshot, for checkpoint %d", cp.ID)
		return
	}
	p.inputOpen = !t.IsSource()
	p.saw(barrier.Style{Overtakes: true})
	t.report(trace.Captured, cp.ID, 0)
	for _, g := range t.gates {
		g.Capture(cp.ID)
	}
}

func (h handle) EndCapture(id barrier.ID) {
	for _, g := range h.t.gates {
		g.EndCapture(id)
	}
	if p := h.t.part(id); p != nil {
		p.inputOpen = false
		h.t.releaseFile(p)
	}
}

func (h handle) Snapshot(cp barrier.Checkpoint, leave func(out int) barrier.Style) {
	switch t := h.t; t.doing {
	case trace.Syncing:
		t.fault("called Snapshot again before SyncDone")
	case trace.Down:
		t.fault("called Snapshot before any event")
	default:
		t.snapshot(cp, leave)
	}
}

func (h handle) Overtake(out int, id barrier.ID) bool {
	c, p := h.output(out), h.t.part(id)
	if c == nil || p == nil || !c.Overtake(id) {
		return false
	}
	p.Handling = max(p.Handling, Switched)
	h.t.BarrierLeft(id)
	return true
}

func (h handle) Abort(id barrier.ID) {
	if h.t.doing == trace.Down {
		h.t.fault("called Abort before any event")
		return
	}
	h.t.decline(id)
}

func (h handle) After(d time.Duration, tag int) (cancel func()) {
	t := h.t
	cancelled := false
	if t.policyTimers++; t.policyTimers > maxPolicyTimers {
		t.fault("has over %d timers pending", maxPolicyTimers)
		return func() {}
	}
	t.env.PolicyTimers++
	t.env.Clock.After(min(max(0, d), fixed.Huge), func() {
		if cancelled {
			return
		}
		t.report(trace.TimerDue, 0, 0)
		t.postAction(func() {
			if !cancelled {
				cancelled = true
				t.policyTimers--
				t.report(trace.TimerProcessed, 0, 0)
				t.tell(barrier.Event{Kind: barrier.Timer, Tag: tag})
			}
		})
	})
	return func() {
		if !cancelled {
			cancelled = true
			t.policyTimers--
		}
	}
}
