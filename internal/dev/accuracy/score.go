package accuracy

import (
	"fmt"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/stats"
)

// longEnough is the least duration whose relative error counts. Recordings of a shorter one differ too much.
var longEnough = 10 * floors[Millis]

// Tally is how many of some things match.
type Tally struct{ Matching, Of int }

func (t *Tally) add(matches bool) {
	t.Of++
	if matches {
		t.Matching++
	}
}

// Percent is the share that match, from 0 to 100.
func (t Tally) Percent() float64 { return 100 * (float64(t.Matching) / float64(max(t.Of, 1))) }

// Score sums up some runs.
type Score struct {
	Runs    Tally
	FarOff  int
	Details Tally // the figures other than the headline ones
	// MedianError and P90Error are of the duration, in percent, over the Timed runs:
	// those in which Flink's is over 400 ms.
	MedianError, P90Error float64
	Timed                 int
}

// Summarize gives the score of runs.
func Summarize(runs []Run) Score {
	var s Score
	var errors []float64
	for _, run := range runs {
		s.Runs.add(run.Matches())
		if run.FarOff() {
			s.FarOff++
		}
		for _, v := range run.Verdicts {
			if !v.Figure.Headline() {
				s.Details.add(v.Matches())
			}
			if v.Figure == Duration && v.Want > longEnough {
				errors = append(errors, 100*math.Abs(v.Got/v.Want-1))
			}
		}
	}
	if s.Timed = len(errors); s.Timed > 0 {
		slices.Sort(errors)
		s.MedianError, s.P90Error = stats.Median(errors), errors[s.Timed*9/10]
	}
	return s
}

func (s Score) String() string {
	return fmt.Sprintf("runs %.0f%% of %d; far off %d; details %.0f%% of %d; duration error median %.1f%%, p90 %.1f%%",
		s.Runs.Percent(), s.Runs.Of, s.FarOff, s.Details.Percent(), s.Details.Of, s.MedianError, s.P90Error)
}
