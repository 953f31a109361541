package model_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

// Each test here holds an operator to a result that can be worked out on paper.

// chain is a source of 1000 records a second, an operator and a sink. Nothing
// costs enough to queue, until a test gives the operator its work.
func chain() (job *model.Job, source, operator *model.Vertex) {
	job = new(model.NewJob(time.Minute))
	job.Checkpointing.Interval = 5 * time.Second
	job.Vertices = []model.Vertex{model.NewVertex("source", 1), model.NewVertex("operator", 1), model.NewVertex("sink", 1)}
	source, operator = &job.Vertices[0], &job.Vertices[1]
	source.RecordSize, source.Rate = 128, []model.Phase{{Rate: 1000}}
	operator.Inputs = []model.Input{{From: "source", Partition: model.Hash}}
	job.Vertices[2].Inputs = []model.Input{{From: "operator", Partition: model.Hash}}
	return job, source, operator
}

func TestAFullAsyncQueueBoundsThroughputAndIsState(t *testing.T) {
	job, _, operator := chain()
	operator.Async = &model.Async{Capacity: 10, Latency: 20 * ms}
	r := run(t, *job)
	near(t, "10 calls in 20 ms", r.Throughput["sink"], 500, 1)
	near(t, "the busy time, which includes the wait", r.Vertices["operator"].Busy, 1, 1)
	for _, c := range steady(t, r) {
		equal(t, "the state of 10 records", c.Subtasks[1].SizeBytes, 10*128)
	}

	operator.Async.Capacity = 100
	for _, c := range steady(t, run(t, *job)) {
		within(t, "the duration, with room in the queue", c.Duration, 0, 15)
	}
}

// With a spread of 1 a latency is exp(0.83 Z) times its median. The longest of 10 is
// then 2.9 times the mean, and in order a call holds its place for about as long.
func TestOrderedCallsWaitForTheSlowest(t *testing.T) {
	job, _, operator := chain()
	operator.Async = &model.Async{Capacity: 10, Latency: 20 * ms, Spread: 1}
	near(t, "unordered", run(t, *job).Throughput["sink"], 500, 3)
	operator.Async.Ordered = true
	within(t, "ordered", run(t, *job).Throughput["sink"], 500/2.9, 500/2)
}

// The 5000 records of an interval have all 200 keys, whose results take 400 ms.
func TestAMiniBatchsFlushIsTheNextVertexsStartDelay(t *testing.T) {
	for _, unaligned := range []bool{false, true} {
		job, _, operator := chain()
		job.Checkpointing.Unaligned = unaligned
		job.Table.MiniBatch, job.Table.MiniBatchSize, job.Table.MiniBatchLatency = true, 1e6, 24*time.Hour
		operator.Bundle = &model.Bundle{Keys: 200, Cost: 2 * ms}
		r := run(t, *job)
		near(t, "200 results in 5 s", r.Throughput["sink"], 40, 5)
		for _, c := range steady(t, r) {
			within(t, "its own start delay and sync", c.Subtasks[1].StartDelay+c.Subtasks[1].Sync, 0, 10)
			within(t, "the sink's start delay", c.Subtasks[2].StartDelay, 400, 410)
		}
	}
}

func TestAMiniBatchIsFlushedByItsSizeOrItsLatency(t *testing.T) {
	for name, c := range map[string]struct {
		table model.Table
		want  model.Rate // of 10 keys
	}{
		"twice a second by size":   {model.Table{MiniBatch: true, MiniBatchSize: 500, MiniBatchLatency: 24 * time.Hour}, 20},
		"once a second by latency": {model.Table{MiniBatch: true, MiniBatchSize: 1e6, MiniBatchLatency: time.Second}, 10},
		"after each record if off": {model.Table{}, 1000},
	} {
		job, _, operator := chain()
		c.table.LookupCapacity = job.Table.LookupCapacity
		job.Checkpointing.Interval, job.Table, operator.Bundle = 0, c.table, &model.Bundle{Keys: 10}
		near(t, name, run(t, *job).Throughput["sink"], c.want, 3)
	}
}

