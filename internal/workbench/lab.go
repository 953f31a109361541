package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// labRequest names a built-in lab, or has the text of an instructor's own.
type labRequest struct {
	Name    string            `json:"name"`
	Text    string            `json:"text"`
	Seed    string            `json:"seed"`
	Answers map[string]string `json:"answers"` // by question, as typed
	Solve   bool              `json:"solve"`
}

type labReply struct {
	HTML string `json:"html"`
	// Draft is the student's own job, with the settings that they chose. It would
	// give the answers away, so it comes only once every question is answered.
	Draft *draft `json:"draft"`
}

// labPage is what lab.html reads.
type labPage struct {
	*lab.Sheet
	Aim       string
	TypedSeed string // it may be a student's ID
	Questions []labQuestion
	Right     int
	Marked    bool
	Replays   bool
	Lesson    string
}

type labQuestion struct {
	lab.Posed
	Typed      string
	Unreadable error
	Mark       *lab.Mark
	Working    *lab.Working
}

func (b *Bench) lab(ctx context.Context, r labRequest) ([]byte, error) {
	exercise, err := b.exercise(r)
	if err != nil {
		return nil, err
	}
	sheet, err := exercise.Pose(ctx, true)
	if err != nil {
		return nil, err
	}
	page := &labPage{Sheet: sheet, Aim: exercise.Lab.Aim, TypedSeed: r.Seed}
	answers := page.read(exercise.Lab, r.Answers)
	if len(answers) > 0 {
		err = page.mark(ctx, exercise, answers)
	}
	if err == nil && r.Solve {
		err = page.solve(ctx, exercise)
	}
	var out labReply
	if page.Replays = r.Solve || len(answers) == len(page.Questions); err == nil && page.Replays {
		out.Draft, err = b.ownJob(ctx, exercise, answers)
	}
	if err != nil {
		return nil, err
	}
	var html strings.Builder
	if err := templates().ExecuteTemplate(&html, "lab.html", page); err != nil {
		return nil, err
	}
	out.HTML = html.String()
	return json.Marshal(out)
}

func (b *Bench) exercise(r labRequest) (*lab.Exercise, error) {
	seed, err := lab.ParseSeed(r.Seed)
	if err != nil {
		return nil, fmt.Errorf("the seed: %w", err)
	}
	l, ok := lab.Builtin(r.Name)
	if r.Text != "" {
		l, err = lab.Read(r.Name, []byte(r.Text))
	} else if !ok {
		err = fmt.Errorf("no built-in lab is named %s", units.Quote(r.Name))
	}
	if err != nil {
		return nil, err
	}
	exercise, err := l.Exercise(seed, lab.Options{MaxEvents: mostEvents, Policies: b.Policies, Detail: b.Detail})
	if err != nil {
		return nil, err
	}
	job, err := b.load(draft{Text: exercise.Scenario})
	if err == nil {
		err = affordable(job.scenario.Variants...)
	}
	return exercise, err
}

// read fills the questions in, and returns the answers that can be marked.
func (p *labPage) read(l *lab.Lab, typed map[string]string) (answers []lab.Answer) {
	for i, posed := range p.Sheet.Questions {
		q := labQuestion{Posed: posed, Typed: strings.TrimSpace(typed[posed.ID])}
		if q.Typed != "" {
			var answer lab.Answer
			if answer, q.Unreadable = l.Questions[i].Parse(q.Typed, ""); q.Unreadable == nil {
				answers = append(answers, answer)
			}
		}
		p.Questions = append(p.Questions, q)
	}
	return answers
}

func (p *labPage) question(id string) *labQuestion {
	return &p.Questions[slices.IndexFunc(p.Questions, func(q labQuestion) bool { return q.ID == id })]
}

func (p *labPage) mark(ctx context.Context, exercise *lab.Exercise, answers []lab.Answer) error {
	marking, err := exercise.Mark(ctx, answers)
	if err != nil {
		return err
	}
	p.Marked, p.Lesson = true, marking.Lesson
	for _, mark := range marking.Marks {
		if p.question(mark.ID).Mark = &mark; mark.Right {
			p.Right++
		}
	}
	return nil
}

func (p *labPage) solve(ctx context.Context, exercise *lab.Exercise) error {
	solution, err := exercise.Solve(ctx)
	if err != nil {
		return err
	}
	p.Lesson = solution.Lesson
	for _, working := range solution.Working {
		p.question(working.ID).Working = &working
	}
	return nil
}

// ownJob is the exercise's scenario. Each of its variants gets the settings that the student chose.
func (b *Bench) ownJob(ctx context.Context, exercise *lab.Exercise, answers []lab.Answer) (*draft, error) {
	d := draft{Name: exercise.Lab.Name + ".yaml", Text: exercise.Scenario}
	overrides, err := exercise.Overrides(ctx, answers)
	if err != nil || len(overrides) == 0 {
		return &d, err
	}
	l, err := b.load(d)
	for i := 0; err == nil && i < len(l.scenario.Variants); i++ {
		var now loaded
		d.Variant = l.scenario.Variants[i].Name
		if now, err = b.load(d); err == nil {
			name := "yours"
			if len(l.scenario.Variants) > 1 {
				name = d.Variant + ", yours"
			}
			d, err = b.apply(ctx, now, name, overrides)
		}
	}
	return &d, err
}

func evidence(e lab.Evidence) (template.HTML, error) {
	t := &layout.Table{Title: e.Title, Rows: e.Rows}
	for _, heading := range e.Columns {
		t.Columns = append(t.Columns, layout.Right(heading))
	}
	return report.TableHTML(t)
}
