package graph

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/sim"
)

// Balance is Flink's taskmanager.load-balance.mode.
type Balance uint8

// The load-balance modes.
const (
	BalanceNone Balance = iota
	BalanceSlots
	BalanceMinResources
	BalanceTasks
)

// place gives each subtask a slot, and each slot a TaskManager.
func (g *Graph) place(vertices []Vertex, cluster Cluster) {
	slotOf, slots := g.shareSlots(vertices, cluster.Balance)
	subtasks := make([]int, slots) // by slot
	for _, s := range g.Subtasks {
		subtasks[slotOf[s.Vertex][s.Index]]++
	}
	host := cluster.hosts(subtasks)
	g.Slots = slots
	for i := range g.Subtasks {
		s := &g.Subtasks[i]
		s.TaskManager = host[slotOf[s.Vertex][s.Index]]
		if pins := vertices[s.Vertex].TaskManagers; len(pins) > 0 {
			s.TaskManager = pins[s.Index]
		}
		g.TaskManagers = max(g.TaskManagers, s.TaskManager+1)
	}
}

// hosts is the TaskManager of each slot, given how many subtasks each slot has.
func (c Cluster) hosts(subtasks []int) []int {
	slots := len(subtasks)
	taskManagers, size := min(slots, c.TaskManagers), c.Slots
	if taskManagers > 0 {
		size = max(size, (slots+taskManagers-1)/taskManagers)
	} else {
		taskManagers = (slots + size - 1) / size
	}
	order := shuffled(slots, c.SlotDraws)
	if c.Balance == BalanceTasks {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(subtasks[b], subtasks[a]) })
	}
	host := make([]int, slots)
	for turn, slot := range order {
		switch {
		case c.Balance == BalanceSlots:
			host[slot] = turn % taskManagers
		case c.Balance == BalanceTasks:
			// The heaviest slot goes to the least loaded TaskManager. The slots are
			// sorted, so that is dealing them out forth and back.
			if host[slot] = turn % taskManagers; turn/taskManagers%2 == 1 {
				host[slot] = taskManagers - 1 - host[slot]
			}
		case c.Balance == BalanceMinResources || c.TaskManagers == 0:
			host[slot] = turn / size
		default:
			host[slot] = turn * taskManagers / slots
		}
	}
	return host
}

// shuffled is the numbers below n, in order if there are no draws.
func shuffled(n int, draws *sim.Stream) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
		if draws != nil {
			j := draws.Draw(int64(i)).Below(int64(i + 1))
			order[i], order[j] = order[j], order[i]
		}
	}
	return order
}

// groupFiles groups each TaskManager's subtasks into channel-state files. Flink
// goes by the order in which their threads happen to start.
func (g *Graph) groupFiles(vertices []Vertex, cluster Cluster) {
	const unpinned = -1
	type key struct{ taskManager, pin int }
	filling := map[key]int{}
	var members []int // by file
	for _, i := range shuffled(len(g.Subtasks), cluster.FileDraws) {
		s := &g.Subtasks[i]
		k := key{s.TaskManager, unpinned}
		if pins := vertices[s.Vertex].Files; len(pins) > 0 {
			k.pin = pins[s.Index]
		}
		file, ok := filling[k]
		// The limit on subtasks per file wins over a pinned file, so that an override can still
		// lower the limit.
		if !ok || members[file] >= cluster.SubtasksPerFile {
			file = len(members)
			members = append(members, 0)
			filling[k] = file
		}
		s.File = file
		members[file]++
	}
}
