package observed

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// ZoneStep is what time zones differ by.
const ZoneStep = 15 * time.Minute

// byClockOf gives a copy of a history in local time, with the times of another that is in UTC.
// Without that, a restart that both tell of would count twice.
func (h *History) byClockOf(utc *History) *History {
	offset, found := h.offsetTo(utc)
	move := func(t Time) Time {
		if t == 0 {
			return 0
		}
		return TimeOf(t.Add(offset))
	}
	moved := *h
	moved.LocalTime, moved.Until = false, move(h.Until)
	moved.Checkpoints, moved.Restarts, moved.Untriggered = slices.Clone(h.Checkpoints), slices.Clone(h.Restarts), slices.Clone(h.Untriggered)
	for i, c := range h.Checkpoints {
		moved.Checkpoints[i].At = move(c.At)
	}
	for _, events := range [][]Event{moved.Restarts, moved.Untriggered} {
		for i, e := range events {
			events[i].At = move(e.At)
		}
	}
	if !found { // its end may be hours off, and must not pass for a time with no checkpoint
		if h.State.Ended() {
			moved.Until = utc.Until + 1 // so that its state wins: nothing comes after a job's end
		} else {
			moved.Until, moved.State = utc.Until, cmp.Or(utc.State, h.State)
		}
	}
	return &moved
}

// offsetTo finds the zone under which the newest restarts and checkpoints of utc come nearest to those of h.
func (h *History) offsetTo(utc *History) (offset time.Duration, found bool) {
	const newest, widest = 16, 14 * time.Hour
	nearness := map[time.Duration]time.Duration{}
	vote := func(at Time, shown []Time) {
		nearest := map[time.Duration]time.Duration{}
		for _, s := range shown {
			zone := at.Sub(s).Round(ZoneStep)
			off := (at.Sub(s) - zone).Abs()
			if at > 0 && s > 0 && off < sameMoment && (zone.Abs() <= widest || s.lacksDate()) {
				nearest[zone] = max(nearest[zone], sameMoment-off)
			}
		}
		for zone, near := range nearest {
			nearness[zone] += near
		}
	}
	var restarts []Time
	for _, r := range h.Restarts {
		restarts = append(restarts, r.At)
	}
	for _, r := range utc.Restarts[max(0, len(utc.Restarts)-newest):] {
		vote(r.At, restarts)
	}
	for _, c := range utc.Checkpoints[max(0, len(utc.Checkpoints)-newest):] {
		if i := slices.IndexFunc(h.Checkpoints, func(own Checkpoint) bool { return own.ID == c.ID }); i >= 0 {
			vote(c.End(), []Time{h.Checkpoints[i].End()})
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(nearness)) {
		if !found || cmp.Or(cmp.Compare(nearness[zone], nearness[offset]), cmp.Compare(offset.Abs(), zone.Abs())) > 0 {
			offset, found = zone, true
		}
	}
	return offset, found
}
