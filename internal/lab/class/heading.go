package class

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
)

// seedName stands for the seed wherever a question's id can.
const seedName = "seed"

// position is where a heading holds some words, or -1. Case and punctuation do not count.
func position(heading, words string) int {
	return strings.Index(" "+lab.Words(heading)+" ", " "+lab.Words(words)+" ")
}

// nameIn finds the name that a heading holds. A quiz exports the whole text of a
// question, which may hold other names too, so the first one counts; and of
// two that begin alike, the longer one.
func nameIn(heading string, names []string) (name string, found bool) {
	words, first := " "+lab.Words(heading)+" ", 0
	for _, candidate := range names {
		at := strings.Index(words, " "+candidate+" ")
		if at >= 0 && (!found || at < first || at == first && len(candidate) > len(name)) {
			name, first, found = candidate, at, true
		}
	}
	return name, found
}

var (
	brackets = regexp.MustCompile(`[(\[](?:in )?([^,;)\]]*)[^)\]]*[)\]]`)
	// unitAtEnd is as in wait_ms, or "wait in ms".
	unitAtEnd = regexp.MustCompile(`^(?:\S+|[^()\[\]]*? in)[ _]([\pL/]+)$`)
	// Google Forms adds two columns beside each answer of a quiz, and Moodle can add one.
	aboutAnswer = regexp.MustCompile(`(?i)\[(score|feedback)\]$|^right answer\b`)
	// numbered is how Moodle heads its answers.
	numbered = regexp.MustCompile(`(?i)^(?:response|answer) ?(\d+)$`)
	// likeAnswer is a heading that is more likely a question's than a student's detail.
	likeAnswer = regexp.MustCompile(`(?i)^(?:q|question|response|answer) ?\d|^\d+[:.)] |\?`)
)

// unitIn finds the unit that a heading gives its bare numbers, as "wait (in ms, within 15%)" does.
func unitIn(heading string) string {
	for _, parts := range slices.Concat(brackets.FindAllStringSubmatch(heading, -1), unitAtEnd.FindAllStringSubmatch(heading, -1)) {
		if lab.IsUnit(parts[1]) {
			return parts[1]
		}
	}
	return ""
}

// bare is a heading without what it has in brackets.
func bare(heading string) string { return lab.Words(brackets.ReplaceAllString(heading, "")) }

var (
	// idHeadings are how Canvas, Moodle and people head a student's id. The school's own id comes before Canvas's.
	idHeadings = []string{"sis user id", "sis id", "sisid", "id number", "idnumber", "student id", "studentid", "student number", "student no", "matriculation number", "id"}
	// personWords are in the headings of the other columns that say who a student is.
	personWords = []string{"student", "name", "surname", "firstname", "lastname", "fullname", "username", "login", "netid", "email", "mail", "id"}
)

// idColumn is the column of students' ids or else of their email addresses, or -1.
func idColumn(header row) int {
	for _, want := range idHeadings {
		if i := slices.IndexFunc(header.cells, func(h string) bool { return strings.TrimPrefix(bare(h), "your ") == want }); i >= 0 {
			return i
		}
	}
	return slices.IndexFunc(header.cells, func(h string) bool { return position(h, "email") >= 0 || position(h, "mail") >= 0 })
}

func namesPerson(heading string) bool {
	_, found := nameIn(heading, personWords)
	return (found || slices.Contains(idHeadings, bare(heading))) && position(heading, "section") < 0 && position(heading, "group") < 0
}
