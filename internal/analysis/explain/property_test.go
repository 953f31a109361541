package explain_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may choose another
	os.Exit(m.Run())
}

type policyFunc func(barrier.Event)

func (f policyFunc) Handle(e barrier.Event) { f(e) }

var deaf = barrier.Spec{Name: "deaf", New: func(barrier.Subtask) barrier.Policy { return policyFunc(func(barrier.Event) {}) }}

// hesitant is aligned, but its sources act on a trigger only after a timer.
var hesitant = barrier.Spec{Name: "hesitant", New: func(s barrier.Subtask) barrier.Policy {
	aligned := barrier.Aligned().New(s)
	var triggers []barrier.Event
	return policyFunc(func(e barrier.Event) {
		switch e.Kind {
		case barrier.Trigger:
			triggers = append(triggers, e)
			s.After(70*time.Millisecond, 0)
		case barrier.Timer:
			e, triggers = triggers[0], triggers[1:]
			fallthrough
		default:
			aligned.Handle(e)
		}
	})
}}

// hasty is the timeout policy, but overtakes a long output queue at once.
var hasty = barrier.Spec{Name: "hasty", Persists: true, New: func(s barrier.Subtask) barrier.Policy {
	timeout := barrier.Timeout().New(s)
	return policyFunc(func(e barrier.Event) {
		for out := range s.Outputs() {
			if e.Kind == barrier.SyncDone && s.OutputBytes(out) > 10_000 {
				s.Overtake(out, e.Checkpoint.ID)
			}
		}
		timeout.Handle(e)
	})
}}

func TestThePathAgreesWithTheResult(t *testing.T) {
	seen := map[string]bool{}
	check := func(rt rapid.TB, job model.Job) {
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		all, err := explain.Checkpoints(t.Context(), job, result, result.Checkpoints, model.Options{})
		if err != nil {
			rt.Fatal(err)
		}
		for i, e := range all {
			c := result.Checkpoints[i]
			checkSteps(rt, job, c, e)
			checkRecovery(rt, result, c, e)
			checkDeadlock(rt, result, c, e)
			checkMishaps(rt, job, c, e)
			seen[string(e.Cause)] = true
			if c.Status == model.Completed {
				checkAgainstSubtasks(rt, c, e)
			}
			seen[string(c.FailureReason)], seen[string(c.Type)] = true, true
		}
	}
	// Few random jobs have these causes.
	check(t, fromFile(t, "after-restore"))
	check(t, fromFile(t, "deadlock"))
	check(t, fromPath(t, "testdata/calm.yaml", "execution.checkpointing.storage=jobmanager", "vertices.count.state=60mb"))
	check(t, fromPath(t, "testdata/calm.yaml", "failures=[{at: 30s, taskmanager: 1, silent-for: 30s}]"))
	rapid.Check(t, func(rt *rapid.T) {
		job := randomjob.Draw(rt)
		job.Policy = rapid.SampledFrom([]barrier.Spec{{}, {}, {}, {}, hesitant, hasty, deaf}).Draw(rt, "policy")
		if rapid.Bool().Draw(rt, "restore in-flight data") {
			c := &job.Checkpointing
			c.Mode, c.Unaligned, c.MaxConcurrent, c.Interval, c.Timeout = model.ExactlyOnce, true, 1, 100*time.Millisecond, time.Minute
			job.Failures = []model.Failure{{At: time.Second}}
		}
		if job.Policy.Persists {
			job.Checkpointing.MaxConcurrent = 1
		}
		check(rt, job)
	})
	for _, want := range []string{"", "expired", "job-failed", "run-ended", "savepoint", string(explain.Recovery), string(explain.Deadlock),
		"too-large", "trigger-failed", string(explain.LostTaskManager)} {
		if !seen[want] && !t.Failed() {
			t.Errorf("no checkpoint was %q", want)
		}
	}
}

func checkSteps(t rapid.TB, job model.Job, c model.Checkpoint, e *explain.Explanation) {
	var sum time.Duration
	for _, s := range e.Steps {
		if s.Start.Duration() != sum || s.Duration <= 0 || s.Cause.Title() == "" || s.Why == "" {
			t.Fatalf("checkpoint %d: after %v comes %+v", c.ID, sum, s)
		}
		sum += s.Duration.Duration()
		// Flink's policies never dawdle, so such a step is a wait that was not traced.
		if s.Cause == explain.Policy && job.Policy.New == nil && c.Status == model.Completed {
			t.Fatalf("checkpoint %d: %+v", c.ID, s)
		}
		if err := addsUp(s); err != nil {
			t.Fatalf("checkpoint %d: %v: %s", c.ID, err, s.Why)
		}
		for _, slip := range []string{"%!", "NaN", "Inf", " -"} {
			if strings.Contains(s.Why+e.Summary+strings.Join(e.Notes, ""), slip) {
				t.Fatalf("checkpoint %d: %q, %q, %q", c.ID, s.Why, e.Summary, e.Notes)
			}
		}
	}
	if err := fitsItsWhole(e); err != nil {
		t.Fatalf("%v: %s", err, e.Summary)
	}
	if sum != c.Duration.Duration() {
		t.Fatalf("checkpoint %d took %v, and its steps %v: %+v", c.ID, c.Duration.Duration(), sum, e.Steps)
	}
}

// checkAgainstSubtasks holds the path to the figures that the tasks measured themselves.
func checkAgainstSubtasks(t rapid.TB, c model.Checkpoint, e *explain.Explanation) {
	of := func(s explain.Step) model.Subtask {
		return c.Subtasks[slices.IndexFunc(c.Subtasks, func(sub model.Subtask) bool { return fmt.Sprintf("%s[%d]", sub.Vertex, sub.Index) == s.Subtask })]
	}
	near := func(a, b model.Millis) bool { return max(a-b, b-a) < 0.0025 }
	if last := e.Steps[len(e.Steps)-1]; of(last).EndToEnd != c.Duration {
		t.Fatalf("checkpoint %d: %s was not the last to acknowledge", c.ID, last.Subtask)
	}
	for _, s := range e.Steps {
		sub := of(s)
		if s.Phase == explain.PhaseSync && !(near(s.Start, sub.SyncStart) && near(s.Duration, sub.Sync)) ||
			s.Phase == explain.PhaseAck && !near(s.Start, sub.SyncStart+sub.Sync+sub.Async) {
			t.Fatalf("checkpoint %d: %+v does not fit %+v", c.ID, s, sub)
		}
	}
	var persisted model.Bytes
	for _, p := range e.Persisted {
		persisted += p.InputBytes + p.OutputBytes
	}
	if persisted != c.PersistedBytes {
		t.Fatalf("checkpoint %d persisted %d bytes, not %d", c.ID, c.PersistedBytes, persisted)
	}
}

// checkDeadlock fails if a checkpoint completes after a deadlock, with no restart between.
func checkDeadlock(t rapid.TB, result *model.Result, c model.Checkpoint, e *explain.Explanation) {
	if e.Cause != explain.Deadlock {
		return
	}
	for _, later := range result.Checkpoints[c.ID:] {
		restarted := slices.ContainsFunc(result.Restarts, func(r model.Restart) bool { return r.At >= c.Trigger && r.At <= later.Trigger })
		if later.Status == model.Completed && !restarted {
			t.Fatalf("checkpoint %d completed after: %s", later.ID, e.Summary)
		}
	}
}
