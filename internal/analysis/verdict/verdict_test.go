package verdict_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

const (
	interval = "execution.checkpointing.interval"
	timeout  = "execution.checkpointing.timeout"
	// fewFlushes makes long runs of nearly idle jobs cheap: their time goes to the flush timer.
	fewFlushes = "execution.buffer-timeout.interval=1s"
)

// source is a built-in scenario, or one in ../testdata.
func source(t *testing.T, name string, set ...string) runs.Source {
	t.Helper()
	data, builtin := scenarios.Builtin(name)
	if !builtin {
		var err error
		if data, err = os.ReadFile(filepath.Join("..", "testdata", name+".yaml")); err != nil {
			t.Fatal(err)
		}
	}
	return runs.Source{File: scenarios.File{Name: name, Data: data}, Options: scenarios.Options{Set: set}}
}

func judgeWith(t *testing.T, s runs.Source, goals verdict.Goals, options runs.Options) *verdict.Verdict {
	t.Helper()
	scenario, err := s.Load()
	if err != nil {
		t.Fatal(err)
	}
	v, err := verdict.NewCase(s, scenario.Variants[0], goals).Judge(t.Context(), nil, options)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func judge(t *testing.T, s runs.Source, goals verdict.Goals) *verdict.Verdict {
	t.Helper()
	return judgeWith(t, s, goals, runs.Options{})
}

// want checks the status, and the kinds of all findings in their order.
func want(t *testing.T, v *verdict.Verdict, status verdict.Status, kinds ...verdict.Kind) {
	t.Helper()
	var got []verdict.Kind
	for _, f := range v.Findings {
		got = append(got, f.Kind)
	}
	if v.Status != status || !slices.Equal(got, kinds) {
		t.Fatalf("got %s %v, want %s %v: %s", v.Status, got, status, kinds, strings.Join(v.Sentences(), " "))
	}
}

func near[T ~float64](got T, want float64) bool { return math.Abs(float64(got)/want-1) < 0.1 }

// It is 3% over capacity, and its queues take half an hour to fill.
func TestARunGoesOnUntilItsQueuesAreFull(t *testing.T) {
	v := judge(t, source(t, "still-filling"), verdict.Goals{Duration: 10_000})
	want(t, v, verdict.Problems, verdict.FallsBehind, verdict.TooSlow)
	if f := v.Run.Figures; !near(f.Duration, 56_000) || !near(f.Behind, 50) {
		t.Errorf("checkpoints take %v ms, and it falls behind by %v", f.Duration, f.Behind)
	}
}

func TestRecordsInNetworkBuffersAreLag(t *testing.T) {
	tooLittleWork := runs.Options{MaxEvents: 500_000}
	v := judgeWith(t, source(t, "still-filling"), verdict.Goals{}, tooLittleWork)
	want(t, v, verdict.Problems, verdict.FallsBehind, verdict.Unsettled)
	if r := v.Run; r.Result.Lag["kafka"].End > 10 || !near(float64(*r.Figures.Lag), 50*r.Job.Duration.Seconds()+400) {
		t.Errorf("after %v the source is %d behind, and the job %d", r.Job.Duration, r.Result.Lag["kafka"].End, *r.Figures.Lag)
	}
}

func TestOnlyAJobWithTimeToSpareKeepsUp(t *testing.T) {
	for rate, kind := range map[string]verdict.Kind{"50": "", "97": "", "100": verdict.AtCapacity, "101": verdict.FallsBehind, "250": verdict.FallsBehind} {
		s := source(t, "warm-up", fewFlushes, "duration=3min", "vertices.*.parallelism=1", "vertices.kafka.backlog=0", "vertices.kafka.rate="+rate)
		v := judge(t, s, verdict.Goals{})
		if ok := v.Status == verdict.OK; ok != (kind == "") || !ok && v.Findings[0].Kind != kind {
			t.Errorf("at %s records a second, of 100 that it can do: %s", rate, v.Sentences())
		}
	}
}

func TestASmallPipelineFallsBehindBesideALargeOne(t *testing.T) {
	for _, large := range []string{"rate=unlimited", "backlog=1h"} {
		v := judge(t, source(t, "two-pipelines", "vertices.clicks."+large), verdict.Goals{})
		if want(t, v, verdict.Problems, verdict.FallsBehind); !near(v.Run.Figures.Behind, 20) || v.Run.Figures.Busiest != "enrich" {
			t.Errorf("with %s: %s", large, v.Sentences())
		}
	}
}

func TestAPauseOfEveryVertexMayLoseTheTaskManager(t *testing.T) {
	pause := func(set ...string) *verdict.Verdict {
		return judge(t, source(t, "warm-up", append(set, fewFlushes, timeout+"=10min", "vertices.kafka.backlog=0")...), verdict.Goals{})
	}
	const stalls = ".stalls=[{at: 10s, for: 90s}]"
	want(t, pause("vertices.*"+stalls), verdict.Problems, verdict.LongPause)
	want(t, pause("vertices.*"+stalls, "heartbeat.timeout=90000"), verdict.Problems, verdict.LongPause)
	want(t, pause("vertices.*"+stalls, "heartbeat.timeout=120000"), verdict.OK)
	want(t, pause("vertices.sink"+stalls), verdict.OK)
}

func TestCommitsThatFollowEachOtherLeaveAJobWell(t *testing.T) {
	v := judge(t, source(t, "slow-commit"), verdict.Goals{})
	if want(t, v, verdict.OK); v.Run.Result.Vertices["committer"].Busiest < 0.99 {
		t.Errorf("its committer has time to spare: %+v", v.Run.Result.Vertices)
	}
}

func TestAJobThatDoesItsWorkInTheSnapshotCanFallBehind(t *testing.T) {
	v := judge(t, source(t, "falls-behind", timeout+"=10min"), verdict.Goals{})
	want(t, v, verdict.Problems, verdict.FallsBehind)
	if behind := v.Run.Figures.Behind; !near(behind, 60) {
		t.Errorf("it does 40 of 100 records a second, but falls behind by %v", behind)
	}
}

func TestWhatAScenarioSchedulesIsNoWarmUp(t *testing.T) {
	calm := []string{fewFlushes, "vertices.kafka.backlog=0"}
	goals := verdict.Goals{Duration: 2000}
	want(t, judge(t, source(t, "warm-up", calm...), goals), verdict.OK)
	for _, event := range []string{
		"vertices.kafka.backlog=4min",
		"vertices.sink.stalls=[{at: 10s, for: 100s}]",
		"vertices.kafka.rate=[{at: 0s, rate: 400}, {at: 1min, rate: 100}]",
	} {
		// In the longer run the slow checkpoints are under a tenth of all.
		for _, duration := range []string{"duration=20min", "duration=2h"} {
			t.Run(event+" "+duration, func(t *testing.T) {
				want(t, judge(t, source(t, "warm-up", append(calm, event, duration)...), goals), verdict.Problems, verdict.TooSlow)
			})
		}
	}
}

func TestALongerRunDoesNotDiluteAStall(t *testing.T) {
	s := source(t, "stall-over-capacity", timeout+"=1min", "vertices.work.parallelism=4", "taskmanager.memory.segment-size=4kb")
	v := judge(t, s, verdict.Goals{Duration: 1000})
	if want(t, v, verdict.Problems, verdict.TooSlow); v.Simulated <= 120_000 || v.Findings[0].Evidence.Seed != 314 {
		t.Errorf("after %v ms: %s", v.Simulated, v.Sentences())
	}
}

func TestAnEventAfterTheEndIsSimulated(t *testing.T) {
	v := judge(t, source(t, "healthy", timeout+"=10s", "vertices.count.stalls=[{at: 3min, for: 20s}]"), verdict.Goals{})
	want(t, v, verdict.Problems, verdict.CheckpointsFail)
}

// Only a checkpoint that starts in the stall's first second expires, as on one seed in sixty.
func TestAStallIsMetAtItsWorstMoment(t *testing.T) {
	for seed := range 5 {
		s := source(t, "warm-up", fewFlushes, fmt.Sprint("seed=", seed), "duration=10min", "vertices.kafka.backlog=0", "vertices.kafka.rate=5",
			interval+"=1min", timeout+"=10s", "vertices.sink.stalls=[{at: 200s, for: 11s}]")
		v := judge(t, s, verdict.Goals{})
		want(t, v, verdict.Problems, verdict.CheckpointsFail)

		// The evidence names a run that anyone can repeat.
		evidence, job := v.Findings[0].Evidence, v.Run.Job
		job.Seed, job.Duration = evidence.Seed, evidence.Simulated.Duration()
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil || result.Checkpoints[evidence.Checkpoint-1].FailureReason != model.ReasonExpired {
			t.Errorf("checkpoint %d does not expire on seed %d (%v)", evidence.Checkpoint, evidence.Seed, err)
		}
	}
}

func TestARareWindowIsWaitedFor(t *testing.T) {
	s := source(t, "warm-up", fewFlushes, "duration=2min", "vertices.kafka.backlog=0", timeout+"=20s", "vertices.sink.window={every: 1h, records: 200000, cost: 1ms}")
	want(t, judge(t, s, verdict.Goals{}), verdict.Problems, verdict.CheckpointsFail, verdict.TooRare)
}

// Its state changes 2% faster than the storage takes it, so each checkpoint is a little longer than the last.
func TestDurationsThatCreepUpHaveNotSettled(t *testing.T) {
	creeping := func(changed string) *verdict.Verdict {
		return judge(t, source(t, "slow-savepoint", fewFlushes, "savepoints=[]", "duration=10min", timeout+"=10min", "vertices.joins.state.changed="+changed), verdict.Goals{})
	}
	want(t, creeping("80mb/s"), verdict.OK)
	if v := creeping("92mb/s"); v.Status != verdict.Problems || v.Findings[0].Kind != verdict.CheckpointsFail {
		t.Error(v.Sentences())
	}
}

func TestABacklogThatShrinksHidesNoSplitThatFallsBehind(t *testing.T) {
	splits := func(share string) *verdict.Verdict {
		return judge(t, source(t, "warm-up", fewFlushes, "duration=5min", "vertices.kafka.backlog=0", "vertices.sink.cost=1us",
			"vertices.kafka.rate=150", "vertices.kafka.cost=10ms", "vertices.kafka.splits=[{share: 1, backlog: 100000}, {share: "+share+"}]"), verdict.Goals{})
	}
	want(t, splits("1.5"), verdict.OK)
	want(t, splits("2.2"), verdict.Problems, verdict.FallsBehind)
}

func TestASendThatIsRarelySlowNeedsRoom(t *testing.T) {
	sending := func(limit string) *verdict.Verdict {
		return judge(t, source(t, "warm-up", fewFlushes, "duration=5min", "vertices.kafka.backlog=0", "vertices.sink.cost=1us",
			"vertices.sink.batch={size: 5000, latency: 200ms, spread: 2}", timeout+"="+limit), verdict.Goals{})
	}
	want(t, sending("1min"), verdict.OK)
	want(t, sending("10s"), verdict.Unknown, verdict.Narrow)
}

func TestWhatIsNotKnownIsNotOK(t *testing.T) {
	want(t, judge(t, source(t, "slow-keyed"), verdict.Goals{}), verdict.OK)
	want(t, judge(t, source(t, "slow-keyed", timeout+"=3500ms"), verdict.Goals{}), verdict.Unknown, verdict.Narrow)
	want(t, judge(t, source(t, "slow-keyed", "state.changelog.enabled=true"), verdict.Goals{}), verdict.Unknown, verdict.NotModelled)
	want(t, judge(t, source(t, "slow-keyed", interval+"=12h"), verdict.Goals{}), verdict.Unknown, verdict.Unsettled)
}

func TestAJobThatCannotCheckpointOrRestartHasProblems(t *testing.T) {
	want(t, judge(t, source(t, "healthy", interval+"=null"), verdict.Goals{}), verdict.Problems, verdict.NoCheckpoints)
	want(t, judge(t, source(t, "healthy", "failures=[{at: 30s}]", "restart-strategy.type=none"), verdict.Goals{}), verdict.Problems, verdict.JobFails)
	want(t, judge(t, source(t, "healthy", "execution.checkpointing.interval-during-backlog=1s"), verdict.Goals{}), verdict.Problems, verdict.Refused)
	starved := source(t, "slow-keyed", "vertices.count-per-key.sync=10s", "execution.checkpointing.unaligned.enabled=true")
	want(t, judge(t, starved, verdict.Goals{}), verdict.Problems, verdict.Starved)
}

func TestTheCoresChangeNothing(t *testing.T) {
	s := source(t, "gc-pause")
	one, many := judgeWith(t, s, verdict.Goals{}, runs.Options{Jobs: 1}), judgeWith(t, s, verdict.Goals{}, runs.Options{Jobs: 7})
	names := func(v *verdict.Verdict) (all []string) {
		for _, seed := range v.Seeds {
			all = append(all, fmt.Sprint(seed.Name, seed.Figures.Longest))
		}
		return all
	}
	if len(one.Seeds) == 0 || !slices.Equal(names(one), names(many)) {
		t.Errorf("%v, against %v", names(one), names(many))
	}
}

// The seeds that meet a stall or a window are chosen by these two, without a run.
func TestPhasesAreKnownWithoutARun(t *testing.T) {
	scenario, err := source(t, "warm-up", "duration=1min", "vertices.kafka.backlog=0", "vertices.sink.window={every: 30s, records: 2000, cost: 10ms}").Load()
	if err != nil {
		t.Fatal(err)
	}
	job, met := scenario.Variants[0].Job, 0
	for job.Seed = 1; job.Seed <= 20; job.Seed++ {
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		first, end := result.Checkpoints[0], job.FirstWindowEnd(job.Vertices[1])
		if job.FirstTrigger() < time.Second || end < time.Second { // the tasks may not run yet
			continue
		}
		// Each subtask fires its timers for ten seconds.
		left := end + 10*time.Second - job.FirstTrigger()
		if first.Trigger.Duration() != job.FirstTrigger() {
			t.Errorf("seed %d: the first trigger is at %v, not %v", job.Seed, first.Trigger, job.FirstTrigger())
		} else if left > time.Second && left < 9*time.Second {
			if met++; first.Duration.Duration() < left-time.Second/2 {
				t.Errorf("seed %d: the window has %v to go, but the checkpoint takes %v ms", job.Seed, left, first.Duration)
			}
		}
	}
	if met == 0 {
		t.Error("no checkpoint met a window")
	}
}
