package charts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// raster is a PNG canvas on which no character is blank. One that the built-in
// font lacks comes from a font of the machine's, or else shows as its code point.
// An SVG viewer does the same by itself.
type raster struct{ *vgimg.Canvas }

func (r raster) FillString(face font.Face, at vg.Point, s string) {
	for _, span := range spans(face, s) {
		if span.lacking {
			r.fillLacking(face, at, []rune(span.text)[0])
		} else {
			r.Canvas.FillString(face, at, span.text)
		}
		at.X += span.width
	}
}

func (r raster) fillLacking(face font.Face, at vg.Point, char rune) {
	for _, load := range systemFonts() {
		if other := (font.Face{Font: face.Font, Face: load()}); other.Face != nil && has(other, char) {
			r.Canvas.FillString(other, at, string(char))
			return
		}
	}
	code := fmt.Sprintf("%04X", char)
	face.Font.Size *= 0.55
	r.Canvas.FillString(face, vg.Point{X: at.X, Y: at.Y + face.Font.Size*0.8}, code[:len(code)/2])
	r.Canvas.FillString(face, vg.Point{X: at.X, Y: at.Y - face.Font.Size*0.1}, code[len(code)/2:])
}

// wideFonts have Chinese, Japanese or Korean, and come with Linux, macOS or Windows.
var wideFonts = []string{
	"notosanscjk-regular.ttc", "notosanscjksc-regular.otf", "sourcehansans-regular.ttc", "wqy-microhei.ttc",
	"wqy-zenhei.ttc", "droidsansfallbackfull.ttf", "hiragino sans gb.ttc", "arial unicode.ttf",
	"applesdgothicneo.ttc", "msyh.ttc", "simsun.ttc", "yugothr.ttc", "malgun.ttf",
}

// systemFonts finds the wideFonts that are installed. Each is read when it is
// first needed, and is nil if it cannot be.
var systemFonts = sync.OnceValue(func() (fonts []func() *opentype.Font) {
	installed := installedFonts()
	for _, name := range wideFonts {
		i := slices.IndexFunc(installed, func(path string) bool { return strings.EqualFold(filepath.Base(path), name) })
		if i >= 0 {
			fonts = append(fonts, sync.OnceValue(func() *opentype.Font { return readFont(installed[i]) }))
		}
	}
	return fonts
})

func readFont(path string) *opentype.Font {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	collection, err := opentype.ParseCollection(data)
	if err != nil {
		return nil
	}
	first, _ := collection.Font(0)
	return first
}
