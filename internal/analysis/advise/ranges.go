package advise

import (
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// An answer for an imported job must hold across its ranges, which take a dozen runs and more. So
// the search does without them. Only a trial that would otherwise be an answer gets them, with its
// verdict, and what turns it down then screens the later ones.

// outOfRange reports whether a trial's runs are well, and only its ranges keep it from being an answer.
func (s *search) outOfRange(t *trial) bool {
	found := s.findings(t)
	return len(found) > 0 && found[0].Kind == verdict.OutOfRange
}

// screen finds, with one run at most, whether a trial is likely to miss across its ranges.
func (s *search) screen(ctx context.Context, t *trial) error {
	if t.verdict != nil || t.screened {
		return nil
	}
	t.screened = true
	c, suspect := s.caseOf(t), 0
	for _, other := range s.measured() {
		if other.verdict == nil {
			continue
		}
		if bad := failed(other.verdict.Candidates); len(bad) > 0 {
			suspect = bad[0].Candidate
		}
		// Another setting of the same levers has about the same width.
		if e := other.figures.Expected; e != nil && other.family() == t.family() {
			t.foreseen, t.worst = c.Goals.AtWorst(t.figures, e), new(t.figures.Worst(e))
		}
	}
	if len(t.foreseen) > 0 || suspect == 0 {
		return nil
	}
	_, err := s.each(ctx, []model.Job{t.job}, func(ctx context.Context, _ int, options model.Options) (events, error) {
		check, err := c.TryCandidate(ctx, t.run, suspect, options)
		if err == nil && check != nil {
			t.foreseen, t.worst = c.Goals.InCandidates(t.figures, []verdict.Check{*check}), &check.Figures
		}
		return events(t.run.Result.Events), err
	})
	return err
}

// checkScreened gives the nearest miss its verdict, if it has only been screened. It may yet be an answer.
func (s *search) checkScreened(ctx context.Context) error {
	for range mostChecked {
		t := s.nearest(slices.DeleteFunc(s.measured(), func(t *trial) bool { return !s.outOfRange(t) && t != s.now }))
		if t.verdict != nil || len(s.answers) > 0 {
			break
		}
		t.foreseen = nil
		if err := s.accept(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// worstCases are a trial's figures at the bad end of its ranges and in its other candidates, as far as they are known.
func (t *trial) worstCases() (all []verdict.Figures) {
	if e := t.figures.Expected; e != nil && t.verdict != nil {
		for _, c := range t.verdict.Candidates {
			all = append(all, c.Figures)
		}
		return append(all, t.figures.Worst(e))
	}
	if len(t.foreseen) > 0 {
		all = append(all, *t.worst)
	}
	return all
}

// rangeFactor is the distance of a trial that is out of range. It grows with the miss, but stays
// clearly between that of an answer and that of any trial whose own run misses.
func (s *search) rangeFactor(t *trial) float64 {
	over := 1.0
	for _, f := range t.worstCases() {
		if over = max(over, slices.Max(s.Goals.Ratios(f))); f.Failed > 0 || f.Behind > 0 {
			over = max(over, failingFactor)
		}
	}
	const most = lesserFaultFactor / gain / gain
	return most - (most-gain)/over
}

// improveCandidates is [improve] for all of a trial's candidates, of which some may lack an input.
func (s *search) improveCandidates(t *trial, knobs []knob, step float64) loader.Variant {
	return s.caseOf(t).Changed(func(job *model.Job) {
		*job = improve(*job, slices.DeleteFunc(knobsOf(*job), func(own knob) bool {
			return !slices.ContainsFunc(knobs, func(k knob) bool { return k.path == own.path })
		}), step)
	})
}

// addRanges gives them to the trials that are shown, and have none yet.
func (s *search) addRanges(ctx context.Context, shown []*trial) error {
	for _, t := range shown {
		if t.figures.Expected != nil {
			continue
		}
		run := t.run
		if t.verdict != nil {
			run = t.verdict.Run
		}
		if err := s.caseOf(t).Ranged(ctx, &run, s.Options); err != nil {
			return err
		}
		t.figures.Expected = run.Figures.Expected
	}
	return nil
}
