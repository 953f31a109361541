package charts

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/scenarios"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

// drawing is what a reader sees of a chart.
type drawing struct {
	recorder.Canvas
	page
	texts   []drawnText
	markers []drawnMarker

	colour color.Color
	origin vg.Point
	turned bool
}

type drawnText struct {
	text string
	box  vg.Rectangle
	size vg.Length
}

type drawnMarker struct {
	at     vg.Point
	radius vg.Length
	colour color.Color
	open   bool
}

func drawn(c Chart) *drawing {
	d := &drawing{page: c.page()}
	c.draw(draw.Canvas{Canvas: d, Rectangle: vg.Rectangle{Max: d.room}})
	return d
}

func (d *drawing) SetColor(c color.Color) { d.colour = c }
func (d *drawing) Translate(p vg.Point)   { d.origin = p }
func (d *drawing) Rotate(float64)         { d.turned = true }
func (d *drawing) Pop()                   { d.origin, d.turned = vg.Point{}, false }
func (d *drawing) Fill(p vg.Path)         { d.mark(p, false) }
func (d *drawing) Stroke(p vg.Path)       { d.mark(p, true) }

func (d *drawing) FillString(face font.Face, at vg.Point, s string) {
	size := face.Font.Size
	box := vg.Rectangle{Min: vg.Point{X: at.X, Y: at.Y - 0.2*size}, Max: vg.Point{X: at.X + widthOf(face, s), Y: at.Y + 0.75*size}}
	if d.turned {
		box = vg.Rectangle{Min: d.origin.Add(vg.Point{X: -box.Max.Y, Y: box.Min.X}), Max: d.origin.Add(vg.Point{X: -box.Min.Y, Y: box.Max.X})}
	}
	d.texts = append(d.texts, drawnText{s, box, size})
}

// mark notes a closed shape, with its centre.
func (d *drawing) mark(path vg.Path, open bool) {
	if len(path) < 3 || path[len(path)-1].Type != vg.CloseComp {
		return
	}
	corners, m := path[:len(path)-1], drawnMarker{colour: d.colour, open: open}
	for _, corner := range corners {
		m.at = m.at.Add(corner.Pos.Scale(1 / vg.Length(len(corners))))
	}
	if path[1].Type == vg.ArcComp {
		m.at = path[1].Pos
	}
	m.radius = vg.Length(math.Hypot((path[0].Pos.X - m.at.X).Points(), (path[0].Pos.Y - m.at.Y).Points()))
	d.markers = append(d.markers, m)
}

func middle(r vg.Rectangle) vg.Point { return r.Min.Add(r.Max).Scale(0.5) }

// rulers read the numbers beside the first two axes, as a reader does, and give the place of a pair of values.
func (d *drawing) rulers(t *testing.T, logY bool) func(x, y float64) vg.Point {
	t.Helper()
	var values []float64
	var places []vg.Point
	for _, text := range d.texts {
		if v, err := strconv.ParseFloat(text.text, 64); err == nil {
			// The middle of a line of text is a little above that of its digits' box.
			values, places = append(values, v), append(places, middle(text.box).Add(vg.Point{Y: 0.65}))
		}
	}
	ruler := func(i int, log bool, of func(vg.Point) vg.Length) func(float64) vg.Length {
		return func(v float64) vg.Length {
			share := (v - values[i]) / (values[i+1] - values[i])
			if log {
				share = math.Log(v/values[i]) / math.Log(values[i+1]/values[i])
			}
			return of(places[i]) + vg.Length(share)*(of(places[i+1])-of(places[i]))
		}
	}
	up := slices.IndexFunc(places, func(p vg.Point) bool { return p.Y != places[0].Y })
	x, y := ruler(0, false, func(p vg.Point) vg.Length { return p.X }), ruler(up, logY, func(p vg.Point) vg.Length { return p.Y })
	return func(a, b float64) vg.Point { return vg.Point{X: x(a), Y: y(b)} }
}

