// Package fitted is the `fit` of an imported scenario: how its simulation compares with the
// real job, and the other candidates that fit that job as well.
package fitted

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Fit is what an import has found by simulation.
type Fit struct {
	Figures  []Figure
	Unknowns []Unknown
	// Unmeasured are the paths of the rates of sources that lag, where nothing told what arrives.
	Unmeasured []string
	// Shortened is nil if the import has kept the job's checkpoint interval.
	Shortened *Shortening
	Checksums Checksums

	// Corrected are the paths at which the file no longer has the value that the import wrote. Edited
	// says that there are any, or that it has lost a value.
	Corrected []string
	Edited    bool
}

// Shortening is the real job's checkpoint interval, and the one that keeps a run of a fast job quick.
type Shortening struct{ From, To time.Duration }

// Times is how many times shorter the interval is.
func (s Shortening) Times() float64 { return float64(s.From) / float64(s.To) }

// Figure is one of the real job's, beside the same of a run that was watched in the same way.
type Figure struct {
	Kind   Kind
	Vertex string // empty for one of the whole job
	// Noise is the usual difference between two readings of one job.
	Observed, Simulated, Noise float64
}

// Unknown is something that the job did not show, so that the candidates differ in it.
type Unknown struct {
	About string // such as "the storage's speed"
	Ask   string // the reading or the fact that would settle it, as a noun phrase
	Rows  []Row
}

// Row has a path, as --set takes it, and its YAML in each candidate. The first is the scenario itself.
type Row struct {
	Path   string
	Values []string
}

// Null is the value of a candidate that lacks a field.
const Null = "null"

// Candidates counts them, with the scenario itself.
func (f *Fit) Candidates() int {
	if len(f.Unknowns) == 0 {
		return 1
	}
	return len(f.Unknowns[0].Rows[0].Values)
}

// Find gives a figure of the whole job.
func (f *Fit) Find(kind Kind) (Figure, bool) {
	if i := slices.IndexFunc(f.Figures, func(g Figure) bool { return g.Kind == kind && g.Vertex == "" }); i >= 0 {
		return f.Figures[i], true
	}
	return Figure{}, false
}

// Distance is how many times its noise the simulation is off.
func (f Figure) Distance() float64 { return math.Abs(f.Simulated-f.Observed) / max(f.Noise, 1e-9) }

// Off reports whether chance cannot explain the difference.
func (f Figure) Off() bool { return f.Distance() > 3 }

// Name is the figure in words.
func (f Figure) Name() string {
	if f.Vertex == "" {
		return kinds[f.Kind].name
	}
	return f.Vertex + ", " + kinds[f.Kind].name
}

// Quality is a fit in a word.
type Quality string

// The qualities.
const (
	Fits      Quality = "fits"
	Misfits   Quality = "does not fit"
	Unchecked Quality = "unchecked" // no checkpoint was compared, or a rate is unmeasured
)

// Quality goes by the figures that predictions are made of.
func (f *Fit) Quality() Quality {
	_, timed := f.Find(Duration)
	_, expires := f.Find(Expired)
	switch {
	case slices.ContainsFunc(f.Figures, Figure.Off):
		return Misfits
	case !timed && !expires, len(f.Unmeasured) > 0:
		return Unchecked
	}
	return Fits
}

// Sentence says how far the scenario can be trusted.
func (f *Fit) Sentence() string {
	contrast := func(g Figure) string {
		return fmt.Sprintf("%s observed, %s simulated", g.Kind.Spell(g.Observed), g.Kind.Spell(g.Simulated))
	}
	var text string
	switch took, timed := f.Find(Duration); {
	case f.Quality() == Misfits:
		var off []string
		for _, g := range f.Figures {
			if g.Off() && len(off) < 3 {
				off = append(off, g.Name()+": "+contrast(g))
			}
		}
		text = "The scenario does NOT fit the real job (" + strings.Join(off, "; ") + "), so do not rely on its predictions."
	case len(f.Unmeasured) > 0:
		text = "The scenario does NOT tell whether the job keeps up, as a source lags and what arrives was not measured: import with --sample 30s, or set " + words.SomeOf(f.Unmeasured) + "."
	case f.Quality() == Unchecked:
		text = "The scenario is NOT checked against any checkpoint of the real job."
	case timed:
		text = "The scenario fits the real job (checkpoint duration: " + contrast(took) + ")."
	default:
		text = "The scenario fits the real job in that checkpoints expire. How long they would take is not checked."
	}
	if s := f.Shortened; s != nil {
		text += fmt.Sprintf(" The import shortened the job's checkpoint interval of %s to %s; at that one, a recovery is quicker than on Flink.", units.Duration(s.From), units.Duration(s.To))
	}
	if f.Edited {
		text += " That was before you changed " + cmp.Or(words.SomeOf(f.Corrected), "this file") + "; to fit the rest again, import the job with `--keep` and this file."
	}
	return text
}

// Table has the figures, or is empty.
func (f *Fit) Table() string {
	if len(f.Figures) == 0 {
		return ""
	}
	table := layout.New(layout.Left("Figure"), layout.Right("Observed"), layout.Right("Simulated"), layout.Left(""))
	for _, g := range f.Figures {
		table.Row(g.Name(), g.Kind.Spell(g.Observed), g.Kind.Spell(g.Simulated), map[bool]string{true: "differs"}[g.Off()])
	}
	return table.String()
}