func TestAFullBatchBlocksTheSink(t *testing.T) {
	job, _, sink := pipeline()
	job.Checkpointing.Interval, sink.Batch = 0, &model.Batch{Size: 100, Latency: 50 * ms, Cost: ms}
	near(t, "100 records in 100 + 50 + 100 ms", run(t, *job).Throughput["sink"], 400, 1)
}

// The 5000 records of an interval take 100 + 500 ms to send.
func TestABatchIsSentBeforeTheBarrierOrInSync(t *testing.T) {
	job, _, operator := chain()
	operator.Batch = &model.Batch{Latency: 100 * ms, Cost: 100 * us}
	for _, c := range steady(t, run(t, *job)) {
		within(t, "a writer's sync", c.Subtasks[1].Sync, 0, 1)
		near(t, "the start delay after a writer", c.Subtasks[2].StartDelay, 605, 1)
	}
	operator.Batch.InSync = true
	for _, c := range steady(t, run(t, *job)) {
		near(t, "a SinkFunction's sync", c.Subtasks[1].Sync, 600, 1)
		within(t, "the start delay after it", c.Subtasks[2].StartDelay, 0, 10)
	}
}

// A commit starts when a checkpoint completes, and the next trigger comes a pause later.
func TestACommitIsTheNextCheckpointsStartDelay(t *testing.T) {
	for pause, want := range map[time.Duration]model.Millis{0: 8000, 6 * time.Second: 2000, 9 * time.Second: 0} {
		job, _, sink := healthy()
		job.Checkpointing.Interval, job.Checkpointing.MinPause, job.Checkpointing.Unaligned = time.Second, pause, true
		sink.Commit = 8 * time.Second
		r := run(t, *job)
		within(t, "the first checkpoint", r.Checkpoints[0].Duration, 0, 15)
		for _, c := range steady(t, r) {
			within(t, fmt.Sprint("the start delay after a pause of ", pause), c.Subtasks[1].StartDelay, want-15, want+15)
		}
	}
}

// Each window takes 1 s to fire, and a backlog of 1000 s holds 100 of them.
func TestEventTimeWindowsFireBackToBackOnABacklog(t *testing.T) {
	job, source, operator := chain()
	job.Warmup, job.Duration = 20*time.Second, 80*time.Second
	source.Backlog = 1_000_000
	operator.Selectivity, operator.Window = 0, &model.Window{Every: 10 * time.Second, Records: 1000, Cost: ms}
	near(t, "results by the clock", run(t, *job).Throughput["sink"], 100, 2)
	operator.Window.EventTime = true
	near(t, "results by event time", run(t, *job).Throughput["sink"], 1000, 2)
}

// The second input is read at half the rate at which its records arrive, so its
// event time runs at half the clock's speed.
func TestTheSlowestChannelDecidesWhenAWindowFires(t *testing.T) {
	job, _, operator := chain()
	operator.Selectivity, operator.Window = 0, &model.Window{Every: 500 * ms, Records: 50, EventTime: true}
	near(t, "results with one input", run(t, *job).Throughput["sink"], 100, 3)

	late := model.NewVertex("late", 1)
	late.Rate, late.Cost = []model.Phase{{Rate: 1000}}, []time.Duration{2 * ms}
	operator.Inputs = append(operator.Inputs, model.Input{From: "late", Partition: model.Hash})
	job.Vertices = append(job.Vertices, late)
	near(t, "results with a late input too", run(t, *job).Throughput["sink"], 50, 3)
}

func TestSilentTimersTakeTimeAndEmitNothing(t *testing.T) {
	job, _, operator := chain()
	operator.Window = &model.Window{Every: time.Second, Records: 300, Cost: ms, EventTime: true, Silent: true}
	r := run(t, *job)
	near(t, "the busy time", r.Vertices["operator"].Busy, 0.3, 3)
	near(t, "the records passed on", r.Throughput["sink"], 1000, 1)
}

