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
		"`tools/remake` generates this page. [Accuracy](../../docs/accuracy.md) has the method, and the causes of the misses.",
		"## The published experiment",
		"The last two columns span every checkpoint after the warm-up, in all recordings and all seeds. Here a kB is 1,000 bytes.",
		published,
		"## Every miss",
		"A figure in bold decides whether its run matches. The others are details.",
		missesTable(trials),
		"## Unseen runs that miss",
		missesTable(headlines(unseen)),
		"## Every run",
		"Each cell is the simulated figure, then Flink's. A miss is in bold. A dash means that no checkpoint completed after the warm-up on either side.",
		runsTable(trials),
	}, "\n\n") + "\n", err
}

func plot(trials []Trial) charts.Chart {
	duration := charts.Pairs{Figure: "End to end duration", Unit: summary.Millis, Floor: 1, Pairs: pairs(trials, Duration)}
	persisted := charts.Pairs{Figure: "Persisted in-flight data", Unit: summary.Bytes, Floor: 1 << 10, Pairs: pairs(trials, Persisted)}
	return charts.Agreement(fmt.Sprintf(
		"A mark for each of the %d runs in which checkpoints complete, on log scales. On the line, the two agree. "+
			"Measured times under %s are mostly noise. Sizes under 1 KiB, as in aligned runs, are drawn at 1 KiB.",
		len(duration.Pairs), Millis.format(floors[Millis])), duration, persisted)
}

func pairs(trials []Trial, f Figure) (all []charts.Pair) {
	for _, t := range trials {
		if v, ok := t.Verdict(f); ok {
			all = append(all, charts.Pair{Run: t.String(), Simulated: v.Got, Measured: v.Want, Matches: v.Matches()})
		}
	}
	return all
}
