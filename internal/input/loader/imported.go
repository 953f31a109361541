package loader

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Origin is what a scenario says of the import that wrote it.
type Origin struct {
	// Imported says that there is a real job, whose figures the simulated ones must not pass for.
	Imported bool
	// Fit is nil unless the scenario was imported.
	Fit *fitted.Fit
	// Doubts are what an earlier release wrote in its place, but for those that an override settles.
	Doubts []fitted.Doubt
}

// Trust has the sentences on how far the scenario can be trusted. They are among the
// loader's notes, so that every command says them.
func (o Origin) Trust() (sentences []string) {
	if o.Fit != nil {
		sentences = []string{o.Fit.Sentence()}
	}
	for _, d := range o.Doubts {
		sentences = append(sentences, d.Text)
	}
	return sentences
}

// WithoutTrust drops [Origin.Trust] from the loader's warnings, for a page that gives it a place of its own.
func (o Origin) WithoutTrust(warnings []string) []string {
	trust := o.Trust()
	return slices.DeleteFunc(slices.Clone(warnings), func(warning string) bool {
		return slices.ContainsFunc(trust, func(sentence string) bool { return strings.HasSuffix(warning, ": "+plain.Text(sentence)) })
	})
}

func (l *loader) readOrigin(data []byte) {
	text, _ := yamlfile.Text(l.file.File, data, &problem.List{}) // it has been read
	doubts := fitted.Doubts(text)
	l.origin = Origin{Imported: l.fit != nil || l.root.Get("observed") != nil || len(doubts) > 0 || strings.HasPrefix(text, "# Imported from Flink."), Fit: l.fit}
	l.origin.Doubts = slices.DeleteFunc(doubts, func(d fitted.Doubt) bool {
		return slices.ContainsFunc(d.Rival, func(rival string) bool {
			path, _, _ := strings.Cut(rival, "=")
			return Sets(l.opts.Set, path)
		})
	})
	if l.problems.Failed() { // the fit may have been read only in part
		return
	}
	for _, sentence := range l.origin.Trust() {
		l.problems.Notef(l.file, "%s", sentence)
	}
}

// Sets reports whether one of some overrides gives the value at a path.
func Sets(overrides []string, path string) bool {
	return slices.ContainsFunc(overrides, func(override string) bool { return strings.HasPrefix(override, path+"=") })
}

// Changed returns the variant with a change to its job, and to that of each candidate.
func (v Variant) Changed(change func(*model.Job)) Variant {
	change(&v.Job)
	unchanged := v.candidate
	v.candidate = func(k int, unknowns []fitted.Unknown) (model.Job, error) {
		job, err := unchanged(k, unknowns)
		if err == nil {
			change(&job)
		}
		return job, err
	}
	return v
}
