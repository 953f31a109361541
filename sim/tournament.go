package sim

import (
	"math/bits"
	"time"
)

// tournament is a winner tree over slots, each of which holds an event or none.
// Unlike a heap's, the path of an update is known in advance, so it runs without
// a branch to mispredict.
type tournament struct {
	// nodes[1] is the root; the second half holds the leaves, by slot.
	nodes    []entry
	handlers []func() // by slot
	// firing is the slot whose handler runs, until that sets it again. Most
	// handlers do, so to empty it first would be wasted.
	firing int
}

type entry struct {
	at time.Duration
	// order breaks ties. Its low bits are the slot.
	order uint64
}

const (
	slotBits = 24
	noSlot   = -1
)

func (e entry) slot() int { return int(e.order % (1 << slotBits)) }

func newTournament() tournament {
	return tournament{nodes: []entry{{at: Never}, {at: Never}}, firing: noSlot}
}

func (t *tournament) first() entry { return t.nodes[1] }

// add returns a new, empty slot.
func (t *tournament) add(handler func()) int {
	slot, leaves := len(t.handlers), t.nodes[len(t.nodes)/2:]
	if slot == 1<<slotBits {
		panic("sim: too many events")
	}
	t.handlers = append(t.handlers, handler)
	if slot == len(leaves) {
		t.nodes = make([]entry, 4*len(leaves))
		for i := range t.nodes {
			t.nodes[i].at = Never
		}
		for old, leaf := range leaves {
			t.update(old, leaf)
		}
	}
	return slot
}

func (t *tournament) set(e entry) {
	if e.slot() == t.firing {
		t.firing = noSlot
	}
	t.update(e.slot(), e)
}

func (t *tournament) empty(slot int) { t.set(entry{Never, uint64(slot)}) }

func (t *tournament) update(slot int, e entry) {
	nodes := t.nodes
	i := len(nodes)/2 + slot
	nodes[i] = e
	for i > 1 {
		other := nodes[i^1]
		_, borrow := bits.Sub64(other.order, e.order, 0)
		_, borrow = bits.Sub64(uint64(other.at), uint64(e.at), borrow)
		wins := -borrow // all ones if the sibling comes first
		e.at ^= (e.at ^ other.at) & time.Duration(wins)
		e.order ^= (e.order ^ other.order) & wins
		i >>= 1
		nodes[i] = e
	}
}

// fire runs a slot's handler, and empties the slot unless that has set it.
func (t *tournament) fire(slot int, handler func()) {
	t.firing = slot
	handler()
	if t.firing != noSlot {
		t.empty(slot)
	}
}
