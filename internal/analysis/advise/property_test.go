package advise_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func TestMain(m *testing.M) {
	// The command line may choose others. Each check is a whole search.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20")
	os.Exit(m.Run())
}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// drawScenario gives the text of a slow job with one kind of trouble. Advice
// needs a scenario's text, since it goes through the loader.
func drawScenario(t *rapid.T, version string) string {
	return fmt.Sprintf(`
flink-version: "%s"
duration: 90s
seed: %d
config:
  execution.checkpointing.interval: %s
  execution.checkpointing.timeout: %s
  execution.checkpointing.unaligned.enabled: %v
  execution.buffer-timeout.interval: 1s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.size: 5000
  table.exec.mini-batch.allow-latency: 10s
vertices:
- {name: source, parallelism: 2, record-size: %s, rate: %s}
- {name: work, parallelism: %d, record-size: 1kb, cost: %s, %s inputs: [{from: source, partition: %s}]}
- {name: sink, parallelism: 2, cost: %s, inputs: [{from: work, partition: %s}]}
`,
		version, rapid.IntRange(1, 1000).Draw(t, "seed"),
		oneOf(t, "interval", "2s", "5s"), oneOf(t, "timeout", "10min", "2s", "10s"), oneOf(t, "unaligned", false, false, true),
		oneOf(t, "record size", "1kb", "4kb"), oneOf(t, "rate", "unlimited", "100", "300"),
		rapid.IntRange(1, 3).Draw(t, "parallelism"), oneOf(t, "cost", "5ms", "20ms"),
		oneOf(t, "trouble", troubles...), oneOf(t, "first edge", "hash", "rebalance", "rescale"),
		oneOf(t, "sink cost", "100us", "10ms"), oneOf(t, "second edge", "hash", "rescale"))
}

var troubles = []string{
	"",
	"sync: 3s,",
	"sync-per-record: 2ms,",
	"selectivity: 4,",
	"state: {total: 4gb, changed: 1mb/s},",
	"window: {every: 7s, records: 1000, cost: 2ms, interruptible: true},",
	"stalls: [{at: 40s, for: 3s, every: 20s}],",
	"async: {latency: 800ms, spread: 0.5},",
	"batch: {size: 500, latency: 50ms, cost: 4ms},",
	"commit: 4s,",
	"bundle: {cost: 3ms},",
}

// keysOfFlink reads the options of a release, as its own jars list them.
func keysOfFlink(t *testing.T, release string) (keys []string) {
	data, err := os.ReadFile(filepath.Join("..", "..", "input", "flinkconf", "testdata", "options.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if cells := strings.Split(line, "\t"); len(cells) > 1 && slices.Contains(strings.Fields(cells[1]), release[:strings.LastIndex(release, ".")]) {
			keys = append(keys, cells[0])
		}
	}
	return keys
}

func TestTheFirstAnswerIsSafeToPaste(t *testing.T) {
	effort.Slow(t)
	releases := []string{"2.2.0", "1.18.1", "1.19.0", "1.20.1"}
	known := map[string][]string{}
	for _, release := range releases {
		known[release] = keysOfFlink(t, release)
	}
	var answered, narrow, changed int
	rapid.Check(t, func(rt *rapid.T) {
		release := oneOf(rt, "release", releases...)
		source := runs.Source{File: scenarios.File{Name: "random", Data: []byte(drawScenario(rt, release))}}
		goals := verdict.Goals{Duration: oneOf[model.Millis](rt, "goal", 1000, 0, 5000)}
		report := search(t, request(t, source, goals))
		if len(report.Advice) == 0 {
			return
		}
		a := report.Advice[0]
		fail := func(format string, args ...any) {
			rt.Fatalf("%s\n%s\n%s", fmt.Sprintf(format, args...), source.Data, printed(report))
		}
		for key := range a.Set {
			// The lists of the older releases leave out the Table API's jar.
			unlisted := strings.HasPrefix(key, "table.") && release < "1.20"
			if !strings.HasPrefix(key, "vertices.") && !unlisted && !slices.Contains(known[release], key) {
				fail("Flink %s has no %s", release, key)
			}
		}
		const otherSeed = 123456
		now, then := follow(t, source, nil, otherSeed), follow(t, source, a.Set, otherSeed)
		sure := a.Holds
		if sure && (then.Duration.N == 0 || then.Expired > 0 || goals.Duration > 0 && then.Duration.P90 > goals.Duration) {
			fail("on another seed it gives %+v", then)
		}
		if then.Useful < 0.9*now.Useful && !strings.Contains(strings.Join(a.Caveats, " "), "lower than now") &&
			!strings.Contains(strings.Join(a.Warnings, " "), "throughput") {
			fail("the throughput falls from %v to %v", now.Useful, then.Useful)
		}
		if answered++; !sure {
			narrow++
		} else if len(a.Set) > 0 {
			changed++
		}
	})
	t.Logf("%d jobs got an answer: %d a change that holds, and %d one that says it may not", answered, changed, narrow)
	if changed < 5 && !t.Failed() {
		t.Errorf("only %d of the jobs got a change that holds", changed)
	}
}
