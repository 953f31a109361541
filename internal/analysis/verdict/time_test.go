package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/model"
)

const (
	day   = 24 * 60 * 60 * 1000
	state = "vertices.join.state."
)

func says(t *testing.T, v *verdict.Verdict, part string) {
	t.Helper()
	if text := strings.Join(v.Sentences(), " "); !strings.Contains(text, part) {
		t.Errorf("the verdict does not say %q: %s", part, text)
	}
}

// Ten minutes are undone, and the job has half of its time to spare.
func TestARecoveryIsJudgedAtTheWorstMoment(t *testing.T) {
	v := judge(t, source(t, "rewind"), verdict.Goals{Recovery: 30_000})
	want(t, v, verdict.Problems, verdict.SlowRecovery)
	if f := v.Run.Figures; !near(*f.Recovery, 600_000) || !near(f.RecoveryParts.Redo, 300_000) {
		t.Errorf("got %v, of the parts %+v", *f.Recovery, f.RecoveryParts)
	}
	v = judge(t, source(t, "rewind", interval+"=10s", "duration=5min"), verdict.Goals{Recovery: 30_000})
	want(t, v, verdict.OK)
	says(t, v, "A killed TaskManager takes")
}

func TestAScenariosLostTaskManagerIsHeldToTheGoal(t *testing.T) {
	lost := "failures=[{at: 1min, taskmanager: 0, back-after: 30s}]"
	want(t, judge(t, source(t, "rewind", interval+"=10s", "duration=5min", lost), verdict.Goals{Recovery: 30_000}), verdict.Problems, verdict.SlowRecovery)
}

func TestAJobThatIsNotRestartedMeetsNoGoalForItsRecovery(t *testing.T) {
	v := judge(t, source(t, "rewind", interval+"=10s", "duration=5min", "restart-strategy.type=none"), verdict.Goals{Recovery: 30_000})
	want(t, v, verdict.Problems, verdict.SlowRecovery)
	says(t, v, "gives up")
}

// Its checkpoints take milliseconds, until a catch-up fills the queues.
func TestAHealthyJobCanLoopAfterAFailure(t *testing.T) {
	set := []string{interval + "=30s", timeout + "=3s", "duration=5min", "vertices.kafka.rate=700"}
	want(t, judge(t, source(t, "rewind", set...), verdict.Goals{}), verdict.Problems, verdict.LoopsAfterRestore)
	want(t, judge(t, source(t, "rewind", append(set, "execution.checkpointing.unaligned.enabled=true", timeout+"=30s")...), verdict.Goals{}), verdict.OK)
}

func TestALongPauseLosesTheTaskManager(t *testing.T) {
	want(t, judge(t, source(t, "long-pause", timeout+"=10min"), verdict.Goals{}), verdict.Problems, verdict.LongPause)
	want(t, judge(t, source(t, "long-pause", timeout+"=10min", "heartbeat.timeout=2min"), verdict.Goals{}), verdict.OK)
}

func TestAnIdlePartitionIsAProblem(t *testing.T) {
	want(t, judge(t, source(t, "idle-split"), verdict.Goals{}), verdict.Problems, hazard.IDIdle)
	want(t, judge(t, source(t, "idle-split", "vertices.kafka.idle-timeout=10s"), verdict.Goals{}), verdict.OK)
}

func TestTooManyRequestsToS3AreNotKnownToWork(t *testing.T) {
	v := judge(t, source(t, "request-rate"), verdict.Goals{})
	want(t, v, verdict.Unknown, hazard.IDRequests)
	if f := v.Run.Figures; f.Files != 801 || !near(f.Requests, 2*4005*86_400) {
		t.Errorf("got %d files, and %v requests a day", f.Files, f.Requests)
	}
}

