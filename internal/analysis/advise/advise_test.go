package advise_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

const (
	unaligned = "execution.checkpointing.unaligned.enabled"
	aligning  = "execution.checkpointing.aligned-checkpoint-timeout"
	timeout   = "execution.checkpointing.timeout"
	interval  = "execution.checkpointing.interval"
	tolerable = "execution.checkpointing.tolerable-failed-checkpoints"
	debloat   = "taskmanager.network.memory.buffer-debloat.enabled"
	target    = "taskmanager.network.memory.buffer-debloat.target"
	segment   = "taskmanager.memory.segment-size"
)

func builtin(name string, set ...string) runs.Source {
	data, _ := scenarios.Builtin(name)
	return runs.Source{File: scenarios.File{Name: name, Data: data}, Options: scenarios.Options{Set: set}}
}

func variant(name, variant string) runs.Source {
	source := builtin(name)
	source.Options.Variant = variant
	return source
}

func request(t testing.TB, source runs.Source, goals verdict.Goals, forbid ...string) advise.Request {
	t.Helper()
	scenario, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	forbidden, _, err := advise.ParseForbidden(forbid, scenario.Variants[0].Job)
	if err != nil {
		t.Fatal(err)
	}
	return advise.Request{Source: source, Scenario: scenario, Goals: goals, Forbid: forbidden}
}

