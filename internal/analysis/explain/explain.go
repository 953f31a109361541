// Package explain tells why a checkpoint took as long as it did.
//
// It runs the job again, which gives the same run, and watches the one
// checkpoint. Each moment of the trace is linked to the moment that it waited
// for, so the links from the last acknowledgement back to the trigger are the
// critical path. Nothing here asks which policy is running.
package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// Explanation is one checkpoint's critical path, and what it comes to.
type Explanation struct {
	Checkpoint    int64                `json:"checkpoint"`
	Type          model.CheckpointType `json:"type"`
	Status        model.Status         `json:"status"`
	FailureReason model.FailureReason  `json:"failure_reason"`
	Duration      model.Millis         `json:"duration_ms"`

	// Cause took the most time, and Subtask is where it took the most.
	Cause   Cause  `json:"cause"`
	Subtask string `json:"subtask"`
	// Bottleneck is the subtask that sets the pace. It is downstream of Subtask
	// when that one is backpressured, and empty when no subtask is to blame.
	Bottleneck string `json:"bottleneck"`
	Summary    string `json:"summary"` // the answer, in one sentence
	// Vertex and BottleneckVertex are the vertices of Subtask and Bottleneck.
	Vertex, BottleneckVertex string `json:"-"`

	// Steps follow each other without a gap, and add up to Duration.
	Steps     []Step      `json:"steps"`
	Persisted []Persisted `json:"persisted"`
	Notes     []string    `json:"notes"`
	// NoCure is the note, if there is one, on why unaligned checkpoints would not help.
	NoCure string `json:"-"`

	// OtherRun says that it is not of the scenario's own run, so that no table or replay has it.
	OtherRun bool `json:"-"`

	// Subtasks and Channels are those on the path, in its order, as positions in
	// the [trace.Topology] under which it ran. They include those that took no time.
	Subtasks, Channels []int `json:"-"`
	// Edges are the job's, as the run resolved them.
	Edges []trace.JobEdge `json:"-"`
}

// Simulated words the explanation of an imported job, whose own checkpoints have IDs too. It takes nil.
func (e *Explanation) Simulated(imported bool) *Explanation {
	if e != nil && imported {
		e.Summary = "Simulated " + strings.ToLower(e.Summary[:1]) + e.Summary[1:]
	}
	return e
}

// Of marks the explanation as that of another run than the scenario's own, such as "On seed 5". It takes nil.
func (e *Explanation) Of(run string) *Explanation {
	if e != nil {
		e.Summary, e.OtherRun = run+": "+e.Summary, true
	}
	return e
}

// Step is a stretch of the critical path.
type Step struct {
	Start    model.Millis `json:"start_ms"` // from the trigger
	Duration model.Millis `json:"duration_ms"`
	Subtask  string       `json:"subtask"` // as count[1]; empty for the coordinator
	From     string       `json:"from"`    // the sender, if the step is a barrier's wait
	// Phase is where Flink's web UI books most of the step for that subtask.
	Phase Phase  `json:"phase"`
	Cause Cause  `json:"cause"`
	Why   string `json:"why"`

	// SubtaskAt and ChannelAt are positions in the topology, or [trace.None].
	SubtaskAt, ChannelAt int `json:"-"`

	bottleneck   string
	bottleneckAt int
	behindData   bool // the barrier kept its place, and its receiver read records ahead of it
	inFlight     bool // it is the upload of a channel-state file
}

// Phase is a [model.Stage], or the way of an acknowledgement.
type Phase string

// The phases.
const (
	PhaseStartDelay = Phase(model.StageStartDelay)
	PhaseAlignment  = Phase(model.StageAlignment)
	PhaseSync       = Phase(model.StageSync)
	PhaseAsync      = Phase(model.StageAsync)
	PhaseAck        = Phase("acknowledgement")
)

// Checkpoint explains c, which is one of the checkpoints in job's result. It
// costs a run of the job up to the end of c.
func Checkpoint(ctx context.Context, job model.Job, result *model.Result, c model.Checkpoint, options model.Options) (*Explanation, error) {
	explained, err := Checkpoints(ctx, job, result, []model.Checkpoint{c}, options)
	if err != nil {
		return nil, err
	}
	return explained[0], nil
}

// reading turns a finished recording into words.
type reading struct {
	*recorder
	scenario   model.Job // before any rescaling
	result     *model.Result
	checkpoint model.Checkpoint
}

func (r *reading) explain() *Explanation {
	c := r.checkpoint
	e := &Explanation{
		Checkpoint: c.ID, Type: c.Type, Status: c.Status, FailureReason: c.FailureReason, Duration: c.Duration,
		Steps: []Step{}, Persisted: r.persisted(), Edges: r.JobEdges,
	}
	path := r.end.path()
	for _, m := range path[1:] {
		if m.subtask != trace.None && !slices.Contains(e.Subtasks, m.subtask) {
			e.Subtasks = append(e.Subtasks, m.subtask)
		}
		if m.channel != trace.None && !slices.Contains(e.Channels, m.channel) {
			e.Channels = append(e.Channels, m.channel)
		}
		if step := r.step(m); step.Duration > 0 {
			e.Steps = append(e.Steps, step)
		}
	}
	worst := r.conclude(e)
	e.NoCure = r.unalignedNote(e, worst)
	e.Notes = r.notes(e, worst)
	return e
}
