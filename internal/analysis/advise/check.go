package advise

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/model"
)

// A trial becomes an answer only by the verdict that `verify` would give it. What is
// checked here beyond that only ranks the answers.

// standing is how an answer fares beyond its verdict.
type standing struct {
	variations []verdict.Check
	robust     bool // it holds under all of them
	// fragile says that a stronger setting should be sought, as it is not robust.
	fragile bool
	harmful bool
	// doubtful says that it misses with the other values that an earlier release's import names.
	doubtful bool
	// slowRestore says that its in-flight data makes a gap after any restore, which no goal has allowed.
	slowRestore bool
}

func (st *standing) safe() bool { return !st.harmful && !st.doubtful && !st.slowRestore }

// findings are those of a trial's runs: of all that its verdict took, or else of its one.
// A goal that the real job misses counts among them, if a stronger change may meet it.
func (s *search) findings(t *trial) []verdict.Finding {
	if t.verdict != nil {
		return append(t.verdict.OfRuns(), t.figures.Past.Mendable...)
	}
	return slices.Concat(s.caseOf(t).Goals.Findings(t.figures), t.foreseen, t.figures.Past.Mendable)
}

// bearing lists a trial's hazards of one bearing, but for those that the user allows.
func (s *search) bearing(t *trial, bearing hazard.Bearing) []hazard.Hazard {
	return slices.DeleteFunc(s.hazards(t), func(h hazard.Hazard) bool { return h.Bearing != bearing || s.tolerated(h) })
}

func (s *search) doubtsLeft(t *trial) int { return len(s.bearing(t, hazard.Doubt)) }

// meets reports whether a trial's runs show nothing wrong.
func (s *search) meets(t *trial) bool { return !t.skipped && len(s.findings(t)) == 0 }

func (s *search) finds(t *trial, kind verdict.Kind) bool {
	return slices.ContainsFunc(s.findings(t), func(f verdict.Finding) bool { return f.Kind == kind })
}

// clears reports whether it also keeps within Flink's limits, and risks no data.
func (s *search) clears(t *trial) bool {
	return s.meets(t) && len(s.bearing(t, hazard.Problem)) == 0 && len(s.caseOf(t).Refusals()) == 0
}

// works reports whether it also leaves the job its throughput.
func (s *search) works(t *trial) bool { return s.clears(t) && s.lostThroughput(t) == "" }

// final reports whether a trial is an answer that no further lever could better.
func (s *search) final(t *trial) bool {
	return t.standing != nil && t.standing.safe() && s.doubtsLeft(t) == 0
}

// judge gives a trial its verdict, and charges that to the budget.
func (s *search) judge(ctx context.Context, t *trial) (err error) {
	if t.verdict != nil {
		return nil
	}
	c := s.caseOf(t)
	if c.Searching = true; c.Fit == nil { // else its candidates tell more
		c.LeastSeeds = s.budget.seeds()
	}
	// Trials all run in one detail, and `verify` may choose another. Near a bound, that can decide.
	if s.Options.Detail == model.Auto && verdict.Wide(t.job) && c.Goals.Near(t.run) {
		c.LeastSeeds = 0
		t.verdict, err = c.Judge(ctx, nil, s.Options)
	} else {
		t.verdict, err = c.Confirm(ctx, t.run, s.Options)
	}
	if errors.Is(err, model.ErrLimit) {
		t.skipped, s.budget.cut = true, true
		return nil
	} else if err == nil {
		t.verdict.Run = t.verdict.Run.Slim()
		t.figures = t.verdict.Run.Figures
		s.charge(events(t.verdict.Run.Result.Events), t.verdict.FurtherRuns())
	}
	return err
}

