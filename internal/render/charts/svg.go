package charts

import (
	"bytes"
	"fmt"
	"html"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// SVG returns an <svg> element, which serves as a file and inside an HTML page.
func (c Chart) SVG() []byte {
	p := c.page()
	canvas := &vector{Canvas: vgsvg.New(p.room.X, p.room.Y)}
	c.draw(draw.New(canvas))
	var b bytes.Buffer
	_, _ = canvas.WriteTo(&b) // to memory

	_, svg, _ := bytes.Cut(b.Bytes(), []byte("-->\n")) // the prolog ends with a comment
	if p.zoom != 1 {                                   // the viewBox stays, so the drawing is enlarged
		_, rest, _ := bytes.Cut(svg, []byte("viewBox"))
		svg = fmt.Appendf(nil, `<svg width="%.5gpt" height="%.5gpt" viewBox%s`, p.paper().X.Points(), p.paper().Y.Points(), rest)
	}
	svg = bytes.Replace(svg, []byte(">"), []byte(` role="img"><title>`+html.EscapeString(plain.Text(c.Title))+"</title>"), 1)
	// Few machines have Liberation Sans; Arial and Helvetica have its widths.
	const family = `style="font-family:Liberation Sans`
	svg = bytes.ReplaceAll(svg, []byte(family), []byte(family+",Arial,Helvetica,sans-serif"))
	return canvas.holdWidths(svg)
}

// vector is an SVG canvas that notes the room that each text was given.
type vector struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (v *vector) FillString(face font.Face, at vg.Point, s string) {
	v.widths = append(v.widths, widthOf(face, s))
	v.Canvas.FillString(face, at, s)
}

// holdWidths keeps each text in its room, where a viewer falls back on a wider font.
func (v *vector) holdWidths(svg []byte) []byte {
	pieces := bytes.Split(svg, []byte("<text "))
	held := bytes.Clone(pieces[0])
	for i, w := range v.widths {
		held = fmt.Appendf(held, `<text textLength="%.1f" lengthAdjust="spacingAndGlyphs" %s`, w.Points(), pieces[i+1])
	}
	return held
}
