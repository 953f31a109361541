package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Kind names a limit. That of a hard limit is the ID of its hazard.
type Kind string

// The kinds. They are in the JSON, so they never change.
const (
	Interval Kind = "interval" // checkpoints then follow each other at once, which does no harm yet
	Timeout  Kind = "timeout"
	Duration Kind = "duration"
	Size     Kind = "size"
	Gap      Kind = "gap"
	Recovery Kind = "recovery"
)

// Limit is one that the job reaches as its state grows.
type Limit struct {
	Kind  Kind         `json:"kind"`
	After model.Millis `json:"after_ms"`
	State model.Bytes  `json:"state_bytes"`
	// Text is a clause on what happens then.
	Text string `json:"text"`
	// TTL is one that keeps the state clear of it; 0 if none does.
	TTL model.Millis `json:"ttl_ms"`

	postpone string
}

// fatal reports whether the job does not run on past the limit.
func (l Limit) fatal() bool {
	return l.Kind == Timeout || l.Kind == hazard.IDStorage || l.Kind == hazard.IDHeap
}

// limits leaves out those that the job is past already: its run shows them.
func (t *trend) limits() []Limit {
	all, c := []Limit{}, t.Job.Checkpointing
	add := func(kind Kind, passes func(Point) bool, format string, args ...any) {
		if after, ok := t.when(func(after time.Duration) bool { return passes(t.at(after)) }); ok && !passes(t.at(0)) {
			all = append(all, t.limit(kind, after, fmt.Sprintf(format, args...)))
		}
	}
	add(Interval, func(p Point) bool { return p.Duration > millis(c.Interval) }, "checkpoints outlast the interval of %s", units.Duration(c.Interval))
	add(Timeout, func(p Point) bool { return p.Longest >= millis(c.Timeout) }, "checkpoints reach the timeout of %s", units.Duration(c.Timeout))
	add(Duration, func(p Point) bool { return t.Duration > 0 && p.Duration > t.Duration }, "the p90 duration passes the goal of %s", units.Millis(t.Duration))
	add(Size, func(p Point) bool { return t.Size > 0 && p.Size > t.Size }, "the p90 size passes the goal of %s", units.Size(t.Size))
	add(Gap, func(p Point) bool { return t.Gap > 0 && t.gap(p) > t.Gap }, "the time between checkpoints passes the goal of %s", units.Millis(t.Gap))
	add(Recovery, func(p Point) bool { return t.Recovery > 0 && t.recoveryUpTo(p.State, worstOf) > t.Recovery }, "the recovery passes the goal of %s", units.Millis(t.Recovery))
	for _, v := range t.Job.Vertices {
		if limit, sure := hazard.SureTransactionLimit(v); sure {
			add(hazard.IDTransaction, func(p Point) bool { return t.transaction(p) >= millis(limit) },
				"a transaction of %s can outlive its %s and lose data", v.Name, units.Duration(limit))
		}
	}
	return inOrder(append(all, t.hard...))
}

func (t *trend) gap(p Point) model.Millis {
	return max(millis(t.Job.Checkpointing.Interval), p.Longest+millis(t.Job.Checkpointing.MinPause))
}

// transaction is the longest that one waits for its commit. Where failures were measured, one of
// them may come just before that commit, which then follows the restore.
func (t *trend) transaction(p Point) model.Millis {
	return t.gap(p) + p.Longest + t.recoveryUpTo(p.State, func(s recoverySample) model.Millis { return s.restoring })
}

// inOrder also drops those that the job does not live to see.
func inOrder(all []Limit) []Limit {
	slices.SortStableFunc(all, func(a, b Limit) int { return cmp.Compare(a.After, b.After) })
	if i := slices.IndexFunc(all, Limit.fatal); i >= 0 {
		return all[:i+1]
	}
	return all
}

func (t *trend) hardLimits() (all []Limit) {
	rescaled := t.Job.During(t.Result, t.Job.Duration)
	passed := func(after time.Duration) []hazard.Hazard {
		job := rescaled
		job.Age += after
		return hazard.OfState(job, t.Config)
	}
	for _, h := range passed(Year) {
		if after, _ := t.when(func(after time.Duration) bool { return h.Among(passed(after)) }); !h.Among(passed(0)) {
			text := "the job runs out of heap"
			if h.ID == hazard.IDStorage {
				text = "a subtask's state passes the " + units.Size(hazard.MemoryLimit) + " that the JobManager's memory takes"
			}
			all = append(all, t.limit(Kind(h.ID), after, text))
		}
	}
	return all
}

func (t *trend) limit(kind Kind, after time.Duration, text string) Limit {
	const margin = 0.8
	l := Limit{Kind: kind, After: millis(after), State: t.state(after), Text: text, postpone: t.postpone(kind)}
	for _, g := range t.growth {
		if g.PerSecond > 0 && g.Limit > g.Start {
			ttl := model.Millis(units.Round(1000*min(margin*float64(g.After(after))/g.PerSecond, Year.Seconds()), 2))
			l.TTL = min(cmp.Or(l.TTL, ttl), ttl)
		}
	}
	return l
}

// postpone names what puts a limit off, and that the job does not have yet.
func (t *trend) postpone(kind Kind) string {
	var ways []string
	switch kind {
	case hazard.IDStorage:
		return "a checkpoint directory"
	case hazard.IDHeap:
		return "RocksDB, or more memory"
	case Size:
		return ""
	case Recovery:
		if !t.Job.Failover.LocalRecovery {
			ways = append(ways, "local recovery")
		}
	default:
		if !t.Job.Checkpointing.Incremental {
			ways = append(ways, "incremental checkpoints")
		}
	}
	if t.Job.Cluster.Storage.TotalBandwidth == 0 {
		ways = append(ways, "more subtasks")
	}
	return suggest.Or(append(ways, "faster storage"))
}
