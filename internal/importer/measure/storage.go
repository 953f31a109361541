package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Storage is what the checkpoints show of theirs.
type Storage struct {
	Remote, Heap bool
	// Small and Large are the usual ones of the uploads that were seen, or zero. State under the
	// inline threshold never reaches the storage.
	Small, Large Upload
	// Delay is by how much the machines are late, each time that one thread hands work to another.
	Delay num.Seconds
}

// Upload is a file's size and time. Error is the time's standard error.
type Upload struct {
	Bytes       float64
	Time, Error num.Seconds
}

func (u Upload) String() string {
	return units.Size(model.Bytes(u.Bytes)) + " in " + units.Duration(num.ToDuration(u.Time))
}

func (j *Job) measureStorage() {
	o, _ := flinkconf.Lookup(dump.StorageKey)
	j.Storage = Storage{Remote: flinkconf.IsRemote(j.clusterOptions()[o].Value.String()), Heap: j.flink.CheckpointConfig != nil && !j.onRocksDB()}
	var all []Upload
	for c := range j.History {
		all = append(all, j.uploads(c)...)
	}
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b Upload) int { return cmp.Compare(a.Bytes, b.Bytes) })
	around := func(u Upload) Upload {
		like := num.Filter(all, func(other Upload) bool { return num.Near(other.Bytes, u.Bytes, 0.25, 0) })
		times := num.Map(like, func(u Upload) num.Seconds { return u.Time })
		return Upload{stats.Median(num.Map(like, func(u Upload) float64 { return u.Bytes })), usual(times), num.Deviation(times) / math.Sqrt(float64(len(like)))}
	}
	j.Storage.Small, j.Storage.Large = around(all[len(all)/10]), around(all[len(all)-1-len(all)/10])
}

// uploads are the slowest of each vertex, as a checkpoint waits for those. With in-flight data the
// async phase also waits for barriers. Then only the time after the last snapshot is the
// storage's doing, and is taken for the largest file's.
func (j *Job) uploads(c int) (all []Upload) {
	var largest float64
	var lastSnapshot num.Seconds
	for _, v := range j.Vertices {
		var slowest Upload
		for _, ack := range observation.Given(v.Acks[c]) {
			largest = max(largest, uploadOf(ack)+float64(ack.Alignment.Persisted))
			lastSnapshot = max(lastSnapshot, num.FromMillis(max(ack.StartDelay+ack.Alignment.Duration, ack.Duration-ack.Phases.Async)))
			if time := num.FromMillis(ack.Phases.Async); j.hasFile(ack) && time >= slowest.Time {
				slowest = Upload{Bytes: uploadOf(ack), Time: time}
			}
		}
		if slowest.Bytes > 0 && !j.Unaligned() {
			all = append(all, slowest)
		}
	}
	if checkpoint := j.History[c]; j.Unaligned() && observation.Completed(checkpoint) && largest > float64(j.Config.Checkpointing.InlineThreshold) {
		all = append(all, Upload{Bytes: largest, Time: max(0, observation.Took(checkpoint)-lastSnapshot)})
	}
	return all
}

func (j *Job) hasFile(ack *dump.Ack) bool {
	return uploadOf(ack) > float64(j.Config.Checkpointing.InlineThreshold)
}

// usual is the mean of some times, in which one pause of a whole process counts only in part.
func usual(times []num.Seconds) num.Seconds {
	most := float64(2*stats.Median(times)) + 0.05
	return num.Mean(num.Map(times, func(t num.Seconds) num.Seconds { return min(t, most) }))
}

// measureDelay takes the time in which a checkpoint only waits for threads to run: until a source
// has its trigger, and from a snapshot that needs no file to its acknowledgement. It leaves out the
// subtasks that block or flush.
func (j *Job) measureDelay() {
	// The model's own time each way, and the most that is not more likely due to clocks that differ.
	const prompt, most num.Seconds = 0.004, 0.1
	var triggers, acks []num.Seconds
	for c := range j.History {
		var trigger, ack []num.Seconds
		for _, v := range j.Vertices {
			if v.Mailbox.Mean > queued/10 || v.Bundle != nil || !v.Flush.InSync && v.Flush.Median > queued/4 || j.Values.Has(v.At, "legacy") {
				continue
			}
			for _, a := range observation.Given(v.Acks[c]) {
				trigger = append(trigger, num.Pick(v.IsSource() && v.Mailbox.Known, num.FromMillis(a.StartDelay), 0))
				ack = append(ack, observation.Unnamed(false)(a)+num.Pick(j.hasFile(a) || j.Unaligned(), 0, num.FromMillis(a.Phases.Async)))
			}
		}
		triggers, acks = append(triggers, slices.Max(append(trigger, prompt))), append(acks, slices.Max(append(ack, prompt)))
	}
	if delay := min((stats.Median(triggers)+stats.Median(acks))/2-prompt, most); delay > prompt/2 {
		j.Storage.Delay = delay
		j.Values.Set(sketch.Cluster, "rpc-delay", sketch.Duration(delay), sketch.Measured("how late triggers and acknowledgements come"))
	}
}
