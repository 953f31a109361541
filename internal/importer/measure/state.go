package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/sim"
)

// State is a vertex's, in bytes and bytes a second.
type State struct {
	Total, Grows float64
	// Changed is 0 unless checkpoints upload only a part.
	Changed float64
	Sync    num.Seconds // the usual sync phase
	RocksDB bool
}

// stateOf is a subtask's own state: Flink's sizes include the in-flight data.
func stateOf(ack *dump.Ack) float64 { return max(0, float64(ack.Size-ack.Alignment.Persisted)) }

// uploadOf is the part of a subtask's state that it uploaded anew.
func uploadOf(ack *dump.Ack) float64 {
	if !ack.Checkpointed.Known {
		return stateOf(ack)
	}
	return max(0, ack.Checkpointed.Value-float64(ack.Alignment.Persisted))
}

func (j *Job) onRocksDB() bool {
	return j.flink.CheckpointConfig != nil && j.flink.CheckpointConfig.StateBackend == dump.RocksDB
}

func (j *Job) measureState(v *Vertex) {
	var sizes []float64 // of the subtasks that have acknowledged
	for i := range v.Subtasks {
		if acks := v.AcksOf(i); len(acks) > 0 {
			sizes = append(sizes, stats.Median(num.Map(num.Last(acks, 10), stateOf)))
		}
	}
	if len(sizes) == 0 {
		j.guessState(v)
		return
	}
	forAll, mark := v.Parallelism()/float64(len(sizes)), sketch.Measured("the last checkpoints, less in-flight data")
	if v.State.Total, v.State.RocksDB = num.Sum(sizes)*forAll, j.onRocksDB() && v.Keyed(); v.State.Total == 0 {
		return
	} else if forAll > 1 {
		mark = sketch.Guessed("from the %d of its subtasks that acknowledged", len(sizes))
	}
	modelled := v.State.Total / v.Parallelism() * num.Pick(v.Keyed(), slices.Max(v.evenLoads(model.Hash)), 1)
	if most := slices.Max(sizes); most > 1.5*modelled && most > float64(10*model.MiB) {
		j.notef("One subtask of %s holds %s of state. The model gives none more than %s, so its slowest upload is too quick.",
			v.Name, units.Size(model.Bytes(most)), units.Size(model.Bytes(modelled)))
	}
	j.measureGrowth(v)
	j.Values.Set(v.At, "state.total", sketch.Size(v.State.Total), mark)
	j.measureChange(v)
}

// guessState does without the subtasks' statistics. The size of a whole checkpoint
// is shared among the keyed vertices, or among all if none is keyed.
func (j *Job) guessState(v *Vertex) {
	sizes := num.Map(num.Filter(j.History, observation.Completed), func(c dump.Checkpoint) float64 { return float64(c.Size - c.Persisted) })
	holders := num.Filter(j.Vertices, (*Vertex).Keyed)
	if len(holders) == 0 {
		holders = j.Vertices
	}
	mark := sketch.Unknown("no subtask's checkpoint statistics were read")
	if len(sizes) > 0 && slices.Contains(holders, v) {
		v.State.Total, mark = max(0, stats.Median(sizes))/float64(len(holders)), sketch.Guessed("a share of a whole checkpoint; no subtask's statistics were read")
	}
	j.Values.Set(v.At, "state.total", sketch.Size(v.State.Total), mark)
}

// measureGrowth lays a line through the sizes of the checkpoints. A window's state rises too,
// but only until it fires.
func (j *Job) measureGrowth(v *Vertex) {
	const (
		fewest  = 3
		slowest = 400 // bytes a second; a gigabyte in a month
		certain = 5   // standard errors
	)
	var times, sizes []float64
	for c, checkpoint := range j.History {
		if acks := observation.Given(v.Acks[c]); observation.Completed(checkpoint) && len(acks) == len(v.Subtasks) {
			times, sizes = append(times, j.snapshotTime(c, acks)), append(sizes, num.Sum(num.Map(acks, stateOf)))
		}
	}
	n := len(times)
	if n < fewest || len(describedWindows(v.Description)) > 0 && v.Keyed() {
		return
	}
	// RocksDB's files pile up until a compaction, so a few rising sizes tell only if they add a lot.
	if v.State.RocksDB && n <= compactionCycle && sizes[n-1] < 1.5*sizes[0] {
		return
	}
	slope, err := slopeOf(times, sizes)
	if !(slope > max(slowest, certain*err)) {
		return
	}
	now, mark := sizes[n-1], sketch.Measured("over the last %d checkpoints; set a ttl or a limit if it has one", n)
	v.State.Total = now
	if late, more := j.slowing(v, times, sizes, slope); late > 0 && more < now/2 { // it is nearly there
		return
	} else if late > 0 {
		slope, mark = late, sketch.Measured("at the last checkpoints")
		j.Values.Set(v.At, "state.limit", sketch.Size(now+more), sketch.Guessed("where it ends, if it goes on slowing down as it does"))
	}
	v.State.Grows = slope
	j.Values.Set(v.At, "state.grows", sketch.Bandwidth(v.State.Grows), mark)
	if records := v.Records(); records > 0 && j.trend == steady && !v.IsSource() {
		j.Values.Set(v.At, "state.at-rate", sketch.Rate(records), sketch.Measured("the records that it read meanwhile"))
	}
}

