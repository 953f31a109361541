package jmlog

import "github.com/ckptsim/ckptsim/internal/input/observed"

// thin makes room. The longest lists give way first, so that a busy job does not cost a quiet one its history.
func (js *jobs) thin() {
	for _, j := range js.all {
		j.restart = 0
		j.Tidy()
	}
	const shortest = 3
	for most := mostItems / 4; js.count() > mostItems/2 && most >= shortest; most /= 2 {
		for _, j := range js.all {
			j.folded.thin(&j.History, most)
		}
	}
	// Lists of many causes may not get any shorter, and must not be thinned again at each line.
	js.items = min(js.count(), mostItems/2)
}

func (js *jobs) count() (items int) {
	for _, j := range js.all {
		items += j.size()
	}
	return items
}

// folded remembers what thinning has counted, so that a log which overlaps does not add it again.
type folded struct {
	ids bits
	// until is when the last of those checkpoints ended. A later one with the same ID is of a new deployment.
	until                 observed.Time
	restarts, untriggered bits // by their second
}

func (f *folded) thin(h *observed.History, most int) {
	for _, c := range h.Checkpoints[:observed.Older(len(h.Checkpoints), most)] {
		if !c.InProgress { // its end may be in the next file
			f.ids.add(c.ID)
			f.until = max(f.until, c.End())
		}
	}
	for _, e := range h.Restarts[:observed.Older(len(h.Restarts), most)] {
		f.restarts.add(second(e.At))
	}
	for _, e := range h.Untriggered[:observed.Older(len(h.Untriggered), most)] {
		f.untriggered.add(second(e.At))
	}
	h.Thin(most, most)
}

func (f *folded) hasCheckpoint(c observed.Checkpoint) bool { return c.At <= f.until && f.ids.has(c.ID) }

func second(at observed.Time) int64 { return int64(at) / 1000 }

// bits is a set of numbers from 0 up that lie close together.
type bits map[int64]uint64

func (b *bits) add(n int64) {
	if *b == nil {
		*b = bits{}
	}
	(*b)[n/64] |= 1 << (n % 64)
}

func (b *bits) has(n int64) bool { return (*b)[n/64]&(1<<(n%64)) != 0 }
