package model

import "time"

// These are the operators that a [Vertex] can have in its chain, beside the
// plain one that its Cost and Selectivity describe.

// Window fires a burst of timers at the end of each period, and each timer
// emits one record. For a sliding window, the period is the slide.
type Window struct {
	Every         time.Duration
	Records       int64         // timers in each burst
	Cost          time.Duration // of each timer
	Interruptible bool          // the operator supports interruptible timers
	// EventTime fires a window when the watermark passes its end, so the slowest
	// input channel decides, and a backlog makes windows fire back to back. A
	// record's event time is when it arrived in its source's log. Without it, a
	// window fires on the first input record after the clock has passed its end.
	EventTime bool
	// Silent timers emit nothing, as those that clean up an interval join's state.
	Silent bool
}

// Bundle gathers records on the heap, and emits one result for each key when it
// is flushed: a mini-batch, or the local half of a two-phase window. It is always
// flushed before a barrier is sent.
type Bundle struct {
	// Keys is how many keys the records have, all equally often. With 0, each
	// record has its own.
	Keys int64
	// Local says that each subtask sees all the keys, as a local aggregate does. Without
	// it, the subtasks behind a hash edge divide the keys among them.
	Local bool
	Cost  time.Duration // of each result
	// Window, if not 0, makes it a local window aggregate, which is flushed when
	// the watermark passes the end of a window of this length. With 0 it is a
	// mini-batch, which is flushed as the job's [Table] options say.
	Window time.Duration
}

// Async is asynchronous I/O. A record holds a place in a queue from its call
// until its result is emitted. While the queue is full, the thread waits in the
// middle of a record and handles no barrier. The queue is part of each snapshot.
type Async struct {
	// Capacity is the places of each subtask. With 0 it is a SQL lookup, which
	// takes Capacity and Ordered from the job's [Table] options.
	Capacity int
	Ordered  bool          // results leave in the order of their records
	Latency  time.Duration // the mean of a call
	// Spread is the latency's standard deviation over its mean. Above 0, latencies
	// are log-normal.
	Spread float64
}

// Batch is a sink that gathers records, and blocks its thread while it sends
// them: when the batch is full, at each period, and at each checkpoint.
type Batch struct {
	Size    int64         // records of one subtask; 0 is no bound
	Every   time.Duration // 0 is no period
	Cost    time.Duration // of sending, for each record
	Latency time.Duration // of sending, for each batch
	// Spread is the standard deviation of a send's time over its mean. Above 0,
	// the times are log-normal.
	Spread float64
	// InSync sends the batch in a checkpoint's sync phase, as a SinkFunction does.
	// Otherwise it is sent before the barrier, as by a sink's writer.
	InSync bool
}
