package flinkconf

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// This file turns a shell script into commands of words. Nothing is run, and no
// environment or other file is read: a variable has a value only if the script
// itself assigns one. The library's own expansion is not used, since it looks up
// users and files, and has no bound on the size of its result.

// word is one word of a command, without its quotes.
type word struct {
	text string
	pos  problem.Pos
	// unknown says that text still holds a variable or a command's output, as it was written.
	unknown bool
	// uncertain says that text holds a variable's default, or a value that is assigned under a condition.
	uncertain bool
}

const (
	// maxExpanded bounds the bytes that a file's variables add, each word counting for wordCost more.
	maxExpanded = 4 * yamlfile.MaxSize
	wordCost    = 32
	// maxScript bounds a script's size, and with it how deep the parser recurses.
	maxScript = 256 << 10
)

// shell follows the assignments of one script.
type shell struct {
	*reader
	source    string
	lines     lineNumbers
	variables map[string][]word // a variable that is no array has one word
	commands  [][]word
}

// commands returns the simple commands of a script, in the order in which they stand.
func (r *reader) commands(lines lineNumbers, text string) ([][]word, error) {
	if len(text) > maxScript {
		return nil, errors.New("the script is larger than the limit of 256 KiB")
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, err
	}
	sh := &shell{reader: r, source: text, lines: lines, variables: map[string][]word{}}
	sh.walk(script, false)
	return sh.commands, nil
}

// interpolate fills in a Compose file's ${NAME:-default}, whose grammar is the shell's.
func (r *reader) interpolate(at problem.Pos, text string) word {
	if len(text) <= maxScript {
		if parsed, err := syntax.NewParser().Document(strings.NewReader(text)); err == nil && parsed != nil {
			sh := &shell{reader: r, source: text, lines: lineNumbers{at, true}}
			return sh.join(parsed)
		}
	}
	return word{text: text, pos: at, unknown: true}
}

func (sh *shell) walk(root syntax.Node, conditional bool) {
	syntax.Walk(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.BinaryCmd, *syntax.ForClause, *syntax.WhileClause:
			if !conditional {
				sh.walk(n, true)
				return false
			}
		case *syntax.Assign:
			sh.assign(n, conditional)
		case *syntax.CallExpr:
			var command []word
			for _, arg := range n.Args {
				command = append(command, sh.fields(arg)...)
			}
			// With `docker run -e NAME`, a container gets the shell's own variable.
			for i, w := range command {
				if value := sh.variables[propertiesVariable]; w.text == propertiesVariable && len(value) == 1 {
					command[i].add(word{text: "="})
					for _, v := range sh.spend(value) {
						command[i].add(v)
					}
				}
			}
			if len(command) > 0 {
				sh.commands = append(sh.commands, command)
			}
		}
		return true
	})
}

func (sh *shell) assign(a *syntax.Assign, conditional bool) {
	if a.Name == nil || a.Naked {
		return
	}
	var value []word
	if a.Append {
		value = append(value, sh.spend(sh.variables[a.Name.Value])...)
	}
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			value = append(value, sh.fields(element.Value)...)
		}
	} else if a.Value != nil {
		if len(value) == 0 {
			value = []word{{pos: sh.at(a)}}
		}
		value[0].add(sh.join(a.Value))
	}
	for i := range value {
		// What a condition only appends leaves the earlier words as they were.
		value[i].uncertain = value[i].uncertain || conditional && (a.Array == nil || !a.Append || i >= len(sh.variables[a.Name.Value]))
	}
	sh.variables[a.Name.Value] = value
}

func (w *word) add(more word) {
	w.text += more.text
	w.unknown, w.uncertain = w.unknown || more.unknown, w.uncertain || more.uncertain
}

func (sh *shell) at(n syntax.Node) problem.Pos { return sh.lines.of(max(int(n.Pos().Line()), 1) - 1) }