// Two cores compute for 2000 ms a second, and a record takes 1 ms.
func TestMoreSubtasksOnFullCoresHelpOnlyIfTheyWait(t *testing.T) {
	for _, c := range []struct {
		subtasks int
		waiting  float64
		want     model.Rate
	}{{1, 0, 1000}, {2, 0, 2000}, {8, 0, 2000}, {8, 0.5, 4000}, {8, 1, 8000}} {
		job, _, sink := pipeline()
		job.Checkpointing.Interval, job.Cluster.Cores = 0, 2
		sink.Parallelism, sink.Waiting, sink.Inputs[0].Partition = c.subtasks, c.waiting, model.Rebalance
		near(t, fmt.Sprintf("%d subtasks that wait for %v", c.subtasks, c.waiting), run(t, *job).Throughput["sink"], c.want, 2)
	}
}

func TestEachBufferCostsItsReaderTime(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Interval, job.Cluster.BufferCost = 0, 64*ms
	near(t, "256 records in 256 + 64 ms", run(t, *job).Throughput["sink"], 800, 1)
}

// rocksDB is a healthy job whose sink writes 2 MiB a second, and flushes 20 MiB a second.
func rocksDB() *model.Job {
	job, _, sink := healthy()
	job.Checkpointing.Incremental = true
	sink.State = model.State{Total: 100 * model.MiB, Changed: new(model.BytesPerSecond(2 * model.MiB)), Flush: model.BytesPerSecond(20 * model.MiB)}
	return job
}

func TestRocksDBsSyncFollowsTheUnflushedBytes(t *testing.T) {
	for _, c := range []struct {
		interval    time.Duration
		writeBuffer model.Bytes
		want        model.Millis
	}{
		{5 * time.Second, 64 * model.MiB, 500},
		{10 * time.Second, 64 * model.MiB, 1000},
		{10 * time.Second, 16 * model.MiB, 200}, // 16 of the 20 MiB were flushed in the background
	} {
		job := rocksDB()
		job.Checkpointing.Interval, job.RocksDB.WriteBuffer = c.interval, c.writeBuffer
		for _, got := range steady(t, run(t, *job)) {
			near(t, fmt.Sprint("the sync of ", c), got.Subtasks[1].Sync, c.want, 1)
		}
	}
}

// The sink's snapshot is taken, but a stall elsewhere makes the third checkpoint expire.
func TestRocksDBUploadsTheFilesOfAnAbortedCheckpointAgain(t *testing.T) {
	job := rocksDB()
	job.Checkpointing.Timeout, job.Checkpointing.TolerableFailures = 3*time.Second, 1
	other := model.NewVertex("other", 1)
	other.Inputs = []model.Input{{From: "source", Partition: model.Hash}}
	job.Vertices = append(job.Vertices, other)
	third := time.Duration(run(t, *job).Checkpoints[2].Trigger) * ms
	job.Vertices[2].Stalls = []model.Stall{{At: third, For: 4 * time.Second}}

	c := run(t, *job).Checkpoints
	near(t, "one interval's file", c[1].CheckpointedBytes, 10*model.MiB, 1)
	equal(t, "the third's status", c[2].Status, model.Failed)
	near(t, "the files of two intervals", c[3].CheckpointedBytes, 20*model.MiB, 1)
	near(t, "the sync, which flushes only one", c[3].Subtasks[1].Sync, 500, 1)
	near(t, "a compaction, which writes all anew", c[4].CheckpointedBytes, 110*model.MiB, 1)
}

// The source starts 0.23 s late, and the sink takes 1000 records a second. The read
// ends in its 118th buffer. There are 10, so it waits until the sink has read 108.
func TestALegacySourcesFirstReadHoldsACheckpoint(t *testing.T) {
	job, source, _ := pipeline()
	job.Checkpointing.Unaligned, source.Legacy, source.FirstRead = true, true, 30_000
	c := run(t, *job).Checkpoints
	near(t, "when the first trigger is taken", c[0].Trigger+c[0].Subtasks[0].StartDelay, 230+108*256, 0.1)
	within(t, "a later checkpoint", c[2].Duration, 0, 2000)
}

// The backlog makes the source wait for buffers, and so race for its lock.
func TestALegacySourceLetsGoOfItsLockWhenItHasCaughtUp(t *testing.T) {
	job, source, _ := pipeline()
	source.Legacy, source.Backlog, source.Rate = true, 10_000, []model.Phase{{Rate: 10}}
	for job.Seed = range 12 {
		c := run(t, *job).Checkpoints
		equal(t, "the last checkpoint", c[len(c)-2].Status, model.Completed)
		within(t, "its duration", c[len(c)-2].Duration, 0, 200)
	}
}

