package expected

import (
	"math"

	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/sim"
)

const modelError = 0.15

func (m Means) apart(other Means) float64 {
	by := func(a, b, floor float64) float64 { return math.Abs(sim.Log((a + floor) / (b + floor))) }
	return max(by(float64(m.Duration), float64(other.Duration), 100), by(float64(m.Persisted), float64(other.Persisted), 65536), by(float64(m.SinkRate), float64(other.SinkRate), 1))
}

func (e *Expected) widen(_ *fitted.Fit, _ model.Job, _ *model.Result) {
	all := append([]Means{e.Own}, e.Others...)
	e.Duration = around(all, func(m Means) model.Millis { return m.Duration })
	e.Persisted = around(all, func(m Means) MeanBytes { return m.Persisted })
	e.SinkRate = around(all, func(m Means) model.Rate { return m.SinkRate })
}

func around[T ~float64](all []Means, of func(Means) T) Range[T] {
	r := Range[T]{of(all[0]), of(all[0])}
	for _, m := range all {
		r = Range[T]{min(r.Low, of(m)), max(r.High, of(m))}
	}
	return Range[T]{r.Low / (1 + modelError), r.High * (1 + modelError)}
}
