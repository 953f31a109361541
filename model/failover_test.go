package model_test

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

const second = time.Second

// halfBusy has two subtasks of each vertex on two TaskManagers, and half of its time to spare.
func halfBusy(edge model.Partition) (job *model.Job, source, sink *model.Vertex) {
	job, source, sink = pipeline()
	job.Duration, job.Checkpointing.Interval, job.Cluster.TaskManagers = 5*time.Minute, 10*second, 2
	job.Restart.ExponentialDelay.Jitter = 0
	source.Parallelism, sink.Parallelism, source.Rate = 2, 2, []model.Phase{{Rate: 1000}}
	sink.Inputs[0].Partition = edge
	return job, source, sink
}

func onlyRecovery(t *testing.T, r *model.Result) model.Recovery {
	t.Helper()
	if len(r.Recoveries) != 1 {
		t.Fatalf("got the recoveries %+v, want one", r.Recoveries)
	}
	return r.Recoveries[0]
}

// Ten seconds are undone and 1.2 s are lost. At twice the rate, that takes as long again.
func TestARecoveryEndsWhenTheJobHasCaughtUp(t *testing.T) {
	job, _, _ := halfBusy(model.Rebalance)
	job.Failures = []model.Failure{{At: 30 * second, WorstMoment: true}}
	r := onlyRecovery(t, run(t, *job))
	near(t, "redone records", r.RedoneRecords, 10_000, 1)
	near(t, "running again", *r.Running, 1230, 2)
	near(t, "redone work", r.Parts.Redo, 5000, 3)
	near(t, "caught up", *r.CaughtUp, 1230+11_230, 3)
	equal(t, "the whole", r.Total, *r.CaughtUp)
}

func TestAnEndlessLogIsRecoveredOnceItsWorkIsRedone(t *testing.T) {
	job, _, _ := pipeline()
	job.Checkpointing.Unaligned, job.Failures = true, []model.Failure{{At: 20 * second, WorstMoment: true}}
	result := run(t, *job)
	r := onlyRecovery(t, result)
	near(t, "in-flight data and redone work", r.Parts.InFlight+r.Parts.Redo, 5000, 3)
	equal(t, "caught up", r.CaughtUp, nil)
	near(t, "useful throughput", result.UsefulThroughput["sink"], model.Rate(1000*(45_000-r.Total)/45_000), 1)
}

func TestAJobThatCannotCatchUpHasNotRecovered(t *testing.T) {
	job, source, _ := halfBusy(model.Rebalance)
	source.Rate[0].Rate, job.Failures = 2100, []model.Failure{{At: 30 * second}}
	r := runWith(t.Context(), t, *job, model.Options{UntilRecovered: true})
	equal(t, "recovered", onlyRecovery(t, r).Recovered, false)
	within(t, "the time that it was given", r.Recoveries[0].Total, 30_000, 90_000)
}

func TestOnlyTheFailedRegionRestarts(t *testing.T) {
	job, _, _ := halfBusy(model.Forward)
	job.Failures = []model.Failure{{At: 30 * second, WorstMoment: true, Vertex: "sink", Subtask: 1}}
	region := onlyRecovery(t, run(t, *job))
	equal(t, "the subtasks of a region", region.Subtasks, 2)
	near(t, "its redone records", region.RedoneRecords, 5000, 1)

	job.Failover.Full = true
	all := onlyRecovery(t, run(t, *job))
	equal(t, "the subtasks of the job", all.Subtasks, 4)
	near(t, "its redone records", all.RedoneRecords, 10_000, 1)
}

func TestAReducedRunCountsOneRegionOfMany(t *testing.T) {
	job, source, sink := halfBusy(model.Forward)
	source.Parallelism, sink.Parallelism, source.Rate[0].Rate = 200, 200, 100_000
	job.Duration, job.Warmup, job.Failures = time.Minute, 0, []model.Failure{{At: 10 * second, WorstMoment: true}}
	result := runWith(t.Context(), t, *job, model.Coarsest)
	equal(t, "subtasks", onlyRecovery(t, result).Subtasks, 2)
	near(t, "redone records", result.Recoveries[0].RedoneRecords, 5000, 2)
	equal(t, "a doubt on the regions", strings.Contains(strings.Join(result.Reduction.Doubts, " "), "failover regions"), true)
}

