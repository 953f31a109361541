package graph

// shareSlots gives each subtask a slot, by vertex and index, and counts the slots.
// A slot holds at most one subtask of each vertex, and only those of one group.
func (g *Graph) shareSlots(vertices []Vertex, balance Balance) (slotOf [][]int, slots int) {
	type group struct{ first, width, cursor int }
	groups := map[string]*group{}
	var ordered []*group
	for _, v := range vertices {
		if groups[v.Group] == nil {
			groups[v.Group] = &group{}
			ordered = append(ordered, groups[v.Group])
		}
		groups[v.Group].width = max(groups[v.Group].width, v.Parallelism)
	}
	for _, own := range ordered {
		own.first, slots = slots, slots+own.width
	}
	inputs := make([][]Edge, len(vertices))
	for _, e := range g.Edges {
		inputs[e.To] = append(inputs[e.To], e)
	}

	slotOf = make([][]int, len(vertices))
	var assign func(v int)
	assign = func(v int) {
		if slotOf[v] != nil {
			return
		}
		var sharing []Edge
		for _, e := range inputs[v] {
			if assign(e.From); vertices[e.From].Group == vertices[v].Group {
				sharing = append(sharing, e)
			}
		}
		own, parallelism := groups[vertices[v].Group], vertices[v].Parallelism
		if balance != BalanceTasks {
			slotOf[v] = besideProducers(parallelism, own.first, sharing, slotOf)
			return
		}
		// Flink's TaskBalancedExecutionSlotSharingGroupBuilder.
		for i := range parallelism {
			if parallelism < own.width {
				i, own.cursor = own.cursor, (own.cursor+1)%own.width
			}
			slotOf[v] = append(slotOf[v], own.first+i)
		}
	}
	for v := range vertices {
		assign(v)
	}
	return slotOf, slots
}

// besideProducers is Flink's LocalInputPreferredSlotSharingStrategy for one vertex:
// a subtask joins one of its producers if it can, and else takes the oldest slot.
func besideProducers(parallelism, oldest int, inputs []Edge, slotOf [][]int) []int {
	const none = -1
	used := map[int]bool{}
	tried := make([]int, len(inputs)) // the producers before these are in used slots
	beside := func(j int) int {
		for k, e := range inputs {
			producers := e.Producers(j)
			for tried[k] = max(tried[k], producers.From); tried[k] < producers.To; tried[k]++ {
				if slot := slotOf[e.From][tried[k]]; !used[slot] {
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
