package explain_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/model"
)

func TestMishapsAreNamed(t *testing.T) {
	const (
		regions   = "vertices.count.inputs.orders.partition=forward"
		unaligned = "execution.checkpointing.unaligned.enabled=true"
		oneSource = "vertices.orders.parallelism=1" // on TaskManager 0
		slow      = "vertices.count.state=20gb"     // checkpoint 1 takes 26 s
		silent    = "failures=[{at: 30s, taskmanager: 1, silent-for: 30s}]"
		worst     = "failures=[{at: 30s, taskmanager: 0, worst-moment: true}]"
		fails     = "failures=[{at: 30s}]"
		rescales  = "rescalings=[{at: 30s, parallelism: 3}]"
	)
	for name, c := range map[string]struct {
		set   []string
		id    int
		cause explain.Cause
		says  []string
	}{
		"silent":            {[]string{silent, oneSource}, 4, explain.LostTaskManager, []string{"took 23.", "TaskManager 1 fell silent at 30 s, for 30 s", "not stall"}},
		"a silent source":   {[]string{silent}, 4, explain.LostTaskManager, []string{"failed after 10 s", "no answer from orders[1], whose TaskManager 1 fell silent"}},
		"a killed source":   {[]string{"failures=[{at: 30s, taskmanager: 1}]", regions}, 4, explain.LostTaskManager, []string{"failed after 7 ms", "TaskManager 1 was killed at 30 s"}},
		"silent, unaligned": {[]string{silent, oneSource, unaligned}, 4, explain.LostTaskManager, []string{"TaskManager 1 fell silent"}},
		"behind a silent one": {
			[]string{silent, "vertices.orders.legacy=true", oneSource, "vertices.orders.cost=1us"}, 4,
			explain.LostTaskManager, []string{"backpressured by count[1], whose TaskManager 1 fell silent"},
		},
		"silent while it uploads": {
			[]string{slow, "failures=[{at: 30s, taskmanager: 1, silent-for: 35s}]"}, 1,
			explain.LostTaskManager, []string{"the acknowledgement of count[1], whose TaskManager 1"},
		},
		"killed": {[]string{worst, regions}, 5, explain.LostTaskManager, []string{"failover of 2 of the 4 subtasks", "TaskManager 0 was killed at 47 s"}},
		"a stall after a loss": {
			[]string{"failures=[{at: 1s, taskmanager: 1}]", "vertices.count.stalls=[{at: 100s, for: 30s}]"}, 8,
			explain.Stall, []string{"not fell silent", "not was killed"},
		},
		"a pause while it uploads": {
			[]string{slow, "vertices.orders.stalls=[{at: 30s, for: 40s}]", "vertices.count.stalls=[{at: 30s, for: 40s}]"}, 1,
			explain.Stall, []string{"paused at 30 s, for 40 s"},
		},
		"an empty one is killed": {
			[]string{worst, "vertices.orders.taskmanagers=[1, 1]", "vertices.count.taskmanagers=[1, 1]"}, 5,
			explain.QueuedBarrier, []string{"Checkpoint 5 took"},
		},
		"the job fails":        {[]string{slow, fails}, 1, explain.Upload, []string{"lost to a job failure"}},
		"a region fails":       {[]string{slow, fails, regions}, 1, explain.Upload, []string{"lost to a failover of 2 of the 4 subtasks", "not job failure"}},
		"catching up":          {[]string{fails}, 4, explain.QueuedBarrier, []string{"catching up after the failure at 30 s", "not lacks capacity"}},
		"caught up":            {[]string{fails}, 10, explain.Alignment, []string{"not catching up", "It wrote 3 files"}},
		"always behind":        {[]string{fails, "vertices.orders.rate=3000"}, 4, explain.QueuedBarrier, []string{"not catching up", "lacks capacity"}},
		"at a rescaling":       {[]string{slow, rescales}, 1, explain.Upload, []string{"lost to a rescaling", "an upload of 10 GiB"}},
		"after a rescaling":    {[]string{slow, rescales}, 2, explain.Upload, []string{"upload 6.72 GiB"}},
		"no files to build on": {[]string{rescales, "vertices.count.state={total: 10gb, changed: 1mb/s}", "execution.checkpointing.incremental=true"}, 4, explain.Upload, []string{"uploads all the state"}},
		"grown state": {
			[]string{"vertices.count.state={total: 0b, grows: 2gb/s, limit: 8gb}", "execution.checkpointing.timeout=1s"}, 1,
			explain.Upload, []string{"expired", "an upload of 4 GiB", "not It wrote"},
		},
		"too large": {
			[]string{"execution.checkpointing.storage=jobmanager", "vertices.count.state=60mb"}, 1,
			explain.TooLarge, []string{"Checkpoint 1 failed after", "had 30 MiB to store", "at most 5 MiB"},
		},
		"only metadata": {[]string{"vertices.count.state=0b"}, 1, explain.Alignment, []string{"not It wrote"}},
		"during a recovery": {
			[]string{
				fails, unaligned, "vertices.count.cost=20ms", "execution.checkpointing.during-recovery.enabled=true",
				"execution.checkpointing.unaligned.recover-output-on-downstream.enabled=true", "cluster.storage.bandwidth=100kb/s", "vertices.count.state=0b",
				"vertices.orders.rate=[{at: 0s, rate: 20}, {at: 15s, rate: 1000}, {at: 17s, rate: 20}]", "restart-strategy.fixed-delay.delay=1s",
			}, 4, explain.SharedFile, []string{"during a recovery"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			job := fromPath(t, "testdata/calm.yaml", c.set...)
			result := run(t, job)
			// With the last one too, the run goes on past all that happens later.
			all, err := explain.Checkpoints(t.Context(), job, result, []model.Checkpoint{result.Checkpoints[c.id-1], result.Checkpoints[len(result.Checkpoints)-1]}, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if all[0].Cause != c.cause {
				t.Errorf("want %s: %s", c.cause, all[0].Summary)
			}
			expectWords(t, all[0], c.says...)
		})
	}
}

var opening = regexp.MustCompile(`^(Checkpoint|Savepoint) \d+ [a-z]`)

// checkMishaps wants only subtasks that the job had then, and no stall or loss that it never had.
func checkMishaps(t rapid.TB, job model.Job, c model.Checkpoint, e *explain.Explanation) {
	if !opening.MatchString(e.Summary) || c.FailureReason == model.ReasonTooLarge && e.Cause != explain.TooLarge {
		t.Fatalf("checkpoint %d ended as %q: %s", c.ID, c.FailureReason, e.Summary)
	}
	if c.FailureReason == model.ReasonTriggerFailed && !strings.Contains(e.Summary, "no answer") {
		t.Fatal(e.Summary)
	}
	had := map[string]bool{"": true}
	for _, s := range c.Subtasks {
		had[fmt.Sprintf("%s[%d]", s.Vertex, s.Index)] = true
	}
	for _, w := range c.WaitingFor {
		had[fmt.Sprintf("%s[%d]", w.Vertex, w.Index)] = true
	}
	stalls := slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return len(v.Stalls) > 0 })
	loses := slices.ContainsFunc(job.Failures, func(f model.Failure) bool { return f.TaskManager != nil })
	for _, s := range e.Steps {
		// A message to or from the coordinator takes a few milliseconds.
		longMessage := s.Cause == explain.Overhead && s.Phase == explain.PhaseAck && s.Duration.Duration() > 10*time.Millisecond+job.Cluster.RPCDelay
		if !had[s.Subtask] || !had[s.From] || longMessage || !stalls && strings.Contains(s.Why, "stall") || !loses && s.Cause == explain.LostTaskManager {
			t.Fatalf("checkpoint %d: %+v", c.ID, s)
		}
	}
}
