package accuracy

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

const recordingSuffix = ".json.gz"

// Recording is what real Flink did with one scenario. Its results hold only what
// Flink tells: throughput, recoveries, and the checkpoints' times and sizes.
type Recording struct {
	Scenario string
	repeats  map[string][]*model.Result
}

// Recorded gives the names of the scenarios that have a recording in dir, in order.
func Recorded(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), recordingSuffix); ok && !strings.Contains(name, ".") { // NAME.VARIANT is a dump
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no recordings", dir)
	}
	return names, nil
}

// ReadRecording reads a scenario's recording from dir, such as testdata/flink/tuned/probe.
func ReadRecording(dir, scenario string) (*Recording, error) {
	file, err := os.Open(filepath.Join(dir, scenario+recordingSuffix))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	var repeats []struct {
		Runs []struct {
			Variant string
			model.Result
		}
	}
	if err := json.NewDecoder(text).Decode(&repeats); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	r := &Recording{Scenario: scenario, repeats: map[string][]*model.Result{}}
	for _, repeat := range repeats {
		for _, run := range repeat.Runs {
			r.repeats[run.Variant] = append(r.repeats[run.Variant], &run.Result)
		}
	}
	return r, nil
}

// Repeats gives each recorded result of a variant; none if it was not recorded.
func (r *Recording) Repeats(variant string) []*model.Result { return r.repeats[variant] }

// Figures measures each repeat of a variant. The duration is the scenario's.
func (r *Recording) Figures(variant string, duration time.Duration) []Figures {
	return measureEach(r.repeats[variant], duration)
}

func measureEach(results []*model.Result, duration time.Duration) []Figures {
	figures := make([]Figures, len(results))
	for i, result := range results {
		figures[i] = Measure(result, duration)
	}
	return figures
}
