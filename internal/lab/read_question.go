package lab

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	maxQuestions = 50
	// maxSettings bounds the simulations that solve a question with goals.
	maxSettings = 100
)

var questionFields = []string{"id", "ask", "hint", "unit", "choices", "measure", "tolerance", "range", "set", "goals", "paper", "slips", "because"}

func (r *reader) readQuestions(list *yamlfile.Node) {
	items := r.list(list, "questions")
	if list.Is(yamlfile.List) && (len(items) == 0 || len(items) > maxQuestions) {
		r.problems.Errorf(list.Pos, "questions: there are %d; a lab has from 1 to %d", len(items), maxQuestions)
		return
	}
	first := map[string]problem.Pos{}
	for _, n := range items {
		if !n.Mapping("a question", questionFields, &r.problems) {
			continue
		}
		q := r.readQuestion(n)
		if at, taken := first[Fold(q.ID)]; taken && q.ID != "" {
			r.problems.Errorf(q.at, "id: %s is already the id of the question at %s; choose another", units.Quote(q.ID), at)
		}
		first[Fold(q.ID)] = q.at
		r.lab.Questions = append(r.lab.Questions, q)
	}
}

func (r *reader) readQuestion(n *yamlfile.Node) *Question {
	q := &Question{at: n.Pos}
	q.ID, _ = yamlfile.Parse(r.need(n, "id", "a question"), "id", parseWord, &r.problems)
	q.Unit, _ = yamlfile.Parse(n.Get("unit"), "unit", parseLine, &r.problems)
	q.ask = r.text(r.need(n, "ask", "a question"), "ask", r.posed())
	q.hint = r.text(n.Get("hint"), "hint", r.posed())
	r.readChoices(q, n.Get("choices"))
	r.readPaper(q, n.Get("paper"))

	judging := formula.Scope{Names: maps.Clone(r.worked), Figures: figureNames}
	judging.Names[answerName] = q.kind()
	if n.Get("goals") != nil {
		r.readSetting(q, n, judging)
	} else {
		r.readPrediction(q, n)
	}
	for _, s := range r.list(n.Get("slips"), "slips") {
		q.slips = append(q.slips, r.readSlip(s, q.kind(), judging))
	}
	q.because = r.text(n.Get("because"), "because", r.solved())
	return q
}

// readChoices reads a list of words, or a mapping from each to what it means.
func (r *reader) readChoices(q *Question, n *yamlfile.Node) {
	if n == nil {
		return
	}
	if len(n.Items)+len(n.Entries) < 2 || len(n.Items)+len(n.Entries) > maxSettings {
		r.problems.Errorf(n.Pos, "choices: give from 2 to %d words, as [a, b] or as `word: what it means` lines", maxSettings)
		q.choices = []choice{{}} // it still asks for a word
		return
	}
	add := func(word *yamlfile.Node, means *text, written string) {
		w, ok := yamlfile.Parse(word, "choices", parseWord, &r.problems)
		if ok && slices.ContainsFunc(q.choices, func(c choice) bool { return Fold(c.word) == Fold(w) }) {
			r.problems.Errorf(word.Pos, "choices: %s is there twice; keep one", units.Quote(w))
		}
		q.choices = append(q.choices, choice{w, means, written})
	}
	for _, item := range n.Items {
		add(item, nil, "")
	}
	for _, e := range n.Entries {
		add(scalar(e.Key, e.Pos), r.text(n.Get(e.Key), "choices", r.posed()), e.Value.Text)
	}
}

func scalar(text string, at problem.Pos) *yamlfile.Node {
	return &yamlfile.Node{Kind: yamlfile.Scalar, Pos: at, Text: text, Plain: true}
}

var assignment = regexp.MustCompile(`(?s)^\s*([^\s=<>!"()]+)\s*=([^=].*)$`)

// readPaper reads `what it is: name = formula` lines, where the name is optional.
func (r *reader) readPaper(q *Question, n *yamlfile.Node) {
	entries := r.entries(n, "paper")
	for i, e := range entries {
		s, source := step{label: r.text(scalar(e.Key, e.Pos), "paper", r.solved())}, e.Value
		if parts := assignment.FindStringSubmatch(source.Text); parts != nil {
			s.name, source = parts[1], scalar(parts[2], source.Pos)
		}
		want, kind := formula.Any, formula.Number
		if i == len(entries)-1 {
			want, kind = q.kind(), q.kind()
		}
		if s.value = r.expression(source, "paper", want, r.solved()); s.value != nil {
			kind = s.value.Kind
		}
		if s.name != "" {
			r.define(r.worked, s.name, kind, source.Pos)
		}
		q.paper = append(q.paper, s)
	}
}

