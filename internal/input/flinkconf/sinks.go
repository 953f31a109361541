package flinkconf

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Sink is a table that a SQL script inserts into.
type Sink struct {
	Table string
	// Connector is the table's own, or else the type of its catalog. upsert-kafka is "kafka".
	Connector string
	// Guarantee is "" for any connector but Kafka's.
	Guarantee Guarantee
	// TransactionTimeout is 0 if the script does not state it.
	TransactionTimeout time.Duration
	Pos                problem.Pos // of the statement that creates the table, or else of the one that inserts
}

// Guarantee is a Kafka sink's delivery guarantee.
type Guarantee string

// The guarantees.
const (
	ExactlyOnce Guarantee = "exactly-once"
	AtLeastOnce Guarantee = "at-least-once"
	NoGuarantee Guarantee = "none"
)

var (
	sqlName   = "((?:`[^`]*`|[\\w.$-])+)"
	sqlCreate = regexp.MustCompile(`(?i)^(?:create\s+(?:or\s+replace\s+|temporary\s+)?|replace\s+)(table|catalog)\s+(?:if\s+not\s+exists\s+)?` + sqlName)
	sqlAlter  = regexp.MustCompile(`(?i)^alter\s+table\s+(?:if\s+exists\s+)?` + sqlName + `\s+set\b`)
	sqlUse    = regexp.MustCompile(`(?i)^use\s+catalog\s+` + sqlName)
	// sqlInsert also matches the table's hint, as in /*+ OPTIONS('sink.parallelism' = '2') */.
	sqlInsert = regexp.MustCompile(`(?is)\binsert\s+(?:into|overwrite)\s+` + sqlName + `\s*(/\*\+.*?\*/)?`)
	// The next two match what follows a table's columns or options.
	sqlLike   = regexp.MustCompile(`(?is)\)\s*like\s+` + sqlName + `\s*(\([\w\s]*\))?$`)
	sqlAs     = regexp.MustCompile(`(?i)'\s*\)\s*as\s*\(?\s*(select|with)\b`)
	sqlOption = regexp.MustCompile(`'([\w.-]+)'\s*=\s*'((?:[^']|'')*)'`)
	sqlApart  = regexp.MustCompile(`(?i)excluding\s+(all|options)`)
)

// table is the options of a table or of a catalog.
type table struct {
	options map[string]string
	pos     problem.Pos
}

// with returns the table with the options that text holds laid over its own.
func (t table) with(text string) table {
	options := map[string]string{}
	maps.Copy(options, t.options)
	for _, option := range sqlOption.FindAllStringSubmatch(text, MaxSettings) {
		options[strings.ToLower(option[1])] = javaTrim(option[2])
	}
	maps.DeleteFunc(options, func(key, _ string) bool { return !slices.Contains(sinkOptions, key) })
	t.options = options
	return t
}

const (
	guaranteeKey    = "sink.delivery-guarantee"
	oldGuaranteeKey = "sink.semantic"
	timeoutKey      = "properties.transaction.timeout.ms"
)

var sinkOptions = []string{"connector", "type", guaranteeKey, oldGuaranteeKey, timeoutKey}

// sinksOf returns the tables that a script inserts into, each once, if their connector is known.
func sinksOf(script []statement, problems *problem.List) []Sink {
	unquote := func(name string) []string { return strings.Split(strings.ReplaceAll(name, "`", ""), ".") }
	last := func(name string) string { return unquote(name)[len(unquote(name))-1] }
	tables, catalogs, current := map[string]table{}, map[string]table{}, ""
	var sinks []Sink
	seen := map[Sink]bool{}
	insert := func(name, hint string, at problem.Pos) {
		t, catalog := tables[last(name)], current
		if path := unquote(name); len(path) == 3 {
			catalog = path[0]
		}
		t.pos = cmp.Or(t.pos, at)
		connector := cmp.Or(t.options["connector"], catalogs[catalog].options["type"])
		if sink := t.with(hint).sink(last(name), connector, problems); connector != "" && !seen[sink] {
			sinks, seen[sink] = append(sinks, sink), true
		}
	}
	for _, s := range script {
		switch created := sqlCreate.FindStringSubmatch(s.text); {
		case created == nil:
		case strings.EqualFold(created[1], "catalog"):
			catalogs[unquote(created[2])[0]] = table{}.with(s.text)
		default:
			t := table{pos: s.pos}
			if like := sqlLike.FindStringSubmatch(s.text); like != nil && !sqlApart.MatchString(like[2]) {
				t.options = tables[last(like[1])].options
			}
			if tables[last(created[2])] = t.with(s.text); sqlAs.MatchString(s.text) {
				insert(created[2], "", s.pos)
			}
		}
		if altered := sqlAlter.FindStringSubmatch(s.text); altered != nil {
			tables[last(altered[1])] = tables[last(altered[1])].with(s.text)
		}
		if used := sqlUse.FindStringSubmatch(s.text); used != nil {
			current = unquote(used[1])[0]
		}
		for _, into := range sqlInsert.FindAllStringSubmatch(s.text, -1) {
			insert(into[1], into[2], s.pos)
		}
	}
	if len(sinks) > 0 {
		return sinks
	}
	// The inserts may be in another script. A table that asks for a guarantee is meant to be written to.
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if options := tables[name].options; options[guaranteeKey]+options[oldGuaranteeKey] != "" {
			insert(name, "", problem.Pos{})
		}
	}
	return sinks
}

func (t table) sink(name, connector string, problems *problem.List) Sink {
	s := Sink{Table: name, Connector: strings.TrimPrefix(strings.ToLower(connector), "upsert-"), Pos: t.pos}
	if s.Connector != "kafka" {
		return s
	}
	// The connector lets the old key win.
	stated := cmp.Or(t.options[oldGuaranteeKey], t.options[guaranteeKey], string(AtLeastOnce))
	for _, g := range []Guarantee{ExactlyOnce, AtLeastOnce, NoGuarantee} {
		if lettersOnly(stated) == lettersOnly(string(g)) {
			s.Guarantee = g
		}
	}
	if s.Guarantee == "" {
		s.Guarantee = ExactlyOnce // the one that can lose data
		problems.Warnf(t.pos, "the delivery guarantee of %s, %s, is taken to be exactly-once; write exactly-once, at-least-once or none", units.Quote(name), units.Quote(stated))
	}
	if text, set := t.options[timeoutKey]; set {
		if ms, err := strconv.ParseInt(text, 10, 32); err == nil && ms > 0 {
			s.TransactionTimeout = time.Duration(ms) * time.Millisecond
		} else {
			problems.Warnf(t.pos, "the transaction timeout of %s is unknown, since Kafka would refuse %s; write milliseconds, in digits", units.Quote(name), units.Quote(text))
		}
	}
	return s
}
