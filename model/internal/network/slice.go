package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

// slice is a range of a channel's stream, an event in it, or a message about it.
// One object makes the whole way from subpartition to deserialiser, and the
// last to be freed is the first to be reused, which keeps them in the cache.
type slice struct {
	next    *slice
	channel *Channel      // on the wire
	due     time.Duration // on the wire
	event   *Event
	segment *segment // what it holds back, if anything
	pos     int64
	size    int32
	backlog int32 // or a message's number
	kind    sliceKind
	// priority puts an event ahead of all but earlier priority events.
	priority bool
	// floating tells which kind of buffer a remote channel has received it into.
	floating bool
}

type sliceKind uint8

const (
	dataSlice sliceKind = iota
	recoveredSlice
	eventSlice
	backlogMessage // this and the kinds above go downstream; the rest, upstream
	creditMessage
	resumeMessage
	resizeMessage
)

// eventSize is a barrier's size, which the other events are near.
const eventSize = 38

func (s *slice) end() int64 { return s.pos + int64(s.size) }

func (n *Network) newSlice(kind sliceKind) *slice {
	s := n.freeSlices
	if s == nil {
		n.slices++
		return &slice{kind: kind}
	}
	n.freeSlices = s.next
	*s = slice{kind: kind}
	return s
}

func (n *Network) free(s *slice) {
	s.next = n.freeSlices
	n.freeSlices = s
}

// list is a queue of slices, linked through them.
type list struct{ head, tail *slice }

func (l *list) push(s *slice) {
	s.next = nil
	if l.head == nil {
		l.head = s
	} else {
		l.tail.next = s
	}
	l.tail = s
}

func (l *list) pop() *slice {
	s := l.head
	l.head = s.next
	return s
}

// pushPriority adds s behind the priority events, and ahead of all else.
func (l *list) pushPriority(s *slice) {
	s.priority = true
	link := &l.head
	for *link != nil && (*link).priority {
		link = &(*link).next
	}
	s.next, *link = *link, s
	if s.next == nil {
		l.tail = s
	}
}

// takeTimeoutable removes and returns a barrier that waits in line, or nil.
func (l *list) takeTimeoutable(id barrier.ID) *slice {
	var before *slice
	for link := &l.head; *link != nil; before, link = *link, &(*link).next {
		s := *link
		if s.kind == eventSlice && !s.priority && s.event.timeoutable() && s.event.Checkpoint.ID == id {
			if *link = s.next; s.next == nil {
				l.tail = before
			}
			return s
		}
	}
	return nil
}

func (l *list) len() (n int64) {
	for s := l.head; s != nil; s = s.next {
		n++
	}
	return n
}
