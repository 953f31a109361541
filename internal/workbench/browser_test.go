package workbench_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"

	"github.com/ckptsim/ckptsim/internal/dev/browser"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/workbench"
)

// browserTests each get a tab of their own. Every tab also checks that the console stays clean,
// and that nothing is asked of another origin.
var browserTests = []struct {
	name string
	run  func(tab)
}{
	{"the first view", testFirstView},
	{"a change, reloaded and undone", testChange},
	{"a failure is added and removed", testFailure},
	{"an error in the YAML", testError},
	{"a newer change cancels the run", testCancel},
	{"advice is applied", testAdvice},
	{"a dropped file", testDrop},
	{"a lab", testLab},
	{"files are saved", testSaving},
	{"a link's scenario stays text", testLinkStaysText},
	{"an imported job has ranges", testRanges},
	{"a real job stays with its scenario", testRealJob},
	{"advice goes on beside other clicks", testAdviceGoesOn},
	{"phone", testPhone},
	{"print", testPrint},
	{"typed answers stay", testTypedAnswersStay},
	{"each lab keeps its work", testEachLabKeepsItsWork},
	{"a student's ID is used", testStudentID},
	{"two tabs share a lab", testTwoTabs},
	{"a late file waits", testLateFile},
	{"a late mark spares the field in use", testLateMark},
	{"a late reply spares the field in use", testLateReply},
	{"a reload keeps what was just typed", testReloadWhileTyping},
	{"a double click counts once", testDoubleClick},
	{"links hold what was meant", testLinks},
}

func TestInBrowsers(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			if form.name == "static" {
				effort.Slow(t)
			}
			address := form.start(t)
			runFirst := func(t *testing.T, in *browser.Browser, count int) {
				for _, test := range browserTests[:count] {
					t.Run(test.name, func(t *testing.T) { test.run(openWorkbench(in, t, address)) })
				}
			}
			t.Run("Chromium", func(t *testing.T) { runFirst(t, browser.Chromium(t), effort.Choose(3, len(browserTests))) })
			t.Run("Firefox", func(t *testing.T) {
				effort.Slow(t)
				count := len(browserTests)
				if form.name == "static" {
					count = 5 // the forms differ only in how they ask the engine, and the first few try that
				}
				runFirst(t, browser.Firefox(t), count)
			})
		})
	}
}

func TestAnEngineThatCannotLoadSaysWhy(t *testing.T) {
	files, err := workbench.Files(workbench.Worker)
	if err != nil {
		t.Fatal(err)
	}
	folder := fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	cutOff := make(chan struct{})
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(folder))
	mux.HandleFunc("/"+workbench.EngineFile, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "2000000")
		packed, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		const custom = "\x00asm\x01\x00\x00\x00" + "\x00\xff\xff\x7f" // a program that begins with 2 MB to pass over
		_, _ = packed.Write(append([]byte(custom), make([]byte, 1e6)...))
		_ = packed.Flush()
		select {
		case <-cutOff:
		case <-r.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	b := browser.Chromium(t).NewTab(t, browser.Phone)
	b.Open(server.URL + "/")
	b.WaitForText("#loading", "1.0 of 2.0 MB")
	if browser.Eval[bool](b, `document.querySelector("#pick").checkVisibility({visibilityProperty: true})`) {
		t.Error("a button is offered that cannot work yet")
	}
	close(cutOff)
	b.WaitForText("#loading", "cut off")
	b.TakeNoise() // the browser logs the broken download
}

// tab shows the workbench.
type tab struct{ *browser.Tab }

func openWorkbench(in *browser.Browser, t testing.TB, address string) tab {
	b := tab{in.NewTab(t, browser.Desktop)}
	b.Open(address)
	b.Do("localStorage.clear()") // all tabs share it
	b.settle()
	return b
}

const (
	median       = "#figures tbody tr:first-child .now"
	medianBefore = "#figures:not(.alone) tbody tr:first-child td:nth-of-type(1)"
)

// settle waits until the figures and the view are those of the present scenario.
func (b tab) settle() {
	b.Helper()
	b.WaitFor("#job[data-outcome=fresh] ~ #views:not(.stale) #view > *")
}

