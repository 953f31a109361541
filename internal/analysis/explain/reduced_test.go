package explain_test

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/model"
)

func explainIn(t *testing.T, job model.Job, detail model.Detail) (model.Checkpoint, *explain.Explanation) {
	t.Helper()
	result, err := model.Run(t.Context(), job, model.Options{Detail: detail})
	if err != nil || result.Detail != detail {
		t.Fatalf("the run is not %s: %v", detail, err)
	}
	c, _ := explain.Choose(job, result)
	e, err := explain.Checkpoint(t.Context(), job, result, c, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c, e
}

func TestAReducedRunsPathAgreesWithItsResult(t *testing.T) {
	effort.Slow(t)
	for seed := range uint64(8) {
		job := randomjob.Wide(seed)
		job.Duration, job.Warmup, job.Checkpointing.Unaligned = min(job.Duration, 100*time.Second), 10*time.Second, seed%2 == 0
		c, e := explainIn(t, job, model.Reduced)
		checkSteps(t, job, c, e)
		if c.Status == model.Completed {
			checkAgainstSubtasks(t, c, e)
		}
	}
}

func TestAReducedRunIsExplainedAsTheFullOneIs(t *testing.T) {
	const unaligned = "execution.checkpointing.unaligned.enabled=true"
	straggler := "vertices.count.cost=[" + strings.Repeat("5ms, ", 40) + "15ms" + strings.Repeat(", 5ms", 7) + "]"
	persisted := func(e *explain.Explanation) (sum float64) {
		for _, p := range e.Persisted {
			sum += float64(p.InputBytes + p.OutputBytes)
		}
		return sum
	}
	for says, set := range map[string][]string{
		"count[40] is a straggler":     {straggler},
		"the 48 subtasks of count":     nil,
		"shares with 4 other subtasks": {unaligned},
		"expired after 500 ms":         {unaligned, "execution.checkpointing.timeout=500ms", "execution.checkpointing.tolerable-failed-checkpoints=9"},
	} {
		t.Run(says, func(t *testing.T) {
			job := fromFile(t, "wide", append(set, "duration=80s")...)
			_, full := explainIn(t, job, model.Full)
			_, reduced := explainIn(t, job, model.Reduced)
			text := reduced.Summary + strings.Join(reduced.Notes, " ")
			sameKind := reduced.Cause == full.Cause || reduced.Cause.Queued() && full.Cause.Queued()
			if !sameKind || !strings.Contains(text, says) || math.Abs(persisted(reduced)-persisted(full)) > 0.15*persisted(full) {
				t.Errorf("full: %s %v\nreduced: %s %v", full.Summary, full.Persisted, text, reduced.Persisted)
			}
		})
	}
}

// With two keys of equal weight, each of two subtasks has about half of the records,
// however many idle siblings they have.
func TestAHotSubtasksShareIsNotDilutedByIdleSiblings(t *testing.T) {
	job := fromFile(t, "wide", "duration=80s", "vertices.count.parallelism=1000", "vertices.count.cost=5ms",
		"vertices.kafka.parallelism=2", "vertices.kafka.rate=420", "vertices.count.inputs.kafka.keys={count: 2}")
	_, e := explainIn(t, job, model.Reduced)
	aboutHalf := regexp.MustCompile(`has processed (4[5-9]|5[0-5])% of the vertex's records`)
	if notes := strings.Join(e.Notes, " "); !aboutHalf.MatchString(notes) {
		t.Errorf("%s\n%s", e.Summary, notes)
	}
}

func TestTheWaitForTheSlowestSubtaskNamesItsCause(t *testing.T) {
	for want, set := range map[explain.Cause][]string{
		explain.LongRecord: {"vertices.count.cost=100ms", "vertices.count.cost-distribution=exponential"},
		explain.AsyncQueue: {"vertices.count.async={capacity: 2, latency: 200ms, spread: 2, ordered: true}"},
		explain.Flush:      {"vertices.count.batch={size: 1000, latency: 300ms, spread: 1}"},
	} {
		job := fromFile(t, "wide", append(set, "duration=80s", "vertices.kafka.rate=200", "vertices.count.parallelism=256",
			"vertices.count.state=0b", "execution.checkpointing.unaligned.enabled=true")...)
		c, e := explainIn(t, job, model.Reduced)
		checkSteps(t, job, c, e)
		if e.Cause != want {
			t.Errorf("the cause is %s, want %s: %s", e.Cause, want, e.Summary)
		}
	}
}
