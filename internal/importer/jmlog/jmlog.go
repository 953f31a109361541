// Package jmlog reads the history of jobs from a JobManager's log.
//
// A log is read once, line by line, in bounded memory. Each line goes through three steps:
//
//  1. It is searched for one of Flink's messages (messages.go). The message may stand anywhere in
//     the line, so the layout and any prefix do not matter. The stack trace under it gives its cause.
//  2. It gets a time, from the line's clock and from Flink's own timestamps (clock.go).
//  3. It is entered in the history of its job (jobs.go).
package jmlog

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// Reader gathers what several logs say. They may overlap, and come in any order. The zero Reader is ready.
type Reader struct {
	// Notes say which files were of no use, or only of some.
	Notes []string

	jobs  jobs
	clock clock
}

// Read takes in one log, plain or gzipped. Its errors and notes start with the name.
func (r *Reader) Read(ctx context.Context, name string, log io.Reader) error {
	text, err := decode(log)
	if err != nil {
		return fmt.Errorf("%s: it is damaged (%w); copy or save it again", name, err)
	}
	r.clock.enter = r.jobs.enter
	r.clock.startFile()
	f := file{clock: &r.clock}
	lines := lineReader{Reader: bufio.NewReaderSize(text, longestLine)}
	number := 0
	for err == nil {
		var line []byte
		line, err = lines.next()
		f.take(line)
		if number++; r.jobs.full {
			return fmt.Errorf("%s:%d: the log is past the limit of 10,000 jobs; give a part of it", name, number)
		} else if number%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	f.endTrace()
	f.clock.endFile()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		r.Notes = append(r.Notes, fmt.Sprintf("%s is cut off at line %d. What comes before that was read.", name, number))
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("%s:%d: it cannot be read further (%w); copy or save it again", name, number, err)
	case !f.useful:
		r.Notes = append(r.Notes, name+" was not used: it has no line of a JobManager's about a job.")
	}
	return nil
}

// Histories has one for each job, in the order in which the logs name them.
func (r *Reader) Histories() []*observed.History {
	r.clock.flush()
	return r.jobs.histories()
}

// file is the state of one log's reading.
type file struct {
	clock  *clock
	useful bool
	// traced is the message whose stack trace may still follow.
	traced *entry
}

func (f *file) take(line []byte) {
	if e := parse(line); e != nil {
		f.endTrace()
		f.useful = f.useful || e.job != ""
		if e.stamp = stampOf(line); !e.kind.hasTrace() {
			f.clock.place(e)
			return
		}
		f.traced = e
		e.readTrace(line) // a JSON line holds its own
	} else if f.traced != nil {
		switch thrown := exceptionAt(line); {
		case startsRecord(line, thrown):
			f.endTrace()
		case thrown >= 0:
			f.traced.readTrace(line)
		}
	}
}

func (f *file) endTrace() {
	if f.traced != nil {
		f.clock.place(f.traced)
		f.traced = nil
	}
}

func (e *entry) readTrace(line []byte) {
	text := string(line)
	// Too many failures are the job's end, and never the cause of a checkpoint's.
	if cause := observed.CauseIn(text); e.kind != checkpointFailed || cause != observed.TooManyFailures {
		e.cause = e.cause.Or(cause)
	}
	if e.exception == "" || contains(line, "Caused by: ") {
		if class := observed.RootOf(text); class != "" {
			e.exception = class
		}
	}
}

// exceptionAt is where a line names an exception, or -1. A frame of the stack names none.
func exceptionAt(line []byte) int {
	if contains(line, "\tat ") || contains(line, "Suppressed: ") {
		return -1
	}
	for _, word := range []string{"Throwable", "Exception", "Error"} {
		if at := index(line, word); at >= 0 {
			return at
		}
	}
	return -1
}

// startsRecord reports whether a line is the logger's next, by its level. An exception's
// message may quote a level too, but only after its class.
func startsRecord(line []byte, thrown int) bool {
	if thrown >= 0 && !contains(line, `"level"`) {
		line = line[:thrown]
	}
	return contains(line, "INFO") || contains(line, "WARN") || contains(line, "ERROR") || contains(line, "DEBUG")
}

func index(line []byte, text string) int     { return bytes.Index(line, []byte(text)) }
func contains(line []byte, text string) bool { return index(line, text) >= 0 }
