package advise

import (
	"cmp"
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/model"
)

type search struct {
	Request
	job    model.Job // as it is
	now    *trial
	why    *explain.Explanation
	levers []*lever
	doubts doubts
	budget budget

	tried   map[string]*trial
	history []*trial // those that have figures, in the order of trying
	answers []*trial // those that meet the goals and have been checked
}

const (
	mostLevers = 5 // in one answer
	// beam is how many of the nearest misses get one more lever in each round.
	beam = 4
	// mostChecked is how many settings of the same levers are checked, to find one that holds.
	mostChecked = 3
	// gain is the least factor by which one more lever must bring a miss nearer.
	gain = 1.05
)

// explore adds one lever in each round, until an answer holds that no further
// round could beat.
func (s *search) explore(ctx context.Context) error {
	if s.Goals.met(s.now.figures) {
		if err := s.accept(ctx, s.now); err != nil || s.now.verdict.holds {
			return err
		}
	}
	from := []*trial{s.now}
	for range mostLevers {
		if err := s.round(ctx, s.extensions(from)); err != nil {
			return err
		}
		if from = s.frontier(); len(from) == 0 || s.enough() {
			break
		}
	}
	return nil
}

// safest is the lowest tier in which an answer is safe.
func (s *search) safest() tier {
	best := tiers
	for _, t := range s.answers {
		if t.verdict.safe() {
			best = min(best, t.tier())
		}
	}
	return best
}

func (s *search) enough() bool {
	return s.safest() == optionTier || s.budget.large && s.safest() < tiers
}

// extensions are the new trials that add one move to any of from. They leave out
// the tiers that already have an answer.
func (s *search) extensions(from []*trial) (next []*trial) {
	below, seen := s.safest(), map[string]bool{}
	for _, l := range s.levers {
		for _, t := range from {
			t.extended = true
			if l.tier >= below || t.pulls(l) {
				continue
			}
			for setting := range l.settings {
				n := s.trialOf(append(slices.Clone(t.moves), move{l, setting}))
				if n != nil && s.tried[n.key()] == nil && !seen[n.key()] {
					seen[n.key()], next = true, append(next, n)
				}
			}
		}
	}
	if s.budget.large {
		// Few will be tried, so each lever has its turn before any has a second.
		turn := func(t *trial) (sum int) {
			for _, m := range t.moves {
				sum += m.setting + 2*int(m.lever.tier)
			}
			return sum
		}
		slices.SortStableFunc(next, func(a, b *trial) int { return turn(a) - turn(b) })
	}
	return next
}

// round tries what the budget allows, and checks what meets the goals.
func (s *search) round(ctx context.Context, trials []*trial) error {
	for len(trials) > 0 {
		n := min(len(trials), s.budget.wave())
		if n == 0 || s.budget.large && s.enough() {
			s.budget.cut = true
			return nil
		}
		wave := trials[:n]
		trials = trials[n:]
		if err := s.try(ctx, wave); err != nil {
			return err
		}
		slices.SortStableFunc(wave, simpler)
		for _, t := range wave {
			if err := s.consider(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) meets(t *trial) bool { return !t.skipped && s.Goals.met(t.figures) }

// consider makes an answer of a trial that meets the goals, or of a simpler one.
func (s *search) consider(ctx context.Context, t *trial) error {
	if !s.meets(t) || t.verdict != nil || s.needless(t) {
		return nil
	}
	lesser := s.lessened(t)
	if s.budget.wave() > 0 {
		if err := s.try(ctx, lesser); err != nil {
			return err
		}
	}
	for _, l := range lesser {
		if known := s.tried[l.key()]; known != nil {
			if err := s.consider(ctx, known); err != nil {
				return err
			}
		}
	}
	if s.needless(t) {
		return nil
	}
	return s.accept(ctx, t)
}

// lessened are the trials with one of t's levers left alone, or at a gentler setting.
func (s *search) lessened(t *trial) (lesser []*trial) {
	for i, m := range t.moves {
		options := [][]move{slices.Delete(slices.Clone(t.moves), i, i+1)}
		for setting := range m.setting {
			options = append(options, slices.Replace(slices.Clone(t.moves), i, i+1, move{m.lever, setting}))
		}
		for _, moves := range options {
			if l := s.trialOf(moves); l != nil && l.key() != t.key() && simpler(l, t) < 0 {
				lesser = append(lesser, l)
			}
		}
	}
	slices.SortStableFunc(lesser, simpler)
	return lesser
}

// needless reports whether the answers so far leave t nothing to add: one that
// is safe changes only some of its keys, or the same ones more gently.
func (s *search) needless(t *trial) bool {
	if s.budget.large && s.enough() {
		return true
	}
	checked := 0
	for _, a := range s.answers {
		if a.within(t) && a.verdict.safe() && (len(a.changes) < len(t.changes) || a.verdict.robust) {
			return true
		}
		if a.family() == t.family() {
			checked++
		}
	}
	return checked >= mostChecked
}

// frontier is the nearest misses that have had no lever added, one for each set of levers.
func (s *search) frontier() (from []*trial) {
	open := slices.DeleteFunc(slices.Clone(s.history), func(t *trial) bool {
		return t.extended || t.tier() >= s.safest() || s.meets(t) && (t.verdict == nil || t.verdict.safe())
	})
	// Among equal misses, such as those in which every checkpoint expires, the
	// strongest settings are likeliest to be near.
	slices.SortStableFunc(open, func(a, b *trial) int {
		return cmp.Or(cmp.Compare(s.Goals.distance(a.figures), s.Goals.distance(b.figures)), len(a.moves)-len(b.moves), strength(b)-strength(a))
	})
	width := beam
	if s.budget.large {
		width = 1
	}
	for _, t := range open {
		if len(from) < width && !slices.ContainsFunc(from, func(f *trial) bool { return f.family() == t.family() }) {
			from = append(from, t)
		}
	}
	return from
}

// nearestMiss is the simplest trial that comes about as near as any.
func (s *search) nearestMiss() *trial {
	all := append([]*trial{s.now}, s.history...)
	distance := func(t *trial) float64 { return s.Goals.distance(t.figures) }
	nearest := distance(slices.MinFunc(all, func(a, b *trial) int { return cmp.Compare(distance(a), distance(b)) }))
	return slices.MinFunc(slices.DeleteFunc(all, func(t *trial) bool { return distance(t) > gain*nearest }), simpler)
}

// simpler orders trials by tier, then by their keys, then by how gentle they are.
func simpler(a, b *trial) int {
	return cmp.Or(cmp.Compare(a.tier(), b.tier()), len(a.changes)-len(b.changes), lastRank(a)-lastRank(b), strength(a)-strength(b))
}

func lastRank(t *trial) int {
	if len(t.moves) == 0 {
		return 0
	}
	return t.moves[len(t.moves)-1].lever.rank
}

func strength(t *trial) (sum int) {
	for _, m := range t.moves {
		sum += m.setting
	}
	return sum
}
