package advise

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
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
	config  *flinkconf.Config
	loaded  *loader.Variant // for an imported job's candidates; nil for the job as it is
	figures verdict.Figures
	run     verdict.Run // slim
	skipped bool        // it was past a limit, or it is withheld

	finished bool                 // its run has gone on past its first problem
	extended bool                 // further moves have been added to it
	verdict  *verdict.Verdict     // only of one whose own run shows nothing wrong, and of the job as it is
	standing *standing            // only of an answer
	why      *explain.Explanation // only of the few that the report needs it for

	// foreseen is why its verdict would likely be out of range, and worst the figures that show it.
	screened bool
	foreseen []verdict.Finding
	worst    *verdict.Figures
}

// withJob is a trial of its own, with the options of t and another job.
func (t *trial) withJob(job model.Job) *trial { return &trial{job: job, config: t.config} }

func jobsOf(trials []*trial) (jobs []model.Job) {
	for _, t := range trials {
		jobs = append(jobs, t.job)
	}
	return jobs
}

// seeds are the other seeds on which it has been run.
func (t *trial) seeds() []verdict.Check {
	if t.verdict == nil {
		return []verdict.Check{}
	}
	return t.verdict.Seeds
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

// trialOf is nil for moves that are forbidden or hazardous, make no sense
// together, or that the job's Flink lacks or refuses. It may have been run already.
func (s *search) trialOf(moves []move) *trial {
	t := &trial{moves: s.withPrerequisites(moves)}
	for _, m := range t.moves {
		for _, c := range m.lever.settings[m.setting].changes {
			if !s.mayChange(c.key) || t.changesKey(c.key) {
				return nil
			}
			t.changes = append(t.changes, c)
		}
	}
	if known, ok := s.tried[t.key()]; ok {
		return known
	}
	loaded, err := s.load(t.overrides()...)
	if err != nil {
		return nil
	}
	t.job, t.config, t.loaded = loaded.Job, loaded.Config, &loaded
	if len(s.caseOf(t).Refusals()) > len(s.asItIs.Refusals()) {
		return nil
	}
	if slices.ContainsFunc(t.moves, func(m move) bool { return m.lever.needsUnaligned }) && !persists(t.job) {
		return nil
	}
	if s.withhold(t) || !s.addNeeded(t) {
		return nil
	}
	return cmp.Or(s.tried[t.key()], t)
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

// caseOf holds a trial against the goals. A default gap is the stricter of the job's
// and the trial's own, since `verify` would take the latter.
func (s *search) caseOf(t *trial) verdict.Case {
	c := s.asItIs
	if t.loaded != nil && c.Fit != nil {
		c.Variant = *t.loaded
	}
	c.Job, c.Config, c.Overrides = t.job, t.config, t.overrides()
	c.Goals.Gap = min(s.Goals.Gap, c.FullGoals().Gap)
	return c
}

// try runs the trials that are new.
func (s *search) try(ctx context.Context, trials []*trial) error {
	var fresh []*trial
	for _, t := range trials {
		if s.tried[t.key()] == nil {
			s.tried[t.key()], fresh = t, append(fresh, t)
		}
	}
	err := s.simulate(ctx, fresh)
	for _, t := range fresh {
		// Only its figures show whether it leaves a hazardous gap between checkpoints.
		if t.skipped = t.skipped || s.checkpointsWell(t) && s.withhold(t); !t.skipped {
			s.history = append(s.history, t)
		}
	}
	return err
}

// simulate measures trials up to their first problem. One that did not get so far is skipped.
func (s *search) simulate(ctx context.Context, trials []*trial) error {
	done, err := s.measure(ctx, trials, verdict.ToAProblem)
	for i, t := range trials {
		t.skipped = !done[i]
	}
	return err
}

// measure runs trials side by side. One that is not done keeps the figures that it had.
func (s *search) measure(ctx context.Context, trials []*trial, patience verdict.Patience) (done []bool, err error) {
	return s.each(ctx, jobsOf(trials), func(ctx context.Context, i int, options model.Options) (events, error) {
		t := trials[i]
		run, err := s.caseOf(t).Measure(ctx, nil, options, patience)
		if err == nil {
			t.run, t.figures = run.Slim(), run.Figures
		}
		return events(run.Events), err
	})
}

// persists reports whether a job's checkpoints can be unaligned.
func persists(job model.Job) bool {
	if job.Policy.New != nil {
		return job.Policy.Persists
	}
	return job.Checkpointing.Unaligned && job.Checkpointing.Mode == model.ExactlyOnce
}
