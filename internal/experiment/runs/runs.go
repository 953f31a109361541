// Package runs simulates a scenario's variants, and writes their results as JSON and CSV.
package runs

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// MaxRuns bounds the runs of one sweep or comparison.
const MaxRuns = 10_000

// Run is one variant and what it measured.
type Run struct {
	Variant string        `json:"variant"`
	Job     model.Job     `json:"-"`
	Origin  loader.Origin `json:"-"`
	// Expected is nil unless the scenario has a fit, and [Expect] has been called.
	Expected *expected.Expected `json:"expected,omitempty"`
	*model.Result
}

// Checkpoint finds the checkpoint with an ID, or the typical one for 0.
func (r Run) Checkpoint(id int64) (model.Checkpoint, bool) {
	if id == 0 {
		return summary.Typical(r.Job, r.Result)
	}
	i := slices.IndexFunc(r.Checkpoints, func(c model.Checkpoint) bool { return c.ID == id })
	if i < 0 {
		return model.Checkpoint{}, false
	}
	return r.Checkpoints[i], true
}

// JobAt is the job with the parallelism that it had at a checkpoint.
func (r Run) JobAt(c model.Checkpoint) model.Job { return r.Job.During(r.Result, c.Trigger.Duration()) }

// Options bound and watch a group of runs. Only Detail changes a result.
type Options struct {
	Detail    model.Detail
	MaxEvents int64 // of each run; 0 is the model's default
	Jobs      int   // runs at a time; 0 is one for each core
	// Progress, if set, hears what share of run i of n is done. It is called
	// from several goroutines.
	Progress func(i, n int, share float64)
	// Searched, if set, hears how many runs a search has made, and what share of its budget they took.
	Searched func(runs int, share float64)
}

// Workers is how many runs go on at a time. More than the cores would only take memory.
func (o Options) Workers() int {
	if o.Jobs > 0 {
		return min(o.Jobs, runtime.NumCPU())
	}
	return runtime.GOMAXPROCS(0)
}

// WorkersFor is Workers for n long runs. Unless the user has chosen, a few more than the
// cores all go on at once, since the last would otherwise leave the other cores idle.
func (o Options) WorkersFor(n int) int {
	if o.Jobs == 0 && n < 2*o.Workers() {
		return n
	}
	return o.Workers()
}

// Model gives the options for job, which is run i of n.
func (o Options) Model(job model.Job, i, n int) model.Options {
	options := model.Options{Detail: o.Detail, MaxEvents: o.MaxEvents}
	if o.Progress != nil {
		options.Progress = func(now time.Duration) { o.Progress(i, n, min(1, now.Seconds()/job.Duration.Seconds())) }
	}
	return options
}

// Measure runs job, which is run i of n, and sums it up. With recovery, a job
// that never restarts is run again to find what a recovery would cost.
func (o Options) Measure(ctx context.Context, job model.Job, i, n int, recovery bool) (*model.Result, summary.Summary, error) {
	first, second := o, o
	if o.Progress != nil && recovery {
		first.Progress = func(i, n int, share float64) { o.Progress(i, n, share/2) }
		second.Progress = func(i, n int, share float64) { o.Progress(i, n, (1+share)/2) }
	}
	result, err := model.Run(ctx, job, first.Model(job, i, n))
	if err != nil {
		return nil, summary.Summary{}, err
	}
	figures := summary.Of(job, result)
	if recovery {
		figures.Recovery, err = summary.MedianRecoveryCost(ctx, job, result, second.Model(job, i, n))
	}
	if o.Progress != nil {
		o.Progress(i, n, 1)
	}
	return result, figures, err
}

// All runs the variants side by side, and returns them in their order.
func All(ctx context.Context, variants []loader.Variant, options Options) ([]Run, error) {
	if err := checkRows(ctx, variants, options); err != nil {
		return nil, err
	}
	var all []Run
	var rows rowCount
	err := batch.Each(ctx, len(variants), options.WorkersFor(len(variants)),
		func(ctx context.Context, i int) (Run, error) {
			v := variants[i]
			result, err := model.Run(ctx, v.Job, options.Model(v.Job, i, len(variants)))
			if err != nil {
				return Run{}, fmt.Errorf("variant %s: %w", units.Quote(v.Name), err)
			}
			return runOf(v, result), nil
		},
		func(_ int, run Run) error {
			all = append(all, run)
			return rows.add(run.Result)
		})
	return all, err
}
