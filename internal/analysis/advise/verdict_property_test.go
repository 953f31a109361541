package advise_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

var (
	randomJobs = flag.Int("jobs", 10, "how many random jobs test the verdict")
	firstJob   = flag.Uint64("first-job", 1, "the seed of the first of them")
)

// dice draw a job. Unlike a shrinking generator they favour no value, so that counts over many jobs mean something.
type dice struct{ *rand.Rand }

func (d dice) of(values ...string) string { return values[d.IntN(len(values))] }

// trouble gives a vertex something that a checkpoint may wait for. The last ones are rare
// or slow to show, and so are easy to miss in one short run.
func (d dice) trouble() string {
	switch d.IntN(9) {
	case 0, 1, 2:
		return d.of(troubles...)
	case 3:
		return fmt.Sprintf("stalls: [{at: %ds, for: %s}],", 1+d.IntN(100), d.of("2s", "6s", "15s"))
	case 4:
		return fmt.Sprintf("stalls: [{at: %ds, for: %s, every: %s}],", 1+d.IntN(40), d.of("500ms", "3s"), d.of("10s", "20s", "45s"))
	case 5:
		return fmt.Sprintf("window: {every: %s, records: %s, cost: 1ms, event-time: %s},", d.of("10s", "20s", "13s", "2min"), d.of("200", "3000"), d.of("true", "false"))
	case 6:
		return d.of("cost-distribution: exponential,", "batch: {size: 200, latency: 200ms, spread: 1},", "async: {capacity: 20, latency: 50ms, spread: 1},")
	}
	return ""
}

// job is a scenario whose load is often near its capacity, where a verdict is hardest.
func (d dice) job() (runs.Source, verdict.Goals) {
	workers, cost := 1+d.IntN(4), []int{5, 10, 20, 50}[d.IntN(4)]
	load := []float64{0.2, 0.5, 0.7, 0.9, 0.97, 1, 1.01, 1.05, 1.5}[d.IntN(9)]
	rate := load * float64(workers) * 1000 / float64(cost)
	source := d.of(
		fmt.Sprintf("rate: %.1f", rate), fmt.Sprintf("rate: %.1f", rate), "rate: unlimited",
		fmt.Sprintf("rate: %.1f, backlog: %s", rate, d.of("3s", "20s", "10min")),
		fmt.Sprintf("rate: [{at: 0s, rate: %.1f}, {at: %ds, rate: %.1f}, {at: 50s, rate: %.1f}]", rate/2, 5+d.IntN(40), 3*rate, rate))
	text := fmt.Sprintf(`
flink-version: "%s"
duration: %s
seed: %d
failures: %s
cluster: {taskmanagers: %s}
config:
  execution.checkpointing.interval: %s
  execution.checkpointing.timeout: %s
  execution.checkpointing.unaligned.enabled: %s
  execution.checkpointing.aligned-checkpoint-timeout: %s
  execution.buffer-timeout.interval: 1s
vertices:
- {name: source, parallelism: %s, record-size: %s, %s}
- {name: work, parallelism: %d, record-size: 1kb, cost: %dms, %s inputs: [{from: source, partition: %s}]}
- {name: sink, parallelism: 2, cost: %s, %s inputs: [{from: work, partition: %s}]}
`,
		d.of("1.18.1", "1.20.1", "2.2.0"), d.of("60s", "2min"), 1+d.IntN(1000), d.of("[]", "[]", "[]", "[{at: 12s}]"), d.of("1", "2"),
		d.of("2s", "5s", "10s", "20s"), d.of("10min", "10min", "30s", "10s", "4s"), d.of("false", "false", "true"), d.of("0s", "0s", "1s"),
		d.of("1", "2"), d.of("200b", "1kb", "4kb"), source,
		workers, cost, d.trouble(), d.of("hash", "hash", "rebalance", "rescale"),
		d.of("100us", "100us", "1ms"), d.of("", "", "", d.trouble()), d.of("hash", "rescale"))
	goals := verdict.Goals{Duration: []model.Millis{0, 0, 1000, 5000}[d.IntN(4)], Size: []model.Bytes{0, 0, 0, 500 * model.KiB}[d.IntN(4)]}
	return runs.Source{File: scenarios.File{Name: "random", Data: []byte(text)}}, goals
}

