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
	// Begin comes at time 0, and again with each rescaling, while the job is down. Events name
	// positions in the latest topology. Each view stays one of its own, until the run returns.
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
// It is the same after a restart, but not after a rescaling. A reduced run has only those that it simulates.
type Topology struct {
	Subtasks []Subtask // by vertex in the job's order, then by index
	Channels []Channel
	JobEdges []JobEdge // by receiving vertex in the job's order, then by input
	Files    []File
}

// File is a channel-state file that is simulated.
type File struct {
	ID      int // as in [Subtask.File]
	Members int // real subtasks
	// Writers are the simulated subtasks that it waits for. In a reduced run some of
	// them stand in for a member, and have another file of their own.
	Writers []int
}

// JobEdge is one input of one vertex, with its defaults filled in.
type JobEdge struct {
	From, To   int // vertices, by position in the job
	Input      int // position among the inputs of To
	RecordSize int64
	// Selectivity is its records for each one that the sender's chain puts out.
	Selectivity float64
	Forced      bool // its barriers stay aligned
}

// Subtask is one thread.
type Subtask struct {
	Vertex      int // position in the job
	Index       int
	TaskManager int
	File        int // subtasks with one number share a channel-state file
	// Weight is how many real subtasks it stands for in a reduced run, itself
	// included. All its figures are those of one of them. In a full run it is 1.
	Weight int
}

// Channel joins two subtasks.
type Channel struct {
	From, To int
	Input    int // position among the inputs of To's vertex
	Edge     int // position in JobEdges
	Remote   bool
	Forced   bool // its barriers stay aligned
	// Count is how many real channels it stands for; 1 in a full run. Its queues and
	// the bytes of its events are those of one of them. A real sender has
	// Count/Weight of them, by the weight of From, and a real receiver by that of To.
	Count int
}
