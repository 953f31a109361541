package observed

import (
	"regexp"
	"slices"
	"strings"
)

// Cause is why a checkpoint failed, or why the job did.
type Cause string

// The causes. They are in scenarios and in the JSON, so they never change.
const (
	TooManyFailures Cause = "too-many-failures"
	TooLarge        Cause = "too-large"
	Expired         Cause = "expired"
	OutOfMemory     Cause = "out-of-memory"
	DiskFull        Cause = "disk-full"
	TaskManagerLost Cause = "taskmanager-lost"
	JobManagerLost  Cause = "jobmanager-lost"
	NoSlots         Cause = "no-slots"
	TransactionLost Cause = "transaction-lost"
	Storage         Cause = "storage"
	AsyncFailed     Cause = "async-failed"
	FinalizeFailed  Cause = "finalize-failed"
	NotRunning      Cause = "not-running"
	Subsumed        Cause = "subsumed"
	Aborted         Cause = "aborted"
	Declined        Cause = "declined"
	TriggerFailed   Cause = "trigger-failed"
	Exception       Cause = "exception"
	Unknown         Cause = "unknown"
)

type causeRow struct {
	cause Cause
	// phrases are Flink's or Java's own words for it.
	phrases []string
}

// causes has the most telling first. Flink wraps one exception in another, so a stack
// trace often has the phrases of several rows, and the first of those rows is its cause.
var causes = []causeRow{
	{TooManyFailures, []string{"Exceeded checkpoint tolerable failure threshold"}},
	{TooLarge, []string{"Size of the state is larger than the maximum permitted memory-backed state"}},
	{Expired, []string{"Checkpoint expired before completing"}},
	{OutOfMemory, []string{"java.lang.OutOfMemoryError"}},
	{DiskFull, []string{"No space left on device"}},
	{TaskManagerLost, []string{
		"remote task manager was lost", "TaskManager with id", "RecipientUnreachableException", "Lost connection to task manager",
		"Connecting to remote task manager", "The TaskExecutor is shutting down", "Pod terminated", "Container released on a *lost* node",
	}},
	{JobManagerLost, nil},
	{NoSlots, []string{"NoResourceAvailableException"}},
	{TransactionLost, []string{"ProducerFencedException", "InvalidProducerEpochException", "InvalidTxnStateException"}},
	{Storage, []string{"Could not open output stream for state backend", "Could not flush to file and close", "IO-problem detected"}},
	{AsyncFailed, []string{"Asynchronous task checkpoint failed"}},
	{FinalizeFailed, []string{"Failure to finalize checkpoint"}},
	{NotRunning, []string{"Not all required tasks are currently running", "Checkpoint was declined (tasks not ready)"}},
	{Subsumed, []string{"Checkpoint has been subsumed", "a barrier from newer checkpoint was received"}},
	{Aborted, []string{
		"Checkpoint Coordinator is suspending", "CheckpointCoordinator shutdown", "FailoverRegion is restarting", "Task has failed",
		"Checkpoint was declined (task is closing)", "because one input stream is finished", "Periodic checkpoint scheduler is shut down",
		"The minimum time between checkpoints is still pending", "The maximum number of queued checkpoint requests exceeded",
	}},
	{Declined, []string{"Checkpoint was declined", "Task local checkpoint failure", "Task received cancellation", "sharing the ChannelState file"}},
	{TriggerFailed, []string{"Trigger checkpoint failure"}},
	{Exception, nil},
	{Unknown, nil},
}

// Causes lists them all.
func Causes() (all []Cause) {
	for _, row := range causes {
		all = append(all, row.cause)
	}
	return all
}

// CauseIn reads a message or a stack trace of Flink's.
func CauseIn(text string) Cause {
	for _, row := range causes {
		if slices.ContainsFunc(row.phrases, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			return row.cause
		}
	}
	return Unknown
}

// Phrase is a fixed text in which [CauseIn] finds the cause again. It may be empty.
func (c Cause) Phrase() string {
	if i := c.rank(); i < len(causes) && causes[i].phrases != nil {
		return causes[i].phrases[0] + "."
	}
	return ""
}

func (c Cause) rank() int {
	if i := slices.IndexFunc(causes, func(row causeRow) bool { return row.cause == c }); i >= 0 {
		return i
	}
	return len(causes)
}

// Or returns the more telling of two accounts of one failure.
func (c Cause) Or(other Cause) Cause {
	if other.rank() < c.rank() {
		return other
	}
	return c
}

// Harmless reports whether a checkpoint that fails so shows no fault of its own: the job
// was starting or stopping, or a newer checkpoint took its place.
func (c Cause) Harmless() bool { return c == NotRunning || c == Subsumed || c == Aborted }

var exceptionClass = regexp.MustCompile(`((?:[a-z_]\w{0,40}\.){1,12}[A-Z][\w$]{0,80}(?:Exception|Error))(?:$|[:"\\\s])`)

// RootOf names the class of the innermost exception in a stack trace, or nothing.
func RootOf(trace string) string {
	const lookAt = 400 // the class comes first, and its message can be long
	trace = trace[max(0, strings.LastIndex(trace, "Caused by: ")):]
	if at := max(strings.Index(trace, "Exception"), strings.Index(trace, "Error")); at >= 0 {
		if found := exceptionClass.FindStringSubmatch(trace[:min(len(trace), at+lookAt)]); found != nil {
			return strings.Clone(found[1])
		}
	}
	return ""
}

// Restart is the event of a job that failed for a cause, with an exception of some class.
func Restart(at Time, cause Cause, class string) Event {
	if class != "" && (cause == Unknown || cause.Harmless()) {
		cause = Exception
	}
	if cause != Exception { // the cause says more than the class
		class = ""
	}
	return Event{At: at, Cause: cause, Exception: class}
}