func search(t testing.TB, r advise.Request) *advise.Report {
	t.Helper()
	report, err := advise.Search(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// follow runs the job with the advice, as a user would with --set.
func follow(t *testing.T, source runs.Source, set map[string]string, seed uint64) summary.Summary {
	t.Helper()
	var overrides []string
	for key, value := range set {
		overrides = append(overrides, key+"="+value)
	}
	source.Options.Seed = &seed
	scenario, err := source.Load(overrides...)
	if err != nil {
		t.Fatal(err)
	}
	_, figures, err := runs.Options{}.Measure(t.Context(), scenario.Variants[0].Job, 0, 1, true)
	if err != nil {
		t.Fatal(err)
	}
	return figures
}

func keys(set map[string]string) []string { return slices.Sorted(maps.Keys(set)) }

func TestTheFirstAdviceMeetsItsGoalOnOtherSeeds(t *testing.T) {
	effort.Slow(t)
	for _, c := range []struct {
		name   string
		source runs.Source
		goals  verdict.Goals
		forbid []string
		want   []string
	}{
		{"nothing to mend", builtin("slow-keyed"), verdict.Goals{}, nil, nil},
		{"duration", builtin("slow-keyed"), verdict.Goals{Duration: 500}, nil, []string{unaligned}},
		{"size", builtin("slow-keyed"), verdict.Goals{Duration: 1500, Size: 100 * model.KiB}, nil, []string{debloat}},
		{"size, no debloating", builtin("slow-keyed"), verdict.Goals{Duration: 2000, Size: 500 * model.KiB}, []string{"debloating"}, []string{aligning, unaligned}},
		{"recovery", builtin("slow-keyed"), verdict.Goals{Duration: 1500, Recovery: 4000}, nil, []string{interval, debloat}},
		{"segments come last", builtin("slow-keyed"), verdict.Goals{Duration: 450}, []string{unaligned}, []string{debloat, target}},
		{"segments", builtin("slow-keyed"), verdict.Goals{Duration: 1000}, []string{"unaligned,debloat"}, []string{segment}},
		{"a forced edge", builtin("rescale-edge"), verdict.Goals{Duration: 400}, nil, []string{debloat, target}},
		{"the loop", builtin("restart-loop"), verdict.Goals{}, nil, []string{unaligned}},
		{"the loop, by the timeout", builtin("restart-loop"), verdict.Goals{}, []string{"unaligned", "taskmanager"}, []string{timeout}},
		{"slow storage", variant("slow-storage", "unaligned"), verdict.Goals{Duration: 2500}, nil, nil},
		{"state", builtin("incremental-state"), verdict.Goals{Duration: 5000}, nil, []string{"execution.checkpointing.incremental"}},
		{"concurrent", variant("min-pause", "concurrent"), verdict.Goals{Duration: 100}, []string{"taskmanager"},
			[]string{"execution.checkpointing.max-concurrent-checkpoints", unaligned}},
		{"Flink 1's buffer counts", builtin("buffer-counts"), verdict.Goals{Duration: 3000}, []string{"unaligned", "debloat", segment},
			[]string{"taskmanager.network.memory.max-buffers-per-channel"}},
		{"its own failures", builtin("recovery"), verdict.Goals{Duration: 2000, Recovery: 4000}, nil, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := search(t, request(t, c.source, c.goals, c.forbid...))
			if len(report.Advice) == 0 {
				t.Fatalf("no advice; the nearest miss is %+v", report.NearestMiss)
			}
			first := report.Advice[0]
			if got := keys(first.Set); !first.Holds || c.want != nil && !slices.Equal(got, c.want) || (len(got) == 0) != (c.name == "nothing to mend") {
				t.Errorf("got %v, which holds: %v; want the keys %v", first.Set, first.Holds, c.want)
			}
			for seed := uint64(1001); seed <= 1003; seed++ {
				f, g := follow(t, c.source, first.Set, seed), c.goals
				if f.Duration.N == 0 || f.Expired > 0 || g.Duration > 0 && f.Duration.P90 > g.Duration ||
					g.Size > 0 && f.Size.P90 > g.Size || g.Recovery > 0 && f.Recovery.Slowest.Total > g.Recovery {
					t.Errorf("seed %d: %v gives %+v", seed, first.Set, f)
				}
			}
		})
	}
}

func TestItEndsTheRestartLoop(t *testing.T) {
	source := builtin("restart-loop")
	if now := follow(t, source, nil, 77); now.Recovery.Added || now.Completed > 0 {
		t.Fatalf("there is no loop to end: %+v", now)
	}
	for _, a := range search(t, request(t, source, verdict.Goals{})).Advice {
		if f := follow(t, source, a.Set, 77); f.Failed > 0 || !f.Recovery.Added || *f.Lag > 1000 {
			t.Errorf("%v gives %+v", a.Set, f)
		}
	}
}

func TestItSaysWhenUnalignedWillNotHelp(t *testing.T) {
	report := search(t, request(t, builtin("rescale-edge"), verdict.Goals{Duration: 1000}))
	notes := strings.Join(report.Notes, "\n")
	for _, want := range []string{"Unaligned checkpoints alone will not help", "rescale edge", "No checkpoint option removes backpressure"} {
		if !strings.Contains(notes, want) {
			t.Errorf("%q is not in\n%s", want, notes)
		}
	}
}

func TestItHidesNoFailure(t *testing.T) {
	t.Run("by tolerating it", func(t *testing.T) {
		report := search(t, request(t, builtin("restart-loop"), verdict.Goals{}, "unaligned", "taskmanager", "timeout", "vertices"))
		if miss := report.NearestMiss; len(report.Advice) > 0 || miss.Set[tolerable] == "" || miss.Figures.Restarts > 0 || len(miss.Misses) == 0 {
			t.Errorf("advice %+v, nearest miss %+v", report.Advice, miss)
		}
	})
	t.Run("behind a timeout that outlasts the run", func(t *testing.T) {
		source := builtin("slow-keyed", timeout+"=10s", "vertices.count-per-key.stalls=[{at: 35s, for: 1h}]", "restart-strategy.type=none")
		if report := search(t, request(t, source, verdict.Goals{}, "unaligned", "taskmanager", "vertices")); len(report.Advice) > 0 {
			t.Errorf("advice %+v", report.Advice)
		}
	})
}

func TestItVariesWhatIsMarkedAsGuessed(t *testing.T) {
	source := builtin("slow-storage", "vertices.events.rate=100")
	source.Data = []byte(strings.Replace(string(source.Data), "500kb/s", "500kb/s  # guessed: never measured", 1))
	now := follow(t, source, nil, 1).Duration.P90
	// Halving the bandwidth adds 400 ms to the upload of each subtask's 200 KiB.
	advice := search(t, request(t, source, verdict.Goals{Duration: now + 250})).Advice[0]
	v := advice.Variations
	if len(advice.Set) > 0 || advice.Robust || len(v) != 2 || v[0].Name != "the guessed storage bandwidth halved" || len(v[0].Misses) != 1 || len(v[1].Misses) != 0 {
		t.Errorf("%+v", advice)
	}
}

func TestTheCoresChangeNothing(t *testing.T) {
	var reports []string
	for _, jobs := range []int{1, 7} {
		r := request(t, builtin("slow-keyed"), verdict.Goals{Duration: 300, Size: 50 * model.KiB})
		r.Options.Jobs = jobs
		text, err := json.Marshal(search(t, r))
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, string(text))
	}
	if reports[0] != reports[1] {
		t.Errorf("one at a time:\n%s\nseven at a time:\n%s", reports[0], reports[1])
	}
}

