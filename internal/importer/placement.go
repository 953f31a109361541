package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
)

// mostPinned is the largest job whose placement is written down. In a larger one
// nearly all channels are remote, wherever its subtasks are.
const mostPinned = 1_000

// slots is how many the job takes: in each slot sharing group, as its widest vertex.
func (j *job) slots() (total int) {
	widest := map[string]int{}
	for _, v := range j.vertices {
		total += max(0, len(v.subtasks)-widest[v.groupID])
		widest[v.groupID] = max(widest[v.groupID], len(v.subtasks))
	}
	return total
}

// slotsOn is the most slots that the job can hold on each TaskManager.
func (j *job) slotsOn() map[string]int {
	type place struct{ group, taskManager string }
	slots, widest := map[string]int{}, map[place]int{}
	for _, v := range j.vertices {
		own := map[place]int{}
		for _, s := range v.subtasks {
			p := place{v.groupID, s.taskManager}
			if own[p]++; own[p] > widest[p] {
				widest[p]++
				slots[s.taskManager]++
			}
		}
	}
	return slots
}

func (s subtask) placed() bool { return s.taskManager != "" && s.taskManager != "(unassigned)" }

func (j *job) inferPlacement() {
	j.nameGroups()
	numbers, complete, subtasks := map[string]int{}, true, 0
	for _, v := range j.vertices {
		subtasks += len(v.subtasks)
		for _, s := range v.subtasks {
			if _, seen := numbers[s.taskManager]; !s.placed() {
				complete = false
			} else if !seen {
				numbers[s.taskManager] = len(numbers)
			}
		}
	}
	slots := j.slots()
	if len(numbers) == 0 {
		o, _ := flinkconf.Lookup(flinkconf.KeySlots)
		each, _ := strconv.Atoi(j.clusterOptions()[o].Value.String()) // unset is 1, as in Flink
		each = min(cmp.Or(max(0, each), 1), slots)
		j.taskManagers.set((slots+each-1)/each, guessed("no subtask is placed; this many hold it if each has room for %d", each))
		return
	}
	j.taskManagers.set(min(len(numbers), slots), measured("those that hold its subtasks"))
	if complete && len(numbers) > 1 && len(numbers) <= slots && subtasks <= mostPinned {
		j.pin(numbers)
	}
}

// nameGroups numbers the slot sharing groups, of which Flink shows only IDs.
func (j *job) nameGroups() {
	var ids []string
	for _, v := range j.vertices {
		if !slices.Contains(ids, v.groupID) {
			ids = append(ids, v.groupID)
		}
		if n := slices.Index(ids, v.groupID); n > 0 {
			v.group.set(fmt.Sprint("group-", n+1), measured(""))
		}
	}
}

// pin writes down where each subtask is, unless the model would place them so anyway.
func (j *job) pin(numbers map[string]int) {
	slots := j.slots()
	places := mapped(j.vertices, func(v *vertex) []int {
		return mapped(v.subtasks, func(s subtask) int { return numbers[s.taskManager] })
	})
	inOrder := make([]int, slots)
	for i := range inOrder {
		inOrder[i] = i * len(numbers) / slots
	}
	if slots%len(numbers) == 0 && !slices.ContainsFunc(places, func(p []int) bool { return !slices.Equal(p, inOrder) }) {
		return
	}
	for i, v := range j.vertices {
		v.pins.set(places[i], measured("another submission may place them otherwise"))
	}
}