// snapshotTime counts from the history's first trigger. A snapshot waits for its barriers, which may come long after its own.
func (j *Job) snapshotTime(c int, acks []*dump.Ack) num.Seconds {
	waited := num.Mean(num.Map(acks, func(a *dump.Ack) num.Seconds { return num.FromMillis(max(a.StartDelay, a.Duration-a.Phases.Async)) }))
	return num.FromMillis(j.History[c].Trigger-j.History[0].Trigger) + waited
}

// slowing finds a growth that fades, as when keys come again: its latest pace, and how much more
// it will add. It compares the later checkpoints with the earlier, or with the start of a young job.
func (j *Job) slowing(v *Vertex, times, sizes []float64, slope float64) (late, more float64) {
	n, counts := len(times), j.flink.Checkpoints.Counts
	fading := func(early, late float64, between num.Seconds) (float64, float64) {
		return late, late * between / sim.Log(early/late)
	}
	if n >= 6 {
		early, earlyErr := slopeOf(times[:n/2], sizes[:n/2])
		late, lateErr := slopeOf(times[n/2:], sizes[n/2:])
		if late > 0 && late < 0.85*early && early-late > 3*math.Hypot(earlyErr, lateErr) {
			return fading(early, late, num.Mean(times[n/2:])-num.Mean(times[:n/2]))
		}
	}
	seen := times[n-1] - times[0]
	if early := num.Ratio(sizes[0], v.Age-seen); counts.Restored == 0 && v.Age < 4*seen && slope < early/2 {
		return fading(early, slope, v.Age/2)
	}
	return 0, 0
}

// compactionCycle is the checkpoints in which a compaction is sure to come: each adds
// a file, and four files start one.
const compactionCycle = 5

// slopeOf also gives its standard error.
func slopeOf(x, y []float64) (slope, err float64) {
	offset, slope := stat.LinearRegression(x, y, nil, false)
	var squares float64
	for i := range x {
		squares += num.Square(y[i] - offset - float64(slope*x[i]))
	}
	return slope, math.Sqrt(squares/float64(len(x)-2)/float64(len(x))) / num.Deviation(x)
}

// measureChange finds how fast state changes, if checkpoints upload only a part.
func (j *Job) measureChange(v *Vertex) {
	var rates []float64
	var uploaded, held float64
	previous := -1.0
	for c, checkpoint := range j.History {
		if !observation.Completed(checkpoint) {
			continue
		}
		acks := observation.Given(v.Acks[c])
		at := j.snapshotTime(c, acks)
		if previous >= 0 && len(acks) > 0 {
			upload := num.Sum(num.Map(acks, uploadOf))
			rates = append(rates, num.Ratio(upload, at-previous))
			uploaded, held = uploaded+upload, held+num.Sum(num.Map(acks, stateOf))
		}
		previous = at
	}
	if uploaded < 0.9*held && j.hasOption(flinkconf.KeyInterval) {
		v.State.Changed = max(1, stats.Median(rates))
		j.Values.Set(v.At, "state.changed", sketch.Bandwidth(v.State.Changed), sketch.Measured("bytes uploaded over the time between checkpoints"))
		j.setOption(flinkconf.KeyIncremental, "true", sketch.Measured("checkpoints upload less than the state"))
		if v.State.RocksDB {
			j.adopt(flinkconf.KeyWriteBuffer, flinkconf.KeyTransferThreads)
		}
	}
}

// measureSync gives one time for all subtasks, unless they clearly differ.
func (j *Job) measureSync(v *Vertex) {
	each := make([]num.Seconds, len(v.Subtasks))
	var seen []num.Seconds
	for i := range each {
		each[i] = -1
		if acks := v.AcksOf(i); len(acks) > 0 {
			each[i] = stats.Median(num.Map(acks, observation.Sync))
			seen = append(seen, each[i])
		}
	}
	v.State.Sync = stats.Median(seen)
	for i, sync := range each {
		if sync < 0 || num.Near(sync, v.State.Sync, 0.25, 0.02) {
			each[i] = v.State.Sync
		}
	}
	if slices.Min(each) == slices.Max(each) {
		each = each[:1]
	}
	if slices.Max(each) > 0 {
		j.Values.Set(v.At, "sync", sketch.PerSubtask(each, sketch.Duration), sketch.Measured("the median sync phase"))
	}
}