// The timeout takes 24,000 MiB, which is 2.8 days away.
func TestTheForecastFindsEachLimit(t *testing.T) {
	v := judge(t, source(t, "growing"), verdict.Goals{Duration: 300_000, Size: 4 * model.GiB})
	want(t, v, verdict.Problems, verdict.Outgrows)
	after := func(mib float64) float64 { return (mib - 400) * 1024 / 100 * 1000 }
	limits := v.Run.Figures.Ahead.Limits
	for i, l := range []struct {
		kind forecast.Kind
		mib  float64
	}{{forecast.Interval, 2400}, {forecast.Size, 4096}, {forecast.Duration, 12_000}, {forecast.Timeout, 24_000}} {
		if i >= len(limits) || limits[i].Kind != l.kind || !near(limits[i].After, after(l.mib)) {
			t.Fatalf("limit %d is not the %s after %v ms: %+v", i, l.kind, after(l.mib), limits)
		}
	}
}

// The forecast comes from runs with no records. A real run at that age must bear it out.
func TestTheForecastAgreesWithARunAtThatAge(t *testing.T) {
	for name, set := range map[string][]string{
		"whole uploads": nil,
		"backpressure":  {"vertices.orders.rate=unlimited"},
		"a hot key":     {"vertices.join.inputs.orders.weights=[3, 1]"},
		"a fresh start": {"start=fresh"},
		"RocksDB":       {state + "changed=1mb/s", state + "flush=100mb/s", "execution.checkpointing.incremental=true", "duration=30min"},
	} {
		ahead := judge(t, source(t, "growing", set...), verdict.Goals{Horizon: day / 2}).Run.Figures.Ahead
		forecast := ahead.Points[len(ahead.Points)-1]
		scenario, err := source(t, "growing", append(set, "age=11.5h", "duration=1h", "warmup=1s")...).Load()
		if err != nil {
			t.Fatal(err)
		}
		job := scenario.Variants[0].Job
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := summary.Of(job, result); !near(forecast.Duration, float64(got.Duration.P90)) || !near(float64(forecast.Size), float64(got.Size.P90)) {
			t.Errorf("%s: the forecast is %+v, and the run has %v ms and %d bytes", name, forecast, got.Duration.P90, got.Size.P90)
		}
	}
}

func TestGrowthThatEndsInTimeIsNoProblem(t *testing.T) {
	limit, _ := judge(t, source(t, "growing"), verdict.Goals{}).Run.Figures.Ahead.First()
	v := judge(t, source(t, "growing", fmt.Sprintf("%sttl=%v", state, int(limit.TTL/1000))+"s"), verdict.Goals{})
	want(t, v, verdict.OK)
	says(t, v, "stops growing")

	v = judge(t, source(t, "growing"), verdict.Goals{Horizon: day})
	want(t, v, verdict.OK)
	says(t, v, "in about 2.8 days checkpoints reach the timeout")
}

func TestGrowthFollowsAnOverrideOfTheRate(t *testing.T) {
	if got := judge(t, source(t, "growing", "vertices.orders.rate=200"), verdict.Goals{}).Run.Figures.Ahead.GrowthPerDay; !near(float64(got), 2*100*1024*86_400) {
		t.Errorf("at twice the rate it gains %d bytes a day", got)
	}
}

func TestGrowthReachesTheJobManagersLimit(t *testing.T) {
	v := judge(t, source(t, "growing", state+"total=1mb", state+"grows=1kb/s", "execution.checkpointing.storage=jobmanager"), verdict.Goals{})
	want(t, v, verdict.Problems, verdict.Outgrows)
	if limit, _ := v.Run.Figures.Ahead.First(); limit.Kind != hazard.IDStorage || !near(limit.After, 9*1024*1000) {
		t.Errorf("got %+v", limit)
	}
}

// Half an interval is undone on average, and it takes as long again to catch up.
func TestRandomFailuresHaveAPrice(t *testing.T) {
	v := judge(t, source(t, "rewind", "mean-time-between-failures=24h"), verdict.Goals{})
	want(t, v, verdict.OK)
	if cost := v.Run.Figures.Ahead.Failures; !near(cost.Recovery, 300_000) || !near(cost.Share, 300.0/86_400) {
		t.Errorf("got %+v", cost)
	}
	want(t, judge(t, source(t, "rewind", "mean-time-between-failures=4min"), verdict.Goals{}), verdict.Problems, verdict.FailsTooOften)
}

