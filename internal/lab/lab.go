// Package lab poses, marks and solves seeded exercises.
//
// A [Lab] is a YAML file, described in docs/teaching.md. A seed turns it into an
// [Exercise]: one student's numbers and scenario.
//
//	l, err := lab.Read("mine.yaml", data)
//	e, err := l.Exercise(7, lab.Options{})
//	sheet, err := e.Pose(ctx, false)
//	marking, err := e.Mark(ctx, answers)
//
// A lab holds no answers. Each is read off a simulation of the scenario; the
// file's paper method only explains it, and [Check] holds the two together.
package lab

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Format is the newest version of the lab file format, and that of the JSON.
const Format = 1

// Lab is a lab file that has been read. It never changes afterwards.
type Lab struct {
	Name, Title, Aim string
	Number           string // in the course, such as 3; "" for an instructor's own
	Minutes          int64  // 0 if it is not stated
	Questions        []*Question
	Source           []byte // the file

	numbers       []number
	where         []*expression // what a draw of the numbers must satisfy
	scenario      *text
	story, lesson *text
	flinkUI       *text            // the variant whose figures are shown with the story
	panels        map[string]*text // by variant, its name in the replay
	wording       []*text          // all that a student may read
	expressions   []*expression    // all that read a simulation
	edition       string           // of a built-in lab, such as b; "" for the first
}

// Tuning reports whether some question has many right answers.
func (l *Lab) Tuning() bool { return slices.ContainsFunc(l.Questions, (*Question).tuning) }

// IDs are those of the questions, in order.
func (l *Lab) IDs() (ids []string) {
	for _, q := range l.Questions {
		ids = append(ids, q.ID)
	}
	return ids
}

// Question asks for a prediction, which has a measure, or for a setting, which
// has goals. The answer is one of its choices or, with none, a number.
type Question struct {
	ID, Unit string

	at                 problem.Pos
	ask, hint, because *text
	choices            []choice
	paper              []step
	slips              []slip

	measure   *expression
	tolerance tolerance

	goals []goal
	span  span // of a setting that is a number
	set   []override
}

func (q *Question) tuning() bool { return len(q.goals) > 0 }

// HasChoices reports whether the answer is a word, and not a number.
func (q *Question) HasChoices() bool { return len(q.choices) > 0 }

func (q *Question) kind() formula.Kind {
	if q.HasChoices() {
		return formula.Word
	}
	return formula.Number
}

func (q *Question) words() (words []string) {
	for _, c := range q.choices {
		words = append(words, c.word)
	}
	return words
}

// number is one of an exercise's own values: drawn from a list or a span, or
// worked out from earlier ones.
type number struct {
	name    string
	pick    []formula.Value
	span    span
	derived *expression
}

// span is the numbers from one to another, in steps.
type span struct{ from, to, step float64 }

// count allows for a step such as 0.1, which no float holds exactly.
func (s span) count() float64 { return float64(int64(min((s.to-s.from)/s.step+1e-9, 1e15))) + 1 }

func (s span) at(i int64) formula.Value {
	return formula.OfNumber(s.from + float64(float64(i)*s.step)).Rounded(12)
}

// step is a line of the paper method. The last one gives its answer.
type step struct {
	label *text
	name  string // by which later formulas know its value, if any
	value *expression
}

// slip is a known mistake. It shows by the answer that it gives, or by a condition.
type slip struct {
	gives, when *expression
	say         *text
}

type goal struct {
	goal, missed *text
	met          *expression
}

type override struct {
	key   string
	value *text
}

// expression is a formula, and its place in the file.
type expression struct {
	*formula.Formula
	place
}

// text is a template, and the place of its first line. A nil *text is empty.
type text struct {
	*formula.Template
	place
}

type place struct {
	at    problem.Pos
	field string
}

func (p place) below(lines int) place {
	p.at.Line += lines
	return p
}
