package advise_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// noFlusher makes the long runs of nearly idle jobs cheap: their time goes to the flush timer.
const noFlusher = "execution.buffer-timeout.interval=10s"

const minute model.Millis = 60_000

func file(t testing.TB, name string, set ...string) runs.Source {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return runs.Source{File: scenarios.File{Name: name, Data: data}, Options: scenarios.Options{Set: set}}
}

// printed is the report's text on one line, so that no line break splits a phrase.
func printed(r *advise.Report) string {
	var text strings.Builder
	r.Write(&text)
	return strings.Join(strings.Fields(text.String()), " ")
}

func says(t *testing.T, r *advise.Report, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(printed(r), phrase) {
			t.Errorf("%q is not in: %s", phrase, printed(r))
		}
	}
}

func offers(r *advise.Report, key string) bool {
	return r.NearestMiss != nil && r.NearestMiss.Set[key] != "" || slices.ContainsFunc(r.Advice, func(a advise.Advice) bool { return a.Set[key] != "" })
}

func first(t *testing.T, r *advise.Report) advise.Advice {
	t.Helper()
	if len(r.Advice) == 0 {
		t.Fatalf("no advice: %s", printed(r))
	}
	return r.Advice[0]
}

func TestHazardousSettingsAreWithheld(t *testing.T) {
	effort.Slow(t)
	const forced = "execution.checkpointing.unaligned.forced"
	named := func(label string) runs.Source { return builtin("restart-loop", "vertices.count.label="+label) }
	for reason, c := range map[string]struct {
		source    runs.Source
		allowable bool
		needs     string
	}{
		"iceberg issue 15846": {file(t, "lake-sink"), true, ""},
		"hudi issue 19763":    {named("stream_write"), true, ""},
		"paimon issue 3895":   {named("Global Committer"), false, ""},
		"custom partitioner":  {builtin("restart-loop", "vertices.count.inputs.kafka.partition=custom"), true, forced},
	} {
		t.Run(reason, func(t *testing.T) {
			r := request(t, c.source, verdict.Goals{}, "vertices", "segment-size")
			report := search(t, r)
			if offers(report, unaligned) || len(report.Advice) == 0 || len(report.Withheld) != 1 || report.Withheld[0].Allowable != c.allowable {
				t.Fatal(printed(report))
			}
			says(t, report, "Not offered", reason, c.needs)

			r.AllowHazards = true
			report = search(t, r)
			i := slices.IndexFunc(report.Advice, func(a advise.Advice) bool { return a.Set[unaligned] == "true" })
			if (i > 0) != c.allowable { // a safe answer still comes first
				t.Fatal(printed(report))
			}
			if c.allowable && (!strings.Contains(report.Advice[i].Caveats[0], reason) || c.needs != "" && report.Advice[i].Set[c.needs] != "true") {
				t.Error(printed(report))
			}
		})
	}
}

func TestAWarningOfSeveralAnswersStandsOnce(t *testing.T) {
	forced := builtin("restart-loop", "vertices.count.inputs.kafka.partition=custom", unaligned+"=true", aligning+"=1min", "execution.checkpointing.unaligned.forced=true")
	report := search(t, request(t, forced, verdict.Goals{}, "vertices", "unaligned.enabled"))
	if text := printed(report); len(report.Advice) < 2 || strings.Count(text, "it has a custom partitioner") != 1 || !strings.Contains(text, "Warning, as above") {
		t.Error(text)
	}
}

func TestAHazardThatIsSetAlreadyIsNotBuiltOn(t *testing.T) {
	report := search(t, request(t, file(t, "lake-sink", unaligned+"=true", aligning+"=5s"), verdict.Goals{Duration: 3000}, "vertices"))
	if offers(report, aligning) || len(report.Withheld) == 0 {
		t.Error(printed(report))
	}
}

func TestASettingThatLosesDataIsTurnedOff(t *testing.T) {
	source := file(t, "lake-sink", unaligned+"=true")
	if a := first(t, search(t, request(t, source, verdict.Goals{}, "vertices"))); a.Set[unaligned] != "false" || !a.Holds || len(a.Warnings) > 0 {
		t.Errorf("%+v", a)
	}
	report := search(t, request(t, source, verdict.Goals{}, "vertices", "unaligned", "taskmanager"))
	if len(report.Advice) > 0 || strings.Count(printed(report), "can lose data") != 1 {
		t.Error(printed(report))
	}
}

