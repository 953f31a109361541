package advise

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/model"
)

// change is one override.
type change struct {
	key, value string
	// code says what to change in the job's code, for a key that is no Flink option.
	code string
}

func (c change) String() string { return c.key + "=" + c.value }

// move is a lever at one of its settings.
type move struct {
	lever   *lever
	setting int
}

// trial is the job with some moves, on the scenario's own seed.
type trial struct {
	moves   []move // in the order of the levers
	changes []change
	job     model.Job
	figures Figures
	skipped bool // it was past a limit, and has no figures

	extended bool // further moves have been added to it
	verdict  *verdict
}

func (t *trial) key() string { return strings.Join(t.overrides(), "\n") }

func (t *trial) overrides() (set []string) {
	for _, c := range t.changes {
		set = append(set, c.String())
	}
	return set
}

func (t *trial) changesKey(key string) bool {
	return slices.ContainsFunc(t.changes, func(c change) bool { return c.key == key })
}

// within reports whether other changes all the keys that t does.
func (t *trial) within(other *trial) bool {
	return !slices.ContainsFunc(t.changes, func(c change) bool { return !other.changesKey(c.key) })
}

func (t *trial) pulls(l *lever) bool {
	return slices.ContainsFunc(t.moves, func(m move) bool { return m.lever == l })
}

// tier is that of its most drastic lever.
func (t *trial) tier() (most tier) {
	for _, m := range t.moves {
		most = max(most, m.lever.tier)
	}
	return most
}

// family is the same for trials that differ only in their levers' settings.
func (t *trial) family() string {
	var names []string
	for _, m := range t.moves {
		names = append(names, m.lever.name)
	}
	return strings.Join(names, "\n")
}

// trialOf is nil for moves that are forbidden, make no sense together, or that
// Flink would refuse. It may have been run already.
func (s *search) trialOf(moves []move) *trial {
	t := &trial{moves: s.withPrerequisites(moves)}
	for _, m := range t.moves {
		for _, c := range m.lever.settings[m.setting].changes {
			if s.Forbid.Matches(c.key) || t.changesKey(c.key) {
				return nil
			}
			t.changes = append(t.changes, c)
		}
	}
	if known, ok := s.tried[t.key()]; ok {
		return known
	}
	scenario, err := s.Source.Load(t.overrides()...)
	if err != nil {
		return nil
	}
	t.job = scenario.Variants[0].Job
	if slices.ContainsFunc(t.moves, func(m move) bool { return m.lever.needsUnaligned }) && !persists(t.job) {
		return nil
	}
	return t
}

// withPrerequisites turns unaligned checkpoints on for the levers that do nothing
// without them, and sorts the moves.
func (s *search) withPrerequisites(moves []move) []move {
	moves = slices.Clone(moves)
	i := slices.IndexFunc(s.levers, func(l *lever) bool { return l.name == unalignedLever })
	needed := slices.ContainsFunc(moves, func(m move) bool { return m.lever.needsUnaligned })
	if i >= 0 && needed && !persists(s.job) && !(&trial{moves: moves}).pulls(s.levers[i]) {
		moves = append(moves, move{lever: s.levers[i]})
	}
	slices.SortFunc(moves, func(a, b move) int { return a.lever.rank - b.lever.rank })
	return moves
}

// try runs the trials that are new.
func (s *search) try(ctx context.Context, trials []*trial) error {
	var fresh []*trial
	var jobs []model.Job
	for _, t := range trials {
		if s.tried[t.key()] == nil {
			s.tried[t.key()] = t
			fresh, jobs = append(fresh, t), append(jobs, t.job)
		}
	}
	all, err := s.simulate(ctx, jobs)
	for i, f := range all {
		if fresh[i].skipped = f == nil; f != nil {
			fresh[i].figures = *f
			s.history = append(s.history, fresh[i])
		}
	}
	return err
}

// simulate runs jobs side by side. A job that is past a limit gets nil.
func (s *search) simulate(ctx context.Context, jobs []model.Job) (all []*Figures, err error) {
	type outcome struct {
		figures *Figures
		work    meter
	}
	limit := s.budget.limit()
	if s.Goals.Recovery > 0 {
		limit *= 3
	}
	err = batch.Each(ctx, len(jobs), s.Options.Workers(),
		func(ctx context.Context, i int) (o outcome, err error) {
			bounded, stop := context.WithCancel(ctx)
			defer stop()
			options := o.work.watch(s.Options.Model(jobs[i], i, len(jobs)), limit, stop)
			result, err := model.Run(bounded, jobs[i], options)
			var f Figures
			if err == nil {
				f, err = s.measure(bounded, jobs[i], result, options)
			}
			if err == nil {
				o.figures = &f
			} else if errors.Is(err, model.ErrLimit) || o.work > limit {
				err = nil
			}
			return o, err
		},
		func(_ int, o outcome) error {
			all = append(all, o.figures)
			s.budget.spent += o.work
			s.budget.runs++
			s.budget.cut = s.budget.cut || o.figures == nil
			return nil
		})
	return all, err
}

// persists reports whether a job's checkpoints can be unaligned.
func persists(job model.Job) bool {
	if job.Policy.New != nil {
		return job.Policy.Persists
	}
	return job.Checkpointing.Unaligned && job.Checkpointing.Mode == model.ExactlyOnce
}

func millis(d time.Duration) model.Millis { return model.Millis(d) / model.Millis(time.Millisecond) }
