package advise

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

const indent = "   "

// Write prints the report for a terminal.
func (r *Report) Write(w io.Writer) {
	r.Verdict.Write(w, "Verdict")
	fmt.Fprint(w, layout.Paragraph("Goal: ", fmt.Sprintf("%s, for %s (variant %s).", r.Goals, r.Scenario, r.Variant)), layout.Paragraph("Why:  ", r.Why))

	shown := r.Shown()
	if r.NearestMiss != nil {
		fmt.Fprint(w, "\n", r.NoAnswer(), ".\n")
	}
	for _, a := range shown {
		a.write(w)
	}
	for _, t := range r.Prices() {
		fmt.Fprint(w, "\n", t)
	}
	notes := slices.Concat(r.SharedCaveats(), r.Notes)
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprint(w, layout.Paragraph("- ", note))
	}
}

// Unsaid drops the loader's warnings that the printed report has too.
func (r *Report) Unsaid(warnings []string) []string {
	var said []string
	for _, a := range r.Shown() {
		for _, warning := range a.Warnings {
			said = append(said, strings.TrimSuffix(strings.TrimPrefix(warning, "Warning: "), "."))
		}
		for _, caveat := range a.Caveats {
			if doubt, ok := strings.CutPrefix(caveat, doubtLead); ok {
				said = append(said, doubt)
			}
		}
	}
	for _, w := range r.Withheld {
		said = append(said, w.Reason)
	}
	return slices.DeleteFunc(r.Verdict.Unsaid(warnings), func(warning string) bool {
		return slices.ContainsFunc(said, func(text string) bool { return strings.Contains(warning, text) })
	})
}

// NoAnswer is the heading of a report that has none.
func (r *Report) NoAnswer() string {
	switch {
	case len(r.NearestMiss.Figures.Past.Left) > 0:
		return "Nothing that was tried is known to mend what the real job shows"
	case r.NearestMiss.outOfRange:
		return "Nothing that was tried holds across the range"
	case len(r.NearestMiss.Misses) > 0:
		return "Nothing that was tried meets the goal"
	case r.Fit != nil && r.Fit.Quality != fitted.Fits:
		return "No answer can be relied on, since the import is in doubt"
	case r.Status == verdict.Problems:
		return "The job meets the goal as it is, but only with the hazard that you allowed"
	}
	return "The simulated job meets the goal, but nothing that was tried settles what is unknown"
}

// Shown is an answer or the nearest miss, as the reader sees it.
type Shown struct {
	*Advice
	Label string
	// Alerts are its warnings. Of one that stands in full further up, only the claim is left.
	Alerts []string
	// Own are its caveats, without its warnings and those that another answer has too.
	Own []string
}

// Shown lists the answers, or else the nearest miss, if that is a change.
func (r *Report) Shown() (all []Shown) {
	add := func(label string, a *Advice) {
		own := slices.DeleteFunc(slices.Clone(a.Caveats[len(a.Warnings):]), func(caveat string) bool { return len(r.having(caveat)) > 1 })
		shown := Shown{Advice: a, Label: label, Own: own}
		for _, warning := range a.Warnings {
			said := slices.ContainsFunc(all, func(above Shown) bool { return slices.Contains(above.Warnings, warning) })
			if said || len(r.Verdict.Unsaid([]string{warning})) == 0 {
				warning = "Warning, as above: " + words.Stop(verdict.Claim(strings.TrimPrefix(warning, "Warning: ")))
			}
			shown.Alerts = append(shown.Alerts, warning)
		}
		all = append(all, shown)
	}
	for i := range r.Advice {
		add(strconv.Itoa(i+1)+".", &r.Advice[i])
	}
	if a := r.NearestMiss; a != nil && len(a.Set) > 0 {
		add("Nearest miss:", a)
	}
	return all
}

// having gives the numbers of the answers that have a caveat.
func (r *Report) having(caveat string) (numbers []string) {
	for i, a := range r.Advice {
		if slices.Contains(a.Caveats[len(a.Warnings):], caveat) {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	return numbers
}

// SharedCaveats has, once each, the caveats that several answers have.
func (r *Report) SharedCaveats() (all []string) {
	for _, a := range r.Advice {
		for _, caveat := range a.Caveats {
			numbers := r.having(caveat)
			if note := "Answers " + strings.Join(numbers, ", ") + ": " + caveat; len(numbers) > 1 && !slices.Contains(all, note) {
				all = append(all, note)
			}
		}
	}
	return all
}

// write keeps the lines to paste at the margin, where a config file needs them.
func (a Shown) write(w io.Writer) {
	fmt.Fprint(w, "\n", layout.Paragraph(a.Label+" ", a.Title))
	for _, text := range slices.Concat(a.Alerts, []string{a.Checked()}, a.Own) {
		fmt.Fprint(w, layout.Paragraph(indent, text))
	}
	if a.Paste != "" {
		fmt.Fprint(w, "\n", a.Paste)
	}
}

// Overrides are the answer's changes as KEY=VALUE, as --set takes them.
func (a *Advice) Overrides() []string { return a.overrides }

// claims joins some clauses, without their grounds.
func claims(clauses []string) string {
	var all []string
	for _, clause := range clauses {
		all = append(all, verdict.Claim(clause))
	}
	return strings.Join(all, ", and ")
}

// Checked says how the answer fared in its checks, or which goals it still misses.
func (a *Advice) Checked() string {
	text := "Holds on " + units.Plural(len(a.Seeds), "more seed")
	switch {
	case len(a.Misses) > 0:
		return "Still, " + claims(a.Misses) + "."
	case !a.Holds:
		return "It meets the goal in one run, and has not been checked further."
	case a.Expected != nil:
		text = "Holds across the range"
	case len(a.Seeds) == 0:
		text = "Holds by a wide margin"
	}
	if a.Status == verdict.Unknown {
		text += ", but the verdict stays unknown"
	}
	if a.Expected == nil && len(a.Variations) > 0 && a.Robust {
		text += ". Holds with the uncertain inputs halved and doubled"
	}
	return text + "."
}

// Prices are the tables of the job's figures now, and under each answer or the nearest miss.
func (r *Report) Prices() []*layout.Table {
	columns := []verdict.Column{{Heading: "Now", Figures: r.Now}}
	for _, a := range r.Shown() {
		if len(a.Set) > 0 {
			columns = append(columns, verdict.Column{Heading: strings.TrimRight(a.Label, ".:"), Figures: a.Figures})
		}
	}
	return r.Tables("Price", columns)
}
