package expected

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/sim"
)

// width is how far a figure's range reaches, on a log scale. Its parts add up as squares. The
// numbers were chosen on the recordings that the import was tuned on, for ranges that hold nine
// times in ten; docs/accuracy.md has how they do on others.
type width struct {
	// steady and bursty are the model's own error, without and with operators that block.
	steady, bursty float64
	// misfit is added for each unit of noise, past the first, by which the scenario is off the real job.
	misfit float64
	// floor keeps a small figure from having a narrow range. It is in the figure's unit.
	floor float64
	// below is the reach downwards, over that upwards: what the model lacks seldom makes Flink quicker.
	below float64
}

var (
	ofDuration  = width{steady: 0.15, bursty: 0.2, misfit: 0.2, floor: 50, below: 0.75}
	ofPersisted = width{steady: 0.1, bursty: 0.12, misfit: 0.1, floor: 32 << 10, below: 1}
	ofSinkRate  = width{steady: 0.06, bursty: 0.08, misfit: 0.1, below: 1}
)

const (
	// deviations is how many of the candidates' a range covers.
	deviations = 1.5
	// mostMisfit is in units of noise. A scenario that was not checked counts as that far off.
	mostMisfit = 3.5
)

func (e *Expected) widen(fit *fitted.Fit, job model.Job) {
	misfit := 0.0
	for _, f := range fit.Figures {
		misfit = max(misfit, min(mostMisfit, f.Distance()-1))
	}
	if fit.Quality() == fitted.Unchecked {
		misfit = mostMisfit
	}
	bursty := slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool {
		return v.Window != nil || v.Bundle != nil || v.Batch != nil || v.Commit > 0 || v.Legacy || len(v.Stalls) > 0
	})
	all := append([]Means{e.Own}, e.Others...)
	e.SinkRate = rangeOf(all, func(m Means) model.Rate { return m.SinkRate }, ofSinkRate, bursty, misfit)
	if e.Own.Duration == 0 { // no checkpoint has figures
		return
	}
	all = slices.DeleteFunc(all, func(m Means) bool { return m.Duration == 0 })
	e.Duration = rangeOf(all, func(m Means) model.Millis { return m.Duration }, ofDuration, bursty, misfit)
	e.Persisted = rangeOf(all, func(m Means) MeanBytes { return m.Persisted }, ofPersisted, bursty, misfit)
}

// rangeOf always holds the first run's own figure.
func rangeOf[T ~float64](runs []Means, of func(Means) T, w width, bursty bool, misfit float64) Range[T] {
	if !slices.ContainsFunc(runs, func(m Means) bool { return of(m) > 0 }) {
		return Range[T]{}
	}
	shift := max(w.floor, 0.01)
	var logs []float64
	for _, m := range runs {
		logs = append(logs, sim.Log(float64(of(m))+shift))
	}
	centre, variance := stat.PopMeanVariance(logs, nil)
	variance *= float64(len(logs)) / float64(max(1, len(logs)-1))
	own := w.steady
	if bursty {
		own = w.bursty
	}
	reach := math.Hypot(math.Hypot(own, deviations*math.Sqrt(variance)), math.Hypot(w.misfit*misfit, w.floor/sim.Exp(centre)))
	low, high := sim.Exp(centre-float64(w.below*reach))-shift, sim.Exp(centre+reach)-shift
	return Range[T]{min(of(runs[0]), T(max(0, low))), max(of(runs[0]), T(high))}
}

// apart is the largest difference between two runs' figures, on a log scale.
func (m Means) apart(other Means) float64 {
	by := func(a, b float64, w width) float64 {
		return math.Abs(sim.Log((a + 2*w.floor + 1) / (b + 2*w.floor + 1)))
	}
	return max(by(float64(m.Duration), float64(other.Duration), ofDuration), by(float64(m.Persisted), float64(other.Persisted), ofPersisted),
		by(float64(m.SinkRate), float64(other.SinkRate), ofSinkRate))
}
