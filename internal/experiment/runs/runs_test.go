package runs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func slowKeyed(t *testing.T, set ...string) *loader.Scenario {
	t.Helper()
	data, _ := scenarios.Builtin("slow-keyed")
	scenario, err := Source{File: scenarios.File{Name: "slow-keyed", Data: data}}.Load(set...)
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func TestStreamedJSONIsTheWholeResult(t *testing.T) {
	for _, set := range []string{"failures=[{at: 20s}]", "duration=1ms"} {
		all, err := All(t.Context(), slowKeyed(t, set).Variants, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var streamed, got, want bytes.Buffer
		whole, _ := json.Marshal(struct {
			Header
			Runs []Run `json:"runs"`
		}{NewHeader("a\"\n}", 1), all})
		if err := errors.Join(WriteJSON(&streamed, "a\"\n}", all), json.Compact(&got, streamed.Bytes()), json.Compact(&want, whole)); err != nil {
			t.Fatal(err)
		}
		if got.String() != want.String() {
			t.Errorf("got\n%s\nwant\n%s", &got, &want)
		}
	}
}

func TestAddedFailureCostsWhatTheScenariosOwnWould(t *testing.T) {
	c, err := Compare(t.Context(), slowKeyed(t), 1, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, run := range c.Runs {
		added := c.Seeds[i][0].Recovery
		measured := summary.Measured(run.Job, run.Result)
		slices.SortStableFunc(measured, func(a, b model.Checkpoint) int {
			return cmp.Or(cmp.Compare(a.PersistedBytes, b.PersistedBytes), cmp.Compare(a.Duration, b.Duration))
		})
		median := measured[(len(measured)-1)/2]
		job := run.Job
		job.Failures = []model.Failure{{At: median.Trigger.Duration(), WorstMoment: true}}
		job.Duration *= 2
		job.Restart.Type = model.RestartFixedDelay
		result, err := model.Run(t.Context(), job, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		own := summary.Of(job, result).Recovery
		own.Added = true
		if !reflect.DeepEqual(added, own) || result.Recoveries[0].Checkpoint != median.ID {
			t.Errorf("%s: added %+v, own %+v", run.Variant, added, own)
		}
		if drains := added.Drain.Max > 0; drains != (run.Variant != "aligned") || len(run.Restarts) > 0 {
			t.Errorf("%s: drain %v, with %d restarts in the run itself", run.Variant, added.Drain.Max, len(run.Restarts))
		}
	}
}

func TestAddedFailureWaitsForALongRecovery(t *testing.T) {
	scenario := slowKeyed(t, "vertices.count-per-key.cost=10ms")
	scenario.Variants = scenario.Variants[1:2]
	c, err := Compare(t.Context(), scenario, 1, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if r := c.Seeds[0][0].Recovery; r.CutShort || r.Drain.Max < 30_000 {
		t.Errorf("got %+v; want a finished drain of over 30 s", r)
	}
}

func TestPartsAreThoseOfARunAndAddUp(t *testing.T) {
	c, err := Compare(t.Context(), slowKeyed(t, "duration=20s"), 1, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range c.JSON().Variants {
		var want map[string]float64
		text, _ := json.Marshal(c.Seeds[i][0].Recovery.Slowest.Parts)
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		got, sum := map[string]float64{}, 0.0
		for name, band := range v.RecoveryParts {
			got[name], sum = band.Mean, sum+band.Mean
		}
		if total := v.Figures["recovery_ms"].Mean; !maps.Equal(got, want) || math.Abs(sum-total) > 0.01 {
			t.Errorf("%s: the parts of %v are %v, want %v", v.Variant, total, got, want)
		}
	}
}

func TestReleasedColumnsKeepTheirPlaces(t *testing.T) {
	const first = 28
	want := []string{"restarts", "replay_ms", "drain_ms", "redone_records", "duplicate_records", "failure_added", "recovery_cut_short", "detail", "doubts"}
	columns, cells := SummaryColumns(), SummaryCells("v", summary.Summary{})
	if got := columns[first : first+len(want)]; !slices.Equal(got, want) || len(cells) != len(columns) || cells[slices.Index(columns, "detail")] != "full" {
		t.Errorf("the columns are %v, and a row is %q", columns, cells)
	}
}

func TestRowsAreCountedOverAllVariants(t *testing.T) {
	row := model.Checkpoint{Subtasks: make([]model.Subtask, 1000)}
	half := &model.Result{Checkpoints: slices.Repeat([]model.Checkpoint{row}, MaxRows/2000)}
	var rows rowCount
	if err := errors.Join(rows.add(half), rows.add(half)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := rows.add(half); !errors.Is(err, model.ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestEveryColumnIsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/metrics.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range append(SummaryColumns(), subtaskColumns...) {
		if !strings.Contains(string(page), "`"+column+"`") {
			t.Errorf("docs/metrics.md does not define %s", column)
		}
	}
}

func TestAnInterruptedComparisonKeepsWhatAllVariantsHave(t *testing.T) {
	scenario := slowKeyed(t, "duration=10s")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const duringSecondSeed = 4
	part, err := Compare(ctx, scenario, 3, Options{Jobs: 1, Progress: func(i, _ int, _ float64) {
		if i == duringSecondSeed {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || part == nil || len(part.Runs) != 3 {
		t.Fatalf("got %v, %v; want three variants and the interruption", part, err)
	}
	for i, seeds := range part.Seeds {
		if len(seeds) != 1 {
			t.Errorf("%s has %d seeds, want the one that all variants finished", part.Runs[i].Variant, len(seeds))
		}
	}
}

func TestAddedVariantsBringNoWarningAboutTheirOwnKeys(t *testing.T) {
	const job = "{flink-version: '1.16', duration: 1s, config: {execution.checkpointing.interval: 1s}, vertices: [{name: hudi-sink}]}"
	scenario, err := Source{File: scenarios.File{Name: "job", Data: []byte(job)}}.Compared()
	if err != nil {
		t.Fatal(err)
	}
	if w := scenario.Warnings; len(w) != 1 || !strings.Contains(w[0], "can lose data") {
		t.Errorf("got %q; want only the hazard", w)
	}
}
