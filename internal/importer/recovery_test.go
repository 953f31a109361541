package importer_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const tunedRigJobs, unseenRigJobs, timePage = tuned + "/kafka/", unseen + "/failures/", "../../docs/time.md"

// rigJob is a job that ran on a real cluster, with its recordings and its aligned run's import.
type rigJob struct {
	Seconds  int
	Variants map[string]map[string]string
	Failure  struct {
		TaskManager  *int `yaml:"taskmanager"`
		SilentFor    int  `yaml:"silent-for"`
		RestartAfter *int `yaml:"restart-after"`
	}
	Runs map[string][]rigRun `yaml:"-"`

	imported *importer.Imported
}

type rigRun struct {
	Recovery struct {
		Restarts  int
		BackAfter float64  `json:"back_after_ms"`
		Running   float64  `json:"running_ms"`
		CaughtUp  *float64 `json:"caught_up_ms"`
	}
	Later []struct {
		Status   string
		Trigger  float64 `json:"trigger_ms"`
		Duration float64 `json:"duration_ms"`
		Size     float64 `json:"size_bytes"`
	}
}

// loadRigJob takes a job's path without an extension.
func loadRigJob(t *testing.T, path string) (j rigJob) {
	t.Helper()
	manifest, err := os.ReadFile(path + ".yaml")
	if err == nil {
		err = yaml.Unmarshal(manifest, &j)
	}
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path + ".json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	packed, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(packed).Decode(&struct{ Runs *map[string][]rigRun }{&j.Runs})
	}
	if err != nil {
		t.Fatal(err)
	}
	now, earlier := dumptest.Recorded(t, path, "aligned")
	j.imported = importData(t, now.JSON(earlier))
	return j
}

// job is a variant as it was recorded, with no failure.
func (j rigJob) job(t *testing.T, variant string, seed uint64, sets ...string) model.Job {
	sets = append(sets, "start=fresh", fmt.Sprintf("duration=%ds", j.Seconds), fmt.Sprint("seed=", seed))
	for key, value := range j.Variants[variant] {
		sets = append(sets, key+"="+value)
	}
	return jobOf(t, j.imported, sets...)
}

func simulate(t *testing.T, job model.Job) *model.Result {
	t.Helper()
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// recover fails a variant as the recorder did: halfway between two checkpoints, after 81 s.
func (j rigJob) recover(t *testing.T, variant string, seed uint64) model.Recovery {
	job := j.job(t, variant, seed)
	checkpoints := simulate(t, job).Checkpoints
	c := checkpoints[slices.IndexFunc(checkpoints, func(c model.Checkpoint) bool { return c.Status == model.Completed && summary.End(c) > 81_000 })]
	f := model.Failure{
		At:          summary.End(c).Duration() + max(0, job.Checkpointing.Interval-c.Duration.Duration())/2,
		TaskManager: j.Failure.TaskManager, SilentFor: time.Duration(j.Failure.SilentFor) * time.Second,
	}
	if j.Failure.RestartAfter != nil {
		f.BackAfter = new(model.Millis(stats.Median(each(j.Runs[variant], func(r rigRun) float64 { return r.Recovery.BackAfter }))).Duration())
	}
	job.Failures = []model.Failure{f}
	return simulate(t, job).Recoveries[0]
}

func each[T any](items []T, figure func(T) float64) (all []float64) {
	for _, item := range items {
		all = append(all, figure(item))
	}
	return all
}

func orNever[T ~float64](ms *T) float64 {
	if ms == nil {
		return math.Inf(1)
	}
	return float64(*ms)
}

// figure is one of a recovery, simulated and recorded.
type figure struct {
	ours, flink  []float64
	share, floor float64
}

func (f figure) matches() bool {
	got, spread := slices.Sorted(slices.Values(f.ours))[len(f.ours)/2], slices.Max(f.flink)-slices.Min(f.flink)
	if math.IsInf(slices.Max(f.flink), 1) {
		return slices.Contains(f.flink, got)
	}
	return math.Abs(got-stats.Median(f.flink)) <= max(f.share*stats.Median(f.flink), f.floor, spread)
}

// cells are ours, Flink's and the error.
func (f figure) cells() string {
	got, want := slices.Sorted(slices.Values(f.ours))[len(f.ours)/2], stats.Median(f.flink)
	if math.IsInf(got, 1) || math.IsInf(slices.Max(f.flink), 1) {
		return map[bool]string{true: "- | - | ", false: "- | - | **miss**"}[f.matches()]
	}
	var flink []string
	for _, ms := range f.flink {
		flink = append(flink, units.Millis(ms))
	}
	off := fmt.Sprintf(map[bool]string{true: "%+.0f%%", false: "**%+.0f%%**"}[f.matches()], 100*(got/want-1))
	return units.Millis(got) + " | " + strings.Join(flink, ", ") + " | " + off
}

func TestImportPredictsRecoveries(t *testing.T) {
	effort.Slow(t)
	groups := []struct {
		name, folder string
		misses       int // those that the manual publishes; there must be no more
		jobs         []string
	}{
		{"Unseen", unseenRigJobs, 2, []string{"silent", "killed-fixed-delay"}},
		{"Tuned on", tunedRigJobs, 0, []string{"article", "lost-taskmanager", "regions", "in-flight", "in-flight-short", "in-flight-frequent", "killed-alone", "killed-late", "paused"}},
	}
	score := "| Jobs | Figures | That match |\n|---|--:|--:|\n"
	all := "| Job | Variant | Running again | Flink's | Error | Caught up | Flink's | Error |\n|---|---|--:|--:|--:|--:|--:|--:|\n"
	for _, g := range groups {
		all += "| **" + g.name + "** | | | | | | | |\n"
		figures, hits := 0, 0
		for _, name := range g.jobs {
			j := loadRigJob(t, g.folder+name)
			for _, variant := range slices.Sorted(maps.Keys(j.Runs)) {
				ours := []model.Recovery{j.recover(t, variant, 1), j.recover(t, variant, 2), j.recover(t, variant, 3)}
				running := figure{
					each(ours, func(r model.Recovery) float64 { return orNever(r.Running) }),
					each(j.Runs[variant], func(r rigRun) float64 { return r.Recovery.Running }), 0.25, 1000,
				}
				caughtUp := figure{
					each(ours, func(r model.Recovery) float64 { return orNever(r.CaughtUp) }),
					each(j.Runs[variant], func(r rigRun) float64 { return orNever(r.Recovery.CaughtUp) }), 0.2, 3000,
				}
				all += fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, variant, running.cells(), caughtUp.cells())
				for _, f := range []figure{running, caughtUp} {
					if f.matches() && math.IsInf(slices.Max(f.flink), 1) { // an endless log, which says nothing
						continue
					}
					if figures++; f.matches() {
						hits++
					}
				}
			}
		}
		if figures-hits > g.misses {
			t.Errorf("%s: only %d of %d figures match", g.name, hits, figures)
		}
		score += fmt.Sprintf("| %s | %d | %d |\n", g.name, figures, hits)
	}
	generated.Block(t, accuracyPage, "recovery-score", score)
	generated.File(t, published+"/recovery.md", "# Recoveries against Flink, case by case\n\n"+
		"The importer's tests generate this page. [Accuracy](../../docs/accuracy.md#failures-and-growth) has the method, and [causes.md](causes.md#recoveries) the likely causes of the misses. A miss is in bold.\n\n"+all)
}

