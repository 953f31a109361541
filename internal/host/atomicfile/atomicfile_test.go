package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func holds(t *testing.T, path, want string, files int) {
	t.Helper()
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != files {
		t.Errorf("the file holds %q, among %v; want %q among %d files", got, entries, want, files)
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("no more")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	holds(t, path, "old", 1)
}

func TestAbandonLeavesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	_ = Write(path, func(io.Writer) error {
		holds(t, path, "", 1)
		Abandon()
		holds(t, path, "", 0)
		return errors.New("the process ends here")
	})
}

func TestWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)
	if err := WriteBytes(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	holds(t, target, "new", 2)
	if after, _ := os.Stat(target); after.Mode() != before.Mode() {
		t.Errorf("mode %v became %v", before.Mode(), after.Mode())
	}
}

func TestErrorNamesTheUsersPath(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{filepath.Join(dir, "missing", "out"), dir} {
		if err := WriteBytes(path, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("got %v", err)
		}
	}
}
