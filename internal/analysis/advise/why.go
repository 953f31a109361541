package advise

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// silent reports whether a trial misses the goal for the gap since its checkpoints
// could not even start: Flink triggers none while a task is not running.
func (s *search) silent(t *trial) bool {
	f := t.figures
	if f.Failed > 0 && (f.Dead || f.Silence <= s.Goals.Gap) { // the silence only follows a failed checkpoint
		return false
	}
	return (f.Gap > s.Goals.Gap || f.GapCutShort) && f.Silence > max(f.Gap/2, millis(2*verdict.Period(t.job)))
}

// whyOf says in a sentence why a trial's checkpoints are slow or rare.
func (s *search) whyOf(t *trial) string {
	f := t.figures
	switch {
	case s.givesUp(t):
		return "Its failures take more restarts than its restart strategy allows."
	case f.Paused:
		return "A TaskManager sends no heartbeat while it pauses, so the JobManager takes it for lost."
	case s.silent(t):
		return fmt.Sprintf("No checkpoint could start for %s, from %s on, since Flink triggers none until all tasks run: "+
			"one was stalled at its start, was restoring, or had failed.", units.Millis(f.Silence), units.Millis(f.SilentFrom))
	case f.Shortened() != "" && !s.tooSlow(t) && !s.tooLarge(t):
		return t.why.Summary + " " + words.Sentence(f.Shortened())
	case f.Gap > s.Goals.Gap && f.Failed == 0 && f.Longest < millis(verdict.Period(t.job)):
		return fmt.Sprintf("A checkpoint starts only every %s. %s", units.Duration(verdict.Period(t.job)), t.why.Summary)
	case !s.tooSlow(t) && s.slowToRecover(t) && !s.tooLarge(t):
		return fmt.Sprintf("A failure can undo %s of work, which the job must do again while more records come.", units.Millis(f.Gap+f.Median))
	case !s.tooSlow(t) && s.tooLarge(t):
		return t.why.Summary + " " + contents(t)
	default:
		return t.why.Summary
	}
}

// tooLarge reports whether a trial misses a goal that the size of its checkpoints decides.
func (s *search) tooLarge(t *trial) bool {
	f, g := t.figures, s.Goals
	return g.Size > 0 && f.Size > g.Size || g.Recovery > 0 && f.RecoveryTime() > g.Recovery && f.Restoring > f.RecoveryTime()/4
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

func millis(d time.Duration) model.Millis { return units.ToMillis[model.Millis](d) }
