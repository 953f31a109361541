package charts

import (
	"image/color"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// smallestFont is the size of the text that --font-size sets. The other text keeps its proportion to it.
const smallestFont vg.Length = 9

var (
	titleStyle   = newStyle(12, stdfont.WeightBold, ink)
	headingStyle = newStyle(10, stdfont.WeightBold, ink)
	labelStyle   = newStyle(10, stdfont.WeightNormal, ink)
	tickStyle    = newStyle(smallestFont, stdfont.WeightNormal, ink)
	noteStyle    = newStyle(smallestFont, stdfont.WeightNormal, grey)
)

var fonts = font.NewCache(font.Collection{
	builtinFace(stdfont.WeightNormal, liberationsansregular.TTF),
	builtinFace(stdfont.WeightBold, liberationsansbold.TTF),
})

func builtinFace(weight stdfont.Weight, ttf []byte) font.Face {
	face, err := opentype.Parse(ttf)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight}, Face: face}
}

func newStyle(size vg.Length, weight stdfont.Weight, colour color.Color) text.Style {
	return text.Style{
		Color:   colour,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
		YAlign:  text.YCenter,
		Handler: typesetter{text.Plain{Fonts: fonts}},
	}
}

func centred(s text.Style) text.Style    { s.XAlign = text.XCenter; return s }
func flushRight(s text.Style) text.Style { s.XAlign = text.XRight; return s }
func upright(s text.Style) text.Style    { s.Rotation = math.Pi / 2; return s }

// typesetter sets one line of users' text. It allows a full square for each
// character that the font lacks, as Chinese needs, and shows control characters
// as escapes, since SVG cannot hold them.
type typesetter struct{ text.Plain }

func (typesetter) Lines(s string) []string { return []string{s} }

func (t typesetter) Box(s string, f font.Font) (w, height, depth vg.Length) {
	face := t.Fonts.Lookup(f, f.Size)
	extents := face.Extents()
	return widthOf(face, plain.Text(s)), extents.Ascent, extents.Descent
}

func widthOf(face font.Face, s string) (w vg.Length) {
	for _, span := range spans(face, s) {
		w += span.width
	}
	return w
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	w, ascent, descent := t.Box(s, style.Font)
	offset := vg.Point{X: w * vg.Length(style.XAlign), Y: (ascent+descent)*vg.Length(style.YAlign) + descent}
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	c.SetColor(style.Color)
	c.FillString(t.Fonts.Lookup(style.Font, style.Font.Size), at.Add(offset), plain.Text(s))
}

// span is a run of characters that a font has, or one that it lacks.
type span struct {
	text    string
	width   vg.Length
	lacking bool
}

func spans(face font.Face, s string) (all []span) {
	for s != "" {
		n := strings.IndexFunc(s, func(r rune) bool { return !has(face, r) })
		if n < 0 {
			n = len(s)
		}
		if n > 0 {
			all, s = append(all, span{text: s[:n], width: face.Width(s[:n])}), s[n:]
			continue
		}
		r, n := utf8.DecodeRuneInString(s)
		if !unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			all = append(all, span{text: s[:n], width: face.Font.Size, lacking: true})
		}
		s = s[n:]
	}
	return all
}

func has(face font.Face, r rune) bool {
	glyph, err := face.Face.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// mostRunes is more than any line has room for.
const mostRunes = 200

// fit cuts the middle out of s until it fits: similar names differ at their ends.
func fit(style text.Style, s string, room vg.Length) string {
	runes := []rune(s)
	if len(runes) <= mostRunes && style.Width(s) <= room {
		return s
	}
	for keep := min(len(runes)-1, mostRunes); keep > 0; keep-- {
		s = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
		if style.Width(s) <= room {
			break
		}
	}
	return s
}

// phrase is a word, or two in brackets, such as "(log scale)".
var phrase = regexp.MustCompile(`\([^\s)]+ [^\s)]+\)\S*|\S+`)

// wrap breaks s into lines between phrases.
func wrap(style text.Style, s string, room vg.Length) (lines []string) {
	for _, word := range phrase.FindAllString(s, -1) {
		if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, pieces(style, word, room)...)
		}
	}
	return lines
}

// pieces breaks a word that is longer than a line, as a text in Chinese is.
func pieces(style text.Style, word string, room vg.Length) []string {
	const mostLines = 3
	all := []string{""}
	for i, r := range word {
		last := &all[len(all)-1]
		switch {
		case *last == "" || style.Width(*last+string(r)) <= room:
			*last += string(r)
		case len(all) == mostLines:
			*last = fit(style, *last+word[i:], room)
			return all
		default:
			all = append(all, string(r))
		}
	}
	return all
}

// drawLines centres some lines on a point.
func drawLines(c draw.Canvas, middle vg.Point, lines []string) {
	for i, line := range lines {
		c.FillText(centred(labelStyle), vg.Point{X: middle.X, Y: middle.Y + lineHeight*(vg.Length(len(lines)-1)/2-vg.Length(i))}, line)
	}
}

// short fits a user's name into a sentence.
func short(name string) string { return fit(labelStyle, name, width/3) }
