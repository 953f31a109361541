package advise_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/scenarios"
)

func TestTheIntervalIsTheLeverOfARecovery(t *testing.T) {
	effort.Slow(t)
	source := file(t, "rewind")
	report := search(t, request(t, source, verdict.Goals{Recovery: 30_000}))
	answer := first(t, report)
	if got := follow(t, source, answer.Set, 77).Recovery.Slowest; !slices.Equal(keys(answer.Set), []string{interval}) || got.Total > 30_000 {
		t.Errorf("%v gives %+v", answer.Set, got)
	}
	says(t, report, "A failure can undo 10 min", "A killed TaskManager takes", "Storage requests a day")
}

func TestLocalRecoveryAndCapacityAreLeversToo(t *testing.T) {
	effort.Slow(t)
	slowRestore := file(t, "rewind", interval+"=10s", "duration=3min", "vertices.join.state={total: 4gb, changed: 1kb/s}",
		"execution.checkpointing.incremental=true", "cluster.storage.bandwidth=20mb/s")
	if report := search(t, request(t, slowRestore, verdict.Goals{Recovery: 40_000})); !offers(report, "execution.state-recovery.from-local") {
		t.Error(printed(report))
	}
	slowCatchUp := file(t, "rewind", interval+"=10s", "duration=3min", "vertices.kafka.rate=750")
	if report := search(t, request(t, slowCatchUp, verdict.Goals{Recovery: 20_000}, "interval")); !offers(report, "vertices.join.parallelism") {
		t.Error(printed(report))
	}
}

func TestALongerTimeoutIsNoAnswerToALongPause(t *testing.T) {
	if answer := first(t, search(t, request(t, file(t, "long-pause"), verdict.Goals{}))); answer.Set["heartbeat.timeout"] == "" {
		t.Errorf("got %v", answer.Set)
	}
}

func TestAnIdlePartitionGetsAnIdleTimeout(t *testing.T) {
	if report := search(t, request(t, file(t, "idle-split"), verdict.Goals{})); !offers(report, "vertices.kafka.idle-timeout") {
		t.Error(printed(report))
	}
}

func TestIncrementalCheckpointsPostponeTheTimeout(t *testing.T) {
	report := search(t, request(t, file(t, "growing", "vertices.join.state.changed=200kb/s"), verdict.Goals{}))
	if got := keys(first(t, report).Set); !slices.Equal(got, []string{"execution.checkpointing.incremental"}) {
		t.Errorf("got %v", got)
	}
	says(t, report, "in about 2.8 days")
}

func TestAJobThatGivesUpGetsAnotherRestartStrategy(t *testing.T) {
	job := file(t, "growing", "vertices.join.state.grows=0", "cluster.taskmanagers=2", "failures=[{at: 200s, taskmanager: 1}]", "restart-strategy.type=fixed-delay")
	if report := search(t, request(t, job, verdict.Goals{})); len(report.Advice) != 1 || !offers(report, "restart-strategy.type") {
		t.Error(printed(report))
	}
}

// The real job already checkpoints far less often than any interval that the run could try.
func TestAShortenedIntervalIsNotLengthened(t *testing.T) {
	const crowded = `
duration: 60s
config: {execution.checkpointing.interval: 2s}
vertices:
- {name: source, rate: 800}
- {name: count, cost: 1ms, sync: 1s, inputs: [{from: source, partition: rebalance}]}
`
	for fit, want := range map[string]bool{"": true, "fit: {shortened: {from: 10min, to: 2s}}": false} {
		source := runs.Source{File: scenarios.File{Name: "job", Data: []byte(crowded + fit)}}
		text := printed(search(t, request(t, source, verdict.Goals{})))
		if got := strings.Contains(text, interval+": ") || strings.Contains(text, "min-pause: "); got != want {
			t.Errorf("with %q, fewer checkpoints are advised: %v\n%s", fit, got, text)
		}
	}
}
