package charts

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

const (
	durationLabel = "End to End Duration"
	sizeLabel     = "Full Checkpoint Data Size"
)

// labels name the columns of the commands' CSV files on an axis. The axis adds the unit.
var labels = map[string]string{
	summary.Completed.Name:  "Completed checkpoints",
	summary.Failed.Name:     "Failed checkpoints",
	summary.Expired.Name:    "Expired checkpoints",
	summary.InProgress.Name: "Checkpoints in progress",
	summary.Sampled.Name:    "Checkpoints measured",

	summary.DurationP50.Name: "Median " + durationLabel,
	summary.DurationP90.Name: "p90 " + durationLabel,
	summary.DurationP99.Name: "p99 " + durationLabel,
	summary.DurationMax.Name: "Longest " + durationLabel,
	summary.Unfinished.Name:  "Longest unfinished checkpoint",
	summary.Savepoint.Name:   "Longest savepoint",
	summary.StartDelay.Name:  "Median Start Delay",
	summary.Alignment.Name:   "Median Alignment Duration",
	summary.Sync.Name:        "Median Sync Duration",
	summary.Async.Name:       "Median Async Duration",

	summary.Size.Name:         "Median " + sizeLabel,
	summary.SizeMax.Name:      "Largest " + sizeLabel,
	summary.Checkpointed.Name: "Median Checkpointed Data Size",
	summary.Persisted.Name:    "Median persisted in-flight data",
	summary.Files.Name:        "Files per checkpoint",
	summary.Requests.Name:     "Storage requests a day",

	summary.Useful.Name:        "Useful work",
	summary.Backpressured.Name: "Time backpressured",
	summary.LatencyP50.Name:    "Median record latency",
	summary.LatencyP99.Name:    "p99 record latency",
	summary.Lag.Name:           "Lag at the end, in records",

	"behind_per_day_ms":    "Time behind in a day",
	"persisted_mean_bytes": "Mean persisted in-flight data",
	"failed_per_run":       "Failed checkpoints per run",
}

// derived are the ends of the names of an evaluation's columns that belong to another column.
var derived = []struct {
	suffix, words string
	hasUnit       bool
}{
	{"_ratio_low", "low end of the ratio to the baseline", false},
	{"_ratio_high", "high end of the ratio to the baseline", false},
	{"_ratio", "ratio to the baseline", false},
	{"_pairs", "seeds paired", false},
	{"_difference", "difference from the baseline", true},
	{"_low", "low end of the difference", true},
	{"_high", "high end of the difference", true},
}

// labelOf names a column in words.
func labelOf(column string) string {
	for _, d := range derived {
		if figure, ok := strings.CutSuffix(column, d.suffix); ok {
			return labelOf(figure) + ", " + d.words
		}
	}
	if figure, ok := strings.CutPrefix(column, "expected_"); ok {
		return labelOf(figure) + ", expected"
	}
	return cmp.Or(labels[column], words.Capital(strings.ReplaceAll(strings.TrimSuffix(column, "_ms"), "_", " ")))
}

// typedLabel names a key whose values are shown as they were typed. Only a rate is typed without its unit.
func typedLabel(key sweep.Axis) string {
	if key.Kind() == sweep.Rate {
		return rates.reaching(1).after(key.Label())
	}
	return key.Label()
}

// commonWord matches the start of a label that has a capital only because it comes first.
var commonWord = regexp.MustCompile(`^[A-Z][a-z-]*( |,|$)`)

// against is the subject of a title, made of the labels of the two axes.
func against(y, x string) string {
	return commonWord.ReplaceAllStringFunc(y, strings.ToLower) + " against " + commonWord.ReplaceAllStringFunc(x, strings.ToLower)
}

// unitOfColumn is for a column of numbers.
func unitOfColumn(column string) unit {
	for _, d := range derived {
		if figure, ok := strings.CutSuffix(column, d.suffix); ok {
			if !d.hasUnit {
				return numbers
			}
			column = figure
			break
		}
	}
	for _, m := range summary.Metrics {
		if m.Name == column {
			return unitOf(m.Unit)
		}
	}
	if strings.HasSuffix(column, "_bytes") {
		return sizes
	}
	return counts
}
