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
func (q *Queue[T]) Push(item T) {
	if int(q.size) == len(q.items) {
		q.grow()
	}
	q.items[(q.head+q.size)&uint32(len(q.items)-1)] = item
	q.size++
}

// Peek is the head of a queue that is not empty.
func (q *Queue[T]) Peek() T { return q.items[q.head] }

// Pop takes the head of a queue that is not empty.
func (q *Queue[T]) Pop() T {
	var zero T
	item := q.items[q.head]
	q.items[q.head] = zero
	q.head = (q.head + 1) & uint32(len(q.items)-1)
	q.size--
	return item
}

func (q *Queue[T]) grow() {
	items := make([]T, max(4, 2*len(q.items)))
	n := copy(items, q.items[q.head:])
	copy(items[n:], q.items[:q.head])
	q.items, q.head = items, 0
}