// waitForMedian waits for new figures, and then for the view.
func (b tab) waitForMedian(is bool, text string) {
	b.Helper()
	b.Until(`(document.querySelector(%q)?.textContent === %q) === %v`, median, text, is)
	b.settle()
}

func (b tab) view(name string) {
	b.Helper()
	b.Click("[data-view=" + name + "]")
	b.settle()
}

// enter types a text over what a field holds.
func (b tab) enter(selector, text string) {
	b.Helper()
	b.typeOver(selector, text+kb.Enter)
}

// retype types over the first place where the YAML has a text.
func (b tab) retype(old, text string) {
	b.Helper()
	b.Click("[data-editor=yaml]")
	b.Focus("#yaml")
	b.Do(`((yaml, old) => yaml.setSelectionRange(yaml.value.indexOf(old), yaml.value.indexOf(old) + old.length))(document.activeElement, %q)`, old)
	b.Do(`document.execCommand("insertText", false, %q)`, text)
}

func testFirstView(b tab) {
	b.WantText("#headline", "Checkpoints take about "+b.Text(median))
	b.WantText("#reasons", "behind")
	b.WantText(".vertex.dark", "datagen")
	b.WantText(`.vertex[data-bottleneck^="[1]"]`, "count-per-key")
	b.WaitFor("#player[data-checkpoint]")
	b.Focus("#reasons span:nth-of-type(2) .term")
	b.Press(kb.Enter)
	b.WantText("#meaning:popover-open", "Barrier: A marker")
}

// testChange uses only the keyboard.
func testChange(b tab) {
	aligned := b.Text(median)
	b.Press(kb.Tab + kb.Enter) // skips to the settings
	b.Press(kb.Tab + kb.Tab + kb.Tab + kb.ArrowDown)
	b.waitForMedian(false, aligned)
	unaligned := b.Text(median)
	check := func() {
		b.WantText(medianBefore, aligned)
		b.WantText("#view article h3", "before|now")
		if yaml := b.Value("#yaml"); b.Value("#policy") != "unaligned" || !strings.Contains(yaml, "what-if:\n    execution.checkpointing.unaligned.enabled: true") {
			b.Errorf("the policy is %s, and the YAML:\n%s", b.Value("#policy"), yaml)
		}
	}
	check()

	b.WaitFor("#player[data-checkpoint]")
	b.Focus("#player")
	b.Press(kb.Home + kb.ArrowRight + kb.ArrowRight)
	b.Until(`location.hash.includes("step=2")`)
	b.Reload()
	b.waitForMedian(true, unaligned)
	check()
	b.WaitForText("#pace", "step 2 of")

	b.Do("history.go(-2)") // past the replay's move, and the change
	b.waitForMedian(true, aligned)
	if b.Value("#policy") != "aligned" || strings.Contains(b.Value("#yaml"), "what-if") {
		b.Error("Back left the change in the controls or in the YAML")
	}
}

func testFailure(b tab) {
	const restarts = "#figures tbody tr:nth-child(6)"
	before := b.Text(median)
	b.Click("#debloat") // so that the removal leads back to a scenario whose replies the page remembers
	b.waitForMedian(false, before)
	b.enter("#add-failure input", "20s")
	b.WaitForText("#events", "The job fails at 20s")
	b.WaitForText(restarts, "Job restarts01")
	b.WaitForText("#figures", "Task failed at 20 s: restart")
	b.WaitForText("#figures", "Useful work")
	b.WaitFor("#figures .noted td:last-child:empty") // the figure from before is of another failure
	b.Click("#events button")
	b.WaitFor("#events:empty")
	b.WaitForText(restarts, "Job restarts10")
}

