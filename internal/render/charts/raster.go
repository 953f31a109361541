//go:build !js

package charts

import (
	"cmp"
	"image"
	"image/png"
	"io"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// WritePNG writes the chart as a picture.
func (c Chart) WritePNG(w io.Writer) error {
	p, perInch := c.page(), cmp.Or(c.size.perInch, paperDPI)
	bounds := image.Rect(0, 0, int(math.Round(p.paper().X.Dots(perInch))), int(math.Round(p.paper().Y.Dots(perInch))))
	// The canvas takes a whole number of pixels to an inch, so the drawing may leave a thin white edge.
	canvas := vgimg.NewWith(vgimg.UseImage(image.NewRGBA(bounds)), vgimg.UseDPI(max(1, int(perInch*float64(p.zoom)+1e-6))))
	c.draw(draw.Canvas{Canvas: lettered{canvas}, Rectangle: vg.Rectangle{Max: p.room}})
	return png.Encode(w, canvas.Image())
}
