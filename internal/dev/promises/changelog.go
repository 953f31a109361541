package main

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// breakage is a promise that today's code does not keep.
type breakage struct {
	what string
	// A row announces it with one of the names in backticks, and with all the words.
	// The words keep a row on something else of the same name from passing for it.
	// With no names, no row does.
	names []string
	words []string // each may have alternatives, as in "gone|moved"
}

const lostWords = "gone|moved|renamed"

// lost is the break of a name. Its kind, such as "lab", may be "" if the name shows it.
func lost(kind, what string, names ...string) breakage {
	return breakage{what, names, strings.Fields(kind + " " + lostWords)}
}

// tally is the outcome of one check.
type tally struct {
	checked int
	breaks  []breakage
}

func (t *tally) require(kept bool, otherwise breakage) {
	if t.checked++; !kept {
		t.breaks = append(t.breaks, otherwise)
	}
}

type release struct {
	commit string
	// changes are the first cells of the rows since then whose second cell has a step.
	changes []string
}

var (
	releaseHeading = regexp.MustCompile(`^## After (\S+)`)
	changeRow      = regexp.MustCompile(`^\|((?:\\\||[^|])*)\|\s*((?:\\\||[^|])*)\|`)
	noStep         = regexp.MustCompile(`^(\W*$|Nothing\b)`)
)

// readChangelog expects the newest release first.
func readChangelog(text string) (releases []release) {
	var changes []string
	for line := range strings.Lines(text) {
		if heading := releaseHeading.FindStringSubmatch(line); heading != nil {
			releases = append(releases, release{heading[1], changes})
		} else if row := changeRow.FindStringSubmatch(line); row != nil && len(releases) > 0 && !noStep.MatchString(row[2]) {
			changes = append(changes, row[1])
			releases[len(releases)-1].changes = changes
		}
	}
	return releases
}

func (r release) announces(b breakage) bool {
	return slices.ContainsFunc(r.changes, func(change string) bool {
		prose := codeSpan.ReplaceAllString(change, "")
		lacks := func(word string) bool { return !regexp.MustCompile(`(?i)\b(` + word + `)s?\b`).MatchString(prose) }
		has := func(name string) bool { return slices.Contains(matches(codeSpan, 1, change), name) }
		return slices.ContainsFunc(b.names, has) && !slices.ContainsFunc(b.words, lacks)
	})
}

// judge prints each break, and fails if one has no upgrade step.
func (r release) judge(w io.Writer, breaks []breakage) error {
	failed := 0
	for _, b := range breaks {
		if r.announces(b) {
			fmt.Fprintf(w, "announced: %s\n", b.what)
			continue
		}
		failed++
		fmt.Fprintf(w, "BROKEN: %s\n", b.what)
		if len(b.names) > 0 {
			fmt.Fprintf(w, "    Mend it, or add a row with a step to CHANGELOG.md. Its first cell must have `%s`, and say: %s\n",
				strings.Join(b.names, "` or `"), strings.ReplaceAll(strings.Join(b.words, "; and "), "|", " or "))
		}
	}
	if failed > 0 {
		return fmt.Errorf("promises of %s that are broken with no upgrade step: %d", r.commit, failed)
	}
	return nil
}
