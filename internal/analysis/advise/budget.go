package advise

import (
	"context"
	"errors"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/model"
)

// meter counts a run's work in its calls for progress, each of which stands for
// about a millisecond. Unlike a clock, it reads the same on every machine.
type meter int64

// watch has a run count into m, and calls stop when it passes a limit other than 0.
func (m *meter) watch(options model.Options, limit meter, stop func()) model.Options {
	progress := options.Progress
	options.Progress = func(now time.Duration) {
		if *m++; limit > 0 && *m > limit {
			stop()
		}
		if progress != nil {
			progress(now)
		}
	}
	return options
}

// budget bounds a search. When it is spent no new trial starts, but an answer
// that has been found is still checked and priced.
type budget struct {
	total, spent meter
	oneRun       meter // what the job takes as it is
	runs         int
	// large says that the job affords few runs, so the search ends at its first
	// answer, and checks it less.
	large bool
	cut   bool // something was left untried
}

const (
	usualBudget meter = 3_000
	// A job that is much work gets enough for fairRuns runs, up to mostBudget, but
	// always for leastRuns. One that affords fewer than comfortableRuns is large.
	mostBudget                           meter = 12_000
	leastRuns, fairRuns, comfortableRuns       = 8, 24, 30
	// A change can make a job far more work to simulate, as tiny buffers do. A run
	// is given up when it takes this many times the work of the job as it is.
	heaviestRun = 6
	// A large job's trials go so many at a time, whatever the cores.
	largeWave = 4
)

const (
	// A search reduces a job whose full run is more work than quickRun, if it has a
	// vertex of parallelism leastReduced, and if that cuts the work by leastSaving.
	quickRun, leastSaving meter = 400, 3
	leastReduced          int   = 16
)

func newBudget(oneRun meter, effort int64) budget {
	total := max(usualBudget, min(fairRuns*oneRun, mostBudget), leastRuns*oneRun) * meter(min(max(1, effort), 1_000_000))
	return budget{total: total, oneRun: oneRun, runs: 1, large: total < comfortableRuns*oneRun}
}

// limit is the most that one run may take.
func (b *budget) limit() meter { return max(heaviestRun*b.oneRun, b.total/8) }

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

// each does some work on each job, side by side, and charges it to the budget.
// It reports which were done: work that passes a limit is given up, and is no error.
func (s *search) each(ctx context.Context, jobs []model.Job, do func(context.Context, int, model.Options) error) (done []bool, err error) {
	done = make([]bool, len(jobs))
	limit := s.budget.limit()
	if s.Goals.Recovery > 0 {
		limit *= 3 // each trial is then run through a restore too
	}
	err = batch.Each(ctx, len(jobs), s.Options.Workers(),
		func(ctx context.Context, i int) (work meter, err error) {
			bounded, stop := context.WithCancel(ctx)
			defer stop()
			err = do(bounded, i, work.watch(s.modelOptions(jobs[i], i, len(jobs)), limit, stop))
			if done[i] = err == nil; errors.Is(err, model.ErrLimit) || work > limit {
				err = nil
			}
			return work, err
		},
		func(i int, work meter) error {
			s.budget.spent += work
			s.budget.runs++
			s.budget.cut = s.budget.cut || !done[i]
			return nil
		})
	return done, err
}
