package explain_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
)

func expectWords(t *testing.T, e *explain.Explanation, phrases ...string) {
	t.Helper()
	text := e.Summary + " " + strings.Join(e.Notes, " ")
	for _, phrase := range phrases {
		if unwanted, not := strings.CutPrefix(phrase, "not "); strings.Contains(text, unwanted) == not {
			t.Errorf("want %q: %s", phrase, text)
		}
	}
}

func TestWhatIsScheduledIsNotHidden(t *testing.T) {
	const calm = "vertices.kafka.backlog=null "
	for sets, phrases := range map[string][]string{
		"seed=1": {"Checkpoint 1 took 17 s", "the backlog that kafka starts with", "p90 after the warm-up"},
		calm + "vertices.sink.stalls=[{at:_1min,for:_50s}]":                                                      {"stalled", "stalling of sink from 60 s"},
		calm + "vertices.kafka.rate=[{at:_0s,rate:_100},{at:_1min,rate:_400},{at:_2min,rate:_100}]":              {"queued barrier", "the rate of"},
		calm + "failures=[{at:_1min}] restart-strategy.type=fixed-delay restart-strategy.fixed-delay.delay=1min": {"queued barrier", "the failure at 60 s"},
		calm + "vertices.sink.stalls=[{at:_1min,for:_10ms}]":                                                     {"not far slower"},
	} {
		set := strings.Fields(sets)
		for i := range set {
			set[i] = strings.ReplaceAll(set[i], "_", " ")
		}
		expectWords(t, explainChosen(t, fromFile(t, "warm-up", set...)), phrases...)
	}
}

func TestASlowSavepointIsNamed(t *testing.T) {
	expectWords(t, explainChosen(t, fromFile(t, "slow-savepoint")), "Savepoint 21 took 11 min", "of 221 ms", "writes all the state")
	expectWords(t, explainChosen(t, fromFile(t, "slow-savepoint", "duration=25min")), "Savepoint 21 was still in progress")
	expectWords(t, explainChosen(t, fromFile(t, "slow-savepoint", "vertices.offers.stalls=[{at: 1min, for: 15min}]")), "stalled", "Savepoint")
	expectWords(t, explainChosen(t, fromFile(t, "slow-savepoint", "vertices.joins.state.total=10mb")), "not Savepoint")
}

func TestADeadlockIsNamed(t *testing.T) {
	for _, sets := range []string{
		"seed=1",
		"execution.checkpointing.tolerable-failed-checkpoints=0",
		"execution.checkpointing.timeout=1h",
		"execution.checkpointing.aligned-checkpoint-timeout=10ms",
		"cluster.taskmanagers=2 vertices.sink.inputs.join.partition=rebalance",
		"vertices.orders.legacy=false vertices.orders.selectivity=2000",
	} {
		e := explainChosen(t, fromFile(t, "deadlock", strings.Fields(sets+" duration=3min")...))
		if e.Cause != explain.Deadlock {
			t.Errorf("%s: %s", sets, e.Summary)
		}
		expectWords(t, e, "waits for the barrier of orders[", "Unaligned checkpoints cause this deadlock, so turn them off", "not do not shorten")
	}
	job := fromFile(t, "deadlock", "duration=3min", "execution.checkpointing.unaligned.enabled=false", "execution.checkpointing.timeout=100ms")
	expectWords(t, explainChosen(t, job), "expired", "not deadlock")
}

func TestUnevenKeyGroupsAreNamed(t *testing.T) {
	job := builtin(t, "slow-keyed", "aligned", "vertices.count-per-key.inputs.datagen.weights=null", "vertices.count-per-key.max-parallelism=3")
	expectWords(t, explainChosen(t, job), "count-per-key[0] gets 67%", "2 subtasks do not divide 3 key groups")
}

func TestOnFlink115TheAlignedTimeoutIsNoCure(t *testing.T) {
	expectWords(t, explainChosen(t, fromFile(t, "switch-115")), "expired after 15 s (queued barrier)", "In Flink 1.15")
	expectWords(t, explainChosen(t, fromFile(t, "switch-115", "flink-version='1.16'")), "(aligned timeout)", "not 1.15")
}

// One record's 300 results take the sink 60 s, and the thread reads no barrier until they have left.
func TestBeforeFlink119DebloatingBlocksAFanOut(t *testing.T) {
	const debloat = "taskmanager.network.memory.buffer-debloat.enabled=true"
	job := fromFile(t, "debloat-fanout", debloat, "duration=20min", "warmup=10min")
	expectWords(t, explainChosen(t, job), "(blocked thread)", "Debloating can cause this")
	if usual, _ := explain.Usual(job, run(t, job)); usual.Duration < 55_000 || usual.Duration > 65_000 {
		t.Errorf("the usual checkpoint takes %v ms", usual.Duration)
	}
	expectWords(t, explainChosen(t, fromFile(t, "debloat-fanout", debloat, "flink-version='1.19'")), "(busy thread)", "not Debloating")
}
