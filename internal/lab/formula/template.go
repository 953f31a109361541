package formula

import (
	"errors"
	"strings"
)

// Template is text with ${formulas} in it. $${ stands for ${ itself.
type Template struct {
	Holes []Hole
	tail  string
}

// Hole is one formula of a [Template].
type Hole struct {
	*Formula
	Line   int // from 0
	before string
}

// CompileTemplate tells report of each faulty formula, by its line from 0, and
// stops when report returns false.
func CompileTemplate(text string, scope Scope, report func(line int, err error) bool) *Template {
	t := &Template{}
	var pending strings.Builder
	for line := 0; ; {
		before, rest, found := strings.Cut(text, "${")
		line += strings.Count(before, "\n")
		pending.WriteString(before)
		if !found {
			t.tail = pending.String()
			return t
		}
		if strings.HasSuffix(before, "$") {
			pending.WriteString("{")
			text = rest
			continue
		}
		source, after, closed := strings.Cut(rest, "}")
		if !closed {
			report(line, errors.New("this ${ is never closed; end the formula with }"))
			return t
		}
		if f, err := Compile(source, Any, scope); err == nil {
			t.Holes = append(t.Holes, Hole{f, line, pending.String()})
		} else if !report(line, err) {
			return t
		}
		pending.Reset()
		line, text = line+strings.Count(source, "\n"), after
	}
}

// Fill returns the text, with what spell makes of each hole.
func (t *Template) Fill(spell func(Hole) string) string {
	var b strings.Builder
	for _, h := range t.Holes {
		b.WriteString(h.before + spell(h))
	}
	return b.String() + t.tail
}