func testError(b tab) {
	before := b.Text(median)
	b.enter("#interval", "soon")
	b.WaitForText("#refused:not([hidden])", "soon")

	b.Do(`document.querySelector("#policy").add(new Option("unheard-of"))`)
	b.Choose("#policy", "unheard-of")
	if b.WaitForText("#refused:not([hidden])", "unheard-of"); b.Value("#policy") != "aligned" {
		b.Error("a refused choice stays in its control")
	}

	b.retype("250us", "fast")
	b.WaitFor("#job[data-outcome=wrong]")
	text, _, _ := strings.Cut(b.Value("#yaml"), "cost: fast")
	line := fmt.Sprint(strings.Count(text, "\n") + 1)
	b.WantText("#gutter .error", line)
	b.WantText("#problems .error", "Line "+line)

	b.retype("cost: fast", "cost: 100us")
	b.waitForMedian(false, before)
	if b.WantText(medianBefore, before); b.Value("#cost") != "100us" {
		b.Errorf("the control did not follow the YAML: it shows %s", b.Value("#cost"))
	}
}

// testCancel watches the two ways in which the page ends a run: it drops the request, or it ends the worker.
func testCancel(b tab) {
	b.enter("#interval", "12h") // so that the long run below has few checkpoints
	b.WaitForText("#headline", "The run has not settled")
	b.settle()
	b.Do(`((realFetch, realTerminate) => {
		window.fetch = (...args) => realFetch(...args).catch((error) => { window.cancelled = true; throw error; });
		Worker.prototype.terminate = function () { window.cancelled = true; realTerminate.call(this); };
	})(fetch, Worker.prototype.terminate)`)
	b.enter("#duration", "12h")
	b.WaitFor(`#job[data-outcome=busy] #add-failure [value="6h"]`) // the controls have followed, so the run has been asked for
	b.Choose("#builtin", "healthy")
	b.WaitForText("#name", "healthy")
	b.settle()
	if b.WantText("#headline", "none fails"); !browser.Eval[bool](b.Tab, "window.cancelled") {
		b.Error("the long run was left to go on")
	}
}

func testAdvice(b tab) {
	b.Choose("#builtin", "restart-loop")
	b.WaitForText("#headline", "the job restarts")
	b.view("advice")
	if lines := b.Copied("[data-copy]"); !strings.HasSuffix(strings.TrimSpace(lines), "\nexecution.checkpointing.unaligned.enabled: true") {
		b.Errorf("the copied lines are %q", lines)
	}
	b.Click("[data-apply]")
	b.WaitForText("#headline", "none fails")
	b.settle()
	b.WantText("#figures .better", "▼")
	b.enter("#interval", "9s")
	b.WaitForText("#changes", "interval")
	b.settle()
	if lines := b.Copied("#changes button"); !strings.Contains(lines, "\nexecution.checkpointing.unaligned.enabled: true\nexecution.checkpointing.interval: 9s\n") {
		b.Errorf("the lines for both changes are %q", lines)
	}
}

// drop takes the name and the content of each file, in turn.
func (b tab) drop(files ...string) {
	b.Do(`window.dataTransfer = new DataTransfer()`)
	for file := range slices.Chunk(files, 2) {
		b.Do(`dataTransfer.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], %q))`, base64.StdEncoding.EncodeToString([]byte(file[1])), file[0])
	}
	b.Do(`dispatchEvent(new DragEvent("drop", {dataTransfer}))`)
}

func testDrop(b tab) {
	before := b.Text(median)
	b.drop("config.yaml", "s3.secret-key: hunter2\nexecution.checkpointing.unaligned.enabled: true\n")
	b.waitForMedian(false, before)
	if b.Value("#policy") != "unaligned" || strings.Contains(b.Value("#yaml"), "hunter2") {
		b.Errorf("the YAML is:\n%s", b.Value("#yaml"))
	}
	b.drop("chain.yaml", "duration: 3s\n"+`vertices: [{name: a, rate: 9}, {name: b, inputs: [{from: a, partition: hash}]}, {name: c, inputs: [{from: b, partition: hash}]},
  {name: d, inputs: [{from: c, partition: hash}, {from: a, partition: hash}]}]`)
	b.Until(`document.querySelectorAll(".vertex.measured").length === 4`)
	b.WantText("#cautions", "no checkpoint interval")
	if browser.Eval[bool](b.Tab, `((map) => map.scrollWidth > map.clientWidth)(document.querySelector("#map .scroll"))`) {
		b.Error("the graph is cut off, though the page has room for it")
	}
	if browser.Eval[bool](b.Tab, `[...document.querySelectorAll("#graph path")].some((edge) => [...document.querySelectorAll(".vertex")].some((box) =>
		edge.isPointInStroke(new DOMPoint(box.offsetLeft + box.offsetWidth / 2, box.offsetTop + box.offsetHeight / 2))))`) {
		b.Error("an edge runs behind a vertex")
	}
	b.drop("config.yaml", "execution.checkpointing.interval: 1s", "chain.yaml", b.Value("#yaml"))
	b.WaitForText("#changes", "interval: 1s")
	b.settle()
	b.drop("chain.yaml", "vertices: 3\n")
	if b.WaitFor("#job[data-outcome=wrong]"); b.Count("#figures tbody tr, .vertex, #view > *") > 0 {
		b.Error("another file's results are still shown")
	}
	b.drop("notes.txt", "shopping: milk\n")
	b.WaitForText("#message.wrong", "notes.txt")
}

