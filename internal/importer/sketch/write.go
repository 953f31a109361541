package sketch

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

const legend = `# Imported from Flink. The comment after a value says how well it is known:
#   measured  read from Flink, or worked out from its counters
#   fitted    chosen so that the simulation behaves as the job did
#   guessed   Flink does not tell; correct it if you know better
#   stated    your own correction
#   unknown   not in what was read; the value only holds its place
#   default   not from the job
`

// order has the keys that come first, of any mapping. The others follow by the alphabet.
var order = strings.Fields(`flink-version duration parallelism max-parallelism slot-sharing-group taskmanagers cores partition weights
	rate backlog splits legacy every records keys capacity size latency total cost waiting selectivity window bundle async batch commit
	record-size state sync`)

func compareKeys(a, b string) int {
	rank := func(key string) uint { return uint(slices.Index(order, key)) } // the rest, at -1, are last
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		return cmp.Or(cmp.Compare(rank(x), rank(y)), cmp.Compare(x, y))
	})
}

// page is a scenario's text. It is written by hand, as no encoder lines comments up.
type page struct {
	bytes.Buffer
	values Values
	keys   map[Place][]string
}

func (p *page) write(indent string, at Place) {
	const commentColumn = 30
	keys, open := p.keys[at], ""
	slices.SortFunc(keys, compareKeys)
	for _, key := range keys {
		value, line := p.values[Path{at, key}], indent+key
		outer, inner, nested := strings.Cut(key, ".")
		switch {
		case key == "state.total" && !slices.ContainsFunc(keys, func(k string) bool { return k != key && strings.HasPrefix(k, "state.") }):
			line = indent + outer
		case nested && at != Config:
			if line = indent + "  " + inner; outer != open {
				fmt.Fprintf(p, "%s%s:\n", indent, outer)
			}
			open = outer
		}
		fmt.Fprintf(p, "%-*s  # %s\n", commentColumn, line+": "+value.Text, plain.Text(string(value.Mark)))
	}
}

// Text is the scenario's file.
func (s Sketch) Text() []byte {
	p := page{values: s.Values, keys: map[Place][]string{}}
	for path, value := range s.Values {
		if value.Mark != "" {
			p.keys[path.Place] = append(p.keys[path.Place], path.Key)
		}
	}
	p.WriteString(legend)
	for _, note := range s.Notes {
		p.WriteString("#\n")
		for line := range strings.Lines(layout.Paragraph("  ", note)) {
			p.WriteString("# " + strings.TrimLeft(line, " "))
		}
	}
	fmt.Fprintf(&p, "format: 1\nname: %s\ndescription: %s\n", Text(s.Name), Text(s.Description))
	p.write("", Top)
	p.WriteString("\ncluster:\n")
	p.write("  ", Cluster)
	p.WriteString("\n# The other options are at Flink's defaults, unless the job's code sets them, which Flink hides.\nconfig:\n")
	p.write("  ", Config)
	p.WriteString("\nvertices:")
	for _, v := range s.Vertices {
		fmt.Fprintf(&p, "\n  - name: %s\n", Text(v.Name))
		// The labels may take up half of the largest scenario, at four bytes a character.
		if room := yamlfile.MaxSize / 2 / 4 / len(s.Vertices); utf8.RuneCountInString(v.Label) > room {
			v.Label = fmt.Sprintf("%.*s...", room, v.Label)
		}
		if v.Label != v.Name && v.Label != "" {
			fmt.Fprintf(&p, "    label: %s\n", Text(v.Label))
		}
		if p.write("    ", v.Place); len(v.Inputs) > 0 {
			p.WriteString("    inputs:\n")
		}
		for _, in := range v.Inputs {
			fmt.Fprintf(&p, "      - from: %s\n", Text(in.From))
			p.write("        ", in.Place)
		}
	}
	return p.Bytes()
}

var (
	plainWord = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// Text keeps Flink's names text. Go's escapes are all YAML's too.
func Text(s string) string {
	if plainWord.MatchString(s) && !yamlWord.MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}
