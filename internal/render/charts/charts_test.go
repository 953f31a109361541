package charts

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/scenarios"
)

const job = `
duration: 12s
config: {execution.checkpointing.interval: 2s}
vertices:
  - {name: events, parallelism: 2, rate: 3000, backlog: 20000, record-size: 500b}
  - {name: count, parallelism: 2, cost: 500us, inputs: [{from: events, partition: hash}]}
`

func source(text string, set ...string) runs.Source {
	return runs.Source{File: scenarios.File{Name: "job.yaml", Data: []byte(text)}, Options: scenarios.Options{Set: set}}
}

func compare(t *testing.T, s runs.Source, seeds int64) *runs.Comparison {
	t.Helper()
	scenario, err := s.Compared()
	if err != nil {
		t.Fatal(err)
	}
	c, err := runs.Compare(t.Context(), scenario, seeds, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// read checks that a chart is sound XML with a regular table, and returns its text and its rows.
func read(t *testing.T, c Chart) (text string, rows [][]string) {
	t.Helper()
	svg := c.SVG()
	if !bytes.HasPrefix(svg, []byte("<svg ")) {
		t.Fatalf("%s starts with %.40q", c.Name, svg)
	}
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("%s has a coordinate that is no number", c.Name)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		if chars, ok := token.(xml.CharData); ok {
			text += " " + string(chars)
		}
	}
	var table bytes.Buffer
	if err := c.WriteCSV(&table); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&table).ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	return strings.Join(strings.Fields(text), " "), rows
}

func TestAwkwardComparisons(t *testing.T) {
	many := job + "variants:\n"
	for i := range 30 {
		many += fmt.Sprintf("  v%d: {duration: 3s}\n", i)
	}
	for _, c := range []struct {
		name        string
		source      runs.Source
		chart, says string
	}{
		{"flat", source(job, "vertices.events.rate=0", "vertices.events.backlog=0"), "persisted", "Nothing was persisted."},
		{"no checkpoints", source(job, "execution.checkpointing.interval=null"), "timeline", "No checkpoint was triggered."},
		{"all expire", source(job, "execution.checkpointing.timeout=10ms", "vertices.count.sync=1s"), "timeline", "no acknowledgement: still in"},
		{"some expire", source(job, "execution.checkpointing.timeout=50ms"), "lag", "failed checkpoint restart"},
		{"rescaling", source(job, "rescalings=[{at: 3s, parallelism: 3}]"), "lag", "rescaling"},
		{"rescaled subtasks", source(job, "rescalings=[{at: 1s, parallelism: 3}]"), "timeline", "count[2]"},
		{"growing state", source(job, "vertices.count.state={total: 1mb, grows: 1mb/s}"), "size", "aligned (from "},
		{"not recovered", source(job, "failures=[{at: 11s}]"), "recovery", "≥ 1 s"},
		{"gives up", source(job, "restart-strategy.type=none"), "recovery", "aligned †"},
		{"not completed", source(job, "execution.checkpointing.timeout=50ms"), "duration-cdf", "did not complete)"},
		{"savepoint", source(job, "savepoints=[{at: 5s}]"), "duration", "savepoint"},
		{"wide", source(job, "vertices.count.parallelism=30"), "timeline", "12 of 32 subtasks"},
		{"many variants", source(many), "duration", "and 6 more"},
		{"markup", source(job + "variants: {'</text><b>&': {}}"), "recovery", "</text><b>&"},
	} {
		t.Run(c.name, func(t *testing.T) {
			texts := map[string]string{}
			for _, chart := range (Layout{}).Comparison(compare(t, c.source, 2)) {
				texts[chart.Name], _ = read(t, chart)
			}
			if !strings.Contains(texts[c.chart], c.says) {
				t.Errorf("%s does not say %q, but: %s", c.chart, c.says, texts[c.chart])
			}
		})
	}
}

func TestDataIsTheResults(t *testing.T) {
	c := compare(t, source(job), 1)
	_, rows := read(t, Comparison(c)[0])
	for _, run := range c.Runs {
		for _, cp := range summary.Measured(run.Job, run.Result) {
			want := []string{run.Variant, plain.Number(cp.ID), "checkpoint", "completed", plain.Number(cp.Trigger), plain.Number(cp.Duration)}
			if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, want) }) {
				t.Errorf("no row %v", want)
			}
		}
	}
	if len(rows) < 10 {
		t.Errorf("only %d rows", len(rows))
	}
}

func swept(t *testing.T, source runs.Source, axes ...sweep.Axis) (s *sweep.Sweep, rows []sweep.Row) {
	t.Helper()
	s, err := sweep.New(t.Context(), source, axes, 2)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Run(t.Context(), runs.Options{}, true, func(r sweep.Row) error { rows = append(rows, r); return nil }); err != nil {
		t.Fatal(err)
	}
	return s, rows
}

