package accuracy

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// repeatsIn gives the recordings of each variant of a job.
func repeatsIn(t *testing.T, path string) map[string][]*model.Result {
	dir, name := filepath.Split(path)
	if filepath.Base(dir) == "probe" {
		recording, err := ReadRecording(dir, strings.TrimSuffix(name, recordingSuffix))
		if err != nil {
			t.Fatal(err)
		}
		return recording.repeats
	}
	var file struct {
		Runs map[string][]struct{ Checkpoints []model.Checkpoint }
	}
	dumptest.Decode(t, path, &file)
	all := map[string][]*model.Result{}
	for variant, runs := range file.Runs {
		for _, run := range runs {
			all[variant] = append(all[variant], &model.Result{Checkpoints: run.Checkpoints})
		}
	}
	return all
}

// meanDurations has one for each recording in which checkpoints completed.
func meanDurations(repeats []*model.Result) (all []float64) {
	for _, r := range repeats {
		var end model.Millis
		for _, c := range r.Checkpoints {
			end = max(end, c.Trigger+c.Duration)
		}
		if mean := Measure(r, end.Duration())[Duration]; mean > 0 {
			all = append(all, mean)
		}
	}
	return all
}

// The table has the median difference between two recordings of one run, as a share of the run's duration.
func TestPublishedFiguresOfNoiseAreCurrent(t *testing.T) {
	bounds := []float64{100, longEnough}
	noise := newTable(1, "Jobs", "Under 100 ms", "100 to 400 ms", "Over 400 ms")
	for _, kind := range []struct{ name, folder string }{{"Field", "field"}, {"On Kafka", "kafka"}, {"Probe", "probe"}} {
		differences := make([][]float64, len(bounds)+1)
		paths, _ := filepath.Glob(filepath.Join(recordings, "*", kind.folder, "*"+recordingSuffix))
		for _, path := range paths {
			for _, repeats := range repeatsIn(t, path) {
				means := meanDurations(repeats)
				usual := stats.Median(means)
				column, _ := slices.BinarySearch(bounds, usual)
				for i, a := range means {
					for _, b := range means[:i] {
						differences[column] = append(differences[column], math.Abs(a-b)/usual)
					}
				}
			}
		}
		row := table.Row{kind.name}
		for _, shares := range differences {
			if len(shares) == 0 {
				t.Fatalf("%s: a column has no two recordings", kind.name)
			}
			row = append(row, fmt.Sprintf("%.0f%%", 100*stats.Median(shares)))
		}
		noise.AppendRow(row)
	}
	generated.Block(t, "../../../docs/accuracy.md", "noise", noise.RenderMarkdown()+"\n")
}
