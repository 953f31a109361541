package graph

// place gives each subtask a slot, and each slot a TaskManager. A slot holds at
// most one subtask of each vertex.
func (g *Graph) place(vertices []Vertex, cluster Cluster) {
	slots := 0
	inputs := make([][]Edge, len(vertices))
	for _, v := range vertices {
		slots = max(slots, v.Parallelism)
	}
	for _, e := range g.Edges {
		inputs[e.To] = append(inputs[e.To], e)
	}

	slotOf := make([][]int, len(vertices)) // by vertex and index
	var assign func(v int)
	assign = func(v int) {
		if slotOf[v] != nil {
			return
		}
		for _, e := range inputs[v] {
			assign(e.From)
		}
		slotOf[v] = chooseSlots(vertices[v].Parallelism, inputs[v], slotOf)
	}

	for i := range g.Subtasks {
		s := &g.Subtasks[i]
		assign(s.Vertex)
		slot := slotOf[s.Vertex][s.Index]
		if cluster.TaskManagers > 0 {
			s.TaskManager = slot * min(slots, cluster.TaskManagers) / slots
		} else {
			s.TaskManager = slot / cluster.Slots
		}
		g.TaskManagers = max(g.TaskManagers, s.TaskManager+1)
	}
}

// chooseSlots is Flink's LocalInputPreferredSlotSharingStrategy for one vertex:
// a subtask joins one of its producers if it can, and else takes the oldest slot.
func chooseSlots(parallelism int, inputs []Edge, slotOf [][]int) []int {
	const none = -1
	used := map[int]bool{}
	beside := func(j int) int {
		for _, e := range inputs {
			producers := e.Producers(j)
			for _, slot := range slotOf[e.From][producers.From:producers.To] {
				if !used[slot] {
					used[slot] = true
					return slot
				}
			}
		}
		return none
	}
	slots := make([]int, parallelism)
	for j := range slots {
		slots[j] = beside(j)
	}
	oldest := 0
	for j := range slots {
		if slots[j] == none {
			for used[oldest] {
				oldest++
			}
			slots[j], used[oldest] = oldest, true
		}
	}
	return slots
}

// groupFiles groups each TaskManager's subtasks in the job's order. In Flink it
// is the order in which their threads happen to start.
func (g *Graph) groupFiles(size int) {
	filling := map[int]int{} // by TaskManager
	for i := range g.Subtasks {
		s := &g.Subtasks[i]
		file, ok := filling[s.TaskManager]
		if !ok || g.FileMembers[file] >= size {
			file = len(g.FileMembers)
			g.FileMembers = append(g.FileMembers, 0)
			filling[s.TaskManager] = file
		}
		s.File = file
		g.FileMembers[file]++
	}
}