func testSaving(b tab) {
	save := func(kind, name string) []byte {
		b.Click("#save summary")
		b.Click("[data-download=" + kind + "]")
		return b.Saved(name)
	}
	for _, saved := range []struct{ kind, name, command string }{
		{"scenario", "slow-keyed.yaml", "show slow-keyed"},
		{"run", "slow-keyed.json", "run slow-keyed --format json"},
		{"report", "slow-keyed.html", "report slow-keyed --out -"},
	} {
		if !bytes.Equal(save(saved.kind, saved.name), printedBy(b, saved.command)) {
			b.Errorf("%s is not what `ckptsim %s` prints", saved.name, saved.command)
		}
	}

	if link := b.Copied("#share"); link != b.Address() {
		b.Errorf("the copied link is %s", link)
	}

	b.view("plots")
	name := browser.Eval[string](b.Tab, `document.querySelector("figure").dataset.name`)
	b.Click("figure [data-save=png]")
	if _, err := png.Decode(bytes.NewReader(b.Saved(name + ".png"))); err != nil {
		b.Error(err)
	}
	b.Click("figure [data-save=csv]")
	if data := b.Saved(name + ".csv"); !bytes.Contains(data, []byte("\nunaligned,")) {
		b.Errorf("the plot's data is:\n%s", data)
	}
}

func testLinkStaysText(b tab) {
	const html = `</textarea></script><b id=injected>"'&amp;`
	quoted, _ := json.Marshal(html)
	b.drop("<i id=injected>.yaml", strings.ReplaceAll("name: HTML\ndescription: HTML\nduration: 6s\nconfig: {execution.checkpointing.interval: 2s}\n"+
		"vertices: [{name: a, label: HTML, rate: 9}]\nvariants: {HTML: {}}\n", "HTML", string(quoted)))
	b.Until(`location.hash.includes("files=")`)
	link := b.Address()
	b.Open(link)
	b.settle()
	for _, selector := range []string{"title", "#name", "#description", "#variant", "#view article h3"} {
		b.WantText(selector, html)
	}
	if n := b.Count("#injected"); n > 0 {
		b.Errorf("a name became %d elements", n)
	}

	b.Open(link[:len(link)-20])
	b.WaitForText("#message.wrong", "damaged")
	b.WaitForText("#name", "slow-keyed")
}

func testRanges(b tab) {
	data, err := os.ReadFile("../analysis/testdata/fitted.yaml")
	if err != nil {
		b.Fatal(err)
	}
	b.drop("orders.yaml", strings.NewReplacer("the time of", "<b id=injected>the time of", "interval: 5s", "interval: 5s\n  execution.checkpointing.unaligned.enabled: true").Replace(string(data)))
	b.WaitForText("#trust", "The scenario fits the real job")
	b.WaitForText("#headline", "Expect checkpoints to take")
	b.settle()
	b.WaitForText(median, " to ")
	b.WaitForText("#figures", "What would narrow the ranges most: <b id=injected>the time of one large upload")
	b.WaitForText("#reasons", "Simulated checkpoint")
	if b.Count("#injected")+b.Count("#cautions > *") > 0 {
		b.Errorf("the fit became an element, or a warning: %s", b.Text("#cautions"))
	}
}

