package advise

import (
	"context"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/guesses"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// doubts are the inputs that may be wrong, and the ways to vary them.
type doubts struct {
	marked     bool     // the scenario marks its guesses; if not, its costs are doubted
	varied     []string // paths
	fixed      []string // the paths of guesses that have no half or double
	variations []variation
}

// variation scales some inputs.
type variation struct {
	name   string
	knobs  []knob
	factor float64
	// opposed inverts the factor for the inputs of which more is better, so that
	// all inputs err the same way instead of making up for each other.
	opposed bool
}

func (v variation) apply(job model.Job) model.Job {
	job.Vertices = slices.Clone(job.Vertices)
	for _, k := range v.knobs {
		if v.opposed && k.kind.moreIsBetter {
			k.scale(&job, 1/v.factor)
		} else {
			k.scale(&job, v.factor)
		}
	}
	return job
}

// costLike are the times that operators take. They are doubted where no guess is marked.
var costLike = []kind{costs, flushes, commits, callLatencies}

// doubtsOf varies each kind of doubted input on its own, or with together, all at once.
func doubtsOf(source runs.Source, job model.Job, together bool) doubts {
	knobs := knobsOf(job)
	var d doubts
	doubted := make([]bool, len(knobs))
	for _, g := range guesses.In(source.Data) {
		if loader.Sets(source.Options.Set, g.Path) {
			continue
		}
		found := false
		for i, k := range knobs {
			if strings.HasPrefix(k.path+".", g.Path+".") || strings.HasPrefix(g.Path, k.path+".") {
				doubted[i], found, d.marked = true, true, true
			}
		}
		if !found {
			d.fixed = append(d.fixed, g.Path)
		}
	}

	var all []knob
	var kinds []kind
	byKind := map[kind][]knob{}
	for i, k := range knobs {
		if !d.marked && slices.Contains(costLike, k.kind) {
			k.kind, doubted[i] = costs, true
		}
		if doubted[i] {
			if byKind[k.kind] == nil {
				kinds = append(kinds, k.kind)
			}
			d.varied = append(d.varied, k.path)
			all, byKind[k.kind] = append(all, k), append(byKind[k.kind], k)
		}
	}
	if len(kinds) == 1 || !together {
		for _, kind := range kinds {
			name := kind.name
			if d.marked {
				name = "the guessed " + name
			}
			d.variations = append(d.variations,
				variation{name: name + " halved", knobs: byKind[kind], factor: 0.5},
				variation{name: name + " doubled", knobs: byKind[kind], factor: 2})
		}
	}
	if len(kinds) > 1 {
		d.variations = append(d.variations,
			variation{name: "every guess twice as favourable", knobs: all, factor: 0.5, opposed: true},
			variation{name: "every guess twice as bad", knobs: all, factor: 2, opposed: true})
	}
	return d
}

const doubtLead = "The import is unsure here: "

// earlierDoubts are those about a trial's changes, in a scenario that was imported before there was a fit.
func (s *search) earlierDoubts(t *trial) []fitted.Doubt {
	return slices.DeleteFunc(slices.Clone(s.asItIs.Doubts), func(d fitted.Doubt) bool {
		var about Forbidden
		for _, name := range d.About {
			about = append(about, keyParts(name))
		}
		return !slices.ContainsFunc(t.changes, func(c change) bool { return about.Matches(c.key) })
	})
}

// tryRivals runs a trial with the other values that those doubts name.
func (s *search) tryRivals(ctx context.Context, t *trial) ([]verdict.Check, error) {
	var rivals []*trial
	var names []string
	for _, d := range s.earlierDoubts(t) {
		if rival, err := s.load(slices.Concat(d.Rival, t.overrides())...); err == nil && len(d.Rival) > 0 {
			rivals, names = append(rivals, t.withJob(rival.Job)), append(names, words.SomeOf(d.Rival))
		}
	}
	return s.runChecks(ctx, rivals, names)
}
