//go:build !js

// The workbench needs only SVG. What writes PNG and PDF is left out of its build, to keep its download small.

package charts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Format is a kind of picture, named by its files' extension.
type Format string

// The formats.
const (
	PDF Format = ".pdf"
	SVG Format = ".svg"
	PNG Format = ".png"
)

var formats = []Format{PDF, SVG, PNG}

// FormatOf is false for a path that is not that of a picture.
func FormatOf(path string) (Format, bool) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	return format, slices.Contains(formats, format)
}

// WriteFile writes a picture in the format that its name says. A PDF has all the charts, and another file the first.
func WriteFile(path string, charts ...Chart) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		switch format, _ := FormatOf(path); format {
		case PDF:
			return WritePDF(w, charts...)
		case PNG:
			return charts[0].WritePNG(w)
		}
		_, err := w.Write(charts[0].SVG())
		return err
	})
}

// Write puts each chart's data in dir and, unless it is all zero, a picture in each format.
func Write(ctx context.Context, dir string, charts []Chart) error {
	return batch.Each(ctx, len(charts), runtime.GOMAXPROCS(0),
		func(_ context.Context, i int) (struct{}, error) {
			return struct{}{}, charts[i].write(filepath.Join(dir, charts[i].Name))
		},
		func(int, struct{}) error { return nil })
}

func (c Chart) write(stem string) error {
	for _, format := range formats {
		if !c.AllZero {
			if err := WriteFile(stem+string(format), c); err != nil {
				return err
			}
		} else if err := os.Remove(stem + string(format)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err // an earlier run's picture would pass for this one's
		}
	}
	return atomicfile.Write(stem+".csv", c.WriteCSV)
}

// Warnings say where the chart's pictures are not as they were asked for.
func (c Chart) Warnings(format Format) (all []string) {
	p := c.page()
	if asked := c.size.paper().Y; asked > 0 && p.paper().Y > asked+0.5 {
		all = append(all, fmt.Sprintf("%s is %s taller than --size, so that its text fits; --bare or a smaller --font-size saves room",
			c.Name, units.PercentTo(float64(p.paper().Y/asked-1), 2)))
	}
	if font := p.zoom * smallestFont; c.size.perInch > screenDPI && c.font == 0 && font < 7 {
		all = append(all, fmt.Sprintf("at this width, the smallest text has only %.1f pt", font.Points()))
	}
	if format == SVG {
		return all
	}
	var drawn recorder.Canvas
	c.draw(draw.Canvas{Canvas: &drawn, Rectangle: vg.Rectangle{Max: p.room}})
	for _, action := range drawn.Actions {
		if text, ok := action.(*recorder.FillString); ok && strings.ContainsFunc(text.String, func(r rune) bool { return !drawable(r) }) {
			return append(all, "no font was found for some characters, so a PDF or a PNG shows their code points; "+
				"for Chinese, Japanese or Korean, install Noto Sans CJK, or else use the SVG")
		}
	}
	return all
}
