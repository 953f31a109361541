package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// explainRun explains a run's slow checkpoint. It is nil for a run with none.
func (s *search) explainRun(ctx context.Context, job model.Job, result *model.Result, options model.Options) (*explain.Explanation, error) {
	c, ok := explain.Choose(job, result)
	if !ok {
		return nil, nil
	}
	// One checkpoint far slower than the p90 is enough to miss the goal for the gap.
	slowest := slices.MaxFunc(result.Checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) })
	if c.FailureReason != model.ReasonExpired && slowest.Duration > max(2*c.Duration, s.Goals.Gap/2) {
		c = slowest
	}
	return explain.Checkpoint(ctx, job, result, c, options)
}

// silent reports whether a trial misses the goal for the gap since its checkpoints
// could not even start: Flink triggers none while a task is not running.
func (s *search) silent(t *trial) bool {
	f := t.figures
	if f.Failed > 0 && (f.dead || f.silence <= s.Goals.Gap) { // the silence only follows a failed checkpoint
		return false
	}
	return (f.Gap > s.Goals.Gap || f.GapCutShort) && f.silence > max(f.Gap/2, millis(2*period(t.job)))
}

// whyOf says in a sentence why a trial's checkpoints are slow or rare.
func (s *search) whyOf(t *trial) string {
	f := t.figures
	switch {
	case s.silent(t):
		return fmt.Sprintf("No checkpoint could start for %s, from %s on, since Flink triggers none until all tasks run: "+
			"one was stalled at its start, was restoring, or had failed.", units.Millis(f.silence), units.Millis(f.silentFrom))
	case f.Gap > s.Goals.Gap && f.Failed == 0 && f.Longest < millis(period(t.job)):
		return fmt.Sprintf("A checkpoint starts only every %s. %s", units.Duration(period(t.job)), t.why.Summary)
	case !s.tooSlow(t) && s.tooLarge(t):
		return t.why.Summary + " " + contents(t)
	default:
		return t.why.Summary
	}
}

// tooLarge reports whether a trial misses a goal that the size of its checkpoints decides.
func (s *search) tooLarge(t *trial) bool {
	f, g := t.figures, s.Goals
	return g.Size > 0 && f.Size > g.Size || g.Recovery > 0 && orZero(f.Recovery) > g.Recovery
}

// contents says what the checkpoint that was explained is made of.
func contents(t *trial) string {
	var inFlight model.Bytes
	for _, p := range t.why.Persisted {
		inFlight += p.InputBytes + p.OutputBytes
	}
	return fmt.Sprintf("It holds %s of in-flight data, and the job has %s of state.", units.Size(inFlight), units.Size(stateOf(t.job)))
}

func stateOf(job model.Job) (total model.Bytes) {
	for _, v := range job.Vertices {
		total += v.State.Total
	}
	return total
}
