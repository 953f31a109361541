package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Kind is what the values of an axis measure.
type Kind int

// The kinds, with the unit of their positions.
const (
	Names     Kind = iota // values with no order of their own
	Number                // with no unit
	Duration              // milliseconds
	Size                  // bytes
	Bandwidth             // bytes a second
	Rate                  // records a second
)

// Positions places the values by their size if they have one, and otherwise at 0, 1, 2...
// order lists them from left to right.
func (a Axis) Positions() (positions []float64, order []int) {
	_, positions = a.measure()
	for i := range a.Values {
		order = append(order, i)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(positions[a], positions[b]) })
	return positions, order
}

// Kind is [Names] unless the values all measure the same thing, and differ.
func (a Axis) Kind() Kind {
	kind, _ := a.measure()
	return kind
}

// Sized reports whether the values have an order of their own.
func (a Axis) Sized() bool { return a.Kind() != Names }

// reader reads values of one kind.
type reader struct {
	kind  Kind
	parse func(string) (float64, error)
}

func readerOf[T summary.Figure](kind Kind, parse func(string) (T, error)) reader {
	return reader{kind, func(text string) (float64, error) {
		v, err := parse(text)
		return float64(v), err
	}}
}

var (
	numbers    = readerOf(Number, units.ParseNumber)
	sizes      = readerOf(Size, units.ParseSize[model.Bytes])
	bandwidths = readerOf(Bandwidth, units.ParseBandwidth[model.BytesPerSecond])
	rates      = readerOf(Rate, units.ParseRate[model.Rate])
	durations  = readerOf(Duration, func(text string) (model.Millis, error) {
		d, err := units.ParseDuration(text)
		return units.ToMillis[model.Millis](d), err
	})
)

// readers are tried in turn. The key decides the first, since 1m is a minute, a mebibyte or a million.
func (a Axis) readers() []reader {
	usual := []reader{numbers, durations, sizes, bandwidths}
	if option, ok := a.option(); ok {
		kind, hasUnit := map[flinkconf.Kind]Kind{flinkconf.Duration: Duration, flinkconf.Size: Size}[option.Kind]
		if !hasUnit {
			return usual
		}
		return []reader{readerOf(kind, func(text string) (int64, error) {
			v, err := option.Parse(strings.Trim(text, `"'`))
			return v.N, err
		})}
	}
	switch field, _ := a.field(); field[strings.LastIndex(field, ".")+1:] {
	case "rate", "at-rate":
		return []reader{rates}
	case "record-size", "state", "total", "limit":
		return []reader{sizes}
	}
	return usual
}

func (a Axis) option() (*flinkconf.Option, bool) { return loader.OptionOf(a.Key) }

func (a Axis) measure() (kind Kind, positions []float64) {
	for _, r := range a.readers() {
		positions = nil
		for _, text := range a.Values {
			if v, err := r.parse(text); err == nil {
				positions = append(positions, v)
			}
		}
		if len(slices.Compact(slices.Sorted(slices.Values(positions)))) == len(a.Values) {
			return r.kind, positions
		}
	}
	positions = nil
	for i := range a.Values {
		positions = append(positions, float64(i))
	}
	return Names, positions
}
