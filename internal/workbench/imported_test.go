package workbench

import (
	"os"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

func TestALargeImportIsNotOKUntilItHasItsRanges(t *testing.T) {
	data, err := os.ReadFile("../analysis/testdata/fitted-healthy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	d := draft{Name: "clicks.yaml", Text: string(data)}.replaced("duration: 60s", "duration: 20min")
	if first := ask[outcome](t, "figures", d); first.Verdict != verdict.Unknown || !first.Provisional || !strings.Contains(first.Trust, "fits") {
		t.Errorf("the first answer is %+v", first)
	}
	if last := ask[outcome](t, "settled", d); last.Verdict != verdict.OK || !strings.Contains(last.Figures[0].Text, " to ") {
		t.Errorf("the last answer is %+v", last)
	}
	for _, text := range []string{askText(t, "run", d), askText(t, "section", viewRequest{Draft: d.replaced("20min", "30s"), Section: "tables"})} {
		if !strings.Contains(strings.ToLower(text), "expected") {
			t.Errorf("no ranges in %.200s", text)
		}
	}
}
