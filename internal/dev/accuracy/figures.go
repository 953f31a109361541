// Package accuracy compares the simulator with recordings of real Flink.
//
// [ReadRecording] gives what Flink did, [Measure] reduces a result to figures
// that can be compared, [Judge] compares them, and [Summarize] counts the verdicts.
// docs/accuracy.md states the rules.
package accuracy

import (
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/model"
)

// Unit is what a figure counts.
type Unit string

// The units.
const (
	Millis Unit = "ms"
	Bytes  Unit = "bytes"
	Count  Unit = "count"
	Rate   Unit = "rate"
)

// Figure names one number about a run.
type Figure struct {
	Vertex string // empty for the job as a whole
	Name   string
	Unit   Unit
}

// The figures of a job as a whole.
var (
	Completed = Figure{Name: "completed", Unit: Count}
	Failed    = Figure{Name: "failed", Unit: Count}
	Duration  = Figure{Name: "duration", Unit: Millis}
	Persisted = Figure{Name: "persisted", Unit: Bytes}
	Size      = Figure{Name: "size", Unit: Bytes}
	Replay    = Figure{Name: "replay", Unit: Millis}
)

// Throughput is the figure of a vertex's records per second.
func Throughput(vertex string) Figure { return Figure{vertex, "throughput", Rate} }

func (f Figure) String() string { return strings.TrimSpace(f.Vertex + " " + f.Name) }

// Headline reports whether f is one of the three figures that decide if a run matches.
func (f Figure) Headline() bool { return f == Completed || f == Duration || f == Persisted }

// Figures are those of one repeat of a run. One that is absent counts as 0.
type Figures map[Figure]float64

// perVertex are the subtask figures. A vertex has its slowest subtask's time and the sum of their bytes.
var perVertex = []struct {
	name string
	unit Unit
	of   func(model.Subtask) float64
}{
	{"start delay", Millis, func(s model.Subtask) float64 { return float64(s.StartDelay) }},
	{"alignment", Millis, func(s model.Subtask) float64 { return float64(s.Alignment) }},
	{"sync", Millis, func(s model.Subtask) float64 { return float64(s.Sync) }},
	{"async", Millis, func(s model.Subtask) float64 { return float64(s.Async) }},
	{"persisted", Bytes, func(s model.Subtask) float64 { return float64(s.PersistedBytes) }},
}

// Measure gives the figures of a simulated or recorded result of a scenario with
// that duration. Times and sizes are trimmed means over the completed checkpoints
// that were triggered after the first quarter.
func Measure(r *model.Result, duration time.Duration) Figures {
	figures := Figures{Completed: 0, Failed: 0}
	for _, c := range ended(r, duration) {
		if c.Status == model.Completed {
			figures[Completed]++
		} else {
			figures[Failed]++
		}
	}
	for vertex, rate := range r.Throughput {
		figures[Throughput(vertex)] = float64(rate)
	}
	if n := len(r.Recoveries); n > 0 {
		figures[Replay] = float64(r.Recoveries[n-1].Replay)
	}
	if checkpoints := steady(r, duration); len(checkpoints) > 0 {
		figures.addCheckpoints(r, checkpoints)
	}
	return figures
}

func (f Figures) addCheckpoints(r *model.Result, checkpoints []model.Checkpoint) {
	f[Duration] = trimmedMean(checkpoints, durationOf)
	f[Persisted] = trimmedMean(checkpoints, func(c model.Checkpoint) float64 { return float64(c.PersistedBytes) })
	f[Size] = trimmedMean(checkpoints, sizeOf)
	for vertex := range r.Throughput {
		for _, field := range perVertex {
			f[Figure{vertex, field.name, field.unit}] = trimmedMean(checkpoints, func(c model.Checkpoint) (total float64) {
				for _, s := range c.Subtasks {
					switch {
					case s.Vertex != vertex:
					case field.unit == Bytes:
						total += field.of(s)
					default:
						total = max(total, field.of(s))
					}
				}
				return total
			})
		}
	}
}

// ended gives the checkpoints that were over within the duration: a recording runs a little longer.
func ended(r *model.Result, duration time.Duration) []model.Checkpoint {
	return slices.DeleteFunc(slices.Clone(r.Checkpoints), func(c model.Checkpoint) bool {
		return c.Status == model.InProgress || c.Trigger+c.Duration > model.Millis(duration.Milliseconds())
	})
}

// steady gives the checkpoints that completed after the warm-up.
func steady(r *model.Result, duration time.Duration) []model.Checkpoint {
	return slices.DeleteFunc(ended(r, duration), func(c model.Checkpoint) bool {
		return c.Status != model.Completed || c.Trigger < model.Millis(duration.Milliseconds())/4
	})
}

// Median gives a figure's median over the repeats of a run.
func Median(repeats []Figures, f Figure) float64 { return stats.Median(column(repeats, f)) }

func column(repeats []Figures, f Figure) []float64 {
	values := make([]float64, len(repeats))
	for i, repeat := range repeats {
		values[i] = repeat[f]
	}
	return values
}

// trimmedMean leaves out the least and the greatest of five or more, so that one
// pause of the recording machine does not count.
func trimmedMean(checkpoints []model.Checkpoint, of func(model.Checkpoint) float64) float64 {
	values := make([]float64, len(checkpoints))
	for i, c := range checkpoints {
		values[i] = of(c)
	}
	slices.Sort(values)
	if len(values) >= 5 {
		values = values[1 : len(values)-1]
	}
	return stats.Mean(values)
}