// Restarts come 1, 2.5, 4.75, 8.1, 13.2 and 20.8 s after the failure. The first that finds the
// TaskManager given up, 10 to 20 s after it, is the last.
func TestRestartsGoToAKilledTaskManagerUntilItIsGivenUp(t *testing.T) {
	job, _, _ := halfBusy(model.Hash)
	job.Failures = []model.Failure{{At: 30 * second, TaskManager: new(1), BackAfter: new(5 * second)}}
	seen := map[int]bool{}
	for job.Seed = range uint64(12) {
		r := onlyRecovery(t, run(t, *job))
		within(t, "detection by a broken channel", r.Parts.Detection, 50, 200)
		near(t, "running again", *r.Running, map[int]model.Millis{5: 13_200, 6: 20_800}[r.Restarts]+2000, 2)
		seen[r.Restarts] = true
	}
	equal(t, "five restarts on some seeds, and six on others", seen[5] && seen[6], true)
}

func TestWithNoChannelToItOnlyHeartbeatsFindAKilledTaskManager(t *testing.T) {
	job, _, _ := halfBusy(model.Forward)
	job.Failures = []model.Failure{{At: 30 * second, TaskManager: new(1)}}
	result := run(t, *job)
	r := onlyRecovery(t, result)
	within(t, "detection", r.Parts.Detection, 10_000, 20_000)
	equal(t, "restarts and subtasks", [2]int{r.Restarts, r.Subtasks}, [2]int{1, 2})
	equal(t, "the checkpoint that is due meanwhile", result.Checkpoints[3].FailureReason, model.ReasonTriggerFailed)

	job.Failover.Heartbeat.Refusals = -1
	within(t, "detection by the timeout alone", onlyRecovery(t, run(t, *job)).Parts.Detection, 40_000, 50_000)
}

func TestARestartWaitsForSlots(t *testing.T) {
	job, _, _ := halfBusy(model.Hash)
	job.Failures = []model.Failure{{At: 30 * second, TaskManager: new(0), BackAfter: new(100 * second)}}
	waits := onlyRecovery(t, run(t, *job))
	within(t, "running again", *waits.Running, 100_000, 102_500)

	job.Failover.SlotTimeout = 30 * second
	equal(t, "restarts that time out", onlyRecovery(t, run(t, *job)).Restarts, waits.Restarts+2)

	job.Cluster.Slots = 2
	within(t, "with a spare slot", *onlyRecovery(t, run(t, *job)).Running, 13_000, 22_000)
}

func TestASilentTaskManagerIsGivenUpAtTheHeartbeatsTimeout(t *testing.T) {
	job, _, _ := halfBusy(model.Hash)
	job.Failures = []model.Failure{{At: 30 * second, TaskManager: new(1), SilentFor: 39 * second}}
	equal(t, "restarts after a short silence", len(run(t, *job).Restarts), 0)

	job.Failures[0].SilentFor = 70 * second
	r := onlyRecovery(t, run(t, *job))
	within(t, "detection", r.Parts.Detection, 40_000, 50_000)
	within(t, "running once it wakes", *r.Running, 70_000, 70_500)

	job.Failures[0].BackAfter = new(10 * second)
	r = onlyRecovery(t, run(t, *job))
	within(t, "running on another, after the detection", *r.Running-r.Parts.Detection, 1000, 3000)
}

func TestAStallOfAWholeTaskManagerStopsItsHeartbeats(t *testing.T) {
	job, source, sink := halfBusy(model.Hash)
	sink.Stalls = []model.Stall{{At: 30 * second, For: 70 * second, Subtask: new(1)}}
	equal(t, "restarts when one vertex stalls", len(run(t, *job).Restarts), 0)
	source.Stalls = sink.Stalls
	equal(t, "the cause", onlyRecovery(t, run(t, *job)).Cause, model.CauseLongPause)
}

func TestEachRegionOfALostTaskManagerCountsAsAFailure(t *testing.T) {
	job, source, sink := halfBusy(model.Forward)
	source.Parallelism, sink.Parallelism = 4, 4
	job.Failures, job.Restart.Type = []model.Failure{{At: 30 * second, TaskManager: new(1)}}, model.RestartFixedDelay
	for attempts, want := range map[int]model.Outcome{1: model.JobFailed, 2: model.JobRunning} {
		job.Restart.FixedDelay.Attempts = attempts
		equal(t, "the outcome", run(t, *job).Outcome, want)
	}
}

func TestLocalRecoveryHelpsOnlyWhereTheTaskManagerStays(t *testing.T) {
	job, _, sink := halfBusy(model.Hash)
	sink.State.Total, job.Cluster.Storage.Bandwidth = 200*model.MiB, model.BytesPerSecond(20*model.MiB)
	restore := func(f model.Failure) model.Millis {
		f.At, job.Failures = time.Minute, nil
		job.Failures = append(job.Failures, f)
		return onlyRecovery(t, run(t, *job)).Parts.Restore
	}
	near(t, "from storage", restore(model.Failure{}), 5000, 2)
	job.Failover.LocalRecovery = true
	near(t, "from the local disk", restore(model.Failure{}), 280, 10)
	within(t, "on a new TaskManager", restore(model.Failure{TaskManager: new(0)}), 5000, 7000)
}