// accept adds a trial to the answers, if its verdict allows.
func (s *search) accept(ctx context.Context, t *trial) error {
	if err := s.screen(ctx, t); err != nil || len(t.foreseen) > 0 {
		return err
	}
	if err := s.judge(ctx, t); err != nil || !s.clears(t) {
		return err
	}
	var varied []*trial
	var names []string
	for _, v := range s.doubts.variations {
		if other := t.withJob(v.apply(t.job)); other.job.Validate() == nil {
			varied, names = append(varied, other), append(names, v.name)
		}
	}
	variations, err := s.runChecks(ctx, varied, names)
	if err != nil {
		return err
	}
	rivals, err := s.tryRivals(ctx, t)
	if err != nil {
		return err
	}
	if err := s.price(ctx, t); err != nil {
		return err
	}
	variations = append(append(variations, rivals...), t.verdict.Candidates...)
	t.standing = &standing{
		variations: variations, robust: len(failed(variations)) == 0,
		harmful:     s.lostThroughput(t) != "" || t.figures.ExpiredInRecovery > t.job.Checkpointing.TolerableFailures,
		doubtful:    len(failed(rivals)) > 0,
		slowRestore: t != s.now && s.Goals.Recovery == 0 && t.figures.Drain > s.Goals.Gap,
	}
	// Twice the machines are too high a price for the doubling of costs that nobody has doubted.
	t.standing.fragile = !t.standing.robust && (s.doubts.marked || t.tier() < jobTier)
	s.answers = append(s.answers, t)
	return nil
}

// runChecks runs some trials that stand outside the search, and names each.
func (s *search) runChecks(ctx context.Context, trials []*trial, names []string) ([]verdict.Check, error) {
	err := s.simulate(ctx, trials)
	checks := make([]verdict.Check, len(trials))
	for i, t := range trials {
		checks[i] = verdict.Check{Name: names[i], Misses: []string{"it was too large to simulate"}, Figures: t.figures}
		if !t.skipped {
			checks[i].Misses = verdict.Clauses(s.findings(t))
		}
	}
	return checks, err
}

// price measures the recovery of trials, which a verdict does only where it may matter.
func (s *search) price(ctx context.Context, trials ...*trial) error {
	var unpriced []*trial
	for _, t := range trials {
		if !t.figures.RecoveryMeasured() && !slices.Contains(unpriced, t) {
			unpriced = append(unpriced, t)
		}
	}
	_, err := s.each(ctx, jobsOf(unpriced), func(ctx context.Context, i int, options model.Options) (events, error) {
		work, err := unpriced[i].figures.MeasureRecovery(ctx, options)
		return events(work), err
	})
	return err
}

func failed(checks []verdict.Check) []verdict.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c verdict.Check) bool { return len(c.Misses) == 0 })
}

// mostAdvice is how many answers a report gives.
const mostAdvice = 4

// ranked is the best answers, without those that only add to a better one.
func (s *search) ranked() (best []*trial) {
	answers := slices.Clone(s.answers)
	slices.SortStableFunc(answers, s.better)
	for _, t := range answers {
		repeated := slices.ContainsFunc(best, func(b *trial) bool { return b.family() == t.family() || b.within(t) })
		weak := t.standing.harmful && !answers[0].standing.harmful || t == s.now && len(best) > 0
		if !repeated && !weak && len(best) < mostAdvice {
			best = append(best, t)
		}
	}
	return best
}

// better orders answers, the best first.
func (s *search) better(a, b *trial) int {
	v, w := a.standing, b.standing
	return cmp.Or(
		falseFirst(a.verdict.Status != verdict.OK, b.verdict.Status != verdict.OK),
		falseFirst(v.harmful, w.harmful),
		s.doubtsLeft(a)-s.doubtsLeft(b),
		falseFirst(len(s.hazardsAdded(a)) > 0, len(s.hazardsAdded(b)) > 0),
		falseFirst(v.slowRestore, w.slowRestore),
		falseFirst(v.doubtful, w.doubtful),
		cmp.Compare(a.tier(), b.tier()),
		len(a.changes)-len(b.changes),
		lastRank(a)-lastRank(b),
		falseFirst(v.fragile, w.fragile),
		simpler(a, b))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
