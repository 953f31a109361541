package jmlog

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// kind is what a message tells.
type kind int

const (
	triggered kind = iota
	completed
	initialized
	graphCreated
	restored
	fromSavepoint
	taskRuns
	restartPlanned
	rescaled
	timeoutSet
	fileStarts // no message: the entries after it are from the next file

	// The rest may have a stack trace.
	checkpointFailed
	untriggered
	failure
	adaptiveRestart
	switched
)

func (k kind) hasTrace() bool { return k >= checkpointFailed }

// messages are worded as in Flink's source, with a name in each place that it fills in.
// The first that fits a line counts. They are the same from 1.15 to 2.3, unless a comment says otherwise.
var messages = []message{
	newMessage(triggered, "Triggering checkpoint {id} (type={type}) @ {trigger} for job {job}."),
	newMessage(triggered, "Triggering checkpoint {id} @ {trigger} for job {job}."), // before 1.15
	newMessage(completed, "Completed checkpoint {id} for job {job} ({size} bytes, checkpointDuration={duration} ms"),
	newMessage(completed, "Completed checkpoint {id} for job {job} ({size} bytes in {duration} ms"), // before 1.15
	newMessage(checkpointFailed, "Checkpoint {id} of job {job} expired before completing").from(observed.Expired),
	newMessage(checkpointFailed, "Decline checkpoint {id} by task {} of job {job} at ").from(observed.Declined),
	newMessage(untriggered, "Failed to trigger or complete checkpoint UNKNOWN_CHECKPOINT_ID for job {job}."),
	newMessage(untriggered, "Failed to trigger or complete checkpoint -1 for job {job}."),
	newMessage(checkpointFailed, "Failed to trigger or complete checkpoint {id} for job {job}."),
	newMessage(checkpointFailed, "Failed to trigger checkpoint {id} for job {job}."), // before 1.15
	newMessage(untriggered, "Failed to trigger checkpoint for job {job} since "),
	newMessage(untriggered, "Failed to trigger checkpoint for job {job} because "), // before 1.15
	newMessage(untriggered, "Failed to trigger checkpoint for job {job}."),         // before 1.15
	newMessage(checkpointFailed, "Triggering Checkpoint {id} for job {job} failed due to ").from(observed.TriggerFailed),

	newMessage(switched, "Job {name} switched from state {} to {state}."),
	newMessage(taskRuns, "{task} switched from INITIALIZING to RUNNING"),
	newMessage(failure, "{task} switched from {} to FAILED"),
	newMessage(failure, "Trying to recover from a global failure"),
	newMessage(restartPlanned, " tasks will be restarted to recover the failed task {attempt}."), // from 1.16
	newMessage(restartPlanned, " tasks will be restarted to recover from a global failure"),      // from 1.16
	newMessage(rescaled, "Can change the parallelism of "),                                       // 1.18 to 1.20
	newMessage(adaptiveRestart, "Restarting job."),                                               // the adaptive scheduler

	newMessage(initialized, "Initializing job {name}."),
	newMessage(graphCreated, "Created execution graph {attempt} for job {job}."), // from 1.16
	newMessage(restored, "Restoring job {job} from "),
	newMessage(fromSavepoint, "Starting job {job} from savepoint "),
	newMessage(switched, "Job {job} reached terminal state {state}."),
	newMessage(timeoutSet, "Loading configuration property: execution.checkpointing.timeout, {timeout}"),
}

// message is a text with places in it: words[0], places[0], words[1] and so on.
type message struct {
	kind          kind
	words, places []string
	cause         observed.Cause // unless the stack trace has a more telling one
	// marker is the longest of the words. Most lines are passed over for lacking it.
	marker []byte
}

var place = regexp.MustCompile(`\{\w*\}`)

func newMessage(k kind, text string) message {
	m := message{kind: k, words: place.Split(text, -1), places: place.FindAllString(text, -1)}
	for _, word := range m.words {
		if len(word) > len(m.marker) {
			m.marker = []byte(word)
		}
	}
	return m
}

func (m message) from(cause observed.Cause) message {
	m.cause = cause
	return m
}

