package verdict

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/scenarios"
)

// pastOf has a checkpoint every 10 s for each outcome: a cause, or "" for one that completes in a second.
func pastOf(outcomes ...observed.Cause) *observed.History {
	h := &observed.History{State: observed.Running, Interval: 10 * time.Second}
	for i, cause := range outcomes {
		h.Until = start.Add(time.Duration(i) * h.Interval)
		h.Checkpoints = append(h.Checkpoints, observed.Checkpoint{ID: int64(i + 1), At: h.Until, Duration: time.Second, Size: 1000, Failure: cause})
	}
	return h
}

func with(h *observed.History, change func(*observed.History)) *observed.History {
	change(h)
	return h
}

func restarted(h *observed.History, second int, causes ...observed.Cause) *observed.History {
	for i, cause := range causes {
		h.Restarts = append(h.Restarts, observed.Event{At: start.Add(time.Duration(second+i) * time.Second), Cause: cause})
	}
	return h
}

func gistOf(v *Verdict) string {
	text := string(v.Status)
	for _, f := range v.Findings {
		text += " " + strings.TrimSuffix(fmt.Sprint(f.Kind, ":", f.Cause), ":")
	}
	return text
}

func TestOfHistory(t *testing.T) {
	const lost, expired = observed.TaskManagerLost, observed.Expired
	well := func() *observed.History { return pastOf("", "", "", "", "") }
	attempts := func(e ...observed.Event) *observed.History {
		return with(well(), func(h *observed.History) { h.Untriggered, h.Until = e, max(h.Until, e[len(e)-1].At) })
	}
	for i, c := range []struct {
		h     *observed.History
		goals Goals
		want  string
	}{
		{well(), Goals{Duration: 1000}, "ok"},
		{well(), Goals{Recovery: 1}, "unknown observed-too-little"},
		{pastOf(observed.NotRunning, "", observed.Subsumed, "", "", observed.Aborted), Goals{}, "ok"},
		{attempts(observed.Event{Cause: observed.NotRunning, More: 3}), Goals{}, "ok"},
		{pastOf(), Goals{}, "unknown observed-too-little"},
		{pastOf("", ""), Goals{}, "unknown observed-too-little"},
		{with(well(), func(h *observed.History) { h.Timeout = 1100 * time.Millisecond }), Goals{}, "unknown observed-narrow"},
		{well(), Goals{Duration: 999, Size: 999}, "problems observed-duration observed-size"},
		{pastOf(append([]observed.Cause{expired}, make([]observed.Cause, 500)...)...), Goals{}, "problems observed-failures:expired"},
		{with(well(), func(h *observed.History) { h.Failed = 2 }), Goals{}, "problems observed-failures:unknown"},
		{with(well(), func(h *observed.History) { h.Until = h.Until.Add(time.Hour) }), Goals{}, "problems observed-gap"},
		{with(well(), func(h *observed.History) { h.Until, h.State = h.Until.Add(time.Hour), observed.Canceled }), Goals{}, "ok"},
		{with(well(), func(h *observed.History) { h.State, h.FailedBy = observed.Failed, observed.NoSlots }), Goals{}, "problems observed-job-failed:no-slots"},
		{attempts(observed.Event{At: start + 50_000, Cause: observed.TriggerFailed}), Goals{}, "problems observed-failures:trigger-failed"},
		{attempts(observed.Event{At: start + 50_000, Cause: observed.NotRunning}, observed.Event{At: start + 400_000, Cause: observed.NotRunning, More: 30}), Goals{}, "problems observed-gap"},
		{restarted(pastOf("", expired, "", ""), 12, observed.TooManyFailures), Goals{}, "problems observed-failures:expired observed-restarts:expired"},
		{restarted(pastOf("", expired, "", ""), 12, lost, lost, observed.NoSlots), Goals{Recovery: 2500}, "problems observed-failures:taskmanager-lost observed-restarts:taskmanager-lost observed-recovery"},
		{restarted(well(), 45, observed.OutOfMemory, observed.OutOfMemory, observed.OutOfMemory), Goals{}, "problems observed-crash-loop:out-of-memory"},
	} {
		v := OfHistory(c.h, c.goals)
		if got := gistOf(v); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
		for _, f := range v.Findings {
			if !strings.Contains(Claim(f.Text), "real job") {
				t.Errorf("case %d: %q does not say that it is of the real job", i, f.Text)
			}
		}
	}
}

