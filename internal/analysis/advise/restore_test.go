package advise_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/scenarios"
)

// onlyTheJob forbids all of Flink's options.
var onlyTheJob = []string{"execution", "taskmanager", "table"}

func withheldFor(t *testing.T, r *advise.Report, reason string) advise.Withheld {
	t.Helper()
	i := slices.IndexFunc(r.Withheld, func(w advise.Withheld) bool { return strings.Contains(w.Reason, reason) })
	if i < 0 {
		t.Fatalf("nothing is withheld for %q: %s", reason, printed(r))
	}
	return r.Withheld[i]
}

func hasLine(t *testing.T, lines []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), part) {
		t.Errorf("%q is not in %q", part, lines)
	}
}

// expectNoProblem loads the job with an answer, as a user would with --set.
func expectNoProblem(t *testing.T, source runs.Source, a advise.Advice) {
	t.Helper()
	scenario, err := source.Load(a.Overrides()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range hazard.Find(scenario.Variants[0].Job, scenario.Variants[0].Config) {
		if h.Bearing != hazard.Caveat {
			t.Errorf("%v leaves: %s", a.Set, h)
		}
	}
}

func TestStateTooLargeForTheJobManagerGetsADirectory(t *testing.T) {
	source := file(t, "harm/jm-storage")
	a := first(t, search(t, request(t, source, verdict.Goals{})))
	if len(a.Set) != 2 || a.Set["execution.checkpointing.storage"] != "filesystem" || !strings.Contains(a.Paste, "execution.checkpointing.dir: s3://<your-bucket>/") {
		t.Fatalf("%+v", a)
	}
	hasLine(t, a.Caveats, "yours to choose")
	expectNoProblem(t, source, a)
}

func TestTooFewBuffersGetMoreNetworkMemory(t *testing.T) {
	source := file(t, "harm/network-memory")
	a := first(t, search(t, request(t, source, verdict.Goals{})))
	if a.Set["taskmanager.memory.network.min"] != "192mb" {
		t.Errorf("%+v", a)
	}
	expectNoProblem(t, source, a)
}

func TestMoreSubtasksComeWithTheBuffersThatTheyNeed(t *testing.T) {
	source := file(t, "harm/key-groups-advise", "cluster.taskmanagers=1", "taskmanager.memory.network.min=2mb", "taskmanager.memory.network.max=2mb")
	a := first(t, search(t, request(t, source, verdict.Goals{Duration: 1000}, "execution", "segment-size", "debloating")))
	if a.Set["vertices.count.parallelism"] != "32" || a.Set["taskmanager.memory.network.max"] != "64mb" {
		t.Errorf("%+v", a)
	}
	expectNoProblem(t, source, a)

	report := search(t, request(t, source, verdict.Goals{Duration: 1000}, onlyTheJob...))
	if withheldFor(t, report, "network buffers").Allowable || offers(report, "vertices.count.parallelism") && len(report.Advice) > 0 {
		t.Error(printed(report))
	}
}

func TestParallelismDividesTheKeyGroups(t *testing.T) {
	source := file(t, "harm/key-groups-advise")
	a := first(t, search(t, request(t, source, verdict.Goals{Duration: 1000}, onlyTheJob...)))
	if f := follow(t, source, a.Set, 99); a.Set["vertices.count.parallelism"] != "32" || f.Duration.P90 > 1000 {
		t.Errorf("%v gives %+v", a.Set, f.Duration)
	}
}

func TestParallelismStaysWithinTheKeyGroups(t *testing.T) {
	effort.Slow(t)
	const key = "vertices.count.parallelism"
	goals := verdict.Goals{Duration: 1500}
	if a := first(t, search(t, request(t, file(t, "harm/grown", "duration=30s"), goals, onlyTheJob...))); a.Set[key] != "128" {
		t.Errorf("%v", a.Set)
	}
	for set, reason := range map[string]string{"vertices.count.max-parallelism=12": "it has 12 key groups", "vertices.count.max-parallelism=null": "may have only 128"} {
		report := search(t, request(t, file(t, "harm/key-groups-advise", "pipeline.max-parallelism=null", "vertices.kafka.rate=200", "vertices.count.cost=1s", set), goals, onlyTheJob...))
		if w := withheldFor(t, report, reason); len(report.Advice) > 0 || w.Allowable != strings.Contains(reason, "may") {
			t.Error(printed(report))
		}
	}
}

func TestParallelismChainsNoOperators(t *testing.T) {
	// It takes over 4 subtasks, so that twice as many again would be the source's 8.
	report := search(t, request(t, file(t, "harm/chains", "vertices.enrich.parallelism=4", "vertices.enrich.cost=2ms"), verdict.Goals{Duration: 1000}, onlyTheJob...))
	if n, _ := strconv.Atoi(first(t, report).Set["vertices.enrich.parallelism"]); n <= 4 || n == 8 {
		t.Error(printed(report))
	}
}

func TestParallelismReachesWhatTheJobNeeds(t *testing.T) {
	const source = "duration: 3min\nconfig: {execution.checkpointing.interval: 10s}\nvertices:\n- {name: log, rate: 200, record-size: 1kb}\n"
	const behindLog = ", inputs: [{from: log, partition: hash}]}\n"
	for name, vertices := range map[string]string{
		"twenty times": "- {name: a, cost: 100ms" + behindLog,
		"calls":        "- {name: a, async: {capacity: 2, latency: 200ms}" + behindLog,
		"batches":      "- {name: a, batch: {size: 10, cost: 60ms}" + behindLog,
		"sync phase":   "- {name: a, sync-per-record: 15ms" + behindLog,
		"two vertices": "- {name: a, cost: 50ms" + behindLog + "- {name: b, cost: 15ms, inputs: [{from: a, partition: rebalance}]}",
	} {
		t.Run(name, func(t *testing.T) {
			job := runs.Source{File: scenarios.File{Name: "job", Data: []byte(source + vertices)}}
			a := first(t, search(t, request(t, job, verdict.Goals{Duration: 5000}, append(onlyTheJob, "capacity", "size")...)))
			if f := follow(t, job, a.Set, 99); f.Throughput < 195 || f.Failed > 0 {
				t.Errorf("%v gives %+v", a.Set, f)
			}
		})
	}
}

func TestNoTimeoutOutlastsATransaction(t *testing.T) {
	for _, guarantee := range []string{"null", "exactly-once"} {
		source := file(t, "harm/kafka-upload", noFlusher, "vertices.enrich.delivery-guarantee="+guarantee)
		report := search(t, request(t, source, verdict.Goals{}, "vertices", "taskmanager", "unaligned"))
		if withheldFor(t, report, "open for 16 min"); offers(report, timeout) {
			t.Error(printed(report))
		}
	}
	source := file(t, "harm/kafka-upload", noFlusher, "vertices.enrich.delivery-guarantee=at-least-once")
	if a := first(t, search(t, request(t, source, verdict.Goals{}, "vertices", "taskmanager", "unaligned"))); a.Set[timeout] == "" || len(a.Warnings) > 0 {
		t.Errorf("%+v", a)
	}
}

func TestAnAnswerSaysHowLongATransactionMustLast(t *testing.T) {
	source := file(t, "harm/kafka-advice")
	hasLine(t, first(t, search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned"))).Caveats, "transaction.timeout.ms of over 140 s") // two checkpoints of 70 s

	script, err := os.ReadFile("../testdata/harm/kafka-transaction.sql")
	if err != nil {
		t.Fatal(err)
	}
	source.Options.FlinkConf = &scenarios.File{Name: "job.sql", Data: script}
	if report := search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned", "vertices")); offers(report, timeout) {
		t.Error(printed(report))
	}
	a := first(t, search(t, request(t, source, verdict.Goals{}, "taskmanager", "unaligned")))
	if a.Set[timeout] == "" || !strings.Contains(a.Paste, "set transaction.timeout.ms of the exactly-once Kafka sink in out_ticks to") {
		t.Errorf("%+v", a)
	}
	expectNoProblem(t, source, a)
}

func TestAnIntervalPastTheTransactionTimeoutIsShortened(t *testing.T) {
	source := file(t, "harm/kafka-advice", "vertices.out_ticks.sync=0s", "vertices.out_ticks.transaction-timeout=1min", "execution.checkpointing.interval=3min")
	if a := first(t, search(t, request(t, source, verdict.Goals{}, "taskmanager"))); len(a.Set) != 1 || a.Set["execution.checkpointing.interval"] != "30s" {
		t.Errorf("%+v", a)
	}
}

func TestNoRescaleFromACheckpointThatFlinkCannotRescale(t *testing.T) {
	report := search(t, request(t, file(t, "harm/rescale-mixed"), verdict.Goals{}, "taskmanager"))
	if withheldFor(t, report, "FLINK-38267"); offers(report, unaligned) {
		t.Error(printed(report))
	}
	if report := search(t, request(t, file(t, "harm/rescale-mixed", "flink-version=2.2.0"), verdict.Goals{}, "taskmanager")); !offers(report, unaligned) {
		t.Error(printed(report))
	}
	byHand := file(t, "harm/rescale-mixed", unaligned+"=true", "job.autoscaler.enabled=false", "jobmanager.scheduler=default", "vertices.events.rate=15")
	report = search(t, request(t, byHand, verdict.Goals{Duration: 20}, onlyTheJob...))
	if withheldFor(t, report, "rescale only from a savepoint"); offers(report, "vertices.score.parallelism") {
		t.Error(printed(report))
	}
}

func TestNoRebalanceWhereKeysMayMatter(t *testing.T) {
	const skewed = "duration: 1min\nconfig: {execution.checkpointing.interval: 10s}\nvertices:\n- {name: log, parallelism: 2, rate: 3000}\n" +
		"- name: work\n  parallelism: 4\n  cost: 1ms\n  inputs: [{from: log, partition: hash, weights: [5, 1, 1, 1]}]\n"
	const next = "- {name: next, inputs: [{from: work, partition: hash}]}\n"
	for text, want := range map[string]bool{
		skewed + next: true,
		skewed:        false, // it is the sink
		skewed + "- {name: next, parallelism: 4, inputs: [{from: work, partition: forward}]}": false,
		skewed + "  label: Calc[4]\n" + next:                                                  false,
		skewed + "  label: JdbcWriter\n" + next:                                               false,
		skewed + "  label: KeyedProcess\n" + next:                                             false,
		skewed + "  label: order_dedup\n" + next:                                              false,
		skewed + "  label: parse-account\n" + next:                                            true,
		skewed + "  state: 0b # unknown: no subtask acknowledged\n" + next:                    false,
	} {
		source := runs.Source{File: scenarios.File{Name: "job", Data: []byte(text)}}
		report := search(t, request(t, source, verdict.Goals{Duration: 500}, append(onlyTheJob, "parallelism")...))
		if offers(report, "vertices.work.inputs.log.partition") != want {
			t.Errorf("%s%s", text, printed(report))
		}
	}
	if report := search(t, request(t, file(t, "harm/sql-upserts"), verdict.Goals{Duration: 500}, onlyTheJob...)); offers(report, "vertices.mysql.inputs.orders.partition") {
		t.Error(printed(report))
	}
}

func TestInterruptibleTimersComeWithAWarning(t *testing.T) {
	hasLine(t, first(t, search(t, request(t, file(t, "harm/timers"), verdict.Goals{Duration: 300}, "taskmanager", "vertices"))).Warnings, "FLINK-39481")
}

func TestUnalignedCheckpointsComeWithAWordOnUpgrades(t *testing.T) {
	a := first(t, search(t, request(t, builtin("slow-keyed"), verdict.Goals{Duration: 500}, "taskmanager", "vertices")))
	hasLine(t, a.Caveats, "only from a savepoint, not by upgradeMode: last-state")
	for _, caveat := range a.Caveats {
		if len(caveat) > 100 {
			t.Errorf("this is no short line: %s", caveat)
		}
	}
}

func TestADeadlockIsMendedByAlignedCheckpoints(t *testing.T) {
	report := search(t, request(t, file(t, "deadlock", "duration=1min", timeout+"=10s"), verdict.Goals{}, "taskmanager", "vertices", "timeout", "interval", "pause", "tolerable-failed-checkpoints", "max-subtasks-per-channel-state-file"))
	if first(t, report).Set[unaligned] != "false" || offers(report, aligning) {
		t.Error(printed(report))
	}
}

func TestARescaleEdgeIsRebalancedButNotIntoASink(t *testing.T) {
	const job = "duration: 1min\nconfig: {execution.checkpointing.interval: 10s}\nvertices:\n- {name: log, record-size: 1kb}\n" +
		"- {name: work, parallelism: 2, cost: 2ms, inputs: [{from: log, partition: rescale}]}\n"
	for text, want := range map[string]bool{
		job: false,
		job + "- {name: out, inputs: [{from: work, partition: hash}]}":                        true,
		job + "- {name: out, parallelism: 2, inputs: [{from: work, partition: forward}]}":     true,
		job + "- {name: upserts, parallelism: 2, inputs: [{from: work, partition: forward}]}": false,
	} {
		source := runs.Source{File: scenarios.File{Name: "job", Data: []byte(text)}}
		report := search(t, request(t, source, verdict.Goals{Duration: 100}, "taskmanager", "parallelism"))
		if offers(report, "vertices.work.inputs.log.partition") != want {
			t.Error(printed(report))
		}
	}
}

func TestWideningAForwardChainIsPlain(t *testing.T) {
	effort.Slow(t)
	const chain = "duration: 3min\nconfig: {execution.checkpointing.interval: 10s}\nvertices:\n- {name: log, parallelism: 2, splits: 2, rate: 500, record-size: 1kb}\n" +
		"- {name: work, parallelism: 2, cost: 6ms, inputs: [{from: log, partition: forward}]}\n- {name: out, parallelism: 2, inputs: [{from: work, partition: forward}]}"
	for splits, title := range map[string]string{
		"2": "Raise the parallelism of work to 4, and with it that of out; rebalance the input of work",
		"8": "Raise the parallelism of work to 4, and with it that of log, out",
	} {
		job := runs.Source{File: scenarios.File{Name: "job", Data: []byte(strings.Replace(chain, "splits: 2", "splits: "+splits, 1))}}
		if a := first(t, search(t, request(t, job, verdict.Goals{}))); a.Title != title || len(a.Set) != 3 {
			t.Errorf("%s splits: %s, by %v", splits, a.Title, a.Set)
		}
	}
}
