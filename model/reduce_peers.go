package model

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/sim"
)

// waitsVary reports whether a barrier can wait for more than a queue of equal records.
func (v Vertex) waitsVary() bool {
	return v.Batch != nil || v.Bundle != nil || v.Async != nil || v.CostDistribution == Exponential
}

// peers returns the [task.Peers] of each simulated subtask of a vertex, or nil where it needs
// none.
func (p *plan) peers(position int) []*task.Peers {
	classes, v := p.Members[p.First[position]:p.First[position+1]], p.Vertices[position]
	peers := make([]*task.Peers, len(classes))
	if p.reduction == nil || !v.waitsVary() {
		return peers
	}
	alike := map[int][]int{} // classes, by their group
	groupOf := func(class int) int { return p.reduction.alike[p.Real.First[position]+classes[class][0]] }
	for class := range classes {
		alike[groupOf(class)] = append(alike[groupOf(class)], class)
	}
	byChance, rounds := p.getsRecordsByChance(position), 0
	for _, e := range p.edges {
		if e.To == position && e.partition == Rebalance {
			rounds += p.Vertices[e.From].Parallelism
		}
	}
	for class := range classes {
		group := alike[groupOf(class)]
		var indexes []int
		for _, other := range group {
			indexes = append(indexes, classes[other]...)
		}
		if len(indexes) > len(group) {
			// Along a forward edge, the slowest of one vertex is seldom that of the next.
			turn := (slices.Index(group, class) + position) % len(group)
			peers[class] = &task.Peers{Indexes: indexes, Turn: turn, Turns: len(group), ByChance: byChance, Rounds: rounds, Unflushed: p.unflushed(position)}
		}
	}
	return peers
}

// getsRecordsByChance reports whether random routing gives equal subtasks of a vertex different
// numbers of records.
func (p *plan) getsRecordsByChance(position int) bool {
	seen := make([]bool, len(p.Vertices))
	var visit func(to int) bool
	visit = func(to int) bool {
		if seen[to] {
			return false
		}
		seen[to] = true
		return slices.ContainsFunc(p.edges, func(e edge) bool {
			return e.To == to && (e.byChance() || e.Pointwise && visit(e.From))
		})
	}
	return visit(position)
}

// unflushed is how long, on average, the senders have gathered records when a barrier flushes
// them. A vertex gets those records together with the barrier. A window's results come in rare
// bursts, so they do not count.
func (p *plan) unflushed(position int) time.Duration {
	steady := func(e edge) bool { return e.To == position && p.Vertices[e.From].Selectivity > 0 }
	if !p.Buffers.TimeoutEnabled || !slices.ContainsFunc(p.edges, steady) {
		return 0
	}
	return p.Buffers.Timeout / 2
}

// barging is the chance that a legacy source takes its lock again before a waiting trigger does. A
// checkpoint waits for the subtask that wins most often in a row, and that row grows with the
// harmonic number of the subtasks. A reduced run has fewer subtasks, so it needs a higher chance
// for the same wait. The chance does not change the throughput.
func (p *plan) barging(position int) float64 {
	harmonic := func(n int) float64 { return sim.Log(float64(n)+0.5) + 0.5772 }
	reached := harmonic(p.Of(position).Len()) / harmonic(p.Vertices[position].Parallelism)
	for _, e := range p.edges {
		if e.From == position && !e.Pointwise && e.partition != Broadcast { // to wait for a lump takes longer already
			reached *= max(1, float64(p.Vertices[e.To].Parallelism)/float64(int64(p.Of(e.To).Len())*e.coarse.pieces))
		}
	}
	if reached >= 1 {
		return barging
	}
	return sim.Exp(float64(sim.Log(barging) * reached))
}
