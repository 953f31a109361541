package advise

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Conclusion is what a page opens with: the verdict on a job, its cause, and what to change.
type Conclusion struct {
	*verdict.Verdict
	// Why explains the checkpoint that most needs it. It is nil if none was triggered.
	Why *explain.Explanation
	// Advice is nil if none was sought, and NoAdvice is then the sentence that says why.
	Advice   *Report
	NoAdvice string
	// OwnGoal says that the goal for the duration is not the user's.
	OwnGoal bool
}

// slowFrom is the duration from which advice is sought for a job that is well.
const slowFrom = time.Second

// Conclude judges the first variant of a source, and searches for advice. The goal for the
// duration may be 0. A job that is well then gets that of halving it, if its checkpoints are slow.
// Any seeds are [verdict.Case.Suspects].
func Conclude(ctx context.Context, source runs.Source, goal time.Duration, options runs.Options, seeds ...uint64) (*Conclusion, error) {
	scenario, err := source.Load()
	if err != nil {
		return nil, err
	}
	request := Request{Source: source, Scenario: scenario, Goals: verdict.Goals{Duration: millis(goal)}, Options: options}
	job := verdict.NewCase(source, scenario.Variants[0], request.Goals)
	job.Suspects = seeds
	if request.Verdict, err = job.Judge(ctx, nil, options); err != nil {
		return nil, err
	}
	c := &Conclusion{Verdict: request.Verdict}
	if c.Why, err = c.Verdict.Why(ctx, options); err != nil {
		return nil, err
	}
	// An answer must hold at the bad end of its range, so it is compared with the bad end of the job's.
	if slow := c.Run.Figures.Worst(c.Run.Figures.Expected).Slow(); goal == 0 && c.Status == verdict.OK {
		if slow < millis(slowFrom) {
			c.NoAdvice = "There is nothing to fix: no checkpoint fails, and nine in ten take under " + units.Duration(slowFrom) + "."
			if longest := c.Run.Figures.Longest; longest >= millis(slowFrom) {
				c.NoAdvice = fmt.Sprintf("No change was sought: no checkpoint fails, and nine in ten take under %s. But the longest of all takes %s.", units.Duration(slowFrom), units.Millis(longest))
			}
			return c, nil
		}
		request.Goals.Duration, request.Verdict, c.OwnGoal = model.Millis(units.Round(float64(slow/2), 2)), nil, true
	}
	c.Advice, err = Search(ctx, request)
	if errors.Is(err, ErrNoCheckpoints) || errors.Is(err, model.ErrLimit) {
		c.NoAdvice = "There is no advice: " + err.Error() + "."
		return c, nil
	}
	return c, err
}
