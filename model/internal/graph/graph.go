// Package graph unfolds a job's vertices into subtasks and channels, and places
// them, as Flink's ExecutionGraph and its default scheduler do.
package graph

import "github.com/ckptsim/ckptsim/internal/trace"

// Vertex is a job vertex. The vertices must form no cycle.
type Vertex struct {
	Parallelism int
	Inputs      []Input
}

// Input is an edge into a vertex.
type Input struct {
	From      int
	Pointwise bool
	// Aligned is an edge that cannot carry unaligned barriers. One such input
	// keeps all of its vertex's inputs aligned.
	Aligned bool
}

// Cluster is where the subtasks go.
type Cluster struct {
	TaskManagers    int // 0 is as many as it takes
	Slots           int // of each, when TaskManagers is 0
	SubtasksPerFile int
}

// Graph is the unfolded job. Channels are in the order of their edges, then of
// their senders, then of their receivers.
type Graph struct {
	trace.Topology
	Edges        []Edge
	First        []int // by vertex: its subtask 0
	TaskManagers int
	FileMembers  []int // by channel-state file
}

// Edge is one input of one vertex.
type Edge struct {
	From, To int // vertices
	Input    int // among To's
	Forced   bool

	pointwise            bool
	producers, consumers int
}

// Span is the subtask indexes from From to just before To.
type Span struct{ From, To int }

// Len is how many there are.
func (s Span) Len() int { return s.To - s.From }

// Consumers are those that producer i feeds.
func (e Edge) Consumers(i int) Span {
	p, q := e.producers, e.consumers
	switch {
	case !e.pointwise:
		return Span{0, q}
	case p < q:
		return Span{(i*q + p - 1) / p, ((i+1)*q + p - 1) / p}
	default:
		j := ((i+1)*q - 1) / p
		return Span{j, j + 1}
	}
}

// Producers are those that consumer j reads.
func (e Edge) Producers(j int) Span {
	p, q := e.producers, e.consumers
	if !e.pointwise {
		return Span{0, p}
	}
	return Span{j * p / q, max(j*p/q+1, (j+1)*p/q)}
}

// New unfolds a job.
func New(vertices []Vertex, cluster Cluster) *Graph {
	g := &Graph{}
	for to, v := range vertices {
		g.First = append(g.First, len(g.Subtasks))
		for i := range v.Parallelism {
			g.Subtasks = append(g.Subtasks, trace.Subtask{Vertex: to, Index: i})
		}
		forced := false
		for _, in := range v.Inputs {
			forced = forced || in.Aligned
		}
		for i, in := range v.Inputs {
			g.Edges = append(g.Edges, Edge{
				From: in.From, To: to, Input: i, Forced: forced,
				pointwise: in.Pointwise, producers: vertices[in.From].Parallelism, consumers: v.Parallelism,
			})
		}
	}
	g.place(vertices, cluster)
	g.groupFiles(cluster.SubtasksPerFile)
	for _, e := range g.Edges {
		g.addChannels(e)
	}
	return g
}

func (g *Graph) addChannels(e Edge) {
	for i := range e.producers {
		consumers := e.Consumers(i)
		for j := consumers.From; j < consumers.To; j++ {
			from, to := g.First[e.From]+i, g.First[e.To]+j
			g.Channels = append(g.Channels, trace.Channel{
				From: from, To: to, Input: e.Input, Forced: e.Forced,
				Remote: g.Subtasks[from].TaskManager != g.Subtasks[to].TaskManager,
			})
		}
	}
}