func TestASettingThatKeepsTheJobFromStartingIsTurnedOff(t *testing.T) {
	for _, sign := range []string{"vertices.count.label=Global Committer", "vertices.count.inputs.kafka.partition=custom"} {
		report := search(t, request(t, builtin("restart-loop", sign, unaligned+"=true"), verdict.Goals{}, "vertices", "segment-size"))
		if a := first(t, report); a.Set[unaligned] != "false" || len(a.Warnings) > 0 {
			t.Error(printed(report))
		}
		says(t, report, "Verdict: problems - The use of unaligned checkpoints is refused")
	}
	forced := builtin("restart-loop", "vertices.count.inputs.kafka.partition=custom", unaligned+"=true", "execution.checkpointing.unaligned.forced=true")
	says(t, search(t, request(t, forced, verdict.Goals{})), "1. Change nothing Warning:", "rescale only from a savepoint")
}

func TestATransactionThatIsTooLongAlreadyIsNotMadeLonger(t *testing.T) {
	source := file(t, "long-recovery", noFlusher, "duration=3h", "vertices.call-api.label=KafkaSink", "vertices.call-api.cost=300ms",
		"execution.checkpointing.interval=20min", timeout+"=10min")
	report := search(t, request(t, source, verdict.Goals{}, "vertices", "taskmanager", "unaligned"))
	if offers(report, timeout) && len(report.Advice) > 0 {
		t.Error(printed(report))
	}
	says(t, report, "Not offered: a checkpoint that takes up its timeout of 30 min")
}

func TestARestoreThatOutlastsTheGapIsSaidAndRanksLast(t *testing.T) {
	source := file(t, "long-recovery", noFlusher, "vertices.call-api.label=KafkaSink", timeout+"=15min", "duration=1h", tolerable+"=100")
	report := search(t, request(t, source, verdict.Goals{}, "vertices", "segment-size", "timeout", "aligned-timeout", "target"))
	if a := first(t, report); *a.Figures.Recovery > 15*minute {
		t.Error(printed(report))
	}
	patient := file(t, "long-recovery", noFlusher, "vertices.call-api.label=KafkaSink", timeout+"=2h", unaligned+"=true")
	says(t, search(t, request(t, patient, verdict.Goals{})), "Warning: after a failure, checkpoints may wait", "Warning: a transaction that is open for 1")
}

func TestAnExpiryIsTheCauseOfTheSilenceAfterIt(t *testing.T) {
	for _, source := range []runs.Source{
		builtin("restart-loop", "restart-strategy.type=none"),
		file(t, "cdc-snapshot", noFlusher, "execution.checkpointing.interval=1min", "vertices.mysql.stalls=[{at: 40min, for: 17min}]"),
	} {
		if report := search(t, request(t, source, verdict.Goals{}, "vertices", "taskmanager", "execution")); !strings.Contains(report.Why, "expired after") {
			t.Error(report.Why)
		}
	}
}

func TestAnAnswerLeavesAWorkingJob(t *testing.T) {
	source := file(t, "starved", noFlusher)
	report := search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned", "vertices"))
	a := first(t, report)
	if f := follow(t, source, a.Set, 99); f.Failed > 0 || f.Throughput < 85 || len(a.Warnings) > 0 {
		t.Errorf("%v gives %+v", a.Set, f)
	}
	says(t, report, "Do not just raise the checkpoint timeout")

	t.Run("or is only the nearest miss", func(t *testing.T) {
		report := search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned", "vertices", "pause", "interval"))
		if len(report.Advice) > 0 {
			t.Error(printed(report))
		}
		says(t, report, "to 10 min Still, the job falls ever further behind", "a shorter sync phase: vertices.writer.sync at 150 s instead of 300 s")
	})
	t.Run("also when the job as it is meets the goal", func(t *testing.T) {
		report := search(t, request(t, file(t, "starved", noFlusher, timeout+"=10min"), verdict.Goals{}, "taskmanager", "unaligned", "vertices"))
		if a := first(t, report); len(a.Set) != 1 || a.Figures.Throughput < 85 || len(report.Findings) != 1 {
			t.Error(printed(report))
		}
	})
}

func TestALongRecoveryIsMeasuredToItsEnd(t *testing.T) {
	source, others := file(t, "long-recovery"), []string{"taskmanager", "vertices", "timeout", "aligned-timeout"}
	report := search(t, request(t, source, verdict.Goals{Recovery: 90 * minute}, others...))
	if miss := report.NearestMiss; miss == nil || *miss.Figures.Recovery < 99*minute || miss.Figures.RecoveryCutShort {
		t.Fatal(printed(report))
	}
	says(t, report, "a checkpoint expires during the recovery")
	// With no goal for recovery, the restart loop after a restore is still a harm.
	says(t, search(t, request(t, source, verdict.Goals{}, others...)), "restarts again and again", "Warning: after a restore, checkpoints expire")
}

