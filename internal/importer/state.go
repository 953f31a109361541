package importer

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// stateOf is a subtask's own state: Flink's sizes include the in-flight data.
func stateOf(ack *dump.Ack) float64 { return max(0, float64(ack.Size-ack.Alignment.Persisted)) }

// uploadOf is the part of a subtask's state that it uploaded anew.
func uploadOf(ack *dump.Ack) float64 {
	if !ack.Checkpointed.Known {
		return stateOf(ack)
	}
	return max(0, ack.Checkpointed.Value-float64(ack.Alignment.Persisted))
}

// inferState takes the sizes of the last few checkpoints, since state grows.
func (j *job) inferState(v *vertex) {
	var sizes []float64 // of the subtasks that have acknowledged
	for i := range v.subtasks {
		if acks := v.acksOf(i); len(acks) > 0 {
			sizes = append(sizes, median(mapped(last(acks, 3), stateOf)))
		}
	}
	if len(sizes) == 0 {
		v.state.set(0, byDefault("no subtask has acknowledged a checkpoint"))
		return
	}
	forAll := v.parallelism() / float64(len(sizes))
	total := min(sum(sizes)*forAll, float64(model.GiB<<19))
	switch {
	case total == 0:
		return
	case forAll > 1:
		v.state.set(total, guessed("from the %d of its subtasks that acknowledged", len(sizes)))
	default:
		v.state.set(total, measured("the last checkpoints, less in-flight data"))
	}
	if most, mean := slices.Max(sizes), total/v.parallelism(); most > 1.5*mean && most > float64(10*model.MiB) {
		j.notef("One subtask of %s holds %s of state, against a mean of %s. The model splits state evenly, so its slowest upload is too quick.",
			v.name, units.Size(model.Bytes(most)), units.Size(model.Bytes(mean)))
	}
	j.inferChange(v)
}

// inferChange finds how fast state changes, if checkpoints upload only a part.
func (j *job) inferChange(v *vertex) {
	var rates []float64
	var uploaded, held float64
	previous := -1
	for c, checkpoint := range j.history {
		if !completed(checkpoint) {
			continue
		}
		acks := filtered(v.acks[c], func(ack *dump.Ack) bool { return ack != nil })
		if previous >= 0 && len(acks) > 0 {
			upload := sum(mapped(acks, uploadOf))
			rates = append(rates, ratio(upload, fromMillis(checkpoint.Trigger-j.history[previous].Trigger)))
			uploaded, held = uploaded+upload, held+sum(mapped(acks, stateOf))
		}
		previous = c
	}
	if uploaded < 0.9*held && j.hasOption(keyInterval) {
		v.changed.set(clamp(median(rates), 1, 1e12), measured("bytes uploaded over the time between checkpoints"))
		j.setOption(keyIncremental, "true", measured("checkpoints upload less than the state"))
	}
}

// inferSync gives one time for all subtasks, unless they clearly differ.
func (j *job) inferSync(v *vertex) {
	each := make([]seconds, len(v.subtasks))
	var seen []seconds
	for i := range each {
		each[i] = -1
		if acks := v.acksOf(i); len(acks) > 0 {
			each[i] = median(mapped(acks, func(ack *dump.Ack) seconds { return fromMillis(ack.Phases.Sync) }))
			seen = append(seen, each[i])
		}
	}
	usual := median(seen)
	for i, sync := range each {
		if sync < 0 || near(sync, usual, 0.25, 0.02) {
			each[i] = usual
		}
	}
	if slices.Min(each) == slices.Max(each) {
		each = each[:1]
	}
	if slices.Max(each) > 0 {
		v.sync.set(each, measured("the median sync phase"))
	}
}

func (v *vertex) syncOf(index int) seconds {
	if len(v.sync.value) == 0 {
		return 0
	}
	return v.sync.value[index%len(v.sync.value)]
}
