package accuracy

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

const runsDir = recordings + "/tuned/probe"

func TestMeasure(t *testing.T) {
	completed := func(trigger, duration model.Millis) model.Checkpoint {
		return model.Checkpoint{Status: model.Completed, Trigger: trigger, Duration: duration, PersistedBytes: 30, SizeBytes: 50,
			Subtasks: []model.Subtask{
				{Vertex: "a", StartDelay: 4, Alignment: 9, Sync: 1, Async: 6, PersistedBytes: 10},
				{Vertex: "a", StartDelay: 7, Alignment: 2, Sync: 3, Async: 5, PersistedBytes: 20},
				{Vertex: "unmeasured", StartDelay: 99, PersistedBytes: 99},
			}}
	}
	got := Measure(&model.Result{
		Throughput: map[string]model.Rate{"a": 12},
		Recoveries: []model.Recovery{{Replay: 1}, {Replay: 2}},
		Checkpoints: []model.Checkpoint{
			completed(24_999, 5000), // counted, but in the warm-up
			completed(25_000, 1),    // trimmed
			completed(30_000, 100), completed(40_000, 200), completed(50_000, 600),
			completed(60_000, 9000), // trimmed
			{Status: model.Failed, Trigger: 70_000, Duration: 10},
			{Status: model.InProgress, Trigger: 80_000},
			completed(99_000, 1001), // ends after the run
		},
	}, 100*time.Second)
	want := Figures{
		Completed: 6, Failed: 1, Duration: 300, Persisted: 30, Size: 50, Replay: 2, Throughput("a"): 12,
		{"a", "start delay", Millis}: 7, {"a", "alignment", Millis}: 9, {"a", "sync", Millis}: 3,
		{"a", "async", Millis}: 6, {"a", "persisted", Bytes}: 30,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func repeatsOf(f Figure, values ...float64) []Figures {
	repeats := make([]Figures, len(values))
	for i, value := range values {
		repeats[i] = Figures{f: value}
	}
	return repeats
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		name            string
		figure          Figure
		ours            float64
		flink           []float64
		off             float64
		matches, farOff bool
	}{
		{"a tenth is allowed", Duration, 1100, []float64{1000}, 1, true, false},
		{"more is a miss", Duration, 880, []float64{1000}, 1.2, false, false},
		{"the floor", Duration, 30, []float64{10}, 0.5, true, false},
		{"the spread without the oddest", Duration, 1200, []float64{9000, 800, 1000, 1200, 900}, 0.5, true, false},
		{"an even number of repeats", Duration, 1000, []float64{980, 990, 1010, 1020}, 0, true, false},
		{"far off", Completed, 4, []float64{10}, 4, false, true},
		{"a throughput is a detail, but can be far off", Throughput("a"), 140, []float64{100}, 4, true, true},
		{"another detail cannot", Replay, 5000, []float64{1000}, 40, true, false},
	} {
		run := Run{Verdicts: Judge(repeatsOf(c.figure, c.ours), repeatsOf(c.figure, c.flink...))}
		v, ok := run.Verdict(c.figure)
		if !ok || v.Off() != c.off || run.Matches() != c.matches || run.FarOff() != c.farOff {
			t.Errorf("%s: %+v is %v off, matches: %v, far off: %v", c.name, v, v.Off(), run.Matches(), run.FarOff())
		}
	}
}

func TestSmallDetailsDoNotCount(t *testing.T) {
	if got := Judge(repeatsOf(Replay, 1), repeatsOf(Replay, 40)); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestAbsentFigureIsAMiss(t *testing.T) {
	if run := (Run{Verdicts: Judge([]Figures{{}}, repeatsOf(Duration, 3000))}); !run.FarOff() {
		t.Errorf("a run with no completed checkpoint passed: %v", run.Verdicts)
	}
}

func TestSummarize(t *testing.T) {
	var runs []Run
	for i := range 20 { // errors of 0% to 19%
		runs = append(runs, Run{Verdicts: []Verdict{{Duration, float64(1000 + 10*i), 1000, 50}}})
	}
	runs = append(runs, Run{Verdicts: []Verdict{{Duration, 20, 10, 40}, {Replay, 100, 100, 40}, {Replay, 200, 100, 40}}})
	want := "runs 33% of 21; far off 4; details 50% of 2; duration error median 9.5%, p90 18.0%"
	if got := Summarize(runs).String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadRecording(t *testing.T) {
	recording, err := ReadRecording(runsDir, "slow-keyed")
	if err != nil {
		t.Fatal(err)
	}
	repeats := recording.Figures("timeout", time.Minute)
	if got := Median(repeats, Duration); len(repeats) != 5 || got < 1000 || got > 1030 {
		t.Errorf("%d repeats, with a duration of %v ms; want 5, just over the timeout", len(repeats), got)
	}
}

func TestDamagedRecordingIsNamed(t *testing.T) {
	dir := t.TempDir()
	if _, err := Recorded(dir); err == nil {
		t.Error("an empty folder has recordings")
	}
	if err := os.WriteFile(filepath.Join(dir, "cut.json.gz"), []byte("[]"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadRecording(dir, "cut"); err == nil || !strings.Contains(err.Error(), "cut.json.gz") {
		t.Errorf("got %v", err)
	}
}