func TestOneVeryLongCheckpointIsInThePrice(t *testing.T) {
	effort.Slow(t)
	r := request(t, file(t, "two-hour-timeout", noFlusher), verdict.Goals{}, "taskmanager", "vertices", "aligned-timeout")
	report := search(t, r)
	if len(report.Advice) > 0 || report.Now.Gap < 70*minute {
		t.Error(printed(report))
	}
	says(t, report, "Kafka drops a transaction", "fewer timers in each window")

	r.Goals.Gap, r.AllowHazards = 180*minute, true
	if a := first(t, search(t, r)); a.Set[timeout] != "2h" || a.Figures.Longest < 69*minute || len(a.Warnings) != 1 {
		t.Errorf("%+v", a)
	}
}

func TestALongTimeWithoutACheckpointIsAMiss(t *testing.T) {
	report := search(t, request(t, file(t, "cdc-snapshot", noFlusher), verdict.Goals{}, "taskmanager"))
	if len(report.Advice) > 0 || len(report.NearestMiss.Set) > 0 || report.Goals.Gap != 15*minute {
		t.Error(printed(report))
	}
	says(t, report, "No checkpoint could start for 4", "shorter stalls", "--max-gap")

	t.Run("that a shorter interval can mend", func(t *testing.T) {
		a := first(t, search(t, request(t, builtin("healthy"), verdict.Goals{Gap: 3000}, "taskmanager")))
		if a.Set["execution.checkpointing.interval"] != "2s" || a.Figures.Gap > 3000 {
			t.Errorf("%+v", a)
		}
	})
	t.Run("unless the job's own interval is that long", func(t *testing.T) {
		source := file(t, "cdc-snapshot", noFlusher, "vertices.mysql.stalls=null", "execution.checkpointing.interval=20min")
		if report := search(t, request(t, source, verdict.Goals{})); report.Goals.Gap != 40*minute || len(first(t, report).Set) > 0 {
			t.Error(printed(report))
		}
	})
}

func TestACheckpointThatOutlastsTheRunIsFollowedToItsEnd(t *testing.T) {
	source := builtin("healthy", "duration=60s", "vertices.count.stalls=[{at: 52s, for: 30s}]")
	if now := search(t, request(t, source, verdict.Goals{}, "taskmanager", "vertices")).Now; now.Longest < 24_000 || now.Longest > 30_100 {
		t.Errorf("%+v", now)
	}
}

func TestARunThatIsTooShortToJudgeGoesOn(t *testing.T) {
	source := file(t, "starved", noFlusher, "duration=7min")
	if a := first(t, search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned", "vertices"))); a.Figures.Measured < 3 || a.Figures.Simulated < 30*minute {
		t.Errorf("%+v", a)
	}
}

func TestAGapThatOutlastsTheRunIsFollowedToItsEnd(t *testing.T) {
	// The restore of 2 subtasks reads 10 MiB/s each, and no checkpoint starts meanwhile.
	restoring := func(state string) *advise.Report {
		source := builtin("healthy", "duration=60s", "failures=[{at: 45s}]", "cluster.storage.bandwidth=10mb/s", "vertices.count.parallelism=2",
			"execution.checkpointing.incremental=true", "vertices.count.state={total: "+state+", changed: 1kb/s}")
		return search(t, request(t, source, verdict.Goals{}, "taskmanager", "vertices", "execution"))
	}
	if report := restoring("600mb"); len(report.Advice) == 0 || report.Now.GapCutShort || report.Now.Gap < 30_000 {
		t.Error(printed(report))
	}
	if report := restoring("60gb"); len(report.Advice) > 0 || report.Now.Gap < 50*minute {
		t.Error(printed(report))
	}
}

func TestLinesAreForTheJobsVersion(t *testing.T) {
	effort.Slow(t)
	report := search(t, request(t, file(t, "flink-1.11"), verdict.Goals{}))
	if offers(report, debloat) || offers(report, unaligned) || slices.ContainsFunc(report.Advice, func(a advise.Advice) bool { return a.Paste != "" }) {
		t.Error(printed(report))
	}
	says(t, report, "the oldest supported version is 1.15")

	for version, key := range map[string]string{"1.18": "state.backend.incremental", "2.2": "execution.checkpointing.incremental"} {
		report := search(t, request(t, builtin("incremental-state", "flink-version='"+version+"'"), verdict.Goals{Duration: 5000}, "taskmanager", "vertices"))
		if a := first(t, report); a.Set[key] != "true" || !strings.HasSuffix(a.Paste, "\n"+key+": true\n") {
			t.Errorf("Flink %s: %s", version, printed(report))
		}
	}
	onlyATimeoutHelps := request(t, builtin("slow-keyed", "flink-version='1.15'"), verdict.Goals{Duration: 2000, Size: 500 * model.KiB}, "taskmanager", "vertices")
	if report := search(t, onlyATimeoutHelps); offers(report, aligning) {
		t.Errorf("Flink 1.15 does not always obey the aligned timeout: %s", printed(report))
	}
	says(t, search(t, request(t, builtin("incremental-state"), verdict.Goals{Duration: 5000}, "taskmanager", "vertices")), "The lines are for Flink 2.3")
}

