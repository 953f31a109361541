package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// These are parts of TestBrowser. In slow-keyed the panels are:
const aligned, unaligned, timeout = 0, 1, 2

func (b *tab) position() float64 {
	b.Helper()
	return eval[float64](b, `document.querySelector("#scrubber").valueAsNumber`)
}

func (b *tab) value(selector string) string {
	b.Helper()
	return eval[string](b, `document.querySelector(%q).value`, selector)
}

func (b *tab) waitUntil(motion string) {
	b.Helper()
	b.waitFor(fmt.Sprintf("#player[data-motion=%s]", motion))
}

// buffersAhead counts the buffers that are drawn between a panel's hindmost barrier and its exit.
func (b *tab) buffersAhead(p string) int {
	b.Helper()
	return eval[int](b, `(() => {
		const boxes = (selector) => [...document.querySelectorAll(%q + selector)].map((e) => e.getBoundingClientRect());
		const ahead = (barrier) => boxes(".buffer:not(.chunk)").filter((buffer) =>
			buffer.left > barrier.left && buffer.right < barrier.right && buffer.top > barrier.top && buffer.height > 8);
		return Math.max(...boxes(".marker.barrier").map((barrier) => ahead(barrier).length));
	})()`, p)
}

func testOpening(browser context.Context, t *testing.T) {
	b := openReplay(browser, t, builtin("slow-keyed"))
	if stuck, jumped := b.buffersAhead(panel(aligned)), b.buffersAhead(panel(timeout)); stuck < 4 || jumped > 1 {
		t.Errorf("%d buffers are ahead of the aligned barrier, and %d ahead of the one that has jumped", stuck, jumped)
	}
	b.wantText(panel(aligned)+".caption", "waits behind")
	b.wantText(panel(unaligned)+".status", "completed")
	b.wantText(panel(timeout)+".caption", "switch to unaligned")
	if b.count(panel(aligned)+".persisted") > 0 || b.count(panel(timeout)+".buffer.persisted:not(.chunk)") < 8 || b.count(panel(timeout)+"path.jump") == 0 {
		t.Error("only the barriers that jump should have persisted buffers, and an arrow around them")
	}
}