func TestTasksRunAtOnceWithCheckpointsDuringRecovery(t *testing.T) {
	job, source, sink := pipeline()
	source.TaskManagers, sink.TaskManagers, job.Cluster.TaskManagers = []int{0}, []int{1}, 2
	job.Checkpointing.Unaligned, job.Failures = true, []model.Failure{{At: 30 * second}}
	plain := onlyRecovery(t, run(t, *job))
	job.Failover.OutputDownstream = true
	downstream := onlyRecovery(t, run(t, *job))
	job.Failover.DuringRecovery = true
	during := onlyRecovery(t, run(t, *job))
	near(t, "the plain replay, of the input alone", plain.Replay, plain.Drain/2, 20)
	near(t, "with the output too", downstream.Replay, plain.Drain, 2)
	within(t, "during recovery", during.Replay, 20, 100)
	near(t, "the work stays the same", during.Drain, plain.Drain, 2)
}

func TestFlink23TriesItsFirstCheckpointBeforeAllTasksRun(t *testing.T) {
	job, _, _ := halfBusy(model.Hash)
	job.Failures = []model.Failure{{At: 30 * second}}
	r := run(t, *job)
	within(t, "the next one, an interval later", r.Checkpoints[3].Trigger-r.Recoveries[0].At, 10_020, 10_040)
}

func TestRandomFailuresAreTheSameUnderAnyOptions(t *testing.T) {
	job, source, _ := healthy()
	source.Rate[0].Rate, job.Buffers.Timeout = 1, second
	job.Duration, job.MeanTimeBetweenFailures = 50*time.Hour, 30*time.Minute
	often := run(t, *job).Recoveries
	within(t, "failures", len(often), 75, 125)
	job.Checkpointing.Interval = time.Minute
	equal(t, "the tenth", run(t, *job).Recoveries[9].Failed, often[9].Failed)
}

func TestTheAdaptivePartitionerPassesAStragglerBy(t *testing.T) {
	job, _, sink := pipeline()
	sink.Parallelism, sink.Cost, sink.Inputs[0].Partition = 4, []time.Duration{5 * ms, ms, ms, ms}, model.Rebalance
	near(t, "in turn", run(t, *job).Throughput["sink"], 800, 3)
	job.Buffers.Adaptive = true
	near(t, "adaptive", run(t, *job).Throughput["sink"], 3200, 3)
}

func TestATransactionThatTimesOut(t *testing.T) {
	job, _, sink := healthy()
	sink.TransactionTimeout = 6 * second
	r := run(t, *job)
	equal(t, "restarts and lost records, in time", [2]int64{int64(len(r.Restarts)), r.LostRecords}, [2]int64{})

	sink.State.Total = 800 * model.MiB // so that the commit comes 2 s after the barrier
	r = run(t, *job)
	equal(t, "restarts while it waits for its commit", len(r.Restarts), 0)
	within(t, "lost records", r.LostRecords, 5000, 6000)

	sink.State.Total, sink.TransactionTimeout = 0, 3*second
	r = run(t, *job)
	equal(t, "the cause while it is written to", r.Restarts[0].Cause, model.CauseTransactionTimeout)
	equal(t, "lost records then", r.LostRecords, 0)

	sink.Guarantee = model.GuaranteeAtLeastOnce
	equal(t, "restarts with no transactions", len(run(t, *job).Restarts), 0)
}

func TestAnIdlePartitionHoldsTheWatermarkBack(t *testing.T) {
	for name, splits := range map[string][]model.Split{"empty": {{Share: 1}, {Share: 1}, {}}, "missing": {{Share: 1}}} {
		job, source, window := healthy()
		source.Parallelism, source.Splits = 2, splits
		window.Window, window.Selectivity = &model.Window{Every: 5 * second, Records: 100, EventTime: true}, 0
		out := model.NewVertex("out", 1)
		out.Inputs = []model.Input{{From: "sink", Partition: model.Hash}}
		job.Vertices = append(job.Vertices, out)
		equal(t, name+": results", run(t, *job).Vertices["out"].Records, 0)
		job.Vertices[0].IdleTimeout = 10 * second
		within(t, name+": with an idle timeout", run(t, *job).Vertices["out"].Records, 900, 1000)
	}
}
