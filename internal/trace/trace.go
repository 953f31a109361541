// Package trace lets the project's own tools watch a run from the inside.
//
// An [Observer] rides in the run's context, as net/http/httptrace does, which
// keeps it out of the model's exported API. It is told each step of the
// checkpoint protocol, and may look at queues and threads through a [View]
// then, or at any time that it asks for. Watching changes no result.
//
//	result, err := model.Run(trace.With(ctx, observer), job, options)
//
// The model imports this package, so it imports nothing of the project.
package trace

import "context"

// Observer watches one run.
type Observer interface {
	// Begin comes once, at time 0. The view lasts until the run returns.
	Begin(Topology, View)
	// Event comes just after the step that it reports, in order of time.
	Event(Event)
}

type key struct{}

// With returns a context in which a run reports to o.
func With(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, key{}, o)
}

// From returns the context's observer, or nil.
func From(ctx context.Context) Observer {
	o, _ := ctx.Value(key{}).(Observer)
	return o
}

// Topology is a job's subtasks and channels, which events name by position.
// It is the same after a restart.
type Topology struct {
	Subtasks []Subtask // by vertex in the job's order, then by index
	Channels []Channel
}

// Subtask is one thread.
type Subtask struct {
	Vertex      int // position in the job
	Index       int
	TaskManager int
	File        int // subtasks with one number share a channel-state file
}

// Channel joins two subtasks.
type Channel struct {
	From, To int
	Input    int // position among the inputs of To's vertex
	Remote   bool
	Forced   bool // its barriers stay aligned
}
