package lab

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	gotext "github.com/jedib0t/go-pretty/v6/text"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

func quietly(int, int, float64) {}

func exercise(t testing.TB, l *Lab, seed uint64) *Exercise {
	t.Helper()
	e, err := l.Exercise(seed, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Check itself is shown to find each kind of fault in TestCheckFindsFaults.
func TestEveryLabHoldsForManySeeds(t *testing.T) {
	seeds := effort.Choose(5, 50)
	course := Course()
	checked, err := Check(t.Context(), course, seeds, Options{}, quietly)
	if err != nil {
		t.Fatal(err)
	}
	for i, report := range checked.Labs {
		for _, fault := range slices.Concat(report.Faults, report.Warnings) {
			t.Error(fault)
		}
		for j, tally := range report.Questions {
			least := 5
			if course[i].Questions[j].kind() == formula.Word {
				least = 2
			}
			if effort.Full() && tally.Distinct < least || tally.PaperPasses != seeds {
				t.Errorf("%s: %+v; want at least %d answers, and a paper method that always passes", report.Name, tally, least)
			}
		}
	}
}

func TestCourseFitsTwoHoursAndOneSheet(t *testing.T) {
	var minutes int64
	var ids []string
	for _, e := range entries() {
		l := e.read()
		minutes += l.Minutes
		if l.Name != e.name || l.Aim == "" {
			t.Errorf("%s has the name %q and the aim %q", e.file, l.Name, l.Aim)
		}
		for _, q := range l.Questions {
			if slices.Contains(ids, q.ID) {
				t.Errorf("two labs ask %s, so a class's column would be ambiguous", q.ID)
			}
			if ids = append(ids, q.ID); q.hint == nil || q.because == nil || len(q.slips) == 0 {
				t.Errorf("%s lacks a hint, a reason or a slip", q.ID)
			}
		}
	}
	if minutes > 120 {
		t.Errorf("the course takes %d minutes", minutes)
	}
}

// A slip is of use only if the answer that it gives is marked wrong, and gets
// its own words. Under some numbers two slips meet, so most seeds must do.
func TestSlipsAreRecognised(t *testing.T) {
	const seeds = 12
	for _, l := range Course() {
		recognised := map[*text]int{}
		for seed := range uint64(seeds) {
			f := exercise(t, l, seed).frame(t.Context())
			for _, q := range l.Questions {
				f.work(q)
				for _, s := range q.slips {
					if s.gives == nil {
						continue
					}
					recognised[s.say] += 0
					if m := f.mark(t.Context(), q, f.eval(s.gives)); !m.Right && slices.Contains(m.Feedback, f.say(s.say)) {
						recognised[s.say]++
					}
				}
			}
			if f.err != nil {
				t.Fatal(f.err)
			}
		}
		for say, n := range recognised {
			if n < seeds*2/3 {
				t.Errorf("%s: this slip is recognised on %d of %d seeds", say.at, n, seeds)
			}
		}
	}
}

func TestPosingTellsNoAnswer(t *testing.T) {
	for _, l := range Course() {
		if l.flinkUI != nil {
			continue
		}
		e := exercise(t, l, 1)
		if _, err := e.Pose(t.Context(), true); err != nil || len(e.world.done) > 0 {
			t.Errorf("posing %s ran %d simulations, with the error %v", l.Name, len(e.world.done), err)
		}
	}
}

func TestPuzzleDiffersOnlyInItsFigures(t *testing.T) {
	puzzle, _ := Builtin("find-the-fault")
	sheets, faults := map[string]bool{}, map[formula.Value]bool{}
	for seed := range uint64(20) {
		e := exercise(t, puzzle, seed)
		sheet, err := e.Pose(t.Context(), true)
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := json.Marshal(sheet.FlinkUI)
		for _, secret := range append(puzzle.Questions[0].words(), "today", "old-", "Barrier", "Lag") {
			if bytes.Contains(shown, []byte(secret)) {
				t.Errorf("seed %d: Flink's UI would not show %q", seed, secret)
			}
		}
		sheet.Seed, sheet.FlinkUI = 0, nil
		rest, _ := json.Marshal(sheet)
		sheets[string(rest)], faults[e.numbers["fault"]] = true, true
	}
	if len(sheets) != 1 || len(faults) != 5 {
		t.Errorf("%d faults gave %d different sheets; want 5 and 1", len(faults), len(sheets))
	}
}

func TestEveryPageFitsATerminal(t *testing.T) {
	for _, l := range Course() {
		e := exercise(t, l, 3)
		sheet, err := e.Pose(t.Context(), true)
		if err != nil {
			t.Fatal(err)
		}
		solution, err := e.Solve(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		sheet.Write(&page, l.Name)
		solution.Write(&page, l.Name)
		if n := gotext.LongestLineLen(page.String()); n > layout.Width || strings.Contains(page.String(), "(none)") || len(e.Warnings) > 0 {
			t.Errorf("%s has a line of %d columns, a missing figure or the warnings %q:\n%s", l.Name, n, e.Warnings, &page)
		}
	}
}

// Students keep their seeds, and instructors their marks. A lab whose numbers
// must change is a new lab, with a new name.
func TestASeedGivesTheSameNumbersForever(t *testing.T) {
	want := map[string]string{
		"aligned-time":   "9e2240ec4c62",
		"two-inputs":     "17e5682c4051",
		"in-flight":      "22d76eaa7c8b",
		"debloat":        "e9a4a61e70f7",
		"no-help":        "7c80b626da03",
		"find-the-fault": "96e9c02f950c",
		"timeout-b":      "9ea398a07a48",
		"recovery-b":     "67e27c0506d9",
		"restart-loop-b": "ee8a2e96fff9",
		"interval":       "ba9906ad35f5",
	}
	for name, want := range want {
		l, ok := Builtin(name)
		if !ok {
			t.Fatalf("%s is gone", name)
		}
		h := sha256.New()
		for seed := range uint64(50) {
			numbers, _ := json.Marshal(exercise(t, l, seed).numbers)
			h.Write(numbers)
		}
		if got := fmt.Sprintf("%x", h.Sum(nil)[:6]); got != want {
			t.Errorf("%s: its numbers hash to %s, not %s", name, got, want)
		}
	}
}

func TestTheCourseCountsFromOne(t *testing.T) {
	for i, name := range Names() {
		if l, ok := Builtin(fmt.Sprint(i + 1)); !ok || l.Name != name {
			t.Errorf("lab %d is not %s", i+1, name)
		}
	}
	for word, want := range map[string]string{"4B": "timeout-b", "7b": "recovery-b", "8b": "restart-loop-b", "1b": "", "4c": "", "timeout": ""} {
		if l, ok := Builtin(word); ok != (want != "") || ok && l.Name != want {
			t.Errorf("%s is found: %v; want %q", word, ok, want)
		}
	}
}

func TestCheckWarnsOfAQuestionThatCanBeGuessed(t *testing.T) {
	l, err := Read("easy.yaml", []byte(`
numbers: {state: {from: 400, to: 600, step: 10}}
scenario: |
  duration: 60s
  config: {execution.checkpointing.interval: 15s}
  cluster: {storage: {bandwidth: 100mb/s}}
  vertices: [{name: events, rate: 1, state: "${state}mb"}]
story: The job has ${state} MiB of state.
questions:
- {id: upload, ask: 'How long?', unit: s, measure: 'duration_p50_ms("default") / 1000'}`))
	if err != nil {
		t.Fatal(err)
	}
	checked, err := Check(t.Context(), []*Lab{l}, fewestToJudge, Options{}, quietly)
	if err != nil {
		t.Fatal(err)
	}
	report := checked.Labs[0]
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "upload can be guessed") || !checked.Passed {
		t.Fatalf("got %+v", report)
	}
	// The count is that of really marking the guess.
	upload, passes := report.Questions[0], 0
	for seed := range uint64(fewestToJudge) {
		marking, err := exercise(t, l, seed+1).Mark(t.Context(), []Answer{{l.Questions[0], upload.Guess}})
		if err != nil {
			t.Fatal(err)
		}
		if marking.Passed {
			passes++
		}
	}
	if passes != upload.GuessPasses {
		t.Errorf("%s passes on %d seeds, not %d", upload.Guess, passes, upload.GuessPasses)
	}
}

func TestASheetDefinesTheWordsThatItUses(t *testing.T) {
	l, _ := Builtin("in-flight")
	sheet, err := exercise(t, l, 1).Pose(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]bool{"TaskManager": true, "subtask": true, "vertex": true, "debloating": false} {
		if got := slices.ContainsFunc(sheet.Terms, func(term Term) bool { return term.Word == word }); got != want {
			t.Errorf("%s is defined: %v, want %v", word, got, want)
		}
	}
}

func TestALabDefinesTheWordsOfItsFeedback(t *testing.T) {
	for name, words := range map[string][]string{"no-help": {"window", "timer", "flatMap"}, "recovery-b": {"exactly-once"}} {
		l, _ := Builtin(name)
		sheet, err := exercise(t, l, 1).Pose(t.Context(), false)
		for _, word := range words {
			if err != nil || !slices.ContainsFunc(sheet.Terms, func(term Term) bool { return term.Word == word }) {
				t.Errorf("%s does not define %s: %v", name, word, err)
			}
		}
	}
}

func TestAKeysRangesAreWhatIsMarkedRight(t *testing.T) {
	for _, name := range []string{"timeout-b", "aligned-time", "recovery-b"} {
		l, _ := Builtin(name)
		e := exercise(t, l, SeedOf("s4100"))
		solution, err := e.Solve(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range solution.Working {
			if w.question.HasChoices() {
				continue
			}
			from, to := w.Ranges[0].From.Number, w.Ranges[0].To.Number
			for x, want := range map[float64]bool{from * 0.999: false, from: true, to: true, to * 1.001: false} {
				m, err := e.Mark(t.Context(), []Answer{{w.question, formula.OfNumber(x)}})
				if err != nil || m.Passed != want {
					t.Errorf("%s: the key says %s, and %v gets %+v, %v", w.ID, w.SpellPassing(), x, m.Marks, err)
				}
			}
		}
	}
}

func TestABrokenLabIsStillMeantAsOne(t *testing.T) {
	source := string(Course()[0].Source)
	for text, want := range map[string]bool{
		strings.Replace(source, "questions:", "qestions:", 1):             true,
		strings.Replace(source, "\nstory: |", "\n\tstory: [", 1):          true,
		`{"story": "A job.", "scenario": "", "question": []}`:             true,
		exercise(t, Course()[0], 1).Scenario + "title: Mine\naim: None\n": false,
		"name: job\nformat: 1\nexecution.checkpointing.interval: 1s\n":    false,
	} {
		if Meant(text) != want {
			t.Errorf("got %v for:\n%s", !want, text)
		}
	}
}

func TestThePrimerHasTheGlossary(t *testing.T) {
	primer, err := os.ReadFile("../../docs/primer.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range glossary {
		if row := "| " + g.Word + " | " + g.Means + " |"; !bytes.Contains(primer, []byte(row)) {
			t.Errorf("the primer lacks the row\n%s", row)
		}
	}
}

// BenchmarkGuessing takes about a minute of processor time. It reports the share of
// 200 seeds on which the best constant answer to any question of a lab passes.
func BenchmarkGuessing(b *testing.B) {
	const seeds = 200
	for _, l := range Course() {
		b.Run(l.Name, func(b *testing.B) {
			for b.Loop() {
				checked, err := Check(b.Context(), []*Lab{l}, seeds, Options{}, quietly)
				if err != nil || !checked.Passed || len(checked.Labs[0].Warnings) > 0 {
					b.Fatalf("got %+v, %v", checked, err)
				}
				easiest := slices.MaxFunc(checked.Labs[0].Questions, func(a, b Tally) int { return a.GuessPasses - b.GuessPasses })
				b.ReportMetric(100*float64(easiest.GuessPasses)/seeds, "%guessed")
			}
		})
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, l := range Course() {
		b.Run(l.Name, func(b *testing.B) {
			for b.Loop() {
				if _, err := exercise(b, l, 1).Solve(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
