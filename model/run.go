package model

import (
	"context"
	"errors"
	"time"
)

// Options bound and watch a run. None of them changes its result.
type Options struct {
	// MaxEvents bounds the work of a run; 0 is [DefaultMaxEvents].
	MaxEvents int64
	// Progress, if set, is called now and then with the simulated time.
	Progress func(now time.Duration)
}

// DefaultMaxEvents is the work that a run may take unless [Options] says otherwise.
const DefaultMaxEvents int64 = 1_000_000_000

// The errors of a run wrap these, or are the context's or an invalid job's.
var (
	// ErrLimit says that a job is too large to simulate, and names the way out.
	ErrLimit = errors.New("limit reached")
	// ErrPolicy says that the policy lost or repeated data, or misused its subtask.
	ErrPolicy = errors.New("faulty policy")
)

// Run simulates job, which it validates and never changes. A job that fails is
// a result, not an error.
func Run(_ context.Context, _ Job, _ Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}
