// Package class serves a whole class: it makes a handout for each student on a
// roster, and marks their answers from one CSV file.
//
// That file has a row for each student, with a seed and a column for each question.
// It is read as people and spreadsheets save it, and as Moodle, Canvas and Google
// Forms export it. Whatever costs a student a mark, but a wrong answer, gets a warning.
package class

import (
	"fmt"
	"math"
	"regexp"
	"slices"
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
	seed     column
	details  []column // name, email: whatever is neither seed nor answer
	answers  []column
	students []student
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
func Read(file string, data []byte, labs []*lab.Lab, mappings []Mapping) (*Class, error) {
	var problems problem.List
	c, columns := &Class{}, newChooser(labs, mappings)
	const noHeader = "no row has a column named seed; start with a header such as student,seed,QUESTION,QUESTION, or add --column seed=HEADING"
	if s, ok := readSheet(file, data, columns.score, noHeader, &problems); ok {
		if c.readHeader(s, columns, &problems); !problems.Failed() {
			c.readStudents(s, &problems)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	c.Warnings = problems.Warnings()
	return c, nil
}

func (c *Class) readHeader(s sheet, columns *chooser, problems *problem.List) {
	at := s.header.at
	if c.seed, c.answers = columns.choose(s, problems); len(c.answers) == 0 && !problems.Failed() {
		if slices.ContainsFunc(s.header.cells, numbered.MatchString) {
			problems.Errorf(at, "the answers are numbered, and do not fit just one lab; name the lab before --mark, or export the questions' texts too")
		}
		problems.Errorf(at, "no column is named after a question; put a question's id in its heading, or add --column ID=HEADING; the ids are %s", suggest.Or(columns.ids))
	}
	for i, heading := range s.header.cells {
		if heading == "" || slices.ContainsFunc(c.answers, func(col column) bool { return col.index == i }) || i == c.seed.index && !namesPerson(heading) {
			continue
		}
		c.details = append(c.details, column{index: i, heading: heading})
		if _, named := nameIn(heading, columns.names); named || aboutAnswer.MatchString(heading) {
			continue
		}
		if near, ok := meantQuestion(heading, columns.ids); ok {
			problems.Warnf(at, "column %s is no question, and is not marked; did you mean `%s`?", units.Quote(heading), near)
		} else if likeAnswer.MatchString(heading) {
			problems.Warnf(at, "column %s holds no question's id, and is not marked; to mark it, add --column ID=HEADING", units.Quote(heading))
		}
	}
	for _, l := range columns.labs {
		var lacking []string
		for _, q := range l.Questions {
			if !slices.ContainsFunc(c.answers, func(col column) bool { return col.question == q }) {
				lacking = append(lacking, q.ID)
			}
		}
		if len(lacking) == len(l.Questions) {
			continue
		}
		if c.labs = append(c.labs, l); len(lacking) > 0 {
			problems.Warnf(at, "lab %s is marked without %s, for which there is no column; if there is, add --column %s=HEADING", l.Name, suggest.Or(lacking), lacking[0])
		}
	}
}

func (c *Class) readStudents(s sheet, problems *problem.List) {
	numbers := localeOf(s, c.answers)
	// Every row may end in a delimiter. If only one is longer, its cells have shifted.
	width := math.MaxInt
	for _, r := range s.rows {
		width = min(width, max(len(r.cells), len(s.header.cells)))
	}
	for _, r := range s.students(problems) {
		seed, err := seedIn(r.cell(c.seed.index), namesPerson(c.seed.heading))
		answered := slices.ContainsFunc(r.pick(c.answers), func(cell string) bool { return !isBlank(cell) })
		switch {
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
	warnOfRepeats(c.students, c.people(), problems)
	if len(c.students) == 0 && !problems.Failed() {
		problems.Errorf(s.header.at, "there is no student under this header; add a row for each, with their seed")
	}
}

// people are the details that say who a student is.
func (c *Class) people() []column {
	return slices.DeleteFunc(slices.Clone(c.details), func(col column) bool { return !namesPerson(col.heading) })
}

// warnOfRepeats tells of a student's second row, and of two students with one seed.
func warnOfRepeats(students []student, people []column, problems *problem.List) {
	byName, bySeed := map[string]int{}, map[uint64]int{}
	for _, s := range students {
		name := strings.TrimSpace(strings.Join(s.pick(people), " "))
		if line, again := byName[strings.ToLower(name)]; again && name != "" {
			problems.Warnf(s.at, "%s already has the row at line %d; both are kept, so remove the one that does not count", units.Quote(name), line)
			continue
		}
		byName[strings.ToLower(name)] = s.at.Line
		if line, shared := bySeed[s.seed]; shared {
			problems.Warnf(s.at, "seed %d is also that of line %d, so both have the same problem and the same answers", s.seed, line)
		} else {
			bySeed[s.seed] = s.at.Line
		}
	}
}

// isBlank also knows the dash that Moodle writes for no answer.
func isBlank(cell string) bool { return strings.Trim(cell, "-–—") == "" }

func (c *Class) readAnswers(r row, numbers locale, problems *problem.List) []lab.Answer {
	given := make([]lab.Answer, len(c.answers))
	for i, col := range c.answers {
		if isBlank(r.cell(col.index)) {
			continue
		}
		var answer lab.Answer
		cell, err := numbers.settle(col.question.Unlabelled(r.cell(col.index)))
		if err == nil {
			answer, err = col.question.Parse(cell, col.unit)
		}
		if err != nil {
			problems.Warnf(r.at, "%s earns no mark: %v", col.question.ID, err)
			continue
		}
		if given[i] = answer; col.question.HasChoices() && !col.reads(cell) {
			problems.Warnf(r.at, "%s earns no mark: %s is none of its choices", col.question.ID, units.Quote(cell))
		}
	}
	return given
}

var shortened = regexp.MustCompile(`^\d[\d.,]*[eE]\+?\d+$`)

// seedIn reads a cell's seed. In a column of ids or names, even a text such as 7.5 is one.
func seedIn(cell string, isID bool) (uint64, error) {
	if shortened.MatchString(cell) {
		return 0, fmt.Errorf("the seed %s has been shortened by a spreadsheet; format the column as text, and enter it again", units.Quote(cell))
	}
	seed, err := lab.ParseSeed(cell)
	if err != nil && isID && !isBlank(cell) {
		return lab.SeedOf(cell), nil
	}
	return seed, err
}
