package lab

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func TestAnswersAreReadAsTyped(t *testing.T) {
	for _, c := range []struct {
		unit, text string
		want       float64
	}{
		{"s", "2.5", 2.5}, {"s", " 2,5 ", 2.5}, {"s", "2.5s.", 2.5}, {"s", "2500 MS", 2.5}, {"s", "~2.5 seconds", 2.5},
		{"s", "1m30s", 90}, {"s", ".5", 0.5}, {"s", "0,125", 0.125}, {"s", "25e-1", 2.5}, {"s", "２．５", 2.5}, {"s", "−3", -3},
		{"s", "1e999", math.MaxFloat64}, {"ms", "1.5 s", 1500}, {"KiB", "1.5MiB", 1536}, {"KiB", "2048 b", 2}, {"KiB", "3k", 3},
		{"records", "12 000", 12000}, {"records", "12\u202f000 Records", 12000}, {"records", "12k", 12000},
		{"records", "1,200,000", 1.2e6}, {"records", "1,200.5", 1200.5}, {"records", "1.200,5", 1200.5}, {"", "12_000", 12000},
		{"records", "56250 rides", 56250}, {"records", "12k rides", 12000}, {"records", "1.2 million", 1.2e6}, {"records", "1 record", 1},
		{"records/s", "500/s", 500}, {"records/s", "500 rides per second", 500}, {"records/s", "500 a second", 500}, {"records/s", "6k/min", 100},
		{"records/s", "2k", 2000}, {"KiB/s", "2 MiB/s", 2048}, {"KiB", "2 M", 2048}, {"s", "2 m", 120}, {"%", "40 percent", 40},
	} {
		got, err := (&Question{Unit: c.unit}).Parse(c.text, "")
		if err != nil || got.Value.Number != c.want {
			t.Errorf("%q in %s is %v, %v; want %v", c.text, c.unit, got.Value, err, c.want)
		}
	}
	for text, want := range map[string]string{
		"1,200": "is ambiguous", "soon": "is not a number", "NaN": "is not a number", "2 3": "is not a number", "1.2.3": "is not a number",
		"2 KiB": "not in a unit that fits", "2-3": "not in a unit that fits", "0x10": "not in a unit that fits", " ": "is empty",
	} {
		if _, err := (&Question{Unit: "s"}).Parse(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", text, err, want)
		}
	}
}

func TestAUnitOfAnotherKindIsRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"records", "5 s"}, {"records", "5 KiB"}, {"records", "5/s"}, {"records", "5%"}, {"records", "5m"}, {"records", "5 or more"},
		{"records/s", "5 rides"}, {"records/s", "5 KiB/s"}, {"records/s", "5/ride"}, {"s", "5 rides"}, {"KiB", "5 kbit"},
	} {
		if got, err := (&Question{Unit: c[0]}).Parse(c[1], ""); err == nil {
			t.Errorf("%q passes for %s %s", c[1], got.Value, c[0])
		}
	}
}

func TestAChoiceIsReadAsAFormSendsIt(t *testing.T) {
	l, _ := Builtin("aligned-time")
	for text, want := range map[string]string{
		"code: a check that takes half the time for a record": "code",
		"storage  storage that is ten times as fast":          "storage",
		"A `check` that takes half the time for a record.":    "code",
		"b. Code": "code", "code (it saves more)": "code",
		"code or storage": "", "code: or storage": "", "not code": "", "?": "",
	} {
		if got, _ := l.Questions[2].Choice(text); got != want {
			t.Errorf("%q is the choice %q, want %q", text, got, want)
		}
	}
}

func TestASeedMayBeAStudentsID(t *testing.T) {
	// Stored marks rely on these numbers.
	for text, want := range map[string]uint64{"20261234": 20261234, "s101": 495396885, "S101": 495396885, "a@example.edu": 261989452,
		"JSmith": SeedOf("jsmith"), "12-345": SeedOf("12-345"), " Ann  Lee": SeedOf("ann lee"), "Seed 007": 7, "1,234": 1234, "20k": 20_000} {
		if got, err := ParseSeed(text); got != want || err != nil {
			t.Errorf("%q is seed %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-", "?", "7.5", "-1", "1e99"} {
		if got, err := ParseSeed(text); err == nil {
			t.Errorf("%q passes for seed %d", text, got)
		}
	}
}

func TestMarking(t *testing.T) {
	l := frozenLab(t)
	e := exercise(t, l, 7)
	solution, err := e.Solve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wait, records := solution.Answers["wait"].Number, solution.Working[0].Steps[0].Value
	for _, c := range []struct {
		answer string
		right  bool
		want   string
	}{
		{fmt.Sprint("wait=", wait*1.119), true, "records are ahead"},
		{fmt.Sprint("wait=", wait*0.881), true, "within 12% or 50 ms"},
		{fmt.Sprint("wait=", wait*1.121), false, "too high, by more than 12% or 50 ms Count the records."},
		{fmt.Sprint("wait=", wait*0.879), false, "too low"},
		{fmt.Sprint("wait=", wait/1000), false, "Check your units"},
		{fmt.Sprint("wait=", records), false, "Those are records."},
		{"wait=-2", false, "-2 is negative."},
		{"Quicker=`UNALIGNED`.", true, "agrees"},
		{"quicker=aligned", false, "disagrees"},
		{"quicker=unaligend", false, "did you mean `unaligned`?"},
		{"mode=aligned", false, "Missed: it takes under 100 ms."},
		{"limit=6", true, "meets every goal"},
		{"limit=6500ms", true, "meets every goal"},
		{"limit=8", false, "misses 1 of 2 goals Missed: it is at most 7 s."},
		{"limit=1", false, " fail."},
		{"limit=11", false, "out of range; choose from 1 to 10 s"},
	} {
		answers, err := l.ParseAnswers([]string{c.answer})
		if err != nil {
			t.Fatal(err)
		}
		marking, err := e.Mark(t.Context(), answers)
		if err != nil {
			t.Fatal(err)
		}
		m := marking.Marks[0]
		said := m.Verdict + " " + strings.Join(m.Feedback, " ")
		if marking.Passed != c.right || !strings.Contains(said, c.want) || marking.Lesson != "" || len(marking.Unanswered) != 3 {
			t.Errorf("%s: got %+v; want %v and %q", c.answer, marking, c.right, c.want)
		}
		if !c.right && strings.Contains(said, solution.Answers["wait"].String()) {
			t.Errorf("%s is told the answer: %s", c.answer, said)
		}
	}
}

func TestThePrintedScenarioGivesTheMarkedRun(t *testing.T) {
	e := exercise(t, frozenLab(t), 7)
	marked, err := e.world.run(t.Context(), "aligned")
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := scenarios.Load("job.yaml", []byte(e.Scenario), scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	job := scenario.Variants[0].Job
	result, err := model.Run(t.Context(), job, model.Options{})
	if err != nil || job.Seed != 7 || fmt.Sprint(result.Checkpoints) != fmt.Sprint(marked.Checkpoints) {
		t.Errorf("seed %d gives %v and\n%v; want\n%v", job.Seed, err, result, marked.Checkpoints)
	}
}
