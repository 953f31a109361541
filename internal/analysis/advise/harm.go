package advise

import (
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// A change can leave a job well and still cost it much: a long timeout may let
// checkpoints take a third of its time. So each trial's throughput is compared with
// two others: that of the job as it is, and that of the job with no checkpoints at all.

// keptShare is the share of its throughput that an answer must leave the job.
const keptShare = 0.9

// runWithoutCheckpoints finds what the job can do when checkpoints cost it nothing.
func (s *search) runWithoutCheckpoints(ctx context.Context) error {
	_, err := s.each(ctx, []model.Job{s.job}, func(ctx context.Context, _ int, options model.Options) (events, error) {
		free, err := verdict.WithoutCheckpoints(ctx, s.job, options)
		if err == nil {
			s.free = &free.Figures
		}
		return events(free.Events), err
	})
	return err
}

// keepsUp reports whether a run reads all that arrives, which is all that any job can do.
func keepsUp(f verdict.Figures) bool { return f.Paced && f.Behind == 0 && f.Failed == 0 }

// shareOfInput is the share of its input that a run gets done.
func shareOfInput(f verdict.Figures) float64 {
	if f.Behind == 0 {
		return 1
	}
	return float64(1 - f.Behind/f.Arriving)
}

// shareOf is the share of another run's work that f does. The busiest vertex has a
// steadier rate than the sources, which fill buffers in bursts.
func shareOf(f, other verdict.Figures) float64 {
	if other.Throughput == 0 || keepsUp(f) {
		return 1
	}
	share := float64(f.Throughput / other.Throughput)
	if pace := other.Rates[other.Busiest]; pace > 0 {
		share = max(share, float64(f.Rates[other.Busiest]/pace))
	}
	return share
}

// shareOfFree is the share of the work without checkpoints that f does.
func (s *search) shareOfFree(f verdict.Figures) float64 {
	if s.free == nil { // that run was past a limit
		return 1
	}
	return shareOf(f, *s.free)
}

// lacksCapacity reports whether the job falls behind whatever its checkpoints do.
func (s *search) lacksCapacity() bool { return s.free != nil && s.free.Behind > 0 }

// harmFindings are a trial's findings that are about the job, and not about its checkpoints.
func (s *search) harmFindings(t *trial) []verdict.Finding {
	kinds := []verdict.Kind{verdict.FallsBehind, verdict.AtCapacity, verdict.Starved, verdict.LoopsAfterRestore}
	return slices.DeleteFunc(s.findings(t), func(f verdict.Finding) bool { return !slices.Contains(kinds, f.Kind) })
}

// checkpointsWell reports whether a trial misses no goal for checkpoints, whatever it does to the job.
func (s *search) checkpointsWell(t *trial) bool {
	problems := slices.DeleteFunc(s.findings(t), func(f verdict.Finding) bool { return f.Status != verdict.Problems })
	harms := slices.DeleteFunc(s.harmFindings(t), func(f verdict.Finding) bool { return f.Status != verdict.Problems })
	return s.meets(t) || len(harms) > 0 && len(problems) == len(harms)
}

// harm says, as a clause, how a trial keeps the job from working. It is empty if
// the job works.
func (s *search) harm(t *trial) string {
	if harms := verdict.Clauses(s.harmFindings(t)); len(harms) > 0 {
		return harms[0]
	}
	return s.lostThroughput(t)
}

// lostThroughput is the harm of a trial under which the job does clearly less than now.
func (s *search) lostThroughput(t *trial) string {
	f, now := t.figures, s.now.figures
	// The throughput of a job that restarts counts work that is thrown away.
	if shareOf(f, now) >= keptShare || now.Restarts > 0 && s.shareOfFree(f) >= keptShare {
		return ""
	}
	return fmt.Sprintf("the job loses %s of its throughput", units.Percent(float64(1-f.Throughput/now.Throughput)))
}

// checkpointCostCaveat is for an answer that does no harm, but under which checkpoints
// still take much of the job's time.
func (s *search) checkpointCostCaveat(t *trial) string {
	if s.shareOfFree(t.figures) >= keptShare || t.figures.Restarts > 0 {
		return ""
	}
	return fmt.Sprintf("Checkpoints still cost throughput: it is %s, against %s with none.", units.Rate(t.figures.Throughput), units.Rate(s.free.Throughput))
}

// throughputCaveat tells of a lower throughput that is no harm, so that the
// figure in the price does not surprise.
func (s *search) throughputCaveat(t *trial) string {
	const worthSaying = 0.95
	least, now := t.figures.Useful, s.now.figures
	for _, seed := range t.seeds() {
		least = min(least, seed.Figures.Useful)
	}
	lower := "The throughput is up to " + units.Percent(float64(1-least/now.Useful)) + " lower than now"
	switch {
	case t == s.now:
		return ""
	case now.Restarts > 0 && least >= worthSaying*now.Useful && t.figures.Throughput < worthSaying*now.Throughput:
		return "The throughput only looks lower: the present figure counts work that restarts throw away."
	case least >= worthSaying*now.Useful:
		return ""
	case keepsUp(t.figures):
		return lower + ", but the job keeps up with its input."
	default:
		return lower + "."
	}
}
