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
		move{Control: "add-failure", Value: "20s"}, move{Control: "add-failure", Value: "30s"}, move{Control: "remove-failure", Value: "0"},
		move{Control: "add-stall", Vertex: count, Value: "15s", Length: "2s"},
	))
	v := f.Vertices[1]
	got := strings.Join([]string{
		f.Variant, f.Policy, f.Dials["aligned-timeout"].Text, f.Dials["interval"].Text, f.Dials["timeout"].Text,
		v.Dials["cost"].Text, v.Dials["parallelism"].Text, v.Dials["skew"].Text, strings.Join(f.Failures, "+"), strings.Join(v.Stalls, "+"),
	}, ", ")
	if want := "what-if, timeout, 250ms, 10s, 2min, 1ms, 4, 40%, The job fails at 30 s, at 15 s for 2 s"; got != want || !f.Debloat {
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
	wantAll(t, askText(t, "form", d), "TaskManager 1 is killed at 10 s", "TaskManager 0 falls silent for 3 s at 20 s",
		"true[1] fails at the worst moment after 30 s", "The job fails at 50 s")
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
		"there is no vert": {Control: "cost", Vertex: "absent", Value: "1ms"},
	} {
		wantFailure(t, post(t.Context(), newHandler(&Bench{}), "edit", editRequest{Draft: builtin("slow-keyed"), Move: &m}), http.StatusOK, want)
	}
}

// FuzzEdit wants a refusal, or else a scenario that loads.
func FuzzEdit(f *testing.F) {
	f.Add(builtin("slow-keyed").Text, "interval", "1s")
	f.Add("duration: 9s\nvertices: [{name: datagen}]\nvariants: {}", "parallelism", "3")
	f.Fuzz(func(t *testing.T, text, control, value string) {
		request := editRequest{Draft: draft{Text: text}, Move: &move{Control: control, Vertex: "datagen", Value: value, Length: "1s"}}
		if reply := post(t.Context(), newHandler(&Bench{}), "edit", request); reply.Header().Get(failedHeader) == "" {
			ask[form](t, "form", reply.Body.Bytes())
		}
	})
}
