package propose

import (
	"math"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

// usualStorage is what is believed before any upload is seen: the latency, the time for each byte,
// and the longest latency that is credible.
func (d *draft) usualStorage() (latency, perByte, longest num.Seconds) {
	const (
		// heapSpeed is about how fast a subtask turns the objects on its heap into bytes, which is
		// slower than a disk. Recorded jobs with megabytes of such state reach 30 to 190 MiB/s.
		heapSpeed = float64(100 * model.MiB)
		// In-flight data also waits for threads at the barriers, and at the file's writer.
		handOffsPerFile = 2
	)
	s, disk := d.job.Storage, d.job.Config.Cluster.Storage
	if s.Remote {
		return flinkconf.RemoteLatency.Seconds(), 1 / float64(flinkconf.RemoteBandwidth), 1
	}
	return disk.Latency.Seconds() + float64(handOffsPerFile*s.Delay), 1 / num.Pick(s.Heap && s.Large.Bytes > 0 && !d.job.Unaligned(), heapSpeed, float64(disk.Bandwidth)), 0.2
}

// storage draws a line of time over size through the largest uploads. Smaller ones give its slope,
// as far as their times stand out from the noise.
func (d *draft) storage() {
	const timerNoise, tooQuick num.Seconds = 0.008, 0.02
	latency, perByte, longest := d.usualStorage()
	small, large, mark := d.job.Storage.Small, d.job.Storage.Large, sketch.Guessed("no upload measures it")
	if large.Time < tooQuick && (large.Bytes == 0 || d.job.Unaligned()) {
		latency, perByte = d.around("latency", latency, 2.5), d.around("speed", perByte, 2)
	} else {
		time, doubt := large.Time, 2.5
		if d.job.Unaligned() {
			time = d.around("time", time, 1.6)
		}
		// With one size, the time is divided as the first guesses would divide it.
		usual := float64(perByte * large.Bytes)
		forBytes := max(time*usual/(usual+latency+timerNoise), min(usual, time/2))
		mark = sketch.Guessed("from uploads of %s; files of one size do not tell latency from bandwidth", large)
		if more := large.Bytes - small.Bytes; more > small.Bytes/2 && !d.job.Unaligned() {
			bySlope, err := (large.Time-small.Time)/more*large.Bytes, max(timerNoise, math.Hypot(large.Error, small.Error))/more*large.Bytes
			trust := num.Square(time/3) / (num.Square(time/3) + num.Square(err))
			if bySlope > 5*err {
				trust, longest, mark = 1, time, sketch.Measured("from uploads of %s and %s", small, large)
			}
			forBytes, doubt = max(forBytes/4, forBytes+float64(trust*(bySlope-forBytes))), min(doubt, 1+err/max(bySlope, forBytes))
		}
		bytesTime := num.Clamp(d.around("speed", max(forBytes, time-longest), doubt), 1e-9, max(0.8*time, time-latency))
		latency, perByte = max(0, time-bytesTime), bytesTime/large.Bytes
	}
	d.values.Set(sketch.Cluster, "storage.latency", sketch.Duration(latency), mark)
	d.values.Set(sketch.Cluster, "storage.bandwidth", sketch.Bandwidth(1/perByte), mark)
}

// flushesMemtables is for RocksDB under incremental checkpoints. The model's compactions come with
// that, and real ones may rewrite far less.
func flushesMemtables(v *vertex) float64 {
	return num.Pick(v.State.RocksDB && v.State.Changed > 0 && v.State.Sync > 0 && v.job.Gap > 0, 0.85, 0)
}

// rocksDB turns the sync phase into a flush of the bytes that have changed since the last checkpoint.
func rocksDB(v *vertex) {
	// The model adds the newest files, of which one to four wait for a compaction. None is larger than the state.
	const waitingFiles = 2.5
	s, changes := v.State, v.State.Changed*v.job.Gap
	v.values.Unset(v.At, "sync")
	v.set("state.flush", sketch.Bandwidth(changes/v.Parallelism()/s.Sync), sketch.Measured("a checkpoint's new bytes over its sync phase"))
	v.set("state.total", sketch.Size(max(s.Total/(1+waitingFiles), s.Total-float64(waitingFiles*changes))),
		sketch.Measured("the last checkpoints, less in-flight data and the files that wait for a compaction"))
}

// mayCompute is the part of a vertex's busy time that is not known to be a wait for another system.
func (v *vertex) mayCompute() float64 {
	return num.Pick(v.Source.Paced, 0, 1-num.Ratio(v.outside, v.Work))
}

// processors gives every vertex the same share of computing, as Flink does not say whose the CPU time is.
func (d *draft) processors() {
	const bufferCost num.Seconds = 13e-6 // the CPU time of a barrier on an empty channel, as recorded in results/accuracy/wide.md
	cpu := d.job.CPU
	if cpu.Cores == 0 || cpu.Used == 0 && !d.chance("computes", 0.35) {
		return
	}
	demand := map[string]float64{} // by TaskManager
	var busy, most float64
	for _, v := range d.vertices {
		for _, s := range v.Subtasks {
			own := float64(s.Busy.Value * v.mayCompute())
			demand[s.TaskManager] += own
			busy, most = busy+num.Pick(cpu.Counted[s.TaskManager], own, 0), max(most, demand[s.TaskManager])
		}
	}
	computing := num.Pick(cpu.Used == 0, 1, min(1, num.Ratio(cpu.Used, busy)))
	mark := sketch.Measured("its TaskManagers compute for %s cores, while their subtasks are busy for %s", sketch.Number(cpu.Used, 2), sketch.Number(busy, 2))
	if cpu.Shared && !cpu.Full {
		computing, mark = computing*d.share("own", 0.5, 6), sketch.Guessed("its TaskManagers compute for %s cores, but also for others", sketch.Number(cpu.Used, 2))
	}
	for _, v := range d.vertices {
		if waiting := 1 - float64(computing*v.mayCompute()); waiting > 0.02 && v.Most(observation.Busy) >= measure.Loaded {
			v.set("waiting", sketch.Number(waiting, 2), mark)
		}
	}
	// A thread that finds a free core has all of it, and TaskManagers on one host can take each other's part.
	cores := max(cpu.Cores, num.Pick(cpu.Full, 0.01, 1), min(cpu.Most, most*computing))
	d.values.Set(sketch.Cluster, "cores", sketch.Number(min(cores, 1e5), 3), num.Pick(cpu.Used == 0, sketch.Guessed, sketch.Measured)("the machines' cores, over the TaskManagers on each"))
	d.values.Set(sketch.Cluster, "buffer-cost", sketch.Duration(bufferCost), sketch.Default("Flink does not measure it"))
}
