package accuracy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/render/charts"
)

// Paths from the repository's root.
const (
	plotFolder = "results/flink"
	runsFolder = plotFolder + "/runs"
	pagePath   = "docs/accuracy.md"
)

// Remake scores the simulator, and rewrites the plot and the tables of the
// accuracy page in the repository at root.
func Remake(ctx context.Context, root string) (Score, error) {
	trials, err := Evaluate(ctx, filepath.Join(root, runsFolder))
	if err != nil {
		return Score{}, err
	}
	heldOut, err := evaluateHeldOut(ctx, root)
	if err != nil {
		return Score{}, err
	}
	return scoreOf(trials), publish(ctx, root, trials, heldOut)
}

// evaluateHeldOut judges the jobs that were recorded after the model was written.
func evaluateHeldOut(ctx context.Context, root string) (all []Trial, err error) {
	for _, batch := range []string{"first", "second"} {
		trials, err := Evaluate(ctx, filepath.Join(root, plotFolder, "held-out", batch))
		if err != nil {
			return nil, err
		}
		all = append(all, trials...)
	}
	return all, nil
}

func publish(ctx context.Context, root string, trials, heldOut []Trial) error {
	path := filepath.Join(root, pagePath)
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page, err := fillPage(string(old), trials, heldOut)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := atomicfile.WriteBytes(path, []byte(page)); err != nil {
		return err
	}
	return charts.Write(ctx, filepath.Join(root, plotFolder), []charts.Chart{plot(trials)})
}

func fillPage(page string, trials, heldOut []Trial) (string, error) {
	published, err := experimentTable(trials)
	if err != nil {
		return "", err
	}
	for _, block := range []struct{ name, text string }{
		{"score", scoreTable(trials, heldOut)},
		{"experiment", published},
		{"misses", missesTable(trials)},
		{"held-out-misses", missesTable(headlines(heldOut))},
		{"runs", runsTable(trials)},
	} {
		if page, err = FillBlock(page, block.name, block.text); err != nil {
			return "", err
		}
	}
	return page, nil
}

// FillBlock puts text between a Markdown page's <!-- begin NAME --> and <!-- end NAME -->.
func FillBlock(page, name, text string) (string, error) {
	begin, end := "<!-- begin "+name+" -->", "<!-- end "+name+" -->"
	before, rest, _ := strings.Cut(page, begin)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return "", fmt.Errorf("no %s is followed by %s", begin, end)
	}
	return before + begin + "\n\n" + text + "\n\n" + end + after, nil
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
