package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/dev/browser"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// browserTests drive the page. Every tab also checks that the console stays clean, and that nothing is requested.
var browserTests = []struct {
	name string
	run  func(*browser.Browser, *testing.T)
	// chromiumOnly is for a test of ckptsim's figures more than of the browser, and for one that needs Chromium's emulation.
	chromiumOnly bool
}{
	{"a noisy page is caught", testNoiseIsCaught, false},
	{"it opens on a stuck barrier beside a jumping one", testOpening, false},
	{"mouse", testMouse, false},
	{"keyboard", testKeyboard, false},
	{"the address follows the replay", testAddress, false},
	{"a wait is a step, and has an address", testWaits, false},
	{"play brings the replay into sight", testPlayIsInSight, false},
	{"long names are told apart", testLongNames, false},
	{"a plot is saved", testSavedPlot, false},
	{"texts are copied", testCopying, false},
	{"tables sort, and mark the slowest", testSorting, false},
	{"phone", testPhone, false},
	{"print", testPrint, false},
	{"HTML in names", testHTMLStaysText, false},
	{"space presses a control", testSpaceOnAControl, true},
	{"what a subtask holds is drawn", testGauges, true},
	{"a whole play", testWholePlay, true},
	{"reduced motion", testReducedMotion, true},
	{"figures", testFigures, true},
	{"a variant without the checkpoint", testMissingCheckpoint, true},
}

func TestInChromium(t *testing.T) {
	in := browser.Chromium(t)
	for _, test := range browserTests[:effort.Choose(3, len(browserTests))] {
		t.Run(test.name, func(t *testing.T) { test.run(in, t) })
	}
}

func TestInFirefox(t *testing.T) {
	effort.Slow(t)
	in := browser.Firefox(t)
	for _, test := range browserTests {
		if !test.chromiumOnly {
			t.Run(test.name, func(t *testing.T) { test.run(in, t) })
		}
	}
}

// tab shows a report.
type tab struct{ *browser.Tab }

func openPage(in *browser.Browser, t *testing.T, screen browser.Screen, page []byte) tab {
	b := tab{in.NewTab(t, screen)}
	b.Open(browser.FileAddress(t, page))
	b.WaitFor("#player[data-checkpoint]")
	return b
}

// pages are kept, since most tests in both browsers open the same one.
var pages = map[string][]byte{}

func openReplay(in *browser.Browser, t *testing.T, source runs.Source) tab {
	key := fmt.Sprint(source)
	if pages[key] == nil {
		pages[key] = mustPage(t, source, 0)
	}
	return openPage(in, t, browser.Desktop, pages[key])
}

func panel(i int) string { return fmt.Sprintf("article:nth-of-type(%d) ", i+1) }

func (b tab) choose(id int64) {
	b.Helper()
	// The page may show that checkpoint already, and is still to load it anew.
	b.Do(`delete document.querySelector("#player").dataset.checkpoint, location.hash = "checkpoint=%d"`, id)
	b.WaitFor(fmt.Sprintf(`#player[data-checkpoint="%d"]`, id))
}

func testNoiseIsCaught(in *browser.Browser, t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	b := in.NewTab(t, browser.Desktop)
	b.Open(browser.FileAddress(t, []byte(`<img src="`+server.URL+`/absent.png"><script>console.log(1); missing()</script>`)))
	b.Until(`document.images[0].complete`)
	noise := strings.Join(b.TakeNoise(), "\n")
	for _, want := range []string{"request: ", "console: ", "exception: "} {
		if !strings.Contains(noise, want) {
			t.Errorf("%q is not among:\n%s", want, noise)
		}
	}
}

