package class

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/plain"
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
	isHeading := func(cell string) bool { return namesSeed(cell) || namesPerson(cell) || isMapped(cell, mappings) }
	const noHeader = "no row has a heading such as name, id, email or seed; put one above the students, or name the column of their ids with --column seed=HEADING"
	if s, ok := readSheet(file, data, isHeading, noHeader, &problems); ok {
		if seedColumn := r.readHeader(s, mappings, &problems); !problems.Failed() {
			r.read(s, seedColumn, &problems)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	r.Warnings = problems.Warnings()
	return r, nil
}

// readHeader returns the seed's column or else the ids', or -1.
func (r *Roster) readHeader(s sheet, mappings []Mapping, problems *problem.List) int {
	seed, found := mapColumns(s.header, &lab.Lab{}, mappings, problems).takeSeed()
	if !found {
		seed.index = idColumn(s.header)
	}
	// Where the ids had to be pointed out, the names may have headings in another language too.
	unknown := seed.mapped && !slices.ContainsFunc(s.header.cells, func(h string) bool { return strings.Contains(strings.ToLower(h), "name") && namesPerson(h) })
	var likeIDs []string
	overlooked := false
	for i, heading := range s.header.cells {
		if namesPerson(heading) || heading != "" && !namesSeed(heading) && (unknown || i == seed.index) {
			r.details = append(r.details, column{index: i, heading: heading})
		}
		if heading != "" && s.hasIDs(i) {
			likeIDs, overlooked = append(likeIDs, heading), overlooked || !namesPerson(heading)
		}
	}
	if seed.index < 0 && overlooked {
		problems.Errorf(s.header.at, "no heading is id, email or seed, but column %s may hold the students' ids; say which column gives the seeds, as in --column %s",
			units.Quote(likeIDs[0]), plain.ShellWord("seed="+likeIDs[0]))
	}
	r.Seeds = "the students' names"
	if seed.index >= 0 {
		r.Seeds = "column " + units.Quote(s.header.cell(seed.index))
	}
	return seed.index
}

var likeID = regexp.MustCompile(`^\S*(\d\d\d|@)\S*$`)

// hasIDs reports whether most students have a long number or an address of their own in a column.
func (s sheet) hasIDs(index int) bool {
	ids := map[string]bool{}
	for _, r := range s.rows {
		if likeID.MatchString(r.cell(index)) {
			ids[r.cell(index)] = true
		}
	}
	return 2*len(ids) > len(s.rows)
}

func (r *Roster) read(s sheet, seedColumn int, problems *problem.List) {
	for _, row := range s.students(append(slices.Clone(r.details), column{index: seedColumn}), problems) {
		who := strings.Join(row.pick(r.details), " ")
		source := who
		if seedColumn >= 0 {
			source = row.cell(seedColumn)
		}
		seed, err := seedIn(source, seedColumn < 0 || namesPerson(s.header.cell(seedColumn)))
		if seedColumn < 0 && slices.Contains(row.pick(r.details), "") && !strings.ContainsAny(who, "0123456789@") {
			seed = lab.SeedOf(who) // with the space that an empty cell leaves, on which stored marks rely
		}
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
