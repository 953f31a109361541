package workbench_test

import (
	"strings"

	"github.com/chromedp/chromedp/kb"
)

// typeOver replaces what a field holds, and does not leave it.
func (b tab) typeOver(selector, text string) {
	b.Helper()
	b.Focus(selector)
	b.Do(`document.activeElement.select()`)
	b.Press(text)
}

func (b tab) wantValue(selector, want string) {
	b.Helper()
	if got := b.Value(selector); got != want {
		b.Errorf("%s holds %q, want %q", selector, got, want)
	}
}

func (b tab) waitForYAML(text string) {
	b.Helper()
	b.Until(`document.querySelector("#yaml").value.includes(%q)`, text)
}

// holdReplies keeps the page's requests back, in either form, until releaseReplies.
func (b tab) holdReplies() {
	b.Do(`((realFetch, realPost) => {
		const held = new Promise((release) => { window.release = release; });
		window.fetch = (...args) => held.then(() => realFetch(...args));
		Worker.prototype.postMessage = function (message) { held.then(() => realPost.call(this, message)); };
	})(fetch, Worker.prototype.postMessage)`)
}

func (b tab) releaseReplies() { b.Do("release()") }

func testLateReply(b tab) {
	b.holdReplies()
	b.typeOver("#interval", "7s")
	b.typeOver("#timeout", "4")
	b.releaseReplies()
	b.waitForYAML("interval: 7s")
	b.settle()
	b.Press("5s" + kb.Enter)
	b.waitForYAML("timeout: 45s")
	b.settle()

	// A control's change and a typed one cross.
	b.holdReplies()
	b.enter("#interval", "8s")
	b.retype("250us", "260us")
	b.releaseReplies()
	b.waitForYAML("interval: 8s")
	b.Press(" # mine")
	b.waitForYAML("cost: 260us # mine\n")

	b.Click("[data-editor=controls]")
	b.settle()
	b.typeOver("#timeout", "50s")
	if lines := b.Copied("#changes button"); !strings.Contains(lines, "timeout: 50s") {
		b.Errorf("the copied lines lack what was just typed: %s", lines)
	}

	b.retype("interval: 5s", "interval: 6s")
	b.WaitForText("#no-effect:not([hidden])", `variant "what-if" sets execution.checkpointing.interval`)
}

func testReloadWhileTyping(b tab) {
	b.typeOver("#fail-at", "17s")
	b.typeOver("#interval", "7s")
	b.Reload()
	b.waitForYAML("interval: 7s")
	b.wantValue("#fail-at", "17s")
	b.settle()

	b.Do(`void (window.setTimeout = () => 1)`) // so the pause in the typing never comes
	b.retype("250us", "260us")
	b.Reload()
	b.waitForYAML("cost: 260us")

	b.openLab(1)
	b.Reload()
	b.settleLab()
	b.Click("[data-page=job]")
	b.waitForYAML("cost: 260us")
}

func testDoubleClick(b tab) {
	for _, at := range []string{"10s", "20s"} {
		b.typeOver("#fail-at", at)
		b.DoubleClick("#add-failure button")
		b.WaitForText("#events", at)
	}
	b.settle()
	b.DoubleClick("#events button")
	b.Until(`!document.querySelector("#events").textContent.includes("10s")`)
	b.Choose("#variant", "unaligned")
	b.Until(`document.querySelector("#policy").value === "unaligned"`)
	if b.settle(); b.Text("#events li") != "The job fails at 20s✕" {
		b.Errorf("the events are %s", b.Text("#events li"))
	}
}

func testLinks(b tab) {
	b.enter("#interval", "7s")
	b.waitForYAML("interval: 7s")
	job := b.Copied("#share")
	b.WaitForText("#message", "Open link")
	b.openLab(1)
	b.enter("#seed input", "7")
	b.WaitFor(`#seed [value="7"]`)
	b.enter(firstAnswer, "4400")
	b.WaitFor(".question .verdict")
	address, fields, _ := strings.Cut(b.Copied("#share"), "#")
	if fields != "page=labs&lab=aligned-time&seed=7" {
		b.Errorf("a lab's link holds %s", fields)
	}

	b.Open(address + "#scenario=healthy")
	b.settle()
	b.Click("#pick-link")
	b.Do(`document.activeElement.value = %q`, strings.Replace(job, address, "http://127.0.0.1:1/", 1))
	b.Press(kb.Enter)
	b.waitForYAML("interval: 7s")

	b.Open(address + "#lab=aligned-time&seed=7&answer.wait=1")
	b.settleLab()
	b.wantValue(firstAnswer, "4400") // a link never replaces the student's own
}
