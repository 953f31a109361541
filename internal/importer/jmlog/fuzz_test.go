package jmlog

import (
	"bytes"
	"io"
	"reflect"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// Whatever is read can be judged and printed, and a scenario keeps its counts.
func FuzzRead(f *testing.F) {
	expiry := trigger(50, 6) + line(60, "Checkpoint 6 of job JOB expired before completing.")
	restart := line(60, "Map (1/2) (ab_cd_0_0) switched from RUNNING to FAILED on tm.\na.BException: TaskManager with id 1\nCaused by: c.DError") +
		line(60, "2 tasks will be restarted to recover the failed task ab_cd_0_0.") + line(61, "Job a (JOB) switched from state RUNNING to RESTARTING.") +
		line(62, "Restoring job JOB from Checkpoint 5.") + line(63, "Map (1/2) (ab_cd_0_1) switched from INITIALIZING to RUNNING.")
	f.Add([]byte(checkpoint(0, 1) + checkpoint(10, 2) + checkpoint(20, 3) + checkpoint(30, 4) + checkpoint(40, 5) + expiry + restart))
	f.Add([]byte(line(0, "Initializing job 'a' (JOB).") + line(0, "Created execution graph ab for job JOB.") + restart + line(70, "Restarting job.")))
	f.Add([]byte(line(0, "Loading configuration property: execution.checkpointing.timeout, 5 min") + line(1, "Failed to trigger checkpoint for job JOB since x.")))
	f.Add([]byte(`{"timeMillis":1780000000000,"message":"Decline checkpoint 1 by task a of job b at c.","thrown":"a.BException\u003d"}`))
	f.Add([]byte("23:59:59 Job a (b) switched from state RUNNING to FAILING.\n00:00:01 Job b reached terminal state FAILED."))
	f.Add([]byte(packed(expiry)))
	f.Fuzz(func(t *testing.T, log []byte) {
		IsLog(log)
		var r Reader
		if r.Read(t.Context(), "log", bytes.NewReader(log)) != nil || len(r.Histories()) == 0 {
			return
		}
		all := r.Histories()
		history.Of(all, verdict.Goals{Duration: 1, Size: 1, Recovery: 1}).Write(io.Discard)
		for _, h := range all {
			text := "duration: 1s\nvertices: [{name: a}]\n" + h.YAML()
			s, err := loader.Load(loader.File{Name: "job", Data: []byte(text)}, loader.Options{})
			if err != nil || !h.Valid() {
				t.Fatalf("%v, or it is not valid:\n%s", err, text)
			}
			if kept := s.Variants[0].Observed; kept != nil && !reflect.DeepEqual(counts(kept), counts(h)) {
				t.Fatalf("the counts %v became %v:\n%s", counts(h), counts(kept), text)
			}
		}
	})
}

func counts(h *observed.History) []int64 {
	completed, failed := h.Counts()
	return []int64{completed, failed, observed.Count(h.Restarts), observed.Count(h.Untriggered)}
}