// entry is one message, as it was read. What it does not tell is 0.
type entry struct {
	kind  kind
	stamp stamp
	at    observed.Time // set by the clock
	local bool          // at is in the log's own zone, which is not known

	job, name string
	graph     string // the ID of the job's execution graph, with which a task's ID starts
	state     string
	id        int64
	trigger   observed.Time
	duration  time.Duration
	size      model.Bytes
	savepoint bool
	cause     observed.Cause
	exception string
}

// Some JSON layouts write these signs as escapes, and a log that is copied from a browser has no-break spaces.
var unescape = strings.NewReplacer(`\u003d`, "=", `\u003D`, "=", `\u0027`, "'", "\u00a0", " ")

// parse is nil for a line with none of the messages.
func parse(line []byte) *entry {
	if contains(line, `\u00`) || contains(line, "\u00a0") {
		line = []byte(unescape.Replace(string(line)))
	}
	for i := range messages {
		if m := &messages[i]; bytes.Contains(line, m.marker) {
			if e := m.read(line); e != nil {
				return e
			}
		}
	}
	return nil
}

func (m *message) read(line []byte) *entry {
	_, rest, ok := bytes.Cut(line, []byte(m.words[0]))
	e := entry{kind: m.kind, cause: m.cause}
	for i := 0; ok && i < len(m.places); i++ {
		value, next := rest, m.words[i+1]
		if m.places[i] == "{name}" && next == "." { // a name may hold a full stop
			value = rest[:max(0, bytes.LastIndex(rest, []byte(").")))+min(1, len(rest))]
		} else if next != "" {
			value, rest, ok = bytes.Cut(rest, []byte(next))
		}
		ok = ok && e.set(m.places[i], value)
	}
	if !ok {
		return nil
	}
	return new(e)
}

// set reports whether a value can stand in its place.
func (e *entry) set(place string, value []byte) (ok bool) {
	var n int64
	switch place {
	case "{id}":
		e.id, ok = number(value)
	case "{trigger}":
		n, ok = number(value)
		e.trigger = observed.TimeOf(n)
	case "{duration}":
		n, ok = number(value)
		e.duration = observed.DurationOf(n)
	case "{size}":
		n, ok = number(value)
		e.size = model.Bytes(n)
	case "{type}":
		e.savepoint, ok = contains(value, "Savepoint") || contains(value, "SAVEPOINT"), true
	case "{job}":
		e.job, ok = identifier(value)
	case "{name}": // NAME (ID), in which the name may be quoted
		const longest = 1000
		name, id := lastBrackets(value)
		e.job, ok = identifier(id)
		if len(name) > 1 && name[0] == '\'' && e.kind == initialized {
			name = name[1 : len(name)-1]
		}
		e.name = strings.ToValidUTF8(string(name[:min(len(name), longest)]), "?")
	case "{task}": // NAME (ATTEMPT)
		_, value = lastBrackets(value)
		fallthrough
	case "{attempt}":
		graph, _, _ := bytes.Cut(value, []byte("_"))
		e.graph, ok = identifier(graph)
	case "{state}":
		e.state, ok = identifier(value)
	case "{timeout}":
		text, _, _ := bytes.Cut(value, []byte(`"`))
		timeout, err := units.ParseDuration(strings.TrimSuffix(string(text), `\n`))
		e.duration, ok = observed.DurationOf(timeout.Milliseconds()), err == nil
	default:
		ok = true
	}
	return ok
}

// lastBrackets splits "BEFORE (INSIDE)".
func lastBrackets(text []byte) (before, inside []byte) {
	at := bytes.LastIndex(text, []byte(" ("))
	if at < 0 || !bytes.HasSuffix(text, []byte(")")) {
		return nil, nil
	}
	return text[:at], text[at+2 : len(text)-1]
}

func number(text []byte) (int64, bool) {
	const bits = 50 // more than any true figure, and few enough for sums and for a scenario
	n, err := strconv.ParseUint(string(text), 10, bits)
	if err != nil {
		return 0, false
	}
	return int64(n), true
}

func identifier(text []byte) (string, bool) {
	const longest = 64
	for _, c := range text {
		if letter := c | 0x20; !isDigit(c) && (letter < 'a' || letter > 'z') {
			return "", false
		}
	}
	return string(text[:min(len(text), longest)]), len(text) > 0 && len(text) <= longest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
