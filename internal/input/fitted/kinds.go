package fitted

import (
	"math"
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Kind is what a figure measures. Times are in seconds, and sizes in bytes.
type Kind string

// The kinds. Those of checkpoints are means.
const (
	Duration      Kind = "duration"
	Size          Kind = "size"
	Persisted     Kind = "persisted"
	Expired       Kind = "expired" // a share of the checkpoints
	Records       Kind = "records" // a second
	Backpressured Kind = "backpressured"
)

// unit spells a value for a reader, and for a file, from which parse reads it.
type unit struct {
	spell, write func(float64) string
	parse        func(string) (float64, error)
}

func number(x float64) string { return strconv.FormatFloat(units.Round(x, 3), 'f', -1, 64) }

var (
	timeUnit = unit{
		func(s float64) string { return units.Millis(1000 * s) },
		func(s float64) string { return number(math.Round(1e4*s)/10) + "ms" },
		func(text string) (float64, error) {
			d, err := units.ParseDuration(text)
			return float64(d) / float64(time.Second), err
		},
	}
	sizeUnit = unit{
		func(b float64) string { return units.Size(int64(b)) },
		func(b float64) string { return number(math.Round(b)) + "b" },
		func(text string) (float64, error) {
			b, err := units.ParseSize[int64](text)
			return float64(b), err
		},
	}
	shareUnit = unit{units.Percent, func(x float64) string { return number(math.Round(1000*x) / 1000) }, units.ParseNumber}
	rateUnit  = unit{units.Rate[float64], number, units.ParseRate[float64]}
)

var kinds = map[Kind]struct {
	name string
	unit
}{
	Duration:      {"checkpoint duration", timeUnit},
	Size:          {"checkpoint size", sizeUnit},
	Persisted:     {"persisted in-flight data", sizeUnit},
	Expired:       {"checkpoints that expire", shareUnit},
	Records:       {"records", rateUnit},
	Backpressured: {"backpressured", shareUnit},
}

// Known reports whether a scenario may hold such a figure.
func (k Kind) Known() bool { return kinds[k].name != "" }

// Spell gives a value with its unit.
func (k Kind) Spell(x float64) string { return kinds[k].spell(x) }
