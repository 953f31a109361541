// Package browser drives pages in headless Chromium and Firefox, for tests.
//
// A test fails if its page writes to the console, throws, or asks for anything
// that is not its own. On a machine without the browser the test is skipped,
// unless FULL=1 asks for every test.
package browser

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/dev/effort"
)

// patience is how long a tab may take. It guards against a hang, and times nothing.
const patience = 4 * time.Minute

// Browser is a running browser.
type Browser struct {
	// downloads is the folder that saved files go to.
	downloads string
	newPage   func(*Tab) page
}

// page is what a browser's own protocol must do for a [Tab].
type page interface {
	// evaluate awaits an expression that gives a string.
	evaluate(ctx context.Context, expression string) (string, error)
	navigate(ctx context.Context, address string) error
	reload(ctx context.Context) error
	resize(ctx context.Context, screen Screen) error
	click(ctx context.Context, x, y float64, times int) error
	// press takes letters, and the constants of chromedp's package kb.
	press(ctx context.Context, keys string) error
	print(ctx context.Context) (pdf []byte, err error)
}

// Screen is the size of a tab, in CSS pixels.
type Screen struct {
	Width, Height int64
	Touch         bool
}

// The screens that pages are tested on.
var (
	Desktop = Screen{Width: 1366, Height: 900}
	Phone   = Screen{Width: 360, Height: 740, Touch: true}
)

// program is the path of the first of some programs that is installed.
func program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if effort.Full() {
		t.Fatalf("%s is not on PATH, and FULL=1 must run the browser tests", names[0])
	}
	t.Skipf("skipping a browser test: %s is not on PATH", names[0])
	return ""
}

// NewTab opens an empty tab for the length of a test.
func (b *Browser) NewTab(t testing.TB, screen Screen) *Tab {
	t.Helper()
	tab := &Tab{TB: t, browser: b}
	tab.page = b.newPage(tab)
	t.Cleanup(func() {
		for _, noise := range tab.TakeNoise() {
			t.Error(noise)
		}
	})
	tab.Resize(screen)
	return tab
}

// FileAddress writes a page into a temporary folder, and returns its address.
func FileAddress(t testing.TB, html []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, html, 0o666); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
