package advise

import (
	"cmp"
	"context"
	"errors"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/model"
)

// events count work. Unlike a clock, they read the same on every machine.
type events int64

// budget bounds a search. When it is spent no new trial starts, but an answer
// that has been found is still checked and priced.
type budget struct {
	total, spent events
	oneRun       events // what the job takes as it is
	runs         int
	// large says that the job affords few runs, so the search ends at its first
	// answer, and checks it less.
	large bool
	cut   bool // something was left untried
}

const (
	usualBudget events = 60_000_000
	// A job that is much work gets enough for fairRuns runs, up to mostBudget, but
	// always for leastRuns. One that affords fewer than comfortableRuns is large.
	mostBudget                           events = 200_000_000
	leastRuns, fairRuns, comfortableRuns        = 8, 24, 30
	// A change can make a job far more work to simulate, as tiny buffers do. A run
	// is given up when it takes this many times the work of the job as it is.
	heaviestRun = 6
	// A large job's trials go so many at a time, whatever the cores.
	largeWave = 4
	// Loading a trial and reading its result take about this much, however short its run.
	overhead events = 20_000
)

const (
	// A search reduces a job whose full run is more work than quickRun, if it is wide,
	// and if that cuts the work by leastSaving.
	quickRun, leastSaving events = 8_000_000, 3
)

func newBudget(oneRun events, effort int64) budget {
	oneRun += overhead
	total := max(usualBudget, min(fairRuns*oneRun, mostBudget), leastRuns*oneRun) * events(min(max(1, effort), 1_000_000))
	return budget{total: total, oneRun: oneRun, runs: 1, large: total < comfortableRuns*oneRun}
}

// limit is the most that one run may take.
func (b *budget) limit() events { return max(heaviestRun*b.oneRun, b.total/8) }

// wave is how many trials to start together; 0 when the budget is spent.
func (b *budget) wave() int {
	switch {
	case b.spent >= b.total:
		return 0
	case b.large:
		return largeWave
	default:
		return max(largeWave, int((b.total-b.spent)/(heaviestRun*b.oneRun)))
	}
}

// seeds is on how many other seeds an answer is checked.
func (b *budget) seeds() int {
	const fewest, most, shareOfBudget = 2, 8, 10
	return int(min(most, max(fewest, b.total/(shareOfBudget*b.oneRun))))
}

// task is some work on one job. It returns about what that took.
type task func(ctx context.Context, i int, options model.Options) (events, error)

// each does a task on each job, side by side, and charges it to the budget.
// It reports which were done: work that passes a limit is given up, and is no error.
func (s *search) each(ctx context.Context, jobs []model.Job, do task) (done []bool, err error) {
	done = make([]bool, len(jobs))
	limit := int64(s.budget.limit())
	limit = min(limit, cmp.Or(s.Options.MaxEvents, limit))
	err = batch.Each(ctx, len(jobs), s.Options.Workers(),
		func(ctx context.Context, i int) (events, error) {
			options := s.modelOptions(jobs[i], i, len(jobs))
			options.MaxEvents = limit
			work, err := do(ctx, i, options)
			if done[i] = err == nil; errors.Is(err, model.ErrLimit) {
				return events(min(limit, givenUpAfter)), nil
			}
			return work, err
		},
		func(i int, work events) error {
			s.charge(work, 1)
			s.budget.cut = s.budget.cut || !done[i]
			return nil
		})
	return done, err
}

// givenUpAfter is about when the model sees that a run would pass its limit.
const givenUpAfter = 10_000_000

func (s *search) charge(each events, runs int) {
	s.budget.spent += events(runs) * (each + overhead)
	s.budget.runs += runs
	if s.Options.Searched != nil {
		s.Options.Searched(s.budget.runs, min(1, float64(s.budget.spent)/float64(s.budget.total)))
	}
}
