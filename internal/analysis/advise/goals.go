package advise

import (
	"fmt"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Goals bound a run's figures; 0 is no bound. In any case no checkpoint may fail.
type Goals struct {
	Duration model.Millis `json:"max_duration_ms,omitzero"`
	Size     model.Bytes  `json:"max_size_bytes,omitzero"`
	Recovery model.Millis `json:"max_recovery_ms,omitzero"`
	// Gap bounds the time between two completed checkpoints. For 0, the search
	// takes 15 minutes, or twice the job's own interval if that is more.
	Gap model.Millis `json:"max_gap_ms,omitzero"`
}

// NewGoals returns the goals with those bounds.
func NewGoals(duration time.Duration, size model.Bytes, recovery time.Duration) Goals {
	return Goals{Duration: millis(duration), Size: size, Recovery: millis(recovery)}
}

func millis(d time.Duration) model.Millis { return units.ToMillis[model.Millis](d) }

func defaultGap(job model.Job) model.Millis { return millis(max(15*time.Minute, 2*period(job))) }

// period is the time between two triggers, when checkpoints are quick. Flink
// raises an interval that is shorter than the minimum pause.
func period(job model.Job) time.Duration {
	return max(job.Checkpointing.Interval, job.Checkpointing.MinPause)
}

func (g Goals) String() string {
	var all []string
	if g.Duration > 0 {
		all = append(all, "p90 duration at most "+units.Millis(g.Duration))
	}
	if g.Size > 0 {
		all = append(all, "p90 size at most "+units.Size(g.Size))
	}
	if g.Recovery > 0 {
		all = append(all, "recovery at most "+units.Millis(g.Recovery))
	}
	all = append(all, "no failed checkpoint")
	if g.Gap > 0 {
		all = append(all, "at most "+units.Millis(g.Gap)+" between checkpoints")
	}
	return strings.Join(all, "; ")
}

// misses lists the goals that f does not meet, in words. A figure that is only a
// lower bound meets no goal.
func (g Goals) misses(f Figures) []string {
	misses := []string{}
	add := func(missed bool, format string, args ...any) {
		if missed {
			misses = append(misses, fmt.Sprintf(format, args...))
		}
	}
	add(f.Failed > f.savepoints, "%s failed", plural(f.Failed-f.savepoints, "checkpoint"))
	add(f.savepoints > 0, "%s failed", plural(f.savepoints, "savepoint"))
	add(f.dead && g.Recovery > 0, "the job fails and is not restarted")
	add(f.Measured == 0, "no checkpoint completed after the warm-up")
	if f.Measured > 0 {
		add(f.unfinished > 0, "a checkpoint was still not done after %s", units.Millis(f.unfinished))
		add(g.Duration > 0 && f.atLeast > g.Duration, "the p90 duration is %s", units.Millis(f.atLeast))
		add(g.Size > 0 && f.Size > g.Size, "the p90 size is %s", units.Size(f.Size))
		// Where checkpoints fail or the job is dead, that says more than an open gap.
		openGap := f.GapCutShort && f.Failed == 0 && f.unfinished == 0 && !f.dead
		add(g.Gap > 0 && (f.Gap > g.Gap || openGap), "no checkpoint completes for %s", orMore(f.Gap, f.GapCutShort))
		add(g.Recovery > 0 && f.Recovery == nil, "no recovery could be measured")
	}
	if g.Recovery > 0 && f.Recovery != nil {
		add(*f.Recovery > g.Recovery || f.RecoveryCutShort, "recovery takes %s", orMore(*f.Recovery, f.RecoveryCutShort))
		add(f.expiredInRecovery > 0, "a checkpoint expires during the recovery")
	}
	return misses
}

func orMore(d model.Millis, lowerBound bool) string {
	if lowerBound {
		return units.Millis(d) + " or more"
	}
	return units.Millis(d)
}

func (g Goals) met(f Figures) bool { return len(g.misses(f)) == 0 }

// ratios are each figure over its bound. The timeout is a bound like the others.
func (g Goals) ratios(f Figures) []float64 {
	all := []float64{float64(f.Longest / f.timeout), float64(f.Gap / g.Gap)}
	if g.Duration > 0 {
		all = append(all, float64(f.atLeast/g.Duration))
	}
	if g.Size > 0 {
		all = append(all, float64(f.Size)/float64(g.Size))
	}
	if g.Recovery > 0 && f.Recovery != nil {
		all = append(all, float64(*f.Recovery/g.Recovery))
	}
	return all
}

// The factors by which a fault makes a trial's distance from the goals larger.
// Each is far larger than the next, so that a worse fault outweighs all lesser ones.
const (
	noCheckpointFactor = 1e9
	failingFactor      = 1e6
	harmFactor         = 1e3
	lesserFaultFactor  = 2
)

// distance is how far f is from the goals: 1 if it meets them, and else the
// product of the factors by which it misses.
func (g Goals) distance(f Figures) float64 {
	d := 1.0
	for _, ratio := range g.ratios(f) {
		d *= max(1, ratio)
	}
	if f.Failed > 0 {
		d *= failingFactor * (1 + float64(f.Failed)/float64(f.Failed+f.Measured))
	}
	if f.Measured == 0 || f.unfinished > 0 {
		d *= noCheckpointFactor
	}
	if f.Restarts > 0 || f.GapCutShort || g.Recovery > 0 && (f.RecoveryCutShort || f.expiredInRecovery > 0) {
		d *= lesserFaultFactor
	}
	return d
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return units.Count(int64(n)) + " " + noun
}
