package model

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

func validParallelism(p int) bool { return p >= 1 && p <= maxParallelism }

// notInName allows marks, without which many scripts cannot spell a word.
func notInName(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '-' && r != '_'
}

func (v *validator) vertex(at string, x Vertex) {
	_ = v.require(x.Name != "", at+".Name", "is empty; give the vertex a name") &&
		v.require(utf8.RuneCountInString(x.Name) <= maxNameLength, at+".Name", "is past the limit of %d characters; a long name can go in the label", maxNameLength) &&
		v.require(!strings.ContainsFunc(x.Name, notInName), at+".Name", "%q may have only letters, digits, - and _; other text can go in the label", x.Name)
	v.require(validParallelism(x.Parallelism), at+".Parallelism", "%d is out of range; it must be from 1 to Flink's limit of 32768", x.Parallelism)

	v.perSubtask(at+".Cost", x.Cost, x.Parallelism)
	d := x.CostDistribution
	v.require(d == "" || d == Constant || d == Exponential, at+".CostDistribution", "%q is not a distribution; use constant or exponential", d)
	v.recordSize(at+".RecordSize", x.RecordSize)
	v.selectivity(at+".Selectivity", x.Selectivity)
	v.require(x.Waiting >= 0 && x.Waiting <= 1, at+".Waiting", "%v is out of range; it is a share, from 0 to 1", x.Waiting)
	v.operators(at, x)

	v.size(at+".State.Total", x.State.Total)
	if x.State.Changed != nil {
		v.bandwidth(at+".State.Changed", *x.State.Changed)
	}
	v.bandwidth(at+".State.Flush", x.State.Flush)
	v.require(x.State.Flush == 0 || x.State.Changed != nil, at+".State.Flush", "needs to know how fast the state changes; set that too")
	v.growth(at+".State", x.State)
	v.perSubtask(at+".Sync", x.Sync, x.Parallelism)
	v.duration(at+".SyncPerRecord", x.SyncPerRecord, 0)
	for i, s := range x.Stalls {
		v.stall(indexed(at+".Stalls", i), s, x.Parallelism)
	}
	v.log(at, x)
	v.pins(at+".TaskManagers", x.TaskManagers, x.Parallelism)
	v.pins(at+".ChannelStateFiles", x.ChannelStateFiles, x.Parallelism)
}

func (v *validator) recordSize(at string, size Bytes) {
	v.require(size >= 1, at, "must be at least 1 byte")
	v.require(size <= maxRecordSize, at, "is past the limit of 2 GiB, which is the most that a Flink record can hold")
}

func (v *validator) selectivity(at string, s float64) {
	v.require(s >= 0 && s <= maxSelectivity, at, "%v is out of range; it must be from 0 to the limit of 1,000,000", s)
}

func (v *validator) pins(at string, pins []int, parallelism int) {
	if len(pins) > 0 && v.require(len(pins) == parallelism || !validParallelism(parallelism), at,
		"the list has %d values for a parallelism of %d; give one for each subtask", len(pins), parallelism) {
		_ = v.between(at, slices.Min(pins), 0, maxSubtasks-1) && v.between(at, slices.Max(pins), 0, maxSubtasks-1)
	}
}

func (v *validator) perSubtask(at string, values []time.Duration, parallelism int) {
	v.require(len(values) <= 1 || len(values) == parallelism || !validParallelism(parallelism), at,
		"the list has %d values for a parallelism of %d; give one for each subtask, or a single value for all", len(values), parallelism)
	for i, d := range values {
		if d < 0 || d > maxDuration { // spares a long list its paths
			v.duration(indexed(at, i), d, 0)
		}
	}
}

func (v *validator) stall(at string, s Stall, parallelism int) {
	v.duration(at+".At", s.At, 0)
	if v.duration(at+".For", s.For, time.Nanosecond) && s.Every != 0 && v.duration(at+".Every", s.Every, time.Millisecond) {
		v.require(s.Every > s.For, at+".Every", "a stall of %v every %v never ends; the period must be longer than the stall", s.For, s.Every)
	}
	if s.Subtask != nil && validParallelism(parallelism) {
		v.require(*s.Subtask >= 0 && *s.Subtask < parallelism, at+".Subtask", "there is no subtask %d; with this parallelism they count from 0 to %d", *s.Subtask, parallelism-1)
	}
}

// log checks what arrives at a source.
func (v *validator) log(at string, x Vertex) {
	if len(x.Inputs) > 0 {
		const onlySources = "is only for a source, and this vertex has inputs; remove the one or the other"
		v.require(len(x.Rate) == 0, at+".Rate", onlySources)
		v.require(x.Backlog == 0, at+".Backlog", onlySources)
		v.require(len(x.Splits) == 0, at+".Splits", onlySources)
		v.require(x.IdleTimeout == 0, at+".IdleTimeout", onlySources)
		v.require(!x.Legacy, at+".Legacy", onlySources)
		v.require(x.FirstRead == 0, at+".FirstRead", onlySources)
		return
	}
	for i, p := range x.Rate {
		phase := indexed(at+".Rate", i)
		if v.duration(phase+".At", p.At, 0) && i > 0 {
			v.require(p.At > x.Rate[i-1].At, phase+".At", "%v is not after the phase before it, at %v; put the phases in order of time", p.At, x.Rate[i-1].At)
		}
		v.require(p.Rate >= 0 && p.Rate <= maxRate, phase+".Rate", "%v is out of range; it must be from 0 to the limit of 1e12 records a second", p.Rate)
	}
	v.require(x.Backlog >= 0 && x.Backlog <= maxRecords, at+".Backlog", "is out of range; it must be from 0 to the limit of 1e15 records")
	v.require(x.Backlog == 0 || len(x.Rate) > 0, at+".Backlog", "needs a rate, since an unlimited source's log is endless; a rate of 0 gives a backlog alone")
	v.duration(at+".IdleTimeout", x.IdleTimeout, 0)
	v.records(at+".FirstRead", x.FirstRead)
	v.require(x.FirstRead == 0 || x.Legacy, at+".FirstRead", "is only for a legacy source, since no other holds the checkpoint lock; make this one legacy")
	v.splits(at+".Splits", x)
}

func (v *validator) splits(at string, x Vertex) {
	if len(x.Splits) == 0 || !v.require(len(x.Splits) <= maxSplits, at, "%d splits are past the limit of 100,000", len(x.Splits)) {
		return
	}
	total := 0.0
	for i, s := range x.Splits {
		total += s.Share
		if !(s.Share >= 0 && s.Share <= maxRecords) || s.Backlog < 0 || s.Backlog > maxRecords || s.Backlog > 0 && len(x.Rate) == 0 {
			v.require(s.Share >= 0 && s.Share <= maxRecords, indexed(at, i)+".Share", "%v is out of range; it must be from 0 to the limit of 1e15", s.Share)
			v.records(indexed(at, i)+".Backlog", s.Backlog)
			v.require(s.Backlog == 0 || len(x.Rate) > 0, indexed(at, i)+".Backlog", "needs a rate, since an unlimited source's log is endless")
			return
		}
	}
	v.require(total > 0, at, "all shares are zero; at least one split must get records")
}
