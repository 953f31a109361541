package measure

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Window is one that the plan describes.
type Window struct {
	// Period is the time from one burst to the next, which a backlog shortens.
	Period num.Seconds
	// Results are a second. The counters cover Fired windows, give or take one.
	Results, Fired float64
}

var (
	// windowName matches an operator that may be a window.
	windowName    = regexp.MustCompile(`(?i)window`)
	sqlWindowName = regexp.MustCompile(`^(Global|Group)?Window(Aggregate|Join|Rank|Deduplicate)`)

	// The plan describes a window in one of three ways. The period is the last length, or the one so named.
	streamWindow = regexp.MustCompile(`(Event|Processing)TimeWindows\((?:\d+, )?(\d+)\)`)
	groupWindow  = regexp.MustCompile(`GroupWindow (?:, \d+)?, (\d+)\)`)
	tableWindow  = regexp.MustCompile(`(?:TUMBLE|HOP|CUMULATE)\(((?: time_col=\S+| s\w+=\[[^\]]+\])+)`)
	tableLength  = regexp.MustCompile(`(size|slide|step)=\[([^\]]+)\]`)
)

// interruptibleFrom has the operators whose timers can be interrupted, each with the first
// version whose classes do so. DataStream's windows and process functions do not by default.
var interruptibleFrom = []struct {
	name    *regexp.Regexp
	version flinkconf.Version
}{
	{regexp.MustCompile(`^(Global)?Window(Aggregate|Join|Rank|Deduplicate)`), flinkconf.Version{Major: 1, Minor: 20}},
	{regexp.MustCompile(`^GroupWindow(Table)?Aggregate`), flinkconf.Version{Major: 2}},
	// The temporal operators declare it from 2.0 on, but do not set it up before 2.3.
	{regexp.MustCompile(`^(IntervalJoin|Temporal(Join|Sort))`), flinkconf.Version{Major: 2, Minor: 3}},
}

// Interruptible reports whether mail may run between an operator's timers.
func (j *Job) Interruptible(o observation.Operator) bool {
	for _, from := range interruptibleFrom {
		if from.name.MatchString(o.Name) {
			return !j.version.Before(from.version)
		}
	}
	return false
}

// describedWindow is a window as the plan has it.
type describedWindow struct {
	every   num.Seconds
	byClock bool
}

// describedWindows lists those of a chain. Those of one kind are in the chain's order.
func describedWindows(description string) (all []describedWindow) {
	add := func(length string, byClock bool) {
		if d, err := units.ParseDuration(length); err == nil && d >= time.Millisecond {
			all = append(all, describedWindow{d.Seconds(), byClock})
		}
	}
	for _, found := range streamWindow.FindAllStringSubmatch(description, -1) {
		add(found[2]+"ms", found[1] == "Processing")
	}
	for _, found := range groupWindow.FindAllStringSubmatch(description, -1) {
		add(found[1]+"ms", false)
	}
	for _, found := range tableWindow.FindAllStringSubmatch(description, -1) {
		lengths := map[string]string{}
		for _, length := range tableLength.FindAllStringSubmatch(found[1], -1) {
			lengths[length[1]] = length[2]
		}
		add(cmp.Or(lengths["slide"], lengths["step"], lengths["size"]), strings.Contains(found[1], "time_col"))
	}
	return all
}

// watermarks gives an operator's mean watermark at both readings, in seconds.
func (v *Vertex) watermarks(o observation.Operator, metric string) (before, now num.Seconds, ok bool) {
	of := func(m dump.Metrics) (num.Seconds, bool) {
		mark := m.Find(o.Metric(metric))
		return (mark.Min.Value + mark.Max.Value) / 2000, mark.Min.Known && mark.Max.Known
	}
	before, had := of(v.Metrics.Before)
	now, has := of(v.Metrics.Now)
	return before, now, had && has && now > before
}

// EventTimeSpeed is the seconds of event time that a vertex's operator gets through in a second.
// It is 1 for a job that keeps up; behind a backlog it takes a sample. The model stamps an endless
// log's records with the clock, as a generator does, so then it is ok only if the sources do so too.
func (j *Job) EventTimeSpeed(v *Vertex, o observation.Operator) (speed float64, ok bool) {
	sources := num.Filter(j.sourcesOf(v), func(s *Vertex) bool { return s.Source.Backlogged })
	speedOf := func(w *Vertex, o observation.Operator, metric string) float64 {
		before, now, ok := w.watermarks(o, metric)
		return num.Pick(ok, num.Ratio(now-before, w.Metrics.Span), 0)
	}
	speed = speedOf(v, o, "currentInputWatermark")
	for _, s := range sources {
		if math.IsInf(s.Source.Rate, 1) {
			own := cmp.Or(speedOf(s, s.Operators[len(s.Operators)-1], "currentInputWatermark"), speed)
			return 1, num.Near(own, 1, 0.2, 0)
		}
	}
	return num.Pick(len(sources) == 0, 1, speed), len(sources) == 0 || speed > 0
}

// measureWindow models a window that the plan describes. Being keyed, it heads its chain.
func (j *Job) measureWindow(v *Vertex) {
	head, described := v.Head(), describedWindows(v.Description)
	results := num.FirstKnown(head.Out, num.Known(v.Emits)).Value
	if v.IsSource() || len(described) == 0 || !sqlWindowName.MatchString(head.Name) && !streamWindow.MatchString(v.Description) || results == 0 {
		return
	}
	every := described[0].every
	noWatermarks := head.In.Known && !v.Has(head, "currentInputWatermark")
	eventTime, speed := !described[0].byClock && !noWatermarks, 1.0
	if eventTime {
		var ok bool
		if speed, ok = j.EventTimeSpeed(v, head); !ok {
			return
		}
		j.adopt(flinkconf.KeyWatermarks)
		for _, s := range num.Filter(j.sourcesOf(v), func(s *Vertex) bool { return s.Source.idle }) {
			j.Values.Set(s.At, "idle-timeout", "1s", sketch.Guessed("a split gets no records, and the watermark moves all the same"))
		}
	}
	w := &Window{Period: every / speed, Results: results, Fired: max(1, v.Metrics.Span*speed/every)}
	j.Values.Set(v.At, "window.every", sketch.Duration(every), sketch.Measured("the plan's"))
	j.Values.Set(v.At, "window.event-time", strconv.FormatBool(eventTime), sketch.Measured(""))
	j.Values.Set(v.At, "window.interruptible", strconv.FormatBool(j.Interruptible(head)), sketch.Measured("by its operator, in this version of Flink"))
	v.Window, v.Emits = w, results
	v.PassThrough(j.Values, 0, results)
}
