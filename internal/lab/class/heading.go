package class

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/lab"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// seedName stands for the seed wherever a question's id can.
const seedName = "seed"

// holds reports whether a heading has some words. Case and punctuation do not count.
func holds(heading, words string) bool {
	return strings.Contains(" "+lab.Words(heading)+" ", " "+lab.Words(words)+" ")
}

func namesSeed(heading string) bool { return holds(heading, seedName) }

// isSeeds reports whether "seed" or "your seed" stands apart in a heading.
func isSeeds(heading string) bool {
	return slices.ContainsFunc(punctuation.Split(heading, -1), func(part string) bool { return strings.TrimPrefix(lab.Words(part), "your ") == seedName })
}

var (
	// punctuation sets an id apart from the rest of a heading.
	punctuation = regexp.MustCompile(`[()\[\]{}:?!,./|=]| [-–—] `)
	// numbering may come before an id, as in "Q2 wait", "Lab 1 wait" or "b wait".
	numbering = regexp.MustCompile(`^( (\pL* ?\d+[a-z]?|[a-z]))*$`)
)

// questionsIn lists the questions whose ids stand apart in a heading, as in "wait: How long?" or
// "How long? (wait)". A word in a sentence is no id: a quiz exports the whole text of a
// question, which may well use another's id as a plain word.
func questionsIn(heading string, l *lab.Lab) (named []*lab.Question) {
	whole, parts := lab.Words(heading), punctuation.Split(heading, -1)
	for i, part := range parts {
		parts[i] = " " + lab.Words(part) + " "
	}
	for _, q := range l.Questions {
		id := lab.Words(q.ID)
		if id == seedName { // that word alone is the student's seed
			id = lab.Words(l.Name + " " + q.ID)
		}
		if whole == id {
			return []*lab.Question{q}
		}
		if slices.ContainsFunc(parts, func(part string) bool {
			before, after, found := strings.Cut(part, " "+id+" ")
			unit := strings.TrimSpace(strings.TrimPrefix(after, "in "))
			return found && (numbering.MatchString(before) || before == " "+lab.Words(l.Name)) && (unit == "" || unit == lab.Words(q.Unit) || lab.IsUnit(unit))
		}) {
			named = append(named, q)
		}
	}
	return named
}

func namesQuestionOf(l *lab.Lab) func(heading string) bool {
	return func(heading string) bool { return len(questionsIn(heading, l)) > 0 }
}

var (
	brackets = regexp.MustCompile(`[(\[](in )?([^,;)\]]*)[^)\]]*[)\]]`)
	// bareUnit is as in wait_ms, or "How long, in ms?".
	bareUnit = regexp.MustCompile(`(?:\b(in )|[ _])([\pL/]+)(?:[,:?.]|$)`)
	// plural is as in "vote(s)".
	plural = regexp.MustCompile(`(\pL+)\(s\)`)
	// Google Forms adds two columns beside each answer of a quiz, and Moodle can add one.
	aboutAnswer = regexp.MustCompile(`(?i)\[(score|feedback)\]$|^right answer\b`)
	// numbered is how Moodle heads its answers.
	numbered = regexp.MustCompile(`(?i)^(?:response|answer) ?(\d+)$`)
	// likeAnswer is a heading that is more likely a question's than a student's detail.
	likeAnswer = regexp.MustCompile(`(?i)^(?:q|question|response|answer) ?\d|^\d+[:.)] |\?`)
)

// readUnit finds the unit that a heading gives its bare numbers, as "wait (in ms, within 15%)" does.
func (col *column) readUnit(at problem.Pos, problems *problem.List) {
	q := col.question
	heading := plural.ReplaceAllStringFunc(col.heading, func(word string) string {
		if holds(q.ID, strings.TrimSuffix(word, "(s)")) {
			return word
		}
		return ""
	})
	found := brackets.FindAllStringSubmatch(heading, -1)
	// Outside brackets, a sentence may speak of other units, as in "every 10 s."
	for _, parts := range bareUnit.FindAllStringSubmatch(heading, -1) {
		if _, fits := q.Converts(parts[2]); fits && parts[1] != "" || holds(heading, q.ID+" "+parts[2]) {
			found = append(found, parts)
		}
	}
	for _, parts := range found {
		unit := parts[2]
		factor, fits := q.Converts(unit)
		earlier, _ := q.Converts(col.unit)
		switch _, after, _ := strings.Cut(heading, parts[0]); {
		case !lab.IsUnit(unit):
		case len(unit) == 1 && !strings.EqualFold(unit, "s") && parts[1] == "": // a quiz letters its questions (a), (b), (c), (d)
			if fits && !holds(after, q.ID) {
				problems.Warnf(at, "column %s: %s is not read as a unit, so bare numbers are in %s; if it is one, write (in %[2]s)", units.Quote(col.heading), unit, q.Unit)
			}
		case !fits:
			problems.Errorf(at, "column %s: that unit does not fit the question; write just %s", units.Quote(col.heading), q.ID)
		case col.unit != "" && factor != earlier:
			problems.Errorf(at, "column %s names two units, %s and %s; keep one", units.Quote(col.heading), col.unit, unit)
		default:
			col.unit = unit
		}
	}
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
	return slices.IndexFunc(header.cells, func(h string) bool { return holds(h, "email") || holds(h, "mail") })
}

func namesPerson(heading string) bool {
	found := slices.ContainsFunc(personWords, func(word string) bool { return holds(heading, word) })
	return (found || slices.Contains(idHeadings, bare(heading))) && !holds(heading, "section") && !holds(heading, "group")
}
