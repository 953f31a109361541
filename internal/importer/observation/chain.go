package observation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
)

// Metrics are a vertex's metrics at the two ends of the time that its counters cover.
type Metrics struct {
	Now, Before dump.Metrics
	Sampled     bool // else the counters start from 0, and Before is empty
	Span        num.Seconds
}

// newMetrics takes the span from the metrics' own timers where it can, as they
// may be of a later moment than the counters.
func newMetrics(now, before dump.Metrics, sampled bool, v *Vertex) Metrics {
	m := Metrics{now, before, sampled, 1}
	var total float64
	for _, timer := range []string{"accumulateBusyTimeMs", "accumulateIdleTimeMs", "accumulateBackPressuredTimeMs"} {
		part := m.Rate(timer)
		if !part.Known {
			total = 0
			break
		}
		total += part.Value
	}
	if m.Span = total / 1000 / v.Parallelism(); m.Span <= 0 {
		m.Span = v.Mean(Span)
	}
	return m
}

// Change is by how much a metric rises in a second, over all subtasks. It needs a sample.
func (m Metrics) Change(id string) dump.Optional {
	now, before := m.Now.Find(id), m.Before.Find(id)
	from, to := num.FirstKnown(before.Sum, before.Value), num.FirstKnown(now.Sum, now.Value)
	return dump.Optional{Value: num.Ratio(to.Value-from.Value, m.Span), Known: from.Known && to.Known && m.Span > 0}
}

// Rate is the change of a counter, which without a sample is its mean since the start.
func (m Metrics) Rate(id string) dump.Optional {
	if m.Sampled {
		change := m.Change(id)
		return dump.Optional{Value: max(0, change.Value), Known: change.Known && change.Value >= 0}
	}
	now := m.Now.Find(id)
	total := num.FirstKnown(now.Sum, now.Value)
	return dump.Optional{Value: num.Ratio(total.Value, m.Span), Known: total.Known && m.Span > 0}
}

// Operator is one in a vertex's chain.
type Operator struct {
	Name string
	// In and Out are records a second, over all subtasks.
	In, Out dump.Optional
	// Last says that no other follows it in its branch of the chain.
	Last bool
}

// notInMetric has the characters that Flink replaces in the name of a metric.
var notInMetric = strings.NewReplacer(" ", "_", ".", "_", ":", "_", ",", "_")

// Metric is the ID of one of an operator's metrics.
func (o Operator) Metric(name string) string {
	const longestName = 80
	return notInMetric.Replace(fmt.Sprintf("%.*s", longestName, o.Name)) + "." + name
}

// chainOf splits a vertex's name, such as "A -> (B, C -> D)". Other brackets
// than those around branches belong to an operator's name.
func chainOf(label string) (chain []Operator) {
	const most, arrow = 200, " -> "
	start, branches, brackets := 0, 0, 0
	cut := func(end, next int) {
		if end > start {
			chain = append(chain, Operator{Name: label[start:end], Last: next-end != len(arrow)})
		}
		start = next
	}
	for i := 0; i < len(label) && len(chain) < most; i++ {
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
		case strings.HasPrefix(rest, arrow):
			cut(i, i+len(arrow))
		case branches > 0 && strings.HasPrefix(rest, ", "):
			cut(i, i+len(", "))
		}
	}
	cut(len(label), 0)
	if len(chain) == 0 {
		return []Operator{{Name: label, Last: true}}
	}
	return chain
}

// readChain reads the operators' own metrics, which see inside the chain.
func (v *Vertex) readChain(now, earlier *dump.Reading, index int) {
	var before dump.Vertex
	if earlier != nil {
		before = earlier.Vertices[index]
	}
	v.Metrics = newMetrics(now.Vertices[index].Metrics, before.Metrics, earlier != nil, v)
	v.EachSubtask = Metrics{now.Vertices[index].EachSubtask, before.EachSubtask, earlier != nil, v.Metrics.Span}
	of := func(id string) num.Seconds {
		return v.Metrics.Now.Find("mailboxLatencyMs_"+id).Sum.Value / 1000 / v.Parallelism()
	}
	v.Mailbox = Mailbox{v.Metrics.Now.Find("mailboxLatencyMs_mean").Sum.Known, of("mean"), of("median"), of("p75"), of("p90"), of("max")}
	for _, o := range chainOf(indexPrefix.ReplaceAllString(v.Label, "")) {
		o.In, o.Out = v.Metrics.Rate(o.Metric("numRecordsIn")), v.Metrics.Rate(o.Metric("numRecordsOut"))
		v.Operators = append(v.Operators, o)
	}
}

// Head is the chain's first operator.
func (v *Vertex) Head() Operator { return v.Operators[0] }

// HasNamed reports whether the name of one of the chain's operators matches.
func (v *Vertex) HasNamed(name *regexp.Regexp) bool {
	return slices.ContainsFunc(v.Operators, func(o Operator) bool { return name.MatchString(o.Name) })
}

// Has reports whether an operator has a metric.
func (v *Vertex) Has(o Operator, metric string) bool {
	return v.Metrics.Now.Find(o.Metric(metric)).Sum.Known
}

// countHandled finds the records that each subtask's cost is for. A source's own
// operator counts those that a chained filter drops, and those of a chain with no output.
func (v *Vertex) countHandled() {
	all, sent := v.Head().Out, v.Total(Written)
	for i := range v.Subtasks {
		s := &v.Subtasks[i]
		own := v.EachSubtask.Rate(fmt.Sprintf("%d.%s", i, v.Head().Metric("numRecordsOut")))
		switch {
		case !v.IsSource():
			s.Handled = s.Read
		case v.Finished || all.Value == 0 || num.Near(all.Value, sent, 0.02, 0):
			s.Handled = s.Written
		case own.Known:
			s.Handled = own.Value
		case sent > 0:
			s.Handled = all.Value * s.Written / sent
		default:
			s.Handled = all.Value / v.Parallelism()
		}
	}
}