// testFigures holds the tables and the replay to what `run --format json` prints.
func testFigures(in *browser.Browser, t *testing.T) {
	for name, source := range map[string]runs.Source{
		"slow-keyed": builtin("slow-keyed", "duration=22s"), "join": builtin("join", "duration=12s"),
		"wide": builtin("wide", "duration=12s"), "restart-loop": builtin("restart-loop", "duration=12s"),
		"inline file": builtin("healthy", "duration=12s"),
	} {
		t.Run(name, func(t *testing.T) {
			b, printed := openReplay(in, t, source), printedRuns(t, source)
			for i, run := range printed {
				b.checkTables(i, run)
			}
			for _, id := range browser.Eval[[]int64](b.Tab, `[...document.querySelector("#checkpoint").options].map((o) => Number(o.value))`) {
				b.choose(id)
				b.Press(kb.End)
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

func (b tab) rows(selector string) [][]string {
	b.Helper()
	return browser.Eval[[][]string](b.Tab, `[...document.querySelectorAll(%q)].map((row) => [...row.cells].map((cell) => cell.textContent))`, selector)
}

func (b tab) checkTables(i int, run runs.Run) {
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
	missing := 0
	for _, c := range run.Checkpoints {
		missing += len(c.WaitingFor)
	}
	if got := b.Count(history + "[data-tag=missing]"); got != missing {
		b.Errorf("%s: %d subtasks are marked as missing, want %d", run.Variant, got, missing)
	}
	if got := b.rows(history + ".details table > tbody > tr:not(.section, :has([data-tag=missing]))"); !slices.EqualFunc(got, subtasks, slices.Equal) {
		b.Errorf("%s: the subtasks are\n%q, want\n%q", run.Variant, got, subtasks)
	}
}

// checkPanel looks at a panel whose checkpoint has ended.
func (b tab) checkPanel(i int, c model.Checkpoint) {
	p := panel(i)
	got := []string{b.Text(p + ".elapsed"), b.Text(p + ".store .total"), browser.Eval[string](b.Tab, `document.querySelector(%q).dataset.state`, p)}
	if want := []string{units.Millis(c.Duration), units.Size(c.PersistedBytes), string(c.Status)}; !slices.Equal(got, want) {
		b.Errorf("%scheckpoint %d shows %q, want %q", p, c.ID, got, want)
	}
	shown := browser.Eval[model.Bytes](b.Tab, `[...document.querySelectorAll(%q)].reduce((sum, e) => sum + Number(e.dataset.bytes), 0)`,
		p+":is(.chunk.persisted, .undrawn)")
	if shown != c.PersistedBytes {
		b.Errorf("%scheckpoint %d: the persisted buffers add up to %d, and persisted_bytes is %d", p, c.ID, shown, c.PersistedBytes)
	}

	card := browser.Eval[map[string]string](b.Tab, `(() => {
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

func testHTMLStaysText(in *browser.Browser, t *testing.T) {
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
	b := openReplay(in, t, source)
	b.Click("article .node")
	for _, selector := range []string{"head title", "h1", ".masthead p", "article h3", "#inspector .variant", ".why h3", "#comparison", ".run summary", "#source"} {
		b.WantText(selector, html)
	}
	b.WantText(".names", "</script>") // the rest is cut
	b.WantText("#inspector h3", "来源[0]")
	if n := b.Count("#injected"); n > 0 {
		t.Errorf("a name became %d elements", n)
	}
}

func testMissingCheckpoint(in *browser.Browser, t *testing.T) {
	source := builtin("restart-loop", "duration=20s")
	b, printed := openReplay(in, t, source), printedRuns(t, source)
	last := int64(len(printed[1].Checkpoints))
	if _, ok := printed[0].Checkpoint(last); ok {
		t.Fatalf("the variant that restarts has checkpoint %d too", last)
	}
	b.choose(last)
	b.Press(kb.End)
	b.WantText(panel(0)+".caption", fmt.Sprintf("never gets to checkpoint %d", last))
	b.WantText(panel(1)+".status", "completed")
	if browser.Eval[bool](b.Tab, `document.querySelector(%q).checkVisibility({visibilityProperty: true})`, panel(0)+".true-scale") {
		t.Error("the variant without the checkpoint still shows a bar")
	}

	b.choose(1)
	b.WantText(panel(0)+".status", "expired")
	b.Press(kb.End)
	b.WantText(panel(0)+".caption", "takes the job down")
	if down, buffers := b.Count(panel(0)+".node.is-down"), b.Count(panel(0)+".buffer"); down != 4 || buffers != 0 {
		t.Errorf("after the failure, %d subtasks are down and %d buffers are left; want 4 and 0", down, buffers)
	}
}
