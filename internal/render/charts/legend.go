package charts

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// key is one entry of a legend.
type key struct {
	label string
	// sample draws about a point; nil leaves the label alone.
	sample func(draw.Canvas, vg.Point)
}

const (
	sampleWidth vg.Length = 24
	keyGap      vg.Length = 9
	keyHeight   vg.Length = 14
	mostKeys              = 24
)

func (k key) indent() vg.Length {
	if k.sample == nil {
		return 0
	}
	return sampleWidth
}

// variantKeys shows each variant's marker, on its line if the chart has lines.
func variantKeys(variants []string, lines bool) []key {
	return seriesKeys(variants, looksOf(variants), lines)
}

func seriesKeys(names []string, looks []look, lines bool) (keys []key) {
	for i, l := range looks[:min(len(looks), mostKeys)] {
		keys = append(keys, key{short(names[i]), func(c draw.Canvas, at vg.Point) {
			if lines {
				half := vg.Point{X: sampleWidth/2 - 2}
				l.line(c, at.Sub(half), at.Add(half))
			}
			l.marker(c, at, markerSize)
		}})
	}
	if more := len(names) - mostKeys; more > 0 {
		keys = append(keys, key{label: fmt.Sprintf("and %d more", more)})
	}
	return keys
}

// partsKey comes before series whose names have several parts, and says what those are.
func partsKey(parts []string) []key {
	if len(parts) == 1 {
		return nil
	}
	return []key{{label: strings.Join(parts, "; ") + ":"}}
}

func swatchKey(label string, colour color.Color) key {
	return key{label, func(c draw.Canvas, at vg.Point) {
		half := vg.Point{X: 8, Y: 3.5}
		box(c, colour, at.Sub(half), at.Add(half))
	}}
}

func markKey(label string, mark func(draw.Canvas, color.Color, vg.Point)) key {
	return key{label, func(c draw.Canvas, at vg.Point) { mark(c, ink, at) }}
}

// placeKeys flows the keys into rows, and gives each one's offset from the top left.
func placeKeys(keys []key, room vg.Length) []vg.Point {
	places := make([]vg.Point, len(keys))
	at := vg.Point{Y: -keyHeight/2 - 2}
	for i, k := range keys {
		w := k.indent() + labelStyle.Width(k.label)
		if at.X > 0 && at.X+w > room {
			at = vg.Point{Y: at.Y - keyHeight}
		}
		places[i] = at
		at.X += w + keyGap
	}
	return places
}

func legendHeight(keys []key, room vg.Length) vg.Length {
	if len(keys) == 0 {
		return 0
	}
	return keyHeight/2 - placeKeys(keys, room)[len(keys)-1].Y
}

func drawLegend(c draw.Canvas, topLeft vg.Point, keys []key, room vg.Length) {
	for i, place := range placeKeys(keys, room) {
		at := topLeft.Add(place)
		if keys[i].sample != nil {
			keys[i].sample(c, vg.Point{X: at.X + sampleWidth/2 - 2, Y: at.Y})
		}
		c.FillText(labelStyle, vg.Point{X: at.X + keys[i].indent(), Y: at.Y}, fit(labelStyle, keys[i].label, room-keys[i].indent()))
	}
}
