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

	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// These compare reduced with full runs of random wide jobs. Seeds below firstSeed
// were used most in developing the reduction, so the published error leaves them out.
const (
	firstSeed, lastSeed = 25, 84
	reducedResults      = "../results/reduced/"
	tolerance           = 0.15
)

var policies = []string{"aligned", "unaligned", "timeout"}

func wideJob(seed uint64, policy string) model.Job {
	job := randomjob.Wide(seed)
	if job.Checkpointing.Unaligned = policy != "aligned"; policy == "timeout" {
		job.Checkpointing.AlignedTimeout = 2 * time.Second
	}
	return job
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

func (f figures) agreesWith(full figures) bool {
	errors := f.errorsAgainst(full)
	return !slices.ContainsFunc(errors[:], func(e float64) bool { return math.Abs(e) > tolerance }) && (f.Expired > 0) == (full.Expired > 0)
}

// storedFullRuns are by "seed policy". They take most of an hour, so they are kept.
func storedFullRuns(t testing.TB) (stored map[string]figures) {
	data, err := os.ReadFile(reducedResults + "full.json")
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestReducedRunsAgreeWithFullOnes(t *testing.T) {
	stored := storedFullRuns(t)
	for _, seed := range []uint64{29, 31, 32} { // the quickest in full
		for _, policy := range policies {
			name, job := fmt.Sprint(seed, " ", policy), wideJob(seed, policy)
			full, got := figuresOf(t, job, model.Options{}), figuresOf(t, job, reduced)
			if errors := full.errorsAgainst(stored[name]); slices.Max(errors[:]) > 1e-9 || slices.Min(errors[:]) < -1e-9 {
				t.Errorf("%s: the full run gives %+v, and %+v is stored; see %sREADME.md", name, full, stored[name], reducedResults)
			}
			if !got.agreesWith(full) {
				t.Errorf("%s: reduced %+v, full %+v", name, got, full)
			}
		}
	}
}

func TestTheLargestMissesComeWithADoubt(t *testing.T) {
	for seed, want := range map[uint64]string{37: "about one record", 60: "rescale edge", 71: "fire into backpressure"} {
		doubts := runWith(t.Context(), t, wideJob(seed, "unaligned"), reduced).Reduction.Doubts
		if !strings.Contains(strings.Join(doubts, "; "), want) {
			t.Errorf("seed %d has the doubts %q, and none says %q", seed, doubts, want)
		}
	}
}

// BenchmarkReducedError compares all the jobs, and with UPDATE=1 publishes the tables.
func BenchmarkReducedError(b *testing.B) {
	stored := storedFullRuns(b)
	var summary, misses strings.Builder
	summary.WriteString("| Reduced | Policy | Agree | Median error: duration | persisted | throughput | Agree on expiry |\n|---|---|--:|--:|--:|--:|--:|\n")
	misses.WriteString("| Reduced | Seed | Policy | Duration | Persisted | Throughput | Expired, full and reduced | The run named a doubt |\n|---|--:|---|--:|--:|--:|---|---|\n")
	for i, opts := range []model.Options{reduced, model.AsForAnHour} {
		how, agreeInAll := []string{"as it is", "as for an hour"}[i], 0
		for _, policy := range policies {
			var agree, onExpiry int
			var sizes [3][]float64
			for seed := uint64(firstSeed); seed <= lastSeed; seed++ {
				name, job := fmt.Sprint(seed, " ", policy), wideJob(seed, policy)
				full, known := stored[name]
				if !known {
					full = figuresOf(b, job, model.Options{})
					stored[name] = full
				}
				got := figuresOf(b, job, opts)
				e := got.errorsAgainst(full)
				for k := range sizes {
					sizes[k] = append(sizes[k], math.Abs(100*e[k]))
				}
				if (got.Expired > 0) == (full.Expired > 0) {
					onExpiry++
				}
				if got.agreesWith(full) {
					agree++
				} else {
					fmt.Fprintf(&misses, "| %s | %d | %s | %+.0f%% | %+.0f%% | %+.0f%% | %d, %d | %s |\n",
						how, seed, policy, 100*e[0], 100*e[1], 100*e[2], full.Expired, got.Expired, map[bool]string{true: "yes", false: "no"}[got.doubted])
				}
			}
			fmt.Fprintf(&summary, "| %s | %s | %d of %d | %.1f%% | %.1f%% | %.1f%% | %d |\n",
				how, policy, agree, len(sizes[0]), stats.Median(sizes[0]), stats.Median(sizes[1]), stats.Median(sizes[2]), onExpiry)
			agreeInAll += agree
		}
		b.ReportMetric(100*float64(agreeInAll)/float64(len(policies)*(lastSeed-firstSeed+1)), "%-agree-"+strings.ReplaceAll(how, " ", "-"))
	}
	data, err := json.MarshalIndent(stored, "", " ")
	if err != nil {
		b.Fatal(err)
	}
	generated.File(b, reducedResults+"full.json", string(data)+"\n")
	generated.Block(b, reducedResults+"README.md", "summary", summary.String())
	generated.Block(b, reducedResults+"README.md", "misses", misses.String())
}
