package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// shown is the answers, or else the trial that came nearest to the goals. After
// an interruption, that one may meet them, and lack only its checks.
func (s *search) shown() []*trial {
	if s.chosen != nil {
		return s.chosen
	}
	if best := s.ranked(); len(best) > 0 {
		return best
	}
	unchecked := func(t *trial) bool {
		return !s.interrupted && t.verdict == nil && (s.clears(t) || len(t.foreseen) > 0 || !t.finished && !s.budget.large)
	}
	return []*trial{s.nearest(slices.DeleteFunc(s.measured(), unchecked))}
}

// conclude does the runs that the report needs beyond those of the search.
func (s *search) conclude(ctx context.Context) error {
	shown := s.shown()
	s.chosen = shown
	if err := s.price(ctx, append(shown, s.now)...); err != nil {
		return err
	}
	best := shown[0]
	if err := s.addRanges(ctx, shown); err != nil {
		return err
	}
	if !s.meets(best) && !s.outOfRange(best) || s.lostThroughput(best) != "" {
		if err := s.explainTrial(ctx, best); err != nil {
			return err
		}
		if err := s.findRemedies(ctx, best); err != nil {
			return err
		}
	}
	if t := s.unalignedAlone(); t != nil && s.tooSlow(t) && !s.budget.large {
		return s.explainTrial(ctx, t)
	}
	return nil
}

// explainTrial runs a trial again, to explain its slow checkpoint.
func (s *search) explainTrial(ctx context.Context, t *trial) error {
	if t.why != nil {
		return nil
	}
	_, err := s.each(ctx, []model.Job{t.job}, func(ctx context.Context, _ int, options model.Options) (events, error) {
		why, err := s.Goals.Explain(ctx, t.run.Job, nil, options.Like(t.run.Result))
		t.why = why.Simulated(s.asItIs.Imported)
		return events(2 * t.run.Result.Events), err
	})
	return err
}

// tooSlow reports whether a trial misses the goals by the time that its checkpoints take.
func (s *search) tooSlow(t *trial) bool {
	f, g := t.figures, s.Goals
	return f.Failed > 0 || f.Gap > g.Gap || f.GapCutShort || g.Duration > 0 && f.AtLeast > g.Duration
}

func (s *search) report() *Report {
	shown := s.shown()
	r := &Report{
		Header: runs.NewHeader(s.Scenario.Name, s.job.Seed).With(s.asItIs.Fit), Variant: s.Scenario.Variants[0].Name, FlinkVersion: s.version.String(),
		Detail: s.like.Detail, Reduction: s.like.Reduction,
		Goals: s.Goals, Now: s.now.figures, Why: s.whyOf(s.now), Verdict: s.Verdict,
		Advice: []Advice{}, Withheld: append([]Withheld{}, s.withheld...), Remedies: append([]Remedy{}, s.remedies...),
		Notes: s.notes(shown), Runs: s.budget.runs, Exhausted: !s.budget.cut && !s.interrupted, Interrupted: s.interrupted,
	}
	for _, t := range shown {
		// A job that is not known to be well is never told to change nothing.
		// Nor is a change an answer while a failure of the real job is left.
		unmended := slices.ContainsFunc(t.figures.Past.Left, func(f verdict.Finding) bool { return f.Status == verdict.Problems })
		if s.clears(t) && !unmended && (t.standing != nil || s.interrupted) && (t != s.now || s.Verdict.Status == verdict.OK) {
			r.Advice = append(r.Advice, s.advice(t))
		} else if t == shown[0] {
			r.NearestMiss = new(s.advice(t))
		}
	}
	if len(r.Advice) > 0 {
		r.NearestMiss = nil
	}
	return r
}

