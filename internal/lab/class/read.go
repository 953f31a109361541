// Package class marks many students' answers from one CSV file.
//
// The file has a row for each student, with a seed and a column for each
// question. It is read as spreadsheets and people save it.
package class

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// maxStudents bounds the simulations of one command.
const maxStudents = 5000

// Class is a file of answers that has been read.
type Class struct {
	// Warnings tell of answers that could not be read, and of doubtful columns.
	Warnings []string

	labs     []*lab.Lab // those that have a column
	details  []column   // name, email: whatever is neither seed nor answer
	answers  []column
	students []student
}

type column struct {
	index    int
	heading  string
	lab      *lab.Lab
	question *lab.Question
	unit     string // if the heading names one
}

type student struct {
	row
	seed uint64
	// given has an entry for each answer column. One that is empty or
	// unreadable has no Question.
	given []lab.Answer
}

// Read reads a class's answers to some of the labs' questions. Its error lists
// every problem, one a line. An unreadable answer is only a warning, so that one
// student's typing does not hold up the rest.
func Read(file string, data []byte, labs []*lab.Lab) (*Class, error) {
	var problems problem.List
	c := &Class{}
	if s, ok := readSheet(file, data, &problems); ok {
		if c.readHeader(s.header, labs, &problems); !problems.Failed() {
			c.readStudents(s, &problems)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	c.Warnings = problems.Warnings()
	return c, nil
}

func (c *Class) readHeader(header row, labs []*lab.Lab, problems *problem.List) {
	known, ids := questions(labs)
	taken := map[*lab.Question]bool{} // nil stands for the seed
	for i, heading := range header.cells {
		name, unit := splitHeading(heading)
		col, isAnswer := known[lab.Fold(name)]
		col.index, col.heading, col.unit = i, heading, unit
		switch {
		case heading == "":
		case (isSeed(heading) || isAnswer) && taken[col.question]:
			problems.Errorf(header.at, "there are two columns for %s; keep one", units.Quote(name))
		case isSeed(heading):
			taken[nil] = true
		case isAnswer:
			if _, ok := col.question.Converts(unit); !ok {
				problems.Errorf(header.at, "column %s: that unit does not fit the question; write just %s", units.Quote(heading), col.question.ID)
			}
			taken[col.question], c.answers = true, append(c.answers, col)
		default:
			if near, ok := meantQuestion(name, ids); ok {
				problems.Warnf(header.at, "column %s is no question, and is not marked; did you mean `%s`?", units.Quote(heading), near)
			}
			c.details = append(c.details, col)
		}
	}
	if len(c.answers) == 0 {
		problems.Errorf(header.at, "no column is named after a question; name them %s", suggest.Or(ids))
	}
	c.labs = slices.DeleteFunc(slices.Clone(labs), func(l *lab.Lab) bool {
		return !slices.ContainsFunc(c.answers, func(col column) bool { return col.lab == l })
	})
}

// meantQuestion finds the id that a heading misspells, shuffles, or runs on from,
// as wait_ms does. It is strict, since most other headings are a student's details.
func meantQuestion(heading string, ids []string) (string, bool) {
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(lab.Fold(s))))) }
	for _, id := range ids {
		if letters(id) == letters(heading) || strings.HasPrefix(lab.Fold(heading), lab.Fold(id)+" ") {
			return id, true
		}
	}
	return suggest.Within(heading, ids, min(2, len(heading)/4))
}

// questions finds a question by its folded id, with or without LAB. before it.
func questions(labs []*lab.Lab) (known map[string]column, ids []string) {
	known = map[string]column{}
	for _, l := range labs {
		for _, q := range l.Questions {
			known[lab.Fold(q.ID)] = column{lab: l, question: q}
			known[lab.Fold(l.Name+"."+q.ID)] = column{lab: l, question: q}
			ids = append(ids, q.ID)
		}
	}
	return known, ids
}

func (c *Class) readStudents(s sheet, problems *problem.List) {
	if len(s.rows) > maxStudents {
		problems.Errorf(s.rows[maxStudents].at, "there are more rows than the limit of %s; split the file", units.Count(maxStudents))
		return
	}
	seedColumn := slices.IndexFunc(s.header.cells, isSeed)
	numbers := localeOf(s, c.answers)
	// Every row may end in a delimiter. If only one is longer, its cells have shifted.
	width := math.MaxInt
	for _, r := range s.rows {
		width = min(width, max(len(r.cells), len(s.header.cells)))
	}
	for _, r := range s.rows {
		seed, err := parseSeed(r.cell(seedColumn))
		answered := slices.ContainsFunc(c.answers, func(col column) bool { return r.cell(col.index) != "" })
		switch {
		case isSeed(r.cell(seedColumn)) && slices.Equal(r.cells, s.header.cells): // two files, joined
		case summed.MatchString(r.cell(0)):
			problems.Warnf(r.at, "%s is taken for a row of sums, and is left out", units.Quote(r.cell(0)))
		case err != nil && !answered:
			problems.Warnf(r.at, "this row has neither a seed nor an answer, and is left out")
		case err != nil:
			problems.Errorf(r.at, "%v", err)
		case len(r.cells) > width || strings.Join(r.cells[min(len(r.cells), len(s.header.cells)):], "") != "":
			problems.Errorf(r.at, "this row has more cells than the header; put a cell that holds %q in quotes, write 2.5 for 2,5, or remove the delimiter at its end", s.delimiter)
		default:
			c.students = append(c.students, student{r, seed, c.readAnswers(r, numbers, problems)})
		}
	}
	if len(c.students) == 0 && !problems.Failed() {
		problems.Errorf(s.header.at, "there is no student under this header; add a row for each, with their seed")
	}
}

var summed = regexp.MustCompile(`(?i)^(grand )?(totals?|sum|average):?$`)

func (c *Class) readAnswers(r row, numbers locale, problems *problem.List) []lab.Answer {
	given := make([]lab.Answer, len(c.answers))
	for i, col := range c.answers {
		if r.cell(col.index) == "" {
			continue
		}
		var answer lab.Answer
		cell, err := numbers.settle(r.cell(col.index))
		if err == nil {
			answer, err = col.question.Parse(cell, col.unit)
		}
		if err != nil {
			problems.Warnf(r.at, "%s earns no mark: %v", col.question.ID, err)
			continue
		}
		given[i] = answer
	}
	return given
}

var (
	// A seed is whole, so 1,234 and 1.234 are both in groups, and 7.0 is 7.
	wholeNumber = regexp.MustCompile(`^\+?(\d{1,3}(?:[,.'’ _]\d{3})+|\d+)(?:[.,]0{1,2})?$`)
	nonDigits   = regexp.MustCompile(`\D`)
	shortened   = regexp.MustCompile(`^\d[\d.,]*[eE]\+?\d+$`)
)

func parseSeed(cell string) (uint64, error) {
	if shortened.MatchString(cell) {
		return 0, fmt.Errorf("the seed %s has been shortened by a spreadsheet; format the column as text, and enter it again", units.Quote(cell))
	}
	if parts := wholeNumber.FindStringSubmatch(cell); parts != nil {
		if seed, err := strconv.ParseUint(nonDigits.ReplaceAllString(parts[1], ""), 10, 64); err == nil {
			return seed, nil
		}
	}
	return 0, fmt.Errorf("%s is not a seed; write the whole number that this student gave to --seed, or remove the row", units.Quote(cell))
}
