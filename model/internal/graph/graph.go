// Package graph unfolds a job's vertices into subtasks and channels, and places
// them, as Flink's ExecutionGraph and its default scheduler do.
package graph

import (
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/sim"
)

// Vertex is a job vertex. The vertices must form no cycle.
type Vertex struct {
	Parallelism int
	Inputs      []Input
	Group       string // its slot sharing group
	// TaskManagers and Files, if set, pin each subtask.
	TaskManagers, Files []int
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
	Balance         Balance
	// SlotDraws and FileDraws, if set, shuffle what Flink leaves to chance.
	SlotDraws, FileDraws *sim.Stream
}

// Graph is the unfolded job.
type Graph struct {
	trace.Topology
	Edges        []Edge
	First        []int // by vertex: its first subtask. One more entry counts them all
	TaskManagers int
	Slots        int
}

// Edge is one input of one vertex.
type Edge struct {
	From, To int // vertices
	Input    int // among To's
	Forced   bool

	Pointwise bool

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
	case !e.Pointwise:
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
	if !e.Pointwise {
		return Span{0, p}
	}
	return Span{j * p / q, max(j*p/q+1, (j+1)*p/q)}
}

// New unfolds a job into subtasks. Its channels, which may be too many, are left to [Graph.Merge].
func New(vertices []Vertex, cluster Cluster) *Graph {
	g := &Graph{}
	for to, v := range vertices {
		g.First = append(g.First, len(g.Subtasks))
		for i := range v.Parallelism {
			g.Subtasks = append(g.Subtasks, trace.Subtask{Vertex: to, Index: i, Weight: 1})
		}
		forced := false
		for _, in := range v.Inputs {
			forced = forced || in.Aligned
		}
		for i, in := range v.Inputs {
			g.Edges = append(g.Edges, Edge{
				From: in.From, To: to, Input: i, Forced: forced,
				Pointwise: in.Pointwise, producers: vertices[in.From].Parallelism, consumers: v.Parallelism,
			})
		}
	}
	g.First = append(g.First, len(g.Subtasks))
	g.place(vertices, cluster)
	g.groupFiles(vertices, cluster)
	return g
}

// Of is the positions of a vertex's subtasks.
func (g *Graph) Of(vertex int) Span { return Span{g.First[vertex], g.First[vertex+1]} }

// Channels is how many the edge has.
func (e Edge) Channels() int64 {
	if e.Pointwise {
		return int64(max(e.producers, e.consumers))
	}
	return int64(e.producers) * int64(e.consumers)
}
