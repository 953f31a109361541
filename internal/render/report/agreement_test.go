package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// reader compares the parts of one page with each other.
type reader struct {
	*testing.T
	page                   shown
	conclusion, comparison []grid
	subject                string // the variant that the conclusion is about
	differences            string
}

func TestOneNameIsOneFigure(t *testing.T) {
	for _, name := range effort.Sample(scenarios.Names(), 4) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkAgreement(t, mustRequest(t, builtin(name), 0))
		})
	}
	t.Run("reduced", func(t *testing.T) {
		t.Parallel()
		source := builtin("wide", "duration=30s", "vertices.events.parallelism=48", "vertices.enrich.parallelism=48")
		scenario, err := source.Compared()
		if err != nil {
			t.Fatal(err)
		}
		request := Request{Source: source, Options: runs.Options{Detail: model.Reduced}}
		if request.Comparison, err = runs.Compare(t.Context(), scenario, 1, request.Options); err != nil {
			t.Fatal(err)
		}
		wantAll(t, checkAgreement(t, request), `id="reduced"`, "across the 48 input channels")
	})
}

// quickPage spares the work that is not compared: it tries no change, and films only the scenes that it must.
func quickPage(t *testing.T, request Request) (Request, []byte) {
	ctx := t.Context()
	err := request.conclude(ctx, func(source runs.Source, _ []uint64) (*advise.Conclusion, error) {
		scenario, err := source.Load()
		if err != nil {
			return nil, err
		}
		c := &advise.Conclusion{}
		if c.Advice, err = advise.Search(ctx, advise.Request{Source: source, Scenario: scenario, Forbid: advise.Forbidden{{"*"}}, Options: request.Options}); err != nil {
			return nil, err
		}
		c.Verdict = c.Advice.Verdict
		c.Why, err = c.Verdict.Why(ctx, request.Options)
		return c, err
	})
	if err != nil {
		t.Fatal(err)
	}
	r, err := gather(ctx, request, wholePage, 1)
	if err != nil {
		t.Fatal(err)
	}
	page, err := r.fit(MaxSize)
	if err != nil {
		t.Fatal(err)
	}
	return request, page
}

func checkAgreement(t *testing.T, request Request) []byte {
	request, page := quickPage(t, request)
	r := reader{T: t, page: shown(page)}
	top := r.page.section("conclusion")
	r.conclusion, r.comparison = top.tables(), r.page.section("comparison").tables()
	r.subject = top.first(`<p class="verdict">.*?variant (.*?)(?: below)?</p>`).text()
	r.differences = top.first(`id="differences"[^>]*>(.*?)</p>`).text()
	r.checkSlowCheckpoints(request)
	r.checkRecoveries()
	r.checkPlots()
	switch own := request.Comparison.Runs[slices.IndexFunc(request.Comparison.Runs, func(run runs.Run) bool { return run.Variant == r.subject })].Job; {
	case request.Conclusion.Simulated.Duration() > own.Duration:
		wantAll(t, []byte(r.differences), "own "+units.Duration(own.Duration), "for up to "+units.Millis(request.Conclusion.Simulated))
	case own.MeanTimeBetweenFailures > 0:
		wantAll(t, []byte(r.differences), "random failures")
	default:
		r.checkPrice()
	}
	return page
}

func (r reader) same(what, a, b string) {
	r.Helper()
	if a == "" || a != b {
		r.Errorf("%s is %q in one place, and %q in another", what, a, b)
	}
}

const aTime = `[\d.]+ (?:us|ms|s|min|h)\b`

// checkSlowCheckpoints follows each variant's through the page, and to what `explain` prints.
func (r reader) checkSlowCheckpoints(request Request) {
	all := request.Comparison.Runs
	explained, err := explain.Runs(r.Context(), all[:min(len(all), MostPanels)], 0, request.Options)
	if err != nil {
		r.Fatal(err)
	}
	whys := strings.Split(string(r.page.section("why")), `<div class="why"`)[1:]
	histories := strings.Split(string(r.page.section("checkpoints")), `<details class="run"`)[1:]
	durations := r.page.plotData(r.T, "duration")
	for i, e := range explained {
		said := shown(whys[i]).first(`class="worded">(.*?)</p>`).text()
		id, took := string(shown(said).first(`point (\d+)`)), string(shown(said).first(`(`+aTime+`)`))
		r.same(e.Variant+"'s explanation", said, e.Summary)
		r.same(e.Variant+"'s duration in its history", took, shown(histories[i]).between(`data-id="`+id+`"`, "</tr>").all(`<td[^>]*>(.*?)</td>`)[3].text())
		if len(explained) > 1 {
			r.same(e.Variant+"'s slow checkpoint", id, string(shown(cell(r.conclusion, e.Variant, "Slow checkpoint")).first(`(\d+)`)))
			r.same(e.Variant+"'s duration in the conclusion", took, cell(r.conclusion, e.Variant, "Its duration"))
		}
		if n := slices.IndexFunc(durations, func(row []string) bool { return row[0] == e.Variant && row[1] == id }); n >= 0 {
			r.same(e.Variant+"'s plotted duration", took, r.spell(summary.Millis, durations[n][slices.Index(durations[0], "duration_ms")]))
		} else {
			r.Errorf("the plot lacks checkpoint %s of %s", id, e.Variant)
		}
		if takes := r.page.between(`id="scene-`+id+`">`, "</script>").all(`"([^"]*)"`); len(takes) <= i || takes[i] == "" {
			r.Errorf("the replay lacks checkpoint %s of %s", id, e.Variant)
		}
		if median := cell(r.comparison, e.Variant, "End to End Duration median"); median != layout.None && median != "" && r.time(took) < r.time(median) {
			r.Errorf("%s's slow checkpoint takes %s, and its median %s", e.Variant, took, median)
		}
		if e.Variant != r.subject {
			continue
		}
		r.same("the replay's first checkpoint", id, string(r.page.between(`id="checkpoint"`, "</select>").first(`value="(\d+)" selected`)))
		if concluded := r.page.section("conclusion").first(`class="worded cause">(.*?)</p>`).text(); !strings.HasPrefix(concluded, "In a longer run") && !strings.HasPrefix(concluded, "On seed") {
			r.same("the conclusion's explanation", said, concluded)
		}
	}
	if !slices.ContainsFunc(explained, func(e explain.Variant) bool { return e.Variant == r.subject }) {
		r.Errorf("the conclusion is about %q, which is not explained", r.subject)
	}
}

