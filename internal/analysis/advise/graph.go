package advise

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/guesses"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers that change the job's partitioners.

// mostVertices bounds the levers of each kind, on a job of many vertices.
const mostVertices = 3

func partitionKey(v model.Vertex, in model.Input) string {
	return "vertices." + v.Name + ".inputs." + in.From + ".partition"
}

func rebalance(v model.Vertex, in model.Input) change {
	return change{partitionKey(v, in), string(model.Rebalance), fmt.Sprintf("connect %s to %s with rebalance(), not %s", in.From, v.Name, in.Partition)}
}

const rebalanceCaveat = "Rebalancing sends records over the network, and gives up their order."

// mayRebalance is false for a keyed operator, and for a sink, which may write the updates
// of a key in their order. The edges inside a sink are its author's to choose.
func mayRebalance(job model.Job, v model.Vertex, in model.Input) bool {
	return !in.InSink && !hasSink(job, v) && !needsOrder(job, v, in.Partition == model.Hash)
}

// needsOrder follows forward edges, which hand on the records as the vertex got them. A
// sink behind them counts if its name shows updates, or if the job's author keyed the stream.
func needsOrder(job model.Job, v model.Vertex, keyed bool) bool {
	name := v.Name + " " + v.Label
	if keyedName.MatchString(name) || hasSink(job, v) && (keyed || updatesName.MatchString(name)) {
		return true
	}
	return slices.ContainsFunc(job.Vertices, func(to model.Vertex) bool {
		forward := slices.ContainsFunc(to.Inputs, func(in model.Input) bool { return in.From == v.Name && in.Partition == model.Forward })
		return forward && needsOrder(job, to, keyed)
	})
}

// partitioners are none for a SQL job. Its planner chooses them, and its changelogs
// are right only in the order of each key.
func (s *search) partitioners() []*lever {
	if isSQL(s.job) {
		return nil
	}
	var pointwise, skewed []*lever
	unsure := guesses.UnsureState(s.Source.Data)
	for i, v := range s.job.Vertices {
		forced := slices.ContainsFunc(s.now.why.Edges, func(e trace.JobEdge) bool { return e.To == i && e.Forced })
		if l := unforce(s.job, v); forced && len(l.settings) > 0 {
			pointwise = append(pointwise, l)
		}
		if l := unskew(s.job, v); len(l.settings) > 0 && !slices.Contains(unsure, v.Name) {
			skewed = append(skewed, l)
		}
	}
	if len(pointwise) > 1 {
		// A barrier may have to cross them all, so that none helps alone.
		all := *pointwise[0]
		var changes []change
		for _, l := range pointwise {
			changes = append(changes, l.settings[0].changes...)
		}
		all.name, all.settings = "unforce all", []setting{{title: "rebalance every forward and rescale edge", changes: changes}}
		pointwise = append(pointwise[max(0, len(pointwise)-mostVertices):], &all)
	}
	return append(pointwise, skewed[:min(len(skewed), mostVertices)]...)
}

// unforce rebalances a vertex's pointwise inputs, so that barriers may overtake on
// them. Whether anything else keeps them aligned shows in the trial's run.
func unforce(job model.Job, v model.Vertex) *lever {
	l := &lever{name: "unforce " + v.Name, tier: jobTier, needsUnaligned: true,
		caveats: lines(rebalanceCaveat)}
	var changes []change
	for _, in := range v.Inputs {
		if (in.Partition == model.Forward || in.Partition == model.Rescale) && mayRebalance(job, v, in) {
			changes = append(changes, rebalance(v, in))
		}
	}
	if len(changes) > 0 {
		l.add("rebalance the input of "+v.Name, changes...)
	}
	return l
}

// unskew leaves alone a vertex that may need its keys, as one with state does.
func unskew(job model.Job, v model.Vertex) *lever {
	l := &lever{name: "unskew " + v.Name, tier: jobTier,
		caveats: lines("Only if nothing from " + v.Name + " on needs a key's records together, or in order.")}
	if len(v.Inputs) != 1 || v.State.Total > 0 || v.Window != nil || v.Bundle != nil || !mayRebalance(job, v, v.Inputs[0]) {
		return l
	}
	if in := v.Inputs[0]; in.Partition == model.Hash && (in.Keys != nil || len(in.Weights) > 0 && slices.Min(in.Weights) < slices.Max(in.Weights)) {
		l.add("spread the input of "+v.Name+" evenly", rebalance(v, in))
	}
	return l
}

func feedsAnother(job model.Job, v model.Vertex) bool {
	return slices.ContainsFunc(job.Vertices, func(to model.Vertex) bool {
		return slices.ContainsFunc(to.Inputs, func(in model.Input) bool { return in.From == v.Name })
	})
}

var (
	sinkName = regexp.MustCompile(`(?i)sink|write|committer|upsert`)
	// These keep one value for each key, so the last write wins.
	updatesName = regexp.MustCompile(`(?i)upsert|update|changelog|cdc|jdbc|mysql|postgres|mongo|redis|hbase|cassandra|dynamo|elastic|opensearch|hudi|paimon`)
	// A short word must stand alone, so that "count" is not found in "account".
	keyedName = regexp.MustCompile(`(?i)keyed|key.?by|by.?key|group|window|session|aggregat|reduc|join|dedup|distinct|stateful|pattern|top.?n\b|` +
		`(\b|_)(agg|sum|count(er)?|min|max|(min|max)by|rank|cep|fold)(\b|_|\d)|(?-i:Cep|Agg|Rank|Count\b)`)
	// SQL's operators are numbered, as in Calc[2]. Older versions give their arguments, as in Calc(select=[a]).
	sqlName = regexp.MustCompile(`\S\[\d+\]|\w\(\w+=\[|\b(Calc|ChangelogNormalize|ConstraintEnforcer|SinkMaterializer|GroupAggregate)\b`)
)

// hasSink takes a vertex that feeds no other to end in one.
func hasSink(job model.Job, v model.Vertex) bool {
	return !feedsAnother(job, v) || v.Batch != nil || v.Committer || v.Commit > 0 || v.Guarantee != "" || v.TransactionTimeout > 0 || sinkName.MatchString(v.Name+" "+v.Label)
}

func isSQL(job model.Job) bool {
	return slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool {
		return v.Bundle != nil || v.Async != nil && v.Async.Capacity == 0 || sqlName.MatchString(v.Label)
	})
}
