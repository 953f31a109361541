package observation

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	// indexPrefix comes with pipeline.vertex-name-include-index-prefix. It is no part of an operator's name.
	indexPrefix = regexp.MustCompile(`^\[vertex-\d+\]`)
	// A short name is the chain's first operator, without its role, its number and its arguments.
	role      = regexp.MustCompile(`^(Source|Sink): `)
	tableScan = regexp.MustCompile(`^(?:\w+\(table=\[+(?:[^\]]*[,.] ?)?|\w+Source-[^. ]+\.[^. ]+\.)([^\],.]+)`)
	trimmings = regexp.MustCompile(`(?s)(\[\d+\]|\(.*| -> .*|: Writer.*)`)
	notInName = regexp.MustCompile(`[^\pL\pM\p{Nd}_-]+`)
	numeral   = regexp.MustCompile(`^[\d_-]+$`)
)

// namer gives each vertex a name of its own that can be typed in an override.
type namer map[string]bool

func (taken namer) name(label string) string {
	short := role.ReplaceAllString(indexPrefix.ReplaceAllString(label, ""), "")
	if table := tableScan.FindStringSubmatch(short); table != nil {
		short = table[1]
	}
	base := cmp.Or(Slug(trimmings.ReplaceAllString(short, "")), Slug(label), "vertex")
	if numeral.MatchString(base) { // a path would take it for an index
		base = "vertex-" + base
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	taken[name] = true
	return name
}

// Slug keeps the letters and digits of a text.
func Slug(text string) string {
	const longest = 48
	words := strings.Fields(notInName.ReplaceAllString(text, " "))
	return strings.Trim(fmt.Sprintf("%.*s", longest, strings.Join(words, "-")), "-")
}
