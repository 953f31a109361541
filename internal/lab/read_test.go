package lab

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"
)

func frozen(t testing.TB) string {
	data, err := os.ReadFile("testdata/format-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// edited is the frozen lab, with texts replaced in pairs.
func edited(t *testing.T, pairs ...string) (*Lab, error) {
	source := frozen(t)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(source, pairs[i]) {
			t.Fatalf("the lab has no %q", pairs[i])
		}
		source = strings.Replace(source, pairs[i], pairs[i+1], 1)
	}
	return Read("lab.yaml", []byte(source))
}

func frozenLab(t *testing.T) *Lab {
	l, err := edited(t)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestFormat1OpensWhole(t *testing.T) {
	l := frozenLab(t)
	e := exercise(t, l, 7)
	sheet, err := e.Pose(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	const story = "There are 1 senders, a cost of 4 ms, a share of 0.4 and a rebalance edge. ${Not} a formula.\n\n    a drawing\n\n- an item"
	if sheet.Story != story || l.Minutes != 5 || l.Aim == "" || len(sheet.FlinkUI) != 3 || !sheet.Tuning {
		t.Errorf("got %#v", sheet)
	}
	if q := sheet.Questions; q[0].Tolerance != "12% or 50 ms" || q[0].Hint == "" || q[2].Choices[1].Means != "jump it" || q[3].Range.To.Number != 10 {
		t.Errorf("got %+v", q)
	}
	solution, err := e.Solve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range solution.Working {
		if w.PaperPasses != (w.ID != "mode") { // which has no paper method
			t.Errorf("got %+v", w)
		}
	}
	if a := solution.Answers; a["quicker"].Word != "unaligned" || a["mode"].Word != "unaligned" || solution.Lesson == "" {
		t.Errorf("got %+v", solution)
	}
}

func TestFaultyLabsNameTheLineAndTheMend(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"format: 1", "format: 2", "lab.yaml:2: format 2 is newer"},
		{"title:", "titel:", "lab.yaml:4: lab: unknown field \"titel\"; did you mean `title`?"},
		{"name: frozen", "name: my lab", `lab.yaml:3: name: "my lab" is not a word`},
		{"[2, 4, 8]", "[2, 4ms]", `lab.yaml:8: numbers.cost: "4ms" is not a plain number`},
		{"[2, 4, 8]", "[]", "lab.yaml:8: numbers.cost: the list is empty"},
		{"from: 1, to: 3", "from: 3, to: 1", "lab.yaml:9: numbers.senders: `to` is less than `from`"},
		{"step: 0.1", "step: 0", "lab.yaml:10: numbers.share: a step of 0"},
		{"  jumps:", "  record-size: 1\n  jumps:", `lab.yaml:13: "record-size" cannot be a name`},
		{"  jumps:", "  in: 1\n  jumps:", `lab.yaml:13: "in" has a meaning of its own`},
		{"line: senders", "line: sendres", "lab.yaml:12: numbers.line: there is no name \"sendres\" here; did you mean `senders`?"},
		{"line: senders", "line: edge", "lab.yaml:12: numbers.line: cannot read \"edge * 8.5 * 32 * cost\": invalid operation: * (mismatched types word and number)"},
		{"32 * cost\n", "32 / (cost - cost)\n", "is not a finite number; does it divide by 0?"},
		{"line < 5000", "line", `lab.yaml:15: where: "line" gives a number, but this must be true or false`},
		{"line < 5000", "line < 0", "lab.yaml:15: where, with seed 1: 1000 draws"},
		{"line < 5000", `failed("aligned") == 0`, `lab.yaml:15: where: there is no function "failed" here`},
		{"${cost}ms", "${cots}ms", `lab.yaml:22: scenario: there is no name "cots"`},
		{"${cost}ms", "${cost}", "lab.yaml:22: "},
		{"record-size", "recordsize", "lab.yaml:21: "},
		{"${share}", "${records}", `lab.yaml:28: story: there is no name "records"`},
		{"- an item", "- ${an item", "lab.yaml:32: story: this ${ is never closed"},
		{"flink-ui: unaligned", "flink-ui: other", `lab.yaml:26: flink-ui, with seed 1: the scenario has no variant "other"`},
		{"  ask: How long is the wait?\n", "", "lab.yaml:34: a question needs `ask`"},
		{"12% or 0.05 s", "120%", "lab.yaml:37: tolerance:"},
		{`sync_start_ms("aligned", "slow", 0)`, "line", "lab.yaml:39: measure: this reads nothing from a simulation"},
		{`"aligned", "slow", 0`, `"alined", "slow", 0`, "lab.yaml:39: measure: the scenario has no variant \"alined\"; did you mean `aligned`?"},
		{`"aligned", "slow", 0`, `"aligned", "slw", 0`, "lab.yaml:39: measure: the scenario has no vertex \"slw\""},
		{`"aligned", "slow", 0`, `"aligned", "slow", 1`, "lab.yaml:39: measure: slow has no subtask 1"},
		{`"aligned", "slow", 0`, `"aligned"`, `lab.yaml:39: measure: sync_start_ms has the wrong arguments; write sync_start_ms("variant", "vertex") or`},
		{`sync_start_ms("aligned", "slow", 0)`, `drain_ms("aligned")`, `lab.yaml:39: measure, with seed 1: variant "aligned" has no such figure as drain_ms`},
		{"records = senders", "cost = senders", `lab.yaml:41: the name "cost" is taken`},
		{"- gives: records\n    say", "- say", "lab.yaml:44: a slip needs either"},
		{"id: quicker", "id: Wait", "lab.yaml:49: id: \"Wait\" is already the id of the question at lab.yaml:34"},
		{"[aligned, unaligned]", "[aligned]", "lab.yaml:51: choices: give from 2"},
		{"[aligned, unaligned]", "[aligned, other]", `lab.yaml:52: measure, with seed 1: it gives "unaligned", which is not among the choices`},
		{"  unit: s\n", "  tolerance: 5%\n", "lab.yaml:65: tolerance is only for a question without goals"},
		{"step: 1}", "step: 0.01}", "lab.yaml:66: range: --solve tries each step"},
		{"${round(answer * 1000)}ms", "${answer}.5s", "lab.yaml:68: set, with seed 1: the answer 1 cannot be set"},
		{"answer <= 7", "answer <= 0", "lab.yaml:63: limit, with seed 1: no setting meets every goal"},
	} {
		l, err := edited(t, c.from, c.to)
		if err == nil {
			_, err = l.try(t.Context(), 1, Options{})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v\nwant %s", c.to, err, c.want)
		}
	}
}

func TestCheckFindsFaults(t *testing.T) {
	for want, edits := range map[string][]string{
		"wait, with seed 1: the paper method gives":       {"abs(records * cost)", "2 * records * cost"},
		"mode, with seed 1: every setting meets the goal": {"duration_max_ms(answer) < 100", "duration_max_ms(answer) > 0"},
		"every seed has the same answers":                 {"[2, 4, 8]", "[2]", "to: 3", "to: 1", "duration: 40s", "duration: 40s\n  seed: 5"},
	} {
		l, err := edited(t, edits...)
		if err != nil {
			t.Fatal(err)
		}
		checked, err := Check(t.Context(), []*Lab{l}, 3, Options{}, quietly)
		if err != nil || checked.Passed || !strings.Contains(strings.Join(checked.Labs[0].Faults, "\n"), want) {
			t.Errorf("got %+v and %v; want %s", checked, err, want)
		}
	}
}

// FuzzRead takes whatever opens all the way through a student's commands.
func FuzzRead(f *testing.F) {
	f.Add(frozen(f))
	for _, l := range Course()[:2] {
		f.Add(string(l.Source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		l, err := Read("lab.yaml", []byte(source))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "lab.yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		e, err := l.Exercise(1, Options{MaxEvents: 100_000})
		if err != nil {
			return
		}
		var page strings.Builder
		if sheet, err := e.Pose(ctx, true); err == nil {
			sheet.Write(&page, "lab.yaml")
		}
		if solution, err := e.Solve(ctx); err == nil {
			solution.Write(&page, "lab.yaml")
			for _, w := range solution.Working {
				if marking, err := e.Mark(ctx, []Answer{{w.question, w.wrong()}}); err == nil {
					marking.Write(io.Discard, "lab.yaml")
				}
			}
		}
		if strings.ContainsFunc(page.String(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			t.Fatalf("a control character reaches the terminal: %q", &page)
		}
	})
}
