package class

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// column is a column of the file. The seed's, and a detail's, has no question.
type column struct {
	index    int
	heading  string
	question *lab.Question
	unit     string // if the heading names one
	mapped   bool   // by --column
}

func (col column) name() string {
	if col.question == nil {
		return seedName
	}
	return col.question.ID
}

// Mapping says which heading is the seed's or a question's, where the heading does not say so itself.
type Mapping struct{ Name, Heading string }

// ParseMapping reads NAME=HEADING.
func ParseMapping(text string) (Mapping, error) {
	name, heading, _ := strings.Cut(text, "=")
	if lab.Words(name) == "" || lab.Words(heading) == "" {
		return Mapping{}, fmt.Errorf("%s is not NAME=HEADING; write one such as 'seed=ID number' or 'wait=Response 1'", units.Quote(text))
	}
	return Mapping{strings.TrimSpace(name), strings.TrimSpace(heading)}, nil
}

func (m Mapping) heldBy(heading string) bool {
	return holds(heading, m.Heading) && !aboutAnswer.MatchString(heading)
}

func isMapped(heading string, mappings []Mapping) bool {
	return slices.ContainsFunc(mappings, func(m Mapping) bool { return m.heldBy(heading) })
}

// find gives the column with that heading, or else the only one whose heading holds those words.
func (m Mapping) find(header row) (index int, err error) {
	if i := slices.IndexFunc(header.cells, func(h string) bool { return lab.Words(h) == lab.Words(m.Heading) }); i >= 0 {
		return i, nil
	}
	switch i := slices.IndexFunc(header.cells, m.heldBy); {
	case i < 0:
		return 0, fmt.Errorf("--column %s: no column is headed %s; %s", m.Name, units.Quote(m.Heading), suggest.Hint(m.Heading, header.cells))
	case slices.ContainsFunc(header.cells[i+1:], m.heldBy):
		return 0, fmt.Errorf("--column %s: several headings hold %s; give more of the one that you mean", m.Name, units.Quote(m.Heading))
	default:
		return i, nil
	}
}

// labOf finds the one lab whose questions the headings and the mappings name.
func labOf(labs []*lab.Lab, s sheet, mappings []Mapping, problems *problem.List) *lab.Lab {
	if len(labs) == 1 {
		return labs[0]
	}
	texts := slices.Clone(s.header.cells)
	for i := range s.header.cells {
		texts = append(texts, s.asked(i)...)
	}
	for _, m := range mappings {
		texts = append(texts, m.Name)
	}
	var names []string
	labs = slices.DeleteFunc(slices.Clone(labs), func(l *lab.Lab) bool { return !slices.ContainsFunc(texts, namesQuestionOf(l)) })
	for _, l := range labs {
		names = append(names, l.Name)
	}
	switch len(labs) {
	case 0:
		problems.Errorf(s.header.at, "no column is named after a question; put its id in the heading, as in \"wait: How long?\", or add --column ID=HEADING; `ckptsim lab NAME` shows a lab's ids; for a lab that is not in the course, give its file, as in `ckptsim lab FILE --mark SHEET`")
	case 1:
		return labs[0]
	default:
		problems.Errorf(s.header.at, "the headings name questions of several labs, and one is marked at a time; give its name, %s, as in `ckptsim lab %s --mark FILE`", suggest.Or(names), names[0])
	}
	return nil
}

// columns are those of a header that have been given a meaning so far.
type columns struct {
	header   row
	chosen   []column
	problems *problem.List
}

// mapColumns starts with what --column says.
func mapColumns(header row, l *lab.Lab, mappings []Mapping, problems *problem.List) *columns {
	c := &columns{header: header, problems: problems}
	for _, m := range mappings {
		var q *lab.Question
		if named := questionsIn(m.Name, l); len(named) == 1 {
			q = named[0]
		}
		_, twice := c.find(q)
		switch i, err := m.find(header); {
		case q == nil && lab.Words(m.Name) != seedName:
			problems.Errorf(header.at, "--column: there is no question %s; %s", units.Quote(m.Name), suggest.Hint(m.Name, append([]string{seedName}, l.IDs()...)))
		case err != nil:
			problems.Errorf(header.at, "%v", err)
		case twice || !c.free(i):
			problems.Errorf(header.at, "--column names %s or the column %s twice; keep one", m.Name, units.Quote(header.cell(i)))
		default:
			c.chosen = append(c.chosen, column{index: i, heading: header.cell(i), question: q, mapped: true})
		}
	}
	return c
}