// The price of an unaligned checkpoint is the work that a receiver's restored input takes.
func TestImportPredictsThePriceOfInFlightData(t *testing.T) {
	table := "| Job | Work in flight | Running again: aligned | unaligned | On Flink | Whole recovery: aligned | unaligned |\n|---|--:|--:|--:|--:|--:|--:|\n"
	for _, name := range []string{"article", "in-flight-short", "in-flight"} {
		j := loadRigJob(t, tunedRigJobs+name)
		var ours []model.Recovery
		var flink []string
		for _, variant := range []string{"aligned", "unaligned"} {
			job := j.job(t, variant, 1)
			cost, err := summary.MedianRecoveryCost(t.Context(), job, simulate(t, job), model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			ours = append(ours, *cost.Slowest)
			flink = append(flink, units.Millis(units.Round(stats.Median(each(j.Runs[variant], func(r rigRun) float64 { return r.Recovery.Running })), 2)))
		}
		if ours[1].Total > ours[0].Total {
			t.Errorf("%s: the whole recovery takes longer unaligned", name)
		}
		about := func(ms model.Millis) string { return units.Millis(units.Round(float64(ms), 2)) }
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s | %s |\n", name, about(ours[1].Drain), about(*ours[0].Running), about(*ours[1].Running),
			strings.Join(flink, ", "), about(ours[0].Total), about(ours[1].Total))
	}
	generated.Block(t, timePage, "in-flight-price", table)
}

// It is imported at 80 s. The last fifth of its 320 s is compared.
func TestImportPredictsGrowth(t *testing.T) {
	j := loadRigJob(t, tunedRigJobs+"growing-join")
	table := "| Tuned on | Size | Flink's | Duration | Flink's |\n|---|--:|--:|--:|--:|\n"
	for _, variant := range slices.Sorted(maps.Keys(j.Runs)) {
		var sizes, durations []float64
		for _, run := range j.Runs[variant] {
			for _, c := range run.Later {
				if c.Status == "completed" && c.Trigger >= 256_000 {
					sizes, durations = append(sizes, c.Size), append(durations, c.Duration)
				}
			}
		}
		job := j.job(t, variant, 1, "warmup=256s")
		late := summary.Measured(job, simulate(t, job))
		size := stats.Mean(each(late, func(c model.Checkpoint) float64 { return float64(c.SizeBytes) }))
		duration := stats.Mean(each(late, func(c model.Checkpoint) float64 { return float64(c.Duration) }))
		expectNear(t, "the size", size, stats.Mean(sizes), 0.2)
		expectNear(t, "the duration", duration, stats.Mean(durations), 0.3)
		table += fmt.Sprintf("| %s | %s | %s | %s | %s |\n", variant, units.Size(model.Bytes(size)), units.Size(model.Bytes(stats.Mean(sizes))),
			units.Millis(duration), units.Millis(stats.Mean(durations)))
	}
	generated.Block(t, accuracyPage, "growth-score", table)
}

// On Flink the job does 1,674 records a second with checkpoints of 4.5 s, and 6,309 with 2.3 s when adaptive.
func TestImportPredictsTheAdaptivePartitioner(t *testing.T) {
	job := jobOf(t, importField(t, "kafka/straggler", "aligned"), "taskmanager.network.adaptive-partitioner.enabled=true")
	got := summary.Of(job, simulate(t, job))
	expectNear(t, "the throughput", float64(got.Throughput), 6309, 0.1)
	expectNear(t, "the duration", float64(got.Duration.P50), 2300, 0.1)
}
