package advise

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/scenario/guesses"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// An import may find that two scenarios fit the real job equally well. It writes one,
// and names the other, the rival, in a doubt. A change that the doubt is about is
// run in both.

// unsettled are the scenario's doubts, but for those that the command line settles.
func unsettled(source runs.Source) []guesses.Doubt {
	return slices.DeleteFunc(guesses.Doubts(source.Data), func(d guesses.Doubt) bool {
		return slices.ContainsFunc(d.Rival, func(set string) bool {
			path, _, _ := strings.Cut(set, "=")
			return setByUser(source, path)
		})
	})
}

// concerns reports whether a doubt of the import is about a trial's changes. One that
// names none is about the whole scenario, and so about the job as it is too.
func concerns(d guesses.Doubt, t *trial) bool {
	var about Forbidden
	for _, name := range d.About {
		about = append(about, keyParts(name))
	}
	return len(about) == 0 || slices.ContainsFunc(t.changes, func(c change) bool { return about.Matches(c.key) })
}

// tryRivals runs a trial in the rival of each doubt that concerns it.
func (s *search) tryRivals(ctx context.Context, t *trial) ([]Check, error) {
	var texts []string
	var checkRuns []checkRun
	for _, d := range s.doubts.unsure {
		if len(d.Rival) == 0 || !concerns(d, t) {
			continue
		}
		if rival, err := s.Source.Load(slices.Concat(d.Rival, t.overrides())...); err == nil {
			texts, checkRuns = append(texts, d.Text), append(checkRuns, checkRun{someOf(d.Rival), rival.Variants[0].Job})
		}
	}
	checks, all, err := s.runChecks(ctx, checkRuns)
	t.rivals = map[string]*Figures{}
	for i, f := range all {
		t.rivals[texts[i]] = f
	}
	return checks, err
}

// doubtCaveats repeat the doubts that concern a trial, each with its figures in the rival.
func (s *search) doubtCaveats(t *trial) (all []string) {
	for _, d := range s.doubts.unsure {
		if !concerns(d, t) {
			continue
		}
		caveat := "The import is unsure here: " + sentence(d.Text)
		if f := t.rivals[d.Text]; f != nil {
			caveat += " " + s.rivalSentence(*f)
		}
		all = append(all, caveat)
	}
	return all
}

func (s *search) rivalSentence(f Figures) string {
	duration, outcome := "no completed checkpoint", "misses"
	if f.Measured > 0 {
		duration = "a p90 duration of " + units.Millis(f.atLeast)
	}
	if s.Goals.met(f) {
		outcome = "meets"
	}
	return fmt.Sprintf("In the other scenario that fits the job, this change gives %s and a throughput of %s, and %s the goal.",
		duration, units.Rate(f.Throughput), outcome)
}
