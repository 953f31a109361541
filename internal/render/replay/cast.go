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
//
// In a reduced run a traced subtask or channel stands for several real ones. If
// it is drawn, it is drawn as one of them, and the others are summed up with all
// that is not drawn. So every count and size in a take is the real job's.
type cast struct {
	nodes []Node
	lanes []Lane
	// subtasks and channels say where each of the trace's is shown.
	subtasks, channels []place
	// subtaskOf and channelOf go back, and are none for what sums up.
	subtaskOf, channelOf []int
	// inputs are the real channels into all that a subtask stands for.
	inputs         []int
	hiddenVertices int
}

// place is where a subtask or a channel is shown, as positions in nodes or in lanes.
type place struct {
	own    int // the one that draws it, or none
	summed int // the one that sums it up, or none
	others int // how many real ones it adds there
}

var nowhere = place{own: none, summed: none}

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
	c := &cast{subtasks: slices.Repeat([]place{nowhere}, len(topology.Subtasks)), inputs: make([]int, len(topology.Subtasks)), lanes: []Lane{}}
	members := make([][]int, len(job.Vertices))
	for s, subtask := range topology.Subtasks {
		members[subtask.Vertex] = append(members[subtask.Vertex], s)
	}
	for _, ch := range topology.Channels {
		c.inputs[ch.To] += ch.Count
	}
	last := make([]int, len(job.Vertices)) // each vertex's last node, which sums up if any does
	for v, vertex := range job.Vertices {
		if rows[v] == none {
			c.hiddenVertices++
		} else {
			c.addVertex(vertex, rows[v], members[v], topology, critical, each)
			last[v] = len(c.nodes) - 1
		}
	}

	summed := map[int]int{} // by edge
	for i, ch := range topology.Channels {
		at, edge := nowhere, topology.JobEdges[ch.Edge]
		if rows[edge.From] != none && rows[edge.To] != none {
			at.others = ch.Count
		}
		if c.drawn(ch.From) && c.drawn(ch.To) {
			at.own = c.addLane(Lane{From: c.subtasks[ch.From].own, To: c.subtasks[ch.To].own, Remote: ch.Remote, Forced: ch.Forced}, i)
			at.others--
			c.nodes[c.subtasks[ch.To].own].Unseen--
		}
		if at.others > 0 {
			var ok bool
			if at.summed, ok = summed[ch.Edge]; !ok {
				at.summed = c.addLane(Lane{From: last[edge.From], To: last[edge.To], Forced: ch.Forced}, none)
				summed[ch.Edge] = at.summed
			}
			c.lanes[at.summed].Others += at.others
		}
		c.channels = append(c.channels, at)
	}
	return c
}

// addVertex adds the nodes of a vertex, whose traced subtasks are members.
func (c *cast) addVertex(vertex model.Vertex, row int, members []int, topology trace.Topology, critical []int, each int) {
	if vertex.Parallelism == each+1 { // a node that sums up one saves nothing
		each++
	}
	chosen := slices.DeleteFunc(slices.Clone(critical), func(s int) bool { return !slices.Contains(members, s) })
	chosen = chosen[:min(each, len(chosen))]
	onPath := slices.Clone(chosen)
	for _, s := range members {
		if len(chosen) < each && !slices.Contains(onPath, s) {
			chosen = append(chosen, s)
		}
	}
	slices.Sort(chosen)
	for _, s := range members {
		c.subtasks[s] = place{own: none, summed: len(c.nodes) + len(chosen), others: topology.Subtasks[s].Weight}
	}
	for _, s := range chosen {
		subtask, at := topology.Subtasks[s], &c.subtasks[s]
		inputs := shareOf(c.inputs[s], subtask)
		if at.own, at.others = len(c.nodes), at.others-1; at.others == 0 {
			at.summed = none
		}
		c.subtaskOf = append(c.subtaskOf, s)
		c.nodes = append(c.nodes, Node{
			Vertex: vertex.Name, Index: subtask.Index, Row: row, Inputs: inputs, Unseen: inputs,
			TaskManager: subtask.TaskManager, Critical: slices.Contains(onPath, s),
		})
	}
	if others := vertex.Parallelism - len(chosen); others > 0 {
		c.subtaskOf = append(c.subtaskOf, none)
		c.nodes = append(c.nodes, Node{Vertex: vertex.Name, Others: others, Row: row})
	}
}

// shareOf is one real subtask's share, rounded up, of a total over all that a traced one stands for.
func shareOf[T int | int64](total T, subtask trace.Subtask) T {
	weight := T(subtask.Weight)
	return (total + weight - 1) / weight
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
func (c *cast) drawn(subtask int) bool { return subtask != none && c.subtasks[subtask].own != none }

// ownLane is the lane that a channel has to itself, or none.
func (c *cast) ownLane(channel int) int {
	if channel == none {
		return none
	}
	return c.channels[channel].own
}
