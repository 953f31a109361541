package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`([^`\n]+)`")
	word        = regexp.MustCompile(`[\w-]+`)
)

type page struct {
	name, text string
	// code is its fenced blocks, and all else that it has in backticks.
	code string
}

func newPage(name, text string) page {
	code := append(matches(fencedBlock, 2, text), matches(codeSpan, 1, fencedBlock.ReplaceAllString(text, ""))...)
	return page{name, text, strings.Join(code, "\n")}
}

// matches gives one group of each match.
func matches(pattern *regexp.Regexp, group int, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[group])
	}
	return found
}

func hasWord(text, name string) bool {
	return strings.Contains(text, name) && regexp.MustCompile(`(^|[^\w-])`+regexp.QuoteMeta(name)+`($|[^\w-])`).MatchString(text)
}

// shows reports whether the release's docs have a name in their code.
func (c comparison) shows(name string) bool {
	return slices.ContainsFunc(c.pages, func(p page) bool { return hasWord(p.code, name) })
}
