package class

import (
	"fmt"
	"maps"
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
	lab      *lab.Lab
	question *lab.Question
	unit     string // if the heading names one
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

// find gives the column with that heading, or else the only one whose heading holds those words.
func (m Mapping) find(header row) (index int, err error) {
	if i := slices.IndexFunc(header.cells, func(h string) bool { return lab.Words(h) == lab.Words(m.Heading) }); i >= 0 {
		return i, nil
	}
	holds := func(h string) bool { return position(h, m.Heading) >= 0 && !aboutAnswer.MatchString(h) }
	switch i := slices.IndexFunc(header.cells, holds); {
	case i < 0:
		return 0, fmt.Errorf("--column %s: no column is headed %s; %s", m.Name, units.Quote(m.Heading), suggest.Hint(m.Heading, header.cells))
	case slices.ContainsFunc(header.cells[i+1:], holds):
		return 0, fmt.Errorf("--column %s: several headings hold %s; give more of the one that you mean", m.Name, units.Quote(m.Heading))
	default:
		return i, nil
	}
}

// chooser decides what each column of a file is.
type chooser struct {
	labs     []*lab.Lab
	mappings []Mapping
	// known has the seed and each question, by the words of its id, with or without its lab's name.
	known map[string]column
	names []string // the keys of known
	ids   []string // as they are written
}

func newChooser(labs []*lab.Lab, mappings []Mapping) *chooser {
	c := &chooser{labs: labs, mappings: mappings, known: map[string]column{seedName: {}}}
	for _, l := range labs {
		for _, q := range l.Questions {
			c.known[lab.Words(l.Name+" "+q.ID)] = column{lab: l, question: q}
			if lab.Words(q.ID) != seedName {
				c.known[lab.Words(q.ID)] = column{lab: l, question: q}
			}
			c.ids = append(c.ids, q.ID)
		}
	}
	c.names = slices.Sorted(maps.Keys(c.known))
	return c
}

// score counts the cells of a row that look like headings. Without one for the seed, it is 0.
func (c *chooser) score(r row) (n int) {
	hasSeed := idColumn(r) >= 0
	for _, cell := range r.cells {
		name, named := nameIn(cell, c.names)
		for _, m := range c.mappings {
			if position(cell, m.Heading) >= 0 {
				name, named = lab.Words(m.Name), true
			}
		}
		if hasSeed = hasSeed || name == seedName || numbered.MatchString(cell); named || namesPerson(cell) || numbered.MatchString(cell) {
			n++
		}
	}
	if len(r.cells) < 2 || !hasSeed && len(c.mappings) == 0 {
		return 0
	}
	return n
}

// picks are the columns that have been given a meaning so far.
type picks struct {
	header   row
	chosen   []column
	problems *problem.List
}

func (c *picks) find(like column) (column, bool) {
	i := slices.IndexFunc(c.chosen, func(col column) bool { return col.question == like.question })
	if i < 0 {
		return column{}, false
	}
	return c.chosen[i], true
}

func (c *picks) free(index int) bool {
	return c.header.cell(index) != "" && !slices.ContainsFunc(c.chosen, func(col column) bool { return col.index == index })
}

func (c *picks) take(index int, col column) {
	col.index, col.heading = index, c.header.cell(index)
	if q := col.question; q != nil && !q.HasChoices() {
		col.unit = unitIn(col.heading)
		if _, ok := q.Converts(col.unit); !ok {
			c.problems.Errorf(c.header.at, "column %s: that unit does not fit the question; write just %s", units.Quote(col.heading), q.ID)
		}
	}
	c.chosen = append(c.chosen, col)
}

// choose returns the seed's column and the answers' columns, in the file's order. The
// surest signs go first: the flag, a heading that is a name, a heading that holds one.
func (c *chooser) choose(s sheet, problems *problem.List) (seed column, answers []column) {
	picked := &picks{header: s.header, problems: problems}
	c.takeMapped(picked)
	c.addQuestionTexts(s)
	c.takeNamed(picked, true)
	c.takeNamed(picked, false)
	c.takeNumbered(picked, s.rows)
	seed, found := picked.find(column{})
	if i := idColumn(s.header); !found && picked.free(i) {
		picked.take(i, column{})
		seed, found = picked.find(column{})
		problems.Warnf(s.header.at, "no column is named seed, so %s is taken for it; to choose another, add --column seed=HEADING", units.Quote(seed.heading))
	}
	if !found && !problems.Failed() {
		problems.Errorf(s.header.at, "no column is named seed; say which it is with --column seed=HEADING")
	}
	answers = slices.DeleteFunc(picked.chosen, func(col column) bool { return col.question == nil })
	slices.SortFunc(answers, func(a, b column) int { return a.index - b.index })
	return seed, answers
}

func (c *chooser) takeMapped(picked *picks) {
	for _, m := range c.mappings {
		col, known := c.known[lab.Words(m.Name)]
		_, twice := picked.find(col)
		switch i, err := m.find(picked.header); {
		case !known:
			picked.problems.Errorf(picked.header.at, "--column: there is no question %s; %s", units.Quote(m.Name), suggest.Hint(m.Name, append([]string{seedName}, c.ids...)))
		case err != nil:
			picked.problems.Errorf(picked.header.at, "%v", err)
		case twice || !picked.free(i):
			picked.problems.Errorf(picked.header.at, "--column names %s or the column %s twice; keep one", m.Name, units.Quote(picked.header.cell(i)))
		default:
			picked.take(i, col)
		}
	}
}

// takeNamed takes the headings that are a name, or else those that only hold one.
func (c *chooser) takeNamed(picked *picks, exactly bool) {
	surer := len(picked.chosen)
	var rivals []column // whose name another column has
	for i, heading := range picked.header.cells {
		name, found := nameIn(heading, c.names)
		if !found || !picked.free(i) || aboutAnswer.MatchString(heading) || exactly != (bare(heading) == name) {
			continue
		}
		col := c.known[name]
		if _, taken := picked.find(col); taken {
			col.index, col.heading = i, heading
			rivals = append(rivals, col)
		} else {
			picked.take(i, col)
		}
	}
	for _, rival := range rivals {
		other, _ := picked.find(rival)
		at := slices.Index(picked.chosen, other)
		switch {
		case c.takeForLaterName(picked, rival):
		case at < surer:
			picked.problems.Warnf(picked.header.at, "column %s is not read, since %s is taken from %s", units.Quote(rival.heading), other.name(), units.Quote(other.heading))
		case c.takeForLaterName(picked, other):
			picked.chosen = slices.Delete(picked.chosen, at, at+1)
			picked.take(rival.index, rival)
		default:
			picked.problems.Errorf(picked.header.at, "there are two columns for %s: %s and %s; keep one, or pick one with --column %[1]s=HEADING",
				other.name(), units.Quote(other.heading), units.Quote(rival.heading))
		}
	}
}

// takeForLaterName takes a heading such as "With the wait, how long? (end-to-end)" for
// the next question of the same lab that it names, and that has no column yet.
func (c *chooser) takeForLaterName(picked *picks, col column) bool {
	name, found := nameIn(col.heading, slices.DeleteFunc(slices.Clone(c.names), func(name string) bool {
		_, taken := picked.find(c.known[name])
		return taken || col.lab != nil && c.known[name].lab != col.lab
	}))
	if found {
		picked.take(col.index, c.known[name])
		picked.problems.Warnf(picked.header.at, "column %s is taken for %s, since %s has another; to change that, use --column ID=HEADING",
			units.Quote(col.heading), c.known[name].name(), col.name())
	}
	return found
}

// addQuestionTexts is for Moodle, which heads an answer "Response 2", and can repeat what was
// asked in each row, under "Question 2". That text joins the heading, and its column goes.
func (c *chooser) addQuestionTexts(s sheet) {
	for i, heading := range s.header.cells {
		number := numbered.FindStringSubmatch(heading)
		if number == nil {
			continue
		}
		asked := slices.IndexFunc(s.header.cells, func(h string) bool { return lab.Words(h) == "question "+number[1] })
		var texts []string
		for _, r := range s.rows {
			if !isBlank(r.cell(asked)) {
				texts = append(texts, r.cell(asked))
			}
		}
		// A quiz may draw each student's questions anew, and then no heading holds for all.
		texts = slices.CompactFunc(texts, func(a, b string) bool {
			nameA, _ := nameIn(a, c.names)
			nameB, _ := nameIn(b, c.names)
			return nameA == nameB
		})
		if _, named := nameIn(strings.Join(texts, " "), c.names); named && len(texts) == 1 {
			s.header.cells[i], s.header.cells[asked] = heading+": "+texts[0], ""
		}
	}
}

// takeNumbered takes "Response 1", "Response 2" and so on for a lab's questions in their order,
// perhaps after the seed. It does so only if no heading names a question, and just one lab fits the answers.
func (c *chooser) takeNumbered(picked *picks, rows []row) {
	var indexes []int
	for i, heading := range picked.header.cells {
		if picked.free(i) && numbered.MatchString(heading) {
			indexes = append(indexes, i)
		}
	}
	if slices.ContainsFunc(picked.chosen, func(col column) bool { return col.question != nil }) {
		return
	}
	_, hasSeed := picked.find(column{})
	var fitting [][]column
	for _, l := range c.labs {
		var wanted []column
		if !hasSeed && len(indexes) > len(l.Questions) {
			wanted = append(wanted, column{})
		}
		for _, q := range l.Questions {
			wanted = append(wanted, column{lab: l, question: q})
		}
		if slices.EqualFunc(indexes, wanted, func(index int, col column) bool {
			return slices.ContainsFunc(rows, func(r row) bool { return col.reads(r.cell(index)) })
		}) {
			fitting = append(fitting, wanted)
		}
	}
	if len(fitting) != 1 {
		return
	}
	var pairs []string
	for n, col := range fitting[0] {
		picked.take(indexes[n], col)
		pairs = append(pairs, units.Quote(picked.header.cell(indexes[n]))+" for "+col.name())
	}
	picked.problems.Warnf(picked.header.at, "the numbered answers are taken for lab %s, in its order: %s; to change that, use --column ID=HEADING",
		fitting[0][len(indexes)-1].lab.Name, strings.Join(pairs, ", "))
}

// reads reports whether a cell could be of the column.
func (col column) reads(cell string) bool {
	switch q := col.question; {
	case q == nil:
		_, err := seedIn(cell, false)
		return err == nil
	case q.HasChoices():
		_, ok := q.Choice(cell)
		return ok
	}
	_, err := col.question.Parse(cell, "")
	return err == nil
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
