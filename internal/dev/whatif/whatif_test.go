package whatif_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/dev/whatif"
	"github.com/ckptsim/ckptsim/internal/importer/num"
)

const (
	flink   = "../../../testdata/flink/"
	results = "../../../results/accuracy/"
	readme  = "../../../README.md"
	page    = "../../../docs/accuracy.md"
)

// group is some jobs, and the least share of their what-ifs that must match.
type group struct {
	name  string
	cases func(*testing.T) []whatif.Case
	match float64
}

// inParallel gathers the cases of n subtests, in their order.
func inParallel(t *testing.T, n int, cases func(t *testing.T, i int) []whatif.Case) []whatif.Case {
	all := make([][]whatif.Case, n)
	t.Run("jobs", func(t *testing.T) {
		for i := range n {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				all[i] = cases(t, i)
			})
		}
	})
	return slices.Concat(all...)
}

func recorded(patterns ...string) func(*testing.T) []whatif.Case {
	return func(t *testing.T) []whatif.Case {
		jobs := slices.Concat(num.Map(patterns, func(pattern string) []string { return whatif.Jobs(t, flink+pattern) })...)
		return inParallel(t, 2*len(jobs), func(t *testing.T, i int) []whatif.Case {
			job, base := jobs[i/2], []string{"aligned", "unaligned"}[i%2]
			return whatif.Recorded(t, job, base, whatif.Import(t, job, base).Scenario)
		})
	}
}

func random(n int) func(*testing.T) []whatif.Case {
	return func(t *testing.T) []whatif.Case {
		return inParallel(t, n, func(t *testing.T, i int) []whatif.Case { return whatif.RoundTrip(t, uint64(i+1)) })
	}
}

// score holds each group to its floor, and gives their table and their misses.
func score(t *testing.T, groups ...group) (table, misses string, scores []whatif.Score) {
	const leastHold = 0.85
	table = whatif.Heading
	for _, g := range groups {
		s := whatif.Sum(g.cases(t))
		if s.Cases == 0 || s.Match < g.match || s.Hold < leastHold {
			t.Errorf("%s: of %d what-ifs %.3f match, want %v; the ranges hold %.3f, want %v", g.name, s.Cases, s.Match, g.match, s.Hold, leastHold)
		}
		table, scores = table+s.Row(g.name), append(scores, s)
		misses += "\n## " + g.name + "\n\n" + strings.Join(num.Map(s.Misses, func(miss string) string { return "- " + miss + "\n" }), "")
	}
	return table, misses, scores
}

const introduction = "# What-ifs that miss\n\nA test generates this page. [Accuracy](../../docs/accuracy.md#imported-jobs) has the method, and [causes.md](causes.md#imported-jobs) the likely causes.\n"

func TestImportsPredictUnseenJobs(t *testing.T) {
	effort.Slow(t)
	table, misses, scores := score(t,
		group{"9 field jobs, unseen", recorded("unseen/field/*"), 0.8},
		group{"4 on Kafka, unseen", recorded("unseen/kafka/*"), 0.85},
	)
	generated.Block(t, page, "what-ifs", table)
	generated.File(t, results+"what-ifs.md", introduction+misses)
	matches := num.Sum(num.Map(scores, func(s whatif.Score) float64 { return s.Match * float64(s.Cases) }))
	generated.Quoted(t, readme, fmt.Sprintf("%.0f of %d answers match", matches, scores[0].Cases+scores[1].Cases))
}

// One job is an eighth of these, so the floor is lower than that of the 200.
func TestRoundTrip(t *testing.T) {
	effort.Slow(t)
	score(t, group{"random jobs", random(8), 0.8})
}

func TestImportsPredictTunedJobs(t *testing.T) {
	if os.Getenv("THOROUGH") == "" {
		t.Skip("it takes several minutes; set THOROUGH=1")
	}
	onKafka := num.Map(strings.Fields("article exactly-once falling-behind growing-join kafka-totals lost-taskmanager regions spare-reader"),
		func(job string) string { return "tuned/kafka/" + job })
	table, misses, scores := score(t,
		group{"85 field jobs, tuned on", recorded("tuned/field/*"), 0.79},
		group{"8 on Kafka, tuned on", recorded(onKafka...), 0.92},
		group{"200 random jobs", random(200), 0.9},
	)
	generated.Block(t, page, "tuned-what-ifs", table)
	generated.File(t, results+"tuned-what-ifs.md", introduction+misses)
	generated.Quoted(t, readme, fmt.Sprintf("tuned on, only %.0f%% match", 100*scores[0].Match))
}
