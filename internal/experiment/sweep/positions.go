package sweep

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Positions places the values by their size if they have one, and otherwise evenly.
// order lists them from left to right.
func (a Axis) Positions() (positions []float64, order []int) {
	for i := range a.Values {
		positions, order = append(positions, float64(i)), append(order, i)
	}
	if parsed := sized(a.Values); parsed != nil {
		positions = parsed
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(positions[a], positions[b]) })
	return positions, order
}

// Sized reports whether the values have an order of their own.
func (a Axis) Sized() bool { return sized(a.Values) != nil }

// sized is nil unless the values are all numbers, durations, sizes or bandwidths, and differ.
func sized(values []string) []float64 {
	for _, parsed := range [][]float64{
		parseAll(values, units.ParseNumber), parseAll(values, units.ParseDuration),
		parseAll(values, units.ParseSize[model.Bytes]), parseAll(values, units.ParseBandwidth[model.BytesPerSecond]),
	} {
		if len(slices.Compact(slices.Sorted(slices.Values(parsed)))) == len(values) {
			return parsed
		}
	}
	return nil
}

func parseAll[T summary.Figure](values []string, parse func(string) (T, error)) (parsed []float64) {
	for _, text := range values {
		v, err := parse(text)
		if err != nil {
			return nil
		}
		parsed = append(parsed, float64(v))
	}
	return parsed
}
