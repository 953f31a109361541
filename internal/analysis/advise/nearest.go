package advise

import (
	"context"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

// lastResort is for a search that has found no answer. The nearest trial may yet be one: it
// may cost throughput, or it may have come too late to be checked.
func (s *search) lastResort(ctx context.Context) error {
	if len(s.answers) > 0 {
		return nil
	}
	if err := s.tryLessened(ctx, s.nearest(s.measured())); err != nil {
		return err
	}
	if err := s.finishNearest(ctx); err != nil {
		return err
	}
	for range mostChecked {
		unchecked := slices.DeleteFunc(s.measured(), func(t *trial) bool { return t.verdict != nil || !s.clears(t) })
		if len(unchecked) == 0 {
			break
		}
		if err := s.accept(ctx, s.nearest(unchecked)); err != nil || len(s.answers) > 0 {
			return err
		}
	}
	if err := s.checkScreened(ctx); err != nil || len(s.answers) > 0 {
		return err
	}
	return s.allowMoreTime(ctx, s.nearest(s.measured()))
}

// allowMoreTime adds a longer timeout to a trial that only its verdict has turned down.
// A rare slow checkpoint shows only there, when the budget may be spent.
func (s *search) allowMoreTime(ctx context.Context, t *trial) error {
	i := slices.IndexFunc(s.levers, func(l *lever) bool { return l.name == timeoutLever })
	if i < 0 || t.verdict == nil || !mayExpire(t) || len(s.caseOf(t).Goals.Findings(t.figures)) > 0 {
		return nil
	}
	for setting := range s.levers[i].settings {
		n := s.with(t, move{s.levers[i], setting})
		if n == nil || n.verdict != nil {
			continue
		}
		if err := s.try(ctx, []*trial{n}); err != nil || !s.clears(n) {
			return err
		}
		if err := s.accept(ctx, n); err != nil || len(s.answers) > 0 {
			return err
		}
	}
	return nil
}

// finishNearest runs the nearest misses until they have settled. Each stopped at its
// first problem, so a worse one, such as falling behind, may not have shown yet.
func (s *search) finishNearest(ctx context.Context) error {
	const most, samePace = 8, 1.02
	open := slices.DeleteFunc(s.measured(), func(t *trial) bool { return t.verdict == nil && s.clears(t) })
	for range most {
		t := s.nearest(open)
		if t.verdict != nil || t.finished || len(t.foreseen) > 0 || s.budget.large {
			break
		}
		pace := t.figures.Throughput
		t.finished = true
		if _, err := s.measure(ctx, []*trial{t}, verdict.ToTheEnd); err != nil {
			return err
		}
		if t.figures.Behind > 0 { // those that are no quicker would fall behind too
			open = slices.DeleteFunc(open, func(o *trial) bool {
				return o.verdict == nil && !o.finished && o.figures.Throughput <= samePace*pace
			})
		}
	}
	return nil
}

// nearest is the simplest of some trials that comes about as near as any.
func (s *search) nearest(all []*trial) *trial {
	distance := s.distances(all)
	least := slices.Min(slices.Collect(maps.Values(distance)))
	return slices.MinFunc(slices.DeleteFunc(slices.Clone(all), func(t *trial) bool { return distance[t] > gain*least }), simpler)
}
