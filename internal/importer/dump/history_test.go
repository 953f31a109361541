package dump

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

func TestAttemptsDuringAStartAreNoFailedCheckpoints(t *testing.T) {
	var last10 []string
	for id := 91; id <= 100; id++ {
		last10 = append(last10, fmt.Sprintf(`{"id": %d, "status": "COMPLETED"}`, id))
	}
	for start, want := range map[string]string{
		`"counts": {"completed": 100, "failed": 3}`:                                                                     "0 failed, 3 not-running",
		`"counts": {"completed": 96, "failed": 1}`:                                                                      "0 failed, 1 unknown",
		`"counts": {"completed": 98, "failed": 3}`:                                                                      "2 failed, 1 not-running",
		`"counts": {"completed": 50, "failed": 3, "restored": 1}, "latest": {"failed": null}`:                           "0 failed, 3 not-running",
		`"counts": {"completed": 50, "failed": 3, "restored": 1}`:                                                       "0 failed, 3 unknown",
		`"counts": {"completed": 50, "failed": 3, "restored": 1}, "latest": {"failed": {"id": 60, "status": "FAILED"}}`: "1 failed, 2 unknown",
	} {
		all, _, err := ReadHistories(t.Context(), File{"reply", []byte(`{` + start + `, "history": [` + strings.Join(last10, ",") + `]}`)})
		if err != nil {
			t.Fatal(err)
		}
		h := observed.Join(all...)[0]
		if _, failed := h.Counts(); fmt.Sprintf("%d failed, %d %s", failed, observed.Count(h.Untriggered), h.Untriggered[0].Cause) != want {
			t.Errorf("%s: got %d failed and %+v, want %s", start, failed, h.Untriggered, want)
		}
	}
}

func TestASavedDumpKeepsCausesButNoMessages(t *testing.T) {
	d, err := Read(t.Context(), []byte(`{"rest": {
		"/jobs/a": {"state": "RUNNING", "vertices": [{"id": "1", "parallelism": 1}], "plan": {"nodes": [{"id": "1"}]}},
		"/jobs/a/exceptions": {"exceptionHistory": {"entries": [
			{"timestamp": 9000, "exceptionName": "a.BException", "stacktrace": "a.BException: hunter2\nCaused by: c.DException: hunter2"},
			{"timestamp": 5000, "exceptionName": "a.BException", "stacktrace": "Heartbeat of TaskManager with id hunter2 timed out."}]}},
		"/jobs/a/checkpoints": {"counts": {"completed": 1, "failed": 2},
			"latest": {"failed": {"id": 1, "status": "FAILED", "failure_message": "hunter2: Trigger checkpoint failure."}},
			"history": [{"id": 3, "status": "FAILED", "failure_message": "Checkpoint was declined. hunter2"}, {"id": 2, "status": "COMPLETED", "is_savepoint": true}]}}}`), "")
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := d.Write(&saved); err != nil || strings.Contains(saved.String(), "hunter2") {
		t.Fatalf("%v: %s", err, &saved)
	}
	again, err := Read(t.Context(), saved.Bytes(), "")
	if err != nil {
		t.Fatal(err)
	}
	want := &observed.History{
		ID: "a", State: observed.Running, Completed: 1, Failed: 2,
		Checkpoints: []observed.Checkpoint{{ID: 1, Failure: observed.TriggerFailed}, {ID: 2, Savepoint: true}, {ID: 3, Failure: observed.Declined}},
		Restarts:    []observed.Event{{At: 5000, Cause: observed.TaskManagerLost}, {At: 9000, Cause: observed.Exception, Exception: "c.DException"}},
	}
	for _, got := range []*observed.History{d.History(), again.History()} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}
