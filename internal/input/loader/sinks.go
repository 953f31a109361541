package loader

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/model"
)

// placeSinks tells the vertices what a SQL script says of its sinks. A config file's
// job, which has no vertices, gets one for each sink.
func (l *loader) placeSinks(job *model.Job, root *yamlfile.Node) {
	var sinks []flinkconf.Sink
	for _, conf := range l.confs {
		sinks = append(sinks, conf.Sinks...)
	}
	// Where sinks share a vertex, the last one counts. That must be the one that can lose data first.
	slices.SortStableFunc(sinks, func(a, b flinkconf.Sink) int { return cmp.Compare(patience(b), patience(a)) })
	for _, sink := range sinks {
		// The table of hazards knows a connector by this operator's name.
		operator := sink.Connector + " sink"
		if l.optionsOnly {
			job.Vertices = append(job.Vertices, model.Vertex{Name: operator, Guarantee: model.Guarantee(sink.Guarantee), TransactionTimeout: sink.TransactionTimeout})
			continue
		}
		i, named := vertexOf(sink, job.Vertices)
		if i < 0 || l.budget.spent() {
			return
		}
		l.budget.spend(len(job.Vertices))
		v, written := &job.Vertices[i], root.Get("vertices").Items[i]
		byFlag := func(key string) bool { return written.Get(key) != nil && written.Get(key).Pos.Line == 0 }
		once := sink.Guarantee == flinkconf.ExactlyOnce
		if (once || sink.Guarantee == "") && !strings.HasSuffix(v.Label, operator) {
			v.Label = strings.TrimPrefix(v.Label+" -> "+operator, " -> ")
		}
		// A guess at the vertex must not take away a transaction that the scenario states.
		if sink.Guarantee != "" && !byFlag("delivery-guarantee") && (once || named || v.Guarantee == "" && v.TransactionTimeout == 0) {
			v.Guarantee = model.Guarantee(sink.Guarantee)
		}
		if once && sink.TransactionTimeout > 0 && !byFlag("transaction-timeout") {
			v.TransactionTimeout = sink.TransactionTimeout
		}
	}
}

// patience is how long a sink's transaction may stay open.
func patience(sink flinkconf.Sink) time.Duration {
	if sink.Guarantee != flinkconf.ExactlyOnce {
		return math.MaxInt64
	}
	return cmp.Or(sink.TransactionTimeout, math.MaxInt64-1)
}

// vertexOf finds the vertex that is named after a sink's table, as Flink's "orders[3]: Writer" is.
// Failing that it takes the last one that commits, or else the last of all.
func vertexOf(sink flinkconf.Sink, vertices []model.Vertex) (index int, named bool) {
	index = len(vertices) - 1
	commits := false
	for i, v := range slices.Backward(vertices) {
		operators := strings.FieldsFunc(v.Label, func(r rune) bool { return strings.ContainsRune(" (,.:[", r) })
		writes := len(v.Inputs) > 0 || v.Committer
		if writes && (v.Name == sink.Table || slices.Contains(operators, sink.Table) && sinkOperator.MatchString(v.Label)) {
			return i, true
		}
		if v.Committer && !commits {
			index, commits = i, true
		}
	}
	return index, false
}

var sinkOperator = regexp.MustCompile(`(?i)writer|committer|sink`)
