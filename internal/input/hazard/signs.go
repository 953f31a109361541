package hazard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/model"
)

// A sign is what a vertex shows of a connector or a partitioner.
type sign func(model.Vertex) bool

var (
	// Flink's own sinks end their operators' names so: "orders: Writer", "orders: Global Committer".
	sinkV2 = operator(`: (writer|(global )?committer)\b`)
	// Paimon's are "Writer : orders" and "Global Committer : orders".
	paimon = either(except(operator(`global ?committer`), operator(`: global committer`)), sinkOf("paimon"))
	// committerHead is a chain that starts inside a sink, after the writer.
	committerHead = except(operator(`: ((global )?committer|compactor)`), operator(`: writer\b`))
)

var separators = strings.NewReplacer("-", " ", "_", " ")

// operator looks for a pattern in a vertex's name and label. They are in lower
// case for that, with a blank for each - and _. The pattern must start a word.
func operator(pattern string) sign {
	if !strings.HasPrefix(pattern, ":") {
		pattern = `\b(?:` + pattern + `)`
	}
	re := regexp.MustCompile(pattern)
	return func(v model.Vertex) bool { return re.MatchString(words(v)) }
}

func words(v model.Vertex) string {
	return separators.Replace(strings.ToLower(v.Name + "\n" + v.Label))
}

// notASink matches an operator that reads, up to the next one of its chain.
var notASink = regexp.MustCompile(`[^>\n]*(source|consumer|reader|lookup)[^>\n]*`)

var testSink = regexp.MustCompile(`\b(print|discarding|blackhole)`)

// sinkOf finds a vertex that its author named after the system that it writes to.
// A source counts only if a sink is chained to it.
func sinkOf(system string) sign {
	named, writes := regexp.MustCompile(system), operator(`\w*(sink|writer|producer)`)
	return func(v model.Vertex) bool {
		// A chain is named after its source. That name says nothing of the sink if the
		// label shows that the chain reads from the system, or that it only prints.
		label := words(model.Vertex{Label: v.Label})
		reads := slices.ContainsFunc(notASink.FindAllString(label, -1), named.MatchString)
		if len(v.Inputs) == 0 && (reads || testSink.MatchString(label)) && !writes(model.Vertex{Name: v.Name}) {
			v.Name = ""
		}
		return named.MatchString(notASink.ReplaceAllString(words(v), "")) && (len(v.Inputs) > 0 || writes(v))
	}
}

func inputBy(partitions ...model.Partition) sign {
	return func(v model.Vertex) bool {
		return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return slices.Contains(partitions, in.Partition) })
	}
}

func inSink(v model.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.InSink })
}

func commits(v model.Vertex) bool { return v.Committer }

func interruptible(v model.Vertex) bool { return v.Window != nil && v.Window.Interruptible }

func either(a, b sign) sign { return func(v model.Vertex) bool { return a(v) || b(v) } }
func both(a, b sign) sign   { return func(v model.Vertex) bool { return a(v) && b(v) } }
func except(a, b sign) sign { return func(v model.Vertex) bool { return a(v) && !b(v) } }

// nameIn names what shows the sign. A chain is named after its first operator,
// which would puzzle the reader where the sign is a sink at its end.
func (shows sign) nameIn(v model.Vertex) string {
	names := append([]string{v.Name}, strings.Split(v.Label, " -> ")...)
	i := slices.IndexFunc(names, func(name string) bool {
		part := v
		part.Name, part.Label = name, ""
		return shows(part)
	})
	return names[max(0, i)]
}