// wantMarker fails unless a variant has a marker at a place, which no other variant's hides.
func (d *drawing) wantMarker(t *testing.T, l look, at vg.Point) {
	t.Helper()
	i := slices.IndexFunc(d.markers, func(m drawnMarker) bool { return m.colour == l.colour && near(m.at, at, 0.2) })
	if i < 0 {
		t.Errorf("no marker of colour %v is at %v", l.colour, at)
		return
	}
	for _, later := range d.markers[i+1:] {
		if later.colour != l.colour && later.colour != white && near(later.at, at, 2) && (!later.open || later.radius <= d.markers[i].radius) {
			t.Errorf("%+v hides %+v", later, d.markers[i])
		}
	}
}

func named(t *testing.T, all []Chart, name string) Chart {
	t.Helper()
	i := slices.IndexFunc(all, func(c Chart) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no chart %s", name)
	}
	return all[i]
}

func axisOf(t *testing.T, text string) sweep.Axis {
	t.Helper()
	axis, err := sweep.ParseAxis(text)
	if err != nil {
		t.Fatal(err)
	}
	return axis
}

const policies = `variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 1s}
`

func TestASweepsMarksStandAtTheirValues(t *testing.T) {
	// Under its capacity, the job's throughput is the same in every variant.
	s, rows := swept(t, source(job+policies, "vertices.events.backlog=0"), axisOf(t, "vertices.events.rate=1000,3000,3200,3900"))
	g, rates := newGrid(s, rows), []float64{1000, 3000, 3200, 3900}
	lines := drawn(named(t, Layout{}.Sweep(s, rows), "sweep-throughput"))
	columns := drawn(Layout{XColumn: "completed", YColumn: "throughput"}.Sweep(s, rows)[0])
	for at, seeds := range g.all {
		throughput := seeds.Band(sweep.Summed(summary.Throughput)).Mean
		lines.wantMarker(t, g.looks[at.variant], lines.rulers(t, false)(rates[at.across], throughput))
		columns.wantMarker(t, g.looks[at.variant], columns.rulers(t, false)(seeds.Band(sweep.Summed(summary.Completed)).Mean, throughput))
	}
}

func TestAComparisonsMarksStandAtTheirValues(t *testing.T) {
	c := compare(t, source(job+"variants: {a: {}, b: {}, c: {vertices.count.sync: 1505ms}, far: {vertices.count.sync: 1ms}}",
		"vertices.events.backlog=0", "vertices.events.rate=10", "vertices.count.state=4mb", "vertices.count.sync=1500ms"), 1)
	all, looks := Layout{Y: Linear}.Comparison(c), looksOf([]string{"a", "b", "c", "far"})
	tradeOff, history := drawn(named(t, all, "trade-off")), drawn(named(t, all, "duration"))
	for i, seeds := range c.Seeds {
		tradeOff.wantMarker(t, looks[i], tradeOff.rulers(t, false)(seeds.Band(summary.Size).Mean/(1<<20), seeds.Band(summary.DurationP50).Mean))
		for _, cp := range summary.Measured(c.Runs[i].Job, c.Runs[i].Result) {
			history.wantMarker(t, looks[i], history.rulers(t, false)(float64(cp.ID), float64(cp.Duration)))
		}
	}
	// A second marker, beside a label, would be read as a value.
	if n := len(slices.DeleteFunc(tradeOff.markers, func(m drawnMarker) bool { return m.colour != looks[2].colour })); n != 2 {
		t.Errorf("a variant has %d markers; want its key's and its median's", n)
	}
}

