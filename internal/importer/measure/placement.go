package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// mostPinned is the largest job whose placement is written down. In a larger one
// nearly all channels are remote, wherever its subtasks are.
const mostPinned = 1_000

// slots is how many the job takes: in each slot sharing group, as its widest vertex.
func (j *Job) slots() (total int) {
	widest := map[string]int{}
	for _, v := range j.Vertices {
		total += max(0, len(v.Subtasks)-widest[v.GroupID])
		widest[v.GroupID] = max(widest[v.GroupID], len(v.Subtasks))
	}
	return total
}

// slotsOn is the most slots that the job can hold on each TaskManager.
func (j *Job) slotsOn() map[string]int {
	type place struct{ group, taskManager string }
	slots, widest := map[string]int{}, map[place]int{}
	for _, v := range j.Vertices {
		own := map[place]int{}
		for _, s := range v.Subtasks {
			p := place{v.GroupID, s.TaskManager}
			if own[p]++; own[p] > widest[p] {
				widest[p]++
				slots[s.TaskManager]++
			}
		}
	}
	return slots
}

func placed(s observation.Subtask) bool {
	return s.TaskManager != "" && s.TaskManager != "(unassigned)"
}

func (j *Job) takePlacement() {
	j.nameGroups()
	numbers, complete, subtasks := map[string]int{}, true, 0
	for _, v := range j.Vertices {
		subtasks += len(v.Subtasks)
		for _, s := range v.Subtasks {
			if _, seen := numbers[s.TaskManager]; !placed(s) {
				complete = false
			} else if !seen {
				numbers[s.TaskManager] = len(numbers)
			}
		}
	}
	slots := j.slots()
	if len(numbers) == 0 {
		o, _ := flinkconf.Lookup(flinkconf.KeySlots)
		each, _ := strconv.Atoi(j.clusterOptions()[o].Value.String()) // unset is 1, as in Flink
		each = min(cmp.Or(max(0, each), 1), slots)
		j.setTaskManagers((slots+each-1)/each, sketch.Guessed("no subtask is placed; this many hold it if each has room for %d", each))
		return
	}
	j.setTaskManagers(min(len(numbers), slots), sketch.Measured("those that hold its subtasks"))
	if complete && len(numbers) > 1 && len(numbers) <= slots && subtasks <= mostPinned {
		j.pin(numbers)
	}
}

func (j *Job) setTaskManagers(n int, mark sketch.Mark) {
	if j.Values.Set(sketch.Cluster, "taskmanagers", strconv.Itoa(n), mark); n > 1 {
		j.Values.Set(sketch.Cluster, "network.bandwidth", "unlimited", sketch.Default("Flink does not measure its network"))
	}
}

// nameGroups numbers the slot sharing groups, of which Flink shows only IDs.
func (j *Job) nameGroups() {
	var ids []string
	for _, v := range j.Vertices {
		if !slices.Contains(ids, v.GroupID) {
			ids = append(ids, v.GroupID)
		}
		if n := slices.Index(ids, v.GroupID); n > 0 {
			j.Values.Set(v.At, "slot-sharing-group", fmt.Sprint("group-", n+1), sketch.Measured(""))
		}
	}
}

// pin writes down where each subtask is, unless the model would place them so anyway.
func (j *Job) pin(numbers map[string]int) {
	slots := j.slots()
	places := num.Map(j.Vertices, func(v *Vertex) []int {
		return num.Map(v.Subtasks, func(s observation.Subtask) int { return numbers[s.TaskManager] })
	})
	inOrder := make([]int, slots)
	for i := range inOrder {
		inOrder[i] = i * len(numbers) / slots
	}
	if slots%len(numbers) == 0 && !slices.ContainsFunc(places, func(p []int) bool { return !slices.Equal(p, inOrder) }) {
		return
	}
	for i, v := range j.Vertices {
		j.Values.Set(v.At, "taskmanagers", sketch.List(places[i], strconv.Itoa), sketch.Measured("another submission may place them otherwise"))
	}
}
