// Package sketch is a scenario in the making: values by their paths, each with a mark that says
// how well it is known.
package sketch

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/guesses"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Place is a mapping of the scenario, as the start of a path.
type Place string

// The places beside a vertex and an input.
const (
	Top     Place = ""
	Cluster Place = "cluster."
	Config  Place = "config."
)

// Path is a field of a place, such as window.cost.
type Path struct {
	Place
	Key string
}

// String is the path as --set takes it.
func (p Path) String() string { return strings.TrimPrefix(string(p.Place), string(Config)) + p.Key }

// Value is YAML on one line.
type Value struct {
	Text string
	Mark Mark
}

// Values are some of a scenario's.
type Values map[Path]Value

// Set replaces a value.
func (v Values) Set(at Place, key, text string, mark Mark) { v[Path{at, key}] = Value{text, mark} }

// Unset hides any value that these are laid over.
func (v Values) Unset(at Place, key string) { v.Set(at, key, fitted.Null, "") }

// Paths are in the order of the alphabet.
func (v Values) Paths() []string {
	return slices.Sorted(slices.Values(num.Map(slices.Collect(maps.Keys(v)), Path.String)))
}

// Has reports whether a field is set.
func (v Values) Has(at Place, key string) bool { return v[Path{at, key}].Mark != "" }

// Sketch is a whole scenario.
type Sketch struct {
	Name, Description string
	Notes             []string
	Vertices          []Vertex
	Values            Values
	// Stated are the user's corrections, which win over all else.
	Stated Values
	// More is the top-level fields that the user has added, as YAML.
	More string
}

// Vertex has the places of a vertex and of its inputs.
type Vertex struct {
	Place
	Name, Label string
	Inputs      []Input
}

// Input is named by its number where two come from one vertex.
type Input struct {
	Place
	From string
}

// States reports whether the user has stated a value, or removed the mapping that holds it.
func (s Sketch) States(path Path) bool {
	group, _, _ := strings.Cut(path.Key, ".")
	return s.Stated.Has(path.Place, path.Key) || s.Stated.Has(path.Place, group)
}

// With gives the sketch with more values.
func (s Sketch) With(more Values) Sketch {
	s.Values = maps.Clone(s.Values)
	maps.Copy(s.Values, more)
	maps.DeleteFunc(s.Values, func(path Path, _ Value) bool { return s.States(path) })
	maps.Copy(s.Values, s.Stated)
	return s
}

// Load reads the scenario back from its text, so that what is simulated is what the user gets.
func (s Sketch) Load() (loader.Variant, error) {
	loaded, err := loader.Load(loader.File{Name: "scenario", Data: s.Text()}, loader.Options{})
	if err != nil {
		return loader.Variant{}, err
	}
	return loaded.Variants[0], nil
}

// Mark is the comment on a value.
type Mark string

const stated = "stated"

// The marks take the reason, which may be empty.
var (
	Measured = marker("measured")
	Fitted   = marker("fitted")
	Guessed  = marker(guesses.Mark)
	Unknown  = marker(guesses.Unknown)
	Default  = marker("default")
)

func marker(kind Mark) func(format string, args ...any) Mark {
	return func(format string, args ...any) Mark {
		return num.Pick(format == "", kind, kind+": "+Mark(fmt.Sprintf(format, args...)))
	}
}

// Number spells x with so many digits.
func Number(x float64, digits int) string {
	return strconv.FormatFloat(units.Round(x, digits), 'f', -1, 64)
}

// Count spells a whole number from 1. This and the others keep the three digits that a measurement deserves.
func Count(x float64) string { return Number(math.Round(num.Clamp(x, 1, 1e15)), 3) }

// Rate spells records a second.
func Rate(r float64) string { return num.Pick(math.IsInf(r, 1), "unlimited", Number(min(r, 1e12), 4)) }

// Duration spells a time of up to a day.
func Duration(s num.Seconds) string {
	return inUnit(float64(num.ToDuration(num.Clamp(s, 0, 24*60*60))), 1000, "ns", "us", "ms", "s")
}

// Cost spells a time that may not be 0.
func Cost(s num.Seconds) string { return Duration(max(s, 1e-9)) }

// Size spells bytes.
func Size(bytes float64) string {
	return inUnit(math.Round(num.Clamp(bytes, 0, 1<<49)), 1024, "b", "kb", "mb", "gb", "tb")
}

// Bandwidth spells bytes a second.
func Bandwidth(b float64) string { return Size(num.Clamp(b, 1, 1e12)) + "/s" }

// List spells each value.
func List[T any](values []T, spell func(T) string) string {
	return "[" + strings.Join(num.Map(values, spell), ", ") + "]"
}

// Weights spells loads whose mean is 1, as percentages of that.
func Weights(loads []float64) string {
	return List(loads, func(x float64) string { return Number(math.Round(1000*x)/10, 4) })
}

// PerSubtask spells one value for all, or a list.
func PerSubtask(values []float64, spell func(float64) string) string {
	if len(values) == 1 {
		return spell(values[0])
	}
	return List(values, spell)
}

func inUnit(x, step float64, names ...string) string {
	for x >= step && len(names) > 1 {
		x, names = x/step, names[1:]
	}
	return Number(x, 3) + names[0]
}
