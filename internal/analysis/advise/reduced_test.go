package advise_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/model"
)

func TestAdviceOnAReducedRunIsForTheRealJob(t *testing.T) {
	effort.Slow(t)
	r := request(t, file(t, "wide"), verdict.Goals{Duration: 3000}, "taskmanager", "execution")
	r.Options.Detail = model.Reduced
	report := search(t, r)
	if report.Detail != model.Reduced || strings.Count(printed(report), "Reduced run") != 1 {
		t.Error(printed(report))
	}
	says(t, report, "give count a parallelism of", "not 48")
}

// Its million channels are more than a full run holds.
func TestAdviceOnAWideJobNeedsNoFlag(t *testing.T) {
	source := file(t, "wide", "vertices.*.parallelism=1024", "vertices.kafka.rate=unlimited", "duration=10min", timeout+"=1min")
	r := request(t, source, verdict.Goals{}, "taskmanager", "vertices", "unaligned")
	r.Options.Detail = model.Auto
	report := search(t, r)
	if a := first(t, report); report.Detail != model.Reduced || report.Now.Failed == 0 || a.Set[timeout] == "" || !a.Holds {
		t.Error(printed(report))
	}
	says(t, report, "stood for the job's 2,048")
}
