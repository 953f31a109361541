package sim

import "time"

// tournament is a winner tree over the timers. Unlike a heap's, the path of an
// update is known in advance, so it runs without a branch to mispredict.
type tournament struct {
	// nodes[1] is the root; the second half holds the leaves, by rank.
	nodes []entry
}

type entry struct {
	at   time.Duration
	rank int
}

func (t *tournament) first() (time.Duration, int) {
	return t.nodes[1].at, t.nodes[1].rank
}

func (t *tournament) set(rank int, at time.Duration) {
	nodes := t.nodes
	i := len(nodes)/2 + rank
	nodes[i] = entry{at, rank}
	for i > 1 {
		other := nodes[i^1]
		// All ones if the sibling wins. A left one, of lower rank, also wins a tie.
		wins := (other.at - at - time.Duration(i&1)) >> 63
		at ^= (at ^ other.at) & wins
		rank ^= (rank ^ other.rank) & int(wins)
		i >>= 1
		nodes[i] = entry{at, rank}
	}
}

// grow makes room for n timers.
func (t *tournament) grow(n int) {
	leaves := t.nodes[len(t.nodes)/2:]
	if n <= len(leaves) {
		return
	}
	t.nodes = make([]entry, max(2, 4*len(leaves)))
	for i := range t.nodes {
		t.nodes[i].at = Never
	}
	for rank, leaf := range leaves {
		t.set(rank, leaf.at)
	}
}