func evaluated(t *testing.T, vary []evaluate.Axis, texts ...string) *evaluate.Result {
	t.Helper()
	var files []scenarios.File
	for i, text := range texts {
		files = append(files, scenarios.File{Name: "a-rather-long-name-of-job-" + strconv.Itoa(i) + ".yaml", Data: []byte(text)})
	}
	e, err := evaluate.LoadVaried(files, []string{"timeout", "aligned", "unaligned"}, vary, scenarios.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := e.Run(t.Context(), evaluate.Options{Seeds: 2})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var costs = []evaluate.Axis{{Key: "vertices.count.cost", Values: []string{"1ms", "2ms", "3ms"}}}

func TestAnEvaluationShowsRatiosOnALogAxis(t *testing.T) {
	r := evaluated(t, costs, job)
	all, looks := Layout{}.Evaluation(r), looksOf(r.Policies)
	d := drawn(named(t, all, "vary-duration"))
	for i, row := range r.Rows {
		if point, policy := i/3, i%3; policy > 0 {
			d.wantMarker(t, looks[policy], d.rulers(t, true)(float64(point+1), row.Duration.Mean/r.Rows[3*point].Duration.Mean))
		}
	}
	// No checkpoint fails, and aligned persists nothing, which a log axis has no place for but its own.
	text, _ := read(t, named(t, all, "differences"))
	if strings.Contains(text, "Failed checkpoints") || !strings.Contains(text, "Persisted data 0 ") || slices.ContainsFunc(all, func(c Chart) bool { return c.Name == "vary-failed" }) {
		t.Errorf("the panels are: %s", text)
	}
}

func TestADistributionCountsWhatDidNotComplete(t *testing.T) {
	c := compare(t, source(job+"variants: {one: {}}", "duration=30s", "warmup=0s", "vertices.events.backlog=0", "vertices.events.rate=10",
		"execution.checkpointing.timeout=500ms", "execution.checkpointing.tolerable-failed-checkpoints=9", "vertices.count.stalls=[{at: 10s, for: 6s}]"), 1)
	figures, chart := c.Seeds[0][0], named(t, Layout{X: Linear}.Comparison(c), "duration-cdf")
	d, share := drawn(chart), 100*float64(figures.Completed)/float64(figures.Completed+figures.Failed)
	_, rows := read(t, chart)
	last, _ := strconv.ParseFloat(rows[figures.Completed][3], 64)
	if figures.Failed == 0 || math.Abs(100*last-share) > 0.01 || len(rows) != 1+figures.Completed+figures.Failed {
		t.Errorf("with %d completed and %d failed, the rows are %v", figures.Completed, figures.Failed, rows)
	}
	d.wantMarker(t, looksOf([]string{"one"})[0], d.rulers(t, false)(float64(figures.Duration.Max), share))
}

func TestAPlotsMedianIsTheTables(t *testing.T) {
	c := compare(t, source(job, "vertices.count.cost=1ms", "vertices.count.cost-distribution=exponential"), 3)
	want, first := millis.format(c.Seeds[0].Band(summary.DurationP50).Mean), millis.format(float64(c.Seeds[0][0].Duration.P50))
	if text, _ := read(t, Comparison(c)[0]); want == first || !strings.Contains(text, " aligned (median "+want+")") {
		t.Errorf("want the median %s, and not the first seed's %s, in: %s", want, first, text)
	}
}

// everyKind has each kind of chart, with long names.
func everyKind(t *testing.T) func(Layout) []Chart {
	const long = "name: orders-enriched-with-customers-and-products\n"
	variants := "variants: {aligned: {}, unaligned-with-a-long-name-that-goes-on: {execution.checkpointing.unaligned.enabled: true, vertices.count.parallelism: 14}, " +
		"expiring: {execution.checkpointing.timeout: 50ms}}"
	c := compare(t, source(long+job+variants), 2)
	s, rows := swept(t, source(long+job+policies, "duration=6s"), axisOf(t, "execution.checkpointing.interval=500ms,600ms,1s,2s"))
	names, nameRows := swept(t, source(job, "duration=6s"), axisOf(t, "vertices.count.inputs.events.partition=hash,shuffle,rebalance,rescale,broadcast,global"))
	two, twoRows := swept(t, source(job, "duration=6s"), axisOf(t, "vertices.events.rate=1000,2000,3000"), axisOf(t, "vertices.count.inputs.events.weights=[1,1],[1,9]"))
	one, several := evaluated(t, costs, job), evaluated(t, nil, job, strings.Replace(job, "backlog: 20000", "backlog: 0", 1))
	return func(l Layout) []Chart {
		l.YColumn = "duration_p90_ms"
		return slices.Concat(l.Comparison(c), l.Sweep(s, rows), l.Sweep(names, nameRows), l.Sweep(two, twoRows), l.Evaluation(one), l.Evaluation(several))
	}
}

func TestTextIsLegibleWholeAndApart(t *testing.T) {
	charts := everyKind(t)
	size := func(text string) Size {
		size, err := ParseSize(text)
		if err != nil {
			t.Fatal(err)
		}
		return size
	}
	for name, l := range map[string]Layout{
		"usual": {}, "phone": {Size: size("290pt"), FontSize: 9}, "column": {Size: size("3.5in")}, "low": {Size: size("3.5x2in")}, "log": {Size: size("8.5cm"), X: Log, Y: Log},
		"large text": {Size: size("3.5in"), FontSize: 10, Bare: true},
	} {
		for _, chart := range charts(l) {
			d := drawn(chart)
			if want := l.Size.paper().X; want > 0 && math.Abs((d.paper().X-want).Points()) > 0.01 {
				t.Errorf("%s: %s is %v wide", name, chart.Name, d.paper().X)
			}
			for i, text := range d.texts {
				if printed := text.size * d.zoom; printed < max(7, l.FontSize)-0.01 {
					t.Errorf("%s: %q in %s has %v points", name, text.text, chart.Name, printed)
				}
				if b := text.box; b.Min.X < 0 || b.Min.Y < 0 || b.Max.X > d.room.X || b.Max.Y > d.room.Y {
					t.Errorf("%s: %q sticks out of %s", name, text.text, chart.Name)
				}
				for _, other := range d.texts[:i] {
					if a, b := text.box, other.box; a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y {
						t.Errorf("%s: %q covers %q in %s", name, text.text, other.text, chart.Name)
					}
				}
				if strings.Contains(text.text, "_") || strings.Contains(text.text, "vertices.") || strings.Contains(text.text, "execution.") {
					t.Errorf("%s has the raw name %q", chart.Name, text.text)
				}
				if l.Bare && (text.size == titleStyle.Font.Size || text.text == strings.TrimSpace(chart.Subtitle)) {
					t.Errorf("a bare %s has the heading %q", chart.Name, text.text)
				}
			}
			if !slices.Contains(slices.Concat(ComparisonNames, SweepNames, EvaluationNames, []string{ColumnsName}), chart.Name) {
				t.Errorf("--plot does not know %s", chart.Name)
			}
		}
	}
}

func TestEveryColumnCanBePlotted(t *testing.T) {
	s, rows := swept(t, source(job+policies, "duration=6s"), axisOf(t, "vertices.count.cost=1ms,2ms"))
	for _, column := range s.Columns() {
		for _, l := range []Layout{{XColumn: column, X: Log}, {YColumn: column}, {XColumn: column, YColumn: column}} {
			if _, data := read(t, l.Sweep(s, rows)[0]); !slices.Contains(data[0], column) {
				t.Errorf("the data for %s has the columns %v", column, data[0])
			}
		}
	}
	r := evaluated(t, costs, job)
	e := table{write: r.WriteCSV}
	e.read()
	for _, column := range e.heading {
		read(t, Layout{YColumn: column, Y: Log}.Evaluation(r)[0])
	}
}

func TestAPagesPlotsCarryTheScenariosName(t *testing.T) {
	for name, want := range map[string]string{"my job": "my-job-duration", `../订单: a/b`: "订单-a-b-duration", "?": "duration"} {
		chart := Comparison(compare(t, source(job+"name: '"+name+"'\nvariants: {one: {}}", "duration=4s"), 1))[0]
		if text, _ := read(t, chart.Narrow()); chart.Name != want || strings.Count(text, name+": ") != 2 {
			t.Errorf("%s is saved as %s, and says %s", name, chart.Name, text)
		}
	}
}
