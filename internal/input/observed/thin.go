package observed

// Thin cuts a tidy history down to about so many checkpoints, and so many of each other
// list. It keeps every count, the newest items, and an even sample of the older ones.
func (h *History) Thin(checkpoints, events int) {
	h.Checkpoints = thin(h.Checkpoints, checkpoints, func(c *Checkpoint) (sort, *int64) {
		return sort{c.Failure, c.InProgress, c.Savepoint}, &c.More
	})
	ofEvent := func(e *Event) (sort, *int64) { return sort{cause: e.Cause}, &e.More }
	h.Restarts, h.Untriggered = thin(h.Restarts, events, ofEvent), thin(h.Untriggered, events, ofEvent)
}

// Older is how many of a list's first items [History.Thin] takes a sample of.
func Older(length, most int) int {
	if length <= most {
		return 0
	}
	return length - most/3
}

// sort is what items must share for one to be counted in the other.
type sort struct {
	cause                 Cause
	inProgress, savepoint bool
}

// thin returns a new list. Each sort gets the same room, so a rare failure is never
// crowded out, and each keeps its first and its last item.
func thin[T Checkpoint | Event](list []T, most int, describe func(*T) (_ sort, more *int64)) []T {
	older := Older(len(list), most)
	if older == 0 {
		return list
	}
	type tally struct {
		total, passed, waiting int64
		last                   int
	}
	tallies := map[sort]*tally{}
	for i := range older {
		s, more := describe(&list[i])
		if tallies[s] == nil {
			tallies[s] = &tally{}
		}
		tallies[s].total, tallies[s].last = tallies[s].total+1+*more, i
	}
	room := int64(max(1, (most-most/3)/len(tallies)-2))
	kept := make([]T, 0, most)
	for i, item := range list[:older] {
		s, more := describe(&item)
		t := tallies[s]
		stride, before := (t.total+room-1)/room, t.passed
		t.passed, t.waiting = t.passed+1+*more, t.waiting+1+*more
		if before == 0 || i == t.last || t.passed/stride > before/stride {
			*more, t.waiting = t.waiting-1, 0
			kept = append(kept, item)
		}
	}
	return append(kept, list[older:]...)
}
