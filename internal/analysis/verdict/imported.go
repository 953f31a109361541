package verdict

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// poorFit are the reasons to think that an imported scenario is not the real job at all.
func (c Case) poorFit() (all []Finding) {
	add := func(sentence string) {
		f := newFinding(PoorFit, Unknown, "the import is in doubt: "+strings.TrimSuffix(words.Small(sentence), "."))
		f.warnings = []string{plain.Text(sentence)}
		all = append(all, f)
	}
	if c.Fit != nil && c.Fit.Quality() != fitted.Fits {
		add(c.Fit.Sentence())
	}
	for _, d := range c.Doubts {
		if len(d.About) == 0 {
			add(d.Text)
		}
	}
	return all
}

// Tables has the [Table] of some runs. For an imported job their ranges come first, without
// the advice on narrowing them that a finding has given.
func (v *Verdict) Tables(corner string, columns []Column) []*layout.Table {
	var rows []expected.Row
	for _, c := range columns {
		rows = append(rows, expected.Row{Name: c.Heading, Expected: c.Figures.Expected, Expires: c.Figures.expired > 0})
	}
	all := expected.Tables("Job", rows)
	for _, t := range all {
		t.Notes = slices.DeleteFunc(t.Notes, func(note string) bool {
			return slices.ContainsFunc(v.Findings, func(f Finding) bool { return strings.HasSuffix(f.Text, note) })
		})
	}
	if v.imported {
		corner += ", simulated"
	}
	return append(all, Table(corner, columns))
}

// asSimulated keeps what the runs of an imported job show from passing for what the real job did.
func (c Case) asSimulated(ofRuns []Finding) []Finding {
	ofRuns = slices.Clone(ofRuns)
	for i, f := range ofRuns {
		if c.Imported && f.Kind != NoCheckpoints {
			ofRuns[i].Text = words.Sentence("in the simulation, " + f.clause)
		}
	}
	return ofRuns
}
