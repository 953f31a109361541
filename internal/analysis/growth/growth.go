// Package growth finds whether a real job's checkpoints keep getting slower or larger.
//
// Much that rises is no trend: noise, queues that fill and then stay level, state that
// nears its final size, and the saw-tooth of RocksDB's compactions. So a stretch of
// checkpoints is cut into five parts, and it counts only if both the middle and the low
// points rise from each part to the next, and still do at the end.
package growth

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/stats"
)

// Trend is a straight line through the newest checkpoints. Its values are milliseconds or bytes.
type Trend struct {
	// First and Last are the checkpoints at its ends, and From and Now its values there.
	First, Last observed.Checkpoint
	From, Now   float64
	PerSecond   float64
	// Pace is the usual time from one checkpoint to the next.
	Pace time.Duration
	// Early says that it rests on too few checkpoints to tell growth from a job's start.
	Early bool
}

// Span is the time for which the trend was seen.
func (t *Trend) Span() time.Duration { return t.Last.At.Sub(t.First.At) }

// PerCheckpoint is the rise from one checkpoint to the next.
func (t *Trend) PerCheckpoint() float64 { return t.PerSecond * t.Pace.Seconds() }

// Reaches is the time from the last checkpoint until the line is at a value, or else a century.
func (t *Trend) Reaches(value float64) time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(century, max(0, value-t.Now)/t.PerSecond) * float64(time.Second))
}

// figure is what may rise, with how clearly it must.
type figure struct {
	of func(observed.Checkpoint) float64
	// least is the least rise that matters, and wanders the share by which a few dozen checkpoints may drift by chance.
	least, wanders float64
	// keepsUp is the least slope of a rise's later half, as a share of the earlier half's. Under it, the rise is levelling off.
	keepsUp float64
	// compacts says that it falls when RocksDB compacts its files.
	compacts bool
}

// Durations are far noisier than sizes, so a rise of under 100 ms is no trend.
var (
	duration = figure{of: func(c observed.Checkpoint) float64 { return float64(c.Duration.Milliseconds()) }, least: 100, wanders: 0.25, keepsUp: 0.65}
	size     = figure{of: func(c observed.Checkpoint) float64 { return float64(c.Size) }, least: 1 << 20, keepsUp: 0.8, compacts: true}
)

// OfDuration is nil if the durations have no trend.
func OfDuration(h *observed.History) *Trend { return duration.find(h) }

// OfSize is nil if the sizes have no trend.
func OfSize(h *observed.History) *Trend { return size.find(h) }

type point struct {
	observed.Checkpoint
	x, y float64 // x is in seconds
	nth  int64   // its place among the completed checkpoints, listed or not
}

const (
	parts = 5
	// shortest is the least stretch of a longer history that is looked at alone. It is what Flink's web UI shows.
	shortest = 10
	// leastShare is the least rise, as a share of the present value.
	leastShare = 0.1
)

// find tries the whole history, and then ever shorter stretches at its end.
func (f figure) find(h *observed.History) *Trend {
	all := pointsOf(h, f.of)
	if len(all) < parts {
		return steepStart(all, f.least)
	}
	for from := 0; from == 0 || len(all)-from >= shortest; {
		// What has been as high before is a wave or a saw-tooth.
		if t := f.fit(sample(all[from:])); t != nil && (from == 0 || t.Now > (1+leastShare)*high(all[:from])) {
			return t
		}
		from += max(1, (len(all)-from)/3)
	}
	return nil
}

func pointsOf(h *observed.History, value func(observed.Checkpoint) float64) (all []point) {
	var nth int64
	for _, c := range h.Checkpoints {
		if c.Restorable() && c.At > 0 && (all == nil || c.At > all[len(all)-1].At) {
			nth += 1 + c.More
			all = append(all, point{c, float64(c.At) / 1000, value(c), nth})
		}
	}
	for len(all) > 1 && all[0].Cold() && all[0].y > slices.Min(ys(all[1:min(len(all), 3)])) {
		all = all[1:]
	}
	return all
}

// sample takes evenly spaced checkpoints, so that a thinned history gives what the whole one does.
func sample(all []point) (some []point) {
	const most = 200
	first, last := all[0].nth, all[len(all)-1].nth
	var widest int64 // where the history is thinnest
	for _, p := range all[1:] {
		widest = max(widest, p.More)
	}
	stride := max((last-first)/most, min(widest, (last-first)/(2*shortest)), 1)
	next := last
	for _, p := range slices.Backward(all) {
		if p.nth <= next {
			some, next = append(some, p), p.nth-stride
		}
	}
	slices.Reverse(some)
	return some
}

