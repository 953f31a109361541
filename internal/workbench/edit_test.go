package workbench

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/scenarios"
)

func moved(t *testing.T, d draft, moves ...move) draft {
	t.Helper()
	for _, m := range moves {
		d = ask[draft](t, "edit", editRequest{Draft: d, Move: &m})
	}
	return d
}

func TestEachControlShowsWhatItSet(t *testing.T) {
	const count = "count-per-key"
	f := ask[form](t, "form", moved(t, builtin("slow-keyed"),
		move{Control: "policy", Value: "timeout"}, move{Control: "aligned-timeout", Value: "250 ms"},
		move{Control: "interval", Value: "10 s"}, move{Control: "timeout", Value: "2min"}, move{Control: "debloat", Value: "true"},
		move{Control: "cost", Vertex: count, Value: "1ms"}, move{Control: "skew", Vertex: count, Value: "70%"},
		move{Control: "parallelism", Vertex: count, Value: "4"}, move{Control: "skew", Vertex: count, Value: "40"},
		move{Control: "add-failure", Value: "20s"}, move{Control: "add-failure", Value: "30s"}, move{Control: "remove-failure", Value: "The job fails at 20s"},
		move{Control: "add-stall", Vertex: count, Value: "15s", Length: "2s"},
	))
	v := f.Vertices[1]
	got := strings.Join([]string{
		f.Variant, f.Policy, f.Dials["aligned-timeout"].Text, f.Dials["interval"].Text, f.Dials["timeout"].Text,
		v.Dials["cost"].Text, v.Dials["parallelism"].Text, v.Dials["skew"].Text, strings.Join(f.Failures, "+"), strings.Join(v.Stalls, "+"),
	}, ", ")
	if want := "what-if, timeout, 250ms, 10s, 2min, 1ms, 4, 40%, The job fails at 30s, at 15s for 2s"; got != want || !f.Debloat {
		t.Errorf("the controls show\n%s, want\n%s; debloating: %v", got, want, f.Debloat)
	}
}

func TestANewFailureLeavesTheOthersAsTheyWere(t *testing.T) {
	d := draft{Name: "job.yaml", Text: `
duration: 60s
cluster: {taskmanagers: 2}
failures:
- {at: 10s, taskmanager: 1, back-after: 0s}
- {at: 20s, taskmanager: 0, silent-for: 3s}
- {at: 30s, vertex: "true", subtask: 1, worst-moment: true}
vertices: [{name: "true", parallelism: 2, rate: 10}]
`}
	before, err := new(Bench).load(d)
	if err != nil {
		t.Fatal(err)
	}
	d = moved(t, d, move{Control: "add-failure", Value: "50s"})
	after, err := new(Bench).load(d)
	if err != nil || !reflect.DeepEqual(after.chosen.Job.Failures[:3], before.chosen.Job.Failures) {
		t.Errorf("the failures have changed in\n%s\n%v", d.Text, err)
	}
	wantAll(t, askText(t, "form", d), "TaskManager 1 is killed at 10s, replaced after 0s", "TaskManager 0 falls silent for 3s at 20s",
		"true[1] fails at the worst moment after 30s", "The job fails at 50s")
}

func TestEveryVariantGetsTheSameEvents(t *testing.T) {
	const job = "duration: 9s\nconfig: {execution.checkpointing.interval: 2s}\nvertices: [{name: a, rate: 5}]\n"
	for _, text := range []string{job, job + "variants:\n  one: &one {seed: 2}\n  two: *one\n", builtin("slow-keyed").replaced("datagen", "a", "60s", "9s").Text} {
		failure, stall := move{Control: "add-failure", Value: "20s"}, move{Control: "add-stall", Vertex: "a", Value: "3s", Length: "1s"}
		d := moved(t, draft{Text: text}, move{Control: "duration", Value: "30s"}, failure, failure, stall, stall,
			move{Control: "kill-taskmanager", TaskManager: "0", Value: "5s", Length: "2s"}, move{Control: "add-failure", Value: "6s"})
		removal := move{Control: "remove-failure", Value: "The job fails at 6s"}
		d = moved(t, d, removal, removal)
		for _, d.Variant = range ask[form](t, "form", d).Variants {
			f := ask[form](t, "form", d)
			if got := strings.Join(append(f.Failures, f.Vertices[0].Stalls...), "; "); got != "The job fails at 20s; TaskManager 0 is killed at 5s, replaced after 2s; at 3s for 1s" {
				t.Errorf("variant %s has the events %q, in:\n%s", d.Variant, got, d.Text)
			}
		}
	}
}

