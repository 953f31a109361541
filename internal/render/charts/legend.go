package charts

import (
	"fmt"
	"image/color"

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
	keyGap      vg.Length = 12
	keyHeight   vg.Length = 15
	mostKeys              = 24
)

// variantKeys shows each variant's marker, on its line if the chart has lines.
func variantKeys(variants []string, lines bool) (keys []key) {
	for i, l := range looksOf(variants)[:min(len(variants), mostKeys)] {
		keys = append(keys, key{short(variants[i]), func(c draw.Canvas, at vg.Point) {
			if lines {
				half := vg.Point{X: sampleWidth/2 - 2}
				l.line(c, at.Sub(half), at.Add(half))
			}
			l.marker(c, at, markerSize)
		}})
	}
	if more := len(variants) - mostKeys; more > 0 {
		keys = append(keys, key{label: fmt.Sprintf("and %d more", more)})
	}
	return keys
}

func swatchKey(label string, colour color.Color) key {
	return key{label, func(c draw.Canvas, at vg.Point) {
		half := vg.Point{X: 8, Y: 3.5}
		fill(c, colour, at.Sub(half), at.Add(half))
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
		w := sampleWidth + labelStyle.Width(k.label)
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
		c.FillText(labelStyle, vg.Point{X: at.X + sampleWidth, Y: at.Y}, keys[i].label)
	}
}
