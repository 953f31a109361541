package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/dev/browser"
)

// These are parts of browserTests. In slow-keyed the panels are:
const aligned, unaligned, timeout = 0, 1, 2

func (b tab) position() float64 {
	b.Helper()
	return browser.Eval[float64](b.Tab, `document.querySelector("#scrubber").valueAsNumber`)
}

func (b tab) waitUntil(motion string) {
	b.Helper()
	b.WaitFor(fmt.Sprintf("#player[data-motion=%s]", motion))
}

// buffersAhead counts the buffers that are drawn between a panel's hindmost barrier and its exit.
func (b tab) buffersAhead(p string) int {
	b.Helper()
	return browser.Eval[int](b.Tab, `(() => {
		const boxes = (selector) => [...document.querySelectorAll(%q + selector)].map((e) => e.getBoundingClientRect());
		const ahead = (barrier) => boxes(".buffer:not(.chunk)").filter((buffer) =>
			buffer.left > barrier.left && buffer.right < barrier.right && buffer.top > barrier.top && buffer.height > 8);
		return Math.max(...boxes(".marker.barrier").map((barrier) => ahead(barrier).length));
	})()`, p)
}

func testOpening(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	if stuck, jumped := b.buffersAhead(panel(aligned)), b.buffersAhead(panel(timeout)); stuck < 4 || jumped > 1 {
		t.Errorf("%d buffers are ahead of the aligned barrier, and %d ahead of the one that has jumped", stuck, jumped)
	}
	b.WantText(panel(aligned)+".caption", "waits behind")
	b.WantText(panel(unaligned)+".status", "completed")
	b.WantText(panel(timeout)+".caption", "switch to unaligned")
	if b.Count(panel(aligned)+".persisted") > 0 || b.Count(panel(timeout)+".buffer.persisted:not(.chunk)") < 8 || b.Count(panel(timeout)+"path.jump") == 0 {
		t.Error("only the barriers that jump should have persisted buffers, and an arrow around them")
	}
}

