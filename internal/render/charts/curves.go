package charts

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
)

// spot is a pair of figures, each with its confidence interval.
type spot struct {
	x, y  summary.Band
	label string
}

// exactly is a figure that has no interval, such as a key's value.
func exactly(v float64) summary.Band { return summary.Band{N: 1, Mean: v, Low: v, High: v} }

func (s spot) exists() bool { return s.x.N > 0 && s.y.N > 0 }

func (s spot) in(p panel) vg.Point { return p.at(s.x.Mean, s.y.Mean) }

func (s spot) whiskers(p panel) {
	whisker(p.Canvas, p.at(s.x.Low, s.y.Mean), p.at(s.x.High, s.y.Mean))
	whisker(p.Canvas, p.at(s.x.Mean, s.y.Low), p.at(s.x.Mean, s.y.High))
}

// curve is the spots of one variant, in their order. One that does not exist breaks its line.
type curve struct {
	look  look
	spots []spot
}

// joint is how the spots of a curve are joined.
type joint int

const (
	unjoined joint = iota // each has whiskers
	byLine                // each has whiskers too
	byBand                // a line in a band, for a figure against a key
)

// intervals names the marks that show the confidence intervals.
func (j joint) intervals() string {
	if j == byBand {
		return "bands"
	}
	return "whiskers"
}

// reach is what an axis must hold of a figure. A low end near 0 would stretch a log axis, and is cut off.
func reach(b summary.Band) []float64 {
	if b.Low < 0 || b.Low > b.Mean/3 {
		return []float64{b.Low, b.Mean, b.High}
	}
	return []float64{b.Mean, b.High}
}

// valuesOf gives what each axis must hold.
func valuesOf(curves ...curve) (xs, ys []float64) {
	for _, c := range curves {
		for _, s := range c.spots {
			if s.exists() {
				xs, ys = append(xs, reach(s.x)...), append(ys, reach(s.y)...)
			}
		}
	}
	return xs, ys
}

func allZero(values []float64) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v float64) bool { return v != 0 })
}

func drawCurves(p panel, curves []curve, how joint) {
	markers, labels := crowd{size: markerSize}, labeller{panel: p}
	for _, c := range curves {
		for rest := c.spots; len(rest) > 0; {
			n := slices.IndexFunc(rest, func(s spot) bool { return !s.exists() })
			if n < 0 {
				n = len(rest)
			}
			points := drawStretch(p, c.look, rest[:n], how)
			for i := 1; i < len(points) && how != unjoined; i++ {
				labels.avoidLine(points[i-1], points[i])
			}
			if how == byBand {
				points = spaced(points)
			}
			markers.add(c.look, points...)
			rest = rest[min(n+1, len(rest)):]
		}
	}
	markers.draw(p.Canvas)
	labelSpots(&labels, &markers, curves)
}

// drawStretch draws the line and the intervals of spots that all exist, and returns their places.
func drawStretch(p panel, l look, spots []spot, how joint) (points []vg.Point) {
	var lows, highs []vg.Point
	for _, s := range spots {
		points, lows, highs = append(points, s.in(p)), append(lows, p.at(s.x.Mean, s.y.Low)), append(highs, p.at(s.x.Mean, s.y.High))
		if how != byBand || len(spots) == 1 {
			s.whiskers(p)
		}
	}
	if how == byBand && !slices.Equal(lows, highs) {
		slices.Reverse(highs)
		p.FillPolygon(l.tint(55).colour, append(lows, highs...))
	}
	if how != unjoined {
		l.line(p.Canvas, points...)
	}
	return points
}

func labelSpots(labels *labeller, markers *crowd, curves []curve) {
	type place struct {
		at    vg.Point
		names []string
	}
	var places []place
	for _, c := range curves {
		first := len(places) // a range of values is that of one curve
		for _, s := range c.spots {
			if !s.exists() || s.label == "" {
				continue
			}
			at := s.in(labels.panel)
			if last := len(places) - 1; last >= first && near(at, places[last].at, markerSize) {
				places[last].names = append(places[last].names, s.label)
			} else {
				places = append(places, place{at, []string{s.label}})
			}
		}
	}
	if len(places) == 0 {
		return
	}
	for _, m := range markers.marks {
		labels.avoid(m.at, markers.reach(m))
	}
	var written []place
	for _, each := range spaced(places) {
		// Several values land on one spot where the key no longer matters.
		label := each.names[0]
		if n := len(each.names); n > 1 {
			label += " to " + each.names[n-1]
		}
		repeated := slices.ContainsFunc(written, func(w place) bool { return slices.Equal(w.names, each.names) && near(w.at, each.at, 2*labelHeight) })
		for ring := 0; ring <= 3 && !repeated; ring++ {
			if labels.place(each.at, markerSize+ringGap*vg.Length(ring), short(label)) {
				written = append(written, each)
				break
			}
		}
	}
}
