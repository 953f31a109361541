package class

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Roster is the students of a class, each with a seed.
type Roster struct {
	// Seeds says where the seeds came from, as in `column "ID number"`.
	Seeds    string
	Warnings []string

	details  []column // those that say who a student is
	students []student
}

// Len counts the students.
func (r *Roster) Len() int { return len(r.students) }

// ReadRoster reads a class list. A student's seed comes from the column that is
// mapped to it or named seed, or else from their id, their email address or their name.
func ReadRoster(file string, data []byte, mappings []Mapping) (*Roster, error) {
	var problems problem.List
	r := &Roster{}
	c := newChooser(nil, mappings)
	score := func(r row) int {
		return c.score(r) + len(slices.DeleteFunc(slices.Clone(r.cells), func(h string) bool {
			return !namesPerson(h) && bare(h) != seedName
		}))
	}
	if s, ok := readSheet(file, data, score, "no row has a heading such as name, id, email or seed; put one above the students", &problems); ok {
		r.read(s, seedColumnOf(s.header, c, &problems), &problems)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	r.Warnings = problems.Warnings()
	return r, nil
}

// seedColumnOf is the seed's column or else the ids', or -1.
func seedColumnOf(header row, c *chooser, problems *problem.List) int {
	picked := &picks{header: header, problems: problems}
	c.takeMapped(picked)
	c.takeNamed(picked, true)
	c.takeNamed(picked, false)
	if seed, ok := picked.find(column{}); ok {
		return seed.index
	}
	return idColumn(header)
}

func (r *Roster) read(s sheet, seedColumn int, problems *problem.List) {
	r.Seeds = "the students' names"
	if seedColumn >= 0 {
		r.Seeds = "column " + units.Quote(s.header.cell(seedColumn))
	}
	for i, heading := range s.header.cells {
		if namesPerson(heading) {
			r.details = append(r.details, column{index: i, heading: heading})
		}
	}
	for _, row := range s.students(problems) {
		who := strings.Join(row.pick(r.details), " ")
		source := who
		if seedColumn >= 0 {
			source = row.cell(seedColumn)
		}
		seed, err := seedIn(source, seedColumn < 0 || namesPerson(s.header.cell(seedColumn)))
		switch {
		case strings.TrimSpace(who+source) == "":
			problems.Warnf(row.at, "this row names no student, and is left out")
			continue
		case source == "":
			seed = lab.SeedOf(who)
			problems.Warnf(row.at, "%s is empty, so this student's seed, %d, comes from their name; they must give it with their answers", r.Seeds, seed)
		case err != nil:
			problems.Errorf(row.at, "%v", err)
		}
		r.students = append(r.students, student{row: row, seed: seed})
	}
	warnOfRepeats(r.students, r.details, problems)
	if len(r.students) == 0 && !problems.Failed() {
		problems.Errorf(s.header.at, "there is no student under this header; add a row for each")
	}
}
