package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Marking is the verdict on a student's answers.
type Marking struct {
	Heading
	// Passed says that every given answer is right, though some may be missing.
	Passed     bool     `json:"passed"`
	Marks      []Mark   `json:"marks"`
	Unanswered []string `json:"unanswered"`
	// Lesson is told once every question has its right answer.
	Lesson string `json:"lesson,omitempty"`
}

// Mark is the verdict on one answer. That of a wrong one keeps the simulated
// figure back, so that the student can try again.
type Mark struct {
	ID        string        `json:"id"`
	Answer    formula.Value `json:"answer"`
	Unit      string        `json:"unit,omitempty"`
	Right     bool          `json:"right"`
	Tolerance string        `json:"tolerance,omitempty"`
	Verdict   string        `json:"verdict"`
	// Feedback is what a wrong answer overlooked, or why a right one is right.
	Feedback []string `json:"feedback"`

	question *Question
}

// Mark judges answers by simulating.
func (e *Exercise) Mark(ctx context.Context, answers []Answer) (*Marking, error) {
	f := e.frame(ctx)
	m := &Marking{Heading: e.heading(), Passed: true, Marks: []Mark{}, Unanswered: []string{}}
	for _, q := range e.Lab.Questions {
		f.work(q) // slips name the paper steps, also those of earlier questions
		i := slices.IndexFunc(answers, func(a Answer) bool { return a.Question == q })
		if i < 0 {
			m.Unanswered = append(m.Unanswered, q.ID)
			continue
		}
		mark := f.mark(ctx, q, answers[i].Value)
		m.Marks, m.Passed = append(m.Marks, mark), m.Passed && mark.Right
	}
	if m.Passed && len(m.Unanswered) == 0 {
		m.Lesson = f.say(e.Lab.lesson)
	}
	return m, f.err
}

func (f *frame) mark(ctx context.Context, q *Question, answer formula.Value) Mark {
	m := Mark{ID: q.ID, Answer: answer, Unit: q.Unit, question: q}
	f.values[answerName] = answer
	switch {
	case q.kind() == formula.Word && !slices.Contains(q.words(), answer.Word):
		m.Verdict = fmt.Sprintf("%s is not one of the choices; %s", units.Quote(answer.Word), suggest.Hint(answer.Word, q.words()))
	case q.tuning():
		f.markSetting(ctx, q, &m)
	default:
		f.markPrediction(q, &m)
	}
	if m.Right {
		m.Feedback = []string{f.say(q.because)}
	}
	m.Feedback = slices.DeleteFunc(append([]string{}, m.Feedback...), func(s string) bool { return s == "" })
	return m
}

// simulated is the right answer to a prediction.
func (f *frame) simulated(q *Question) formula.Value {
	v := f.eval(q.measure).Rounded(6)
	if v.Kind == formula.Word && !slices.Contains(q.words(), v.Word) {
		f.fail(q.measure.place, fmt.Errorf("it gives %s, which is not among the choices; %s", units.Quote(v.Word), suggest.Hint(v.Word, q.words())))
	}
	return v
}

func (q *Question) agrees(answer, figure formula.Value) bool {
	return answer.Word == figure.Word && q.tolerance.covers(answer.Number, figure.Number)
}

func (f *frame) markPrediction(q *Question, m *Mark) {
	figure := f.simulated(q)
	m.Right = q.agrees(m.Answer, figure)
	if q.kind() == formula.Number {
		m.Tolerance = q.spellTolerance()
	}
	switch {
	case m.Right && q.kind() == formula.Word:
		m.Verdict = "the simulation agrees"
	case m.Right:
		m.Verdict = fmt.Sprintf("the simulation gives %s, and you are within %s", q.Spell(figure), m.Tolerance)
	case q.kind() == formula.Word:
		m.Verdict = "the simulation disagrees"
	case m.Answer.Number > figure.Number:
		m.Verdict = "too high, by more than " + m.Tolerance
	default:
		m.Verdict = "too low, by more than " + m.Tolerance
	}
	if !m.Right {
		m.Feedback = []string{cmp.Or(f.slip(q, m.Answer), q.unitSlip(m.Answer, figure), f.say(q.hint))}
	}
}

// slip names the known mistake whose answer is nearest, or else the first
// whose condition holds.
func (f *frame) slip(q *Question, answer formula.Value) string {
	var nearest, first *text
	gap := math.Inf(1)
	for _, s := range q.slips {
		v, ok := f.try(cmp.Or(s.gives, s.when))
		if off := math.Abs(v.Number - answer.Number); ok && s.gives != nil && q.agrees(answer, v) && off < gap {
			nearest, gap = s.say, off
		} else if v.Truth {
			first = cmp.Or(first, s.say)
		}
	}
	return f.say(cmp.Or(nearest, first))
}

func (q *Question) unitSlip(answer, figure formula.Value) string {
	for _, factor := range []float64{1000, 1.0 / 1000} {
		if q.Unit != "" && figure.Number != 0 && q.tolerance.covers(answer.Number*factor, figure.Number) {
			return "The digits look right, but they are a thousandfold out. Check your units: the answer is in " + q.Unit + "."
		}
	}
	return ""
}

func (f *frame) markSetting(ctx context.Context, q *Question, m *Mark) {
	if !q.offers(m.Answer) {
		m.Verdict = fmt.Sprintf("out of range; choose from %s to %s", formula.OfNumber(q.span.from), q.Spell(formula.OfNumber(q.span.to)))
		return
	}
	w, refusal := f.tuned(q)
	if refusal != nil {
		m.Verdict, m.Feedback = "the job would not start with it", strings.Split(refusal.Error(), "\n")
		return
	}
	f.enter(ctx, w)
	defer f.enter(ctx, f.exercise.world)
	missed := f.missed(q)
	m.Right, m.Verdict = len(missed) == 0, "it meets every goal"
	if m.Right {
		return
	}
	m.Verdict = fmt.Sprintf("it misses %d of %d goals", len(missed), len(q.goals))
	if len(q.goals) == 1 {
		m.Verdict = "it misses the goal"
	}
	for _, g := range missed {
		m.Feedback = append(m.Feedback, "Missed: "+strings.TrimSuffix(f.say(g.goal), ".")+". "+f.say(g.missed))
	}
	m.Feedback = append(m.Feedback, f.slip(q, m.Answer))
}

// tuned returns the world in which the answer is set, or the loader's refusal of it.
func (f *frame) tuned(q *Question) (*world, error) {
	if len(q.set) == 0 {
		return f.exercise.world, nil
	}
	return f.exercise.load(f.overrides(q))
}

// overrides are the settings that the answer makes, as KEY=VALUE.
func (f *frame) overrides(q *Question) (set []string) {
	for _, o := range q.set {
		set = append(set, o.key+"="+f.fill(o.value, formula.Value.Exact))
	}
	return set
}

func (f *frame) missed(q *Question) (missed []goal) {
	for _, g := range q.goals {
		if met, _ := f.try(g.met); !met.Truth {
			missed = append(missed, g)
		}
	}
	return missed
}
