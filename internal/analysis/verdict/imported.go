package verdict

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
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
