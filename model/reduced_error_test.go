package model_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// These compare reduced with full runs of random wide jobs. The reduction was
// tuned on seeds below 2000. Tune nothing on these.
const (
	firstSeed, lastSeed = 2001, 2060
	reducedPage         = "../results/accuracy/reduced.md"
	fullRunsFile        = "testdata/full-runs.json"
	tolerance, farOff   = 0.15, 0.5
)

var policies = []string{"aligned", "unaligned", "timeout"}

// wideJob gives each seed one policy, since a full run is slow.
func wideJob(seed uint64) (job model.Job, policy string) {
	job, policy = randomjob.Wide(seed), policies[seed%3]
	if job.Checkpointing.Unaligned = policy != "aligned"; policy == "timeout" {
		job.Checkpointing.AlignedTimeout = 2 * time.Second
	}
	return job, policy
}

// figures are a run's means after its warm-up.
type figures struct {
	Duration   float64 `json:"duration_ms"`
	Persisted  float64 `json:"persisted_mb"`
	Throughput float64 `json:"throughput"`
	Expired    int     `json:"expired"`
	doubted    bool
}

func figuresOf(t tester, job model.Job, opts model.Options) figures {
	result := runWith(t.Context(), t, job, opts)
	f, completed := figures{Throughput: float64(result.Throughput["v0"])}, 0.0
	f.doubted = result.Reduction != nil && len(result.Reduction.Doubts) > 0
	for _, c := range result.Checkpoints {
		if c.FailureReason == model.ReasonExpired {
			f.Expired++
		}
		if c.Status == model.Completed && c.Trigger.Duration() >= job.Warmup {
			f.Duration, f.Persisted, completed = f.Duration+float64(c.Duration), f.Persisted+float64(c.PersistedBytes)/1e6, completed+1
		}
	}
	f.Duration, f.Persisted = f.Duration/max(1, completed), f.Persisted/max(1, completed)
	return f
}

// errorsAgainst are relative: of the duration, the persisted bytes and the throughput.
func (f figures) errorsAgainst(full figures) [3]float64 {
	relative := func(got, want float64) float64 {
		if got == want {
			return 0
		}
		return (got - want) / want
	}
	return [3]float64{relative(f.Duration, full.Duration), relative(f.Persisted, full.Persisted), relative(f.Throughput, full.Throughput)}
}

func (f figures) largestError(full figures) float64 {
	errors := f.errorsAgainst(full)
	return max(slices.Max(errors[:]), -slices.Min(errors[:]))
}

func (f figures) agreesWith(full figures) bool {
	return f.largestError(full) <= tolerance && (f.Expired > 0) == (full.Expired > 0)
}

func (f figures) isFarOffInSilence(full figures) bool {
	return f.largestError(full) > farOff && !f.doubted
}

