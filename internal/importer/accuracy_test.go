package importer_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/accuracy"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

const (
	accuracyPage = "../../docs/accuracy.md"
	seeds        = 5
	// goal is the share of a steady job's cases that must be within tolerance.
	goal = 0.85
)

// unsteady jobs change their load in the course of a run, so their dumps, which
// are of its end, describe another job than the one recorded.
var unsteady = []string{"catch-up", "restart-loop", "recovery", "window-burst"}

// prediction is what the import of one variant's dump makes of another variant.
type prediction struct {
	job, from, variant  string
	duration, persisted [2]float64 // predicted, and Flink's
}

func (p prediction) within() bool {
	within := func(pair [2]float64, floor float64) bool {
		return math.Abs(pair[0]-pair[1]) <= max(0.2*pair[1], floor)
	}
	return within(p.duration, 60) && within(p.persisted, 32<<10)
}

func TestImportPredictsOtherVariants(t *testing.T) {
	effort.Slow(t)
	recorded := predictAll(t, tuned+"/probe-dumps")
	steady := func(p prediction) bool { return p.from == "aligned" && !slices.Contains(unsteady, p.job) }
	groups := []struct {
		name    string
		cases   []prediction
		hasGoal bool
	}{
		{"Unseen", predictAll(t, unseen+"/probe-dumps"), true},
		{"Tuned on: steady jobs, aligned", only(recorded, steady), true},
		{"Tuned on: the others", only(recorded, func(p prediction) bool { return !steady(p) }), false},
	}
	score := "| Dumps | Cases | Within tolerance |\n| --- | ---: | ---: |"
	all := "| Job | Dump | Predicted variant | Duration | Flink's | Persisted | Flink's | |\n| --- | --- | --- | ---: | ---: | ---: | ---: | --- |"
	for _, g := range groups {
		hits := len(only(g.cases, prediction.within))
		share := float64(hits) / float64(len(g.cases))
		if g.hasGoal && !(share >= goal) {
			t.Errorf("%s: %d of %d cases are within tolerance, want %s", g.name, hits, len(g.cases), units.Percent(goal))
		}
		score += fmt.Sprintf("\n| %s | %d | %d (%s) |", g.name, len(g.cases), hits, units.Percent(share))
		all += fmt.Sprintf("\n| **%s** | | | | | | | |", g.name)
		for _, p := range g.cases {
			all += fmt.Sprintf("\n| %s | %s | %s | %s | %s | %s | %s | %s |", p.job, p.from, p.variant,
				units.Millis(model.Millis(p.duration[0])), units.Millis(model.Millis(p.duration[1])),
				units.Size(model.Bytes(p.persisted[0])), units.Size(model.Bytes(p.persisted[1])), map[bool]string{false: "**miss**"}[p.within()])
		}
	}
	generated.Block(t, accuracyPage, "import-score", score+"\n")
	generated.File(t, published+"/import.md", casesIntroduction+all+"\n")
}

const casesIntroduction = `# Imported jobs against Flink, case by case

The importer's tests generate this page. [Accuracy](../../docs/accuracy.md#imported-probe-jobs) has the method, and [causes.md](causes.md#probe-jobs) the likely causes of the misses.

`

func only(all []prediction, keep func(prediction) bool) []prediction {
	return slices.DeleteFunc(slices.Clone(all), func(p prediction) bool { return !keep(p) })
}

// probeDir is the folder of a probe job's scenario and recordings. The import was tuned on
// the dumps of some jobs that the model never saw, so it may be either.
func probeDir(job string) string {
	if _, err := os.Stat(tuned + "/probe/" + job + ".yaml"); err == nil {
		return tuned + "/probe"
	}
	return unseen + "/probe"
}

// predictAll imports each JOB.VARIANT.json.gz, and sets it as each other variant.
// Nothing but those options comes from the job's true scenario.
func predictAll(t *testing.T, dumps string) (all []prediction) {
	for _, path := range must(filepath.Glob(dumps + "/*.*.json.gz"))(t) {
		parts := strings.Split(filepath.Base(path), ".")
		job, from := parts[0], parts[1]
		runs, imported := probeDir(job), importData(t, must(os.ReadFile(path))(t))
		truth := yamlfile.Read(job, must(os.ReadFile(filepath.Join(runs, job+".yaml")))(t), &problem.List{})
		length := must(units.ParseDuration(truth.Get("duration").Text))(t)
		recording := must(accuracy.ReadRecording(runs, job))(t)
		for _, variant := range truth.Get("variants").Entries {
			if variant.Key == from {
				continue
			}
			sets := []string{"start=fresh"} // as the recording was
			for _, option := range truth.Get("variants").Get(from).Entries {
				sets = append(sets, option.Key+"=null")
			}
			for _, option := range variant.Value.Entries {
				sets = append(sets, option.Key+"="+option.Value.Text)
			}
			ours, flink := simulateSeeds(t, imported.Scenario, sets), recording.Figures(variant.Key, length)
			both := func(f accuracy.Figure) [2]float64 {
				return [2]float64{accuracy.Median(ours, f), accuracy.Median(flink, f)}
			}
			all = append(all, prediction{job, from, variant.Key, both(accuracy.Duration), both(accuracy.Persisted)})
		}
	}
	return all
}

func simulateSeeds(t *testing.T, scenario []byte, sets []string) (figures []accuracy.Figures) {
	job := must(scenarios.Load("imported", scenario, scenarios.Options{Set: sets}))(t).Variants[0].Job
	for job.Seed = 1; job.Seed <= seeds; job.Seed++ {
		figures = append(figures, accuracy.Measure(must(model.Run(t.Context(), job, model.Options{}))(t), job.Duration))
	}
	return figures
}
