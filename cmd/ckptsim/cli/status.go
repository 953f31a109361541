package cli

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/model"
)

// The exit statuses.
const (
	statusDone        = 0
	statusFailed      = 1
	statusBadInput    = 2
	statusInterrupted = 130 // as a shell reports Ctrl-C
)

var (
	// errSaid fails a command whose output already says why, as for a missed goal.
	errSaid        = errors.New("failed")
	errInterrupted = errors.New("interrupted")
)

// inputError marks wrong usage or input.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// badInput gives err status 2. It leaves nil alone.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

// usagef is an error with status 2.
func usagef(format string, args ...any) error { return badInput(fmt.Errorf(format, args...)) }

// status is 2 for [badInput] and for a job past a limit, and 1 for other errors.
func status(err error) int {
	switch {
	case err == nil, closedPipe(err):
		return statusDone
	case errors.Is(err, errInterrupted):
		return statusInterrupted
	case errors.As(err, new(inputError)), errors.Is(err, model.ErrLimit):
		return statusBadInput
	default:
		return statusFailed
	}
}

// report prints err, and returns its exit status.
func (e *env) report(err error) int {
	code := status(err)
	if code != statusDone && !errors.Is(err, errSaid) {
		fmt.Fprintf(e.stderr, "ckptsim: %s\n", plain.Lines(err.Error())+flagFor(err))
	}
	return code
}

// flagFor names the flag behind the model's option that an error says to change.
func flagFor(err error) string {
	var limit interface{ Option() string }
	if !errors.As(err, &limit) {
		return ""
	}
	return map[string]string{"MaxEvents": " (--max-events)", "Detail": " (--detail reduced)"}[limit.Option()]
}

// outputError is a failed write to standard output.
type outputError struct{ error }

func (e outputError) Unwrap() error { return e.error }

// closedPipe reports whether the reader of standard output has seen enough, as
// `head` does.
func closedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if !errors.As(err, new(outputError)) {
		return false
	}
	return errors.Is(err, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData))
}