// find gives a question's column, or for nil the seed's.
func (c *columns) find(q *lab.Question) (column, bool) {
	i := slices.IndexFunc(c.chosen, func(col column) bool { return col.question == q })
	if i < 0 {
		return column{}, false
	}
	return c.chosen[i], true
}

func (c *columns) free(index int) bool {
	heading := c.header.cell(index)
	return heading != "" && !aboutAnswer.MatchString(heading) && !slices.ContainsFunc(c.chosen, func(col column) bool { return col.index == index })
}

// take gives a column to a question or the seed, unless --column has given it another.
func (c *columns) take(index int, q *lab.Question) {
	switch other, taken := c.find(q); {
	case !taken:
		c.chosen = append(c.chosen, column{index: index, heading: c.header.cell(index), question: q})
	case !other.mapped:
		c.problems.Errorf(c.header.at, "there are two columns for %s: %s and %s; keep one, or pick one with --column %[1]s=HEADING",
			other.name(), units.Quote(other.heading), units.Quote(c.header.cell(index)))
	}
}

// takeQuestions takes each heading that has one id of the lab.
func (c *columns) takeQuestions(l *lab.Lab) {
	for i, heading := range c.header.cells {
		switch named := questionsIn(heading, l); {
		case !c.free(i) || len(named) == 0:
		case len(named) == 1:
			c.take(i, named[0])
		default:
			c.problems.Errorf(c.header.at, "column %s names both %s and %s; say whose it is with --column ID=HEADING", units.Quote(heading), named[0].ID, named[1].ID)
		}
	}
}

// takeSeed takes the column that is headed "seed", or else the one whose heading has that word.
func (c *columns) takeSeed() (column, bool) {
	for _, names := range []func(string) bool{isSeeds, namesSeed} {
		for i, heading := range c.header.cells {
			if c.free(i) && names(heading) {
				c.take(i, nil)
			}
		}
		if seed, ok := c.find(nil); ok {
			return seed, true
		}
	}
	return column{}, false
}

// asked is for Moodle, which heads an answer "Response 2", and can repeat what
// was asked in each row, under "Question 2". It gives those texts.
func (s sheet) asked(index int) (texts []string) {
	if at := s.askedAt(index); at >= 0 {
		for _, r := range s.rows {
			texts = append(texts, r.cell(at))
		}
	}
	return slices.Compact(slices.DeleteFunc(texts, isBlank))
}

func (s sheet) askedAt(index int) int {
	number := numbered.FindStringSubmatch(s.header.cell(index))
	return slices.IndexFunc(s.header.cells, func(h string) bool { return number != nil && lab.Words(h) == "question "+number[1] })
}

// addQuestionTexts joins what Moodle asked to the answer's heading, and drops its column.
// A quiz may draw each student's questions anew, and then no heading holds for all.
func (s sheet) addQuestionTexts(l *lab.Lab) {
	for i, heading := range s.header.cells {
		texts := slices.CompactFunc(s.asked(i), func(a, b string) bool { return slices.Equal(questionsIn(a, l), questionsIn(b, l)) })
		if len(texts) == 1 && (namesQuestionOf(l)(texts[0]) || namesSeed(texts[0])) {
			s.header.cells[s.askedAt(i)] = ""
			s.header.cells[i] = heading + ": " + texts[0]
		}
	}
}

// meantQuestion finds the id that a heading misspells or shuffles. It is strict,
// since most other headings are a student's details.
func meantQuestion(heading string, ids []string) (string, bool) {
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(bare(s))))) }
	for _, id := range ids {
		if letters(id) == letters(heading) {
			return id, true
		}
	}
	return suggest.Within(bare(heading), ids, min(2, len(bare(heading))/4))
}
