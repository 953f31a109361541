package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
)

// Solution is the simulated answers, each beside its paper method.
type Solution struct {
	Heading
	Answers map[string]formula.Value `json:"answers"`
	Working []Working                `json:"working"`
	Lesson  string                   `json:"lesson,omitempty"`
}

// Working is how one question is solved.
type Working struct {
	ID        string        `json:"id"`
	Ask       string        `json:"ask"`
	Unit      string        `json:"unit,omitempty"`
	Tolerance string        `json:"tolerance,omitempty"`
	Steps     []Step        `json:"steps"`
	Simulated formula.Value `json:"simulated"`
	// Paper is the last step's value, and PaperPasses its mark; a question may have none.
	Paper       *formula.Value `json:"paper,omitempty"`
	PaperPasses bool           `json:"paper_passes"`
	// Passing lists the settings that were tried and met the goals.
	Passing []formula.Value `json:"passing,omitempty"`
	// Ranges are the numbers that are marked right, also between those that were tried.
	Ranges  []Range `json:"ranges,omitempty"`
	Because string  `json:"because,omitempty"`

	question *Question
}

// Step is a line of arithmetic.
type Step struct {
	Label      string        `json:"label"`
	Arithmetic string        `json:"arithmetic,omitempty"`
	Value      formula.Value `json:"value"`
}

// Solve simulates each answer, and works each paper method.
func (e *Exercise) Solve(ctx context.Context) (*Solution, error) { return e.solve(ctx, true) }

// solve can leave the ranges out, since those of a setting take many more runs.
func (e *Exercise) solve(ctx context.Context, ranges bool) (*Solution, error) {
	f := e.frame(ctx)
	s := &Solution{Heading: e.heading(), Answers: map[string]formula.Value{}}
	for _, q := range e.Lab.Questions {
		posed := f.pose(q, false)
		w := Working{ID: q.ID, Ask: posed.Ask, Unit: q.Unit, Tolerance: posed.Tolerance, Steps: f.work(q), question: q}
		if q.tuning() {
			w.Passing, w.Simulated = f.search(ctx, q)
		} else {
			w.Simulated = f.simulated(q)
		}
		if n := len(w.Steps); n > 0 {
			w.Paper = &w.Steps[n-1].Value
			w.PaperPasses = f.mark(ctx, q, *w.Paper).Right
		}
		if q.tuning() && q.HasChoices() && w.PaperPasses { // of several right words, name the one that the working arrives at
			w.Simulated = *w.Paper
		}
		if ranges {
			w.Ranges = f.passingRanges(ctx, w)
		}
		w.Because = f.say(q.because)
		s.Answers[q.ID], s.Working = w.Simulated, append(s.Working, w)
	}
	s.Lesson = f.say(e.Lab.lesson)
	return s, f.err
}

// work follows a question's paper method, and names its steps for later formulas.
func (f *frame) work(q *Question) []Step {
	steps := []Step{}
	for _, s := range q.paper {
		step := Step{Label: f.say(s.label), Value: f.eval(s.value)}
		if worked := s.value.Worked(f.env()); s.value.Arithmetic() && worked != step.Value.String() {
			step.Arithmetic = worked
		}
		if s.name != "" {
			f.values[s.name] = step.Value
		}
		steps = append(steps, step)
	}
	return steps
}

// settings are the answers that a question offers, if it is not a free number.
func (q *Question) settings() (all []formula.Value) {
	for _, word := range q.words() {
		all = append(all, formula.OfWord(word))
	}
	if q.kind() == formula.Number && q.tuning() {
		for i := range int64(q.span.count()) {
			all = append(all, q.span.at(i).Rounded(6))
		}
	}
	return all
}

// search tries every setting. Of those that meet the goals it picks the middle
// one, which has the most room on both sides.
func (f *frame) search(ctx context.Context, q *Question) (passing []formula.Value, best formula.Value) {
	passing = slices.DeleteFunc(q.settings(), func(setting formula.Value) bool {
		met, refusal := f.meets(ctx, q, setting)
		if refusal != nil {
			f.fail(q.set[0].value.place, fmt.Errorf("the answer %s cannot be set: %w", setting, refusal))
		}
		return !met
	})
	if len(passing) == 0 {
		f.fail(place{q.at, q.ID}, errors.New("no setting meets every goal; loosen one, or offer other settings"))
		return nil, best
	}
	return passing, passing[(len(passing)-1)/2]
}

// meets reports whether a setting meets every goal, or else the loader's refusal of it.
func (f *frame) meets(ctx context.Context, q *Question, setting formula.Value) (met bool, refusal error) {
	f.values[answerName] = setting
	w, refusal := f.tuned(q)
	if refusal != nil {
		return false, refusal
	}
	f.enter(ctx, w)
	defer f.enter(ctx, f.exercise.world)
	return !slices.ContainsFunc(q.goals, func(g goal) bool {
		met, _ := f.try(g.met)
		return !met.Truth
	}), nil
}