func (s *search) advice(t *trial) Advice {
	a := Advice{
		Set: map[string]string{}, Title: words.Capital(title(t)), Status: s.status(t), Figures: t.figures, Misses: s.misses(t),
		Seeds: t.seeds(), Variations: []verdict.Check{}, Warnings: s.warnings(t), Paste: s.linesOf(t),
		Expected: t.figures.Expected, outOfRange: s.outOfRange(t),
	}
	for _, c := range t.changes {
		c.key = s.spell(c.key)
		a.Set[c.key], a.overrides = c.value, append(a.overrides, c.String())
	}
	if t == s.now && a.Status != verdict.OK {
		a.Title = "No change that was tried comes nearer"
	}
	if st := t.standing; st != nil {
		a.Holds, a.Robust, a.Variations = true, st.robust, st.variations
	}
	a.Caveats = append(slices.Clone(a.Warnings), s.caveats(t)...)
	return a
}

// status is a trial's verdict, or as much of it as its one run shows.
func (s *search) status(t *trial) verdict.Status {
	v := verdict.Verdict{Status: verdict.Unknown}
	if t.verdict != nil {
		v.Add(t.verdict.Findings...)
	} else if found := s.findings(t); len(found) > 0 {
		v.Add(found...)
	}
	if found := slices.Concat(t.figures.Past.Left, verdict.OfHazards(s.hazards(t)), s.caseOf(t).Refusals()); len(found) > 0 {
		v.Add(found...)
	}
	return v.Status
}

// misses are the clauses on all that keeps a trial from being an answer.
func (s *search) misses(t *trial) []string {
	observed := slices.DeleteFunc(slices.Clone(t.figures.Past.Left), func(f verdict.Finding) bool { return f.Status != verdict.Problems })
	simulated := slices.DeleteFunc(s.findings(t), func(f verdict.Finding) bool { return f.Kind.IsObserved() })
	return verdict.Clauses(slices.Concat(observed, s.caseOf(t).Refusals(), simulated, verdict.OfHazards(s.bearing(t, hazard.Problem))))
}

func title(t *trial) string {
	var titles []string
	for _, m := range t.moves {
		titles = append(titles, m.lever.settings[m.setting].title)
	}
	return cmp.Or(strings.Join(titles, "; "), "change nothing")
}

// warnings are what the reader must know before anything else about an answer.
func (s *search) warnings(t *trial) []string {
	all := []string{}
	if lost := s.lostThroughput(t); lost != "" && t.figures.Restarts == 0 && len(s.harmFindings(t)) == 0 {
		all = append(all, "Warning: "+lost+".")
	}
	switch f := t.figures; {
	case f.Failed > 0 || s.finds(t, verdict.LoopsAfterRestore):
	case f.ExpiredInRecovery > 0:
		all = append(all, "Warning: after a restore, checkpoints expire until the recovery of "+verdict.OrMore(*f.Recovery, f.RecoveryCutShort)+" is over.")
	case f.Restoring > s.Goals.Gap:
		all = append(all, "Warning: after a failure, checkpoints may wait until the restore of "+verdict.OrMore(f.Restoring, f.RecoveryCutShort)+" is over.")
	}
	return append(all, s.hazardWarnings(t)...)
}

func (s *search) caveats(t *trial) (all []string) {
	add := func(caveat string) {
		if caveat != "" && !slices.Contains(all, caveat) {
			all = append(all, caveat)
		}
	}
	for _, d := range s.earlierDoubts(t) {
		add(doubtLead + words.Stop(d.Text))
	}
	if t.standing != nil {
		for _, c := range failed(t.standing.variations) {
			add(fmt.Sprintf("Does not hold with %s: %s.", c.Name, verdict.Claim(c.Misses[0])))
		}
	}
	if s.harm(t) == "" { // else it has been said
		add(s.throughputCaveat(t))
		add(s.checkpointCostCaveat(t))
	}
	if t != s.now { // else the verdict says it
		for _, f := range t.figures.Past.Left {
			if f.Status == verdict.Unknown {
				add("It does not change that " + verdict.Claim(verdict.Clauses([]verdict.Finding{f})[0]) + ".")
			}
		}
		all = slices.Concat(all, t.figures.Ahead.Sentences(), t.figures.Loss.Sentences(s.Goals.Recovery))
	}
	return append(all, s.leverCaveats(t)...)
}
