package observed

import (
	"cmp"
	"slices"
	"time"
)

// Join merges the histories of each job, and keeps the order of the jobs. One with no ID,
// as from a reply that was saved alone, belongs to the job that has one of its checkpoints.
func Join(all ...*History) (jobs []*History) {
	byID := map[string]*History{}
	var nameless []*History
	for _, h := range all {
		if h.ID == "" {
			nameless = append(nameless, h)
		} else if known := byID[h.ID]; known != nil {
			known.Merge(h)
		} else {
			byID[h.ID], jobs = h, append(jobs, h)
		}
	}
	for _, h := range nameless {
		if i := slices.IndexFunc(jobs, h.sharesCheckpoint); i >= 0 {
			jobs[i].Merge(h)
		} else {
			jobs = append(jobs, h)
		}
	}
	return jobs
}

func (h *History) sharesCheckpoint(other *History) bool {
	return slices.ContainsFunc(h.Checkpoints, func(c Checkpoint) bool {
		return slices.ContainsFunc(other.Checkpoints, func(o Checkpoint) bool { return o.ID == c.ID && o.At == c.At })
	})
}

// Merge takes in another account of the same job. What both have counts once.
func (h *History) Merge(other *History) {
	if h.LocalTime && !other.LocalTime {
		*h = *h.byClockOf(other)
	} else if other.LocalTime && !h.LocalTime {
		other = other.byClockOf(h)
	}
	older, newer := other, h
	if other.Until >= h.Until {
		older, newer = h, other
	}
	// A log only suggests the settings. Flink's REST API, which gives the interval too, knows them.
	if other.Interval > 0 && (h.Interval == 0 || newer == other) || h.Timeout == 0 {
		h.Interval, h.Timeout = cmp.Or(other.Interval, h.Interval), cmp.Or(other.Timeout, h.Timeout)
	}
	if other.Lags != nil && (h.Lags == nil || newer == other) {
		h.Lags = other.Lags
	}
	h.Name, h.State, h.Until = cmp.Or(h.Name, other.Name), cmp.Or(newer.State, older.State), newer.Until
	h.FailedBy, h.InJobManager = h.FailedBy.Or(other.FailedBy), h.InJobManager || other.InJobManager
	h.Completed, h.Failed = max(h.Completed, other.Completed), max(h.Failed, other.Failed)
	h.Checkpoints = slices.Concat(notFoldedInto(other.Checkpoints, h.Checkpoints), notFoldedInto(h.Checkpoints, other.Checkpoints))
	h.Restarts, h.Untriggered = mergeEvents(h.Restarts, other.Restarts), mergeEvents(h.Untriggered, other.Untriggered)
	h.Tidy()
}

// notFoldedInto drops the checkpoints that a thinned list has counted already.
func notFoldedInto(thinned, list []Checkpoint) []Checkpoint {
	var last int64
	for _, c := range thinned {
		if c.More > 0 {
			last = c.ID
		}
	}
	return slices.DeleteFunc(slices.Clone(list), func(c Checkpoint) bool { return last > 0 && c.More == 0 && c.ID >= thinned[0].ID && c.ID <= last })
}

// sameMoment allows for a task's clock, against the JobManager's.
const sameMoment = 2 * time.Second

// mergeEvents pairs the events of two lists by their times. Of those with no time, it
// keeps as many as the longer list needs for its count.
func mergeEvents(a, b []Event) []Event {
	total := max(Count(a), Count(b))
	var all, untimed []Event
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].At < a[0].At {
			a, b = b, a
		}
		e := a[0]
		if a = a[1:]; e.At == 0 {
			untimed = append(untimed, e)
			continue
		}
		if len(b) > 0 && b[0].At.Sub(e.At) <= sameMoment {
			e, b = e.with(b[0]), b[1:]
		}
		all = append(all, e)
	}
	missing := total - Count(all)
	for _, e := range slices.Backward(untimed) {
		if e.More = min(e.More, missing-1); missing > 0 {
			all, missing = append(all, e), missing-1-e.More
		}
	}
	return all
}

func (e Event) with(other Event) Event {
	e.Cause, e.Exception = e.Cause.Or(other.Cause), cmp.Or(e.Exception, other.Exception)
	e.Down, e.More = max(e.Down, other.Down), max(e.More, other.More)
	return e
}

// Tidy sorts the lists, and joins the items that tell of the same thing.
func (h *History) Tidy() {
	slices.SortStableFunc(h.Checkpoints, func(a, b Checkpoint) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.At, b.At)) })
	kept, reused := h.Checkpoints[:0], false
	for _, c := range h.Checkpoints {
		if n := len(kept); n == 0 || !kept[n-1].Absorb(c) {
			kept, reused = append(kept, c), reused || n > 0 && kept[n-1].ID == c.ID
		}
	}
	if h.Checkpoints = kept; reused { // a job that is deployed anew under its old ID counts from 1 again
		slices.SortStableFunc(kept, func(a, b Checkpoint) int { return cmp.Compare(a.At, b.At) })
	}
	h.Restarts, h.Untriggered = tidy(h.Restarts), tidy(h.Untriggered)
}

func tidy(events []Event) []Event {
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	kept := events[:0]
	for _, e := range events {
		if n := len(kept); n > 0 && e.At > 0 && kept[n-1].At == e.At {
			kept[n-1] = kept[n-1].with(e)
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}

// Absorb takes in another account of the same checkpoint, and reports whether it was one.
func (c *Checkpoint) Absorb(later Checkpoint) bool {
	if c.ID != later.ID {
		return false
	}
	if later.InProgress && 0 < later.At && later.At < c.At { // its start was read after its end
		*c, later = later, *c
	} else if c.isOtherThan(later) {
		return false
	}
	if c.Duration == 0 && later.Duration == 0 && later.Failure != "" && c.At > 0 {
		c.Duration = max(0, later.At.Sub(c.At)) // a log says when it failed, and not after how long
	}
	if c.InProgress {
		c.Duration, c.Size = cmp.Or(later.Duration, c.Duration), later.Size
	}
	c.At, c.Duration, c.Size = cmp.Or(c.At, later.At), cmp.Or(c.Duration, later.Duration), cmp.Or(c.Size, later.Size)
	c.Failure, c.InProgress = c.Failure.Or(later.Failure), c.InProgress && later.InProgress
	c.Savepoint, c.More = c.Savepoint || later.Savepoint, max(c.More, later.More)
	return true
}

// isOtherThan tells two checkpoints of one ID apart. Times alone cannot, as a log's time zone may be unknown.
func (c *Checkpoint) isOtherThan(later Checkpoint) bool {
	const slack = time.Minute
	if c.InProgress || c.At == 0 || later.At == 0 || later.At.Sub(c.At).Abs() <= c.Duration+slack {
		return false
	}
	return later.InProgress || c.Size != later.Size || c.Status() != later.Status() || later.Duration > 0 && (c.Duration-later.Duration).Abs() > time.Second
}
