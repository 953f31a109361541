// Package forecast looks weeks ahead from one run of a job: at what its growing state does to
// checkpoints, and at what its random failures cost.
//
// It does not simulate those weeks. A few checkpoints at each of several sizes of the state give
// the trend (samples.go), which shows when each limit is reached (limits.go). A failure at the worst
// moment and one halfway give the cost of failures, now and later (failures.go).
package forecast

import (
	"context"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const day = 24 * time.Hour

// Month is how far a forecast looks by default. It tells of limits up to a Year ahead.
const (
	Month = 30 * day
	Year  = 365 * day
)

// Request is a job whose checkpoints complete, and what is asked of it.
type Request struct {
	// Job and Result are a run with no random failures.
	Job    model.Job
	Result *model.Result
	Config *flinkconf.Config

	Horizon time.Duration
	// These are goals; 0 is none.
	Duration, Recovery, Gap model.Millis
	Size                    model.Bytes

	// BetweenFailures is the mean time between random failures; 0 is none.
	BetweenFailures time.Duration
	// Probe is the job's failure at the worst moment, and Worst what it gave. They are needed only
	// with random failures, or a goal for the recovery.
	Probe summary.Probe
	Worst summary.Recovery
}

// Outlook is a forecast. Its times count from the start of the run.
type Outlook struct {
	Horizon model.Millis `json:"horizon_ms"`
	// GrowthPerDay is that of all the state, until it reaches its own limits.
	GrowthPerDay model.Bytes `json:"growth_per_day_bytes"`
	// Points are now and at some later times, up to the horizon or until checkpoints fail.
	Points []Point `json:"points"`
	// Limits are those that the job reaches within a year.
	Limits []Limit `json:"limits"`
	// Failures is nil for a job with no random ones.
	Failures *Failures `json:"failures"`

	// Transaction is how long one may stay open today, with a failure. It is 0 where none was measured.
	Transaction model.Millis `json:"-"`
	// Events is the work that it took.
	Events int64 `json:"-"`
	// levelsOff is when no state grows any more, or 0 if some does for ever.
	levelsOff time.Duration
	// firstAfter is when the run saw the first point, if the state had grown notably by then.
	firstAfter model.Millis
}

// Point is the job at one time.
type Point struct {
	After    model.Millis `json:"after_ms"`
	State    model.Bytes  `json:"state_bytes"`
	Duration model.Millis `json:"p90_duration_ms"`
	Longest  model.Millis `json:"max_duration_ms"`
	Size     model.Bytes  `json:"p90_size_bytes"`
	// Recovery is that of a failure at the worst moment; nil where it was not measured.
	Recovery *model.Millis `json:"recovery_ms"`
}

// Make gives the forecast, or nil if no checkpoint of the run has completed.
func Make(ctx context.Context, r Request, options model.Options) (*Outlook, error) {
	t, ok := newTrend(r, options)
	if !ok {
		return nil, nil
	}
	if err := t.sample(ctx); err != nil {
		return nil, err
	}
	t.hard = t.hardLimits()
	o := &Outlook{Horizon: millis(r.Horizon), levelsOff: t.levelsOff()}
	for _, g := range t.growth {
		if g.Limit > g.Start {
			o.GrowthPerDay += model.Bytes(min(g.PerSecond*day.Seconds(), 1<<52))
		}
	}
	last := r.Horizon // up to which the job runs
	for _, l := range t.limits() {
		if l.fatal() {
			last = min(last, l.After.Duration())
		}
	}
	var err error
	if o.Failures, err = t.measureFailures(ctx, last); err != nil {
		return nil, err
	}
	if o.Limits = t.limits(); len(t.recoveries) > 0 { // those add limits of their own
		o.Transaction = t.transaction(t.at(0))
	}
	o.Points, o.Events = []Point{t.at(0)}, t.events
	if float64(o.Points[0].State) > 1.05*float64(t.state(0)) {
		o.firstAfter = millis(t.from)
	}
	for _, after := range []time.Duration{time.Hour, day, 7 * day, Month} {
		if after < last && after >= last/40 && t.grows() {
			o.Points = append(o.Points, t.at(after))
		}
	}
	if t.grows() && last > 0 {
		o.Points = append(o.Points, t.at(last))
	}
	return o, nil
}

// Harmful is the first limit that does harm. The Outlook may be nil.
func (o *Outlook) Harmful() (Limit, bool) {
	if o != nil {
		for _, l := range o.Limits {
			if l.Kind != Interval {
				return l, true
			}
		}
	}
	return Limit{}, false
}

// First is that limit, if it comes within the horizon.
func (o *Outlook) First() (Limit, bool) {
	l, ok := o.Harmful()
	return l, ok && l.After <= o.Horizon
}

// NearTimeout is the last point, if growth brings checkpoints nearer their timeout than a forecast can tell.
func (o *Outlook) NearTimeout(timeout model.Millis) (Point, bool) {
	const margin = 1.2
	if o == nil {
		return Point{}, false
	}
	last := o.Points[len(o.Points)-1]
	return last, last.Longest > o.Points[0].Longest && margin*last.Longest > timeout
}

func millis(d time.Duration) model.Millis { return units.ToMillis[model.Millis](d) }
