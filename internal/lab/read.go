package lab

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// MaxFileSize is the largest lab file, in bytes.
const MaxFileSize = yamlfile.MaxSize

const (
	maxNames    = 200
	maxFormulas = 2000
	// answerName is the student's answer, in the formulas that judge it.
	answerName = "answer"
)

var labFields = []string{"format", "name", "title", "aim", "minutes", "numbers", "where", "scenario", "story", "flink-ui", "panels", "questions", "lesson"}

// reader turns a file's YAML into a Lab, and collects all that is wrong with it.
type reader struct {
	problems problem.List
	lab      *Lab
	lines    []string
	formulas int
	// given holds the seed's numbers; worked adds the paper steps so far.
	given, worked map[string]formula.Kind
}

// Read reads a lab file. Its error lists every problem, one a line. The faults
// of its scenario show only in [Lab.Exercise], since they depend on the seed.
func Read(file string, data []byte) (*Lab, error) {
	r := &reader{lab: &Lab{Source: data}, given: map[string]formula.Kind{}}
	root := yamlfile.Read(file, data, &r.problems)
	if yamlfile.CheckFormat(root, Format, &r.problems) && r.isLab(root) {
		source, _ := yamlfile.Text(file, data, &r.problems)
		r.lines = strings.Split(source, "\n")
		r.readHeading(root, file)
		r.readBody(root)
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return r.lab, nil
}

var topKey = regexp.MustCompile(`(?m)^["']?([\w-]+)["']?\s*:`)

// Meant reports whether a text is meant as a lab, even one with a misspelt key or broken YAML.
// [Read] then names its faults.
func Meant(text string) bool {
	keys := map[string]bool{}
	if root := yamlfile.Read("", []byte(text), &problem.List{}); root != nil {
		for _, e := range root.Entries {
			keys[strings.ToLower(e.Key)] = true
		}
	} else {
		for _, parts := range topKey.FindAllStringSubmatch(text, -1) {
			keys[strings.ToLower(parts[1])] = true
		}
	}
	// Other kinds of file have a format and a name too.
	own := slices.DeleteFunc(slices.Clone(labFields), func(field string) bool { return !keys[field] || field == "format" || field == "name" })
	return keys["questions"] || len(own) >= 2 && !keys["vertices"]
}

func (r *reader) isLab(root *yamlfile.Node) bool {
	if root.Get("vertices") != nil && root.Get("questions") == nil {
		r.problems.Errorf(root.Pos, "this is a scenario, not a lab; a lab has a story, a scenario and questions, as `ckptsim lab 1 --source` shows")
		return false
	}
	return root.Mapping("lab", labFields, &r.problems)
}

func (r *reader) readHeading(root *yamlfile.Node, file string) {
	l := r.lab
	var named bool
	if l.Name, named = yamlfile.Parse(root.Get("name"), "name", parseWord, &r.problems); !named {
		l.Name = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	l.Title, _ = yamlfile.Parse(root.Get("title"), "title", parseLine, &r.problems)
	l.Aim, _ = yamlfile.Parse(root.Get("aim"), "aim", parseLine, &r.problems)
	l.Minutes, _ = yamlfile.Parse(root.Get("minutes"), "minutes", units.ParseCount, &r.problems)
}

func (r *reader) readBody(root *yamlfile.Node) {
	l := r.lab
	r.readNumbers(root.Get("numbers"))
	r.worked = maps.Clone(r.given)
	drawn := formula.Scope{Names: r.given}
	for _, n := range r.list(root.Get("where"), "where") {
		l.where = append(l.where, r.expression(n, "where", formula.Truth, drawn))
	}
	if n := r.need(root, "scenario", "a lab"); n.Is(yamlfile.Map) {
		r.problems.Errorf(n.Pos, "scenario: this must be text, so that ${formulas} can stand anywhere in it; write `scenario: |`")
	} else {
		l.scenario = r.text(n, "scenario", drawn)
	}
	l.flinkUI = r.text(root.Get("flink-ui"), "flink-ui", drawn)
	l.panels = map[string]*text{}
	for _, e := range r.entries(root.Get("panels"), "panels") {
		l.panels[e.Key] = r.text(e.Value, "panels", drawn)
	}
	l.story = r.text(r.need(root, "story", "a lab"), "story", r.posed())
	r.readQuestions(r.need(root, "questions", "a lab"))
	l.lesson = r.text(root.Get("lesson"), "lesson", r.solved())
}

// posed is the scope of what a student reads first, which cannot name a paper step.
func (r *reader) posed() formula.Scope { return formula.Scope{Names: r.given, Figures: figureNames} }

func (r *reader) solved() formula.Scope { return formula.Scope{Names: r.worked, Figures: figureNames} }

// need is Get for a field that must be there.
func (r *reader) need(n *yamlfile.Node, field, owner string) *yamlfile.Node {
	value := n.Get(field)
	if value == nil {
		r.problems.Errorf(n.Pos, "%s needs `%s`; add it", owner, field)
	}
	return value
}

func (r *reader) list(n *yamlfile.Node, field string) []*yamlfile.Node {
	if !n.Expect(yamlfile.List, field, &r.problems) {
		return nil
	}
	return n.Items
}

func (r *reader) entries(n *yamlfile.Node, field string) []yamlfile.Entry {
	if !n.Expect(yamlfile.Map, field, &r.problems) {
		return nil
	}
	return n.Entries
}

// define adds a name to a scope, unless it is faulty.
func (r *reader) define(names map[string]formula.Kind, name string, kind formula.Kind, at problem.Pos) {
	if len(names) >= maxNames {
		r.problems.Errorf(problem.Pos{File: at.File}, "there are more names than the limit of %d; split the lab", maxNames)
	} else if _, taken := names[name]; taken || name == answerName {
		r.problems.Errorf(at, "the name %s is taken; choose another", units.Quote(name))
	} else if err := formula.CheckName(name); err != nil {
		r.problems.Errorf(at, "%v", err)
	} else {
		names[name] = kind
	}
}

// afford counts formulas against the file's limit.
func (r *reader) afford(n int, at problem.Pos) bool {
	if r.formulas += n; r.formulas > maxFormulas {
		r.problems.Errorf(problem.Pos{File: at.File}, "there are more formulas than the limit of %d; split the lab", maxFormulas)
	}
	return r.formulas <= maxFormulas
}

// expression returns nil for an absent or faulty formula.
func (r *reader) expression(n *yamlfile.Node, field string, want formula.Kind, scope formula.Scope) *expression {
	if n == nil || !r.afford(1, n.Pos) {
		return nil
	}
	compile := func(source string) (*formula.Formula, error) { return formula.Compile(source, want, scope) }
	f, ok := yamlfile.Parse(n, field, compile, &r.problems)
	if !ok {
		return nil
	}
	return r.keep(f, place{n.Pos, field})
}

func (r *reader) keep(f *formula.Formula, p place) *expression {
	e := &expression{f, p}
	if len(f.Calls) > 0 {
		r.lab.expressions = append(r.lab.expressions, e)
	}
	return e
}

// blockHeader ends the line before a block of text, as in `story: |`.
var blockHeader = regexp.MustCompile(`(^|\s)[|>][-+\d]*\s*(#.*)?$`)

func (r *reader) text(n *yamlfile.Node, field string, scope formula.Scope) *text {
	if !n.Expect(yamlfile.Scalar, field, &r.problems) || !r.afford(strings.Count(n.Text, "${"), n.Pos) {
		return nil
	}
	t := &text{place: place{n.Pos, field}}
	if i := n.Pos.Line - 1; !n.Plain && i < len(r.lines) && blockHeader.MatchString(r.lines[i]) {
		t.place = t.below(1)
	}
	t.Template = formula.CompileTemplate(n.Text, scope, func(line int, err error) bool {
		r.problems.Errorf(t.below(line).at, "%s: %v", field, err)
		return !r.problems.Full()
	})
	for _, hole := range t.Holes {
		r.keep(hole.Formula, t.below(hole.Line))
	}
	if !slices.Contains([]string{"scenario", "flink-ui", "set"}, field) {
		r.lab.wording = append(r.lab.wording, t)
	}
	return t
}

var word = regexp.MustCompile(`^[\pL\d][\pL\pM\d_-]*$`)

// parseWord reads what a student may have to type in a shell.
func parseWord(text string) (string, error) {
	if !word.MatchString(text) || len([]rune(text)) > 40 {
		return "", fmt.Errorf("%s is not a word; use up to 40 letters, digits, - and _", units.Quote(text))
	}
	return text, nil
}

func parseLine(text string) (string, error) { return strings.Join(strings.Fields(text), " "), nil }
