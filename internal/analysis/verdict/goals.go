package verdict

import (
	"cmp"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Goals bound a run's figures; 0 is no bound. In any case no checkpoint may fail,
// and the job must keep up with its input.
type Goals struct {
	Duration model.Millis `json:"max_duration_ms,omitzero"`
	Size     model.Bytes  `json:"max_size_bytes,omitzero"`
	Recovery model.Millis `json:"max_recovery_ms,omitzero"`
	// Gap bounds the time between two completed checkpoints. For 0, see [Case.FullGoals].
	Gap model.Millis `json:"max_gap_ms,omitzero"`
	// Horizon is for how long a job whose state grows must meet them; 0 is a month.
	Horizon model.Millis `json:"look_ahead_ms,omitzero"`
}

func (g Goals) horizon() time.Duration { return cmp.Or(g.Horizon.Duration(), forecast.Month) }

// FullGoals fills in the default gap: 15 minutes, or twice the job's interval if that is more.
func (c Case) FullGoals() Goals {
	c.Goals.Gap = c.Goals.gap(millis(Period(c.Job)) + c.shortenedBy())
	return c.Goals
}

func (g Goals) gap(period model.Millis) model.Millis {
	return cmp.Or(g.Gap, max(millis(15*time.Minute), 2*period))
}

// Period is the time between two triggers, when checkpoints are quick. Flink
// raises an interval that is shorter than the minimum pause.
func Period(job model.Job) time.Duration {
	if job.Checkpointing.Interval == 0 {
		return 0
	}
	return max(job.Checkpointing.Interval, job.Checkpointing.MinPause)
}

func millis(d time.Duration) model.Millis { return units.ToMillis[model.Millis](d) }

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
	if g.Horizon > 0 {
		all = append(all, "for "+forecast.About(g.Horizon))
	}
	return strings.Join(all, "; ")
}

// bound is one figure of a run, beside the most that it may be.
type bound struct {
	// figure and limit name the two in a sentence.
	figure, limit string
	value, most   float64
	// fixed is the part of value that no seed changes, and no error of the model.
	fixed float64
	// others are further samples of the figure, from the same run.
	others []float64
	// room is the factor by which the model itself may be off without harm.
	room   float64
	format func(float64) string
}

// An expiry restarts the job, so the timeout must leave room for the model's own error.
const modelError = 1.25

// bounds has the timeout among them.
func (g Goals) bounds(f Figures) []bound {
	ofTime := func(figure, limit string, value, most model.Millis) bound {
		return bound{figure: figure, limit: limit, value: float64(value), most: float64(most), room: 1, format: units.Millis[float64]}
	}
	timeout, gap := ofTime("the longest checkpoint", "timeout", f.Longest, f.Timeout), ofTime("the longest gap", "goal", f.Gap, g.gap(f.period))
	timeout.room, gap.fixed = modelError, float64(min(f.period, f.Gap))
	timeout.others = []float64{float64(f.Median), float64(max(f.Median, f.runnerUp))}
	all := []bound{timeout, gap}
	if g.Duration > 0 {
		all = append(all, ofTime("the p90 duration", "goal", f.Slow(), g.Duration))
	}
	if g.Size > 0 {
		all = append(all, bound{figure: "the p90 size", limit: "goal", value: float64(f.Size), most: float64(g.Size), room: 1,
			format: func(bytes float64) string { return units.Size(model.Bytes(bytes)) }})
	}
	if g.Recovery > 0 {
		all = append(all, ofTime("the recovery", "goal", f.RecoveryTime(), g.Recovery))
	}
	return all
}

// Ratios are each of a run's figures over its bound.
func (g Goals) Ratios(f Figures) (all []float64) {
	for _, b := range g.bounds(f) {
		all = append(all, b.value/b.most)
	}
	if limit, ok := f.Ahead.First(); ok {
		all = append(all, float64(f.Ahead.Horizon/max(1, limit.After)))
	}
	if f.Ahead != nil && f.Ahead.Failures != nil {
		all = append(all, f.Ahead.Failures.Share)
	}
	return all
}