func TestSweeps(t *testing.T) {
	for vary, says := range map[string]string{
		"vertices.count.cost=1ms":            "Cost per record of count (ms)",
		"vertices.count.cost=1ms,1ms":        "1ms 1ms",
		"vertices.count.cost=10ms,100us,1us": "8 10 0",
		// A figure in proportion to its key is straight on two log axes.
		"vertices.count.sync=100ms,300ms,1s,5s duration=60s vertices.events.backlog=0 vertices.events.rate=1": "100 ms 300 ms 1 s 5 s",
		"vertices.count.inputs.events.partition=hash,shuffle":                                                 "hash shuffle",
		"duration=1ms,2ms":                                   "No checkpoint completed",
		"duration=1ms,8s vertices.count.state=0,1mb":         "nothing to measure",
		"duration=8s,9s vertices.count.state=0,1mb seed=1,5": "mean over all values of seed",
	} {
		var axes []sweep.Axis
		for text := range strings.FieldsSeq(vary) {
			axis, _ := sweep.ParseAxis(text)
			axes = append(axes, axis)
		}
		s, rows := swept(t, source(job), axes...)
		for _, chart := range (Layout{}).Sweep(s, rows) {
			if text, _ := read(t, chart); chart.Name == "sweep-duration" && !strings.Contains(text, says) {
				t.Errorf("--vary %s does not say %q, but: %s", vary, says, text)
			}
		}
	}
}

func TestWithFailuresASweepPlotsUsefulWork(t *testing.T) {
	axis, _ := sweep.ParseAxis("execution.checkpointing.interval=1s,2s")
	for set, want := range map[string]string{
		"failures=[]": "throughput", "failures=[{at: 8s}]": "useful_throughput", "mean-time-between-failures=1h": "expected_useful_throughput",
	} {
		all := Layout{}.Sweep(swept(t, source(job, set), axis))
		text, rows := read(t, all[slices.IndexFunc(all, func(c Chart) bool { return c.Name == "sweep-throughput" })])
		if heading := rows[0]; heading[2] != "throughput" || heading[len(heading)-3] != want || strings.Contains(text, "Useful work") == (want == "throughput") {
			t.Errorf("with %s, it has the columns %v, and says %s", set, heading, text)
		}
	}
}

func TestEveryAxisHoldsItsValuesAndHasLabels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]summary.Unit{summary.Count, summary.Millis, summary.Bytes, summary.PerSecond}).Draw(t, "unit")
		values := rapid.SliceOfN(rapid.Map(rapid.Int64Range(0, 2e9), func(n int64) float64 { return float64(n) }), 1, 3).Draw(t, "values")
		a := rapid.SampledFrom([]Scale{Auto, Linear, Log}).Draw(t, "scale").axis("x", unitOf(unit), values).padded()
		for _, v := range values {
			if share := a.share(v); math.IsNaN(share) || share < 0 || share == 0 && v > 0 || share >= 1 {
				t.Fatalf("%v lies at %v of %+v", v, share, a)
			}
		}
		var labels []string
		for _, tick := range a.ticks {
			if tick.label != "" {
				labels = append(labels, tick.label)
			}
		}
		if n := len(labels); n < 2 || n > 14 || len(slices.Compact(labels)) != n {
			t.Fatalf("the labels are %q", labels)
		}
	})
}

func TestALongTimeHasLabels(t *testing.T) {
	a := Auto.axis("x", millis, []float64{5.7600001e7, 2e9})
	if labels := slices.DeleteFunc(a.ticks, func(t tick) bool { return t.label == "" }); len(labels) < 3 || a.max > 4e9 {
		t.Errorf("the axis to %v has the labels %v", a.max, labels)
	}
}

func TestAStraightLineStaysStraight(t *testing.T) {
	for _, values := range []string{"0s,10ms,20ms,50ms,100ms,250ms", "5ms,10ms,20ms,50ms,100ms,250ms"} {
		axis, _ := sweep.ParseAxis("execution.checkpointing.aligned-checkpoint-timeout=" + values)
		s, rows := swept(t, source(job, "execution.checkpointing.unaligned.enabled=true", "vertices.events.rate=9000"), axis)
		for _, chart := range (Layout{}).Sweep(s, rows) {
			if text, _ := read(t, chart); strings.Count(text, "log scale") == 1 {
				t.Errorf("with %s, %s has one log axis", values, chart.Name)
			}
		}
	}
}

func TestEveryMedianIsLabelled(t *testing.T) {
	same := job + "variants: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}}"
	text, _ := read(t, Comparison(compare(t, source(same), 1))[2])
	for _, name := range "abcdefg" {
		if !strings.Contains(text, " "+string(name)+": ") {
			t.Errorf("the median of %c has no label: %s", name, text)
		}
	}
}

