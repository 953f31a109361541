package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

// addVertex gives each of a vertex's subtasks its share.
func (p *plan) addVertex(position int, g growth) {
	v := p.Vertices[position]
	logOf, peers := v.logs(), p.peers(position)
	all := task.Config{
		Vertex:        v.Name,
		Exponential:   v.CostDistribution == Exponential,
		Selectivity:   task.NewSelectivity(v.Selectivity),
		Waiting:       v.Waiting,
		Bundle:        p.bundle(v),
		Calls:         p.calls(position),
		Batch:         (*task.Batch)(v.Batch),
		Commit:        v.Commit,
		SyncPerRecord: v.SyncPerRecord,
	}
	if v.Guarantee == "" || v.Guarantee == GuaranteeExactlyOnce {
		all.TransactionTimeout = min(v.TransactionTimeout, maxDuration)
	}
	watermarks := p.watermarks(position)
	for id := p.First[position]; id < p.First[position+1]; id++ {
		cfg, i, members := all, p.Subtasks[id].Index, p.Members[id]
		cfg.ID, cfg.Index, cfg.Weight = id, i, int64(len(members))
		cfg.Peers = peers[id-p.First[position]]
		cfg.Window, cfg.Sync = p.window(v, i, members), meanOf(v.Sync, members)
		cfg.State = p.keyedState(v, g, i, members)
		if len(v.Inputs) == 0 {
			cfg.Source = &task.Source{
				Cost: max(1, meanOf(v.Cost, members)), Log: logOf(i, members), Watermarks: watermarks(members),
				Legacy: v.Legacy, FirstRead: fixed.Share(v.FirstRead, i, v.Parallelism),
				Barging: p.barging(position), BargingFor: bargingFor,
			}
		}
		for _, s := range v.Stalls {
			if s.Subtask == nil || *s.Subtask == i {
				cfg.Stalls = append(cfg.Stalls, task.Stall{At: s.At, For: s.For, Every: s.Every})
			}
		}
		p.tasks = append(p.tasks, cfg)
	}
}

// valueFor picks from a list of none, of one for all, or of one for each subtask.
func valueFor(values []time.Duration, subtask int) time.Duration {
	if len(values) == 0 {
		return 0
	}
	return values[min(subtask, len(values)-1)]
}

// meanOf is the mean of [valueFor] over the subtasks of a class.
func meanOf(values []time.Duration, members []int) time.Duration {
	if len(values) <= 1 || len(members) == 1 {
		return valueFor(values, members[0])
	}
	sum := 0.0
	for _, i := range members {
		sum += float64(values[i])
	}
	return time.Duration(sum / float64(len(members)))
}

// logs returns a function that gives the log of one simulated subtask of a source, from its index
// and the real subtasks that it replaces. An endless log is nil.
func (v Vertex) logs() func(index int, members []int) *task.Partition {
	if len(v.Rate) == 0 {
		return func(int, []int) *task.Partition { return nil }
	}
	if len(v.Splits) == 0 {
		whole := v.newLog(1, 0)
		return func(index int, _ []int) *task.Partition { return whole.Partition(index, v.Parallelism) }
	}
	dealt := v.dealSplits()
	return func(_ int, members []int) *task.Partition {
		var mean Split
		for _, i := range members {
			mean.Share += dealt[i].Share / float64(len(members))
			mean.Backlog += dealt[i].Backlog / int64(len(members))
		}
		return v.newLog(mean.Share, mean.Backlog).Partition(0, 1)
	}
}

// newLog has a share of the source's records, and a backlog of its own.
func (v Vertex) newLog(share float64, backlog int64) *task.Log {
	log := task.NewLog(backlog + int64(math.Round(float64(v.Backlog)*share)))
	for _, phase := range v.Rate {
		log.SetRate(phase.At, float64(phase.Rate)*share)
	}
	return log
}

// dealSplits adds up each subtask's splits. The shares that it returns sum to 1.
func (v Vertex) dealSplits() []Split {
	own, total := make([]Split, v.Parallelism), 0.0
	for i, s := range v.Splits {
		sum := &own[i%v.Parallelism]
		sum.Share, sum.Backlog = sum.Share+s.Share, min(sum.Backlog+s.Backlog, fixed.Huge)
		total += s.Share
	}
	for i := range own {
		own[i].Share /= total
	}
	return own
}