// judged is what `verify` finds with some overrides.
func judged(t *testing.T, source runs.Source, goals verdict.Goals, set ...string) (*verdict.Verdict, model.Job) {
	t.Helper()
	scenario, err := source.Load(set...)
	if err != nil {
		t.Fatal(err)
	}
	v, err := verdict.NewCase(source, scenario.Variants[0], goals).Judge(t.Context(), nil, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return v, scenario.Variants[0].Job
}

// missInALongRun reads a run ten times as long, on a seed that no verdict tries, with no help from package verdict.
func missInALongRun(t *testing.T, job model.Job, goals verdict.Goals) string {
	t.Helper()
	job.Seed, job.Duration, job.Warmup = job.Seed+1_000_000, 10*job.Duration, 10*job.Warmup
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := summary.Of(job, result)
	switch {
	case slices.ContainsFunc(result.Checkpoints, func(c model.Checkpoint) bool {
		return c.Status == model.Failed && c.FailureReason != model.ReasonJobFailed
	}):
		return "a checkpoint fails"
	case s.Duration.N == 0:
		return "no checkpoint completes"
	case goals.Duration > 0 && s.Duration.P90 > goals.Duration:
		return fmt.Sprint("the p90 duration is ", s.Duration.P90)
	case goals.Size > 0 && s.Size.P90 > goals.Size:
		return fmt.Sprint("the p90 size is ", s.Size.P90)
	}
	return ""
}

// Their own runs give no reason to raise the timeout.
func TestALongerTimeoutAnswersWhatOnlyTheVerdictSees(t *testing.T) {
	effort.Slow(t)
	for name, seed := range map[string]uint64{
		"only another seed comes near the timeout": 200266,
		"only a rare wait does":                    200316,
	} {
		t.Run(name, func(t *testing.T) {
			source, goals := dice{rand.New(rand.NewPCG(seed, 0))}.job()
			answer := first(t, search(t, request(t, source, goals)))
			if v, _ := judged(t, source, goals, answer.Overrides()...); v.Status != verdict.OK {
				t.Errorf("%s leaves: %s", answer.Title, v.Sentences())
			}
		})
	}
}

func TestAnOKHoldsAndTheFirstAnswerGivesOne(t *testing.T) {
	effort.Slow(t)
	statuses, answered := map[verdict.Status]int{}, 0
	for i := range uint64(*randomJobs) {
		source, goals := dice{rand.New(rand.NewPCG(*firstJob+i, 0))}.job()
		fail := func(format string, args ...any) {
			t.Errorf("job %d, with %v: %s\n%s", *firstJob+i, goals, fmt.Sprintf(format, args...), source.Data)
		}
		now, job := judged(t, source, goals)
		if statuses[now.Status]++; now.Status == verdict.OK {
			if miss := missInALongRun(t, job, goals); miss != "" {
				fail("it is ok, but in a long run %s", miss)
			}
			continue
		}
		r := request(t, source, goals)
		r.Verdict = now
		report := search(t, r)
		if len(report.Advice) == 0 {
			t.Logf("job %d has no answer: %s", *firstJob+i, strings.Join(report.NearestMiss.Misses, "; "))
			continue
		}
		answered++
		set := report.Advice[0].Overrides()
		if then, job := judged(t, source, goals, set...); then.Status != verdict.OK {
			fail("the first answer, %v, leaves: %v", set, then.Sentences())
		} else if miss := missInALongRun(t, job, goals); miss != "" {
			fail("the first answer, %v, is ok, but in a long run %s", set, miss)
		}
	}
	t.Logf("verdicts: %v; %d of those that are not ok got an answer", statuses, answered)
	if least := *randomJobs / 5; statuses[verdict.OK] < least || answered < least {
		t.Errorf("too few jobs test anything: %v, and %d answers", statuses, answered)
	}
}