func TestMarksThatAgreeTakeTurnsWhereTheyBelong(t *testing.T) {
	row := []vg.Point{{X: 0}, {X: 10}, {X: 20}, {X: 30}}
	if got := takeTurns([][]vg.Point{row, row}, 8); !slices.Equal(got[0], []vg.Point{row[0], row[2]}) || !slices.Equal(got[1], []vg.Point{row[1], row[3]}) {
		t.Errorf("got %v", got)
	}
}

func TestALayoutGivesSizeTitleAndScale(t *testing.T) {
	size, err := ParseSize("640 x 360")
	if err != nil {
		t.Fatal(err)
	}
	all := Layout{Size: size, Title: new("<Week 3>"), X: Log, Y: Log}.Comparison(compare(t, source(job), 1))
	for _, chart := range all {
		text, _ := read(t, chart)
		if !strings.HasPrefix(text, "<Week 3> <Week 3> job: ") || !bytes.HasPrefix(chart.SVG(), []byte(`<svg width="480pt" height="270pt" viewBox=`)) {
			t.Errorf("%s is %.60q, and says %s", chart.Name, chart.SVG(), text)
		}
		if logs, want := strings.Count(text, "log scale"), map[string]int{"duration": 1, "size": 1, "lag": 1, "trade-off": 2, "duration-cdf": 1}[chart.Name]; logs != want {
			t.Errorf("%s has %d log axes, want %d", chart.Name, logs, want)
		}
	}
	landscape := all[len(all)-1]
	if text, _ := read(t, landscape); strings.Count(text, "Time since the trigger") != 1 {
		t.Errorf("the variants do not share one axis: %s", text)
	}
	var b bytes.Buffer
	if err := landscape.WritePNG(&b); err != nil {
		t.Fatal(err)
	}
	if got, err := png.DecodeConfig(&b); err != nil || got.Width != 640 || got.Height != 360 {
		t.Errorf("the picture is %+v, %v", got, err)
	}
}

func TestSizesAsTyped(t *testing.T) {
	for text, want := range map[string]Size{
		"Slide": {1920, 1080, 96}, "800×600px": {800, 600, 96}, "10x5in": {2000, 1000, 200}, "25,4cm x 12.7cm": {2000, 1000, 200},
		"3.5in": {1400, 0, 400}, "column": {1400, 0, 400}, "252 pt": {1400, 0, 400}, "1280px": {1280, 0, 96}, "3.5x2in": {1400, 800, 400}, "3.5": {},
		"16x9": {}, "9000x300": {}, "10cmx4in": {}, "big": {}, "": {},
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == Size{}) {
			t.Errorf("%q is %v, %v; want %v", text, got, err, want)
		}
	}
}

func picture(t *testing.T, title string) []byte {
	var b bytes.Buffer
	if err := (Chart{Title: title}).empty("").WritePNG(&b); err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(&b)
	if err != nil {
		t.Fatal(err)
	}
	return decoded.(*image.RGBA).Pix
}

func TestNoCharacterIsBlankInAPicture(t *testing.T) {
	// No font has the last two, which are for private use.
	seen := map[string]string{}
	for _, title := range []string{"", "对", "齐", "\x01", "\U0010FF01", "\U0010FF02"} {
		pixels := string(picture(t, title))
		if other, ok := seen[pixels]; ok {
			t.Errorf("%q looks like %q", title, other)
		}
		seen[pixels] = title
	}
}

func TestVariantsKeepTheirColours(t *testing.T) {
	standard, mixed := Colours(reserved), Colours([]string{"mine", "timeout", "other", "aligned"})
	if mixed[1] != standard[2] || mixed[3] != standard[0] || len(slices.Compact(slices.Sorted(slices.Values(mixed)))) != 4 {
		t.Errorf("got %v beside %v", mixed, standard)
	}
}

// fenced is a canvas that fails a test if a text passes its left or right edge, or its bottom.
type fenced struct {
	*vgsvg.Canvas
	t *testing.T
}

func (f fenced) FillString(face font.Face, at vg.Point, s string) {
	const rounding = 0.1
	if most, _ := f.Size(); at.X < -rounding || at.X+widthOf(face, s) > most+rounding || at.Y < 0 {
		f.t.Errorf("%q begins at %v, and sticks out", s, at)
	}
}

func TestLabelsAtTheEndsOfAnAxisStayInside(t *testing.T) {
	ends := axis{min: 0, max: 1, ticks: []tick{{value: 0, label: "the first label"}, {value: 1, label: "the last label"}}}
	for _, up := range []axis{{}, ends} {
		drawPanel(draw.New(fenced{vgsvg.New(300, 200), t}), ends, up, func(panel) {})
	}
}
