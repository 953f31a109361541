package observed

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
)

func TestASavedPhraseGivesItsCauseAgain(t *testing.T) {
	for _, c := range Causes() {
		if phrase := c.Phrase(); phrase != "" && CauseIn(phrase) != c {
			t.Errorf("%q gives %s, want %s", phrase, CauseIn(phrase), c)
		}
	}
}

func long(from, to int64) *History {
	h := &History{ID: "a"}
	for id := from; id <= to; id++ {
		c := Checkpoint{ID: id, At: Time(id * 10_000), Duration: time.Second, Size: model.Bytes(id)}
		if id%3 == 0 {
			c.Failure = Expired
			h.Restarts = append(h.Restarts, Event{At: c.End(), Cause: TooManyFailures})
		} else if id == 500 {
			c.Failure = Storage
		}
		h.Checkpoints = append(h.Checkpoints, c)
	}
	return h
}

func TestALongHistoryIsWrittenShortWithItsCounts(t *testing.T) {
	h := long(1, 90_000)
	if text := h.YAML(); strings.Count(text, "\n") > checkpointLines+eventLines+10 || !strings.Contains(text, "id: 500,") {
		t.Errorf("it is too long, or lacks the rare failure:\n%s", text)
	}
	h.Thin(checkpointLines, eventLines)
	if completed, failed := h.Counts(); completed != 59_999 || failed != 30_001 || Count(h.Restarts) != 30_000 {
		t.Errorf("got %d completed, %d failed and %d restarts", completed, failed, Count(h.Restarts))
	}
}

func TestWhatTwoAccountsShareCountsOnce(t *testing.T) {
	log, reply := long(1, 30), long(25, 36)
	reply.ID = ""
	for i := range reply.Restarts {
		reply.Restarts[i].At -= 40 // the task's clock
	}
	all := Join(log, reply)
	if h := all[0]; len(all) != 1 || len(h.Checkpoints) != 36 || len(h.Restarts) != 12 {
		t.Errorf("got %d jobs, %d checkpoints and %d restarts", len(all), len(h.Checkpoints), len(h.Restarts))
	}
}
