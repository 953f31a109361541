package report

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// TestBrowser drives the page in headless Chromium. Every tab also checks that
// the console stays clean, and that nothing is requested.
func TestBrowser(t *testing.T) {
	browser := startChromium(t)
	for _, test := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"a noisy page is caught", testNoiseIsCaught},
		{"it opens on a stuck barrier beside a jumping one", testOpening},
		{"mouse", testMouse},
		{"keyboard", testKeyboard},
		{"a whole play", testWholePlay},
		{"reduced motion", testReducedMotion},
		{"phone", testPhone},
		{"figures", testFigures},
		{"HTML in names", testHTMLStaysText},
		{"a variant without the checkpoint", testMissingCheckpoint},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(browser, t) })
	}
}

func openReplay(browser context.Context, t *testing.T, source runs.Source, before ...chromedp.Action[chromedp.Void]) *tab {
	b := openTab(browser, t, mustPage(t, source, 0), before...)
	b.waitFor("#player[data-checkpoint]")
	return b
}

func panel(i int) string { return fmt.Sprintf("article:nth-of-type(%d) ", i+1) }

func (b *tab) choose(id int64) {
	b.Helper()
	// The page may show that checkpoint already, and is still to load it anew.
	eval[string](b, `delete document.querySelector("#player").dataset.checkpoint; location.hash = "checkpoint=%d"`, id)
	b.waitFor(fmt.Sprintf(`#player[data-checkpoint="%d"]`, id))
}

func testNoiseIsCaught(browser context.Context, t *testing.T) {
	b := openTab(browser, t, []byte(`<img src="absent.png"><script>console.log(1); missing()</script>`))
	b.until(`document.images[0].complete`)
	noise := strings.Join(b.takeNoise(), "\n")
	for _, want := range []string{"request: ", "console: ", "exception: "} {
		if !strings.Contains(noise, want) {
			t.Errorf("%q is not among:\n%s", want, noise)
		}
	}
}

// testFigures holds the tables and the replay to what `run --format json` prints.
func testFigures(browser context.Context, t *testing.T) {
	for name, source := range map[string]runs.Source{
		"slow-keyed": builtin("slow-keyed", "duration=22s"), "join": builtin("join", "duration=12s"),
		"wide": builtin("wide", "duration=12s"), "restart-loop": builtin("restart-loop", "duration=12s"),
		"inline file": builtin("healthy", "duration=12s"),
	} {
		t.Run(name, func(t *testing.T) {
			b, printed := openReplay(browser, t, source), printedRuns(t, source)
			for i, run := range printed {
				b.checkTables(i, run)
			}
			for _, id := range eval[[]int64](b, `[...document.querySelector("#checkpoint").options].map((o) => Number(o.value))`) {
				b.choose(id)
				b.press(kb.End)
				for i, run := range printed {
					if c, ok := run.Checkpoint(id); ok {
						b.checkPanel(i, c)
					}
				}
			}
		})
	}
}