func (r reader) time(text string) time.Duration {
	d, err := units.ParseDuration(strings.TrimPrefix(text, "≥ "))
	if err != nil {
		r.Fatalf("%q: %v", text, err)
	}
	return d
}

func (r reader) spell(unit summary.Unit, number string) string {
	v, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return layout.None
	}
	return unit.Format(v)
}

// checkPrice holds the job as it is, in the conclusion and the price, to its row in the comparison.
func (r reader) checkPrice() {
	if about := r.page.section("conclusion").first(`<h2>Checkpoints take about (` + aTime + `)`); about != "" {
		r.same("the median", string(about), cell(r.comparison, r.subject, "End to End Duration median"))
	}
	for inPrice, inComparison := range map[string]string{
		"Duration, p90": "p90", "Files per checkpoint": "Files per Checkpoint", "Storage requests a day": "Requests a Day",
		"Throughput": "Throughput", "Useful work": "Useful Work", "Record latency, median": "Record Latency median", "Record latency, p99": "p99",
		"Lag at the end": "Lag at the End", "Failed checkpoints": "Failed",
	} {
		if now, compared := cell(r.conclusion, inPrice, "Now"), cell(r.comparison, r.subject, inComparison); now != "" && compared != "" {
			r.same(inPrice, now, compared)
		}
	}
	if p90 := cell(r.conclusion, "now", "Duration, p90"); p90 != "" {
		r.same("the forecast's p90", p90, cell(r.comparison, r.subject, "p90"))
	}
	r.same("the throughput", cell(r.conclusion, "Throughput", "Now"), cell(r.comparison, r.subject, "Throughput"))
	// These have names of their own, which must be true.
	for inPrice, inComparison := range map[string]string{"Duration, longest of all": "max", "Duration, p90 at worst": "p90", "Recovery, longest": "Recovery"} {
		now, compared := cell(r.conclusion, inPrice, "Now"), cell(r.comparison, r.subject, inComparison)
		if !slices.ContainsFunc([]string{now, compared}, func(s string) bool { return s == "" || s == layout.None || s == "never" }) && r.time(now) < r.time(compared) {
			r.Errorf("%s is %s, but the comparison has %s", inPrice, now, compared)
		}
	}
}

// checkRecoveries adds up the parts of each.
func (r reader) checkRecoveries() {
	checked := 0
	for _, g := range slices.Concat(r.comparison, r.page.section("ahead").tables(), r.page.section("checkpoints").tables()) {
		first := slices.Index(g[0], "Detection")
		for _, row := range g[1:] {
			if first < 0 || row[first] == layout.None {
				continue
			}
			var sum time.Duration
			for _, part := range row[first : first+len(summary.Parts)] {
				sum += r.time(part)
			}
			const rounding = 0.01
			if whole := r.time(row[first-1]); math.Abs(float64(sum-whole)) > rounding*float64(whole) {
				r.Errorf("the parts of %q come to %v", row, sum)
			}
			checked++
		}
	}
	if checked == 0 {
		r.Error("the page has no recovery")
	}
}

func (r reader) checkPlots() {
	for _, figure := range []struct {
		plot, heading string
		summary.Metric
	}{
		{"trade-off", "End to End Duration median", summary.DurationP50}, {"trade-off", "Full Data Size", summary.Size},
		{"recovery", "Recovery", summary.RecoveryTime}, {"recovery", "Redone Work", summary.Parts[4].Metric},
	} {
		data := r.page.plotData(r.T, figure.plot)
		if data == nil {
			r.Errorf("there is no plot of the %s", figure.plot)
			continue
		}
		for _, row := range data[1:] {
			plotted := r.spell(figure.Unit, row[slices.Index(data[0], figure.Name)])
			r.same(fmt.Sprint(row[0], "'s ", figure.Name), plotted, strings.TrimPrefix(cell(r.comparison, row[0], figure.heading), "≥ "))
		}
	}
}
