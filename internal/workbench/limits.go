package workbench

import (
	"errors"
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// The bounds are tighter than those of the commands, because any link can ask for work.
const (
	mostUnpacked = 64 << 20    // bytes of a gzipped file
	mostEvents   = 200_000_000 // of one run
	runsAtATime  = 4           // of one request
	mostVariants = 24          // that one request runs
	mostRows     = 2_500_000   // of subtasks, in all the checkpoints that one request asks for; a million take about 200 MB
)

var errTooLarge = errors.New("past the limit")

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is %w of %s; the commands read larger dumps", what, errTooLarge, units.Size(limit))
}

func (b *Bench) runOptions() runs.Options {
	searched := func(runs int, share float64) {
		b.tell(fmt.Sprintf("%s so far, which is %.0f%% of the work that it may take.", units.Plural(runs, "run"), 100*share))
	}
	return runs.Options{Detail: b.Detail, MaxEvents: mostEvents, Jobs: runsAtATime, Searched: searched}
}

// spacing is the least time between two periodic checkpoints, or 0 if a job takes none.
func spacing(job model.Job) time.Duration {
	if c := job.Checkpointing; c.Interval > 0 {
		return max(c.Interval, c.MinPause)
	}
	return 0
}

// affordable refuses variants whose results could take too much memory.
func affordable(variants ...loader.Variant) error {
	if len(variants) > mostVariants {
		return fmt.Errorf("%w: the workbench runs at most %d variants together, and this scenario has %s",
			model.ErrLimit, mostVariants, units.Count(int64(len(variants))))
	}
	rows := 0.0
	for _, v := range variants {
		checkpoints := float64(len(v.Job.Savepoints))
		if least := spacing(v.Job); least > 0 {
			checkpoints += float64(v.Job.Duration / least)
		}
		rows += checkpoints * float64(runs.MostSubtasks(v.Job))
	}
	if rows > mostRows {
		return fmt.Errorf("%w: the checkpoints could have %s subtask rows, and the workbench keeps %s; shorten the duration or lengthen the interval",
			model.ErrLimit, units.Number(rows), units.Count(mostRows))
	}
	return nil
}
