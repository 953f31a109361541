package whatif

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// manifest is a recorded job's YAML file.
type manifest struct {
	Config   map[string]string
	Variants map[string]map[string]string
	Topics   map[string]struct {
		Backlog float64 `yaml:"backlog-seconds"`
	}
	WarmUp model.Millis `yaml:"warm-up-seconds"`
}

// recording is one run on Flink.
type recording struct {
	Duration    model.Millis `json:"duration_ms"`
	Throughput  json.RawMessage
	Checkpoints []model.Checkpoint
}

// means takes the vertices in their order, as SQL numbers its operators anew for each run.
func (r recording) means(job model.Job, warmUp model.Millis) expected.Means {
	result := &model.Result{Throughput: map[string]model.Rate{}}
	for i, e := range yamlfile.Value("throughput", string(r.Throughput), &problem.List{}).Entries {
		result.Throughput[job.Vertices[i].Name], _ = units.ParseRate[model.Rate](e.Value.Text)
	}
	for _, c := range r.Checkpoints {
		if c.Type = model.TypeCheckpoint; c.Status == model.InProgress {
			c.Duration = r.Duration - c.Trigger
		}
		result.Checkpoints = append(result.Checkpoints, c)
	}
	job.Warmup = warmUp.Duration()
	return expected.MeansOf(job, result)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Import makes the scenario of a recorded job's aligned or unaligned run. The job is its path without an extension.
func Import(t testing.TB, job, variant string) *importer.Imported {
	t.Helper()
	now, earlier := dumptest.Recorded(t, job, variant)
	return must(importer.Options{Detail: model.Auto}.Import(t.Context(), must(dump.Read(t.Context(), now.JSON(earlier), ""))(t)))(t)
}

// Recorded asks the import of one of a job's variants about each other one, as that was recorded.
func Recorded(t testing.TB, job, base string, scenario []byte) (all []Case) {
	t.Helper()
	var m manifest
	var packed struct{ Runs map[string][]recording }
	if err := yaml.Unmarshal(must(os.ReadFile(job+".yaml"))(t), &m); err != nil {
		t.Fatal(err)
	}
	dumptest.Decode(t, job+".json.gz", &packed)
	imported := must(loader.Load(loader.File{Data: scenario}, loader.Options{}))(t).Variants[0].Job
	for _, variant := range slices.Sorted(maps.Keys(packed.Runs)) {
		if runs := packed.Runs[variant]; variant != base {
			c, warmUp := Case{Label: fmt.Sprintf("%s, %s to %s", filepath.Base(job), base, variant)}, cmp.Or(1000*m.WarmUp, runs[0].Duration/4)
			c.Truth = num.Map(runs, func(r recording) expected.Means { return r.means(imported, warmUp) })
			var err error
			sets := append(m.overrides(imported, base, variant), fmt.Sprintf("duration=%.0fms", runs[0].Duration), fmt.Sprintf("warmup=%.0fms", warmUp))
			if c.Ours, c.Expected, err = simulate(t.Context(), scenario, sets); err != nil {
				t.Fatalf("%s: %v", c.Label, err)
			}
			all = append(all, c)
		}
	}
	return all
}

// overrides turn one variant into another, started as the recordings were.
func (m manifest) overrides(imported model.Job, base, variant string) []string {
	options := map[string]string{"start": "fresh", flinkconf.KeyInterval: m.Config[flinkconf.KeyInterval]}
	for key := range m.Variants[base] {
		options[key] = "null"
	}
	maps.Copy(options, m.Variants[variant])
	lagged := false
	for _, topic := range m.Topics {
		lagged = lagged || topic.Backlog > 0
	}
	for _, v := range imported.Vertices {
		if wider := m.Variants[variant][flinkconf.KeyParallelism]; wider != "" && fmt.Sprint(v.Parallelism) == m.Config[flinkconf.KeyParallelism] {
			options["vertices."+v.Name+".parallelism"] = wider
		}
		if !lagged && v.Backlog > 0 {
			options["vertices."+v.Name+".backlog"] = "null"
		}
	}
	delete(options, flinkconf.KeyParallelism)
	return num.Map(slices.Sorted(maps.Keys(options)), func(key string) string { return key + "=" + options[key] })
}

// Jobs lists the recorded jobs of some folders, as paths without an extension.
func Jobs(t testing.TB, pattern string) []string {
	t.Helper()
	return num.Map(must(filepath.Glob(pattern+".json.gz"))(t), func(path string) string { return strings.TrimSuffix(path, ".json.gz") })
}
