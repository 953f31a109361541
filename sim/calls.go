package sim

import (
	"cmp"
	"slices"
	"time"
)

// calls is a binary heap of one-off events. container/heap would allocate for
// each one that it is given.
type calls struct {
	heap []call
	seq  uint64
}

type call struct {
	at    time.Duration
	seq   uint64
	f     func()
	scope *Scope
}

func (a *call) before(b *call) bool {
	return a.at < b.at || a.at == b.at && a.seq < b.seq
}

func (c *calls) first() time.Duration {
	if len(c.heap) == 0 {
		return Never
	}
	return c.heap[0].at
}

// push reports whether the new call is the first.
func (c *calls) push(at time.Duration, f func(), s *Scope) bool {
	c.seq++
	c.heap = append(c.heap, call{})
	return c.rise(len(c.heap)-1, call{at, c.seq, f, s}) == 0
}

// rise puts x into the hole at i, or above it, and returns where.
func (c *calls) rise(i int, x call) int {
	for i > 0 && x.before(&c.heap[(i-1)/2]) {
		c.heap[i] = c.heap[(i-1)/2]
		i = (i - 1) / 2
	}
	c.heap[i] = x
	return i
}

func (c *calls) pop() call {
	n := len(c.heap) - 1
	top, last := c.heap[0], c.heap[n]
	c.heap[n] = call{}
	c.heap = c.heap[:n]
	if n == 0 {
		return top
	}
	// The last call mostly belongs near the bottom: sink the hole all the way.
	hole := 0
	for child := 1; child < n; child = 2*hole + 1 {
		if child+1 < n && c.heap[child+1].before(&c.heap[child]) {
			child++
		}
		c.heap[hole] = c.heap[child]
		hole = child
	}
	c.rise(hole, last)
	return top
}

// drop removes a scope's calls, and with them all that they keep in memory.
func (c *calls) drop(s *Scope) {
	c.heap = slices.DeleteFunc(c.heap, func(x call) bool { return x.scope == s })
	slices.SortFunc(c.heap, func(a, b call) int { // a sorted slice is a heap
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.seq, b.seq))
	})
}