func TestRandomFailuresCanExhaustARestartStrategy(t *testing.T) {
	daily := []string{state + "grows=0", "mean-time-between-failures=24h", "restart-strategy.type=fixed-delay"}
	attempts := func(n string) *verdict.Verdict {
		return judge(t, source(t, "growing", append(daily, "restart-strategy.fixed-delay.attempts="+n)...), verdict.Goals{})
	}
	want(t, attempts("3"), verdict.Problems, verdict.JobFails)
	want(t, attempts("35"), verdict.Unknown, verdict.JobFails)
	want(t, attempts("100"), verdict.OK)
}

func TestAHotKeyFillsItsOwnTaskManagersHeap(t *testing.T) {
	heap := []string{"state.backend.type=hashmap", "taskmanager.memory.process.size=8gb", "cluster.taskmanagers=2"}
	runsOut := func(set ...string) model.Millis {
		limit, _ := judge(t, source(t, "growing", append(set, heap...)...), verdict.Goals{}).Run.Figures.Ahead.First()
		if limit.Kind != hazard.IDHeap {
			t.Fatalf("got %+v", limit)
		}
		return limit.After
	}
	// The hot subtask gets three quarters of the growth, and not half.
	if even, hot := runsOut(), runsOut("vertices.join.inputs.orders.weights=[3, 1]"); !near(hot, float64(even)*2/3) {
		t.Errorf("it runs out after %v ms, against %v with even keys", hot, even)
	}
	want(t, judge(t, source(t, "growing", append(heap, "age=1d")...), verdict.Goals{}), verdict.Problems, hazard.IDHeap, verdict.Outgrows)
}

func TestARescalingCanLeaveSubtasksWithNoPartition(t *testing.T) {
	busy := []string{state + "grows=0", "vertices.orders.splits=2", "vertices.join.window={every: 60s, records: 10, event-time: true}"}
	want(t, judge(t, source(t, "growing", busy...), verdict.Goals{}), verdict.OK)
	want(t, judge(t, source(t, "growing", append(busy, "rescalings=[{at: 200s, parallelism: 4}]")...), verdict.Goals{}), verdict.Problems, hazard.IDIdle)
}

func TestATransactionWaitsThroughARestoreButNotThroughAStop(t *testing.T) {
	sink := func(set ...string) []string {
		return append(set, "vertices.join.delivery-guarantee=exactly-once", "vertices.join.transaction-timeout=15min")
	}
	reached := func(set ...string) model.Millis {
		limit, _ := judge(t, source(t, "growing", sink(set...)...), verdict.Goals{}).Run.Figures.Ahead.First()
		if limit.Kind != hazard.IDTransaction {
			t.Fatalf("got %+v", limit)
		}
		return limit.After
	}
	// Two uploads fill the time without a failure, and with one a download too.
	if calm, failing := reached(), reached("mean-time-between-failures=24h"); !near(failing, float64(calm)*2/3) {
		t.Errorf("it comes after %v ms, against %v with no failure", failing, calm)
	}
	stopped := sink(state+"grows=0", "duration=40min", "rescalings=[{at: 200s, parallelism: 4, from: savepoint, wait: 20min}]")
	want(t, judge(t, source(t, "growing", stopped...), verdict.Goals{Gap: 3_600_000}), verdict.OK)
}

func TestGrowthThatEndsJustShortOfTheTimeoutIsNotOK(t *testing.T) {
	want(t, judge(t, source(t, "growing", state+"limit=23000mb"), verdict.Goals{}), verdict.Unknown, verdict.Narrow)
}

func TestATaskManagerThatIsLostTwiceStaysAwayForBoth(t *testing.T) {
	twice := "failures=[{at: 200s, taskmanager: 0}, {at: 201s, taskmanager: 0, back-after: 20min}]"
	want(t, judge(t, source(t, "growing", state+"grows=0", twice), verdict.Goals{}), verdict.Problems, verdict.TooRare)
}
