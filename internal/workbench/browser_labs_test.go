package workbench_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/dev/browser"
	"github.com/ckptsim/ckptsim/internal/lab"
)

const (
	firstAnswer  = "#answers [name=wait]"
	secondAnswer = "#answers [name=end-to-end]"
	markButton   = "#answers [type=submit]"
)

// solved is the first lab under a seed.
func (b tab) solved(id string) (*lab.Exercise, []lab.Working) {
	seed, err := lab.ParseSeed(id)
	if err != nil {
		b.Fatal(err)
	}
	exercise, err := lab.Course()[0].Exercise(seed, lab.Options{})
	if err != nil {
		b.Fatal(err)
	}
	solution, err := exercise.Solve(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	return exercise, solution.Working
}

// openLab presses a card of the course, counted from 1.
func (b tab) openLab(card int) {
	b.Helper()
	b.Click("[data-page=labs]")
	if b.Count("#course[hidden]") > 0 {
		b.settleLab()
		b.Click("[data-course]")
	}
	b.Click(fmt.Sprintf("#course li:nth-child(%d) button", card))
	b.settleLab()
}

func (b tab) settleLab() {
	b.Helper()
	b.WaitFor("#lab:not([hidden], [aria-busy]) #answers")
}

// press clicks a button of the lab, and waits for the reply.
func (b tab) press(button string) {
	b.Helper()
	b.Click(button)
	b.settleLab()
}

func (b tab) answerAll(working []lab.Working) {
	for _, w := range working {
		field, text := fmt.Sprintf(`#answers [name=%q]`, w.ID), w.Simulated.Exact()
		if choice := fmt.Sprintf(`%s[type=radio][value=%q]`, field, text); b.Count(choice) > 0 {
			b.Click(choice)
		} else {
			b.typeOver(field, text)
		}
	}
}

func testLab(b tab) {
	exercise, working := b.solved("7")
	b.openLab(1)
	b.enter("#seed input", "-1")
	b.WaitForText("#message.wrong", "seed")
	b.enter("#lab:not([hidden]) #seed input", "7")
	b.WaitFor(`#seed input[value="7"]`)
	b.WaitFor("#message[hidden]")
	b.enter(firstAnswer, "0.001")
	b.WaitForText(".question.wrong", "too low")
	b.WaitFor("#views[hidden]")

	b.answerAll(working)
	b.press(markButton)
	b.Reload()
	b.WaitForText("#score", "3 of 3 right")
	b.WaitFor("#views:not([hidden]) #player[data-checkpoint]")

	b.Click("[data-primer]")
	b.WaitForText("#reading h2", "A primer")
	b.Do("history.back()")
	b.WaitFor("#views:not([hidden], .stale) #player[data-checkpoint]")
	b.Click("#to-workbench")
	b.settle()
	if story, _, _ := strings.Cut(exercise.Scenario, "variants:"); !strings.HasPrefix(b.Value("#yaml"), story) {
		b.Errorf("the replay is of another job than the student's:\n%s", b.Value("#yaml"))
	}
}

func testTypedAnswersStay(b tab) {
	b.openLab(1)
	b.typeOver(firstAnswer, "123")
	b.Click("#answers [type=radio]")
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a reload", func() { b.Reload(); b.settleLab() }},
		{"Draw", func() { b.press("#seed button") }},
		{"the working", func() { b.press("[data-solve]"); b.WaitFor(".working") }},
		{"another lab", func() { b.openLab(2); b.openLab(1) }},
		{"another seed", func() { b.enter("#seed input", "9"); b.WaitFor(`#seed [value="9"]`) }},
	} {
		if step.do(); b.Value(firstAnswer) != "123" || b.Count("#answers :checked") != 1 {
			b.Fatalf("%s has lost an answer", step.name)
		}
	}
}

func testEachLabKeepsItsWork(b tab) {
	_, working := b.solved("1")
	b.openLab(1)
	b.answerAll(working)
	b.press(markButton)
	text, err := os.ReadFile("../lab/course/02-two-inputs.yaml")
	if err != nil {
		b.Fatal(err)
	}
	b.drop("mine.yaml", strings.Replace(string(text), "title: ", "title: My own ", 1))
	b.WaitForText("#lab h2", "My own")
	b.typeOver("#answers [type=text]", "42")
	b.drop("mine.yaml", strings.Replace(string(text), "title: ", "title: Another ", 1))
	b.WaitForText("#lab h2", "Another")
	b.wantValue("#answers [type=text]", "")
	b.drop("mine.yaml", strings.Replace(string(text), "title: ", "title: My own ", 1))
	b.WaitForText("#lab h2", "My own")

	address, _, _ := strings.Cut(b.Address(), "#")
	b.Open(address + "#page=labs") // as on another day
	b.WaitForText("#course li:first-child .progress", "3 of 3 right")
	b.WantText("#course li:last-child", "My own")
	b.WantText("#finished", "1 of")
	b.openLab(b.Count("#course li"))
	b.wantValue("#answers [type=text]", "42")
	b.openLab(1)
	b.WantText("#score", "3 of 3 right")

	b.Click("[data-course]")
	b.Click("#erase summary")
	b.Click("#erase button")
	if b.WaitForText("#finished", "0 of"); browser.Eval[int](b.Tab, "localStorage.length") > 0 {
		b.Error("something is left in the browser")
	}
}

func testStudentID(b tab) {
	b.openLab(1)
	for _, id := range []string{"jsmith", "12-345"} {
		_, working := b.solved(id)
		b.typeOver("#seed input", id)
		b.answerAll(working)
		b.press(markButton)
		b.WantText("#score", "3 of 3 right")
		b.wantValue("#seed input", id)
	}
	b.openLab(2)
	b.wantValue("#seed input", "12-345")

	b.openLab(1)
	b.enter("#seed input", "jsmith")
	b.WaitFor(`#seed [value="jsmith"]`)
	_, working := b.solved("jsmith")
	b.wantValue(firstAnswer, working[0].Simulated.Exact())
	b.enter("#seed input", "2")
	b.WaitFor(`#seed [value="2"]`)
	b.Click("[data-course]")
	b.WaitForText("#course li:first-child", "3 of 3 right")
}

// testTwoTabs writes to the storage as another tab would, since Firefox drives one tab at a time.
func testTwoTabs(b tab) {
	b.openLab(1)
	b.typeOver(firstAnswer, "11")
	b.Do(`void Object.keys(localStorage).forEach((key) => { localStorage[key] = localStorage[key].replace('"typed":{', '"typed":{"end-to-end":"22",'); })`)
	b.press(markButton)
	b.wantValue(firstAnswer, "11")
	b.wantValue(secondAnswer, "22")
}

func testLateFile(b tab) {
	b.holdReplies()
	b.drop("mine.yaml", "duration: 3s\nvertices: [{name: a, rate: 9}]")
	b.Click("[data-page=labs]")
	b.releaseReplies()
	b.WaitFor("#open-now:not([hidden])")
	b.WaitFor("#labs:not([hidden])")
	b.Click("#open-now button")
	b.WaitForText("#job:not([hidden]) #name", "mine")
}

func testLateMark(b tab) {
	b.openLab(1)
	b.holdReplies()
	b.enter(firstAnswer, "1")
	b.typeOver(secondAnswer, "45")
	b.Press(kb.ArrowLeft)
	b.releaseReplies()
	b.WaitFor(".question.wrong")
	b.Press("0")
	b.wantValue(secondAnswer, "405")
}
