package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// What is assumed of storage that the checkpoints do not measure.
const (
	remoteLatency   seconds = 0.1
	remoteBandwidth         = float64(50 * model.MiB)
	// heapSpeed is about how fast a subtask turns the objects on its heap into bytes, which is
	// slower than a disk. Recorded jobs with megabytes of such state reach 30 to 190 MiB/s.
	heapSpeed = float64(100 * model.MiB)
	// latencyShare is the latency's part of an upload where only one size was seen,
	// up to mostLatency. If its true part is up to a third, a much larger file's time
	// is then right to 20%.
	latencyShare         = 0.2
	mostLatency  seconds = 0.2
	// tooQuick is an upload whose time is mostly noise.
	tooQuick seconds = 0.04
	// promptHandOff is what an idle machine takes to acknowledge a snapshot, as the model
	// does. Past mostHandOff, a slow network or skewed clocks are the likelier cause.
	promptHandOff seconds = 0.004
	mostHandOff   seconds = 0.05
	// handOffsPerFile is how often a checkpoint with in-flight data waits as long again:
	// at the trigger, at the barriers, at the file's writer and at the acknowledgement.
	handOffsPerFile = 4
)

var remoteSchemes = []string{"s3", "s3a", "s3p", "gs", "oss", "abfs", "abfss", "wasb", "wasbs", "cos", "cosn", "obs", "hdfs", "viewfs"}

// upload is a file's usual size and time.
type upload struct {
	bytes float64
	time  seconds
}

func (u upload) String() string {
	return units.Size(model.Bytes(u.bytes)) + " in " + units.Duration(toDuration(u.time))
}

// uploads gives the smallest and the largest kind of file that the subtasks wrote.
// State under the inline threshold never reaches the storage.
func (j *job) uploads() (small, large upload, ok bool) {
	var all []upload
	for _, v := range j.vertices {
		for _, acks := range v.acks {
			for _, ack := range acks {
				if ack != nil && uploadOf(ack) > float64(j.config.Checkpointing.InlineThreshold) {
					all = append(all, upload{uploadOf(ack), fromMillis(ack.Phases.Async)})
				}
			}
		}
	}
	if len(all) == 0 {
		return small, large, false
	}
	slices.SortStableFunc(all, func(a, b upload) int { return cmp.Compare(a.bytes, b.bytes) })
	around := func(u upload) upload {
		like := filtered(all, func(other upload) bool { return near(other.bytes, u.bytes, 0.25, 0) })
		return upload{stats.Median(mapped(like, func(u upload) float64 { return u.bytes })), stats.Median(mapped(like, func(u upload) float64 { return u.time }))}
	}
	return around(all[len(all)/10]), around(all[len(all)-1-len(all)/10]), true
}

// inferStorage splits upload times into a latency and a bandwidth. That takes
// files of two sizes, and aligned checkpoints: in the others the async phase also
// waits for barriers, so their storage is left to the fit.
func (j *job) inferStorage() {
	remote := j.assumeStorage()
	small, large, ok := j.uploads()
	if !ok || j.unaligned() {
		return
	}
	switch atSpeed := large.bytes / j.bandwidth.value; {
	case large.bytes > 2*small.bytes && large.time-small.time > tooQuick:
		bandwidth := (large.bytes - small.bytes) / (large.time - small.time)
		latency := max(0, small.time-small.bytes/bandwidth)
		mark := measured("from uploads of %s and %s", small, large)
		j.latency.set(latency, mark)
		j.bandwidth.set(large.bytes/(large.time-latency), mark)
	case large.bytes > 2*small.bytes && j.bandwidth.value > heapSpeed && large.time > large.bytes/heapSpeed && large.time > tooQuick && j.onHeap():
		j.latency.set(large.time-large.bytes/heapSpeed, guessed("the rest of an upload of %s", large))
		j.bandwidth.set(heapSpeed, guessed("as fast as state on the heap is usually written out; the uploads are too small to measure it"))
	case large.time >= atSpeed && (large.time < tooQuick || large.bytes > 2*small.bytes || remote && large.time-atSpeed < 5*mostLatency):
		j.latency.set(large.time-atSpeed, guessed("the rest of an upload of %s", large))
		j.bandwidth.mark = guessed("the uploads are too small to measure it")
	default:
		latency := min(latencyShare*large.time, mostLatency)
		j.latency.set(latency, guessed("a part of an upload of %s; files of one size do not tell which", large))
		j.bandwidth.set(large.bytes/max(large.time-latency, 0.001), guessed("the rest of that upload"))
		if latency < latencyShare*large.time/2 {
			j.bandwidth.mark = measured("the rest of that upload")
		} else if large.time > 2*tooQuick {
			j.doubt(fmt.Sprintf("the uploads are all about %s, which does not tell the storage's latency from its bandwidth", large),
				"Set either one, if you know it", func() {
					j.latency.value, j.bandwidth.value = 0.8*large.time, large.bytes/(0.2*large.time)
				})
		}
	}
}

func (j *job) onHeap() bool {
	return j.CheckpointConfig != nil && j.CheckpointConfig.StateBackend != dump.RocksDB
}

// assumeStorage goes by the scheme of the checkpoint directory.
func (j *job) assumeStorage() (remote bool) {
	o, _ := flinkconf.Lookup(dump.StorageKey)
	scheme, _, _ := strings.Cut(strings.ToLower(j.clusterOptions()[o].Value.String()), ":")
	if slices.Contains(remoteSchemes, scheme) {
		j.latency.set(remoteLatency, guessed("as is usual for remote storage (%s)", scheme))
		j.bandwidth.set(remoteBandwidth, guessed("likewise; no upload measures it"))
		return true
	}
	disk := j.config.Cluster.Storage
	j.latency.set(disk.Latency.Seconds(), guessed("a local disk's; no upload measures it"))
	j.bandwidth.set(float64(disk.Bandwidth), guessed("a local disk's"))
	if late := j.handOff() - promptHandOff; late > promptHandOff/2 && !j.unaligned() {
		j.latency.set(disk.Latency.Seconds()+float64(handOffsPerFile*late),
			guessed("a local disk's, and the waits of a busy machine: even with no file, an acknowledgement takes %s", units.Duration(toDuration(j.handOff()))))
	}
	return false
}

// handOff is the usual time from a snapshot that needs no file to its
// acknowledgement, on the slowest subtask. It is all spent waiting for threads to
// run, so it tells how busy the machines are, whatever the job's queues.
func (j *job) handOff() seconds {
	var slowest []seconds
	for c := range j.history {
		var times []seconds
		for _, v := range j.vertices {
			for _, ack := range v.acks[c] {
				if ack != nil && !v.mayFlush() && uploadOf(ack) <= float64(j.config.Checkpointing.InlineThreshold) {
					times = append(times, fromMillis(ack.Duration-ack.StartDelay-ack.Alignment.Duration-ack.Phases.Sync))
				}
			}
		}
		if len(times) > 0 {
			slowest = append(slowest, slices.Max(times))
		}
	}
	return min(stats.Median(slowest), mostHandOff)
}
