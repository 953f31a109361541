package accuracy

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/dev/generated"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

const (
	wideDir     = recordings + "/tuned/wide"
	controlsDir = wideDir + "/controls"
	// bufferCost follows from two of the controls, as the published page shows.
	bufferCost = "cluster.buffer-cost=52us"
)

// sharedCores describes the recording machine. The probe's two TaskManagers share
// its cores, and its operators sleep through their costs.
func sharedCores(cores float64) []string {
	return []string{fmt.Sprint("cluster.cores=", cores/2), "vertices.*.waiting=1"}
}

// wideRun is one variant of a recorded wide job.
type wideRun struct{ dir, name, variant string }

func (w wideRun) job(t *testing.T, set ...string) model.Job {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(w.dir, w.name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := scenarios.Load(w.name, data, scenarios.Options{Variant: w.variant, Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return AsProbed(scenario.Variants[0].Job)
}

func (w wideRun) simulated(t *testing.T, detail model.Detail, set ...string) Figures {
	t.Helper()
	job := w.job(t, set...)
	result, err := model.Run(t.Context(), job, model.Options{Detail: detail})
	if err != nil {
		t.Fatal(err)
	}
	if result.Detail != detail {
		t.Fatalf("%s ran as %s, not as %s", w.name, result.Detail, detail)
	}
	return Measure(result, job.Duration)
}

func (w wideRun) recorded(t *testing.T) []Figures {
	t.Helper()
	recording, err := ReadRecording(w.dir, w.name)
	if err != nil {
		t.Fatal(err)
	}
	return recording.Figures(w.variant, w.job(t).Duration)
}

// busyCores is the processor time that Flink used during its checkpoints, over their duration.
func (w wideRun) busyCores(t *testing.T) float64 {
	t.Helper()
	file, err := os.Open(filepath.Join(w.dir, w.name+recordingSuffix))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var repeats []struct {
		Runs []struct {
			Checkpoints []struct {
				CPU      float64 `json:"cpu_ms"`
				Duration float64 `json:"duration_ms"`
			}
		}
	}
	if text, err := gzip.NewReader(file); err != nil || json.NewDecoder(text).Decode(&repeats) != nil {
		t.Fatalf("%s is not a recording", file.Name())
	}
	var cpu, duration float64
	for _, repeat := range repeats {
		for _, c := range repeat.Runs[0].Checkpoints {
			if c.CPU > 0 {
				cpu, duration = cpu+c.CPU, duration+c.Duration
			}
		}
	}
	return cpu / duration
}

// wideCell prints a simulated figure, in bold if it misses Flink's.
func wideCell(f Figure, simulated Figures, recorded []Figures) string {
	text := f.Unit.format(simulated[f])
	if v, judged := (Run{Verdicts: Judge([]Figures{simulated}, recorded)}).Verdict(f); judged && !v.Matches() {
		return "**" + text + "**"
	}
	return text
}

// TestWideJobsAreCurrent rewrites the table, with UPDATE=1.
func TestWideJobsAreCurrent(t *testing.T) {
	effort.Slow(t)
	page := newTable(3, "Job", "Variant", "Figure", "Flink", "Full", "Reduced", "Full, with processors", "Reduced, with processors")
	for _, w := range []wideRun{
		{wideDir, "keyed-64", "aligned"}, {wideDir, "keyed-64", "unaligned"},
		{wideDir, "two-hops-48", "aligned"}, {wideDir, "two-hops-48", "unaligned"},
	} {
		recorded := w.recorded(t)
		var columns []Figures
		for _, set := range [][]string{nil, append(sharedCores(2), bufferCost)} {
			columns = append(columns, w.simulated(t, model.Full, set...), w.simulated(t, model.Reduced, set...))
		}
		row := table.Row{"`" + w.name + "`", w.variant}
		vertices := w.job(t).Vertices
		for _, f := range []Figure{Duration, Persisted, Throughput(vertices[len(vertices)-1].Name)} {
			if Median(recorded, f) == 0 {
				continue
			}
			row = append(row, f.Name, f.Unit.format(Median(recorded, f)))
			for _, simulated := range columns {
				row = append(row, wideCell(f, simulated, recorded))
			}
			page.AppendRow(row)
			row = table.Row{"", ""}
		}
	}
	generated.Block(t, results+"/wide.md", "jobs", page.RenderMarkdown()+"\n")
}

// TestWideControlsAreCurrent rewrites the table, with UPDATE=1.
func TestWideControlsAreCurrent(t *testing.T) {
	effort.Slow(t)
	page := newTable(2, "Control", "Differs in", "Persisted", "Flink", "Cores busy", "CPU time", "With `cores`", "With `buffer-cost`", "With both")
	for _, c := range []struct {
		name, change string
		cores        float64
	}{
		{"base", "128 subtasks, 4,096 channels", 2},
		{"one-core", "One core", 1},
		{"few-channels", "512 channels", 2},
		{"half-width", "64 subtasks, 1,024 channels", 2},
		{"no-backpressure", "Empty queues", 2},
		{"large-buffers", "Buffers of 16 KiB", 2},
	} {
		w := wideRun{controlsDir, c.name, "default"}
		recorded, busy := w.recorded(t), w.busyCores(t)
		duration := Median(recorded, Duration)
		row := table.Row{
			"`" + c.name + "`", c.change,
			Bytes.format(Median(recorded, Persisted)), Millis.format(duration), fmt.Sprintf("%.2f", busy), Millis.format(busy * duration),
		}
		for _, set := range [][]string{sharedCores(c.cores), {bufferCost}, append(sharedCores(c.cores), bufferCost)} {
			row = append(row, wideCell(Duration, w.simulated(t, model.Full, set...), recorded))
		}
		page.AppendRow(row)
	}
	generated.Block(t, results+"/wide.md", "controls", page.RenderMarkdown()+"\n")
}
