package jmlog

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

const (
	id    = "0a1b2c3d4e5f60718293a4b5c6d7e8f9"
	start = 1_780_000_000_000
)

func read(t testing.TB, logs ...string) []*observed.History {
	t.Helper()
	var r Reader
	for _, log := range logs {
		if err := r.Read(t.Context(), "log", strings.NewReader(log)); err != nil {
			t.Fatal(err)
		}
	}
	return r.Histories()
}

// realLog is of seven jobs, with expiries, a declined checkpoint, a crash loop and a lost TaskManager.
func realLog(t testing.TB) string {
	file, err := os.Open("../../../testdata/flink/tuned/session-cluster.log.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := decode(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func packed(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

type record struct {
	at                    time.Time
	level, message, trace string
}

var recordStart = regexp.MustCompile(`^(\d{4}-\S+ \S+) (\w+) +\S+ +\[\] - (.*)\n`)

// rewritten gives a log another layout.
func rewritten(log string, layout func(record) string) string {
	var all []record
	for line := range strings.Lines(log) {
		if found := recordStart.FindStringSubmatch(line); found != nil {
			at, _ := time.Parse("2006-01-02 15:04:05,000", found[1])
			all = append(all, record{at, found[2], found[3], ""})
		} else if len(all) > 0 {
			all[len(all)-1].trace += line
		}
	}
	var b strings.Builder
	for _, r := range all {
		b.WriteString(layout(r))
	}
	return b.String()
}

func eachLine(log string, wrap func(line string) string) string {
	var b strings.Builder
	for line := range strings.Lines(log) {
		b.WriteString(wrap(line))
	}
	return b.String()
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func TestEveryFormOfALogReadsAlike(t *testing.T) {
	log := realLog(t)
	want := read(t, log)
	if len(want) != 7 {
		t.Fatalf("got %d jobs, want 7", len(want))
	}
	dated := func(layout string, zone time.Duration) string {
		return rewritten(log, func(r record) string {
			return fmt.Sprintf("%s [main] %s c.Logger: %s\n%s", r.at.Add(zone).Format(layout), r.level, r.message, r.trace)
		})
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	for name, form := range map[string]string{
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n"),
		"CR alone":       strings.ReplaceAll(log, "\n", "\r"),
		"from a browser": strings.ReplaceAll(log, "checkpoint 1", "checkpoint\u00a01"),
		"UTF-16":         utf16,
		"gzip":           packed(log),
		"twice":          log + log,
		"India":          dated("2006-01-02T15:04:05.000", 330*time.Minute),
		"log4j's DATE":   dated("02 Jan 2006 15:04:05,000", -8*time.Hour),
		"a short year":   dated("06/01/02 15:04:05.000", 0),
		"over midnight":  dated("[15:04:05,000]", 6*time.Hour),
		"kubectl":        eachLine(log, func(line string) string { return "[pod/flink-7d9f/main] " + line }),
		"compose":        eachLine(log, func(line string) string { return "\x1b[36mjobmanager_1  |\x1b[0m " + line }),
		"docker's JSON":  eachLine(log, func(line string) string { return `{"log":` + quoted(line) + `,"stream":"stdout"}` + "\n" }),
		"JSON": rewritten(log, func(r record) string {
			message := strings.NewReplacer("=", `\u003d`, "'", `\u0027`).Replace(quoted(r.message))
			return fmt.Sprintf(`{"stack_trace":%s,"level":%q,"message":%s,"timeMillis":%d}`+"\n", quoted(r.trace), r.level, message, r.at.UnixMilli())
		}),
		"a long name": strings.Replace(log, "(2/4) (", strings.Repeat("Calc -> ", 200_000)+"(2/4) (", 40),
	} {
		if !IsLog([]byte(form[:min(len(form), HeadSize)])) {
			t.Errorf("%s is not taken for a log", name)
		}
		got := read(t, form)
		for i := range want {
			if len(got) != len(want) || !reflect.DeepEqual(got[i], want[i]) {
				t.Errorf("%s: got %d jobs, with\n%s\nwant\n%s", name, len(got), got[min(i, len(got)-1)].YAML(), want[i].YAML())
				break
			}
		}
	}
}

func TestRepliesAreNoLogs(t *testing.T) {
	for _, file := range []string{"", `{"rest": {"/jobs/a/config": {"log": "x"}}}`, `[{"key": "a"}]`, "[]", "<html>", "duration: 1s\nvertices: []", packed(`{"counts": {}}`)} {
		if IsLog([]byte(file)) {
			t.Errorf("%q is taken for a log", file)
		}
	}
}

func line(seconds int, message string) string {
	return time.UnixMilli(start+int64(seconds)*1000).UTC().Format("2006-01-02 15:04:05,000") + " INFO  x [] - " + strings.ReplaceAll(message, "JOB", id) + "\n"
}

func trigger(seconds, n int) string {
	return line(seconds, fmt.Sprintf("Triggering checkpoint %d (type=CHECKPOINT) @ %d for job JOB.", n, start+seconds*1000))
}

func checkpoint(seconds, n int) string {
	return trigger(seconds, n) + line(seconds+1, fmt.Sprintf("Completed checkpoint %d for job JOB (%d bytes, checkpointDuration=1000 ms, finalizationTime=0 ms).", n, 1000+n))
}

// gist is a history without its times.
func gist(h *observed.History) string {
	text := string(h.State)
	for _, c := range h.Checkpoints {
		text += fmt.Sprintf(" %d:%s%s/%v", c.ID, c.Status()[:1], c.Failure, c.Duration)
	}
	for _, r := range h.Restarts {
		text += " restart:" + string(r.Cause) + r.Exception
	}
	for _, e := range h.Untriggered {
		text += " untriggered:" + string(e.Cause)
	}
	return text + " " + string(h.FailedBy)
}

func TestWhatTheLinesMean(t *testing.T) {
	const (
		taskFails  = "Map (1/2) (ab12) switched from RUNNING to FAILED on tm."
		restarting = "Job a.b (c) (JOB) switched from state RUNNING to RESTARTING."
	)
	expiry := line(70, "Checkpoint 2 of job JOB expired before completing.")
	for want, logs := range map[string][]string{
		"running 1:c/2.5s": {trigger(0, 1) + line(3, "Completed checkpoint 1 for job JOB (10 bytes in 2500 ms).")},
		"running 1:ftoo-large/2s": {trigger(0, 1) + line(2, "Decline checkpoint 1 by task ab12 of job JOB at tm.\n"+
			"org.apache.flink.util.SerializedThrowable: Asynchronous task checkpoint failed.\n\tat a.B.c(B.java:1)\n"+
			"Caused by: java.io.IOException: Size of the state is larger than the maximum permitted memory-backed state. Size=5242881")},
		"running 1:fnot-running/0s": {trigger(0, 1) + line(0, "Decline checkpoint 1 by task ab12 of job JOB at tm.\na.CheckpointException: Checkpoint was declined (tasks not ready)")},
		" untriggered:trigger-failed": {line(0, "Failed to trigger or complete checkpoint UNKNOWN_CHECKPOINT_ID for job JOB. (0 consecutive failed attempts so far)\n"+
			"a.CheckpointException: Trigger checkpoint failure.")},
		// The newer file comes first, and the checkpoint spans both.
		"running 1:c/1s 2:fexpired/1m0s": {expiry, checkpoint(0, 1) + trigger(10, 2)},
		// Flink 1.15 has no line on the tasks that it restarts. A message may quote a level.
		"restarting restart:exceptionorg.pg.PSQLException": {line(0, taskFails+"\njava.io.IOException: x\nCaused by: org.pg.PSQLException: ERROR: y") +
			line(0, "Connection refused: java.lang.OutOfMemoryError") + line(1, restarting)},
		"running 1:c/1s restart:out-of-memory": {checkpoint(0, 1) + line(5, taskFails+"\njava.lang.OutOfMemoryError: heap") +
			line(5, "1 tasks will be restarted to recover the failed task ab12.") + line(6, "Restoring job JOB from Checkpoint 1 @ 1 for JOB.")},
		"running 1:c/1s restart:exceptiona.BException": {checkpoint(0, 1) + line(5, "Restarting job.\na.BException") + line(5, "Job a (JOB) switched from state RUNNING to CANCELLING.") +
			line(6, "Job a (JOB) switched from state CANCELLING to CANCELED.") + line(9, "Restoring job JOB from Checkpoint 1.") + line(9, "Job a (JOB) switched from state CREATED to RUNNING.")},
		"running 3:c/1s": {checkpoint(0, 3) + line(5, "Can change the parallelism of job. Restarting job.") + line(5, "Job a (JOB) switched from state RUNNING to CANCELLING.") +
			line(9, "Restoring job JOB from Checkpoint 3.") + line(9, "Job a (JOB) switched from state CREATED to RUNNING.")},
		"running 1:c/1s restart:jobmanager-lost": {checkpoint(0, 1) + line(50, "Initializing job 'a' (JOB).") + line(51, "Restoring job JOB from Checkpoint 1.")},
		"failed too-many-failures": {line(0, "Job a (JOB) switched from state RUNNING to FAILING.\na.JobException: Recovery is suppressed\n"+
			"Caused by: a.FlinkRuntimeException: Exceeded checkpoint tolerable failure threshold.") + line(1, "Job JOB reached terminal state FAILED.")},
		// Deployed anew under the same ID.
		"running 1:c/1s 2:c/1s 1:c/3s": {checkpoint(0, 1) + checkpoint(10, 2) + trigger(900, 1) + line(903, "Completed checkpoint 1 for job JOB (7 bytes in 3000 ms).")},
		"running 1:c/1s 2:i/0s":        {checkpoint(0, 1) + strings.TrimSuffix(checkpoint(10, 2), "00 ms, finalizationTime=0 ms).\n")},
	} {
		if got := read(t, logs...); len(got) != 1 {
			t.Errorf("%s: got %d jobs", want, len(got))
		} else if text := strings.TrimRight(gist(got[0]), " "); text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestACutOffFileIsReadAsFarAsItGoes(t *testing.T) {
	file := packed(realLog(t))
	var r Reader
	if err := r.Read(t.Context(), "old.gz", strings.NewReader(file[:len(file)/2])); err != nil {
		t.Fatal(err)
	}
	if n := len(r.Histories()); n == 0 || n == 7 || len(r.Notes) != 1 || !strings.HasPrefix(r.Notes[0], "old.gz is cut off at line ") {
		t.Errorf("got %d jobs, and the notes %q", n, r.Notes)
	}
}

func TestALongLogKeepsItsCountsInBoundedMemory(t *testing.T) {
	const n, failEach = mostItems + 10_000, 1000
	var older, newer strings.Builder
	for i := 1; i <= n; i++ {
		w := &older
		if i > n/100 {
			w = &newer
		}
		if i%failEach == 0 {
			w.WriteString(trigger(10*i, i) + line(10*i+5, fmt.Sprintf("Checkpoint %d of job JOB expired before completing.", i)))
		} else {
			w.WriteString(checkpoint(10*i, i))
		}
	}
	h := read(t, newer.String(), older.String(), newer.String()[:1<<20])[0]
	completed, failed := h.Listed(model.Completed), h.Listed(model.Failed)
	if completed != n-n/failEach || failed != n/failEach || len(h.Checkpoints) > mostItems/2 || h.Timeout != 5*time.Second {
		t.Errorf("got %d completed and %d failed in %d items, with a timeout of %v", completed, failed, len(h.Checkpoints), h.Timeout)
	}
}

func BenchmarkRead(b *testing.B) {
	var dense strings.Builder
	for i := range 10_000 {
		dense.WriteString(checkpoint(10*i, i))
	}
	for name, log := range map[string]string{"real": realLog(b), "only-checkpoints": dense.String()} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				read(b, log)
			}
		})
	}
}
