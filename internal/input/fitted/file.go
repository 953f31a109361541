package fitted

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Key is the scenario's field.
const Key = "fit"

// The limits bound the runs that a file can ask for.
const mostCandidates, mostUnknowns = 32, 100

// YAML writes the field. Go's escapes are all YAML's too.
func (f *Fit) YAML() string {
	var b strings.Builder
	b.WriteString("# The job beside this scenario's simulation. Under `values`, each column is a candidate that fits as well,\n" +
		"# and the first is this scenario. Correct a value above, not here: it then holds in every candidate.\n" + Key + ":\n  figures:")
	if len(f.Figures) == 0 {
		b.WriteString(" []")
	}
	for _, g := range f.Figures {
		vertex, write := "", kinds[g.Kind].write
		if g.Vertex != "" {
			vertex = ", vertex: " + strconv.Quote(g.Vertex)
		}
		fmt.Fprintf(&b, "\n    - {of: %s%s, observed: %s, simulated: %s, noise: %s}", g.Kind, vertex, write(g.Observed), write(g.Simulated), write(g.Noise))
	}
	if len(f.Unknowns) > 0 {
		b.WriteString("\n  unknowns:")
	}
	for _, u := range f.Unknowns {
		fmt.Fprintf(&b, "\n    - about: %q\n      ask: %q\n      values:", u.About, u.Ask)
		for _, row := range u.Rows {
			fmt.Fprintf(&b, "\n        %s: [%s]", row.Path, strings.Join(row.Values, ", "))
		}
	}
	if len(f.Unmeasured) > 0 {
		fmt.Fprintf(&b, "\n  unmeasured: [%s]", strings.Join(f.Unmeasured, ", "))
	}
	if s := f.Shortened; s != nil {
		fmt.Fprintf(&b, "\n  shortened: {from: %s, to: %s}", units.ExactDuration(s.From), units.ExactDuration(s.To))
	}
	if f.Checksums != "" {
		fmt.Fprintf(&b, "\n  checksums: %q", f.Checksums)
	}
	return b.String() + "\n"
}

const mend = "; import the job again, or delete `" + Key + "`"

// Read decodes the field. It gives nil for a scenario that has none.
func Read(n *yamlfile.Node, problems *problem.List) *Fit {
	if !n.Mapping(Key, []string{"figures", "unknowns", "unmeasured", "shortened", "checksums"}, problems) {
		return nil
	}
	f := Fit{Checksums: Checksums(n.Get("checksums").String()), Shortened: readShortening(n.Get("shortened"), problems)}
	for _, item := range items(n, "unmeasured", problems) {
		f.Unmeasured = append(f.Unmeasured, item.String())
	}
	for _, item := range items(n, "figures", problems) {
		if g, ok := readFigure(item, problems); ok {
			f.Figures = append(f.Figures, g)
		}
	}
	candidates := 0
	for i, item := range items(n, "unknowns", problems) {
		if i == mostUnknowns {
			problems.Errorf(item.Pos, "fit.unknowns: there are more than the limit of %d%s", mostUnknowns, mend)
			break
		}
		if u := readUnknown(item, &candidates, problems); len(u.Rows) > 0 {
			f.Unknowns = append(f.Unknowns, u)
		}
	}
	return &f
}

func readShortening(n *yamlfile.Node, problems *problem.List) *Shortening {
	const what = Key + ".shortened"
	if !n.Mapping(what, []string{"from", "to"}, problems) {
		return nil
	}
	from, _ := yamlfile.Parse(n.Get("from"), what+".from", units.ParseDuration, problems)
	to, _ := yamlfile.Parse(n.Get("to"), what+".to", units.ParseDuration, problems)
	if to <= 0 || from <= to {
		problems.Errorf(n.Pos, "%s: it needs `from` and a shorter `to`%s", what, mend)
		return nil
	}
	return &Shortening{from, to}
}

func items(n *yamlfile.Node, key string, problems *problem.List) []*yamlfile.Node {
	if list := n.Get(key); list.Expect(yamlfile.List, Key+"."+key, problems) {
		return list.Items
	}
	return nil
}

func readFigure(n *yamlfile.Node, problems *problem.List) (g Figure, ok bool) {
	const what = "fit.figures"
	if !n.Mapping(what, []string{"of", "vertex", "observed", "simulated", "noise"}, problems) {
		return g, false
	}
	g.Kind, g.Vertex = Kind(strings.ToLower(n.Get("of").String())), n.Get("vertex").String()
	if !g.Kind.Known() {
		problems.Errorf(n.Pos, "%s: `of` is %s, where one of %v belongs%s", what, units.Quote(string(g.Kind)), slices.Sorted(maps.Keys(kinds)), mend)
		return g, false
	}
	for i, key := range []string{"observed", "simulated", "noise"} {
		if n.Get(key) == nil {
			problems.Errorf(n.Pos, "%s: this one lacks `%s`%s", what, key, mend)
		}
		if *[]*float64{&g.Observed, &g.Simulated, &g.Noise}[i], ok = yamlfile.Parse(n.Get(key), what+"."+key, kinds[g.Kind].parse, problems); !ok {
			return g, false
		}
	}
	return g, true
}

// readUnknown holds each row to the number of candidates, which the first row sets.
func readUnknown(n *yamlfile.Node, candidates *int, problems *problem.List) (u Unknown) {
	const what = "fit.unknowns"
	if !n.Mapping(what, []string{"about", "ask", "values"}, problems) || !n.Get("values").Expect(yamlfile.Map, what+".values", problems) {
		return u
	}
	u.About, u.Ask = n.Get("about").String(), n.Get("ask").String()
	for _, e := range n.Get("values").Entries {
		if *candidates == 0 {
			*candidates = min(len(e.Value.Items), mostCandidates)
		}
		if len(e.Value.Items) != *candidates || *candidates == 0 {
			problems.Errorf(e.Pos, "%s: %s needs a list with one value for each candidate, of which there may be %d%s", what, units.Quote(e.Key), mostCandidates, mend)
			continue
		}
		row := Row{Path: e.Key}
		for _, value := range e.Value.Items {
			row.Values = append(row.Values, Spelling(value))
		}
		u.Rows = append(u.Rows, row)
	}
	return u
}

// Spelling is a value as a row has it.
func Spelling(value *yamlfile.Node) string {
	if value == nil || value.Is(yamlfile.Null) {
		return Null
	}
	return value.OneLine()
}
