package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is how long a tab may take. It guards against a hang, and times nothing.
const patience = 2 * time.Minute

// findChromium skips the test on a machine with no browser, unless that is CI.
func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const lack = "no chromium or google-chrome on PATH"
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
		t.Fatal(lack + ", and CI must run the browser tests")
	}
	t.Skip("skipping the browser tests of the report: " + lack)
	return ""
}

// startChromium starts a headless browser for the length of the test.
func startChromium(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is an open page, with all that it has logged or asked for.
type tab struct {
	*testing.T
	ctx context.Context
	url string

	mu    sync.Mutex
	noise []string
}

// openTab opens a page. The test fails if the page logs or requests anything.
func openTab(browser context.Context, t *testing.T, page []byte, before ...chromedp.Action[chromedp.Void]) *tab {
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, page, 0o666); err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	b := &tab{T: t, ctx: ctx, url: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()}
	if err := chromedp.Listen(ctx, b.hear); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, noise := range b.takeNoise() {
			t.Error(noise)
		}
	})
	b.do(chromedp.EmulateViewport(1366, 900))
	b.do(before...)
	b.do(chromedp.Navigate(b.url))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL != b.url {
			b.noise = append(b.noise, "request: "+e.Request.URL)
		}
	case *runtime.EventConsoleAPICalled:
		b.noise = append(b.noise, fmt.Sprint("console: ", e.Type))
	case *runtime.EventExceptionThrown:
		b.noise = append(b.noise, fmt.Sprint("exception: ", e.ExceptionDetails.Text, " ", e.ExceptionDetails.Exception.Description))
	case *log.EventEntryAdded:
		b.noise = append(b.noise, "log: "+e.Entry.Text)
	}
}

func (b *tab) takeNoise() (noise []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	noise, b.noise = b.noise, nil
	return noise
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func eval[T any](b *tab, format string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// texts are those of the elements that match, with plain spaces.
func (b *tab) texts(selector string) []string {
	b.Helper()
	return eval[[]string](b, `[...document.querySelectorAll(%q)].map((e) => e.textContent.replaceAll("\u00a0", " "))`, selector)
}

func (b *tab) text(selector string) string {
	b.Helper()
	return strings.Join(b.texts(selector), "|")
}

func (b *tab) count(selector string) int {
	b.Helper()
	return len(b.texts(selector))
}

func (b *tab) wantText(selector, want string) {
	b.Helper()
	if got := b.text(selector); !strings.Contains(got, want) {
		b.Errorf("%s says %q, want %q in it", selector, got, want)
	}
}

// until waits for a JavaScript condition.
func (b *tab) until(format string, args ...any) {
	b.Helper()
	for !eval[bool](b, "Boolean("+format+")", args...) {
		time.Sleep(20 * time.Millisecond)
	}
}

func (b *tab) waitFor(selector string) {
	b.Helper()
	b.until("document.querySelector(%q)", selector)
}

// clickAt presses the mouse on an element, at a share of its width.
func (b *tab) clickAt(selector string, share float64) {
	b.Helper()
	at := eval[[2]float64](b, `(() => {
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.left + box.width * %v, box.top + box.height / 2];
	})()`, selector, share)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) click(selector string) {
	b.Helper()
	b.clickAt(selector, 0.5)
}

func (b *tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}