// expand counts bytes that the file holds only once, but uses again. It reports
// whether there is room for them.
func (r *reader) expand(bytes int) bool {
	if r.expanded += bytes; r.expanded > maxExpanded {
		r.problems.Errorf(problem.Pos{File: r.name}, "its variables expand the file past the limit of 4 MiB")
	}
	return r.expanded <= maxExpanded
}

// spend returns words, or nothing once the file's variables have added too much.
func (sh *shell) spend(words []word) []word {
	for _, w := range words {
		if !sh.expand(len(w.text) + wordCost) {
			return nil
		}
	}
	return words
}

// fields expands a word as a command's argument. One that is only an array, or only
// a variable without quotes, becomes several.
func (sh *shell) fields(w *syntax.Word) []word {
	if w == nil {
		return nil
	}
	parts, quoted := w.Parts, false
	if q, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 && len(q.Parts) == 1 {
		parts, quoted = q.Parts, true
	}
	p, ok := parts[0].(*syntax.ParamExp)
	if !ok || len(parts) > 1 || quoted && p.Index == nil {
		return []word{sh.join(w)}
	}
	value := sh.parameter(p)
	if quoted {
		return value
	}
	var split []word
	for _, v := range value {
		at := v.pos
		for line := range strings.Lines(v.text) {
			for _, text := range strings.Fields(line) {
				split = append(split, word{text, at, v.unknown && strings.ContainsAny(text, "$`"), v.uncertain})
			}
			at.Line++
		}
	}
	return sh.spend(split)
}

// join expands a word into one text.
func (sh *shell) join(w *syntax.Word) word {
	whole := word{pos: sh.at(w)}
	var text strings.Builder
	add := func(piece word) {
		text.WriteString(piece.text)
		piece.text = ""
		whole.add(piece)
	}
	var addParts func(parts []syntax.WordPart)
	addParts = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				add(word{text: unescape.Replace(part.Value)})
			case *syntax.SglQuoted:
				if part.Dollar {
					add(word{text: strings.ReplaceAll(part.Value, `\n`, "\n")})
				} else {
					add(word{text: part.Value})
				}
			case *syntax.DblQuoted:
				addParts(part.Parts)
			case *syntax.ParamExp:
				for i, piece := range sh.parameter(part) {
					if i > 0 {
						text.WriteByte(' ')
					}
					add(piece)
				}
			default:
				add(sh.asWritten(part))
			}
		}
	}
	addParts(w.Parts)
	whole.text = text.String()
	return whole
}

var unescape = strings.NewReplacer("\\\n", "", `\\`, `\`, `\ `, " ", `\"`, `"`, `\'`, "'", `\$`, "$", `\;`, ";")

// parameter expands $NAME, ${NAME[@]} and ${NAME:-default}. Any other form stays unknown.
func (sh *shell) parameter(p *syntax.ParamExp) []word {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		return []word{sh.asWritten(p)}
	}
	if index, _ := p.Index.(*syntax.Word); p.Index != nil && (index == nil || index.Lit() != "@" && index.Lit() != "*") {
		return []word{sh.asWritten(p)}
	}
	value, assigned := sh.variables[p.Param.Value]
	if p.Exp == nil && assigned {
		return sh.spend(value)
	}
	if p.Exp != nil {
		switch p.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			if len(value) > 0 && value[0].text != "" {
				return sh.spend(value)
			}
			if p.Exp.Word == nil {
				return []word{{pos: sh.at(p), uncertain: true}}
			}
			fallback := sh.join(p.Exp.Word)
			fallback.uncertain = true
			if sh.variables != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) {
				sh.variables[p.Param.Value] = []word{fallback}
			}
			return sh.spend([]word{fallback})
		}
	}
	return []word{sh.asWritten(p)}
}

// asWritten is the start of a part whose value only a run can tell.
func (sh *shell) asWritten(n syntax.Node) word {
	const most = 60
	start := min(int(n.Pos().Offset()), len(sh.source))
	end := min(max(int(n.End().Offset()), start), start+most, len(sh.source))
	return word{text: strings.Join(strings.Fields(sh.source[start:end]), ""), pos: sh.at(n), unknown: true}
}
