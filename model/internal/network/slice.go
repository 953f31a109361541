package network

import "github.com/ckptsim/ckptsim/model/barrier"

// slice is a part of a channel's stream, an event in it, or a message about it.
// It is small and has no pointer, because a large job waits mostly for memory.
type slice struct {
	// end is where its data ends. It starts where the data before it ended.
	// For an event it is the event's place in the stream.
	end int64
	// shared is its event, or its buffer if somebody else holds that too.
	shared handle
	kind   sliceKind
	// priority puts an event ahead of all but earlier priority events.
	priority bool
	// These say which buffer the slice holds, when it is the only one that does: one
	// of the sender's pool, or else a floating or an exclusive one of the receiver's.
	pooled, floating bool
}

type sliceKind uint8

const (
	noSlice sliceKind = iota
	dataSlice
	recoveredSlice
	eventSlice
	backlogMessage // this and the kinds above go downstream; the rest, upstream
	creditMessage
	resumeMessage
	resizeMessage
)

// eventSize is a barrier's size, which the other events are near.
const eventSize = 38

// queue is a ring of slices. Most hold few, and keep those inside their channel.
type queue struct {
	len   int32
	head  uint32
	large *[]slice // nil while small is in use
	small [4]slice
}

func (q *queue) at(i int32) *slice {
	if q.large == nil {
		return &q.small[(q.head+uint32(i))%uint32(len(q.small))]
	}
	return &(*q.large)[(q.head+uint32(i))&uint32(len(*q.large)-1)]
}

func (q *queue) push(s slice) {
	if q.len >= int32(len(q.small)) && (q.large == nil || int(q.len) == len(*q.large)) {
		q.grow()
	}
	*q.at(q.len) = s
	q.len++
}

func (q *queue) grow() {
	large := new(make([]slice, 2*q.len))
	for i := range q.len {
		(*large)[i] = *q.at(i)
	}
	q.large, q.head = large, 0
}

func (q *queue) pop() slice {
	s := *q.at(0)
	q.head++
	if q.len--; q.len == 0 {
		q.head = 0 // which is nearest to the channel's other fields
	}
	return s
}

func (q *queue) startsWithEvent() bool    { return q.len > 0 && q.at(0).kind == eventSlice }
func (q *queue) startsWithPriority() bool { return q.len > 0 && q.at(0).priority }

// pushPriority adds s behind the priority events, and ahead of all else.
func (q *queue) pushPriority(s slice) {
	s.priority = true
	q.push(s)
	i := q.len - 1
	for ; i > 0 && !q.at(i-1).priority; i-- {
		*q.at(i) = *q.at(i - 1)
	}
	*q.at(i) = s
}

// remove takes out the slice at a position.
func (q *queue) remove(i int32) slice {
	s := *q.at(i)
	for ; i > 0; i-- {
		*q.at(i) = *q.at(i - 1)
	}
	q.pop()
	return s
}

// findBarrier is the position of a checkpoint's barrier in q, or -1.
func (n *Network) findBarrier(q *queue, id barrier.ID) int32 {
	for i := range q.len {
		if s := q.at(i); s.kind == eventSlice && n.event(*s).Kind == Barrier && n.event(*s).Checkpoint.ID == id {
			return i
		}
	}
	return -1
}

// findTimeoutable is findBarrier for one that waits in line, and may still overtake.
func (n *Network) findTimeoutable(q *queue, id barrier.ID) int32 {
	if i := n.findBarrier(q, id); i >= 0 && !q.at(i).priority && n.event(*q.at(i)).timeoutable() {
		return i
	}
	return -1
}
