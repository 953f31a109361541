package class

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// NamesItsLab reports whether some answer's heading has its question's id. If none
// has, only --column says what the answers are for.
func (c *Class) NamesItsLab() bool {
	return slices.ContainsFunc(c.answers, func(col column) bool { return slices.Contains(questionsIn(col.heading, c.lab), col.question) })
}

var labHeading = regexp.MustCompile(`^(your |which )?(lab|exercise)( name| number| no| id)?$`)

// checkLab looks for signs that students did another lab than the one that is marked.
func (c *Class) checkLab(problems *problem.List) {
	for _, col := range c.details {
		if labHeading.MatchString(lab.Words(col.heading)) {
			c.refuseEarlierEdition(col, problems)
		}
	}
	// Another lab's answers would be among the details.
	others := slices.DeleteFunc(slices.Clone(c.details), func(col column) bool { return namesPerson(col.heading) })
	silent := slices.DeleteFunc(slices.Clone(c.students), func(s student) bool { return s.fills(c.answers) || !s.fills(others) })
	if len(silent) > 0 {
		problems.Warnf(silent[0].at, "rows with no answer to lab %s: %d, of which this is the first; they earn no mark, so check that those students did not do another lab", c.lab.Name, len(silent))
	}
}

// refuseEarlierEdition reads a column that may say which lab each student did. Other values
// pass, since such a column may also hold a group or a room.
func (c *Class) refuseEarlierEdition(col column, problems *problem.List) {
	named := c.NamesItsLab()
	for _, s := range c.students {
		cell := s.cell(col.index)
		word := strings.TrimPrefix(lab.Fold(cell), "lab-")
		if c.lab.Replaces(word) || c.lab.SharesNumber(word) && !named {
			problems.Errorf(s.at, "column %s says %s, which may be an earlier edition of lab %s, with other problems; if the student did %[4]s, write that there; otherwise mark the row with the earlier lab's file",
				units.Quote(col.heading), units.Quote(cell), c.lab.Number, c.lab.Name)
			return
		}
	}
}
