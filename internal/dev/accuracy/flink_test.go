package accuracy

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/model"
)

const (
	recordings = "../../../testdata/flink"
	readme     = "../../../README.md"
	results    = "../../../results/accuracy"
)

var evaluateOnce = sync.OnceValues(func() ([]Trial, error) { return Evaluate(context.Background(), runsDir) })

// allTrials simulates every recorded run, once for all the tests.
func allTrials(t *testing.T) []Trial {
	t.Helper()
	trials, err := evaluateOnce()
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

// goals are the worst score that passes, in percent.
type goals struct{ runs, details, medianError, p90Error float64 }

func (g goals) check(t *testing.T, trials []Trial) {
	t.Helper()
	s := scoreOf(trials)
	t.Log(s)
	if s.Runs.Percent() >= g.runs && s.FarOff == 0 && s.Details.Percent() >= g.details &&
		s.Timed > 0 && s.MedianError <= g.medianError && s.P90Error <= g.p90Error {
		return
	}
	t.Errorf("want %+v, and none far off\n%s", g, missesTable(trials))
}

func TestMatchesAllRecordings(t *testing.T) {
	goals{runs: 90, details: 92, medianError: 1.5, p90Error: 10}.check(t, allTrials(t))
}

// The core scenarios show the barrier policies alone, with no failure, burst or slow storage.
func TestMatchesCoreRecordings(t *testing.T) {
	var core []Trial
	for _, name := range []string{
		"slow-keyed", "healthy", "balanced", "hot-key", "straggler", "slow-sink", "slow-middle",
		"remote-skew", "remote-balanced", "remote-deep", "forward-edge", "join", "at-least-once",
	} {
		core = append(core, trialsOf(t, name)...)
	}
	goals{runs: 90, details: 90, medianError: 2, p90Error: math.Inf(1)}.check(t, core)
}

func trialsOf(t *testing.T, scenario string) []Trial {
	t.Helper()
	trials := slices.DeleteFunc(slices.Clone(allTrials(t)), func(trial Trial) bool { return trial.Scenario != scenario })
	if len(trials) == 0 {
		t.Fatalf("%s has no recording", scenario)
	}
	return trials
}

// The score averages savepoints with checkpoints, which could hide an error in either.
func TestSavepointsMatchApartFromCheckpoints(t *testing.T) {
	for _, trial := range trialsOf(t, "savepoints") {
		for _, kind := range []model.CheckpointType{model.TypeSavepoint, model.TypeCheckpoint} {
			measure := func(results []*model.Result) (figures []Figures) {
				for _, result := range results {
					only := *result
					only.Checkpoints = slices.DeleteFunc(slices.Clone(only.Checkpoints), func(c model.Checkpoint) bool { return c.Type != kind })
					figures = append(figures, Measure(&only, trial.Duration))
				}
				return figures
			}
			run := Run{Verdicts: Judge(measure(trial.Simulated), measure(trial.Recorded))}
			duration, timed := run.Verdict(Duration)
			t.Logf("%s, %ss: %.0f ms, Flink %.0f ms", trial, kind, duration.Got, duration.Want)
			if !timed || !run.Matches() {
				t.Errorf("%s, %ss: misses %+v", trial, kind, run.Misses())
			}
		}
	}
}

func TestEveryScenarioIsRecordedFiveTimes(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(runsDir, "*.yaml"))
	for _, file := range files {
		for _, trial := range trialsOf(t, strings.TrimSuffix(filepath.Base(file), ".yaml")) {
			if len(trial.Recorded) != 5 {
				t.Errorf("%s has %d recordings", trial, len(trial.Recorded))
			}
		}
	}
}

// TestPublishedFiguresAreCurrent also rewrites the tables and the plot, with UPDATE=1.
func TestPublishedFiguresAreCurrent(t *testing.T) {
	trials := allTrials(t)
	unseen, err := Evaluate(t.Context(), recordings+"/unseen/probe")
	if err != nil {
		t.Fatal(err)
	}
	page, err := tablesPage(trials, unseen)
	if err != nil {
		t.Fatal(err)
	}
	generated.File(t, results+"/probe.md", page)
	generated.Block(t, "../../../docs/accuracy.md", "score", scoreTable(trials, unseen)+"\n")
	generated.Quoted(t, readme, fmt.Sprint(scoreOf(unseen).Runs, " runs match"))
	generated.Quoted(t, readme, fmt.Sprintf("its own reruns in %.0f%%", noiseOf(unseen).Runs.Percent()))

	// The plot is checked by its data, since its pixels may differ between machines.
	chart := plot(unseen)
	var data strings.Builder
	if err := chart.WriteCSV(&data); err != nil {
		t.Fatal(err)
	}
	generated.File(t, results+"/"+chart.Name+".csv", data.String())
	if generated.Updating() {
		if err := charts.Write(t.Context(), results, []charts.Chart{chart}); err != nil {
			t.Fatal(err)
		}
	}
}
