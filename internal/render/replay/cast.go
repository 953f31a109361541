package replay

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// What a panel as wide as a phone has room for.
const (
	mostRows       = 8
	mostNodesInRow = 6
	mostLanesInRow = 16
	// summedLanes is the room that a lane takes when it sums channels up.
	summedLanes = 3
)

const none = trace.None

// cast is the part of a job that a take draws.
type cast struct {
	nodes []Node
	lanes []Lane
	// nodeOf and laneOf give what draws a subtask or a channel, or sums it up; or none.
	nodeOf, laneOf []int
	// subtaskOf and channelOf go back, and are none for what sums up.
	subtaskOf, channelOf []int
	hiddenVertices       int
}

// newCast draws the whole job if it fits, or else the critical path with as much
// around it as does.
func newCast(job model.Job, topology trace.Topology, critical []int) *cast {
	rows := rowsOf(job)
	c := castOf(job, topology, rows, critical, math.MaxInt-1)
	if c.fits() {
		return c
	}
	rows = thin(rows, topology, critical)
	for _, each := range []int{2, 1} {
		if c = castOf(job, topology, rows, critical, each); c.fits() {
			break
		}
	}
	return c
}

// rowsOf puts each vertex under all its inputs, and a source just over its first reader.
func rowsOf(job model.Job) []int {
	position := map[string]int{}
	for i, v := range job.Vertices {
		position[v.Name] = i
	}
	rows := slices.Repeat([]int{none}, len(job.Vertices))
	var depth func(int) int
	depth = func(v int) int {
		if rows[v] == none {
			rows[v] = 0
			for _, in := range job.Vertices[v].Inputs {
				rows[v] = max(rows[v], depth(position[in.From])+1)
			}
		}
		return rows[v]
	}
	firstReader := map[int]int{}
	for v, vertex := range job.Vertices {
		for _, in := range vertex.Inputs {
			if row, ok := firstReader[position[in.From]]; !ok || depth(v) < row {
				firstReader[position[in.From]] = depth(v)
			}
		}
	}
	for v, vertex := range job.Vertices {
		if rows[v] = depth(v); len(vertex.Inputs) == 0 {
			rows[v] = max(0, firstReader[v]-1)
		}
	}
	return rows
}

// thin gives the row none to the vertices that there is no room for, and closes
// the gaps. It keeps the rows around the subtask that held the checkpoint up.
func thin(rows []int, topology trace.Topology, critical []int) []int {
	var order []int
	for _, s := range critical {
		order = append(order, topology.Subtasks[s].Vertex)
	}
	top := 0
	if len(order) > 0 {
		top = max(0, min(rows[order[0]]-mostRows/2, slices.Max(rows)+1-mostRows))
	}
	for v := range rows {
		order = append(order, v)
	}
	kept, inRow := slices.Repeat([]int{none}, len(rows)), [mostRows]int{}
	for _, v := range order {
		if row := rows[v] - top; kept[v] == none && row >= 0 && row < mostRows && inRow[row] < mostNodesInRow/2 {
			kept[v] = row
			inRow[row]++
		}
	}
	return kept
}

// castOf draws about so many subtasks of each vertex that has a row.
func castOf(job model.Job, topology trace.Topology, rows, critical []int, each int) *cast {
	c := &cast{nodeOf: slices.Repeat([]int{none}, len(topology.Subtasks)), lanes: []Lane{}}
	last := make([]int, len(job.Vertices)) // each vertex's last node, which sums up if any does
	start := 0
	for v, vertex := range job.Vertices {
		if rows[v] == none {
			c.hiddenVertices++
		} else {
			c.addVertex(vertex, rows[v], start, topology, critical, each)
			last[v] = len(c.nodes) - 1
		}
		start += vertex.Parallelism
	}

	summed := map[[2]int]int{} // by receiving vertex and input
	for i, ch := range topology.Channels {
		from, to, lane := c.nodeOf[ch.From], c.nodeOf[ch.To], none
		if c.drawn(ch.To) {
			c.nodes[to].Inputs++
		}
		switch {
		case from == none || to == none:
		case c.drawn(ch.From) && c.drawn(ch.To):
			lane = c.addLane(Lane{From: from, To: to, Remote: ch.Remote, Forced: ch.Forced}, i)
		default:
			sender, receiver := topology.Subtasks[ch.From].Vertex, topology.Subtasks[ch.To].Vertex
			var ok bool
			if lane, ok = summed[[2]int{receiver, ch.Input}]; !ok {
				lane = c.addLane(Lane{From: last[sender], To: last[receiver], Forced: ch.Forced}, none)
				summed[[2]int{receiver, ch.Input}] = lane
			}
			c.lanes[lane].Others++
		}
		c.laneOf = append(c.laneOf, lane)
	}
	return c
}

// addVertex adds the nodes of the vertex whose first subtask is start.
func (c *cast) addVertex(vertex model.Vertex, row, start int, topology trace.Topology, critical []int, each int) {
	end := start + vertex.Parallelism
	if vertex.Parallelism == each+1 { // a node that sums up one saves nothing
		each++
	}
	chosen := slices.DeleteFunc(slices.Clone(critical), func(s int) bool { return s < start || s >= end })
	chosen = chosen[:min(each, len(chosen))]
	onPath := slices.Clone(chosen)
	for s := start; s < end && len(chosen) < each; s++ {
		if !slices.Contains(onPath, s) {
			chosen = append(chosen, s)
		}
	}
	slices.Sort(chosen)
	for s := start; s < end; s++ {
		c.nodeOf[s] = len(c.nodes) + len(chosen)
	}
	for _, s := range chosen {
		c.nodeOf[s] = len(c.nodes)
		c.subtaskOf = append(c.subtaskOf, s)
		c.nodes = append(c.nodes, Node{
			Vertex: vertex.Name, Index: s - start, Row: row,
			TaskManager: topology.Subtasks[s].TaskManager, Critical: slices.Contains(onPath, s),
		})
	}
	if others := vertex.Parallelism - len(chosen); others > 0 {
		c.subtaskOf = append(c.subtaskOf, none)
		c.nodes = append(c.nodes, Node{Vertex: vertex.Name, Others: others, Row: row})
	}
}

func (c *cast) addLane(lane Lane, channel int) int {
	c.lanes, c.channelOf = append(c.lanes, lane), append(c.channelOf, channel)
	return len(c.lanes) - 1
}

func (c *cast) fits() bool {
	nodes, leaving, entering := map[int]int{}, map[int]int{}, map[int]int{}
	for _, n := range c.nodes {
		if nodes[n.Row]++; n.Row >= mostRows || nodes[n.Row] > mostNodesInRow {
			return false
		}
	}
	for _, l := range c.lanes {
		room, from, to := 1, c.nodes[l.From].Row, c.nodes[l.To].Row
		if l.Others > 0 {
			room = summedLanes
		}
		leaving[from] += room
		if entering[to] += room; max(leaving[from], entering[to]) > mostLanesInRow {
			return false
		}
	}
	return true
}

// drawn reports whether a subtask has a node to itself.
func (c *cast) drawn(subtask int) bool {
	return subtask != none && c.nodeOf[subtask] != none && c.nodes[c.nodeOf[subtask]].Others == 0
}

// ownLane is the lane that a channel has to itself, or none.
func (c *cast) ownLane(channel int) int {
	if channel == none || c.laneOf[channel] == none || c.lanes[c.laneOf[channel]].Others > 0 {
		return none
	}
	return c.laneOf[channel]
}
