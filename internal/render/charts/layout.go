package charts

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Layout is what a user may choose about charts, as for a slide or a paper. In the zero
// Layout, each chart chooses for itself.
type Layout struct {
	Size Size
	// FontSize is that of the smallest text.
	FontSize vg.Length
	// Bare leaves the title and the small print out, for a figure that gets a caption.
	Bare bool
	// Title, if not nil, replaces each chart's own title.
	Title *string
	// X and Y are the scales of the axes. Time, checkpoint IDs and bars are always linear.
	X, Y Scale
	// XColumn and YColumn, if either is given, ask for a plot of these columns of the command's CSV.
	XColumn, YColumn string
}

// finish gives charts the layout. A picture is shown without its
// table, so each one says if its runs were reduced.
func (l Layout) finish(all []Chart, reductionNote string) []Chart {
	for i := range all {
		c := &all[i]
		if reductionNote != "" {
			c.Subtitle += " From reduced runs."
		}
		if c.frame = l.frame(); l.Title != nil {
			// Some charts differ only in their titles, so that text stays, in small print.
			c.Title, c.Subtitle = *l.Title, c.Caption()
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

// ScaleNames returns the scales' names, in the order of their values.
func ScaleNames() []string { return []string{"auto", "linear", "log"} }

// ParseScale reads one of [ScaleNames].
func ParseScale(text string) (Scale, error) {
	if i := slices.Index(ScaleNames(), strings.ToLower(strings.TrimSpace(text))); i >= 0 {
		return Scale(i), nil
	}
	return Auto, fmt.Errorf("there is no scale %s; use %s", units.Quote(text), suggest.Or(ScaleNames()))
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
