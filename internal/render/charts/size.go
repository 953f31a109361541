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

// Size is a picture's size. The zero Size leaves it to the chart.
type Size struct {
	width, height int     // of the PNG, in pixels; a height of 0 is left to the chart
	perInch       float64 // pixels to an inch of the SVG and the PDF
}

// Pixels to an inch.
const (
	screenDPI = 96 // as CSS has it
	paperDPI  = 200
	columnDPI = 400 // for a picture under columnInches wide, since journals ask for 300 or more
)

const (
	columnInches             = 5
	fewestPixels, mostPixels = 200, 8000
)

var (
	namedSizes = map[string]string{"slide": "1920x1080", "column": "3.5in"}
	sizeShape  = regexp.MustCompile(`^(\d+(?:[.,]\d+)?) ?(px|in|cm|mm|pt|)(?: ?[x×*] ?(\d+(?:[.,]\d+)?) ?(px|in|cm|mm|pt|))?$`)
	inches     = map[string]float64{"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1.0 / 72}
)

// ParseSize reads slide, column, a width such as 3.5in, or both sides: 1280x720, 10x5in or 24cm x 12cm.
func ParseSize(text string) (Size, error) {
	spelt := strings.ToLower(strings.TrimSpace(text))
	if named, ok := namedSizes[spelt]; ok {
		spelt = named
	}
	parts := sizeShape.FindStringSubmatch(spelt)
	if parts == nil || parts[2] != "" && parts[3] != "" && parts[2] != parts[4] {
		return Size{}, fmt.Errorf("%s is not a size; write slide, column, WIDTH or WIDTHxHEIGHT in px, in, cm, mm or pt, such as 3.5in or 1280x720", units.Quote(text))
	}
	sides := []float64{decimal(parts[1])}
	unit := parts[2]
	if parts[3] != "" {
		sides, unit = append(sides, decimal(parts[3])), parts[4]
	}
	perInch, pixels := float64(screenDPI), 1.0
	if each, physical := inches[unit]; physical {
		if perInch = paperDPI; sides[0]*each < columnInches {
			perInch = columnDPI
		}
		pixels = perInch * each
	}
	var whole [2]int
	for i, side := range sides {
		side = math.Round(side * pixels)
		if side < fewestPixels || side > mostPixels {
			return Size{}, fmt.Errorf("%s has a side of %.0f pixels, and each must be from %d to %d; a number with no unit is in pixels",
				units.Quote(text), side, fewestPixels, mostPixels)
		}
		whole[i] = int(side)
	}
	return Size{whole[0], whole[1], perInch}, nil
}

// decimal reads a number whose shape has been checked.
func decimal(number string) float64 {
	x, _ := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	return x
}

var fontShape = regexp.MustCompile(`^(\d+(?:[.,]\d+)?) ?(?:pt)?$`)

// ParseFontSize reads 8 or 8pt.
func ParseFontSize(text string) (vg.Length, error) {
	const least, most = 4, 72
	if parts := fontShape.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); parts != nil {
		if points := decimal(parts[1]); points >= least && points <= most {
			return vg.Points(points), nil
		}
	}
	return 0, fmt.Errorf("%s is not a font size; write points from %d to %d, such as 8pt", units.Quote(text), least, most)
}

// paper is the picture's size in points. A side that is left to the chart is 0.
func (s Size) paper() vg.Point {
	if s.perInch == 0 {
		return vg.Point{}
	}
	side := func(pixels int) vg.Length { return vg.Inch * vg.Length(pixels) / vg.Length(s.perInch) }
	return vg.Point{X: side(s.width), Y: side(s.height)}
}
