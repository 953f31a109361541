package accuracy

import (
	"fmt"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/render/charts"
)

// tablesPage is the text of results/accuracy/probe.md.
func tablesPage(trials, unseen []Trial) (string, error) {
	published, err := experimentTable(trials)
	return strings.Join([]string{
		"# The model against Flink, run by run",
		"`tools/remake` generates this page. [Accuracy](../../docs/accuracy.md#probe-jobs) has the method, and [causes.md](causes.md#probe-jobs) the likely causes of the misses.",
		"## Every miss",
		"A figure in bold decides whether its run matches. The others are details.",
		"### Unseen",
		missesTable(unseen),
		"### Tuned on",
		missesTable(trials),
		"## Every run",
		"Each cell is the simulated figure, then Flink's. A miss is in bold. A dash means that no checkpoint completed after the warm-up on either side.",
		"### Unseen",
		runsTable(unseen, "unseen"),
		"### Tuned on",
		runsTable(trials, "tuned"),
		"## The published experiment",
		"DaemonforY compared the three policies on Flink 2.3.0, in the article \"踩坑实验室 #14\": a generator, a keyBy and a slowed counter. " +
			"The built-in `slow-keyed` follows it, with parameters of our own. Tests keep every simulated checkpoint within 10% of the published ranges, " +
			"except that an unaligned one may be faster, and the aligned size need only be 4 to 6 kB.",
		"The last two columns span every checkpoint after the warm-up, in all recordings and all seeds. Here a kB is 1,000 bytes.",
		published,
	}, "\n\n") + "\n", err
}

func plot(unseen []Trial) charts.Chart {
	duration := charts.Pairs{Figure: "End to end duration", Unit: summary.Millis, Floor: 1, Pairs: pairs(unseen, Duration)}
	persisted := charts.Pairs{Figure: "Persisted in-flight data", Unit: summary.Bytes, Floor: 1 << 10, Pairs: pairs(unseen, Persisted)}
	return charts.Agreement(fmt.Sprintf(
		"A mark for each of the %d unseen runs in which checkpoints complete, on log scales. On the line, the two agree. "+
			"Sizes under 1 KiB, as in aligned runs, are drawn at 1 KiB.",
		len(duration.Pairs)), duration, persisted)
}

func pairs(trials []Trial, f Figure) (all []charts.Pair) {
	for _, t := range trials {
		if v, ok := t.Verdict(f); ok {
			all = append(all, charts.Pair{Run: t.String(), Simulated: v.Got, Measured: v.Want, Matches: v.Matches()})
		}
	}
	return all
}