// Each of two subtasks flushes 1000 records of 100 keys, or of its half of them.
func TestALocalBundleSeesAllKeys(t *testing.T) {
	for local, results := range map[bool]model.Rate{true: 100, false: 50} {
		job, source, sink := pipeline()
		source.Rate, sink.Cost, sink.Parallelism = []model.Phase{{Rate: 2000}}, []time.Duration{us}, 2
		sink.Inputs[0].Partition, sink.Bundle = model.Hash, &model.Bundle{Keys: 100, Local: local}
		job.Table, job.Checkpointing.Interval = model.Table{MiniBatch: true, MiniBatchSize: 1000, MiniBatchLatency: time.Hour}, 0
		last := model.NewVertex("last", 1)
		last.Inputs = []model.Input{{From: sink.Name, Partition: model.Hash}}
		job.Vertices = append(job.Vertices, last)
		near(t, "the results a second", run(t, *job).Throughput["last"], 2*results, 5)
	}
}

// Timers give way to mail. But mail cannot run during the first read, so they must go on.
func TestTimersDoNotWaitForMailThatIsLockedOut(t *testing.T) {
	job, source, _ := pipeline()
	job.Checkpointing.Unaligned, job.Checkpointing.InterruptibleTimers = true, true
	source.Legacy, source.FirstRead = true, 30_000
	source.Window = &model.Window{Every: time.Second, Records: 10, Cost: us, Interruptible: true}
	requireSame(t, run(t, *job), runWith(t.Context(), t, *job, model.Reference))
}

func TestEachEdgeHasItsOwnSelectivitySizeAndCost(t *testing.T) {
	job, _, sink := pipeline()
	sink.Inputs[0].RecordSize, sink.Inputs[0].Cost = 512, []time.Duration{2 * ms}
	side := model.NewVertex("side", 1)
	side.Inputs = []model.Input{{From: "source", Partition: model.Hash, Selectivity: new(0.1)}}
	job.Vertices = append(job.Vertices, side)
	r := run(t, *job)
	near(t, "the main output", r.Throughput["sink"], 500, 1)
	near(t, "the side output", r.Throughput["side"], 50, 2)
	for _, c := range steady(t, r) {
		within(t, "the wait behind 8 or 9 buffers of 64 records", c.Subtasks[1].StartDelay, 1024, 1160)
	}
}

// Each subtask can read 500 records a second. The first gets splits 0 and 2, which
// are 800 a second; the second gets 200, and soon works its backlog off.
func TestSplitsAreDealtToTheSubtasksInTurn(t *testing.T) {
	job, source, _ := chain()
	source.Parallelism, source.Cost = 2, []time.Duration{2 * ms}
	source.Splits = []model.Split{{Share: 3}, {Share: 1, Backlog: 900}, {Share: 1}}
	r := run(t, *job)
	near(t, "throughput", r.Throughput["source"], 500+200, 1)
	equal(t, "lag at the start", r.Lag["source"].Start, 900)
	near(t, "lag at the end", r.Lag["source"].End, 60*300, 1)
}

func TestTheVersionDecidesWhichEdgesASinkKeepsAligned(t *testing.T) {
	for edges, want := range map[model.SinkEdges][2]bool{
		model.SinkEdgesNone: {false, false}, model.SinkEdgesInside: {false, true}, model.SinkEdgesUpstream: {true, true},
	} {
		job, _, _ := chain()
		job.Checkpointing.Unaligned, job.Checkpointing.SinkEdges = true, edges
		job.Vertices[2].Committer, job.Vertices[2].Inputs[0].InSink = true, true
		s := steady(t, run(t, *job))[0].Subtasks
		forced := [2]bool{s[1].Barrier == model.HandledForcedAligned, s[2].Barrier == model.HandledForcedAligned}
		equal(t, fmt.Sprintf("under %q, whether writer and committer are kept aligned", edges), forced, want)
	}
}
