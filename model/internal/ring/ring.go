// Package ring is a FIFO queue that stops allocating once it has grown.
package ring

// Queue is ready to use at its zero value.
type Queue[T any] struct {
	items      []T // of a length that is a power of 2
	head, size uint32
}

// Len is the number of items.
func (q *Queue[T]) Len() int { return int(q.size) }

// Push adds an item at the tail.
func (q *Queue[T]) Push(item T) { *q.Extend() = item }

// Extend adds a place at the tail, which the caller must fill.
func (q *Queue[T]) Extend() *T {
	if int(q.size) == len(q.items) {
		q.grow()
	}
	q.size++
	return q.At(int(q.size) - 1)
}

// Peek is the head of a queue that is not empty.
func (q *Queue[T]) Peek() T { return q.items[q.head] }

// At is the item that has i others ahead of it.
func (q *Queue[T]) At(i int) *T { return &q.items[(q.head+uint32(i))&uint32(len(q.items)-1)] }

// Pop takes the head of a queue that is not empty.
func (q *Queue[T]) Pop() T {
	var zero T
	item := q.items[q.head]
	q.items[q.head] = zero
	q.head = (q.head + 1) & uint32(len(q.items)-1)
	q.size--
	return item
}

// Drop is Pop for items that keep nothing alive, and that the caller has read in place.
func (q *Queue[T]) Drop() {
	q.head = (q.head + 1) & uint32(len(q.items)-1)
	q.size--
}

// DeleteFunc takes out the items that match, and keeps the order of the others.
func (q *Queue[T]) DeleteFunc(matches func(T) bool) {
	for range q.size {
		if item := q.Pop(); !matches(item) {
			q.Push(item)
		}
	}
}

func (q *Queue[T]) grow() {
	items := make([]T, max(4, 2*len(q.items)))
	n := copy(items, q.items[q.head:])
	copy(items[n:], q.items[:q.head])
	q.items, q.head = items, 0
}
