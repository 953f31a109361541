// Package generated lets a test keep a generated file, or a block of a Markdown
// page, up to date. The test fails if the text differs. With UPDATE=1 in the
// environment, it writes the new text instead.
package generated

import (
	"os"
	"strings"
	"testing"
)

// Updating reports whether tests are to rewrite what they would compare.
func Updating() bool { return os.Getenv("UPDATE") != "" }

// File compares a whole file with the text that it should have.
func File(t testing.TB, path, want string) {
	t.Helper()
	got, _ := read(path) // a missing file is out of date
	switch {
	case got == want:
	case !Updating():
		t.Errorf("%s is out of date; run this test with UPDATE=1, and read the diff", path)
	default:
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Block compares the lines between <!-- begin NAME --> and <!-- end NAME --> with
// the text that they should have.
func Block(t testing.TB, path, name, want string) {
	t.Helper()
	page, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->"
	before, rest, _ := strings.Cut(page, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no block named %s", path, name)
	}
	File(t, path, before+begin+want+end+after)
}

// read undoes the line ends that Git may give a file on Windows.
func read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// Quoted requires that a page's own prose has a phrase, so that a figure in it cannot go stale.
func Quoted(t testing.TB, path, phrase string) {
	t.Helper()
	if page, err := read(path); err != nil || !strings.Contains(page, phrase) {
		t.Errorf("%s should say %q; mend it by hand (%v)", path, phrase, err)
	}
}
