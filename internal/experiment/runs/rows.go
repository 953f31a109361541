package runs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// MaxRows bounds the subtask rows of one result, over all its variants.
const MaxRows = 5_000_000

// The pilot runs of checkRows produce at most pilotRows, and each lasts at most pilotIntervals.
const pilotRows, pilotIntervals = 100_000, 500

// MostRows is the subtask rows that the variants have if no checkpoint is late.
func MostRows(variants []loader.Variant) (most float64) {
	for _, v := range variants {
		if interval := v.Job.Checkpointing.Interval; interval > 0 {
			most += float64(v.Job.Duration/interval) * float64(MostSubtasks(v.Job))
		}
	}
	return most
}

// MostSubtasks is those of a job with each vertex at the highest parallelism that it gets.
func MostSubtasks(job model.Job) (n int) {
	for _, v := range job.Vertices {
		for _, r := range job.Rescalings {
			if len(r.Vertices) == 0 || slices.Contains(r.Vertices, v.Name) {
				v.Parallelism = max(v.Parallelism, r.Parallelism)
			}
		}
		n += v.Parallelism
	}
	return n
}

// checkRows refuses, before they fill the memory, variants that would pass MaxRows
// together; the model does that for one alone. The interval only bounds the rows,
// as slow checkpoints are fewer, so a short run of each variant gives its pace.
func checkRows(ctx context.Context, variants []loader.Variant, options Options) error {
	most := MostRows(variants)
	if len(variants) == 1 || most <= MaxRows {
		return nil
	}
	expected := 0.0
	for _, v := range variants {
		pilot := v.Job
		length := min(float64(v.Job.Duration)*pilotRows/most, float64(v.Job.Checkpointing.Interval)*pilotIntervals)
		pilot.Duration = min(v.Job.Duration, max(time.Second, time.Duration(length)))
		pilot.Warmup, pilot.Failures, pilot.Savepoints = 0, nil, nil
		result, err := model.Run(ctx, pilot, model.Options{Detail: options.Detail, MaxEvents: options.MaxEvents})
		if err != nil {
			return fmt.Errorf("variant %s: %w", units.Quote(v.Name), err)
		}
		if result.Outcome == model.JobRunning {
			expected += float64(rowsOf(result)) * float64(v.Job.Duration) / float64(pilot.Duration)
		}
		if expected > MaxRows*1.05 {
			return errTooManyRows
		}
	}
	return nil
}

var errTooManyRows = fmt.Errorf("%w: the variants' checkpoints come to over %s subtask rows; "+
	"pick one with --variant, shorten the duration or lengthen the checkpoint interval",
	model.ErrLimit, units.Count(MaxRows))

func rowsOf(result *model.Result) (n int) {
	for _, c := range result.Checkpoints {
		n += len(c.Subtasks) + len(c.WaitingFor)
	}
	return n
}

// rowCount holds a group of results to MaxRows.
type rowCount int

func (n *rowCount) add(result *model.Result) error {
	if *n += rowCount(rowsOf(result)); *n > MaxRows {
		return errTooManyRows
	}
	return nil
}
