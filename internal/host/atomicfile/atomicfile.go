// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// drafts holds the names of the temporary files that are being written.
var drafts sync.Map

// WriteBytes makes data the content of path.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write makes what fill writes the content of path. If fill fails, path stays
// as it was. The writer is buffered and keeps its first error, which Write
// returns, so fill need not check each write.
func Write(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A rename would replace the pipe or device itself.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return named(path, err)
		}
		return named(path, fillAndClose(f, fill))
	}

	draft := filepath.Join(filepath.Dir(target), ".ckptsim-"+rand.Text())
	drafts.Store(draft, nil)
	defer drafts.Delete(draft)
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return named(path, err)
	}
	defer os.Remove(draft)
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := fillAndClose(f, fill); err != nil {
		return named(path, err)
	}
	return named(path, os.Rename(draft, target))
}

// Abandon removes the unfinished files. It is for a process about to exit
// without waiting for its writers.
func Abandon() {
	for draft := range drafts.Range {
		_ = os.Remove(draft.(string))
	}
}

func fillAndClose(f *os.File, fill func(io.Writer) error) error {
	defer f.Close()
	w := bufio.NewWriter(f)
	if err := fill(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return f.Close()
}

// named puts the user's path in place of the draft's in an error of the file system.
func named(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, e.Err)
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, e.Err)
	}
	return err
}