func testMouse(browser context.Context, t *testing.T) {
	b := openReplay(browser, t, builtin("slow-keyed"))
	opening := b.position()
	b.click("#play")
	b.wantText("#play", "Pause")
	b.until(`document.querySelector("#scrubber").valueAsNumber > 0`)
	b.click("#play")
	paused := b.position()
	eval[bool](b, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
	if paused >= opening || b.position() != paused {
		t.Errorf("it opened at %v, played from the trigger to %v, and is at %v while paused", opening, paused, b.position())
	}

	b.clickAt("#scrubber", 0.85)
	b.wantText("#pace", "slower than life")
	b.wantText(panel(aligned)+".status", "3 of 4")
	b.wantText(panel(timeout)+".status", "completed")
	b.click("#next")
	b.waitUntil("paused")
	b.wantText(panel(aligned)+".caption.fresh", "count-per-key[1] reads")
	b.click("#back")
	b.wantText(panel(timeout)+".caption.fresh", "is complete")

	for selector, want := range map[string]string{
		panel(aligned) + ".marker.barrier":   "Data ahead",
		panel(aligned) + ".node .name":       "Start Delay",
		panel(aligned) + ".lane .tube":       "Output queue",
		panel(timeout) + ".buffer.persisted": "the copy is stored",
		panel(unaligned) + ".chunk":          "Persisted by",
		panel(unaligned) + ".store .total":   "In-flight data so far",
	} {
		b.click(selector)
		b.wantText("#inspector:not([hidden])", want)
		b.click("#close")
		b.waitFor("#inspector[hidden]")
	}

	b.click(".run .checkpoint button.open")
	b.click(".run .details:not([hidden]) button[data-watch]")
	b.waitFor(`#player[data-checkpoint="1"]`)
	b.wantText(panel(unaligned)+".caption", "Checkpoint 1 is complete")
}

func testKeyboard(browser context.Context, t *testing.T) {
	b := openReplay(browser, t, builtin("slow-keyed"))
	b.press(kb.Home)
	b.wantText("#time", "0 ms")
	b.press(kb.ArrowRight + kb.ArrowRight)
	b.waitUntil("paused")
	b.wantText("#pace", "step 2 of")
	b.wantText(panel(aligned)+".caption", "queue behind")
	b.wantText(panel(unaligned)+".caption", "jump")
	b.press(kb.ArrowLeft)
	b.wantText("#pace", "step 1 of")
	b.do(chromedp.Focus(chromedp.CSS("#scrubber"))) // the driver's space also scrolls the page, whatever the page does
	b.press(" ")
	b.waitUntil("playing")
	b.press(" ")
	b.waitUntil("paused")

	b.press("++-")
	if speed := b.value("#speed"); speed != "2" {
		t.Errorf("the speed is %s, want 2", speed)
	}
	b.choose(3)
	b.press("]]" + "[")
	b.waitFor(`#player[data-checkpoint="4"]`)

	for !eval[bool](b, `document.activeElement.matches(".node")`) {
		b.press(kb.Tab)
	}
	b.press(kb.Enter)
	b.wantText("#inspector:not([hidden]) h3", "datagen[0]")
	b.press(kb.Escape)
	b.waitFor("#inspector[hidden]")
}

// testWholePlay plays on a clock of the test's own, frame by frame, so that nothing depends on the machine's speed.
func testWholePlay(browser context.Context, t *testing.T) {
	b := openReplay(browser, t, builtin("slow-keyed"))
	type play struct {
		Frames  int
		Running []int // by panel, the frames until its checkpoint ended
		Places  int   // that the unaligned barrier was drawn at
	}
	watch := func() play {
		return eval[play](b, `(() => {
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
	b.wantText(panel(aligned)+".status", "completed")
	b.press("+")
	if double := watch(); (double.Frames-normal.Frames/2)*(double.Frames-normal.Frames/2) > 1 {
		t.Errorf("a play takes %d frames, and %d at double speed", normal.Frames, double.Frames)
	}
}

func testReducedMotion(browser context.Context, t *testing.T) {
	reduce := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		features := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		return err
	})
	b := openReplay(browser, t, builtin("slow-keyed"), reduce)
	b.press(kb.Home + kb.ArrowRight)
	motion := eval[string](b, `document.querySelector("#next").click(), document.querySelector("#player").dataset.motion`)
	if motion != "paused" || b.count(panel(unaligned)+"path.jump") == 0 {
		t.Errorf("a step should land at once, with an arrow for the jump; the player is %s", motion)
	}
	// Scrubbing back into the jump finds no frame in between.
	drawings := eval[[]string](b, `[0, 60, 120].map((back) => {
		const scrubber = document.querySelector("#scrubber");
		scrubber.valueAsNumber -= back;
		scrubber.dispatchEvent(new Event("input"));
		return document.querySelector(%q).innerHTML;
	})`, panel(unaligned)+"svg")
	if len(slices.Compact(drawings)) != 1 {
		t.Error("the drawing moves within a step")
	}
}

func testPhone(browser context.Context, t *testing.T) {
	for _, name := range []string{"slow-keyed", "wide"} {
		b := openReplay(browser, t, builtin(name, "duration=12s"), chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
		if width := eval[int](b, `document.documentElement.scrollWidth`); width > 360 {
			t.Errorf("%s is %d pixels wide", name, width)
		}
		b.click(panel(timeout) + ".node .name")
		b.wantText("#inspector:not([hidden])", "Start Delay")
		hidden := eval[[]string](b, `[...document.querySelectorAll("#play, #next, #checkpoint, #scrubber, #close")].filter((e) => {
			const box = e.getBoundingClientRect();
			return document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)?.closest("[id]") !== e;
		}).map((e) => e.id)`)
		if len(hidden) > 0 {
			t.Errorf("%s: out of reach at the last panel: %s", name, strings.Join(hidden, ", "))
		}
	}
}
