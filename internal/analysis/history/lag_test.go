package history_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// The truth is in each job's manifest: the rates of its topics, against what it can do.
func TestALagThatGrowsIsNeverOK(t *testing.T) {
	for _, c := range []struct {
		job     string
		sampled bool
		status  verdict.Status
		says    string
	}{
		{"kafka/falling-behind", true, verdict.Problems, "falls behind"},
		{"kafka/falling-behind", false, verdict.Unknown, "one reading"},
		{"field/lagging-partition", true, verdict.Problems, "falls behind"},
		{"kafka/kafka-totals", true, verdict.Unknown, "no clear change"},
		{"kafka/exactly-once", true, verdict.OK, "catching up"},
		{"field/chained-commit", true, verdict.OK, "keep up"},
	} {
		now, earlier := dumptest.Field(t, c.job, "unaligned")
		file := dump.File{Name: c.job, Data: now.JSON()}
		if c.sampled {
			file.Data = now.JSON(earlier)
		}
		all, _, err := dump.ReadHistories(t.Context(), file)
		if err != nil {
			t.Fatal(err)
		}
		report := history.Of(observed.Join(all...), verdict.Goals{})
		var text strings.Builder
		report.Write(&text)
		if report.Status() != c.status || !strings.Contains(strings.Join(strings.Fields(text.String()), " "), c.says) {
			t.Errorf("%s: want %s and %q, got\n%s", c.job, c.status, c.says, &text)
		}
	}
}
