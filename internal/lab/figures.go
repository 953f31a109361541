package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// vertexFigures are called as name(variant, vertex). Those of a whole run are
// the summary's metrics, called as name(variant).
var vertexFigures = map[string]func(r *model.Result, vertex string) (float64, bool){
	"throughput":    func(r *model.Result, v string) (float64, bool) { return float64(r.Throughput[v]), true },
	"busy":          func(r *model.Result, v string) (float64, bool) { return r.Vertices[v].Busy, true },
	"backpressured": func(r *model.Result, v string) (float64, bool) { return r.Vertices[v].Backpressured, true },
	"idle":          func(r *model.Result, v string) (float64, bool) { return r.Vertices[v].Idle, true },
	"useful_throughput": func(r *model.Result, v string) (float64, bool) {
		return float64(r.UsefulThroughput[v]), true
	},
	"caught_up_ms": func(r *model.Result, v string) (float64, bool) {
		if at := r.Lag[v].CaughtUp; at != nil {
			return float64(*at), true
		}
		return 0, false
	},
}

// subtaskFigure is called as name(variant, vertex) or name(variant, vertex, index).
// It is the median over the checkpoints that a summary describes.
type subtaskFigure struct {
	of      func(model.Subtask) float64
	combine func(a, b float64) float64 // a vertex's subtasks
}

func longest(of func(model.Subtask) model.Millis) subtaskFigure {
	return subtaskFigure{func(s model.Subtask) float64 { return float64(of(s)) }, math.Max}
}

func total(of func(model.Subtask) model.Bytes) subtaskFigure {
	return subtaskFigure{func(s model.Subtask) float64 { return float64(of(s)) }, func(a, b float64) float64 { return a + b }}
}

var subtaskFigures = map[string]subtaskFigure{
	"end_to_end_ms":          longest(func(s model.Subtask) model.Millis { return s.EndToEnd }),
	"start_delay_ms":         longest(func(s model.Subtask) model.Millis { return s.StartDelay }),
	"alignment_ms":           longest(func(s model.Subtask) model.Millis { return s.Alignment }),
	"sync_start_ms":          longest(func(s model.Subtask) model.Millis { return s.SyncStart }),
	"sync_ms":                longest(func(s model.Subtask) model.Millis { return s.Sync }),
	"async_ms":               longest(func(s model.Subtask) model.Millis { return s.Async }),
	"size_bytes":             total(func(s model.Subtask) model.Bytes { return s.SizeBytes }),
	"checkpointed_bytes":     total(func(s model.Subtask) model.Bytes { return s.CheckpointedBytes }),
	"persisted_bytes":        total(func(s model.Subtask) model.Bytes { return s.PersistedBytes }),
	"persisted_input_bytes":  total(func(s model.Subtask) model.Bytes { return s.PersistedInputBytes }),
	"persisted_output_bytes": total(func(s model.Subtask) model.Bytes { return s.PersistedOutputBytes }),
	"processed_bytes":        total(func(s model.Subtask) model.Bytes { return s.ProcessedBytes }),
}

