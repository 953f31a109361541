package model

import "time"

// The only fitted numbers in the model. They were read off Flink on one machine,
// and are the same for every job. The first two are the medians over every
// source subtask in the recordings.
const (
	triggerLatency = 4 * time.Millisecond // from the trigger timestamp to a source's mailbox
	rpcLatency     = 3 * time.Millisecond // an acknowledgement, a decline or a notice
	leastSync      = 100 * time.Microsecond
	leastAsync     = 700 * time.Microsecond

	deployLatency = 200 * time.Millisecond // from a job's start to its tasks' INITIALIZING
	leastInit     = 20 * time.Millisecond  // opening a task's operators takes from this
	mostInit      = 40 * time.Millisecond  // to this

	// These are of a TaskManager that is lost. A new JVM must first load the job's classes.
	brokenChannelLatency = 130 * time.Millisecond // until a reader finds that its sender was killed
	refusalLatency       = 40 * time.Millisecond  // until a deployment to it has failed
	slotLatency          = 150 * time.Millisecond // from free slots to a deployment
	coldStart            = 1500 * time.Millisecond

	// After a wait for a buffer, a legacy source wins the race for its lock this often. The
	// mailbox has won it after a few time slices at the latest.
	barging    = 1.0 / 3
	bargingFor = 10 * time.Millisecond

	loopbackLatency = 200 * time.Microsecond
	diskLatency     = 2 * time.Millisecond
	diskBandwidth   = BytesPerSecond(400 * MiB)
)
