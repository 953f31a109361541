package expected

import (
	"math"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Heading stands over the ranges in a table.
const Heading = "Expected of Flink, 9 times in 10"

// Figure is one of the ranges, for a reader.
type Figure struct {
	Name string
	// Of is false where the range says nothing, and for nil. The value is the scenario's own.
	Of func(*Expected) (text string, own float64, ok bool)
}

// The figures. A run with no checkpoint has no duration, and an aligned one persists nothing.
var (
	Duration = Figure{"Mean duration", func(e *Expected) (string, float64, bool) {
		if e == nil || e.Own.Duration == 0 {
			return "", 0, false
		}
		return spell(e.Duration, []float64{1, 1000}, units.Millis[float64]), float64(e.Own.Duration), true
	}}
	Persisted = Figure{"Mean in-flight data", func(e *Expected) (string, float64, bool) {
		if e == nil || e.Persisted.High == 0 {
			return "", 0, false
		}
		return spell(e.Persisted, []float64{1, 1 << 10, 1 << 20, 1 << 30}, func(b float64) string { return units.Size(int64(b)) }), float64(e.Own.Persisted), true
	}}
	SinkRate = Figure{"Records into the sinks", func(e *Expected) (string, float64, bool) {
		if e == nil {
			return "", 0, false
		}
		return spell(e.SinkRate, []float64{1}, units.Rate[float64]), float64(e.Own.SinkRate), true
	}}

	Figures = []Figure{Duration, Persisted, SinkRate}
)

// Text is empty where the range says nothing.
func (f Figure) Text(e *Expected) string {
	text, _, _ := f.Of(e)
	return text
}

// spell rounds a range outwards to two digits, in the largest of some units that each end has reached.
func spell[T ~float64](r Range[T], sizes []float64, format func(float64) string) string {
	end := func(x float64, round func(float64) float64) string {
		step := sizes[0]
		for _, size := range sizes {
			if x >= size {
				step = size
			}
		}
		for step /= 10; x >= 100*step && step < math.MaxFloat64/100; {
			step *= 10
		}
		return format(round(units.Round(x/step, 6)) * step)
	}
	return end(float64(r.Low), math.Floor) + " to " + end(float64(r.High), math.Ceil)
}

// Advice says what would narrow the ranges most.
func (e *Expected) Advice() string { return advice("", e.NarrowedBy) }

func advice(which, ask string) string {
	return words.Stop("What would narrow the ranges most" + which + ": " + ask)
}