func (b tab) dropFile(path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	b.drop(filepath.Base(path), string(data))
}

func testRealJob(b tab) {
	b.dropFile("../../testdata/flink/tuned/session-cluster.log.gz")
	b.WaitForText("#reading", "crash loop")
	b.Open(b.Copied("#share"))
	b.WaitForText("#reading", "crash loop")
	b.Click("#reading section:nth-of-type(4) [data-beside]")
	b.WaitForText("#real-job", "10 completed, 4 failed")

	b.dropFile("../../cmd/ckptsim/cli/testdata/history/declined.json.gz")
	b.WaitForText("#real-job", "at the import")
	b.WaitFor("#message:not(.busy, .wrong)")
	b.enter("#interval", "7s")
	b.waitForYAML("interval: 7s")
	b.Open(b.Copied("#share"))
	b.WaitForText("#real-job", "before any change")
	b.WantText("#real-job", "at the import")
}

func testAdviceGoesOn(b tab) {
	b.Choose("#builtin", "restart-loop")
	b.WaitForText("#headline", "the job restarts")
	b.settle()
	b.Do(`((realFetch, realPost) => {
		window.searches = 0;
		const count = (path) => { if (path?.endsWith("advice")) searches++; };
		window.fetch = (path, options) => (count(path), realFetch(path, options));
		Worker.prototype.postMessage = function (message) { count(message.path); realPost.call(this, message); };
		const status = document.querySelector("#view-status");
		new MutationObserver(() => { window.told ||= status.textContent.includes("so far"); }).observe(status, {childList: true});
	})(fetch, Worker.prototype.postMessage)`)
	b.holdReplies()
	for _, button := range []string{"[data-view=advice]", ".vertex", "[data-view=why]", "[data-view=advice]"} {
		b.Click(button)
	}
	b.releaseReplies()
	b.WaitFor("#views:not(.stale) [data-apply]")
	if n := browser.Eval[int](b.Tab, "searches"); n != 1 || !browser.Eval[bool](b.Tab, "told") {
		b.Errorf("there were %d searches, or none told its progress", n)
	}
}

func testPhone(b tab) {
	b.Resize(browser.Phone)
	for _, name := range []string{"why", "plots", "tables", "replay"} {
		b.view(name)
		b.WantNothingCutOff()
	}
	before := b.Text(median)
	b.Click("#debloat")
	b.waitForMedian(false, before)
	b.WantText("#status", before+" → "+b.Text(median)) // it stays in view beside the controls
	b.WantNothingCutOff()
	b.Click("[data-page=labs]")
	b.Click("#course li:last-child button")
	b.WaitFor("#answers")
	b.WantNothingCutOff()
}

func testPrint(b tab) {
	b.view("why")
	printed := b.Printed()
	for _, want := range []string{b.Text("#headline"), "Median checkpoint", "Critical path", "execution.checkpointing.interval: 5s"} {
		if !strings.Contains(printed, want) {
			b.Errorf("the print lacks %q", want)
		}
	}
	if strings.Contains(printed, "Open file") {
		b.Error("the print has the page's buttons")
	}
}

// BenchmarkChange times, inside the browser, the way from a changed control to new figures on the screen.
// Each change is to a cost that the page has not seen, so no reply comes from its memory.
func BenchmarkChange(b *testing.B) {
	in := browser.Chromium(b)
	for _, form := range forms {
		b.Run(form.name, func(b *testing.B) {
			page := openWorkbench(in, b, form.start(b))
			var took []float64
			for b.Loop() {
				took = append(took, browser.Eval[float64](page.Tab, `new Promise((done) => {
					const began = performance.now();
					const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
					new MutationObserver((_, observer) => { observer.disconnect(); painted(); })
						.observe(document.querySelector("#figures tbody"), {childList: true});
					Object.assign(document.querySelector("#cost"), {value: "%dus"}).dispatchEvent(new Event("change"));
				})`, 251+len(took)))
				page.settle()
			}
			b.ReportMetric(0, "ns/op") // it would include the replay, which comes later
			b.ReportMetric(stats.Median(took), "ms/median")
			b.ReportMetric(slices.Max(took), "ms/slowest")
		})
	}
}
