package advise

import (
	"cmp"
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

type search struct {
	Request
	asItIs  verdict.Case
	job     model.Job // as it is
	config  *flinkconf.Config
	version flinkconf.Version
	// versionAssumed says that nothing names the version.
	versionAssumed bool

	now    *trial
	like   *model.Result    // has only the detail of all trials
	free   *verdict.Figures // the job with no checkpoints
	levers []*lever
	doubts doubts
	budget budget

	tried   map[string]*trial
	history []*trial // those that have figures, in the order of trying
	answers []*trial // those that their verdict allows

	chosen      []*trial // those to show, once the search is over
	withheld    []Withheld
	remedies    []Remedy
	interrupted bool
}

const (
	mostLevers = 5 // in one answer
	// beam is how many of the nearest misses get one more lever in each round.
	beam = 4
	// mostChecked is how many settings of the same levers are checked, to find one that holds.
	mostChecked = 3
	// gain is the least factor by which one more lever must bring a miss nearer.
	gain = 1.1
)

// explore adds one lever in each round, until an answer holds that no further
// round could beat.
func (s *search) explore(ctx context.Context) error {
	if err := s.runWithoutCheckpoints(ctx); err != nil {
		return err
	}
	if err := s.accept(ctx, s.now); err != nil || s.now.standing != nil && s.doubtsLeft(s.now) == 0 {
		return err
	}
	from := []*trial{s.now}
	for range mostLevers {
		for _, worthTrying := range []func(*trial, move) bool{isFirstOrLast, s.makesADifference} {
			if err := s.round(ctx, s.extensions(from, worthTrying)); err != nil {
				return err
			}
		}
		if from = s.frontier(); len(from) == 0 || s.enough() {
			break
		}
	}
	return s.lastResort(ctx)
}

// tryLessened runs the gentler forms of a trial that may be shown. The search tries
// a lever's strongest setting early, so without them a spent budget would leave
// advice such as a timeout of hours where minutes do. A large job must do without.
func (s *search) tryLessened(ctx context.Context, t *trial) error {
	if s.budget.wave() == 0 && (s.budget.large || len(s.answers) > 0) {
		return nil
	}
	return s.try(ctx, s.lessened(t))
}

// measured is a new list of the job as it is and all trials that have figures.
func (s *search) measured() []*trial { return append([]*trial{s.now}, s.history...) }

// safest is the lowest tier in which an answer is safe.
func (s *search) safest() tier {
	best := tiers
	for _, t := range s.answers {
		if s.final(t) {
			best = min(best, t.tier())
		}
	}
	return best
}

func (s *search) enough() bool {
	return s.safest() == optionTier || s.budget.large && s.safest() < tiers
}

func isFirstOrLast(_ *trial, m move) bool {
	return m.setting == 0 || m.setting == len(m.lever.settings)-1
}

// makesADifference reports whether a lever's first or last setting changed a
// trial's figures. If neither did, the settings between them will not either.
func (s *search) makesADifference(t *trial, m move) bool {
	return slices.ContainsFunc([]int{0, len(m.lever.settings) - 1}, func(setting int) bool {
		n := s.with(t, move{m.lever, setting})
		if n == nil || n.skipped || s.tried[n.key()] == nil {
			return true
		}
		before, after := s.distance(t), s.distance(n)
		return s.meets(n) || max(before, after) > gain*min(before, after)
	})
}

func (s *search) with(t *trial, m move) *trial { return s.trialOf(append(slices.Clone(t.moves), m)) }

// extensions are the new trials that add one move to any of from. They leave out
// the tiers that already have an answer.
func (s *search) extensions(from []*trial, worthTrying func(*trial, move) bool) (next []*trial) {
	below, seen := s.safest(), map[string]bool{}
	for _, l := range s.levers {
		for _, t := range from {
			t.extended = true
			if l.tier >= below || t.pulls(l) || l.suits != nil && !l.suits(t) || l.name != restartLever && s.givesUp(t) {
				continue
			}
			for setting := range l.settings {
				if !worthTrying(t, move{l, setting}) {
					continue
				}
				n := s.with(t, move{l, setting})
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
				if m.lever.tier == jobTier && s.lacksCapacity() { // few options can help then
					sum -= 4 * int(jobTier)
				}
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

// consider makes an answer of a trial that works, or of a simpler one.
func (s *search) consider(ctx context.Context, t *trial) error {
	if !s.works(t) || t.verdict != nil || s.needless(t) {
		return nil
	}
	if err := s.tryLessened(ctx, t); err != nil {
		return err
	}
	for _, l := range s.lessened(t) {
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
	for _, a := range s.answers {
		asSafe := a.standing.safe() && s.doubtsLeft(a) <= s.doubtsLeft(t)
		if a.within(t) && asSafe && (len(a.changes) < len(t.changes) || !a.standing.fragile) {
			return true
		}
	}
	checked := 0
	for _, other := range s.history {
		if other.verdict != nil && other.family() == t.family() {
			checked++
		}
	}
	return checked >= mostChecked
}

// frontier is the nearest misses that have had no lever added, one for each set of levers.
func (s *search) frontier() (from []*trial) {
	open := slices.DeleteFunc(slices.Clone(s.history), func(t *trial) bool {
		return t.extended || t.tier() >= s.safest() || s.final(t) || s.works(t) && t.verdict == nil
	})
	distance := s.distances(open)
	// Among equal misses, such as those in which every checkpoint expires, the
	// strongest settings are likeliest to be near.
	slices.SortStableFunc(open, func(a, b *trial) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]),
			len(a.moves)-len(b.moves), strength(b)-strength(a))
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
