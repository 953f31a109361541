package importer

import (
	"math"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// The time that the simulator takes, on a current core. These only size the run,
// and are constants so that a dump gives the same scenario on every machine.
const (
	workPerRecord  seconds = 15e-9
	workPerBuffer  seconds = 400e-9
	workPerSubtask seconds = 5e-6 // each simulated second
	workPerAck     seconds = 1e-6 // and for each channel's barrier

	wantedWork    seconds = 1
	tolerableWork seconds = 10

	// The subtasks of one vertex that a run simulates, at most.
	inFull      = math.MaxInt32
	whenReduced = 4
)

// chooseLength picks a duration that holds a dozen checkpoints, or as few as
// three if the job is large. If even those take long, the interval is shortened:
// the time between checkpoints costs the most and tells the least. That is not so
// where a flush or a commit follows the interval.
func (j *job) chooseLength() {
	c := j.config.Checkpointing
	interval, pause := c.Interval.Seconds(), c.MinPause.Seconds()
	took := stats.Median(mapped(j.present(), durationOf))
	// The run must also do for aligned checkpoints, which wait out the queues.
	slowest := max(took, j.drainTime(), j.windowPeriod(), 1)
	affordable := wantedWork / j.work(whenReduced)
	if short := roundUp(max(slowest, affordable/3)); 3*max(interval, pause) > affordable*tolerableWork && !j.bursty() && short < interval/1.5 {
		j.squeezeInterval(short)
		interval, pause = short, pause/j.squeeze
	}
	least := 3 * max(interval, slowest+pause)
	wanted := max(60, 12*max(interval, took+pause), 16*j.windowPeriod(), least)
	length := min(roundUp(clamp(affordable, least, wanted)), 7*24*3600)
	j.duration.set(time.Duration(length)*time.Second, byDefault("enough for several checkpoints"))
	if wanted > length {
		j.duration.mark = byDefault("short, so that a run is quick; raise it for more checkpoints")
	}
}

func (j *job) squeezeInterval(to seconds) {
	c := j.config.Checkpointing
	j.squeeze = c.Interval.Seconds() / to
	shorten := func(key string, d time.Duration) {
		short := toDuration(d.Seconds() / j.squeeze).Round(time.Millisecond)
		j.setOption(key, units.ExactDuration(short), byDefault("the job's is %s; shortened so that a run is quick", units.ExactDuration(d)))
	}
	shorten(flinkconf.KeyInterval, c.Interval)
	shorten(flinkconf.KeyMinPause, c.MinPause)
	for _, v := range j.vertices {
		if v.changed.mark != "" {
			v.changed.set(min(v.changed.value*j.squeeze, 1e12), measured("%s times the job's, so that the shorter interval uploads as much", units.Number(j.squeeze)))
		}
	}
	j.notef("The job is large, so the scenario checkpoints every %s in place of every %s, to keep a run quick. A checkpoint's duration and size "+
		"hardly depend on that, but the work that a restart repeats does.", units.Duration(toDuration(to)), units.Duration(c.Interval))
}

// roundUp gives whole seconds, with two significant digits.
func roundUp(s seconds) seconds {
	step := 1.0
	for s > 100*step && step < 1e9 {
		step *= 10
	}
	return math.Ceil(s/step-0.01) * step
}

// drainTime is about how long the full buffers on the slowest path take to drain.
func (j *job) drainTime() (longest seconds) {
	upTo := map[*vertex]seconds{}
	for _, v := range j.vertices {
		for _, e := range v.inputs {
			wait := 0.0
			if e.from.backlogged || e.from.mean(backpressured) > 0.2 {
				wait = min(3600, ratio(j.capacity(e), e.delivered()*e.size))
			}
			upTo[v] = max(upTo[v], upTo[e.from]+wait)
		}
		longest = max(longest, upTo[v])
	}
	return longest
}

// work is the time that one simulated second takes.
func (j *job) work(subtasks float64) (total seconds) {
	b := j.config.Buffers
	checkpoints := ratio(1, j.config.Checkpointing.Interval.Seconds())
	for _, v := range j.vertices {
		records := v.total(handled)
		if !v.counted && v.scalesCost {
			records = ratio(v.parallelism(), v.cost.value[0]) * float64(len(j.vertices))
		}
		kept := func(v *vertex) float64 { return min(1, subtasks/v.parallelism()) }
		total += float64(kept(v) * (float64(records*workPerRecord) + float64(v.parallelism()*(workPerSubtask+float64(checkpoints*workPerAck)))))
		for _, e := range v.outputs {
			sent, channels := e.delivered()*kept(v), e.channels()*kept(v)*kept(e.to)
			// A flush sends a slice on each channel that has a new record and is not backed up.
			flushes := ratio(channels, max(b.Timeout.Seconds(), 1e-6)) * (1 - v.mean(backpressured)/2)
			buffers := float64(sent*e.size/float64(b.SegmentSize)) + min(sent, flushes)
			total += float64(sent*workPerRecord) + float64(buffers*workPerBuffer) + float64(channels*checkpoints*workPerAck)
		}
	}
	return total
}