// Its aligned checkpoints wait behind a full queue.
const backpressured = `
duration: 30s
config: {execution.checkpointing.interval: 5s, execution.checkpointing.timeout: %s, execution.checkpointing.tolerable-failed-checkpoints: 100}
vertices:
  - {name: source, record-size: 200b}
  - {name: slow, cost: 1ms, inputs: [{from: source, partition: rebalance}]}
`

func TestWhatAChangeMends(t *testing.T) {
	const unaligned, slots = "execution.checkpointing.unaligned.enabled=true", "taskmanager.numberOfTaskSlots=4"
	expiries := func() *observed.History {
		return with(restarted(pastOf("", "", observed.Expired), 22, observed.TooManyFailures), func(h *observed.History) { h.Failed = 30 })
	}
	took := func(d time.Duration) *observed.History {
		return with(pastOf("", "", "", "", ""), func(h *observed.History) {
			for i := range h.Checkpoints {
				h.Checkpoints[i].Duration = d
			}
		})
	}
	const allExpiries = "problems observed-failures:expired observed-failures:unknown observed-restarts:expired"
	for name, c := range map[string]struct {
		timeout string
		h       *observed.History
		set     []string
		goals   Goals
		want    string
	}{
		"reproduced, with no change":  {"500ms", expiries(), nil, Goals{}, allExpiries + " checkpoints-fail"},
		"reproduced, and not touched": {"500ms", expiries(), []string{slots}, Goals{}, allExpiries + " checkpoints-fail"},
		"reproduced, and removed":     {"500ms", expiries(), []string{unaligned}, Goals{}, "ok"},
		"not reproduced":              {"10min", expiries(), []string{unaligned}, Goals{}, allExpiries},
		"what the model lacks":        {"500ms", restarted(expiries(), 30, observed.Exception), []string{unaligned}, Goals{}, "problems observed-failures:unknown observed-restarts:exception"},
		"set aside":                   {"10min", expiries(), []string{"observed=null"}, Goals{}, "ok"},
		"slow, as simulated":          {"10min", took(2 * time.Second), []string{unaligned}, Goals{Duration: 500}, "ok"},
		"far slower than simulated":   {"10min", took(time.Minute), []string{unaligned}, Goals{Duration: 500}, "problems observed-duration"},
		"near the timeout":            {"10min", took(9 * time.Minute), nil, Goals{}, "unknown observed-narrow"},
	} {
		v := judgeText(t, fmt.Sprintf(backpressured, c.timeout)+c.h.YAML(), c.goals, c.set...)
		if got := gistOf(v); got != c.want {
			t.Errorf("%s: got %q, want %q: %q", name, got, c.want, v.Sentences())
		}
	}
}

func TestAnObservedDoubtComesFirstButHidesNoProblem(t *testing.T) {
	var v Verdict
	v.Add(newFinding(TooSlow, Problems, "a"), fact(ObservedGrowth, Unknown, "b"))
	if got := gistOf(&v); got != "problems observed-growth duration" {
		t.Errorf("got %q", got)
	}
}

func judgeText(t *testing.T, scenario string, goals Goals, set ...string) *Verdict {
	t.Helper()
	source := runs.Source{File: scenarios.File{Name: "job", Data: []byte(scenario)}, Options: scenarios.Options{Set: set}}
	s, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	v, err := NewCase(source, s.Variants[0], goals).Judge(t.Context(), nil, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return v
}
