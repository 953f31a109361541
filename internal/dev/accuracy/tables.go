package accuracy

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// newTable starts a table whose columns after the first few hold figures.
func newTable(textColumns int, headings ...any) table.Writer {
	t := table.NewWriter()
	t.AppendHeader(headings)
	var columns []table.ColumnConfig
	for i := textColumns; i < len(headings); i++ {
		columns = append(columns, table.ColumnConfig{Number: i + 1, Align: text.AlignRight})
	}
	t.SetColumnConfigs(columns)
	return t
}

func (u Unit) format(v float64) string {
	switch u {
	case Millis:
		return units.Millis(model.Millis(v))
	case Bytes:
		return units.Size(model.Bytes(v))
	case Rate:
		return units.Rate(model.Rate(v))
	default:
		return units.Number(v)
	}
}

func (t Tally) String() string {
	return fmt.Sprintf("%.0f%% of %s", t.Percent(), units.Count(int64(t.Of)))
}

func scoreTable(trials, unseen []Trial) string {
	t := newTable(1, "", "Runs that match", "Far off", "Details that match", "Duration error, median", "p90")
	add := func(name string, s Score) {
		t.AppendRow(table.Row{name, s.Runs, s.FarOff, s.Details, fmt.Sprintf("%.1f%%", s.MedianError), fmt.Sprintf("%.1f%%", s.P90Error)})
	}
	add("Unseen: ckptsim against Flink", scoreOf(unseen))
	add("Unseen: Flink against itself", noiseOf(unseen))
	add("Tuned on: ckptsim against Flink", scoreOf(trials))
	add("Tuned on: Flink against itself", noiseOf(trials))
	return t.RenderMarkdown()
}

// runsTable links to the scenarios in a folder of testdata/flink.
func runsTable(trials []Trial, folder string) string {
	t := newTable(2, "Scenario", "Variant", "Completed", "Duration", "Persisted", "Details that match")
	for i, trial := range trials {
		row := table.Row{"", trial.Variant}
		if i == 0 || trials[i-1].Scenario != trial.Scenario {
			row[0] = fmt.Sprintf("[%s](../../testdata/flink/%s/probe/%[1]s.yaml)", trial.Scenario, folder)
		}
		for _, f := range []Figure{Completed, Duration, Persisted} {
			row = append(row, bothSides(trial.Run, f))
		}
		details := Summarize([]Run{trial.Run}).Details
		t.AppendRow(append(row, fmt.Sprintf("%d of %d", details.Matching, details.Of)))
	}
	return t.RenderMarkdown()
}

// bothSides prints the simulated and the measured figure, in bold if it is a miss.
func bothSides(run Run, f Figure) string {
	v, ok := run.Verdict(f)
	if !ok {
		return layout.None
	}
	cell := f.Unit.format(v.Got) + " / " + f.Unit.format(v.Want)
	if !v.Matches() {
		return "**" + cell + "**"
	}
	return cell
}

func missesTable(trials []Trial) string {
	t := newTable(2, "Run", "Figure", "Simulated", "Flink", "Tolerances off")
	for _, trial := range trials {
		run := trial.String()
		for _, v := range trial.Misses() {
			figure := v.Figure.String()
			if v.Figure.Headline() {
				figure = "**" + figure + "**"
			}
			t.AppendRow(table.Row{run, figure, v.Figure.Unit.format(v.Got), v.Figure.Unit.format(v.Want), strconv.FormatFloat(v.Off(), 'f', 1, 64)})
			run = ""
		}
	}
	return t.RenderMarkdown()
}

func experimentTable(trials []Trial) (string, error) {
	t := newTable(2, "Variant", "Figure", "Published", "Our recordings", "Simulated")
	for _, published := range experiment {
		trial, err := find(trials, experimentScenario, published.variant)
		if err != nil {
			return "", err
		}
		t.AppendRow(table.Row{published.variant, "duration", published.duration.millis(),
			trial.spanOf(trial.Recorded, durationOf).millis(), trial.spanOf(trial.Simulated, durationOf).millis()})
		t.AppendRow(table.Row{"", "size", published.size.bytes(),
			trial.spanOf(trial.Recorded, sizeOf).bytes(), trial.spanOf(trial.Simulated, sizeOf).bytes()})
	}
	return t.RenderMarkdown(), nil
}

func find(trials []Trial, scenario, variant string) (Trial, error) {
	i := slices.IndexFunc(trials, func(t Trial) bool { return t.Scenario == scenario && t.Variant == variant })
	if i < 0 {
		return Trial{}, fmt.Errorf("%s/%s has no recording", scenario, variant)
	}
	return trials[i], nil
}