var figureNames = func() []string {
	names := slices.Concat(slices.Collect(maps.Keys(vertexFigures)), slices.Collect(maps.Keys(subtaskFigures)))
	for _, m := range summary.Metrics {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}()

func metric(name string) (summary.Metric, bool) {
	i := slices.IndexFunc(summary.Metrics, func(m summary.Metric) bool { return m.Name == name })
	if i < 0 {
		return summary.Metric{}, false
	}
	return summary.Metrics[i], true
}

// errNoFigure says that a run has nothing to measure, which misses a goal.
var errNoFigure = errors.New("has no such figure")

// world is a loaded scenario. It simulates a variant when a figure first needs it.
type world struct {
	*loader.Scenario
	options Options
	done    map[string]runs.Run
}

func (w *world) job(variant string) (model.Job, error) {
	var names []string
	for _, v := range w.Variants {
		if v.Name == variant {
			return v.Job, nil
		}
		names = append(names, v.Name)
	}
	return model.Job{}, fmt.Errorf("the scenario has no variant %s; %s", units.Quote(variant), suggest.Hint(variant, names))
}

func (w *world) run(ctx context.Context, variant string) (runs.Run, error) {
	if run, ok := w.done[variant]; ok {
		return run, nil
	}
	job, err := w.job(variant)
	if err != nil {
		return runs.Run{}, err
	}
	result, err := model.Run(ctx, job, model.Options{MaxEvents: w.options.MaxEvents, Detail: w.options.Detail})
	if err != nil {
		return runs.Run{}, fmt.Errorf("variant %s: %w", units.Quote(variant), err)
	}
	if result.Reduction != nil && w.options.Reduced != nil {
		w.options.Reduced(result.Reduction)
	}
	w.done[variant] = runs.Run{Variant: variant, Job: job, Result: result}
	return w.done[variant], nil
}

// vet checks a call's arguments, as far as they are known, without simulating.
func (w *world) vet(call formula.Call) error {
	if err := vetShape(call); err != nil {
		return err
	}
	args := slices.Concat(call.Args, make([]formula.Value, 2))
	variant, vertex, index := args[0], args[1], args[2]
	if variant.Kind == formula.Any {
		return nil
	}
	job, err := w.job(variant.Word)
	if err != nil || vertex.Kind == formula.Any {
		return err
	}
	var names []string
	for _, v := range job.Vertices {
		if names = append(names, v.Name); v.Name != vertex.Word {
			continue
		}
		if i := index.Number; i < 0 || i != math.Floor(i) || i >= float64(v.Parallelism) {
			return fmt.Errorf("%s has no subtask %s; they run from 0 to %d", v.Name, index, v.Parallelism-1)
		}
		return nil
	}
	return fmt.Errorf("the scenario has no vertex %s; %s", units.Quote(vertex.Word), suggest.Hint(vertex.Word, names))
}

func vetShape(call formula.Call) error {
	_, ofRun := metric(call.Figure)
	_, ofVertex := vertexFigures[call.Figure]
	_, ofSubtask := subtaskFigures[call.Figure]
	kinds := []formula.Kind{formula.Word, formula.Word, formula.Number}
	var forms []string
	fits := false
	for i, takes := range []bool{ofRun, ofVertex || ofSubtask, ofSubtask} {
		if takes {
			forms = append(forms, call.Figure+[]string{`("variant")`, `("variant", "vertex")`, `("variant", "vertex", 0)`}[i])
			fits = fits || slices.EqualFunc(call.Args, kinds[:i+1], func(v formula.Value, k formula.Kind) bool { return v.Kind == k || v.Kind == formula.Any })
		}
	}
	if !fits {
		return fmt.Errorf("%s has the wrong arguments; write %s", call.Figure, suggest.Or(forms))
	}
	return nil
}

func (w *world) figure(ctx context.Context, call formula.Call) (float64, error) {
	if err := w.vet(call); err != nil {
		return 0, err
	}
	run, err := w.run(ctx, call.Args[0].Word)
	if err != nil {
		return 0, err
	}
	var value float64
	var found bool
	if m, _ := metric(call.Figure); len(call.Args) == 1 {
		value, found = m.Of(summary.Of(run.Job, run.Result))
	} else if of, ok := vertexFigures[call.Figure]; ok {
		value, found = of(run.Result, call.Args[1].Word)
	} else {
		value, found = subtaskFigures[call.Figure].median(run, call.Args[1].Word, call.Args[2:])
	}
	if !found {
		return 0, fmt.Errorf("variant %s %w as %s; look at its run, and lengthen `duration` if it ends too soon", units.Quote(run.Variant), errNoFigure, call.Figure)
	}
	return value, nil
}

func (f subtaskFigure) median(run runs.Run, vertex string, index []formula.Value) (float64, bool) {
	spread := summary.SpreadOf(summary.Measured(run.Job, run.Result), func(c model.Checkpoint) (value float64) {
		for _, s := range c.Subtasks {
			if s.Vertex == vertex && (len(index) == 0 || index[0].Number == float64(s.Index)) {
				value = f.combine(value, f.of(s))
			}
		}
		return value
	})
	return spread.P50, spread.N > 0
}
