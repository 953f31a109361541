package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Event is something that a scenario schedules, and that can slow checkpoints from then on.
type Event struct {
	At, For time.Duration
	Every   time.Duration // 0 is once
	what    string
}

// Schedule is a job's events, in order of time.
func Schedule(job model.Job) (events []Event) {
	add := func(e Event, format string, args ...any) {
		e.what = fmt.Sprintf(format, args...)
		events = append(events, e)
	}
	for _, v := range job.Vertices {
		if StartsBehind(v) {
			add(Event{}, "the backlog that %s starts with", v.Name)
		}
		for _, s := range v.Stalls {
			add(Event{At: s.At, For: s.For, Every: s.Every}, "the stalling of %s from %s on", v.Name, units.Duration(s.At))
		}
		for _, p := range v.Rate {
			if len(v.Rate) > 1 || p.At > 0 {
				add(Event{At: p.At}, "the rate of %s at %s from %s on", units.Rate(p.Rate), v.Name, units.Duration(p.At))
			}
		}
	}
	for _, f := range job.Failures {
		what := "the failure"
		if f.TaskManager != nil {
			what = fmt.Sprint("the loss of TaskManager ", *f.TaskManager)
		}
		add(Event{At: f.At, For: f.SilentFor}, "%s at %s", what, units.Duration(f.At))
	}
	for _, r := range job.Rescalings {
		add(Event{At: r.At, For: r.Wait}, "the rescaling at %s", units.Duration(r.At))
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	return events
}

// StartsBehind reports whether a source has records waiting for it at the start.
func StartsBehind(v model.Vertex) bool {
	return v.Backlog+v.FirstRead > 0 || slices.ContainsFunc(v.Splits, func(s model.Split) bool { return s.Backlog > 0 })
}
