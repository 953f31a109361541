package lab

import (
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// Heading opens each of an exercise's JSON documents.
type Heading struct {
	Format int    `json:"format"`
	Lab    string `json:"lab"`
	Number string `json:"number,omitempty"` // in the course
	Title  string `json:"title"`
	Seed   uint64 `json:"seed"`
	Tuning bool   `json:"tuning"`
}

func (e *Exercise) heading() Heading {
	return Heading{Format, e.Lab.Name, e.Lab.Number, e.Lab.Title, e.Seed, e.Lab.Tuning()}
}

// Sheet is all that a student is told before answering. It holds neither the
// scenario nor the drawn numbers, of which some may be a puzzle's secret.
type Sheet struct {
	Heading
	Story     string     `json:"story"`
	FlinkUI   []Evidence `json:"flink_ui"`
	Questions []Posed    `json:"questions"`
	// Terms define Flink's words, as far as the lab uses them.
	Terms []Term `json:"terms"`
}

// Evidence is a table of figures that Flink's web UI would show.
type Evidence struct {
	Title   string   `json:"title"`
	Columns []string `json:"columns"`
	// Rows have a cell for each column, or else one cell: a section's heading.
	Rows [][]string `json:"rows"`

	table *layout.Table
}

// Posed is a question, with the seed's numbers in it.
type Posed struct {
	ID        string   `json:"id"`
	Ask       string   `json:"ask"`
	Unit      string   `json:"unit,omitempty"`
	Tolerance string   `json:"tolerance,omitempty"`
	Range     *Range   `json:"range,omitempty"`
	Choices   []Choice `json:"choices"`
	Goals     []string `json:"goals"`
	Hint      string   `json:"hint,omitempty"`
}

// Range is the settings from one to another, both included.
type Range struct {
	From formula.Value `json:"from"`
	To   formula.Value `json:"to"`
}

// Choice is a word that may be the answer.
type Choice struct {
	Word  string `json:"word"`
	Means string `json:"means,omitempty"`
}

// Pose returns the problem, with or without its hints.
func (e *Exercise) Pose(ctx context.Context, hints bool) (*Sheet, error) {
	f := e.frame(ctx)
	s := &Sheet{Heading: e.heading(), Story: f.say(e.Lab.story), FlinkUI: []Evidence{}}
	if t := e.Lab.flinkUI; t != nil {
		if run, err := e.world.run(ctx, f.say(t)); err != nil {
			f.fail(t.place, err)
		} else {
			s.FlinkUI = flinkUI(run)
		}
	}
	for _, q := range e.Lab.Questions {
		s.Questions = append(s.Questions, f.pose(q, hints))
	}
	s.Terms = s.terms(e.Lab)
	return s, f.err
}

func (f *frame) pose(q *Question, hint bool) Posed {
	p := Posed{ID: q.ID, Ask: f.say(q.ask), Unit: q.Unit, Choices: []Choice{}, Goals: []string{}}
	for _, c := range q.choices {
		p.Choices = append(p.Choices, Choice{c.word, f.say(c.means)})
	}
	for _, g := range q.goals {
		p.Goals = append(p.Goals, f.say(g.goal))
	}
	if q.kind() == formula.Number && q.tuning() {
		p.Range = &Range{formula.OfNumber(q.span.from), formula.OfNumber(q.span.to)}
	} else if q.kind() == formula.Number {
		p.Tolerance = q.spellTolerance()
	}
	if hint {
		p.Hint = f.say(q.hint)
	}
	return p
}

// flinkUI leaves out what only a simulator knows: how each barrier was handled,
// the records' latency and the sources' lag.
func flinkUI(run runs.Run) (all []Evidence) {
	const latest = 4
	overview, history := tables.Vertices(run), tables.History(run)
	overview.Title, overview.Notes = "Vertices (shares of time are means over the subtasks)", nil
	history.Title, history.Rows = "The latest checkpoints", history.Rows[max(0, len(history.Rows)-latest):]
	shown := []*layout.Table{overview, history}
	if c, ok := run.Checkpoint(0); ok {
		shown = append(shown, without(tables.Subtasks(run.Job, c, false), "Barrier"))
	}
	for _, t := range shown {
		e := Evidence{Title: t.Title, Rows: append([][]string{}, t.Rows...), table: t}
		for _, c := range t.Columns {
			heading, _ := parseLine(c.Heading)
			e.Columns = append(e.Columns, heading)
		}
		all = append(all, e)
	}
	return all
}

func without(t *layout.Table, heading string) *layout.Table {
	i := slices.Index(t.Columns, layout.Left(heading))
	t.Columns = slices.Delete(t.Columns, i, i+1)
	for j, row := range t.Rows {
		if len(row) > i {
			t.Rows[j] = slices.Delete(row, i, i+1)
		}
	}
	return t
}
