package deadline

import (
	"time"

	"github.com/ckptsim/ckptsim/model/barrier"
)

const (
	// lookTimer is a tag that Flink's handler does not use.
	lookTimer = -1
	// buffersInQueue is Flink's default limit for one channel.
	buffersInQueue = 10
	// smallestBuffer is also the least that Flink's debloating asks for, by default.
	smallestBuffer = 256
	// startingBuffer holds until a rate is known. A slow subtask may never work off queues that filled at the start.
	startingBuffer = 1024
	// newWeight is how much a new reading counts in the smoothed rate.
	newWeight = 0.3
)

// queues sizes one subtask's input buffers, so that its queues are short when a checkpoint is due.
type queues struct {
	subtask barrier.Subtask
	hops    float64
	// allowance is how long a barrier may wait in this subtask's queues. All hops
	// together get half of the deadline; the rest is for errors, and for the upload.
	allowance time.Duration
	step      time.Duration // between looks, while the queues are kept short

	due       time.Duration // the next trigger comes no sooner; 0 until the first one is seen
	rate      float64       // bytes read a second, from all inputs
	read      int64         // by the last reading
	readAt    time.Duration
	requested int64 // 0 for full buffers
	cancel    func()
}

func newQueues(s barrier.Subtask, deadline time.Duration, hops int64) *queues {
	q := &queues{
		subtask: s, hops: float64(hops),
		allowance: deadline / 2 / time.Duration(hops), step: max(deadline/5, 10*time.Millisecond),
		readAt: s.Now(),
	}
	q.request(startingBuffer)
	q.read, q.cancel = q.bytesRead(), s.After(q.step, lookTimer)
	return q
}

func (q *queues) bytesRead() (total int64) {
	for in := range q.subtask.Inputs() {
		total += q.subtask.BytesRead(in)
	}
	return total
}

// expect notes that the next trigger comes no sooner than at some time.
func (q *queues) expect(at time.Duration) {
	if at > q.due {
		q.due = at
		q.look()
	}
}

// look asks for small buffers if it is time to drain, and sets a timer for the next look.
func (q *queues) look() {
	s := q.subtask
	q.measure()
	buffers := float64(buffersInQueue * s.Inputs())
	// Queues in a row drain one after another, so the first has to wait for all the others.
	drainSeconds := q.hops * buffers * float64(s.SegmentSize()) / max(q.rate, 1)
	spareSeconds := (q.due - s.Now()).Seconds() - drainSeconds

	size, next := int64(0), q.step
	switch {
	case spareSeconds > q.step.Seconds():
		next = max(next, time.Duration(spareSeconds/2*float64(time.Second))) // look again halfway, as the rate may change
	case q.rate == 0:
		size = startingBuffer
	default:
		size = max(smallestBuffer, int64(min(q.rate*q.allowance.Seconds()/buffers, float64(s.SegmentSize()))))
	}
	q.request(size)
	q.cancel()
	q.cancel = s.After(next, lookTimer)
}

func (q *queues) measure() {
	elapsed := q.subtask.Now() - q.readAt
	if elapsed < q.step {
		return
	}
	read := q.bytesRead()
	reading := float64(max(0, read-q.read)) / elapsed.Seconds()
	if q.rate == 0 {
		q.rate = reading
	}
	q.rate += float64(newWeight * (reading - q.rate)) // the conversion keeps the result the same on every processor
	q.read, q.readAt = read, q.subtask.Now()
}

// request passes over a change of less than a quarter, since each costs a message on every channel.
func (q *queues) request(size int64) {
	if 4*max(size-q.requested, q.requested-size) <= q.requested {
		return
	}
	q.requested = size
	for in := range q.subtask.Inputs() {
		q.subtask.RequestBufferSize(in, size)
	}
}
