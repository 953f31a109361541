package importer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
)

// slots is how many the job takes, in one slot sharing group.
func (j *job) slots() int {
	return slices.Max(mapped(j.vertices, func(v *vertex) int { return len(v.subtasks) }))
}

// hostsOf counts the TaskManagers that hold the subtasks of some vertices.
func hostsOf(vertices ...*vertex) int {
	hosts := map[string]bool{}
	for _, v := range vertices {
		for _, s := range v.subtasks {
			if s.taskManager != "" && s.taskManager != "(unassigned)" {
				hosts[s.taskManager] = true
			}
		}
	}
	return len(hosts)
}

func (j *job) inferPlacement() {
	slots := j.slots()
	if hosts := hostsOf(j.vertices...); hosts > 0 {
		j.taskManagers.set(min(hosts, slots), measured("those that hold its subtasks"))
		return
	}
	o, _ := flinkconf.Lookup("taskmanager.numberOfTaskSlots")
	each, _ := strconv.Atoi(j.clusterOptions()[o].Value.String()) // unset is 1, as in Flink
	each = min(cmp.Or(max(0, each), 1), slots)
	j.taskManagers.set((slots+each-1)/each, guessed("no subtask is placed; this many hold it if each has room for %d", each))
}

// spreadOut is the fewest TaskManagers at which the model spreads every vertex
// as widely as Flink has. The model fills them in order, so a narrow vertex lies
// on the first few, where Flink gives out slots in no order.
func (j *job) spreadOut() int {
	slots, needed := j.slots(), j.taskManagers.value
	for _, v := range j.vertices {
		if gaps := len(v.subtasks) - 1; gaps > 0 {
			needed = max(needed, ((hostsOf(v)-1)*slots+gaps-1)/gaps)
		}
	}
	return min(needed, slots)
}

// fitPlacement adds TaskManagers if the job's vertices are spread more widely
// than the model's, and the checkpoints show that it matters: a remote channel
// holds more than a local one.
func (j *job) fitPlacement(ctx context.Context, target seconds) error {
	actual, spread := j.taskManagers, j.spreadOut()
	if spread == actual.value {
		return nil
	}
	packedTook, err := j.typicalDuration(ctx)
	if err != nil || near(packedTook, target, Tolerance/2, TimeFloor) {
		return err
	}
	j.taskManagers.set(spread, guessed("the job has %d, but with this many the model spreads its subtasks as Flink has", actual.value))
	spreadTook, err := j.typicalDuration(ctx)
	if err != nil || math.Abs(spreadTook-target) > math.Abs(packedTook-target)/2 {
		j.taskManagers = actual
		return err
	}
	j.fitted = true
	j.notef("The checkpoints depend on which subtasks share a TaskManager. Flink may place them otherwise when the job is submitted again.")
	return nil
}
