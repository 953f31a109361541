package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Merged is the graph that is simulated. Each of its subtasks stands for a class
// of real ones, and each channel for all the real channels between two classes.
// Channels are in the order of their edges, then of their senders, then of their receivers.
type Merged struct {
	Graph
	Real    *Graph
	ClassOf []int   // by real subtask
	Members [][]int // by class: indexes within the vertex, rising
}

// Merge joins the subtasks of a vertex that have the same label, and connects
// them. With nil it joins none.
func (g *Graph) Merge(labels []int) *Merged {
	m := &Merged{Graph: Graph{Edges: g.Edges, TaskManagers: g.TaskManagers}, Real: g, ClassOf: make([]int, len(g.Subtasks))}
	for v := range len(g.First) - 1 {
		m.First = append(m.First, len(m.Members))
		classes := map[int]int{} // by label
		for id := g.First[v]; id < g.First[v+1]; id++ {
			label := id
			if labels != nil {
				label = labels[id]
			}
			class, seen := classes[label]
			if !seen {
				class, classes[label] = len(m.Members), len(m.Members)
				m.Members = append(m.Members, nil)
			}
			m.ClassOf[id], m.Members[class] = class, append(m.Members[class], id-g.First[v])
		}
		// Each class is placed where one of its members is. Each picks a member at another
		// position, so that the classes get different positions within a TaskManager, and so
		// different channel-state files.
		for i, members := range m.Members[m.First[v]:] {
			s := g.Subtasks[g.First[v]+members[i%len(members)]]
			s.Weight = len(members)
			m.Subtasks = append(m.Subtasks, s)
		}
	}
	m.First = append(m.First, len(m.Members))
	for i, e := range g.Edges {
		if e.Pointwise {
			m.connectPoints(i)
		} else {
			m.connectAll(i)
		}
	}
	return m
}

func (m *Merged) newChannel(edge, from, to int) trace.Channel {
	e := m.Edges[edge]
	return trace.Channel{From: from, To: to, Input: e.Input, Edge: edge, Forced: e.Forced}
}

func (m *Merged) connectPoints(edge int) {
	type pair struct{ from, to int }
	type tally struct{ all, remote int }
	e, whole, between := m.Edges[edge], m.Real, map[pair]tally{}
	for i := range e.producers {
		for consumers, j := e.Consumers(i), 0; j < consumers.Len(); j++ {
			from, to := whole.First[e.From]+i, whole.First[e.To]+consumers.From+j
			p := pair{m.ClassOf[from], m.ClassOf[to]}
			t := between[p]
			if t.all++; whole.Subtasks[from].TaskManager != whole.Subtasks[to].TaskManager {
				t.remote++
			}
			between[p] = t
		}
	}
	inOrder := func(a, b pair) int { return cmp.Or(a.from-b.from, a.to-b.to) }
	for _, p := range slices.SortedFunc(maps.Keys(between), inOrder) {
		c, t := m.newChannel(edge, p.from, p.to), between[p]
		c.Count, c.Remote = t.all, 2*t.remote > t.all
		m.Channels = append(m.Channels, c)
	}
}

func (m *Merged) connectAll(edge int) {
	e, first := m.Edges[edge], len(m.Channels)
	senders, receivers := m.Of(e.From), m.Of(e.To)
	for from := senders.From; from < senders.To; from++ {
		for to := receivers.From; to < receivers.To; to++ {
			c := m.newChannel(edge, from, to)
			c.Count, c.Remote = m.Subtasks[from].Weight*m.Subtasks[to].Weight, true
			m.Channels = append(m.Channels, c)
		}
	}
	hosted := map[int]map[int]int{} // by TaskManager and sender: real subtasks
	for id := m.Real.First[e.From]; id < m.Real.First[e.From+1]; id++ {
		host := m.Real.Subtasks[id].TaskManager
		if hosted[host] == nil {
			hosted[host] = map[int]int{}
		}
		hosted[host][m.ClassOf[id]]++
	}
	// A channel is either local or remote. Each receiver gets about its real share
	// of local ones, from the senders that are most often beside it.
	for to := receivers.From; to < receivers.To; to++ {
		local, left := map[int]int{}, 0
		for _, index := range m.Members[to] {
			for from, n := range hosted[m.Real.Subtasks[m.Real.First[e.To]+index].TaskManager] {
				local[from] += n
				left += n
			}
		}
		nearestFirst := func(a, b int) int {
			return cmp.Or(local[b]*m.Subtasks[a].Weight-local[a]*m.Subtasks[b].Weight, a-b)
		}
		for _, from := range slices.SortedFunc(maps.Keys(local), nearestFirst) {
			if c := &m.Channels[first+(from-senders.From)*receivers.Len()+to-receivers.From]; 2*left > c.Count {
				c.Remote, left = false, left-c.Count
			}
		}
	}
}

// Group is the real subtasks that share something, such as a file or a TaskManager.
type Group struct {
	Seats []Seat
	// Weight is how many real groups it stands for.
	Weight float64
}

// Seat is a class's part in a [Group].
type Seat struct {
	Subtask int
	Times   int  // how many of the group's real subtasks are of the class
	Own     bool // the class has taken the place of one of them
}

// Groups puts real subtasks with the same key into groups. It returns only those groups in which a
// simulated subtask is placed.
func (m *Merged) Groups(key func(trace.Subtask) int) []Group {
	var groups []Group
	position := map[int]int{} // by key
	for _, s := range m.Subtasks {
		if _, seen := position[key(s)]; !seen {
			position[key(s)] = len(groups)
			groups = append(groups, Group{})
		}
	}
	type seatKey struct{ group, class int }
	seats, sizes := map[seatKey]int{}, make([]int, len(groups))
	for id, s := range m.Real.Subtasks {
		i, simulated := position[key(s)]
		if !simulated {
			continue
		}
		g, class := &groups[i], m.ClassOf[id]
		at, seated := seats[seatKey{i, class}]
		if !seated {
			at, seats[seatKey{i, class}] = len(g.Seats), len(g.Seats)
			g.Seats = append(g.Seats, Seat{Subtask: class, Own: key(m.Subtasks[class]) == key(s)})
			if g.Seats[at].Own {
				g.Weight += float64(m.Subtasks[class].Weight)
			}
		}
		g.Seats[at].Times++
		sizes[i]++
	}
	for i := range groups {
		groups[i].Weight /= float64(sizes[i])
	}
	return groups
}
