package hazard

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// NetworkNeed is the memory without which the job does not start. The job must be valid.
func NetworkNeed(job model.Job) model.Bytes {
	return model.Bytes(job.NetworkBuffers().Required) * job.Buffers.SegmentSize
}

func networkBuffers(s Setup) []Hazard {
	memory, key := s.NetworkMemory()
	if key == "" || s.onlyOptions() || s.Job.Validate() != nil {
		return nil
	}
	segment := s.Job.Buffers.SegmentSize
	needs, has := s.Job.NetworkBuffers(), int64(memory/segment)
	if needs.Required <= has {
		return nil
	}
	return []Hazard{{
		ID: IDNetwork, Key: key, Harm: Refused, Bearing: Problem,
		claim: "the job does not start",
		Why: fmt.Sprintf("a TaskManager needs %s network buffers (%s for outputs), and has %s",
			units.Count(needs.Required), units.Count(needs.Outputs), units.Count(has)),
		Mend: fmt.Sprintf("give it over %s of network memory", units.Size(model.Bytes(needs.Required)*segment)),
	}}
}

// otherSlots is for a scenario that states its TaskManagers. With new slots they may be
// fewer, as on Kubernetes, and each then needs more buffers.
func otherSlots(before, after Setup) (found []Hazard) {
	slots := after.Job.Cluster.Slots
	if after.Job.Cluster.TaskManagers == 0 || slots == 0 || slots == before.Job.Cluster.Slots || networkBuffers(after) != nil {
		return nil
	}
	after.Job.Cluster.TaskManagers = 0
	for _, h := range networkBuffers(after) {
		h.Bearing, h.claim = Doubt, fmt.Sprintf("the job does not start if it fills %s on a TaskManager", units.Plural(slots, "slot"))
		found = append(found, h)
	}
	return found
}

// moreNetworkMemory is for a job whose network memory is not known.
func moreNetworkMemory(before, after Setup) []Hazard {
	if _, key := after.NetworkMemory(); key != "" || firstRescaled(before, after) == "" && before.Job.Buffers == after.Job.Buffers ||
		before.Job.Validate() != nil || after.Job.Validate() != nil {
		return nil
	}
	was, need := NetworkNeed(before.Job), NetworkNeed(after.Job)
	if need <= max(was, leastNetworkMemory) {
		return nil
	}
	return []Hazard{{
		ID: IDNetwork, Key: flinkconf.KeyNetworkMin, Harm: Refused, Bearing: Caveat,
		claim: fmt.Sprintf("to start, a TaskManager then needs %s of network memory, not %s", units.Size(need), units.Size(was)),
	}}
}
