package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/dev/browser"
)

// These are parts of browserTests.

func testWaits(in *browser.Browser, t *testing.T) {
	const commit = "which is committing"
	b := openReplay(in, t, builtin("slow-commit", "duration=40s"))
	b.WantText(panel(aligned)+".caption.fresh", commit) // it opens at its longest wait
	b.Focus("#player")
	b.Press(kb.End)
	for !strings.Contains(b.Text(panel(aligned)+".caption.fresh"), commit) {
		if b.Press(kb.ArrowLeft); b.position() == 0 {
			t.Fatal("stepping back passes over the commit")
		}
	}

	// The link opens at its own moment: at a step, between two steps, and at the end.
	for _, move := range []func(){func() {}, func() { b.ClickAt("#scrubber", 0.85) }, func() { b.Press(kb.End) }} {
		move()
		const moment = "#time, #pace, .caption, .elapsed"
		want, other := b.Text(moment), in.NewTab(t, browser.Desktop)
		other.Open(b.Copied("#player [data-copy-link]"))
		other.WaitFor("#player[data-checkpoint]")
		if got := other.Text(moment); got != want {
			t.Errorf("%s opens at\n%s, and was copied at\n%s", other.Address(), got, want)
		}
	}
}

func testPlayIsInSight(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	b.Resize(browser.Screen{Width: 1280, Height: 800})
	const inSight = `document.querySelector(".panels").getBoundingClientRect().bottom <= innerHeight`
	b.Do(`document.querySelector("main").style.paddingTop = "100vh", document.querySelector("#play").scrollIntoView({block: "end"})`)
	if browser.Eval[bool](b.Tab, inSight) {
		t.Fatal("the panels are in sight already")
	}
	b.Do(`document.querySelector("#play").click()`)
	b.Until(inSight)
}

func testSpaceOnAControl(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	b.Focus(".key summary")
	b.Press(" ")
	b.WaitFor(".key details[open]")
	if b.Count("#player[data-motion=paused]") != 1 {
		t.Error("space on “Other shapes” plays")
	}
}

func testLongNames(in *browser.Browser, t *testing.T) {
	b := openPage(in, t, browser.Phone, mustPage(t, file("long.yaml", `
duration: 4s
config: {execution.checkpointing.interval: 1s}
vertices:
- {name: customer-orders-from-europe-kafka-source-old, rate: 10}
- {name: customer-orders-from-europe-kafka-source-new, rate: 10}
- {name: customer-orders-from-america-kafka-source-old, rate: 10}
- {name: customer-orders-from-america-kafka-source-new, rate: 10}
variants:
  production-settings-with-aligned-checkpoints: {}
  production-settings-with-unaligned-checkpoints: {execution.checkpointing.unaligned.enabled: true}
`), 0))
	for selector, want := range map[string]int{panel(0) + ".node .name": 4, ".names span": 2} {
		names := b.Texts(selector)
		if slices.Sort(names); len(slices.Compact(slices.Clone(names))) != want || len(names[0]) > 30 {
			t.Errorf("want %d short names that differ, got %q", want, names)
		}
	}
	b.WantNothingCutOff()
}

func testGauges(in *browser.Browser, t *testing.T) {
	for _, c := range []struct{ scenario, duration, kind, label, fact, term string }{
		{"async-io", "20s", "calls", "calls: 20 of 20", "20 of at most 20 records", "Asynchronous queue"},
		{"mini-batch", "35s", "bundle", " to flush", "results still to emit", "Bundle"},
		{"batching-sink", "20s", "batch", "sending 100", "being sent: 100 records", "Batch"},
		{"window-burst", "35s", "timers", "timers to fire", "still to fire", "timer"},
		{"wide", "12s", "backlog", "MiB ahead", "in all its 12 inputs", "In-flight data"},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			b := openReplay(in, t, builtin(c.scenario, "duration="+c.duration))
			gauge := panel(aligned) + ".node.critical .gauge." + c.kind
			b.WantText(gauge, c.label)
			if filled := browser.Eval[float64](b.Tab, `[...document.querySelectorAll(%q)].reduce((sum, bar) => sum + bar.getBBox().width, 0)`,
				gauge+" :is(.amount, .second)"); filled < 5 {
				t.Errorf("the bar is %v wide", filled)
			}
			if shown := b.Count("[data-gauge]:not([hidden])"); shown != 1 || b.Count("[data-gauge="+c.kind+"][hidden]") > 0 {
				t.Errorf("the legend has %d bars, want only this one", shown)
			}
			b.Click(gauge + " .room")
			b.WantText("#inspector:not([hidden])", c.fact)
			b.WantText("#glossary dt", c.term)
		})
	}
}
