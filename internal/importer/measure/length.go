package measure

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// The time that the simulator takes, on a current core. These only size the run,
// and are constants so that a dump gives the same scenario on every machine.
const (
	workPerRecord  num.Seconds = 15e-9
	workPerBuffer  num.Seconds = 400e-9
	workPerSubtask num.Seconds = 5e-6 // each simulated second
	workPerAck     num.Seconds = 1e-6 // and for each channel's barrier

	wantedWork    num.Seconds = 1
	tolerableWork num.Seconds = 4

	// whenReduced is the subtasks of one vertex that a reduced run simulates.
	whenReduced = 4
)

// Frame is the part of the job that shows it under the load which the scenario describes.
func (j *Job) Frame() observation.Frame {
	f := observation.Frame{Unaligned: j.Unaligned(), Counters: j.trend == steady}
	for c, ended := len(j.History)-1, 0; c >= 0 && j.trend != steady && ended < 2; c-- {
		if observation.RanItsCourse(j.History[c]) {
			f.From, ended = c, ended+1
		}
	}
	return f
}

// Watched is a run that lives through what the real job did while it was read: it starts with
// empty queues as long before as that did, or long enough to settle. So a job whose queues are
// still filling, or whose state grows, is compared with a run that does the same.
type Watched struct {
	Length num.Seconds
	// Checkpoints and Counters are the times from which those were seen.
	Checkpoints, Counters num.Seconds
}

// Watched gives that run. It covers fewer checkpoints of a job that is slow to simulate.
func (j *Job) Watched() Watched {
	const fewest, leastLead = 3, 30
	age, span := math.Inf(1), 0.0
	for _, v := range num.Filter(j.Vertices, func(v *Vertex) bool { return !v.Finished }) {
		age, span = min(age, v.Age), max(span, v.Mean(observation.Span))
	}
	settled := max(leastLead, 3*j.drainTime(), 2*j.windowPeriod())
	seen := j.History[j.Frame().From:]
	reach := float64(leastLead) // from the first of those checkpoints until the reading
	if n := len(seen); n > 0 {
		ends := seen[n-1].Trigger + seen[n-1].Duration
		reach = num.FromMillis(num.Pick(j.flink.Job.Now > ends && !j.flink.Job.Ended(), j.flink.Job.Now, ends+1)-seen[0].Trigger) / j.squeeze()
	}
	pace := max(j.Config.Checkpointing.Interval.Seconds()/j.squeeze(), j.Gap/j.squeeze(), j.took())
	young := j.trend == steady && j.Shortened == nil && age >= reach && age-reach < settled
	affordable := wantedWork / 4 / j.work()
	if young && age <= max(affordable, settled+fewest*pace) {
		return Watched{age, max(0, age-reach-j.Gap/2), max(0, age-max(span, 1))}
	}
	lead := min(settled, max(affordable/2, 2*j.drainTime()))
	if j.Filling() { // an old job that has only now begun to fill its queues
		lead = min(lead, pace)
	}
	return Watched{min(lead+num.Clamp(min(reach, affordable-lead), (fewest+0.5)*pace, 12*max(pace, leastLead)), 7*24*3600), lead, lead}
}

// Filling reports whether each checkpoint took longer than the last, and the newest far longer
// than the first, in a job that is backpressured.
func (j *Job) Filling() bool {
	took := num.Map(num.Filter(j.History[j.Frame().From:], observation.Completed), observation.Took)
	return len(took) > 2 && slices.IsSorted(took) && took[len(took)-1] > 2*took[0] && j.drainTime() > 0
}

func (j *Job) took() num.Seconds {
	return stats.Median(num.Map(num.Filter(j.History[j.Frame().From:], observation.RanItsCourse), observation.Took))
}

// windowPeriod is 0 for a job without a window.
func (j *Job) windowPeriod() (longest num.Seconds) {
	for _, v := range j.Vertices {
		if v.Window != nil {
			longest = max(longest, v.Window.Period)
		}
	}
	return longest
}

// chooseLength picks a duration that holds a dozen checkpoints, or as few as
// three if the job is large. If even those take long, the interval is shortened:
// the time between checkpoints costs the most and tells the least. That is not so
// where a flush or a commit follows the interval.
func (j *Job) chooseLength() {
	c := j.Config.Checkpointing
	interval, pause := c.Interval.Seconds(), c.MinPause.Seconds()
	// The run must also do for aligned checkpoints, which wait out the queues.
	slowest := max(j.took(), j.drainTime(), j.windowPeriod(), 1)
	affordable := wantedWork / j.work()
	blocks := slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return v.Bundle != nil || v.Mailbox.P90 > queued })
	if short := roundUp(max(slowest, affordable/3)); 3*max(interval, pause) > affordable*tolerableWork && !blocks && short < interval/1.5 {
		j.squeezeInterval(short)
		interval, pause = short, pause/j.squeeze()
	}
	least := 3 * max(interval, slowest+pause)
	wanted := max(60, 12*max(interval, j.took()+pause), 16*j.windowPeriod(), least)
	length := min(roundUp(num.Clamp(affordable, least, wanted)), 7*24*3600)
	mark := num.Pick(wanted > length, sketch.Default("short, so that a run is quick; raise it for more checkpoints"), sketch.Default("enough for several checkpoints"))
	j.Values.Set(sketch.Top, "duration", units.ExactDuration(num.ToDuration(length)), mark)
}

