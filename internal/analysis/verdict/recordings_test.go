package verdict

import (
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

type recordedCheckpoint struct {
	ID       int64
	Status   model.Status
	Type     string
	Trigger  float64     `json:"trigger_ms"`
	Duration float64     `json:"duration_ms"`
	Size     model.Bytes `json:"size_bytes"`
}

// recordedRuns finds the checkpoints of each run in a recording, whichever recorder made it.
func recordedRuns(data json.RawMessage, name string, each func(name string, all []recordedCheckpoint)) {
	var list []json.RawMessage
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &list) == nil {
		for _, item := range list {
			recordedRuns(item, name, each)
		}
	} else if json.Unmarshal(data, &fields) == nil {
		var run struct {
			Variant            string
			Checkpoints, Later []recordedCheckpoint
		}
		if fields["checkpoints"] != nil && json.Unmarshal(data, &run) == nil {
			if run.Later != nil {
				run.Checkpoints = run.Later
			}
			each(strings.TrimSpace(name+" "+run.Variant), run.Checkpoints)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if key != "clusters" && key != "logs" && key != "rest" {
				recordedRuns(fields[key], strings.TrimSuffix(name+" "+key, " runs"), each)
			}
		}
	}
}

func eachRecordedRun(t *testing.T, dir string, each func(name string, h *observed.History)) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".json.gz") {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return err
		}
		var data json.RawMessage
		err = json.NewDecoder(unpacked).Decode(&data)
		recordedRuns(data, strings.TrimSuffix(filepath.Base(path), ".json.gz"), func(name string, all []recordedCheckpoint) {
			h := &observed.History{}
			for _, c := range all {
				if c.Status == model.Completed {
					h.Checkpoints = append(h.Checkpoints, observed.Checkpoint{
						ID: c.ID, At: start + observed.Time(c.Trigger), Duration: observed.DurationOf(c.Duration), Size: c.Size, Savepoint: c.Type == "savepoint",
					})
				}
			}
			each(name, h)
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

const start observed.Time = 1_780_000_000_000

// The jobs with a trend keep every record or key in their state. In a few others the queues
// fill for the whole run, which nothing in their checkpoints tells from growth.
func TestOnlyJobsThatGrowHaveATrend(t *testing.T) {
	effort.Slow(t)
	runs, flagged := map[string]int{}, map[string]int{}
	growing := []string{"growing-join", "sql-datagen", "sql-join"}
	slowlyGrowing := []string{"growing-firsts", "sql-first-rows", "sql-join-totals"} // not every run shows it
	eachRecordedRun(t, "../../../testdata/flink", func(name string, h *observed.History) {
		job, _, _ := strings.Cut(name, " ")
		if runs[job]++; slices.Contains(slowlyGrowing, job) {
			return
		}
		for _, f := range newPast(h, Goals{}).growth() {
			if flagged[job]++; f.Status == Problems && !slices.Contains(growing, job) {
				t.Errorf("%s: %s", name, f.Text)
			}
		}
	})
	for _, job := range growing {
		if flagged[job] != runs[job] || runs[job] == 0 {
			t.Errorf("%s has a trend in %d of its %d runs", job, flagged[job], runs[job])
		}
		delete(flagged, job)
	}
	if len(flagged) > len(runs)/50 || len(runs) < 100 {
		t.Errorf("of %d jobs, too many are doubted: %v", len(runs), flagged)
	}
}