func TestARemovedEventLeavesNoLine(t *testing.T) {
	d := builtin("slow-keyed")
	if got := moved(t, d, move{Control: "add-failure", Value: "20s"}, move{Control: "remove-failure", Value: "The job fails at 20s"}); got.Text != d.Text {
		t.Errorf("got\n%s", got.Text)
	}
}

func TestTheLinesHaveAllChangesSoFar(t *testing.T) {
	d := builtin("slow-keyed").replaced("duration:", "flink-version: \"1.18\"\nduration:")
	if lines := ask[form](t, "form", d).Changes.Lines; lines != "" {
		t.Errorf("with no change, the lines are %q", lines)
	}
	d = moved(t, d, move{Control: "interval", Value: "1.5 s"}, move{Control: "add-failure", Value: "20s"}, move{Control: "parallelism", Vertex: "count-per-key", Value: "200"})
	d = ask[draft](t, "edit", editRequest{Draft: d, Overrides: []string{"taskmanager.network.memory.buffer-debloat.enabled=true", "execution.checkpointing.dir=file:///somewhere"}})
	got := ask[form](t, "form", d).Changes
	const want = `# Set when you submit the job: in its config, by -D or by a SQL SET. The job's code wins over these.
execution.checkpointing.interval: 1500ms
# Set in the cluster's config, and restart the cluster. A session job or a SQL SET cannot set these.
taskmanager.network.memory.buffer-debloat.enabled: true
# Not in a config file, but in the job or its cluster: make vertices.count-per-key.parallelism 200.
# Keep the state.checkpoints.dir of your config file.
`
	if got.Lines != want {
		t.Errorf("got\n%s", got.Lines)
	}
	wantAll(t, strings.Join(got.Warnings, " "), "128 key groups")

	const directory = "s3://<your-bucket>/checkpoints" // as advice gives it
	d = ask[draft](t, "edit", editRequest{Draft: builtin("slow-keyed"), Overrides: []string{"execution.checkpointing.dir=" + directory}})
	got = ask[form](t, "form", moved(t, d, move{Control: "policy", Value: "at-least-once"})).Changes
	wantAll(t, got.Lines+strings.Join(got.Warnings, " "), "\nexecution.checkpointing.dir: "+directory, "count records twice")
}

func TestALineThatAVariantOverrulesIsNamed(t *testing.T) {
	d := moved(t, builtin("slow-keyed"), move{Control: "cost", Vertex: "count-per-key", Value: "1ms"}, move{Control: "interval", Value: "7s"}, move{Control: "timeout", Value: "1min"})
	var got []string
	for _, p := range ask[form](t, "form", d).Changes.Overruled {
		got = append(got, strings.TrimSpace(strings.Split(d.Text, "\n")[p.Line-1]))
	}
	if want := "cost: 250us, execution.checkpointing.interval: 5s"; strings.Join(got, ", ") != want {
		t.Errorf("the lines are %q", got)
	}
}

func TestAChangeAddsOnlyItsOwnLine(t *testing.T) {
	d := builtin("slow-keyed")
	got := moved(t, d, move{Control: "interval", Value: "9s"}, move{Control: "policy", Value: "unaligned"}, move{Control: "interval", Value: "5s"})
	if want := d.Text + "  what-if:\n    execution.checkpointing.unaligned.enabled: true\n"; got.Text != want {
		t.Errorf("got\n%s\nwant\n%s", got.Text, want)
	}
}