func TestNoAnswerIsOneThatFlinkRefuses(t *testing.T) {
	// Flink refuses an interval that is longer than the one for a backlog.
	source := file(t, "slow-commit", "execution.checkpointing.interval-during-backlog=3s")
	if report := search(t, request(t, source, verdict.Goals{Duration: 500}, "taskmanager", "vertices")); offers(report, "execution.checkpointing.interval") {
		t.Error(printed(report))
	}
}

func TestAnAnswerIsCheckedUnderTheImportsDoubts(t *testing.T) {
	source := builtin("slow-keyed")
	source.Data = append([]byte("# unsure: A sync phase fits as well\n#   about: unaligned\n#   or: vertices.count-per-key.sync=2s\n"), source.Data...)
	report := search(t, request(t, source, verdict.Goals{Duration: 1500}, "vertices", "segment-size"))
	if len(report.Advice) != 2 || report.Advice[0].Set[debloat] == "" || report.Advice[1].Robust {
		t.Fatal(printed(report))
	}
	says(t, report, "unsure here: A sync phase fits as well. Does not hold with vertices.count-per-key.sync=2s: the p90 duration is 2")

	// A nearest miss has the doubt too.
	reversed := builtin("slow-sync")
	reversed.Data = append([]byte("# unsure: The sync phase may be short\n#   about: unaligned\n#   or: vertices.*.sync=0s\n"), reversed.Data...)
	reversed.Options.Set = []string{"vertices.buffer.cost=1ms"}
	says(t, search(t, request(t, reversed, verdict.Goals{Duration: 300}, "vertices", "taskmanager", "interval", "pause")), "Nearest miss", "The sync phase may be short.")

	source.Options.Set = []string{"vertices.count-per-key.sync=0s"}
	if text := printed(search(t, request(t, source, verdict.Goals{Duration: 1500}, "vertices", "taskmanager"))); strings.Contains(text, "unsure") {
		t.Errorf("the command line settles the doubt: %s", text)
	}
}

func TestAJobThatIsNotKnownToBeWellIsNotToldToChangeNothing(t *testing.T) {
	source := builtin("healthy")
	source.Data = append([]byte("# unsure: It disagrees with the job\n"), source.Data...)
	report := search(t, request(t, source, verdict.Goals{}))
	if report.Status != verdict.Unknown || len(report.Advice) > 0 || strings.Contains(printed(report), "Change nothing") {
		t.Error(printed(report))
	}
	says(t, report, "disagrees")
}

func TestAnInterruptedSearchReportsWhatItHas(t *testing.T) {
	effort.Slow(t)
	unchecked := false
	for calls := int64(1); ; calls += 1 + calls/4 {
		ctx, cancel := context.WithCancel(t.Context())
		r := request(t, builtin("restart-loop"), verdict.Goals{}, "vertices", "taskmanager")
		var seen atomic.Int64
		r.Options = runs.Options{Jobs: 1, Progress: func(int, int, float64) {
			if seen.Add(1) == calls {
				cancel()
			}
		}}
		report, err := advise.Search(ctx, r)
		cancel()
		if err == nil {
			break
		}
		if !errors.Is(err, context.Canceled) || report != nil && (!report.Interrupted || report.Exhausted) {
			t.Fatalf("after %d calls: %v, %+v", calls, err, report)
		}
		if report != nil {
			says(t, report, "interrupted")
			unchecked = unchecked || len(report.Advice) > 0 && !report.Advice[0].Holds && strings.Contains(printed(report), "has not been checked")
		}
	}
	if !unchecked {
		t.Error("no interrupted search gave an answer that it had not yet checked")
	}
}

// BenchmarkSlowSearch is a job for which nothing meets the goal, and whose trials are much work.
func BenchmarkSlowSearch(b *testing.B) {
	for b.Loop() {
		search(b, request(b, file(b, "slow-search"), verdict.Goals{Duration: 500}))
	}
}
