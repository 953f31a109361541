package hazard

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// Seen is what a run showed that bears on a hazard. It is small, so that a search
// can keep it for each of its runs.
type Seen struct {
	// Gap is the longest time without a completed checkpoint. The caller sets it.
	Gap time.Duration
	// Outage is a time for which a transaction may stay open, beyond what the run showed. The caller sets that too.
	Outage time.Duration
	// FilesPerSecond is how many checkpoints write, again from the caller.
	FilesPerSecond float64

	// transactions has the longest time that one was open, by the name of each vertex that may open them.
	transactions map[string]time.Duration
	// inFlight is the most that one subtask persisted in a checkpoint. inFlightInFile is
	// the most that could meet in one channel-state file, which Flink fills by chance.
	inFlight, inFlightInFile model.Bytes
	// queued is how long an aligned barrier would wait behind records.
	queued time.Duration
	// tooLarge says that a checkpoint failed on the storage's limit.
	tooLarge bool
	// savepoint says that the run itself took one.
	savepoint bool
}

// See reads a run of job.
func See(job model.Job, result *model.Result) Seen {
	seen := Seen{transactions: map[string]time.Duration{}}
	for _, v := range job.Vertices {
		if _, ok := TransactionLimit(v); ok {
			seen.transactions[v.Name] = longestTransaction(v, result, job.Duration)
		}
		// A tenth of the time is where Flink's web UI calls a vertex backpressured.
		if result.Vertices[v.Name].Backpressured > 0.1 {
			seen.queued = result.Latency.P99.Duration()
		}
	}
	for _, c := range result.Checkpoints {
		seen.savepoint = seen.savepoint || c.Type == model.TypeSavepoint
		seen.tooLarge = seen.tooLarge || c.FailureReason == model.ReasonTooLarge
		seen.addInFlight(c, job.Checkpointing.SubtasksPerFile)
	}
	return seen
}

// Transaction is the longest time that a transaction of the vertex was open.
func (s Seen) Transaction(vertex string) time.Duration { return max(s.transactions[vertex], s.Outage) }

// longestTransaction measures from a checkpoint's barrier at the sink, which opens a
// transaction, until the next checkpoint that completes, which commits it. A savepoint
// commits only if the job stops with it, and none is then open until the job is back.
func longestTransaction(sink model.Vertex, result *model.Result, end time.Duration) (longest time.Duration) {
	var opened time.Duration
	for _, c := range result.Checkpoints {
		next, commits := c.Trigger+firstSnapshot(sink, c), c.Type == model.TypeCheckpoint
		for _, r := range result.Recoveries {
			if !commits && r.Cause == model.CauseRescale && r.Checkpoint == c.ID {
				next, commits = r.At, true
			}
		}
		if c.Status == model.Completed && commits {
			longest, opened = max(longest, (c.Trigger+c.LoggedDuration).Duration()-opened), next.Duration()
		}
	}
	return max(longest, end-opened)
}

// firstSnapshot is the time from the trigger until a subtask of v took its snapshot.
func firstSnapshot(v model.Vertex, c model.Checkpoint) (first model.Millis) {
	found := false
	for _, s := range c.Subtasks {
		if s.Vertex == v.Name && (!found || s.SyncStart < first) {
			first, found = s.SyncStart, true
		}
	}
	return first
}

func (s *Seen) addInFlight(c model.Checkpoint, subtasksPerFile int) {
	var sizes []model.Bytes
	for _, subtask := range c.Subtasks {
		if subtask.PersistedBytes > 0 {
			sizes = append(sizes, subtask.PersistedBytes)
		}
	}
	slices.Sort(sizes)
	var file model.Bytes
	for _, size := range sizes[max(0, len(sizes)-subtasksPerFile):] {
		file += size
		s.inFlight = max(s.inFlight, size)
	}
	s.inFlightInFile = max(s.inFlightInFile, file)
}
