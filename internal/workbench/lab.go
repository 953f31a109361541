package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/scenarios"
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
	HTML  string `json:"html"`
	Title string `json:"title"`
	// Of so many Questions, Answered have an answer that could be marked.
	Questions int `json:"questions"`
	Answered  int `json:"answered"`
	Right     int `json:"right"`
	// Draft is the student's own job, with the settings that they chose. It would
	// give the answers away, so it comes only once every question is answered.
	Draft *draft `json:"draft"`
	// Checkpoint is the one at which the replay shows what the marks say, or 0 for any.
	Checkpoint int64 `json:"checkpoint"`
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
	out := labReply{Title: cmp.Or(sheet.Title, sheet.Lab), Questions: len(page.Questions), Answered: len(answers), Right: page.Right}
	if page.Replays = r.Solve || len(answers) == len(page.Questions); err == nil && page.Replays {
		out.Draft, out.Checkpoint, err = b.ownJob(ctx, exercise, answers)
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
	switch {
	case r.Text != "":
		l, err = lab.Read(r.Name, []byte(r.Text))
	case !ok:
		err = fmt.Errorf("no built-in lab is named %s; choose one from the course, or open the lab's file", units.Quote(r.Name))
	case l.SharesNumber(r.Name): // people keep links, and the number alone does not say which problems were set
		err = fmt.Errorf("lab %s has had several editions, and this link does not say which; for the present one, choose it from the course, or write lab=%s", l.Number, l.Name)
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

// ownJob is the exercise's scenario, and the checkpoint to open it at. If the student
// chose settings, each variant stands beside a copy that has them.
func (b *Bench) ownJob(ctx context.Context, exercise *lab.Exercise, answers []lab.Answer) (*draft, int64, error) {
	replay, err := exercise.Replay(ctx, answers)
	if err != nil {
		return nil, 0, err
	}
	room := report.MostPanels
	if len(replay.Overrides) > 0 {
		room /= 2
	}
	d, err := withPanels(exercise, replay.Panels[:min(room, len(replay.Panels))])
	if err != nil || len(replay.Overrides) == 0 {
		return &d, replay.Checkpoint, err
	}
	l, err := b.load(d)
	for i := 0; err == nil && i < len(l.scenario.Variants); i++ {
		var now loaded
		d.Variant = l.scenario.Variants[i].Name
		if now, err = b.load(d); err == nil {
			name := "Your setting"
			if len(l.scenario.Variants) > 1 {
				name = d.Variant + ", your setting"
			}
			d, err = b.apply(ctx, now, name, replay.Overrides)
		}
	}
	return &d, replay.Checkpoint, err
}

// withPanels is the exercise's scenario with only these variants, under their titles.
func withPanels(exercise *lab.Exercise, panels []lab.Panel) (draft, error) {
	d := draft{Name: exercise.Lab.Name + ".yaml", Text: exercise.Scenario}
	file, err := parseFile(scenarios.File{Name: d.Name, Data: []byte(d.Text)})
	if err != nil || len(panels) == 0 {
		return d, err
	}
	var shown []*yaml.Node
	for _, p := range panels {
		if p.Chosen {
			p.Title += ", your answer"
		}
		shown = append(shown, scalarOf(p.Title), mappingOf(file.copyOfVariant(p.Variant)...))
	}
	top := expanded(file.top) // a variant that is left out may hold an anchor
	_, variants := entry(top, "variants")
	variants.Content = shown
	d.Text = encode(top)
	return d, nil
}

func evidence(e lab.Evidence) (template.HTML, error) {
	t := &layout.Table{Title: e.Title, Rows: e.Rows}
	for _, heading := range e.Columns {
		t.Columns = append(t.Columns, layout.Right(heading))
	}
	return report.TableHTML(t)
}