func TestForbid(t *testing.T) {
	job := request(t, builtin("slow-keyed"), verdict.Goals{}).Scenario.Variants[0].Job
	const parallelism = "vertices.count-per-key.parallelism"
	for _, c := range []struct{ forbid, blocks, allows, refused string }{
		{forbid: "execution.checkpointing.unaligned", blocks: unaligned, allows: aligning},
		{forbid: "execution.checkpointing.alignment-timeout", blocks: aligning, allows: timeout},
		{forbid: "Timeout", blocks: timeout, allows: aligning},
		{forbid: "vertices.*.parallelism", blocks: parallelism, allows: segment},
		{forbid: "vertices.datagen", blocks: "vertices.datagen.parallelism", allows: parallelism},
		{forbid: "debloating, " + segment, blocks: target, allows: unaligned},
		{forbid: "execution.checkpointing.unalinged.enabled", refused: "did you mean `" + unaligned},
		{forbid: "vertices.nobody.parallelism", refused: "there is no key"},
		{forbid: unaligned + "=true", refused: "no value"},
		{forbid: "", refused: "there is no key"},
	} {
		f, _, err := advise.ParseForbidden([]string{c.forbid}, job)
		if c.refused != "" && (err == nil || !strings.Contains(err.Error(), c.refused)) ||
			c.refused == "" && (err != nil || !f.Matches(c.blocks) || f.Matches(c.allows)) {
			t.Errorf("%+v: got %q, %v", c, f, err)
		}
	}
}

func BenchmarkSlowKeyed(b *testing.B) {
	for name, goals := range map[string]verdict.Goals{
		"no goal":          {},
		"duration":         {Duration: 500},
		"all three":        {Duration: 500, Size: 100 * model.KiB, Recovery: 4000},
		"nothing meets it": {Duration: 1},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				search(b, request(b, builtin("slow-keyed"), goals))
			}
		})
	}
}

// With a fifth less state, checkpoints would complete, but too near their timeout.
func TestARemedyMakesTheVerdictOK(t *testing.T) {
	source := runs.Source{File: scenarios.File{Name: "job", Data: []byte("duration: 3min\ncluster: {storage: {bandwidth: 10mb/s}}\n" +
		"config: {execution.checkpointing.interval: 20s, execution.checkpointing.timeout: 9s}\nvertices: [{name: log, rate: 10, state: 100mb}]")}}
	report := search(t, request(t, source, verdict.Goals{}, "execution", "parallelism"))
	if len(report.Remedies) == 0 || report.Remedies[0].Paths[0] != "vertices.log.state.total" {
		t.Fatal(printed(report))
	}
	less := fmt.Sprintf("vertices.log.state=%.0fmb", 100*report.Remedies[0].Factor)
	if v, _ := judged(t, source, verdict.Goals{}, less); v.Status != verdict.OK {
		t.Errorf("%s leaves: %s", less, v.Sentences())
	}
}
