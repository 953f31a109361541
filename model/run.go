package model

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Options bound and watch a run. Only Detail and UntilRecovered change its result.
type Options struct {
	Detail Detail
	// MaxEvents bounds the work of a run; 0 is [DefaultMaxEvents].
	MaxEvents int64
	// Progress, if set, is called now and then with the simulated time.
	Progress func(now time.Duration)
	// UntilRecovered ends the run when the job has recovered from a scheduled failure, when it is
	// clear that it never will, or at MaxEvents. All other figures then describe only the part
	// that was run.
	UntilRecovered bool

	horizon   time.Duration // see [Options.Like]
	reference bool          // turns off every shortcut, for tests
}

// DefaultMaxEvents is the work that a run may take unless [Options] says otherwise.
const DefaultMaxEvents int64 = 1_000_000_000

// The errors of a run wrap these, or are the context's or an invalid job's.
var (
	// ErrLimit says that a job is too large to simulate. The error that wraps it says what to
	// change.
	ErrLimit = errors.New("limit reached")
	// ErrPolicy says that the policy lost or repeated data, or misused its subtask.
	ErrPolicy = errors.New("faulty policy")
)

// Run simulates job, which it validates and never changes. A job that fails is
// a result, not an error.
func Run(ctx context.Context, job Job, opts Options) (*Result, error) {
	if err := job.Validate(); err != nil {
		return nil, err
	}
	if err := job.checkRequests(); err != nil {
		return nil, err
	}
	p, err := newPlan(job, opts)
	if err != nil {
		return nil, err
	}
	s := newSimulation(p, opts, trace.From(ctx))
	for more := true; more; {
		more = s.advance() && !s.over
		if err := cmp.Or(s.err, ctx.Err(), s.checkBudget()); err != nil {
			return nil, err
		}
		if opts.Progress != nil {
			opts.Progress(s.clock.Now())
		}
	}
	return s.finish(), nil
}

// advance does about a millisecond's work, and reports whether there is more.
func (s *simulation) advance() bool {
	const batch = 1 << 14
	for before, n := s.work(), 0; n < batch; n++ {
		if !s.clock.Step(s.plan.Duration) {
			return false
		}
		s.budget.steps++
		// One event can be a flush of many channels, or a whole new deployment.
		if s.err != nil || s.over || n%8 == 0 && (s.work()-before).Events() > batch {
			break
		}
	}
	return true
}