func testMouse(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	opening := b.position()
	b.Click("#play")
	b.WantText("#play", "Pause")
	b.Until(`document.querySelector("#scrubber").valueAsNumber > 0`)
	b.Click("#play")
	paused := b.position()
	browser.Eval[bool](b.Tab, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
	if paused >= opening || b.position() != paused {
		t.Errorf("it opened at %v, played from the trigger to %v, and is at %v while paused", opening, paused, b.position())
	}

	b.ClickAt("#scrubber", 0.85)
	b.WantText("#pace", "slower than life")
	b.WantText(panel(aligned)+".status", "3 of 4")
	b.WantText(panel(timeout)+".status", "completed")
	b.Click("#next")
	b.waitUntil("paused")
	b.WantText(panel(aligned)+".caption.fresh", "count-per-key[1] reads")
	b.Click("#back")
	b.WantText(panel(aligned)+".caption.fresh", "waits behind")
	b.Click("#back")
	b.WantText(panel(timeout)+".caption.fresh", "is complete")

	for selector, want := range map[string]string{
		panel(aligned) + ".marker.barrier":   "in its channel",
		panel(aligned) + ".node .name":       "Start Delay",
		panel(aligned) + ".lane .tube":       "Output queue",
		panel(timeout) + ".buffer.persisted": "the copy is stored",
		panel(unaligned) + ".chunk":          "Persisted by",
		panel(unaligned) + ".store .total":   "In-flight data so far",
	} {
		b.Click(selector)
		b.WantText("#inspector:not([hidden])", want)
		b.Click("#close")
		b.WaitFor("#inspector[hidden]")
	}

	b.Click(panel(aligned) + ".marker.barrier")
	b.WantText("#inspector", "reads meanwhile from all its 2 inputs")
	b.Click("#close")

	b.Click(".run .checkpoint button.open")
	b.Click(".run .details:not([hidden]) button[data-watch]")
	b.WaitFor(`#player[data-checkpoint="1"]`)
	b.WantText(panel(unaligned)+".caption", "Checkpoint 1 is complete")
}

func testKeyboard(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	b.Press(kb.Home)
	b.WantText("#time", "0 ms")
	b.Press(kb.ArrowRight + kb.ArrowRight)
	b.waitUntil("paused")
	b.WantText("#pace", "step 2 of")
	b.WantText(panel(aligned)+".caption", "queue behind")
	b.WantText(panel(unaligned)+".caption", "jump")
	b.Press(kb.ArrowLeft)
	b.WantText("#pace", "step 1 of")
	b.Focus("#scrubber") // the driver's space also scrolls the page, whatever the page does
	b.Press(" ")
	b.waitUntil("playing")
	b.Press(" ")
	b.waitUntil("paused")

	// The keys work from a button and from a list too.
	b.Click("#next")
	b.Press(" ")
	b.waitUntil("playing")
	b.Press(" " + kb.Home)
	b.Focus("#checkpoint")
	shown := b.Value("#checkpoint")
	b.Press(kb.ArrowRight)
	b.waitUntil("paused")
	if b.WantText("#pace", "step 1 of"); b.Value("#checkpoint") != shown {
		t.Error("the list of checkpoints took the arrow key")
	}

	b.Press("++-")
	if speed := b.Value("#speed"); speed != "2" {
		t.Errorf("the speed is %s, want 2", speed)
	}
	b.choose(3)
	b.Press("]]" + "[")
	b.WaitFor(`#player[data-checkpoint="4"]`)

	for !browser.Eval[bool](b.Tab, `document.activeElement.matches(".node")`) {
		b.Press(kb.Tab)
	}
	b.Press(kb.Enter)
	b.WantText("#inspector:not([hidden]) h3", "datagen[0]")
	b.Press(kb.Escape)
	b.WaitFor("#inspector[hidden]")

	// Tab reaches a barrier, and its card goes when the barrier does.
	for !browser.Eval[bool](b.Tab, `document.activeElement.matches(".marker.barrier")`) {
		b.Press(kb.Tab)
	}
	b.Press(kb.Enter)
	b.WantText("#inspector:not([hidden]) h3", "Barrier 4")
	b.Press(kb.End)
	b.WaitFor("#inspector[hidden]")
}

// testWholePlay plays on a clock of the test's own, frame by frame, so that nothing depends on the machine's speed.
func testWholePlay(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	type play struct {
		Frames  int
		Running []int // by panel, the frames until its checkpoint ended
		Places  int   // that the unaligned barrier was drawn at
	}
	watch := func() play {
		return browser.Eval[play](b.Tab, `(() => {
			let [now, next] = [0, undefined];
			performance.now = () => now;
			window.requestAnimationFrame = (tick) => { next = tick; return 0; };
			const [panels, places] = [[...document.querySelectorAll("article")], new Set()];
			const play = {frames: 0, running: panels.map(() => 0)};
			document.querySelector("#play").click();
			for (; document.querySelector("[data-motion=playing]"); play.frames++) {
				now += 100;
				next();
				panels.forEach((p, i) => { play.running[i] += p.dataset.state === "running"; });
				for (const barrier of panels[1].querySelectorAll(".marker")) places.add(barrier.getAttribute("d"));
			}
			return {...play, places: places.size};
		})()`)
	}
	normal := watch()
	if quick, slow := normal.Running[unaligned], normal.Running[aligned]; quick < 50 || slow <= quick || slow > 6*quick {
		t.Errorf("the unaligned checkpoint plays for %d tenths of a second and the aligned one for %d", quick, slow)
	}
	if normal.Places < 20 {
		t.Errorf("the unaligned barriers are drawn at only %d places, so they hardly move", normal.Places)
	}
	b.WantText(panel(aligned)+".status", "completed")
	b.Press("+")
	if double := watch(); (double.Frames-normal.Frames/2)*(double.Frames-normal.Frames/2) > 1 {
		t.Errorf("a play takes %d frames, and %d at double speed", normal.Frames, double.Frames)
	}
}

func testReducedMotion(in *browser.Browser, t *testing.T) {
	b := openReplay(in, t, builtin("slow-keyed"))
	b.ReduceMotion()
	b.Press(kb.Home + kb.ArrowRight)
	motion := browser.Eval[string](b.Tab, `document.querySelector("#next").click(), document.querySelector("#player").dataset.motion`)
	if motion != "paused" || b.Count(panel(unaligned)+"path.jump") == 0 {
		t.Errorf("a step should land at once, with an arrow for the jump; the player is %s", motion)
	}
	// Scrubbing back into the jump finds no frame in between.
	drawings := browser.Eval[[]string](b.Tab, `[0, 60, 120].map((back) => {
		const scrubber = document.querySelector("#scrubber");
		scrubber.valueAsNumber -= back;
		scrubber.dispatchEvent(new Event("input"));
		return document.querySelector(%q).innerHTML;
	})`, panel(unaligned)+"svg")
	if len(slices.Compact(drawings)) != 1 {
		t.Error("the drawing moves within a step")
	}
}

func testPhone(in *browser.Browser, t *testing.T) {
	for _, name := range []string{"slow-keyed", "wide"} {
		b := openPage(in, t, browser.Phone, mustPage(t, builtin(name, "duration=12s"), 0))
		b.Do(`document.querySelectorAll("details").forEach((d) => { d.open = true; })`)
		b.WantNothingCutOff()
		if cut := browser.Eval[[]string](b.Tab, `[...document.querySelectorAll(".node :is(.phase, .doing)")]
			.filter((text) => text.getComputedTextLength() > text.parentElement.querySelector(".chip").getBBox().width + 1).map((text) => text.textContent)`); len(cut) > 0 {
			t.Errorf("%s: too wide for their boxes: %q", name, cut)
		}
		b.Click(panel(timeout) + ".node .name")
		b.WantText("#inspector:not([hidden])", "Start Delay")
		hidden := browser.Eval[[]string](b.Tab, `[...document.querySelectorAll("#play, #next, #checkpoint, #scrubber, #close")].filter((e) => {
			const box = e.getBoundingClientRect();
			return document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)?.closest("[id]") !== e;
		}).map((e) => e.id)`)
		if len(hidden) > 0 {
			t.Errorf("%s: out of reach at the last panel: %s", name, strings.Join(hidden, ", "))
		}
	}
}
