package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
)

// metrics are a vertex's metrics at the two ends of the time that its counters cover.
type metrics struct {
	now, before dump.Metrics
	sampled     bool // else the counters start from 0, and before is empty
	span        seconds
}

// newMetrics takes the span from the metrics' own timers where it can, as they
// may be of a later moment than the counters.
func newMetrics(now, before dump.Metrics, sampled bool, v *vertex) metrics {
	m := metrics{now, before, sampled, 1}
	var total float64
	for _, timer := range []string{"accumulateBusyTimeMs", "accumulateIdleTimeMs", "accumulateBackPressuredTimeMs"} {
		part := m.rate(timer)
		if !part.Known {
			total = 0
			break
		}
		total += part.Value
	}
	if m.span = total / 1000 / v.parallelism(); m.span <= 0 {
		m.span = v.mean(span)
	}
	return m
}

// change is by how much a metric rises in a second, over all subtasks. It needs a sample.
func (m metrics) change(id string) dump.Optional {
	now, before := m.now.Find(id), m.before.Find(id)
	from, to := firstKnown(before.Sum, before.Value), firstKnown(now.Sum, now.Value)
	return dump.Optional{Value: ratio(to.Value-from.Value, m.span), Known: from.Known && to.Known && m.span > 0}
}

// rate is the change of a counter, which without a sample is its mean since the start.
func (m metrics) rate(id string) dump.Optional {
	if m.sampled {
		change := m.change(id)
		return dump.Optional{Value: max(0, change.Value), Known: change.Known && change.Value >= 0}
	}
	now := m.now.Find(id)
	total := firstKnown(now.Sum, now.Value)
	return dump.Optional{Value: ratio(total.Value, m.span), Known: total.Known && m.span > 0}
}

// operator is one in a vertex's chain.
type operator struct {
	name string
	// in and out are records a second, over all subtasks.
	in, out dump.Optional
}

// notInMetric has the characters that Flink replaces in the name of a metric.
var notInMetric = strings.NewReplacer(" ", "_", ".", "_", ":", "_", ",", "_")

// metric is the ID of one of an operator's metrics.
func (o operator) metric(name string) string {
	const longestName = 80
	return notInMetric.Replace(fmt.Sprintf("%.*s", longestName, o.name)) + "." + name
}

// operatorNames splits a vertex's name, such as "A -> (B, C -> D)". Other brackets
// than those around branches belong to an operator's name.
func operatorNames(label string) (names []string) {
	const most = 200
	start, branches, brackets := 0, 0, 0
	cut := func(end, next int) {
		if end > start {
			names = append(names, label[start:end])
		}
		start = next
	}
	for i := 0; i < len(label) && len(names) < most; i++ {
		switch rest := label[i:]; {
		case i < start:
		case rest[0] == '(' && i == start && i > 0:
			branches, start = branches+1, i+1
		case rest[0] == '(':
			brackets++
		case rest[0] == ')' && brackets > 0:
			brackets--
		case brackets > 0:
		case rest[0] == ')' && branches > 0:
			branches--
			cut(i, i+1)
		case strings.HasPrefix(rest, " -> "):
			cut(i, i+len(" -> "))
		case branches > 0 && strings.HasPrefix(rest, ", "):
			cut(i, i+len(", "))
		}
	}
	cut(len(label), 0)
	if len(names) == 0 {
		return []string{label}
	}
	return names
}

// readChain reads the operators' own metrics, which see inside the chain.
func (v *vertex) readChain(now, earlier *dump.Reading, index int) {
	var before dump.Vertex
	if earlier != nil {
		before = earlier.Vertices[index]
	}
	v.metrics = newMetrics(now.Vertices[index].Metrics, before.Metrics, earlier != nil, v)
	v.eachSubtask = metrics{now.Vertices[index].EachSubtask, before.EachSubtask, earlier != nil, v.metrics.span}
	for _, name := range operatorNames(v.label) {
		o := operator{name: name}
		o.in, o.out = v.metrics.rate(o.metric("numRecordsIn")), v.metrics.rate(o.metric("numRecordsOut"))
		v.operators = append(v.operators, o)
	}
}

func (v *vertex) head() operator { return v.operators[0] }

// hasNamed reports whether the name of one of the chain's operators matches.
func (v *vertex) hasNamed(name *regexp.Regexp) bool {
	return slices.ContainsFunc(v.operators, func(o operator) bool { return name.MatchString(o.name) })
}

func (v *vertex) has(o operator, metric string) bool {
	return v.metrics.now.Find(o.metric(metric)).Sum.Known
}

// countHandled finds the records that each subtask's cost is for. A source's own
// operator counts those that a chained filter drops, and those of a chain with no output.
func (v *vertex) countHandled() {
	all, sent := v.head().out, v.total(written)
	for i := range v.subtasks {
		s := &v.subtasks[i]
		own := v.eachSubtask.rate(fmt.Sprintf("%d.%s", i, v.head().metric("numRecordsOut")))
		switch {
		case !v.isSource():
			s.handled = s.read
		case v.finished || all.Value == 0 || near(all.Value, sent, 0.02, 0):
			s.handled = s.written
		case own.Known:
			s.handled = own.Value
		case sent > 0:
			s.handled = all.Value * s.written / sent
		default:
			s.handled = all.Value / v.parallelism()
		}
	}
}