func (r *reader) readPrediction(q *Question, n *yamlfile.Node) {
	r.refuse(n, "a question with goals", "range", "set")
	if n.Get("measure") == nil {
		r.problems.Errorf(n.Pos, "a question needs `measure`, to ask for a prediction, or `goals`, to ask for a setting; add one")
	}
	if q.measure = r.expression(n.Get("measure"), "measure", q.kind(), r.posed()); q.measure != nil && len(q.measure.Calls) == 0 {
		r.problems.Errorf(q.measure.at, `measure: this reads nothing from a simulation; use a figure such as duration_p50_ms("default"), and put arithmetic under paper`)
	}
	q.tolerance = defaultTolerance
	if q.kind() == formula.Word {
		r.refuse(n, "a question without choices", "tolerance", "unit")
	} else if t, ok := yamlfile.Parse(n.Get("tolerance"), "tolerance", q.parseTolerance, &r.problems); ok {
		q.tolerance = t
	}
}

func (r *reader) readSetting(q *Question, n *yamlfile.Node, judging formula.Scope) {
	r.refuse(n, "a question without goals", "measure", "tolerance")
	goals := n.Get("goals")
	if goals.Is(yamlfile.List) && len(goals.Items) == 0 {
		r.problems.Errorf(goals.Pos, "goals: the list is empty; add one with `goal` and `met`")
	}
	for _, g := range r.list(goals, "goals") {
		if g.Mapping("a goal", []string{"goal", "met", "missed"}, &r.problems) {
			q.goals = append(q.goals, goal{
				goal:   r.text(r.need(g, "goal", "a goal"), "goal", r.posed()),
				met:    r.expression(r.need(g, "met", "a goal"), "met", formula.Truth, judging),
				missed: r.text(g.Get("missed"), "missed", judging),
			})
		}
	}
	if q.kind() == formula.Word {
		r.refuse(n, "a question without choices", "range", "unit")
	} else {
		r.need(n, "set", "a question that asks for a number to set")
		q.span = r.readSpan(r.need(n, "range", "a question that asks for a number to set"), "range")
		if q.span.count() > maxSettings {
			r.problems.Errorf(n.Get("range").Pos, "range: --solve tries each step, and these are over the limit of %d; write a larger `step`", maxSettings)
		}
	}
	for _, e := range r.entries(n.Get("set"), "set") {
		q.set = append(q.set, override{e.Key, r.text(e.Value, "set", formula.Scope{Names: judging.Names})})
	}
}

func (r *reader) readSlip(n *yamlfile.Node, kind formula.Kind, judging formula.Scope) slip {
	if !n.Mapping("a slip", []string{"gives", "when", "say"}, &r.problems) {
		return slip{}
	}
	if (n.Get("gives") == nil) == (n.Get("when") == nil) {
		r.problems.Errorf(n.Pos, "a slip needs either `gives`, the answer that it leads to, or `when`, a condition on `answer`")
	}
	return slip{
		gives: r.expression(n.Get("gives"), "gives", kind, r.solved()),
		when:  r.expression(n.Get("when"), "when", formula.Truth, judging),
		say:   r.text(r.need(n, "say", "a slip"), "say", judging),
	}
}

// refuse makes errors of fields that belong to another kind of question.
func (r *reader) refuse(n *yamlfile.Node, owner string, fields ...string) {
	for _, field := range fields {
		if e, ok := n.Entry(field); ok {
			r.problems.Errorf(e.Pos, "%s is only for %s; remove it", field, owner)
		}
	}
}

var dashes = strings.NewReplacer("_", " ", "-", " ", "–", " ", "‑", " ")

// Fold evens out how people type an id or a word: Start_Delay is start-delay.
func Fold(text string) string {
	return strings.Join(strings.Fields(dashes.Replace(strings.ToLower(text))), "-")
}