// squeeze is how many times shorter the scenario's interval is than the job's.
func (j *Job) squeeze() float64 {
	if j.Shortened == nil {
		return 1
	}
	return j.Shortened.Times()
}

func (j *Job) squeezeInterval(to num.Seconds) {
	c := j.Config.Checkpointing
	j.Shortened = &fitted.Shortening{From: c.Interval, To: num.ToDuration(to)}
	shorten := func(key string, d time.Duration) {
		short := num.ToDuration(d.Seconds() / j.squeeze()).Round(time.Millisecond)
		j.setOption(key, units.ExactDuration(short), sketch.Default("the job's is %s; shortened so that a run is quick", units.ExactDuration(d)))
	}
	shorten(flinkconf.KeyInterval, c.Interval)
	shorten(flinkconf.KeyMinPause, c.MinPause)
	for _, v := range j.Vertices {
		if v.State.Changed > 0 {
			j.Values.Set(v.At, "state.changed", sketch.Bandwidth(v.State.Changed*j.squeeze()),
				sketch.Default("%s times the job's, so that the shorter interval uploads as much", units.Number(j.squeeze())))
		}
	}
	j.notef("The job is large, so the scenario checkpoints every %s in place of every %s, to keep a run quick. A checkpoint's duration and size "+
		"hardly depend on that, but the work that a restart repeats does.", units.Duration(num.ToDuration(to)), units.Duration(c.Interval))
}

// roundUp gives whole seconds, with two significant digits.
func roundUp(s num.Seconds) num.Seconds {
	step := 1.0
	for s > 100*step && step < 1e9 {
		step *= 10
	}
	return math.Ceil(s/step-0.01) * step
}

// drainTime is about how long the full buffers on the slowest path take to drain.
func (j *Job) drainTime() (longest num.Seconds) {
	upTo := map[*Vertex]num.Seconds{}
	for _, v := range j.Vertices {
		for _, e := range v.Inputs {
			wait := 0.0
			if e.From.Source.Backlogged || e.From.Mean(observation.Backpressured) > 0.2 {
				wait = min(3600, num.Ratio(j.capacity(e), e.Delivered()*e.Size))
			}
			upTo[v] = max(upTo[v], upTo[e.From]+wait)
		}
		longest = max(longest, upTo[v])
	}
	return longest
}

// work is the time that one simulated second takes.
func (j *Job) work() (total num.Seconds) {
	b := j.Config.Buffers
	checkpoints := num.Ratio(1, j.Config.Checkpointing.Interval.Seconds())
	kept := func(v *Vertex) float64 { return min(1, whenReduced/v.Parallelism()) }
	for _, v := range j.Vertices {
		records := v.Records()
		if !v.Counted && v.Untimed {
			records = num.Ratio(v.Parallelism(), v.Costs[0]) * float64(len(j.Vertices))
		}
		total += float64(kept(v) * (float64(records*workPerRecord) + float64(v.Parallelism()*(workPerSubtask+float64(checkpoints*workPerAck)))))
		for _, e := range v.Outputs {
			sent, channels := e.Delivered()*kept(v), e.channels()*kept(v)*kept(e.To)
			// A flush sends a slice on each channel that has a new record and is not backed up.
			flushes := num.Ratio(channels, max(b.Timeout.Seconds(), 1e-6)) * (1 - v.Mean(observation.Backpressured)/2)
			buffers := float64(sent*e.Size/float64(b.SegmentSize)) + min(sent, flushes)
			total += float64(sent*workPerRecord) + float64(buffers*workPerBuffer) + float64(channels*checkpoints*workPerAck)
		}
	}
	return total
}

// Wide reports whether a reduced run would save much.
func (j *Job) Wide() bool {
	return slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return len(v.Subtasks) > 4*whenReduced })
}

// Roughness is by what share a rate may be off because its counters cover only a few bursts or blocks, or
// little more than the filling of the buffers.
func (j *Job) Roughness() float64 {
	span := slices.Max(num.Map(j.Vertices, func(v *Vertex) num.Seconds { return v.Mean(observation.Span) }))
	filled := !j.Sampled && slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return v.Mean(observation.Backpressured) > Loaded })
	block := slices.Max(num.Map(j.Vertices, func(v *Vertex) num.Seconds { return v.Mailbox.P90 }))
	return min(0.3, max(num.Ratio(max(j.windowPeriod(), 2*block, num.Pick(filled, j.drainTime()/2, 0)), 2*span), math.Sqrt(num.Ratio(block, span))/4))
}
