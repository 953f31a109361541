package charts

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
)

const (
	// legibleFont is the smallest text that a picture gets unless asked. Journals ask for about 7 points.
	legibleFont vg.Length = 7.2
	// narrowest is the least width in which a chart can be laid out.
	narrowest vg.Length = 180
	// lowestPlot is the least height of an elastic body, as a share of its usual one.
	lowestPlot = 0.45
	// phoneWidth shows a chart's text at its usual size on a screen of 390 pixels.
	phoneWidth vg.Length = 290
)

// frame is the part of a [Layout] that a chart needs to draw itself. If a chart held the whole Layout,
// the linker would keep all its methods, and so every kind of chart, in the workbench's download.
type frame struct {
	size Size
	font vg.Length
	bare bool
}

func (l Layout) frame() frame { return frame{l.Size, l.FontSize, l.Bare} }

// margin is around a drawing that is so wide. A narrow one has no room to spare, and a paper adds its own.
func (f frame) margin(room vg.Length) vg.Length {
	if f.bare || room < 0.75*width {
		return 4
	}
	return 12
}

// page is the room that a chart is drawn in, and how much that drawing is enlarged.
type page struct {
	room vg.Point
	zoom vg.Length
}

// paper is the picture's size.
func (p page) paper() vg.Point { return p.room.Scale(p.zoom) }

// zoom enlarges a drawing of its natural size, text and all, until it meets a side of the picture. Where
// that would make the text too small to print, the text keeps its size, and the chart has less room.
func (f frame) zoom(natural vg.Point) vg.Length {
	paper := f.size.paper()
	paper.X = cmp.Or(paper.X, natural.X)
	zoom := paper.X / natural.X
	if paper.Y > 0 {
		zoom = min(zoom, paper.Y/natural.Y)
	}
	switch onScreen := f.size.perInch == screenDPI && paper.Y > 0; {
	case f.font > 0:
		zoom = f.font / smallestFont
	case !onScreen:
		zoom = max(zoom, legibleFont/smallestFont)
	}
	return min(zoom, paper.X/narrowest)
}

// leastRoom is the width that a chart of the usual width has to draw in. One that is tall may get more.
func (l Layout) leastRoom() vg.Length {
	return cmp.Or(l.Size.paper().X, width) / l.frame().zoom(vg.Point{X: width, Y: 1})
}

// CheckFont refuses a font size that leaves a chart too little room.
func (l Layout) CheckFont() error {
	most := cmp.Or(l.Size.paper().X, width) / narrowest * smallestFont
	if l.FontSize > most {
		return fmt.Errorf("a plot of this width has room for text of up to %g pt; give a smaller --font-size, or a wider --size", math.Floor(most.Points()*10)/10)
	}
	return nil
}

// page fills the picture. If its height is too low for the chart's text, the page is taller.
func (c Chart) page() page {
	natural := width + c.wider
	paper, zoom := c.size.paper(), c.zoom(vg.Point{X: natural, Y: c.outerHeight(natural) + c.height})
	room := cmp.Or(paper.X, natural) / zoom
	body := c.height
	switch {
	case c.elastic && paper.Y > 0:
		body *= lowestPlot
	case c.elastic: // a narrower plot is lower too, though not in proportion, as its axes take the same room
		body *= min(1, (1+room/width)/2)
	}
	return page{vg.Point{X: room, Y: max(paper.Y/zoom, c.outerHeight(room)+body)}, zoom}
}

// Narrow is the chart laid out for a phone.
func (c Chart) Narrow() Chart {
	c.wider = phoneWidth - width
	return c
}
