package browser

import (
	"context"
	"fmt"
	"os"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Chromium starts a headless Chromium for the length of a test.
func Chromium(t testing.TB) *Browser {
	t.Helper()
	path, downloads := program(t, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"), t.TempDir()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Parts of the browser's own window are web pages, which it would load anew for every tab.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	first, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	err := chromedp.Do(first, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads}
		_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, allow)
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
	return &Browser{downloads, func(b *Tab) page {
		ctx, closeTab := chromedp.NewContext(first)
		b.Cleanup(closeTab)
		ctx, cancel := context.WithTimeout(ctx, patience)
		b.Cleanup(cancel)
		b.ctx = ctx
		b.must(chromedp.Listen(ctx, b.hearChromium))
		return chromiumPage{}
	}}
}

func (b *Tab) hearChromium(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.hearRequest(e.Request.URL)
	case *runtime.EventConsoleAPICalled:
		b.hear(fmt.Sprint("console: ", e.Type))
	case *runtime.EventExceptionThrown:
		b.hear(fmt.Sprint("exception: ", e.ExceptionDetails.Text, " ", e.ExceptionDetails.Exception.Description))
	case *log.EventEntryAdded:
		b.hear("log: " + e.Entry.Text)
	}
}

// ReduceMotion has the tab ask for less animation. It works only in Chromium.
func (b *Tab) ReduceMotion() {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	b.must(err)
}

// chromiumPage needs no state: chromedp finds the tab in the context.
type chromiumPage struct{}

func (chromiumPage) evaluate(ctx context.Context, expression string) (string, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (chromiumPage) navigate(ctx context.Context, address string) error {
	return chromedp.Do(ctx, chromedp.Navigate(address))
}

func (chromiumPage) reload(ctx context.Context) error { return chromedp.Do(ctx, chromedp.Reload()) }

func (chromiumPage) resize(ctx context.Context, s Screen) error {
	var options []chromedp.EmulateViewportOption
	if s.Touch {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	return chromedp.Do(ctx, chromedp.EmulateViewport(s.Width, s.Height, options...))
}

func (chromiumPage) click(ctx context.Context, x, y float64, times int) (err error) {
	for n := 1; n <= times && err == nil; n++ {
		err = chromedp.Do(ctx, chromedp.MouseClickXY(x, y, chromedp.ClickCount(n)))
	}
	return err
}

func (chromiumPage) press(ctx context.Context, keys string) error {
	return chromedp.Do(ctx, chromedp.KeyEvent(keys))
}

func (chromiumPage) print(ctx context.Context) ([]byte, error) {
	return chromedp.Run(ctx, chromedp.PrintToPDF())
}