func (f figure) fit(all []point) *Trend {
	if len(all) < parts {
		return nil
	}
	var x, middle, low [parts]float64
	for i := range parts {
		part := all[i*len(all)/parts : (i+1)*len(all)/parts]
		x[i], middle[i], low[i] = (part[0].x+part[len(part)-1].x)/2, stats.Median(ys(part)), slices.Min(ys(part))
		if i > 0 && (middle[i] <= middle[i-1] || low[i] <= low[i-1]) {
			return nil
		}
	}
	slope := func(from, to int) float64 { return (middle[to] - middle[from]) / (x[to] - x[from]) }
	const even = 0.3 // a step rises in one part only
	whole, later := slope(0, 4), slope(2, 4)
	if min(slope(2, 3), slope(3, 4)) < even*whole || later < f.keepsUp*slope(0, 2) {
		return nil
	}
	line := lineThrough(all)
	if later > whole/f.keepsUp { // it rises ever faster, so only its end says what comes next
		line = lineThrough(all[len(all)/2:])
	}
	t := line.trend(all)
	const fewDozen = 50
	rise, share := t.Now-t.From, leastShare
	if all[len(all)-1].nth-all[0].nth < fewDozen {
		share = max(share, f.wanders)
	}
	if line.slope <= 0 || rise < max(f.least, share*t.Now, 5*line.noise) || hasLevelled(all, line, rise) || f.compacts && !f.risesPastTeeth(all, rise) {
		return nil
	}
	return t
}

// risesPastTeeth looks at the sizes just after compactions, which alone show the live state.
func (f figure) risesPastTeeth(all []point, rise float64) bool {
	var troughs []point
	var deepest float64
	for i, p := range all[1:] {
		if p.y < all[i].y {
			troughs, deepest = append(troughs, p), max(deepest, all[i].y-p.y)
		}
	}
	const slight = 0.02 // of the rise
	n := len(troughs)
	if deepest <= slight*rise || n < 3 {
		return deepest <= slight*rise
	}
	// A few teeth may all be the rising side of a larger one, of the next level's compactions.
	const many, clearly = 8, 5
	if n < many && troughs[n-1].y-troughs[0].y < clearly*deepest {
		return false
	}
	return lineThrough(troughs[n/2:]).slope >= f.keepsUp*lineThrough(troughs[:n/2+1]).slope
}

// hasLevelled reports whether the last few checkpoints have dropped clearly below the line.
func hasLevelled(all []point, l line, rise float64) bool {
	const few, share = 3, 0.05
	return stats.Median(l.residuals(all[len(all)-few:])) < -(float64(3*l.noise) + float64(share*rise))
}

// steepStart is for three or four checkpoints, each far above the one before.
func steepStart(all []point, least float64) *Trend {
	const fewest, steep, clearly = 3, 1.2, 5
	if len(all) < fewest {
		return nil
	}
	var lastStep float64
	for i, p := range all[1:] {
		step := p.y - all[i].y
		if p.y < steep*all[i].y || step < max(clearly*least, 0.9*lastStep) {
			return nil
		}
		lastStep = step
	}
	t := lineThrough(all[len(all)-2:]).trend(all)
	t.From, t.Early = all[0].y, true
	return t
}

// line is y = at + slope*(x - origin). Its noise is the median distance of the points from it.
type line struct{ origin, at, slope, noise float64 }

// lineThrough is the Theil-Sen line, which a few slow checkpoints do not tilt.
func lineThrough(all []point) line {
	var slopes []float64
	for i, a := range all {
		for _, b := range all[i+1:] {
			slopes = append(slopes, (b.y-a.y)/(b.x-a.x))
		}
	}
	l := line{origin: all[len(all)-1].x, slope: stats.Median(slopes)}
	l.at = stats.Median(l.residuals(all))
	distances := l.residuals(all)
	for i, d := range distances {
		distances[i] = math.Abs(d)
	}
	l.noise = stats.Median(distances)
	return l
}

func (l line) of(p point) float64 { return l.at + float64(l.slope*(p.x-l.origin)) }

func (l line) residuals(all []point) (each []float64) {
	for _, p := range all {
		each = append(each, p.y-l.of(p))
	}
	return each
}

func (l line) trend(all []point) *Trend {
	first, last := all[0], all[len(all)-1]
	t := &Trend{First: first.Checkpoint, Last: last.Checkpoint, From: l.of(first), Now: l.at, PerSecond: l.slope}
	if t.From <= 0 || math.Abs(t.From-first.y) < leastShare*(t.Now-t.From) { // the reader will look for it in the list
		t.From = first.y
	}
	// Slow checkpoints hold the next one back, so the pace is that of the end.
	before := all[max(0, len(all)-1-len(all)/3)]
	t.Pace = last.At.Sub(before.At) / time.Duration(last.nth-before.nth)
	return t
}

// high is the level that some points reach more than once in a hundred times.
func high(all []point) float64 {
	sorted := slices.Sorted(slices.Values(ys(all)))
	return sorted[(len(sorted)-1)*99/100]
}

func ys(all []point) (values []float64) {
	for _, p := range all {
		values = append(values, p.y)
	}
	return values
}