// The edit checks its own result against --set, so a success means that the text gives the right job.
func TestEveryBuiltinTakesEveryControl(t *testing.T) {
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			f := ask[form](t, "form", builtin(name))
			d := builtin(name)
			if len(f.Variants) > 0 {
				d.Variant = f.Variants[len(f.Variants)-1]
			}
			last := f.Vertices[len(f.Vertices)-1].Name
			d = moved(t, d, move{Control: "policy", Value: "aligned"}, move{Control: "parallelism", Vertex: last, Value: "6"},
				move{Control: "cost", Vertex: last, Value: "3ms"}, move{Control: "add-failure", Value: f.Midway})
			if got := ask[form](t, "form", d).Vertices[len(f.Vertices)-1]; got.Parallelism != 6 || got.Dials["cost"].Text != "3ms" {
				t.Errorf("the vertex is %+v", got)
			}
		})
	}
}

func TestAnyLayoutCanBeEdited(t *testing.T) {
	const job = "duration: 9s\nconfig: {execution.checkpointing.interval: 2s}\nvertices: [{name: a, rate: 5}]\n"
	for name, text := range map[string]string{
		"no variants":       job + "# the end\n",
		"variants first":    "variants:\n    one:\n      seed: 2\n\n# the job\n" + job,
		"flow variants":     job + "variants: {one: {seed: 2}}\n",
		"an anchor":         job + "variants:\n  one: &one {seed: 2}\n  two: *one\n",
		"a nested option":   job + "variants:\n  what-if:\n    config:\n      execution: {checkpointing: {interval: 3s}}\n",
		"Windows":           "\ufeff" + strings.ReplaceAll(job, "\n", "\r\n"),
		"document markers":  "---\n" + job + "...\n",
		"JSON":              `{"duration": "9s", "vertices": [{"name": "a", "rate": 5}]}`,
		"no final new line": strings.TrimSpace(job),
	} {
		t.Run(name, func(t *testing.T) {
			d := moved(t, draft{Text: text}, move{Control: "interval", Value: "4s"})
			if got := ask[form](t, "form", d).Dials["interval"].Text; got != "4s" || strings.Count(d.Text, "#") != strings.Count(text, "#") {
				t.Errorf("the interval is %s, in:\n%s", got, d.Text)
			}
		})
	}
}

func TestABadMoveIsRefusedWithItsReason(t *testing.T) {
	for want, m := range map[string]move{
		`"soon"`:           {Control: "interval", Value: "soon"},
		"the run ends at":  {Control: "add-failure", Value: "2min"},
		"which is even":    {Control: "skew", Vertex: "count-per-key", Value: "10%"},
		"parallelism":      {Control: "parallelism", Vertex: "datagen", Value: "0"},
		"no TaskManager 3": {Control: "kill-taskmanager", TaskManager: "3", Value: "30s"},
		"there is no vert": {Control: "cost", Vertex: "absent", Value: "1ms"},
	} {
		p := wantFailure(t, post(t.Context(), newHandler(&Bench{}), "edit", editRequest{Draft: builtin("slow-keyed"), Move: &m}), http.StatusOK, want)
		if strings.Contains(p.Text, "--set") || strings.Contains(p.Text, "}]") {
			t.Errorf("the reason quotes the override: %s", p.Text)
		}
	}
}

// FuzzEdit wants a refusal, or else a scenario that loads.
func FuzzEdit(f *testing.F) {
	f.Add(builtin("slow-keyed").Text, "interval", "1s")
	f.Add("duration: 9s\nvertices: [{name: datagen}]\nvariants: {}", "parallelism", "3")
	f.Fuzz(func(t *testing.T, text, control, value string) {
		request := editRequest{Draft: draft{Text: text}, Move: &move{Control: control, Vertex: "datagen", Value: value, Length: "1s"}}
		if edited, failed := resultOf(post(t.Context(), newHandler(&Bench{}), "edit", request)); !failed {
			ask[form](t, "form", []byte(edited))
		}
	})
}
