package accuracy

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Seeds is how many seeds, from 1, each run is simulated with.
const Seeds = 9

// Trial is one variant of one scenario, as simulated and as recorded.
type Trial struct {
	Run
	Duration            time.Duration
	Simulated, Recorded []*model.Result
}

// Evaluate simulates every recorded scenario in dir, and judges each of its variants.
func Evaluate(ctx context.Context, dir string) ([]Trial, error) {
	names, err := Recorded(dir)
	if err != nil {
		return nil, err
	}
	var all []Trial
	for _, name := range names {
		trials, err := evaluate(ctx, dir, name)
		if err != nil {
			return nil, err
		}
		all = append(all, trials...)
	}
	return all, nil
}

func evaluate(ctx context.Context, dir, name string) ([]Trial, error) {
	recording, err := ReadRecording(dir, name)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, name+".yaml")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	scenario, err := scenarios.Load(path, data, scenarios.Options{})
	if err != nil {
		return nil, err
	}
	if len(scenario.Variants) != len(recording.repeats) {
		return nil, fmt.Errorf("%s has %d variants and its recording %d; record it again", path, len(scenario.Variants), len(recording.repeats))
	}
	var trials []Trial
	for _, v := range scenario.Variants {
		t := Trial{
			Run:      Run{Scenario: name, Variant: v.Name},
			Duration: v.Job.Duration,
			Recorded: recording.Repeats(v.Name),
		}
		if len(t.Recorded) == 0 {
			return nil, fmt.Errorf("%s was not recorded; record %s again", t.Run, path)
		}
		if t.Simulated, err = Simulate(ctx, AsProbed(v.Job)); err != nil {
			return nil, fmt.Errorf("%s: %w", t.Run, err)
		}
		t.Verdicts = Judge(measureEach(t.Simulated, t.Duration), measureEach(t.Recorded, t.Duration))
		trials = append(trials, t)
	}
	return trials, nil
}

// AsProbed adds to a scenario's job what the probe does with every one. It starts with no
// checkpoint. Unless an edge has keys, it picks one key for each subtask, and deals state
// evenly, which is as if each subtask had one key group.
func AsProbed(job model.Job) model.Job {
	job.Start, job.Vertices = model.StartFresh, slices.Clone(job.Vertices)
	job.Failover.PromptCheckpoint = false // it ran on Flink 2.2 or older
	for i, v := range job.Vertices {
		if !slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Keys != nil }) {
			job.Vertices[i].MaxParallelism = v.Parallelism
		}
	}
	return job
}

// Simulate runs job with each of the [Seeds].
func Simulate(ctx context.Context, job model.Job) ([]*model.Result, error) {
	results := make([]*model.Result, Seeds)
	err := batch.Each(ctx, Seeds, runtime.GOMAXPROCS(0),
		func(ctx context.Context, i int) (*model.Result, error) {
			seeded := job
			seeded.Seed = uint64(i + 1)
			return model.Run(ctx, seeded, model.Options{})
		},
		func(i int, result *model.Result) error {
			results[i] = result
			return nil
		})
	return results, err
}

// scoreOf sums up the simulator's verdicts.
func scoreOf(trials []Trial) Score {
	runs := make([]Run, len(trials))
	for i, t := range trials {
		runs[i] = t.Run
	}
	return Summarize(runs)
}

// noiseOf judges each recording by the others of its run, which shows how noisy Flink is.
func noiseOf(trials []Trial) Score {
	var runs []Run
	for _, t := range trials {
		repeats := measureEach(t.Recorded, t.Duration)
		for i := range repeats {
			others := slices.Concat(repeats[:i], repeats[i+1:])
			runs = append(runs, Run{t.Scenario, t.Variant, Judge(repeats[i:i+1], others)})
		}
	}
	return Summarize(runs)
}
