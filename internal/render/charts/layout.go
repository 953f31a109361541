package charts

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Layout is what a user may choose about charts, as for a slide. In the zero
// Layout, each chart chooses for itself.
type Layout struct {
	Size Size
	// Title, if not nil, replaces each chart's own title.
	Title *string
	// X is the scale of a sweep's key and of a trade-off's size, and Y that of the
	// figure. Time, checkpoint IDs and bars are always linear.
	X, Y Scale
}

// finish gives charts the layout's size and title. A picture is shown without its
// table, so each one says if its runs were reduced.
func (l Layout) finish(all []Chart, reductionNote string) []Chart {
	for i := range all {
		c := &all[i]
		if reductionNote != "" {
			c.Subtitle += " From reduced runs."
		}
		if c.size = l.Size; l.Title != nil {
			// Some charts differ only in their titles, so that text stays, in small print.
			c.Title, c.Subtitle = *l.Title, strings.TrimSpace(c.Title+". "+c.Subtitle)
		}
	}
	return all
}

// simulated keeps the charts of an imported job from passing for the real job's.
func simulated(imported bool, all []Chart) []Chart {
	for i := range all {
		if imported {
			all[i].Subtitle = strings.TrimSpace("Simulated. " + all[i].Subtitle)
		}
	}
	return all
}

// Scale is how an axis spreads its values.
type Scale int

// The scales.
const (
	Auto Scale = iota
	Linear
	Log
)

// ParseScale reads auto, linear or log.
func ParseScale(text string) (Scale, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "auto":
		return Auto, nil
	case "linear", "lin":
		return Linear, nil
	case "log", "logarithmic":
		return Log, nil
	}
	return Auto, fmt.Errorf("there is no scale %s; use auto, linear or log", units.Quote(text))
}

// or settles Auto.
func (s Scale) or(log bool) Scale {
	switch {
	case s != Auto:
		return s
	case log:
		return Log
	}
	return Linear
}

// Size is a picture's size. The zero Size leaves it to the chart.
type Size struct {
	width, height int     // of the PNG, in pixels
	perInch       float64 // pixels to an inch of the SVG
}

const fewestPixels, mostPixels = 200, 8000

var sizeShape = regexp.MustCompile(`^(\d+(?:[.,]\d+)?) ?(px|in|cm|mm|) ?[x×*] ?(\d+(?:[.,]\d+)?) ?(px|in|cm|mm|)$`)

// ParseSize reads slide, 1280x720, 10x5in or 24cm x 12cm.
func ParseSize(text string) (Size, error) {
	spelt := strings.ToLower(strings.TrimSpace(text))
	if spelt == "slide" {
		spelt = "1920x1080"
	}
	parts := sizeShape.FindStringSubmatch(spelt)
	if parts == nil || parts[2] != "" && parts[2] != parts[4] {
		return Size{}, fmt.Errorf("%s is not a size; write slide, or WIDTHxHEIGHT in px, in, cm or mm, such as 1280x720 or 24x12cm", units.Quote(text))
	}
	const cssPixelsPerInch = 96
	size, pixels := Size{perInch: cssPixelsPerInch}, 1.0
	if inches, physical := map[string]float64{"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4}[parts[4]]; physical {
		size.perInch, pixels = dpi, dpi*inches
	}
	side := func(number string) float64 {
		x, _ := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64) // sizeShape has checked it
		return math.Round(x * pixels)
	}
	w, h := side(parts[1]), side(parts[3])
	if min(w, h) < fewestPixels || max(w, h) > mostPixels {
		return Size{}, fmt.Errorf("%s is %.0f by %.0f pixels, and each side must be from %d to %d; a number with no unit is in pixels",
			units.Quote(text), w, h, fewestPixels, mostPixels)
	}
	size.width, size.height = int(w), int(h)
	return size, nil
}

// page is the room that a chart is drawn in, and the picture that is made of it.
type page struct {
	Size
	room vg.Point
	dpi  int // pixels to an inch of the room
}

// pageFor enlarges a chart, text and all, until it meets a side of the picture.
// The chart then stretches to fill the picture the other way.
func (s Size) pageFor(natural vg.Point) page {
	if s == (Size{}) {
		return page{Size{int(natural.X.Dots(dpi) + 0.5), int(natural.Y.Dots(dpi) + 0.5), dpi}, natural, dpi}
	}
	dots := max(1, int(min(float64(s.width)/natural.X.Dots(1), float64(s.height)/natural.Y.Dots(1))))
	return page{s, vg.Point{X: vg.Length(s.width), Y: vg.Length(s.height)}.Scale(vg.Inch / vg.Length(dots)), dots}
}
