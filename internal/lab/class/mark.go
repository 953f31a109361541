package class

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Marks is a marked class.
type Marks struct {
	Format int `json:"format"`
	// Details are the headings of the columns that were carried over.
	Details   []string   `json:"details"`
	Questions []Question `json:"questions"`
	Students  []Student  `json:"students"`
	// Warnings tell of wrong answers that may have been misread.
	Warnings []string `json:"-"`
}

// Question is how the class did on one question.
type Question struct {
	Lab   string `json:"lab"`
	ID    string `json:"id"`
	Right int    `json:"right"`
}

// Student is one row of the file.
type Student struct {
	Line    int      `json:"line"`
	Details []string `json:"details"`
	Seed    uint64   `json:"seed"`
	Right   int      `json:"right"`
	Answers []Answer `json:"answers"` // one for each of the class's questions

	doubts problem.List
}

// Answer is one cell, marked.
type Answer struct {
	ID       string  `json:"id"`
	Given    string  `json:"given"`
	Outcome  Outcome `json:"outcome"`
	Feedback string  `json:"feedback,omitempty"` // on a wrong one
}

// Outcome is the mark of one answer.
type Outcome string

// The outcomes.
const (
	Right      Outcome = "right"
	Wrong      Outcome = "wrong"
	Missing    Outcome = "missing"
	Unreadable Outcome = "unreadable"
)

// Mark simulates each student's exercise, and tells progress of each that is done.
func (c *Class) Mark(ctx context.Context, options lab.Options, progress func(i, n int, share float64)) (*Marks, error) {
	m := &Marks{Format: lab.Format, Details: headings(c.details)}
	for _, col := range c.answers {
		m.Questions = append(m.Questions, Question{Lab: c.lab.Name, ID: col.question.ID})
	}
	err := batch.Each(ctx, len(c.students), runtime.GOMAXPROCS(0),
		func(ctx context.Context, i int) (Student, error) { return c.markStudent(ctx, c.students[i], options) },
		func(i int, s Student) error {
			for j, a := range s.Answers {
				if a.Outcome == Right {
					s.Right++
					m.Questions[j].Right++
				}
			}
			m.Students, m.Warnings = append(m.Students, s), append(m.Warnings, s.doubts.Warnings()...)
			progress(i, len(c.students), 1)
			return nil
		})
	return m, err
}

func (c *Class) markStudent(ctx context.Context, s student, options lab.Options) (Student, error) {
	marked := Student{Line: s.at.Line, Seed: s.seed, Details: s.pick(c.details)}
	for _, col := range c.answers {
		a := Answer{ID: col.question.ID, Given: s.cell(col.index), Outcome: Unreadable}
		if isBlank(a.Given) {
			a.Outcome = Missing
		}
		marked.Answers = append(marked.Answers, a)
	}
	e, err := c.lab.Exercise(s.seed, options)
	if err != nil {
		return marked, err
	}
	for i, given := range s.given {
		if given.Question == nil {
			continue
		}
		mark, err := markOne(ctx, e, given.Answer)
		a := &marked.Answers[i]
		if a.Outcome = Right; err == nil && !mark.Right {
			a.Outcome, a.Feedback = Wrong, strings.Join(strings.Fields(mark.Verdict+". "+strings.Join(mark.Feedback, " ")), " ")
			if mark, err = markOne(ctx, e, given.other); mark.Right {
				marked.doubts.Warnf(s.at, "%s earns no mark, but %s is ambiguous: it is read as %s, and %s would be right; write the one that is meant",
					a.ID, units.Quote(a.Given), given.Value.Exact(), given.other.Value.Exact())
			}
		}
		if err != nil {
			return marked, err
		}
	}
	return marked, nil
}

// markOne gives the zero mark for no answer.
func markOne(ctx context.Context, e *lab.Exercise, answer lab.Answer) (lab.Mark, error) {
	marking, err := e.Mark(ctx, []lab.Answer{answer})
	if err != nil || len(marking.Marks) == 0 {
		return lab.Mark{}, err
	}
	return marking.Marks[0], nil
}

// Write prints each student's score, and how many got each question right.
func (m *Marks) Write(w io.Writer) {
	students := layout.New()
	// A quiz's export has many more details than a terminal has room for.
	var shown []column
	for i, heading := range m.Details {
		if namesPerson(heading) || !slices.ContainsFunc(m.Details, namesPerson) {
			shown, students.Columns = append(shown, column{index: i}), append(students.Columns, layout.Left(heading))
		}
	}
	students.Columns = append(students.Columns, layout.Right("Seed"), layout.Right("Right"), layout.Left("Not right"))
	for _, s := range m.Students {
		var lost []string
		for _, a := range s.Answers {
			if a.Outcome == Wrong {
				lost = append(lost, a.ID)
			} else if a.Outcome != Right {
				lost = append(lost, fmt.Sprintf("%s (%s)", a.ID, a.Outcome))
			}
		}
		students.Row(slices.Concat(row{cells: s.Details}.pick(shown), []string{fmt.Sprint(s.Seed), fmt.Sprintf("%d/%d", s.Right, len(s.Answers)), strings.Join(lost, ", ")})...)
	}
	questions := layout.New(layout.Left("Lab"), layout.Left("Question"), layout.Right("Right"))
	for _, q := range m.Questions {
		questions.Row(q.Lab, q.ID, fmt.Sprintf("%d/%d", q.Right, len(m.Students)))
	}
	fmt.Fprint(w, students, "\n", questions)
}

// WriteCSV writes a row for each student, with the feedback to hand back.
func (m *Marks) WriteCSV(w io.Writer) error {
	own := []string{"seed", "right", "questions"}
	for _, q := range m.Questions {
		own = append(own, q.ID)
	}
	own = append(own, "feedback")
	details := slices.Clone(m.Details)
	for i, heading := range details {
		if slices.Contains(own, strings.ToLower(heading)) {
			details[i] = "given." + heading
		}
	}
	rows := [][]string{append(details, own...)}
	for _, s := range m.Students {
		row := append(slices.Clone(s.Details), strconv.FormatUint(s.Seed, 10), strconv.Itoa(s.Right), strconv.Itoa(len(s.Answers)))
		var feedback []string
		for _, a := range s.Answers {
			if row = append(row, string(a.Outcome)); a.Feedback != "" {
				feedback = append(feedback, a.ID+": "+a.Feedback)
			}
		}
		rows = append(rows, append(row, strings.Join(feedback, " ")))
	}
	return writeRows(w, rows)
}

func headings(columns []column) []string {
	all := []string{}
	for _, col := range columns {
		all = append(all, col.heading)
	}
	return all
}

// writeRows keeps a spreadsheet from taking any cell for a formula.
func writeRows(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain.Cell(cell)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
