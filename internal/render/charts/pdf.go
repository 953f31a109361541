//go:build !js

package charts

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"time"
	"unicode/utf16"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	stdfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// WritePDF writes a page for each chart, with the fonts embedded. The same charts give the same bytes.
func WritePDF(w io.Writer, charts ...Chart) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt"})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCreator("ckptsim", false)
	canvas := &pdfCanvas{doc: doc, embedded: map[string]bool{}}
	for _, c := range charts {
		p := c.page()
		canvas.height, canvas.zoom = p.paper().Y.Points(), p.zoom
		doc.AddPageFormat("P", fpdf.SizeType{Wd: p.paper().X.Points(), Ht: canvas.height})
		doc.SetLineCapStyle("butt")
		doc.SetLineJoinStyle("round")
		canvas.Push()
		c.draw(draw.Canvas{Canvas: lettered{canvas}, Rectangle: vg.Rectangle{Max: p.room}})
		canvas.Pop()
	}
	return doc.Output(w)
}

// pdfCanvas draws on a PDF's current page. Package vgpdf has such a canvas too, but it
// writes only Western European letters, and stamps each file with the time.
type pdfCanvas struct {
	doc      *fpdf.Fpdf
	height   float64 // of the page
	zoom     vg.Length
	embedded map[string]bool
}

func (c *pdfCanvas) points(l vg.Length) float64 { return (l * c.zoom).Points() }

// place is a point as fpdf takes it, from the top left.
func (c *pdfCanvas) place(p vg.Point) (x, y float64) { return c.points(p.X), c.height - c.points(p.Y) }

func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(c.points(w)) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var dashes []float64
	for _, dash := range pattern {
		dashes = append(dashes, c.points(dash))
	}
	c.doc.SetDashPattern(dashes, c.points(offset))
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	plain := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/255, "Normal")
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(p vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: c.points(p.X), F: c.points(p.Y)})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }
func (c *pdfCanvas) Push()              { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()               { c.doc.TransformEnd() }
func (c *pdfCanvas) Stroke(p vg.Path)   { c.path(p, "D") }
func (c *pdfCanvas) Fill(p vg.Path)     { c.path(p, "F") }

func (c *pdfCanvas) path(path vg.Path, style string) {
	const degrees = 180 / math.Pi
	for _, part := range path {
		switch x, y := c.place(part.Pos); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			c.doc.ArcTo(x, y, c.points(part.Radius), c.points(part.Radius), 0, part.Start*degrees, (part.Start+part.Angle)*degrees)
		case vg.CurveComp:
			x0, y0 := c.place(part.Control[0])
			x1, y1 := c.place(part.Control[1])
			c.doc.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
	}
	if len(path) > 0 {
		c.doc.DrawPath(style)
	}
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	style, ttf := "", liberationsansregular.TTF
	if face.Font.Weight == stdfont.WeightBold {
		style, ttf = "B", liberationsansbold.TTF
	}
	if !c.embedded[style] {
		c.embedded[style] = true
		c.doc.AddUTF8FontFromBytes("LiberationSans", style, bytes.Clone(ttf)) // fpdf writes into these bytes
	}
	c.doc.SetFont("LiberationSans", style, c.points(face.Font.Size))
	x, y := c.place(at)
	c.doc.Text(x, y, s)
}

// standFor says that what is drawn until end is called is a character, so that it can be searched for and copied.
func (c *pdfCanvas) standFor(char rune, face font.Face, at vg.Point) (end func()) {
	text := "FEFF"
	for _, half := range utf16.AppendRune(nil, char) {
		text += fmt.Sprintf("%04X", half)
	}
	c.doc.RawWriteStr("/Span <</ActualText <" + text + ">>> BDC")
	c.FillString(face, at, "\u2003") // a space as wide as the character gives the text its place
	return func() { c.doc.RawWriteStr("EMC") }
}

// DrawImage is part of [vg.Canvas].
func (*pdfCanvas) DrawImage(vg.Rectangle, image.Image) { panic("no chart has an image") }
