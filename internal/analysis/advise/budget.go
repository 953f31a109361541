package advise

import (
	"time"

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

// budget bounds a search. Checking the answers and pricing them come on top.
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
	usualBudget meter = 20_000
	// However large the job, the budget is that of leastRuns runs. One that affords
	// fewer than comfortableRuns is large.
	leastRuns, comfortableRuns = 8, 100
	// A change can make a job far dearer to simulate, as tiny buffers do.
	dearestRun = 6
	// A large job's trials go so many at a time, whatever the cores.
	largeWave = 4
)

func newBudget(oneRun meter, effort int64) budget {
	total := max(usualBudget, leastRuns*oneRun) * meter(min(max(1, effort), 1_000_000))
	return budget{total: total, oneRun: oneRun, runs: 1, large: total < comfortableRuns*oneRun}
}

// limit is the most that one run may take.
func (b *budget) limit() meter { return max(dearestRun*b.oneRun, b.total/4) }

// wave is how many trials to start together; 0 when the budget is spent.
func (b *budget) wave() int {
	switch {
	case b.spent >= b.total:
		return 0
	case b.large:
		return largeWave
	default:
		return max(largeWave, int((b.total-b.spent)/(dearestRun*b.oneRun)))
	}
}

// seeds is on how many other seeds an answer is checked.
func (b *budget) seeds() int {
	if b.large {
		return 2
	}
	return 8
}