func (v Vertex) readsEventTime() bool {
	return v.Window != nil && v.Window.EventTime || v.Bundle != nil && v.Bundle.Window > 0
}

func (j Job) isMiniBatch(v Vertex) bool {
	return v.Bundle != nil && v.Bundle.Window == 0 && j.Table.MiniBatch
}

// watermarks returns a function that says how one simulated subtask of a source makes watermarks,
// given the real subtasks that it replaces.
func (p *plan) watermarks(source int) func(members []int) task.Watermarks {
	// The run starts on some day long after 1970, so that no backlog reaches back to 0.
	const day = 24 * time.Hour
	w := task.Watermarks{Epoch: 20_000*day + time.Duration(p.draws.Named("epoch").Draw(0).Below(int64(day)))}
	if p.needsEventTime[source] {
		w.EventPeriod = p.WatermarkInterval
	}
	if p.needsIngestionTime[source] {
		w.IngestionPeriod = p.Table.MiniBatchLatency
	}
	w.IdleTimeout, w.LatestArrival = p.Vertices[source].IdleTimeout, p.latestArrival
	starved := p.Vertices[source].IdleSubtasks()
	return func(members []int) task.Watermarks {
		w.HasEmptySplit = slices.ContainsFunc(members, func(i int) bool {
			_, found := slices.BinarySearch(starved, i)
			return found
		})
		return w
	}
}

// IdleSubtasks are those of a source that have a split with no share of its records, or no
// split at all. They hold the watermark back, unless it has an IdleTimeout.
func (v Vertex) IdleSubtasks() (indexes []int) {
	if len(v.Splits) == 0 || !slices.ContainsFunc(v.Rate, func(p Phase) bool { return p.Rate > 0 }) {
		return nil
	}
	for i := range v.Parallelism {
		idle := i >= len(v.Splits)
		for k := i; k < len(v.Splits); k += v.Parallelism {
			idle = idle || v.Splits[k].Share == 0
		}
		if idle {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// latestArrival is the last moment up to now at which some source's rate was above 0.
func (p *plan) latestArrival(now time.Duration) (latest time.Duration) {
	for _, v := range p.Vertices {
		if len(v.Inputs) == 0 && len(v.Rate) == 0 {
			return now
		}
		end := now
		for _, phase := range slices.Backward(v.Rate) {
			if phase.At <= now && phase.Rate > 0 {
				latest = max(latest, end)
				break
			}
			end = min(end, phase.At)
		}
	}
	return latest
}

func (p *plan) window(v Vertex, subtask int, members []int) *task.Window {
	w := v.Window
	if w == nil {
		return nil
	}
	return &task.Window{
		Every:         w.Every,
		Phase:         p.windowPhase(v),
		Timers:        p.keyedShare(v, w.Records, subtask, members),
		Cost:          max(1, w.Cost),
		Interruptible: w.Interruptible && p.Checkpointing.InterruptibleTimers && p.Policy.Persists,
		EventTime:     w.EventTime,
		Silent:        w.Silent,
	}
}

func (p *plan) bundle(v Vertex) *task.Bundle {
	if v.Bundle == nil {
		return nil
	}
	b := &task.Bundle{Keys: float64(v.Bundle.Keys), Cost: max(1, v.Bundle.Cost), Window: v.Bundle.Window}
	if !v.Bundle.Local && v.isKeyed() {
		b.Keys /= float64(v.Parallelism)
	}
	if p.isMiniBatch(v) {
		b.Size, b.Latency = p.Table.MiniBatchSize, p.Table.MiniBatchLatency
	} else if b.Window == 0 {
		b.Size = 1
	}
	return b
}

func (j Job) capacity(a *Async) int { return cmp.Or(a.Capacity, j.Table.LookupCapacity) }

func (j Job) callsOf(a *Async) *task.Calls {
	c := &task.Calls{Capacity: j.capacity(a), Ordered: a.Ordered, Latency: a.Latency, Spread: a.Spread}
	if a.Capacity == 0 {
		c.Ordered = !j.Table.LookupUnordered
	}
	return c
}

func (p *plan) calls(position int) *task.Calls {
	v := p.Vertices[position]
	a := v.Async
	if a == nil {
		return nil
	}
	c := p.callsOf(a)
	c.RecordSize = int64(v.RecordSize)
	if i := slices.IndexFunc(p.edges, func(e edge) bool { return e.To == position }); i >= 0 {
		c.RecordSize = p.edges[i].recordSize
	}
	return c
}
