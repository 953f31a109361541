//go:build !js

package charts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flopp/go-findfont"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// lettered is a canvas on which no character is blank. One that the built-in
// font lacks is drawn as its outline in a font of the machine's, or else shows as
// its code point. An SVG viewer does the same by itself.
type lettered struct{ vg.Canvas }

func (l lettered) FillString(face font.Face, at vg.Point, s string) {
	for _, span := range spans(face, s) {
		if span.lacking {
			l.fillLacking(face, at, []rune(span.text)[0])
		} else {
			l.Canvas.FillString(face, at, span.text)
		}
		at.X += span.width
	}
}

func (l lettered) fillLacking(face font.Face, at vg.Point, char rune) {
	if pdf, ok := l.Canvas.(*pdfCanvas); ok {
		defer pdf.standFor(char, face, at)()
	}
	for _, load := range systemFonts() {
		if path, ok := glyphOutline(load(), char, face.Font.Size, at); ok {
			l.Fill(path)
			return
		}
	}
	code := fmt.Sprintf("%04X", char)
	face.Font.Size *= 0.55
	l.Canvas.FillString(face, vg.Point{X: at.X, Y: at.Y + face.Font.Size*0.8}, code[:len(code)/2])
	l.Canvas.FillString(face, vg.Point{X: at.X, Y: at.Y - face.Font.Size*0.1}, code[len(code)/2:])
}

// glyphOutline is a character's shape, with the start of its baseline at a point. It is false if the font lacks it.
func glyphOutline(f *opentype.Font, char rune, size vg.Length, at vg.Point) (path vg.Path, ok bool) {
	if f == nil || !has(font.Face{Face: f}, char) {
		return nil, false
	}
	const em = 1000
	glyph, _ := f.GlyphIndex(nil, char)
	segments, err := f.LoadGlyph(nil, glyph, fixed.I(em), nil)
	for i, s := range segments {
		var p [3]vg.Point
		for n, arg := range s.Args {
			p[n] = at.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(size / vg.Length(fixed.I(em))))
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			if i > 0 {
				path.Close()
			}
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo: // as a cubic curve, the only kind that PDF has
			from := path[len(path)-1].Pos
			path.CubeTo(from.Add(p[0].Sub(from).Scale(2.0/3)), p[1].Add(p[0].Sub(p[1]).Scale(2.0/3)), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
	return path, err == nil
}

// drawable reports whether a character is in the built-in font, or in one of the machine's.
func drawable(char rune) bool {
	spans := spans(fonts.Lookup(labelStyle.Font, labelStyle.Font.Size), string(char))
	return len(spans) == 0 || !spans[0].lacking || slices.ContainsFunc(systemFonts(), func(load func() *opentype.Font) bool {
		_, ok := glyphOutline(load(), char, 1, vg.Point{})
		return ok
	})
}

// wideFonts have Chinese, Japanese or Korean, and come with Linux, macOS or Windows.
var wideFonts = []string{
	"notosanscjk-regular.ttc", "notosanscjksc-regular.otf", "sourcehansans-regular.ttc",
	"wqy-zenhei.ttc", "droidsansfallbackfull.ttf", "hiragino sans gb.ttc", "arial unicode.ttf",
	"applesdgothicneo.ttc", "msyh.ttc", "simsun.ttc", "yugothr.ttc", "malgun.ttf",
}

// systemFonts finds the wideFonts that are installed. Each is read when it is
// first needed, and is nil if it cannot be.
var systemFonts = sync.OnceValue(func() (fonts []func() *opentype.Font) {
	installed := findfont.List()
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
