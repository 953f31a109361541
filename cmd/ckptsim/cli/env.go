package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// env is what a command may touch of the process.
type env struct {
	stdin io.Reader
	// stdout keeps its first error, which ends up in the exit status, so a
	// command need not check its writes. It is flushed when the command returns.
	stdout *bufio.Writer
	// stderr is for progress and warnings.
	stderr   io.Writer
	progress *progress
	policies []barrier.Spec
}

func newEnv(stdin io.Reader, stdout, stderr io.Writer, policies []barrier.Spec) *env {
	p := newProgress(stderr)
	return &env{
		stdin:    stdin,
		stdout:   bufio.NewWriterSize(output{p.above(stdout)}, 64<<10),
		stderr:   p.above(stderr),
		progress: p,
		policies: policies,
	}
}

// output marks the errors of standard output.
type output struct{ io.Writer }

func (o output) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if err != nil {
		return n, outputError{err}
	}
	return n, nil
}

// warn prints each warning on standard error.
func (e *env) warn(warnings ...string) {
	for _, w := range warnings {
		fmt.Fprintf(e.stderr, "warning: %s\n", plain.Lines(w))
	}
}

// warnOrNote prints the loader's warnings. Those among notes only inform.
func (e *env) warnOrNote(warnings, notes []string) {
	for _, w := range warnings {
		if slices.Contains(notes, w) {
			e.note("note: %s", w)
		} else {
			e.warn(w)
		}
	}
}

// note prints a line on standard error, after all the output so far.
func (e *env) note(format string, args ...any) {
	_ = e.stdout.Flush() // its error is kept for the end
	fmt.Fprintln(e.stderr, plain.Lines(fmt.Sprintf(format, args...)))
}

// writeJSON prints v, indented.
func (e *env) writeJSON(v any) error {
	encoder := json.NewEncoder(e.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// stdinName stands for standard input in messages.
const stdinName = "stdin"

// read returns a file, or standard input for "-", and its name for messages. It
// reads at most one byte past limit, so that its parser can refuse it by size.
func (e *env) read(path string, limit int64) (name string, data []byte, err error) {
	name, r, err := e.open(path)
	if err != nil {
		return "", nil, err
	}
	defer r.Close()
	if data, err = io.ReadAll(io.LimitReader(r, limit+1)); err != nil {
		return "", nil, unreadable(name, err)
	}
	return name, data, nil
}

// open is read for a caller that takes the file piece by piece.
func (e *env) open(path string) (name string, r io.ReadCloser, err error) {
	if path == "-" {
		return stdinName, io.NopCloser(e.stdin), nil
	}
	if r, err = os.Open(path); err != nil {
		return "", nil, unreadable(path, err)
	}
	return path, r, nil
}

func unreadable(name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return usagef("cannot read %s: %w", name, err)
}