// storedFullRuns are by "seed policy". They take a quarter of an hour, so they are kept.
func storedFullRuns(t testing.TB) (stored map[string]figures) {
	data, err := os.ReadFile(fullRunsFile)
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestTheStoredFullRunsAreUpToDate(t *testing.T) {
	effort.Slow(t)
	stored := storedFullRuns(t)
	for _, seed := range []uint64{1038, 1015, 1055} { // the quickest of each policy
		job, policy := wideJob(seed)
		full, want := figuresOf(t, job, model.Options{}), stored[fmt.Sprint(seed, " ", policy)]
		if full.largestError(want) > 1e-9 {
			t.Errorf("seed %d: the full run gives %+v, and %+v is stored; see %s", seed, full, want, reducedPage)
		}
	}
}

// The floor is what is published, less two for chance.
func TestReducedRunsAgreeWithFullOnes(t *testing.T) {
	effort.Slow(t)
	const jobs, floor = lastSeed - firstSeed + 1, 44
	stored, agree := storedFullRuns(t), 0
	for seed := uint64(firstSeed); seed <= lastSeed; seed++ {
		job, policy := wideJob(seed)
		got, full := figuresOf(t, job, model.AsForAnHour), stored[fmt.Sprint(seed, " ", policy)]
		if got.agreesWith(full) {
			agree++
		} else if got.isFarOffInSilence(full) {
			t.Errorf("seed %d is far off, and names no doubt: reduced %+v, full %+v", seed, got, full)
		}
	}
	if agree < floor {
		t.Errorf("%d of %d reduced runs agree with the full ones, want at least %d", agree, jobs, floor)
	}
}

// Each of these jobs is 19% off or more without one part of the reduction.
func TestReducedRunsKeepWhatDecides(t *testing.T) {
	stored := storedFullRuns(t)
	for name, seed := range map[string]uint64{
		"the fullest channel stops its sender":    1007,
		"a rescale edge adds up its senders":      1008,
		"a window's results come with no barrier": 1014,
	} {
		job, policy := wideJob(seed)
		if got, full := figuresOf(t, job, model.AsForAnHour), stored[fmt.Sprint(seed, " ", policy)]; !got.agreesWith(full) {
			t.Errorf("%s: seed %d gives %+v reduced, and %+v in full", name, seed, got, full)
		}
	}
}

func TestABundleUnderBackpressureIsDoubted(t *testing.T) {
	job, _ := wideJob(1136) // its checkpoints take twice as long in full
	doubts := runWith(t.Context(), t, job, model.AsForAnHour).Reduction.Doubts
	if !strings.Contains(strings.Join(doubts, "\n"), "v1 flushes its bundles into backpressure") {
		t.Errorf("the doubts are %q", doubts)
	}
}

// BenchmarkReducedError compares all the jobs, and with UPDATE=1 publishes the tables.
func BenchmarkReducedError(b *testing.B) {
	stored := storedFullRuns(b)
	var summary, misses strings.Builder
	summary.WriteString("| Reduced | Agree | Median error: duration | persisted, if any | throughput | Agree on expiry | Name a doubt | 50% off, and name none |\n|---|--:|--:|--:|--:|--:|--:|--:|\n")
	misses.WriteString("| Reduced | Seed | Policy | Duration | Persisted | Throughput | Expired, full and reduced | The run named a doubt |\n|---|--:|---|--:|--:|--:|---|---|\n")
	for i, opts := range []model.Options{model.AsForAnHour, reduced} {
		how := []string{"as for an hour", "as it is"}[i]
		var agree, onExpiry, doubted, silent int
		var sizes [3][]float64
		for seed := uint64(firstSeed); seed <= lastSeed; seed++ {
			job, policy := wideJob(seed)
			name := fmt.Sprint(seed, " ", policy)
			full, known := stored[name]
			if !known {
				full = figuresOf(b, job, model.Options{})
				stored[name] = full
			}
			got := figuresOf(b, job, opts)
			e := got.errorsAgainst(full)
			for k := range sizes {
				if k != 1 || full.Persisted > 0 {
					sizes[k] = append(sizes[k], math.Abs(100*e[k]))
				}
			}
			count := func(n *int, is bool) {
				if is {
					*n++
				}
			}
			count(&agree, got.agreesWith(full))
			count(&onExpiry, (got.Expired > 0) == (full.Expired > 0))
			count(&doubted, got.doubted)
			count(&silent, got.isFarOffInSilence(full))
			if !got.agreesWith(full) {
				fmt.Fprintf(&misses, "| %s | %d | %s | %+.0f%% | %+.0f%% | %+.0f%% | %d, %d | %s |\n",
					how, seed, policy, 100*e[0], 100*e[1], 100*e[2], full.Expired, got.Expired, map[bool]string{true: "yes", false: "no"}[got.doubted])
			}
		}
		jobs := len(sizes[0])
		fmt.Fprintf(&summary, "| %s | %d of %d | %.1f%% | %.1f%% | %.1f%% | %d | %d | %d |\n",
			how, agree, jobs, stats.Median(sizes[0]), stats.Median(sizes[1]), stats.Median(sizes[2]), onExpiry, doubted, silent)
		b.ReportMetric(100*float64(agree)/float64(jobs), "%-agree-"+strings.ReplaceAll(how, " ", "-"))
	}
	data, err := json.MarshalIndent(stored, "", " ")
	if err != nil {
		b.Fatal(err)
	}
	generated.File(b, fullRunsFile, string(data)+"\n")
	generated.Block(b, reducedPage, "summary", summary.String())
	generated.Block(b, reducedPage, "misses", misses.String())
}
