// Package class serves a whole class: it makes a handout for each student on a
// roster, and marks their answers from one CSV file.
//
// That file has a row for each student, with a seed and a column for each question.
// It is read as people and spreadsheets save it, and as Moodle, Canvas and Google
// Forms export it. Whatever costs a student a mark, but a wrong answer, gets a warning.
package class

import (
	"fmt"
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

	lab      *lab.Lab
	seed     column
	details  []column // name, email: whatever is neither seed nor answer
	answers  []column
	students []student
}

type student struct {
	row
	seed  uint64
	given []reading // one for each answer column
}

// reading is what a cell says. The answer of an empty or unreadable one has no Question.
type reading struct {
	lab.Answer
	// other is what else a number such as 1,435 may mean, if anything.
	other lab.Answer
}

// Read reads a class's answers to one of the labs: the one whose questions its headings name.
// Its error lists every problem, one a line. An unreadable answer is only a warning, so that
// one student's typing does not hold up the rest.
func Read(file string, data []byte, labs []*lab.Lab, mappings []Mapping) (*Class, error) {
	var problems problem.List
	c := &Class{}
	all := &lab.Lab{} // only to find the header
	for _, l := range labs {
		all.Questions = append(all.Questions, l.Questions...)
	}
	isHeading := func(cell string) bool {
		return namesSeed(cell) || namesPerson(cell) || isMapped(cell, mappings) || numbered.MatchString(cell) ||
			namesQuestionOf(all)(cell)
	}
	const noHeader = "no row has a column named seed; start with a header such as student,seed,QUESTION,QUESTION, or add --column seed=HEADING"
	if s, ok := readSheet(file, data, isHeading, noHeader, &problems); ok {
		if c.lab = labOf(labs, s, mappings, &problems); c.lab != nil {
			c.readHeader(s, mappings, &problems)
		}
		if !problems.Failed() {
			c.readStudents(s, &problems)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	c.Warnings = problems.Warnings()
	return c, nil
}

func (c *Class) readHeader(s sheet, mappings []Mapping, problems *problem.List) {
	at, picked := s.header.at, mapColumns(s.header, c.lab, mappings, problems)
	s.addQuestionTexts(c.lab)
	picked.takeQuestions(c.lab)
	var found bool
	if c.seed, found = picked.takeSeed(); !found && picked.free(idColumn(s.header)) { // as a roster's seeds are
		picked.take(idColumn(s.header), nil)
		c.seed, found = picked.find(nil)
		problems.Warnf(at, "no column is named seed, so %s is taken for it; to choose another, add --column seed=HEADING", units.Quote(c.seed.heading))
	}
	if !found && !problems.Failed() {
		problems.Errorf(at, "no column is named seed; say which it is with --column seed=HEADING")
	}
	lacking := c.lab.IDs()
	for i, heading := range s.header.cells {
		switch j := slices.IndexFunc(picked.chosen, func(col column) bool { return col.index == i }); {
		case j >= 0 && picked.chosen[j].question != nil:
			col := picked.chosen[j]
			if col.heading = heading; !col.question.HasChoices() {
				col.readUnit(at, problems)
			}
			c.answers, lacking = append(c.answers, col), slices.DeleteFunc(lacking, func(id string) bool { return id == col.name() })
		case heading != "" && (j < 0 || namesPerson(heading)):
			c.details = append(c.details, column{index: i, heading: heading})
		}
	}
	if len(c.answers) == 0 && !problems.Failed() {
		problems.Errorf(at, "no column is named after a question; put its id in the heading, as in \"%s: ...\", or add --column ID=HEADING; the ids are %s", lacking[0], suggest.Or(lacking))
	}
	c.warnOfUnmarked(lacking, picked)
}

// warnOfUnmarked tells of the questions that have no column, and of the columns that look like answers.
func (c *Class) warnOfUnmarked(lacking []string, picked *columns) {
	at, problems := picked.header.at, picked.problems
	for _, col := range c.details {
		switch near, misspelt := meantQuestion(col.heading, lacking); {
		case !picked.free(col.index):
		case misspelt:
			problems.Warnf(at, "column %s is no question, and is not marked; did you mean `%s`?", units.Quote(col.heading), near)
		case likeAnswer.MatchString(col.heading) && !namesQuestionOf(c.lab)(col.heading):
			problems.Warnf(at, "column %s holds no question's id, and is not marked; to mark it, add --column ID=HEADING", units.Quote(col.heading))
		}
	}
	if len(lacking) > 0 {
		problems.Warnf(at, "lab %s is marked without %s, for which there is no column; if there is, add --column %s=HEADING", c.lab.Name, suggest.Or(lacking), lacking[0])
	}
}

func (c *Class) readStudents(s sheet, problems *problem.List) {
	numbers := localeOf(s, c.answers)
	for _, r := range s.students(append(c.people(), c.seed), problems) {
		seed, err := seedIn(r.cell(c.seed.index), namesPerson(c.seed.heading))
		switch {
		case err != nil && !r.fills(c.answers):
			problems.Warnf(r.at, "this row has neither a seed nor an answer, and is left out")
		case err != nil:
			problems.Errorf(r.at, "%v", err)
		default:
			c.students = append(c.students, student{r, seed, c.readAnswers(r, numbers, problems)})
		}
	}
	warnOfRepeats(c.students, c.people(), problems)
	c.warnOfOddSeeds(problems)
	c.checkLab(problems)
	if len(c.students) == 0 && !problems.Failed() {
		problems.Errorf(s.header.at, "there is no student under this header; add a row for each, with their seed")
	}
}

// usualSeed is a number, an id with a digit, or an email address.
var usualSeed = regexp.MustCompile(`^(?i:seed\b[ :=]+)?(?:[\d ]+|\S*[\d@]\S*)$`)

// warnOfOddSeeds is for "forgot" or "see above". Any text is a seed, so such a
// student would be marked against a problem that they never had.
func (c *Class) warnOfOddSeeds(problems *problem.List) {
	odd := slices.DeleteFunc(slices.Clone(c.students), func(s student) bool { return usualSeed.MatchString(s.cell(c.seed.index)) })
	if 2*len(odd) > len(c.students) { // the class has ids such as jsmith
		return
	}
	for _, s := range odd {
		problems.Warnf(s.at, "the seed %s is unlike the others, and is read as a student's id; check that it is what the student used", units.Quote(s.cell(c.seed.index)))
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

func (c *Class) readAnswers(r row, numbers locale, problems *problem.List) []reading {
	given := make([]reading, len(c.answers))
	for i, col := range c.answers {
		if isBlank(r.cell(col.index)) {
			continue
		}
		q := col.question
		var answer lab.Answer
		cell, other, err := numbers.settle(q.Unlabelled(r.cell(col.index)))
		if err == nil {
			answer, err = q.Parse(cell, col.unit)
		}
		if err != nil {
			problems.Warnf(r.at, "%s earns no mark: %v", q.ID, err)
			continue
		}
		given[i].Answer = answer
		if answer, err := q.Parse(other, col.unit); err == nil {
			given[i].other = answer
		}
		if _, ok := q.Choice(cell); q.HasChoices() && !ok {
			problems.Warnf(r.at, "%s earns no mark: %s is none of its choices", q.ID, units.Quote(cell))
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
