package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// pollEvery is how often a tab looks whether what it waits for has come.
const pollEvery = 20 * time.Millisecond

// Tab is an open page. Its methods end the test if the browser reports an error.
type Tab struct {
	testing.TB
	browser *Browser
	page    page
	ctx     context.Context

	mu sync.Mutex
	// own is the page's address, without the part after #. It may ask for whatever starts so.
	own   string
	noise []string
}

func (b *Tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *Tab) hear(noise string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.noise = append(b.noise, noise)
}

func (b *Tab) hearRequest(address string) {
	b.mu.Lock()
	own := b.own
	b.mu.Unlock()
	if scheme, _, _ := strings.Cut(address, ":"); scheme != "data" && scheme != "blob" && !strings.HasPrefix(address, own) {
		b.hear("request: " + address)
	}
}

// TakeNoise returns what the page has logged, thrown or asked others for, which then no longer fails the test.
func (b *Tab) TakeNoise() (noise []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	noise, b.noise = b.noise, nil
	return noise
}

// Open loads an address, even if it differs from the present one only after the #.
func (b *Tab) Open(address string) {
	b.Helper()
	b.mu.Lock()
	b.own, _, _ = strings.Cut(address, "#")
	b.mu.Unlock()
	b.must(b.page.navigate(b.ctx, "about:blank"))
	b.must(b.page.navigate(b.ctx, address))
}

// Reload loads the page again.
func (b *Tab) Reload() { b.Helper(); b.must(b.page.reload(b.ctx)) }

// Resize gives the tab another screen.
func (b *Tab) Resize(screen Screen) { b.Helper(); b.must(b.page.resize(b.ctx, screen)) }

// Press types letters, and the constants of chromedp's package kb.
func (b *Tab) Press(keys string) { b.Helper(); b.must(b.page.press(b.ctx, keys)) }

// Eval awaits a JavaScript expression, which is made as by [fmt.Sprintf].
func Eval[T any](b *Tab, format string, args ...any) (value T) {
	b.Helper()
	text, err := b.page.evaluate(b.ctx, "(async () => JSON.stringify(await ("+fmt.Sprintf(format, args...)+") ?? null))()")
	b.must(err)
	b.must(json.Unmarshal([]byte(text), &value))
	return value
}

// Do is [Eval] for an expression whose value does not matter.
func (b *Tab) Do(format string, args ...any) {
	b.Helper()
	Eval[json.RawMessage](b, format, args...)
}

// Until waits for a JavaScript condition.
func (b *Tab) Until(format string, args ...any) {
	b.Helper()
	condition := fmt.Sprintf(format, args...)
	b.poll(condition, func() bool { return Eval[bool](b, "Boolean(%s)", condition) })
}

// poll gives up before the tab does, so that the failure says what it waited for.
func (b *Tab) poll(what string, done func() bool) {
	b.Helper()
	for end := time.Now().Add(patience / 3); !done(); time.Sleep(pollEvery) {
		if time.Now().After(end) {
			b.Fatalf("waited in vain for %s", what)
		}
	}
}

// WaitFor waits until an element matches.
func (b *Tab) WaitFor(selector string) { b.Helper(); b.Until("document.querySelector(%q)", selector) }

// WaitForText waits until an element that matches has a text in it.
func (b *Tab) WaitForText(selector, want string) {
	b.Helper()
	b.poll(fmt.Sprintf("%q in %s", want, selector), func() bool { return strings.Contains(b.Text(selector), want) })
}

// Texts are those of the elements that match, with plain spaces.
func (b *Tab) Texts(selector string) []string {
	b.Helper()
	return Eval[[]string](b, `[...document.querySelectorAll(%q)].map((e) => e.textContent.replaceAll("\u00a0", " "))`, selector)
}

// Text is the [Tab.Texts], joined by |.
func (b *Tab) Text(selector string) string { b.Helper(); return strings.Join(b.Texts(selector), "|") }

// Count is the number of elements that match.
func (b *Tab) Count(selector string) int { b.Helper(); return len(b.Texts(selector)) }

// Value is that of a form's field.
func (b *Tab) Value(selector string) string {
	b.Helper()
	return Eval[string](b, `document.querySelector(%q).value`, selector)
}

// Address is the page's present one.
func (b *Tab) Address() string { b.Helper(); return Eval[string](b, "location.href") }

// WantText fails the test unless an element that matches has a text in it.
func (b *Tab) WantText(selector, want string) {
	b.Helper()
	if got := b.Text(selector); !strings.Contains(got, want) {
		b.Errorf("%s says %q, want %q in it", selector, got, want)
	}
}

// ClickAt presses the mouse on an element, at a share of its width.
func (b *Tab) ClickAt(selector string, share float64) { b.Helper(); b.click(selector, share, 1) }

// DoubleClick presses it twice on the middle of an element, or of whatever has taken its place by then.
func (b *Tab) DoubleClick(selector string) { b.Helper(); b.click(selector, 0.5, 2) }

func (b *Tab) click(selector string, share float64, times int) {
	b.Helper()
	at := Eval[[2]float64](b, `(() => {
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.left + box.width * %v, box.top + box.height / 2];
	})()`, selector, share)
	b.must(b.page.click(b.ctx, at[0], at[1], times))
}

// Click presses the mouse on the middle of an element.
func (b *Tab) Click(selector string) { b.Helper(); b.ClickAt(selector, 0.5) }

// Focus gives an element the keyboard.
func (b *Tab) Focus(selector string) {
	b.Helper()
	b.Do(`document.querySelector(%q).focus()`, selector)
}

// Choose picks a value from a list, whose menu a headless browser does not show.
func (b *Tab) Choose(selector, value string) {
	b.Helper()
	b.Do(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value)
}

// Saved waits for the page to save a file, and returns what it holds.
func (b *Tab) Saved(name string) (data []byte) {
	b.Helper()
	path := filepath.Join(b.browser.downloads, name)
	// Both browsers write under another name, and rename. Firefox holds the name with an empty file meanwhile.
	b.poll("the saved file "+name, func() bool {
		data, _ = os.ReadFile(path)
		return len(data) > 0
	})
	b.must(os.Remove(path))
	return data
}

// Copied presses a button, and returns what it put on the clipboard. A test may not read
// the real one, so it stands in for that.
func (b *Tab) Copied(button string) string {
	b.Helper()
	b.Do(`(navigator.clipboard.writeText = async (text) => { window.copied = text; }, window.copied = null)`)
	b.Click(button)
	b.Until("window.copied !== null")
	return Eval[string](b, "window.copied")
}

// Printed is the text of the page on paper, with single spaces. It needs Poppler's pdftotext.
func (b *Tab) Printed() string {
	b.Helper()
	read := exec.CommandContext(b.ctx, program(b, "pdftotext"), "-raw", "-", "-")
	pdf, err := b.page.print(b.ctx)
	b.must(err)
	read.Stdin = bytes.NewReader(pdf)
	text, err := read.Output()
	b.must(err)
	return strings.Join(strings.Fields(string(text)), " ")
}

// WantNothingCutOff fails the test if the page is wider than its screen, or a table in view is wider than its box.
func (b *Tab) WantNothingCutOff() {
	b.Helper()
	b.Do(`(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); })()`) // tables adapt a frame late
	cut := Eval[[]string](b, `[document.documentElement, ...document.querySelectorAll(".table > .scroll")]
		.filter((e) => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1)
		.map((e) => e.tagName + ": " + e.innerText.slice(0, 60))`)
	if len(cut) > 0 {
		b.Errorf("too wide for the screen: %q", cut)
	}
}