func printedRuns(t *testing.T, source runs.Source) []runs.Run {
	scenario, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	all, err := runs.All(t.Context(), scenario.Variants, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if err := runs.WriteJSON(&text, scenario.Name, all); err != nil {
		t.Fatal(err)
	}
	var printed struct{ Runs []runs.Run }
	if err := json.Unmarshal(text.Bytes(), &printed); err != nil {
		t.Fatal(err)
	}
	return printed.Runs
}

func (b *tab) rows(selector string) [][]string {
	b.Helper()
	return eval[[][]string](b, `[...document.querySelectorAll(%q)].map((row) => [...row.cells].map((cell) => cell.textContent))`, selector)
}

func (b *tab) checkTables(i int, run runs.Run) {
	history := fmt.Sprintf(".run:nth-of-type(%d) .history ", i+1)
	var checkpoints, subtasks [][]string
	for _, c := range run.Checkpoints {
		checkpoints = append(checkpoints, []string{
			fmt.Sprint(c.ID), strings.ReplaceAll(string(c.Status), "_", " "), units.Millis(c.Duration),
			units.Size(c.CheckpointedBytes), units.Size(c.SizeBytes), units.Size(c.PersistedBytes),
		})
		for _, s := range c.Subtasks {
			subtasks = append(subtasks, []string{
				fmt.Sprint(s.Index), units.Millis(s.EndToEnd), units.Millis(s.StartDelay), units.Millis(s.Alignment),
				units.Millis(s.Sync), units.Millis(s.Async), units.Size(s.SizeBytes), units.Size(s.PersistedBytes), string(s.Barrier),
			})
		}
	}
	got := b.rows(history + ".checkpoint")
	for i, row := range got {
		got[i] = slices.Delete(row, 2, 3) // the trigger, as a clock
	}
	if len(got) == 0 || !slices.EqualFunc(got, checkpoints, slices.Equal) {
		b.Errorf("%s: the history is\n%q, want\n%q", run.Variant, got, checkpoints)
	}
	if got := b.rows(history + ".details table > tbody > tr:not(.section)"); !slices.EqualFunc(got, subtasks, slices.Equal) {
		b.Errorf("%s: the subtasks are\n%q, want\n%q", run.Variant, got, subtasks)
	}
}

// checkPanel looks at a panel whose checkpoint has ended.
func (b *tab) checkPanel(i int, c model.Checkpoint) {
	p := panel(i)
	got := []string{b.text(p + ".elapsed"), b.text(p + ".store .total"), eval[string](b, `document.querySelector(%q).dataset.state`, p)}
	if want := []string{units.Millis(c.Duration), units.Size(c.PersistedBytes), string(c.Status)}; !slices.Equal(got, want) {
		b.Errorf("%scheckpoint %d shows %q, want %q", p, c.ID, got, want)
	}
	shown := eval[model.Bytes](b, `[...document.querySelectorAll(%q)].reduce((sum, e) => sum + Number(e.dataset.bytes), 0)`,
		p+":is(.chunk.persisted, .undrawn)")
	if shown != c.PersistedBytes {
		b.Errorf("%scheckpoint %d: the persisted buffers add up to %d, and persisted_bytes is %d", p, c.ID, shown, c.PersistedBytes)
	}

	card := eval[map[string]string](b, `(() => {
		document.querySelector(%q).dispatchEvent(new MouseEvent("click", {bubbles: true}));
		const rows = [...document.querySelectorAll("#inspector tr:not(.section)")].map((row) => [...row.cells].map((cell) => cell.textContent));
		return Object.fromEntries([...rows, ["title", document.querySelector("#inspector h3").textContent]]);
	})()`, p+".node.critical")
	at := slices.IndexFunc(c.Subtasks, func(s model.Subtask) bool { return fmt.Sprintf("%s[%d]", s.Vertex, s.Index) == card["title"] })
	if at < 0 {
		if c.Status == model.Completed {
			b.Errorf("%sthe inspector shows %q, which is no subtask", p, card["title"])
		}
		return
	}
	s := c.Subtasks[at]
	for name, want := range map[string]string{
		"End to End Duration": units.Millis(s.EndToEnd), "Start Delay": units.Millis(s.StartDelay), "Alignment Duration": units.Millis(s.Alignment),
		"Sync Duration": units.Millis(s.Sync), "Async Duration": units.Millis(s.Async), "Full Data Size": units.Size(s.SizeBytes),
		"Persisted input": units.Size(s.PersistedInputBytes), "Persisted output": units.Size(s.PersistedOutputBytes),
	} {
		if card[name] != want {
			b.Errorf("%scheckpoint %d: %s of %s is %q, want %q", p, c.ID, name, card["title"], card[name], want)
		}
	}
}

func testHTMLStaysText(browser context.Context, t *testing.T) {
	const html = `</script></style></title></svg><b id=injected>"'&amp;{{.}}<!--`
	quoted, _ := json.Marshal(html)
	source := file("<i id=injected>.yaml", strings.ReplaceAll(`
name: HTML
description: HTML
duration: 6s
config: {execution.checkpointing.interval: 2s}
vertices:
- {name: 来源, label: HTML}
- {name: 计数, cost: 200us, inputs: [{from: 来源, partition: hash}]}
variants:
  HTML: {execution.checkpointing.unaligned.enabled: true}
# `, "HTML", string(quoted))+html, "description="+string(quoted))
	b := openReplay(browser, t, source)
	b.click(".node")
	for _, selector := range []string{"head title", "h1", ".masthead p", "article h3", ".names", "#inspector .variant", ".why h3", "#comparison", ".run summary", "#source"} {
		b.wantText(selector, html)
	}
	b.wantText("#inspector h3", "来源[0]")
	if n := b.count("#injected"); n > 0 {
		t.Errorf("a name became %d elements", n)
	}
}

func testMissingCheckpoint(browser context.Context, t *testing.T) {
	source := builtin("restart-loop", "duration=20s")
	b, printed := openReplay(browser, t, source), printedRuns(t, source)
	last := int64(len(printed[1].Checkpoints))
	if _, ok := printed[0].Checkpoint(last); ok {
		t.Fatalf("the variant that restarts has checkpoint %d too", last)
	}
	b.choose(last)
	b.press(kb.End)
	b.wantText(panel(0)+".caption", fmt.Sprintf("never gets to checkpoint %d", last))
	b.wantText(panel(1)+".status", "completed")

	b.choose(1)
	b.wantText(panel(0)+".status", "expired")
	b.press(kb.End)
	b.wantText(panel(0)+".caption", "takes the job down")
	if down, buffers := b.count(panel(0)+".node.is-down"), b.count(panel(0)+".buffer"); down != 4 || buffers != 0 {
		t.Errorf("after the failure, %d subtasks are down and %d buffers are left; want 4 and 0", down, buffers)
	}
}
